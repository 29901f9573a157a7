//! What compilers fold ends as the same term.

use wavefold_isa::Opcode as O;
use wavefold_prover::Term;

use crate::code::Code;

const SIGN: i64 = 1 << 31;

/// Names every pair that does not meet.
#[track_caller]
fn assert_meet(c: &Code, pairs: &[(Term, Term)]) {
    let mut apart = Vec::new();
    for (at, &(a, b)) in pairs.iter().enumerate() {
        let (differ, terms) = (c.differ(a, b), c.0.borrow());
        if terms.as_constant(differ) != Some(0) {
            apart.push(format!("{at}: {}\n   {}", terms.show(a, 5), terms.show(b, 5)));
        }
    }
    assert!(apart.is_empty(), "{}", apart.join("\n"));
}

#[test]
fn bit_fields_meet() {
    let c = Code::default();
    let [x, y, m] = c.variables(32);
    let and = |a, mask| c.op(O::V_AND_B32, &[a, c.k(mask)]);
    let or = |a, b| c.op(O::V_OR_B32, &[a, b]);
    let shift = |opcode, a, count| c.op(opcode, &[c.k(count), a]);
    let (left, right) =
        (|a, n| shift(O::V_LSHLREV_B32, a, n), |a, n| shift(O::V_LSHRREV_B32, a, n));
    let (sum, mixed) = (c.op(O::V_ADD_U32, &[x, y]), c.op(O::V_XOR_B32, &[x, y]));
    let chosen = c.op(O::V_CNDMASK_B32, &[x, y, m]);
    let mut pairs = vec![(
        c.op(O::V_BFI_B32, &[m, x, y]),
        c.op(O::V_XOR_B32, &[y, c.op(O::V_AND_B32, &[m, mixed])]),
    )];
    for x in [x, sum, mixed, chosen] {
        pairs.extend([
            (and(right(x, 8), 0xff), c.op(O::V_BFE_U32, &[x, c.k(8), c.k(8)])),
            (shift(O::V_ASHRREV_I32, left(x, 16), 24), c.op(O::V_BFE_I32, &[x, c.k(8), c.k(8)])),
            (or(left(x, 25), right(x, 7)), c.op(O::V_ALIGNBIT_B32, &[x, x, c.k(7)])),
            (or(and(x, 0xffff), left(y, 16)), c.op(O::V_PERM_B32, &[y, x, c.k(0x0504_0100)])),
            (
                c.op(O::V_LSHL_ADD_U32, &[y, c.k(16), and(x, 0xffff)]),
                c.op(O::S_PACK_LL_B32_B16, &[x, y]),
            ),
            (or(and(x, 0xffff), and(x, 0xffff_0000)), x),
            (c.op(O::V_BFI_B32, &[c.k(SIGN - 1), x, c.k(0)]), and(x, SIGN - 1)),
            (c.op(O::V_XOR_B32, &[c.op(O::V_XOR_B32, &[x, c.k(SIGN)]), c.k(SIGN)]), x),
        ]);
    }
    assert_meet(&c, &pairs);
}

#[test]
fn sums_and_products_meet() {
    let c = Code::default();
    let [x, y, z, garbage] = c.variables(32);
    let (add, mul) = (|a, b| c.op(O::V_ADD_U32, &[a, b]), |a, b| c.op(O::V_MUL_LO_U32, &[a, b]));
    let low = |a, bits: u32| c.op(O::V_AND_B32, &[a, c.k((1 << bits) - 1)]);
    let dirty = c.op(O::S_PACK_LL_B32_B16, &[x, garbage]);
    let work = |x| low(c.op(O::V_XOR_B32, &[mul(add(x, y), z), y]), 16);
    let product = c.pair([mul(x, y), c.op(O::V_MUL_HI_U32, &[y, x])]);
    assert_meet(
        &c,
        &[
            (add(add(x, y), z), c.op(O::V_ADD3_U32, &[z, x, y])),
            (mul(x, c.k(5)), c.op(O::V_LSHL_ADD_U32, &[x, c.k(2), x])),
            (mul(add(x, y), c.k(8)), c.op(O::V_ADD_LSHL_U32, &[y, x, c.k(3)])),
            (add(x, c.k(-64)), c.op(O::V_SUBREV_U32, &[c.k(64), x])),
            (c.op(O::V_SUB_U32, &[c.k(-1), x]), c.op(O::V_NOT_B32, &[x])),
            (add(mul(low(x, 10), low(y, 24)), z), c.op(O::V_MAD_U32_U24, &[y, low(x, 10), z])),
            (c.op(O::V_MUL_HI_U32, &[low(x, 24), low(y, 24)]), c.op(O::V_MUL_HI_U32_U24, &[x, y])),
            (product, c.op(O::V_MAD_U64_U32, &[x, y, c.k(0)])),
            (work(dirty), work(x)),
            (
                add(x, c.op(O::V_CNDMASK_B32, &[c.k(0), c.k(1), z])),
                c.op(O::V_ADDC_U32, &[x, c.k(0), z]),
            ),
        ],
    );
}

