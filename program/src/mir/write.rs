//! Writing a MIR file that llc can go on compiling.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use wavefold_isa::{BlockId, InstFlags, Opcode, Reg, Target, VirtualId};

use super::body::successor_labels;
use super::header::MODE_KEYS;
use super::keywords::physical_name;
use super::print::{Printer, symbol_name};
use crate::analysis::{Cfg, DefUse};
use crate::{Block, Function, Mode, Program};

/// The text of a MIR file.
///
/// What was read and has no place in a [`Function`] is written back: the IR module, the other
/// YAML keys and the leading comments. For a function that was not read from YAML, the keys are
/// made from its mode and frame.
pub fn write(program: &Program) -> String {
    fmt::from_fn(|out| write_file(out, program)).to_string()
}

fn write_file(out: &mut Formatter<'_>, program: &Program) -> fmt::Result {
    out.write_str(&program.source.comments)?;
    match &program.source.module {
        Some(module) => write!(out, "--- |\n{module}...\n")?,
        None => write_stand_in_module(out, program)?,
    }
    let has_ir = program.source.module.is_some();
    program
        .functions
        .iter()
        .try_for_each(|function| write_function(out, function, program.target, has_ir))
}

/// llc makes up a module for a file without one, but only if the code mentions no symbols.
fn write_stand_in_module(out: &mut Formatter<'_>, program: &Program) -> fmt::Result {
    let mut symbols: BTreeSet<&str> = program
        .functions
        .iter()
        .flat_map(|function| &function.symbols)
        .map(|symbol| &*symbol.name)
        .collect();
    if symbols.is_empty() {
        return Ok(());
    }
    writeln!(out, "--- |")?;
    for function in &program.functions {
        symbols.remove(&*function.name);
        writeln!(out, "  define void @{}() {{ unreachable }}", symbol_name(&function.name))?;
    }
    for symbol in symbols {
        writeln!(out, "  @{} = external hidden addrspace(1) global i8", symbol_name(symbol))?;
    }
    writeln!(out, "...")
}

fn write_function(
    out: &mut Formatter<'_>,
    function: &Function,
    target: Target,
    has_ir: bool,
) -> fmt::Result {
    let def_use = DefUse::new(function);
    let labels = labels(function);
    let printer = Printer { function, target, file: Some((&def_use, &labels)), has_ir };
    let is_plain =
        function.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    match is_plain && function.name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        true => writeln!(out, "---\nname: {}", function.name)?,
        false => writeln!(out, "---\nname: '{}'", function.name.replace('\'', "''"))?,
    }
    match &function.source.sections {
        Some(sections) => write_kept_sections(out, function, sections)?,
        None => write_new_sections(out, function, target)?,
    }
    write_registers(out, &printer, &def_use)?;
    writeln!(out, "body: |")?;
    let cfg = Cfg::new(function);
    for (index, block) in function.blocks.iter().enumerate() {
        let suffix =
            if has_ir { &block.source.suffix } else { attributes_without_ir(&block.source.suffix) };
        writeln!(out, "{}  bb.{}{suffix}:", if index > 0 { "\n" } else { "" }, labels[index])?;
        write_successors(out, function, &cfg, BlockId(index as u32), &labels)?;
        write_live_ins(out, block, target)?;
        write_instructions(out, block, &printer)?;
    }
    writeln!(out, "...")
}

/// The number of each block: that with which it was read, or else one that is free.
fn labels(function: &Function) -> Vec<u64> {
    let read: BTreeSet<u64> =
        function.blocks.iter().filter_map(|block| block.source.label).map(u64::from).collect();
    let mut free = (0..).filter(|label| !read.contains(label));
    let mut taken = BTreeSet::new();
    let label = |block: &Block| {
        block
            .source
            .label
            .filter(|&label| taken.insert(label))
            .map(u64::from)
            .or_else(|| free.next())
    };
    function.blocks.iter().filter_map(label).collect()
}

fn attributes_without_ir(suffix: &str) -> &str {
    if suffix.contains("%ir-block") { "" } else { suffix.find(" (").map_or("", |at| &suffix[at..]) }
}

fn write_kept_sections(
    out: &mut Formatter<'_>,
    function: &Function,
    sections: &[(String, String)],
) -> fmt::Result {
    for (key, text) in sections {
        // llc refuses a claim that a pass has made untrue, and works it out if none is made.
        let is_stale = text.contains("true")
            && match key.as_str() {
                "noPhis" => function.insts().any(|(_, inst)| inst.opcode == Opcode::PHI),
                "noVRegs" => !function.virtuals.is_empty(),
                _ => false,
            };
        if !is_stale {
            out.write_str(text)?;
        }
    }
    Ok(())
}

