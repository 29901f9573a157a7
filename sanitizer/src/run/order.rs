//! Which accesses happen before which, by the barriers, waits, fences and atomics that have run.
//!
//! Each wave counts its memory instructions, and that count is the time of an access. Within a
//! work-group, a wave knows up to what time each other wave's accesses come before its own.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavefold_isa::{Counter, Target, Waitcnt};
use wavefold_program::AddressSpace;

use super::releases::{Acquired, ReleaseId, Releases, Times, WAVES};
use crate::waits::Queue;

/// The accesses of one wave that finish in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Channel {
    /// The waves of a work-group share a cache, so among them these need no wait.
    #[default]
    Global,
    Lds,
    /// The writes of loads straight to LDS.
    ToLds,
}

/// When an access was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Moment {
    /// The work-group, counted from 1 in the order in which they ran.
    pub group: u32,
    pub time: u32,
    pub wave: u8,
    pub channel: Channel,
}

/// How an earlier access stands to the present one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Before,
    /// The same wave made it, and has not waited for it.
    InFlight(Waitcnt),
    /// A barrier lies between them, at which it had not been waited for.
    InFlightAtBarrier(Counter),
    Unordered,
}

/// The accesses that come before some point.
#[derive(Clone, Copy, Default)]
struct Knowledge {
    /// For each channel, those of the present work-group.
    local: [Times; 3],
    /// Those of other work-groups.
    acquired: Option<ReleaseId>,
    /// Those that will, once the cache has been invalidated.
    observed: Option<ReleaseId>,
}

impl Knowledge {
    fn join(&mut self, other: &Knowledge, releases: &mut Releases) {
        let pairs = self.local.as_flattened_mut().iter_mut().zip(other.local.as_flattened());
        pairs.for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
        self.acquired = releases.union([self.acquired, other.acquired]);
        self.observed = releases.union([self.observed, other.observed]);
    }
}

/// What an atomic write hands to those who read it.
#[derive(Clone)]
pub(super) struct Message {
    group: u32,
    /// For readers in that work-group.
    knowledge: Knowledge,
    /// For the others.
    released: Option<ReleaseId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    /// A global store, or a write to LDS in that channel.
    Write(Channel),
    Other,
}

#[derive(Default)]
struct Wave {
    time: u32,
    knowledge: Knowledge,
    barriers: usize,
    is_at_barrier: bool,
    /// The times of what `vmcnt` and `lgkmcnt` count.
    vector: VecDeque<(u32, Awaited)>,
    lds: VecDeque<u32>,
    /// What its last fence released.
    fenced: Times,
    acquired: Acquired,
}

impl Wave {
    fn oldest(&self, channel: Channel) -> Option<u32> {
        self.vector.iter().find(|it| it.1 == Awaited::Write(channel)).map(|it| it.0)
    }
}

/// How much of the hardware's ordering the code takes care of itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Waits {
    /// MIR from before they are inserted: each access finishes at once, and fences are instructions.
    Implied,
    Explicit,
}

/// The order within one work-group.
#[derive(Default)]
pub(super) struct Group {
    number: u32,
    waves: Box<[Wave; WAVES]>,
    /// What the waves brought to the barriers with even and with odd numbers.
    barriers: [Knowledge; 2],
    /// It has stored what only a write-back of L2 makes visible.
    is_dirty: bool,
    /// By LDS address.
    messages: FxHashMap<u64, Rc<Message>>,
}

pub(super) struct Order {
    target: Target,
    waits: Waits,
    /// The work-group that is running.
    group: Group,
    releases: Releases,
    /// By global address.
    messages: FxHashMap<u64, Rc<Message>>,
}

impl Order {
    pub fn new(target: Target, waits: Waits) -> Order {
        let (group, releases, messages) = Default::default();
        Order { target, waits, group, releases, messages }
    }

    /// Goes on with a work-group that was set aside, or a new one. Gives the one that was running.
    pub fn switch(&mut self, to: Option<Group>) -> Group {
        let new = || Group { number: self.releases.start_group(), ..Group::default() };
        let to = to.unwrap_or_else(new);
        std::mem::replace(&mut self.group, to)
    }

    /// The wave runs, so it has left any barrier.
    pub fn resume(&mut self, wave: usize) {
        let state = &mut self.group.waves[wave];
        if std::mem::take(&mut state.is_at_barrier) {
            state.knowledge.join(&self.group.barriers[state.barriers % 2], &mut self.releases);
            state.barriers += 1;
        }
    }

    pub fn arrive_at_barrier(&mut self, wave: usize) {
        let mut brought = self.knowledge(wave);
        let state = &mut self.group.waves[wave];
        if let Some(oldest) = state.lds.front() {
            brought.local[Channel::Lds as usize][wave] = oldest - 1;
        }
        self.group.barriers[state.barriers % 2].join(&brought, &mut self.releases);
        state.is_at_barrier = true;
    }

    /// The next barrier waits for the wave's end instead.
    pub fn end(&mut self, wave: usize) {
        self.wait(wave, Waitcnt::ZERO);
        self.arrive_at_barrier(wave);
    }

    /// What comes before the wave's next instruction, with its own accesses.
    fn knowledge(&self, wave: usize) -> Knowledge {
        let state = &self.group.waves[wave];
        let mut knowledge = state.knowledge;
        let to_lds = state.oldest(Channel::ToLds).map_or(state.time, |oldest| oldest - 1);
        for (times, own) in knowledge.local.iter_mut().zip([state.time, state.time, to_lds]) {
            times[wave] = own;
        }
        knowledge
    }

