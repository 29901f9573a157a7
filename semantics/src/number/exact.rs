//! Exact arithmetic with one rounding, into any binary format and in any direction.
//!
//! This is the slow, general path. Rounding to nearest is left to the host where it can do it.

use wavefold_program::Rounding;

use super::FloatFormat;

impl FloatFormat {
    /// The magnitude that a result too large for the format gets.
    fn overflow(self, negative: bool, round: Rounding) -> u64 {
        let to_infinity = round == Rounding::NearestEven || rounds_outward(round, negative);
        self.infinity() - u64::from(!to_infinity)
    }

    /// The value of finite bits of this format.
    fn unpack(self, bits: u64) -> Exact {
        let field = self.magnitude(bits) >> self.fraction_bits;
        let hidden = if field == 0 { 0 } else { self.smallest_normal() };
        Exact {
            negative: bits & self.sign() != 0,
            significand: u128::from(bits & (self.smallest_normal() - 1) | hidden),
            exponent: field.max(1) as i32 - self.bias - self.fraction_bits as i32,
        }
    }
}

fn rounds_outward(round: Rounding, negative: bool) -> bool {
    round == if negative { Rounding::Down } else { Rounding::Up }
}

/// The number ±`significand` × 2^`exponent`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exact {
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

impl Exact {
    /// The value of a finite `x`.
    pub fn of(x: f64) -> Self {
        FloatFormat::F64.unpack(x.to_bits())
    }

    pub fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// Multiplies by 2^`power`.
    pub fn scaled(self, power: i32) -> Self {
        const BEYOND_EVERY_FORMAT: i32 = 1 << 14;
        let power = power.clamp(-BEYOND_EVERY_FORMAT, BEYOND_EVERY_FORMAT);
        Self { exponent: self.exponent + power, ..self }
    }

    /// The sum, as exact as any rounding can tell. `round` gives the sign of a cancelled sum.
    pub fn plus(self, other: Self, round: Rounding) -> Self {
        let sum = match (self.significand, other.significand) {
            (0, _) => other,
            (_, 0) => self,
            _ => {
                let (x, y) = (self.normalized(), other.normalized());
                let x_is_larger = (x.exponent, x.significand) >= (y.exponent, y.significand);
                let (large, small) = if x_is_larger { (x, y) } else { (y, x) };
                let (kept, lost) = split(small.significand, large.exponent - small.exponent);
                let aligned = kept | u128::from(lost != 0);
                let significand = if x.negative == y.negative {
                    large.significand + aligned
                } else {
                    large.significand - aligned
                };
                Self { significand, ..large }
            }
        };
        let cancelled = sum.significand == 0 && self.negative != other.negative;
        Self { negative: if cancelled { round == Rounding::Down } else { sum.negative }, ..sum }
    }

    /// The same number with its top bit at 125, which leaves room for a carry.
    fn normalized(self) -> Self {
        let shift = self.significand.leading_zeros() - 2;
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    /// Rounds into an IEEE format.
    pub fn round(self, format: FloatFormat, round: Rounding) -> u64 {
        let magnitude = self.magnitude(format, |kept, lost| match round {
            Rounding::NearestEven => nearest_is_above(kept, lost),
            _ => lost != 0 && rounds_outward(round, self.negative),
        });
        let limit = format.overflow(self.negative, round);
        magnitude.min(limit) | if self.negative { format.sign() } else { 0 }
    }

    /// The bits without the sign. They go on counting past the format's largest number.
    ///
    /// `round_up` gets the truncated bits, and what was cut off as a fraction of 2^128.
    pub fn magnitude(self, format: FloatFormat, round_up: impl Fn(u64, u128) -> bool) -> u64 {
        if self.significand == 0 {
            return 0;
        }
        let top = self.significand.ilog2() as i32 + self.exponent;
        let field = (top + format.bias).max(1);
        if field >= (format.sign() >> format.fraction_bits) as i32 {
            return format.sign();
        }
        let last_place = field - format.bias - format.fraction_bits as i32;
        let (kept, lost) = split(self.significand, last_place - self.exponent);
        // The hidden bit, and a carry out of the fraction, add to the exponent field.
        let truncated = ((field as u64 - 1) << format.fraction_bits) + kept as u64;
        truncated + u64::from(round_up(truncated, lost))
    }
}

/// Whether rounding to nearest, with ties to even, goes up from `kept`.
fn nearest_is_above(kept: u64, lost: u128) -> bool {
    const HALF: u128 = 1 << 127;
    lost > HALF || (lost == HALF && kept & 1 == 1)
}

/// Divides by 2^`shift`: the quotient, and the rest as a fraction of 2^128 that is zero only if
/// nothing was lost.
fn split(value: u128, shift: i32) -> (u128, u128) {
    match shift {
        ..=0 => (value << -shift, 0),
        1..128 => (value >> shift, value << (128 - shift)),
        _ => (0, value.checked_shr(shift as u32 - 128).unwrap_or(0) | 1),
    }
}
