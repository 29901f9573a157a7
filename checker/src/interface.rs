//! What goes into the two sides and what comes out of them.

mod numbering;
mod stand_ins;
mod unread;

use wavefold_isa::{Inst, MemoryOp, Opcode, Operand, Reg, RegFlags, SpecialSource, Traits};
use wavefold_program::analysis::{Cfg, Liveness, Location};
use wavefold_program::{Argument, ArgumentKind, Function, Kernel, ProgramKind};

pub(crate) use self::numbering::Numbering;
pub(crate) use self::stand_ins::StandIns;
use crate::code::{Both, Code, Which, register_name};
use crate::{Doubt, Options, Side};

/// One dword of input to a function.
#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub regs: Both<Reg>,
}

/// How the sides are started.
#[derive(Clone)]
pub(crate) enum Entry<'p> {
    /// As one wave, with these registers set.
    Function { ports: Vec<Port>, reads_scc: bool },
    /// As a grid. The dwords of input are those of the explicit arguments, as they lie in memory.
    Kernel { kernel: &'p Kernel, arguments: Vec<&'p Argument>, uses_rows: bool },
}

/// One dword of a result, or SCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Register(Reg),
    /// Half of a Boolean per lane, of which only the active lanes count.
    LaneBits(Reg),
    Scc,
    /// An `undef` operand.
    Undefined,
}

/// The inputs and results that the sides have in common.
#[derive(Clone)]
pub(crate) struct Interface<'p> {
    pub entry: Entry<'p>,
    /// The results in registers, unless the instruction that ends a run names them.
    pub fixed_results: Option<Both<Vec<Slot>>>,
    /// LDS is a result even after `S_ENDPGM`, because there is no other.
    pub keeps_lds: bool,
    /// What a reader should know about these choices.
    pub notes: Vec<String>,
}

impl<'p> Interface<'p> {
    pub fn new(
        code: &Both<Code<'p>>,
        numbering: &Numbering,
        extra_ports: &[Port],
        options: &Options,
    ) -> Result<Interface<'p>, Doubt> {
        let sides = Both::from_fn(|which| code[which].side);
        let has_registers = sides.before.function.insts().any(|(_, inst)| names_results(inst));
        let has_stores = code.before.insts.iter().any(|inst| writes_results(inst));
        let is_machine_kernel =
            |which| !code[which].is_mir() && sides[which].function.kernel.is_some();
        let as_kernel = options.launch.is_some()
            || Which::BOTH.into_iter().any(is_machine_kernel)
            || (has_stores && !has_registers && extra_ports.is_empty() && have_arguments(sides));
        let mut notes = Vec::new();
        if as_kernel {
            let fixed_results = Some(Both::default());
            return Ok(Interface {
                entry: kernel_entry(sides)?,
                fixed_results,
                keeps_lds: false,
                notes,
            });
        }
        let is_mir = code.before.is_mir() && code.after.is_mir();
        let fixed_results = if !options.live_out.is_empty() {
            let dwords = || options.live_out.iter().flat_map(|reg| reg.each_dword());
            Some(Both::from_fn(|_| dwords().map(Slot::Register).collect()))
        } else if is_mir && (has_registers || has_stores) {
            None
        } else if let Some(slots) = returned_by_the_mir_side(sides) {
            Some(Both::from_fn(|_| slots.clone()))
        } else {
            notes.push(unread::note(is_mir).to_owned());
            Some(unread::values(sides, numbering))
        };
        let keeps_lds = !has_registers && !has_stores;
        let kept = fixed_results.as_ref().map_or(&[][..], |slots| &slots.before);
        let entry = function_entry(code, kept, extra_ports);
        Ok(Interface { entry, fixed_results, keeps_lds, notes })
    }

    /// How many dwords of input there are.
    pub fn dwords(&self) -> usize {
        match &self.entry {
            Entry::Function { ports, .. } => ports.len(),
            Entry::Kernel { arguments, .. } => {
                arguments.iter().map(|it| (it.offset + it.size).div_ceil(4)).max().unwrap_or(0)
                    as usize
            }
        }
    }

    /// Whether a dword of input has a value for each lane.
    pub fn is_per_lane(&self, dword: usize) -> bool {
        matches!(&self.entry, Entry::Function { ports, .. } if ports[dword].regs.before.file.is_vector())
    }

    /// The explicit arguments of a kernel. A function has none.
    pub fn arguments(&self) -> &[&'p Argument] {
        match &self.entry {
            Entry::Function { .. } => &[],
            Entry::Kernel { arguments, .. } => arguments,
        }
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self.entry, Entry::Kernel { .. })
    }
}

/// The results that an instruction which ends a run names, by position.
pub(crate) fn named_results(function: &Function, inst: &Inst) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (operand, flags) in result_operands(inst) {
        match operand {
            Operand::Special(SpecialSource::Scc) => slots.push(Slot::Scc),
            Operand::Reg(reg) if flags.contains(RegFlags::UNDEF) => {
                slots.extend(reg.each_dword().map(|_| Slot::Undefined));
            }
            Operand::Reg(reg) => slots.extend(slots_of(function, reg)),
            _ => {}
        }
    }
    slots
}

