//! The Python literals that the header of a `.npy` file is made of.

use wavefold_program::limits::MAX_NESTING;

#[derive(Debug, PartialEq)]
pub(crate) enum Literal<'a> {
    /// A string, with its escapes as they were written.
    Text(&'a str),
    /// A number, `True`, `False` or `None`.
    Word(&'a str),
    Tuple(Vec<Literal<'a>>),
    List(Vec<Literal<'a>>),
    /// Keys and values in turn.
    Dict(Vec<Literal<'a>>),
}

impl<'a> Literal<'a> {
    pub fn parse(mut text: &'a str) -> Option<Literal<'a>> {
        Literal::next(&mut text, 0).filter(|_| text.trim().is_empty())
    }

    fn next(rest: &mut &'a str, depth: usize) -> Option<Literal<'a>> {
        *rest = rest.trim_start();
        match *rest.as_bytes().first()? {
            b'(' => Literal::items(rest, ')', depth).map(Literal::Tuple),
            b'[' => Literal::items(rest, ']', depth).map(Literal::List),
            b'{' => Literal::items(rest, '}', depth).map(Literal::Dict),
            quote @ (b'\'' | b'"') => {
                let mut is_escaped = false;
                let length = rest.bytes().skip(1).position(|byte| {
                    let ends = byte == quote && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    ends
                })?;
                let text = &rest[1..=length];
                *rest = &rest[length + 2..];
                Some(Literal::Text(text))
            }
            _ => {
                let is_in_word = |it: char| it.is_ascii_alphanumeric() || "+-.".contains(it);
                let length = rest.len() - rest.trim_start_matches(is_in_word).len();
                let word;
                (word, *rest) = rest.split_at(length);
                (length > 0).then_some(Literal::Word(word))
            }
        }
    }

    fn items(rest: &mut &'a str, close: char, depth: usize) -> Option<Vec<Literal<'a>>> {
        *rest = rest.get(1..).filter(|_| depth < MAX_NESTING)?;
        let mut items = Vec::new();
        loop {
            if let Some(after) = rest.trim_start().strip_prefix(close) {
                *rest = after;
                return Some(items);
            }
            items.push(Literal::next(rest, depth + 1)?);
            *rest = rest.trim_start();
            *rest = rest.strip_prefix([',', ':']).unwrap_or(rest);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Literal<'a>> {
        let Literal::Dict(items) = self else { return None };
        items.chunks_exact(2).find(|pair| pair[0] == Literal::Text(key)).map(|pair| &pair[1])
    }

    /// A tuple of lengths, or one length. Python 2 wrote an `L` after each.
    pub fn shape(&self) -> Option<Vec<u64>> {
        let length = |item: &Literal| match item {
            Literal::Word(word) => word.trim_end_matches('L').parse().ok(),
            _ => None,
        };
        match self {
            Literal::Tuple(items) | Literal::List(items) => items.iter().map(length).collect(),
            one => Some(vec![length(one)?]),
        }
    }
}
