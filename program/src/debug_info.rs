//! The line information of machine code, kept as it came until someone asks for a line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct DebugInfo {
    /// That of each code object that has any.
    pub dwarf: Vec<Arc<Dwarf>>,
    pub directives: Directives,
}

/// The debug sections of a code object, with their relocations applied.
#[derive(Debug)]
pub(crate) struct Dwarf {
    /// Where the code object was loaded.
    pub image: Range<u64>,
    /// What to take from a loaded address to get the one in the sections.
    pub shift: u64,
    pub sections: BTreeMap<String, Vec<u8>>,
}

/// The `.file` and `.loc` directives of an assembly file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Directives {
    pub files: BTreeMap<u32, String>,
    /// For each line with a `.loc`, the file's number and the line that it names.
    pub locations: BTreeMap<u32, (u32, u32)>,
}

impl Directives {
    /// `.file NUMBER ["FOLDER"] "NAME" [md5 SUM] [source "TEXT"]`
    pub fn file(&mut self, operands: &str) -> Option<()> {
        let mut pieces = operands.split('"');
        let (number, first) = (pieces.next()?.trim().parse().ok()?, pieces.next()?);
        let name = pieces.next().filter(|between| between.trim().is_empty()).and(pieces.next());
        self.files.insert(number, name.unwrap_or(first).to_owned());
        Some(())
    }

    /// `.loc FILE LINE ...`, on the line `at`.
    pub fn location(&mut self, at: u32, operands: &str) -> Option<()> {
        let mut numbers = operands.split_whitespace().map(|number| number.parse().ok());
        self.locations.insert(at, (numbers.next()??, numbers.next()??));
        Some(())
    }
}
