//! The 8-bit floats.

use wavefold_program::Mode;

use super::arithmetic::power_of_two;
use super::convert::{Random, small_magnitude};
use super::{Float, FloatFormat};

/// One of the four 8-bit formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fp8 {
    /// The Open Compute Project's E4M3, which has no infinity.
    E4M3,
    /// The Open Compute Project's E5M2: the high byte of an f16.
    E5M2,
    /// E4M3 with a bias one greater, no infinity, and the one NaN in the place of -0.
    E4M3Fnuz,
    /// E5M2 with the same changes.
    E5M2Fnuz,
}

impl Fp8 {
    /// What opcodes call `bf8` or else `fp8`: the open formats on gfx950, AMD's own on gfx942.
    pub const fn new(bf8: bool, open: bool) -> Fp8 {
        match (bf8, open) {
            (false, true) => Fp8::E4M3,
            (true, true) => Fp8::E5M2,
            (false, false) => Fp8::E4M3Fnuz,
            (true, false) => Fp8::E5M2Fnuz,
        }
    }

    /// The layout, and the bits of the largest finite number.
    #[inline(always)]
    fn layout(self) -> (FloatFormat, u32) {
        match self {
            Fp8::E4M3 => (FloatFormat::ieee(4, 3), 0x7e),
            Fp8::E5M2 => (FloatFormat::ieee(5, 2), 0x7b),
            Fp8::E4M3Fnuz => (FloatFormat { bias: 8, ..FloatFormat::ieee(4, 3) }, 0x7f),
            Fp8::E5M2Fnuz => (FloatFormat { bias: 16, ..FloatFormat::ieee(5, 2) }, 0x7f),
        }
    }

    #[inline(always)]
    fn has_negative_zero(self) -> bool {
        matches!(self, Fp8::E4M3 | Fp8::E5M2)
    }

    /// The value of the low byte of `bits`.
    #[inline(always)]
    pub fn decode(self, bits: u32) -> f32 {
        let (format, largest) = self.layout();
        let magnitude = bits & 0x7f;
        let last_place = power_of_two(1 - format.bias - format.fraction_bits as i32) as f32;
        let normal =
            (magnitude << (23 - format.fraction_bits)) + ((127 - format.bias as u32) << 23);
        let size = if self == Fp8::E5M2 && magnitude == largest + 1 {
            f32::INFINITY
        } else if magnitude > largest || (!self.has_negative_zero() && bits & 0xff == 0x80) {
            f32::NAN
        } else if magnitude >> format.fraction_bits == 0 {
            magnitude as i32 as f32 * last_place
        } else {
            f32::from_bits(normal)
        };
        f32::from_bits(size.to_bits() | (bits & 0x80) << 24)
    }

    /// `x` rounded to nearest, or stochastically.
    #[inline(always)]
    pub(crate) fn encode(self, x: f64, random: Option<Random>, mode: Mode) -> u32 {
        let (format, largest) = self.layout();
        // What follows the largest number is infinity if the format has one, and otherwise NaN.
        let limit = largest + u32::from(!mode.has(Mode::FP16_OVERFLOW));
        let magnitude = small_magnitude(x, format, random).min(limit);
        let is_negative = x.negative() & (self.has_negative_zero() | (magnitude != 0));
        let nan = match self {
            Fp8::E4M3 => 0xff,
            Fp8::E5M2 => 0xfe,
            Fp8::E4M3Fnuz | Fp8::E5M2Fnuz => 0x80,
        };
        if x.is_nan() { nan } else { magnitude | u32::from(is_negative) << 7 }
    }
}
