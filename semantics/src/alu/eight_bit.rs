//! Conversions to and from the 8-bit floats, plain and scaled.

use wavefold_isa::{Opcode as O, Target};

use crate::definition::{Entry, HostEnv, Reader, opaque};
use crate::number::arithmetic::nearest;
use crate::number::convert::{Random, scaled_down, scaled_up};
use crate::number::fp8::Fp8;
use crate::number::{Bf16, F16, Float, pack, with_element};
use crate::word::Old;

pub(super) fn define<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    match target.has_ocp_fp8() {
        false => plain::<R, false>(opcode),
        true => plain::<R, true>(opcode).or_else(|| scaled::<R>(opcode)),
    }
}

/// `old`, with two values in the half that the destination's `op_sel` bit picks.
#[inline(always)]
fn insert_pair(format: Fp8, env: HostEnv, [low, high]: [f64; 2], old: u32) -> u32 {
    let pair = format.encode(low, None, env.mode) | format.encode(high, None, env.mode) << 8;
    with_element(old, u32::from(env.controls.op_sel >> 3 & 1), 16, pair)
}

/// `old`, with a stochastically rounded value in the byte that the last two `op_sel` bits pick.
fn insert_one(format: Fp8, env: HostEnv, x: f64, random: Random, old: u32) -> u32 {
    let byte = format.encode(x, Some(random), env.mode);
    with_element(old, u32::from(env.controls.op_sel >> 2 & 3), 8, byte)
}

fn plain<R: Reader, const OCP: bool>(opcode: O) -> Option<Entry<R>> {
    in_both_formats! { opcode, BF8: bool = false | true;
        V_CVT_F32_FP8 | V_CVT_F32_BF8 => opaque!(Wide, |a: u32| Fp8::new(BF8, OCP).decode(a)),
        V_CVT_PK_F32_FP8 | V_CVT_PK_F32_BF8 => opaque!(Wide, |a: u32| {
            [Fp8::new(BF8, OCP).decode(a), Fp8::new(BF8, OCP).decode(a >> 8)]
        }),
        V_CVT_PK_FP8_F32 | V_CVT_PK_BF8_F32 => opaque!(Wide, |e, a: f32, b: f32, old: Old| {
            insert_pair(Fp8::new(BF8, OCP), e, [a.into(), b.into()], old.0)
        }),
        V_CVT_SR_FP8_F32 | V_CVT_SR_BF8_F32 => opaque!(Rare, |e, x: f32, random: u32, old: u32| {
            insert_one(Fp8::new(BF8, OCP), e, x.into(), Random::for_source::<f32>(random), old)
        }),
    }
}

/// A byte of `bytes`, scaled up.
fn byte_scaled_up<F: Float>(bf8: bool, env: HostEnv, bytes: u32, index: u8, scale: f32) -> F {
    nearest(scaled_up(Fp8::new(bf8, true).decode(bytes >> (8 * index)), scale), env.mode)
}

/// The half of `bytes` that the first `op_sel` bit picks, scaled up.
fn pair_scaled_up<F: Float>(bf8: bool, env: HostEnv, bytes: u32, scale: f32) -> [F; 2] {
    [0, 1].map(|i| byte_scaled_up(bf8, env, bytes, (env.controls.op_sel & 1) << 1 | i, scale))
}

fn pair_scaled_down<F: Float>(bf8: bool, env: HostEnv, x: [F; 2], scale: f32, old: Old) -> u32 {
    insert_pair(Fp8::new(bf8, true), env, x.map(|x| scaled_down(x, scale)), old.0)
}

fn one_scaled_down<F: Float>(
    bf8: bool,
    env: HostEnv,
    x: F,
    seed: u32,
    scale: f32,
    old: Old,
) -> u32 {
    let random = Random::for_source::<F>(seed);
    insert_one(Fp8::new(bf8, true), env, scaled_down(x, scale), random, old.0)
}

fn scaled<R: Reader>(opcode: O) -> Option<Entry<R>> {
    in_both_formats! { opcode, BF8: bool = false | true;
        V_CVT_SCALEF32_F32_FP8 | V_CVT_SCALEF32_F32_BF8 => opaque!(Rare, |e, a: u32, scale: f32| {
            byte_scaled_up::<f32>(BF8, e, a, e.controls.op_sel & 3, scale)
        }),
        V_CVT_SCALEF32_F16_FP8 | V_CVT_SCALEF32_F16_BF8 => opaque!(Rare, |e, a: u32, scale: f32| {
            byte_scaled_up::<F16>(BF8, e, a, e.controls.op_sel & 3, scale)
        }),
        V_CVT_SCALEF32_PK_F32_FP8 | V_CVT_SCALEF32_PK_F32_BF8 =>
            opaque!(Rare, |e, a: u32, scale: f32| pair_scaled_up::<f32>(BF8, e, a, scale)),
        V_CVT_SCALEF32_PK_F16_FP8 | V_CVT_SCALEF32_PK_F16_BF8 =>
            opaque!(Rare, |e, a: u32, scale: f32| pair_scaled_up::<F16>(BF8, e, a, scale)),
        V_CVT_SCALEF32_PK_BF16_FP8 | V_CVT_SCALEF32_PK_BF16_BF8 =>
            opaque!(Rare, |e, a: u32, scale: f32| {
                let [low, high] = pair_scaled_up::<Bf16>(BF8, e, a, scale);
                pack(low.0, high.0)
            }),
        V_CVT_SCALEF32_PK_FP8_F32 | V_CVT_SCALEF32_PK_BF8_F32 =>
            opaque!(Rare, |e, a: f32, b: f32, scale: f32, old: Old| {
                pair_scaled_down(BF8, e, [a, b], scale, old)
            }),
        V_CVT_SCALEF32_PK_FP8_F16 | V_CVT_SCALEF32_PK_BF8_F16 =>
            opaque!(Rare, |e, x: [F16; 2], scale: f32, old: Old| {
                pair_scaled_down(BF8, e, x, scale, old)
            }),
        V_CVT_SCALEF32_PK_FP8_BF16 | V_CVT_SCALEF32_PK_BF8_BF16 =>
            opaque!(Rare, |e, a: u32, scale: f32, old: Old| {
                pair_scaled_down(BF8, e, Bf16::pair(a), scale, old)
            }),
        V_CVT_SCALEF32_SR_FP8_F32 | V_CVT_SCALEF32_SR_BF8_F32 =>
            opaque!(Rare, |e, x: f32, random: u32, scale: f32, old: Old| {
                one_scaled_down(BF8, e, x, random, scale, old)
            }),
        V_CVT_SCALEF32_SR_FP8_F16 | V_CVT_SCALEF32_SR_BF8_F16 =>
            opaque!(Rare, |e, x: F16, random: u32, scale: f32, old: Old| {
                one_scaled_down(BF8, e, x, random, scale, old)
            }),
        V_CVT_SCALEF32_SR_FP8_BF16 | V_CVT_SCALEF32_SR_BF8_BF16 =>
            opaque!(Rare, |e, x: u16, random: u32, scale: f32, old: Old| {
                one_scaled_down(BF8, e, Bf16(x), random, scale, old)
            }),
    }
}
