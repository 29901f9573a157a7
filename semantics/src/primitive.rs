//! The primitives that every formula is made of, and their values on bits of any width.

use wavefold_program::{Mode, Rounding};

use crate::number::arithmetic::{Host, Real, add, fma, ldexp, mul, rounded};
use crate::number::{F16, Float, FloatFormat};

/// A function on bits. Widths are 1, 16, 32 and 64, and a float's format is that of its width.
///
/// Operands have the result's width unless it says otherwise. A last operand `mode` is the 32 bits
/// of MODE, of which the rounding direction and `FP16_OVFL` count. No primitive but
/// [`Flush`](Self::Flush) flushes denormals, and a NaN that one computes has any sign and payload
/// until [`ChooseNan`](Self::ChooseNan) gives it its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `a + b`, wrapped.
    Add,
    /// `a - b`, wrapped.
    Subtract,
    /// `a × b`, wrapped.
    Multiply,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// `!a`.
    Not,
    /// `a << count`. The count has 32 bits, and is taken modulo the width.
    ShiftLeft,
    /// `a >> count`, likewise, filled with zeros.
    ShiftRight,
    /// `a >> count`, likewise, filled with the sign.
    ShiftRightSigned,
    /// One bit: `a == b`.
    Equal,
    /// One bit: `a < b`, unsigned.
    Less,
    /// One bit: `a < b`, signed.
    LessSigned,
    /// `if bit { a } else { b }`.
    Select,
    /// A narrower `a`, with zeros above it.
    ZeroExtend,
    /// A narrower `a`, with its sign above it.
    SignExtend,
    /// The low bits of a wider `a`.
    Truncate,
    /// `low` and `high`, each of half the width.
    Concatenate,
    /// 32 bits: the zeros above the highest one of `a`, or its width.
    LeadingZeros,
    /// 32 bits: the zeros below the lowest one of `a`, or its width.
    TrailingZeros,
    /// 32 bits: the ones of `a`.
    CountOnes,
    /// The bits of `a` in the opposite order.
    ReverseBits,

    /// `a + b`, by `mode`.
    FloatAdd,
    /// `a × b`, by `mode`.
    FloatMultiply,
    /// `a × b + c` with one rounding, by `mode`.
    FusedMultiplyAdd,
    /// `a × 2^power`, by `mode`. The power is a signed 32-bit integer.
    ScaleByPowerOfTwo,
    /// A float of another width, by `mode`.
    FloatConvert,
    /// An unsigned 32-bit integer as a float, by `mode`.
    FloatFromUnsigned,
    /// A signed 32-bit integer as a float, by `mode`.
    FloatFromSigned,
    /// 32 bits: a float truncated and saturated to an unsigned integer. A NaN gives zero.
    FloatToUnsigned,
    /// 32 bits: a float truncated and saturated to a signed integer. A NaN gives zero.
    FloatToSigned,
    /// The integer next to `a` in a direction, as a float.
    RoundToIntegral(Rounding),
    /// One bit: `a == b`, as floats.
    FloatEqual,
    /// One bit: `a < b`, as floats.
    FloatLess,
    /// One bit: `a <= b`, as floats.
    FloatLessOrEqual,
    /// `a`, or a zero of its sign if it is a denormal.
    Flush,
    /// If `source`, a float of any width, is a NaN: that NaN, quieted. If not, `otherwise`.
    PropagateNan,
    /// `a`, unless it is a NaN. Then it is `nan`, which is quiet. That is what the hardware gives,
    /// but a program may not count on its sign or payload, which are unspecified.
    ChooseNan,
}

/// Some bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits {
    /// How many, up to 64.
    pub width: u32,
    /// Zero above the width.
    pub value: u64,
}

impl Bits {
    /// The low bits of `value`.
    #[inline]
    pub const fn new(width: u32, value: u64) -> Bits {
        Bits { width, value: value & Bits::mask(width) }
    }

    /// Ones in the low `width` bits.
    #[inline]
    pub const fn mask(width: u32) -> u64 {
        !u64::MAX.unbounded_shl(width)
    }

