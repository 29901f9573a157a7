//! Sums and products. A sum is a constant plus multiples of distinct terms that are no sums.
//!
//! Each term in it is cut to the bits that its factor leaves in the result. Bits of the result that
//! need no addition, and its leading zeros, stand beside the sum in a concatenation.

use smallvec::SmallVec;
use wavefold_semantics::{Bits, Primitive as P};

use crate::term::{Head, Operands, Term, Terms};

/// A sum or a concatenation of more terms stays one term of the next sum, or a long chain of
/// additions would take quadratic time.
const MOST_SUMMANDS: usize = 16;
/// How many times one sum may take a term apart or put two together.
const MOST_STEPS: u32 = 200;

type Summands = SmallVec<[(Term, u64); 8]>;

/// `offset + Σ term × factor`, in `width` bits.
struct LinearForm {
    width: u32,
    offset: u64,
    summands: Summands,
    steps: u32,
}

impl LinearForm {
    fn add_constant(&mut self, value: u64, factor: u64) {
        self.offset = self.offset.wrapping_add(value.wrapping_mul(factor)) & Bits::mask(self.width);
    }

    /// The form that gives the bits from `low` on, where every factor has zeros below them.
    fn above(mut self, low: u32) -> LinearForm {
        self.summands.iter_mut().for_each(|(_, factor)| *factor >>= low);
        LinearForm { width: self.width - low, offset: self.offset >> low, ..self }
    }
}

/// A factor of `width` bits as the integer nearest to zero.
fn nearest_to_zero(width: u32, factor: u64) -> i128 {
    i128::from(factor) - if factor > 1 << (width - 1) { 1 << width } else { 0 }
}

