//! How the matrix units sum and round.
//!
//! Xie et al. (MMA-Sim) inferred these rules from MI100, MI250X and MI300X. AMD's rocjitsu
//! confirms them with captures from MI300X, and adds those of MI350X.

use wavefold_program::Mode;

use crate::number::Float;
use crate::number::convert::SHIFTER;

/// The NaN that a matrix unit makes.
pub const NAN: f32 = f32::from_bits(0xffc0_0000);
/// Stands for the exponent of zero. With any other factor's it stays below those of all products.
pub const NO_EXPONENT: i32 = -400;
/// The fraction bits of an aligned sum.
pub const SUM_BITS: i32 = 24;

/// How products are added to C.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summation {
    /// From C, one fused multiply-add for each product. Denormals are flushed as MODE says.
    Fused,
    /// Exact, and then wrapped. If MODE has `FP16_OVFL`, it saturates after each so many products.
    Integer {
        /// `None` if the target ignores that bit.
        saturates_after: Option<usize>,
    },
    /// Each group of two or four products is added exactly, with one rounding.
    Exact {
        /// The products in a group.
        group: usize,
    },
    /// Each group of two or four is summed as a tree of f32 operations that flush.
    Pairwise {
        /// The products in a group.
        group: usize,
        /// The factors below this count as +0.
        least_normal: f32,
    },
    /// Products are aligned to the largest, and cut, before they are added.
    Aligned(Aligned),
}

/// A sum in passes. Each pass adds some groups of products in fixed point, and rounds once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aligned {
    /// The products that are aligned to the greatest exponent among them.
    pub group: usize,
    /// The groups in a pass.
    pub groups: usize,
    /// The bits below that exponent that each product keeps. It is cut toward zero.
    pub kept_bits: i32,
    /// A pass's two groups are its even and its odd products.
    pub is_interleaved: bool,
    /// An addend more than 25 bits below the products counts as zero.
    pub drops_far_addend: bool,
    /// The exponents of the denormals of A and of B.
    pub least_exponents: [i32; 2],
}

/// The number `digits` × 2^(`exponent` - [`SUM_BITS`]).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fixed {
    /// The signed integer that is scaled.
    pub digits: i32,
    /// The exponent of the leading bit of the largest addend.
    pub exponent: i32,
}

impl Summation {
    /// The `k` of the product that is taken at a position.
    pub fn product_at(self, position: usize) -> usize {
        match self {
            Summation::Aligned(Aligned { is_interleaved: true, .. }) => {
                position / 16 * 16 + position % 8 * 2 + position / 8 % 2
            }
            _ => position,
        }
    }

    /// The bits of one result, from those of C and the factors at each of `depth` positions.
    /// `scale` gives the power of two for a position, or `None` for NaN.
    pub fn result(
        self,
        c: u32,
        depth: usize,
        factors: impl Fn(usize) -> [f32; 2],
        scale: impl Fn(usize) -> Option<i32>,
        mode: Mode,
    ) -> u32 {
        let addend = f32::from_bits(c);
        let in_groups = |group: usize, start: f32, add: &dyn Fn(f32, [[f32; 2]; 4]) -> f32| {
            let sum = (0..depth).step_by(group).fold(start, |sum, first| {
                let padded = |at| if at < group { factors(first + at) } else { NO_PRODUCT };
                add(sum, std::array::from_fn(padded))
            });
            if sum.is_nan() { NAN } else { sum }
        };
        match self {
            Summation::Fused => (0..depth).map(&factors).fold(addend, |sum, [a, b]| {
                let keeps = mode.denormals(32);
                let [a, b, c] = [a, b, sum].map(|x| if keeps.inputs { x } else { x.flushed() });
                let sum = with_its_nan(a.mul_add(b, c), [a, b, c]);
                if keeps.outputs { sum } else { sum.flushed() }
            }),
            Summation::Integer { saturates_after } => {
                let pass = saturates_after.filter(|_| mode.has(Mode::FP16_OVERFLOW));
                let size = pass.unwrap_or(depth).min(depth);
                return (0..depth).step_by(size).fold(c as i32, |sum, first| {
                    let products =
                        (first..first + size).map(&factors).map(|[a, b]| (a * b) as i32).sum();
                    if pass.is_some() {
                        sum.saturating_add(products)
                    } else {
                        sum.wrapping_add(products)
                    }
                }) as u32;
            }
            Summation::Exact { group } => in_groups(group, addend, &add_exactly),
            Summation::Pairwise { group, least_normal } => {
                let flushed = |pair: [f32; 2]| pair.map(|x| flushed_to_plus(x, least_normal));
                let start = flushed_to_plus(addend, f32::MIN_POSITIVE);
                in_groups(group, start, &|sum, all| add_pairwise(sum, all.map(flushed)))
            }
            Summation::Aligned(aligned) => {
                (0..depth).step_by(aligned.group * aligned.groups).fold(addend, |sum, first| {
                    let sum = aligned.pass(sum, |at| factors(first + at), scale(first));
                    match sum {
                        _ if !mode.has(Mode::FP16_OVERFLOW) => sum,
                        _ if sum.is_nan() => 0.0,
                        _ => sum.clamp(f32::MIN, f32::MAX),
                    }
                })
            }
        }
        .to_bits()
    }
}

