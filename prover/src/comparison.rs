//! Turns the traces of two sides into the conditions under which they differ.

use rustc_hash::FxHashMap;

use crate::diagram::Condition;
use crate::dword::{Content, Dword};
use crate::problem::Obstacle;
use crate::term::Term;
use crate::trace::{Address, Event, Guard, Happening, Touch, Trace};
use crate::wave::Wave;

/// With how many accesses of `before` one of `after` is compared, if none has the same terms.
const MOST_ACCESSES_TRIED: usize = 16;

pub(crate) struct Comparison<'a> {
    wave: &'a mut Wave,
    /// Where the runs count.
    assumed: Condition,
    /// Terms of one bit. If none can be set, `after` does what `before` does.
    pub violations: Vec<Term>,
    /// Whether `before` has any result that is specified.
    pub has_result: bool,
}

impl<'a> Comparison<'a> {
    pub fn of(
        [before, after]: [&Trace; 2],
        wave: &'a mut Wave,
    ) -> Result<Comparison<'a>, Obstacle> {
        let excluded = before.undefined.iter().chain([&before.cut_off, &after.cut_off]);
        let assumed = excluded.fold(Condition::ALWAYS, |all, &it| wave.diagram.and_not(all, it));
        let mut comparison =
            Comparison { wave, assumed, violations: Vec::new(), has_result: false };
        if before.events.len() != after.events.len() {
            return Err(Obstacle::Shape);
        }
        for (ours, theirs) in before.events.iter().zip(&after.events) {
            comparison.events(ours, theirs)?;
        }
        comparison.bounds(&before.touches, &after.touches);
        for &(guard, value) in &after.uniform {
            let diagram = &mut comparison.wave.diagram;
            let mut known = before.uniform.iter().filter(|it| it.1 == value);
            if !known.any(|it| diagram.implies(guard.when, it.0.when)) {
                return Err(Obstacle::Shape);
            }
        }
        Ok(comparison)
    }

    /// The sides differ if `bit` can be set where a condition holds.
    fn forbid(&mut self, when: Condition, bit: Option<Term>) {
        let when = self.wave.diagram.and(when, self.assumed);
        if when != Condition::NEVER {
            let when = self.wave.bit(when);
            let violation = bit.map_or(when, |bit| self.wave.terms.and(when, bit));
            let is_possible = self.wave.terms.as_constant(violation) != Some(0);
            self.violations.extend(is_possible.then_some(violation));
        }
    }

    fn known(&mut self, guard: Guard) -> Condition {
        self.wave.diagram.and(guard.when, guard.facts)
    }

    fn events(&mut self, before: &Event, after: &Event) -> Result<(), Obstacle> {
        let shape = |it: &Event| (it.what, it.operands.len(), it.masks.len(), it.results.len());
        if shape(before) != shape(after) {
            return Err(Obstacle::Shape);
        }
        let (ours, theirs) = (self.known(before.guard), self.known(after.guard));
        for (one, other) in [(ours, after.guard), (theirs, before.guard)] {
            let alone = self.wave.diagram.and_not(one, other.when);
            self.forbid(alone, None);
        }
        let both = self.wave.diagram.and(ours, theirs);
        for (&a, &b) in before.operands.iter().zip(&after.operands).filter(|(a, b)| a != b) {
            let terms = &mut self.wave.terms;
            if terms.width(a) != terms.width(b) {
                return Err(Obstacle::Shape);
            }
            let is_equal = terms.equal(a, b);
            let differs = terms.not(is_equal);
            self.forbid(both, Some(differs));
        }
        for (&a, &b) in before.masks.iter().zip(&after.masks) {
            let differ = self.wave.diagram.xor(a, b);
            let differ = self.wave.diagram.and(both, differ);
            self.forbid(differ, None);
        }
        for ((lanes, ours), (_, theirs)) in before.results.iter().zip(&after.results) {
            self.result(both, *lanes, ours, theirs);
        }
        let is_effect =
            matches!(before.what, Happening::Call | Happening::TailCall | Happening::Marker)
                || matches!(before.what, Happening::Access { .. }) && before.results.is_empty();
        self.has_result |= is_effect;
        Ok(())
    }

    fn result(&mut self, both: Condition, lanes: Condition, before: &Dword, after: &Dword) {
        let (seen, after_defined) = (self.wave.diagram.and(both, lanes), after.defined(self.wave));
        let poison = if before.has_mask() { Condition::NEVER } else { before.poison };
        let counted = self.wave.diagram.and_not(seen, poison);
        for (case, ours) in before.defined_cases() {
            let specified = self.wave.diagram.and(counted, case);
            self.has_result |= specified != Condition::NEVER;
            let lost = self.wave.diagram.and_not(specified, after_defined);
            self.forbid(lost, None);
            for (other_case, theirs) in after.defined_cases().filter(|it| it.1 != ours) {
                let when = self.wave.diagram.and(specified, other_case);
                match (ours, theirs) {
                    _ if when == Condition::NEVER => {}
                    // Every lane's bit counts, whichever lanes look at the scalar.
                    (
                        Content::Mask { lanes: a, is_high },
                        Content::Mask { lanes: b, is_high: half },
                    ) if is_high == half => {
                        let differ = self.wave.diagram.xor(a, b);
                        let differ = self.wave.diagram.and(both, differ);
                        let cases = self.wave.diagram.and(case, other_case);
                        let differ = self.wave.diagram.and(cases, differ);
                        self.forbid(differ, None);
                    }
                    _ => {
                        let words = ours.word(self.wave).zip(theirs.word(self.wave));
                        let Some((ours, theirs)) = words else { continue };
                        let refines = self.wave.terms.refines(ours, theirs);
                        let differs = self.wave.terms.not(refines);
                        self.forbid(when, Some(differs));
                    }
                }
            }
        }
    }

    /// `after` loads nothing that `before` does not touch.
    fn bounds(&mut self, before: &[Touch], after: &[Touch]) {
        let mut by_address: FxHashMap<&Address, Vec<&Touch>> = FxHashMap::default();
        before.iter().for_each(|touch| by_address.entry(&touch.address).or_default().push(touch));
        let loads: Vec<&Touch> = before.iter().filter(|it| it.loaded.is_some()).collect();
        for (position, load) in after.iter().filter(|it| it.loaded.is_some()).enumerate() {
            let may_cover = |it: &&&Touch| {
                (it.address.memory, it.within) == (load.address.memory, load.within)
                    && it.bytes >= load.bytes
            };
            let same = by_address.get(&load.address).into_iter().flatten().filter(may_cover);
            let known = self.known(load.guard);
            let alone = same.fold(known, |left, it| self.wave.diagram.and_not(left, it.guard.when));
            if alone == Condition::NEVER {
                continue;
            }
            let near = loads.iter().skip(position.saturating_sub(MOST_ACCESSES_TRIED / 2));
            let mut covered = Vec::new();
            for other in near.filter(may_cover).take(MOST_ACCESSES_TRIED) {
                let mut equal = vec![self.wave.bit(other.guard.when)];
                let terms = &mut self.wave.terms;
                let parts = other.address.parts.iter().zip(&load.address.parts);
                let is_alike = other.address.parts.len() == load.address.parts.len()
                    && parts.clone().all(|(&a, &b)| terms.width(a) == terms.width(b));
                if is_alike {
                    equal.extend(parts.map(|(&a, &b)| terms.equal(a, b)));
                    covered.push(terms.all(&equal));
                }
            }
            let is_covered = self.wave.terms.any(&covered);
            let is_alone = self.wave.terms.not(is_covered);
            self.forbid(alone, Some(is_alone));
        }
    }
}
