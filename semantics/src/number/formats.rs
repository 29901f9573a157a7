//! The float types, and what can be told from their bits.

use super::FloatFormat;

/// The bits of a half-precision float.
#[derive(Clone, Copy, Debug)]
pub struct F16(pub u16);

/// A bfloat16 number: the high half of an f32.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bf16(pub u16);

impl Bf16 {
    /// The low and high halves of a dword.
    #[inline(always)]
    pub fn pair(bits: u32) -> [Bf16; 2] {
        [Bf16(bits as u16), Bf16((bits >> 16) as u16)]
    }
}

/// A float with an IEEE layout.
pub trait Float: Copy + 'static {
    /// Its layout.
    const FORMAT: FloatFormat;
    /// Its width.
    const BITS: u32 = Self::FORMAT.bits;

    /// Its bits.
    fn bits(self) -> u64;
    /// The float with these low bits.
    fn with_bits(bits: u64) -> Self;
    /// The same number as an f64.
    fn wide(self) -> f64;
    /// The nearest number of this type.
    fn nearest<T: Float>(x: T) -> Self;
    /// The nearest f32.
    fn single(self) -> f32;
    /// Whether it comes first in the order of the bit patterns, where -0 is below +0.
    fn precedes(self, other: Self) -> bool;

    /// Its bits without the sign.
    #[inline(always)]
    fn magnitude(self) -> u64 {
        Self::FORMAT.magnitude(self.bits())
    }

    /// The exponent field, with its bias.
    #[inline(always)]
    fn field(self) -> i32 {
        (self.magnitude() >> Self::FORMAT.fraction_bits) as i32
    }

    /// Whether its sign is set.
    #[inline(always)]
    fn negative(self) -> bool {
        self.bits() & Self::FORMAT.sign() != 0
    }

    /// Whether it is a zero of either sign.
    #[inline(always)]
    fn zero(self) -> bool {
        self.magnitude() == 0
    }

    /// Whether it is neither infinite nor a NaN.
    #[inline(always)]
    fn finite(self) -> bool {
        self.magnitude() < Self::FORMAT.infinity()
    }

    /// Whether it is an infinity of either sign.
    #[inline(always)]
    fn infinite(self) -> bool {
        self.magnitude() == Self::FORMAT.infinity()
    }

    /// Whether it is a NaN.
    #[inline(always)]
    fn nan(self) -> bool {
        Self::FORMAT.is_nan(self.bits())
    }

    /// Whether it is a signalling NaN.
    #[inline(always)]
    fn signalling(self) -> bool {
        self.nan() & (self.magnitude() < Self::FORMAT.default_nan())
    }

    /// The positive quiet NaN with no payload.
    #[inline(always)]
    fn quiet_nan() -> Self {
        Self::with_bits(Self::FORMAT.default_nan())
    }

    /// The number with this sign and these bits below the sign.
    #[inline(always)]
    fn signed(negative: bool, magnitude: u64) -> Self {
        Self::with_bits(magnitude | if negative { Self::FORMAT.sign() } else { 0 })
    }

    /// With the other sign.
    #[inline(always)]
    fn negated(self) -> Self {
        Self::with_bits(self.bits() ^ Self::FORMAT.sign())
    }

    /// A denormal becomes a zero of its sign.
    #[inline(always)]
    fn flushed(self) -> Self {
        Self::with_bits(Self::FORMAT.flush(self.bits()))
    }
}

/// The methods of [`Float`] that need a type's own integer width.
macro_rules! bit_methods {
    ($unsigned:ty, $signed:ty) => {
        #[inline(always)]
        fn bits(self) -> u64 {
            self.to_bits().into()
        }

        #[inline(always)]
        fn with_bits(bits: u64) -> Self {
            Self::from_bits(bits as $unsigned)
        }

        #[inline(always)]
        fn precedes(self, other: Self) -> bool {
            let key = |bits: $signed| bits ^ ((bits >> (<$signed>::BITS - 1)) & <$signed>::MAX);
            key(self.to_bits() as $signed) < key(other.to_bits() as $signed)
        }
    };
}

impl Float for f64 {
    const FORMAT: FloatFormat = FloatFormat::F64;
    bit_methods!(u64, i64);

    #[inline(always)]
    fn wide(self) -> f64 {
        self
    }

