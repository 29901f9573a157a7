//! Selects. No condition is a `Not`, and a select of single bits is logic.

use wavefold_semantics::{Bits, Primitive as P};

use crate::term::{Head, Operands, Term, Terms};

impl Terms {
    /// `if condition { a } else { b }`.
    pub fn select(&mut self, condition: Term, a: Term, b: Term) -> Term {
        let width = self.width(a);
        debug_assert_eq!((self.width(condition), self.width(b)), (1, width));
        if let Some(bit) = self.as_constant(condition) {
            return if bit == 1 { a } else { b };
        }
        if let Some([opposite]) = self.as_primitive(P::Not, condition) {
            return self.select(opposite, b, a);
        }
        let (a, b) = (self.arm(condition, true, a), self.arm(condition, false, b));
        if a == b {
            return a;
        }
        if let (Some(set), Some(clear)) = (self.as_constant(a), self.as_constant(b)) {
            return self.select_constant(condition, width, set, clear);
        }
        if width == 1 {
            let opposite = self.not(condition);
            let (a, b) = (self.and(condition, a), self.and(opposite, b));
            return self.or(a, b);
        }
        let simpler = self.deeper(|terms| {
            terms
                .select_without_leading_zeros(condition, a, b)
                .or_else(|| terms.select_with_one_condition(condition, a, b))
                .or_else(|| terms.select_by_own_compare(condition, a, b))
        });
        simpler
            .unwrap_or_else(|| self.intern(Head::Primitive(P::Select), width, &[condition, a, b]))
    }

    /// A term where a condition holds: without the selects at its top that the condition decides.
    pub fn given(&mut self, condition: Term, term: Term) -> Term {
        self.arm(condition, true, term)
    }

    fn arm(&mut self, condition: Term, holds: bool, mut term: Term) -> Term {
        while let Some([inner, a, b]) = self.as_primitive(P::Select, term) {
            let assumed = if holds { condition } else { self.not(condition) };
            match self.and(assumed, inner) {
                both if both == assumed => term = a,
                both if self.as_constant(both) == Some(0) => term = b,
                _ => break,
            }
        }
        term
    }

    /// The condition and the two values, if a term selects between constants.
    pub(super) fn as_choice_of_constants(&self, term: Term) -> Option<(Term, u64, u64)> {
        let [condition, a, b] = self.as_primitive(P::Select, term)?;
        Some((condition, self.as_constant(a)?, self.as_constant(b)?))
    }

    /// A choice of constants. What they share at either end stays outside it.
    pub(super) fn select_constant(&mut self, bit: Term, width: u32, set: u64, clear: u64) -> Term {
        let different = (set ^ clear) & Bits::mask(width);
        if different == 0 || self.as_constant(bit).is_some() {
            return self.constant(width, if self.known(bit).ones == 1 { set } else { clear });
        }
        if let Some([opposite]) = self.as_primitive(P::Not, bit) {
            return self.select_constant(opposite, width, clear, set);
        }
        let (low, top) = (different.trailing_zeros(), different.ilog2() + 1);
        let mut pieces = Operands::new();
        pieces.extend((low > 0).then(|| self.constant(low, set)));
        pieces.push(match top - low {
            1 if set >> low & 1 == 1 => bit,
            1 => self.not(bit),
            length => {
                let [a, b] = [set, clear].map(|value| self.constant(length, value >> low));
                self.intern(Head::Primitive(P::Select), length, &[bit, a, b])
            }
        });
        pieces.extend((top < width).then(|| self.constant(width - top, set >> top)));
        self.concatenate(&pieces)
    }

    fn select_without_leading_zeros(&mut self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let needed = self.significant_bits([a, b]);
        // One leading zero is the sign of a float, which is better left whole.
        (needed + 1 < width).then(|| {
            let [a, b] = [a, b].map(|arm| self.extract(arm, 0, needed));
            let narrow = self.select(condition, a, b);
            self.resize(narrow, width)
        })
    }

    /// Two selects with an arm in common, as one.
    fn select_with_one_condition(&mut self, condition: Term, a: Term, b: Term) -> Option<Term> {
        for (is_set, nested, common) in [(true, a, b), (false, b, a)] {
            if let Some([inner, x, y]) = self.as_primitive(P::Select, nested)
                && (x == common || y == common)
            {
                let outer = if is_set { condition } else { self.not(condition) };
                let (inner, other) = if y == common { (inner, x) } else { (self.not(inner), y) };
                let both = self.and(outer, inner);
                return Some(self.select(both, other, common));
            }
        }
        None
    }

    /// A select on a compare of its own arms. Which of them it takes on a tie makes no difference.
    fn select_by_own_compare(&mut self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let less = match (self.head(condition), self.operands(condition)) {
            (Head::Primitive(P::Equal), compared) if compared == self.ordered(a, b) => {
                return Some(b);
            }
            (Head::Primitive(P::Less), _) => Terms::less,
            (Head::Primitive(P::LessSigned), _) => Terms::less_signed,
            _ => return None,
        };
        let [first, second] = self.ordered(a, b);
        let is_above = less(self, second, first);
        let [a, b] = match self.as_primitive(P::Not, is_above) {
            None if is_above == condition => [b, a],
            Some([is_at_most]) if is_at_most == condition => [a, b],
            _ => return None,
        };
        let is_below = less(self, first, second);
        Some(self.select(is_below, a, b))
    }

    /// Two neighbouring selects on one condition as one, if that joins the pieces of an arm.
    pub(super) fn join_selects(&mut self, low: Term, high: Term) -> Option<Term> {
        let condition = match [low, high].map(|term| self.as_primitive(P::Select, term)) {
            [Some([condition, _, _]), _] | [_, Some([condition, _, _])] => condition,
            _ if low == high && self.width(low) == 1 => return Some(self.repeat(low, 2)),
            _ => return None,
        };
        let (low_arms, high_arms) = (self.arms(condition, low)?, self.arms(condition, high)?);
        if let Some(&joined) = self.memo.joined_selects.get(&[low, high]) {
            return joined;
        }
        let [a, b] = [0, 1].map(|at| self.concatenate(&[low_arms[at], high_arms[at]]));
        let pieces = |arms: [Term; 2]| {
            let is_pieced = |arm| self.head(arm) == Head::Concatenation;
            arms.map(|arm| if is_pieced(arm) { self.operands(arm).len() } else { 1 })
                .iter()
                .sum::<usize>()
        };
        let is_simpler = pieces([a, b]) < pieces(low_arms) + pieces(high_arms);
        let joined = is_simpler.then(|| self.select(condition, a, b));
        self.memo.joined_selects.insert([low, high], joined);
        joined
    }

    /// What a term is where a condition is set and where it is clear, if it selects on that.
    fn arms(&mut self, condition: Term, term: Term) -> Option<[Term; 2]> {
        match self.as_primitive(P::Select, term) {
            Some([own, a, b]) if own == condition => Some([a, b]),
            _ if term == condition => Some([self.bit(true), self.bit(false)]),
            _ if self.as_primitive(P::Not, term) == Some([condition]) => {
                Some([self.bit(false), self.bit(true)])
            }
            _ => None,
        }
    }
}
