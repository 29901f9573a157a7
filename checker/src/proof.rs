//! Puts a pair to the prover, and the prover's inputs to the test.
//!
//! A proof needs no run. An input from the solver counts only for what the emulator shows on it.

mod conventions;
mod start;
mod surroundings;
mod witness;

use wavefold_prover::{Budget, Obstacle, Outcome, Prover, Side};

use self::conventions::SideConventions;
use self::start::Start;
use self::witness::Replay;
use crate::pair::{Pair, Programs};
use crate::report::Unproved;
use crate::run::Runner;
use crate::search::{Finding, Progress};
use crate::side::Which;

/// What the solver may spend on a pair for which only a proof will do.
const FOR_PROOF_ALONE: Budget = Budget { conflicts: 200_000, gates: 2_000_000 };
/// The same where trials are made too.
const BESIDE_TRIALS: Budget = Budget { conflicts: 50_000, gates: 400_000 };
/// What it may spend on finding the ways to the code of one side that has not run.
const FOR_REACHING: Budget = Budget { conflicts: 30_000, gates: 400_000 };

/// What the solver has settled.
pub(crate) enum Settled {
    Proved,
    Refuted(Box<Finding>),
    Open(Unproved),
}

pub(crate) struct Proofs<'a> {
    pair: &'a Pair<'a>,
    prover: Result<Prover<'a>, Unproved>,
    /// Whether the sides would be the same if their operations were proved to be.
    is_all_in_operations: bool,
}

impl<'a> Proofs<'a> {
    pub fn new(programs: &Programs, pair: &'a Pair<'a>) -> Proofs<'a> {
        let start = Start::of(pair);
        let side = |which| {
            let (code, conventions) =
                (&pair.code[which], SideConventions::new(pair, which, &start));
            Some(Side {
                code: code.executable.operations()?,
                mode: code.side.function.mode,
                given: start.located(pair, which),
                conventions: Box::new(conventions?),
            })
        };
        let prover = match side(Which::Before).zip(side(Which::After)) {
            Some(sides) => Prover::new(start::machine(pair), sides.into()).map_err(Unproved::from),
            None => Err(Unproved::Surroundings),
        };
        Proofs { pair, prover, is_all_in_operations: surroundings::are_alike(programs, pair) }
    }

    /// Whether the normal form of terms proves the sides the same, which is quick to tell.
    pub fn are_equal_terms(&mut self) -> bool {
        self.is_all_in_operations
            && self.prover.as_mut().is_ok_and(|it| it.prove_by_terms().is_ok())
    }

    pub fn solve(
        &mut self,
        runner: &mut Runner,
        progress: &mut Progress,
        is_alone: bool,
    ) -> Settled {
        let prover = match &mut self.prover {
            Ok(prover) => prover,
            Err(unproved) => return Settled::Open(*unproved),
        };
        let mut replay = Replay::new(runner, progress);
        prover.prefer(replay.usual_values());
        let mut budget = if is_alone { FOR_PROOF_ALONE } else { BESIDE_TRIALS };
        let outcome = prover.prove(&mut budget, |witness| replay.shows_difference(witness));
        match (replay.finding, outcome) {
            (Some(finding), _) => Settled::Refuted(finding.into()),
            (None, Outcome::Proved) if self.is_all_in_operations => Settled::Proved,
            (None, Outcome::Proved) => Settled::Open(Unproved::Surroundings),
            (None, Outcome::Open(obstacle, _)) => Settled::Open(obstacle.into()),
        }
    }

    /// Runs the changed instructions that no trial has, or shows that no input can.
    pub fn reach(&mut self, runner: &mut Runner, progress: &mut Progress) -> Option<Finding> {
        let (pair, prover) = (self.pair, self.prover.as_mut().ok()?);
        for (side, which) in Which::BOTH.into_iter().enumerate() {
            let own = &pair.code[which].functions[0].1;
            let sites = progress.never_ran(pair, which).filter(|site| own.contains(site));
            let sites: Vec<u32> = sites.map(|site| site as u32).collect();
            if sites.is_empty() {
                continue;
            }
            let mut replay = Replay::new(runner, progress);
            prover.prefer(replay.usual_values());
            let mut budget = FOR_REACHING;
            let dead = prover.reach(side, &sites, &mut budget, |witness, site| {
                replay.runs(witness, which, site)
            });
            if replay.finding.is_some() {
                return replay.finding;
            }
            dead.into_iter().for_each(|site| progress.dead[which][site as usize] = true);
        }
        None
    }
}

impl From<Obstacle> for Unproved {
    fn from(obstacle: Obstacle) -> Unproved {
        match obstacle {
            Obstacle::Instruction => Unproved::Instruction,
            Obstacle::Irreducible | Obstacle::Shape => Unproved::Shape,
            Obstacle::NothingSpecified => Unproved::NothingSpecified,
            Obstacle::Budget => Unproved::Budget,
            Obstacle::Differs => Unproved::NotReplayed,
        }
    }
}
