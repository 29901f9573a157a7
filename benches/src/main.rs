//! Measurements of wavefold beside LLVM, PoCL and NumPy. Each prints Markdown tables.

mod check_time;
mod llvm;
mod mutation;
mod quality;
mod scaling;
mod soundness;
mod speed;
mod table;
mod timing;

use std::process::ExitCode;

/// A measurement's failure is only ever shown.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A measurement gets the words that follow its name. Most take names of kernels.
type Measurement = fn(&[String]) -> Result;

const MEASUREMENTS: &[(&str, &str, Measurement)] = &[
    ("three-ways", "the corpus unfolded, folded by LLVM, and by wavefold", quality::three_ways),
    ("speed", "the emulator beside PoCL, at each vector level and on two threads", speed::pocl),
    ("matrix", "an MFMA matrix product beside NumPy's", speed::numpy),
    ("start-up", "a tiny run from the command line, beside starting llc", speed::start_up),
    ("check-time", "checks of LLVM's folding, beside llc on the same code", check_time::beside_llc),
    ("scaling", "the optimizer on very large functions, beside llc", scaling::beside_llc),
    ("mutation", "the share of mutants of the corpus that the checker catches", mutation::measure),
    ("soundness", "proofs against trials, on generated functions", soundness::measure),
];

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let chosen =
        MEASUREMENTS.iter().find(|(name, ..)| words.first().is_some_and(|word| word == name));
    let Some((_, _, measure)) = chosen else {
        eprintln!("Usage: cargo measure MEASUREMENT [KERNEL...]\n");
        MEASUREMENTS.iter().for_each(|(name, about, _)| eprintln!("  {name:12}{about}"));
        return ExitCode::from(2);
    };
    match measure(&words[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The kernels named, or else the whole corpus.
fn chosen_cases(names: &[String]) -> Result<Vec<wavefold_kernels::Case>> {
    Ok(match names {
        [] => wavefold_kernels::cases()?,
        _ => names
            .iter()
            .map(|name| wavefold_kernels::Case::load(name))
            .collect::<std::result::Result<_, _>>()?,
    })
}
