//! Floats. A primitive gives the default NaN, and only [`Head::ChooseNan`] makes another of it.

use wavefold_program::{Mode, Rounding};
use wavefold_semantics::Primitive as P;
use wavefold_semantics::number::FloatFormat;

use crate::term::{Head, Operands, Term, Terms};

/// The bits of MODE that bear on rounding to a float of a width.
fn rounding_bits(width: u32) -> u64 {
    match width {
        16 => 0xc | u64::from(Mode::FP16_OVERFLOW),
        32 => 0x3,
        _ => 0xc,
    }
}

impl Terms {
    fn format(&self, float: Term) -> FloatFormat {
        FloatFormat::of_width(self.width(float))
    }

    pub(super) fn negate(&mut self, float: Term) -> Term {
        let sign = self.constant(self.width(float), self.format(float).sign());
        self.xor(float, sign)
    }

    fn magnitude(&mut self, float: Term) -> Term {
        self.extract(float, 0, self.width(float) - 1)
    }

    /// One bit: a float's magnitude is that of `least` or more, as bits.
    pub(super) fn reaches(&mut self, float: Term, least: u64) -> Term {
        let magnitude = self.magnitude(float);
        let least = self.constant(self.width(magnitude), least);
        let is_below = self.less(magnitude, least);
        self.not(is_below)
    }

    /// One bit: a term of 16, 32 or 64 bits is a NaN.
    pub fn is_nan(&mut self, float: Term) -> Term {
        if !self.may_be_nan(float) {
            return self.bit(false);
        }
        self.reaches(float, self.format(float).infinity() + 1)
    }

    /// The float that a term is with another sign, and that sign.
    pub(super) fn as_sign_change(&self, term: Term) -> Option<(Term, Term)> {
        match (self.head(term), self.operands(term)) {
            (Head::Concatenation, &[magnitude, sign]) if self.width(sign) == 1 => {
                Some((self.float_with_magnitude(magnitude)?, sign))
            }
            _ => None,
        }
    }

    /// Whether `sign` is the opposite of a float's own.
    pub(super) fn is_opposite_sign(&self, float: Term, sign: Term) -> bool {
        let own = self.as_primitive(P::Not, sign).and_then(|[own]| self.as_slice(own));
        own == Some((float, self.width(float) - 1))
    }

    /// Applies to a sign change's float what does not mind the sign, and changes the sign after.
    fn under_sign_change(
        &mut self,
        term: Term,
        apply: fn(&mut Terms, Term) -> Term,
    ) -> Option<Term> {
        let (float, sign) = self.as_sign_change(term)?;
        let applied = self.deeper(|terms| Some(apply(terms, float)))?;
        if self.is_opposite_sign(float, sign) {
            return Some(self.negate(applied));
        }
        let magnitude = self.magnitude(applied);
        Some(self.concatenate(&[magnitude, sign]))
    }

    /// The float that a term negates, if it is a negative constant or has its sign flipped or set.
    fn as_negation(&mut self, term: Term) -> Option<Term> {
        let is_negated = self.known(term).ones & self.format(term).sign() != 0
            || self.as_sign_change(term).is_some_and(|(x, sign)| self.is_opposite_sign(x, sign));
        is_negated.then(|| self.negate(term))
    }

    /// A term that is the same unless both are NaNs, for users that treat all NaNs alike.
    pub(crate) fn without_payload(&mut self, term: Term) -> Term {
        let format = self.format(term);
        if format.is_nan(self.known(term).ones) {
            return self.constant(format.bits, format.default_nan());
        }
        if let Some(&simpler) = self.memo.without_payloads.get(&term) {
            return simpler;
        }
        let simpler = self.deeper(|terms| terms.simpler_without_payload(term)).unwrap_or(term);
        self.memo.without_payloads.insert(term, simpler);
        simpler
    }

    /// Whether it is the zero that keeps the sign of every other, under a mode.
    fn adds_nothing(&self, addend: Term, mode: Term) -> bool {
        let format = self.format(addend);
        self.as_constant(mode).is_some_and(|mode| {
            let rounds_down = Mode(mode as u32).rounding(format.bits) == Rounding::Down;
            self.as_constant(addend) == Some(if rounds_down { 0 } else { format.sign() })
        })
    }

