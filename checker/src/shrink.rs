//! Makes the input of a counterexample as plain as it can be.

use wavefold_isa::ValueType;

use crate::input::{Generator, Input, Kind, Kinds, Style, region};
use crate::judge::{Difference, Effort, Judgement, judge, judge_order};
use crate::number::{self, element, lanes_of, ones};
use crate::run::{Runner, Trial};
use crate::search::Finding;
use crate::side::Both;

/// As much as a default search takes.
const MOST_WORK: u64 = 3_000_000;
/// ValueSource are simplified one by one only in this many lanes.
const MOST_LANES: usize = 4;

/// A simpler finding, or this one if what seemed simpler is not confirmed.
pub(crate) fn shrink(runner: &mut Runner, generator: Generator, finding: Finding) -> Finding {
    let limit = runner.work + MOST_WORK;
    let lane = lane_of(&finding.difference);
    let mut shrinker = Shrinker {
        runner,
        generator,
        original: &finding,
        best: finding.input.clone(),
        lane,
        limit,
    };
    shrinker.launch();
    // One step can make room for another.
    for _ in 0..2 {
        shrinker.memory();
        shrinker.lanes();
        generator.starts().for_each(|dword| shrinker.value(dword));
    }
    let input = shrinker.best;
    let trial = Trial { input: &input, ..finding.trial() };
    match find_again(runner, trial, &finding.difference, Effort::Confirm) {
        Some(difference) => Finding { input, difference, ..finding },
        None => finding,
    }
}

/// A difference that is looked for in the way that found `original`.
fn find_again(
    runner: &mut Runner,
    trial: Trial,
    original: &Difference,
    effort: Effort,
) -> Option<Difference> {
    let effort = if let Difference::ImpossibleValue(_) = original { Effort::Solve } else { effort };
    match (judge(runner, trial, effort, &mut Both::default()), original) {
        (Judgement::Agree(_), Difference::Order(_)) => judge_order(runner, trial),
        // A wrong value says more than an access out of bounds, so it is not given up for one.
        (Judgement::Differ(Difference::Stop(_)), Difference::Value(_)) => None,
        (Judgement::Differ(difference), _) => Some(difference),
        _ => None,
    }
}

fn lane_of(difference: &Difference) -> Option<usize> {
    match difference {
        Difference::Value(mismatch) | Difference::ImpossibleValue(mismatch) => mismatch.spot.lane(),
        Difference::Order(misorder) => Some(misorder.lane),
        Difference::Stop(_) => None,
    }
}

struct Shrinker<'a, 'r> {
    runner: &'a mut Runner<'r>,
    generator: Generator<'a>,
    original: &'a Finding,
    best: Input,
    /// The lane in which `best` shows a difference.
    lane: Option<usize>,
    limit: u64,
}

