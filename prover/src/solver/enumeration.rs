//! Tries every value, where few bits are free. A SAT solver is slow to do that for a multiplier.

use wavefold_semantics::Bits;

use super::model::Model;
use super::{Answer, Budget, TERMS_PER_GATE};
use crate::term::{Cone, Head};

/// `None` if that would take more than half the budget, or cannot tell.
pub(super) fn search(cone: &Cone, budget: &mut Budget) -> Option<Answer> {
    let free = free_bits(cone);
    let assignments = 1usize.checked_shl(free.iter().map(|mask| mask.count_ones()).sum())?;
    let gates = assignments.checked_mul(cone.len())? / TERMS_PER_GATE;
    (gates as u64 <= budget.gates / 2).then(|| budget.spend_gates(gates))??;
    let mut given = vec![0u64; cone.len()];
    for _ in 0..assignments {
        if cone.holds(&cone.evaluate(|at, _, computed| computed.unwrap_or(given[at]))) {
            // Here each call of an unknown function is free of the others, but not in a model.
            return Model::satisfying(cone, |at, _| given[at]).map(Answer::Satisfiable);
        }
        for (value, &mask) in given.iter_mut().zip(&free) {
            *value = value.wrapping_sub(mask) & mask;
            if *value != 0 {
                break;
            }
        }
    }
    Some(Answer::Unsatisfiable)
}

/// For each member, its bits that are free and that may reach a root.
fn free_bits(cone: &Cone) -> Vec<u64> {
    let mut used = vec![0; cone.len()];
    cone.roots().iter().for_each(|&root| used[root] = 1);
    for at in (0..cone.len()).rev() {
        let head = cone.head(at);
        for &operand in cone.operands(at) {
            used[operand] |= match head {
                _ if used[at] == 0 => 0,
                Head::Unknown(_) => 0,
                Head::Slice { low } => used[at] << low,
                _ => Bits::mask(cone.width(operand)),
            };
        }
        if !matches!(head, Head::Variable(_) | Head::Unknown(_) | Head::ChooseNan) {
            used[at] = 0;
        }
    }
    used
}
