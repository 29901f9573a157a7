//! The questions that the prover answers about whole functions.

use std::collections::BTreeMap;

use wavefold_program::AddressSpace;

use crate::comparison::Comparison;
use crate::diagram::Condition;
use crate::execution::{Loops, Method, Shared, follow};
use crate::flow::Flow;
use crate::invariants::Invariants;
use crate::problem::{Input, Machine, Obstacle, Side, Witness};
use crate::solver::{Answer, Budget, Merger, Model, solve};
use crate::term::Term;
use crate::trace::{Memory, Trace};
use crate::wave::Wave;

/// Each pass but the last gives up an assumption. Real loops need fewer than ten.
const MOST_PASSES: usize = 40;
/// The iterations of all loops together that are unrolled, to find an input or to prove a short loop.
const UNROLLED_ITERATIONS: u32 = 8;

/// What the solver may spend on making an input that it has found more like a usual one.
const FOR_A_WISH: Budget = Budget { conflicts: 20_000, gates: 100_000 };

/// What has come of trying to prove that `after` does what `before` does.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It does, on every input.
    Proved,
    /// There is no proof, and perhaps an input that shows why.
    Open(Obstacle, Option<Witness>),
}

/// Whether an instruction can run with an active lane.
#[derive(Clone, Debug)]
enum Reach {
    /// It is proved that it cannot.
    Never,
    /// It may on this input.
    Perhaps(Witness),
    /// The budget did not suffice to tell.
    Unknown,
}

/// How one attempt goes about it.
#[derive(Clone, Copy)]
struct Attempt {
    /// Values of `after` are proved equal to those of `before` as they are computed.
    merges: bool,
    /// See [`Method::extends_values`] and [`Method::heeds_promises`].
    uses_freedom: bool,
    unrolls: bool,
}

/// Two functions, and all that has been worked out about them.
pub struct Prover<'a> {
    sides: [Side<'a>; 2],
    flows: [Flow; 2],
    shared: Shared,
    usual: Vec<Vec<(Input, u32)>>,
}

