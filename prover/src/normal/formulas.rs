//! Whole formulas, with the rules that are plain for an opcode but hard to see in its primitives.

use std::sync::Arc;

use wavefold_isa::{Opcode as O, Target};
use wavefold_semantics::{Controls, Expression, Formula};

use crate::term::{Term, Terms};

impl Terms {
    /// A formula's result and flag, where it has them, or `None` if it is no function of one lane's
    /// values. Each source has the width of its kind, and those that it lacks are ignored.
    ///
    /// More equal values meet in one term by this than by [`Expression::interpret`].
    pub fn apply(
        &mut self,
        (formula, target, controls): (Formula, Target, Controls),
        mode: Term,
        mut sources: [Term; 4],
    ) -> Option<(Option<Term>, Option<Term>)> {
        let expression = self.memo.expressions.entry((formula, target, controls));
        let expression = expression
            .or_insert_with(|| Expression::of(formula, target, controls).map(Arc::new))
            .clone()?;
        if let Formula::Opcode(opcode) = formula {
            if let Some((result, flag)) = self.with_carry(opcode, controls, sources) {
                return Some((Some(result), Some(flag)));
            }
            if opcode.info().swapped == Some(opcode) && controls.op_sel == 0 {
                [sources[0], sources[1]] = self.ordered(sources[0], sources[1]);
            }
        }
        Some(expression.interpret(self, mode, &sources))
    }

    /// An addition or a subtraction whose carry is the top bit of a wider sum. That is how the
    /// halves of a 64-bit sum are put together again.
    fn with_carry(
        &mut self,
        opcode: O,
        controls: Controls,
        sources: [Term; 4],
    ) -> Option<(Term, Term)> {
        const MINUS: u64 = !0;
        let factors: &[u64] = match opcode {
            _ if controls.clamp => return None,
            O::V_ADD_CO_U32 | O::S_ADD_U32 => &[1, 1],
            O::V_ADDC_U32 | O::S_ADDC_U32 => &[1, 1, 1],
            O::V_SUB_CO_U32 | O::S_SUB_U32 => &[1, MINUS],
            O::V_SUBREV_CO_U32 => &[MINUS, 1],
            O::V_SUBB_U32 | O::S_SUBB_U32 => &[1, MINUS, MINUS],
            O::V_SUBBREV_U32 => &[MINUS, 1, MINUS],
            _ => return None,
        };
        let summands = [0, 1, 2].map(|at| (sources[at], factors.get(at).copied().unwrap_or(0)));
        let subtracts = factors.contains(&MINUS);
        let wide = self.sum(33, u64::from(subtracts) << 32, &summands);
        let carry = self.top_bit(wide);
        Some((self.extract(wide, 0, 32), if subtracts { self.not(carry) } else { carry }))
    }
}