impl Terms {
    /// `a + b`, wrapped.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.sum(self.width(a), 0, &[(a, 1), (b, 1)])
    }

    /// `a - b`, wrapped.
    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.sum(self.width(a), 0, &[(a, 1), (b, !0)])
    }

    /// `a × b`, wrapped.
    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        self.product(self.width(a), a, b)
    }

    /// `offset + Σ term × factor` in `width` bits. The terms are truncated or extended with zeros.
    pub fn sum(&mut self, width: u32, offset: u64, summands: &[(Term, u64)]) -> Term {
        let offset = offset & Bits::mask(width);
        let mut form = LinearForm { width, offset, summands: Summands::new(), steps: 0 };
        for &(term, factor) in summands {
            self.accumulate(&mut form, term, factor);
        }
        while form.steps < MOST_STEPS && self.merge_two_summands(&mut form) {
            form.steps += 1;
        }
        form.summands.sort_unstable();
        self.lay_out(form)
    }

    fn accumulate(&mut self, form: &mut LinearForm, term: Term, factor: u64) {
        let factor = factor & Bits::mask(form.width);
        if factor == 0 {
            return;
        }
        if let Some(value) = self.as_constant(term) {
            return form.add_constant(value, factor);
        }
        let needed = form.width - factor.trailing_zeros();
        if form.steps < MOST_STEPS
            && let Some((offset, parts)) = self.as_linear(term, needed)
        {
            form.steps += 1;
            form.add_constant(offset, factor);
            for (part, inner) in parts {
                self.accumulate(form, part, factor.wrapping_mul(inner));
            }
        } else if self.width(term) > needed {
            let narrow = self.extract(term, 0, needed);
            self.accumulate(form, narrow, factor);
        } else if let Some(at) = form.summands.iter().position(|&(other, _)| other == term) {
            let (_, earlier) = form.summands.swap_remove(at);
            self.accumulate(form, term, factor.wrapping_add(earlier));
        } else {
            form.summands.push((term, factor));
        }
    }

    /// A constant and multiples of other terms that add up to a term in its `needed` low bits.
    fn as_linear(&self, term: Term, needed: u32) -> Option<(u64, Summands)> {
        let (width, operands) = (self.width(term), self.operands(term));
        let one = |term, factor| Summands::from_slice(&[(term, factor)]);
        match self.head(term) {
            Head::Primitive(P::Not) => Some((Bits::mask(width), one(operands[0], !0))),
            Head::Primitive(P::Select) => {
                let (condition, set, clear) = self.as_choice_of_constants(term)?;
                Some((clear, one(condition, set.wrapping_sub(clear))))
            }
            Head::Concatenation if operands.len() <= MOST_SUMMANDS / 2 => {
                Some((0, self.pieces(term).iter().map(|&(piece, at)| (piece, 1 << at)).collect()))
            }
            Head::Sum if operands.len() / 2 <= MOST_SUMMANDS => {
                let (offset, summands) = self.summands(term);
                let mut summands: Summands = summands.collect();
                if width >= needed {
                    return Some((offset, summands));
                }
                let (offset, _) = self.without_wrapping(width, offset, &summands)?;
                for (_, factor) in &mut summands {
                    *factor = nearest_to_zero(width, *factor) as u64;
                }
                Some((offset, summands))
            }
            _ => None,
        }
    }

    /// If a sum with its factors nearest to zero never wraps: its offset then, and its greatest value.
    fn without_wrapping(&self, width: u32, offset: u64, summands: &Summands) -> Option<(u64, u64)> {
        let (mut below, mut span) = (0u64, 0u64);
        for &(term, factor) in summands {
            let factor = nearest_to_zero(width, factor);
            let greatest = self.known(term).greatest(self.width(term));
            let reach = (factor.unsigned_abs() as u64).checked_mul(greatest)?;
            span = span.checked_add(reach)?;
            below += if factor < 0 { reach } else { 0 };
        }
        let least = offset.wrapping_sub(below) & Bits::mask(width);
        let greatest = least.checked_add(span).filter(|&greatest| greatest <= Bits::mask(width))?;
        Some((least + below, greatest))
    }

    /// Makes one summand of two that are bits of one term. False if there are no such two.
    fn merge_two_summands(&mut self, form: &mut LinearForm) -> bool {
        let count = form.summands.len();
        for (i, j) in (0..count).flat_map(|i| (0..count).map(move |j| (i, j))) {
            let ((low, factor), (other, other_factor)) = (form.summands[i], form.summands[j]);
            let width = self.width(low);
            let factor_above = factor.unbounded_shl(width) & Bits::mask(form.width);
            let is_alike = self.as_slice(low).is_some() || self.head(low) == self.head(other);
            let merged = if factor_above == other_factor {
                self.join_slices(low, other).map(|joined| (joined, factor))
            } else if factor_above == 0 && width < self.width(other) && is_alike {
                self.is_field_of(low, other, 0)
                    .then_some((other, factor.wrapping_add(other_factor)))
            } else {
                None
            };
            if let Some((term, factor)) = merged {
                form.summands.retain(|&mut (term, _)| term != low && term != other);
                self.accumulate(form, term, factor);
                return true;
            }
        }
        false
    }

    fn lay_out(&mut self, mut form: LinearForm) -> Term {
        let mut pieces = Operands::new();
        while let Some(piece) = self.take_low_bits(&mut form) {
            pieces.push(piece);
            if self.width(piece) == form.width {
                return self.concatenate(&pieces);
            }
            form = form.above(self.width(piece));
        }
        let LinearForm { width, offset, ref summands, .. } = form;
        let greatest = self.without_wrapping(width, offset, summands).map_or(!0, |(_, most)| most);
        let needed = greatest.max(1).ilog2() + 1;
        pieces.push(match summands[..] {
            [(bit, factor)] if self.width(bit) == 1 => {
                self.select_constant(bit, width, offset.wrapping_add(factor), offset)
            }
            _ if width == 1 => {
                summands.iter().fold(self.constant(1, offset), |odd, &(bit, _)| self.xor(odd, bit))
            }
            _ if needed < width => {
                let narrow = self.sum(needed, offset, summands);
                self.resize(narrow, width)
            }
            _ => {
                let mut operands = Operands::from_slice(&[self.constant(width, offset)]);
                for &(term, factor) in summands {
                    operands.extend([self.constant(width, factor), term]);
                }
                self.intern(Head::Sum, width, &operands)
            }
        });
        self.concatenate(&pieces)
    }

    /// Takes the lowest bits out of a form, if they need no addition.
    fn take_low_bits(&mut self, form: &mut LinearForm) -> Option<Term> {
        let factors = |summands: &Summands, except: Option<usize>| {
            let others = summands.iter().enumerate().filter(|&(at, _)| Some(at) != except);
            others.fold(0, |any, (_, &(_, factor))| any | factor)
        };
        let Some(at) = form.summands.iter().position(|&(_, factor)| factor & 1 == 1) else {
            let zeros = factors(&form.summands, None).trailing_zeros().min(form.width);
            return Some(self.constant(zeros, form.offset));
        };
        let (term, factor) = form.summands[at];
        let ones = Bits::mask(self.width(term));
        let piece = match form.offset & ones {
            _ if factors(&form.summands, Some(at)) & ones != 0 => return None,
            0 if factor == 1 => term,
            low if low == ones && factor == Bits::mask(form.width) => self.not(term),
            _ => return None,
        };
        form.summands.remove(at);
        Some(piece)
    }

    /// Two neighbouring pieces as one sum, if the high one adds the carry out of the low one.
    pub(super) fn join_by_carry(&mut self, low: Term, high: Term) -> Option<Term> {
        let (at, width) = (self.width(low), self.width(high));
        if !matches!(self.head(high), Head::Sum | Head::Primitive(P::Select)) {
            return None;
        }
        let (_, summands) = self.as_linear(high, width)?;
        let mut carries = summands.iter().filter(|&&(_, factor)| factor == 1);
        carries.find(|&&(carry, _)| self.join_slices(low, carry).is_some())?;
        Some(self.sum(at + width, 0, &[(low, 1), (high, 1 << at)]))
    }

    /// `(k × a + c) × b` as `k × (a × b) + c × b`. Longer sums stay, or a chain would grow too fast.
    fn multiplied_out(&mut self, width: u32, [a, b]: [Term; 2]) -> Option<Term> {
        let (offset, (inner, factor), other) =
            [(a, b), (b, a)].into_iter().find_map(|(sum, other)| {
                let is_sum = self.head(sum) == Head::Sum && self.width(sum) == width;
                let (offset, mut summands) = is_sum.then(|| self.summands(sum))?;
                Some((offset, summands.next().filter(|_| summands.next().is_none())?, other))
            })?;
        let product = self.product(width, inner, other);
        Some(self.sum(width, 0, &[(product, factor), (other, offset)]))
    }

    /// `a × b` in `width` bits. Both are truncated or extended with zeros.
    pub(super) fn product(&mut self, width: u32, a: Term, b: Term) -> Term {
        let [a, b] = self.ordered(a, b);
        if let Some(factor) = self.as_constant(b) {
            return self.sum(width, 0, &[(a, factor)]);
        }
        let [low_a, low_b] = [a, b].map(|term| self.known(term).zeros.trailing_ones());
        let Some(room @ 1..) = width.checked_sub(low_a + low_b) else {
            return self.constant(width, 0);
        };
        let [x, y] = [(a, low_a), (b, low_b)].map(|(term, low)| {
            let length = self.significant_bits([term; 2]) - low;
            self.extract(term, low, length.min(room))
        });
        let needed = room.min(self.width(x) + self.width(y));
        let narrow = match [x, y] {
            _ if [x, y] != [a, b] => self.product(needed, x, y),
            [bit, other] | [other, bit] if self.width(bit) == 1 => {
                let zero = self.constant(self.width(other), 0);
                self.select(bit, other, zero)
            }
            _ => self
                .deeper(|terms| terms.multiplied_out(needed, [a, b]))
                .unwrap_or_else(|| self.intern(Head::Product, needed, &[a, b])),
        };
        let mut pieces = Operands::new();
        pieces.extend((room < width).then(|| self.constant(width - room, 0)));
        pieces.push(self.resize(narrow, room));
        self.concatenate(&pieces)
    }
}
