//! One trial: where its input comes from, and what it shows.

use wavefold_emulator::Draw;

use super::inputs::keep_promises;
use super::overlap::{may_overlap, overlapping};
use super::progress::Progress;
use crate::input::{Input, Kinds, Mix, Style};
use crate::input_uses::kinds_in;
use crate::judge::{Difference, Effort, Judgement, judge, judge_order};
use crate::random::Random;
use crate::run::{FILL_WORDS, Runner, Trial};
use crate::side::{Both, Which};
use crate::trace;

/// An input on which the sides differ.
pub(crate) struct Finding {
    pub input: Input,
    pub draw: Draw,
    pub fuel: u64,
    pub difference: Difference,
}

impl Finding {
    pub fn trial(&self) -> Trial<'_> {
        Trial { input: &self.input, draw: self.draw, fuel: self.fuel }
    }
}

pub(super) struct Attempt {
    input: Input,
    draw: Draw,
    fuel: u64,
    pub judgement: Judgement,
    /// For each site, whether it ran.
    ran: Both<Vec<bool>>,
    /// What a trace of it has shown of the types of inputs.
    kinds: Option<Kinds>,
    is_extreme: bool,
    pub work: u64,
}

impl Attempt {
    /// The order of accesses is compared if that is wanted, or if something runs for the first time.
    pub fn of(
        runner: &mut Runner,
        progress: &Progress,
        trial: Trial,
        wants_order: bool,
    ) -> Attempt {
        let effort =
            if progress.budget.has_time_for_solver() { Effort::Solve } else { Effort::Confirm };
        Attempt::with_effort(runner, progress, trial, wants_order, effort)
    }

    pub fn with_effort(
        runner: &mut Runner,
        progress: &Progress,
        trial: Trial,
        wants_order: bool,
        effort: Effort,
    ) -> Attempt {
        let mut ran = Both::default();
        let mut judgement = judge(runner, trial, effort, &mut ran);
        if progress.has_ordered_accesses
            && matches!(judgement, Judgement::Agree(_))
            && (wants_order || progress.is_new(&ran))
        {
            judgement = judge_order(runner, trial).map_or(judgement, Judgement::Differ);
        }
        let Trial { input, draw, fuel } = trial;
        Attempt {
            input: input.clone(),
            draw,
            fuel,
            judgement,
            ran,
            kinds: None,
            is_extreme: false,
            work: 0,
        }
    }

    pub fn add_to(self, progress: &mut Progress) -> Option<Finding> {
        let Attempt { input, draw, fuel, judgement, ran, kinds, is_extreme, .. } = self;
        kinds.iter().for_each(|kinds| progress.learn(kinds));
        progress.extreme[0] += u32::from(is_extreme);
        progress.extreme[1] += u32::from(is_extreme && !matches!(judgement, Judgement::Dropped(_)));
        let Judgement::Differ(difference) = judgement else {
            progress.record(input, judgement, &ran);
            return None;
        };
        progress.compared += 1;
        Some(Finding { input, draw, fuel, difference })
    }
}

/// Makes the trial of this number.
pub(super) fn attempt(runner: &mut Runner, progress: &Progress, number: u32) -> Attempt {
    let (pair, start) = (runner.pair, runner.work);
    let generator = progress.generator(pair);
    let random = &mut Random::of(progress.seed, number.into());
    let (mut kinds, mut is_extreme) = (None, false);
    let mut input = match progress.parent(random) {
        // Only an input on which nothing rounds can now show more than a change of rounding.
        _ if progress.rounding.is_some() && random.percent(75) => {
            let style = random.pick(&[Style::Whole, Style::Square]);
            generator.fresh(random, Mix::Exact(style))
        }
        // Code that few inputs reach has uses of its own.
        Some(parent) if random.percent(3) => {
            kinds = Some(study(runner, progress, parent, random.pick(&Which::BOTH), random));
            generator.varied(random, parent)
        }
        Some(parent) if may_overlap(pair) && random.percent(20) => {
            overlapping(runner, progress, parent, random)
        }
        Some(parent) if random.percent(35) => generator.varied(random, parent),
        _ => {
            // Extreme inputs find more, but only if they finish.
            let [tried, finished] = progress.extreme;
            let most = if pair.interface.is_kernel() { 40 } else { 85 };
            is_extreme = random.percent((most * (finished + 2) / (tried + 2)).max(10) as usize);
            generator.fresh(random, if is_extreme { Mix::Extreme } else { Mix::Moderate })
        }
    };
    keep_promises(runner, progress, &mut input);
    // Under a strict fill both sides choose alike, so that most trials need no second look.
    let draw = match number % 4 {
        nth @ (0 | 1) => Draw::strict_fill(FILL_WORDS[nth as usize]),
        2 => Draw::strict_fill(random.pick(&FILL_WORDS)),
        _ => Draw::StrictRandom(random.bits()),
    };
    let trial = Trial { draw, ..progress.trial(pair, &input) };
    let attempt = Attempt::of(runner, progress, trial, random.percent(10));
    Attempt { kinds, is_extreme, work: runner.work - start, ..attempt }
}

/// What one wave of one side takes its inputs for.
pub(super) fn study(
    runner: &mut Runner,
    progress: &Progress,
    input: &Input,
    which: Which,
    random: &mut Random,
) -> Kinds {
    let pair = runner.pair;
    let trial = progress.trial(pair, input);
    let mut run = trial.run(which);
    run.fuel = run.fuel.min(4 * trial.fuel);
    let (trace, _) = trace::record(runner, run, input.shape.pick_wave(random));
    kinds_in(&trace, &pair.code[which], &pair.interface)
}
