//! What a path on the command line stands for.

use std::fs;
use std::path::{Path, PathBuf};

/// Linux gives up on a chain of symbolic links at this length.
const MOST_LINKS: usize = 40;

/// Where a path leads.
#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    /// `-`: standard input or standard output.
    Dash,
    /// A file that this process has open, as `/dev/stdout` and the shell's `<(...)` name.
    Descriptor(u32),
    /// A device or a named pipe.
    Stream,
    /// A file or folder, which need not exist, by a path with no link in it.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> Place {
        if is_dash(path) {
            return Place::Dash;
        }
        let mut path = in_real_folder(path);
        for _ in 0..MOST_LINKS {
            if let Some(number) = descriptor(&path) {
                return Place::Descriptor(number);
            }
            let (Ok(target), Some(folder)) = (fs::read_link(&path), path.parent()) else { break };
            path = in_real_folder(&folder.join(target));
        }
        match fs::metadata(&path) {
            Ok(found) if !found.is_file() && !found.is_dir() => Place::Stream,
            _ => Place::File(path),
        }
    }
}

/// Whether reading the path again would give the same.
pub fn is_rereadable(path: &Path) -> bool {
    matches!(Place::of(path), Place::File(_))
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn display_name(path: &Path) -> String {
    if is_dash(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// The absolute path, with the links among its folders followed.
fn in_real_folder(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    real().unwrap_or(path.clone())
}

fn descriptor(path: &Path) -> Option<u32> {
    let folder = path.parent()?;
    let lists_descriptors =
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"));
    path.file_name()?.to_str()?.parse().ok().filter(|_| lists_descriptors)
}