fn slots_of(function: &Function, reg: Reg) -> impl Iterator<Item = Slot> + use<> {
    let is_bits = wavefold_program::analysis::is_boolean(&function.virtuals, reg);
    reg.each_dword().map(if is_bits { Slot::LaneBits } else { Slot::Register })
}

fn result_operands(inst: &Inst) -> impl Iterator<Item = (Operand, RegFlags)> {
    let returns = inst.opcode.has(Traits::RETURN) && !inst.opcode.has(Traits::CALL);
    // The first source of `S_SETPC_B64_return` is the address to return to.
    let explicit = inst.srcs.iter().skip(inst.opcode.info().srcs.len());
    let implicit = inst.implicit.iter().filter(|it| !it.is_def);
    let operands = explicit.map(|it| (it.operand, it.flags));
    operands.chain(implicit.map(|it| (it.operand, it.flags))).filter(move |_| returns)
}

fn names_results(inst: &Inst) -> bool {
    result_operands(inst).next().is_some()
}

/// Whether it may change memory that outlives a kernel, or hands values to other code.
fn writes_results(inst: &Inst) -> bool {
    use wavefold_isa::Space;
    let stores = inst
        .opcode
        .info()
        .memory
        .is_some_and(|access| access.operation != MemoryOp::Load && access.space != Space::Lds);
    let to_own_stack = inst.srcs.iter().any(|it| matches!(it.operand, Operand::FrameIndex(_)));
    (stores && !to_own_stack) || inst.opcode.has(Traits::CALL)
}

/// Machine code does not say what it returns, but the MIR that it was made from does.
fn returned_by_the_mir_side(sides: Both<Side>) -> Option<Vec<Slot>> {
    let side =
        [sides.before, sides.after].into_iter().find(|it| it.program.kind == ProgramKind::Mir)?;
    let mut insts = side.function.insts().map(|(_, inst)| inst);
    let exit =
        insts.find(|inst| inst.opcode.has(Traits::RETURN) && inst.opcode != Opcode::S_ENDPGM)?;
    let mut slots = named_results(side.function, exit);
    slots.retain(|slot| matches!(slot, Slot::Register(reg) if reg.virtual_id.is_none()));
    Some(slots)
}

fn explicit_arguments(kernel: &Kernel) -> Vec<&Argument> {
    kernel.arguments.iter().filter(|it| !matches!(it.kind, ArgumentKind::Hidden(_))).collect()
}

fn have_arguments(sides: Both<Side>) -> bool {
    Which::BOTH.into_iter().all(|which| {
        sides[which].function.kernel.as_ref().is_some_and(|it| !explicit_arguments(it).is_empty())
    })
}

fn kernel_entry<'p>(sides: Both<Side<'p>>) -> Result<Entry<'p>, Doubt> {
    use wavefold_program::EntryValue::{GroupId, ItemId};
    let (Some(kernel), Some(other)) = (&sides.before.function.kernel, &sides.after.function.kernel)
    else {
        return Err(Doubt::Incomparable(
            "both sides must be kernels with a known signature".into(),
        ));
    };
    let arguments = explicit_arguments(kernel);
    let layout = |it: &&Argument| (it.offset, it.size, std::mem::discriminant(&it.kind));
    if !arguments.iter().map(layout).eq(explicit_arguments(other).iter().map(layout)) {
        return Err(Doubt::Incomparable("the kernels take different arguments".into()));
    }
    let uses_rows = Which::BOTH.into_iter().any(|which| {
        let mut registers = sides[which].function.entry_registers.iter();
        registers.any(|it| matches!(it.value, GroupId(1..) | ItemId(1..)))
    });
    Ok(Entry::Kernel { kernel, arguments, uses_rows })
}

/// The inputs are what `before` declares or may read before writing it. In machine code, a result
/// that some lanes never write is one too. What only `after` reads is left unspecified.
fn function_entry<'p>(code: &Both<Code>, results: &[Slot], extra_ports: &[Port]) -> Entry<'p> {
    let side = code.before.side;
    let mut regs = Vec::new();
    let mut reads_scc = false;
    for (function, _) in code.before.functions.iter().filter(|(it, _)| !it.blocks.is_empty()) {
        let liveness = Liveness::new(function, &Cfg::new(function), side.program.target);
        let live = liveness.live_in(wavefold_isa::BlockId(0));
        reads_scc |= live.contains(Location::Scc);
        regs.extend(live.registers().filter(|reg| reg.virtual_id.is_none()));
        regs.extend(function.blocks[0].live_ins.iter().flat_map(|reg| reg.each_dword()));
        if code.before.is_mir() {
            break;
        }
    }
    if !code.before.is_mir() {
        regs.extend(results.iter().filter_map(|slot| match slot {
            Slot::Register(reg) => Some(*reg),
            _ => None,
        }));
    }
    regs.sort_unstable();
    regs.dedup();
    let is_set_up = |reg: Reg| Which::BOTH.into_iter().any(|it| code[it].executable.sets_up(reg));
    regs.retain(|&reg| !reg.overlaps(Reg::EXEC) && !is_set_up(reg));
    let port =
        |reg| Port { name: register_name(side, reg), regs: Both { before: reg, after: reg } };
    let ports = regs.into_iter().map(port).chain(extra_ports.iter().cloned()).collect();
    Entry::Function { ports, reads_scc }
}
