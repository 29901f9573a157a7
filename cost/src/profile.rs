//! A launch, observed: what ran, what it moved, and an estimate of its cycles.

use std::collections::BTreeMap;

use serde::Serialize;
use wavefold_isa::{Opcode, Target};
use wavefold_program::{AddressSpace, Function, Program, ProgramKind};

use crate::issue::{Class, Issue};
use crate::occupancy::{Footprint, Occupancy, waves_in_group};
use crate::parameters::{JUMP, Parameters, SLOT};
use crate::schedule::{ComputeUnit, Event, WaveTrace, scale};
use crate::traffic::Traffic;
use crate::waits::{Flow, Numbering, Scoreboard, Wait};
use wavefold_emulator::{
    Access, Executable, Launch, LowerOptions, Observer, RunError, RunOptions, Site, Value, WaveView,
};

/// A wave's instructions past this many are counted but not scheduled, which bounds the memory used.
const RECORDED: usize = 1 << 16;

/// What a launch did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// An estimate of the cycles that one compute unit takes for the whole grid.
    pub cycles: u64,
    /// The share of the instructions that were scheduled; the rest are taken to go at their pace.
    pub scheduled_share: f64,
    /// The waves in the grid.
    pub waves: u64,
    /// The machine instructions that they ran.
    pub wave_instructions: u64,
    /// Those instructions by class.
    pub classes: BTreeMap<Class, u64>,
    /// The share of lanes that were active in vector, vector memory and LDS instructions.
    pub lane_use: f64,
    /// The memory traffic.
    pub traffic: Traffic,
    /// The kernel's footprint, with this launch's work-group size and LDS.
    #[serde(skip)]
    pub footprint: Footprint,
    /// The occupancy that follows from it.
    #[serde(skip)]
    pub occupancy: Occupancy,
    /// The work-groups that the compute unit has room for at once.
    pub resident_groups: u32,
    /// Each instruction of the kernel, in layout order. The functions that it calls are left out.
    #[serde(skip)]
    pub lines: Vec<LineProfile>,
}

/// What one instruction did in a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineProfile {
    /// How often a wave ran it.
    pub runs: u64,
    /// Its part of the estimated cycles, by the time that waves spent issuing it or waiting at it.
    pub cycles: u64,
}

impl Profile {
    /// Runs `kernel` on this thread. `footprint` is the one that its [`Statistics`] gave.
    ///
    /// [`Statistics`]: super::Statistics
    pub fn of(
        program: &Program,
        kernel: &Function,
        footprint: Footprint,
        launch: &mut Launch<'_>,
        options: &RunOptions<'_>,
    ) -> Result<Profile, RunError> {
        let mut lowering = LowerOptions::default();
        (lowering.level, lowering.observable) = (options.level, true);
        let executable = Executable::new(program, kernel, lowering)?;
        let dynamic = launch.arguments.iter().filter_map(|argument| match argument {
            Value::Lds(bytes) => Some(*bytes),
            _ => None,
        });
        let lds = dynamic.fold(footprint.lds_bytes.saturating_add(launch.lds), u32::saturating_add);
        let footprint = footprint.launched(launch.block, lds);
        let mut profiler = Profiler::new(&executable, program, footprint);
        executable.observe(launch, options, &mut profiler)?;
        Ok(profiler.finish(kernel.insts().count()))
    }
}

/// What is known of an instruction beforehand, and how often it has run.
struct Line {
    issue: Issue,
    wait: Wait,
    is_barrier: bool,
    flow: Flow,
    runs: u64,
}

/// A wave of the work-group that is running.
struct Recording {
    trace: WaveTrace,
    scoreboard: Scoreboard,
}

struct Profiler {
    target: Target,
    footprint: Footprint,
    lines: Vec<Line>,
    registers: usize,
    group: Vec<Recording>,
    ended: u32,
    waves: u64,
    /// The cycles that the accesses of the running instruction take so far, if it is recorded.
    access_cycles: Option<u32>,
    unit: ComputeUnit,
    traffic: Traffic,
    active_lanes: u64,
    all_lanes: u64,
}

