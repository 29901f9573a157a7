//! How a binary breaks the rules of its format.

/// How a code object, or a file that holds some, breaks the rules of its format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// What the reader of ELF, COFF and archives found.
    #[error("{0}")]
    Format(String),
    /// An offload bundle or offload binary ends before its entries do.
    #[error("an offload bundle is cut short")]
    BundleCutShort,
    /// What the decompressor found.
    #[error("an offload bundle does not decompress: {0}")]
    Compression(String),
    /// What the reader of the metadata found.
    #[error("its kernel metadata is wrong: {0}")]
    Metadata(String),
    /// The section of this name shares addresses with another.
    #[error("section `{0}` overlaps another")]
    OverlappingSection(String),
    /// A symbol's name is not text.
    #[error("a symbol's name is not UTF-8")]
    SymbolName,
    /// The kernel of this name has no descriptor or no code where its symbol says.
    #[error("the descriptor of `{0}` leads to no code")]
    NoCode(String),
    /// There is no relocation of this number.
    #[error("relocation type {0} is unknown")]
    UnknownRelocation(u32),
    /// A relocation is for a place that is not loaded.
    #[error("a relocation points outside the code and data")]
    StrayRelocation,
    /// There are more relocations than the file has room for.
    #[error("its relocation sections overlap each other")]
    OverlappingRelocations,
    /// A branch cannot reach the symbol that it names.
    #[error("a branch is out of range")]
    BranchOutOfRange,
}
