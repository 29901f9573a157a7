//! The finished code of the corpus three ways: with no folding, with LLVM's, and with wavefold's.
//!
//! All three go through the same rest of LLVM's pipeline, and must give the expected results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use wavefold_cost::{Profile, Statistics};
use wavefold_emulator::RunOptions;
use wavefold_isa::Target;
use wavefold_kernels::{Case, Output, Size};
use wavefold_program::{Program, mir};

use crate::llvm::{FOLDING, Llvm};
use crate::table::{self, geometric_mean};
use crate::timing::output;
use crate::{Result, chosen_cases};

/// The passes among `FOLDING` that are not folding, which every way runs.
const BETWEEN_FOLDS: &str =
    "-run-pass=si-load-store-opt,early-machinelicm,machine-cse,dead-mi-elimination";

const MEASURES: [&str; 6] = ["Cycles", "VGPRs", "SGPRs", "Waves", "Instructions", "Bytes"];
type Measures = [u64; MEASURES.len()];

pub fn three_ways(names: &[String]) -> Result {
    let cases = chosen_cases(names)?;
    for target in [Target::Gfx900, Target::Gfx942] {
        let measure = |case: &Case| {
            compare(case, target).map_err(|error| format!("{}: {error}", case.name()).into())
        };
        let rows: Vec<[Measures; 3]> = cases.par_iter().map(measure).collect::<Result<_>>()?;
        table::heading(&[&[target.name()][..], &MEASURES].concat());
        let print = |name: String, cell: &dyn Fn(usize, usize) -> String| {
            let cells =
                (0..MEASURES.len()).map(|at| [0, 1, 2].map(|way| cell(way, at)).join(" / "));
            table::row(&[name].into_iter().chain(cells).collect::<Vec<_>>());
        };
        for (case, row) in cases.iter().zip(&rows) {
            print(format!("`{}`", case.name()), &|way, at| row[way][at].to_string());
        }
        print("Geometric mean ÷ LLVM".into(), &|way, at| {
            let ratios = rows.iter().map(|row| row[way][at] as f64 / row[1][at] as f64);
            if way == 1 { "1".into() } else { format!("{:.3}", geometric_mean(ratios)) }
        });
    }
    println!("\nEach cell is unfolded / LLVM 22 / wavefold.");
    Ok(())
}

fn compare(case: &Case, target: Target) -> Result<[Measures; 3]> {
    let (llvm, before) = (Llvm::new(target)?, case.path(target, Output::Mir)?);
    let unfolded = llvm.llc(&before, &[BETWEEN_FOLDS], "unfolded.mir")?;
    let theirs = llvm.llc(&before, &[FOLDING], "llvm.mir")?;
    let between = llvm.llc(&fold(&llvm, &before)?, &[BETWEEN_FOLDS], "between.mir")?;
    let ours = fold(&llvm, &between)?;
    let measure = |mir: &Path| measure(case, &finish(&llvm, mir)?);
    Ok([measure(&unfolded)?, measure(&theirs)?, measure(&ours)?])
}

fn fold(llvm: &Llvm, source: &Path) -> Result<PathBuf> {
    let mut options = wavefold_optimizer::Options::default();
    options.check = None;
    let program = wavefold_optimizer::optimize(&llvm.read(source)?, &options)?.program;
    fs::write(llvm.path("wavefold.mir"), mir::write(&program))?;
    Ok(llvm.path("wavefold.mir"))
}

/// Lets LLVM allocate registers and link, starting after its own folding.
fn finish(llvm: &Llvm, mir: &Path) -> Result<Program> {
    let flags = ["-start-after=si-shrink-instructions", "-verify-machineinstrs", "-filetype=obj"];
    let (object, linked) = (llvm.llc(mir, &flags, "kernel.o")?, llvm.path("kernel.hsaco"));
    output(Command::new("ld.lld-22").arg("-shared").arg(object).arg("-o").arg(&linked))?;
    llvm.read(&linked)
}

fn measure(case: &Case, program: &Program) -> Result<Measures> {
    let kernel = program.choose_kernel(Some(case.name()))?;
    let Statistics { instructions, footprint, cost, .. } = Statistics::of(kernel, program.target);
    let mut inputs = case.inputs(Size::Test).ok_or("it has no launch")?;
    let options = RunOptions::default();
    let profile = Profile::of(program, kernel, footprint, &mut inputs.launch(), &options)?;
    inputs.compare(case.folder())?;
    let registers = footprint.registers;
    let vector = u64::from(registers.vgprs + registers.agprs);
    Ok([
        profile.cycles,
        vector,
        registers.sgprs.into(),
        cost.waves.into(),
        instructions,
        cost.bytes,
    ])
}
