//! Questions that sampling cannot answer, each under the default budget.

use rustc_hash::FxHashMap;
use wavefold_isa::Opcode as O;
use wavefold_prover::{Answer, Budget, Merger, Model, Term, solve};
use wavefold_semantics::{Interpreter, Primitive};

use crate::code::Code;

fn answer(c: &Code, goals: &[Term]) -> Answer {
    solve(&c.0.borrow(), goals, &mut Budget::default())
}

#[track_caller]
fn model(c: &Code, goals: &[Term]) -> Model {
    match answer(c, goals) {
        Answer::Satisfiable(model) => model,
        other => panic!("{other:?}"),
    }
}

/// The values of the inputs in a model where two terms differ.
#[track_caller]
fn witness<const N: usize>(c: &Code, before: Term, after: Term, inputs: [Term; N]) -> [u64; N] {
    let model = model(c, &[c.differ(before, after)]);
    inputs.map(|input| model.value(&c.0.borrow(), input))
}

#[track_caller]
fn assert_impossible(c: &Code, goals: &[Term]) {
    let answer = answer(c, goals);
    assert!(matches!(answer, Answer::Unsatisfiable), "{answer:x?}");
}

#[test]
fn a_magic_multiplier_that_is_one_too_large_is_found() {
    let c = Code::default();
    let [x] = c.variables(32);
    for (divisor, magic, shift) in [(10_000_000, 0xd6bf_94d6, 23), (86_400, 0xc22e_4507, 16)] {
        let quotient =
            |magic| c.op(O::V_LSHRREV_B32, &[c.k(shift), c.op(O::V_MUL_HI_U32, &[x, c.k(magic)])]);
        let [found] = witness(&c, quotient(magic), quotient(magic + 1), [x]);
        assert_ne!(found / divisor, (found * (magic as u64 + 1)) >> (32 + shift));
    }
    let quotient = |magic| {
        let floor = c.op(O::V_ASHRREV_I32, &[c.k(18), c.op(O::V_MUL_HI_I32, &[x, c.k(magic)])]);
        c.op(O::V_ADD_U32, &[floor, c.op(O::V_LSHRREV_B32, &[c.k(31), x])])
    };
    let found = witness(&c, quotient(1_861_606_989), quotient(1_861_606_990), [x])[0] as i32 as i64;
    assert_ne!(found / 604_800, ((found * 1_861_606_990) >> 50) + i64::from(found < 0));
}

#[test]
fn a_magic_multiplier_beyond_its_range_is_found_and_one_within_it_is_proved() {
    let c = Code::default();
    let [[a, b], [addend, _]] = [8, 11].map(|width| c.variables(width));
    let quotients = |addend| {
        let sum = c.op(O::V_MAD_U32_U24, &[a, b, addend]);
        [(O::V_MUL_HI_U32, 0x8080_8081, 7), (O::V_MUL_U32_U24, 32897, 23)].map(
            |(multiply, magic, shift)| {
                c.op(O::V_LSHRREV_B32, &[c.k(shift), c.op(multiply, &[sum, c.k(magic)])])
            },
        )
    };
    let [before, after] = quotients(addend);
    let [x, y, z] = witness(&c, before, after, [a, b, addend]);
    assert!(x * y + z > 66_298);
    let [before, after] = quotients(a);
    assert_impossible(&c, &[c.differ(before, after)]);
}