    #[inline(always)]
    fn nearest<T: Float>(x: T) -> f64 {
        x.wide()
    }

    #[inline(always)]
    fn single(self) -> f32 {
        self as f32
    }
}

impl Float for f32 {
    const FORMAT: FloatFormat = FloatFormat::F32;
    bit_methods!(u32, i32);

    #[inline(always)]
    fn wide(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn nearest<T: Float>(x: T) -> f32 {
        x.single()
    }

    #[inline(always)]
    fn single(self) -> f32 {
        self
    }
}

/// What turns an f16's exponent field, at an f32's place, into the f32's.
const F16_REBIAS: u32 = (127 - 15) << 23;
const F16_MIN_NORMAL: f32 = 1.0 / 16384.0;

impl Float for F16 {
    const FORMAT: FloatFormat = FloatFormat::F16;
    bit_methods!(u16, i16);

    #[inline(always)]
    fn wide(self) -> f64 {
        self.single().into()
    }

    #[inline(always)]
    fn nearest<T: Float>(x: T) -> F16 {
        let x = single_for_narrowing(x);
        let (size, bits) = (x.abs(), x.abs().to_bits());
        // Next to 0.5 an f32's last place is the smallest f16 denormal, so the host rounds for us.
        let denormal = (size + 0.5).to_bits().wrapping_sub(0.5f32.to_bits());
        let normal = shift_to_nearest(bits.wrapping_sub(F16_REBIAS), 13).min(0x7c00);
        let number = if size < F16_MIN_NORMAL { denormal } else { normal };
        let magnitude = if x.is_nan() { 0x7e00 } else { number };
        F16((magnitude | (x.to_bits() >> 16 & 0x8000)) as u16)
    }

    #[inline(always)]
    fn single(self) -> f32 {
        let bits = u32::from(self.0);
        let placed = (bits & 0x7fff) << 13;
        let denormal = f32::from_bits(placed | F16_MIN_NORMAL.to_bits()) - F16_MIN_NORMAL;
        let rebias = if placed >= 0x7c00 << 13 { 2 * F16_REBIAS } else { F16_REBIAS };
        let magnitude = if placed < 0x400 << 13 { denormal.to_bits() } else { placed + rebias };
        f32::from_bits(magnitude | (bits & 0x8000) << 16)
    }
}

impl Float for Bf16 {
    const FORMAT: FloatFormat = FloatFormat::ieee(8, 7);
    bit_methods!(u16, i16);

    #[inline(always)]
    fn wide(self) -> f64 {
        self.single().into()
    }

    #[inline(always)]
    fn nearest<T: Float>(x: T) -> Bf16 {
        let single = single_for_narrowing(x).to_bits();
        let nan = T::FORMAT.nan_as(x.bits(), Bf16::FORMAT) as u16;
        Bf16(if x.nan() { nan } else { shift_to_nearest(single, 16) as u16 })
    }

    #[inline(always)]
    fn single(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}

macro_rules! sixteen_bits {
    ($($name:ident)*) => {$(
        impl $name {
            #[inline(always)]
            fn from_bits(bits: u16) -> Self {
                Self(bits)
            }

            #[inline(always)]
            fn to_bits(self) -> u16 {
                self.0
            }
        }
    )*};
}
sixteen_bits!(F16 Bf16);

/// Divides by 2^`shift`, with ties to even.
#[inline(always)]
fn shift_to_nearest(bits: u32, shift: u32) -> u32 {
    bits.wrapping_add((1 << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift
}

/// An f32 that rounds to 16 bits as `x` itself does.
#[inline(always)]
fn single_for_narrowing<T: Float>(x: T) -> f32 {
    let single = x.single();
    if T::BITS > 32 { round_to_odd(single, x.wide() - single.wide()) } else { single }
}

/// Of the two numbers around `nearest + error`, the one whose last bit is set; `nearest` if there
/// is no error. Rounding that again, to at least two bits fewer, is the same as rounding once.
#[inline(always)]
pub(super) fn round_to_odd<F: Float, E: Float>(nearest: F, error: E) -> F {
    let truncated = nearest.bits().wrapping_sub((error.negative() != nearest.negative()).into());
    if error.zero() | !nearest.finite() { nearest } else { F::with_bits(truncated | 1) }
}
