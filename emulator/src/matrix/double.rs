//! The step for products of f64 matrices.
//!
//! Each quarter of the wave holds one `k` of A and B, and in each pair of registers one row of
//! every block of C and D.

use crate::host::Simd;
use crate::machine::{Action, Core, Flow, Step};
use crate::state::{Registers, RowId};
use wavefold_semantics::matrix::sum::with_its_nan;
use wavefold_semantics::number::FloatFormat;

/// Products with results of `N` by `N`. For each of A, B and C, the step's detail has a bit that
/// takes the magnitude, and its immediate one that negates.
pub(super) struct Multiply<const N: usize>;

#[inline(always)]
fn read(registers: &Registers, step: &Step, source: usize, item: usize) -> [f64; 64] {
    let first = RowId(step.src[source]).plus(2 * item as u32);
    let (low, high) = (registers.row(first), registers.row(first.plus(1)));
    let (abs, neg) = ((step.detail >> source) << 31, (step.immediate >> source) << 31);
    let mut lanes = [0.0; 64];
    for (lane, value) in lanes.iter_mut().enumerate() {
        *value = f64::from_bits(u64::from(low[lane]) | u64::from(high[lane] & !abs ^ neg) << 32);
    }
    lanes
}

impl<const N: usize> Multiply<N> {
    /// Has `add` take each product into the sums of one pair of registers.
    #[inline(always)]
    fn sum(
        [a, b]: [&[f64; 64]; 2],
        mut sums: [f64; 64],
        item: usize,
        add: impl Fn(f64, f64, f64) -> f64,
    ) -> [f64; 64] {
        for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
            for (quarter, sums) in sums.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                for (j, sum) in sums.iter_mut().enumerate() {
                    *sum = add(a[j / N * N + 4 * item + quarter], b[j], *sum);
                }
            }
        }
        sums
    }

    #[cold]
    #[inline(never)]
    fn with_nans(
        core: &mut Core<'_>,
        factors: [&[f64; 64]; 2],
        c: [f64; 64],
        item: usize,
    ) -> [f64; 64] {
        let mut sums =
            Self::sum(factors, c, item, |a, b, c| with_its_nan(a.mul_add(b, c), [a, b, c]));
        if let Some(draws) = &mut core.draws {
            for sum in sums.iter_mut().filter(|sum| sum.is_nan()) {
                *sum = f64::from_bits(draws.nan(FloatFormat::F64));
            }
        }
        sums
    }
}

impl<const N: usize> Action for Multiply<N> {
    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let registers = &core.wave.registers;
        let (a, b) = (read(registers, step, 0, 0), read(registers, step, 1, 0));
        for item in 0..N / 4 {
            let c = read(&core.wave.registers, step, 2, item);
            let mut sums = Self::sum([&a, &b], c, item, f64::mul_add);
            if sums.iter().fold(false, |any, sum| any | sum.is_nan()) {
                sums = Self::with_nans(core, [&a, &b], c, item);
            }
            let (registers, first) =
                (&mut core.wave.registers, RowId(step.dst).plus(2 * item as u32));
            *registers.row_mut(first) = simd.lanes(|lane| sums[lane].to_bits() as u32);
            *registers.row_mut(first.plus(1)) =
                simd.lanes(|lane| (sums[lane].to_bits() >> 32) as u32);
        }
        Flow::Next
    }
}