#[test]
fn a_dropped_partial_product_of_a_64_bit_division_is_found() {
    let c = Code::default();
    let [x] = c.variables(64);
    let [low, high] = c.halves(c.op(O::V_LSHRREV_B64, &[c.k(9), x]));
    let (magic_low, magic_high) = (c.k(0xa09b_5a53), c.k(4_503_599));
    let quotient = |first| {
        let [a, b] = c.halves(c.op(O::V_MAD_U64_U32, &[high, magic_low, first]));
        let [_, d] = c.halves(c.op(O::V_MAD_U64_U32, &[low, magic_high, a]));
        let (sum, carry) = c.both(O::V_ADD_CO_U32, &[b, d]);
        let carried = c.pair([sum.unwrap(), carry.unwrap()]);
        c.op(O::V_LSHRREV_B64, &[c.k(11), c.op(O::V_MAD_U64_U32, &[high, magic_high, carried])])
    };
    let (before, after) = (quotient(c.op(O::V_MUL_HI_U32, &[low, magic_low])), quotient(c.k(0)));
    let model = model(&c, &[c.differ(before, after)]);
    let [x, after] = [x, after].map(|term| model.value(&c.0.borrow(), term));
    assert_ne!(x / 1_000_000_000, after);
}

#[test]
fn a_checksum_and_a_linear_system_are_inverted() {
    let c = Code::default();
    let [x, y] = c.variables(32);
    let crc = (0..32).fold(x, |crc, _| {
        let mask = c.op(O::V_SUB_U32, &[c.k(0), c.op(O::V_AND_B32, &[crc, c.k(1)])]);
        let shifted = c.op(O::V_LSHRREV_B32, &[c.k(1), crc]);
        c.op(O::V_XOR_B32, &[shifted, c.op(O::V_AND_B32, &[mask, c.k(0xedb8_8320)])])
    });
    let is = |term, value| c.op(O::V_CMP_EQ_U32, &[term, c.k(value)]);
    let found = model(&c, &[is(crc, 0xdebb_20e3)]).value(&c.0.borrow(), x);
    assert_eq!((0..32).fold(found, |crc, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320)), 0xdebb_20e3);

    let first = c.op(O::V_ADD_U32, &[c.op(O::V_MUL_LO_U32, &[x, c.k(3)]), y]);
    let second = c.op(O::V_SUB_U32, &[x, c.op(O::V_ADD_U32, &[y, y])]);
    let model = model(&c, &[is(first, 1_000_003), is(second, 77_777)]);
    assert_eq!([x, y].map(|term| model.value(&c.0.borrow(), term)), [0xb6df_f531, 0xdb6f_62b0]);
}

#[test]
fn a_fused_test_of_a_circle_is_told_from_the_unfused_one() {
    let c = Code::default();
    let [x, y] = c.variables(32);
    let square = |a| c.op(O::V_MUL_F32, &[a, a]);
    let [before, after] =
        [c.op(O::V_ADD_F32, &[square(x), square(y)]), c.op(O::V_FMA_F32, &[x, x, square(y)])]
            .map(|sum| c.op(O::V_CMP_LT_F32, &[sum, c.k(1f32.to_bits().into())]));
    let [x, y] = witness(&c, before, after, [x, y]).map(|bits| f32::from_bits(bits as u32));
    assert_ne!(x * x + y * y < 1.0, x.mul_add(x, y * y) < 1.0);
}

#[test]
fn functions_are_equal_on_equal_operands() {
    let c = Code::default();
    let [x, y, z] = c.variables(32);
    let load = |address| c.0.borrow_mut().unknown(7, 32, &[address]);
    let work = |x| {
        c.op(O::V_MUL_F32, &[c.op(O::V_RCP_F32, &[c.op(O::V_MUL_LO_U32, &[load(load(x)), z])]), z])
    };
    let are_equal = c.op(O::V_CMP_EQ_U32, &[x, y]);
    assert_impossible(&c, &[are_equal, c.op(O::V_CMP_LT_F32, &[work(x), work(y)])]);

    let model = model(&c, &[c.op(O::V_CMP_EQ_U32, &[load(load(x)), c.k(0x1234_5678)]), are_equal]);
    let [first, second] = model.applications() else { panic!("{model:?}") };
    assert_eq!(first.operands[0].value, model.value(&c.0.borrow(), y));
    assert_eq!(
        (second.name, second.operands[0], second.value.value),
        (7, first.value, 0x1234_5678)
    );
}

