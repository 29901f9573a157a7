//! How long a check takes, beside how long llc takes on the same code. Both are whole commands.

use std::fs;
use std::path::Path;

use wavefold_isa::Target;
use wavefold_kernels::Output;

use crate::llvm::{FOLDING, Llvm};
use crate::table::{self, milliseconds};
use crate::timing::{fastest, output, wavefold};
use crate::{Result, chosen_cases};

const TARGET: Target = Target::Gfx942;

pub fn beside_llc(names: &[String]) -> Result {
    let llvm = Llvm::new(TARGET)?;
    table::heading(&["Input", "llc", "`wavefold check`", "Ratio"]);

    let short = llvm.path("short.mir");
    fs::write(&short, include_str!("../short_function.mir"))?;
    let run_pass = || llvm.llc(&short, &["-run-pass=si-fold-operands"], "after.mir");
    row("20 instructions", fastest(20, run_pass)?, &short, &run_pass()?)?;

    for case in chosen_cases(names)? {
        let source = llvm.clang(&case, &["-S", "-emit-llvm"], "kernel.ll")?;
        let compiling = fastest(5, || llvm.llc(&source, &["-filetype=obj"], "kernel.o"))?;
        let before = case.path(TARGET, Output::Mir)?;
        let after = llvm.llc(&before, &[FOLDING], "after.mir")?;
        row(&format!("`{}`", case.name()), compiling, &before, &after)?;
    }
    Ok(())
}

/// Any verdict but `same` is an error, as its exit status is not zero.
fn row(name: &str, llc: f64, before: &Path, after: &Path) -> Result {
    let mut check = wavefold()?;
    check.arg("check").args([before, after]).args(["--mcpu", TARGET.name(), "--threads", "1"]);
    let ours = fastest(5, || output(&mut check))?;
    table::row(&[name, &milliseconds(llc), &milliseconds(ours), &format!("{:.2}", ours / llc)]);
    Ok(())
}