    pub fn issue(&mut self, wave: usize, queue: Option<Queue>) {
        let state = &mut self.group.waves[wave];
        state.time = state.time.saturating_add(1);
        if self.waits == Waits::Explicit {
            if matches!(queue, Some(Queue::Vector | Queue::Flat)) {
                state.vector.push_back((state.time, Awaited::Other));
            }
            if queue == Some(Queue::Lds) {
                state.lds.push_back(state.time);
            }
            // A full counter holds the wave up.
            self.wait(wave, Waitcnt::NONE);
        }
    }

    /// The instruction that was last issued makes an access.
    pub fn access(&mut self, wave: usize, channel: Channel, is_plain_store: bool) -> Moment {
        let state = &mut self.group.waves[wave];
        let last = state.vector.back_mut().filter(|last| last.0 == state.time);
        match (last, channel) {
            // A flat access that turns out to be in LDS.
            (Some(_), Channel::Lds) if state.lds.back() != Some(&state.time) => {
                state.lds.push_back(state.time);
            }
            (Some(last), Channel::Global | Channel::ToLds) if is_plain_store => {
                last.1 = Awaited::Write(channel);
            }
            _ => {}
        }
        self.group.is_dirty |=
            is_plain_store && channel == Channel::Global && self.target.has_scope_bits();
        Moment { group: self.group.number, time: state.time, wave: wave as u8, channel }
    }

    pub fn wait(&mut self, wave: usize, wait: Waitcnt) {
        let left =
            |counter: Counter| wait.count(counter).unwrap_or(counter.most(self.target)).into();
        let state = &mut self.group.waves[wave];
        state.vector.drain(..state.vector.len().saturating_sub(left(Counter::Vm)));
        state.lds.drain(..state.lds.len().saturating_sub(left(Counter::Lgkm)));
    }

    pub fn release(&mut self, wave: usize) {
        self.group.waves[wave].fenced = self.knowledge(wave).local[Channel::Global as usize];
        self.group.is_dirty = false;
    }

    pub fn acquire(&mut self, wave: usize) {
        let known = &mut self.group.waves[wave].knowledge;
        known.acquired = self.releases.union([known.acquired, known.observed.take()]);
    }

    /// What the wave's present atomic write hands on.
    pub fn message(&mut self, wave: usize, space: AddressSpace) -> Rc<Message> {
        let (knowledge, state) = (self.knowledge(wave), &self.group.waves[wave]);
        let mut times = knowledge.local[Channel::Global as usize];
        if self.group.is_dirty || self.waits == Waits::Implied {
            times = state.fenced;
        } else if let Some(oldest) = state.oldest(Channel::Global).filter(|&it| it < state.time) {
            times[wave] = oldest - 1;
        }
        let released = (space == AddressSpace::Global)
            .then(|| self.releases.add(self.group.number, times, knowledge.acquired));
        Rc::new(Message { group: self.group.number, knowledge, released })
    }

    /// A store replaces what an address held. A read-modify-write adds to it.
    pub fn send(
        &mut self,
        (space, address): (AddressSpace, u64),
        message: &Rc<Message>,
        adds: bool,
    ) {
        let messages =
            if space == AddressSpace::Lds { &mut self.group.messages } else { &mut self.messages };
        let held = messages.entry(address).or_insert_with(|| Rc::clone(message));
        if !adds || Rc::ptr_eq(held, message) {
            *held = Rc::clone(message);
            return;
        }
        let (held, group) = (Rc::make_mut(held), self.group.number);
        if std::mem::replace(&mut held.group, group) != group {
            held.knowledge = Knowledge::default();
        }
        held.knowledge.join(&message.knowledge, &mut self.releases);
        held.released = self.releases.union([held.released, message.released]);
    }

    pub fn receive(&mut self, wave: usize, (space, address): (AddressSpace, u64)) {
        let messages =
            if space == AddressSpace::Lds { &self.group.messages } else { &self.messages };
        let Some(message) = messages.get(&address) else { return };
        let known = &mut self.group.waves[wave].knowledge;
        if message.group == self.group.number {
            known.join(&message.knowledge, &mut self.releases);
        }
        known.observed = self.releases.union([known.observed, message.released]);
    }

    #[inline]
    pub fn relation(&mut self, earlier: Moment, now: Moment) -> Relation {
        let state = &mut self.group.waves[usize::from(now.wave)];
        let (wave, local) = (usize::from(earlier.wave), &state.knowledge.local);
        let mut by_releases = || {
            let head = state.knowledge.acquired;
            let times =
                head.and_then(|it| state.acquired.times_of(earlier.group, it, &self.releases));
            let is_before = times.is_some_and(|times| times[wave] >= earlier.time);
            if is_before { Relation::Before } else { Relation::Unordered }
        };
        match earlier.channel {
            _ if earlier.group != now.group => by_releases(),
            Channel::ToLds if earlier.wave == now.wave && now.channel != Channel::ToLds => {
                let later = state.vector.iter().rev().position(|it| it.0 == earlier.time);
                let wait = |later| Relation::InFlight(Waitcnt::NONE.with(Counter::Vm, later as u8));
                later.map_or(Relation::Before, wait)
            }
            _ if earlier.wave == now.wave => Relation::Before,
            channel if local[channel as usize][wave] >= earlier.time => Relation::Before,
            _ if local[Channel::Global as usize][wave] < earlier.time => by_releases(),
            Channel::ToLds => Relation::InFlightAtBarrier(Counter::Vm),
            _ => Relation::InFlightAtBarrier(Counter::Lgkm),
        }
    }
}
