//! What a matrix instruction multiplies, and where in a wave its elements are.
//!
//! A lane holds a run of consecutive `k` of one row of A, and likewise of one column of B. Lanes
//! count first through rows or columns, then through blocks, then through runs. In C and D, four
//! consecutive registers hold four consecutive rows of a block. Lanes count first through columns
//! and then through such groups of rows, which go on into further registers and further blocks.

use wavefold_isa::{Inst, MatrixControl, MatrixElement, SourceModifiers, Target, Traits};

use super::element::Element;
use super::sum::{Aligned, Summation};

/// The products that share a scale in a scaled instruction.
pub const SCALE_BLOCK: usize = 32;

/// Why a matrix instruction has no meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatrixError {
    /// It only loads scales.
    #[error("it means something only as the first half of a scaled product")]
    NotAProduct,
    /// A format field is out of range.
    #[error("`cbsz` or `blgp` names no format")]
    Format,
    /// A scale has a sign modifier.
    #[error("`neg` and `abs` on a scale are not modelled")]
    NegatedScale,
}

/// An element of the first row of A or the first column of B. Those of the others are in the
/// lanes that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// Its position among the lane's elements.
    pub item: u8,
    /// The lane that holds it.
    pub lane: u8,
}

/// `D = A × B + C` with f32 or i32 results.
#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    /// The rows and columns of a block of the result.
    pub size: usize,
    /// The rows of all blocks together.
    pub rows: usize,
    /// The types of A and B.
    pub elements: [Element; 2],
    /// How many elements of A and of B a lane holds.
    pub items: [usize; 2],
    /// The factors of each product of a sum, in the order in which the hardware takes them.
    pub terms: Vec<[Place; 2]>,
    /// How the products are summed and rounded.
    pub summation: Summation,
    /// For each lane, the lanes whose parts of A and of B it uses, unless those are its own.
    pub broadcast: Option<[[u8; 64]; 2]>,
    /// A is sparse. Each of its elements has an index of two bits, which picks one of four
    /// elements of B. They start at this bit of the lane's index register.
    pub first_index_bit: Option<u32>,
    /// The bytes of the two scale registers that hold the scales.
    pub scale_bytes: Option<[u32; 2]>,
}

/// `D = A × B + C` in f64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DoubleProduct {
    /// The rows and columns of a block of the result.
    pub size: usize,
    /// A bit for each of A, B and C whose magnitude is taken.
    pub abs: u8,
    /// A bit for each that is then negated.
    pub neg: u8,
}

impl DoubleProduct {
    /// `None` unless the instruction multiplies f64 matrices.
    pub fn of(inst: &Inst, target: Target) -> Option<DoubleProduct> {
        let shape = inst.opcode.info().matrix.filter(|shape| shape.a == MatrixElement::F64)?;
        let MatrixControl { cbsz, blgp, .. } = inst.modifiers.matrix;
        Some(DoubleProduct {
            size: shape.n.into(),
            abs: if target.has_mfma_f64_abs() { cbsz } else { 0 },
            neg: if target.has_mfma_f64_negation() { blgp } else { 0 },
        })
    }
}

impl Product {
    /// What an instruction multiplies.
    pub fn of(inst: &Inst, target: Target) -> Result<Product, MatrixError> {
        let shape = inst.opcode.info().matrix.ok_or(MatrixError::NotAProduct)?;
        let control = inst.modifiers.matrix;
        let element =
            |listed, format| Element::new(listed, format, target).ok_or(MatrixError::Format);
        let elements = [element(shape.a, control.cbsz)?, element(shape.b, control.blgp)?];
        let (size, blocks) = (usize::from(shape.m), usize::from(shape.blocks));
        let (rows, is_sparse) = (size * blocks, inst.opcode.has(Traits::SPARSE));
        let depth = usize::from(shape.k) >> u8::from(is_sparse);
        let items = [depth * rows / 64, usize::from(shape.k) * rows / 64];
        let summation = summation(elements, depth, items[0], target);
        let place = |source: usize, k: usize| {
            // A lane's eight registers hold two runs, each laid out as if there were only four.
            let run = items[source] >> u8::from(items[source] * elements[source].bits() == 256);
            let runs = 64 / rows;
            Place {
                item: (k / (run * runs) * run + k % run) as u8,
                lane: (k / run % runs * rows) as u8,
            }
        };
        let term = |position: usize| {
            let k = summation.product_at(position);
            [place(0, k), place(1, if is_sparse { k / 2 * 4 } else { k })]
        };
        let index_bits = 2 * items[0] as u32;
        let index_set = if control.cbsz & 3 == 0 { control.abid.into() } else { 0 };
        let ignores_blgp =
            shape.a == MatrixElement::I8 && blocks == 1 && target.has_cdna4_integer_mfma();
        let broadcasts = !is_sparse && shape.a != MatrixElement::F8f6f4 && !ignores_blgp;
        let spans_runs = elements[0] == Element::F32 && target.broadcasts_mfma_f32_runs();
        let lanes = [
            std::array::from_fn(|lane| a_lane(lane, control, size, blocks, spans_runs) as u8),
            std::array::from_fn(|lane| b_lane(lane, control.blgp.into()) as u8),
        ];
        let moves = lanes != [std::array::from_fn(|lane| lane as u8); 2];
        Ok(Product {
            size,
            rows,
            elements,
            items,
            terms: (0..depth).map(term).collect(),
            summation,
            broadcast: (broadcasts && moves).then_some(lanes),
            first_index_bit: is_sparse.then_some(index_set * index_bits % 32),
            scale_bytes: inst.opcode.has(Traits::SCALED).then(|| scale_bytes(inst)).transpose()?,
        })
    }

