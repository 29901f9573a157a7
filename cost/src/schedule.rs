//! One compute unit, issuing the recorded instructions of its resident waves.
//!
//! The wave that is ready first goes next, and takes its unit as soon as that is free. Work-groups
//! start in order, each when there is room for it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use wavefold_isa::Counter;

use crate::issue::Class;
use crate::parameters::{LDS_LATENCY, Parameters, SCALAR_LATENCY, SIMDS, SLOT, VECTOR_LATENCY};
use crate::waits::Wait;

/// One executed instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub site: u32,
    pub class: Class,
    pub is_barrier: bool,
    /// How long it holds its unit: for memory, the path that the SIMDs share.
    pub cycles: u16,
    /// What must have completed before it issues.
    pub wait: Wait,
}

/// The instructions of one wave: all of them, or the first of a long run.
#[derive(Clone, Debug, Default)]
pub(crate) struct WaveTrace {
    pub events: Vec<Event>,
    /// How many it ran in all.
    pub length: u64,
}

/// The time from which each unit of a SIMD is free.
#[derive(Clone, Copy, Default)]
struct Simd {
    waves: u32,
    vector: u64,
    matrix: u64,
    scalar: u64,
    branch: u64,
}

#[derive(Default)]
struct Wave {
    trace: WaveTrace,
    next: usize,
    simd: usize,
    group: usize,
    started: u64,
    /// When its operations in flight complete, oldest first.
    vector_memory: VecDeque<u64>,
    other_memory: VecDeque<u64>,
}

#[derive(Default)]
struct Group {
    running: usize,
    /// The waves at the barrier, each with the time at which it came.
    waiting: Vec<(usize, u64)>,
}

pub(crate) struct ComputeUnit {
    parameters: Parameters,
    simds: [Simd; SIMDS as usize],
    /// The times from which the shared paths are free.
    vector_memory: u64,
    lds: u64,
    waves: Vec<Wave>,
    groups: Vec<Group>,
    free_waves: Vec<usize>,
    free_groups: Vec<usize>,
    ready: BinaryHeap<Reverse<(u64, usize)>>,
    now: u64,
    /// The instructions that ran, and those of them that were scheduled.
    length: u64,
    scheduled: u64,
    /// The latest end of any wave, had it gone on at the pace of its recorded part.
    last_end: u64,
    sites: Vec<SiteTiming>,
}

/// What the schedule came to.
pub(crate) struct Timing {
    pub cycles: u64,
    pub scheduled_share: f64,
    pub sites: Vec<SiteTiming>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SiteTiming {
    /// How often the instruction was scheduled.
    pub issues: u64,
    /// The cycles that waves spent issuing it or waiting at it.
    pub cycles: u64,
}

impl ComputeUnit {
    pub fn new(parameters: Parameters, resident_groups: u32, sites: usize) -> ComputeUnit {
        ComputeUnit {
            parameters,
            simds: Default::default(),
            vector_memory: 0,
            lds: 0,
            waves: Vec::new(),
            groups: (0..resident_groups).map(|_| Group::default()).collect(),
            free_waves: Vec::new(),
            free_groups: (0..resident_groups as usize).collect(),
            ready: BinaryHeap::new(),
            now: 0,
            length: 0,
            scheduled: 0,
            last_end: 0,
            sites: vec![SiteTiming::default(); sites],
        }
    }

    /// Runs until there is room for this work-group, and starts it.
    pub fn dispatch(&mut self, traces: impl Iterator<Item = WaveTrace>) {
        while self.free_groups.is_empty() && self.step() {}
        let Some(group) = self.free_groups.pop() else { return };
        for trace in traces {
            self.length += trace.length;
            self.scheduled += trace.events.len() as u64;
            let simd = (0..self.simds.len()).min_by_key(|&at| self.simds[at].waves).unwrap_or(0);
            self.simds[simd].waves += 1;
            self.groups[group].running += 1;
            let slot = self.free_waves.pop().unwrap_or(self.waves.len());
            if slot == self.waves.len() {
                self.waves.push(Wave::default());
            }
            self.waves[slot] = Wave { trace, simd, group, started: self.now, ..Wave::default() };
            self.ready.push(Reverse((self.now, slot)));
        }
    }

    /// Runs to the end. What was not recorded is taken to go at the pace of what was.
    pub fn finish(mut self) -> Timing {
        while self.step() {}
        let cycles = scale(self.now, self.length, self.scheduled).max(self.last_end);
        let scheduled_share = self.scheduled as f64 / self.length.max(1) as f64;
        Timing { cycles, scheduled_share, sites: self.sites }
    }

