//! The grammar of what follows an instruction's operands.
//!
//! It is kept as text, so nothing else may hide in it, such as the next instruction.

use super::line::{Line, item_length, unquoted};
use crate::SyntaxError;

/// Words that end the operands and start the annotation.
pub(super) const KEYWORDS: [&str; 9] = [
    "debug-location",
    "debug-instr-number",
    "pre-instr-symbol",
    "post-instr-symbol",
    "heap-alloc-marker",
    "pcsections",
    "mmra",
    "cfi-type",
    "deactivation-symbol",
];

const MEMORY_FLAGS: [&str; 4] = ["volatile", "non-temporal", "dereferenceable", "invariant"];

/// `text` is a slice of the line.
pub(super) fn check(line: Line<'_>, mut text: &str) -> Result<(), SyntaxError> {
    let mut in_memory_operands = false;
    while !text.is_empty() {
        if let Some(rest) = text.strip_prefix("::").filter(|_| !in_memory_operands) {
            (text, in_memory_operands) = (rest.trim_start(), true);
        }
        let (item, rest) = text.split_at(item_length(text));
        match item.trim_end() {
            "" => return Err(line.error(text, "expected the end of the instruction")),
            item if in_memory_operands => memory_operand(line, item)?,
            item => keyword_and_value(line, item)?,
        }
        text = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    Ok(())
}

fn keyword_and_value(line: Line<'_>, item: &str) -> Result<(), SyntaxError> {
    match item.split_once(char::is_whitespace) {
        Some((keyword, value)) if KEYWORDS.contains(&keyword) => {
            one_piece(line, value.trim_start().trim_start_matches("distinct "))
        }
        _ => Err(line.error(item, "expected a debug location, or `::` and memory operands")),
    }
}

fn memory_operand(line: Line<'_>, item: &str) -> Result<(), SyntaxError> {
    one_piece(line, item)?;
    let inside = item.strip_prefix('(').filter(|_| item.ends_with(')'));
    let inside = inside.ok_or_else(|| line.error(item, "expected a memory operand in brackets"))?;
    let is_flag = |word: &str| MEMORY_FLAGS.contains(&word) || word.starts_with('"');
    match inside.split([' ', '\t', '(']).find(|word| !word.is_empty() && !is_flag(word)) {
        Some("load" | "store") => Ok(()),
        other => Err(line.error(other.unwrap_or(item), "expected a flag, `load` or `store`")),
    }
}

/// Its brackets must close, and it may have spaces only within them.
fn one_piece(line: Line<'_>, text: &str) -> Result<(), SyntaxError> {
    let mut depth = 0_usize;
    for (at, byte) in unquoted(text) {
        match byte {
            b'(' | b'<' | b'{' => depth += 1,
            b')' | b'>' | b'}' => depth = depth.saturating_sub(1),
            b' ' | b'\t' if depth == 0 => {
                return Err(line.error(text[at..].trim(), "expected `,` or the end of the line"));
            }
            _ => {}
        }
    }
    if depth == 0 { Ok(()) } else { Err(line.error(text, "a bracket is not closed")) }
}
