//! Floats as bits, for code that learns their format only at run time.

use wavefold_program::Mode;

/// The layout of a binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    /// Its width.
    pub bits: u32,
    /// The bits below the exponent.
    pub fraction_bits: u32,
    /// The exponent field of one.
    pub bias: i32,
}

impl FloatFormat {
    /// Half precision.
    pub const F16: FloatFormat = FloatFormat::ieee(5, 10);
    /// Single precision.
    pub const F32: FloatFormat = FloatFormat::ieee(8, 23);
    /// Double precision.
    pub const F64: FloatFormat = FloatFormat::ieee(11, 52);

    /// The one of those three that has this many bits.
    #[inline]
    pub const fn of_width(bits: u32) -> FloatFormat {
        match bits {
            16 => FloatFormat::F16,
            32 => FloatFormat::F32,
            _ => FloatFormat::F64,
        }
    }

    /// The format with these fields and the usual bias.
    #[inline]
    pub const fn ieee(exponent_bits: u32, fraction_bits: u32) -> FloatFormat {
        let (bits, bias) = (1 + exponent_bits + fraction_bits, (1 << (exponent_bits - 1)) - 1);
        FloatFormat { bits, fraction_bits, bias }
    }

    /// Ones in all its bits.
    #[inline]
    pub const fn all_bits(self) -> u64 {
        !0 >> (64 - self.bits)
    }

    /// The sign bit.
    #[inline]
    pub const fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    /// A value without its sign.
    #[inline]
    pub const fn magnitude(self, value: u64) -> u64 {
        value & (self.sign() - 1)
    }

    /// Positive infinity.
    #[inline]
    pub const fn infinity(self) -> u64 {
        self.sign() - self.smallest_normal()
    }

    /// The number 1.
    #[inline]
    pub const fn one(self) -> u64 {
        (self.bias as u64) << self.fraction_bits
    }

    /// The lowest bit of the exponent.
    #[inline]
    pub const fn smallest_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    /// The positive quiet NaN with no payload.
    #[inline]
    pub const fn default_nan(self) -> u64 {
        self.infinity() | self.smallest_normal() >> 1
    }

    /// Whether a value is a NaN.
    #[inline]
    pub const fn is_nan(self, value: u64) -> bool {
        self.magnitude(value) > self.infinity()
    }

    /// A denormal becomes a zero of its sign.
    #[inline(always)]
    pub const fn flush(self, value: u64) -> u64 {
        if value & self.infinity() == 0 { value & self.sign() } else { value }
    }

    /// A NaN of this format as a quiet one of another, with its sign and leading payload.
    #[inline]
    pub const fn nan_as(self, nan: u64, other: FloatFormat) -> u64 {
        let payload = nan << (64 - self.fraction_bits) >> (64 - other.fraction_bits);
        let sign = if nan & self.sign() != 0 { other.sign() } else { 0 };
        sign | other.default_nan() | payload
    }

    /// The bit of MODE that keeps denormal sources.
    #[inline]
    pub const fn input_denormals(self) -> u32 {
        if self.bits == 32 { Mode::F32_INPUT_DENORMALS } else { Mode::F64_F16_INPUT_DENORMALS }
    }

    /// The bit of MODE that keeps denormal results.
    #[inline]
    pub const fn output_denormals(self) -> u32 {
        self.input_denormals() << 1
    }
}
