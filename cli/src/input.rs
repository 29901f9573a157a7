//! Reading the files that a command is given. `-` is standard input.

use std::fs::File;
use std::path::Path;

use wavefold_program::{Program, ReadError, ReadOptions};

use crate::failure::Failure;
use crate::paths::{display_name, is_dash};

/// The whole file, unless it is over the size limit.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = || -> Result<_, ReadError> {
        if is_dash(path) {
            return wavefold_program::read_bytes(std::io::stdin().lock(), None);
        }
        let file = File::open(path)?;
        wavefold_program::read_bytes(&file, Some(file.metadata()?.len()))
    };
    read().map_err(|error| Failure::reading(path, error))
}

/// The program in a file of any kind.
pub fn program(path: &Path, options: &ReadOptions) -> Result<Program, Failure> {
    wavefold_program::read(&bytes(path)?, options).map_err(|error| Failure::reading(path, error))
}

/// Two programs for one GPU. If only one of them names it, that goes for both.
pub fn pair(paths: [&Path; 2], options: &ReadOptions) -> Result<[Program; 2], Failure> {
    parse_pair(paths, &bytes_of_pair(paths)?, options)
}

/// Both files, whole.
pub fn bytes_of_pair(paths: [&Path; 2]) -> Result<[Vec<u8>; 2], Failure> {
    if paths.into_iter().all(is_dash) {
        return Err(Failure::new("only one of the two inputs can be `-`, standard input"));
    }
    Ok([bytes(paths[0])?, bytes(paths[1])?])
}

/// As [`pair`], for files that have been read.
pub fn parse_pair(
    paths: [&Path; 2],
    files: &[Vec<u8>; 2],
    options: &ReadOptions,
) -> Result<[Program; 2], Failure> {
    let first_try = [0, 1].map(|side| wavefold_program::read(&files[side], options));
    let known = first_try.iter().find_map(|read| Some(read.as_ref().ok()?.target));
    let settle = |side: usize, read| {
        let read = match read {
            Err(ReadError::NoTarget | ReadError::SeveralTargets(_)) if known.is_some() => {
                let mut options = options.clone();
                options.target = known;
                wavefold_program::read(&files[side], &options)
            }
            read => read,
        };
        read.map_err(|error| Failure::reading(paths[side], error))
    };
    let [first, second] = first_try;
    let (first, second) = (settle(0, first)?, settle(1, second)?);
    if first.target != second.target {
        let [a, b] = paths.map(display_name);
        return Err(Failure::new(format!(
            "{a} is for {} but {b} is for {}; compile both for the same GPU",
            first.target, second.target
        )));
    }
    Ok([first, second])
}
