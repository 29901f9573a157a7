//! Cutting a function's machine code into blocks.

use wavefold_isa::{Arg, BlockId, Form, Inst, Opcode, Operand, Origin, TextId, Traits};

use super::code::{Decoded, pc_relative_address};
use super::image::Image;
use super::outline::Outline;
use crate::{Block, Function};

/// The function, unless its code is only the padding between two others.
pub(super) fn function(
    outline: &Outline,
    mut code: Vec<Decoded>,
    image: &Image,
) -> Option<Function> {
    if !outline.sized || code.last().is_some_and(|last| last.end() > outline.code.end) {
        trim_padding(&mut code);
        if code.is_empty() && outline.descriptor.is_none() {
            return None;
        }
    }
    mark_undefined_symbols(&mut code, image);
    // Code that it shares with an earlier kernel lies before its entry.
    let entry = Some(outline.code.start)
        .filter(|&entry| code.first().is_some_and(|first| first.address < entry));
    let mut starts = block_starts(&code, entry);
    let mut function = Function::new(&outline.name);
    let position = |address| code.partition_point(|decoded| decoded.address < address);
    let ends = starts.iter().skip(1).copied().chain([u64::MAX]).map(position);
    let mut first = 0;
    for end in ends {
        function.blocks.push(Block { insts: Vec::with_capacity(end - first), ..Block::default() });
        first = end;
    }
    let mut block = 0;
    if let Some(entry) = entry {
        starts.insert(0, 0);
        let to = Operand::Block(BlockId(starts.partition_point(|&start| start < entry) as u32));
        let insts = vec![Inst::new(Opcode::S_BRANCH, Form::Only, [], [to.into()])];
        function.blocks.insert(0, Block { insts, ..Block::default() });
    }
    for decoded in code {
        block += usize::from(starts.get(block + 1) == Some(&decoded.address));
        let inst = instruction(decoded, &starts, &mut function.texts);
        function.blocks[block].insts.push(inst);
    }
    Some(function)
}

fn trim_padding(code: &mut Vec<Decoded>) {
    let last = code.iter().rposition(|decoded| !decoded.is_padding());
    if last.is_none_or(|last| has(&code[last], Traits::NO_FALLTHROUGH)) {
        code.truncate(last.map_or(0, |last| last + 1));
    }
}

fn has(decoded: &Decoded, traits: Traits) -> bool {
    decoded.inst.as_ref().is_ok_and(|inst| inst.opcode.has(traits))
}

/// Only a run that reaches the use of an undefined symbol should fail.
fn mark_undefined_symbols(code: &mut [Decoded], image: &Image) {
    if image.undefined.is_empty() {
        return;
    }
    for index in 0..code.len() {
        let within = image.undefined.range(code[index].address..code[index].end()).next();
        let in_table = || image.undefined.get(&pc_relative_address(&code[index..])?);
        if let Some(name) = within.map(|(_, name)| name).or_else(in_table) {
            code[index].inst = Err(format!("it needs `{name}`, which this file does not define"));
        }
    }
}

/// The sorted addresses at which blocks start. The end of the code is one if a branch leads there.
fn block_starts(code: &[Decoded], entry: Option<u64>) -> Vec<u64> {
    let end = code.last().map(Decoded::end);
    let is_instruction =
        |address: &u64| code.binary_search_by_key(address, |it| it.address).is_ok();
    let mut starts = Vec::from_iter(entry);
    for (index, decoded) in code.iter().enumerate() {
        if index == 0 || has(&code[index - 1], Traits::BRANCH | Traits::NO_FALLTHROUGH) {
            starts.push(decoded.address);
        }
        let branch = decoded.branch().map(|(_, address)| address);
        starts.extend(branch.filter(|address| is_instruction(address) || Some(*address) == end));
        starts.extend(pc_relative_address(&code[index..]).filter(is_instruction));
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// A branch out of the function, or into the middle of an instruction, keeps its distance.
fn instruction(decoded: Decoded, starts: &[u64], texts: &mut Vec<String>) -> Inst {
    let origin = Origin { line: decoded.line, address: Some(decoded.address) };
    let branch = decoded.branch();
    let data = decoded.inst.is_err().then(|| decoded.as_data());
    let mut inst = decoded.inst.unwrap_or_else(|reason| {
        let sources = data.into_iter().chain([reason]).map(|text| {
            texts.push(text);
            Arg::from(Operand::Text(TextId(texts.len() as u32 - 1)))
        });
        Inst::new(Opcode::OPAQUE, Form::Only, [], sources)
    });
    if let Some((source, address)) = branch
        && let Ok(block) = starts.binary_search(&address)
    {
        inst.srcs[source].operand = Operand::Block(BlockId(block as u32));
    }
    inst.origin = origin;
    inst
}
