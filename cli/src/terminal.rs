//! Text on its way to a terminal.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::AnsiColor;

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters written as JSON writes them. Lines and tabs stay.
pub fn escaped(text: &str) -> Cow<'_, str> {
    let needs_escape = |character| is_control(character) && !matches!(character, '\n' | '\t');
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        if needs_escape(character) {
            write!(safe, "\\u{:04x}", u32::from(character)).expect("a string takes any text");
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// A report, escaped, with each verdict that follows a name, as in `saxpy: same`, in its colour.
pub fn styled(report: &str) -> String {
    const COLOURS: [(&str, AnsiColor); 4] = [
        ("same", AnsiColor::Green),
        ("different", AnsiColor::Red),
        ("illegal", AnsiColor::Red),
        ("inconclusive", AnsiColor::Yellow),
    ];
    let colour = |line: &str| {
        let (name, rest) = line.split_once(": ").filter(|_| !line.starts_with(' '))?;
        let (verdict, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let style = COLOURS.iter().find(|entry| entry.0 == verdict)?.1.on_default().bold();
        Some(format!("{name}: {style}{verdict}{style:#}{rest}"))
    };
    let report = escaped(report);
    let lines = report.split_inclusive('\n');
    lines.map(|line| colour(line).map_or(Cow::from(line), Cow::from)).collect()
}

/// A line with `?` for each byte of a control character, so that offsets into it still hold.
pub fn masked(line: &str) -> String {
    let mask = |character: char| match is_control(character) && character != '\t' {
        true => "?".repeat(character.len_utf8()),
        false => character.to_string(),
    };
    line.chars().map(mask).collect()
}
