//! Commands for a user to paste into a POSIX shell.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::files::STANDARD_INPUT;

/// The words as one line with no control characters, whatever bytes they hold.
pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// The path in a form that no program takes for an option.
pub fn as_operand(path: &Path) -> PathBuf {
    let looks_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if looks_like_option && path != STANDARD_INPUT {
        Path::new(".").join(path)
    } else {
        path.into()
    }
}

fn quoted(word: &OsStr) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-+_,=./:".contains(it);
    let is_printable = |it: char| it.is_alphanumeric() || it.is_ascii() && !it.is_control();
    match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if text.chars().all(is_printable) => {
            format!("'{}'", text.replace('\'', "'\\''"))
        }
        _ => {
            let escape = |&byte: &u8| match char::from(byte) {
                plain if is_plain(plain) && plain != '-' => plain.to_string(),
                _ => format!("\\{byte:03o}"),
            };
            let escaped: String = word.as_encoded_bytes().iter().map(escape).collect();
            format!("\"$(printf '{escaped}')\"")
        }
    }
}
