//! GPR index mode, in which M0 moves the vector operands of every vector ALU instruction.
//! The manuals speak only of VGPRs, but kernels that AMD ships index AGPRs too.
//!
//! Each such operand is copied to temporaries, the instruction runs on those, and its results are
//! copied back. So nothing else needs to know of the mode.

use wavefold_isa::{Arg, Inst, Opcode, Reg};
use wavefold_program::{Mode, Place};

use super::operands::number;
use super::{Lowered, Lowerer};
use crate::alu::Builtin;
use crate::numbering::Location::{self, Constant};
use crate::numbering::{RowId, ScalarId};
use crate::operation::{Array, Operation};

const M0: Location = Location::Scalars(ScalarId::M0);
/// The field of M0 that holds the index.
const INDEX: u64 = 0xff;
/// From here on M0 has a bit for each of three sources, and then one for the destination.
const FIRST_ENABLE: u64 = 12;
const DESTINATION: usize = 3;

/// The bit that moves a result. The swaps have their second one in the field of the first source.
fn enable_of_result(result: usize) -> usize {
    if result == 0 { DESTINATION } else { 0 }
}

/// The registers that an operand stands for, and the temporaries that hold their values.
struct Staged {
    array: Array,
    index: Location,
    rows: RowId,
    dwords: u32,
}

impl Lowerer<'_> {
    pub(super) fn set_gpr_index(&mut self, opcode: Opcode, inst: &Inst) -> Option<Lowered> {
        Some(match opcode {
            Opcode::S_SET_GPR_IDX_ON => {
                self.set_mode_field(Constant(1), Mode::GPR_INDEXING);
                self.set_index(inst).and_then(|()| self.set_enables(inst, 1))
            }
            Opcode::S_SET_GPR_IDX_MODE => self.set_enables(inst, 0),
            Opcode::S_SET_GPR_IDX_IDX => self.set_index(inst),
            Opcode::S_SET_GPR_IDX_OFF => {
                self.set_mode_field(Constant(0), Mode::GPR_INDEXING);
                Ok(())
            }
            _ => return None,
        })
    }

    fn set_enables(&mut self, inst: &Inst, source: usize) -> Lowered {
        let enables = Constant(number(inst, source)? << FIRST_ENABLE);
        self.set_m0_field(enables, 0xf << FIRST_ENABLE);
        Ok(())
    }

    fn set_index(&mut self, inst: &Inst) -> Lowered {
        self.nth(inst, 0, 1).map(|index| self.set_m0_field(index, INDEX))
    }

    fn set_m0_field(&mut self, value: Location, field: u64) {
        let sources = [M0, value, Constant(field)];
        self.scalar_operation(Builtin::MergeField, &sources, ScalarId::M0, ScalarId::DISCARD);
    }

    pub(super) fn gpr_index(&mut self) -> Location {
        self.compute_scalar(Opcode::S_AND_B32, &[M0, Constant(INDEX)]).into()
    }

    /// `value` if a bit of `bits` is set, and otherwise zero.
    fn if_bit(&mut self, value: Location, bits: Location, bit: u64) -> Location {
        let kept = self.compute_scalar(Opcode::S_BFE_I32, &[bits, Constant(1 << 16 | bit)]);
        self.scalar_operation(Opcode::S_AND_B32, &[value, kept.into()], kept, ScalarId::DISCARD);
        kept.into()
    }

    /// Lowers a vector ALU instruction at which the mode may be on.
    pub(super) fn with_indexed_operands(&mut self, place: Place, inst: &Inst) -> Lowered {
        let (index, mode) = (self.gpr_index(), self.mode());
        let index = self.if_bit(index, mode, Mode::GPR_INDEXING.ilog2().into());
        let mut indices = [None; 4];
        let mut stage = |this: &mut Self, arg: &mut Arg, enable: usize| {
            let Some(reg) = arg.reg().filter(|reg| reg.file.is_vector()) else { return Ok(None) };
            let moved = || this.if_bit(index, M0, FIRST_ENABLE + enable as u64);
            let index = *indices[enable].get_or_insert_with(moved);
            this.stage(arg, reg, index).map(Some)
        };
        let mut inst = Inst::clone(inst);
        let slots = inst.opcode.info().srcs;
        for (at, (arg, slot)) in inst.srcs.iter_mut().zip(slots).enumerate().take(DESTINATION) {
            stage(self, arg, slot.tied_to.map_or(at, |result| enable_of_result(result.into())))?;
        }
        if let Some(old) = &mut inst.old {
            stage(self, old, DESTINATION)?;
        }
        let mut results = Vec::new();
        for (at, arg) in inst.dsts.iter_mut().enumerate() {
            results.extend(stage(self, arg, enable_of_result(at))?);
        }
        self.on_named_operands(place, &inst)?;
        for Staged { array, index, rows, dwords } in results {
            let (from, lanes) = (rows.into(), ScalarId::ALL_LANES);
            self.push(Operation::WriteIndexed { array, index, from, dwords, lanes });
        }
        Ok(())
    }

    /// Has a vector operand name a copy of the registers that are `index` further on.
    fn stage(&mut self, arg: &mut Arg, reg: Reg, index: Location) -> Lowered<Staged> {
        let (array, dwords) = (self.array_around(reg)?, reg.dwords.into());
        let (rows, lanes) = (self.temporary_rows(dwords), ScalarId::ALL_LANES);
        self.temporaries.sufficed()?;
        self.push(Operation::ReadIndexed { to: rows, array: array.clone(), index, dwords, lanes });
        arg.operand = self.temporaries.as_register(rows, reg.dwords).into();
        Ok(Staged { array, index, rows, dwords })
    }
}
