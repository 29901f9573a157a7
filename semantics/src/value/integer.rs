//! Operators on integers and bits.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use super::{Bit, Operand, U32, Value};
use crate::domain::Domain;
use crate::primitive::Primitive;
use crate::word::{Additive, Halves, Integer, Logical};

macro_rules! operators {
    ($($operator:ident $method:ident: $bound:ident, $other:ty => $primitive:expr, $host:expr;)*) => {$(
        impl<D: Domain, T: $bound, B: Operand<D, $other>> $operator<B> for Value<D, T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: B) -> Self {
                self.binary($primitive, other, $host)
            }
        }
    )*};
}

operators! {
    Add add: Additive, T => Primitive::Add, T::plus;
    Sub sub: Integer, T => Primitive::Subtract, T::minus;
    Mul mul: Integer, T => Primitive::Multiply, T::times;
    BitAnd bitand: Logical, T => Primitive::And, T::bitand;
    BitOr bitor: Logical, T => Primitive::Or, T::bitor;
    BitXor bitxor: Logical, T => Primitive::Xor, T::bitxor;
    Shl shl: Additive, u32 => Primitive::ShiftLeft, T::shifted_left;
    Shr shr: Additive, u32 =>
        if T::SIGNED { Primitive::ShiftRightSigned } else { Primitive::ShiftRight },
        T::shifted_right;
}

impl<D: Domain, T: Logical> Not for Value<D, T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.unary(Primitive::Not, T::not)
    }
}

impl<D: Domain, T: Integer> Neg for Value<D, T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::raw(0) - self
    }
}

impl<D: Domain, T: Integer> Value<D, T> {
    #[inline(always)]
    pub(crate) fn eq(self, other: impl Operand<D, T>) -> Bit<D> {
        self.binary(Primitive::Equal, other, |a, b| a == b)
    }

    #[inline(always)]
    pub(crate) fn ne(self, other: impl Operand<D, T>) -> Bit<D> {
        !self.eq(other)
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> Bit<D> {
        self.eq(T::from_raw(0))
    }

    #[inline(always)]
    pub(crate) fn lt(self, other: impl Operand<D, T>) -> Bit<D> {
        let less = if T::SIGNED { Primitive::LessSigned } else { Primitive::Less };
        self.binary(less, other, |a, b| a < b)
    }

    #[inline(always)]
    pub(crate) fn gt(self, other: impl Operand<D, T>) -> Bit<D> {
        other.value().lt(self)
    }

    #[inline(always)]
    pub(crate) fn le(self, other: impl Operand<D, T>) -> Bit<D> {
        !self.gt(other)
    }

    #[inline(always)]
    pub(crate) fn ge(self, other: impl Operand<D, T>) -> Bit<D> {
        !self.lt(other)
    }

    /// Whether its top bit is set.
    #[inline(always)]
    pub(crate) fn top_bit(self) -> Bit<D> {
        (self >> (T::KIND.bits() - 1)).to()
    }

    #[inline(always)]
    pub(crate) fn min(self, other: impl Operand<D, T>) -> Self {
        self.lt(other).select(self, other)
    }

    #[inline(always)]
    pub(crate) fn max(self, other: impl Operand<D, T>) -> Self {
        self.lt(other).select(other, self)
    }

    #[inline(always)]
    pub(crate) fn abs_diff(self, other: Self) -> Self {
        self.max(other) - self.min(other)
    }

    /// The nearest value of a narrower type.
    #[inline(always)]
    pub(crate) fn saturated<R: Integer>(self) -> Value<D, R> {
        self.max(Self::raw(R::MIN.to_raw())).min(Self::raw(R::MAX.to_raw())).to()
    }

    #[inline(always)]
    pub(crate) fn leading_zeros(self) -> U32<D> {
        self.unary(Primitive::LeadingZeros, T::leading_zeros)
    }

    #[inline(always)]
    pub(crate) fn trailing_zeros(self) -> U32<D> {
        self.unary(Primitive::TrailingZeros, T::trailing_zeros)
    }

    #[inline(always)]
    pub(crate) fn count_ones(self) -> U32<D> {
        self.unary(Primitive::CountOnes, T::count_ones)
    }

    #[inline(always)]
    pub(crate) fn reverse_bits(self) -> Self {
        self.unary(Primitive::ReverseBits, T::reverse_bits)
    }
}

impl<D: Domain> Value<D, Halves> {
    /// The low dword, once shifted right by `count` modulo 32.
    #[inline(always)]
    pub(crate) fn funnel(self, count: U32<D>) -> U32<D> {
        (self >> (count & 31)).to()
    }
}
