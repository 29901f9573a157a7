//! Matrix products against the layout formulas of the CDNA4 manual, section 7.1.4.

use half::{bf16, f16};
use wavefold_emulator::{Lanes, Level};
use wavefold_isa::{
    MatrixControl, MatrixElement, MatrixShape, Opcode, Reg, SourceModifiers, Target, Traits,
};

use super::rig::Rig;
use super::values::random_bits;

/// The registers of an operand.
pub type Rows = Vec<Lanes>;

fn bits_of(element: MatrixElement) -> usize {
    match element {
        MatrixElement::F64 => 64,
        MatrixElement::F32 | MatrixElement::Xf32 => 32,
        MatrixElement::F16 | MatrixElement::Bf16 => 16,
        _ => 8,
    }
}

/// The bits of a small integer.
fn encode(x: i32, element: MatrixElement, target: Target) -> u64 {
    let half = u64::from(f16::from_f32(x as f32).to_bits());
    // The formats of gfx942 have a bias one greater.
    let extra_bias = u64::from(target == Target::Gfx942);
    match element {
        _ if x == 0 => 0,
        MatrixElement::F64 => f64::from(x).to_bits(),
        MatrixElement::F32 | MatrixElement::Xf32 => (x as f32).to_bits().into(),
        MatrixElement::F16 => half,
        MatrixElement::Bf16 => bf16::from_f32(x as f32).to_bits().into(),
        MatrixElement::I8 => (x as u8).into(),
        MatrixElement::Bf8 => (half >> 8) + 4 * extra_bias,
        _ => half >> 8 & 0x80 | (((half & 0x7fff) >> 7) - 64 + 8 * extra_bias),
    }
}

/// Registers whose lanes hold the items, each of `bits` bits, one after another.
fn pack(items: &[[i32; 64]], bits: usize, encode: impl Fn(i32) -> u64) -> Rows {
    let dword = |row: usize, lane: usize| {
        let bit = |at: usize| (encode(items[at / bits][lane]) >> (at % bits) & 1) as u32;
        (0..32).map(|at| bit(32 * row + at) << at).sum()
    };
    (0..items.len() * bits / 32).map(|row| std::array::from_fn(|lane| dword(row, lane))).collect()
}

pub fn multiply<const N: usize>(rig: &Rig, operands: [&Rows; N]) -> Rows {
    let registers =
        |at: usize| rig.inst.srcs[at].reg().unwrap().each_dword().zip(operands[at].clone());
    let start: Vec<(Reg, Lanes)> = (0..N).flat_map(registers).collect();
    let result = rig.inst.dsts[0].reg().unwrap();
    let read = |wave: &wavefold_emulator::WaveView<'_>| {
        result.each_dword().map(|reg| wave.lanes(reg).unwrap()).collect()
    };
    rig.run_each([(false, start)].into_iter(), read).remove(0)
}

/// The item and lane of `D[block, i, j]`.
fn output_place(shape: MatrixShape, block: usize, i: usize, j: usize) -> (usize, usize) {
    let (m, n) = (usize::from(shape.m), usize::from(shape.n));
    if shape.a == MatrixElement::F64 && m == 4 {
        // Here AMD's matrix instruction calculator contradicts the manual's formula.
        return (0, 16 * i + 4 * block + j);
    }
    let h = if shape.a == MatrixElement::F64 { 1 } else { 4 };
    let b_i = 64usize.div_ceil(n * m / h);
    let m_i = 64 / b_i / n;
    let g = m / (h * m_i);
    (i % h + h * (i / (h * m_i) + g * (block / b_i)), j + n * (i / h % m_i + m_i * (block % b_i)))
}

/// Checks a product of small integers, which is exact in any order. `lanes` gives the lanes that
/// are really read for a lane of A and of B, and `signs` multiply the products and C.
fn check(rig: &Rig, lanes: impl Fn(usize) -> [usize; 2], signs: [i32; 2]) {
    let shape = rig.inst.opcode.info().matrix.unwrap();
    let [m, k, blocks] = [shape.m, shape.k, shape.blocks].map(usize::from);
    let run = k / (64 / (m * blocks));
    let mut random = random_bits();
    let mut items = |count| -> Vec<[i32; 64]> {
        (0..count).map(|_| std::array::from_fn(|_| (random() % 7) as i32 * 2 - 7)).collect()
    };
    let (a, b, c) = (items(run), items(run), items(m * m * blocks / 64));
    let mut d = c.clone();
    for (block, i, j) in (0..blocks * m * m).map(|at| (at / m / m, at / m % m, at % m)) {
        let lane = |index, k| lanes(index + m * (block + blocks * (k / run)));
        let sum: i32 = (0..k).map(|k| a[k % run][lane(i, k)[0]] * b[k % run][lane(j, k)[1]]).sum();
        let (item, lane) = output_place(shape, block, i, j);
        d[item][lane] = signs[0] * sum + signs[1] * c[item][lane];
    }
    let control = rig.inst.modifiers.matrix;
    let factor = |items, element, format| {
        let element = if element == MatrixElement::F8f6f4 && format == 1 {
            MatrixElement::Bf8
        } else {
            element
        };
        pack(items, bits_of(element), |x| encode(x, element, rig.target))
    };
    let result = |items| match shape.a {
        MatrixElement::F64 => pack(items, 64, |x| f64::from(x).to_bits()),
        MatrixElement::I8 => pack(items, 32, |x| (x as u32).into()),
        _ => pack(items, 32, |x| (x as f32).to_bits().into()),
    };
    let got = multiply(
        rig,
        [&factor(&a, shape.a, control.cbsz), &factor(&b, shape.b, control.blgp), &result(&c)],
    );
    assert!(got == result(&d), "{} on {} with {control:?}", rig.inst.opcode, rig.target);
}

