//! Typed values of any domain, with the operators that formulas are written in.
//!
//! Integer arithmetic wraps, and a shift takes its count modulo the width, as in the hardware.
// The bounds on these methods name the crate's own traits, as only its formulas call them.
#![allow(private_bounds)]

mod float;
mod integer;

use wavefold_program::Mode;

use crate::domain::Domain;
use crate::primitive::Primitive;
use crate::word::Word;

/// One lane's value of type `T` in domain `D`.
pub struct Value<D: Domain, T: Word>(pub D::Of<T>);

impl<D: Domain, T: Word> Clone for Value<D, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Domain, T: Word> Copy for Value<D, T> {}

pub(crate) type Bit<D> = Value<D, bool>;
pub(crate) type U16<D> = Value<D, u16>;
pub(crate) type U32<D> = Value<D, u32>;
pub(crate) type I32<D> = Value<D, i32>;
pub(crate) type U64<D> = Value<D, u64>;
pub(crate) type I64<D> = Value<D, i64>;

/// A value, or a constant that can stand for one.
pub(crate) trait Operand<D: Domain, T: Word>: Copy {
    fn value(self) -> Value<D, T>;
}

impl<D: Domain, T: Word> Operand<D, T> for Value<D, T> {
    #[inline(always)]
    fn value(self) -> Self {
        self
    }
}

impl<D: Domain, T: Word> Operand<D, T> for T {
    #[inline(always)]
    fn value(self) -> Value<D, T> {
        Value(D::constant(self))
    }
}

impl<D: Domain, T: Word> Value<D, T> {
    /// A constant.
    #[inline(always)]
    pub(crate) fn of(value: T) -> Self {
        value.value()
    }

    /// The constant with these bits.
    #[inline(always)]
    pub(crate) fn raw(bits: u64) -> Self {
        T::from_raw(bits).value()
    }

    /// The same bits as another type, extended or truncated as Rust's `as` does to integers.
    #[inline(always)]
    pub(crate) fn to<R: Word>(self) -> Value<D, R> {
        Value(D::resize::<T, R>(self.0))
    }

    /// This value below `high`, as a type of twice the width.
    #[inline(always)]
    pub(crate) fn below<R: Word>(self, high: impl Operand<D, T>) -> Value<D, R> {
        self.binary(
            Primitive::Concatenate,
            high,
            #[inline(always)]
            |low, high| {
                let width = T::KIND.bits();
                R::from_raw(low.to_raw() & !(!0 << width) | high.to_raw() << width)
            },
        )
    }

    #[inline(always)]
    fn unary<R: Word>(self, primitive: Primitive, host: impl FnOnce(T) -> R) -> Value<D, R> {
        Value(D::unary(primitive, self.0, host))
    }

    #[inline(always)]
    fn binary<B: Word, R: Word>(
        self,
        primitive: Primitive,
        other: impl Operand<D, B>,
        host: impl FnOnce(T, B) -> R,
    ) -> Value<D, R> {
        Value(D::binary(primitive, (self.0, other.value().0), host))
    }
}

impl<D: Domain> Bit<D> {
    /// `set` if this bit is, and otherwise `clear`.
    #[inline(always)]
    pub(crate) fn select<T: Word>(
        self,
        set: impl Operand<D, T>,
        clear: impl Operand<D, T>,
    ) -> Value<D, T> {
        let operands = (self.0, set.value().0, clear.value().0);
        Value(D::ternary(
            Primitive::Select,
            operands,
            #[inline(always)]
            |bit: bool, set: T, clear: T| if bit { set } else { clear },
        ))
    }
}

impl<D: Domain> Value<D, Mode> {
    /// Whether a bit of MODE is set.
    #[inline(always)]
    pub(crate) fn has(self, bit: u32) -> Bit<D> {
        (self.to::<u32>() & bit).ne(0)
    }

    /// This mode, with other bits in a field.
    #[inline(always)]
    pub(crate) fn with(self, field: u32, bits: u32) -> Self {
        (self.to::<u32>() & !field | bits).to()
    }
}
