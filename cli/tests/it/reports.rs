//! Verdicts, exit statuses, and how reports and files leave the program.

use std::process::Stdio;

use crate::support::{BINARY, Folder, finish};

#[test]
fn the_demo_needs_no_files() {
    let report = Folder::new().wavefold("demo").succeeds().stdout;
    assert!(report.contains(": same") && report.contains(": different"), "{report}");
}

#[test]
#[cfg(unix)]
fn a_counterexample_comes_with_the_command_that_replays_it() {
    let folder = Folder::new();
    let report = folder.wavefold("check before.mir after.mir --seed 7").exits(1).stdout;
    assert_eq!(folder.replay(&report).exits(1).stdout, report);
    let json = folder.wavefold("check before.mir after.mir --json").exits(1).json();
    assert_eq!(json["functions"][0]["name"], "clamp_fold_drops_abs");
    assert_eq!(json["functions"][0]["verdict"], "different");
}

#[test]
fn what_is_not_modelled_is_inconclusive() {
    let folder = Folder::new();
    folder.write("a.s", "v_mov_b32 v0, 1\n");
    folder.write("b.s", "v_mov_b32 v0, 1\n.long 0xffffffff\n");
    folder.wavefold("check a.s b.s --mcpu gfx900 --live-out v0").exits(3);
}

#[test]
fn opt_may_replace_its_input_but_a_failed_one_does_not() {
    let folder = Folder::new();
    let unfolded = folder.read("saxpy.mir");
    let piped = folder.wavefold("opt saxpy.mir -o -").succeeds();
    assert!(piped.stderr.contains("same"));
    folder.wavefold("opt saxpy.mir -o saxpy.mir --grid 1 --block 1 --arg missing.npy").exits(2);
    assert_eq!(folder.read("saxpy.mir"), unfolded);
    folder.wavefold("opt saxpy.mir -o saxpy.mir").succeeds();
    assert_eq!(folder.read("saxpy.mir"), piped.stdout.as_bytes());
    assert_ne!(folder.read("saxpy.mir"), unfolded);
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real.o", "old");
    std::fs::set_permissions(folder.path("real.o"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.o", folder.path("link.o")).unwrap();
    folder.wavefold("asm lookup.s -o link.o").succeeds();
    assert!(folder.path("link.o").is_symlink() && folder.read("real.o").starts_with(b"\x7fELF"));
    assert_eq!(folder.path("real.o").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn colour_is_for_terminals_and_never_under_no_color() {
    let folder = Folder::new();
    for arguments in ["check before.mir after.mir", "run missing.s"] {
        let coloured = |variables: &[&str]| {
            let mut command = folder.command(BINARY, arguments);
            let finished = finish(command.envs(variables.iter().map(|name| (name, "1"))), b"");
            (finished.stdout + &finished.stderr).contains('\x1b')
        };
        assert!(coloured(&["CLICOLOR_FORCE"]));
        assert!(!coloured(&[]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_status_it_would_have_had() {
    let folder = Folder::new();
    let trace = format!("run lookup.s {} --trace", crate::support::LOOKUP_LAUNCH);
    for (arguments, status) in
        [("check before.mir after.mir", 1), ("completions zsh", 0), (&trace, 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder
            .command(BINARY, arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(status), &b""[..]),
            "{arguments}"
        );
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let folder = Folder::new();
    let help = folder.wavefold("--help").succeeds().stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&it| it != "help")
        .collect();
    assert!(commands.len() >= 7, "{help}");
    let completions = folder.wavefold("completions bash").succeeds().stdout;
    for command in commands {
        let help = folder.wavefold(&format!("{command} --help")).succeeds().stdout;
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains(&format!("wavefold {command}")), "{help}");
        assert!(completions.contains(&format!("wavefold,{command})")), "{command}");
    }
}
