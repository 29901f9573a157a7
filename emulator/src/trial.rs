//! Trials: runs on made-up inputs, with everything unspecified drawn from a seed.

use wavefold_isa::Reg;

use crate::host::{Action, Level};
use crate::image::Data;
use crate::launch::{Dispatch, StackSetup, WaveStarter};
use crate::machine::{Core, Draws, Location, ScalarId, Scheduler, Wave};
use crate::memory::AddressMap;
use crate::steps::Step;
use crate::steps::unspecified::Scramble;
use crate::{
    Access, Executable, Lanes, Launch, LaunchError, Observer, RunError, RunReport, Site, WaveId,
    WaveView,
};

/// A trial's memory.
///
/// It is asked for everything but what the emulator lays out itself: a launch's kernel arguments
/// and dispatch packet, the program's constants, and the stack of the code under trial. An atomic
/// is a read and then a write, lane by lane. LDS belongs to the work-group, and private memory,
/// reached through a pointer that the function was given, to the lane.
pub trait Memory {
    /// Supplies the bytes at a lane's address.
    fn read(&mut self, access: &Access<'_>, lane: usize, bytes: &mut [u8]);

    /// Takes the bytes for a lane's address.
    fn write(&mut self, access: &Access<'_>, lane: usize, bytes: &[u8]);
}

/// How a trial starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// One wave. The registers that are not given hold drawn values, or lead to the stack.
    Function {
        /// The active lanes.
        exec: u64,
        /// The scalar condition code.
        scc: bool,
        /// One dword each, physical or virtual. An SGPR takes lane 0.
        registers: &'a [(Reg, Lanes)],
    },
    /// A whole grid. Buffers are given as [`Value::Address`](crate::Value::Address).
    Kernel(&'a Launch<'a>),
}

/// One run of a function or kernel.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// Its inputs, apart from memory.
    pub start: Start<'a>,
    /// Seeds everything unspecified. See [`FILL_WORDS`](crate::FILL_WORDS) for the first seeds.
    pub draw: u64,
    /// The most instructions that it may run.
    pub fuel: u64,
}

impl Executable<'_> {
    /// Whether [`Start::Function`] gives this register a value itself, which inputs should leave
    /// alone: a stack pointer, the scratch descriptor or the return address.
    pub fn sets_up(&self, reg: Reg) -> bool {
        self.function_stack().registers.iter().any(|(set_up, _)| set_up.overlaps(reg))
    }

    /// The variables that a trial's [`Memory`] holds, each as address, size and initial contents.
    pub fn writable_data(&self) -> Vec<(u64, u64, &[u8])> {
        let variables = self.image.data.iter().filter(|data| data.writable && !data.is_external);
        variables.map(|data| (data.address, data.bytes.len() as u64, &*data.bytes)).collect()
    }

    pub(crate) fn function_stack(&self) -> &StackSetup {
        self.function_stack.get_or_init(|| StackSetup::for_function(self))
    }
}

/// Registers and stacks for running many trials of one executable.
pub struct Machine<'a> {
    executable: &'a Executable<'a>,
    scheduler: Scheduler,
    covered: Vec<bool>,
    scramble: Step,
    single_lanes: u64,
}

impl<'a> Machine<'a> {
    /// A machine for code that was lowered with drawn values.
    pub fn new(executable: &'a Executable<'a>) -> Self {
        let mut scheduler = Scheduler::default();
        scheduler.keeps_ended = true;
        let scramble =
            Step::new(Scramble::at(executable.options.level.unwrap_or_else(Level::best)));
        Machine {
            executable,
            scheduler,
            covered: vec![false; executable.site_count()],
            scramble,
            single_lanes: 0,
        }
    }