    fn simpler_without_payload(&mut self, term: Term) -> Option<Term> {
        let format = self.format(term);
        let rounding = |mode| Some(Mode(self.as_constant(mode)? as u32).rounding(format.bits));
        match (self.head(term), self.operands(term)) {
            (Head::ChooseNan, &[a]) => Some(a),
            (Head::Concatenation, _) => self.under_sign_change(term, Terms::without_payload),
            (Head::Primitive(P::Select), &[condition, a, b]) => {
                let [a, b] = [a, b].map(|arm| self.without_payload(arm));
                Some(self.select(condition, a, b))
            }
            (Head::Primitive(P::Flush), &[a]) => {
                let a = self.without_payload(a);
                Some(self.flush(a))
            }
            (Head::Primitive(P::FloatAdd), &[a, b, mode]) => {
                self.adds_nothing(b, mode).then_some(a)
            }
            (Head::Primitive(P::FloatMultiply), &[a, b, mode]) => {
                if self.as_constant(b) == Some(format.one()) {
                    return Some(a);
                }
                let is_symmetric = !matches!(rounding(mode)?, Rounding::Up | Rounding::Down);
                let b = self.as_negation(b).filter(|_| is_symmetric)?;
                let product = self.float(P::FloatMultiply, format.bits, &[a, b, mode]);
                let product = self.without_payload(product);
                Some(self.negate(product))
            }
            _ => None,
        }
    }

    /// A simpler magnitude that compares alike with every value below `bound`, if those are no NaNs.
    pub(super) fn magnitude_without_payload(
        &mut self,
        magnitude: Term,
        bound: u64,
    ) -> Option<Term> {
        let float = self.float_with_magnitude(magnitude)?;
        let is_blind = self.holds_chosen_nan(float) && bound <= self.format(float).infinity() + 1;
        let simpler = is_blind.then(|| self.without_payload(float))?;
        (simpler != float).then(|| self.magnitude(simpler))
    }

    /// `magnitude < bound`, where that does not depend on the payload of a NaN.
    pub(super) fn magnitude_below(&mut self, magnitude: Term, mut bound: u64) -> Option<Term> {
        let float = self.float_with_magnitude(magnitude)?;
        let (least_nan, least_quiet) =
            (self.format(float).infinity() + 1, self.format(float).default_nan());
        if bound >= least_nan && !self.may_be_nan(float) {
            return Some(self.bit(true));
        }
        if self.head(float) == Head::ChooseNan && bound <= least_quiet {
            bound = bound.min(least_nan);
        }
        let magnitude = self.magnitude_without_payload(magnitude, bound)?;
        let bound = self.constant(self.width(magnitude), bound);
        Some(self.less(magnitude, bound))
    }

    /// A float or, if it is a NaN, a quiet NaN with a free sign and payload.
    pub fn choose_nan(&mut self, float: Term) -> Term {
        let float = self.without_payload(float);
        if !self.may_be_nan(float) {
            return float;
        }
        self.intern(Head::ChooseNan, self.width(float), &[float])
    }

    /// What a [`Head::ChooseNan`] becomes with another operand. Those that all get the same
    /// constant must stay free of each other.
    pub(super) fn choose_nan_again(&mut self, term: Term, float: Term) -> Term {
        let format = self.format(term);
        if !format.is_nan(self.known(float).ones) {
            return self.choose_nan(float);
        }
        let chosen = self.memo.chosen_nans.get(&term).copied();
        let chosen = chosen.unwrap_or_else(|| self.variable(format.bits));
        self.memo.chosen_nans.insert(term, chosen);
        let quiet = self.constant(format.bits, format.default_nan());
        self.or(chosen, quiet)
    }

    pub(super) fn flush(&mut self, float: Term) -> Term {
        let is_whole = |which| {
            matches!(
                which,
                P::Flush | P::FloatFromSigned | P::FloatFromUnsigned | P::RoundToIntegral(_)
            )
        };
        match self.head(float) {
            Head::Primitive(which) if is_whole(which) => float,
            _ if self.known(float).ones & self.format(float).infinity() != 0 => float,
            _ => self.under_sign_change(float, Terms::flush).unwrap_or_else(|| {
                self.folded_or_interned(Head::Primitive(P::Flush), self.width(float), &[float])
            }),
        }
    }

