//! Float operations against a soft-float library, in every rounding and denormal mode.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use wavefold_isa::{Opcode as O, SourceModifiers, Target};
use wavefold_program::Mode;

use super::rig::{Rig, Sources};
use super::values::inputs;

/// What MODE asks of one operation.
#[derive(Clone, Copy)]
struct Rules {
    round: Round,
    flush_inputs: bool,
    flush_result: bool,
    ieee: bool,
}

pub fn flush<F: Float>(x: F) -> F {
    if x.is_denormal() { F::ZERO.copy_sign(x) } else { x }
}

pub fn from_bits<F: Float>(bits: u64) -> F {
    F::from_bits((bits & u64::MAX >> (64 - F::BITS)).into())
}

/// Whether `bits` hold `wanted`. Any quiet NaN stands for any other.
pub fn holds<F: Float>(bits: u64, wanted: F) -> bool {
    let got: F = from_bits(bits);
    if wanted.is_nan() { got.is_nan() && !got.is_signaling() } else { got.bitwise_eq(wanted) }
}

pub fn convert<F: FloatConvert<G>, G: Float>(x: F, round: Round) -> G {
    x.convert_r(round, &mut false).value
}

fn number<F: Float>(text: &str) -> F {
    F::from_str_r(text, Round::NearestTiesToEven).unwrap().value
}

impl Rules {
    fn read<F: Float>(self, bits: u64) -> F {
        if self.flush_inputs { flush(from_bits(bits)) } else { from_bits(bits) }
    }

    /// Each MODE that matters to an operation from `S` to `R`. The other type's fields differ, so
    /// that heeding the wrong ones shows.
    fn all<S: Float, R: Float>() -> impl Iterator<Item = (Mode, Rules)> {
        use Round::{NearestTiesToEven, TowardNegative, TowardPositive, TowardZero};
        (0..16u32)
            .map(|fields| {
                let (direction, denormals) = (fields & 3, fields >> 2);
                let mode = direction | (3 - direction) << 2 | denormals << 4 | (3 - denormals) << 6;
                let field =
                    |bits: usize, at: u32| mode >> (at + if bits == 32 { 0 } else { 2 }) & 3;
                let directions = [NearestTiesToEven, TowardPositive, TowardNegative, TowardZero];
                let rules = Rules {
                    round: directions[field(R::BITS, 0) as usize],
                    flush_inputs: field(S::BITS, 4) & 1 == 0,
                    flush_result: field(R::BITS, 4) & 2 == 0,
                    ieee: direction & 1 == 0,
                };
                (Mode(mode).with(Mode::IEEE, rules.ieee), rules)
            })
            .chain([(Mode::default(), Rules::PLAIN)])
    }

    const PLAIN: Rules = Rules {
        round: Round::NearestTiesToEven,
        flush_inputs: false,
        flush_result: false,
        ieee: true,
    };
}

/// Checks an operation from floats `S`, or other sources, to a float `R`.
fn check_on<S: Float, R: Float>(
    opcode: O,
    inputs: &[Sources],
    reference: impl Fn(Rules, Sources) -> R,
) {
    for (mode, rules) in Rules::all::<S, R>() {
        Rig::new(opcode).in_mode(mode).check(inputs, |sources, value, _| {
            let wanted = reference(rules, sources);
            holds(value, if rules.flush_result { flush(wanted) } else { wanted })
        });
    }
}

fn check<S: Float, R: Float>(opcode: O, reference: impl Fn(Rules, [S; 3]) -> R) {
    check_on::<S, R>(opcode, &inputs(opcode, 2048), |rules, [a, b, c, _]| {
        reference(rules, [a, b, c].map(|bits| rules.read(bits)))
    });
}

/// Checks an operation from a float to an integer or a flag.
fn check_exact<S: Float>(opcode: O, is_right: impl Fn(Rules, Sources, u64, bool) -> bool) {
    let inputs = inputs(opcode, 1024);
    for (mode, rules) in Rules::all::<S, S>().step_by(4) {
        Rig::new(opcode)
            .in_mode(mode)
            .check(&inputs, |sources, value, flag| is_right(rules, sources, value, flag));
    }
}