impl Aligned {
    fn pass(self, c: f32, factors: impl Fn(usize) -> [f32; 2], scale: Option<i32>) -> f32 {
        let Some(scale) = scale else { return NAN };
        // A product that no f32 holds counts as infinite, whatever the others are.
        let products = (0..self.group * self.groups).map(&factors).map(|[a, b]| a * b);
        let special: f32 = products.chain([c]).filter(|x| !x.is_finite()).sum();
        if !special.is_finite() {
            return if special.is_nan() { NAN } else { special };
        }
        let group = |index: usize| {
            let members = || (index * self.group..(index + 1) * self.group).map(&factors);
            let [least_a, least_b] = self.least_exponents;
            let exponents = members().map(|[a, b]| exponent(a, least_a) + exponent(b, least_b));
            let top = exponents.fold(NO_EXPONENT, i32::max);
            let unit = power_of_two(self.kept_bits - top);
            let digits: i32 = members().map(|[a, b]| (a.wide() * b.wide() * unit) as i32).sum();
            Fixed { digits: digits << (SUM_BITS - self.kept_bits), exponent: top }
        };
        let sum = (1..self.groups).map(group).fold(group(0), Fixed::plus);
        Fixed { exponent: sum.exponent + scale, ..sum }.added_to(c, self.drops_far_addend)
    }
}

impl Fixed {
    /// The sum at the greater exponent, rounded down.
    #[inline(always)]
    pub fn plus(self, other: Fixed) -> Fixed {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |x: Fixed| x.digits >> (exponent - x.exponent).min(31);
        Fixed { digits: aligned(self).wrapping_add(aligned(other)), exponent }
    }

    /// The sum with a finite `c`. Below the greater exponent, `c` is rounded down to 24 bits and
    /// this number to 32. The sum is rounded down to 32 significant bits, and then to nearest.
    #[inline(always)]
    pub fn added_to(self, c: f32, drops_far_addend: bool) -> f32 {
        let field = (c.to_bits() >> 23 & 0xff) as i32;
        let c_exponent = field.max(1) - 127;
        let top = self.exponent.max(c_exponent);
        let c_size = (c.to_bits() as i32 & 0x7f_ffff | field.min(1) << 23) << 1;
        let c_digits = if (c.to_bits() as i32) < 0 { -c_size } else { c_size };
        let (c_gap, gap) = (top - c_exponent, top - self.exponent);
        let c_digits = if drops_far_addend & (c_gap > 25) { 0 } else { c_digits >> c_gap.min(31) };
        // The sum has 40 bits: `high`, and the 8 of `low`.
        let (digits, gap) = (self.digits >> (gap - 8).clamp(0, 31), gap.min(8));
        let (high, low) = ((digits >> gap).wrapping_add(c_digits), digits << (8 - gap) & 0xff);
        let excess = 8 - (high ^ high >> 31).leading_zeros() as i32;
        let low = low & -1 << excess.max(i32::from(top == -126));
        let sum = (f64::from(high) * 256.0 + f64::from(low)) * power_of_two(top - 32);
        // A zero is positive.
        sum as f32 + 0.0
    }
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(u64::from((exponent + 1023) as u32) << 52)
}

