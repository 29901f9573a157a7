//! Instructions that move data between lanes, and DPP.

use wavefold_isa::{Dpp, Inst, Opcode, RegFlags};

use super::operands::dst;
use super::{Lowered, Lowerer};
use crate::lanes::{LanePattern, dpp_source};
use crate::numbering::{Location, ScalarId};
use crate::operation::{LaneChoice, Operation};

/// A mask of the lanes for which `holds` does.
fn lanes_with(holds: impl Fn(usize) -> bool) -> Location {
    Location::Constant((0..64).rfold(0, |mask, lane| mask << 1 | u64::from(holds(lane))))
}

impl Lowerer<'_> {
    pub(super) fn across_lanes(&mut self, opcode: Opcode, inst: &Inst) -> Option<Lowered> {
        Some(match opcode {
            Opcode::V_READFIRSTLANE_B32 => self.read_lane(inst, LaneChoice::FirstOf(self.exec)),
            Opcode::V_READLANE_B32 => self
                .nth_uniform(inst, 1, 1)
                .and_then(|lane| self.read_lane(inst, LaneChoice::Numbered(lane))),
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
    pub(super) fn first_lane(&mut self, to: ScalarId, from: Location, dwords: u32) {
        self.push(Operation::ReadLane { to, from, dwords, lane: LaneChoice::FirstOf(self.exec) });
    }

    fn read_lane(&mut self, inst: &Inst, lane: LaneChoice) -> Lowered {
        let from = self.nth(inst, 0, 1)?;
        self.with_scalar_dst(dst(inst, 0)?, 1, |this, to| {
            this.push(Operation::ReadLane { to, from, dwords: 1, lane });
            Ok(())
        })
    }

    fn write_lane(&mut self, inst: &Inst) -> Lowered {
        let (from, lane) = (self.nth_uniform(inst, 0, 1)?, self.nth_uniform(inst, 1, 1)?);
        let to = self.dst_rows(inst, 0, 1)?;
        if let Some(old) =
            inst.old.filter(|old| !old.flags.contains(RegFlags::UNDEF)).and_then(|old| old.reg())
        {
            let old = self.register(old)?;
            self.move_rows(to, old, 1, ScalarId::ALL_LANES);
        }
        self.push(Operation::WriteLane { to, from, lane });
        Ok(())
    }

    /// What each lane finds in its source among `lanes`, and the lanes that have such a source.
    fn shuffle(
        &mut self,
        from: Location,
        dwords: u32,
        pattern: LanePattern,
        lanes: ScalarId,
    ) -> (Location, ScalarId) {
        let (to, fed) = (self.temporary_rows(dwords), self.temporary_scalars(2));
        self.push(Operation::Shuffle { to, from, dwords, pattern, lanes, fed });
        (to.into(), fed)
    }

    /// A DPP source, and the lanes that are written. An inactive source lane counts as none, as
    /// LLVM and ACO have it.
    pub(super) fn permute(
        &mut self,
        value: Location,
        dwords: u32,
        dpp: Dpp,
    ) -> Lowered<(Location, ScalarId)> {
        dpp_source(dpp.control, 0)
            .ok_or_else(|| format!("the DPP control {:?} is not modelled", dpp.control))?;
        let (value, fed) = self.shuffle(value, dwords, LanePattern::Dpp(dpp.control), self.exec);
        let enabled = lanes_with(|lane| {
            dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0
        });
        let limits = [
            Some(enabled).filter(|&lanes| lanes != Location::Constant(!0)),
            Some(fed.into()).filter(|_| !dpp.bound_ctrl),
        ];
        let written = limits.into_iter().flatten().fold(self.exec, |lanes, limit| {
            self.compute_scalar(Opcode::S_AND_B64, &[lanes.into(), limit])
        });
        Ok((value, written))
    }

    /// The upper `span` lanes of each pair of spans in the first register trade places with the
    /// lower ones of the second. `fi` and `bound_ctrl` treat an inactive partner as they do in DPP.
    fn swap_rows(&mut self, inst: &Inst, span: u8) -> Lowered {
        let (first, second) = (self.nth(inst, 0, 1)?, self.nth(inst, 1, 1)?);
        let partners = if inst.modifiers.fetch_inactive { ScalarId::ALL_LANES } else { self.exec };
        let [from_first, from_second] = [[first, second], [second, first]].map(|[value, kept]| {
            match self.shuffle(value, 1, LanePattern::Xor(span), partners) {
                (moved, _) if inst.modifiers.bound_ctrl => moved,
                (moved, fed) => self.compute(Opcode::V_CNDMASK_B32, &[kept, moved, fed.into()]),
            }
        });
        let upper = lanes_with(|lane| lane & usize::from(span) != 0);
        let results = [[first, from_second, upper], [from_first, second, upper]]
            .map(|sources| self.compute(Opcode::V_CNDMASK_B32, &sources));
        for (index, result) in results.into_iter().enumerate() {
            let to = self.dst_rows(inst, index, 1)?;
            self.move_rows(to, result, 1, self.exec);
        }
        Ok(())
    }

    /// The LDS instructions that use its crossbar but not its memory.
    pub(super) fn crossbar(&mut self, inst: &Inst) -> Option<Lowered> {
        let moved = match inst.opcode {
            Opcode::DS_SWIZZLE_B32 => self.nth(inst, 0, 1).map(|from| {
                let pattern = LanePattern::Swizzle(inst.modifiers.offset as u16);
                self.shuffle(from, 1, pattern, self.exec).0
            }),
            Opcode::DS_BPERMUTE_B32 | Opcode::DS_PERMUTE_B32 => self.permute_by_address(inst),
            _ => return None,
        };
        Some(moved.and_then(|moved| {
            let to = self.dst_rows(inst, 0, 1)?;
            self.move_rows(to, moved, 1, self.exec);
            Ok(())
        }))
    }

    fn permute_by_address(&mut self, inst: &Inst) -> Lowered<Location> {
        let (mut addresses, from) = (self.nth(inst, 0, 1)?, self.nth(inst, 1, 1)?);
        if inst.modifiers.offset != 0 {
            let offset = Location::Constant(inst.modifiers.offset.cast_unsigned().into());
            addresses = self.compute(Opcode::V_ADD_U32, &[addresses, offset]);
        }
        let (to, lanes) = (self.temporary_rows(1), self.exec);
        self.push(match inst.opcode {
            Opcode::DS_BPERMUTE_B32 => Operation::Gather { to, from, addresses, lanes },
            _ => Operation::Scatter { to, from, addresses, lanes },
        });
        Ok(to.into())
    }
}
