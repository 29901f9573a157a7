//! The cases in `tests/rewrites/`: a function body and exactly what all passes make of it.
//!
//! ```text
//! == what the case shows | gfx900-gfx950 | options
//! the body, which may read the registers of `INPUTS`
//! --
//! the folded body, or nothing if it must stay as it is
//! ```
//!
//! Implicit operands that follow from the opcode may be left out. The options are `no-ieee` and
//! `flush`, for the float mode, and `refused: TEXT` for a rule that `--explain` must give.

use std::fs;

use wavefold_checker::Verdict;
use wavefold_isa::Target;
use wavefold_optimizer::{Options, Pass, optimize};
use wavefold_program::{Program, mir};

const INPUTS: &str = "\
    liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr4_vgpr5, $sgpr4, $sgpr5, $sgpr6_sgpr7, $sgpr0_sgpr1_sgpr2_sgpr3
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = COPY $vgpr1
    %2:vgpr_32 = COPY $vgpr2
    %3:sreg_32 = COPY $sgpr4
    %4:sreg_32 = COPY $sgpr5
    %5:vreg_64 = COPY $vgpr4_vgpr5
    %6:sreg_64 = COPY $sgpr6_sgpr7";

struct Case {
    title: String,
    options: String,
    input: Program,
    expected: Program,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rewrites")).unwrap() {
        for text in fs::read_to_string(file.unwrap().path()).unwrap().split("== ").skip(1) {
            let (heading, bodies) = text.split_once('\n').unwrap();
            let (input, expected) = bodies.split_once("\n--\n").unwrap();
            let expected = if expected.trim().is_empty() { input } else { expected };
            let mut fields = heading.split(" | ");
            let (title, range) = (fields.next().unwrap(), fields.next().unwrap());
            let options = fields.next().unwrap_or("");
            for target in targets(range) {
                let title = format!("{title}, on {target}");
                let read = |body| {
                    let text = function_text(body, options, target);
                    mir::read(&text, Some(target))
                        .unwrap_or_else(|error| panic!("{title}: {error}"))
                };
                let (input, expected) = (read(input), read(expected));
                cases.push(Case { title, options: options.to_owned(), input, expected });
            }
        }
    }
    assert!(cases.len() > 300);
    cases
}

fn targets(range: &str) -> impl Iterator<Item = Target> {
    let range = if range == "all" { "gfx803-gfx950" } else { range };
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let position = |name| Target::ALL.iter().position(|target| target.name() == name).unwrap();
    Target::ALL[position(first)..=position(last)].iter().copied()
}

fn function_text(body: &str, options: &str, target: Target) -> String {
    let (ieee, denormals) = (!options.contains("no-ieee"), !options.contains("flush"));
    let indent =
        |line: &str| format!("{}{line}\n", if line.starts_with("bb.") { "  " } else { "    " });
    let mut body: String = INPUTS.lines().chain(body.lines()).map(str::trim).map(indent).collect();
    if target.aligns_vector_tuples() {
        for class in ["vreg_64", "vreg_128", "areg_64", "areg_128"] {
            body = body.replace(class, &format!("{class}_align2"));
        }
    }
    format!(
        "---
name: case
tracksRegLiveness: true
stack:
  - {{ id: 0, size: 64, alignment: 4 }}
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'
  mode:
    ieee: {ieee}
    fp32-input-denormals: {denormals}
    fp32-output-denormals: {denormals}
    fp64-fp16-input-denormals: {denormals}
    fp64-fp16-output-denormals: {denormals}
body: |
  bb.0:
{body}...
"
    )
}

/// The instructions after the inputs, with registers from %10 on numbered in order of mention.
fn listing(program: &Program) -> String {
    let function = &program.functions[0];
    let lines =
        function.insts().map(|(_, inst)| mir::instruction_text(function, inst, program.target));
    let text: Vec<_> =
        lines.filter(|line| !line.get(2..).is_some_and(|it| it.starts_with(':'))).collect();
    let mut seen = Vec::new();
    let renumber = |piece: &str| {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        if digits.len() < 2 {
            return piece.to_owned();
        }
        if !seen.contains(&digits.to_owned()) {
            seen.push(digits.to_owned());
        }
        format!("{}{rest}", 10 + seen.iter().position(|it| it == digits).unwrap())
    };
    text.join("\n").split('%').map(renumber).collect::<Vec<_>>().join("%")
}

fn failure(case: &Case) -> Option<String> {
    let mut options = Options::default();
    options.check = Some(wavefold_checker::Options::quick(1));
    options.explain = true;
    let optimized = optimize(&case.input, &options).unwrap();
    let (got, report) = (listing(&optimized.program), optimized.report.to_string());
    let rule = case.options.split_once("refused: ").map(|(_, rule)| rule);
    let problem = if optimized.report.verdict != Some(Verdict::Same) {
        report
    } else if got != listing(&case.expected) {
        format!("folded to\n{got}")
    } else if rule.is_some_and(|rule| !report.contains(rule)) {
        format!("the rule is not given:\n{report}")
    } else if !crate::is_settled(&optimized.program, Pass::all()) {
        "a second run changes it".to_owned()
    } else {
        return None;
    };
    Some(format!("== {}: {problem}", case.title))
}

#[test]
fn each_case_folds_as_written() {
    let failures: Vec<_> = cases().iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_verifies_each_input_and_result() {
    let cases = cases();
    for &target in Target::ALL {
        let chosen = cases.iter().filter(|case| case.input.target == target);
        let sides =
            chosen.flat_map(|it| [it.input.clone(), crate::unchecked(&it.input, Pass::all())]);
        let named = |(index, mut program): (usize, Program)| {
            program.functions[0].name = format!("case{index}");
            mir::write(&program)
        };
        crate::verify(&sides.enumerate().map(named).collect::<String>(), target);
    }
}
