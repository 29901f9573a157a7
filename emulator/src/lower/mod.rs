//! Turns instructions into steps, once.
//!
//! An instruction becomes its operation, with small steps before and after it for whatever
//! modifiers it has. An instruction that is not modelled becomes a step that says so.

mod builder;
mod calls;
mod control;
mod copies;
mod dpp;
mod fast_math;
mod indexing;
mod lanes;
mod matrix;
mod memory;
mod operands;
mod per_lane;
mod phi;
mod scalar;
mod shaping;
mod unread;
mod vector;
mod whole_wave;

use rustc_hash::FxHashMap;
use wavefold_isa::{Inst, Opcode, Operand, State, Target, Traits, ValueType};
use wavefold_program::{Function, Place, ProgramKind};

use crate::host::{Action, Level};
use crate::image::Image;
use crate::machine::{Code, Entry, Location, RowId, ScalarId};
use crate::semantics::{Meaning, Operation, first_dword, meaning, with_constant};
use crate::steps::control::Begin;
use crate::steps::{ByLane, Exit, InOtherMode, Step};
use crate::{Cause, LowerOptions, Site, Unspecified};

/// Why an instruction is not modelled.
type Refusal = std::borrow::Cow<'static, str>;
type Lowered<T = ()> = Result<T, Refusal>;

/// Steps return to the scheduler at least this often, which bounds the depth of the host's stack
/// in a build that does not turn their calls into jumps.
const LONGEST_RUN: usize = 96;

/// What the functions of one executable have in common.
pub(crate) struct Context<'a> {
    pub target: Target,
    pub kind: ProgramKind,
    /// The entry function, then those that it may call.
    pub functions: &'a [&'a Function],
    pub image: &'a Image<'a>,
    /// What the stack pointer counts per byte of one lane's stack.
    pub stack_scale: u32,
}

struct Lowerer<'a> {
    context: &'a Context<'a>,
    code: Code,
    unmodelled: Vec<(Site, String)>,
    level: Level,
    unspecified: Unspecified,
    observable: bool,
    constant_rows: FxHashMap<(u64, u32), RowId>,
    constant_scalars: FxHashMap<u64, ScalarId>,
    temporaries: builder::Temporaries,
    scope: Scope<'a>,
    site: u32,
    /// The lanes that the current instruction works on: EXEC, or all in whole-wave mode.
    exec: ScalarId,
    /// The step at which control last left for certain.
    run_start: usize,
}

/// What is known about the function being lowered.
struct Scope<'a> {
    function: &'a Function,
    index: u32,
    /// The entry of its first block.
    first_block: u32,
    per_lane: per_lane::PerLane,
    whole_wave: whole_wave::WholeWave,
    frame: calls::FrameSlots,
    phis: phi::Phis,
    /// Present if results that nothing reads may be left out.
    readers: Option<unread::Readers<'a>>,
    block: control::BlockState,
    /// The operands that `s_set_gpr_idx_on` indexes, while it is on.
    indexed_operands: u8,
}

