//! The scalar ALU.

use wavefold_isa::{Opcode as O, Target};

use super::bits::{
    borrowing_sub, carrying_add, first_from_bottom, first_from_top, first_unlike_sign, ones,
    overflowing_add, overflowing_sub, sign_extend,
};
use crate::definition::{Entry, Reader, scalar};
use crate::domain::Domain;
use crate::value::{Bit, I32, U32, U64, Value};
use crate::word::Integer;

pub(super) fn define<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    moves::<R>(opcode)
        .or_else(|| arithmetic::<R>(opcode, target))
        .or_else(|| logic::<R>(opcode))
        .or_else(|| fields::<R>(opcode))
        .or_else(|| counts::<R>(opcode))
}

/// A result, with SCC telling whether it is nonzero.
#[inline(always)]
pub(super) fn tested<D: Domain, T: Integer>(result: Value<D, T>) -> (Value<D, T>, Bit<D>) {
    (result, !result.is_zero())
}

/// One of two values, with SCC telling whether it was the first.
#[inline(always)]
fn chosen<D: Domain, T: Integer>(
    first: Bit<D>,
    a: Value<D, T>,
    b: Value<D, T>,
) -> (Value<D, T>, Bit<D>) {
    (first.select(a, b), first)
}

/// The constant of a SOPK instruction.
#[inline(always)]
fn simm16<D: Domain>(k: U32<D>) -> I32<D> {
    k.to::<i16>().to()
}

/// A conditional move is a selection whose second source is the destination.
fn moves<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::S_MOV_B32 => scalar!(|a: u32| a),
        O::S_MOV_B64 | O::S_MOV_B64_IMM_PSEUDO | O::S_INVERSE_BALLOT_U64 => scalar!(|a: u64| a),
        O::S_MOVK_I32 | O::S_SEXT_I32_I16 => scalar!(|a: u32| simm16(a)),
        O::S_SEXT_I32_I8 => scalar!(|a: u32| sign_extend(a, 8)),
        O::S_CSELECT_B32 | O::S_CMOV_B32 => scalar!(|a: u32, b: u32, scc: bool| scc.select(a, b)),
        O::S_CSELECT_B64 | O::S_CMOV_B64 => scalar!(|a: u64, b: u64, scc: bool| scc.select(a, b)),
        O::S_CMOVK_I32 => scalar!(|k: u32, b: i32, scc: bool| scc.select(simm16(k), b)),
        O::S_PACK_LL_B32_B16 => scalar!(|a: u32, b: u32| a & 0xffff | b << 16),
        O::S_PACK_LH_B32_B16 => scalar!(|a: u32, b: u32| a & 0xffff | b & 0xffff_0000),
        O::S_PACK_HH_B32_B16 => scalar!(|a: u32, b: u32| a >> 16 | b & 0xffff_0000),
        _ => return None,
    })
}

#[inline(always)]
fn shift_and_add<D: Domain>(a: U32<D>, shift: u32, b: U32<D>) -> (U32<D>, Bit<D>) {
    let sum = (a.to::<u64>() << shift) + b.to::<u64>();
    (sum.to(), (sum >> 32).ne(0))
}

#[inline(always)]
fn abs<D: Domain>(a: I32<D>) -> I32<D> {
    a.max(-a)
}