fn dense_products() -> impl Iterator<Item = Rig> {
    Target::ALL.iter().flat_map(|&target| {
        let dense = move |&opcode: &Opcode| {
            opcode.info().matrix.is_some() && !opcode.has(Traits::SPARSE | Traits::SCALED)
        };
        Opcode::all(target).filter(dense).map(move |opcode| Rig::on(opcode, target))
    })
}

fn controlled(opcode: Opcode, cbsz: u8, abid: u8, blgp: u8) -> Rig {
    let mut rig = Rig::new(opcode);
    rig.inst.modifiers.matrix = MatrixControl { cbsz, abid, blgp };
    rig
}

#[test]
fn every_shape_and_type_has_the_manual_s_layout() {
    assert!(dense_products().inspect(|rig| check(rig, |lane| [lane; 2], [1, 1])).count() > 100);
}

#[test]
fn broadcasts_pick_other_lanes() {
    let b_lanes: [fn(usize) -> usize; 8] = [
        |l| l,
        |l| l % 32,
        |l| l % 32 + 32,
        |l| (l + 16) % 64,
        |l| l % 16,
        |l| l % 16 + 16,
        |l| l % 16 + 32,
        |l| l % 16 + 48,
    ];
    for (blgp, b_lane) in (0..).zip(b_lanes) {
        check(&controlled(Opcode::V_MFMA_F32_16X16X4F16, 0, 0, blgp), |l| [l, b_lane(l)], [1, 1]);
    }
    // Groups of 2^cbsz neighbouring blocks each use the A of their block number abid.
    let cases = [
        (Opcode::V_MFMA_F32_32X32X1F32, 32, 1, 1),
        (Opcode::V_MFMA_F32_16X16X1F32, 16, 1, 1),
        (Opcode::V_MFMA_I32_16X16X4I8, 16, 2, 2),
        (Opcode::V_MFMA_F32_4X4X4F16, 4, 2, 3),
        (Opcode::V_MFMA_F32_4X4X4F16, 4, 4, 11),
    ];
    for (opcode, rows, cbsz, abid) in cases {
        let a_lane =
            |l: usize| (((l / rows) >> cbsz << cbsz) + usize::from(abid)) * rows + l % rows;
        check(&controlled(opcode, cbsz, abid, 0), |l| [a_lane(l), l], [1, 1]);
    }
}

#[test]
fn the_same_fields_negate_doubles_and_name_eight_bit_formats() {
    for (blgp, signs) in [(1, [-1, 1]), (3, [1, 1]), (4, [1, -1])] {
        check(&controlled(Opcode::V_MFMA_F64_16X16X4F64, 0, 0, blgp), |l| [l; 2], signs);
    }
    for (a, b) in [(1, 0), (0, 1)] {
        check(&controlled(Opcode::V_MFMA_F32_16X16X128_F8F6F4, a, 0, b), |l| [l; 2], [1, 1]);
    }
}

/// The registers of one block whose element `i`, `j` is the sum of the `term`s over `k`.
fn products(
    size: usize,
    depth: usize,
    term: impl Fn(usize, usize, usize) -> i32,
) -> Vec<[i32; 64]> {
    let mut d = vec![[0; 64]; size * size / 64];
    for (i, j) in (0..size * size).map(|at| (at / size, at % size)) {
        let groups = 64 / size;
        d[i % 4 + 4 * (i / (4 * groups))][j + size * (i / 4 % groups)] =
            (0..depth).map(|k| term(i, j, k)).sum();
    }
    d
}

