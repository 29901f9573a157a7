//! Undoing what web pages and word processors do to program text.

use std::borrow::Cow;

/// The text with its typographic spaces, dashes and quotes as they were typed, and without
/// characters that have no width. What stands between straight double quotes is left as it is.
pub fn plain_text(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let (mut quoted, mut escaped) = (false, false);
    let plain = text.chars().filter_map(|character| {
        quoted = character != '\n' && quoted != (character == '"' && !escaped);
        escaped = quoted && character == '\\' && !escaped;
        if quoted { Some(character) } else { as_typed(character) }
    });
    Cow::Owned(plain.collect())
}

fn as_typed(character: char) -> Option<char> {
    Some(match character {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => return None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        '\u{2028}' | '\u{2029}' => '\n',
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}'..='\u{201e}' => '"',
        other => other,
    })
}

/// Whether the line opens or closes a code block in Markdown.
pub(crate) fn is_fence(line: &str) -> bool {
    let language = line.trim().strip_prefix("```").map(|rest| rest.trim_start_matches('`').trim());
    language.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}

#[cfg(test)]
mod tests {
    use super::plain_text;

    #[test]
    fn only_what_is_outside_strings_is_changed() {
        let pasted =
            "\u{a0}.long\u{202f}\u{2212}1\u{200b} ; \"\n.ascii \"\\\"\u{a0}\", \u{201c}é\u{201d}";
        assert_eq!(plain_text(pasted), " .long -1 ; \"\n.ascii \"\\\"\u{a0}\", \"é\"");
    }
}
