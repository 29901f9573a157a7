//! One test for each file in `pairs/`. The labels are model-labelled; none was confirmed on a GPU.
//!
//! A file has a header, `=== before`, a program, `=== after` and another program. These header
//! lines count, and the others are comments:
//!
//! - `# mcpu: TARGET`
//! - `# expect: VERDICT`, or `VERDICT or VERDICT`, which must hold under every seed
//! - `# says: TEXT`, any number of times: the report contains this
//! - `# proved: no`: the sides are the same, but proof alone need not show it
//! - `# live-out: REGISTER,...`
//!
//! `WAVEFOLD_SEEDS=100` tries that many seeds, and `WAVEFOLD_SHOW=1` prints each report.

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use wavefold_checker::{Options, Verdict, check};
use wavefold_isa::{Target, parse_register};
use wavefold_program::{ReadOptions, read};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pairs");
    let entries = fs::read_dir(folder).expect("the folder of pairs");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a pair").path()).collect();
    paths.sort();
    let trials = paths.into_iter().map(|path| {
        let name = path.file_stem().expect("a file name").to_string_lossy().into_owned();
        Trial::test(name, move || judge(&fs::read_to_string(path)?))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn judge(text: &str) -> Result<(), Failed> {
    let (header, sides) = text.split_once("=== before\n").ok_or("no `=== before`")?;
    let (before, after) = sides.split_once("=== after\n").ok_or("no `=== after`")?;
    let fields = |key: &'static str| {
        header
            .lines()
            .filter_map(move |line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": "))
    };
    let target = fields("mcpu").next().and_then(Target::from_name).ok_or("no target")?;
    let expected = fields("expect").next().ok_or("no `# expect:`")?;
    let mut reading = ReadOptions::for_target(target);
    reading.keep_illegal = true;
    let (before, after) = (read(before.as_bytes(), &reading)?, read(after.as_bytes(), &reading)?);

    let mut options = Options::default();
    for name in fields("live-out").flat_map(|names| names.split(',')) {
        options.live_out.push(parse_register(name, target).ok_or("no such register")?);
    }
    let alone = |prove, trials| {
        let mut options = options.clone();
        (options.prove, options.trials) = (prove, Some(trials));
        check(&before, &after, &options)
    };
    let is_provable = expected.contains("same") && fields("proved").next().is_none();
    if fields("proved").next().is_none() {
        let by_proof = alone(true, 0)?;
        if (by_proof.verdict == Verdict::Same) != is_provable {
            return Err(format!("proof alone gives\n{by_proof}").into());
        }
    }
    // A proof must not hide a false alarm of the trials.
    if is_provable
        && let by_trials = alone(false, 64)?
        && by_trials.verdict == Verdict::Different
    {
        return Err(format!("trials alone give\n{by_trials}").into());
    }
    let seeds = env::var("WAVEFOLD_SEEDS").map_or(Ok(2), |count| count.parse())?;
    for seed in 0..seeds {
        options.seed = seed;
        let report = check(&before, &after, &options)?;
        let text = report.to_string();
        if env::var_os("WAVEFOLD_SHOW").is_some() {
            println!("{text}");
        }
        if !expected.split(" or ").any(|verdict| verdict == report.verdict.to_string()) {
            return Err(format!("expected {expected} with seed {seed}, and got\n{text}").into());
        }
        if let Some(missing) = fields("says").find(|wanted| !text.contains(wanted)) {
            return Err(format!("with seed {seed}, `{missing}` is not in\n{text}").into());
        }
    }
    Ok(())
}
