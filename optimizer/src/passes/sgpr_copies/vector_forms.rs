//! What the VALU does in place of each scalar instruction.

use wavefold_isa::{Condition, Format, Inst, Opcode as O, Operand, Reg, SpecialSource, ValueType};

use super::code::{Code, number};

/// The vector code for a scalar instruction.
pub(super) struct Lowered {
    pub value: Option<Reg>,
    pub scc: Scc,
}

/// How to get what the instruction would have put in SCC. It is computed only if it is read.
pub(super) enum Scc {
    NonZero,
    Mask(Reg),
    Compare(Condition, ValueType, [Operand; 2]),
    /// The signed overflow of `a + b`, or of `a - b`.
    Overflow {
        subtracts: bool,
        sources: [Operand; 2],
    },
    Unknown,
}

impl Scc {
    pub fn into_mask(self, code: &mut Code<'_>, value: Option<Reg>) -> Option<Reg> {
        let (condition, ty, sources) = match self {
            Scc::Mask(mask) => return Some(mask),
            Scc::Unknown => return None,
            Scc::Compare(condition, ty, sources) => (condition, ty, sources),
            Scc::NonZero => {
                let ty = if value?.dwords == 1 { ValueType::I32 } else { ValueType::U64 };
                (Condition::LESS | Condition::GREATER, ty, [number(0), value?.into()])
            }
            Scc::Overflow { subtracts, sources: [a, b] } => {
                let turned = code.op(O::V_XOR_B32, [value?.into(), a]);
                let could = code.op(O::V_XOR_B32, [if subtracts { a } else { value?.into() }, b]);
                let both = code.op(O::V_AND_B32, [turned, could]);
                (Condition::LESS | Condition::SIGNED, ValueType::I32, [both, number(0)])
            }
        };
        let compare = O::all(code.editor.target()).find(|opcode| {
            let info = opcode.info();
            info.format == Format::Vopc
                && info.condition == Some(condition)
                && info.srcs[0].ty == ty
                && opcode.is_pure_alu()
        })?;
        code.op(compare, sources).reg()
    }
}

/// Emits the vector code for `inst`. `condition` is the lane mask for the SCC that it reads.
pub(super) fn lower(code: &mut Code<'_>, inst: &Inst, condition: Option<Reg>) -> Option<Lowered> {
    let info = inst.opcode.info();
    let mut sources = [Operand::Off; 2];
    for (source, (arg, slot)) in sources.iter_mut().zip(inst.srcs.iter().zip(info.srcs)) {
        *source = match arg.operand {
            Operand::Number(field) if slot.field.is_some() => number(field as i32),
            // What a literal supplies to 64 bits depends on the operand that reads it.
            Operand::Literal(_) | Operand::Number(_) if slot.dwords == 2 => {
                code.in_vgprs(arg.operand, slot.ty).into()
            }
            Operand::Reg(reg) if reg.virtual_id.is_none() && reg.dwords <= 2 => {
                code.in_vgprs(arg.operand, slot.ty).into()
            }
            Operand::Special(SpecialSource::Scc) if inst.opcode != O::COPY => return None,
            operand => operand,
        };
    }
    if let Some(condition) = info.condition {
        return Some(Lowered {
            value: None,
            scc: Scc::Compare(condition, info.srcs[0].ty, sources),
        });
    }
    let (value, scc) = selection(code, inst, sources, condition)
        .or_else(|| arithmetic(code, inst.opcode, sources, condition))
        .or_else(|| Some((bitwise(code, inst, sources)?, Scc::NonZero)))
        .or_else(|| Some((shifts(code, inst.opcode, sources)?, Scc::NonZero)))
        .or_else(|| Some((fields(code, inst.opcode, sources)?, Scc::NonZero)))
        .or_else(|| Some((counts(code, inst.opcode, sources)?, Scc::NonZero)))
        .or_else(|| bit_test(code, inst.opcode, sources))?;
    let ty = info.dsts.first().map_or(ValueType::I32, |slot| slot.ty);
    Some(Lowered { value: (value != Operand::Off).then(|| code.in_vgprs(value, ty)), scc })
}

/// The low and the high dword of a 64-bit source.
fn halves(source: Operand) -> Option<[Operand; 2]> {
    match source.reg() {
        Some(pair) => Some([0, 1].map(|half| pair.part(half, 1).into())),
        None => source
            .constant_bits(ValueType::U64)
            .map(|bits| [bits, bits >> 32].map(|half| number(half as i32))),
    }
}

