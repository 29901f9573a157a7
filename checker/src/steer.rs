//! Changes an input so that a compare goes another way, or an operand lands on an edge.
//!
//! A goal is a value wanted for one operand in one lane of a trace. It is carried back through the
//! instructions that made the operand until it reaches an input. Nothing here need be exact: the
//! new input is only a guess, which is then run like any other.

mod invert;
mod solve;

use wavefold_isa::{Condition, ValueType};

pub(crate) use self::invert::{Step, steps};
use self::solve::Solver;
use crate::code::Code;
use crate::input::{Generator, Input, Kind, Style, region};
use crate::memory::Initial;
use crate::number::lanes_of;
use crate::number::{self, element, ones, sign_extend};
use crate::pair::Pair;
use crate::random::Random;
use crate::side::Which;
use crate::trace::{Event, Trace};

const RELATIONS: [Condition; 3] = [Condition::LESS, Condition::EQUAL, Condition::GREATER];
/// Goals that reach no input are many, so this many are drawn for each that is wanted.
const TRIES: usize = 6;

/// What is wanted of one event.
#[derive(Clone, Copy, Debug)]
enum Goal {
    /// Its first source is to stand in this relation to its second, as closely as can be.
    Relation(usize, Condition),
    /// A source or its result is to be an edge value.
    Edge(usize),
}

/// For each compare in a trace, its site and the relations that its sources were in.
pub(crate) fn relations<'t>(
    trace: &'t Trace,
    code: &'t Code,
) -> impl Iterator<Item = (usize, Condition)> + 't {
    trace.events.iter().filter_map(move |event| {
        let (inst, [first, second, ..]) = (code.inst(event.site), &event.sources[..]) else {
            return None;
        };
        let is_signed = inst.opcode.info().condition?.contains(Condition::SIGNED);
        let (ty, width) = (first.ty, element(first.ty).width());
        let relations = lanes_of(event.lanes).map(|lane| {
            let [a, b] = [first, second].map(|source| trace.bits(*source, lane) & ones(width));
            let order = match (ty.is_float(), is_signed) {
                (true, _) => number::value(a, ty).partial_cmp(&number::value(b, ty)),
                (false, true) => Some(sign_extend(a, width).cmp(&sign_extend(b, width))),
                (false, false) => Some(a.cmp(&b)),
            };
            order.map_or(Condition::UNORDERED, |order| RELATIONS[(order as i8 + 1) as usize])
        });
        Some((event.site.index as usize, relations.collect()))
    })
}

/// What steering works from.
pub(crate) struct Steering<'a> {
    pub pair: &'a Pair<'a>,
    pub generator: Generator<'a>,
    pub which: Which,
    /// The input of the trace, and its memory.
    pub parent: &'a Input,
    pub initial: Initial<'a>,
    pub trace: &'a Trace,
    /// For each site, the relations that a compare there has seen in any trace.
    pub seen: &'a [Condition],
}

