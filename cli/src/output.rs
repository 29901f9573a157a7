//! Writing reports and files. A closed pipe is no error, and a file is written whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::Path;

use same_file::Handle;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::paths::{Place, display_name, is_dash};
use crate::signals::Postponed;
use crate::terminal;

/// Prints a report, with its control characters escaped and, on a terminal, its verdicts coloured.
pub fn print(report: impl Display) -> Result<(), Failure> {
    let report = terminal::styled(&report.to_string());
    to_standard_output(anstream::stdout().lock(), |out| out.write_all(report.as_bytes()))
}

/// As [`print()`], but on standard error.
pub fn remark(report: impl Display) {
    // If standard error is closed, there is nobody left to tell.
    let _ = anstream::stderr().write_all(terminal::styled(&report.to_string()).as_bytes());
}

/// Prints one JSON object.
pub fn json(report: &impl Serialize) -> Result<(), Failure> {
    let text = serde_json::to_string_pretty(report).map_err(Failure::new)?;
    to_standard_output(io::stdout().lock(), |out| writeln!(out, "{}", terminal::escaped(&text)))
}

/// Whether writing to this path is writing to standard output, as for `-` and `/dev/stdout`.
pub fn is_standard_output(path: &Path) -> bool {
    matches!(Place::of(path), Place::Dash | Place::Descriptor(1))
}

/// Refuses, before any long work, an output that could not be written, or is one of `inputs`.
pub fn require_writable<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let Place::File(file) = Place::of(path) else { return Ok(()) };
    let refuse = |cause: &str| Err(Failure::file("write", path, cause));
    match fs::metadata(&file) {
        Ok(old) if old.is_dir() => refuse("it is a folder"),
        Ok(old) if old.permissions().readonly() => refuse("it is read-only"),
        Ok(_) => match inputs.into_iter().find(|input| is_same_file(input, &file)) {
            Some(input) => refuse(&format!("that would destroy the input {}", display_name(input))),
            None => Ok(()),
        },
        Err(_) if file.is_symlink() => refuse("it is a loop of links"),
        Err(_) if file.parent().is_some_and(Path::is_dir) => Ok(()),
        Err(_) => refuse("its folder does not exist"),
    }
}

fn is_same_file(input: &Path, file: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    let input = match input {
        _ if is_dash(input) => Handle::stdin(),
        _ if input.is_file() => Handle::from_path(input),
        _ => return false,
    };
    input.is_ok_and(|input| Handle::from_path(file).is_ok_and(|file| input == file))
}

/// Replaces the file with `contents`. A terminal gets them with control characters escaped.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    if is_standard_output(path) && io::stdout().is_terminal() {
        return print(String::from_utf8_lossy(contents.as_ref()));
    }
    write_all([(path, |out: &mut dyn Write| out.write_all(contents.as_ref()))])
}

/// Fills each output. No file changes unless all could be written.
pub fn write_all<'a, Fill: FnOnce(&mut dyn Write) -> io::Result<()>>(
    outputs: impl IntoIterator<Item = (&'a Path, Fill)>,
) -> Result<(), Failure> {
    let mut files = Vec::new();
    for (path, fill) in outputs {
        let written = match Place::of(path) {
            Place::File(file) => {
                files.push((path, file, fill));
                continue;
            }
            Place::Dash | Place::Descriptor(1) => fill_stream(io::stdout().lock(), fill),
            Place::Descriptor(2) => fill_stream(io::stderr().lock(), fill),
            Place::Descriptor(_) | Place::Stream => {
                File::options().append(true).open(path).and_then(|out| fill_stream(out, fill))
            }
        };
        written.map_err(|error| cannot_write(path, error))?;
    }
    let _postponed = Postponed::new();
    let mut staged = Vec::new();
    for (path, file, fill) in files {
        require_writable(path, [])?;
        staged.push((path, stage(&file, fill).map_err(|error| cannot_write(path, error))?, file));
    }
    staged.into_iter().try_for_each(|(path, contents, file)| {
        commit(contents, &file).map_err(|error| cannot_write(path, error))
    })
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    match is_dash(path) {
        true => Failure::new(format!("cannot write to standard output: {error}")),
        false => Failure::file("write", path, error),
    }
}

fn to_standard_output(
    stream: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    fill_stream(stream, fill).map_err(|error| cannot_write(Path::new("-"), error))
}

fn fill_stream(
    stream: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(stream);
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes a file's new contents beside it.
fn stage(
    file: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    let mut builder = tempfile::Builder::new();
    let temporary = builder.prefix(".wavefold-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(file) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    fill_stream(temporary.as_file(), fill)?;
    Ok(temporary)
}

fn commit(mut contents: NamedTempFile, file: &Path) -> io::Result<()> {
    if !has_other_names(file) {
        return contents.persist(file).map(drop).map_err(|error| error.error);
    }
    // Renaming would leave the old contents under the file's other names.
    contents.rewind()?;
    io::copy(contents.as_file_mut(), &mut File::create(file)?).map(drop)
}

#[cfg(unix)]
fn has_other_names(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
}

#[cfg(not(unix))]
fn has_other_names(_: &Path) -> bool {
    false
}
