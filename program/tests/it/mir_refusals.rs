//! What llc refuses is refused by line, so that nothing is passed over in silence.

use std::process::Command;

use wavefold_isa::Target;
use wavefold_program::{Mode, ReadOptions, mir};

use crate::mir_support::{function, read, syntax_error};

const CLEAN: &str = "\
--- |
  @g = addrspace(1) global i32 0
  define void @f() #0 {
    ret void
  }
  attributes #0 = { nounwind }
...
---
name: f
tracksRegLiveness: true
registers:
  - { id: 0, class: vgpr_32 }
machineFunctionInfo:
  stackPtrOffsetReg: '$sgpr32'
  mode:
    ieee: false
body: |
  bb.0:
    successors: %bb.1
    liveins: $vgpr0
    $sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @g
    %0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (volatile load (s32), addrspace 3)
  bb.1:
    liveins: $sgpr0
    S_ENDPGM 0, implicit %0
...
";

/// What is replaced, by what, and the line and message of the error.
const SLIPS: &[(&str, &str, u32, &str)] = &[
    ("body:", "Body:", 17, "no key `Body`"),
    ("  mode:", "mode:", 15, "no key `mode`"),
    ("    ieee", "  ieee", 16, "no key `ieee`"),
    ("ieee", "iee", 16, "no key `iee`"),
    ("ieee: false", "ieee:", 16, "`true` or `false`"),
    ("ieee: false", "ieee: false\n    ieee: true", 17, "duplicated key"),
    ("\n    ieee: false", " false", 15, "keys with values"),
    ("class:", "clas:", 12, "no key `clas`"),
    ("vgpr_32 }", "vgpr_32 }\n  - { id: 0, class: vgpr_32 }", 13, "same `id`"),
    ("$sgpr32", "$sgrp32", 14, "physical register"),
    ("Liveness: true", "Liveness: ture", 10, "`true` or `false`"),
    ("body:", "machineFunctionInfo: {}\nbody:", 17, "already has a `machineFunctionInfo`"),
    ("name: f", "name: h", 9, "has no `@h`"),
    ("lo) @g", "lo) @gg", 21, "has no `@gg`"),
    ("attributes", "atributes", 6, "expected a definition"),
    ("void\n  }", "void\n", 3, "brackets"),
    ("%0\n...\n", "%0\n...\nmachineFunctionInfo: {}\n", 27, "no `name:`"),
    ("%0\n...\n", "%0\n...\n    S_NOP 0\n", 27, "expected a key"),
    ("%0\n...\n", "%0\n... S_NOP 0\n", 26, "end of the line"),
    ("%0\n...\n", "%0\n...\n--- |\n  @h = global i8 0\n", 27, "first document"),
    ("liveins: $vgpr0", "liveins: $vgrp0", 20, "physical register"),
    ("%bb.1", "%bb.2", 19, "no block `bb.2`"),
    ("addrspace 3)", "addrspace 3) S_NOP 0", 22, "end of the line"),
    ("addrspace 3)", "addrspace 3", 22, "not closed"),
    ("volatile", "volatil", 22, "`load` or `store`"),
    ("  bb.1:\n    liveins: $sgpr0\n", "    liveins: $sgpr0\n  bb.1:\n", 23, "before the block's"),
    ("bb.1:", "bb.1 S_NOP 0:", 23, "expected `.name`"),
];

#[test]
fn a_slip_is_refused_at_its_line() {
    assert!(!function(CLEAN).mode.has(Mode::IEEE));
    for &(clean, slip, line, message) in SLIPS {
        let error = syntax_error(&CLEAN.replacen(clean, slip, 1));
        assert!(error.line == line && error.message.contains(message), "{slip}: {error}");
    }
    // llc takes this for a file with no function.
    assert_eq!(syntax_error(&CLEAN.replace("...\n---\n", "")).line, 7);
    let help = syntax_error(&CLEAN.replace("  mode:", "mode:")).help.unwrap();
    assert!(help.contains("under `machineFunctionInfo:`"), "{help}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_refuses_the_same_slips() {
    let file = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
    let is_read = |text: &str| {
        std::fs::write(&file, text).unwrap();
        let options = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-run-pass=none", "-o", "-"];
        Command::new("llc-22").args(options).arg(file.path()).output().unwrap().status.success()
    };
    assert!(is_read(CLEAN));
    let read: Vec<_> = SLIPS.iter().filter(|it| is_read(&CLEAN.replacen(it.0, it.1, 1))).collect();
    assert!(read.is_empty(), "{read:?}");
}

#[test]
fn no_code_is_lost_around_a_paste() {
    let dump =
        "# Machine code for function f:\nbb.0:\nS_ENDPGM 0\n# End machine code for function f.\n";
    for (text, line) in [
        ("S_NOP 0\n...\nS_ENDPGM 0".to_owned(), 3),
        (format!("bb.0:\nS_NOP 0\n{dump}"), 1),
        (dump.replace("bb.0:", "bb.0:\n..."), 3),
    ] {
        assert_eq!(syntax_error(&text).line, line, "{text}");
    }
    assert_eq!(read("---\nS_ENDPGM 0\n...\n; the end").functions[0].insts().count(), 1);
}

#[test]
fn text_from_a_web_page_reads_as_it_was_typed() {
    let typed = CLEAN.replace("S_ENDPGM 0", "S_ENDPGM -1");
    let pasted = typed.replace(' ', "\u{a0}").replace('\'', "’").replace("-1", "−\u{200b}1");
    let program =
        wavefold_program::read(pasted.as_bytes(), &ReadOptions::for_target(Target::Gfx900));
    assert_eq!(mir::write(&program.unwrap()), mir::write(&read(&typed)));
}

/// LLVM's `GCNSubtarget::d16PreservesUnusedBits`.
#[test]
fn ecc_follows_the_attributes_and_the_target_id() {
    let has_ecc = |mcpu: &str, features: &str| {
        let text = CLEAN.replace("nounwind", &format!("\"target-features\"=\"{features}\""));
        let options = ReadOptions::for_target_id(Some(mcpu.parse().unwrap()));
        wavefold_program::read(text.as_bytes(), &options).ok().map(|it| it.functions[0].sram_ecc)
    };
    assert_eq!(has_ecc("gfx900", ""), Some(false));
    assert_eq!(has_ecc("gfx906", "-xnack"), Some(true));
    assert_eq!(has_ecc("gfx906", "+xnack,-sramecc"), Some(false));
    assert_eq!(has_ecc("gfx906:sramecc-", ""), Some(false));
    assert_eq!(has_ecc("gfx906:sramecc-", "+sramecc"), None);
}
