//! Counting, extracting and rearranging bits.

use crate::domain::Domain;
use crate::value::{Bit, I32, Operand, U32, Value};
use crate::word::Integer;

/// The zeros above the highest one, or -1 if there is none.
#[inline(always)]
pub(super) fn first_from_top<D: Domain, T: Integer>(x: Value<D, T>) -> U32<D> {
    x.is_zero().select(!0, x.leading_zeros())
}

/// The zeros below the lowest one, or -1 if there is none.
#[inline(always)]
pub(super) fn first_from_bottom<D: Domain, T: Integer>(x: Value<D, T>) -> U32<D> {
    x.is_zero().select(!0, x.trailing_zeros())
}

/// The position, from the top, of the first bit of a signed number that differs from its sign.
#[inline(always)]
pub(super) fn first_unlike_sign<D: Domain, T: Integer>(x: Value<D, T>) -> U32<D> {
    first_from_top(x ^ x >> (T::KIND.bits() - 1))
}

/// As many ones as `width` says, modulo the width of the type.
#[inline(always)]
pub(super) fn ones<D: Domain, T: Integer>(width: impl Operand<D, u32>) -> Value<D, T> {
    !(Value::raw(!0) << width)
}

/// The low `width` bits, which must be 1 to 32, as a signed number.
#[inline(always)]
pub(super) fn sign_extend<D: Domain>(x: U32<D>, width: impl Operand<D, u32>) -> I32<D> {
    let spare = Value::of(32) - width;
    (x << spare).to::<i32>() >> spare
}

/// The `index`th field of `width` bits, which must be fewer than 32.
#[inline(always)]
pub(super) fn element<D: Domain>(x: U32<D>, index: impl Operand<D, u32>, width: u32) -> U32<D> {
    x >> (index.value() * width) & !(!0 << width)
}

/// The sum of `term` over the pairs of `WIDTH`-bit fields of `a` and `b`.
#[inline(always)]
pub(super) fn sum_of_fields<const WIDTH: u32, D: Domain, T: Integer>(
    a: U32<D>,
    b: U32<D>,
    term: impl Fn(U32<D>, U32<D>) -> Value<D, T>,
) -> Value<D, T> {
    let mut sum = Value::raw(0);
    for i in 0..32 / WIDTH {
        sum = sum + term(element(a, i, WIDTH), element(b, i, WIDTH));
    }
    sum
}

/// The bits of `set` where `mask` has ones, and those of `clear` elsewhere.
#[inline(always)]
pub(super) fn blend<D: Domain, T: Integer>(
    mask: Value<D, T>,
    set: Value<D, T>,
    clear: Value<D, T>,
) -> Value<D, T> {
    set & mask | clear & !mask
}

/// `a + b + carry` of an unsigned type, and the carry out.
#[inline(always)]
pub(super) fn carrying_add<D: Domain, T: Integer>(
    a: Value<D, T>,
    b: Value<D, T>,
    carry: impl Operand<D, bool>,
) -> (Value<D, T>, Bit<D>) {
    let partial = a + b;
    let sum = partial + carry.value().to::<T>();
    (sum, partial.lt(a) | sum.lt(partial))
}

/// `a - b - borrow` of an unsigned type, and the borrow out.
#[inline(always)]
pub(super) fn borrowing_sub<D: Domain, T: Integer>(
    a: Value<D, T>,
    b: Value<D, T>,
    borrow: impl Operand<D, bool>,
) -> (Value<D, T>, Bit<D>) {
    (a - b - borrow.value().to::<T>(), a.lt(b) | a.eq(b) & borrow)
}

/// `a + b`, and whether it wraps as a signed number.
#[inline(always)]
pub(super) fn overflowing_add<D: Domain, T: Integer>(
    a: Value<D, T>,
    b: Value<D, T>,
) -> (Value<D, T>, Bit<D>) {
    let sum = a + b;
    (sum, ((a ^ sum) & (b ^ sum)).top_bit())
}

/// `a - b`, and whether it wraps as a signed number.
#[inline(always)]
pub(super) fn overflowing_sub<D: Domain, T: Integer>(
    a: Value<D, T>,
    b: Value<D, T>,
) -> (Value<D, T>, Bit<D>) {
    let difference = a - b;
    (difference, ((a ^ b) & (a ^ difference)).top_bit())
}
