//! What is assumed of the values that loops carry, until an iteration refutes it.
//!
//! The `n`th loops of the sides go round together. At first all their words are taken to be equal,
//! and all their masks. Each pass over the code splits what it finds to differ on entry or after an
//! iteration. A pass that splits nothing has proved the rest, by induction.

use rustc_hash::FxHashSet;

use crate::diagram::Condition;
use crate::dword::{Content, Dword};
use crate::flow::{Flow, Loop, Region};
use crate::trace::{Arrival, Carried, Trace};
use crate::wave::{Name, Wave};

/// Every pair of a loop's masks is compared.
const MOST_MASKS: usize = 96;

/// One carried dword of one side.
#[derive(Clone, Copy)]
struct Member {
    is_row: bool,
    /// Words in one group are equal wherever both are defined.
    word_group: usize,
    /// Each also has a condition: the mask, or where the word is defined. Those of a group are equal.
    bit_group: usize,
}

#[derive(Clone, Default)]
struct Assumptions {
    /// Until they have been held against an entry, they contradict each other.
    have_been_tried: bool,
    /// Those of `before`, then those of `after`.
    members: Vec<Member>,
    counts: [usize; 2],
    /// The members that start a mask.
    masks: FxHashSet<usize>,
    /// Those of them whose mask may have no lane.
    may_be_empty: FxHashSet<usize>,
    /// The pairs of conditions of which the first is known not to imply the second. Each is a
    /// member's, or one of [`FIXED`], which follow those.
    refuted: FxHashSet<(usize, usize)>,
    /// The pairs of masks that may together lack a lane with which the loop was entered.
    incomplete: FxHashSet<(usize, usize)>,
}

/// The conditions that no iteration changes: never, always, and EXEC as the loop is entered.
const FIXED: usize = 3;

fn fixed(context: Condition) -> [Condition; FIXED] {
    [Condition::NEVER, Condition::ALWAYS, context]
}

#[derive(Clone)]
pub(crate) struct Invariants(Vec<Assumptions>);

fn each_loop<'a>(regions: &'a [Region], visit: &mut impl FnMut(&'a Loop)) {
    for region in regions {
        if let Region::Loop(it) = region {
            visit(it);
            each_loop(&it.body, visit);
        }
    }
}

impl Invariants {
    /// The strongest assumptions, of one side or of two that have as many loops.
    pub fn new(flows: &[&Flow]) -> Invariants {
        let mut loops = vec![Assumptions::default(); flows.first().map_or(0, |flow| flow.loops)];
        for (side, flow) in flows.iter().enumerate() {
            each_loop(&flow.regions, &mut |it| {
                let assumed = &mut loops[it.number];
                assumed.counts[side] = it.carried.len();
                assumed.members.extend(it.carried.iter().map(|&position| Member {
                    is_row: flow.positions.is_row(position),
                    word_group: 0,
                    bit_group: 0,
                }));
            });
        }
        Invariants(loops)
    }

    /// If not, a pass follows the loop's first iteration, and only serves to weaken them.
    pub fn are_usable(&self, of_loop: usize) -> bool {
        self.0[of_loop].have_been_tried
    }

    pub fn starts_mask(&self, of_loop: usize, side: usize, index: usize) -> bool {
        let assumed = &self.0[of_loop];
        assumed.masks.contains(&(assumed.counts[0] * side + index))
    }

    pub fn has_a_lane(&self, of_loop: usize, side: usize, index: usize) -> bool {
        let assumed = &self.0[of_loop];
        !assumed.may_be_empty.contains(&(assumed.counts[0] * side + index))
    }

