//! The calling conventions, against what llc saves.

use std::collections::BTreeSet;
use std::io::Write as _;
use std::process::Command;

use wavefold_isa::abi::{self, CallingConvention};
use wavefold_isa::{Reg, RegFile, Target};

/// The registers that llc saves in a function that overwrites them all.
fn saved_by_llc(keyword: &str, target: Target) -> BTreeSet<Reg> {
    let names = [("s", 102), ("v", 256), ("a", 256)].into_iter();
    let clobbers: Vec<_> = names
        .flat_map(|(file, count)| (0..count).map(move |n| format!("~{{{file}{n}}}")))
        .collect();
    let body = format!("call void asm sideeffect \"\", \"{}\"() ret void", clobbers.join(","));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write!(file, "define {keyword} void @f() {{ {body} }}").unwrap();
    let mut llc = Command::new("llc-22");
    llc.args(["-mtriple=amdgcn-amd-amdpal", &format!("-mcpu={target}"), "-o", "-"]);
    let done = llc.arg("-stop-after=prologepilog").arg(file.path()).output().unwrap();
    let saved = |line: &str| {
        let marks = ["callee-saved-register: '$", "_S32_TO_VGPR $", "_S32_TO_VGPR killed $"];
        let (_, name) = marks.into_iter().find_map(|mark| line.split_once(mark))?;
        let (file, number) = name.split(['\'', ',']).next()?.split_once("gpr")?;
        let file = match file {
            "s" => RegFile::Sgpr,
            "v" => RegFile::Vgpr,
            _ => RegFile::Agpr,
        };
        Some(Reg::physical(file, number.parse().ok()?, 1))
    };
    String::from_utf8(done.stdout).unwrap().lines().filter_map(saved).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn callee_saved_registers_are_those_that_llc_saves() {
    for target in [Target::Gfx908, Target::Gfx90a] {
        for keyword in ["ccc", "amdgpu_gfx"] {
            let mask = CallingConvention::from_keyword(keyword).unwrap().callee_saved(target);
            let ours: BTreeSet<_> =
                mask.registers().filter(|&it| it != abi::STACK_POINTER).collect();
            assert_eq!(ours, saved_by_llc(keyword, target), "{keyword} on {target}");
        }
    }
}