/// The exponent of a factor in its own format. Zeros, infinities and NaNs have none.
#[inline(always)]
pub fn exponent(x: f32, least: i32) -> i32 {
    let field = (x.to_bits() >> 23 & 0xff) as i32;
    if (x.to_bits() << 1 == 0) | (field == 0xff) { NO_EXPONENT } else { (field - 127).max(least) }
}

/// `c` plus two products, as one aligned group. `least` is the exponent of the factors' denormals.
#[inline(always)]
pub(crate) fn add_two_aligned(c: f32, [[a, b], [x, y]]: [[f32; 2]; 2], least: i32) -> f32 {
    let exponent_of = |a, b| exponent(a, least) + exponent(b, least);
    let top = exponent_of(a, b).max(exponent_of(x, y)).max(NO_EXPONENT);
    let cut = |a: f32, b: f32| (a.wide() * b.wide() * power_of_two(SUM_BITS - top)).trunc();
    let digits = (cut(a, b) + cut(x, y) + SHIFTER).to_bits() as i32;
    let unless_finite = |x: f32| if x.is_finite() { 0.0 } else { x };
    let special = unless_finite(a * b) + unless_finite(x * y) + unless_finite(c);
    let sum = Fixed { digits, exponent: top }.added_to(c, false);
    if special.is_finite() { sum } else { special }
}

/// Fills a group of two up to four. Its product, -0, changes no sum.
pub const NO_PRODUCT: [f32; 2] = [-0.0, 0.0];

/// A denormal becomes +0.
#[inline(always)]
pub fn flushed_to_plus(x: f32, least_normal: f32) -> f32 {
    if x.abs() < least_normal && x != 0.0 { 0.0 } else { x }
}

/// C plus a tree of four products, each operation flushed.
#[inline(always)]
pub fn add_pairwise(c: f32, [p, q, r, s]: [[f32; 2]; 4]) -> f32 {
    let (product, add) = (|[a, b]: [f32; 2]| (a * b).flushed(), |x: f32, y: f32| (x + y).flushed());
    add(c, add(add(product(p), product(q)), add(product(r), product(s))))
}

/// `c` and four products of f16, or two of bf16, with one rounding.
#[inline(always)]
pub fn add_exactly(c: f32, [p, q, r, s]: [[f32; 2]; 4]) -> f32 {
    let product = |[a, b]: [f32; 2]| a.wide() * b.wide();
    let (sum, first) = two_sum(product(p), product(q));
    let (sum, second) = two_sum(sum, product(r));
    let (sum, third) = two_sum(sum, product(s));
    let (sum, last) = two_sum(sum, c.wide());
    // The products' errors have so few bits that they add exactly.
    let exact = add_to_odd(sum, add_to_odd(last, first + second + third)) + 0.0;
    (if sum.is_finite() { exact } else { sum }) as f32
}

/// The rounded sum, and its error.
#[inline(always)]
fn two_sum(x: f64, y: f64) -> (f64, f64) {
    let sum = x + y;
    let from_y = sum - x;
    (sum, (x - (sum - from_y)) + (y - from_y))
}

/// A sum whose last bit is set if it is inexact, so that rounding it again does no harm.
#[inline(always)]
fn add_to_odd(x: f64, y: f64) -> f64 {
    let (sum, error) = two_sum(x, y);
    let overshot = (sum.to_bits() ^ error.to_bits()) >> 63;
    if error == 0.0 { sum } else { f64::from_bits(sum.to_bits().wrapping_sub(overshot) | 1) }
}

/// The result of a fused multiply-add, with the hardware's NaN in the place of the host's.
pub fn with_its_nan<F: Float>(sum: F, [a, b, c]: [F; 3]) -> F {
    let is_invalid = a.infinite() && b.zero() || a.zero() && b.infinite();
    let source = [a, b].into_iter().chain((!is_invalid).then_some(c)).find(|x| x.nan());
    let nan = F::FORMAT.default_nan() | source.map_or(F::FORMAT.sign(), F::bits);
    if sum.nan() { F::with_bits(nan) } else { sum }
}
