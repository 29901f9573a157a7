//! Holds proofs against trials, on the fuzzer's functions: folded, and with one thing changed.

use rayon::prelude::*;
use wavefold_checker::generate::Generator;
use wavefold_checker::{Options, Verdict, check};
use wavefold_kernels::TARGETS;
use wavefold_program::Program;

use crate::mutation::{Kind, Mutant};
use crate::{Result, table};

/// The functions that are generated, unless a number is given.
const FUNCTIONS: u64 = 100;

/// What proof alone and trials alone say of one pair.
struct Fate {
    is_mutant: bool,
    by_proof: Verdict,
    by_trials: Verdict,
    description: String,
}

impl Fate {
    fn of(before: &Program, after: &Program, is_mutant: bool, description: String) -> Result<Fate> {
        let verdict = |prove: bool| {
            let mut options = Options::quick(0);
            (options.prove, options.trials) = (prove, Some(if prove { 0 } else { 128 }));
            check(before, after, &options).map(|report| report.verdict)
        };
        Ok(Fate { is_mutant, by_proof: verdict(true)?, by_trials: verdict(false)?, description })
    }

    fn is_proved(&self) -> bool {
        self.by_proof == Verdict::Same
    }

    fn is_wrongly_proved(&self) -> bool {
        self.is_proved() && self.by_trials == Verdict::Different
    }
}

fn fates_of(seed: u64) -> Result<Vec<Fate>> {
    let target = TARGETS[seed as usize % TARGETS.len()];
    let (program, mut dice) =
        (Generator::new(target).program(seed), fastrand::Rng::with_seed(seed));
    let mut unchecked = wavefold_optimizer::Options::default();
    unchecked.check = None;
    let folded = wavefold_optimizer::optimize(&program, &unchecked)?.program;
    let name = format!("function {seed} on {target}");
    let mut fates = vec![Fate::of(&program, &folded, false, format!("{name}, folded"))?];
    // Folded code has the modifiers and forms that generated code seldom does.
    for (kind, original) in
        Kind::ALL.into_iter().zip([&program, &folded].into_iter().cycle().skip(seed as usize % 2))
    {
        if let Some(mutant) = Mutant::of(original, kind, &mut dice) {
            fates.push(Fate::of(
                &program,
                &mutant.program,
                true,
                format!("{name}, {}", mutant.description),
            )?);
        }
    }
    Ok(fates)
}

fn fates(functions: u64) -> Result<Vec<Fate>> {
    let each: Result<Vec<_>> = (0..functions).into_par_iter().map(fates_of).collect();
    Ok(each?.into_iter().flatten().collect())
}

pub fn measure(words: &[String]) -> Result {
    let fates = fates(words.first().map_or(Ok(FUNCTIONS), |count| count.parse())?)?;
    table::heading(&[
        "Pairs",
        "Count",
        "Proved",
        "Trials tell apart",
        "Both",
        "Only the solver tells apart",
    ]);
    for (name, is_mutant) in [("folded", false), ("mutants", true)] {
        let tests: [fn(&Fate) -> bool; 5] = [
            |_| true,
            Fate::is_proved,
            |it| it.by_trials == Verdict::Different,
            Fate::is_wrongly_proved,
            |it| it.by_proof == Verdict::Different && it.by_trials != Verdict::Different,
        ];
        let count = |test: fn(&Fate) -> bool| {
            fates.iter().filter(|it| it.is_mutant == is_mutant && test(it)).count()
        };
        let counts = tests.into_iter().map(|test| count(test).to_string());
        table::row(&[name.to_owned()].into_iter().chain(counts).collect::<Vec<_>>());
    }
    let is_alarm =
        |it: &Fate| !it.is_mutant && [it.by_proof, it.by_trials].contains(&Verdict::Different);
    let failures = fates.iter().filter(|it| it.is_wrongly_proved() || is_alarm(it));
    let failures: Vec<&str> = failures.map(|it| &*it.description).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

#[test]
fn nothing_is_proved_that_trials_tell_apart() {
    let fates = fates(24).unwrap();
    let wrong: Vec<_> =
        fates.iter().filter(|it| it.is_wrongly_proved()).map(|it| &it.description).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(fates.iter().filter(|it| it.is_proved()).count() > 12);
    assert!(fates.iter().filter(|it| it.by_trials == Verdict::Different).count() > 12);
}
