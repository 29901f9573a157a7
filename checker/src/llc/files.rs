//! Which files the paths on a command line stand for.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub(super) const STANDARD_INPUT: &str = "-";

/// The files among `paths`, and the `.mir`, `.ll` and `.bc` files in and below its folders, by
/// name and through links. The path `-` stands for standard input.
///
/// So that nothing is left out in silence, the list also has each link or folder that could not be
/// followed, and each of `paths` that is a folder without tests.
pub fn find_files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found_before = files.len();
        if path != STANDARD_INPUT && is_folder(path)? {
            for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() || !is_test(entry.path()) => {}
                    Ok(entry) => files.push(entry.into_path()),
                    // What a link to a folder above leads to is in the list anyway.
                    Err(error) if error.loop_ancestor().is_some() => {}
                    Err(error) => files.push(error.path().unwrap_or(path).to_owned()),
                }
            }
        }
        if files.len() == found_before {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn is_folder(path: &Path) -> io::Result<bool> {
    let named =
        |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    Ok(path.metadata().map_err(named)?.is_dir())
}

fn is_test(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["mir", "ll", "bc"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
