//! The three steps that turn a reciprocal estimate into a correctly rounded quotient.
//!
//! The manuals' pseudocode for them does not divide correctly: its scales do not cancel. The
//! thresholds here are those that AMD's rocjitsu reports from measuring RDNA hardware.

use wavefold_program::Mode;

use super::Float;
use super::arithmetic::{
    Real, fma, fused_and_scaled, limited, power_of_two, round, rounds_like_host, sum_to_odd,
};
use super::exact::Exact;

/// The power of two that operands are scaled by, and the exponent gap that calls for it.
const fn scale_and_gap<F: Float>() -> (i32, i32) {
    if F::BITS == 32 { (64, 96) } else { (128, 768) }
}

/// Scales `value`, which is the denominator or the numerator, so that no step overflows or loses
/// digits to a denormal. The flag says that the quotient must be scaled back.
#[inline(always)]
pub(crate) fn scale<F: Real>(value: F, denominator: F, numerator: F) -> (F, bool) {
    let (scale, gap) = scale_and_gap::<F>();
    let factor = |power| F::Host::nearest(power_of_two(power));
    let (up, down, same) = (factor(scale), factor(-scale), factor(0));
    let is_denominator = value.bits() == denominator.bits();
    let pick = |for_denominator, for_numerator| {
        if is_denominator { for_denominator } else { for_numerator }
    };
    let quotient_exponent = numerator.field() - denominator.field();
    let (huge_quotient, tiny_quotient) = (quotient_exponent >= gap, quotient_exponent <= -gap);
    let tiny_numerator = numerator.field() <= F::FORMAT.fraction_bits as i32 + 1;
    let factor = if huge_quotient {
        pick(up, same)
    } else if denominator.field() >= 2 * F::FORMAT.bias - 1 {
        pick(down, if tiny_quotient { same } else { down })
    } else if tiny_quotient {
        pick(same, up)
    } else if tiny_numerator | (denominator.field() == 0) {
        up
    } else {
        same
    };
    let undefined = denominator.zero() | numerator.zero();
    let scaled = if undefined { F::quiet_nan() } else { F::nearest(value.host() * factor) };
    (scaled, huge_quotient | tiny_quotient)
}

/// `a × b + quotient`, scaled back if `rescale` is set, with one rounding.
#[inline(always)]
pub(crate) fn fma_and_rescale<F: Real>(a: F, b: F, quotient: F, rescale: bool, mode: Mode) -> F {
    let (scale, _) = scale_and_gap::<F>();
    let power = if quotient.field() > F::FORMAT.bias { scale } else { -scale };
    if F::BITS == 32 && rounds_like_host::<F>(mode) {
        let sum = sum_to_odd(a.wide() * b.wide(), quotient.wide());
        F::nearest(sum * power_of_two(if rescale { power } else { 0 }))
    } else if rescale {
        fused_and_scaled([a.wide(), b.wide(), quotient.wide()], power, mode)
    } else {
        fma(a, b, quotient, mode)
    }
}

/// Gives the quotient its sign, and the right value where the steps before could not.
#[inline(always)]
pub(crate) fn fix_up<F: Real>(quotient: F, denominator: F, numerator: F, mode: Mode) -> F {
    let format = F::FORMAT;
    let negative = denominator.negative() != numerator.negative();
    let infinite = denominator.zero() | numerator.infinite();
    let zero = numerator.zero() | denominator.infinite();
    let least_exponent = -format.bias - format.fraction_bits as i32;
    let underflows = F::BITS > 16 && numerator.field() - denominator.field() < least_exponent;
    let out_of_range = |exponent, on_host| {
        if rounds_like_host::<F>(mode) {
            return on_host;
        }
        let value = Exact { negative, significand: 1, exponent };
        round::<F>(value, mode.rounding(F::BITS), mode).magnitude()
    };
    let magnitude = if infinite {
        format.infinity()
    } else if zero {
        0
    } else if underflows {
        out_of_range(2 * least_exponent, 0)
    } else if quotient.finite() {
        quotient.magnitude()
    } else {
        out_of_range(2 * format.bias, limited(F::with_bits(format.infinity()), true, mode).bits())
    };
    let invalid = denominator.nan() | numerator.nan() | (infinite & zero);
    if invalid { F::quiet_nan() } else { F::signed(negative, magnitude) }
}
