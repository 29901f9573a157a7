//! Conversions among integers and the floats of 16 bits or more.

use wavefold_isa::Opcode as O;
use wavefold_program::{Mode, Rounding};

use super::bits::{element, sign_extend};
use crate::definition::{Entry, Reader, opaque, rare, wide};
use crate::domain::Domain;
use crate::number::arithmetic::{Host, nearest};
use crate::number::convert::{stochastic, to_snorm, to_unorm};
use crate::number::{Bf16, F16, Float, pack, with_element};
use crate::value::{I32, U16, Value};
use crate::word::Old;

/// The field of MODE that rounds f16 and f64. All ones round toward zero.
const F16_ROUNDING: u32 = 0xc;
/// For a conversion that never rounds.
const EXACT: Mode = Mode(0);

pub(super) fn define<R: Reader>(opcode: O) -> Option<Entry<R>> {
    from_integers::<R>(opcode)
        .or_else(|| to_integers::<R>(opcode))
        .or_else(|| between_floats::<R>(opcode))
        .or_else(|| narrowed_integers::<R>(opcode))
}

fn from_integers<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CVT_F16_I16 => {
            wide!(|e, a: i16| a.to::<i32>().to_float::<f32>(EXACT).narrowed::<F16>(e.mode))
        }
        O::V_CVT_F16_U16 => {
            wide!(|e, a: u16| a.to::<u32>().to_float::<f32>(EXACT).narrowed::<F16>(e.mode))
        }
        O::V_CVT_F32_I32 => wide!(|e, a: i32| a.to_float::<f32>(e.mode)),
        O::V_CVT_F32_U32 => wide!(|e, a: u32| a.to_float::<f32>(e.mode)),
        O::V_CVT_F64_I32 => wide!(|a: i32| a.to_float::<f64>(EXACT)),
        O::V_CVT_F64_U32 => wide!(|a: u32| a.to_float::<f64>(EXACT)),
        O::V_CVT_F32_UBYTE0 => wide!(|a: u32| element(a, 0, 8).to_float::<f32>(EXACT)),
        O::V_CVT_F32_UBYTE1 => wide!(|a: u32| element(a, 1, 8).to_float::<f32>(EXACT)),
        O::V_CVT_F32_UBYTE2 => wide!(|a: u32| element(a, 2, 8).to_float::<f32>(EXACT)),
        O::V_CVT_F32_UBYTE3 => wide!(|a: u32| element(a, 3, 8).to_float::<f32>(EXACT)),
        O::V_CVT_OFF_F32_I4 => rare!(|a: u32| {
            sign_extend(a, 4).to_float::<f32>(EXACT).times(Value::of(0.0625), Value::of(EXACT))
        }),
        _ => return None,
    })
}

/// `bytes`, with the one at `index` replaced by `x`, rounded as MODE says and saturated.
fn insert_byte(mode: Mode, x: f32, index: u32, bytes: u32) -> u32 {
    with_element(bytes, index & 3, 8, (x.to_integral(mode.rounding(32)) as u8).into())
}

fn to_integers<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CVT_I16_F16 => wide!(|x: F16| x.to_signed().saturated::<i16>()),
        O::V_CVT_U16_F16 => wide!(|x: F16| x.to_unsigned().saturated::<u16>()),
        O::V_CVT_I32_F32 => wide!(|x: f32| x.to_signed()),
        O::V_CVT_U32_F32 => wide!(|x: f32| x.to_unsigned()),
        O::V_CVT_I32_F64 => wide!(|x: f64| x.to_signed()),
        O::V_CVT_U32_F64 => wide!(|x: f64| x.to_unsigned()),
        O::V_CVT_FLR_I32_F32 => wide!(|x: f32| x.to_integral(Rounding::Down).to_signed()),
        O::V_CVT_RPI_I32_F32 => rare!(|x: f32| {
            let raised = x.widened::<f64>().plus(Value::of(0.5), Value::of(EXACT));
            raised.to_integral(Rounding::Down).to_signed()
        }),
        O::V_CVT_NORM_I16_F16 => opaque!(Rare, |x: F16| to_snorm(x)),
        O::V_CVT_NORM_U16_F16 => opaque!(Rare, |x: F16| to_unorm(x)),
        O::V_CVT_PKNORM_I16_F16 => opaque!(Rare, |a: F16, b: F16| pack(to_snorm(a), to_snorm(b))),
        O::V_CVT_PKNORM_U16_F16 => opaque!(Rare, |a: F16, b: F16| pack(to_unorm(a), to_unorm(b))),
        O::V_CVT_PKNORM_I16_F32 => opaque!(Rare, |a: f32, b: f32| pack(to_snorm(a), to_snorm(b))),
        O::V_CVT_PKNORM_U16_F32 => opaque!(Rare, |a: f32, b: f32| pack(to_unorm(a), to_unorm(b))),
        O::V_CVT_PK_U8_F32 => {
            opaque!(Rare, |e, x: f32, at: u32, bytes: u32| insert_byte(e.mode, x, at, bytes))
        }
        O::V_CVT_PKACCUM_U8_F32 => {
            opaque!(Rare, |e, x: f32, at: u32, old: Old| insert_byte(e.mode, x, at, old.0))
        }
        _ => return None,
    })
}