    /// What a side's carried values hold when some iteration starts.
    pub fn header(
        &self,
        of_loop: usize,
        side: usize,
        context: Condition,
        wave: &mut Wave,
    ) -> Vec<Carried> {
        let assumed = &self.0[of_loop];
        let bits = assumed.conditions(of_loop, context, wave);
        let first = assumed.counts[0] * side;
        let mut is_uniform = vec![None; assumed.members.len()];
        for member in
            assumed.members.iter().enumerate().filter(|it| assumed.is_word(it.0)).map(|it| it.1)
        {
            // A row is equal to a scalar only where both are defined.
            let is_everywhere = !member.is_row && bits[member.bit_group] == Condition::ALWAYS;
            let (has_one, has_no_row) = is_uniform[member.word_group].unwrap_or((false, true));
            is_uniform[member.word_group] =
                Some((has_one || is_everywhere, has_no_row && !member.is_row));
        }
        let value = |index: usize| {
            let Member { word_group: group, bit_group, .. } = assumed.members[index];
            if !assumed.is_word(index) {
                let starts = assumed.masks.contains(&index);
                return if starts { Carried::Mask(bits[bit_group]) } else { Carried::RestOfMask };
            }
            let varies =
                !is_uniform[group].is_some_and(|(has_one, has_no_row)| has_one || has_no_row);
            let word =
                wave.variable(Name::Carried { group, of_loop, width: 32, varies }, &[], 32, varies);
            let case =
                Some((bits[bit_group], Content::Word(word))).filter(|it| it.0 != Condition::NEVER);
            Carried::Word(Dword { cases: case.into_iter().collect(), ..Dword::default() })
        };
        (first..first + assumed.counts[side]).map(value).collect()
    }

    /// Gives up what the traces of one pass refute. Tells whether there was any.
    pub fn weaken(&mut self, traces: &[&Trace], wave: &mut Wave) -> bool {
        let mut has_changed = false;
        for (side, trace) in traces.iter().enumerate() {
            for &(of_loop, index) in &trace.found_masks {
                let assumed = &mut self.0[of_loop];
                has_changed |= assumed.masks.insert(assumed.counts[0] * side + index);
            }
        }
        if has_changed {
            // What was split or refuted was said of words.
            for assumed in &mut self.0 {
                assumed.members.iter_mut().for_each(|it| (it.word_group, it.bit_group) = (0, 0));
                assumed.refuted.clear();
                assumed.incomplete.clear();
                assumed.may_be_empty.clear();
                assumed.have_been_tried = false;
            }
            return true;
        }
        // Sides whose loops are not reached alike fail on their events.
        for nth in 0..traces.iter().map(|trace| trace.arrivals.len()).min().unwrap_or(0) {
            let arrivals: Vec<&Arrival> =
                traces.iter().map(|trace| &trace.arrivals[nth].1).collect();
            let of_loop = traces[0].arrivals[nth].0;
            if traces.iter().all(|trace| trace.arrivals[nth].0 == of_loop) {
                has_changed |= self.0[of_loop].weaken(&arrivals, wave);
            }
        }
        has_changed
    }
}

impl Assumptions {
    fn is_word(&self, index: usize) -> bool {
        !self.masks.contains(&index) && !self.masks.contains(&index.wrapping_sub(1))
    }

    /// As EXEC and the mask of the lanes that have left do.
    fn complete_each_other(&self, a: usize, b: usize) -> bool {
        self.masks.contains(&a) && self.masks.contains(&b) && !self.incomplete.contains(&(a, b))
    }

    /// The first member of each group of conditions, masks first.
    fn leaders(&self) -> Vec<usize> {
        let groups: FxHashSet<usize> =
            self.masks.iter().map(|&it| self.members[it].bit_group).collect();
        let mut leaders: Vec<usize> =
            (0..self.members.len()).filter(|&it| self.members[it].bit_group == it).collect();
        leaders.sort_by_key(|leader| !groups.contains(leader));
        leaders
    }

    /// For each group, any condition between the earlier ones that imply it and that it implies.
    fn conditions(&self, of_loop: usize, context: Condition, wave: &mut Wave) -> Vec<Condition> {
        let count = self.members.len();
        let mut conditions = vec![Condition::NEVER; count];
        conditions.extend(fixed(context));
        let mut earlier: Vec<usize> = (count..count + FIXED).collect();
        for group in self.leaders() {
            let is_varying = |it: (usize, &Member)| {
                it.1.bit_group == group && (it.1.is_row || !self.is_word(it.0))
            };
            let varies = self.members.iter().enumerate().any(is_varying);
            let free =
                wave.variable(Name::Carried { group, of_loop, width: 1, varies }, &[], 1, varies);
            let mut condition = wave.condition(free);
            for &other in earlier.iter().filter(|&&it| !self.refuted.contains(&(group, it))) {
                condition = wave.diagram.and(condition, conditions[other]);
            }
            for &other in earlier.iter().filter(|&&it| !self.refuted.contains(&(it, group))) {
                condition = wave.diagram.or(condition, conditions[other]);
            }
            for &other in earlier.iter().filter(|&&it| self.complete_each_other(group, it)) {
                let rest = wave.diagram.and_not(context, conditions[other]);
                condition = wave.diagram.or(condition, rest);
            }
            conditions[group] = condition;
            earlier.extend((earlier.len() < MOST_MASKS).then_some(group));
        }
        conditions
    }

