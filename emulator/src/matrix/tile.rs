//! Sums for 16 lanes of four consecutive registers at once.
//!
//! These give what `Summation::result` gives, or name the results for which they may not.

use crate::host::Simd;
use crate::ids::Lanes;
use crate::machine::Item;
use wavefold_semantics::matrix::product::{Place, Product};
use wavefold_semantics::matrix::sum::{Aligned, Fixed, NO_EXPONENT, NO_PRODUCT, SUM_BITS};
use wavefold_semantics::number::Float;

/// A value for each result of a tile.
pub(super) type Sums<T = f32> = [[T; 16]; 4];

/// The exponents of a group's greatest product for which f32 holds every product that counts, and
/// no sum overflows.
const SAFE_EXPONENTS: [i32; 2] = [-100, 90];
/// Below this, a group has no product but zero.
const LEAST_EXPONENT: i32 = -252;
/// Stands for the scale that is NaN.
pub(super) const NAN_SCALE: i32 = 1000;

/// What the sums of an instruction are made of.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub product: &'a Product,
    pub a: &'a [Item],
    pub b: &'a [Item],
    /// The indices of a sparse A, from bit 0.
    pub indices: &'a Lanes,
    /// The powers of two that scale A and B.
    pub scales: Option<&'a [[i32; 64]; 2]>,
}

impl Operands<'_> {
    /// What a sparse A adds to the item of B.
    #[inline(always)]
    pub fn index(&self, a: Place, lane: usize) -> usize {
        (self.indices[lane % 64].wrapping_shr(2 * u32::from(a.item)) & 3) as usize
    }
}

/// A tile in which each `WIDTH` lanes belong to one block.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a, S, const WIDTH: usize, const SPARSE: bool> {
    pub simd: S,
    pub operands: Operands<'a>,
    /// Those of the first result.
    pub row: usize,
    pub column: usize,
}

