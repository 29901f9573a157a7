//! No command destroys an input, leaves a mess after a signal, or lets a file drive the terminal.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{BINARY, Folder, LOOKUP, LOOKUP_LAUNCH, finish};

/// Waits for a condition that another process brings about.
#[track_caller]
pub fn await_that(mut holds: impl FnMut() -> bool) {
    let held =
        (0..6000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(5)), false).1);
    assert!(held, "it did not happen in 30 s");
}

pub fn terminate(folder: &Folder, child: &Child) {
    folder.shell(&format!("kill -s TERM {}", child.id())).succeeds();
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    symlink("lookup.s", folder.path("link")).unwrap();
    fs::hard_link(folder.path("lookup.s"), folder.path("twin")).unwrap();
    let kept = || ["lookup.s", "bias.npy", "before.mir"].map(|name| folder.read(name));
    let (before, launch) = (kept(), LOOKUP_LAUNCH.trim_end_matches("out.npy"));
    for command in [
        "asm lookup.s -o ./lookup.s",
        "asm lookup.s -o link",
        "asm - -o twin < lookup.s",
        "stats --html before.mir after.mir",
        "stats lookup.s --html link",
        "reduce before.mir -o before.mir",
        &format!("run lookup.s {launch}bias.npy"),
        &format!("run lookup.s {launch}lookup.s"),
        &format!("run lookup.s {launch}a.npy --save 1=./a.npy"),
    ] {
        folder.shell(&format!("wavefold {command}")).fails(2, &["cannot write"]);
        assert!(kept() == before, "{command}");
    }
    folder.wavefold(&format!("run lookup.s {LOOKUP_LAUNCH} --save 1=bias.npy")).succeeds();
    folder
        .shell("wavefold stats lookup.s --html page && wavefold stats saxpy.s --html page")
        .succeeds();
}

#[test]
fn links_and_open_files_are_written_through() {
    let folder = Folder::new();
    symlink("made.o", folder.path("latest.o")).unwrap();
    folder.wavefold("asm lookup.s -o latest.o").succeeds();
    let object = folder.read("made.o");
    assert!(folder.path("latest.o").is_symlink() && object.starts_with(b"\x7fELF"));

    folder.shell("echo old > a && ln a b && wavefold asm lookup.s -o a").succeeds();
    assert_eq!(folder.read("b"), object);
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        folder
            .shell(&format!("echo earlier > log && wavefold asm lookup.s -o {redirection}"))
            .succeeds();
        assert_eq!(folder.read("log"), [b"earlier\n", &object[..]].concat(), "{redirection}");
    }
}

#[test]
fn a_closed_pipe_hides_no_fault() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let (folder, launch) = (Folder::new(), LOOKUP_LAUNCH.replace("u32:6", "u32:1"));
    let launch = launch.split("--save").next().unwrap();
    let mut trace = folder.command(BINARY, &format!("run lookup.s {launch} --trace"));
    assert_eq!(trace.stdout(writer).stderr(Stdio::null()).status().unwrap().code(), Some(1));
}

#[test]
fn a_signal_while_saving_leaves_a_whole_file() {
    let folder = Folder::new();
    let launch = LOOKUP_LAUNCH.replace("u32:6", "u32:2e7");
    let mut run = folder.command(BINARY, &format!("run lookup.s {launch}"));
    let mut child = run.stdout(Stdio::null()).spawn().unwrap();
    let names = || fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let is_staging = || names().any(|name| name.to_string_lossy().starts_with(".wavefold-"));
    await_that(|| is_staging() || folder.path("out.npy").exists());
    terminate(&folder, &child);
    let status = child.wait().unwrap();
    assert!(status.success() || status.signal() == Some(15), "{status}");
    assert!(!is_staging() && folder.path("out.npy").metadata().unwrap().len() > 80_000_000);
}

#[test]
fn a_replay_runs_whatever_the_inputs_are_called() {
    let folder = Folder::new();
    folder.shell("cp before.mir ./-it\\'s && cp after.mir \"$(printf 'a\\033b')\"").succeeds();
    for command in [
        "wavefold check - after.mir < before.mir",
        "cat after.mir | wavefold check before.mir /dev/stdin --seed=3",
        "wavefold check -- -it\\'s a?b",
    ] {
        let report = folder.shell(command).exits(1).stdout;
        assert_eq!(folder.replay(&report).exits(1).stdout.lines().next(), report.lines().next());
    }
}

#[test]
fn names_from_a_file_reach_the_terminal_as_text() {
    let folder = Folder::new();
    for side in ["before.mir", "after.mir"] {
        let text = String::from_utf8(folder.read(side)).unwrap();
        let text = text.replace("@clamp_fold_drops_abs", r#"@"a\1B]0;title\07\C2\9B2J""#);
        folder.write(side, text.replace("clamp_fold_drops_abs", r#""a\e]0;title\a\x9b2J""#));
    }
    folder.write("k.s", LOOKUP.replace("s_branch 1f", "s_branch \u{9b}\u{7}"));
    for command in [
        "check before.mir after.mir",
        "check before.mir after.mir --json",
        "stats before.mir --mcpu gfx900",
        "opt before.mir --mcpu gfx900",
        "check before.mir after.mir --function f",
        "run k.s",
    ] {
        let finished = finish(&mut folder.command(BINARY, command), b"");
        let said = finished.stdout + &finished.stderr;
        assert!(said.contains("\\u0007") || command == "run k.s", "{command}: {said}");
        assert!(!said.contains(|it: char| it.is_control() && it != '\n' && it != '\t'), "{said:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_a_message() {
    let folder = Folder::empty();
    folder.write("long.s", ".rept 1900000\ns_nop 0\n.endr\n");
    let capped =
        folder.shell("ulimit -v 100000; wavefold stats long.s --mcpu gfx900 --threads 1 --json");
    assert_eq!(capped.json()["error"], "out of memory");
    capped.fails(2, &["out of memory"]);
}
