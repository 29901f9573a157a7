//! The step for products with f32 or i32 results.

use wavefold_program::Mode;
use wavefold_semantics::number::FloatFormat;

use super::factors::unpack;
use super::tile::{NAN_SCALE, Operands, Sums, Tile, changed};
use crate::host::Simd;
use crate::ids::Lanes;
use crate::machine::{Action, Core, Flow, Step};
use crate::state::{Registers, RowId, each_lane};
use wavefold_semantics::matrix::sum::{NAN, Summation, add_exactly, add_pairwise, flushed_to_plus};
use wavefold_semantics::number::Float;

/// A product in whose tiles each `WIDTH` lanes belong to one block.
pub(super) struct Multiply<const WIDTH: usize, const SPARSE: bool>;

/// Starting a sum of integers from this leaves it in the low bits. An f32 holds any sum of the
/// products of bytes exactly.
const SHIFTER: f32 = (3 << 22) as f32;

impl<const WIDTH: usize, const SPARSE: bool> Action for Multiply<WIDTH, SPARSE> {
    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let product = &core.code.products[step.detail as usize];
        let sources = [RowId(step.src[0]), RowId(step.src[1])];
        let are_finite = unpack(product, &core.wave, sources, &mut core.factors);
        let (registers, mode) = (&mut core.wave.registers, core.wave.mode);
        let indices;
        let indices = if SPARSE {
            let (row, first) = (registers.row(RowId(step.src[3])), product.first_index_bit);
            indices = simd.lanes(|lane| row[lane] >> first.unwrap_or(0));
            &indices
        } else {
            &[0; 64]
        };
        let mut scales = None;
        if let Some([a, b]) = product.scale_bytes {
            let a = powers(simd, registers, step.src[3], a);
            scales = Some([a, powers(simd, registers, step.immediate, b)]);
        }
        let (a, b) = core.factors.split_at(product.items[0]);
        let operands = Operands { product, a, b, indices, scales: scales.as_ref() };
        for index in 0..product.result_registers() {
            let (first, quarter) = (index & !3, index % 4);
            let mut c = [[0.0; 16]; 4];
            for (register, c) in (first as u32..).zip(&mut c) {
                let row = registers.row(RowId(step.src[2]).plus(register));
                *c = bytemuck::cast::<[u32; 16], _>(row.as_chunks().0[quarter]);
            }
            let [row, column] = product.sources(first, 16 * quarter);
            let tile = Tile::<S, WIDTH, SPARSE> { simd, operands, row, column };
            let (mut sums, doubtful) = sum(&tile, c, mode, are_finite);
            if doubtful != 0 {
                std::hint::cold_path();
                core.single_lanes += u64::from(doubtful.count_ones());
                for at in each_lane(doubtful) {
                    let sources = product.sources(first + at / 16, 16 * quarter + at % 16);
                    sums[at / 16][at % 16] =
                        by_definition(&operands, sources, c[at / 16][at % 16], mode);
                }
            }
            if let Some(draws) = &mut core.draws
                && !matches!(product.summation, Summation::Integer { .. })
            {
                for sum in sums.as_flattened_mut().iter_mut().filter(|sum| sum.is_nan()) {
                    *sum = f32::with_bits(draws.nan(FloatFormat::F32));
                }
            }
            for (register, sums) in (first as u32..).zip(sums) {
                let row = registers.row_mut(RowId(step.dst).plus(register));
                row.as_chunks_mut().0[quarter] = bytemuck::cast::<_, [u32; 16]>(sums);
            }
        }
        Flow::Next
    }
}

/// The powers of two that one byte of a row stands for.
#[inline(always)]
fn powers<S: Simd>(simd: S, registers: &Registers, row: u32, byte: u32) -> [i32; 64] {
    let row = registers.row(RowId(row));
    bytemuck::cast(simd.lanes(|lane| match row[lane] >> (8 * byte) & 0xff {
        0xff => NAN_SCALE as u32,
        field => field.wrapping_sub(127),
    }))
}

/// A tile's results, and those among them that have to be worked out again.
#[inline(always)]
fn sum<S: Simd, const WIDTH: usize, const SPARSE: bool>(
    tile: &Tile<'_, S, WIDTH, SPARSE>,
    c: Sums,
    mode: Mode,
    are_finite: bool,
) -> (Sums, u64) {
    let (simd, saturates) = (tile.simd, mode.has(Mode::FP16_OVERFLOW));
    let sums = match tile.operands.product.summation {
        Summation::Fused => {
            let keeps = mode.denormals(32);
            if keeps.inputs != keeps.outputs {
                return (c, !0);
            }
            tile.fused(if keeps.inputs { c } else { changed(c, f32::flushed) }, !keeps.inputs)
        }
        Summation::Integer { .. } => {
            let (c, sums): (Lanes, Lanes) =
                (bytemuck::cast(c), bytemuck::cast(tile.fused([[SHIFTER; 16]; 4], false)));
            let total =
                simd.lanes(|at| c[at].wrapping_add(sums[at].wrapping_sub(SHIFTER.to_bits())));
            let is_near_limit = |at: usize| (c[at] as i32).unsigned_abs() > (1 << 31) - (1 << 22);
            return (
                bytemuck::cast(total),
                if saturates { simd.lanes_where(is_near_limit) } else { 0 },
            );
        }
        Summation::Exact { group } if !SPARSE => tile.in_groups(c, group, add_exactly),
        Summation::Pairwise { group, .. } if !SPARSE => tile.in_groups(
            changed(c, |c| flushed_to_plus(c, f32::MIN_POSITIVE)),
            group,
            add_pairwise,
        ),
        Summation::Aligned(rule) => {
            let (mut sums, mut doubtful) = tile.aligned(c, rule);
            if !are_finite || simd.lanes_where(|at| !c.as_flattened()[at].is_finite()) != 0 {
                // With safe exponents, any order of summing gives the same infinity or NaN.
                let rough = tile.fused(c, false);
                let rough = rough.as_flattened();
                if saturates {
                    doubtful |= simd.lanes_where(|at| !rough[at].is_finite());
                }
                for (sum, &rough) in sums.as_flattened_mut().iter_mut().zip(rough) {
                    let special = if rough.is_nan() { NAN } else { rough };
                    *sum = if rough.is_finite() { *sum } else { special };
                }
            }
            return (sums, doubtful);
        }
        _ => return (c, !0),
    };
    let has_nan = simd.any_nan(&bytemuck::cast(sums));
    (sums, if has_nan { simd.lanes_where(|at| sums.as_flattened()[at].is_nan()) } else { 0 })
}

#[inline(never)]
fn by_definition(operands: &Operands<'_>, [row, column]: [usize; 2], c: f32, mode: Mode) -> f32 {
    let product = operands.product;
    let factors = |position: usize| {
        let [a, b] = product.terms[position];
        let a_lane = usize::from(a.lane) + row;
        let b_item = usize::from(b.item) + operands.index(a, a_lane);
        let a = operands.a[usize::from(a.item)].values[a_lane];
        [a, operands.b[b_item].values[usize::from(b.lane) + column]]
    };
    let scale = |position: usize| {
        let Some([a, b]) = operands.scales else { return Some(0) };
        let (a, b) =
            (a[product.scale_lane(position) + row], b[product.scale_lane(position) + column]);
        (a != NAN_SCALE && b != NAN_SCALE).then_some(a + b)
    };
    f32::from_bits(product.summation.result(c.to_bits(), product.terms.len(), factors, scale, mode))
}