#[inline(always)]
fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; 16] {
    let mut lanes = [T::default(); 16];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

impl<S: Simd, const WIDTH: usize, const SPARSE: bool> Tile<'_, S, WIDTH, SPARSE> {
    /// What A's lanes from `first` on, and B's, hold for each result in a register.
    #[inline(always)]
    fn spread<T: Copy + Default>(
        &self,
        [a, b]: [&[T; 64]; 2],
        first: [usize; 2],
        register: usize,
    ) -> [[T; 16]; 2] {
        // The masks change nothing, but show that every index is in range.
        let row = (first[0] + self.row) & (64 - 4 * 16 / WIDTH);
        let columns = b.as_chunks().0[(first[1] + self.column) / 16 % 4];
        [
            each(
                #[inline(always)]
                |lane| a[row + lane / WIDTH * WIDTH + register],
            ),
            columns,
        ]
    }

    /// The values or exponents of one product's factors, for each result in a register.
    #[inline(always)]
    fn factors<T: Copy + Default>(
        &self,
        [a, b]: [Place; 2],
        register: usize,
        part: impl Fn(&Item) -> &[T; 64],
    ) -> [[T; 16]; 2] {
        let first = [usize::from(a.lane), usize::from(b.lane)];
        let index = if SPARSE { self.operands.index(a, first[0] + self.row + register) } else { 0 };
        let a = part(&self.operands.a[usize::from(a.item)]);
        self.spread([a, part(&self.operands.b[usize::from(b.item) + index])], first, register)
    }

    /// One fused multiply-add for each product. With `flushes`, the sum is flushed after each.
    #[inline(always)]
    pub fn fused(&self, start: Sums, flushes: bool) -> Sums {
        let mut sums: [S::Floats; 4] = bytemuck::cast(start);
        for &term in &self.operands.product.terms {
            for (register, sum) in sums.iter_mut().enumerate() {
                let [a, b] = self.factors(term, register, |item| &item.values);
                *sum = self.simd.mul_add(a, bytemuck::cast(b), *sum);
            }
            if flushes {
                sums = bytemuck::cast(changed(bytemuck::cast(sums), f32::flushed));
            }
        }
        bytemuck::cast(sums)
    }

    /// Has `add` take the products two or four at a time.
    #[inline(always)]
    pub fn in_groups(
        &self,
        mut sums: Sums,
        group: usize,
        add: impl Fn(f32, [[f32; 2]; 4]) -> f32,
    ) -> Sums {
        for terms in self.operands.product.terms.chunks(group) {
            for (register, sums) in sums.iter_mut().enumerate() {
                let mut all = [[[NO_PRODUCT[0]; 16], [NO_PRODUCT[1]; 16]]; 4];
                for (factors, &term) in all.iter_mut().zip(terms) {
                    *factors = self.factors(term, register, |item| &item.values);
                }
                for (lane, sum) in sums.iter_mut().enumerate() {
                    let pair = |at: usize| [all[at][0][lane], all[at][1][lane]];
                    *sum = add(*sum, [pair(0), pair(1), pair(2), pair(3)]);
                }
            }
        }
        sums
    }

    /// The aligned sums, as if all were finite, and the results whose exponents were not safe.
    #[inline(always)]
    pub fn aligned(&self, mut sums: Sums, rule: Aligned) -> (Sums, u64) {
        let (product, pass) = (self.operands.product, rule.group * rule.groups);
        let mut unsafe_results = [0; 64];
        for (number, terms) in product.terms.chunks(pass).enumerate() {
            let (mut digits, mut exponents) = self.group(&terms[..rule.group], rule.kept_bits);
            for terms in terms[rule.group..].chunks(rule.group) {
                let (more, their_exponents) = self.group(terms, rule.kept_bits);
                for at in 0..64 {
                    let other = Fixed { digits: more[at], exponent: their_exponents[at] };
                    let sum = Fixed { digits: digits[at], exponent: exponents[at] }.plus(other);
                    (digits[at], exponents[at]) = (sum.digits, sum.exponent);
                }
            }
            if let Some([a, b]) = self.operands.scales {
                for (register, exponents) in exponents.as_chunks_mut().0.iter_mut().enumerate() {
                    let [a, b] =
                        self.spread([a, b], [product.scale_lane(number * pass); 2], register);
                    *exponents = each(
                        #[inline(always)]
                        |lane| exponents[lane] + a[lane] + b[lane],
                    );
                }
            }
            // Only types with one group in a pass have products that f32 cannot hold.
            let least_safe = if rule.groups == 1 { SAFE_EXPONENTS[0] } else { LEAST_EXPONENT };
            for (at, sum) in sums.as_flattened_mut().iter_mut().enumerate() {
                let (digits, exponent) = (digits[at], exponents[at]);
                let is_tiny = (exponent >= LEAST_EXPONENT) & (exponent < least_safe);
                unsafe_results[at] |= if is_tiny | (exponent > SAFE_EXPONENTS[1]) { !0 } else { 0 };
                *sum = Fixed { digits, exponent }.added_to(*sum, rule.drops_far_addend);
            }
        }
        (sums, self.simd.pack(&unsafe_results))
    }

    /// The digits and the exponent of each result's sum of one group.
    #[inline(always)]
    fn group(&self, terms: &[[Place; 2]], kept_bits: i32) -> ([i32; 64], [i32; 64]) {
        let simd = self.simd;
        let mut tops = [simd.integers([NO_EXPONENT; 16]); 4];
        for &term in terms {
            for (register, top) in tops.iter_mut().enumerate() {
                let [a, b] = self.factors(term, register, |item| &item.exponents);
                *top = simd.max_of_sum(*top, simd.integers(a), simd.integers(b));
            }
        }
        let tops: [i32; 64] = bytemuck::cast(tops);
        let unit = |at: usize| ((kept_bits + 127 - tops[at].max(SAFE_EXPONENTS[0])) as u32) << 23;
        let units: [S::Floats; 4] = bytemuck::cast(simd.lanes(unit));
        let mut sums = [simd.integers([0; 16]); 4];
        for &term in terms {
            for (register, sum) in sums.iter_mut().enumerate() {
                let [a, b] = self.factors(term, register, |item| &item.values);
                *sum = simd
                    .add_truncated(*sum, [bytemuck::cast(a), bytemuck::cast(b), units[register]]);
            }
        }
        let sums: Lanes = bytemuck::cast(sums);
        (bytemuck::cast(simd.lanes(|at| sums[at] << (SUM_BITS - kept_bits))), tops)
    }
}

#[inline(always)]
pub(super) fn changed(mut sums: Sums, change: impl Fn(f32) -> f32) -> Sums {
    for sum in sums.as_flattened_mut() {
        *sum = change(*sum);
    }
    sums
}
