//! The domains agree with each other, for every formula on every target.

use fastrand::Rng;
use wavefold_isa::Target;
use wavefold_semantics::{Bits, Evaluator, Expression, Tracked, Tracker};

use crate::samples;

#[test]
fn terms_evaluate_to_what_words_give() {
    let mut rng = Rng::with_seed(1);
    for &target in Target::ALL {
        let meanings = samples::meanings(target);
        assert!(meanings.len() > 500, "{target} has only {} formulas", meanings.len());
        for (meaning, _) in meanings.iter().flat_map(|meaning| [(meaning, 0), (meaning, 1)]) {
            let controls = samples::controls(meaning.signature.parts, &mut rng);
            let expression = Expression::of(meaning.formula, target, controls).unwrap();
            for _ in 0..60 {
                let mode = samples::mode(&mut rng);
                let sources = meaning.signature.sources.map(|kind| samples::value(kind, &mut rng));
                let (result, flag) =
                    expression.interpret(&mut Evaluator, Bits::new(32, mode.0.into()), &sources);
                assert_eq!(
                    (result.map_or(0, |bits| bits.value), flag.is_some_and(|bit| bit.value == 1)),
                    meaning.evaluate(mode, controls, sources.map(|bits| bits.value)),
                    "{:?} on {target} of {sources:x?} under {mode:x?} and {controls:?}",
                    meaning.formula
                );
            }
        }
    }
}

/// Some of a source's bits: mostly none, or else a lone one, a half, the top ones, or any.
fn some_bits(width: u32, rng: &mut Rng) -> u64 {
    let lone_bit = 1 << rng.u32(..width.max(1));
    [0, 0, 0, lone_bit, 0xffff, !0xffff, !(lone_bit - 1), rng.u64(..)][rng.usize(..8)]
}

#[test]
fn no_choice_of_marked_bits_moves_a_bit_that_is_not_marked() {
    let (mut rng, mut kept) = (Rng::with_seed(2), 0);
    for target in [Target::Gfx803, Target::Gfx950] {
        for meaning in samples::meanings(target) {
            let controls = samples::controls(meaning.signature.parts, &mut rng);
            let expression = Expression::of(meaning.formula, target, controls).unwrap();
            for _ in 0..60 {
                let mode = samples::mode(&mut rng);
                let sources = meaning.signature.sources.map(|kind| {
                    let value = samples::value(kind, &mut rng).value;
                    Tracked::new(kind.bits(), value, some_bits(kind.bits(), &mut rng))
                });
                let known_mode = Tracked::new(32, mode.0.into(), 0);
                let (result, flag) =
                    expression.interpret(&mut Tracker::Choices, known_mode, &sources);
                for _ in 0..8 {
                    let fill = [0, !0, rng.u64(..), rng.u64(..)][rng.usize(..4)];
                    let chosen =
                        sources.map(|it| it.bits.value & !it.unspecified | fill & it.unspecified);
                    let (other, other_flag) = meaning.evaluate(mode, controls, chosen);
                    for (tracked, other) in [(result, other), (flag, other_flag.into())] {
                        let Some(tracked) = tracked else { continue };
                        assert_eq!(
                            (tracked.bits.value ^ other) & !tracked.unspecified,
                            0,
                            "{:?} of {sources:x?} or {chosen:x?} under {mode:x?}",
                            meaning.formula
                        );
                        let has_marks = sources.iter().any(|it| it.unspecified != 0);
                        kept += u32::from(has_marks && tracked.unspecified == 0);
                    }
                }
            }
        }
    }
    assert!(kept > 50_000, "only {kept} results were clear of their sources' marks");
}
