//! The registers that each wave of a kernel starts with.

use std::ops::Range;

use wavefold_isa::{Reg, RegFile};
use wavefold_program::{EntryRegister, EntryValue, Mode};

use super::{Dispatch, StackSetup};
use crate::machine::{Location, RowId, ScalarId, Wave};
use crate::memory::{Descriptor, address};
use crate::{Executable, Lanes, WaveId};

const TRAP_TEMPORARIES: Range<u32> = 108..124;

/// Everything about the start of a wave that is the same in every work-group.
pub(crate) struct WaveStarter {
    waves: Vec<WaveTemplate>,
    scalars: Vec<(ScalarId, u32)>,
    group_ids: Vec<(ScalarId, usize)>,
    group_info: Option<ScalarId>,
    wave_number: Option<ScalarId>,
    mode: Mode,
    stack: Range<u32>,
}

struct WaveTemplate {
    exec: u64,
    item_ids: Vec<(RowId, Lanes)>,
}

impl WaveStarter {
    pub(crate) fn new(executable: &Executable<'_>, dispatch: &Dispatch) -> WaveStarter {
        let (function, stack) = (executable.functions[0], StackSetup::for_kernel(executable));
        let items: u32 = dispatch.block.iter().product();
        let template = |first: u32| WaveTemplate {
            exec: !0 >> (64 - (items - first).min(64)),
            item_ids: Vec::new(),
        };
        let mut starter = WaveStarter {
            waves: (0..items).step_by(64).map(template).collect(),
            scalars: Vec::new(),
            group_ids: Vec::new(),
            group_info: None,
            wave_number: None,
            mode: function.mode,
            stack: stack.extent,
        };
        let locate = |reg: Reg| executable.code.storage.locate(0, reg);
        for (reg, value) in stack.registers {
            if let Some(Location::Scalars(scalar)) = locate(reg) {
                starter.scalars.push((scalar, value));
            }
        }
        for entry in &function.entry_registers {
            match (locate(entry.reg), entry.value) {
                (Some(Location::Rows(row)), EntryValue::ItemId(axis)) => {
                    starter.add_item_id(row, axis, entry.shift, dispatch.block)
                }
                (Some(Location::Scalars(scalar)), EntryValue::GroupId(axis)) => {
                    starter.group_ids.push((scalar, usize::from(axis % 3)))
                }
                (Some(Location::Scalars(scalar)), EntryValue::GroupInfo) => {
                    starter.group_info = Some(scalar)
                }
                (Some(Location::Scalars(first)), _) => {
                    let dwords = (0..entry.reg.dwords.into()).map(|dword| {
                        (
                            first.plus(dword),
                            uniform_dword(entry, dword, dispatch, starter.stack.end),
                        )
                    });
                    starter.scalars.extend(dwords.collect::<Vec<_>>());
                }
                _ => {}
            }
        }
        if executable.program.target.has_ids_in_trap_temporaries()
            && reads_trap_temporaries(executable)
        {
            starter.fill_trap_temporaries();
        }
        starter
    }

    fn fill_trap_temporaries(&mut self) {
        let ttmp = |number: u32| ScalarId(TRAP_TEMPORARIES.start + number);
        let packet = [address::DISPATCH_PACKET as u32, (address::DISPATCH_PACKET >> 32) as u32];
        self.scalars.extend([
            (ttmp(4), 0),
            (ttmp(5), 0),
            (ttmp(6), packet[0]),
            (ttmp(7), packet[1]),
        ]);
        self.group_ids.extend([(ttmp(8), 0), (ttmp(9), 1), (ttmp(10), 2)]);
        self.wave_number = Some(ttmp(11));
    }

