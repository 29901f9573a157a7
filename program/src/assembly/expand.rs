//! The stream of lines, with macros and repetitions expanded.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::line::{Line, is_name_character, leading_name};
use super::macro_arguments::{self, Parameter};
use crate::SyntaxError;
use crate::limits::{MAX_NESTING, MAX_TEXT_BYTES};

/// What an expanded line costs besides its text, so that empty ones count too.
const LINE_COST: u64 = 16;

pub(super) struct Lines<'a> {
    file: std::iter::Zip<std::ops::RangeFrom<u32>, std::str::Lines<'a>>,
    in_comment: bool,
    expansions: Vec<Expansion<'a>>,
    macros: FxHashMap<String, Rc<Macro<'a>>>,
    /// How many macros have been called, which `\@` stands for.
    calls: u32,
    /// `.altmacro` is in force.
    pub is_alternate: bool,
    expanded_bytes: u64,
}

pub(super) struct Macro<'a> {
    pub parameters: Vec<Parameter>,
    body: Rc<[Line<'a>]>,
    calls: Cell<u64>,
}

/// A body being read, once for each round.
#[derive(Default)]
struct Expansion<'a> {
    body: Rc<[Line<'a>]>,
    next: usize,
    round: u64,
    rounds: u64,
    /// What each `\name` stands for, by round.
    values: FxHashMap<String, Vec<String>>,
    /// How often the body was expanded before. With the round, `\+` stands for it.
    earlier_rounds: u64,
    /// What `\@` stands for, if anything.
    calls: Option<u32>,
    /// Names stand for their values without a backslash too.
    is_alternate: bool,
    /// How many `.if`s were open when it began.
    open_conditions: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Lines {
            file: (1..).zip(text.lines()),
            in_comment: false,
            expansions: Vec::new(),
            macros: FxHashMap::default(),
            calls: 0,
            is_alternate: false,
            expanded_bytes: 0,
        }
    }

    pub fn next(&mut self) -> Result<Option<Line<'a>>, SyntaxError> {
        let mut line = self.next_verbatim()?;
        if let Some(line) = &mut line {
            line.blank_block_comments(&mut self.in_comment);
        }
        Ok(line)
    }

    /// The next line with its comments, for text that is not assembly.
    pub fn next_verbatim(&mut self) -> Result<Option<Line<'a>>, SyntaxError> {
        while let Some(expansion) = self.expansions.last_mut() {
            if expansion.next == expansion.body.len() {
                (expansion.next, expansion.round) = (0, expansion.round + 1);
            }
            if expansion.round >= expansion.rounds || expansion.body.is_empty() {
                self.expansions.pop();
                continue;
            }
            let pattern = &expansion.body[expansion.next];
            expansion.next += 1;
            let room = MAX_TEXT_BYTES.saturating_sub(self.expanded_bytes);
            let line = expansion.substitute(pattern, room).ok_or_else(|| {
                let limit = MAX_TEXT_BYTES >> 20;
                pattern
                    .error(pattern.code(), format!("macros expand past the limit of {limit} MiB"))
            })?;
            self.expanded_bytes += pattern.text.len().max(line.text.len()) as u64 + LINE_COST;
            return Ok(Some(line));
        }
        Ok(self.file.next().map(|(number, text)| Line { number, text: text.into() }))
    }

    /// `.end`
    pub fn end(&mut self) {
        self.expansions.clear();
        self.file = (1..).zip("".lines());
    }

    /// `.macro`
    pub fn define(&mut self, line: &Line, header: &str) -> Result<(), SyntaxError> {
        let (name, parameters) = leading_name(header);
        if name.is_empty() || self.macros.contains_key(name) {
            return Err(line.error(header, "expected the name of a new macro"));
        }
        let parameters = macro_arguments::parameters(line, parameters)?;
        let body = self.body(line, &[".macro"], &[".endm", ".endmacro"])?;
        self.macros.insert(name.to_owned(), Rc::new(Macro { parameters, body, calls: 0.into() }));
        Ok(())
    }

    /// `.purgem`
    pub fn forget(&mut self, line: &Line, name: &str) -> Result<(), SyntaxError> {
        self.macros.remove(name).map(drop).ok_or_else(|| line.error(name, "there is no such macro"))
    }

    pub fn macro_named(&self, name: &str) -> Option<Rc<Macro<'a>>> {
        self.macros.get(name).cloned()
    }

    /// Expands a macro, with a value for each of its parameters.
    pub fn call(
        &mut self,
        line: &Line,
        called: &Macro<'a>,
        values: Vec<String>,
        open_conditions: usize,
    ) -> Result<(), SyntaxError> {
        let named = || called.parameters.iter().map(|parameter| &parameter.name);
        self.expanded_bytes +=
            named().map(String::len).chain(values.iter().map(String::len)).sum::<usize>() as u64;
        let expansion = Expansion {
            body: called.body.clone(),
            rounds: 1,
            values: named().cloned().zip(values.into_iter().map(|value| vec![value])).collect(),
            earlier_rounds: called.calls.replace(called.calls.get() + 1),
            calls: Some(self.calls),
            open_conditions,
            ..Expansion::default()
        };
        self.calls += 1;
        self.push(line, expansion)
    }

    /// `.exitm`. Returns how many `.if`s stay open, or `None` if nothing is being expanded.
    pub fn leave(&mut self) -> Option<usize> {
        Some(self.expansions.pop()?.open_conditions)
    }

    /// `.rept`
    pub fn repeat(
        &mut self,
        line: &Line,
        rounds: u64,
        open_conditions: usize,
    ) -> Result<(), SyntaxError> {
        let body = self.loop_body(line)?;
        self.push(line, Expansion { body, rounds, open_conditions, ..Expansion::default() })
    }

    /// `.irp` and `.irpc`
    pub fn repeat_over(
        &mut self,
        line: &Line,
        name: &str,
        values: Vec<String>,
        open_conditions: usize,
    ) -> Result<(), SyntaxError> {
        let expansion = Expansion {
            body: self.loop_body(line)?,
            rounds: values.len() as u64,
            values: [(name.to_owned(), values)].into_iter().collect(),
            calls: Some(self.calls),
            open_conditions,
            ..Expansion::default()
        };
        self.push(line, expansion)
    }

    fn loop_body(&mut self, opening: &Line) -> Result<Rc<[Line<'a>]>, SyntaxError> {
        self.body(opening, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])
    }

    /// The lines up to the end that matches `opening`.
    fn body(
        &mut self,
        opening: &Line,
        starts: &[&str],
        ends: &[&str],
    ) -> Result<Rc<[Line<'a>]>, SyntaxError> {
        let (mut body, mut depth) = (Vec::new(), 0);
        while let Some(line) = self.next()? {
            let directive = leading_name(line.code()).0;
            let is_among =
                |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(directive));
            depth += i32::from(is_among(starts)) - i32::from(is_among(ends));
            if depth < 0 {
                return Ok(body.into());
            }
            if !line.code().is_empty() {
                body.push(line);
            }
        }
        Err(opening.error(opening.code(), format!("this has no `{}`", ends[0])))
    }

    fn push(&mut self, line: &Line, expansion: Expansion<'a>) -> Result<(), SyntaxError> {
        if self.expansions.len() >= MAX_NESTING {
            return Err(line.error(line.code(), format!("macros nest over {MAX_NESTING} deep")));
        }
        self.expansions.push(Expansion { is_alternate: self.is_alternate, ..expansion });
        Ok(())
    }
}

