//! The checker's power: the share of single-point mutants of the corpus that it catches.

mod judge;
mod mutants;

use std::collections::BTreeMap;

use rayon::prelude::*;
use wavefold_checker::{Options, Side, Verdict, check_function};
use wavefold_kernels::{Case, Output, TARGETS};
use wavefold_program::Program;

use self::judge::Judge;
pub use self::mutants::{Kind, Mutant};
use crate::{Result, chosen_cases, table};

/// Mutants of each kind for each kernel, unless `MUTANTS` says otherwise.
const MUTANTS: usize = 5;
/// The second judge is the checker itself, with this many times the trials and another seed.
const LONGER: u32 = 8;

/// What became of one mutant.
struct Fate {
    kind: Kind,
    verdict: Verdict,
    is_proved: bool,
    /// The judge that runs real launches saw it change the outputs or fault.
    launches_differ: bool,
    /// Some judge, or the checker, saw it change behaviour.
    changes_behaviour: bool,
    description: String,
}

pub fn measure(names: &[String]) -> Result {
    let count = std::env::var("MUTANTS").map_or(Ok(MUTANTS), |count| count.parse())?;
    let seed = std::env::var("SEED").map_or(Ok(0), |seed| seed.parse())?;
    let mut fates = Vec::new();
    for case in chosen_cases(names)? {
        fates.extend(fates_of(&case, count, seed)?);
        eprintln!("{}: {} mutants so far", case.name(), fates.len());
    }
    let mut kinds: BTreeMap<&str, Vec<&Fate>> = BTreeMap::new();
    fates.iter().for_each(|fate| kinds.entry(fate.kind.name()).or_default().push(fate));
    table::heading(&[
        "Mutation",
        "Mutants",
        "Change behaviour",
        "Of those, in real launches",
        "`different`",
        "`inconclusive`",
        "Missed as `same`",
        "Caught",
    ]);
    kinds.iter().for_each(|(name, fates)| row(name, fates));
    row("all", &fates.iter().collect::<Vec<_>>());
    let proved = fates.iter().filter(|fate| fate.is_proved);
    let wrongly = proved.clone().filter(|fate| fate.changes_behaviour).count();
    println!("\n{} are proved the same. {wrongly} of those change behaviour.", proved.count());
    for (title, changes_behaviour) in
        [("Not called different", true), ("No judge saw a change", false)]
    {
        println!("\n{title}:\n");
        let listed = fates.iter().filter(|it| {
            it.changes_behaviour == changes_behaviour && it.verdict != Verdict::Different
        });
        listed.for_each(|fate| println!("- {}, {}", fate.verdict, fate.description));
    }
    Ok(())
}

fn row(name: &str, fates: &[&Fate]) {
    let changing: Vec<_> = fates.iter().filter(|fate| fate.changes_behaviour).collect();
    let with = |verdict| changing.iter().filter(|fate| fate.verdict == verdict).count();
    let in_launches = changing.iter().filter(|fate| fate.launches_differ).count();
    let (different, inconclusive, missed) =
        (with(Verdict::Different), with(Verdict::Inconclusive), with(Verdict::Same));
    let counts = [fates.len(), changing.len(), in_launches, different, inconclusive, missed];
    let share =
        format!("{:.1}%", 100.0 * (different + inconclusive) as f64 / changing.len() as f64);
    let cells =
        [name.to_owned()].into_iter().chain(counts.map(|count| count.to_string())).chain([share]);
    table::row(&cells.collect::<Vec<_>>());
}

fn fates_of(case: &Case, count: usize, seed: u64) -> Result<Vec<Fate>> {
    let mut dice = fastrand::Rng::with_seed(
        case.name().bytes().fold(seed, |key, byte| key.rotate_left(7) ^ u64::from(byte)),
    );
    let programs = TARGETS.iter().map(|&target| case.program(target, Output::Mir));
    let programs = programs.collect::<std::result::Result<Vec<_>, _>>()?;
    let program = &programs[dice.usize(..programs.len())];
    let judge = Judge::new(case, program, &mut dice)?;
    let kinds = Kind::ALL.into_iter().flat_map(|kind| std::iter::repeat_n(kind, count));
    let mutants: Vec<Mutant> =
        kinds.filter_map(|kind| Mutant::of(program, kind, &mut dice)).collect();
    mutants.par_iter().map(|mutant| fate(case, program, &judge, mutant)).collect()
}

fn fate(case: &Case, original: &Program, judge: &Judge, mutant: &Mutant) -> Result<Fate> {
    let kernel = |program| {
        Ok::<_, wavefold_program::ChoiceError>(Side {
            program,
            function: Program::choose_kernel(program, Some(case.name()))?,
        })
    };
    let (before, after) = (kernel(original)?, kernel(&mutant.program)?);
    let mut options = Options::default();
    (options.parallel, options.shrink) = (false, false);
    let report = check_function(before, after, &options);
    let launches_differ = judge.sees_a_change(after);
    let changes_behaviour = launches_differ || report.verdict == Verdict::Different || {
        (options.seed, options.prove) = (1, false);
        options.trials = Some(
            LONGER
                * (report.evidence.trials + report.evidence.dropped)
                    .clamp(16, Options::DEFAULT_TRIALS),
        );
        check_function(before, after, &options).verdict == Verdict::Different
    };
    let reason = report
        .reason
        .map(|reason| reason.to_string().lines().next().map(|line| format!(" ({line})")));
    let description = format!(
        "{} on {}{}: {}",
        case.name(),
        original.target,
        reason.flatten().unwrap_or_default(),
        mutant.description
    );
    Ok(Fate {
        kind: mutant.kind,
        verdict: report.verdict,
        is_proved: report.evidence.proved,
        launches_differ,
        changes_behaviour,
        description,
    })
}