impl Steering<'_> {
    /// The parent, moved toward some goals.
    pub fn child(&self, random: &mut Random) -> Input {
        let goals = Goals::of(self);
        let mut solver = Solver::new(self);
        match random.below(8) {
            // Lanes are independent, so each can have goals of its own.
            0..=3 if goals.reach_lanes => {
                for lane in 0..64 {
                    for _ in 0..random.pick(&[1, 1, 1, 2, 3]) {
                        if let Some(goal) = goals.pick(random) {
                            self.pursue(&mut solver, random, goal, lane);
                        }
                    }
                }
            }
            // A guard may want several equalities at once.
            4 => {
                solver.may_set_scalars = true;
                let lane = random.below(64);
                let skips = random.pick(&[0, 0, 30]);
                for &event in goals.compares.iter().take(64) {
                    if !random.percent(skips) {
                        self.pursue(
                            &mut solver,
                            random,
                            Goal::Relation(event, Condition::EQUAL),
                            self.lane_near(event, lane),
                        );
                    }
                }
            }
            _ => (0..random.pick(&[1, 1, 2, 3]))
                .for_each(|_| self.focus(&mut solver, random, &goals)),
        }
        self.with_pointers_apart(solver.child)
    }

    /// Pursues one goal by any means, in one lane or in all.
    fn focus(&self, solver: &mut Solver, random: &mut Random, goals: &Goals) {
        for _ in 0..TRIES {
            let Some(goal @ (Goal::Relation(event, _) | Goal::Edge(event))) = goals.pick(random)
            else {
                return;
            };
            solver.may_set_scalars = true;
            let lane = self.lane_near(event, random.below(64));
            let choices = random.clone();
            if !self.pursue(solver, random, goal, lane) {
                continue;
            }
            solver.may_set_scalars = false;
            if random.percent(50) {
                (0..64).for_each(|lane| _ = self.pursue(solver, &mut choices.clone(), goal, lane));
            }
            return;
        }
    }

    /// The first lane from this one on, round the wave, in which an event had an effect.
    fn lane_near(&self, event: usize, lane: usize) -> usize {
        (lane + self.trace.events[event].lanes.rotate_right(lane as u32).trailing_zeros() as usize)
            % 64
    }

    /// Returns whether an input was changed.
    fn pursue(&self, solver: &mut Solver, random: &mut Random, goal: Goal, lane: usize) -> bool {
        let (Goal::Relation(event, _) | Goal::Edge(event)) = goal;
        let event = &self.trace.events[event];
        if event.lanes >> lane & 1 == 0 {
            return false;
        }
        solver.refuel();
        match goal {
            Goal::Relation(..) if event.sources.len() < 2 => false,
            Goal::Relation(_, relation) => {
                let first = random.below(2);
                [first, 1 - first].into_iter().any(|index| {
                    let other = solver.read(event, 1 - index, lane);
                    let step = match relation {
                        Condition::EQUAL => 0,
                        _ if (relation == Condition::LESS) == (index == 0) => -1,
                        _ => 1,
                    };
                    let wanted = neighbour(other, event.sources[index].ty, step, random);
                    solver.set_source(random, event, index, lane, wanted)
                })
            }
            Goal::Edge(_) => {
                let index = random.below(event.sources.len() + 1);
                let Some(value) = event.sources.get(index).or(event.result.as_ref()) else {
                    return false;
                };
                let wanted =
                    self.generator.values.pick(random, Kind::Value(value.ty), Style::Edges);
                match index < event.sources.len() {
                    true => solver.set_source(random, event, index, lane, wanted),
                    false => solver.set_result(random, event, lane, wanted),
                }
            }
        }
    }

    /// A kernel may have been promised that its buffers do not overlap. One pointer may be null.
    fn with_pointers_apart(&self, mut child: Input) -> Input {
        let mut may_be_null = true;
        for dword in (0..child.dwords.len()).filter(|&dword| self.generator.is_buffer(dword)) {
            let address = child.value(dword, 2, 0);
            if address == 0 && std::mem::take(&mut may_be_null) {
                continue;
            }
            let parent = self.parent.value(dword, 2, 0);
            let kept = if region::of(parent) == dword { parent } else { region::middle(dword) };
            child.dwords[dword] = [kept as u32; 64];
            child.dwords[dword + 1] = [(kept >> 32) as u32; 64];
        }
        child
    }
}

/// A value below (`step` -1), at or above `bits`: mostly the very next one.
fn neighbour(bits: u64, ty: ValueType, step: i64, random: &mut Random) -> u64 {
    let is_far = random.percent(25);
    if !ty.is_float() {
        return bits.wrapping_add_signed(step * if is_far { 1 << random.below(8) } else { 1 });
    }
    let value = number::value(bits, ty);
    match step {
        0 => bits,
        _ if is_far || value == 0.0 => {
            number::bits(value + step as f64 * (0.5 * value.abs()).max(0.25), ty)
        }
        _ => bits.wrapping_add_signed(if value < 0.0 { -step } else { step }),
    }
}

/// The goals that a trace offers.
struct Goals {
    /// Relations that a compare has never seen.
    unseen: Vec<Goal>,
    compares: Vec<usize>,
    changed: Vec<usize>,
    events: usize,
    /// Whether any input has a value for each lane.
    reach_lanes: bool,
}

impl Goals {
    fn of(steering: &Steering) -> Goals {
        let Steering { pair, which, trace, .. } = *steering;
        let interface = &pair.interface;
        let reach_lanes = trace.loads.iter().any(|load| !load.is_scalar)
            || (0..interface.dwords()).any(|dword| interface.is_per_lane(dword));
        let events = trace.events.len();
        let mut goals = Goals {
            unseen: Vec::new(),
            compares: Vec::new(),
            changed: Vec::new(),
            events,
            reach_lanes,
        };
        for (index, Event { site, sources, .. }) in trace.events.iter().enumerate() {
            if pair.changed[which][site.index as usize] {
                goals.changed.push(index);
            }
            if sources.len() > 1 && pair.code[which].inst(*site).opcode.info().condition.is_some() {
                goals.compares.push(index);
                let unseen = RELATIONS
                    .into_iter()
                    .filter(|it| !steering.seen[site.index as usize].contains(*it));
                goals.unseen.extend(unseen.map(|relation| Goal::Relation(index, relation)));
            }
        }
        goals
    }

    fn pick(&self, random: &mut Random) -> Option<Goal> {
        let relation =
            random.pick(&[Condition::EQUAL, Condition::EQUAL, Condition::LESS, Condition::GREATER]);
        let choice = random.below(16);
        let unseen = random.any(&self.unseen).copied().filter(|_| choice < 7);
        let compare = random.any(&self.compares).filter(|_| choice < 10);
        let changed = random.any(&self.changed).copied().filter(|_| choice < 14);
        let other = changed.or((self.events > 0).then(|| random.below(self.events)));
        // Minima, differences and the like have their edge where their sources meet.
        let meets = random.percent(20);
        let other = other
            .map(|event| if meets { Goal::Relation(event, relation) } else { Goal::Edge(event) });
        unseen.or(compare.map(|&event| Goal::Relation(event, relation))).or(other)
    }
}