fn arithmetic<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    let first_on_ties = target.scalar_max_takes_first_on_ties();
    Some(match opcode {
        O::S_ADD_U32 => scalar!(|a: u32, b: u32| carrying_add(a, b, false)),
        O::S_SUB_U32 => scalar!(|a: u32, b: u32| borrowing_sub(a, b, false)),
        O::S_ADD_I32 => scalar!(|a: i32, b: i32| overflowing_add(a, b)),
        O::S_SUB_I32 => scalar!(|a: i32, b: i32| overflowing_sub(a, b)),
        O::S_ADDC_U32 => scalar!(|a: u32, b: u32, scc: bool| carrying_add(a, b, scc)),
        O::S_SUBB_U32 => scalar!(|a: u32, b: u32, scc: bool| borrowing_sub(a, b, scc)),
        O::S_ADD_U64_PSEUDO => scalar!(|a: u64, b: u64| carrying_add(a, b, false)),
        O::S_SUB_U64_PSEUDO => scalar!(|a: u64, b: u64| borrowing_sub(a, b, false)),
        O::S_ADDK_I32 => scalar!(|a: i32, k: u32| overflowing_add(a, simm16(k))),
        O::S_LSHL1_ADD_U32 => scalar!(|a: u32, b: u32| shift_and_add(a, 1, b)),
        O::S_LSHL2_ADD_U32 => scalar!(|a: u32, b: u32| shift_and_add(a, 2, b)),
        O::S_LSHL3_ADD_U32 => scalar!(|a: u32, b: u32| shift_and_add(a, 3, b)),
        O::S_LSHL4_ADD_U32 => scalar!(|a: u32, b: u32| shift_and_add(a, 4, b)),
        O::S_MUL_I32 => scalar!(|a: u32, b: u32| a * b),
        O::S_MULK_I32 => scalar!(|a: i32, k: u32| a * simm16(k)),
        O::S_MUL_HI_U32 => {
            scalar!(|a: u32, b: u32| ((a.to::<i64>() * b.to::<i64>()) >> 32).to::<u32>())
        }
        O::S_MUL_HI_I32 => {
            scalar!(|a: i32, b: i32| ((a.to::<i64>() * b.to::<i64>()) >> 32).to::<i32>())
        }
        O::S_ABS_I32 => scalar!(|a: i32| tested(abs(a))),
        O::S_ABSDIFF_I32 => scalar!(|a: i32, b: i32| tested(abs(a - b))),
        O::S_MIN_I32 => scalar!(|a: i32, b: i32| chosen(a.lt(b), a, b)),
        O::S_MIN_U32 => scalar!(|a: u32, b: u32| chosen(a.lt(b), a, b)),
        O::S_MAX_I32 if first_on_ties => scalar!(|a: i32, b: i32| (a.max(b), a.ge(b))),
        O::S_MAX_U32 if first_on_ties => scalar!(|a: u32, b: u32| (a.max(b), a.ge(b))),
        O::S_MAX_I32 => scalar!(|a: i32, b: i32| (a.max(b), a.gt(b))),
        O::S_MAX_U32 => scalar!(|a: u32, b: u32| (a.max(b), a.gt(b))),
        _ => return None,
    })
}

/// The instructions that change EXEC have it as their second source.
fn logic<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::S_NOT_B32 => scalar!(|a: u32| tested(!a)),
        O::S_NOT_B64 => scalar!(|a: u64| tested(!a)),
        O::S_AND_B32 => scalar!(|a: u32, b: u32| tested(a & b)),
        O::S_AND_B64 | O::S_AND_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(a & b)),
        O::S_OR_B32 => scalar!(|a: u32, b: u32| tested(a | b)),
        O::S_OR_B64 | O::S_OR_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(a | b)),
        O::S_XOR_B32 => scalar!(|a: u32, b: u32| tested(a ^ b)),
        O::S_XOR_B64 | O::S_XOR_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(a ^ b)),
        O::S_ANDN2_B32 => scalar!(|a: u32, b: u32| tested(a & !b)),
        O::S_ANDN2_B64 | O::S_ANDN2_SAVEEXEC_B64 | O::S_ANDN2_WREXEC_B64 => {
            scalar!(|a: u64, b: u64| tested(a & !b))
        }
        O::S_ANDN1_SAVEEXEC_B64 | O::S_ANDN1_WREXEC_B64 => scalar!(|a: u64, b: u64| tested(!a & b)),
        O::S_ORN2_B32 => scalar!(|a: u32, b: u32| tested(a | !b)),
        O::S_ORN2_B64 | O::S_ORN2_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(a | !b)),
        O::S_ORN1_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(!a | b)),
        O::S_NAND_B32 => scalar!(|a: u32, b: u32| tested(!(a & b))),
        O::S_NAND_B64 | O::S_NAND_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(!(a & b))),
        O::S_NOR_B32 => scalar!(|a: u32, b: u32| tested(!(a | b))),
        O::S_NOR_B64 | O::S_NOR_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(!(a | b))),
        O::S_XNOR_B32 => scalar!(|a: u32, b: u32| tested(!(a ^ b))),
        O::S_XNOR_B64 | O::S_XNOR_SAVEEXEC_B64 => scalar!(|a: u64, b: u64| tested(!(a ^ b))),
        O::S_LSHL_B32 => scalar!(|a: u32, n: u32| tested(a << n)),
        O::S_LSHL_B64 => scalar!(|a: u64, n: u32| tested(a << n)),
        O::S_LSHR_B32 => scalar!(|a: u32, n: u32| tested(a >> n)),
        O::S_LSHR_B64 => scalar!(|a: u64, n: u32| tested(a >> n)),
        O::S_ASHR_I32 => scalar!(|a: i32, n: u32| tested(a >> n)),
        O::S_ASHR_I64 => scalar!(|a: i64, n: u32| tested(a >> n)),
        _ => return None,
    })
}

