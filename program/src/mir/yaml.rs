//! The values of a function's YAML, checked against their keys.

use saphyr::{LoadableYamlNode, Yaml};
use wavefold_isa::{Reg, Target};

use super::document::{Section, dedent, indentation};
use super::keys::{self, Keys, Kind};
use super::keywords::{is_physical_register, physical_register};
use super::line::Line;
use crate::SyntaxError;
use crate::limits::MAX_NESTING;

/// Checks a section, and visits its value or, if that is a list, each item.
pub(super) fn visit(
    section: &Section<'_>,
    target: Target,
    mut visit: impl FnMut(Node<'_>) -> Result<(), SyntaxError>,
) -> Result<(), SyntaxError> {
    let (key, first) = (section.key, section.lines[0]);
    let kind = keys::kind_of(keys::FUNCTION, key)
        .ok_or_else(|| unknown_key(&first, key, keys::FUNCTION))?;
    let mut visit_all = |node: Node<'_>| {
        node.check(key, kind, target)?;
        match kind {
            Kind::List(_) => node.items().try_for_each(&mut visit),
            _ => visit(node),
        }
    };
    let starts_item = |line: &Line<'_>| line.text.trim_start().starts_with('-');
    match section.lines.get(1) {
        // There may be a million items, so they are loaded one by one.
        Some(item) if starts_item(item) && section.value().is_empty() => {
            let margin = indentation(item.text);
            let mut items = section.lines[1..]
                .chunk_by(|_, next| !starts_item(next) || indentation(next.text) > margin);
            items.try_for_each(|lines| load(lines, &mut visit_all))
        }
        _ => load(&section.lines, |whole| match whole.entries().nth(1) {
            Some((other, _)) => Err(whole.error(other, "expected a key without quotes")),
            None => visit_all(whole.get(key)),
        }),
    }
}

/// `key` is a slice of the line.
fn unknown_key(line: &Line<'_>, key: &str, keys: Keys) -> SyntaxError {
    line.error(key, format!("MIR has no key `{key}` here")).with_help(keys::advice(keys, key))
}

fn load(
    lines: &[Line<'_>],
    visit: impl FnOnce(Node<'_>) -> Result<(), SyntaxError>,
) -> Result<(), SyntaxError> {
    let margin = indentation(lines[0].text);
    let text = dedent(lines, margin, "").replace('\t', " ");
    // Each level of nesting takes one of these, and the library recurses on each.
    if text.matches(['[', '{', ':', '-', '?']).count() > 16 * MAX_NESTING {
        return Err(lines[0].error(lines[0].text.trim(), "this value is too large"));
    }
    let documents = Yaml::load_from_str(&text).map_err(|error| {
        let line = lines[error.marker().line().clamp(1, lines.len()) - 1];
        let code = line.text.trim();
        let column = (error.marker().col() + margin).saturating_sub(indentation(line.text));
        let rest = &code[code.char_indices().nth(column).map_or(code.len(), |(at, _)| at)..];
        line.error(
            &rest[..rest.ceil_char_boundary(1)],
            format!("this is not valid YAML: {}", error.info()),
        )
    })?;
    match documents.as_slice() {
        [yaml] => visit(Node { yaml, lines }),
        _ => Err(lines[0].error(lines[0].text.trim(), "expected one value")),
    }
}

/// A YAML value, with the lines to blame for a mistake in it.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    yaml: &'a Yaml<'a>,
    lines: &'a [Line<'a>],
}

