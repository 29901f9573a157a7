//! A launch's arguments against the kernel's types, and command lines as they are typed or pasted.

use crate::support::{BINARY, Folder, finish};

const SAXPY: &str = "run saxpy.s --grid 1 --block 64";

/// `saxpy.s` as HIP compiles it: with no types in the metadata, and this symbol.
fn with_cxx_saxpy(symbol: &str) -> Folder {
    let folder = Folder::new();
    let text = String::from_utf8(folder.read("saxpy.s")).unwrap().replace("saxpy", symbol);
    let untyped: Vec<_> = text.lines().filter(|line| !line.contains(".type_name:")).collect();
    folder.write("saxpy.s", untyped.join("\n"));
    folder
}

#[test]
fn an_array_of_another_type_is_refused_unless_it_is_bytes() {
    // void saxpy(const float *, float *, float, unsigned)
    for folder in [Folder::new(), with_cxx_saxpy("_Z5saxpyPKfPffj")] {
        let run = |descr: &str, count: &str| {
            folder.write_npy(
                "x.npy",
                descr,
                "False",
                count,
                &[1.5f32; 2].map(f32::to_le_bytes).concat(),
            );
            folder.wavefold(&format!(
                "{SAXPY} --arg x.npy --arg zeros:f32:2 --arg 2 --arg 2 --save 1=y.npy"
            ))
        };
        for (descr, count) in
            [("<f8", "(1,)"), ("<i8", "(1,)"), ("<i4", "(2,)"), ("<V2", "(4,)"), ("<f1", "(8,)")]
        {
            run(descr, count).fails(2, &["argument 0 points to f32", "float32", "uint8"]);
        }
        assert!(!folder.path("y.npy").exists());
        for (descr, count) in [("<f4", "(2,)"), ("|u1", "(8,)"), ("<c8", "(1,)")] {
            run(descr, count).succeeds();
            assert_eq!(folder.read_npy::<f32>("y.npy"), [3.0, 3.0]);
        }
    }
}

#[test]
fn a_scalar_of_the_right_size_and_the_wrong_type_is_refused() {
    for folder in [Folder::new(), with_cxx_saxpy("_Z5saxpyPKfPffj")] {
        folder.write_npy("two.npy", "<i4", "False", "()", &[2, 0, 0, 0]);
        let run =
            |rest| folder.wavefold(&format!("{SAXPY} --arg zeros:f32:4 --arg zeros:f32:4 {rest}"));
        run("--arg i32:2 --arg u32:4").fails(2, &["argument 2 is f32, not i32"]);
        run("--arg f16:1,2 --arg u32:4").fails(2, &["argument 2 is f32, not f16"]);
        run("--arg two.npy --arg u32:4").fails(2, &["argument 2 is f32", "int32"]);
        run("--arg f32:2 --arg f32:4").fails(2, &["argument 3 is u32, not f32"]);
        run("--arg f32:2 --arg 2.5").fails(2, &["argument 3", "whole number"]);
        run("--arg u8:0,0,0,64 --arg two.npy").succeeds();
    }
}

#[test]
fn a_vector_of_three_is_padded_and_one_of_four_is_not() {
    let folder = Folder::new();
    let text = String::from_utf8(folder.read("lookup.s")).unwrap();
    let run = |ty: &str| {
        folder.write("k.s", text.replace(".size: 16", &format!(".size: 16, .type_name: {ty}")));
        folder.wavefold("run k.s --grid 1 --block 1 --arg zeros:u32:1 --arg u32:3,0,0")
    };
    // The last two are read as a pointer, which is null.
    run("uint3").fails(1, &["at address 0x0 "]);
    run("uint4").fails(2, &["16 bytes", "12 bytes"]);
}

#[test]
fn null_is_a_pointer_to_nothing() {
    let run = |count| {
        Folder::new()
            .wavefold(&format!("{SAXPY} --arg null --arg null --arg f32:2 --arg u32:{count}"))
    };
    run(0).succeeds();
    run(1).fails(1, &["at address 0x0 "]);
}

#[test]
fn a_comma_in_a_grid_is_refused_where_it_may_part_thousands() {
    let arguments =
        "--block 64 --arg zeros:f32:1e3 --arg zeros:f32:1_000 --arg f32:1.5f --arg u32:1e3";
    let run = |grid| Folder::new().wavefold(&format!("run saxpy.s --grid {grid} {arguments}"));
    run("1,024").fails(2, &["1000"]);
    run("16,384").fails(2, &["16384", "16x384"]);
    run("2x100").succeeds();
}

#[test]
fn a_command_pasted_from_a_web_page_means_the_same() {
    let folder = Folder::new();
    let clean = folder.wavefold("stats saxpy.s --mcpu gfx942 --kernel saxpy").succeeds().stdout;
    for words in [
        &["stats\u{a0}saxpy.s", "–mcpu\u{a0}GFX942", "—kernel", "‘saxpy’"][..],
        &["stats", "saxpy.s\u{200b}", "-mcpu=MI300X", "--kernel=“saxpy”\r"],
    ] {
        assert_eq!(finish(folder.command(BINARY, "").args(words), b"").succeeds().stdout, clean);
    }
}

#[test]
fn no_option_is_accepted_and_then_ignored() {
    let folder = with_cxx_saxpy("_Z5saxpyPKfPffj");
    for command in [
        "demo --mcpu gfx908",
        "completions bash --json",
        "stats saxpy.s --fuel 5",
        "--mcpu gfx900 stats saxpy.s --mcpu gfx942",
        "check saxpy.s saxpy.s --kernel saxpy --function other",
    ] {
        folder.wavefold(command).exits(2);
    }
    folder.wavefold("check saxpy.s saxpy.s --kernel saxpy --function saxpy").succeeds();
}