impl<'a> Expansion<'a> {
    /// The line with each parameter replaced, unless that takes over `room` bytes.
    fn substitute(&self, pattern: &Line<'a>, room: u64) -> Option<Line<'a>> {
        if !self.is_alternate && !pattern.text.contains('\\') {
            return (room > 0).then(|| pattern.clone());
        }
        let (mut text, mut rest) = (String::new(), &*pattern.text);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = self.replace_first(rest);
            text.push_str(&piece);
            if text.len() as u64 > room {
                return None;
            }
        }
        Some(Line { number: pattern.number, text: Cow::Owned(text) })
    }

    /// What the first word or character of `text` becomes, and the text after it.
    fn replace_first<'t>(&'t self, text: &'t str) -> (Cow<'t, str>, &'t str) {
        if let Some((rest, calls)) = text.strip_prefix("\\@").zip(self.calls) {
            return (calls.to_string().into(), rest);
        }
        if let Some(rest) = text.strip_prefix("\\+") {
            return ((self.earlier_rounds + self.round).to_string().into(), rest);
        }
        if let Some(rest) = text.strip_prefix("\\()") {
            return ("".into(), rest);
        }
        let word = text.strip_prefix('\\').unwrap_or(text);
        let is_marked = word.len() < text.len();
        let (name, rest) =
            word.split_at(word.find(|c| !is_name_character(c)).unwrap_or(word.len()));
        // Under `.altmacro`, `&` joins a parameter to what follows.
        let joined = rest.strip_prefix('&').filter(|_| self.is_alternate).unwrap_or(rest);
        let values = self.values.get(name).filter(|_| is_marked || self.is_alternate);
        let written = &text[..text.len() - rest.len()];
        match values.and_then(|values| values.get(self.round as usize)) {
            Some(value) => (value.into(), joined),
            None if is_marked => (written.into(), joined),
            None => {
                let (written, rest) = text.split_at(text.ceil_char_boundary(written.len().max(1)));
                (written.into(), rest)
            }
        }
    }
}
