//! Splits a MIR file into its IR module and its functions, and each of those into YAML sections.
//!
//! A YAML library would dedent the bodies and lose their columns, and refuses the tabs and the
//! uneven indentation of pasted text, so it sees only the sections that hold data.

use rustc_hash::FxHashSet;

use super::line::Line;
use crate::SyntaxError;
use crate::pasted_text::is_fence;

#[derive(Default)]
pub(super) struct File<'a> {
    /// The comments before the first document.
    pub comments: Vec<Line<'a>>,
    pub module: Option<Vec<Line<'a>>>,
    pub functions: Vec<Document<'a>>,
}

/// The YAML of one function.
#[derive(Default)]
pub(super) struct Document<'a> {
    pub sections: Vec<Section<'a>>,
}

/// A top-level key and its value.
pub(super) struct Section<'a> {
    pub key: &'a str,
    /// The key's own line comes first.
    pub lines: Vec<Line<'a>>,
}

impl<'a> Document<'a> {
    pub fn section(&self, key: &str) -> Option<&Section<'a>> {
        self.sections.iter().find(|section| section.key == key)
    }
}

impl<'a> Section<'a> {
    /// What follows the key on its line, up to any comment.
    pub fn value(&self) -> &'a str {
        let value = self.lines[0].text.split_once(':').map_or("", |(_, value)| value);
        value.split('#').next().unwrap_or(value).trim()
    }

    /// The lines of a value that is written as a block, after `|`.
    pub fn block(&self) -> Result<&[Line<'a>], SyntaxError> {
        match self.value().trim_matches(|c: char| c.is_ascii_digit() || "|+-'\"".contains(c)) {
            "" => Ok(&self.lines[1..]),
            _ => {
                Err(self.lines[0]
                    .error(self.value(), "expected `|`, and the code on the lines below"))
            }
        }
    }

    /// The section as YAML that starts in the first column and has no tabs.
    pub fn text(&self) -> String {
        dedent(&self.lines, indentation(self.lines[0].text), "").replace('\t', " ")
    }
}

const TAB_WIDTH: usize = 4;

pub(super) fn indentation(text: &str) -> usize {
    let blanks = text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.map(|byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum()
}

/// The lines with up to `columns` of indentation replaced by `prefix`.
pub(super) fn dedent(lines: &[Line<'_>], columns: usize, prefix: &str) -> String {
    let mut text = String::new();
    for line in lines {
        if !line.text.trim().is_empty() {
            text.push_str(prefix);
            text.extend(std::iter::repeat_n(' ', indentation(line.text).saturating_sub(columns)));
            text.push_str(line.text.trim());
        }
        text.push('\n');
    }
    text
}

/// The lines of a text, but for the fences of a Markdown code block.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let numbered = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    numbered.filter(|line| !is_fence(line.text))
}

/// The key that a line starts with.
fn key_of(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let (key, rest) = text.split_at(text.find(|c| !is_part(c))?);
    let value = rest.trim_start().strip_prefix(':')?;
    (!key.is_empty() && value.chars().next().is_none_or(char::is_whitespace)).then_some(key)
}

/// Whether the text is YAML, and not just the body of a function.
pub(super) fn is_yaml(text: &str) -> bool {
    lines(text).any(|line| {
        line.text.trim_start().starts_with("--- |")
            || matches!(key_of(line.text), Some("name" | "body"))
    })
}

pub(super) fn split(text: &str) -> Result<File<'_>, SyntaxError> {
    let mut lines = lines(text).peekable();
    let mut file = File::default();
    while let Some(comment) = lines.next_if(|line| is_blank_or_comment(line.text)) {
        file.comments.push(comment);
    }
    let margin = lines.peek().map_or(0, |line| indentation(line.text));
    let is_marker = |line: &Line<'_>| {
        let first_word = line.text.split_whitespace().next();
        indentation(line.text) <= margin && matches!(first_word, Some("---" | "..."))
    };
    let is_outer_comment = |line: &Line<'_>| {
        indentation(line.text) <= margin && line.text.trim_start().starts_with('#')
    };
    while lines.peek().is_some() {
        let marker = lines.next_if(is_marker);
        let content = std::iter::from_fn(|| lines.next_if(|line| !is_marker(line)));
        let content = content.filter(|line| !is_outer_comment(line));
        match marker {
            Some(marker) if opens_module(&marker)? => {
                if file.module.is_some() || !file.functions.is_empty() {
                    let message = "the IR module must be the file's first document";
                    return Err(marker.error(marker.text.trim(), message));
                }
                file.module = Some(module(content.collect(), margin)?);
            }
            _ => file.functions.extend(document(content)?),
        }
    }
    // Only a body that was pasted alone may go without a name.
    let is_alone = file.module.is_none() && file.functions.len() == 1;
    let lacks_name = |it: &&Document<'_>| {
        it.section("name").is_none() && !(is_alone && it.section("body").is_some())
    };
    match file.functions.iter().find(lacks_name).map(|document| &document.sections[0]) {
        Some(first) => {
            Err(first.lines[0].error(first.key, "this starts a function with no `name:`"))
        }
        None => Ok(file),
    }
}

