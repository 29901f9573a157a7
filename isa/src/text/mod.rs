//! One instruction's assembly text, in LLVM's syntax. `syntax` says what it has, for both directions.

mod constant;
mod cursor;
mod expression;
mod mnemonic;
mod named;
mod operands;
mod parse;
mod print;
mod register;
mod symbolic;
mod syntax;

use std::ops::Range;

pub use constant::float;
pub use expression::{expression, is_pc_relative};
pub use parse::{Parsed, parse};
pub use print::reassembles;
pub use register::parse_register;

/// Gives the value of a name in an expression, or `None` if it has none yet.
///
/// A name comes with its relocation, as in `table@rel32@lo`. `.`, `1f` and `1b` are names too.
pub type Symbols<'a> = &'a mut dyn FnMut(&str) -> Option<i64>;

/// Text that is not an instruction or an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParseError {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// What may have been meant.
    pub help: Option<String>,
}

impl ParseError {
    fn new(span: Range<usize>, message: impl Into<String>) -> ParseError {
        ParseError { span, message: message.into(), help: None }
    }

    fn suggesting(self, name: Option<&str>) -> ParseError {
        ParseError { help: name.map(|name| format!("did you mean `{name}`?")), ..self }
    }
}