fn write_new_sections(out: &mut Formatter<'_>, function: &Function, target: Target) -> fmt::Result {
    if !function.source.lacks_live_ins {
        writeln!(out, "tracksRegLiveness: true")?;
    }
    for (key, fixed) in [("fixedStack", true), ("stack", false)] {
        let objects = (0..)
            .zip(&function.frame.objects)
            .filter(|(_, object)| object.fixed_offset.is_some() == fixed);
        write_list(
            out,
            key,
            objects.map(|(index, object)| {
                let (id, offset) =
                    (function.source.stack_id(index), object.fixed_offset.unwrap_or(0));
                format!(
                    "id: {id}, offset: {offset}, size: {}, alignment: {}",
                    object.size,
                    object.alignment.max(1)
                )
            }),
        )?;
    }
    let frame = &function.frame;
    let mut info = String::new();
    for (key, reg, stand_in) in [
        ("scratchRSrcReg", frame.scratch_descriptor, Reg::PRIVATE_RSRC),
        ("frameOffsetReg", frame.frame_pointer, Reg::FRAME_POINTER),
        ("stackPtrOffsetReg", frame.stack_pointer, Reg::STACK_POINTER),
    ] {
        let chosen = reg.filter(|&reg| reg != stand_in);
        info.extend(
            chosen.map(|reg| format!("  {key}: '${}'\n", physical_name(reg.into(), target))),
        );
    }
    if function.mode != Mode::default() {
        info.push_str("  mode:\n");
        info.extend(
            MODE_KEYS.iter().map(|&(key, bit)| format!("    {key}: {}\n", function.mode.has(bit))),
        );
    }
    if info.is_empty() { Ok(()) } else { write!(out, "machineFunctionInfo:\n{info}") }
}

/// A key whose value is a list of mappings, unless that is empty.
fn write_list(
    out: &mut Formatter<'_>,
    key: &str,
    items: impl Iterator<Item = impl Display>,
) -> fmt::Result {
    for (index, item) in items.enumerate() {
        if index == 0 {
            writeln!(out, "{key}:")?;
        }
        writeln!(out, "  - {{ {item} }}")?;
    }
    Ok(())
}

/// Lists the registers that were listed, and those of which the body cannot say everything.
fn write_registers(
    out: &mut Formatter<'_>,
    printer: &Printer<'_>,
    def_use: &DefUse,
) -> fmt::Result {
    let function = printer.function;
    let exists = |id: &VirtualId| (id.0 as usize) < function.virtuals.len();
    let is_unused =
        |id: &VirtualId| def_use.definitions(*id).is_empty() && def_use.uses(*id).is_empty();
    let pinned = function.source.pinned.iter().copied().filter(exists).filter(is_unused);
    let hinted =
        function.hints.iter().flat_map(|(&id, hint)| [Some(id), hint.virtual_id]).flatten();
    let listed = function.source.listed.keys().copied().chain(pinned).chain(hinted).filter(exists);
    let numbered: BTreeMap<u64, VirtualId> =
        listed.filter_map(|id| Some((function.virtual_name(id).parse().ok()?, id))).collect();
    write_list(
        out,
        "registers",
        numbered.into_iter().map(|(number, id)| {
            fmt::from_fn(move |out| {
                write!(out, "id: {number}, class: {}", function.virtuals[id.0 as usize].name)?;
                match function.hints.get(&id).map(|hint| (hint, hint.virtual_id)) {
                    Some((_, Some(other))) => {
                        write!(out, ", preferred-register: '%{}'", function.virtual_name(other))?
                    }
                    Some((&hint, None)) => write!(
                        out,
                        ", preferred-register: '${}'",
                        physical_name(hint.into(), printer.target)
                    )?,
                    None => {}
                }
                let flags = function.source.listed.get(&id).filter(|flags| !flags.is_empty());
                flags.map_or(Ok(()), |flags| write!(out, ", flags: [ {} ]", flags.join(", ")))
            })
        }),
    )
}

/// Left out, the successors are those that llc finds from the instructions, as [`Cfg`] does.
fn write_successors(
    out: &mut Formatter<'_>,
    function: &Function,
    cfg: &Cfg,
    id: BlockId,
    labels: &[u64],
) -> fmt::Result {
    let block = &function.blocks[id.0 as usize];
    let list = match &block.source.successors {
        Some(read) if read.derived == successor_labels(function, cfg, id) => read.declared.clone(),
        _ if block.is_dead_end => {
            cfg.successors(id).iter().map(|to| format!("%bb.{}", labels[to.0 as usize])).collect()
        }
        _ => return Ok(()),
    };
    writeln!(out, "    successors:{}{}", if list.is_empty() { "" } else { " " }, list.join(", "))
}

fn write_live_ins(out: &mut Formatter<'_>, block: &Block, target: Target) -> fmt::Result {
    let (registers, written): (Vec<_>, Vec<_>) = block.source.live_ins.iter().cloned().unzip();
    let names: Vec<String> =
        match registers.iter().flatten().eq(&block.live_ins) && !written.is_empty() {
            true => written,
            false => block
                .live_ins
                .iter()
                .map(|&reg| format!("${}", physical_name(reg.into(), target)))
                .collect(),
        };
    if names.is_empty() { Ok(()) } else { writeln!(out, "    liveins: {}", names.join(", ")) }
}

fn write_instructions(
    out: &mut Formatter<'_>,
    block: &Block,
    printer: &Printer<'_>,
) -> fmt::Result {
    for bundle in block.insts.chunk_by(|_, next| next.flags.contains(InstFlags::BUNDLED)) {
        write!(out, "    {}", printer.line(&bundle[0]))?;
        if bundle.len() > 1 {
            writeln!(out, " {{")?;
            bundle[1..]
                .iter()
                .try_for_each(|inst| writeln!(out, "      {}", printer.line(inst)))?;
            write!(out, "    }}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