impl Shrinker<'_, '_> {
    /// Makes a change if the sides still differ with it, and returns whether it now holds.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> bool {
        let mut input = self.best.clone();
        change(&mut input);
        let wanted = input.clone();
        self.runner.pair.promises.enforce(&mut input);
        if input != wanted {
            return false;
        }
        if input == self.best || self.runner.work > self.limit {
            return input == self.best;
        }
        let trial = Trial { input: &input, ..self.original.trial() };
        let Some(difference) =
            find_again(self.runner, trial, &self.original.difference, Effort::Screen)
        else {
            return false;
        };
        (self.best, self.lane) = (input, lane_of(&difference));
        true
    }

    fn launch(&mut self) {
        match self.generator.grid {
            Some(limits) => {
                _ = self.best.shape.smaller(limits).any(|shape| self.attempt(|it| it.shape = shape))
            }
            None => _ = self.attempt(|it| it.scc = false),
        }
        self.attempt(|it| it.memory.fills_variables = false);
    }

    fn memory(&mut self) {
        self.attempt(|it| it.memory.words.clear());
        for (region, uses) in self.generator.kinds.regions.iter().enumerate() {
            if !uses.is_empty()
                || self.generator.is_buffer(region)
                || region == self.best.dwords.len()
            {
                let mut styles = [Style::Zero, Style::One, Style::Small(3)].into_iter();
                styles.any(|style| self.attempt(|it| it.memory.fillings[region].style = style));
            }
        }
    }

    /// Aims for the same values in all lanes with all active, and else for few lanes that matter.
    fn lanes(&mut self) {
        if self.generator.interface.is_kernel() {
            return;
        }
        let repeat = |input: &mut Input, lane: usize| {
            input.dwords.iter_mut().for_each(|lanes| *lanes = [lanes[lane]; 64]);
        };
        let candidates: Vec<usize> =
            self.lane.into_iter().chain(lanes_of(self.best.exec).take(16)).collect();
        if !candidates.iter().any(|&lane| self.attempt(|it| repeat(it, lane))) {
            self.attempt(|it| it.exec = u64::MAX);
            self.clear_lanes(0, 64, &|input, mask, generator| {
                let per_lane =
                    (0..input.dwords.len()).filter(|&it| generator.interface.is_per_lane(it));
                per_lane.for_each(|dword| {
                    lanes_of(mask).for_each(|lane| input.dwords[dword][lane] = 0)
                });
            });
        }
        let single = 1 << self.lane.unwrap_or(self.best.exec.trailing_zeros() as usize);
        if ![u64::MAX, 1, single].into_iter().any(|exec| self.attempt(|it| it.exec = exec)) {
            self.clear_lanes(0, 64, &|input, mask, _| {
                input.exec = Some(input.exec & !mask).filter(|&it| it != 0).unwrap_or(input.exec);
            });
        }
    }

    /// Applies `clear` to as many of these lanes as it can, halving them where it cannot.
    fn clear_lanes(&mut self, first: u32, count: u32, clear: &dyn Fn(&mut Input, u64, Generator)) {
        let (generator, before) = (self.generator, self.best.exec);
        let mask = ones(count) << first;
        let is_cleared = self.attempt(|it| clear(it, mask, generator));
        if count > 1 && (!is_cleared || before & !mask == 0) {
            self.clear_lanes(first + count / 2, count / 2, clear);
            self.clear_lanes(first, count / 2, clear);
        }
    }

    /// Simplifies the value that starts at `dword`, in all lanes at once or else in each that matters.
    fn value(&mut self, dword: usize) {
        let kind = Kinds::main(&self.generator.kinds.dwords[dword]);
        if self.generator.is_buffer(dword) {
            let middle = region::middle(dword);
            self.attempt(|it| it.set(dword, 2, u64::MAX, middle));
            return;
        }
        let dwords = self.generator.dwords_of(dword, kind);
        let held = |input: &Input, lane| input.value(dword, dwords, lane);
        let main = held(&self.best, self.lane.unwrap_or(0));
        if [0, main]
            .into_iter()
            .any(|value| self.attempt(|it| it.set(dword, dwords, u64::MAX, value)))
        {
            return self.simplify(dword, dwords, kind, u64::MAX);
        }
        let lanes: Vec<usize> = (0..64).filter(|&lane| held(&self.best, lane) != 0).collect();
        if lanes.len() <= MOST_LANES {
            lanes.into_iter().for_each(|lane| self.simplify(dword, dwords, kind, 1 << lane));
        }
    }

    /// Tries plain values, and then clears what bits it can, in lanes that hold one value.
    fn simplify(&mut self, dword: usize, dwords: usize, kind: Kind, lanes: u64) {
        let ty = match kind {
            Kind::Value(ty) => element(ty),
            _ => ValueType::I32,
        };
        let width = 32 * dwords as u32;
        let plain = [0.0, 1.0, 2.0, -1.0, 3.0, 0.5, -0.5, -2.0]
            .map(|value| number::bits(value, ty) & ones(width));
        if plain.into_iter().any(|value| self.attempt(|it| it.set(dword, dwords, lanes, value))) {
            return;
        }
        for size in [32, 16, 8, 4, 1] {
            for nth in 0..width / size {
                // A float's low bits matter least, and an integer's high ones make it long.
                let shift = if ty.is_float() { nth * size } else { width - (nth + 1) * size };
                let value = self.best.value(dword, dwords, lanes.trailing_zeros() as usize);
                let is_exponent = ty.is_float()
                    && size < 16
                    && (ones(size) << shift) & number::bits(f64::INFINITY, ty) != 0;
                if !is_exponent {
                    self.attempt(|it| it.set(dword, dwords, lanes, value & !(ones(size) << shift)));
                }
            }
        }
    }
}
