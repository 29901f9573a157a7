//! Follows one side through all its paths at once.
//!
//! Blocks are taken in order, each with the condition under which control reaches it. Where paths
//! meet, so do their values. A loop's body is followed once, for any iteration, or else unrolled.

mod formulas;
mod inputs;
mod lanes;
mod loops;
mod memory;
mod operations;
mod undefined;
mod values;

use rustc_hash::FxHashMap;
use wavefold_semantics::matrix::Multiplication;
use wavefold_semantics::{Location, RowId, ScalarId};

use self::memory::Epochs;
use self::undefined::UndefinedValues;
use crate::diagram::Condition;
use crate::dword::{Content, Dword, Dwords};
use crate::flow::{Flow, Region};
use crate::invariants::Invariants;
use crate::problem::{Given, Input, Machine, Obstacle, Side};
use crate::solver::{Budget, Merger};
use crate::term::Term;
use crate::trace::{Event, Guard, Happening, Trace};
use crate::wave::Wave;

/// The most terms that following code may make.
const MOST_TERMS: usize = 2_000_000;

/// How a side is followed.
#[derive(Clone, Copy)]
pub(crate) struct Method<'a> {
    /// 0 for `before`, whose unspecified values the prover may choose, and 1 for `after`.
    pub side: usize,
    /// A value that is defined in only some lanes is chosen to go on alike in the others. If not,
    /// it is chosen to be what `after` has there if it reads it in the same way.
    pub extends_values: bool,
    /// What depends on a broken promise is poison. If not, it is what the hardware computes.
    pub heeds_promises: bool,
    /// Whether to fill [`Trace::reached`].
    pub notes_reach: bool,
    pub loops: Loops<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Loops<'a> {
    Assumed(&'a Invariants),
    /// For at most this many iterations of all loops together.
    Unrolled(u32),
}

/// What control brings to a block.
#[derive(Clone)]
struct State {
    /// When it comes. It is the same in all lanes.
    path: Condition,
    /// What is then true of every lane.
    facts: Condition,
    /// Some lanes of which there is then at least one.
    occupied: Condition,
    dwords: Dwords,
}

/// What the sides have in common while they are followed.
pub(crate) struct Shared {
    pub wave: Wave,
    pub machine: Machine,
    /// The matrix products seen, which are named by their positions here.
    pub products: Vec<Multiplication>,
    /// Likewise the ways of addressing memory.
    pub memories: Vec<crate::trace::Memory>,
}

struct Execution<'a> {
    shared: &'a mut Shared,
    side: &'a Side<'a>,
    flow: &'a Flow,
    method: Method<'a>,
    merging: Option<(&'a mut Merger, &'a mut Budget)>,
    /// What has come so far to each block that has not run.
    waiting: Vec<Option<State>>,
    state: State,
    site: Option<u32>,
    /// The instruction orders accesses.
    is_ordered: bool,
    within: Option<usize>,
    iterations: u32,
    epochs: Epochs,
    undefined: UndefinedValues,
    /// The terms that are the number of the first lane of a mask, if that has any.
    first_lanes: FxHashMap<Term, Condition>,
    trace: Trace,
}