#[test]
fn carry_chains_meet_sums_of_64_bits() {
    let c = Code::default();
    let ([whole], [low, high, index]) = (c.variables(64), c.variables(32));
    let wide = |a, b| c.op(O::V_ADD_U64_PSEUDO, &[a, b]);
    let vector = |a, b| c.chain([O::V_ADD_CO_U32, O::V_ADDC_U32], a, b);
    let signed = c.pair([index, c.op(O::V_ASHRREV_I32, &[c.k(31), index])]);
    let offsets = [c.pair([index, c.k(0)]), signed].map(|x| c.op(O::V_LSHLREV_B64, &[c.k(2), x]));
    let mut pairs = Vec::new();
    for base in [whole, c.pair([low, high])] {
        for offset in offsets.into_iter().chain([c.k(16), c.k(-16), signed]) {
            let sum = wide(base, offset);
            pairs.extend([
                (vector(base, offset), sum),
                (c.chain([O::S_ADD_U32, O::S_ADDC_U32], offset, base), sum),
                (vector(vector(base, offset), c.k(4096)), wide(sum, c.k(4096))),
                (wide(vector(sum, c.k(-4000)), c.k(4000)), sum),
                (c.chain([O::V_SUB_CO_U32, O::V_SUBB_U32], sum, offset), base),
            ]);
        }
    }
    assert_meet(&c, &pairs);
}

#[test]
fn compares_selects_and_lane_masks_meet() {
    let c = Code::default();
    let ([x, y], [exec, taken]) = (c.variables(32), c.variables(64));
    let pick = |compare, a, b| c.op(O::V_CNDMASK_B32, &[b, a, c.op(compare, &[x, y])]);
    let through_registers = |mask| c.pair(c.halves(mask));
    let then = through_registers(c.op(O::S_AND_B64, &[exec, taken]));
    let otherwise = through_registers(c.op(O::S_XOR_B64, &[then, exec]));
    assert_meet(
        &c,
        &[
            (c.op(O::V_CMP_LT_I32, &[x, c.k(5)]), c.op(O::V_CMP_GE_I32, &[c.k(4), x])),
            (c.op(O::V_CMP_NE_U32, &[x, c.k(0)]), c.op(O::V_CMP_GT_U32, &[x, c.k(0)])),
            (pick(O::V_CMP_LT_U32, x, y), c.op(O::V_MIN_U32, &[y, x])),
            (pick(O::V_CMP_GE_I32, x, y), c.op(O::V_MAX_I32, &[x, y])),
            (pick(O::V_CMP_GT_U32, y, x), c.op(O::S_MIN_U32, &[x, y])),
            (
                c.op(O::V_CMP_NE_U32, &[pick(O::V_CMP_EQ_U32, c.k(1), c.k(0)), c.k(0)]),
                c.op(O::V_CMP_EQ_U32, &[y, x]),
            ),
            (c.op(O::S_OR_B64, &[then, otherwise]), exec),
            (c.op(O::S_ANDN2_B64, &[exec, taken]), otherwise),
        ],
    );
}

#[test]
fn floats_meet() {
    let c = Code::default();
    let [x, y, z] = c.variables(32);
    let neg = |a| c.op(O::V_XOR_B32, &[a, c.k(SIGN)]);
    let (add, mul) = (|a, b| c.op(O::V_ADD_F32, &[a, b]), |a, b| c.op(O::V_MUL_F32, &[a, b]));
    let number = |value: f32| c.k(value.to_bits().into());
    assert_meet(
        &c,
        &[
            (add(mul(x, y), z), add(z, mul(y, x))),
            (add(x, neg(y)), c.op(O::V_SUBREV_F32, &[y, x])),
            (mul(neg(x), y), mul(x, neg(y))),
            (neg(mul(x, y)), mul(neg(x), y)),
            (add(z, neg(mul(x, number(3.0)))), add(z, mul(x, number(-3.0)))),
            (c.op(O::V_FMA_F32, &[neg(x), neg(y), z]), c.op(O::V_FMA_F32, &[y, x, z])),
            (c.op(O::V_MAX_F32, &[x, add(y, z)]), c.op(O::V_MAX_F32, &[add(z, y), x])),
            (mul(add(x, y), number(1.0)), add(x, y)),
            (add(x, x), c.op(O::V_LDEXP_F32, &[x, c.k(1)])),
            (c.op(O::V_CMP_NGE_F32, &[x, y]), c.op(O::V_CMP_NLE_F32, &[y, x])),
        ],
    );
}