#[test]
fn a_budget_that_runs_out_proves_nothing() {
    let c = Code::default();
    let [x, y, z] = c.variables(32);
    let mul = |a, b| c.op(O::V_MUL_LO_U32, &[a, b]);
    let goal = c.differ(mul(mul(x, y), z), mul(x, mul(y, z)));
    for mut budget in [Budget { conflicts: 100, gates: !0 }, Budget { conflicts: !0, gates: 500 }] {
        assert!(matches!(solve(&c.0.borrow(), &[goal], &mut budget), Answer::OutOfBudget));
        assert_eq!(budget.conflicts.min(budget.gates), 0);
    }
}

#[test]
fn nans_that_were_free_of_each_other_stay_so_on_known_inputs() {
    let c = Code::default();
    let [x, y] = c.variables(32);
    let differ = c.op(O::V_CMP_NE_U32, &[c.op(O::V_ADD_F32, &[x, y]), c.op(O::V_MUL_F32, &[x, y])]);
    let nan = c.0.borrow_mut().constant(32, 0x7fc0_0000);
    let goals = c.0.borrow_mut().substitute(&[differ], &FxHashMap::from_iter([(x, nan), (y, nan)]));
    model(&c, &goals);
}

/// A chain of float operations, each of which `step` gives its operand in its own way.
fn chain(c: &Code, [x, y]: [Term; 2], step: impl Fn(usize, Term) -> Term) -> Term {
    (0..100)
        .fold(x, |sum, at| c.op(O::V_FMA_F32, &[step(at, c.op(O::V_CVT_U32_F32, &[sum])), y, sum]))
}

#[test]
fn chains_that_differ_at_every_step_are_merged_only_if_they_are_equal() {
    let c = Code::default();
    let [x, y] = c.variables(32);
    let before = chain(&c, [x, y], |_, a| c.op(O::V_ADD_U32, &[a, y]));
    for wrong_step in [None, Some(20)] {
        let after = chain(&c, [x, y], |at, a| {
            let sum =
                c.op(O::V_ADD_U32, &[c.op(O::V_AND_B32, &[a, y]), c.op(O::V_OR_B32, &[a, y])]);
            let is_rare = c.op(O::V_CMP_EQ_U32, &[sum, c.k(0x1234_5678)]);
            if wrong_step == Some(at) { c.op(O::V_CNDMASK_B32, &[sum, x, is_rare]) } else { sum }
        });
        assert_ne!(before, after);
        let mut budget = Budget::default();
        let terms = &mut *c.0.borrow_mut();
        let merged = Merger::new(terms, &[before]).merged(terms, after, &mut budget);
        assert_eq!(merged == before, wrong_step.is_none());
        assert!(budget.gates > Budget::default().gates / 2, "only {budget:?} is left");
    }
}

#[test]
fn where_few_bits_are_free_every_value_is_tried() {
    let c = Code::default();
    let [x] = c.variables(32);
    let low = c.op(O::V_LSHRREV_B32, &[c.k(16), x]);
    let tenth = |magic, shift| {
        c.op(O::V_LSHRREV_B32, &[c.k(shift), c.op(O::V_MUL_HI_U32, &[low, c.k(magic)])])
    };
    assert_impossible(&c, &[c.differ(tenth(0xcccc_cccd, 3), tenth(0x1999_999a, 0))]);

    // No circuit tells what an opaque function gives.
    let inverse = c.op(O::V_RCP_F16, &[low]);
    let is = |bits| {
        let terms = &mut *c.0.borrow_mut();
        let value = terms.constant(16, bits);
        terms.primitive(Primitive::FloatEqual, 1, &[inverse, value])
    };
    assert_impossible(&c, &[is(1)]);
    // A seventh lies between 0x3092 and 0x3093.
    assert_eq!(model(&c, &[is(0x4700)]).value(&c.0.borrow(), x) >> 17, 0x3092 >> 1);
}
