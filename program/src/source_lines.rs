//! The lines of source that instructions were compiled from.

mod metadata;

use std::cell::OnceCell;
use std::fmt;

use rustc_hash::FxHashMap;
use wavefold_isa::Inst;

use crate::debug_info::Dwarf;
use crate::{Program, ProgramKind};

type Context<'p> =
    addr2line::Context<addr2line::gimli::EndianSlice<'p, addr2line::gimli::LittleEndian>>;

/// A line of a source file. It is shown as `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Looks lines up in a program's DWARF, `.loc` directives or debug locations, which it reads when
/// first asked. Damaged debug information gives no line.
pub struct SourceLines<'p> {
    program: &'p Program,
    contexts: OnceCell<Vec<OnceCell<Option<Context<'p>>>>>,
    nodes: OnceCell<FxHashMap<&'p str, &'p str>>,
}

impl<'p> SourceLines<'p> {
    /// The lines of this program.
    pub fn new(program: &'p Program) -> SourceLines<'p> {
        SourceLines { program, contexts: OnceCell::new(), nodes: OnceCell::new() }
    }

    /// The line of an instruction. If that is in another file than its function, such as a header,
    /// the line of each call that it was inlined at follows, up to the first in the function's file.
    pub fn of(&self, inst: &Inst) -> Vec<SourceLine> {
        let mut lines = match self.program.kind {
            ProgramKind::Mir => {
                let module = self.program.source.module.as_deref().unwrap_or("");
                metadata::lines(inst, self.nodes.get_or_init(|| metadata::nodes(module)))
            }
            ProgramKind::Assembly => self.by_directive(inst).into_iter().collect(),
            ProgramKind::CodeObject => self.by_address(inst).unwrap_or_default(),
        };
        // Line 0 stands for code that belongs to no one line.
        lines.retain(|it| it.line != 0);
        let in_own_file =
            lines.iter().position(|it| lines.last().is_some_and(|last| last.file == it.file));
        lines.truncate(in_own_file.map_or(0, |at| at + 1));
        lines
    }

    fn by_directive(&self, inst: &Inst) -> Option<SourceLine> {
        let directives = &self.program.debug_info.directives;
        let &(file, line) = directives.locations.range(..=inst.origin.line).next_back()?.1;
        Some(SourceLine { file: directives.files.get(&file)?.clone(), line })
    }

    fn by_address(&self, inst: &Inst) -> Option<Vec<SourceLine>> {
        let (all, address) = (&self.program.debug_info.dwarf, inst.origin.address?);
        let index = all.iter().position(|dwarf| dwarf.image.contains(&address))?;
        let contexts = self.contexts.get_or_init(|| all.iter().map(|_| OnceCell::new()).collect());
        let context = contexts[index].get_or_init(|| context(&all[index])).as_ref()?;
        let mut frames = context.find_frames(address - all[index].shift).skip_all_loads().ok()?;
        let locations = std::iter::from_fn(|| frames.next().ok()?).filter_map(|it| it.location);
        let lines =
            locations.filter_map(|it| Some(SourceLine { file: it.file?.into(), line: it.line? }));
        Some(lines.collect())
    }
}

fn context(dwarf: &Dwarf) -> Option<Context<'_>> {
    use addr2line::gimli::{self, EndianSlice, LittleEndian};
    let section = |id: gimli::SectionId| -> Result<_, gimli::Error> {
        let bytes = dwarf.sections.get(id.name()).map_or(&[][..], |bytes| bytes);
        Ok(EndianSlice::new(bytes, LittleEndian))
    };
    Context::from_dwarf(gimli::Dwarf::load(section).ok()?).ok()
}