/// Calls a function of a float type with each of f16, f32 and f64, and the opcodes for that type.
macro_rules! for_each_type {
    ($test:ident, $($name:literal),*) => {
        $test::<Half>([$(named(&$name.replace('*', "F16"))),*]);
        $test::<Single>([$(named(&$name.replace('*', "F32"))),*]);
        $test::<Double>([$(named(&$name.replace('*', "F64"))),*]);
    };
}

fn named(name: &str) -> O {
    O::every().find(|opcode| opcode.name() == name).unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn sums_and_products_round_once() {
    fn test<F: Float>([add, mul, fma, ldexp]: [O; 4]) {
        check::<F, F>(add, |r, [a, b, _]| a.add_r(b, r.round).value);
        check::<F, F>(mul, |r, [a, b, _]| a.mul_r(b, r.round).value);
        let mut triples = inputs(fma, 4096);
        for [a, b, c, _] in triples.iter_mut().step_by(4) {
            *c = (-(from_bits::<F>(*a) * from_bits(*b)).value).to_bits() as u64;
        }
        check_on::<F, F>(fma, &triples, |r, [a, b, c, _]| {
            r.read::<F>(a).mul_add_r(r.read(b), r.read(c), r.round).value
        });
        let mut pairs = inputs(O::V_LDEXP_F32, 2048);
        pairs.iter_mut().zip(triples).for_each(|(pair, triple)| pair[0] = triple[0]);
        check_on::<F, F>(ldexp, &pairs, |r, [x, power, ..]| {
            let power = if F::BITS == 16 { (power as i16).into() } else { power as i32 };
            r.read::<F>(x).scalbn_r(power, r.round)
        });
    }
    for_each_type!(test, "V_ADD_*", "V_MUL_*", "V_FMA_*", "V_LDEXP_*");
}

#[test]
fn differences_and_unfused_multiply_adds() {
    fn test<F: Float>([sub, subrev, mad]: [O; 3]) {
        check::<F, F>(sub, |r, [a, b, _]| a.sub_r(b, r.round).value);
        check::<F, F>(subrev, |r, [a, b, _]| b.sub_r(a, r.round).value);
        check::<F, F>(mad, |r, [a, b, c]| {
            flush(flush(flush(a).mul_r(flush(b), r.round).value).add_r(flush(c), r.round).value)
        });
    }
    test::<Half>([O::V_SUB_F16, O::V_SUBREV_F16, O::V_MAD_F16]);
    test::<Single>([O::V_SUB_F32, O::V_SUBREV_F32, O::V_MAD_F32]);
}

#[test]
fn legacy_products_of_zero_are_zero() {
    let product = |a: Single, b: Single, round| {
        if a.is_zero() || b.is_zero() { Single::ZERO } else { a.mul_r(b, round).value }
    };
    check(O::V_MUL_LEGACY_F32, |r, [a, b, _]| product(a, b, r.round));
    check(O::V_MAD_LEGACY_F32, |r, [a, b, c]| {
        flush(flush(product(flush(a), flush(b), r.round)).add_r(flush(c), r.round).value)
    });
}

#[test]
fn whole_and_fractional_parts() {
    fn test<F: Float>([floor, ceil, trunc, rndne, fract, mantissa]: [O; 6]) {
        let whole = |x: F, round| x.round_to_integral(round).value;
        check(floor, |_, [x, ..]| whole(x, Round::TowardNegative));
        check(ceil, |_, [x, ..]| whole(x, Round::TowardPositive));
        check(trunc, |_, [x, ..]| whole(x, Round::TowardZero));
        check(rndne, |_, [x, ..]| whole(x, Round::NearestTiesToEven));
        let below_one = number::<F>("1").next_down().value;
        check::<F, F>(fract, |r, [x, ..]| {
            x.sub_r(whole(x, Round::TowardNegative), r.round).value.minimum(below_one)
        });
        check::<F, F>(mantissa, |_, [x, ..]| x.frexp(&mut 0));
    }
    for_each_type!(
        test,
        "V_FLOOR_*",
        "V_CEIL_*",
        "V_TRUNC_*",
        "V_RNDNE_*",
        "V_FRACT_*",
        "V_FREXP_MANT_*"
    );
}

#[test]
fn exponents() {
    fn test<F: Float>(opcode: O) {
        check_exact::<F>(opcode, |r, [x, ..], value, _| {
            let x: F = r.read(x);
            i32::from(value as i16) == if x.is_finite_non_zero() { x.ilogb() + 1 } else { 0 }
        });
    }
    test::<Half>(O::V_FREXP_EXP_I16_F16);
    test::<Single>(O::V_FREXP_EXP_I32_F32);
    test::<Double>(O::V_FREXP_EXP_I32_F64);
}

/// IEEE 754-2008's minNum or maxNum, from the 2019 function that orders zeros.
fn extreme<F: Float>(rules: Rules, pick: fn(F, F) -> F, a: F, b: F) -> F {
    match (a.is_nan(), b.is_nan()) {
        _ if rules.ieee && (a.is_signaling() || b.is_signaling()) => F::NAN,
        (true, _) => b,
        (_, true) => a,
        _ => pick(a, b),
    }
}

#[test]
fn extremes_heed_ieee_mode_and_the_sign_of_zero() {
    fn of_two<F: Float>([min, max]: [O; 2]) {
        check(min, |r, [a, b, _]| extreme(r, F::minimum, a, b));
        check(max, |r, [a, b, _]| extreme(r, F::maximum, a, b));
    }
    fn of_three<F: Float>([min3, max3, med3]: [O; 3]) {
        let fold = |r, pick, [a, b, c]: [F; 3]| extreme(r, pick, extreme(r, pick, a, b), c);
        check(min3, |r, all| fold(r, F::minimum, all));
        check(max3, |r, all| fold(r, F::maximum, all));
        check::<F, F>(med3, |r, all @ [a, b, c]| match all.iter().any(|x| x.is_nan()) {
            true => fold(r, F::minimum, all),
            false => a.minimum(b).maximum(a.maximum(b).minimum(c)),
        });
    }
    for_each_type!(of_two, "V_MIN_*", "V_MAX_*");
    of_three::<Half>([O::V_MIN3_F16, O::V_MAX3_F16, O::V_MED3_F16]);
    of_three::<Single>([O::V_MIN3_F32, O::V_MAX3_F32, O::V_MED3_F32]);
    check::<Single, _>(O::V_MINIMUM3_F32, |_, [a, b, c]| a.minimum(b).minimum(c));
    check::<Single, _>(O::V_MAXIMUM3_F32, |_, [a, b, c]| a.maximum(b).maximum(c));
}

#[test]
fn only_gfx8_passes_denormals_through_a_maximum() {
    let max = |target| Rig::on(O::V_MAX_F32, target).in_mode(Mode(0)).value(&[1, 1]);
    assert_eq!([max(Target::Gfx803), max(Target::Gfx900)], [1, 0]);
}

#[test]
fn compares_do_what_their_names_say() {
    fn test<F: Float>([class]: [O; 1]) {
        let names = "F LT EQ LE GT LG GE O U NGE NLG NGT NLE NEQ NLT TRU";
        for (code, name) in names.split(' ').enumerate() {
            check_exact::<F>(
                named(&class.name().replace("CLASS", name)),
                |r, [a, b, ..], _, flag| {
                    let outcome = match r.read::<F>(a).partial_cmp(&r.read(b)) {
                        Some(Ordering::Less) => 1,
                        Some(Ordering::Equal) => 2,
                        Some(Ordering::Greater) => 4,
                        None => 8,
                    };
                    flag == (code & outcome != 0)
                },
            );
        }
        check_exact::<F>(class, |_, [x, mask, ..], _, flag| {
            let x: F = from_bits(x);
            let sizes = [x.is_infinite(), x.is_normal(), x.is_denormal(), x.is_zero()];
            let class = match sizes.iter().position(|&is| is) {
                None => usize::from(!x.is_signaling()),
                Some(size) if x.is_negative() => 2 + size,
                Some(size) => 9 - size,
            };
            flag == (mask >> class & 1 != 0)
        });
    }
    for_each_type!(test, "V_CMP_CLASS_*");
}

#[test]
fn conversions_between_floats() {
    check::<Single, Half>(O::V_CVT_F16_F32, |r, [x, ..]| convert(x, r.round));
    check::<Half, Single>(O::V_CVT_F32_F16, |r, [x, ..]| convert(x, r.round));
    check::<Double, Single>(O::V_CVT_F32_F64, |r, [x, ..]| convert(x, r.round));
    check::<Single, Double>(O::V_CVT_F64_F32, |r, [x, ..]| convert(x, r.round));
    check::<Single, Half>(O::V_CVT_PKRTZ_F16_F32, |_, [x, ..]| convert(x, Round::TowardZero));
    check::<Single, Half>(O::V_CVT_PK_F16_F32, |_, [x, ..]| convert(x, Round::NearestTiesToEven));
}

#[test]
fn conversions_from_integers() {
    fn test<F: Float>(opcode: O, read: fn(u64) -> i128) {
        check_on::<F, F>(opcode, &inputs(opcode, 512), |r, [n, ..]| {
            F::from_i128_r(read(n), r.round).value
        });
    }
    test::<Half>(O::V_CVT_F16_I16, |n| (n as i16).into());
    test::<Half>(O::V_CVT_F16_U16, |n| (n as u16).into());
    test::<Single>(O::V_CVT_F32_I32, |n| (n as i32).into());
    test::<Single>(O::V_CVT_F32_U32, |n| n.into());
    test::<Double>(O::V_CVT_F64_I32, |n| (n as i32).into());
    test::<Double>(O::V_CVT_F64_U32, |n| n.into());
    test::<Single>(O::V_CVT_F32_UBYTE0, |n| n.to_le_bytes()[0].into());
    test::<Single>(O::V_CVT_F32_UBYTE1, |n| n.to_le_bytes()[1].into());
    test::<Single>(O::V_CVT_F32_UBYTE2, |n| n.to_le_bytes()[2].into());
    test::<Single>(O::V_CVT_F32_UBYTE3, |n| n.to_le_bytes()[3].into());
}

#[test]
fn conversions_to_integers_saturate() {
    fn test<F: Float>(opcode: O, bits: usize, round: Round) {
        let signed = opcode.name().contains("_I");
        check_exact::<F>(opcode, |r, [x, ..], value, _| {
            let x: F = r.read(x);
            let wanted = match signed {
                true => x.to_i128_r(bits, round, &mut false).value as u64,
                false => x.to_u128_r(bits, round, &mut false).value as u64,
            };
            value == wanted & ((1 << bits) - 1)
        });
    }
    test::<Half>(O::V_CVT_I16_F16, 16, Round::TowardZero);
    test::<Half>(O::V_CVT_U16_F16, 16, Round::TowardZero);
    test::<Single>(O::V_CVT_I32_F32, 32, Round::TowardZero);
    test::<Single>(O::V_CVT_U32_F32, 32, Round::TowardZero);
    test::<Single>(O::V_CVT_FLR_I32_F32, 32, Round::TowardNegative);
    test::<Double>(O::V_CVT_I32_F64, 32, Round::TowardZero);
    test::<Double>(O::V_CVT_U32_F64, 32, Round::TowardZero);
}

#[test]
fn mixed_precision_rounds_once() {
    let mut rig = Rig::new(O::V_FMA_MIXHI_F16);
    rig.inst.srcs[1].modifiers = SourceModifiers::OP_SEL_HI | SourceModifiers::OP_SEL;
    // Products that tie between two f16s, and addends far too small for an f64 to keep.
    let ties = [0x0080_0000, 0x8080_0000, 0].map(|c| [0x3f80_1000, 0x3c00 << 16, c, 0]);
    let inputs = [&inputs(O::V_FMA_MIXHI_F16, 4096)[..], &ties].concat();
    let directions = [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative];
    for (field, round) in (0..).zip(directions) {
        let rig = rig.clone().in_mode(Mode(Mode::default().0 | field << 2));
        rig.check(&inputs, |[a, b, c, _], value, _| {
            let [a, c]: [Quad; 2] = [a, c].map(|x| convert(from_bits::<Single>(x), round));
            let sum =
                |round| a.mul_add_r(convert(from_bits::<Half>(b >> 16), round), c, round).value;
            // Of two neighbours, the odd one rounds as all that lies between them does.
            let around = [Round::TowardNegative, Round::TowardPositive].map(sum);
            let odd = around.into_iter().find(|x| x.to_bits() & 1 == 1).unwrap_or(sum(round));
            value & 0xffff == 0xffff && holds::<Half>(value >> 16, convert(odd, round))
        });
    }
}

#[test]
fn packed_floats_treat_each_half_alike() {
    fn test<F: Float>(opcode: O, reference: fn(F, F, F) -> F) {
        Rig::new(opcode).check(&inputs(opcode, 1024), |sources, value, _| {
            [0, F::BITS].into_iter().all(|shift| {
                let [a, b, c, _] = sources.map(|bits| from_bits(bits >> shift));
                holds(value >> shift, reference(a, b, c))
            })
        });
    }
    test::<Half>(O::V_PK_ADD_F16, |a, b, _| (a + b).value);
    test::<Half>(O::V_PK_MUL_F16, |a, b, _| (a * b).value);
    test::<Half>(O::V_PK_FMA_F16, |a, b, c| a.mul_add(b, c).value);
    test::<Half>(O::V_PK_MIN_F16, |a, b, _| extreme(Rules::PLAIN, Half::minimum, a, b));
    test::<Half>(O::V_PK_MAX_F16, |a, b, _| extreme(Rules::PLAIN, Half::maximum, a, b));
    test::<Half>(O::V_PK_MINIMUM3_F16, |a, b, c| a.minimum(b).minimum(c));
    test::<Half>(O::V_PK_MAXIMUM3_F16, |a, b, c| a.maximum(b).maximum(c));
    test::<Single>(O::V_PK_ADD_F32, |a, b, _| (a + b).value);
    test::<Single>(O::V_PK_MUL_F32, |a, b, _| (a * b).value);
    test::<Single>(O::V_PK_FMA_F32, |a, b, c| a.mul_add(b, c).value);
}

#[test]
fn f16_overflow_mode_keeps_finite_results_finite() {
    for rounding in [0, 1 << 2] {
        let mode = Mode(Mode::default().0 | rounding | Mode::FP16_OVERFLOW);
        let add = Rig::new(O::V_ADD_F16).in_mode(mode);
        assert_eq!([add.value(&[0x7bff, 0x7bff]), add.value(&[0x7c00, 0x7bff])], [0x7bff, 0x7c00]);
    }
}

#[test]
fn cube_maps_pick_the_face_of_the_major_axis() {
    // The faces and their axes are those of OpenGL's table of cube map images.
    let faces: [([f32; 3], [f32; 4]); 6] = [
        ([3.0, 1.0, 2.0], [0.0, -2.0, -1.0, 6.0]),
        ([-3.0, 1.0, 2.0], [1.0, 2.0, -1.0, -6.0]),
        ([1.0, 3.0, 2.0], [2.0, 1.0, 2.0, 6.0]),
        ([3.0, -3.0, 2.0], [3.0, 3.0, -2.0, -6.0]),
        ([1.0, 3.0, 3.0], [4.0, 1.0, -3.0, 6.0]),
        ([1.0, 2.0, -3.0], [5.0, -1.0, -2.0, -6.0]),
    ];
    for (direction, wanted) in faces {
        let opcodes = [O::V_CUBEID_F32, O::V_CUBESC_F32, O::V_CUBETC_F32, O::V_CUBEMA_F32];
        let got =
            opcodes.map(|opcode| Rig::new(opcode).value(&direction.map(|x| x.to_bits().into())));
        assert_eq!(got.map(|bits| f32::from_bits(bits as u32)), wanted);
    }
}
