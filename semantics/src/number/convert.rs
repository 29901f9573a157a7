//! Conversions between floats and integers, and the ones that round in their own way.

use wavefold_program::Mode;

use super::Float;
use super::arithmetic::limited;
use super::exact::Exact;

// Rust's saturating casts give these same values, but do not vectorize.

/// The whole part of |x|, at most `u32::MAX`; zero for a NaN.
#[inline(always)]
fn whole_magnitude(x: f32) -> u32 {
    let shift = (127 + 31 - x.field()) as u32;
    let whole = (x.to_bits() << 8 | 1 << 31).checked_shr(shift).unwrap_or(0);
    if x.abs() >= 4_294_967_296.0 { u32::MAX } else { whole }
}

/// Truncates and saturates; a NaN gives zero.
#[inline(always)]
fn f32_to_u32(x: f32) -> u32 {
    if x.negative() { 0 } else { whole_magnitude(x) }
}

/// Truncates and saturates; a NaN gives zero.
#[inline(always)]
fn f32_to_i32(x: f32) -> i32 {
    let whole = whole_magnitude(x).min(i32::MAX as u32 + u32::from(x.negative())) as i32;
    if x.negative() { whole.wrapping_neg() } else { whole }
}

/// Truncates, saturates to the range, and gives the low 32 bits; a NaN gives zero.
#[inline(always)]
fn f64_to_bits(x: f64, least: f64, greatest: f64) -> u32 {
    // Adding this leaves an integer in the low bits.
    const SHIFTER: f64 = (3u64 << 51) as f64;
    if x.is_nan() { 0 } else { (x.clamp(least, greatest).trunc() + SHIFTER).to_bits() as u32 }
}

/// Truncates and saturates; a NaN gives zero.
#[inline(always)]
pub(crate) fn to_unsigned<F: Float>(x: F) -> u32 {
    if F::BITS == 64 { f64_to_bits(x.wide(), 0.0, u32::MAX.into()) } else { f32_to_u32(x.single()) }
}

/// Truncates and saturates; a NaN gives zero.
#[inline(always)]
pub(crate) fn to_signed<F: Float>(x: F) -> i32 {
    if F::BITS == 64 {
        f64_to_bits(x.wide(), i32::MIN.into(), i32::MAX.into()) as i32
    } else {
        f32_to_i32(x.single())
    }
}

/// [-1, 1] spread over an i16.
pub(crate) fn to_snorm(x: impl Float) -> u16 {
    (x.wide().clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16 as u16
}

/// [0, 1] spread over a u16.
pub(crate) fn to_unorm(x: impl Float) -> u16 {
    (x.wide() * 65535.0).round_ties_even() as u16
}

/// Whether adding the top bits of `random` to the `dropped` bits that were cut off carries.
pub(super) fn carries(lost: u128, random: u32, dropped: u32) -> bool {
    let top = |fraction: u32| fraction >> (32 - dropped);
    (top((lost >> 96) as u32) + top(random)) >> dropped != 0
}

/// Rounds away from zero with a chance equal to the part that is cut off.
pub(crate) fn stochastic<F: Float>(x: f32, random: u32, mode: Mode) -> F {
    if !x.is_finite() {
        return F::nearest(x);
    }
    let dropped = f32::FORMAT.fraction_bits - F::FORMAT.fraction_bits;
    let bits = Exact::of(x.wide()).magnitude(F::FORMAT, |_, lost| carries(lost, random, dropped));
    limited(F::signed(x.negative(), bits.min(F::FORMAT.infinity())), true, mode)
}
