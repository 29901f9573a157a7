//! The conversions of 32 values to and from 6-bit floats. Their formulas convert two at a time.

use smallvec::SmallVec;
use wavefold_isa::{Inst, Opcode, Slot};

use super::builder::Output;
use super::{Lowered, Lowerer};
use crate::meaning::Meaning;
use crate::numbering::Location::{self, Constant};
use crate::numbering::RowId;

const PAIRS: u32 = 16;
const PAIR_BITS: u32 = 12;
const PACKED_DWORDS: u32 = PAIRS * PAIR_BITS / 32;

/// Whether the first of some operands holds 32 values of six bits.
pub(super) fn starts_packed(slots: &[Slot]) -> bool {
    slots.first().is_some_and(|slot| u32::from(slot.dwords) == PACKED_DWORDS)
}

/// The dword in which a pair starts, and the bit.
fn place_of(pair: u32) -> (u32, u32) {
    (pair * PAIR_BITS / 32, pair * PAIR_BITS % 32)
}

impl Lowerer<'_> {
    fn compute_into(&mut self, rows: RowId, opcode: Opcode, sources: &[Location]) {
        self.lanewise(opcode, sources, Output::new(rows, self.exec));
    }

    /// A copy of a source, which the destination cannot overlap.
    fn nth_copied(&mut self, inst: &Inst, index: usize, dwords: u32) -> Lowered<RowId> {
        let (value, rows) = (self.nth(inst, index, dwords)?, self.temporary_rows(dwords));
        self.move_rows(rows, value, dwords, self.exec);
        Ok(rows)
    }

    pub(super) fn widen_six_bits(&mut self, inst: &Inst, meaning: Meaning) -> Lowered {
        let (packed, scale) =
            (self.nth_copied(inst, 0, PACKED_DWORDS)?, self.nth_copied(inst, 1, 1)?);
        let dwords = meaning.signature.result.dwords();
        let (results, bits) = (self.dst_rows(inst, 0, PAIRS * dwords)?, self.temporary_rows(1));
        for pair in 0..PAIRS {
            let (dword, bit) = place_of(pair);
            let [high, low] = [(dword + 1).min(PACKED_DWORDS - 1), dword].map(|at| packed.plus(at));
            let window = [high.into(), low.into(), Constant(bit.into())];
            self.compute_into(bits, Opcode::V_ALIGNBIT_B32, &window);
            self.compute_into(
                results.plus(pair * dwords),
                inst.opcode,
                &[bits.into(), scale.into()],
            );
        }
        Ok(())
    }

    pub(super) fn narrow_to_six_bits(&mut self, inst: &Inst) -> Lowered {
        let slots = inst.opcode.info().srcs;
        let dwords = |index: usize| u32::from(slots[index].dwords);
        let (values, scale) = (self.nth(inst, 0, dwords(0))?, self.nth(inst, slots.len() - 1, 1)?);
        let (others, random) = match slots.len() {
            3 if dwords(1) > 1 => (Some(self.nth(inst, 1, dwords(1))?), None),
            3 => (None, Some(self.nth_copied(inst, 1, 1)?)),
            _ => (None, None),
        };
        let (packed, bits) = (self.temporary_rows(PACKED_DWORDS), self.temporary_rows(1));
        let per_pair = dwords(0) / PAIRS;
        for pair in 0..PAIRS {
            let own = (0..per_pair).map(|at| values.plus(pair * per_pair + at));
            let rest = [others.map(|it| it.plus(pair)), random.map(Location::from), Some(scale)];
            let sources: SmallVec<[_; 4]> = own.chain(rest.into_iter().flatten()).collect();
            self.compute_into(bits, inst.opcode, &sources);
            self.append_pair(packed, pair, bits.into());
            for random in [random; 2].into_iter().flatten() {
                self.compute_into(random, Opcode::V_PRNG_B32, &[random.into()]);
            }
        }
        let result = self.dst_rows(inst, 0, PACKED_DWORDS)?;
        self.move_rows(result, packed.into(), PACKED_DWORDS, self.exec);
        Ok(())
    }

    fn append_pair(&mut self, packed: RowId, pair: u32, bits: Location) {
        let (dword, bit) = place_of(pair);
        let row = packed.plus(dword);
        let below = if bit == 0 { Constant(0) } else { row.into() };
        self.compute_into(row, Opcode::V_LSHL_OR_B32, &[bits, Constant(bit.into()), below]);
        if bit + PAIR_BITS > 32 {
            let placed = Constant((32 - bit).into());
            self.compute_into(row.plus(1), Opcode::V_LSHRREV_B32, &[placed, bits]);
        }
    }
}
