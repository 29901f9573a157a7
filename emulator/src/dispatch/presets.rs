//! What registers hold when code starts, as plain data.

use std::ops::Range;

use wavefold_isa::{Reg, RegFile};
use wavefold_program::{EntryRegister, EntryValue};
use wavefold_semantics::memory::Descriptor;

use crate::executable::Executable;
use crate::stack_setup::StackSetup;
use crate::state::address;

const TRAP_TEMPORARIES: Range<u16> = 108..124;

/// What one dword holds when a wave of a kernel starts. An axis is 0 for X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// The same bits in every launch.
    Constant(u32),
    /// The dword of the kernel's arguments at this offset.
    Argument(u32),
    /// The low half of the address of the hidden arguments.
    HiddenArguments,
    /// The work-group's position on an axis.
    GroupId(u8),
    /// The number of waves in the work-group, and this one's position.
    GroupInfo,
    /// The wave's position in its work-group.
    WaveNumber,
    /// The work-item's position. Several may share a register.
    ItemId {
        /// The axis.
        axis: u8,
        /// Its lowest bit.
        shift: u8,
    },
}

impl Executable<'_> {
    /// Where a kernel's arguments are.
    pub const ARGUMENTS_ADDRESS: u64 = address::KERNEL_ARGUMENTS;
    /// Where its dispatch packet is.
    pub const PACKET_ADDRESS: u64 = address::DISPATCH_PACKET;
    /// Where machine code that nothing has called returns to.
    pub const RETURN_ADDRESS: u64 = address::CALLER;
    /// The buffer descriptor of scratch.
    pub const SCRATCH_DESCRIPTOR: [u32; 4] = Descriptor::SCRATCH.0;

    /// The SGPRs that [`Start::Function`](crate::Start::Function) gives a value itself.
    pub fn function_presets(&self) -> &[(Reg, u32)] {
        &self.function_stack().registers
    }

    /// Each dword that holds something when a kernel starts, besides EXEC. A later one overrides.
    pub fn kernel_presets(&self) -> Vec<(Reg, Preset)> {
        let stack = StackSetup::for_kernel(self.program, self.functions[0]);
        let mut presets: Vec<_> =
            stack.registers.iter().map(|&(reg, value)| (reg, Preset::Constant(value))).collect();
        for entry in &self.functions[0].entry_registers {
            let values = (0..).map(|dword| preset(entry, dword, stack.extent.end));
            presets.extend(entry.reg.each_dword().zip(values));
        }
        if self.program.target.has_ids_in_trap_temporaries() && self.reads_trap_temporaries() {
            let packet = address::DISPATCH_PACKET;
            let constants = [0, 0, packet as u32, (packet >> 32) as u32].map(Preset::Constant);
            let ids = [0, 1, 2].map(Preset::GroupId).into_iter().chain([Preset::WaveNumber]);
            let registers = Reg::sgpr(TRAP_TEMPORARIES.start + 4, 8).each_dword();
            presets.extend(registers.zip(constants.into_iter().chain(ids)));
        }
        presets
    }

    /// The registers that hold something when a kernel starts, besides EXEC.
    pub(crate) fn filled_on_entry(&self) -> Vec<Reg> {
        let scratch = self.program.target.has_architected_flat_scratch();
        let presets = self.kernel_presets().into_iter().map(|(reg, _)| reg);
        presets.chain(scratch.then_some(Reg::FLAT_SCRATCH)).collect()
    }

    fn reads_trap_temporaries(&self) -> bool {
        let insts = self.functions.iter().flat_map(|function| function.insts());
        insts.flat_map(|(_, inst)| &inst.srcs).filter_map(|src| src.reg()).any(|reg| {
            let is_scalar = reg.virtual_id.is_none() && reg.file == RegFile::Sgpr;
            is_scalar && TRAP_TEMPORARIES.contains(&reg.first)
        })
    }
}

/// Each wave has scratch to itself, so its offset there is zero.
fn preset(entry: &EntryRegister, dword: u32, stack_bytes: u32) -> Preset {
    let pair = match entry.value {
        EntryValue::ItemId(axis) => return Preset::ItemId { axis: axis % 3, shift: entry.shift },
        EntryValue::GroupId(axis) => return Preset::GroupId(axis % 3),
        EntryValue::GroupInfo => return Preset::GroupInfo,
        EntryValue::PreloadedArguments(offset) => {
            return Preset::Argument(offset.saturating_add(4 * dword));
        }
        EntryValue::PrivateSegmentBuffer => {
            return Preset::Constant(Descriptor::SCRATCH.0[dword as usize % 4]);
        }
        EntryValue::ImplicitArgPointer if dword == 0 => return Preset::HiddenArguments,
        EntryValue::KernargPointer | EntryValue::ImplicitArgPointer => address::KERNEL_ARGUMENTS,
        EntryValue::DispatchPointer => address::DISPATCH_PACKET,
        EntryValue::QueuePointer => address::QUEUE,
        EntryValue::PrivateSegmentSize => stack_bytes.into(),
        _ => 0,
    };
    Preset::Constant(pair.checked_shr(32 * dword).unwrap_or(0) as u32)
}
