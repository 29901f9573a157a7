//! Instructions that move data between lanes.

use std::array::from_fn;

use wavefold_isa::{Inst, Opcode, RegFlags};

use super::operands::dst;
use super::{Lowered, Lowerer};
use crate::Lanes;
use crate::machine::{Location, RowId, ScalarId, each_lane};

impl Lowerer<'_> {
    pub(super) fn across_lanes(&mut self, opcode: Opcode, inst: &Inst) -> Option<Lowered> {
        Some(match opcode {
            Opcode::V_READFIRSTLANE_B32 => self.read_first_lane(inst),
            Opcode::V_READLANE_B32 => self.read_lane(inst),
            Opcode::V_WRITELANE_B32 => self.write_lane(inst),
            Opcode::V_PERMLANE16_SWAP_B32 => self.swap_rows(inst, 16),
            Opcode::V_PERMLANE32_SWAP_B32 => self.swap_rows(inst, 32),
            Opcode::V_SWAP_B32 => self.swap(inst),
            Opcode::V_PK_MOV_B32 => self.packed_move(inst),
            Opcode::V_NOP | Opcode::V_CLREXCP => Ok(()),
            _ => return None,
        })
    }

    /// Copies the first active lane, or lane 0 if there is none.
    pub(super) fn first_lane(&mut self, to: ScalarId, from: RowId, dwords: u32) {
        self.effect(move |core, exec| {
            let registers = &mut core.wave.registers;
            for dword in 0..dwords {
                let value = registers.row(from.plus(dword))[exec.trailing_zeros() as usize % 64];
                registers.set_scalar(to.plus(dword), value);
            }
        });
    }

    fn read_first_lane(&mut self, inst: &Inst) -> Lowered {
        let from = self.nth_rows(inst, 0, 1)?;
        self.with_scalar_dst(dst(inst, 0)?, 1, |this, to| {
            this.first_lane(to, from, 1);
            Ok(())
        })
    }

    fn read_lane(&mut self, inst: &Inst) -> Lowered {
        let (from, lane) = (self.nth_rows(inst, 0, 1)?, self.nth_scalars(inst, 1, 1)?);
        self.with_scalar_dst(dst(inst, 0)?, 1, |this, to| {
            this.effect(move |core, _| {
                let registers = &mut core.wave.registers;
                registers.set_scalar(to, registers.row(from)[registers.scalar(lane) as usize % 64]);
            });
            Ok(())
        })
    }

    fn write_lane(&mut self, inst: &Inst) -> Lowered {
        let (value, lane) = (self.nth_scalars(inst, 0, 1)?, self.nth_scalars(inst, 1, 1)?);
        let to = self.dst_rows(inst, 0, 1)?;
        if let Some(old) =
            inst.old.filter(|old| !old.flags.contains(RegFlags::UNDEF)).and_then(|old| old.reg())
        {
            let old = self.register(old)?;
            self.move_rows(to, old, 1, ScalarId::ALL_LANES);
        }
        self.effect(move |core, _| {
            let registers = &mut core.wave.registers;
            let (lane, value) = (registers.scalar(lane) as usize % 64, registers.scalar(value));
            registers.row_mut(to)[lane] = value;
        });
        Ok(())
    }

    /// The upper `span` lanes of each pair of spans in the first register trade places with the
    /// lower ones of the second.
    fn swap_rows(&mut self, inst: &Inst, span: usize) -> Lowered {
        let (first, second) = (self.nth_rows(inst, 0, 1)?, self.nth_rows(inst, 1, 1)?);
        let results = self.temporary_rows(2);
        self.effect(move |core, _| {
            let registers = &mut core.wave.registers;
            let (a, b) = (*registers.row(first), *registers.row(second));
            *registers.row_mut(results) =
                from_fn(|lane| if lane & span == 0 { a[lane] } else { b[lane - span] });
            *registers.row_mut(results.plus(1)) =
                from_fn(|lane| if lane & span == 0 { a[lane + span] } else { b[lane] });
        });
        for index in 0..2 {
            let to = self.dst_rows(inst, index, 1)?;
            self.move_rows(to, Location::Rows(results.plus(index as u32)), 1, self.exec);
        }
        Ok(())
    }

    /// The LDS instructions that use its crossbar but not its memory.
    pub(super) fn crossbar(&mut self, inst: &Inst) -> Option<Lowered> {
        let offset = inst.modifiers.offset as u32;
        let lane_at = move |address: u32| (address.wrapping_add(offset) / 4 % 64) as usize;
        let if_active = |data: &Lanes, exec: u64, lane: usize| {
            if exec >> lane & 1 != 0 { data[lane] } else { 0 }
        };
        Some(match inst.opcode {
            Opcode::DS_SWIZZLE_B32 => {
                let sources: [usize; 64] = from_fn(|lane| swizzled(offset as usize, lane));
                self.shuffle(inst, 0, move |_, data, exec| {
                    sources.map(|source| if_active(data, exec, source))
                })
            }
            Opcode::DS_BPERMUTE_B32 => self.shuffle(inst, 1, move |addresses, data, exec| {
                addresses.map(|address| if_active(data, exec, lane_at(address)))
            }),
            Opcode::DS_PERMUTE_B32 => self.shuffle(inst, 1, move |addresses, data, exec| {
                let mut sent = [0; 64];
                each_lane(exec).for_each(|lane| sent[lane_at(addresses[lane])] = data[lane]);
                sent
            }),
            _ => return None,
        })
    }

    fn shuffle(
        &mut self,
        inst: &Inst,
        data: usize,
        shuffle: impl Fn(&Lanes, &Lanes, u64) -> Lanes + Send + Sync + 'static,
    ) -> Lowered {
        let (addresses, data) = (self.nth_rows(inst, 0, 1)?, self.nth_rows(inst, data, 1)?);
        let (to, result) = (self.dst_rows(inst, 0, 1)?, self.temporary_rows(1));
        self.effect(move |core, exec| {
            let registers = &mut core.wave.registers;
            *registers.row_mut(result) =
                shuffle(registers.row(addresses), registers.row(data), exec);
        });
        self.move_rows(to, Location::Rows(result), 1, self.exec);
        Ok(())
    }
}

/// The lane that `ds_swizzle_b32` reads.
fn swizzled(pattern: usize, lane: usize) -> usize {
    let (mask, within) = (pattern & 31, lane & 31);
    let source = match pattern {
        0xe000.. => {
            usize::from((within as u8).reverse_bits() >> 3) >> mask.count_ones() | within & mask
        }
        0xc000.. => {
            let by = pattern >> 5 & 31;
            let rotated = if pattern & 0x400 == 0 { within + by } else { within + 32 - by };
            within & mask | rotated & !mask
        }
        0x8000.. => within & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (within & mask | pattern >> 5) ^ pattern >> 10,
    };
    lane & 32 | source & 31
}
