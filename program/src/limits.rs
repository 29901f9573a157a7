//! How large an input may be. Past a limit it is refused before the memory is taken.

use std::fmt;

/// The size of a MIR or assembly file, also after macros are expanded.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;
/// The size of a code object, an offload bundle or a host binary.
pub const MAX_BINARY_BYTES: u64 = 2 << 30;
/// The size of one offload bundle after decompression.
pub(crate) const MAX_DECOMPRESSED_BYTES: u64 = 512 << 20;
/// The code and data of a program, once loaded.
pub const MAX_IMAGE_BYTES: u64 = 256 << 20;
/// The machine instructions of a program.
pub const MAX_INSTRUCTIONS: usize = 2_000_000;
/// The arguments of a kernel, hidden ones included.
pub const MAX_ARGUMENT_BYTES: u64 = 1 << 20;
/// The depth of brackets, expressions, types and macros.
pub const MAX_NESTING: usize = 64;

/// The limit that an input is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`MAX_TEXT_BYTES`]
    Text,
    /// [`MAX_BINARY_BYTES`]
    Binary,
    /// The size of one bundle after decompression, or of all code objects for one GPU.
    Unpacked,
    /// [`MAX_IMAGE_BYTES`]
    Image,
    /// [`MAX_INSTRUCTIONS`]
    Instructions,
    /// [`MAX_INSTRUCTIONS`], as lines of MIR.
    Lines,
    /// [`MAX_ARGUMENT_BYTES`]
    Arguments,
    /// The depth of the types and constants in a MIR file's IR.
    Nesting,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, most, unit) = match self {
            Limit::Text => ("the size of the text", MAX_TEXT_BYTES >> 20, " MiB"),
            Limit::Binary => ("the size of the binary", MAX_BINARY_BYTES >> 20, " MiB"),
            Limit::Unpacked => ("the unpacked code", MAX_DECOMPRESSED_BYTES >> 20, " MiB"),
            Limit::Image => ("the size of the code and data", MAX_IMAGE_BYTES >> 20, " MiB"),
            Limit::Instructions => ("the number of instructions", MAX_INSTRUCTIONS as u64, ""),
            Limit::Lines => ("the length of the MIR", MAX_INSTRUCTIONS as u64, " lines"),
            Limit::Arguments => {
                ("the size of a kernel's arguments", MAX_ARGUMENT_BYTES >> 20, " MiB")
            }
            Limit::Nesting => ("the nesting of a type or constant", MAX_NESTING as u64, ""),
        };
        write!(f, "{what} is over the limit of {most}{unit}")
    }
}
