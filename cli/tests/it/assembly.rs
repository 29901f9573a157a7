//! `asm`, `disasm`, and assembly as an input.

use std::fs;

use wavefold_isa::Target;

use crate::support::{Folder, LOOKUP};

#[test]
fn a_file_runs_as_text_and_as_the_object_made_from_it() {
    let folder = Folder::new();
    folder.assert_lookup_runs("lookup.s");
    folder.wavefold("asm lookup.s -o lookup.o").succeeds();
    folder.assert_lookup_runs("lookup.o");
}

#[test]
fn files_as_people_save_them_give_the_same_object() {
    let folder = Folder::new();
    folder.wavefold("asm lookup.s -o clean.o").succeeds();
    let latin_1 = [&b"; caf\xe9\n"[..], LOOKUP.as_bytes()].concat();
    let variants = [
        LOOKUP.replace('\n', "\r\n"),
        format!("\u{feff}{}", LOOKUP.trim_end()),
        LOOKUP.replace('\n', " \t\n"),
        LOOKUP.replace("s_endpgm", "/* 终\n止 */ S_ENDPGM // конец"),
        LOOKUP.replace("\n  - .name", "\n\t- .name").replace("\n    ", "\n\t  "),
    ];
    for variant in variants.iter().map(String::as_bytes).chain([&latin_1[..]]) {
        folder.write("any.mir", variant);
        folder.wavefold("asm any.mir -o variant.o").succeeds();
        assert!(folder.read("variant.o") == folder.read("clean.o"));
    }
}

#[test]
fn a_listing_has_labels_and_assembles_to_the_same_bytes() {
    let folder = Folder::new();
    folder.wavefold("asm saxpy.s -o saxpy.o").succeeds();
    let listing = folder.wavefold("disasm saxpy.o").succeeds().stdout;
    assert!(listing.contains("saxpy:") && listing.contains("s_cbranch_execz .L"), "{listing}");
    folder.write("listing.s", listing);
    folder.wavefold("asm listing.s --raw -o again.bin").succeeds();
    folder.wavefold("asm saxpy.s --raw -o saxpy.bin").succeeds();
    assert_eq!(folder.read("again.bin"), folder.read("saxpy.bin"));
}

#[test]
fn bytes_that_are_no_instruction_are_listed_as_data() {
    let folder = Folder::new();
    let bytes = [0x00, 0x00, 0x81, 0xbf, 0xff, 0xff, 0xff, 0xff, 0x01];
    folder.write("code.bin", bytes);
    let listing = folder.wavefold("disasm code.bin --raw --mcpu gfx900").stdout;
    assert!(listing.starts_with("s_endpgm\n.long 0xffffffff ; at 0x4"), "{listing}");
    folder.write("code.s", listing);
    folder.wavefold("asm code.s --raw --mcpu gfx900 -o again.bin").succeeds();
    assert_eq!(folder.read("again.bin"), bytes);
}

#[test]
fn snippets_are_compared_on_the_registers_named() {
    let folder = Folder::new();
    folder.write("a.s", "v_mov_b32 v2, 8\nv_mul_lo_u32 v0, v1, v2\n");
    folder.write("b.s", "v_lshlrev_b32 v0, 3, v1\n");
    folder.write("bus.s", "v_add3_u32 v0, s0, s1, v1\n");
    folder.write("literal.s", "v_mul_lo_u32 v0, v1, 0x1234\n");
    let check = |files: &str| folder.wavefold(&format!("check {files} --mcpu gfx900 --json"));
    assert_eq!(check("a.s b.s --live-out v0").succeeds().json()["verdict"], "same");
    assert_eq!(check("a.s b.s --live-out v0,v[2:3]").exits(1).json()["verdict"], "different");
    for illegal in ["bus.s", "literal.s"] {
        assert_eq!(
            check(&format!("a.s {illegal} --live-out v0")).exits(1).json()["verdict"],
            "illegal"
        );
        folder
            .wavefold(&format!("asm {illegal} --mcpu gfx900 -o x.o"))
            .fails(2, &[&format!("{illegal}:1:")]);
    }
    check("a.s b.s --live-out w0").fails(2, &["`w0`"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_corpus_assembles_to_what_llvm_mc_makes() {
    let folder = Folder::new();
    let mut files = vec![(folder.path("lookup.s"), "gfx900")];
    for case in wavefold_kernels::cases().unwrap() {
        let assembly = |target| case.path(target, wavefold_kernels::Output::Assembly).unwrap();
        files.extend([Target::Gfx803, Target::Gfx942].map(|it| (assembly(it), it.name())));
    }
    assert!(files.len() > 40);
    for (file, cpu) in files {
        fs::write(folder.path("k.s"), fs::read(&file).unwrap()).unwrap();
        folder.wavefold("asm k.s -o ours.o").succeeds();
        folder.tool(
            "llvm-mc-22",
            &format!("-triple=amdgcn-amd-amdhsa -mcpu={cpu} -filetype=obj k.s -o llvm.o"),
        );
        let [ours, llvm] = ["ours.o", "llvm.o"].map(|object| {
            let dump =
                folder.tool("llvm-readelf-22", &format!("-h --notes -x .text -x .rodata {object}"));
            let varies = |line: &&str| {
                line.contains("ection header")
                    || line.contains("Data size")
                    || line.contains("NT_AMDGPU")
            };
            let mut lines: Vec<_> =
                dump.lines().filter(|line| !varies(line)).map(String::from).collect();
            lines.sort();
            lines
        });
        assert_eq!(ours, llvm, "{}", file.display());
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn objects_pass_between_wavefold_and_llvm() {
    let folder = Folder::new();
    folder.wavefold("asm lookup.s -o ours.o").succeeds();
    assert!(folder.tool("llvm-objdump-22", "-d ours.o").contains("v_mul_lo_u32 v2, v2, s6"));
    folder.tool(
        "llvm-mc-22",
        "-triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj lookup.s -o llvm.o",
    );
    folder.assert_lookup_runs("llvm.o");
    for link in ["ours.o", "llvm.o --strip-all"] {
        folder.tool("ld.lld-22", &format!("-shared {link} -o linked.hsaco"));
        folder.assert_lookup_runs("linked.hsaco");
    }
}