    /// Moves the first ready wave on by one instruction, if there is one.
    fn step(&mut self) -> bool {
        let Some(Reverse((now, slot))) = self.ready.pop() else { return false };
        self.now = now;
        let wave = &mut self.waves[slot];
        let event = wave.trace.events.get(wave.next).copied();
        // A wave keeps its registers until its last store has completed.
        let wait = event.map_or(Wait::ALL, |event| event.wait.and(self.room_for(event.class)));
        let wave = &mut self.waves[slot];
        let vector = complete(&mut wave.vector_memory, wait.vector_memory);
        let arrived = vector.max(complete(&mut wave.other_memory, wait.other_memory));
        let site = event.or(wave.trace.events.last().copied()).map(|event| event.site);
        let ready = match event {
            _ if arrived > now => Some(arrived),
            Some(event) => self.issue(slot, event),
            None => self.retire(slot),
        };
        if let (Some(ready), Some(site)) = (ready, site) {
            self.sites[site as usize].cycles += ready - now;
            self.ready.push(Reverse((ready, slot)));
        }
        true
    }

    /// A memory instruction waits while its counter is full.
    fn room_for(&self, class: Class) -> Wait {
        let room = |counter: Counter| counter.most(self.parameters.target) - 1;
        match class {
            Class::VectorMemory => Wait { vector_memory: room(Counter::Vm), ..Wait::NONE },
            Class::ScalarMemory | Class::Lds => {
                Wait { other_memory: room(Counter::Lgkm), ..Wait::NONE }
            }
            _ => Wait::NONE,
        }
    }

    /// The time at which the wave can go on, unless it stays at a barrier.
    fn issue(&mut self, slot: usize, event: Event) -> Option<u64> {
        let (now, cycles, slot_cycles) = (self.now, u64::from(event.cycles), u64::from(SLOT));
        let wave = &mut self.waves[slot];
        let simd = &mut self.simds[wave.simd];
        wave.next += 1;
        self.sites[event.site as usize].issues += 1;
        let (start, in_flight, latency) = match event.class {
            Class::Vector => return Some(occupy(&mut simd.vector, now, cycles) + cycles),
            Class::Scalar => return Some(occupy(&mut simd.scalar, now, cycles) + cycles),
            Class::Branch => return Some(occupy(&mut simd.branch, now, slot_cycles) + cycles),
            Class::Matrix => {
                let issued = occupy(&mut simd.vector, now, slot_cycles);
                return Some(occupy(&mut simd.matrix, issued, cycles) + slot_cycles);
            }
            _ if event.is_barrier => {
                let group = wave.group;
                self.groups[group].waiting.push((slot, now));
                self.release_barrier(group);
                return None;
            }
            Class::Control | Class::Unknown => return Some(now + cycles),
            Class::ScalarMemory => {
                (occupy(&mut simd.scalar, now, cycles), &mut wave.other_memory, SCALAR_LATENCY)
            }
            Class::Lds => (occupy(&mut self.lds, now, cycles), &mut wave.other_memory, LDS_LATENCY),
            Class::VectorMemory => {
                let start = occupy(&mut self.vector_memory, now, cycles);
                (start, &mut wave.vector_memory, VECTOR_LATENCY)
            }
        };
        in_flight.push_back(start + cycles + u64::from(latency));
        Some(if event.class == Class::ScalarMemory { start } else { now } + slot_cycles)
    }

    fn release_barrier(&mut self, group: usize) {
        let Group { running, waiting } = &mut self.groups[group];
        if waiting.len() == *running {
            let ready = self.now + u64::from(SLOT);
            for (slot, came) in waiting.drain(..) {
                let wave = &self.waves[slot];
                self.sites[wave.trace.events[wave.next - 1].site as usize].cycles += ready - came;
                self.ready.push(Reverse((ready, slot)));
            }
        }
    }

