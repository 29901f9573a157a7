//! Operations on floats. None flushes denormals unless it says so.

use wavefold_program::{Mode, Rounding};

use super::{Bit, I32, Operand, U32, Value};
use crate::domain::Domain;
use crate::number::arithmetic::{Host, add, fma, ldexp, mul, rounded, rounds_like_host};
use crate::number::convert::{to_signed, to_unsigned};
use crate::primitive::Primitive;
use crate::word::FloatWord;

impl<D: Domain, F: FloatWord> Value<D, F> {
    #[inline(always)]
    pub(crate) fn bits(self) -> Value<D, F::Unsigned> {
        self.to()
    }

    #[inline(always)]
    pub(crate) fn magnitude(self) -> Value<D, F::Unsigned> {
        self.bits() & Value::raw(F::FORMAT.sign() - 1)
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> Bit<D> {
        self.to::<F::Signed>().lt(Value::raw(0))
    }

    /// Whether it is a zero of either sign.
    #[inline(always)]
    pub(crate) fn has_no_magnitude(self) -> Bit<D> {
        self.magnitude().is_zero()
    }

    #[inline(always)]
    pub(crate) fn is_finite(self) -> Bit<D> {
        self.magnitude().lt(Value::raw(F::FORMAT.infinity()))
    }

    #[inline(always)]
    pub(crate) fn is_nan(self) -> Bit<D> {
        self.magnitude().gt(Value::raw(F::FORMAT.infinity()))
    }

    #[inline(always)]
    pub(crate) fn is_signalling(self) -> Bit<D> {
        self.is_nan() & self.magnitude().lt(Value::raw(F::FORMAT.default_nan()))
    }

    #[inline(always)]
    pub(crate) fn quiet_nan() -> Self {
        Self::raw(F::FORMAT.default_nan())
    }

    #[inline(always)]
    pub(crate) fn negated(self) -> Self {
        let sign = Self::raw(F::FORMAT.sign());
        self.binary(
            Primitive::Xor,
            sign,
            #[inline(always)]
            |a, _| a.negated(),
        )
    }

    #[inline(always)]
    pub(crate) fn flushed(self) -> Self {
        self.unary(Primitive::Flush, F::flushed)
    }

    /// Whether it comes first in the order of the bit patterns, where -0 is below +0.
    #[inline(always)]
    pub(crate) fn precedes(self, other: Self) -> Bit<D> {
        self.place_in_order().lt(other.place_in_order())
    }

    #[inline(always)]
    fn place_in_order(self) -> Value<D, F::Signed> {
        let bits = self.to::<F::Signed>();
        bits ^ (bits >> (F::BITS - 1)) & Value::raw(F::FORMAT.sign() - 1)
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> Bit<D> {
        self.binary(
            Primitive::FloatEqual,
            other,
            #[inline(always)]
            |a, b| a.host() == b.host(),
        )
    }

    #[inline(always)]
    pub(crate) fn is_less(self, other: Self) -> Bit<D> {
        self.binary(
            Primitive::FloatLess,
            other,
            #[inline(always)]
            |a, b| a.host() < b.host(),
        )
    }

    #[inline(always)]
    pub(crate) fn is_at_most(self, other: Self) -> Bit<D> {
        self.binary(
            Primitive::FloatLessOrEqual,
            other,
            #[inline(always)]
            |a, b| a.host() <= b.host(),
        )
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self, mode: Value<D, Mode>) -> Self {
        Value(D::ternary(Primitive::FloatAdd, (self.0, other.0, mode.0), add::<F>))
    }

    #[inline(always)]
    pub(crate) fn minus(self, other: Self, mode: Value<D, Mode>) -> Self {
        self.plus(other.negated(), mode)
    }

    #[inline(always)]
    pub(crate) fn times(self, other: Self, mode: Value<D, Mode>) -> Self {
        Value(D::ternary(Primitive::FloatMultiply, (self.0, other.0, mode.0), mul::<F>))
    }

    /// `self × b + c`, with one rounding.
    #[inline(always)]
    pub(crate) fn fma(self, b: Self, c: Self, mode: Value<D, Mode>) -> Self {
        Value(D::quaternary(Primitive::FusedMultiplyAdd, ([self.0, b.0, c.0], mode.0), fma::<F>))
    }

    /// `self × 2^power`.
    #[inline(always)]
    pub(crate) fn ldexp(self, power: I32<D>, mode: Value<D, Mode>) -> Self {
        Value(D::ternary(Primitive::ScaleByPowerOfTwo, (self.0, power.0, mode.0), ldexp::<F>))
    }

    /// In a narrower format.
    #[inline(always)]
    pub(crate) fn narrowed<R: FloatWord>(self, mode: Value<D, Mode>) -> Value<D, R> {
        self.binary(Primitive::FloatConvert, mode, rounded::<R>)
    }

    /// In a wider format, which is exact.
    #[inline(always)]
    pub(crate) fn widened<R: FloatWord>(self) -> Value<D, R> {
        self.binary(
            Primitive::FloatConvert,
            Mode(0),
            #[inline(always)]
            |a, _| R::nearest(a),
        )
    }

    #[inline(always)]
    pub(crate) fn to_integral(self, direction: Rounding) -> Self {
        self.unary(
            Primitive::RoundToIntegral(direction),
            #[inline(always)]
            |a| F::nearest(a.host().to_integral(direction)),
        )
    }

    /// Truncated and saturated. A NaN gives zero.
    #[inline(always)]
    pub(crate) fn to_unsigned(self) -> U32<D> {
        self.unary(Primitive::FloatToUnsigned, to_unsigned::<F>)
    }

    /// Truncated and saturated. A NaN gives zero.
    #[inline(always)]
    pub(crate) fn to_signed(self) -> I32<D> {
        self.unary(Primitive::FloatToSigned, to_signed::<F>)
    }

    /// If it is a NaN, that NaN quieted; otherwise `other`.
    #[inline(always)]
    pub(crate) fn nan_or<R: FloatWord>(self, other: Value<D, R>) -> Value<D, R> {
        self.binary(Primitive::PropagateNan, other, |source, other| match source.nan() {
            true => R::with_bits(F::FORMAT.nan_as(source.bits(), R::FORMAT)),
            false => other,
        })
    }

    /// Itself, or `nan` if it is a NaN.
    #[inline(always)]
    pub(crate) fn with_nan(self, nan: Self) -> Self {
        self.binary(Primitive::ChooseNan, nan, |a, nan| if a.nan() { nan } else { a })
    }
}

macro_rules! to_float {
    ($($integer:ty: $primitive:ident),*) => {$(
        impl<D: Domain> Value<D, $integer> {
            #[inline(always)]
            pub(crate) fn to_float<F: FloatWord>(self, mode: impl Operand<D, Mode>) -> Value<D, F> {
                self.binary(Primitive::$primitive, mode, #[inline(always)] |a, mode| {
                    // The host's own conversion vectorizes best.
                    if F::BITS == 32 && rounds_like_host::<F>(mode) {
                        F::nearest(a as f32)
                    } else {
                        rounded(f64::from(a), mode)
                    }
                })
            }
        }
    )*};
}
to_float!(u32: FloatFromUnsigned, i32: FloatFromSigned);
