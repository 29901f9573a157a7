//! The domains agree with each other, for every formula on every target.

use fastrand::Rng;
use wavefold_isa::Target;
use wavefold_semantics::{Bits, Evaluator, Expression};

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