/// Applies a 32-bit operation to the sources, or to their low and their high halves.
fn by_dword(
    code: &mut Code<'_>,
    inst: &Inst,
    [a, b]: [Operand; 2],
    operation: impl Fn(&mut Code<'_>, Operand, Operand) -> Operand,
) -> Option<Operand> {
    if inst.dsts.first()?.reg()?.dwords == 1 {
        return Some(operation(code, a, b));
    }
    let (a, b) = (halves(a)?, halves(b).or((b == Operand::Off).then_some([b; 2]))?);
    let results = [0, 1].map(|half| operation(code, a[half], b[half]));
    Some(code.join(results))
}

fn selection(
    code: &mut Code<'_>,
    inst: &Inst,
    sources: [Operand; 2],
    condition: Option<Reg>,
) -> Option<(Operand, Scc)> {
    let choices = match (inst.opcode, condition) {
        (O::COPY | O::S_MOV_B32 | O::S_MOV_B64, None) => return Some((sources[0], Scc::Unknown)),
        // A copy of SCC is a lane mask, or else the number 1.
        (O::COPY, Some(_)) => {
            [number(if inst.dsts[0].reg()?.dwords == 1 { 1 } else { -1 }), number(0)]
        }
        (O::S_CSELECT_B32 | O::S_CSELECT_B64, _) => sources,
        _ => return None,
    };
    let mask = condition?.into();
    let select = |code: &mut Code<'_>, set, clear| code.op(O::V_CNDMASK_B32, [clear, set, mask]);
    Some((by_dword(code, inst, choices, select)?, Scc::Unknown))
}

fn arithmetic(
    code: &mut Code<'_>,
    opcode: O,
    [a, b]: [Operand; 2],
    carry: Option<Reg>,
) -> Option<(Operand, Scc)> {
    let carried = |results: &[Reg]| (results[0].into(), Scc::Mask(results[1]));
    let chosen = |condition| Scc::Compare(condition, ValueType::I32, [a, b]);
    let ties = if code.editor.target().scalar_max_takes_first_on_ties() {
        Condition::EQUAL
    } else {
        Condition::empty()
    };
    let (less, greater, signed) = (Condition::LESS, Condition::GREATER | ties, Condition::SIGNED);
    let mut shift_and_add = |count| {
        let shifted = code.op(O::V_LSHLREV_B32, [number(count), a]);
        (code.add(false, [shifted, b]), Scc::Unknown)
    };
    Some(match opcode {
        O::S_LSHL1_ADD_U32 => shift_and_add(1),
        O::S_LSHL2_ADD_U32 => shift_and_add(2),
        O::S_LSHL3_ADD_U32 => shift_and_add(3),
        O::S_LSHL4_ADD_U32 => shift_and_add(4),
        O::S_ADD_U32 => carried(&code.op_with_carry(O::V_ADD_CO_U32, [a, b])),
        O::S_SUB_U32 => carried(&code.op_with_carry(O::V_SUB_CO_U32, [a, b])),
        O::S_ADDC_U32 => carried(&code.op_with_carry(O::V_ADDC_U32, [a, b, carry?.into()])),
        O::S_SUBB_U32 => carried(&code.op_with_carry(O::V_SUBB_U32, [a, b, carry?.into()])),
        O::S_ADD_I32 | O::S_ADDK_I32 | O::S_SUB_I32 => {
            let subtracts = opcode == O::S_SUB_I32;
            (code.add(subtracts, [a, b]), Scc::Overflow { subtracts, sources: [a, b] })
        }
        O::S_ADD_U64_PSEUDO | O::S_SUB_U64_PSEUDO => {
            let adds = opcode == O::S_ADD_U64_PSEUDO;
            let ([a_low, a_high], [b_low, b_high]) = (halves(a)?, halves(b)?);
            let low = code.op_with_carry(
                if adds { O::V_ADD_CO_U32 } else { O::V_SUB_CO_U32 },
                [a_low, b_low],
            );
            let high = code.op_with_carry(
                if adds { O::V_ADDC_U32 } else { O::V_SUBB_U32 },
                [a_high, b_high, low[1].into()],
            );
            (code.join([low[0].into(), high[0].into()]), Scc::Mask(high[1]))
        }
        O::S_MUL_I32 | O::S_MULK_I32 => (code.op(O::V_MUL_LO_U32, [a, b]), Scc::Unknown),
        O::S_MUL_HI_U32 => (code.op(O::V_MUL_HI_U32, [a, b]), Scc::Unknown),
        O::S_MUL_HI_I32 => (code.op(O::V_MUL_HI_I32, [a, b]), Scc::Unknown),
        O::S_MIN_I32 => (code.op(O::V_MIN_I32, [a, b]), chosen(less | signed)),
        O::S_MIN_U32 => (code.op(O::V_MIN_U32, [a, b]), chosen(less)),
        O::S_MAX_I32 => (code.op(O::V_MAX_I32, [a, b]), chosen(greater | signed)),
        O::S_MAX_U32 => (code.op(O::V_MAX_U32, [a, b]), chosen(greater)),
        O::S_ABS_I32 | O::S_ABSDIFF_I32 => {
            let value = if opcode == O::S_ABS_I32 { a } else { code.add(true, [a, b]) };
            let negated = code.add(true, [number(0), value]);
            (code.op(O::V_MAX_I32, [value, negated]), Scc::NonZero)
        }
        _ => return None,
    })
}

fn bitwise(code: &mut Code<'_>, inst: &Inst, sources: [Operand; 2]) -> Option<Operand> {
    let (opcode, inverts_result) = match inst.opcode {
        O::S_NOT_B32 | O::S_NOT_B64 => {
            return by_dword(code, inst, sources, |code, a, _| code.op(O::V_NOT_B32, [a]));
        }
        O::S_AND_B32 | O::S_AND_B64 => (O::V_AND_B32, false),
        O::S_OR_B32 | O::S_OR_B64 => (O::V_OR_B32, false),
        O::S_XOR_B32 | O::S_XOR_B64 => (O::V_XOR_B32, false),
        O::S_ANDN2_B32 | O::S_ANDN2_B64 => {
            return by_dword(code, inst, sources, |code, a, b| {
                code.op(O::V_BFI_B32, [b, number(0), a])
            });
        }
        O::S_ORN2_B32 | O::S_ORN2_B64 => {
            return by_dword(code, inst, sources, |code, a, b| {
                code.op(O::V_BFI_B32, [b, a, number(-1)])
            });
        }
        O::S_NAND_B32 | O::S_NAND_B64 => (O::V_AND_B32, true),
        O::S_NOR_B32 | O::S_NOR_B64 => (O::V_OR_B32, true),
        O::S_XNOR_B32 | O::S_XNOR_B64 if O::V_XNOR_B32.on(code.editor.target()).is_some() => {
            (O::V_XNOR_B32, false)
        }
        O::S_XNOR_B32 | O::S_XNOR_B64 => (O::V_XOR_B32, true),
        _ => return None,
    };
    by_dword(code, inst, sources, |code, a, b| {
        let result = code.op(opcode, [a, b]);
        if inverts_result { code.op(O::V_NOT_B32, [result]) } else { result }
    })
}

fn shifts(code: &mut Code<'_>, opcode: O, [value, count]: [Operand; 2]) -> Option<Operand> {
    let reversed = match opcode {
        O::S_LSHL_B32 => O::V_LSHLREV_B32,
        O::S_LSHR_B32 => O::V_LSHRREV_B32,
        O::S_ASHR_I32 => O::V_ASHRREV_I32,
        O::S_LSHL_B64 => O::V_LSHLREV_B64,
        O::S_LSHR_B64 => O::V_LSHRREV_B64,
        O::S_ASHR_I64 => O::V_ASHRREV_I64,
        _ => return None,
    };
    Some(code.op(reversed, [count, value]))
}

fn fields(code: &mut Code<'_>, opcode: O, [a, b]: [Operand; 2]) -> Option<Operand> {
    Some(match opcode {
        O::S_SEXT_I32_I8 => code.op(O::V_BFE_I32, [a, number(0), number(8)]),
        O::S_SEXT_I32_I16 => code.op(O::V_BFE_I32, [a, number(0), number(16)]),
        O::S_BFE_U32 => extract(code, a, b, 32, [O::V_BFE_U32, O::V_LSHRREV_B32])?,
        O::S_BFE_I32 => extract(code, a, b, 32, [O::V_BFE_I32, O::V_ASHRREV_I32])?,
        O::S_BFE_U64 => extract(code, a, b, 64, [O::V_LSHLREV_B64, O::V_LSHRREV_B64])?,
        O::S_BFE_I64 => extract(code, a, b, 64, [O::V_LSHLREV_B64, O::V_ASHRREV_I64])?,
        O::S_BFM_B32 => code.op(O::V_BFM_B32, [a, b]),
        O::S_BREV_B32 => code.op(O::V_BFREV_B32, [a]),
        O::S_BREV_B64 => {
            let [low, high] = halves(a)?.map(|half| code.op(O::V_BFREV_B32, [half]));
            code.join([high, low])
        }
        O::S_BITSET0_B32 | O::S_BITSET1_B32 => {
            let bit = code.op(O::V_LSHLREV_B32, [a, number(1)]);
            code.op(O::V_BFI_B32, [bit, number(-i32::from(opcode == O::S_BITSET1_B32)), b])
        }
        // The selector's bytes 4 to 7 are those of the first source, and 0 to 3 of the second.
        O::S_PACK_LL_B32_B16 => code.op(O::V_PERM_B32, [b, a, number(0x0504_0100)]),
        O::S_PACK_LH_B32_B16 => code.op(O::V_PERM_B32, [b, a, number(0x0706_0100)]),
        O::S_PACK_HH_B32_B16 => code.op(O::V_PERM_B32, [b, a, number(0x0706_0302)]),
        _ => return None,
    })
}

/// A bit field whose offset and width are constant. In 32 bits `first` extracts it. In 64 it moves
/// the field to the top, for `down` to bring it down.
fn extract(
    code: &mut Code<'_>,
    value: Operand,
    field: Operand,
    bits: i32,
    [first, down]: [O; 2],
) -> Option<Operand> {
    let field = code.editor.constant(field, ValueType::I32)? as i32;
    let (offset, width) = (field & (bits - 1), field >> 16 & 0x7f);
    Some(match width {
        0 => number(0),
        _ if offset + width >= bits => code.op(down, [number(offset), value]),
        _ if bits == 32 => code.op(first, [value, number(offset), number(width)]),
        _ => {
            let top = code.op(first, [number(bits - offset - width), value]);
            code.op(down, [number(bits - width), top])
        }
    })
}

fn counts(code: &mut Code<'_>, opcode: O, [a, _]: [Operand; 2]) -> Option<Operand> {
    // A count of -1 says that there is no such bit, and ORing 32 into it leaves it so.
    let mut nearest = |count: O, [near, far]: [Operand; 2]| {
        let (near, far) = (code.op(count, [near]), code.op(count, [far]));
        let far = code.op(O::V_OR_B32, [number(32), far]);
        code.op(O::V_MIN_U32, [near, far])
    };
    Some(match opcode {
        O::S_FF1_I32_B64 => nearest(O::V_FFBL_B32, halves(a)?),
        O::S_FLBIT_I32_B64 => nearest(O::V_FFBH_U32, halves(a).map(|[low, high]| [high, low])?),
        O::S_FF1_I32_B32 => code.op(O::V_FFBL_B32, [a]),
        O::S_FLBIT_I32_B32 => code.op(O::V_FFBH_U32, [a]),
        O::S_FLBIT_I32 => code.op(O::V_FFBH_I32, [a]),
        O::S_BCNT1_I32_B32 => code.op(O::V_BCNT_U32_B32, [a, number(0)]),
        O::S_BCNT1_I32_B64 => halves(a)?
            .into_iter()
            .fold(number(0), |sum, half| code.op(O::V_BCNT_U32_B32, [half, sum])),
        O::S_FF0_I32_B32 | O::S_BCNT0_I32_B32 => {
            let inverted = code.op(O::V_NOT_B32, [a]);
            let of_ones =
                if opcode == O::S_FF0_I32_B32 { O::S_FF1_I32_B32 } else { O::S_BCNT1_I32_B32 };
            counts(code, of_ones, [inverted, Operand::Off])?
        }
        _ => return None,
    })
}

fn bit_test(code: &mut Code<'_>, opcode: O, [value, at]: [Operand; 2]) -> Option<(Operand, Scc)> {
    let shifted = match opcode {
        O::S_BITCMP0_B32 | O::S_BITCMP1_B32 => code.op(O::V_LSHRREV_B32, [at, value]),
        O::S_BITCMP0_B64 | O::S_BITCMP1_B64 => halves(code.op(O::V_LSHRREV_B64, [at, value]))?[0],
        _ => return None,
    };
    let bit = code.op(O::V_AND_B32, [number(1), shifted]);
    let wanted = number(matches!(opcode, O::S_BITCMP1_B32 | O::S_BITCMP1_B64).into());
    Some((Operand::Off, Scc::Compare(Condition::EQUAL, ValueType::I32, [wanted, bit])))
}
