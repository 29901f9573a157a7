//! Choosing among floats.

use wavefold_program::Mode;

use crate::domain::Domain;
use crate::value::Value;
use crate::word::FloatWord;

type Three<D, F> = [Value<D, F>; 3];

/// `chosen`, unless a NaN decides: a NaN loses to a number, but in IEEE mode a signalling one wins.
#[inline(always)]
fn unless_nan<D: Domain, F: FloatWord>(
    [chosen, a, b]: Three<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    let number = a.is_nan().select(b, b.is_nan().select(a, chosen));
    let signals = mode.has(Mode::IEEE) & (a.is_signalling() | b.is_signalling());
    signals.select(Value::quiet_nan(), number)
}

#[inline(always)]
pub(crate) fn min<D: Domain, F: FloatWord>(
    a: Value<D, F>,
    b: Value<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    unless_nan([a.precedes(b).select(a, b), a, b], mode)
}

#[inline(always)]
pub(crate) fn max<D: Domain, F: FloatWord>(
    a: Value<D, F>,
    b: Value<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    unless_nan([a.precedes(b).select(b, a), a, b], mode)
}

#[inline(always)]
pub(super) fn min3<D: Domain, F: FloatWord>(
    [a, b, c]: Three<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    min(min(a, b, mode), c, mode)
}

#[inline(always)]
pub(super) fn max3<D: Domain, F: FloatWord>(
    [a, b, c]: Three<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    max(max(a, b, mode), c, mode)
}

/// The median; with a NaN among them, the least.
#[inline(always)]
pub(super) fn med3<D: Domain, F: FloatWord>(
    [a, b, c]: Three<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    let (low, high) = (a.precedes(b).select(a, b), a.precedes(b).select(b, a));
    let median = c.precedes(low).select(low, high.precedes(c).select(high, c));
    (a.is_nan() | b.is_nan() | c.is_nan()).select(min3([a, b, c], mode), median)
}

/// The same as the manuals have it: the greater of the two that are left without the first one
/// that equals the greatest. Zeros of both signs are equal in that.
#[inline(always)]
pub(super) fn med3_by_position<D: Domain, F: FloatWord>(
    [a, b, c]: Three<D, F>,
    mode: Value<D, Mode>,
) -> Value<D, F> {
    let is_greatest = |x: Value<D, F>, y: Value<D, F>| y.is_at_most(x) & c.is_at_most(x);
    let (without_a, without_b) = (is_greatest(a, b), is_greatest(b, a));
    let (x, y) = (without_a.select(b, a), (without_a | without_b).select(c, b));
    (a.is_nan() | b.is_nan() | c.is_nan()).select(min3([a, b, c], mode), x.precedes(y).select(y, x))
}

/// IEEE 754-2019's minimum of three: any NaN wins.
#[inline(always)]
pub(super) fn minimum3<D: Domain, F: FloatWord>([a, b, c]: Three<D, F>) -> Value<D, F> {
    let least = min3([a, b, c], Value::of(Mode(0)));
    (a.is_nan() | b.is_nan() | c.is_nan()).select(Value::quiet_nan(), least)
}

/// IEEE 754-2019's maximum of three: any NaN wins.
#[inline(always)]
pub(super) fn maximum3<D: Domain, F: FloatWord>([a, b, c]: Three<D, F>) -> Value<D, F> {
    minimum3([a.negated(), b.negated(), c.negated()]).negated()
}