    fn retire(&mut self, slot: usize) -> Option<u64> {
        let Wave { trace, simd, group, started, .. } = std::mem::take(&mut self.waves[slot]);
        let lifetime = scale(self.now - started, trace.length, trace.events.len() as u64);
        self.last_end = self.last_end.max(started + lifetime);
        self.free_waves.push(slot);
        self.simds[simd].waves -= 1;
        self.groups[group].running -= 1;
        match self.groups[group].running {
            0 => self.free_groups.push(group),
            _ => self.release_barrier(group),
        }
        None
    }
}

/// Takes a unit for `cycles`, at `now` or as soon after as it is free, and gives that time.
fn occupy(free: &mut u64, now: u64, cycles: u64) -> u64 {
    let start = now.max(*free);
    *free = start + cycles;
    start
}

/// The time at which no more than `left` of the operations are in flight.
fn complete(in_flight: &mut VecDeque<u64>, left: u8) -> u64 {
    let done = in_flight.len().saturating_sub(left.into());
    if done == 0 { 0 } else { in_flight.drain(..done).max().unwrap_or(0) }
}

/// `amount * whole / part`, or zero if there is no part.
pub(crate) fn scale(amount: u64, whole: u64, part: u64) -> u64 {
    (u128::from(amount) * u128::from(whole)).checked_div(part.into()).unwrap_or(0) as u64
}

#[cfg(test)]
mod tests {
    use wavefold_isa::Target;

    use super::*;

    fn event(class: Class, cycles: u16) -> Event {
        Event { site: 0, class, is_barrier: false, cycles, wait: Wait::NONE }
    }

    fn wait_for(vector_memory: u8) -> Event {
        Event { wait: Wait { vector_memory, ..Wait::NONE }, ..event(Class::Control, 4) }
    }

    fn whole(events: &[Event]) -> WaveTrace {
        WaveTrace { events: events.to_vec(), length: events.len() as u64 }
    }

    /// The cycles of `groups` work-groups of these waves, with room for `resident` at once.
    fn cycles(waves: &[WaveTrace], groups: u32, resident: u32) -> u64 {
        let mut unit = ComputeUnit::new(Parameters::of(Target::Gfx900), resident, 1);
        (0..groups).for_each(|_| unit.dispatch(waves.iter().cloned()));
        unit.finish().cycles
    }

    #[test]
    fn four_simds_each_issue_a_vector_instruction_in_four_cycles() {
        let wave = [whole(&[event(Class::Vector, 4); 100])];
        assert_eq!([1, 4, 8].map(|waves| cycles(&wave, waves, 40)), [400, 400, 800]);
    }

    #[test]
    fn scalar_instructions_issue_beside_the_vector_ones_of_other_waves_only() {
        let wave = [whole(&[event(Class::Vector, 4), event(Class::Scalar, 4)].repeat(100))];
        assert_eq!([4, 8].map(|waves| cycles(&wave, waves, 40)), [800, 804]);
    }

    #[test]
    fn vector_instructions_run_in_the_shadow_of_a_matrix_product() {
        let mut round = vec![event(Class::Matrix, 32)];
        let alone = cycles(&[whole(&round.repeat(100))], 1, 1);
        round.extend([event(Class::Vector, 4); 7]);
        assert_eq!((alone, cycles(&[whole(&round.repeat(100))], 1, 1)), (99 * 32 + 4, 100 * 32));
    }

    #[test]
    fn a_wait_lasts_until_enough_loads_have_returned() {
        let load = event(Class::VectorMemory, 4);
        let serial = whole(&[load, wait_for(0), load, wait_for(0)]);
        let overlapped = whole(&[load, load, wait_for(1), wait_for(0)]);
        assert_eq!(cycles(&[serial], 1, 1), 2 * (4 + 320 + 4));
        assert_eq!(cycles(&[overlapped], 1, 1), 4 + 320 + 4 + 4);
    }

    #[test]
    fn resident_waves_hide_latency() {
        let wave = [whole(&[event(Class::VectorMemory, 4), wait_for(0)].repeat(50))];
        let [few, many] = [8, 16].map(|resident| cycles(&wave, 64, resident) as f64);
        assert!((1.95..2.05).contains(&(few / many)), "{few} and {many}");
    }

    #[test]
    fn a_barrier_waits_for_the_slowest_wave_that_has_not_ended() {
        let barrier = Event { is_barrier: true, ..event(Class::Control, 4) };
        let work = |cycles| event(Class::Vector, cycles);
        let waves = [whole(&[work(100), barrier]), whole(&[barrier, work(60)]), whole(&[work(8)])];
        assert_eq!(cycles(&waves, 1, 1), 100 + 4 + 60);
    }

    #[test]
    fn a_long_wave_among_short_ones_is_scaled_by_itself() {
        let short = whole(&[event(Class::Vector, 4); 100]);
        let long = WaveTrace { length: 10_000, ..short.clone() };
        assert_eq!(cycles(&[long, short.clone(), short], 1, 1), 40_000);
    }
}
