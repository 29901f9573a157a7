//! A test as it is read, and as llc is given it.

use std::fs::File;
use std::path::Path;

use wavefold_program::{ReadError, plain_text, read_bytes};

use super::files::STANDARD_INPUT;
use super::problem::Cause;
use super::process::Llc;

/// Makes llc read IR, and print it before code generation has changed much.
pub(super) const ONLY_READ_IR: &str = "-stop-after=pre-isel-intrinsic-lowering";

/// Bare bitcode, and bitcode in a wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

pub(super) struct Source {
    pub is_mir: bool,
    /// Of bitcode, the IR as llc prints it, for its target.
    pub text: String,
    bitcode: Option<Vec<u8>>,
}

impl Source {
    pub fn read(file: &Path, llc: &Llc) -> Result<Source, Cause> {
        let bytes = read_file(file)?;
        if BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            let text = llc.run(&bytes, &["-x=ir", ONLY_READ_IR]).map_err(Cause::Llc)?.output;
            // llc gives the host's triple to a module that has none.
            let states_target =
                text.contains("\"target-cpu\"=") || text.contains("triple = \"amdg");
            let text = if states_target { text } else { String::new() };
            return Ok(Source { is_mir: false, text, bitcode: Some(bytes) });
        }
        if bytes.contains(&0) {
            return Err(Cause::NotText);
        }
        let text = plain_text(&String::from_utf8_lossy(&bytes)).into_owned();
        let extension = file.extension().unwrap_or_default();
        let is_ir = extension.eq_ignore_ascii_case("ll")
            || !extension.eq_ignore_ascii_case("mir")
                && text.lines().any(|line| line.starts_with("define "));
        Ok(Source { is_mir: !is_ir, text, bitcode: None })
    }

    pub fn for_llc(&self) -> &[u8] {
        self.bitcode.as_deref().unwrap_or(self.text.as_bytes())
    }
}

fn read_file(file: &Path) -> Result<Vec<u8>, Cause> {
    let unreadable = |error| Cause::Unreadable(ReadError::Io(error));
    if file == STANDARD_INPUT {
        return read_bytes(std::io::stdin(), None).map_err(Cause::Unreadable);
    }
    if file.is_dir() {
        return Err(file.read_dir().map_or_else(unreadable, |_| Cause::NoTests));
    }
    read_bytes(File::open(file).map_err(unreadable)?, None).map_err(Cause::Unreadable)
}
