//! The functions that the hardware approximates to one unit in the last place.
//!
//! Its tables are not published, so these aim at the nearest f32 instead.

use std::f64::consts::{LN_2, SQRT_2, TAU};

use wavefold_program::Rounding;

use super::Float;
use super::arithmetic::power_of_two;
use super::exact::Exact;

/// The polynomial with these coefficients, lowest first.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for i in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[i]);
    }
    sum
}

/// The first `N` terms of a series, given the first and an expression for the one after `term`.
macro_rules! series {
    ($first:expr, |$term:ident, $k:ident| $next:expr) => {
        const {
            let mut terms = [$first; _];
            let mut i = 1;
            while i < terms.len() {
                let ($term, $k): (f64, f64) = (terms[i - 1], i as f64);
                terms[i] = $next;
                i += 1;
            }
            terms
        }
    };
}

/// 2^x.
#[inline(always)]
pub(crate) fn exp2(x: f32) -> f32 {
    const TERMS: [f64; 10] = series!(1.0, |term, k| term * LN_2 / k);
    // Adding this rounds to an integer and leaves it in the low bits.
    const SHIFTER: f32 = (3 << 22) as f32;
    let x = x.clamp(-200.0, 200.0);
    let shifted = x + SHIFTER;
    let whole = i32::from(shifted.to_bits() as i16);
    let rest = x - (shifted - SHIFTER);
    let result = polynomial(rest.into(), &TERMS) * power_of_two(whole);
    if x.is_nan() { f32::NAN } else { result as f32 }
}

/// The base-2 logarithm of an `x` that is no denormal.
#[inline(always)]
pub(crate) fn log2(x: f32) -> f32 {
    // log2((1 + s) / (1 - s)) / s, in powers of s².
    const TERMS: [f64; 7] = series!(2.0 / LN_2, |term, k| term * (2.0 * k - 1.0) / (2.0 * k + 1.0));
    let exponent = x.to_bits().wrapping_sub(((SQRT_2 / 2.0) as f32).to_bits()) as i32 >> 23;
    let near_one = f32::from_bits(x.to_bits().wrapping_sub((exponent as u32) << 23)).wide();
    let s = (near_one - 1.0) / (near_one + 1.0);
    let result = s.mul_add(polynomial(s * s, &TERMS), exponent.into()) as f32;
    let special = if x == 0.0 {
        f32::NEG_INFINITY
    } else if x > 0.0 {
        x
    } else {
        f32::NAN
    };
    if (x > 0.0) & x.is_finite() { result } else { special }
}

/// 1/√x, for an `x` that is no denormal.
#[inline(always)]
pub(crate) fn reciprocal_sqrt(x: f32) -> f32 {
    // The estimate was rounded twice; one Newton step on its exact residual mends that.
    let estimate = 1.0 / x.sqrt();
    let root = x * estimate;
    let root_error = x.mul_add(estimate, -root);
    let residual = root_error.mul_add(-estimate, root.mul_add(-estimate, 1.0));
    if residual.is_nan() { estimate } else { residual.mul_add(0.5 * estimate, estimate) }
}

/// sin(2π × `turns`), within a quarter turn of zero.
#[inline(always)]
fn sine_near_zero(turns: f64) -> f32 {
    const TERMS: [f64; 8] = series!(TAU, |term, k| -term * TAU * TAU / (2.0 * k * (2.0 * k + 1.0)));
    (turns * polynomial(turns * turns, &TERMS)) as f32
}

/// sin(2π × `turns`).
#[inline(always)]
pub(crate) fn sine(turns: f32) -> f32 {
    let rest = turns - turns.round_ties_even();
    let folded = if rest.abs() > 0.25 { 0.5f32.copysign(rest) - rest } else { rest };
    if turns == 0.0 { turns } else { sine_near_zero(folded.into()) }
}

/// cos(2π × `turns`).
#[inline(always)]
pub(crate) fn cosine(turns: f32) -> f32 {
    sine_near_zero(0.25 - (turns - turns.round_ties_even()).abs().wide())
}

/// The first 1,201 bits of 2/π after the point.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
];

/// The `segment`th 53 bits of 2/π among those that matter for reducing the angle `x`.
pub(crate) fn two_over_pi_segment(x: f64, segment: u32) -> f64 {
    let skipped = 53 * (segment & 31) as i32 + (x.field() - 1077).max(0);
    let word = |i| u128::from(TWO_OVER_PI.get(skipped as usize / 64 + i).copied().unwrap_or(0));
    let significand = (word(0) << 64 | word(1)) << (skipped % 64) >> (128 - 53);
    let exponent = -53 - skipped + if x.field() >= 1968 { 128 } else { 0 };
    let value = Exact { negative: false, significand, exponent };
    f64::from_bits(value.round(f64::FORMAT, Rounding::TowardZero))
}
