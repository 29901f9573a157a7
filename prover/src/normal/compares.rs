//! Compares of integers. They are as narrow as their operands allow, with any constant second.

use smallvec::SmallVec;
use wavefold_semantics::{Bits, Primitive as P};

use crate::term::{Head, Operands, Term, Terms};

impl Terms {
    /// The bits that hold both terms, and at least one.
    pub(super) fn significant_bits(&self, terms: [Term; 2]) -> u32 {
        let [a, b] = terms.map(|term| self.known(term).significant_bits(self.width(term)));
        a.max(b).max(1)
    }

    /// One bit: `a == b`.
    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let (width, [a, b]) = (self.width(a), self.ordered(a, b));
        debug_assert_eq!(width, self.width(b));
        let (of_a, of_b) = (self.known(a), self.known(b));
        if a == b || of_a.zeros & of_b.ones | of_a.ones & of_b.zeros != 0 {
            return self.bit(a == b);
        }
        if width == 1 {
            let differ = self.xor(a, b);
            return self.not(differ);
        }
        let simpler = self.deeper(|terms| match terms.as_constant(b) {
            Some(value) => terms.equal_to_constant(a, value),
            None => terms.equal_to_term(a, b),
        });
        simpler.unwrap_or_else(|| self.intern(Head::Primitive(P::Equal), 1, &[a, b]))
    }

    /// One bit: a term has this value.
    pub fn is(&mut self, term: Term, value: u64) -> Term {
        let constant = self.constant(self.width(term), value);
        self.equal(term, constant)
    }

    fn equal_to_constant(&mut self, term: Term, value: u64) -> Option<Term> {
        let is_constant = |term| self.as_constant(term).is_some();
        Some(match (self.head(term), self.operands(term)) {
            (Head::Concatenation, _) => {
                let pieces = self.pieces(term).into_iter();
                let each: Operands =
                    pieces.map(|(piece, at)| self.is(piece, value >> at)).collect();
                self.all(&each)
            }
            (Head::Primitive(P::Not), &[a]) => self.is(a, !value),
            (Head::Primitive(P::Xor), &[a, b]) if is_constant(b) => {
                self.is(a, value ^ self.known(b).ones)
            }
            (Head::Primitive(P::Xor), &[a, b]) if value == 0 => self.equal(a, b),
            (Head::Primitive(P::Select), &[condition, a, b])
                if is_constant(a) || is_constant(b) =>
            {
                let [a, b] = [a, b].map(|arm| self.is(arm, value));
                self.select(condition, a, b)
            }
            (Head::Sum, _) => self.sum_equal_to_constant(term, value)?,
            _ => {
                let magnitude = self.magnitude_without_payload(term, value.saturating_add(1))?;
                self.is(magnitude, value)
            }
        })
    }

    fn sum_equal_to_constant(&mut self, sum: Term, value: u64) -> Option<Term> {
        let (width, (offset, summands)) = (self.width(sum), self.summands(sum));
        let summands: SmallVec<[_; 8]> = summands.collect();
        let minus_one = Bits::mask(width);
        match summands[..] {
            [(a, 1), (b, factor)] | [(a, factor), (b, 1)]
                if factor == minus_one && offset == value =>
            {
                let [a, b] = [a, b].map(|term| self.resize(term, width));
                Some(self.equal(a, b))
            }
            [(a, factor)] if factor == minus_one => {
                let a = self.resize(a, width);
                Some(self.is(a, offset.wrapping_sub(value)))
            }
            _ => (offset != 0).then(|| {
                let bare = self.sum(width, 0, &summands);
                self.is(bare, value.wrapping_sub(offset))
            }),
        }
    }

    fn equal_to_term(&mut self, a: Term, b: Term) -> Option<Term> {
        let needed = self.significant_bits([a, b]);
        if needed < self.width(a) {
            let [a, b] = [a, b].map(|term| self.extract(term, 0, needed));
            return Some(self.equal(a, b));
        }
        if let (Some([a]), Some([b])) = [a, b].map(|term| self.as_primitive(P::Not, term)).into() {
            return Some(self.equal(a, b));
        }
        let may_cancel = |term| matches!(self.head(term), Head::Sum | Head::Concatenation);
        let difference = (may_cancel(a) || may_cancel(b)).then(|| self.subtract(a, b))?;
        let known = self.known(difference);
        (known.ones != 0 || known.value(needed).is_some()).then(|| self.bit(known.ones == 0))
    }

    /// One bit: `a < b`, unsigned.
    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let (width, of_a, of_b) = (self.width(a), self.known(a), self.known(b));
        debug_assert_eq!(width, self.width(b));
        let always = of_a.greatest(width) < of_b.ones;
        if always || a == b || of_a.ones >= of_b.greatest(width) {
            return self.bit(always);
        }
        let simpler = self.deeper(|terms| terms.simpler_less(a, b));
        simpler.unwrap_or_else(|| self.intern(Head::Primitive(P::Less), 1, &[a, b]))
    }

    /// Known bits leave it open.
    fn simpler_less(&mut self, a: Term, b: Term) -> Option<Term> {
        let (width, needed) = (self.width(a), self.significant_bits([a, b]));
        let at_least = match (self.as_constant(a), self.as_constant(b)) {
            _ if needed < width => {
                let [a, b] = [a, b].map(|term| self.extract(term, 0, needed));
                return Some(self.less(a, b));
            }
            (Some(value), _) => {
                let next = self.constant(width, value + 1);
                self.less(b, next)
            }
            (_, Some(1)) => return Some(self.is(a, 0)),
            (_, Some(value)) if value == Bits::mask(width) => self.equal(a, b),
            (_, Some(value)) => return self.magnitude_below(a, value),
            _ if width == 1 => {
                let is_clear = self.not(b);
                self.or(a, is_clear)
            }
            _ => return None,
        };
        Some(self.not(at_least))
    }

    /// One bit: `a < b`, signed.
    pub fn less_signed(&mut self, a: Term, b: Term) -> Term {
        let width = self.width(a);
        let sign_bit = 1 << (width - 1);
        let sign = |term| self.known(term).slice(width - 1, 1).value(1);
        match (sign(a), sign(b), self.as_constant(a), self.as_constant(b)) {
            (Some(of_a), Some(of_b), ..) if of_a == of_b => self.less(a, b),
            (Some(of_a), Some(_), ..) => self.bit(of_a == 1),
            (.., Some(0)) => self.top_bit(a),
            (.., x, y) if a == b || x == Some(sign_bit - 1) || y == Some(sign_bit) => {
                self.bit(false)
            }
            (.., Some(value), _) => {
                let next = self.constant(width, value.wrapping_add(1));
                let at_most = self.less_signed(b, next);
                self.not(at_most)
            }
            _ => self.intern(Head::Primitive(P::LessSigned), 1, &[a, b]),
        }
    }
}
