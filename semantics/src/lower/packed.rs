//! Packed instructions, which compute one formula on each half of their sources.

use wavefold_isa::{Form, Inst, Opcode, SourceModifiers as Mods, Traits, ValueType};

use super::builder::Output;
use super::operands::src;
use super::vector::Sources;
use super::{Lowered, Lowerer, not_modelled};
use crate::alu::Builtin;
use crate::meaning::Meaning;
use crate::numbering::{Location, RowId};

/// The opcode whose formula a packed one computes on the low halves, and again on the high ones.
pub(super) fn each_half(opcode: Opcode) -> Option<Opcode> {
    use Opcode as O;
    Some(match opcode {
        O::V_PK_ADD_I16 => O::V_ADD_I16,
        O::V_PK_ADD_U16 => O::V_ADD_U16,
        O::V_PK_SUB_I16 => O::V_SUB_I16,
        O::V_PK_SUB_U16 => O::V_SUB_U16,
        O::V_PK_MUL_LO_U16 => O::V_MUL_LO_U16,
        O::V_PK_MAD_I16 => O::V_MAD_I16,
        O::V_PK_MAD_U16 => O::V_MAD_U16,
        O::V_PK_LSHLREV_B16 => O::V_LSHLREV_B16,
        O::V_PK_LSHRREV_B16 => O::V_LSHRREV_B16,
        O::V_PK_ASHRREV_I16 => O::V_ASHRREV_I16,
        O::V_PK_MIN_I16 => O::V_MIN_I16,
        O::V_PK_MAX_I16 => O::V_MAX_I16,
        O::V_PK_MIN_U16 => O::V_MIN_U16,
        O::V_PK_MAX_U16 => O::V_MAX_U16,
        O::V_PK_ADD_F16 => O::V_ADD_F16,
        O::V_PK_MUL_F16 => O::V_MUL_F16,
        O::V_PK_FMA_F16 | O::V_PK_FMAC_F16 => O::V_FMA_F16,
        O::V_PK_MIN_F16 => O::V_MIN_F16,
        O::V_PK_MAX_F16 => O::V_MAX_F16,
        O::V_PK_MINIMUM3_F16 | O::V_PK_MAXIMUM3_F16 => opcode,
        O::V_PK_ADD_F32 => O::V_ADD_F32,
        O::V_PK_MUL_F32 => O::V_MUL_F32,
        O::V_PK_FMA_F32 => O::V_FMA_F32,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn packed(&mut self, inst: &Inst, meaning: Meaning) -> Lowered {
        if inst.form == Form::Sdwa {
            return Err(not_modelled(inst));
        }
        let narrow = meaning.signature.result.bits() == 16;
        let dwords = if narrow { 1 } else { 2 };
        let rows = self.dst_rows(inst, 0, dwords)?;
        let mut output = Output::new(rows, self.exec);
        let mut halves = [Sources::new(), Sources::new()];
        for index in 0..meaning.signature.present_sources().count() {
            let mut value = self.nth(inst, index, dwords)?;
            if let (Form::Dpp(dpp), 0) = (inst.form, index) {
                (value, output.mask) = self.permute(value, dwords, dpp)?;
            }
            for (high, sources) in [false, true].into_iter().zip(&mut halves) {
                sources.push(self.packed_half(
                    inst,
                    src(inst, index)?.modifiers,
                    value,
                    narrow,
                    high,
                ));
            }
        }
        self.start_from_old(inst, rows, dwords, matches!(inst.form, Form::Dpp(_)))?;
        let reads = |half: usize, row: RowId| halves[half].contains(&Location::Rows(row));
        let order = if reads(1, rows) { [1, 0] } else { [0, 1] };
        let in_place = !(narrow || reads(1, rows) && reads(0, rows.plus(1)));
        let results = if in_place { rows } else { self.temporary_rows(2) };
        for half in order {
            self.evaluate(
                inst,
                meaning,
                &halves[half],
                Output { rows: results.plus(half as u32), ..output },
            );
        }
        if narrow {
            self.lanewise(
                Builtin::JoinHalves,
                &[Location::Rows(results), Location::Rows(results.plus(1))],
                output,
            );
        } else {
            self.move_rows(rows, Location::Rows(results), 2, output.mask);
        }
        Ok(())
    }

    /// What the low or the high result of a packed instruction takes from a source.
    fn packed_half(
        &mut self,
        inst: &Inst,
        modifiers: Mods,
        value: Location,
        narrow: bool,
        high: bool,
    ) -> Location {
        let (takes_high, negates) = match high {
            false => (modifiers.contains(Mods::OP_SEL), Mods::NEG),
            true if inst.opcode.has(Traits::OP_SEL_HI) => {
                (modifiers.contains(Mods::OP_SEL_HI), Mods::NEG_HI)
            }
            true => (true, Mods::NEG),
        };
        let (half, ty) = match narrow {
            true => (self.half(value, takes_high), ValueType::F16),
            false => (value.plus(takes_high.into()), ValueType::F32),
        };
        let negation = if modifiers.contains(negates) { Mods::NEG } else { Mods::empty() };
        self.with_sign(half, ty, negation | modifiers & Mods::ABS)
    }

    /// `v_pk_mov_b32`: the low result comes from the first source, the high one from the second.
    pub(super) fn packed_move(&mut self, inst: &Inst) -> Lowered {
        let (rows, pair) = (self.dst_rows(inst, 0, 2)?, self.temporary_rows(2));
        for index in 0..2 {
            let value = self.nth(inst, index, 2)?;
            let half = self.packed_half(inst, src(inst, index)?.modifiers, value, false, false);
            self.move_rows(pair.plus(index as u32), half, 1, self.exec);
        }
        self.move_rows(rows, Location::Rows(pair), 2, self.exec);
        Ok(())
    }
}
