//! The reader, the writer and liveness, with llc as the judge.

use std::io::{Seek, Write};
use std::process::Command;

use wavefold_isa::{BlockId, Reg, Target};
use wavefold_program::analysis::{Cfg, Liveness};
use wavefold_program::mir;

use crate::mir_support::{listing, read, reasons};
use crate::mir_writing::{EVERYTHING, PASTED_WITH_IR_REFERENCES, built_from_scratch};

const KERNELS: [(&str, Target); 4] = [
    ("scratch_call", Target::Gfx803),
    ("histogram", Target::Gfx900),
    ("wave_scan", Target::Gfx900),
    ("mfma_f16", Target::Gfx942),
];

/// llc's standard output and standard error.
fn llc(input: &str, target: Target, options: &[&str]) -> (String, String) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let mut command = Command::new("llc-22");
    command.args(["-x=mir", "-mtriple=amdgcn-amd-amdhsa", "-verify-machineinstrs", "-o=-"]);
    let done = command
        .arg(format!("-mcpu={target}"))
        .args(options)
        .stdin(file)
        .output()
        .expect("llc-22 is installed");
    let log = String::from_utf8_lossy(&done.stderr).into_owned();
    assert!(done.status.success(), "{log}\n{input}");
    (String::from_utf8(done.stdout).unwrap(), log)
}

/// A kernel of the corpus, as MIR from before LLVM folds operands.
fn compiled(kernel: &str, target: Target) -> String {
    let mut clang = Command::new("clang-22");
    clang.current_dir(format!("{}/../kernels/{kernel}", env!("CARGO_MANIFEST_DIR")));
    clang.args(["@../clang.flags", "kernel.cl", "-O2", "-S", "-emit-llvm", "-o", "-"]);
    let ir = clang.arg(format!("-mcpu={target}")).output().expect("clang-22 is installed").stdout;
    llc(&String::from_utf8(ir).unwrap(), target, &["-x=ir", "-stop-before=si-fold-operands"]).0
}

fn after(pass: &str, kernel: &str, target: Target) -> String {
    llc(
        &compiled(kernel, target),
        target,
        &["-start-before=si-fold-operands", &format!("-stop-after={pass}")],
    )
    .0
}

/// What llc makes of a file. It prints a 32-bit immediate with a sign or without, as it was given.
fn as_llc_sees_it(text: &str, target: Target) -> Vec<String> {
    let unsigned = |word: &str| {
        word.parse::<i32>().map_or(word.to_owned(), |number| number.cast_unsigned().to_string())
    };
    let line = |line: &str| line.split([' ', ',']).map(unsigned).collect::<Vec<_>>().join(" ");
    llc(text, target, &["-run-pass=none"]).0.lines().map(line).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_sees_no_difference_at_any_stage() {
    let passes = [
        "si-fold-operands",
        "si-shrink-instructions",
        "si-lower-control-flow",
        "si-wqm",
        "machine-cp",
        "branch-relaxation",
    ];
    for (kernel, target) in KERNELS {
        for pass in passes {
            let original = after(pass, kernel, target);
            let program = mir::read(&original, None).unwrap();
            assert_eq!(
                program.functions.iter().flat_map(reasons).next(),
                None,
                "{kernel} after {pass}"
            );
            let sides = [original, mir::write(&program)].map(|text| as_llc_sees_it(&text, target));
            assert_eq!(sides[0].len(), sides[1].len(), "{kernel} after {pass}");
            assert_eq!(
                sides[0].iter().zip(&sides[1]).find(|(a, b)| a != b),
                None,
                "{kernel} after {pass}"
            );
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_accepts_what_was_built_or_pasted() {
    for program in [built_from_scratch(), read(PASTED_WITH_IR_REFERENCES), read(EVERYTHING)] {
        let printed = read(&llc(&mir::write(&program), Target::Gfx900, &["-run-pass=none"]).0);
        assert_eq!(listing(&printed.functions[0]).len(), listing(&program.functions[0]).len());
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_dump_reads_as_the_file_does() {
    for (kernel, target) in KERNELS {
        for pass in ["si-wqm", "branch-relaxation"] {
            let options = [
                "-start-before=si-fold-operands",
                &format!("-stop-after={pass}"),
                &format!("-print-after={pass}"),
            ];
            let (file, dump) = llc(&compiled(kernel, target), target, &options);
            let [file, dump] =
                [file, dump].map(|text| mir::read(&text, Some(target)).unwrap().functions);
            assert_eq!(
                dump.iter().map(listing).collect::<Vec<_>>(),
                file.iter().map(listing).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn liveness_agrees_with_the_live_ins_that_llc_declares() {
    for (kernel, target) in &KERNELS[1..] {
        let function =
            mir::read(&after("machine-cp", kernel, *target), None).unwrap().functions.remove(0);
        let liveness = Liveness::new(&function, &Cfg::new(&function), *target);
        // llc declares no reserved register, nor the never-written part of a tuple that is read.
        let is_input =
            |reg: &Reg| function.blocks[0].live_ins.iter().any(|declared| declared.overlaps(*reg));
        let is_written = |reg: &Reg| is_input(reg) || !liveness.live_in(BlockId(0)).contains(*reg);
        let mut found = 0;
        for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
            let live: Vec<Reg> = liveness.live_in(id).registers().filter(is_written).collect();
            assert_eq!(
                live.iter()
                    .find(|reg| !block.live_ins.iter().any(|declared| declared.overlaps(**reg))),
                None
            );
            assert_eq!(
                block.live_ins.iter().find(|declared| !liveness.live_in(id).contains(**declared)),
                None
            );
            found += live.len();
        }
        assert!(found > 0);
    }
}