    fn add_item_id(&mut self, row: RowId, axis: u8, shift: u8, block: [u32; 3]) {
        let axis = usize::from(axis % 3);
        let stride: u32 = block[..axis].iter().product();
        for (first, wave) in (0u32..).step_by(64).zip(&mut self.waves) {
            let known = wave.item_ids.iter().position(|&(known, _)| known == row);
            let at = known.unwrap_or_else(|| {
                wave.item_ids.push((row, [0; 64]));
                wave.item_ids.len() - 1
            });
            for (item, id) in (first..).zip(&mut wave.item_ids[at].1) {
                *id |= (item / stride % block[axis]) << (shift % 32);
            }
        }
    }

    pub(crate) fn wave_count(&self) -> u32 {
        self.waves.len() as u32
    }

    #[inline]
    pub(crate) fn start(&self, wave: &mut Wave, id: WaveId) {
        (wave.id, wave.mode, wave.stack.extent) = (id, self.mode, self.stack.clone());
        let (registers, template) = (&mut wave.registers, &self.waves[id.wave as usize]);
        registers.set_pair(ScalarId::EXEC, template.exec);
        for &(scalar, value) in &self.scalars {
            registers.set_scalar(scalar, value);
        }
        for &(scalar, axis) in &self.group_ids {
            registers.set_scalar(scalar, id.group[axis]);
        }
        if let Some(scalar) = self.group_info {
            registers.set_scalar(
                scalar,
                u32::from(id.wave == 0) << 31 | id.wave << 6 | self.wave_count(),
            );
        }
        if let Some(scalar) = self.wave_number {
            registers.set_scalar(scalar, id.wave);
        }
        for (row, ids) in &template.item_ids {
            *registers.row_mut(*row) = *ids;
        }
    }
}

impl Executable<'_> {
    /// The registers that hold something when a kernel starts, besides EXEC.
    pub(crate) fn filled_on_entry(&self) -> Vec<Reg> {
        let stack = StackSetup::for_kernel(self).registers.into_iter().map(|(reg, _)| reg);
        let listed = self.functions[0].entry_registers.iter().map(|entry| entry.reg);
        let target = self.program.target;
        let ids = Reg::sgpr(TRAP_TEMPORARIES.start as u16 + 4, 8);
        let ids = target.has_ids_in_trap_temporaries().then_some(ids);
        let scratch = target.has_architected_flat_scratch().then_some(Reg::FLAT_SCRATCH);
        stack.chain(listed).chain(ids).chain(scratch).collect()
    }
}

fn reads_trap_temporaries(executable: &Executable<'_>) -> bool {
    let insts = executable.functions.iter().flat_map(|function| function.insts());
    insts.flat_map(|(_, inst)| &inst.srcs).filter_map(|src| src.reg()).any(|reg| {
        let is_scalar = reg.virtual_id.is_none() && reg.file == RegFile::Sgpr;
        is_scalar && TRAP_TEMPORARIES.contains(&reg.first.into())
    })
}

/// A dword of an entry value that is the same for every wave. Each wave has scratch to itself, so
/// its offset there is zero.
fn uniform_dword(entry: &EntryRegister, dword: u32, dispatch: &Dispatch, stack_bytes: u32) -> u32 {
    let pair = match entry.value {
        EntryValue::PrivateSegmentBuffer => return Descriptor::SCRATCH.0[dword as usize % 4],
        EntryValue::PreloadedArguments(offset) => {
            let bytes = dispatch.arguments.get(offset as usize + 4 * dword as usize..);
            return bytes
                .and_then(|bytes| bytes.first_chunk())
                .map_or(0, |&bytes| u32::from_le_bytes(bytes));
        }
        EntryValue::DispatchPointer => address::DISPATCH_PACKET,
        EntryValue::QueuePointer => address::QUEUE,
        EntryValue::KernargPointer => address::KERNEL_ARGUMENTS,
        EntryValue::ImplicitArgPointer => {
            address::KERNEL_ARGUMENTS + u64::from(dispatch.hidden_offset)
        }
        EntryValue::PrivateSegmentSize => stack_bytes.into(),
        _ => 0,
    };
    pair.checked_shr(32 * dword).unwrap_or(0) as u32
}
