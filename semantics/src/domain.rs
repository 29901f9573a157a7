//! What a formula can be computed over.

use crate::primitive::Primitive;
use crate::word::Word;

/// A way to hold one lane's values and to apply primitives to them.
///
/// Each primitive comes with `host`, the quickest way to compute it on the host's own types.
pub trait Domain: Copy + 'static {
    /// A value of type `T`.
    type Of<T: Word>: Copy + 'static;

    /// A known value.
    fn constant<T: Word>(value: T) -> Self::Of<T>;

    /// The same bits as another type, extended or truncated as Rust's `as` does to integers.
    fn resize<A: Word, R: Word>(a: Self::Of<A>) -> Self::Of<R>;

    /// A primitive of one operand.
    fn unary<A: Word, R: Word>(
        primitive: Primitive,
        a: Self::Of<A>,
        host: impl FnOnce(A) -> R,
    ) -> Self::Of<R>;

    /// A primitive of two operands.
    fn binary<A: Word, B: Word, R: Word>(
        primitive: Primitive,
        operands: (Self::Of<A>, Self::Of<B>),
        host: impl FnOnce(A, B) -> R,
    ) -> Self::Of<R>;

    /// A primitive of three operands.
    fn ternary<A: Word, B: Word, C: Word, R: Word>(
        primitive: Primitive,
        operands: (Self::Of<A>, Self::Of<B>, Self::Of<C>),
        host: impl FnOnce(A, B, C) -> R,
    ) -> Self::Of<R>;

    /// A primitive of three operands of the result's type, and a fourth.
    fn quaternary<A: Word, B: Word>(
        primitive: Primitive,
        operands: ([Self::Of<A>; 3], Self::Of<B>),
        host: impl FnOnce(A, A, A, B) -> A,
    ) -> Self::Of<A>;
}

/// Machine words. Once inlined, a formula over them is plain arithmetic that a loop can vectorize.
#[derive(Clone, Copy, Debug)]
pub struct Words;

impl Domain for Words {
    type Of<T: Word> = T;

    #[inline(always)]
    fn constant<T: Word>(value: T) -> T {
        value
    }

    #[inline(always)]
    fn resize<A: Word, R: Word>(a: A) -> R {
        R::from_raw(a.to_raw())
    }

    #[inline(always)]
    fn unary<A: Word, R: Word>(_: Primitive, a: A, host: impl FnOnce(A) -> R) -> R {
        host(a)
    }

    #[inline(always)]
    fn binary<A: Word, B: Word, R: Word>(
        _: Primitive,
        (a, b): (A, B),
        host: impl FnOnce(A, B) -> R,
    ) -> R {
        host(a, b)
    }

    #[inline(always)]
    fn ternary<A: Word, B: Word, C: Word, R: Word>(
        _: Primitive,
        (a, b, c): (A, B, C),
        host: impl FnOnce(A, B, C) -> R,
    ) -> R {
        host(a, b, c)
    }

    #[inline(always)]
    fn quaternary<A: Word, B: Word>(
        _: Primitive,
        ([a, b, c], d): ([A; 3], B),
        host: impl FnOnce(A, A, A, B) -> A,
    ) -> A {
        host(a, b, c, d)
    }
}