    /// A primitive that takes floats or rounds to one, and treats all NaNs alike.
    pub(super) fn float(&mut self, which: P, width: u32, operands: &[Term]) -> Term {
        let mut operands = Operands::from_slice(operands);
        let (floats, mode_bits) = match which {
            P::FloatFromSigned | P::FloatFromUnsigned if width == 64 => (0, Some(0)),
            P::FloatFromSigned | P::FloatFromUnsigned => (0, Some(rounding_bits(width))),
            P::FloatConvert if self.width(operands[0]) < width => (1, Some(0)),
            P::FloatConvert | P::ScaleByPowerOfTwo => (1, Some(rounding_bits(width))),
            P::FloatAdd | P::FloatMultiply => (2, Some(rounding_bits(width))),
            P::FusedMultiplyAdd => (3, Some(rounding_bits(width))),
            _ => (operands.len(), None),
        };
        if let (Some(bits), Some(mode)) = (mode_bits, operands.last_mut()) {
            let bits = self.constant(32, bits);
            *mode = self.and(*mode, bits);
        }
        for float in &mut operands[..floats] {
            *float = self.without_payload(*float);
        }
        if operands[..floats].iter().any(|&x| self.format(x).is_nan(self.known(x).ones)) {
            // One NaN decides the result, so any value will do for the other operands.
            for operand in &mut operands {
                *operand = self.constant(self.width(*operand), self.known(*operand).ones);
            }
        }
        self.order_floats(which, &mut operands);
        let head = Head::Primitive(which);
        self.folded(head, width, &operands)
            .or_else(|| self.deeper(|terms| terms.simpler_float(which, width, &operands)))
            .unwrap_or_else(|| self.intern(head, width, &operands))
    }

    /// Orders the operands that commute. Of two factors, only the second is negated.
    fn order_floats(&mut self, which: P, operands: &mut [Term]) {
        let [a, b, ..] = operands else { return };
        match which {
            P::FloatAdd | P::FloatEqual => [*a, *b] = self.ordered(*a, *b),
            P::FloatMultiply | P::FusedMultiplyAdd => {
                let (x, y) = (self.as_negation(*a), self.as_negation(*b));
                [*a, *b] = self.ordered(x.unwrap_or(*a), y.unwrap_or(*b));
                if x.is_some() != y.is_some() {
                    *b = self.negate(*b);
                }
            }
            _ => {}
        }
    }

    fn simpler_float(&mut self, which: P, width: u32, operands: &[Term]) -> Option<Term> {
        let format = FloatFormat::of_width(width);
        let fits = |a: Term| self.significant_bits([a; 2]) <= format.fraction_bits + 1;
        Some(match (which, operands) {
            (P::FloatAdd, &[a, b, mode]) if a == b => {
                let two = self.constant(width, format.one() + format.smallest_normal());
                self.float(P::FloatMultiply, width, &[a, two, mode])
            }
            (P::ScaleByPowerOfTwo, &[a, power, mode]) => {
                let field = i64::from(self.as_constant(power)? as i32) + i64::from(format.bias);
                let is_normal = (1..=2 * i64::from(format.bias)).contains(&field);
                let factor = is_normal.then(|| (field as u64) << format.fraction_bits)?;
                let factor = self.constant(width, factor);
                self.float(P::FloatMultiply, width, &[a, factor, mode])
            }
            (P::FusedMultiplyAdd, &[a, b, c, mode]) if self.adds_nothing(c, mode) => {
                self.float(P::FloatMultiply, width, &[a, b, mode])
            }
            (P::FusedMultiplyAdd, &[a, b, c, mode]) => {
                let factor =
                    self.as_constant(b).filter(|&b| format.magnitude(b) == format.one())?;
                let a = if factor == format.one() { a } else { self.negate(a) };
                self.float(P::FloatAdd, width, &[a, c, mode])
            }
            (P::FloatFromSigned, &[a, _]) if self.significant_bits([a; 2]) < 32 => {
                self.float(P::FloatFromUnsigned, width, operands)
            }
            (P::FloatFromUnsigned, &[a, mode]) if fits(a) && self.as_constant(mode) != Some(0) => {
                let exact = self.constant(32, 0);
                self.float(which, width, &[a, exact])
            }
            (P::FloatLess, &[a, b]) if a == b => self.bit(false),
            (P::FloatEqual | P::FloatLessOrEqual, &[a, b]) if a == b => {
                let is_nan = self.is_nan(a);
                self.not(is_nan)
            }
            _ => return None,
        })
    }
}
