//! What goes into the two sides.

use wavefold_isa::{BlockId, Reg};
use wavefold_program::analysis::{Cfg, Liveness, Location};
use wavefold_program::{Argument, ArgumentKind, EntryValue, Kernel};

use crate::code::{Code, register_name};
use crate::report::Incomparable;
use crate::side::{Both, Side, Which};

/// The bytes of arguments that assembly is given if it states neither its arguments nor their size.
const UNSTATED_ARGUMENT_BYTES: u32 = 64;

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
    Kernel { kernel: &'p Kernel, arguments: Vec<Argument> },
}

/// The inputs that the sides have in common.
#[derive(Clone)]
pub(crate) struct Interface<'p> {
    pub entry: Entry<'p>,
}

impl<'p> Interface<'p> {
    pub fn of_kernels(sides: Both<Side<'p>>) -> Result<Interface<'p>, Incomparable> {
        let (Some(kernel), Some(other)) =
            (&sides.before.function.kernel, &sides.after.function.kernel)
        else {
            return Err(Incomparable::NotBothKernels);
        };
        let mut arguments: Vec<Argument> = explicit_arguments(kernel).cloned().collect();
        let layout = |it: &Argument| (it.offset, it.size, std::mem::discriminant(&it.kind));
        if !arguments.iter().map(layout).eq(explicit_arguments(other).map(layout)) {
            return Err(Incomparable::Arguments);
        }
        arguments.extend(unstated_arguments(sides.before, kernel));
        Ok(Interface { entry: Entry::Kernel { kernel, arguments } })
    }

    /// The inputs are what `before` declares or may read before writing it, and the `results` that
    /// it may leave as they were. What only `after` reads is left unspecified.
    pub fn of_functions(
        code: &Both<Code>,
        results: impl Iterator<Item = Reg>,
        extra_ports: &[Port],
    ) -> Interface<'p> {
        let side = code.before.side;
        let mut regs: Vec<Reg> = results.collect();
        let mut reads_scc = false;
        // A callee in MIR gets its inputs from the call, and one in machine code from anywhere.
        let callers = if side.is_mir() { 1 } else { usize::MAX };
        let functions = code.before.functions.iter().take(callers);
        for (function, _) in functions.filter(|(it, _)| !it.blocks.is_empty()) {
            let liveness = Liveness::new(function, &Cfg::new(function), side.program.target);
            let live = liveness.live_in(BlockId(0));
            reads_scc |= live.contains(Location::Scc);
            regs.extend(live.registers().filter(|reg| reg.virtual_id.is_none()));
            regs.extend(function.blocks[0].live_ins.iter().flat_map(|reg| reg.each_dword()));
        }
        regs.sort_unstable();
        regs.dedup();
        let is_set_up = |reg| Which::BOTH.into_iter().any(|it| code[it].executable.sets_up(reg));
        regs.retain(|&reg| !reg.overlaps(Reg::EXEC) && !is_set_up(reg));
        let port =
            |reg| Port { name: register_name(side, reg), regs: Both { before: reg, after: reg } };
        let ports = regs.into_iter().map(port).chain(extra_ports.iter().cloned()).collect();
        Interface { entry: Entry::Function { ports, reads_scc } }
    }

    /// How many dwords of input there are.
    pub fn dwords(&self) -> usize {
        let ends = self.arguments().iter().map(|it| (it.offset + it.size).div_ceil(4) as usize);
        ends.fold(self.ports().len(), usize::max)
    }

    /// Whether a dword of input has a value for each lane.
    pub fn is_per_lane(&self, dword: usize) -> bool {
        self.ports().get(dword).is_some_and(|port| port.regs.before.file.is_vector())
    }

    /// The inputs of a function. A kernel has none.
    pub fn ports(&self) -> &[Port] {
        match &self.entry {
            Entry::Function { ports, .. } => ports,
            Entry::Kernel { .. } => &[],
        }
    }

    /// The explicit arguments of a kernel. A function has none.
    pub fn arguments(&self) -> &[Argument] {
        match &self.entry {
            Entry::Function { .. } => &[],
            Entry::Kernel { arguments, .. } => arguments,
        }
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self.entry, Entry::Kernel { .. })
    }
}

pub(crate) fn explicit_arguments(kernel: &Kernel) -> impl Iterator<Item = &Argument> {
    kernel.arguments.iter().filter(|it| !matches!(it.kind, ArgumentKind::Hidden(_)))
}

/// Machine code without metadata takes its arguments as one struct.
fn unstated_arguments(side: Side, kernel: &Kernel) -> Option<Argument> {
    let mut registers = side.function.entry_registers.iter();
    let size = match kernel.argument_bytes {
        _ if side.is_mir() || !kernel.arguments.is_empty() => return None,
        0 if side.program.kind == wavefold_program::ProgramKind::Assembly
            && registers.any(|it| it.value == EntryValue::KernargPointer) =>
        {
            UNSTATED_ARGUMENT_BYTES
        }
        0 => return None,
        bytes => bytes,
    };
    Some(Argument {
        name: None,
        offset: 0,
        size,
        kind: ArgumentKind::Value,
        element: None,
        vector_length: None,
    })
}