/// Two f16s, rounded as `mode` says.
#[inline(always)]
fn pair<D: Domain>(a: Value<D, f32>, b: Value<D, f32>, mode: Value<D, Mode>) -> Value<D, [F16; 2]> {
    a.narrowed::<F16>(mode).below(b.narrowed::<F16>(mode))
}

fn between_floats<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CVT_F16_F32 => wide!(|e, x: f32| x.narrowed::<F16>(e.mode)),
        O::V_CVT_F32_F16 => wide!(|x: F16| x.widened::<f32>()),
        O::V_CVT_F32_F64 => wide!(|e, x: f64| x.narrowed::<f32>(e.mode)),
        O::V_CVT_F64_F32 => wide!(|x: f32| x.widened::<f64>()),
        // It only moves bits, those of a NaN or a denormal too.
        O::V_CVT_F32_BF16 => wide!(|x: u16| x.to::<u32>() << 16),
        O::V_PACK_B32_F16 => wide!(|a: F16, b: F16| a.below::<[F16; 2]>(b)),
        O::V_CVT_PK_F16_F32 => wide!(|e, a: f32, b: f32| pair(a, b, e.mode.with(F16_ROUNDING, 0))),
        O::V_CVT_PKRTZ_F16_F32 => {
            rare!(|e, a: f32, b: f32| pair(a, b, e.mode.with(F16_ROUNDING, F16_ROUNDING)))
        }
        O::V_CVT_PK_BF16_F32 => opaque!(Wide, |e, a: f32, b: f32| {
            pack(nearest::<Bf16>(a, e.mode).0, nearest::<Bf16>(b, e.mode).0)
        }),
        O::V_CVT_SR_F16_F32 => {
            opaque!(Rare, |e, x: f32, random: u32| stochastic::<F16>(x, random, e.mode))
        }
        O::V_CVT_SR_BF16_F32 => opaque!(Rare, |e, x: f32, random: u32| {
            stochastic::<Bf16>(x, random, e.mode).bits() as u16
        }),
        _ => return None,
    })
}

/// Two bytes, each saturated to the 256 values from `least` on.
fn bytes<D: Domain>(low: I32<D>, high: I32<D>, least: i32) -> U16<D> {
    let byte = |value: I32<D>| value.max(least).min(least + 255) & 0xff;
    (byte(low) | byte(high) << 8).to()
}

fn narrowed_integers<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CVT_PK_U16_U32 => {
            wide!(|a: u32, b: u32| a.saturated::<u16>().below::<u32>(b.saturated::<u16>()))
        }
        O::V_CVT_PK_I16_I32 => {
            wide!(|a: i32, b: i32| a.saturated::<i16>().below::<u32>(b.saturated::<i16>()))
        }
        O::V_SAT_PK_U8_I16 => rare!(|a: i32| bytes(a << 16 >> 16, a >> 16, 0).to::<u32>()),
        O::V_ASHR_PK_I8_I32 => rare!(|a: i32, b: i32, n: u32| bytes(a >> n, b >> n, -128)),
        O::V_ASHR_PK_U8_I32 => rare!(|a: i32, b: i32, n: u32| bytes(a >> n, b >> n, 0)),
        _ => return None,
    })
}
