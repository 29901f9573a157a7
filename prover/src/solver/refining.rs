//! The search: solve the circuit, and teach it what its assignment gets wrong.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_semantics::{Bits, Primitive as P};

use super::circuit::Wire;
use super::encoding::Encoding;
use super::model::Model;
use super::words::constant;
use super::{Answer, Budget, TERMS_PER_GATE, samples};
use crate::term::{Cone, Head};

/// How many rounds may go to learning single values of opaque functions, of which there is no end.
const ROUNDS_FOR_OPAQUE_VALUES: u32 = 24;

/// A function's member, with its operands in an order that does not depend on commuting.
#[derive(Clone)]
struct Call {
    at: usize,
    operands: SmallVec<[usize; 4]>,
}

/// What an assignment gets wrong about the members that are free in the circuit.
#[derive(Default)]
struct Faults {
    /// Calls of one function with equal operands and different results.
    incongruent: Vec<[Call; 2]>,
    /// Members that differ from what their operands give, with those operands and that value.
    wrong: Vec<(usize, Vec<Bits>, u64)>,
}

/// `None` if the budget runs out.
pub(super) fn search(cone: &Cone, budget: &mut Budget) -> Option<Answer> {
    let mut encoding = Encoding::new(cone);
    for &root in cone.roots() {
        let goal = encoding.word(root, budget)?;
        encoding.circuit.require_any(&goal);
    }
    let mut rounds_for_opaque_values = ROUNDS_FOR_OPAQUE_VALUES;
    while encoding.circuit.solve(budget)? {
        let assigned =
            |at, operands: &[Bits]| encoding.assigned(at, samples::arbitrary(cone, at, operands));
        if let Some(model) = Model::satisfying(cone, assigned) {
            return Some(Answer::Satisfiable(model));
        }
        budget.spend_gates(cone.len().div_ceil(TERMS_PER_GATE))?;
        let Faults { incongruent, wrong } = faults(cone, &encoding);
        for calls in &incongruent {
            require_congruence(&mut encoding, calls, budget)?;
        }
        if !incongruent.is_empty() {
            continue;
        }
        let (opaque, encodable): (Vec<_>, Vec<_>) =
            wrong.into_iter().partition(|&(at, ..)| matches!(cone.head(at), Head::Opaque(_)));
        if encodable.is_empty() {
            rounds_for_opaque_values = rounds_for_opaque_values.checked_sub(1)?;
        }
        for (at, ..) in encodable {
            encoding.make_exact(at, budget)?;
        }
        for (at, operands, value) in opaque {
            require_value(cone, &mut encoding, at, (&operands, value), budget)?;
        }
    }
    Some(Answer::Unsatisfiable)
}

/// Evaluates the cone with the values that the circuit gave to its free members.
fn faults(cone: &Cone, encoding: &Encoding) -> Faults {
    let mut faults = Faults::default();
    let mut first_calls: FxHashMap<(Head, u32, Vec<Bits>), (Call, u64)> = FxHashMap::default();
    cone.evaluate(|at, operands, computed| {
        let (head, width) = (cone.head(at), cone.width(at));
        let open = computed.unwrap_or_else(|| samples::arbitrary(cone, at, operands));
        match head {
            Head::Unknown(_) => {}
            Head::Variable(_) => return encoding.assigned(at, open),
            _ if encoding.is_free(at) => {}
            _ => return computed.unwrap_or_else(|| encoding.assigned(at, open)),
        }
        let (mut call, mut point) =
            (Call { at, operands: cone.operands(at).into() }, operands.to_vec());
        if commutes(head) && point[0].value > point[1].value {
            point.swap(0, 1);
            call.operands.swap(0, 1);
        }
        let (first, expected) = first_calls
            .entry((head, width, point))
            .or_insert_with(|| (call.clone(), encoding.assigned(at, open) & Bits::mask(width)));
        let value = encoding.assigned(at, *expected);
        if value != *expected {
            faults.incongruent.push([first.clone(), call]);
        }
        if let Some(computed) = computed.filter(|&computed| computed != value) {
            faults.wrong.push((at, operands.to_vec(), computed));
        }
        value
    });
    faults
}

fn commutes(head: Head) -> bool {
    matches!(
        head,
        Head::Product | Head::Primitive(P::FloatAdd | P::FloatMultiply | P::FusedMultiplyAdd)
    )
}

/// Requires two calls to have equal results if they have equal operands.
fn require_congruence(
    encoding: &mut Encoding,
    [a, b]: &[Call; 2],
    budget: &mut Budget,
) -> Option<()> {
    let mut all_equal = Wire::SET;
    for (&a, &b) in a.operands.iter().zip(&b.operands).filter(|(a, b)| a != b) {
        let (a, b) = (encoding.word(a, budget)?, encoding.word(b, budget)?);
        let equal = encoding.circuit.equal(&a, &b);
        all_equal = encoding.circuit.and(all_equal, equal);
    }
    let (a, b) = (encoding.word(a.at, budget)?, encoding.word(b.at, budget)?);
    encoding.require_equal(all_equal, &a, &b);
    Some(())
}

/// Requires a member to have a value where its operands have theirs.
fn require_value(
    cone: &Cone,
    encoding: &mut Encoding,
    at: usize,
    (operands, value): (&[Bits], u64),
    budget: &mut Budget,
) -> Option<()> {
    let mut all_equal = Wire::SET;
    for (&operand, bits) in cone.operands(at).iter().zip(operands) {
        let word = encoding.word(operand, budget)?;
        let equal = encoding.circuit.equal(&word, &constant(word.len(), bits.value.into()));
        all_equal = encoding.circuit.and(all_equal, equal);
    }
    let word = encoding.word(at, budget)?;
    encoding.require_equal(all_equal, &word, &constant(word.len(), value.into()));
    Some(())
}
