//! What a user is told when the input is wrong.

use std::fs::File;

use crate::support::{BINARY, Folder, LOOKUP, LOOKUP_LAUNCH, finish};

#[test]
fn a_mistake_is_shown_in_its_line_with_a_near_match() {
    let folder = Folder::new();
    folder.write("typo.s", "s_nop 0\n  v_mvo_b32 v0, v1 ; copy\n");
    let words = ["typo.s:2:3", "2 |   v_mvo_b32 v0, v1 ; copy", "^^^^^^^^^", "v_mov_b32"];
    folder.wavefold("asm typo.s --mcpu gfx900 -o out.o").fails(2, &words);
    assert!(!folder.path("out.o").exists());
}

#[test]
fn mistakes_in_directives_are_named() {
    let folder = Folder::new();
    for (from, to, words) in [
        ("s_branch 1f", "s_branch .Lnowhere", &["`.Lnowhere` is not defined"][..]),
        ("table:", "lookup:", &["already defined"]),
        ("kernarg_size", "kernarg_sise", &["did you mean `.amdhsa_kernarg_size`"]),
        ("segment_ptr 1", "segment_ptr 2", &["0 to 1"]),
        (".set ITEM, 0", ".set ITEM, 0\n.set a, b\n.set b, a\n.long a", &["through itself"]),
        (".endif", "", &["no `.endif`"]),
        (".endr", "", &["no `.endr`"]),
        (".long 10", ".byte 256", &["8 bits"]),
        (".long 10", ".long table * 2", &["neither a number nor"]),
        (".size: 16", ".size: [", &["not YAML"]),
        (".size: 16", ".size: big", &["metadata"]),
        ("gfx900", "gfx1100", &["gfx1100", "RDNA", "gfx942"]),
        (
            ".rept 2",
            &format!(".rept 1 << 40\n.ident \"{}\"\n.endr\n.rept 2", "-".repeat(999)),
            &["limit of 64 MiB"],
        ),
        (".long 10", ".zero 1 << 40\n.long 10", &["limit of 256 MiB"]),
        ("\ts_getpc_b64", "\taddress_of a, 0\n\ts_getpc_b64", &["nest"]),
        ("address_of table", "address_of missing", &["`missing`", "does not define"]),
    ] {
        folder.write("bad.s", LOOKUP.replace(from, to));
        folder.wavefold(&format!("run bad.s {LOOKUP_LAUNCH}")).fails(2, words);
    }
}

#[test]
fn the_wrong_kind_of_file_gets_its_cause_and_the_way_out() {
    let folder = Folder::new();
    folder.write(
        "k.ll",
        "target triple = \"amdgcn-amd-amdhsa\"\ndefine void @f() {\n  ret void\n}\n",
    );
    folder.write("snippet.s", "s_endpgm");
    for (command, words) in [
        ("run k.ll --grid 1 --block 1", &["k.ll", "LLVM IR", "llc"][..]),
        ("run bias.npy", &["NumPy", "--arg"]),
        ("run missing.s", &["missing.s"]),
        ("run lookup.s", &["--grid"]),
        ("run lookup.s --mcpu gfx942", &["is for gfx900, not gfx942"]),
        ("run lookup.s --mcpu gfx1100", &["RDNA"]),
        ("check lookup.s saxpy.s", &["gfx900", "gfx942", "same GPU"]),
        ("check snippet.s snippet.s", &["--mcpu"]),
        ("check - -", &["only one"]),
        ("opt saxpy.s", &["MIR"]),
        ("asm saxpy.mir -o x.o", &["MIR", "llc"]),
        ("disasm saxpy.s", &["--raw"]),
    ] {
        folder.wavefold(command).fails(2, words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_host_binary_without_gpu_code_is_refused() {
    let folder = Folder::new();
    finish(folder.command(BINARY, "run").arg(BINARY), b"")
        .fails(2, &["host binary", "--offload-arch"]);
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_past_a_limit_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    for (name, head, length) in
        [("huge.s", &b"s_nop 0"[..], 65 << 20), ("huge.so", b"\x7fELF", 3 << 30)]
    {
        folder.write(name, head);
        File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
    }
    folder.write_npy("huge.npy", "<f4", "False", "(1000000, 1000000)", &[]);
    let lookup = "run lookup.s --arg struct:u32:3,bias.npy --grid 1 --block 1 --arg";
    for (command, cause) in [
        ("run huge.s".to_owned(), "limit of 64 MiB"),
        ("run huge.so".to_owned(), "limit of 2048 MiB"),
        ("run /dev/zero".to_owned(), "limit of 64 MiB"),
        (format!("{lookup} huge.npy"), "limit of 64 GiB"),
        (format!("{lookup} zeros:f64:{}", u64::MAX), "larger than any memory"),
        (format!("{lookup} zeros:u8:2000000000"), "no memory"),
    ] {
        let mut capped = folder.command("sh", "-c");
        capped.arg(format!("ulimit -v 1048576; exec \"$0\" --threads 2 {command}")).arg(BINARY);
        finish(&mut capped, b"").fails(2, &[cause]);
    }
}

#[test]
fn registers_are_limited_for_the_whole_work_group() {
    let folder = Folder::new();
    // Each tuple takes 8 KiB in a wave.
    let tuple = |number| format!("%{number}:vreg_1024_align2 = IMPLICIT_DEF\n    ");
    let end = (100..20_100).map(tuple).collect::<String>() + "S_ENDPGM";
    let mir = String::from_utf8(folder.read("saxpy.mir")).unwrap();
    folder.write("wide.mir", mir.replace("S_ENDPGM", &end));
    let run = "run wide.mir --arg zeros:f32:1 --arg zeros:f32:1 --arg f32:2 --arg u32:1 --grid 1";
    folder.wavefold(&format!("{run} --block 64")).succeeds();
    folder.wavefold(&format!("{run} --block 256")).fails(2, &["registers", "limit of 512 MiB"]);
}

#[test]
fn a_launch_past_a_limit_is_refused() {
    let folder = Folder::new();
    let bare = LOOKUP.split(".amdgpu_metadata").next().unwrap();
    let stack = ".amdhsa_private_segment_fixed_size 131076\n.end_amdhsa_kernel";
    folder.write("bare.s", bare);
    folder.write("deep.s", bare.replace(".end_amdhsa_kernel", stack));
    let buffers = "--arg zeros:u8:1 ".repeat(511);
    for (launch, cause) in [
        ("deep.s --grid 1 --block 1", "131076 bytes of stack"),
        (&format!("bare.s --grid 1 --block 1 {buffers}"), "510 buffers"),
        ("bare.s --grid 1 --block 1025", "at most 1024"),
        ("bare.s --grid 65536x65536 --block 1", "at most 4294967295"),
        ("bare.s --grid 1 --block 1 --lds 65537", "LDS"),
        ("bare.s --grid 1 --block 1 --threads 1025", "1 to 1024"),
    ] {
        folder.wavefold(&format!("run {launch}")).fails(2, &[cause]);
    }
}
