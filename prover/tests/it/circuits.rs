//! The solver's circuits compute what the primitives do.

use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, Round};
use wavefold_prover::{Answer, Budget, Term, solve};
use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Bits, Primitive as P};

use crate::random::{self, ASSIGNMENTS, Known, Pool};
use crate::soundness::seeds;

/// Under each assignment a term can have its value and no other. The variables are held by goals
/// of their own, so the normal form sees no constant.
fn verify_circuit(pool: &mut Pool, known: Known, assignments: usize) {
    let reachable = pool.terms.reachable(&[known.term]);
    for at in 0..assignments {
        let variables = pool.variables.iter().filter(|(term, _)| reachable.contains(term));
        let held: Vec<Term> =
            variables.map(|(&term, all)| pool.terms.is(term, all[at].value)).collect();
        let is_right = pool.terms.is(known.term, known.values[at].value);
        for (goal, is_possible) in [(pool.terms.not(is_right), false), (is_right, true)] {
            let answer = solve(&pool.terms, &[&held[..], &[goal]].concat(), &mut Budget::default());
            assert!(
                matches!(
                    (&answer, is_possible),
                    (Answer::Unsatisfiable, false) | (Answer::Satisfiable(_), true)
                ),
                "{answer:x?} for {} = {:x?} under {:x?}",
                pool.terms.show(known.term, 4),
                known.values[at],
                pool.variables.iter().map(|(term, all)| (term, all[at].value)).collect::<Vec<_>>(),
            );
        }
    }
}

#[test]
fn circuits_of_integers_agree_with_the_primitives() {
    for mut rng in seeds(150) {
        let mut pool = Pool::default();
        let made: Vec<Known> = (0..20).map(|_| pool.grow(false, &mut rng)).collect();
        for &known in &made[17..] {
            verify_circuit(&mut pool, known, 2);
        }
    }
}

fn soft<F: Float>(which: P, operands: &[Bits], direction: Round) -> Option<u64> {
    let float = |at: usize| F::from_bits(operands[at].value.into());
    let result = match which {
        P::FloatAdd => float(0).add_r(float(1), direction).value,
        P::FloatMultiply => float(0).mul_r(float(1), direction).value,
        P::FusedMultiplyAdd => float(0).mul_add_r(float(1), float(2), direction).value,
        P::FloatFromUnsigned => F::from_u128_r(operands[0].value.into(), direction).value,
        _ => return None,
    };
    (!result.is_nan()).then(|| result.to_bits() as u64)
}

/// What `rustc_apfloat` gives, where it has the operation and the result is no NaN.
fn by_soft_floats(which: P, width: u32, operands: &[Bits]) -> Option<u64> {
    let mode = wavefold_program::Mode(operands.last()?.value as u32);
    let directions =
        [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero];
    let direction = directions[mode.rounding(width) as usize];
    match width {
        16 if mode.has(wavefold_program::Mode::FP16_OVERFLOW) => None,
        16 => soft::<Half>(which, operands, direction),
        32 => soft::<Single>(which, operands, direction),
        _ => soft::<Double>(which, operands, direction),
    }
}

#[test]
fn circuits_of_floats_agree_with_the_primitives_and_with_soft_floats() {
    for mut rng in seeds(120) {
        let is_float = |(which, ..): &(P, u32, Vec<u32>)| {
            let name = format!("{which:?}");
            ["Fl", "Fused", "Scale", "Round"].iter().any(|start| name.starts_with(start))
        };
        let mut primitives = std::iter::repeat_with(|| random::primitive(true, &mut rng));
        let (which, width, widths) = primitives.find(is_float).unwrap();
        let samples: [Vec<Bits>; ASSIGNMENTS] = std::array::from_fn(|_| {
            let operand = |(at, &width): (usize, &u32)| match (which, at) {
                _ if width == 0 => random::mode(&mut rng),
                (P::FloatFromSigned | P::FloatFromUnsigned, _) | (P::ScaleByPowerOfTwo, 1) => {
                    random::value(width, &mut rng)
                }
                _ => random::float(width, &mut rng),
            };
            let mut operands: Vec<Bits> = widths.iter().enumerate().map(operand).collect();
            // An addend that nearly cancels the rest.
            let (sign, nudge) = (FloatFormat::of_width(width).sign(), rng.u64(..3));
            let against = |bits: Bits| Bits::new(width, bits.value ^ sign ^ nudge);
            match (which, rng.u8(..3), &operands[..]) {
                (P::FloatAdd, 0, &[a, ..]) => operands[1] = against(a),
                (P::FusedMultiplyAdd, 0, &[a, b, _, mode]) => {
                    operands[2] = against(P::FloatMultiply.evaluate(width, &[a, b, mode]));
                }
                _ => {}
            }
            operands
        });
        let mut pool = Pool::default();
        let operands =
            (0..widths.len()).map(|at| pool.variable(samples.each_ref().map(|all| all[at])));
        let operands: Vec<Known> = operands.collect();
        let known = pool.apply(which, width, &operands);
        for (operands, value) in samples.iter().zip(known.values) {
            let soft = by_soft_floats(which, width, operands);
            assert!(soft.is_none_or(|soft| soft == value.value), "{which:?} of {operands:x?}");
        }
        verify_circuit(&mut pool, known, 4);
    }
}
