//! Why an input could not be read.

use std::ops::Range;

use wavefold_isa::Target;

use crate::choose::ChoiceError;
use crate::damage::Damage;
use crate::limits::Limit;
use crate::target_id::{TargetId, TargetIdError};

/// Why an input could not be read. Each message names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A mistake at a place in a text file.
    #[error(transparent)]
    Syntax(Box<SyntaxError>),
    /// The file does not say which GPU it is for, and neither did the caller.
    #[error("it does not say which GPU it is for; name one with --mcpu ({})", supported())]
    NoTarget,
    /// The file holds code for several GPUs, and the caller chose none.
    #[error("it holds code for several GPUs; choose one with --mcpu: {}", .0.join(", "))]
    SeveralTargets(Vec<String>),
    /// The file holds no code for the GPU that the caller asked for.
    #[error("it is for {}, not {asked}; change --mcpu or leave it out", .found.join(", "))]
    WrongTarget {
        /// What the file is for.
        found: Vec<String>,
        /// What the caller asked for.
        asked: Target,
    },
    /// The file sets a feature otherwise than the caller did.
    #[error("it is for {found}, not {asked}; change --mcpu or leave it out")]
    WrongFeatures {
        /// What the file is for.
        found: TargetId,
        /// What the caller asked for.
        asked: TargetId,
    },
    /// The target id that the file states is wrong.
    #[error("its target is wrong: {0}")]
    TargetId(#[from] TargetIdError),
    /// The file is for a GPU that is not modelled.
    #[error("it is for {0}{family}, which is not modelled; compile it for {targets}",
        family = if .0.starts_with("gfx1") { ", an RDNA-family GPU" } else { "" },
        targets = supported())]
    UnsupportedTarget(String),
    /// The file is LLVM IR, as text or bitcode.
    #[error(
        "it is LLVM IR, not machine code; compile it with `llc -mtriple=amdgcn-amd-amdhsa \
         -mcpu=...` first, adding `-stop-before=si-fold-operands` for MIR"
    )]
    LlvmIr,
    /// The file is a binary for the host, with no GPU code in it.
    #[error(
        "it is a host binary with no AMD GPU code in it; build it with `--offload-arch=...` \
         and without `-fgpu-rdc`, or give the code object itself"
    )]
    HostOnly,
    /// The file is of no kind that can be read.
    #[error("it is {0}; give MIR or assembly in UTF-8, a code object, or a HIP binary")]
    UnknownKind(&'static str),
    /// The assembler was given something else.
    #[error("it is {0}, not assembly")]
    NotAssembly(&'static str),
    /// The disassembler was given something else.
    #[error("it is no code object or HIP binary; add --raw if it is bare instruction bytes")]
    NotObject,
    /// The file is a code object of a version that is not read.
    #[error("it is a version {0} code object; versions 2 to 6 are read")]
    ObjectVersion(u8),
    /// The file is a code object or a bundle, but breaks the rules of its format.
    #[error("it is damaged: {0}")]
    Damaged(#[from] Damage),
    /// The file is valid, but uses a part of its format that is not read.
    #[error("it has {0}, which is not supported")]
    Unsupported(&'static str),
    /// Something is past one of the [`limits`](crate::limits).
    #[error("{0}")]
    TooLarge(Limit),
    /// The file is a library that is too large to be read whole, and no kernel of it was picked.
    #[error("read whole, {0}; {1}")]
    Library(Limit, ChoiceError),
    /// The file could not be read, or there was no memory for it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<SyntaxError> for ReadError {
    fn from(error: SyntaxError) -> ReadError {
        ReadError::Syntax(Box::new(error))
    }
}

#[doc(hidden)]
impl From<object::Error> for ReadError {
    fn from(error: object::Error) -> ReadError {
        Damage::Format(error.to_string()).into()
    }
}

fn supported() -> String {
    Target::ALL.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ")
}

/// A mistake at a place in a text file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {}: {message}", self.column())]
#[non_exhaustive]
pub struct SyntaxError {
    /// What is wrong, or what was expected.
    pub message: String,
    /// The line, from 1.
    pub line: u32,
    /// The text of that line.
    pub source_line: String,
    /// The bytes of `source_line` that are at fault.
    pub span: Range<usize>,
    /// A way out, such as a near match.
    pub help: Option<String>,
}

impl SyntaxError {
    /// A mistake in the bytes `span` of `source_line`, which is line number `line`.
    pub(crate) fn new(
        line: u32,
        source_line: &str,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> SyntaxError {
        let start = source_line.floor_char_boundary(span.start);
        let span = start..source_line.ceil_char_boundary(span.end).max(start);
        let source_line = source_line.to_owned();
        SyntaxError { message: message.into(), line, source_line, span, help: None }
    }

    /// The same, with a way out.
    pub(crate) fn with_help(self, help: impl Into<Option<String>>) -> SyntaxError {
        SyntaxError { help: help.into(), ..self }
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.source_line.char_indices().take_while(|&(at, _)| at < self.span.start).count() + 1
    }
}
