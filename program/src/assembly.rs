//! Assembly files in LLVM's syntax.
//!
//! A file is assembled into a relocatable code object, as `llvm-mc` would. Reading it as a
//! program is then the job of the code-object reader.

mod amdgpu;
mod assembler;
mod condition;
mod data;
mod directive;
mod expand;
mod finish;
mod kernel;
mod kernel_code;
mod line;
mod macro_arguments;
mod objdump;
mod sections;
mod statement;
mod symbols;
mod target;
mod unit;

use wavefold_isa::Target;

use crate::content::{self, Language};
use crate::{Program, ReadError, ReadOptions, TargetId, object};
use assembler::{Assembler, Purpose};
use sections::Layout;
use unit::Unit;

/// Each pass settles where at least one more subsection starts.
const MAX_PASSES: usize = 32;

/// An assembled file.
#[derive(Debug)]
pub struct Assembled {
    id: TargetId,
    unit: Unit,
    source: object::Source,
}

/// Assembles a whole `.s` file or a bare run of instructions.
///
/// `options` must name the target unless the file has an `.amdgcn_target`.
pub fn assemble(file: &[u8], options: &ReadOptions) -> Result<Assembled, ReadError> {
    match content::text(file)? {
        (text, Language::Assembly) => assemble_text(&text, options, Purpose::Object),
        (_, Language::Mir) => Err(ReadError::NotAssembly("MIR, which llc compiles")),
    }
}

impl Assembled {
    /// The GPU that it is for.
    pub fn target(&self) -> Target {
        self.id.target
    }

    /// The relocatable ELF code object.
    pub fn code_object(&self) -> Result<Vec<u8>, ReadError> {
        Ok(self.unit.to_elf().map_err(|error| crate::Damage::Format(error.to_string()))?)
    }

    /// The bare bytes of the instructions.
    pub fn code(&self) -> Vec<u8> {
        self.code_sections().flat_map(|section| &section.bytes).copied().collect()
    }

    /// How many operands in [`Assembled::code`] are zero until a linker gives them an address.
    pub fn unlinked_operands(&self) -> usize {
        self.code_sections().map(|section| section.references.len()).sum()
    }

    fn code_sections(&self) -> impl Iterator<Item = &unit::Section> {
        self.unit.sections.iter().filter(|section| section.is_code())
    }
}

pub(crate) fn read(text: &str, options: &ReadOptions) -> Result<Program, ReadError> {
    let purpose = Purpose::Program { keep_illegal: options.keep_illegal };
    let assembled = assemble_text(text, options, purpose)?;
    object::read_assembled(&assembled.code_object()?, assembled.id, &assembled.source)
}

fn assemble_text(
    text: &str,
    options: &ReadOptions,
    purpose: Purpose,
) -> Result<Assembled, ReadError> {
    let unbundled = target::unbundle(text, options)?;
    let text = unbundled.as_deref().unwrap_or(text);
    let (id, os) = target::settle(text, options)?;
    let converted = objdump::is_listing(text).then(|| objdump::to_assembly(text, id.target));
    let mut layout = Layout::new();
    for _ in 0..MAX_PASSES {
        let mut assembler =
            Assembler::new(converted.as_deref().unwrap_or(text), id, purpose, layout);
        assembler.read_lines()?;
        match assembler.sections.corrected_layout() {
            Some(corrected) => layout = corrected,
            None => {
                let (unit, source) = assembler.finish(os)?;
                return Ok(Assembled { id, unit, source });
            }
        }
    }
    Err(ReadError::Unsupported("a long row of subsections whose sizes depend on their addresses"))
}
