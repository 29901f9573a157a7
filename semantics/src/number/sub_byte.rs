//! The floats of four and six bits, which have neither infinities nor NaNs.

use super::arithmetic::power_of_two;
use super::convert::{Random, small_magnitude};
use super::{Float, FloatFormat};

/// One of the Open Compute Project's formats of fewer than eight bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SubByte {
    /// E2M1.
    Fp4,
    /// E2M3.
    Fp6,
    /// E3M2.
    Bf6,
}

impl SubByte {
    #[inline(always)]
    pub fn format(self) -> FloatFormat {
        match self {
            SubByte::Fp4 => FloatFormat::ieee(2, 1),
            SubByte::Fp6 => FloatFormat::ieee(2, 3),
            SubByte::Bf6 => FloatFormat::ieee(3, 2),
        }
    }

    /// The value of the low bits of `x`.
    #[inline(always)]
    pub fn decode(self, x: u32) -> f32 {
        let FloatFormat { bits, fraction_bits, bias } = self.format();
        let sign = 1 << (bits - 1);
        let (field, fraction) = ((x & (sign - 1)) >> fraction_bits, x & ((1 << fraction_bits) - 1));
        let significand = fraction | field.min(1) << fraction_bits;
        let least = power_of_two(-bias - fraction_bits as i32) as f32;
        let size = (significand << field.max(1)) as i32 as f32 * least;
        if x & sign != 0 { -size } else { size }
    }

    /// `x` rounded to nearest, or stochastically. What is too large, or a NaN, becomes the largest
    /// number of its sign.
    #[inline(always)]
    pub fn encode(self, x: f64, random: Option<Random>) -> u32 {
        let sign = self.format().sign() as u32;
        small_magnitude(x, self.format(), random).min(sign - 1) | (u32::from(x.negative()) * sign)
    }
}