/// Whether a line that starts with `---` or `...` is `--- |`. Nothing else may follow either.
fn opens_module(marker: &Line<'_>) -> Result<bool, SyntaxError> {
    let (start, rest) = marker.text.trim().split_at("---".len());
    let rest = rest.split('#').next().unwrap_or(rest).trim();
    match rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '-') {
        "|" if start == "---" => Ok(true),
        _ if rest.is_empty() => Ok(false),
        _ => Err(marker.error(rest, format!("expected the end of the line after `{start}`"))),
    }
}

/// The lines of the IR module, unless they run on into a function.
fn module(lines: Vec<Line<'_>>, margin: usize) -> Result<Vec<Line<'_>>, SyntaxError> {
    let mut code = lines.iter().filter(|line| !line.text.trim().is_empty()).peekable();
    let is_indented = code.peek().is_some_and(|first| indentation(first.text) > margin);
    // In IR, `body:` is a label.
    let is_outside = |line: &&Line<'_>| {
        let opens_body = key_of(line.text) == Some("body") && line.text.trim_end().ends_with('|');
        opens_body || is_indented && indentation(line.text) <= margin
    };
    match code.find(is_outside) {
        Some(line) => Err(line
            .error(line.text.trim(), "this is no part of the IR module")
            .with_help("indent the IR, and start each function with a line `---`".to_owned())),
        None => Ok(lines),
    }
}

fn document<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<Option<Document<'a>>, SyntaxError> {
    let mut sections: Vec<Section<'a>> = Vec::new();
    let (mut margin, mut body_is_indented) = (None, None);
    for line in lines {
        let in_body = sections.last().is_some_and(|section| section.key == "body");
        if !in_body && is_blank_or_comment(line.text) {
            continue;
        }
        let at_margin =
            indentation(line.text) <= *margin.get_or_insert_with(|| indentation(line.text));
        if in_body && !is_blank_or_comment(line.text) {
            body_is_indented.get_or_insert(!at_margin);
        }
        // A body that lost its indentation has lines that look like keys.
        let is_code = |key| {
            in_body && body_is_indented == Some(false) && matches!(key, "liveins" | "successors")
        };
        let key = key_of(line.text).filter(|&key| at_margin && !is_code(key));
        match (key, sections.last_mut()) {
            (Some(key), _) => sections.push(Section { key, lines: vec![line] }),
            (None, Some(section)) => section.lines.push(line),
            (None, None) => {
                return Err(line.error(line.text.trim(), "expected a key, such as `name:`"));
            }
        }
    }
    let mut keys = FxHashSet::default();
    if let Some(again) = sections.iter().find(|section| !keys.insert(section.key)) {
        let message = format!("this function already has a `{}`", again.key);
        let error = again.lines[0].error(again.key, message);
        return Err(error.with_help("start each function with a line `---`".to_owned()));
    }
    Ok((!sections.is_empty()).then_some(Document { sections }))
}

fn is_blank_or_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}
