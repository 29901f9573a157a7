//! Scaled conversions to and from the floats of four and six bits.
//!
//! Each formula converts two values. An opcode for six bits has it computed sixteen times.

use wavefold_isa::Opcode as O;

use crate::definition::{Entry, HostEnv, Reader, opaque};
use crate::number::arithmetic::nearest;
use crate::number::convert::{Random, scaled_down, scaled_up};
use crate::number::sub_byte::SubByte::{self, Bf6, Fp4, Fp6};
use crate::number::{Bf16, F16, Float, pack, with_element};
use crate::word::Old;

pub(super) fn define<R: Reader>(opcode: O) -> Option<Entry<R>> {
    four_bits::<R>(opcode).or_else(|| six_bits::<R>(opcode))
}

/// The two values in the low bits, scaled up.
#[inline(always)]
fn widened<F: Float>(from: SubByte, env: HostEnv, bits: u32, scale: f32) -> [F; 2] {
    let [low, high] = [from.decode(bits), from.decode(bits >> from.format().bits)];
    [nearest(scaled_up(low, scale), env.mode), nearest(scaled_up(high, scale), env.mode)]
}

#[inline(always)]
fn to_bf16s(from: SubByte, env: HostEnv, bits: u32, scale: f32) -> u32 {
    let [low, high] = widened::<Bf16>(from, env, bits, scale);
    pack(low.0, high.0)
}

/// Two values scaled down, side by side. The second is rounded with the next random number.
#[inline(always)]
fn narrowed<F: Float>(to: SubByte, [low, high]: [F; 2], seed: Option<u32>, scale: f32) -> u32 {
    let random = seed.map(Random::for_source::<F>);
    to.encode(scaled_down(low, scale), random)
        | to.encode(scaled_down(high, scale), random.map(Random::next)) << to.format().bits
}

/// The byte that the first two `op_sel` bits pick.
#[inline(always)]
fn byte(env: HostEnv, bytes: u32) -> u32 {
    bytes >> (8 * (env.controls.op_sel & 3))
}

/// `old`, with two values in the byte that the last two `op_sel` bits pick.
#[inline(always)]
fn insert<F: Float>(env: HostEnv, x: [F; 2], seed: Option<u32>, scale: f32, old: u32) -> u32 {
    with_element(old, u32::from(env.controls.op_sel >> 2 & 3), 8, narrowed(Fp4, x, seed, scale))
}

fn four_bits<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CVT_SCALEF32_PK_F32_FP4 => {
            opaque!(Wide, |e, a: u32, scale: f32| widened::<f32>(Fp4, e, byte(e, a), scale))
        }
        O::V_CVT_SCALEF32_PK_F16_FP4 => {
            opaque!(Rare, |e, a: u32, scale: f32| widened::<F16>(Fp4, e, byte(e, a), scale))
        }
        O::V_CVT_SCALEF32_PK_BF16_FP4 => {
            opaque!(Wide, |e, a: u32, scale: f32| to_bf16s(Fp4, e, byte(e, a), scale))
        }
        O::V_CVT_SCALEF32_PK_FP4_F32 => opaque!(Wide, |e, a: f32, b: f32, scale: f32, old: Old| {
            insert(e, [a, b], None, scale, old.0)
        }),
        O::V_CVT_SCALEF32_PK_FP4_F16 => {
            opaque!(Rare, |e, x: [F16; 2], scale: f32, old: u32| insert(e, x, None, scale, old))
        }
        O::V_CVT_SCALEF32_PK_FP4_BF16 => opaque!(Rare, |e, x: u32, scale: f32, old: u32| {
            insert(e, Bf16::pair(x), None, scale, old)
        }),
        O::V_CVT_SCALEF32_SR_PK_FP4_F32 => {
            opaque!(Rare, |e, x: [f32; 2], seed: u32, scale: f32, old: Old| {
                insert(e, x, Some(seed), scale, old.0)
            })
        }
        O::V_CVT_SCALEF32_SR_PK_FP4_F16 => {
            opaque!(Rare, |e, x: [F16; 2], seed: u32, scale: f32, old: Old| {
                insert(e, x, Some(seed), scale, old.0)
            })
        }
        O::V_CVT_SCALEF32_SR_PK_FP4_BF16 => {
            opaque!(Rare, |e, x: u32, seed: u32, scale: f32, old: Old| {
                insert(e, Bf16::pair(x), Some(seed), scale, old.0)
            })
        }
        _ => return None,
    })
}

fn six_bits<R: Reader>(opcode: O) -> Option<Entry<R>> {
    in_both_formats! { opcode, SIX: SubByte = Fp6 | Bf6;
        V_CVT_SCALEF32_PK32_F32_FP6 | V_CVT_SCALEF32_PK32_F32_BF6 =>
            opaque!(Rare, |e, a: u32, scale: f32| widened::<f32>(SIX, e, a, scale)),
        V_CVT_SCALEF32_PK32_F16_FP6 | V_CVT_SCALEF32_PK32_F16_BF6 =>
            opaque!(Rare, |e, a: u32, scale: f32| widened::<F16>(SIX, e, a, scale)),
        V_CVT_SCALEF32_PK32_BF16_FP6 | V_CVT_SCALEF32_PK32_BF16_BF6 =>
            opaque!(Rare, |e, a: u32, scale: f32| to_bf16s(SIX, e, a, scale)),
        V_CVT_SCALEF32_2XPK16_FP6_F32 | V_CVT_SCALEF32_2XPK16_BF6_F32 =>
            opaque!(Rare, |a: f32, b: f32, scale: f32| narrowed(SIX, [a, b], None, scale)),
        V_CVT_SCALEF32_PK32_FP6_F16 | V_CVT_SCALEF32_PK32_BF6_F16 =>
            opaque!(Rare, |x: [F16; 2], scale: f32| narrowed(SIX, x, None, scale)),
        V_CVT_SCALEF32_PK32_FP6_BF16 | V_CVT_SCALEF32_PK32_BF6_BF16 =>
            opaque!(Rare, |x: u32, scale: f32| narrowed(SIX, Bf16::pair(x), None, scale)),
        V_CVT_SCALEF32_SR_PK32_FP6_F32 | V_CVT_SCALEF32_SR_PK32_BF6_F32 =>
            opaque!(Rare, |a: f32, b: f32, seed: u32, scale: f32| {
                narrowed(SIX, [a, b], Some(seed), scale)
            }),
        V_CVT_SCALEF32_SR_PK32_FP6_F16 | V_CVT_SCALEF32_SR_PK32_BF6_F16 =>
            opaque!(Rare, |x: [F16; 2], seed: u32, scale: f32| narrowed(SIX, x, Some(seed), scale)),
        V_CVT_SCALEF32_SR_PK32_FP6_BF16 | V_CVT_SCALEF32_SR_PK32_BF6_BF16 =>
            opaque!(Rare, |x: u32, seed: u32, scale: f32| {
                narrowed(SIX, Bf16::pair(x), Some(seed), scale)
            }),
    }
}
