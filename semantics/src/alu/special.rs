//! The float functions that are defined only on machine words: approximations, the steps of a
//! division, dot products and cube maps.

use wavefold_isa::{Opcode as O, Target};

use crate::definition::{Entry, Reader, opaque};
use crate::matrix::element::Element;
use crate::matrix::sum::add_two_aligned;
use crate::number::approximate::{cosine, exp2, log2, reciprocal_sqrt, sine, two_over_pi_segment};
use crate::number::arithmetic::{mul, nearest};
use crate::number::division::{fix_up, fma_and_rescale, scale};
use crate::number::{Bf16, F16, Float};

pub(super) fn define<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    approximations::<R>(opcode, target)
        .or_else(|| division_steps::<R>(opcode))
        .or_else(|| dot_products::<R>(opcode, target))
        .or_else(|| cube_maps::<R>(opcode))
}

/// An f32 approximation that flushes denormals whatever MODE says.
macro_rules! flushing {
    ($function:expr) => {
        opaque!(Wide, |x: f32| $function(x.flushed()).flushed()).unflushed()
    };
}

/// An f16 approximation, from the f32 one.
macro_rules! through_f32 {
    ($tier:ident, $function:expr) => {
        opaque!($tier, |e, x: F16| nearest::<F16>($function(x.single()), e.mode))
    };
}

/// An angle of more than 256 turns counts as zero.
fn in_reduced_range(turns: f32) -> f32 {
    if turns.abs() > 256.0 && turns.is_finite() { 0.0 } else { turns }
}

fn approximations<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    let reduced = target.has_trig_reduced_range();
    Some(match opcode {
        O::V_RCP_F32 | O::V_RCP_IFLAG_F32 => flushing!(f32::recip),
        O::V_SQRT_F32 => flushing!(f32::sqrt),
        O::V_RSQ_F32 => flushing!(reciprocal_sqrt),
        O::V_EXP_F32 | O::V_EXP_LEGACY_F32 => flushing!(exp2),
        O::V_LOG_F32 | O::V_LOG_LEGACY_F32 => flushing!(log2),
        O::V_SIN_F32 if reduced => opaque!(Rare, |x: f32| sine(in_reduced_range(x))),
        O::V_COS_F32 if reduced => opaque!(Rare, |x: f32| cosine(in_reduced_range(x))),
        O::V_SIN_F16 if reduced => through_f32!(Rare, |x| sine(in_reduced_range(x))),
        O::V_COS_F16 if reduced => through_f32!(Rare, |x| cosine(in_reduced_range(x))),
        O::V_SIN_F32 => opaque!(Wide, |x: f32| sine(x)),
        O::V_COS_F32 => opaque!(Wide, |x: f32| cosine(x)),
        O::V_RCP_F16 => through_f32!(Wide, f32::recip),
        O::V_SQRT_F16 => through_f32!(Rare, f32::sqrt),
        O::V_RSQ_F16 => through_f32!(Rare, reciprocal_sqrt),
        O::V_EXP_F16 => through_f32!(Rare, exp2),
        O::V_LOG_F16 => through_f32!(Rare, log2),
        O::V_SIN_F16 => through_f32!(Rare, sine),
        O::V_COS_F16 => through_f32!(Rare, cosine),
        O::V_RCP_F64 => opaque!(Wide, |x: f64| x.recip()),
        O::V_SQRT_F64 => opaque!(Wide, |x: f64| x.sqrt()),
        O::V_RSQ_F64 => opaque!(Wide, |x: f64| x.sqrt().recip()),
        O::V_TRIG_PREOP_F64 => opaque!(Rare, |x: f64, n: u32| two_over_pi_segment(x, n)),
        _ => return None,
    })
}

