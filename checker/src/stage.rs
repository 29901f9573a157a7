//! How far a function has been compiled.

use wavefold_isa::{Inst, InstFlags, Opcode, Operand, RegFlags, abi};

use crate::changes::mentioned;
use crate::side::Side;

pub(crate) fn has_virtual_registers(side: Side) -> bool {
    side.insts().flat_map(mentioned).next().is_some()
}

/// Whether every register is physical, and every stack object has its place.
pub(crate) fn is_allocated(side: Side) -> bool {
    let mut sources = side.insts().flat_map(|inst| &inst.srcs);
    !has_virtual_registers(side) && !sources.any(|it| matches!(it.operand, Operand::FrameIndex(_)))
}

/// Whether the prologue and epilogue are in place. MIR does not say so, but it marks a prologue's
/// instructions, and only afterwards gives `SI_RETURN` its `undef` address.
pub(crate) fn has_frame(side: Side) -> bool {
    let shows_it = |inst: &Inst| match inst.opcode {
        Opcode::S_SETPC_B64_RETURN => {
            inst.srcs.first().is_some_and(|it| it.flags.contains(RegFlags::UNDEF))
        }
        _ => {
            let mut results = inst.dsts.iter().filter_map(|it| it.reg());
            inst.flags.contains(InstFlags::FRAME_SETUP)
                && results.any(|reg| matches!(reg, abi::STACK_POINTER | abi::FRAME_POINTER))
        }
    };
    !side.is_mir() || side.insts().any(shows_it) && is_allocated(side)
}