    /// Runs one trial. Falling off the last block ends a wave, as a return or `S_ENDPGM` does.
    pub fn run(
        &mut self,
        trial: &Trial<'_>,
        memory: &mut dyn Memory,
        observer: Option<&mut dyn Observer>,
    ) -> Result<RunReport, RunError> {
        let Machine {
            executable,
            ref mut scheduler,
            ref mut covered,
            scramble,
            ref mut single_lanes,
        } = *self;
        if !executable.options.is_observable() {
            return Err(LaunchError::NotObservable.into());
        }
        let dispatch = match trial.start {
            Start::Kernel(launch) => Some(Dispatch::new(executable, launch)?),
            Start::Function { .. } => None,
        };
        let constants =
            executable.image.data.iter().filter(|data| !data.writable && !data.is_external);
        let buffers = dispatch.as_ref().map(Dispatch::regions).unwrap_or_default();
        let map = AddressMap {
            buffers,
            data: constants.map(Data::region).collect(),
            ..AddressMap::default()
        };
        let mut core = Core::new(&executable.code, &map);
        core.memory = Some(memory);
        covered.fill(false);
        core.covered = covered;
        core.draws = Some(Draws::new(trial.draw));
        core.observer = observer.map(|observer| observer as &mut dyn Observer);
        (scheduler.executed, scheduler.limit) = (0, trial.fuel);
        let forget = |core: &mut Core<'_>| {
            core.wave.stack.clear();
            scramble.run_alone(core);
        };
        let outcome = match (trial.start, &dispatch) {
            (Start::Function { exec, scc, registers }, _) => {
                scheduler.run_group(&mut core, 1, |core| {
                    forget(core);
                    start_function(executable, &mut core.wave, exec, scc, registers);
                })
            }
            (Start::Kernel(_), dispatch) => dispatch.iter().try_for_each(|dispatch| {
                let starter = WaveStarter::new(executable, dispatch);
                (0..dispatch.group_count()).try_for_each(|number| {
                    let mut id = WaveId { group: dispatch.group(number), wave: 0 };
                    scheduler.run_group(&mut core, starter.wave_count(), |core| {
                        forget(core);
                        starter.start(&mut core.wave, id);
                        id.wave += 1;
                    })
                })
            }),
        };
        *single_lanes = core.single_lanes;
        scheduler.ended.sort_unstable_by_key(|wave| wave.id.wave);
        outcome.map_err(|stop| executable.explain(stop, &core))?;
        Ok(RunReport { wave_instructions: scheduler.executed })
    }

    /// How many lanes the last trial worked out one at a time, as it does for NaNs and unusual
    /// modes. Each takes about as long as a whole instruction does otherwise.
    pub fn single_lanes(&self) -> u64 {
        self.single_lanes
    }

    /// The waves of the last work-group that ran, as they ended, each with its last instruction.
    pub fn waves(&self) -> impl Iterator<Item = (Option<Site>, WaveView<'_>)> {
        self.scheduler.ended.iter().map(|wave| {
            let site = Site { index: wave.last_site };
            let ran_something = (site.index as usize) < self.covered.len();
            (ran_something.then_some(site), WaveView::new(&self.executable.code, wave, site))
        })
    }

    /// For each site, whether it ran in the last trial, with some lane active if it needs one.
    pub fn ran(&self) -> &[bool] {
        &self.covered
    }
}

fn start_function(
    executable: &Executable<'_>,
    wave: &mut Wave,
    exec: u64,
    scc: bool,
    given: &[(Reg, Lanes)],
) {
    let (stack, storage) = (executable.function_stack(), &executable.code.storage);
    (wave.id, wave.mode, wave.stack.extent) =
        (WaveId::default(), executable.functions[0].mode, stack.extent.clone());
    for &(reg, value) in &stack.registers {
        if let Some(Location::Scalars(scalar)) = storage.locate(0, reg) {
            wave.registers.set_scalar(scalar, value);
        }
    }
    for (reg, lanes) in given {
        match storage.locate(0, reg.part(0, 1)) {
            Some(Location::Rows(row)) => *wave.registers.row_mut(row) = *lanes,
            Some(Location::Scalars(scalar)) => wave.registers.set_scalar(scalar, lanes[0]),
            _ => {}
        }
    }
    wave.registers.set_pair(ScalarId::EXEC, exec);
    wave.registers.set_scalar(ScalarId::SCC, scc.into());
}