fn division_steps<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_DIV_SCALE_F32 => opaque!(Wide, |x: f32, d: f32, n: f32| scale(x, d, n)),
        O::V_DIV_SCALE_F64 => opaque!(Wide, |x: f64, d: f64, n: f64| scale(x, d, n)),
        O::V_DIV_FMAS_F32 => opaque!(Wide, |e, a: f32, b: f32, c: f32, vcc: bool| {
            fma_and_rescale(a, b, c, vcc, e.mode)
        })
        .raw_inputs(),
        O::V_DIV_FMAS_F64 => opaque!(Wide, |e, a: f64, b: f64, c: f64, vcc: bool| {
            fma_and_rescale(a, b, c, vcc, e.mode)
        })
        .raw_inputs(),
        O::V_DIV_FIXUP_F16 | O::V_DIV_FIXUP_F16_GFX9 => {
            opaque!(Wide, |e, q: F16, d: F16, n: F16| fix_up(q, d, n, e.mode)).nans_from(&[2, 1])
        }
        O::V_DIV_FIXUP_F32 => {
            opaque!(Wide, |e, q: f32, d: f32, n: f32| fix_up(q, d, n, e.mode)).nans_from(&[2, 1])
        }
        O::V_DIV_FIXUP_F64 => {
            opaque!(Wide, |e, q: f64, d: f64, n: f64| fix_up(q, d, n, e.mode)).nans_from(&[2, 1])
        }
        _ => return None,
    })
}

/// Adds the low product to `sum`, and then the high one.
#[inline(always)]
fn dot<F: Float>(a: [F; 2], b: [F; 2], sum: f32) -> f32 {
    a[1].single().mul_add(b[1].single(), a[0].single().mul_add(b[0].single(), sum))
}

#[inline(always)]
fn flushing_dot<F: Float>(a: [F; 2], b: [F; 2], sum: f32) -> f32 {
    let flushed = |[low, high]: [F; 2]| [low.flushed(), high.flushed()];
    dot(flushed(a), flushed(b), sum.flushed()).flushed()
}

#[inline(always)]
fn aligned_dot<F: Float>(element: Element, a: [F; 2], b: [F; 2], sum: f32) -> f32 {
    let factors = [[a[0].single(), b[0].single()], [a[1].single(), b[1].single()]];
    add_two_aligned(sum, factors, element.least_exponent())
}

fn dot_products<R: Reader>(opcode: O, target: Target) -> Option<Entry<R>> {
    let definition = match opcode {
        O::V_DOT2_F32_F16 | O::V_DOT2C_F32_F16 if target.aligns_mfma_products() => {
            opaque!(Wide, |a: [F16; 2], b: [F16; 2], sum: f32| aligned_dot(Element::F16, a, b, sum))
        }
        O::V_DOT2_F32_F16 | O::V_DOT2C_F32_F16 if target.flushes_half_products() => {
            opaque!(Wide, |a: [F16; 2], b: [F16; 2], sum: f32| flushing_dot(a, b, sum))
        }
        O::V_DOT2_F32_F16 | O::V_DOT2C_F32_F16 => {
            opaque!(Wide, |a: [F16; 2], b: [F16; 2], sum: f32| dot(a, b, sum))
        }
        O::V_DOT2_F32_BF16 | O::V_DOT2C_F32_BF16 => opaque!(Wide, |a: u32, b: u32, sum: f32| {
            aligned_dot(Element::Bf16, Bf16::pair(a), Bf16::pair(b), sum)
        }),
        _ => return None,
    };
    Some(definition.unflushed().nans_from(if target.aligns_mfma_products() {
        &[]
    } else {
        &[0, 1, 2]
    }))
}

/// Where a direction meets the cube: the face's number, S, T, and the major axis.
fn cube_face(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [5.0, -x, -y, z] } else { [4.0, x, -y, z] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [3.0, x, -z, y] } else { [2.0, x, z, y] }
    } else if x < 0.0 {
        [1.0, z, -y, x]
    } else {
        [0.0, -z, -y, x]
    }
}

fn cube_maps<R: Reader>(opcode: O) -> Option<Entry<R>> {
    Some(match opcode {
        O::V_CUBEID_F32 => opaque!(Rare, |x: f32, y: f32, z: f32| cube_face(x, y, z)[0]),
        O::V_CUBESC_F32 => opaque!(Rare, |x: f32, y: f32, z: f32| cube_face(x, y, z)[1]),
        O::V_CUBETC_F32 => opaque!(Rare, |x: f32, y: f32, z: f32| cube_face(x, y, z)[2]),
        O::V_CUBEMA_F32 => {
            opaque!(Rare, |e, x: f32, y: f32, z: f32| mul(cube_face(x, y, z)[3], 2.0, e.mode))
        }
        _ => return None,
    })
}
