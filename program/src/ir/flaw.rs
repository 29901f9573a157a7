//! Mistakes in the IR that would make its reader pass over a part of it.

use super::tokens::{KEYWORDS, Token};

/// A text is the slice of the module that starts the entity at fault.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw<'a> {
    NoDefinition(&'a str),
    Unclosed(&'a str),
    TooDeep,
}

impl<'a> Flaw<'a> {
    pub(super) fn of(entity: &[Token<'a>]) -> Option<Flaw<'a>> {
        let start = entity.iter().find_map(|token| match *token {
            Token::Word(text) | Token::Quoted(text) | Token::Named(_, text) => Some(text),
            Token::Punct(_) => None,
        })?;
        let is_definition = match entity {
            [Token::Word(word), ..] => KEYWORDS.contains(word),
            // `^0 = ...` is a summary for ThinLTO.
            [Token::Named(..), Token::Punct('='), ..] | [Token::Punct('^'), ..] => true,
            _ => false,
        };
        let count = |brackets: &str| {
            let is_one = |it: &&Token<'_>| matches!(it, Token::Punct(c) if brackets.contains(*c));
            entity.iter().filter(is_one).count()
        };
        match is_definition {
            false => Some(Flaw::NoDefinition(start)),
            true => (count("([{") != count(")]}")).then_some(Flaw::Unclosed(start)),
        }
    }
}