impl<'a> Node<'a> {
    fn check(self, key: &str, kind: Kind, target: Target) -> Result<(), SyntaxError> {
        let (yaml, text) = (self.yaml, self.as_text());
        let is_empty = yaml.is_null() || text == Some("");
        let is_register = |name: &str| {
            name.strip_prefix('$').is_some_and(|name| is_physical_register(name, target))
        };
        let (fits, what) = match kind {
            Kind::Any => (true, ""),
            Kind::Flag => (self.as_flag().is_some(), "`true` or `false`"),
            Kind::Number => (self.as_number().is_some(), "a number"),
            Kind::Text => (matches!(yaml, Yaml::Value(_)), "a single value"),
            Kind::Choice(words) if words.split(' ').any(|word| text == Some(word)) => (true, ""),
            Kind::Choice(words) => {
                return Err(self.expected(key, &format!("one of {}", words.replace(' ', ", "))));
            }
            Kind::Register => (is_empty || text.is_some_and(is_register), "a physical register"),
            Kind::List(item) => {
                self.items().try_for_each(|node| node.check(key, *item, target))?;
                (is_empty || yaml.is_sequence(), "a list")
            }
            Kind::Mapping(keys) => {
                for (key, node) in self.entries() {
                    let kind = keys::kind_of(keys, key).ok_or_else(|| {
                        let (line, key) = self.find(key);
                        unknown_key(line, key, keys)
                    })?;
                    node.check(key, kind, target)?;
                }
                (is_empty || yaml.is_mapping(), "keys with values")
            }
        };
        if fits { Ok(()) } else { Err(self.expected(key, what)) }
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        let entries = self.yaml.as_mapping().into_iter().flatten();
        entries.map(move |(key, yaml)| (key.as_str().unwrap_or("?"), Node { yaml, ..self }))
    }

    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        self.yaml.as_sequence().into_iter().flatten().map(move |yaml| Node { yaml, ..self })
    }

    pub fn get(self, key: &str) -> Node<'a> {
        let found = self.entries().find(|&(name, _)| name == key);
        found.map_or(Node { yaml: &Yaml::BadValue, ..self }, |(_, node)| node)
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.yaml.as_str()
    }

    /// llc takes the words of YAML 1.1, in quotes too.
    pub fn as_flag(self) -> Option<bool> {
        self.yaml.as_bool().or_else(|| match self.as_text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => Some(true),
            "false" | "no" | "n" | "off" => Some(false),
            _ => None,
        })
    }

    fn as_number(self) -> Option<i128> {
        // The size of a dead stack object is past the library's integers.
        let past_i64 = self.yaml.as_floating_point().filter(|&it| it >= i64::MAX as f64);
        let number = self.yaml.as_integer().map(i128::from).or(past_i64.map(|it| it as i128));
        number.or_else(|| self.as_text()?.parse().ok())
    }

    pub fn id(self) -> Result<u32, SyntaxError> {
        self.number("id")?.ok_or_else(|| self.expected("id", "a number"))
    }

    /// `None` if the key is absent.
    pub fn number<T: TryFrom<i128>>(self, key: &str) -> Result<Option<T>, SyntaxError> {
        let number = self.get(key).as_number().map(T::try_from).transpose();
        number.map_err(|_| self.expected(key, "a number of at most 32 bits"))
    }

    /// Empty if the key is absent.
    pub fn text(self, key: &str) -> &'a str {
        self.get(key).as_text().unwrap_or("")
    }

    pub fn register(self, key: &str, target: Target) -> Option<Reg> {
        physical_register(self.text(key).strip_prefix('$')?, target)?.reg()
    }

    /// Where a key is first written, or else the first line.
    fn find(self, key: &str) -> (&'a Line<'a>, &'a str) {
        let words = |line: &'a Line<'a>| {
            let words = line.text.split([' ', '\t', '{', ',', ':', '"', '\'']);
            words.map(move |word| (line, word))
        };
        let found = self.lines.iter().flat_map(words).find(|&(_, word)| word == key);
        found.unwrap_or((&self.lines[0], self.lines[0].text.trim()))
    }

    pub fn error(self, key: &str, message: impl Into<String>) -> SyntaxError {
        let (line, part) = self.find(key);
        line.error(part, message)
    }

    fn expected(self, key: &str, what: &str) -> SyntaxError {
        self.error(key, format!("expected {what} for `{key}`"))
    }
}
