//! Looks for a model where a compare tips over, or a compared value steps.
//!
//! Two computations that round differently disagree there first. Bisection on one input gets there
//! in a few dozen evaluations, where a SAT solver would have to invert multipliers.

use fastrand::Rng;
use wavefold_semantics::{Bits, Primitive as P};

use super::model::Model;
use super::samples::Samples;
use super::{Budget, TERMS_PER_GATE};
use crate::term::{Cone, Head};

/// What is watched for a change.
#[derive(Clone, Copy)]
enum Watched {
    Value(usize),
    /// Which of two members is less.
    Order(usize, usize),
}

/// A sample in which one input varies.
struct Line<'a> {
    samples: &'a Samples<'a>,
    sample: usize,
    input: usize,
    watched: Watched,
}

/// Why a bisection ends early.
enum Stop {
    Found(Model),
    OutOfBudget,
}

pub(super) fn satisfying(cone: &Cone, samples: &Samples, budget: &mut Budget) -> Option<Model> {
    let is_compare = |&at: &usize| {
        use P::{Equal, FloatEqual, FloatLess, FloatLessOrEqual, Less, LessSigned};
        matches!(
            cone.head(at),
            Head::Primitive(Equal | Less | LessSigned | FloatEqual | FloatLess | FloatLessOrEqual)
        )
    };
    let compares: Vec<usize> = (0..cone.len()).filter(is_compare).collect();
    let mut rng = Rng::with_seed(0);
    for sample in 0.. {
        // Every other try is among the last compares, which decide the goals.
        let among = if sample % 2 == 0 { compares.len().saturating_sub(3) } else { 0 };
        let compare = *rng.choice(&compares[among..])?;
        let &[a, b] = cone.operands(compare) else { return None };
        let watched = match (cone.head(compare), rng.u8(..3)) {
            (_, 0) => Watched::Value(a),
            (Head::Primitive(P::Equal), 1) => Watched::Value(b),
            (Head::Primitive(P::Equal | P::FloatEqual), _) => Watched::Order(a, b),
            _ => Watched::Value(compare),
        };
        let input = some_input(cone, compare, &mut rng);
        match (Line { samples, sample: sample / 2, input, watched }).bisect(cone, &mut rng, budget)
        {
            Ok(()) => {}
            Err(Stop::Found(model)) => return Some(model),
            Err(Stop::OutOfBudget) => break,
        }
    }
    None
}

/// The end of a random path down from a member.
fn some_input(cone: &Cone, mut at: usize, rng: &mut Rng) -> usize {
    while !matches!(cone.head(at), Head::Unknown(_)) {
        let varies = |&&operand: &&usize| !matches!(cone.head(operand), Head::Constant(_));
        let operands: Vec<usize> = cone.operands(at).iter().filter(varies).copied().collect();
        let Some(operand) = rng.choice(operands) else { break };
        at = operand;
    }
    at
}

impl Line<'_> {
    fn bisect(&self, cone: &Cone, rng: &mut Rng, budget: &mut Budget) -> Result<(), Stop> {
        let mask = Bits::mask(cone.width(self.input));
        let [mut near, mut far] =
            [(); 2].map(|()| self.samples.value(self.input, &[], rng.u16(..).into()) & mask);
        let at_start = self.watch(cone, near, budget)?;
        if self.watch(cone, far, budget)? == at_start {
            return Ok(());
        }
        while near.abs_diff(far) > 1 {
            let middle = near.midpoint(far);
            *if self.watch(cone, middle, budget)? == at_start { &mut near } else { &mut far } =
                middle;
        }
        Ok(())
    }

    fn watch(&self, cone: &Cone, input: u64, budget: &mut Budget) -> Result<u64, Stop> {
        budget.spend_gates(cone.len().div_ceil(TERMS_PER_GATE)).ok_or(Stop::OutOfBudget)?;
        let choose = |at, operands: &[Bits]| match at == self.input {
            true => input,
            false => self.samples.value(at, operands, self.sample),
        };
        let values = cone
            .evaluate(|at, operands, computed| computed.unwrap_or_else(|| choose(at, operands)));
        if cone.holds(&values)
            && let Some(model) = Model::satisfying(cone, choose)
        {
            return Err(Stop::Found(model));
        }
        Ok(match self.watched {
            Watched::Value(at) => values[at].value,
            Watched::Order(a, b) => (values[a].value < values[b].value).into(),
        })
    }
}
