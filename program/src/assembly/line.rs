//! One line of assembly, and the pieces that it is cut into.

use std::borrow::Cow;

use crate::SyntaxError;

/// A line of the file, or one that a macro made from it.
#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    pub number: u32,
    pub text: Cow<'a, str>,
}

impl Line<'_> {
    /// The text without its comment and the space around it.
    pub fn code(&self) -> &str {
        self.text[..comment_start(&self.text).unwrap_or(self.text.len())].trim()
    }

    /// Where `part`, a slice of this line's text, starts in it.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }

    /// A mistake in `part`, a slice of this line's text.
    pub fn error(&self, part: &str, message: impl Into<String>) -> SyntaxError {
        let start = self.offset_of(part);
        SyntaxError::new(self.number, &self.text, start..start + part.len(), message)
    }

    /// Turns `/* */` comments into spaces. `open` says whether one runs on from the line before.
    pub fn blank_block_comments(&mut self, open: &mut bool) {
        if !*open && !self.text.contains("/*") {
            return;
        }
        let (mut kept, mut rest) = (String::new(), &*self.text);
        loop {
            if !*open {
                let start = comment_start(rest).filter(|&at| rest[at..].starts_with("/*"));
                let Some(start) = start else { break };
                kept.extend([&rest[..start], "  "]);
                rest = &rest[start + 2..];
            }
            let end = rest.find("*/").map(|at| at + 2);
            let (comment, after) = rest.split_at(end.unwrap_or(rest.len()));
            kept.extend(comment.chars().map(|_| ' '));
            (rest, *open) = (after, end.is_none());
            if *open {
                break;
            }
        }
        self.text = Cow::Owned(kept + rest);
    }
}

fn comment_start(text: &str) -> Option<usize> {
    if text.trim_start().starts_with('#') {
        return Some(0);
    }
    let starts_comment = |&(at, byte): &(usize, u8)| {
        byte == b';' || byte == b'/' && matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*'))
    };
    outside_literals(text).find(starts_comment).map(|(at, _)| at)
}

/// The bytes that are in no string or character literal, with their positions.
pub(super) fn outside_literals(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut end_of_literal = 0;
    text.bytes().enumerate().filter(move |&(at, byte)| {
        if at >= end_of_literal && matches!(byte, b'"' | b'\'') {
            end_of_literal = at + literal_length(&text[at..]);
        }
        at >= end_of_literal
    })
}

/// The length of the string or character literal that `text` starts with, or 0.
pub(super) fn literal_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'"', rest @ ..] => {
            let mut escaped = false;
            let end = rest.iter().position(|&byte| {
                let ends = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                ends
            });
            end.map_or(text.len(), |end| end + 2)
        }
        _ => 0,
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// The name, perhaps quoted, that `text` starts with, and what follows it.
pub(super) fn leading_name(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let plain = || text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()));
    let (name, rest) = quoted.unwrap_or_else(plain);
    (name, rest.trim_start())
}

/// The pieces between the commas that are outside strings and brackets.
pub(super) fn arguments(text: &str) -> Vec<&str> {
    if text.is_empty() {
        return Vec::new();
    }
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, byte) in outside_literals(text) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                pieces.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The bytes of a quoted string with C's escapes.
pub(super) fn string_bytes(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        bytes.push(if byte == b'\\' { escape(&mut rest)? } else { byte });
    }
    Some(bytes)
}

fn escape(rest: &mut &[u8]) -> Option<u8> {
    let (radix, most) = match *rest.first()? {
        b'0'..=b'7' => (8, 3),
        _ => match *rest.split_off_first()? {
            b'x' | b'X' => (16, usize::MAX),
            b'b' => return Some(8),
            b'f' => return Some(12),
            b'n' => return Some(b'\n'),
            b'r' => return Some(b'\r'),
            b't' => return Some(b'\t'),
            other => return matches!(other, b'"' | b'\\').then_some(other),
        },
    };
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, value) =
        digits.fold((0, 0u32), |(count, value), digit| (count + 1, (value * radix + digit) & 0xff));
    *rest = &rest[count..];
    (count > 0).then_some(value as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_end_the_code_unless_quoted() {
        let code = |text: &str| Line { number: 1, text: text.into() }.code().to_owned();
        assert_eq!(code("\ts_nop 0 ; ждать"), "s_nop 0");
        assert_eq!(code(r#".ascii "a;\"//" // b"#), r#".ascii "a;\"//""#);
        assert_eq!(code("  # 1 \"file.S\""), "");
    }

    #[test]
    fn block_comments_span_lines() {
        let mut open = false;
        let code = ["a /* b */ c /*/", "d", "*/ e ; /*", "f"].map(|text| {
            let mut line = Line { number: 1, text: text.into() };
            line.blank_block_comments(&mut open);
            line.code().to_owned()
        });
        assert_eq!(code, ["a         c", "", "e", "f"]);
    }

    #[test]
    fn strings_have_the_escapes_of_c() {
        assert_eq!(string_bytes(r#""a\n\0011\x41\\\"""#).unwrap(), b"a\n\x011A\\\"");
        assert_eq!(string_bytes(r#""\q""#), None);
    }
}
