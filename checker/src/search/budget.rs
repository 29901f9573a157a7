//! How long a search goes on, and how much fuel its runs get.
//!
//! These numbers bound time, and no verdict's meaning rests on them: with less, more checks are
//! inconclusive and rarer differences are missed. Work is counted as [`Runner::work`] counts it.
//!
//! [`Runner::work`]: crate::run::Runner::work

use crate::input::Shape;
use crate::judge::Judgement;
use crate::options::Options;
use crate::pair::Pair;

/// The work that a trial may take on average. It keeps a default check near llc's own time.
const WORK_PER_TRIAL: u64 = 3072;
/// How many times further the search goes while a changed instruction has not run.
const EXTENSION: u32 = 8;
/// Fewer trials than this, unless fewer were asked for, support no verdict.
const FEWEST_TRIALS: u32 = 8;
/// With fewer trials than this, a search takes up to twice its work whatever has run.
const THIN_TRIALS: u32 = 48;
/// A question to the solver takes about as long as this many trials.
const TRIALS_PER_QUESTION: u32 = 64;
/// How many times its work a search may take if the solver has found terms that differ. A few changed
/// instructions then get more, as fewer trials depend on them.
const SUSPICION: u64 = 4;
const SUSPICION_OF_FEW: u64 = 16;
const FEW_CHANGES: usize = 32;
/// The fuel never grows past this, so that an endless loop costs a fraction of a second.
const MOST_FUEL: u64 = 1 << 22;
/// The waves of the largest usual launch. A larger one gets fuel in proportion.
const USUAL_WAVES: u64 = 24;

#[derive(Clone)]
pub(super) struct Budget {
    trials: u32,
    /// The trials were asked for, so they are made however long they take.
    is_exact: bool,
    /// Up to this much work is done, however many trials have agreed.
    least_work: u64,
    pub attempts: u32,
    /// The trials that were compared.
    agreed: u32,
    /// Those of them in which the solver was asked about values that are unspecified.
    solved: u32,
    work: u64,
    /// The work of trials that were not compared.
    wasted: u64,
    /// The fuel of `before`. It starts low, so that inputs with endless loops cost little.
    fuel: u64,
    /// The trials since the fuel last grew, and those of them that ran out of it.
    at_this_fuel: u32,
    ran_out: u32,
}

impl Budget {
    pub fn new(pair: &Pair, trials: Option<u32>) -> Budget {
        let insts = &pair.code.before.insts;
        // A kernel gets the fuel for ten trials' work, in which an access counts once for each lane.
        let accesses = insts.iter().filter(|inst| inst.opcode.info().memory.is_some()).count();
        let for_loops = match pair.interface.is_kernel() {
            true => 32_768 * (insts.len() + 1) / (insts.len() + 1 + 64 * accesses),
            false => 2048,
        };
        Budget {
            trials: trials.unwrap_or(Options::DEFAULT_TRIALS),
            is_exact: trials.is_some(),
            least_work: 0,
            attempts: 0,
            agreed: 0,
            solved: 0,
            work: 0,
            wasted: 0,
            fuel: for_loops as u64 + USUAL_WAVES * insts.len() as u64,
            at_this_fuel: 0,
            ran_out: 0,
        }
    }

    /// The sides have one shape and yet no proof, so long trials get more time than usual.
    pub fn suspect(&mut self, changed: usize) {
        let factor = if changed <= FEW_CHANGES { SUSPICION_OF_FEW } else { SUSPICION };
        self.least_work = factor * self.planned_work();
    }

    pub fn fuel(&self, shape: Shape) -> u64 {
        self.fuel * shape.waves().div_ceil(USUAL_WAVES)
    }

    /// How many launches or counts to draw, of which the smallest is taken: more if trials are so
    /// long that under a quarter of them will be made, and more still if most do not finish.
    pub fn smallest_of(&self) -> usize {
        let is_slow = self.work > 4 * WORK_PER_TRIAL * u64::from(self.attempts);
        if 2 * self.agreed < self.attempts {
            8
        } else if is_slow && !self.is_exact && !self.is_extended() {
            4
        } else {
            1
        }
    }

    pub fn has_time_for_solver(&self) -> bool {
        self.solved < self.trials / TRIALS_PER_QUESTION
    }

    pub fn fewest_trials(&self) -> u32 {
        self.trials.clamp(1, FEWEST_TRIALS)
    }

    /// Whether this part of the trials that were planned has been made.
    pub fn has_spent(&self, one_in: u32) -> bool {
        let has_worked = !self.is_exact && self.work >= self.planned_work() / u64::from(one_in);
        self.attempts >= self.trials / one_in || has_worked
    }

    /// Whether they all have.
    pub fn is_extended(&self) -> bool {
        self.has_spent(1)
    }

    fn planned_work(&self) -> u64 {
        u64::from(self.trials) * WORK_PER_TRIAL
    }

    /// How many more trials may be made, given whether every changed instruction has run.
    pub fn trials_left(&self, is_covered: bool) -> u32 {
        let extension = if self.is_exact { EXTENSION / 2 } else { EXTENSION };
        let most_work = self.planned_work() * u64::from(extension);
        let wants_more = self.agreed < self.fewest_trials()
            || !self.is_exact && self.attempts < self.trials && self.work < self.least_work
            || !is_covered && self.work < most_work
            || !self.is_exact && self.agreed < THIN_TRIALS && self.work < 2 * self.planned_work();
        let most_attempts = match self.is_extended() {
            _ if self.wasted >= most_work => 0,
            false => self.trials,
            true if wants_more => self.trials.saturating_mul(extension),
            true => 0,
        };
        most_attempts.saturating_sub(self.attempts)
    }

    pub fn spend(&mut self, judgement: &Judgement, work: u64) {
        self.attempts += 1;
        self.work += work;
        match judgement {
            Judgement::Agree(agreement) => {
                self.agreed += 1;
                self.solved += u32::from(agreement.has_asked_solver);
            }
            _ => self.wasted += work,
        }
        self.at_this_fuel += 1;
        self.ran_out +=
            u32::from(matches!(judgement, Judgement::Dropped(it) if it.reason.is_out_of_fuel()));
    }

    /// Fuel grows fourfold if it is what holds the search back.
    pub fn end_round(&mut self) {
        let (trials, ran_out) = (self.at_this_fuel.max(1), self.ran_out);
        let do_nearly_all_run_out = 8 * ran_out >= 7 * trials;
        let is_starved =
            self.agreed < self.fewest_trials() && trials >= 16 && 4 * ran_out >= 3 * trials;
        let may_hide_code = self.is_extended() && ran_out >= 64;
        if do_nearly_all_run_out || is_starved || may_hide_code {
            self.fuel = self.fuel.max((4 * self.fuel).min(MOST_FUEL));
            (self.at_this_fuel, self.ran_out) = (0, 0);
        }
    }
}
