//! The listing of `llvm-objdump -d`, turned into assembly line by line.
//!
//! An instruction's text counts, not the bytes in its comment, so that a listing can be edited.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use wavefold_isa::{Field, Inst, Opcode, Target, Traits};

/// One line of a listing.
enum Row<'a> {
    /// It names the file or a section.
    Heading,
    Symbol {
        address: u64,
        name: &'a str,
    },
    Instruction {
        text: &'a str,
        address: u64,
        bytes: Vec<u8>,
    },
    /// `...`, which stands for zeros.
    Gap,
    Other(&'a str),
}

pub(super) fn is_listing(text: &str) -> bool {
    let rows = text.lines().filter(|line| !line.contains("//")).map(Row::of);
    rows.into_iter().any(|row| matches!(row, Row::Heading | Row::Symbol { .. }))
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Row<'a> {
        let code = line.trim();
        let hexadecimal = |digits: &str| u64::from_str_radix(digits, 16).ok();
        let symbol = || {
            let (address, name) = code.strip_suffix(">:")?.split_once('<')?;
            let address = if address.is_empty() { 0 } else { hexadecimal(address.trim_end())? };
            Some(Row::Symbol { address, name })
        };
        let instruction = || {
            let (text, comment) = line.split_once("//")?;
            let (address, words) = comment.trim_start().split_once(':')?;
            let words = words.split_whitespace().map_while(hexadecimal);
            let bytes = words.flat_map(|word| (word as u32).to_le_bytes()).collect();
            Some(Row::Instruction { text: text.trim_end(), address: hexadecimal(address)?, bytes })
        };
        match code {
            "..." => Row::Gap,
            _ if code.starts_with([';', '#']) || code.starts_with("//") => Row::Other(line),
            _ if code.ends_with("file format elf64-amdgpu") => Row::Heading,
            _ if code.starts_with("Disassembly of section ") => Row::Heading,
            _ => instruction().or_else(symbol).unwrap_or(Row::Other(line)),
        }
    }

    fn address(&self) -> Option<u64> {
        match *self {
            Row::Symbol { address, .. } | Row::Instruction { address, .. } => Some(address),
            _ => None,
        }
    }
}

pub(super) fn to_assembly(listing: &str, target: Target) -> String {
    let rows: Vec<Row> = listing.lines().map(Row::of).collect();
    let mut assembly = String::with_capacity(listing.len());
    // Addresses start anew in each section.
    for (number, rows) in rows.chunk_by(|_, next| !matches!(next, Row::Heading)).enumerate() {
        Section::new(number, rows, target).write(&mut assembly);
    }
    assembly
}

struct Section<'r> {
    number: usize,
    rows: &'r [Row<'r>],
    target: Target,
    addresses: FxHashSet<u64>,
    /// Where branches lead, other than calls.
    entered: FxHashSet<u64>,
}

impl<'r> Section<'r> {
    fn new(number: usize, rows: &'r [Row<'r>], target: Target) -> Self {
        let (mut addresses, mut entered) = (FxHashSet::default(), FxHashSet::default());
        for row in rows {
            if let Row::Instruction { address, bytes, .. } = row {
                addresses.insert(*address);
                let inst = decoded(bytes, target).filter(|inst| !inst.opcode.has(Traits::CALL));
                let words = bytes.first_chunk().filter(|_| inst.as_ref().is_some_and(is_branch));
                entered
                    .extend(words.map(|&words| destination(*address, i16::from_le_bytes(words))));
            }
        }
        Section { number, rows, target, addresses, entered }
    }

    fn write(&self, out: &mut String) {
        // Whether the code so far runs on, and where it ends.
        let (mut runs_on, mut end) = (false, 0);
        for (index, row) in self.rows.iter().enumerate() {
            let line = match row {
                Row::Heading => String::new(),
                Row::Other(line) => (*line).to_owned(),
                Row::Gap => {
                    let next = self.rows[index..].iter().take(4).find_map(Row::address);
                    format!(".zero {}", next.map_or(0, |next| next.saturating_sub(end)))
                }
                &Row::Symbol { address, name } => {
                    // With `--symbolize-operands`, labels have no address.
                    let is_label = address == 0 && index > 2 || self.entered.contains(&address);
                    match (runs_on || is_label) && end != 0 {
                        true => format!("\"{name}\":"),
                        false => format!("\"{name}\": .type \"{name}\",@function"),
                    }
                }
                Row::Instruction { text, address, bytes } => {
                    end = address.saturating_add(bytes.len() as u64);
                    if text.trim() == "s_nop 0" && !runs_on && !self.entered.contains(address) {
                        // As data it counts as the padding that it is.
                        format!(".L{}_{address:x}: .long 0xbf800000", self.number)
                    } else {
                        let inst = decoded(bytes, self.target);
                        runs_on =
                            !inst.as_ref().is_some_and(|it| it.opcode.has(Traits::NO_FALLTHROUGH));
                        let text = self.instruction(text, *address, inst.as_ref());
                        format!(".L{}_{address:x}: {}", self.number, text.trim())
                    }
                }
            };
            writeln!(out, "{line}").expect("a string takes any text");
        }
    }

    /// A branch gets a label, so that it still holds if the size of an instruction changes.
    fn instruction(&self, text: &str, address: u64, listed: Option<&Inst>) -> String {
        let parse =
            |text: &str| Some(wavefold_isa::parse(text, self.target, &mut |_| None).ok()?.inst);
        let is_plain = |inst: &Inst| {
            !is_branch(inst) && !matches!(inst.opcode, Opcode::S_ADD_U32 | Opcode::S_ADDC_U32)
        };
        let Some(inst) = parse(text).filter(|inst| !is_plain(inst)) else { return text.to_owned() };
        if is_branch(&inst) {
            let (head, words) = text.rsplit_once([' ', '\t', ',']).unwrap_or_default();
            let to = words.parse::<i32>().ok().map(|words| destination(address, words as i16));
            let to = to.filter(|to| self.addresses.contains(to));
            return to
                .map_or_else(|| text.to_owned(), |to| format!("{head} .L{}_{to:x}", self.number));
        }
        // The distance after `s_getpc_b64` is a literal, which older versions list as a plain number.
        let exact = listed.map(|inst| inst.display(self.target).to_string());
        let exact = exact.filter(|exact| parse(&exact.replace("lit(", "(")) == Some(inst));
        exact.unwrap_or_else(|| text.to_owned())
    }
}

fn decoded(bytes: &[u8], target: Target) -> Option<Inst> {
    Some(wavefold_isa::decode(bytes, target).ok()?.0)
}

fn is_branch(inst: &Inst) -> bool {
    inst.opcode.info().srcs.iter().any(|slot| slot.field == Some(Field::Label))
}

fn destination(address: u64, words: i16) -> u64 {
    address.wrapping_add_signed(4 + 4 * i64::from(words))
}
