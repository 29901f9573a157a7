//! An instruction, as reports name it.

use serde::Serialize;

/// An instruction and its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// The instruction, in the syntax of its input.
    pub text: String,
    /// The name of its opcode, in the table's spelling.
    pub opcode: &'static str,
    /// Its line in a text file, from 1.
    pub line: Option<u32>,
    /// Its address in a code object.
    pub address: Option<u64>,
}
