//! Bit fields. Shifts by constants, masks and extensions are all concatenations of slices.

use smallvec::SmallVec;
use wavefold_semantics::Primitive as P;

use crate::term::{Head, Operands, Term, Terms};

impl Terms {
    /// `width` bits of a term, from bit `low`.
    pub fn extract(&mut self, term: Term, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(term));
        if width == self.width(term) {
            return term;
        }
        if let Some(value) = self.known(term).slice(low, width).value(width) {
            return self.constant(width, value);
        }
        match self.head(term) {
            Head::Slice { low: start } => self.extract(self.operands(term)[0], start + low, width),
            Head::Concatenation => self.extract_from_pieces(term, low, width),
            Head::Primitive(P::Not) => {
                let field = self.extract(self.operands(term)[0], low, width);
                self.not(field)
            }
            _ if self.slices_may_move_into(term) => {
                if let Some(&field) = self.memo.slices.get(&(term, low, width)) {
                    return field;
                }
                let field = self.deeper(|terms| terms.move_slice_into(term, low, width));
                let field =
                    field.unwrap_or_else(|| self.intern(Head::Slice { low }, width, &[term]));
                self.memo.slices.insert((term, low, width), field);
                field
            }
            _ => self.intern(Head::Slice { low }, width, &[term]),
        }
    }

    /// The pieces of a concatenation, each with its lowest bit.
    pub(super) fn pieces(&self, concatenation: Term) -> SmallVec<[(Term, u32); 4]> {
        let place = |next: &mut u32, &piece: &Term| {
            Some((piece, std::mem::replace(next, *next + self.width(piece))))
        };
        self.operands(concatenation).iter().scan(0, place).collect()
    }

    fn extract_from_pieces(&mut self, concatenation: Term, low: u32, width: u32) -> Term {
        let mut fields = Operands::new();
        for (piece, at) in self.pieces(concatenation) {
            let (from, to) = (low.max(at), (low + width).min(at + self.width(piece)));
            if from < to {
                fields.push(self.extract(piece, from - at, to - from));
            }
        }
        self.concatenate(&fields)
    }

    fn slices_may_move_into(&self, term: Term) -> bool {
        match self.head(term) {
            Head::Sum | Head::Product | Head::Primitive(P::Select) => true,
            // Logic on lane masks stays whole.
            Head::Primitive(P::And | P::Or | P::Xor) => self.width(term) < 64,
            _ => false,
        }
    }

    /// A slice of a result from slices of its operands, so that bits which cannot reach it drop out.
    ///
    /// Logic and selects are cut only between bytes. A long chain of them would otherwise be built
    /// again for each rotation.
    fn move_slice_into(&mut self, term: Term, low: u32, width: u32) -> Option<Term> {
        let (top, whole) = (low + width, self.width(term));
        let is_in_bytes = low.is_multiple_of(8) && (top.is_multiple_of(8) || top == whole);
        let is_pieced = |operand| self.head(operand) == Head::Concatenation;
        let needed = match (self.head(term), self.operands(term)) {
            (Head::Sum, _) if low == 0 => {
                let (offset, summands) = self.summands(term);
                let summands: SmallVec<[_; 8]> = summands.collect();
                return Some(self.sum(width, offset, &summands));
            }
            (Head::Product, &[a, b]) if low == 0 => return Some(self.product(width, a, b)),
            (Head::Sum | Head::Product, _) => top,
            (Head::Primitive(P::Select), &[condition, a, b])
                if is_in_bytes || self.as_choice_of_constants(term).is_some() =>
            {
                let [a, b] = [a, b].map(|arm| self.extract(arm, low, width));
                return Some(self.select(condition, a, b));
            }
            (Head::Primitive(which), &[a, b])
                if is_in_bytes && (low == 0 || is_pieced(a) || is_pieced(b)) =>
            {
                let [a, b] = [a, b].map(|operand| self.extract(operand, low, width));
                return Some(self.logic(which, a, b));
            }
            _ => top.next_multiple_of(8),
        };
        let narrow = (needed < whole).then(|| self.extract(term, 0, needed))?;
        (self.as_slice(narrow) != Some((term, 0))).then(|| self.extract(narrow, low, width))
    }

    /// Terms side by side, the lowest first. There must be one, and at most 64 bits in all.
    pub fn concatenate(&mut self, parts: &[Term]) -> Term {
        if let &[only] = parts {
            return only;
        }
        let mut pending: SmallVec<[Term; 8]> = parts.iter().rev().copied().collect();
        let mut pieces = Operands::new();
        while let Some(high) = pending.pop() {
            if self.head(high) == Head::Concatenation {
                pending.extend(self.operands(high).iter().rev().copied());
            } else if let Some(&low) = pieces.last()
                && let Some(joined) = self.deeper(|terms| terms.join(low, high))
            {
                pieces.pop();
                match self.head(joined) {
                    Head::Concatenation => pieces.extend_from_slice(self.operands(joined)),
                    _ => pending.push(joined),
                }
            } else {
                pieces.push(high);
            }
        }
        match pieces[..] {
            [only] => only,
            _ => {
                let width = pieces.iter().map(|&piece| self.width(piece)).sum();
                self.intern(Head::Concatenation, width, &pieces)
            }
        }
    }

    /// Two neighbouring pieces as one.
    fn join(&mut self, low: Term, high: Term) -> Option<Term> {
        if let (Some(a), Some(b)) = (self.as_constant(low), self.as_constant(high)) {
            let at = self.width(low);
            return Some(self.constant(at + self.width(high), a | b << at));
        }
        if let (Some([a]), Some([b])) = [low, high].map(|t| self.as_primitive(P::Not, t)).into() {
            return self.join(a, b).map(|joined| self.not(joined));
        }
        self.join_slices(low, high)
            .or_else(|| self.join_selects(low, high))
            .or_else(|| self.join_by_carry(low, high))
    }

    /// The longer slice, if `high` is a slice and `low` holds the bits below it.
    pub(super) fn join_slices(&mut self, low: Term, high: Term) -> Option<Term> {
        let (whole, at) = self.as_slice(high)?;
        let start = at.checked_sub(self.width(low))?;
        self.is_field_of(low, whole, start)
            .then(|| self.extract(whole, start, self.width(low) + self.width(high)))
    }

    /// Whether `field` is what extraction from `term` gives at bit `low`.
    pub(super) fn is_field_of(&mut self, field: Term, term: Term, low: u32) -> bool {
        let (whole, start) = self.as_slice(term).unwrap_or((term, 0));
        if self.slices_may_move_into(whole) {
            self.extract(whole, start + low, self.width(field)) == field
        } else {
            self.as_slice(field) == Some((whole, start + low))
        }
    }

    /// A term truncated, or extended with zeros.
    pub fn resize(&mut self, term: Term, width: u32) -> Term {
        if width <= self.width(term) {
            return self.extract(term, 0, width);
        }
        let zeros = self.constant(width - self.width(term), 0);
        self.concatenate(&[term, zeros])
    }

    /// A term truncated, or extended with its sign.
    pub fn sign_extend(&mut self, term: Term, width: u32) -> Term {
        if width <= self.width(term) {
            return self.extract(term, 0, width);
        }
        let sign = self.top_bit(term);
        let signs = self.repeat(sign, width - self.width(term));
        self.concatenate(&[term, signs])
    }

    /// The sign of an integer or a float.
    pub fn top_bit(&mut self, term: Term) -> Term {
        self.extract(term, self.width(term) - 1, 1)
    }

    /// A term of one bit in each of `width` bits.
    pub fn repeat(&mut self, bit: Term, width: u32) -> Term {
        self.select_constant(bit, width, !0, 0)
    }

    /// One of the three shifts, of a term whose width is a power of two.
    pub(super) fn shift(&mut self, which: P, term: Term, count: Term) -> Term {
        let width = self.width(term);
        if width == 1 || self.as_constant(term) == Some(0) {
            return term;
        }
        let count = self.resize(count, width.ilog2());
        let is_positive = self.known(term).zeros >> (width - 1) == 1;
        let which = if which == P::ShiftRightSigned && is_positive { P::ShiftRight } else { which };
        let count = match self.as_constant(count) {
            None => return self.intern(Head::Primitive(which), width, &[term, count]),
            Some(0) => return term,
            Some(count) => count as u32,
        };
        if which == P::ShiftLeft {
            let parts = [self.constant(count, 0), self.extract(term, 0, width - count)];
            return self.concatenate(&parts);
        }
        let kept = self.extract(term, count, width - count);
        if which == P::ShiftRight {
            self.resize(kept, width)
        } else {
            self.sign_extend(kept, width)
        }
    }
}