/// The CDNA4 manual, section 7.5.
#[test]
fn a_sparse_factor_s_indices_pick_the_rows_of_the_other() {
    let mut random = random_bits();
    let sparse = |target| {
        Opcode::all(target)
            .filter(|opcode| opcode.has(Traits::SPARSE))
            .map(move |opcode| Rig::on(opcode, target))
    };
    for mut rig in [Target::Gfx942, Target::Gfx950].into_iter().flat_map(sparse) {
        let shape = rig.inst.opcode.info().matrix.unwrap();
        let (size, k, bits) = (usize::from(shape.m), usize::from(shape.k), bits_of(shape.a));
        let (groups, run) = (64 / size, k * size / 128);
        let mut items = |count| -> Vec<[i32; 64]> {
            (0..count).map(|_| std::array::from_fn(|_| (random() % 7) as i32 - 3)).collect()
        };
        let (a, b) = (items(run), items(2 * run));
        let indices: Lanes = std::array::from_fn(|_| random() as u32);
        rig.inst.modifiers.matrix.abid = 1;
        let d = products(size, k / 2, |i, j, stored| {
            let (item, lane) = (stored % run, stored / run * size + i);
            let k = stored / 2 * 4 + (indices[lane] >> (2 * (run + item) % 32) & 3) as usize;
            let four_registers = 128 / bits;
            let b_item = k / (groups * four_registers) * four_registers + k % four_registers;
            a[item][lane] * b[b_item][k / four_registers % groups * size + j]
        });
        let factor = |items, element| pack(items, bits, |x| encode(x, element, rig.target));
        let is_integer = shape.a == MatrixElement::I8;
        let result = |plus: i32| {
            pack(&d, 32, |x| {
                if is_integer { (x + plus) as u32 } else { ((x + plus) as f32).to_bits() }.into()
            })
        };
        let c = vec![[if is_integer { 5 } else { 5f32.to_bits() }; 64]; d.len()];
        let got = multiply(&rig, [&factor(&a, shape.a), &factor(&b, shape.b), &c, &vec![indices]]);
        assert!(got == result(5), "{} on {}", rig.inst.opcode, rig.target);
    }
}

/// The CDNA4 manual, sections 7.1.5 and 7.2.
#[test]
fn each_block_of_32_has_a_scale_in_every_pair_of_formats() {
    // The bits of an element, and the codes of 1, 2 and 3.
    let formats = [
        (8, [0x38, 0x40, 0x44]),
        (8, [0x3c, 0x40, 0x42]),
        (6, [8, 16, 20]),
        (6, [12, 16, 18]),
        (4, [2, 4, 5]),
    ];
    let mut random = random_bits();
    let opcodes =
        [Opcode::V_MFMA_SCALE_F32_16X16X128_F8F6F4, Opcode::V_MFMA_SCALE_F32_32X32X64_F8F6F4];
    for (opcode, pair) in opcodes
        .into_iter()
        .flat_map(|opcode| (0..25).map(move |pair| (opcode, [pair / 5, pair % 5])))
    {
        let mut rig = controlled(opcode, pair[0] as u8, 0, pair[1] as u8);
        rig.inst.srcs[3].modifiers = SourceModifiers::OP_SEL;
        rig.inst.srcs[4].modifiers = SourceModifiers::OP_SEL_HI;
        let size = usize::from(opcode.info().matrix.unwrap().m);
        let mut items = |count: usize, range: u64, least: i32| -> Vec<[i32; 64]> {
            (0..count).map(|_| std::array::from_fn(|_| (random() % range) as i32 + least)).collect()
        };
        let (factors, scales) = ([items(32, 7, -3), items(32, 7, -3)], items(2, 3, 0));
        let element = |source: usize, index: usize, k: usize| {
            let (run, groups) = (if pair[source] < 2 { 16 } else { 32 }, 64 / size);
            let value = factors[source][k / (run * groups) * run + k % run]
                [k / run % groups * size + index];
            value << scales[source][k / 32 * size + index]
        };
        let d = products(size, 2048 / size, |i, j, k| element(0, i, k) * element(1, j, k));
        let [a, b] = [0, 1].map(|source| {
            let (bits, codes) = formats[pair[source]];
            let code = |x: i32| {
                if x == 0 {
                    0
                } else {
                    codes[x.unsigned_abs() as usize - 1] | u64::from(x < 0) << (bits - 1)
                }
            };
            pack(&factors[source], bits, code)
        });
        let [a_scales, b_scales] = [0, 1].map(|source| {
            vec![
                scales[source]
                    .map(|power| ((127 + power) as u32) << (8 + 8 * source) | 0xff00_00ff),
            ]
        });
        let got = multiply(&rig, [&a, &b, &vec![[0; 64]; d.len()], &a_scales, &b_scales]);
        assert!(got == pack(&d, 32, |x| (x as f32).to_bits().into()), "{opcode} with {pair:?}");
    }
}

#[test]
fn every_vector_level_gives_the_same_bits() {
    let mut random = random_bits();
    for rig in dense_products() {
        // Without the top bit of each exponent most sums are finite; with it, many are NaN.
        for mask in [0xbfbf_bfbf, !0] {
            let mut rows =
                || (0..32).map(|_| std::array::from_fn(|_| random() as u32 & mask)).collect();
            let operands: [Rows; 3] = [rows(), rows(), rows()];
            let at = |level| multiply(&Rig { level, ..rig.clone() }, operands.each_ref());
            let results: Vec<Rows> = Level::available().into_iter().map(at).collect();
            assert!(results.iter().all(|result| *result == results[0]), "{}", rig.inst.opcode);
        }
    }
}
