//! Vector moves, logic, shifts and bit fields.

use wavefold_isa::Opcode as O;

use super::bits::{
    blend, element, first_from_bottom, first_from_top, first_unlike_sign, ones, sign_extend,
};
use crate::definition::{Entry, Reader, hot, rare, wide};
use crate::domain::Domain;
use crate::number::convert::PRNG_TAPS;
use crate::value::{U32, Value};
use crate::word::{Halves, LaneId};

pub(super) fn define<R: Reader>(opcode: O) -> Option<Entry<R>> {
    moves::<R>(opcode)
        .or_else(|| logic::<R>(opcode))
        .or_else(|| shifts::<R>(opcode))
        .or_else(|| counts::<R>(opcode))
}

/// Each byte of `selectors` picks a byte of `high:low`, the sign of one of its halves, 0 or 255.
#[inline(always)]
fn permute_bytes<D: Domain>(high: U32<D>, low: U32<D>, selectors: U32<D>) -> U32<D> {
    let mut result = Value::of(0);
    for i in 0..4 {
        let selector = element(selectors, i, 8);
        let byte = element((selector & 4).is_zero().select(low, high), selector & 3, 8);
        let sign = element((selector & 2).is_zero().select(low, high), selector & 1, 16) >> 15;
        let filled = selector.lt(12).select(sign.ne(0), selector.gt(12));
        result = result | selector.lt(8).select(byte, filled.select(0xff, 0)) << (8 * i);
    }
    result
}

fn moves<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_MOV_B32
        | O::V_ACCVGPR_MOV_B32
        | O::V_ACCVGPR_READ_B32
        | O::V_ACCVGPR_WRITE_B32
        | O::AV_MOV_B32_IMM_PSEUDO => hot!(|a: u32| a),
        O::V_MOV_B64 | O::V_MOV_B64_PSEUDO | O::V_MOV_B64_DPP_PSEUDO | O::AV_MOV_B64_IMM_PSEUDO => {
            hot!(|a: u64| a)
        }
        O::V_CNDMASK_B32 => hot!(|a: u32, b: u32, take_b: bool| take_b.select(b, a)),
        O::V_CNDMASK_B64_PSEUDO => wide!(|a: u64, b: u64, take_b: bool| take_b.select(b, a)),
        O::V_PERM_B32 => wide!(|a: u32, b: u32, selectors: u32| permute_bytes(a, b, selectors)),
        _ => return None,
    })
}

/// Bit `i` of the result is the bit of `table` that bit `i` of `a`, `b` and `c` spell.
#[inline(always)]
fn by_truth_table<D: Domain>(table: u8, a: U32<D>, b: U32<D>, c: U32<D>) -> U32<D> {
    let entry = |at: u32| Value::of(u32::from(table >> at & 1).wrapping_neg());
    let by_c = |at| blend(c, entry(at + 1), entry(at));
    blend(a, blend(b, by_c(6), by_c(4)), blend(b, by_c(2), by_c(0)))
}

fn logic<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_NOT_B32 => wide!(|a: u32| !a),
        O::V_AND_B32 => hot!(|a: u32, b: u32| a & b),
        O::V_OR_B32 => hot!(|a: u32, b: u32| a | b),
        O::V_XOR_B32 => hot!(|a: u32, b: u32| a ^ b),
        O::V_XNOR_B32 => wide!(|a: u32, b: u32| !(a ^ b)),
        O::V_AND_OR_B32 => wide!(|a: u32, b: u32, c: u32| a & b | c),
        O::V_OR3_B32 => wide!(|a: u32, b: u32, c: u32| a | b | c),
        O::V_BFI_B32 => wide!(|mask: u32, a: u32, b: u32| blend(mask, a, b)),
        O::V_BITOP3_B32 => {
            wide!(|e, a: u32, b: u32, c: u32| by_truth_table(e.controls.truth_table, a, b, c))
        }
        O::V_BITOP3_B16 => wide!(|e, a: u16, b: u16, c: u16| {
            by_truth_table(e.controls.truth_table, a.to(), b.to(), c.to()).to::<u16>()
        }),
        O::V_PRNG_B32 => rare!(|a: u32| a << 1 ^ a.top_bit().select(PRNG_TAPS, 0)),
        _ => return None,
    })
}

fn shifts<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_LSHLREV_B16 => wide!(|n: u16, a: u16| a << n.to::<u32>()),
        O::V_LSHRREV_B16 => wide!(|n: u16, a: u16| a >> n.to::<u32>()),
        O::V_ASHRREV_I16 => wide!(|n: u16, a: i16| a >> n.to::<u32>()),
        O::V_LSHLREV_B32 => hot!(|n: u32, a: u32| a << n),
        O::V_LSHRREV_B32 => hot!(|n: u32, a: u32| a >> n),
        O::V_ASHRREV_I32 => hot!(|n: u32, a: i32| a >> n),
        O::V_LSHLREV_B64 => hot!(|n: u32, a: Halves| a << n),
        O::V_LSHRREV_B64 => wide!(|n: u32, a: Halves| a >> n),
        O::V_ASHRREV_I64 => wide!(|n: u32, a: i64| a >> n),
        O::V_LSHL_OR_B32 => hot!(|a: u32, n: u32, c: u32| a << n | c),
        O::V_ALIGNBIT_B32 => {
            hot!(|high: u32, low: u32, n: u16| low.below::<Halves>(high).funnel(n.to()))
        }
        O::V_ALIGNBYTE_B32 => wide!(|high: u32, low: u32, n: u16| {
            low.below::<Halves>(high).funnel(n.to::<u32>() << 3)
        }),
        O::V_BFM_B32 => wide!(|width: u32, at: u32| ones::<_, u32>(width) << at),
        O::V_BFE_U32 => wide!(|a: u32, at: u32, width: u32| a >> at & ones::<_, u32>(width)),
        O::V_BFE_I32 => wide!(|a: i32, at: u32, width: u32| {
            (width & 31).is_zero().select(0, sign_extend((a >> at).to(), width))
        }),
        O::V_BFREV_B32 => wide!(|a: u32| a.reverse_bits()),
        _ => return None,
    })
}

/// The number of bits of `mask` below `position`, which may be beyond it.
#[inline(always)]
fn count_below<D: Domain>(mask: U32<D>, position: U32<D>) -> U32<D> {
    position.lt(32).select(mask & ones::<D, u32>(position), mask).count_ones()
}

fn counts<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_FFBH_U32 => wide!(|a: u32| first_from_top(a)),
        O::V_FFBL_B32 => wide!(|a: u32| first_from_bottom(a)),
        O::V_FFBH_I32 => wide!(|a: i32| first_unlike_sign(a)),
        O::V_BCNT_U32_B32 => wide!(|a: u32, sum: u32| a.count_ones() + sum),
        O::V_MBCNT_LO_U32_B32 => {
            wide!(|a: u32, sum: u32, lane: LaneId| count_below(a, lane.to()) + sum)
        }
        O::V_MBCNT_HI_U32_B32 => wide!(|a: u32, sum: u32, lane: LaneId| {
            count_below(a, lane.to::<u32>().max(32) - 32) + sum
        }),
        _ => return None,
    })
}