/// The field at the low bits of `place`, as wide as bits 16 to 22 say, extended as its type is.
#[inline(always)]
fn field<D: Domain, T: Integer>(a: Value<D, T>, place: U32<D>) -> (Value<D, T>, Bit<D>) {
    let width = (place >> 16 & 0x7f).min(T::KIND.bits());
    let spare = -width + T::KIND.bits();
    tested(width.is_zero().select(Value::raw(0), a >> place << spare >> spare))
}

/// The lowest bit of each group of four that has any set.
fn quads_in_use<D: Domain>(x: U64<D>) -> U64<D> {
    (x | x >> 1 | x >> 2 | x >> 3) & 0x1111_1111_1111_1111
}

/// A bit for each group of four that has any set.
fn quad_mask<D: Domain>(x: U64<D>) -> U64<D> {
    let used = quads_in_use(x);
    (0..16).fold(Value::of(0), |mask, quad: u32| mask | used >> (3 * quad) & 1u64 << quad)
}

fn fields<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::S_BFE_U32 => scalar!(|a: u32, place: u32| field(a, place)),
        O::S_BFE_I32 => scalar!(|a: i32, place: u32| field(a, place)),
        O::S_BFE_U64 => scalar!(|a: u64, place: u32| field(a, place)),
        O::S_BFE_I64 => scalar!(|a: i64, place: u32| field(a, place)),
        O::S_BFM_B32 => scalar!(|width: u32, at: u32| ones::<_, u32>(width) << at),
        O::S_BFM_B64 => scalar!(|width: u32, at: u32| ones::<_, u64>(width) << at),
        O::S_BITSET0_B32 => scalar!(|at: u32, a: u32| a & !(U32::of(1) << at)),
        O::S_BITSET0_B64 => scalar!(|at: u32, a: u64| a & !(U64::of(1) << at)),
        O::S_BITSET1_B32 => scalar!(|at: u32, a: u32| a | U32::of(1) << at),
        O::S_BITSET1_B64 => scalar!(|at: u32, a: u64| a | U64::of(1) << at),
        O::S_BITCMP0_B32 => scalar!(|a: u32, at: u32| !(a >> at).to::<bool>()),
        O::S_BITCMP0_B64 => scalar!(|a: u64, at: u32| !(a >> at).to::<bool>()),
        O::S_BITCMP1_B32 => scalar!(|a: u32, at: u32| (a >> at).to::<bool>()),
        O::S_BITCMP1_B64 => scalar!(|a: u64, at: u32| (a >> at).to::<bool>()),
        O::S_BREV_B32 => scalar!(|a: u32| a.reverse_bits()),
        O::S_BREV_B64 => scalar!(|a: u64| a.reverse_bits()),
        O::S_QUADMASK_B32 => scalar!(|a: u32| tested(quad_mask(a.to()).to::<u32>())),
        O::S_QUADMASK_B64 => scalar!(|a: u64| tested(quad_mask(a))),
        O::S_WQM_B32 => scalar!(|a: u32| tested((quads_in_use(a.to()) * 15).to::<u32>())),
        O::S_WQM_B64 => scalar!(|a: u64| tested(quads_in_use(a) * 15)),
        O::S_BITREPLICATE_B64_B32 => scalar!(|a: u32| {
            let spread = |bits: U64<_>, bit: u32| bits | (a.to::<u64>() & 1u64 << bit) << bit;
            (0..32).fold(Value::of(0), spread) * 3
        }),
        _ => return None,
    })
}

fn counts<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::S_BCNT0_I32_B32 => scalar!(|a: u32| tested((!a).count_ones())),
        O::S_BCNT0_I32_B64 => scalar!(|a: u64| tested((!a).count_ones())),
        O::S_BCNT1_I32_B32 => scalar!(|a: u32| tested(a.count_ones())),
        O::S_BCNT1_I32_B64 => scalar!(|a: u64| tested(a.count_ones())),
        O::S_FF0_I32_B32 => scalar!(|a: u32| first_from_bottom(!a)),
        O::S_FF0_I32_B64 => scalar!(|a: u64| first_from_bottom(!a)),
        O::S_FF1_I32_B32 => scalar!(|a: u32| first_from_bottom(a)),
        O::S_FF1_I32_B64 => scalar!(|a: u64| first_from_bottom(a)),
        O::S_FLBIT_I32_B32 => scalar!(|a: u32| first_from_top(a)),
        O::S_FLBIT_I32_B64 => scalar!(|a: u64| first_from_top(a)),
        O::S_FLBIT_I32 => scalar!(|a: i32| first_unlike_sign(a)),
        O::S_FLBIT_I32_I64 => scalar!(|a: i64| first_unlike_sign(a)),
        _ => return None,
    })
}