impl<'a> Prover<'a> {
    /// For `before` and `after`.
    pub fn new(machine: Machine, sides: [Side<'a>; 2]) -> Result<Prover<'a>, Obstacle> {
        let flows = [Flow::of(&sides[0], machine.target)?, Flow::of(&sides[1], machine.target)?];
        let shared =
            Shared { wave: Wave::new(), machine, products: Vec::new(), memories: Vec::new() };
        Ok(Prover { sides, flows, shared, usual: Vec::new() })
    }

    /// Sets the values that an input should have if it can, such as those of pointers that lie
    /// apart. Each list is taken whole or not at all.
    pub fn prefer(&mut self, usual: Vec<Vec<(Input, u32)>>) {
        self.usual = usual;
    }

    /// Tries for a proof by the normal form alone, which takes about as long as lowering did.
    pub fn prove_by_terms(&mut self) -> Result<(), Obstacle> {
        let attempt = Attempt { merges: false, uses_freedom: false, unrolls: false };
        let (violations, _) = self.violations(attempt, &mut Budget { conflicts: 0, gates: 0 })?;
        if violations.is_empty() { Ok(()) } else { Err(Obstacle::Differs) }
    }

    /// Tries for a proof with the solver. `is_real` is asked about each input that it finds, and
    /// ends the search if it says that the sides differ on it.
    pub fn prove(
        &mut self,
        budget: &mut Budget,
        mut is_real: impl FnMut(&Witness) -> bool,
    ) -> Outcome {
        let has_loops = self.flows.iter().any(|flow| flow.loops > 0);
        let plain = Attempt { merges: true, uses_freedom: false, unrolls: false };
        let attempts =
            [plain, Attempt { uses_freedom: true, ..plain }, Attempt { unrolls: true, ..plain }];
        let mut obstacle = None;
        for attempt in attempts.into_iter().filter(|attempt| has_loops || !attempt.unrolls) {
            // Unrolled loops are large, and seldom end in a proof.
            let part = if attempt.unrolls { 8 } else { 1 };
            let share =
                Budget { conflicts: budget.conflicts / part, gates: budget.gates / part.min(2) };
            match budget.with_at_most(share, |budget| self.attempt(attempt, budget)) {
                Outcome::Proved => return Outcome::Proved,
                Outcome::Open(found, Some(witness)) if is_real(&witness) => {
                    return Outcome::Open(found, Some(witness));
                }
                Outcome::Open(found, _) => _ = obstacle.get_or_insert(found),
            }
        }
        Outcome::Open(obstacle.unwrap_or(Obstacle::Budget), None)
    }

    fn attempt(&mut self, attempt: Attempt, budget: &mut Budget) -> Outcome {
        let (violations, traces) = match self.violations(attempt, budget) {
            Ok(found) => found,
            Err(obstacle) => return Outcome::Open(obstacle, None),
        };
        let is_whole = traces.iter().all(|trace| trace.cut_off == Condition::NEVER);
        let violation = self.shared.wave.terms.any(&violations);
        match self.search(violation, &traces[0], budget) {
            Reach::Never if is_whole => Outcome::Proved,
            Reach::Never => Outcome::Open(Obstacle::Shape, None),
            Reach::Perhaps(witness) => Outcome::Open(Obstacle::Differs, Some(witness)),
            Reach::Unknown => Outcome::Open(Obstacle::Budget, None),
        }
    }

    /// Follows both sides until what is assumed of their loops holds, and compares them.
    fn violations(
        &mut self,
        attempt: Attempt,
        budget: &mut Budget,
    ) -> Result<(Vec<Term>, [Trace; 2]), Obstacle> {
        let ([before, after], shared) =
            ([0, 1].map(|side| (&self.sides[side], &self.flows[side])), &mut self.shared);
        if !attempt.unrolls && before.1.loops != after.1.loops {
            return Err(Obstacle::Shape);
        }
        let mut invariants =
            Invariants::new(&[before.1, after.1][..if attempt.unrolls { 0 } else { 2 }]);
        for _ in 0..MOST_PASSES {
            shared.wave.start_over();
            let loops = if attempt.unrolls {
                Loops::Unrolled(UNROLLED_ITERATIONS)
            } else {
                Loops::Assumed(&invariants)
            };
            let method = Method {
                notes_reach: false,
                side: 1,
                extends_values: false,
                heeds_promises: false,
                loops,
            };
            let free = attempt.uses_freedom;
            let ours = follow(
                shared,
                before,
                Method { side: 0, extends_values: free, heeds_promises: free, ..method },
                None,
            )?;
            let mut merger =
                attempt.merges.then(|| Merger::new(&shared.wave.terms, &ours.computed));
            let theirs = follow(
                shared,
                after,
                method,
                merger.as_mut().map(|merger| (merger, &mut *budget)),
            )?;
            if invariants.weaken(&[&ours, &theirs], &mut shared.wave) {
                continue;
            }
            let Comparison { violations, has_result, .. } =
                Comparison::of([&ours, &theirs], &mut shared.wave)?;
            return match has_result {
                _ if shared.wave.is_exhausted() => Err(Obstacle::Budget),
                true => Ok((violations, [ours, theirs])),
                false => Err(Obstacle::NothingSpecified),
            };
        }
        Err(Obstacle::Budget)
    }

    /// Looks for an input that sets a bit.
    fn search(&mut self, goal: Term, trace: &Trace, budget: &mut Budget) -> Reach {
        let wave = &mut self.shared.wave;
        let mut goals = wave.axioms(&[goal], false);
        goals.push(goal);
        let mut model = match solve(&wave.terms, &goals, budget) {
            Answer::Unsatisfiable => return Reach::Never,
            Answer::OutOfBudget => return Reach::Unknown,
            Answer::Satisfiable(model) => model,
        };
        let alike = wave.axioms(&[goal], true);
        let mentioned = wave.terms.reachable(&[&alike[..], &[goal]].concat());
        let inputs: BTreeMap<Input, Term> =
            wave.inputs().filter(|(_, term)| mentioned.binary_search(term).is_ok()).collect();
        let terms = &mut wave.terms;
        let mut wishes = vec![terms.all(&alike)];
        for values in &self.usual {
            let each = values
                .iter()
                .filter_map(|(input, value)| Some(terms.is(*inputs.get(input)?, (*value).into())));
            let each: Vec<Term> = each.collect();
            wishes.push(terms.all(&each));
        }
        // One lane alone cannot race.
        let alone = [terms.is(wave.exec, 1), terms.is(wave.lane, 0)];
        wishes.push(terms.all(&alone));
        for wish in wishes {
            goals.push(wish);
            if model.value(terms, wish) == 0 {
                match budget.with_at_most(FOR_A_WISH, |budget| solve(terms, &goals, budget)) {
                    Answer::Satisfiable(better) => model = better,
                    _ => _ = goals.pop(),
                }
            }
        }
        Reach::Perhaps(witness(&model, &inputs, trace, wave))
    }

    /// Looks for inputs on which some instructions of one side run, and gives those that cannot.
    /// `has_run` is given each input with its instruction, and says whether it needs no other.
    pub fn reach(
        &mut self,
        side: usize,
        sites: &[u32],
        budget: &mut Budget,
        mut has_run: impl FnMut(&Witness, u32) -> bool,
    ) -> Vec<u32> {
        let mut dead = Vec::new();
        let mut open = sites.to_vec();
        for unrolls in [false, true]
            .into_iter()
            .filter(|unrolls| !unrolls || self.flows[side].loops > 0)
            .collect::<Vec<_>>()
        {
            let Ok(trace) = self.follow_alone(side, unrolls) else { continue };
            let is_whole = trace.cut_off == Condition::NEVER;
            let mut answers: Vec<(Condition, Reach)> = Vec::new();
            open.retain(|&site| {
                let diagram = &mut self.shared.wave.diagram;
                let guards = trace.reached.iter().filter(|it| it.0 == site);
                let when = guards.fold(Condition::NEVER, |all, (_, guard)| {
                    let known = diagram.and(guard.when, guard.facts);
                    diagram.or(all, known)
                });
                let known = answers.iter().position(|it| it.0 == when).unwrap_or_else(|| {
                    let goal = self.shared.wave.bit(when);
                    answers.push((when, self.search(goal, &trace, budget)));
                    answers.len() - 1
                });
                match &answers[known].1 {
                    Reach::Never if is_whole && !self.shared.wave.is_exhausted() => {
                        dead.push(site);
                        false
                    }
                    Reach::Perhaps(witness) => !has_run(witness, site),
                    _ => true,
                }
            });
        }
        dead
    }

    /// Nothing unspecified is chosen here, so what cannot happen cannot under any choice.
    fn follow_alone(&mut self, side: usize, unrolls: bool) -> Result<Trace, Obstacle> {
        let (flow, shared) = (&self.flows[side], &mut self.shared);
        let mut invariants = Invariants::new(&[flow][..usize::from(!unrolls)]);
        for _ in 0..MOST_PASSES {
            shared.wave.start_over();
            let loops = if unrolls {
                Loops::Unrolled(UNROLLED_ITERATIONS)
            } else {
                Loops::Assumed(&invariants)
            };
            let method = Method {
                notes_reach: true,
                side: 0,
                extends_values: false,
                heeds_promises: false,
                loops,
            };
            let trace = follow(shared, (&self.sides[side], flow), method, None)?;
            if !invariants.weaken(&[&trace], &mut shared.wave) {
                return Ok(trace);
            }
        }
        Err(Obstacle::Budget)
    }
}

fn witness(model: &Model, inputs: &BTreeMap<Input, Term>, trace: &Trace, wave: &Wave) -> Witness {
    let value = |term| model.value(&wave.terms, term);
    let inputs = inputs.iter().map(|(&input, &term)| (input, value(term) as u32)).collect();
    let memory = model.applications().iter().filter_map(|load| {
        let touch = trace.touches.iter().find(|touch| touch.loaded == Some(load.term))?;
        let part = |at: usize| load.operands[at].value;
        let (space, address) = match touch.address.memory {
            Memory::Global => (AddressSpace::Global, part(0)),
            Memory::Flat => {
                (AddressSpace::Global, part(0).wrapping_add_signed(load.operands[1].signed()))
            }
            Memory::Lds => (AddressSpace::Lds, part(0)),
            _ => return None,
        };
        Some((space, address, load.value.value as u32))
    });
    Witness {
        exec: value(wave.exec),
        lane: value(wave.lane) as u32,
        inputs,
        memory: memory.collect(),
    }
}
