//! LLVM's machine IR, as LLVM 13 to 22 print it and as people write and paste it.
//!
//! An instruction that is well-formed but not understood becomes [`Opcode::OPAQUE`], which spoils
//! only its own function and is written back as it was read.
//!
//! ```
//! use wavefold_isa::Target;
//! use wavefold_program::mir;
//!
//! let body = "%0:vgpr_32 = V_MOV_B32_e32 7, implicit $exec\nS_ENDPGM 0, implicit %0";
//! let program = mir::read(body, Some(Target::Gfx900))?;
//! assert_eq!(program.functions[0].insts().count(), 2);
//! assert!(mir::write(&program).contains("  bb.0:\n    %0:vgpr_32 = V_MOV_B32_e32 7,"));
//! # Ok::<(), wavefold_program::ReadError>(())
//! ```
//!
//! [`Opcode::OPAQUE`]: wavefold_isa::Opcode::OPAQUE

mod alias;
mod body;
mod document;
mod header;
mod inline_asm;
mod instruction;
mod ir;
mod keywords;
mod line;
mod memory_operand;
mod module;
mod pasted;
mod print;
mod register_mask;
mod renaming;
mod scanner;
mod source;
mod syntax;
mod virtuals;
mod write;

use rustc_hash::FxHashSet;
use wavefold_isa::Target;

pub use self::alias::AliasAnalysis;
use self::document::{Document, Section, dedent, indentation};
use self::header::Header;
pub use self::instruction::broken_rule;
use self::ir::Module;
pub use self::ir::{
    Extension, IntegerRange, IrFunction, IrModule, IrParameter, MemoryEffects, MetadataId,
};
pub use self::memory_operand::{AtomicOrdering, MemoryOperand, PointerInfo};
pub use self::module::processor_of_triple;
pub use self::print::instruction_text;
pub use self::register_mask::PreservedByCall;
pub use self::renaming::Renaming;
pub(crate) use self::source::{BlockSource, FileSource, FunctionSource};
pub use self::write::write;
use crate::limits::MAX_INSTRUCTIONS;
use crate::read::settle_target;
use crate::{Function, Program, ProgramKind, ReadError};

/// The name of a function that was pasted without one.
const UNNAMED: &str = "function";

/// Reads a MIR file, a bare function body, or the dump of `-print-after`.
///
/// `target` is needed where the text names no GPU, and must agree where it does.
pub fn read(text: &str, target: Option<Target>) -> Result<Program, ReadError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.contains('\r') {
        return read(&text.replace("\r\n", "\n").replace('\r', "\n"), target);
    }
    if text.len() > MAX_INSTRUCTIONS && text.lines().nth(MAX_INSTRUCTIONS).is_some() {
        return Err(ReadError::TooLarge {
            what: "the length of the MIR",
            limit: format!("{MAX_INSTRUCTIONS} lines"),
        });
    }
    if document::is_yaml(text) { read_yaml(text, target) } else { read_pasted(text, target) }
}

fn read_pasted(text: &str, target: Option<Target>) -> Result<Program, ReadError> {
    let mut program = Program::new(settle_target(None, target)?, ProgramKind::Mir);
    for (header, lines) in pasted::split(text)? {
        let mut function = body::read(&header, &lines, program.target, None)?;
        function.source.lacks_live_ins =
            function.blocks.iter().all(|block| block.live_ins.is_empty());
        program.functions.push(function);
    }
    Ok(program)
}

fn read_yaml(text: &str, target: Option<Target>) -> Result<Program, ReadError> {
    let file = document::split(text)?;
    let comments = dedent(&file.comments, usize::MAX, "");
    let module_text = file.module.map(|lines| {
        let first = lines.iter().find(|line| !line.text.trim().is_empty());
        dedent(&lines, first.map_or(0, |line| indentation(line.text)), "  ")
    });
    let module = Module::parse(module_text.as_deref().unwrap_or(""));
    let mut program = Program::new(module::target(&module, &comments, target)?, ProgramKind::Mir);
    program.globals = module::globals(&module)?;
    let mut names = FxHashSet::default();
    for document in &file.functions {
        let function = read_function(document, &module, program.target)?;
        if !names.insert(function.name.clone()) {
            let line = document.section("name").unwrap_or(&document.sections[0]).lines[0];
            return Err(line
                .error(line.text.trim(), "an earlier function has the same name")
                .into());
        }
        program.functions.push(function);
    }
    program.source.comments = comments;
    program.source.module = module_text.as_deref().map(Into::into);
    Ok(program)
}

fn read_function(
    document: &Document<'_>,
    module: &Module<'_>,
    target: Target,
) -> Result<Function, ReadError> {
    let header = Header::parse(document, target)?;
    let signature = header.name.as_ref().and_then(|name| module.functions.get(name));
    let other_processor = signature
        .and_then(module::processor)
        .filter(|name| settle_target(Some(name), Some(target)).is_err());
    let unmodelled =
        other_processor.map(|name| format!("this function is for {name}, not {target}"));
    let lines = document.section("body").map_or(Ok(&[][..]), Section::block)?;
    let mut function = body::read(&header, lines, target, unmodelled)?;
    let live_ins = function.blocks.first().map_or(&[][..], |entry| &entry.live_ins);
    if let Some((kernel, registers)) =
        signature.and_then(|signature| module::kernel(module, signature, &header, live_ins))
    {
        (function.kernel, function.entry_registers) = (Some(kernel), registers);
    }
    let kept = document
        .sections
        .iter()
        .filter(|section| !matches!(section.key, "name" | "registers" | "body"));
    function.source.sections =
        Some(kept.map(|section| (section.key.to_owned(), section.text())).collect());
    Ok(function)
}
