//! Telling what a file is from its content.

use std::borrow::Cow;

use crate::limits::{Limit, MAX_TEXT_BYTES};
use crate::{ReadError, object, plain_text};

/// The languages that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Mir,
    Assembly,
}

/// The first bytes of files that get mistaken for an input.
const OTHER_KINDS: &[(&[u8], &str)] = &[
    (b"\xff\xfe", "UTF-16 text"),
    (b"\xfe\xff", "UTF-16 text"),
    (b"\x93NUMPY", "a NumPy array, which goes after --arg"),
    (b"!<thin>\n", "a thin archive, whose members are other files"),
    (b"\x1f\x8b", "a gzip file, which needs unpacking"),
    (b"PK\x03\x04", "a zip file, which needs unpacking"),
    (b"\x03\x02\x23\x07", "SPIR-V"),
];

/// How lines start in OpenCL, HIP and Triton.
const SOURCE_CODE: [&str; 8] = [
    "__kernel ",
    "kernel void",
    "__global__ ",
    "__device__ ",
    "#include <",
    "extern \"C\"",
    "template <",
    "import ",
];

/// The text of a file and its language. Bytes that are not UTF-8 become U+FFFD, which is harmless
/// in a comment and an error with a place anywhere else.
pub(crate) fn text(bytes: &[u8]) -> Result<(Cow<'_, str>, Language), ReadError> {
    if let Some((_, kind)) = OTHER_KINDS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(ReadError::UnknownKind(kind));
    }
    if bytes.starts_with(b"BC\xc0\xde") {
        return Err(ReadError::LlvmIr);
    }
    if object::is_binary(bytes) {
        return Err(ReadError::NotAssembly("machine code already"));
    }
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(ReadError::TooLarge(Limit::Text));
    }
    if bytes.contains(&0) {
        return Err(ReadError::UnknownKind("binary data of no known kind"));
    }
    if bytes.windows(2).any(|pair| pair == b"\x1b[") {
        return Err(ReadError::UnknownKind("text with a terminal's colour codes in it"));
    }
    if !bytes.trim_ascii_end().contains(&b'\n') && bytes.trim_ascii_end().contains(&b'\r') {
        return Err(ReadError::UnknownKind("text whose lines end in CR alone, not in LF or CRLF"));
    }
    let text = String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    let text = match plain_text(&text) {
        Cow::Owned(plain) => Cow::Owned(plain),
        Cow::Borrowed(_) => text,
    };
    if text.trim().is_empty() {
        return Err(ReadError::UnknownKind("empty"));
    }
    let language = language(&text)?;
    Ok((text, language))
}

fn language(text: &str) -> Result<Language, ReadError> {
    let starts_mir = |line: &str| {
        line.starts_with("# Machine code for function")
            || ["---", "body:"].iter().any(|key| {
                line.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('|'))
            })
    };
    let lines = || text.lines().map(str::trim_start);
    if lines().any(starts_mir) {
        return Ok(Language::Mir);
    }
    lines().find_map(clue).unwrap_or(Ok(Language::Assembly))
}

/// What one line shows the file to be, if anything.
fn clue(line: &str) -> Option<Result<Language, ReadError>> {
    let code = line.split(';').next()?.split("//").next()?;
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| code.starts_with(prefix));
    if starts(&["define ", "declare ", "target triple", "target datalayout", "source_filename"]) {
        Some(Err(ReadError::LlvmIr))
    } else if starts(&SOURCE_CODE) {
        Some(Err(ReadError::UnknownKind("source code, which needs compiling")))
    } else if starts(&["#", "/*", "*"]) {
        None
    } else if starts(&["%", "$", "bb.", "name: "])
        || code.contains(" $")
        || code.contains("implicit %")
    {
        Some(Ok(Language::Mir))
    } else {
        starts(&[".", "s_", "v_"]).then_some(Ok(Language::Assembly))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_told_apart() {
        for (source, expected) in [
            ("--- |\n  define void @f() {\n", Language::Mir),
            ("---\nname: f\nbody: |\n", Language::Mir),
            ("; pasted\n  %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec", Language::Mir),
            ("renamable $vgpr0 = COPY $sgpr0", Language::Mir),
            ("body:\n  v_mov_b32 v0, 5 %2 ; costs $5", Language::Assembly),
            ("# %0 = MIR in a comment\nV_MOV_B32 v0, v1", Language::Assembly),
        ] {
            assert_eq!(text(source.as_bytes()).unwrap().1, expected, "{source}");
        }
    }

    #[test]
    fn other_files_are_refused_by_kind() {
        for (source, kind) in [
            (&b"; ModuleID = 'k.cl'\ndefine void @f() {\n  %0 = add i32 1, 2"[..], "LLVM IR"),
            (b"// saxpy\n__kernel void f() {}", "source code"),
            (b"import triton\n", "source code"),
            (b"\xff\xfes\0_\0", "UTF-16"),
            (b" \r\n", "empty"),
            (b"; all one comment\rs_endpgm\r", "CR alone"),
            (b"\x1b[1ms_endpgm", "colour codes"),
        ] {
            let message = text(source).unwrap_err().to_string();
            assert!(message.contains(kind), "{message}");
        }
    }
}
