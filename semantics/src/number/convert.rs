//! Conversions between floats and integers, and the ones that round in their own way.

use wavefold_program::Mode;

use super::arithmetic::{limited, power_of_two};
use super::exact::Exact;
use super::{Float, FloatFormat};

/// Adding this rounds to an integer, and leaves that in the low bits.
pub(crate) const SHIFTER: f64 = (3u64 << 51) as f64;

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
fn carries(lost: u128, random: u32, dropped: u32) -> bool {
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

/// A random number for stochastic rounding.
#[derive(Clone, Copy)]
pub(crate) struct Random {
    bits: u32,
    /// The fraction bits of the source's type. Nothing is added below its last place.
    source_bits: u32,
}

impl Random {
    #[inline(always)]
    pub fn for_source<F: Float>(bits: u32) -> Random {
        Random { bits, source_bits: F::FORMAT.fraction_bits }
    }

    /// What `v_prng_b32` makes of it.
    #[inline(always)]
    pub fn next(self) -> Random {
        Random { bits: self.bits << 1 ^ ((self.bits >> 31) * PRNG_TAPS), ..self }
    }
}

/// What `v_prng_b32` feeds back when a one is shifted out.
pub(crate) const PRNG_TAPS: u32 = 197;

/// The bits of |x| in a format of at most eight. They go on counting past its largest number, and
/// are there for a NaN.
#[inline(always)]
pub(super) fn small_magnitude(x: f64, format: FloatFormat, random: Option<Random>) -> u32 {
    const BEYOND_ALL: f64 = 4_294_967_296.0;
    let size = if x.abs() < BEYOND_ALL { x.abs() } else { BEYOND_ALL };
    let least = 1 - format.bias;
    let exponent = (size.field() - f64::FORMAT.bias).max(least);
    let units = size * power_of_two(format.fraction_bits as i32 - exponent);
    let units = match random {
        Some(Random { bits, source_bits }) => {
            let dropped = source_bits - format.fraction_bits;
            (units + f64::from(bits >> (32 - dropped)) * power_of_two(-(dropped as i32))).floor()
        }
        None => units,
    };
    // The hidden bit, and a carry out of the fraction, add to the exponent field.
    (((exponent - least) as u32) << format.fraction_bits) + (units + SHIFTER).to_bits() as u32
}

/// `x` times two to a power, or a NaN of its sign if `scale` is not finite.
#[inline(always)]
fn scaled(x: impl Float, power: i32, scale: f32) -> f64 {
    let size = if scale.finite() { x.wide() * power_of_two(power) } else { f64::quiet_nan() };
    f64::signed(x.negative(), size.magnitude())
}

/// `x` multiplied by a scale, of which only the exponent counts.
#[inline(always)]
pub(crate) fn scaled_up(x: impl Float, scale: f32) -> f64 {
    scaled(x, scale.field() - 127, scale)
}

/// `x` divided by such a scale.
#[inline(always)]
pub(crate) fn scaled_down(x: impl Float, scale: f32) -> f64 {
    scaled(x, 127 - scale.field(), scale)
}
