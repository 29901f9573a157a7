//! A position in a line of text.

use std::ops::Range;

use super::{ParseError, Symbols};
use crate::Target;

pub(super) struct Cursor<'a, 's> {
    pub text: &'a str,
    /// Never at white space.
    pub at: usize,
    pub target: Target,
    pub symbols: Symbols<'s>,
    /// How many brackets and operators are open.
    pub depth: u32,
    /// What [`is_pc_relative`](super::is_pc_relative) says of the expression that was read last.
    pub is_pc_relative: bool,
}

impl<'a, 's> Cursor<'a, 's> {
    pub fn new(text: &'a str, target: Target, symbols: Symbols<'s>) -> Self {
        let mut cursor = Cursor { text, at: 0, target, symbols, depth: 0, is_pc_relative: false };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past some bytes and the white space after them.
    pub fn advance(&mut self, bytes: usize) {
        self.at = self.text.len() - self.text[self.at + bytes..].trim_start().len();
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<(), ParseError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The name or number that starts here, which may be empty.
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$' | '@');
        &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// The word that starts here, if `then` comes after it.
    pub fn peek_word_before(&self, then: char) -> Option<&'a str> {
        let word = self.peek_word();
        let follows = self.rest()[word.len()..].trim_start().starts_with(then);
        (follows && !word.is_empty()).then_some(word)
    }

    /// Moves past `name(`.
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.peek_word_before('(') == Some(name) && self.eat(name) && self.eat("(")
    }

    /// The text between double quotes, which has no escapes.
    pub fn quoted(&mut self) -> Result<&'a str, ParseError> {
        let inner = self.rest().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (inner, _) = inner.ok_or_else(|| self.expected("text in double quotes"))?;
        self.advance(inner.len() + 2);
        Ok(inner)
    }

    /// From `start` to the end of what has been read.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.text[..self.at].trim_end().len().max(start)
    }

    pub fn error_since(&self, start: usize, message: impl Into<String>) -> ParseError {
        ParseError::new(self.since(start), message)
    }

    pub fn expected(&self, what: &str) -> ParseError {
        let length =
            self.peek_word().len().max(self.rest().chars().next().map_or(0, char::len_utf8));
        ParseError::new(self.at..self.at + length, format!("expected {what}"))
    }

    /// Reads one or more items with commas between them, and the bracket that closes them.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        self.expect(close)?;
        Ok(items)
    }
}