impl<'a> Scope<'a> {
    fn new(function: &'a Function, index: u32) -> Scope<'a> {
        Scope {
            function,
            index,
            first_block: 0,
            per_lane: per_lane::PerLane::default(),
            whole_wave: whole_wave::WholeWave::default(),
            frame: calls::FrameSlots::default(),
            phis: phi::Phis::default(),
            readers: None,
            block: control::BlockState::default(),
            indexed_operands: 0,
        }
    }
}

/// The code of some functions, and the instructions in it that cannot be run.
pub(crate) fn lower(context: &Context<'_>, options: LowerOptions) -> (Code, Vec<(Site, String)>) {
    let level = options.level.unwrap_or_else(Level::best);
    let mut storage = operands::physical_storage(context.functions);
    let mut lowerer = Lowerer {
        context,
        temporaries: builder::Temporaries::new(&mut storage),
        code: Code {
            steps: Vec::new(),
            // Each function's first entry is at its own position.
            entries: vec![Entry::default(); context.functions.len()],
            by_address: Vec::new(),
            sites: Vec::new(),
            lane_details: Vec::new(),
            transfers: Vec::new(),
            products: Vec::new(),
            routines: Vec::new(),
            in_other_mode: InOtherMode::at(level),
            with_nans: ByLane::<true>::at(level),
            storage,
        },
        unmodelled: Vec::new(),
        level,
        unspecified: options.unspecified,
        observable: options.is_observable(),
        constant_rows: FxHashMap::default(),
        constant_scalars: FxHashMap::default(),
        scope: Scope::new(context.functions[0], 0),
        site: 0,
        exec: ScalarId::EXEC,
        run_start: 0,
    };
    for (index, function) in (0..).zip(context.functions) {
        lowerer.scope = Scope::new(function, index);
        lowerer.function();
    }
    // Every step has one after it.
    lowerer.jump(Exit::END);
    lowerer.code.by_address.sort_unstable();
    (lowerer.code, lowerer.unmodelled)
}

impl Lowerer<'_> {
    fn function(&mut self) {
        let function = self.scope.function;
        self.code.storage.virtuals.push(vec![None; function.virtuals.len()]);
        self.scope.per_lane = per_lane::PerLane::of(function);
        self.scope.whole_wave = whole_wave::WholeWave::of(function);
        if !self.observable
            && self.context.kind != ProgramKind::Mir
            && self.context.functions.len() == 1
        {
            self.scope.readers = unread::Readers::of(function, self.context.target);
        }
        self.scope.first_block = self.code.entries.len() as u32;
        self.code.entries.extend(function.blocks.iter().map(|_| Entry::default()));
        self.site = (self.code.sites.len() as u32).wrapping_sub(1);
        self.place_entry(self.scope.index);
        self.prologue();
        self.scope.phis = self.find_phis();
        let jumps_to_addresses = self.context.kind != ProgramKind::Mir && self.has_computed_jumps();
        let mut insts = function.insts().peekable();
        for block in 0..function.blocks.len() as u32 {
            self.place_entry(self.scope.first_block + block);
            self.begin_block(block);
            while let Some((place, inst)) = insts.next_if(|(place, _)| place.block.0 == block) {
                self.limit_run();
                if let Some(address) = inst.origin.address.filter(|_| jumps_to_addresses) {
                    let entry = self.new_entry();
                    self.place_entry(entry);
                    self.code.by_address.push((address, entry));
                }
                self.instruction(place, inst);
            }
            self.leave_block();
        }
        self.fall_off_the_end();
    }

    fn has_computed_jumps(&self) -> bool {
        let mut insts = self.context.functions.iter().flat_map(|function| function.insts());
        insts.any(|(_, inst)| inst.opcode.has(Traits::CALL) || inst.opcode == Opcode::S_SETPC_B64)
    }

    fn limit_run(&mut self) {
        if self.code.steps.len() - self.run_start >= LONGEST_RUN {
            let next = self.new_entry();
            self.jump(next);
            self.place_entry(next);
        }
    }

    fn instruction(&mut self, place: Place, inst: &Inst) {
        self.temporaries.release();
        self.prepare_for(place, inst);
        self.site = self.code.sites.len() as u32;
        self.code.sites.push((self.scope.index, place));
        let whole_wave = self.scope.whole_wave.includes(place);
        self.exec = if whole_wave { ScalarId::ALL_LANES } else { ScalarId::EXEC };
        if self.observable {
            let mask = if self.needs_a_lane(inst) { self.exec } else { ScalarId::ALL_LANES };
            self.push(Step { mask, ..Step::new(Begin::plain()) });
        }
        self.temporaries.release();
        let start = self.code.steps.len();
        if let Err(reason) =
            self.with_clobbers(place, inst).and_then(|()| self.temporaries.sufficed())
        {
            self.code.steps.truncate(start);
            self.run_start = self.run_start.min(start);
            self.unmodelled.push((Site { index: self.site }, reason.to_string()));
            self.stop(Cause::Unmodelled(reason.into_owned()));
        }
        self.exec = ScalarId::EXEC;
    }

