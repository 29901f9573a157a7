//! Trials: runs on made-up inputs, with everything unspecified drawn from a seed.

use wavefold_isa::Reg;
use wavefold_program::AddressSpace;
use wavefold_semantics::stack_pointer;

use crate::dispatch::{Dispatch, WaveStarter};
use crate::executable::Executable;
use crate::fault::RunError;
use crate::host::Level;
use crate::ids::{Lanes, Site, WaveId};
use crate::image::Data;
use crate::launch::{Launch, LaunchError};
use crate::machine::{Action, Core, Scheduler, Step};
use crate::observe::{Memory, Observer, WaveView};
use crate::run::RunReport;
use crate::stack_setup::StackSetup;
use crate::state::{AddressMap, Draw, Draws, Location, ScalarId, Wave, address};
use crate::steps::unspecified::Scramble;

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
    /// Some work-groups of a grid. Buffers are given as [`Value::Address`](crate::Value::Address).
    Kernel(&'a Launch<'a>, Groups),
}

/// The work-groups that run: a box within the grid. They do as they would if they came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    /// The lowest id on each axis.
    pub first: [u32; 3],
    /// How many there are on each axis.
    pub count: [u32; 3],
}

impl Groups {
    /// Every work-group of a grid.
    pub const fn all(grid: [u32; 3]) -> Groups {
        Groups { first: [0; 3], count: grid }
    }

    /// One work-group.
    pub const fn only(id: [u32; 3]) -> Groups {
        Groups { first: id, count: [1; 3] }
    }

    /// Their ids, in the order in which they run.
    pub fn ids(self) -> impl Iterator<Item = [u32; 3]> {
        let axis = move |at: usize| self.first[at]..self.first[at].saturating_add(self.count[at]);
        axis(2).flat_map(move |z| axis(1).flat_map(move |y| axis(0).map(move |x| [x, y, z])))
    }
}

/// The flat address of a place in an address space.
pub fn flat_address(space: AddressSpace, address: u64) -> u64 {
    match space {
        AddressSpace::Lds => u64::from(address::SHARED_APERTURE) << 32 | address,
        AddressSpace::Private => u64::from(address::PRIVATE_APERTURE) << 32 | address,
        _ => address,
    }
}

/// One run of a function or kernel.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// Its inputs, apart from memory.
    pub start: Start<'a>,
    /// Everything unspecified.
    pub draw: Draw,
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

    /// The bytes of LDS that a kernel and its variables take, before any that a launch adds.
    pub fn static_lds_bytes(&self) -> u64 {
        self.image.lds_bytes
    }

    /// The private address that a wave's stack pointer stands for.
    pub fn stack_top(&self, wave: &WaveView<'_>) -> Option<u32> {
        Some(wave.lanes(stack_pointer(self.functions[0]))?[0] / self.stack_scale)
    }

    pub(crate) fn function_stack(&self) -> &StackSetup {
        self.function_stack.get_or_init(|| {
            StackSetup::for_function(self.program, self.functions[0], self.stack_scale)
        })
    }
}

/// Registers and stacks for running many trials of one executable.
pub struct Machine<'a> {
    executable: &'a Executable<'a>,
    scheduler: Scheduler,
    covered: Vec<bool>,
    scramble: Step,
    single_lanes: u64,
    lds_bytes: u32,
    own_stack_from: u32,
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
            lds_bytes: 0,
            own_stack_from: 0,
        }
    }

    /// Leaves a function's stack below this address to the trial's [`Memory`].
    pub fn with_own_stack_from(self, address: u32) -> Self {
        Machine { own_stack_from: address, ..self }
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
            ref mut lds_bytes,
            own_stack_from,
        } = *self;
        if !executable.options.is_observable() {
            return Err(LaunchError::NotObservable.into());
        }
        let dispatch = match trial.start {
            Start::Kernel(launch, _) => Some(Dispatch::new(executable, launch)?),
            Start::Function { .. } => None,
        };
        *lds_bytes = dispatch.as_ref().map_or(0, |dispatch| dispatch.lds_bytes);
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
        core.draws = Some(Draws::of(trial.draw));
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
                    let extent = &mut core.wave.stack.extent;
                    extent.start = extent.start.max(own_stack_from).min(extent.end);
                })
            }
            (Start::Kernel(_, groups), dispatch) => dispatch.iter().try_for_each(|dispatch| {
                let starter = WaveStarter::new(executable, dispatch);
                groups.ids().try_for_each(|group| {
                    let mut id = WaveId { group, wave: 0 };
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

    /// The bytes of LDS that the last trial's launch gave each work-group.
    pub fn lds_bytes(&self) -> u32 {
        self.lds_bytes
    }

    /// The waves of the last work-group that ran, as they ended, each with its last instruction.
    pub fn waves(&self) -> impl Iterator<Item = (Option<Site>, WaveView<'_>)> {
        self.scheduler.ended.iter().map(|wave| {
            let site = Site { index: wave.last_site };
            let ran_something = (site.index as usize) < self.covered.len();
            (ran_something.then_some(site), self.executable.code.view(wave, site))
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
