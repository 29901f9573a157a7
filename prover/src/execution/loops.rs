//! Loops: one pass for any iteration, or one for each of the first few.

use super::{Execution, Loops};
use crate::diagram::Condition;
use crate::dword::{Content, Dword};
use crate::flow::Loop;
use crate::invariants::Invariants;
use crate::problem::Obstacle;
use crate::trace::{Arrival, Carried, Happening};

impl Execution<'_> {
    pub(super) fn go_round(&mut self, it: &Loop) -> Result<(), Obstacle> {
        match self.method.loops {
            Loops::Assumed(invariants) => self.any_iteration(it, invariants),
            Loops::Unrolled(most) => {
                while self.waiting[it.header].is_some() && self.iterations < most {
                    self.iterations += 1;
                    self.regions(&it.body)?;
                }
                if let Some(state) = self.waiting[it.header].take() {
                    self.trace.cut_off =
                        self.shared.wave.diagram.or(self.trace.cut_off, state.path);
                }
                Ok(())
            }
        }
    }

    /// Afterwards, the loop's variables stand for the start of its last iteration.
    fn any_iteration(&mut self, it: &Loop, invariants: &Invariants) -> Result<(), Obstacle> {
        let Some(state) = self.waiting[it.header].take() else { return Ok(()) };
        self.state = state;
        let (context, entered) = (self.mask(wavefold_semantics::ScalarId::EXEC), self.state.path);
        self.arrive(it, invariants, context);
        self.happen_to_wave(Happening::EnterLoop(it.number));
        if invariants.are_usable(it.number) {
            self.start_iteration(it, invariants, context);
        }
        let only_exit = match it.exits[..] {
            [only] => Some((only, self.waiting[only].take())),
            _ => None,
        };
        self.waiting[it.header] = Some(self.state.clone());
        let outer = self.within.replace(it.number);
        self.regions(&it.body)?;
        self.within = outer;
        if let Some(state) = self.waiting[it.header].take() {
            self.state = state;
            self.arrive(it, invariants, context);
            self.happen_to_wave(Happening::Repeat(it.number));
        }
        // A loop that ends is left by its only exit, so the path need not say what it tests.
        if let Some((exit, earlier)) = only_exit
            && let Some(state) = std::mem::replace(&mut self.waiting[exit], earlier)
        {
            let has_left = state.path;
            self.state = super::State { path: entered, ..state };
            self.send(Some(exit), Condition::ALWAYS, has_left);
        }
        Ok(())
    }

    fn start_iteration(&mut self, it: &Loop, invariants: &Invariants, context: Condition) {
        let (side, of_loop, mut lanes) = (self.method.side, it.number, Condition::NEVER);
        let values = invariants.header(of_loop, side, context, self.wave());
        for (index, (&position, value)) in it.carried.iter().zip(values).enumerate() {
            let dword = match value {
                Carried::Word(word) => {
                    let rest = self.left_over(self.flow.positions.is_row(position));
                    let defined = word.defined(self.wave());
                    Dword::choose(defined, &word, &rest, self.wave())
                }
                Carried::Mask(mask) => {
                    lanes = mask;
                    if invariants.has_a_lane(of_loop, side, index) {
                        let any = self.wave().any(mask);
                        self.state.facts = self.shared.wave.diagram.and(self.state.facts, any);
                    }
                    Dword::of(Content::Mask { lanes, is_high: false })
                }
                Carried::RestOfMask => Dword::of(Content::Mask { lanes, is_high: true }),
            };
            self.state.dwords.set(position, dword);
        }
        for &position in &it.stale {
            let stale = self.left_over(self.flow.positions.is_row(position));
            self.state.dwords.set(position, stale);
        }
    }

    /// Notes what control brings to the header.
    fn arrive(&mut self, it: &Loop, invariants: &Invariants, context: Condition) {
        let (side, care) = (self.method.side, self.care(Condition::ALWAYS));
        let mut values = Vec::new();
        for (index, &position) in it.carried.iter().enumerate() {
            let dword = self.state.dwords.get(position).clone();
            let next = it.carried.get(index + 1).filter(|&&next| next == position + 1);
            let halves = next.map(|&next| [dword.clone(), self.state.dwords.get(next).clone()]);
            let is_low_half = |case: &(Condition, Content)| {
                matches!(case.1, Content::Mask { is_high: false, .. })
            };
            values.push(match halves {
                _ if matches!(values.last(), Some(Carried::Mask(_))) => Carried::RestOfMask,
                Some(halves) if invariants.starts_mask(it.number, side, index) => {
                    Carried::Mask(self.mask_of(halves))
                }
                _ => {
                    let is_free = !invariants.starts_mask(it.number, side, index + 1);
                    if halves.is_some() && is_free && dword.cases.iter().any(is_low_half) {
                        self.trace.found_masks.push((it.number, index));
                    }
                    Carried::Word(dword)
                }
            });
        }
        self.trace.arrivals.push((it.number, Arrival { care, context, values }));
    }
}