    /// Whether an instruction does nothing when no lane is active.
    fn needs_a_lane(&self, inst: &Inst) -> bool {
        let format = inst.opcode.info().format;
        let writes_vector =
            inst.dsts.iter().any(|it| it.reg().is_some_and(|it| it.file.is_vector()));
        match inst.opcode {
            Opcode::V_READLANE_B32 | Opcode::V_WRITELANE_B32 | Opcode::V_READFIRSTLANE_B32 => false,
            _ if format.is_vector_alu() => true,
            _ if !inst.reads(self.context.target).contains(State::EXEC) => false,
            _ => format.is_memory() || writes_vector && !inst.opcode.has(Traits::CROSS_LANE),
        }
    }

    /// Lowers an instruction. What a pseudo-instruction only clobbers is left unspecified.
    fn with_clobbers(&mut self, place: Place, inst: &Inst) -> Lowered {
        let info = inst.opcode.info();
        let is_expanded_later = inst.opcode.is_pseudo() && info.stands_for.is_none();
        if !is_expanded_later || self.unspecified == Unspecified::Any {
            return self.any(place, inst);
        }
        // First, as the instruction may branch. One that gives SCC a value overwrites this.
        if info.writes.contains(State::SCC) {
            let scc = self.new_scc();
            self.effect(move |core, _| {
                if let Some(draws) = &mut core.draws {
                    core.wave.registers.set_scalar(scc, draws.dword() & 1);
                }
            });
        }
        self.any(place, inst)?;
        if info.writes.contains(State::VCC) {
            self.draw(Location::Scalars(ScalarId::VCC), 2);
        }
        Ok(())
    }

    fn any(&mut self, place: Place, inst: &Inst) -> Lowered {
        let (info, target) = (inst.opcode.info(), self.context.target);
        if inst.opcode == Opcode::OPAQUE {
            return Err(self.opaque_reason(inst));
        }
        if !inst.opcode.is_pseudo() && inst.opcode.on(target).is_none() {
            return Err(format!("{target} has no {}", inst.opcode).into());
        }
        if inst.opcode.has(Traits::NOTE) {
            return Ok(());
        }
        if inst.opcode.has(Traits::RELATIVE) {
            return self.relative(inst);
        }
        let opcode = info.stands_for.unwrap_or(inst.opcode);
        if let Some(operation) = self.cheaper(place, opcode, inst) {
            return self.vector(inst, Meaning::Vector(operation));
        }
        match meaning(opcode, target) {
            Some(Meaning::Scalar(operation)) => self.scalar(place, inst, operation),
            Some(Meaning::Exec { operation, saves }) => self.change_exec(inst, operation, saves),
            Some(meaning) => self.vector(inst, meaning),
            None if info.matrix.is_some() => self.matrix(inst),
            None if info.format.is_memory() => self.memory(inst),
            None => self
                .control(place, opcode, inst)
                .or_else(|| self.call_or_stack(opcode, inst))
                .or_else(|| self.copy_like(place, opcode, inst))
                .or_else(|| self.across_lanes(opcode, inst))
                .or_else(|| self.whole_wave_pseudo(opcode, inst))
                .or_else(|| self.indexing(opcode, inst))
                .or_else(|| self.special_scalar(opcode, inst))
                .unwrap_or_else(|| Err(not_modelled(inst))),
        }
    }

    /// An operation that gives all that is wanted of an instruction with less work than its meaning.
    fn cheaper(&self, place: Place, opcode: Opcode, inst: &Inst) -> Option<Operation> {
        let second = inst.srcs.get(1).and_then(|src| src.operand.constant_bits(ValueType::I32));
        let general = || first_dword(opcode).filter(|_| self.needs_one_dword(place, inst));
        second.and_then(|second| with_constant(opcode, second)).or_else(general)
    }

    fn needs_one_dword(&self, place: Place, inst: &Inst) -> bool {
        let readers = self.scope.readers.as_ref().filter(|_| !inst.modifiers.clamp);
        readers.is_some_and(|readers| readers.only_of_first_dword(place))
    }

    fn opaque_reason(&self, inst: &Inst) -> Refusal {
        let reason = match inst.srcs.get(1).map(|src| src.operand) {
            Some(Operand::Text(id)) => self.scope.function.texts.get(id.0 as usize),
            _ => None,
        };
        reason.map_or("the instruction could not be read".into(), |reason| reason.clone().into())
    }
}

fn not_modelled(inst: &Inst) -> Refusal {
    format!("{} is not modelled", inst.opcode).into()
}
