//! Whether one value is among those that another may have, by its choice of NaNs.

use wavefold_semantics::Primitive as P;
use wavefold_semantics::number::FloatFormat;

use crate::term::{Head, Operands, Term, Terms};

impl Terms {
    /// One bit: `after` is what `before` is, except that any quiet NaN will do for each chosen NaN
    /// that reaches `before` through selects, concatenations and changes of sign.
    pub fn refines(&mut self, before: Term, after: Term) -> Term {
        if before == after || !self.holds_chosen_nan(before) {
            return self.equal(before, after);
        }
        if let Some(&known) = self.memo.refinements.get(&[before, after]) {
            return known;
        }
        let holds = self.deeper(|terms| terms.refines_by_parts(before, after));
        let holds = holds.unwrap_or_else(|| self.equal(before, after));
        self.memo.refinements.insert([before, after], holds);
        holds
    }

    fn refines_by_parts(&mut self, before: Term, after: Term) -> Option<Term> {
        if let Some((float, sign)) = self.as_sign_change(before) {
            return self.refines_sign_change(float, sign, after);
        }
        Some(match (self.head(before), self.operands(before)) {
            (Head::ChooseNan, &[float]) => {
                let quiet = FloatFormat::of_width(self.width(float)).default_nan();
                let (is_nan, is_quiet) = (self.is_nan(float), self.reaches(after, quiet));
                let number = self.without_payload(after);
                let is_same = self.equal(float, number);
                self.select(is_nan, is_quiet, is_same)
            }
            (Head::Primitive(P::Select), &[condition, a, b]) => {
                let [a, b] = [(condition, a), (self.not(condition), b)].map(|(taken, arm)| {
                    let after = self.given(taken, after);
                    self.refines(arm, after)
                });
                self.select(condition, a, b)
            }
            (Head::Concatenation, _) => {
                let (mut each, mut next) = (Operands::new(), 0);
                for (piece, low) in self.pieces(before) {
                    if low < next {
                        continue;
                    }
                    // A magnitude goes with the sign above it.
                    let has_sign = self.float_with_magnitude(piece).is_some();
                    next = (low + self.width(piece) + u32::from(has_sign)).min(self.width(before));
                    let [a, b] = [before, after].map(|term| self.extract(term, low, next - low));
                    each.push(self.refines(a, b));
                }
                self.all(&each)
            }
            _ => return None,
        })
    }

    fn refines_sign_change(&mut self, float: Term, sign: Term, after: Term) -> Option<Term> {
        let negated = self.negate(after);
        if self.is_opposite_sign(float, sign) {
            return Some(self.refines(float, negated));
        }
        if self.holds_chosen_nan(sign) {
            return None;
        }
        let [a, b] = [after, negated].map(|after| self.refines(float, after));
        let (has_magnitude, own_sign) = (self.or(a, b), self.top_bit(after));
        let has_sign = self.equal(sign, own_sign);
        Some(self.and(has_magnitude, has_sign))
    }
}