impl Profiler {
    fn new(executable: &Executable<'_>, program: &Program, footprint: Footprint) -> Profiler {
        let (target, mut numbering) = (program.target, Numbering::default());
        let line = |index| {
            let inst = executable.inst(Site { index });
            let issue = Issue::of(inst, target);
            let flow = match program.kind {
                ProgramKind::Mir => numbering.flow(inst, &issue),
                _ => Flow::default(),
            };
            let is_barrier = inst.opcode == Opcode::S_BARRIER;
            Line { issue, wait: Wait::stated(inst, target), is_barrier, flow, runs: 0 }
        };
        let lines: Vec<Line> = (0..executable.site_count() as u32).map(line).collect();
        let resident = footprint.resident_groups(target);
        Profiler {
            target,
            footprint,
            unit: ComputeUnit::new(Parameters::of(target), resident, lines.len()),
            lines,
            registers: numbering.len(),
            group: Vec::new(),
            ended: 0,
            waves: 0,
            access_cycles: None,
            traffic: Traffic::default(),
            active_lanes: 0,
            all_lanes: 0,
        }
    }

    fn finish(self, kernel_lines: usize) -> Profile {
        let timing = self.unit.finish();
        let mut classes = BTreeMap::new();
        for Line { issue, runs, .. } in self.lines.iter().filter(|line| line.runs > 0) {
            if issue.instructions > 0 {
                *classes.entry(issue.class).or_default() += runs * u64::from(issue.instructions);
            }
        }
        let spent: Vec<u64> = (self.lines.iter().zip(&timing.sites))
            .map(|(line, site)| match site.issues {
                0 => line.runs * u64::from(line.issue.cycles),
                issues => scale(site.cycles, line.runs, issues),
            })
            .collect();
        let all_spent = spent.iter().sum();
        let line = |(line, &spent): (&Line, &u64)| LineProfile {
            runs: line.runs,
            cycles: scale(timing.cycles, spent, all_spent),
        };
        Profile {
            cycles: timing.cycles,
            scheduled_share: timing.scheduled_share,
            waves: self.waves,
            wave_instructions: classes.values().sum(),
            classes,
            lane_use: self.active_lanes as f64 / self.all_lanes.max(1) as f64,
            traffic: self.traffic,
            footprint: self.footprint,
            occupancy: self.footprint.occupancy(self.target),
            resident_groups: self.footprint.resident_groups(self.target),
            lines: self.lines.iter().zip(&spent).take(kernel_lines).map(line).collect(),
        }
    }
}

impl Observer for Profiler {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        let at = wave.id().wave as usize;
        while self.group.len() <= at {
            let scoreboard = Scoreboard::new(self.registers);
            self.group.push(Recording { trace: WaveTrace::default(), scoreboard });
        }
        let (line, Recording { trace, scoreboard }) =
            (&mut self.lines[site.index as usize], &mut self.group[at]);
        let Issue { class, instructions, cycles, .. } = line.issue;
        line.runs += 1;
        if matches!(class, Class::Vector | Class::VectorMemory | Class::Lds) {
            self.active_lanes += u64::from(instructions * wave.exec().count_ones());
            self.all_lanes += u64::from(instructions * self.target.wave_size());
        }
        self.access_cycles = None;
        let wait = line.wait.and(scoreboard.step(&line.flow, class));
        // A branch was recorded as a jump; only the next instruction tells that it was not.
        if let Some(last) = trace.events.last_mut()
            && last.class == Class::Branch
            && last.site + 1 == site.index
            && u32::from(last.cycles) >= JUMP
        {
            last.cycles -= (JUMP - SLOT) as u16;
        }
        if instructions == 0 && wait == Wait::NONE {
            return;
        }
        trace.length += 1;
        if trace.events.len() < RECORDED {
            let (site, is_barrier) = (site.index, line.is_barrier);
            trace.events.push(Event { site, class, is_barrier, cycles: cycles as u16, wait });
            self.access_cycles = Some(0);
        }
    }

    fn access(&mut self, access: &Access<'_>) {
        let cycles = self.traffic.record(access, Parameters::of(self.target));
        let event = self.group[access.wave.wave as usize].trace.events.last_mut();
        if let (Some(event), Some(so_far)) = (event, &mut self.access_cycles) {
            // A load to LDS also has an LDS access, which does not hold the vector memory path.
            if (event.class == Class::Lds) == (access.space == AddressSpace::Lds) {
                *so_far += cycles;
                event.cycles = event.cycles.max(u16::try_from(*so_far).unwrap_or(u16::MAX));
            }
        }
    }

    fn end(&mut self, _: Site, _: &WaveView<'_>) {
        self.waves += 1;
        self.ended += 1;
        if self.ended == waves_in_group(self.target, self.footprint.group_sizes[1]) {
            self.ended = 0;
            self.unit.dispatch(self.group.iter_mut().map(|wave| std::mem::take(&mut wave.trace)));
        }
    }
}
