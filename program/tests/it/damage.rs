//! No damage to an input makes a reader panic, hang or take memory without bound.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer campaign of these tests.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use wavefold_isa::Target;
use wavefold_program::{ProgramKind, ReadOptions, disassemble, mir, read};

use crate::containers::{
    bundle, code_object, compressed, host_binary, kernel_source, offload_binary,
};

/// What readers trip over: the edges of numbers, and the characters that open and close things.
#[rustfmt::skip]
const TROUBLE: &[&[u8]] = &[
    b"\0", b"\xff", b"\x80", b"\x01", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\n", b" ", b"(", b")", b"[", b"]", b"{", b"\"", b"'", b"\\", b",", b":", b".", b"-", b"@", b"%", b"$", b"/*",
    b"0", b"255", b"65536", b"4294967295", b"99999999999999999999", b"<<", b"/0", "é".as_bytes(),
];

#[derive(Clone, Debug)]
enum Edit {
    Overwrite(Index, &'static [u8]),
    Insert(Index, &'static [u8]),
    Byte(Index, u8),
    Remove(Index, usize),
    Copy { from: Index, to: Index, length: usize },
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let (at, trouble) = (any::<Index>, || proptest::sample::select(TROUBLE));
    let edit = prop_oneof![
        4 => (at(), trouble()).prop_map(|(at, bytes)| Edit::Overwrite(at, bytes)),
        1 => (at(), trouble()).prop_map(|(at, bytes)| Edit::Insert(at, bytes)),
        2 => (at(), any::<u8>()).prop_map(|(at, byte)| Edit::Byte(at, byte)),
        1 => (at(), 1..40usize).prop_map(|(at, length)| Edit::Remove(at, length)),
        2 => (at(), at(), 1..64usize).prop_map(|(from, to, length)| Edit::Copy { from, to, length }),
    ];
    proptest::collection::vec(edit, 1..4)
}

fn damaged(clean: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = clean.to_vec();
    for edit in edits {
        let span = |at: &Index, length: usize| {
            let start = at.index(bytes.len());
            start..bytes.len().min(start + length)
        };
        let (range, new) = match edit {
            Edit::Overwrite(at, new) => (span(at, new.len()), new.to_vec()),
            Edit::Insert(at, new) => (span(at, 0), new.to_vec()),
            Edit::Byte(at, byte) => (span(at, 1), vec![*byte]),
            Edit::Remove(at, length) => (span(at, *length), Vec::new()),
            Edit::Copy { from, to, length } => {
                (span(to, *length), bytes[span(from, *length)].to_vec())
            }
        };
        bytes.splice(range, new);
    }
    bytes
}

/// Some of the damaged files must still be read and some refused, or the test reaches too little.
fn survives_damage(clean: &[u8], target: Target) {
    let options = ReadOptions::for_target(target);
    read(clean, &options).unwrap();
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        (config.rng_seed, config.cases) = (RngSeed::Fixed(1), 1000);
    }
    let outcomes = std::cell::Cell::new([0; 2]);
    let result = TestRunner::new(config).run(&edits(), |edits| {
        let bytes = damaged(clean, &edits);
        let _ = disassemble(&bytes, &options, &mut |_| ());
        let outcome = read(&bytes, &options);
        match &outcome {
            Ok(program) if program.kind == ProgramKind::Mir => drop(mir::write(program)),
            Ok(_) => {}
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
        outcomes.update(|[read, refused]| {
            [read + u32::from(outcome.is_ok()), refused + u32::from(outcome.is_err())]
        });
        Ok(())
    });
    result.unwrap();
    assert!(outcomes.get().iter().all(|&count| count >= 10), "{:?}", outcomes.get());
}

fn repository_file(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn mir_survives() {
    survives_damage(&repository_file("kernels/scratch_call/gfx900.mir"), Target::Gfx900);
}

#[test]
fn assembly_survives() {
    survives_damage(&repository_file("kernels/saxpy/gfx942.s"), Target::Gfx942);
    survives_damage(&repository_file("cli/tests/data/lookup.s"), Target::Gfx900);
    survives_damage(kernel_source("k").as_bytes(), Target::Gfx950);
}

#[test]
fn code_objects_survive() {
    survives_damage(&code_object("k", Target::Gfx942), Target::Gfx942);
    survives_damage(&repository_file("cli/tests/data/lookup.hsaco"), Target::Gfx900);
}

#[test]
fn bundles_survive() {
    let plain = bundle("k");
    let host = host_binary(&[compressed(&plain, 1), compressed(&plain, 3), plain]);
    survives_damage(&host, Target::Gfx942);
    survives_damage(&offload_binary("k", Target::Gfx942), Target::Gfx942);
}
