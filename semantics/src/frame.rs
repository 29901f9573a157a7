//! The stack frame of a MIR function whose stack objects have no offsets yet.

use wavefold_isa::{Operand, Reg, abi};
use wavefold_program::{Function, StackObject};

use crate::numbering::ScalarId;

/// Where the frame of a function that runs without a caller starts: away from the edge values that
/// its private pointers may have.
pub const FIRST_STACK_POINTER: u32 = 0x1_2000;

/// The register that holds a function's stack pointer.
pub fn stack_pointer(function: &Function) -> Reg {
    let is_real =
        |reg: &Reg| reg.virtual_id.is_none() && !reg.file.is_vector() && reg.first < Reg::VCC.first;
    function.frame.stack_pointer.filter(is_real).unwrap_or(abi::STACK_POINTER)
}

/// Whether MIR still names stack objects, where later it has offsets.
pub(crate) fn has_abstract_frame(function: &Function) -> bool {
    let mut operands = function.insts().flat_map(|(_, inst)| &inst.srcs);
    !function.frame.objects.is_empty()
        && operands.any(|src| matches!(src.operand, Operand::FrameIndex(_)))
}

/// A frame that is laid out when its function is entered.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) objects: Vec<StackObject>,
    /// Two for each object's address, the second zero, then the stack pointer on entry.
    pub(crate) addresses: ScalarId,
    /// The stack pointer.
    pub stack_pointer: ScalarId,
    /// What the stack pointer counts per byte of one lane's stack.
    pub scale: u32,
    /// Where the frame starts if nothing has called the function.
    pub start_without_caller: Option<u32>,
    /// The stack pointer moves past the frame, as the function may call others or has a caller.
    pub(crate) moves_pointer: bool,
}

impl Frame {
    /// Gives the scalars their values for a frame that starts at a private address.
    pub fn lay_out(&self, start: u32, mut set: impl FnMut(ScalarId, u32)) {
        let fixed_end =
            |object: &StackObject| Some(object.size.saturating_add_signed(object.fixed_offset?));
        let mut end =
            start.saturating_add(self.objects.iter().filter_map(fixed_end).max().unwrap_or(0));
        for (index, object) in (0..).zip(&self.objects) {
            let mut address = start.wrapping_add_signed(object.fixed_offset.unwrap_or(0));
            if object.fixed_offset.is_none() {
                address = end.checked_next_multiple_of(object.alignment.max(4)).unwrap_or(u32::MAX);
                end = address.saturating_add(object.size);
            }
            set(self.addresses.plus(2 * index), address);
            set(self.addresses.plus(2 * index + 1), 0);
        }
        set(self.addresses.plus(2 * self.objects.len() as u32), start.wrapping_mul(self.scale));
        if self.moves_pointer {
            let top = end.checked_next_multiple_of(16).unwrap_or(u32::MAX).wrapping_mul(self.scale);
            set(self.stack_pointer, top);
            set(ScalarId(Reg::STACK_POINTER.first.into()), top);
        }
    }
}
