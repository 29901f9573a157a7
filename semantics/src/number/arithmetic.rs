//! Correctly rounded arithmetic under MODE, and taking floats apart.

use wavefold_program::{Mode, Rounding};

use super::exact::Exact;
use super::formats::round_to_odd;
use super::{F16, Float};

/// A float type that the GPU computes in.
pub(crate) trait Real: Float {
    /// The narrowest type of the host that holds it.
    type Host: Host;

    /// `a × b + c`, as a number with the same nearest `Self` as the exact result.
    fn fused(a: Self, b: Self, c: Self) -> Self::Host;

    #[inline(always)]
    fn host(self) -> Self::Host {
        Self::Host::nearest(self)
    }
}

/// A float type of the host.
pub(crate) trait Host:
    Float
    + PartialOrd
    + std::ops::Add<Output = Self>
    + std::ops::Sub<Output = Self>
    + std::ops::Mul<Output = Self>
{
    fn to_integral(self, direction: Rounding) -> Self;
}

macro_rules! host_floats {
    ($($name:ty)*) => {$(
        impl Host for $name {
            #[inline(always)]
            fn to_integral(self, direction: Rounding) -> Self {
                match direction {
                    Rounding::NearestEven => self.round_ties_even(),
                    Rounding::Up => self.ceil(),
                    Rounding::Down => self.floor(),
                    Rounding::TowardZero => self.trunc(),
                }
            }
        }

        impl Real for $name {
            type Host = Self;

            #[inline(always)]
            fn fused(a: Self, b: Self, c: Self) -> Self {
                a.mul_add(b, c)
            }
        }
    )*};
}
host_floats!(f32 f64);

impl Real for F16 {
    type Host = f32;

    #[inline(always)]
    fn fused(a: F16, b: F16, c: F16) -> f32 {
        sum_to_odd(a.single() * b.single(), c.single())
    }
}

/// A sum that can be rounded again to a narrower type.
#[inline(always)]
pub(super) fn sum_to_odd<H: Host>(a: H, b: H) -> H {
    let sum = a + b;
    let b_share = sum - a;
    round_to_odd(sum, (a - (sum - b_share)) + (b - b_share))
}

/// Whether MODE rounds an `F` as the host does.
#[inline(always)]
pub(crate) fn rounds_like_host<F: Float>(mode: Mode) -> bool {
    mode.rounding(F::BITS) == Rounding::NearestEven
}

/// Applies MODE's rule that an f16 which `was_finite` before rounding stays so.
#[inline(always)]
pub(super) fn limited<F: Float>(rounded: F, was_finite: bool, mode: Mode) -> F {
    let saturates = (F::BITS == 16) & mode.has(Mode::FP16_OVERFLOW) & was_finite;
    if saturates & rounded.infinite() { F::with_bits(rounded.bits() - 1) } else { rounded }
}

/// Rounds to nearest, heeding only MODE's rule for overflow.
#[inline(always)]
pub(crate) fn nearest<F: Float>(x: impl Float, mode: Mode) -> F {
    limited(F::nearest(x), x.finite(), mode)
}

/// Rounds `value` in a direction, heeding MODE's rule for overflow.
pub(super) fn round<F: Float>(value: Exact, direction: Rounding, mode: Mode) -> F {
    limited(F::with_bits(value.round(F::FORMAT, direction)), true, mode)
}

/// `(a × b + c) × 2^power` with one rounding, under any MODE.
#[cold]
pub(super) fn fused_and_scaled<F: Float>([a, b, c]: [f64; 3], power: i32, mode: Mode) -> F {
    if !(a.is_finite() && b.is_finite() && c.is_finite()) {
        return F::nearest(a.mul_add(b, c));
    }
    let direction = mode.rounding(F::BITS);
    let sum = Exact::of(a).times(Exact::of(b)).plus(Exact::of(c), direction);
    round(sum.scaled(power), direction, mode)
}

/// `a × b × 2^power` with one rounding, under any MODE.
#[inline(always)]
fn product_and_scaled<F: Float>(a: f64, b: f64, power: i32, mode: Mode) -> F {
    // Only a zero of the product's own sign adds nothing in every direction.
    fused_and_scaled([a, b, f64::signed(a.negative() != b.negative(), 0)], power, mode)
}

/// `x` as an `F`.
#[inline(always)]
pub(crate) fn rounded<F: Float>(x: impl Float, mode: Mode) -> F {
    if rounds_like_host::<F>(mode) {
        nearest(x, mode)
    } else {
        product_and_scaled(x.wide(), 1.0, 0, mode)
    }
}

// An f32 has over twice the digits of an f16, so rounding a sum or product twice does no harm.
#[inline(always)]
pub(crate) fn add<F: Real>(a: F, b: F, mode: Mode) -> F {
    if rounds_like_host::<F>(mode) {
        nearest(a.host() + b.host(), mode)
    } else {
        fused_and_scaled([a.wide(), 1.0, b.wide()], 0, mode)
    }
}

#[inline(always)]
pub(crate) fn mul<F: Real>(a: F, b: F, mode: Mode) -> F {
    if rounds_like_host::<F>(mode) {
        nearest(a.host() * b.host(), mode)
    } else {
        product_and_scaled(a.wide(), b.wide(), 0, mode)
    }
}

#[inline(always)]
pub(crate) fn fma<F: Real>(a: F, b: F, c: F, mode: Mode) -> F {
    if rounds_like_host::<F>(mode) {
        nearest(F::fused(a, b, c), mode)
    } else {
        fused_and_scaled([a.wide(), b.wide(), c.wide()], 0, mode)
    }
}

/// 2^`power`, which must be a normal f64.
#[inline(always)]
pub(crate) fn power_of_two(power: i32) -> f64 {
    f64::from_bits(((i64::from(power) + 1023) as u64) << 52)
}

/// `x × 2^power`.
#[inline(always)]
pub(crate) fn ldexp<F: Real>(x: F, power: i32, mode: Mode) -> F {
    if !rounds_like_host::<F>(mode) {
        product_and_scaled(x.wide(), 1.0, power, mode)
    } else if F::BITS < 64 {
        nearest(x.wide() * power_of_two(power.clamp(-400, 400)), mode)
    } else {
        // The first product is exact, so only the second rounds.
        let (fraction, exponent) = frexp(x);
        let total = power.saturating_add(exponent).clamp(-1100, 1100);
        F::nearest(fraction.wide() * power_of_two(total / 2) * power_of_two(total - total / 2))
    }
}

/// A fraction in [0.5, 1) and an exponent; zero, infinity and NaN stay, with the exponent 0.
#[inline(always)]
pub(crate) fn frexp<F: Real>(x: F) -> (F, i32) {
    let format = F::FORMAT;
    let lift = format.fraction_bits as i32;
    let lifted = F::nearest(x.host() * F::Host::nearest(power_of_two(lift)));
    let (normal, lift) = if x.field() == 0 { (lifted, lift) } else { (x, 0) };
    let half = ((format.bias - 1) as u64) << format.fraction_bits;
    let fraction = F::with_bits(normal.bits() & !format.infinity() | half);
    let exponent = normal.field() - (format.bias - 1) - lift;
    if x.zero() | !x.finite() { (x, 0) } else { (fraction, exponent) }
}
