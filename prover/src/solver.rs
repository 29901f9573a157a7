//! Finds values that make some terms true, or shows that there are none.
//!
//! Evaluation comes first: a few dozen samples, and the boundaries of compares. Then the terms become
//! a circuit for CaDiCaL, in which unknown functions and costly operations start as free bits. Each
//! assignment that it finds is evaluated on the terms themselves. If it holds, it is the answer; if
//! not, the circuit learns what it broke.

mod boundaries;
mod circuit;
mod encoding;
mod enumeration;
mod floats;
mod merging;
mod model;
mod refining;
mod samples;
mod words;

pub use merging::Merger;
pub use model::{Application, Model};

use self::samples::Samples;
use crate::term::{Cone, Head, Term, Terms};

/// What settles most questions. The slower methods wait until it is spent.
const QUICK: Budget = Budget { conflicts: 2_000, gates: 30_000 };
/// Evaluating this many terms counts as one gate.
const TERMS_PER_GATE: usize = 32;

/// The work that is still allowed. Each call takes what it uses out of it.
///
/// It counts no time, so a question has the same answer on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Conflicts of the SAT solver. In a large circuit, where they take longer, each counts for more.
    pub conflicts: u64,
    /// Gates of circuits. Evaluating terms between two calls of the solver counts too.
    pub gates: u64,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { conflicts: 100_000, gates: 400_000 }
    }
}

impl Budget {
    /// Gives `work` at most `share` of this budget, and takes out what it uses.
    pub fn with_at_most<T>(&mut self, share: Budget, work: impl FnOnce(&mut Budget) -> T) -> T {
        let given = Budget {
            conflicts: share.conflicts.min(self.conflicts),
            gates: share.gates.min(self.gates),
        };
        let mut left = given;
        let result = work(&mut left);
        self.conflicts -= given.conflicts.saturating_sub(left.conflicts);
        self.gates -= given.gates.saturating_sub(left.gates);
        result
    }

    /// `None` if it has fewer.
    fn spend_gates(&mut self, gates: usize) -> Option<()> {
        let left = self.gates.checked_sub(gates as u64);
        self.gates = left.unwrap_or(0);
        left.map(drop)
    }
}

/// Whether some terms can all be true.
#[derive(Clone, Debug)]
pub enum Answer {
    /// They are under this model, as evaluating them has confirmed.
    Satisfiable(Model),
    /// They cannot.
    Unsatisfiable,
    /// The budget did not suffice to tell.
    OutOfBudget,
}

/// Whether the goals, each of one bit, can all be set.
pub fn solve(terms: &Terms, goals: &[Term], budget: &mut Budget) -> Answer {
    if goals.iter().any(|&goal| terms.as_constant(goal) == Some(0)) {
        return Answer::Unsatisfiable;
    }
    solve_cone(&Cone::whole(terms, goals), budget)
}

fn solve_cone(cone: &Cone, budget: &mut Budget) -> Answer {
    let samples = Samples::of(cone);
    let at_boundaries = |gates, budget: &mut Budget| {
        let search = |share: &mut Budget| boundaries::satisfying(cone, &samples, share);
        budget.with_at_most(Budget { conflicts: 0, gates }, search).map(Answer::Satisfiable)
    };
    let has_more = budget.conflicts > QUICK.conflicts || budget.gates > QUICK.gates;
    let quick = samples
        .satisfying()
        .map(Answer::Satisfiable)
        .or_else(|| is_hard_to_invert(cone).then(|| at_boundaries(QUICK.gates / 32, budget))?)
        .or_else(|| budget.with_at_most(QUICK, |share| refining::search(cone, share)));
    let thorough = || {
        enumeration::search(cone, budget)
            .or_else(|| at_boundaries(QUICK.gates, budget))
            .or_else(|| refining::search(cone, budget))
    };
    quick.or_else(|| has_more.then(thorough)?).unwrap_or(Answer::OutOfBudget)
}

/// Whether it has a multiplier, or a float operation that rounds.
fn is_hard_to_invert(cone: &Cone) -> bool {
    (0..cone.len()).any(|at| match cone.head(at) {
        Head::Sum => {
            let changes = |factor: u64| (factor ^ factor >> 1).count_ones();
            cone.terms.summands(cone.term(at)).1.any(|(_, factor)| changes(factor) > 4)
        }
        head => head.is_costly(),
    })
}