/// With `merging`, each value becomes one of the other side's wherever they are proved equal.
pub(crate) fn follow(
    shared: &mut Shared,
    (side, flow): (&Side<'_>, &Flow),
    method: Method<'_>,
    merging: Option<(&mut Merger, &mut Budget)>,
) -> Result<Trace, Obstacle> {
    let dwords = Dwords::undefined(flow.positions.count);
    let mut execution = Execution {
        shared,
        side,
        flow,
        method,
        merging: merging.map(|(merger, budget)| (&mut *merger, &mut *budget)),
        waiting: vec![None; flow.blocks.len()],
        state: State {
            path: Condition::ALWAYS,
            facts: Condition::ALWAYS,
            occupied: Condition::ALWAYS,
            dwords,
        },
        site: None,
        is_ordered: false,
        within: None,
        iterations: 0,
        epochs: Epochs::default(),
        undefined: UndefinedValues::of_registers(flow.positions),
        first_lanes: FxHashMap::default(),
        trace: Trace::default(),
    };
    execution.enter();
    execution.regions(&flow.regions)?;
    Ok(execution.trace)
}

impl Execution<'_> {
    fn wave(&mut self) -> &mut Wave {
        &mut self.shared.wave
    }

    fn enter(&mut self) {
        let mut words: FxHashMap<Location, Term> = FxHashMap::default();
        for &(at, given) in &self.side.given {
            let mut word = self.given(given, matches!(at, Location::Rows(_)));
            if let (Given::Input(Input::ItemId(_), _), Some(&other_axes)) = (given, words.get(&at))
            {
                word = self.wave().terms.or(other_axes, word);
            }
            words.insert(at, word);
            self.set(at, Dword::word(word));
        }
        let wave = &mut self.shared.wave;
        let (lane, exec) = (wave.terms.resize(wave.lane, 32), wave.own_bit(wave.exec));
        let mode = wave.terms.constant(32, self.side.mode.0.into());
        self.set(RowId::LANE_IDS.into(), Dword::word(lane));
        self.set_mask(ScalarId::EXEC, exec, Condition::NEVER);
        self.set_mask(ScalarId::ALL_LANES, Condition::ALWAYS, Condition::NEVER);
        self.state.dwords.set(self.flow.positions.mode, Dword::word(mode));
        self.send(
            Some(0).filter(|_| !self.flow.blocks.is_empty()),
            Condition::ALWAYS,
            Condition::ALWAYS,
        );
    }

    fn regions(&mut self, regions: &[Region]) -> Result<(), Obstacle> {
        regions.iter().try_for_each(|region| match region {
            Region::Block(block) => self.block(*block),
            Region::Loop(body) => self.go_round(body),
        })
    }

    fn block(&mut self, index: usize) -> Result<(), Obstacle> {
        let Some(state) = self.waiting[index].take() else { return Ok(()) };
        let block = &self.flow.blocks[index];
        (self.state, self.site) = (state, block.site);
        for operation in &self.side.code.operations[block.operations.clone()] {
            self.operation(operation, block)?;
            if self.shared.wave.is_exhausted() || self.shared.wave.terms.count() > MOST_TERMS {
                return Err(Obstacle::Budget);
            }
        }
        Ok(())
    }

    /// Control goes on to a block when a condition holds, which makes a fact true.
    fn send(&mut self, to: Option<usize>, when: Condition, fact: Condition) {
        let diagram = &mut self.shared.wave.diagram;
        let (path, facts) =
            (diagram.and(self.state.path, when), diagram.and(self.state.facts, fact));
        let Some(to) = to.filter(|_| diagram.meet(path, facts)) else { return };
        for &position in &self.flow.temporaries {
            self.state.dwords.set(position, Dword::of(Content::Undefined(position as u32)));
        }
        let arriving = State { path, facts, ..self.state.clone() };
        self.waiting[to] = Some(match self.waiting[to].take() {
            Some(earlier) => self.merge(earlier, arriving),
            None => arriving,
        });
    }

    fn merge(&mut self, mut merged: State, other: State) -> State {
        let wave = &mut self.shared.wave;
        let cares = [&merged, &other].map(|it| wave.diagram.and(it.path, it.facts));
        let path = wave.diagram.or(merged.path, other.path);
        let is_other = wave.diagram.given(path, other.path);
        for position in merged.dwords.differences(&other.dwords) {
            let (ours, theirs) = (merged.dwords.get(position), other.dwords.get(position));
            // Code that is skipped when no lane is active would have changed nothing.
            let dword = match (
                theirs.is_like(ours, cares[0], wave),
                ours.is_like(theirs, cares[1], wave),
            ) {
                (true, _) => theirs.clone(),
                (_, true) => continue,
                _ => Dword::choose(is_other, theirs, ours, wave),
            };
            merged.dwords.set(position, dword);
        }
        let occupied = wave.diagram.choose(is_other, other.occupied, merged.occupied);
        let weaker = [(merged.facts, other.facts), (other.facts, merged.facts)];
        let weaker = weaker.into_iter().find(|&(a, b)| wave.diagram.implies(a, b));
        State {
            path,
            facts: weaker.map_or(Condition::ALWAYS, |(_, b)| b),
            occupied,
            dwords: merged.dwords,
        }
    }

    /// All that is known to hold in some lanes here.
    fn care(&mut self, lanes: Condition) -> Condition {
        let diagram = &mut self.shared.wave.diagram;
        let known = diagram.and(self.state.path, self.state.facts);
        diagram.and(known, lanes)
    }

    fn guard(&mut self, lanes: Condition) -> Guard {
        let when = self.shared.wave.diagram.and(self.state.path, lanes);
        Guard { when, facts: self.state.facts }
    }

    /// An event with nothing to compare yet.
    fn event(&mut self, what: Happening, lanes: Condition) -> Event {
        let guard = self.guard(lanes);
        Event { what, guard, operands: Vec::new(), masks: Vec::new(), results: Vec::new() }
    }

    /// Records an event, which may change memory. Gives its number.
    fn happen(&mut self, event: Event) -> usize {
        let number = self.trace.events.len();
        self.epochs.advance(event.what, number);
        self.trace.events.push(event);
        number
    }

    fn happen_to_wave(&mut self, what: Happening) -> usize {
        let event = self.event(what, Condition::ALWAYS);
        self.happen(event)
    }
}