    /// Moves each member that does not go with all before it in its group to the first part of the
    /// group where it does. A group is named by its first member.
    fn split(groups: &mut [usize], mut go_together: impl FnMut(usize, usize) -> bool) -> bool {
        let mut parts: Vec<Vec<Vec<usize>>> = vec![Vec::new(); groups.len()];
        let mut has_split = false;
        for (member, group) in groups.iter_mut().enumerate() {
            let parts = &mut parts[*group];
            let fits = |part: &Vec<usize>| part.iter().all(|&other| go_together(other, member));
            let part = parts.iter().position(fits).unwrap_or(parts.len());
            parts.resize(parts.len().max(part + 1), Vec::new());
            parts[part].push(member);
            has_split |= std::mem::replace(group, parts[part][0]) != parts[part][0];
        }
        has_split
    }

    fn weaken(&mut self, arrivals: &[&Arrival], wave: &mut Wave) -> bool {
        // The sides arrive together, or they fail on their events.
        let care =
            arrivals.iter().fold(Condition::ALWAYS, |all, it| wave.diagram.and(all, it.care));
        let values: Vec<&Carried> = arrivals.iter().flat_map(|it| &it.values).collect();
        let mut bits: Vec<Condition> = Vec::new();
        for value in &values {
            let bit = match value {
                Carried::Word(word) => word.defined(wave),
                Carried::Mask(mask) => *mask,
                Carried::RestOfMask => Condition::ALWAYS,
            };
            bits.push(wave.diagram.and(bit, care));
        }
        let mut word_groups: Vec<usize> = self.members.iter().map(|it| it.word_group).collect();
        let mut has_changed = !std::mem::replace(&mut self.have_been_tried, true);
        for (index, value) in values.iter().enumerate() {
            if let (Carried::Mask(mask), false) = (value, self.may_be_empty.contains(&index)) {
                let any = wave.any(*mask);
                has_changed |= !wave.diagram.implies(care, any) && self.may_be_empty.insert(index);
            }
        }
        has_changed |= Self::split(&mut word_groups, |a, b| match (values[a], values[b]) {
            (Carried::Word(a), Carried::Word(b)) => a.agrees(b, care, wave),
            (Carried::Word(_), _) | (_, Carried::Word(_)) => false,
            _ => true,
        });
        let old_groups: Vec<usize> = self.members.iter().map(|it| it.bit_group).collect();
        let mut bit_groups = old_groups.clone();
        has_changed |= Self::split(&mut bit_groups, |a, b| bits[a] == bits[b]);
        for ((member, word_group), bit_group) in
            self.members.iter_mut().zip(word_groups).zip(bit_groups)
        {
            (member.word_group, member.bit_group) = (word_group, bit_group);
        }
        bits.extend(fixed(arrivals[0].context).map(|it| wave.diagram.and(it, care)));
        let entered = bits[bits.len() - 1];
        for (&a, &b) in self.masks.iter().flat_map(|a| self.masks.iter().map(move |b| (a, b))) {
            let either = wave.diagram.or(bits[a], bits[b]);
            has_changed |= !wave.diagram.implies(entered, either) && self.incomplete.insert((a, b));
        }
        let count = self.members.len();
        let leaders: Vec<usize> = self.leaders().into_iter().chain(count..count + FIXED).collect();
        let (old, refuted) =
            (|it: usize| old_groups.get(it).copied().unwrap_or(it), self.refuted.clone());
        for (&a, &b) in leaders.iter().flat_map(|a| leaders.iter().map(move |b| (a, b))) {
            if refuted.contains(&(old(a), old(b))) || !wave.diagram.implies(bits[a], bits[b]) {
                has_changed |= self.refuted.insert((a, b));
            }
        }
        has_changed
    }
}