    /// Whether its results are integers.
    pub fn is_integer(&self) -> bool {
        matches!(self.summation, Summation::Integer { .. })
    }

    /// The registers of A or B.
    pub fn factor_registers(&self, source: usize) -> u32 {
        (self.items[source] * self.elements[source].bits() / 32) as u32
    }

    /// The registers of C and D.
    #[inline(always)]
    pub fn result_registers(&self) -> usize {
        self.size * self.rows / 64
    }

    /// The row of A and the column of B, counted through all blocks, that make a result.
    #[inline(always)]
    pub fn sources(&self, register: usize, lane: usize) -> [usize; 2] {
        let (shift, column_bits) = (self.size.trailing_zeros(), self.size - 1);
        let row = register / 4 * (256 >> shift) + (lane >> shift) * 4 + register % 4;
        [row, row & !column_bits | lane & column_bits]
    }

    /// The lane with the scale of the product at `position`, for the first row or column.
    #[inline(always)]
    pub fn scale_lane(&self, position: usize) -> usize {
        position / SCALE_BLOCK * self.rows
    }
}

/// `run` is the number of elements of A in a lane, and `depth` that of products in a sum.
fn summation(elements: [Element; 2], depth: usize, run: usize, target: Target) -> Summation {
    let halves = Aligned {
        group: depth.min(8),
        groups: 1,
        kept_bits: 24,
        is_interleaved: false,
        drops_far_addend: false,
        least_exponents: elements.map(Element::least_exponent),
    };
    let bytes = Aligned { groups: 2, drops_far_addend: true, ..halves };
    Summation::Aligned(match elements[0] {
        Element::F32 => return Summation::Fused,
        Element::I8 => {
            let pass = if target.has_cdna4_integer_mfma() { 16 } else { depth };
            return Summation::Integer {
                saturates_after: target.has_mfma_saturation().then_some(pass),
            };
        }
        _ if target.flushes_half_products() => {
            let least_normal = 2f32.powi(elements[0].least_exponent());
            return Summation::Pairwise { group: run, least_normal };
        }
        _ if !target.aligns_mfma_products() => return Summation::Exact { group: run },
        Element::F16 | Element::Bf16 => halves,
        Element::Xf32 => Aligned { group: 4, ..halves },
        _ if !target.has_ocp_fp8() => Aligned { is_interleaved: true, ..bytes },
        _ if elements.iter().any(|element| element.bits() == 8) => {
            Aligned { kept_bits: 13, ..bytes }
        }
        _ => Aligned { kept_bits: 13, groups: 4, ..bytes },
    })
}

/// The lane whose part of A a lane uses: in each group of 2^`cbsz` blocks, all use the A of block
/// `abid`. Bits of either field that name no block are ignored, unless runs count as blocks.
fn a_lane(
    lane: usize,
    control: MatrixControl,
    size: usize,
    blocks: usize,
    spans_runs: bool,
) -> usize {
    let group = 1 << control.cbsz;
    let group = match control.cbsz {
        _ if !spans_runs => blocks.min(group),
        5.. => 1,
        _ if group * size > 64 => return lane % 16,
        _ => group,
    };
    let within_group = (group - 1) * size;
    lane & !within_group | (usize::from(control.abid) * size) & within_group
}

/// The lane whose part of B a lane uses.
fn b_lane(lane: usize, blgp: usize) -> usize {
    match blgp % 8 {
        0 => lane,
        half @ (1 | 2) => lane % 32 + 32 * (half - 1),
        3 => (lane + 16) % 64,
        quarter => lane % 16 + 16 * (quarter - 4),
    }
}

fn scale_bytes(inst: &Inst) -> Result<[u32; 2], MatrixError> {
    let selects = SourceModifiers::OP_SEL | SourceModifiers::OP_SEL_HI;
    if inst.srcs.iter().any(|src| !selects.contains(src.modifiers)) {
        return Err(MatrixError::NegatedScale);
    }
    Ok([3, 4].map(|index| {
        let has = |bit| inst.srcs.get(index).is_some_and(|src| src.modifiers.contains(bit));
        u32::from(has(SourceModifiers::OP_SEL)) | u32::from(has(SourceModifiers::OP_SEL_HI)) << 1
    }))
}
