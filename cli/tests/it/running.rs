//! `run`: arguments in, files out.

use crate::support::{BINARY, Folder, LOOKUP, LOOKUP_LAUNCH, LOOKUP_RESULT, finish};

const SAXPY: &str = "run saxpy.s --grid 1 --block 64";

fn floats(values: [f32; 6], bytes: fn(f32) -> [u8; 4]) -> Vec<u8> {
    values.map(bytes).concat()
}

#[test]
fn arrays_are_row_major_for_the_kernel_and_saved_as_they_came() {
    let folder = Folder::new();
    folder.write_npy(
        "x.npy",
        "<f4",
        "False",
        "(6,)",
        &floats([1., 2., 3., 4., 5., 6.], f32::to_le_bytes),
    );
    let columns = floats([10., 40., 20., 50., 30., 60.], f32::to_be_bytes);
    folder.write_npy("y.npy", ">f4", "True", "(2, 3)", &columns);
    let run =
        format!("{SAXPY} --arg x.npy --arg y.npy --arg f32:2 --arg u32:6 --save 1=y.npy --json");
    let report = folder.wavefold(&run).succeeds().json();
    assert!(report["wave_instructions"].as_u64().unwrap() > 10 && report["seconds"].is_f64());
    let saved = folder.read("y.npy");
    assert!(saved.ends_with(&floats([12., 48., 24., 60., 36., 72.], f32::to_be_bytes)));
    let header = npyz::NpyFile::new(&saved[..]).unwrap();
    assert_eq!((header.shape(), header.order()), (&[2, 3][..], npyz::Order::Fortran));
}

#[test]
fn mir_and_assembly_agree_on_random_buffers() {
    let folder = Folder::new();
    let launch =
        "--grid 2 --block 64 --arg random:f32:100 --arg zeros:f32:100 --arg f32:3 --arg u32:100";
    folder.wavefold(&format!("run saxpy.s {launch} --save 0=x.npy --save 1=a.npy")).succeeds();
    folder
        .wavefold(&format!("run saxpy.mir {launch} --save 1=b.npy --threads 1 --vectors portable"))
        .succeeds();
    let x = folder.read_npy::<f32>("x.npy");
    assert!(x.iter().all(|x| (0.0..1.0).contains(x)) && x[0] != x[1]);
    let wanted: Vec<_> = x.iter().map(|x| 3.0 * x).collect();
    assert_eq!(folder.read_npy::<f32>("a.npy"), wanted);
    assert_eq!(folder.read_npy::<f32>("b.npy"), wanted);
}

#[test]
fn the_vector_level_can_be_chosen() {
    let run = |level: &str| {
        Folder::new().wavefold(&format!("run lookup.s {LOOKUP_LAUNCH} --json {level}"))
    };
    assert_eq!(run("--vectors portable").succeeds().json()["vectors"], "portable");
    run("--vectors mmx").fails(2, &["portable"]);
}

#[test]
fn the_input_may_be_standard_input() {
    let folder = Folder::new();
    finish(&mut folder.command(BINARY, &format!("run - {LOOKUP_LAUNCH}")), LOOKUP.as_bytes())
        .succeeds();
    assert_eq!(folder.read_npy::<u32>("out.npy"), LOOKUP_RESULT);
}

#[test]
fn a_kernel_without_metadata_takes_its_arguments_in_order() {
    let folder = Folder::new();
    folder.write("bare.s", LOOKUP.split(".amdgpu_metadata").next().unwrap());
    let launch = "--grid 1 --block 6 --arg zeros:u32:6 --arg u32:3 --arg bias.npy --save 0=out.npy";
    folder.wavefold(&format!("run bare.s {launch}")).succeeds();
    assert_eq!(folder.read_npy::<u32>("out.npy"), LOOKUP_RESULT);
}

#[test]
fn a_fault_exits_1_and_leaves_saved_files_alone() {
    let folder = Folder::new();
    folder.write("y.npy", "old");
    let run = format!(
        "{SAXPY} --arg zeros:f32:64 --arg zeros:f32:8 --arg f32:2 --arg u32:64 --save 1=y.npy"
    );
    folder.wavefold(&run).fails(1, &["saxpy", "lane 8", "global_load_dword"]);
    assert!(folder.wavefold(&format!("{run} --json")).exits(1).json()["error"].is_string());
    assert_eq!(folder.read("y.npy"), b"old");
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    let folder = Folder::new();
    let endless = LOOKUP.replace("s_branch 1f", "2: s_branch 2b");
    folder.write("endless.s", endless);
    folder.wavefold(&format!("run endless.s {LOOKUP_LAUNCH} --fuel 1000")).fails(1, &["--fuel"]);
}

#[test]
fn a_trace_shows_one_wave() {
    let folder = Folder::new();
    let trace = folder.wavefold(&format!("run lookup.s {LOOKUP_LAUNCH} --trace")).succeeds().stdout;
    assert_eq!(trace.matches("v_mul_lo_u32").count(), 1, "{trace}");
    assert!(!trace.contains("v_mov_b32"), "{trace}");
    folder.wavefold(&format!("run lookup.s {LOOKUP_LAUNCH} --trace-wave 1")).fails(2, &["below 1"]);
}

#[test]
fn wrong_arguments_are_named() {
    let folder = Folder::new();
    let buffers = "--arg zeros:f32:4 --arg zeros:f32:4";
    for (rest, words) in [
        ("--arg f32:2", &["4 arguments"][..]),
        ("--arg f64:2 --arg u32:4", &["argument 2"]),
        ("--arg u32:2 --arg u32:4", &["argument 2 is f32"]),
        ("--arg f32:2 --arg zeros:u32:4", &["argument 3"]),
        ("--arg f32:2 --arg u32:4 --arg 4", &["needs its type"]),
        ("--arg f32:2 --arg u32:4 --save 2=a.npy", &["argument 2", "no buffer"]),
        ("--arg f32:2 --arg u32:4 --save 1=nowhere/a.npy", &["folder"]),
        ("--arg f32:2 --arg u32:4 --kernel daxpy", &["daxpy", "saxpy"]),
    ] {
        folder.wavefold(&format!("{SAXPY} {buffers} {rest}")).fails(2, words);
    }
}