    /// As a signed number.
    #[inline]
    pub const fn signed(self) -> i64 {
        (self.value.unbounded_shl(64 - self.width) as i64).unbounded_shr(64 - self.width)
    }

    fn float(self) -> f64 {
        match self.width {
            16 => F16::with_bits(self.value).wide(),
            32 => f32::with_bits(self.value).wide(),
            _ => f64::with_bits(self.value),
        }
    }
}

impl Primitive {
    /// Its result of `width` bits. Missing operands count as zero.
    pub fn evaluate(self, width: u32, operands: &[Bits]) -> Bits {
        let operand = |at: usize| operands.get(at).copied().unwrap_or_default();
        let [a, b, c] = [0, 1, 2].map(operand);
        let count = b.value as u32 % width.max(1);
        let value = match self {
            Self::Add => a.value.wrapping_add(b.value),
            Self::Subtract => a.value.wrapping_sub(b.value),
            Self::Multiply => a.value.wrapping_mul(b.value),
            Self::And => a.value & b.value,
            Self::Or => a.value | b.value,
            Self::Xor => a.value ^ b.value,
            Self::Not => !a.value,
            Self::ShiftLeft => a.value << count,
            Self::ShiftRight => a.value >> count,
            Self::ShiftRightSigned => (a.signed() >> count) as u64,
            Self::Equal => (a.value == b.value).into(),
            Self::Less => (a.value < b.value).into(),
            Self::LessSigned => (a.signed() < b.signed()).into(),
            Self::Select => if a.value == 0 { c } else { b }.value,
            Self::ZeroExtend | Self::Truncate => a.value,
            Self::SignExtend => a.signed() as u64,
            Self::Concatenate => a.value | b.value << (width / 2),
            Self::LeadingZeros => (a.value.leading_zeros() - (64 - a.width)).into(),
            Self::TrailingZeros => a.value.trailing_zeros().min(a.width).into(),
            Self::CountOnes => a.value.count_ones().into(),
            Self::ReverseBits => a.value.reverse_bits().unbounded_shr(64 - width),
            Self::FloatToUnsigned => (a.float() as u32).into(),
            Self::FloatToSigned => a.float() as i32 as u64,
            Self::FloatEqual => (a.float() == b.float()).into(),
            Self::FloatLess => (a.float() < b.float()).into(),
            Self::FloatLessOrEqual => (a.float() <= b.float()).into(),
            Self::Flush => FloatFormat::of_width(width).flush(a.value),
            Self::PropagateNan => match FloatFormat::of_width(a.width) {
                from if from.is_nan(a.value) => from.nan_as(a.value, FloatFormat::of_width(width)),
                _ => b.value,
            },
            Self::ChooseNan => if a.float().is_nan() { b } else { a }.value,
            _ => {
                let mode = Mode(operands.last().map_or(0, |mode| mode.value as u32));
                match width {
                    16 => self.round::<F16>([a, b, c], mode),
                    32 => self.round::<f32>([a, b, c], mode),
                    _ => self.round::<f64>([a, b, c], mode),
                }
            }
        };
        Bits::new(width, value)
    }

    /// The primitives that round to a float.
    fn round<F: Real>(self, operands: [Bits; 3], mode: Mode) -> u64 {
        let ([a, b, c], first) = (operands.map(|bits| F::with_bits(bits.value)), operands[0]);
        let result: F = match self {
            Self::FloatAdd => add(a, b, mode),
            Self::FloatMultiply => mul(a, b, mode),
            Self::FusedMultiplyAdd => fma(a, b, c, mode),
            Self::ScaleByPowerOfTwo => ldexp(a, operands[1].value as i32, mode),
            Self::FloatFromUnsigned => rounded(first.value as f64, mode),
            Self::FloatFromSigned => rounded(first.signed() as f64, mode),
            Self::RoundToIntegral(direction) => F::nearest(a.host().to_integral(direction)),
            _ => rounded(first.float(), mode),
        };
        if result.nan() { F::quiet_nan() } else { result }.bits()
    }
}
