//! Machine code as text that `llvm-mc` assembles into the same bytes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use wavefold_isa::Target;

use super::code::{self, Decoded, pc_relative_address};
use super::image::Image;
use super::outline::{self, Names};
use super::{container, loader, offload};
use crate::choose::answers_to;
use crate::limits::MAX_INSTRUCTIONS;
use crate::{ReadError, ReadOptions};

/// The column at which the comment with an instruction's address starts.
const COMMENT_COLUMN: usize = 56;

/// Lists the code of a code object, bundle or host binary, with labels, a line at a time.
///
/// If `options` names a function, only that is listed. The count of those listed is returned.
pub fn disassemble(
    file: &[u8],
    options: &ReadOptions,
    out: &mut dyn FnMut(&str),
) -> Result<usize, ReadError> {
    if !offload::is_binary(file) {
        return Err(ReadError::NotObject);
    }
    let (target, objects) = container::code_objects(file, options)?;
    let mut listing = Listing { target, out, names: Names::default(), line: String::new() };
    listing.print(format_args!("\t.amdgcn_target \"amdgcn-amd-amdhsa--{target}\""));
    listing.print(format_args!("\t.text"));
    let mut listed = 0;
    for (number, object) in objects.iter().enumerate() {
        let image = loader::load(&object.bytes, 0)?;
        listed += listing.image(&image, number, options.function.as_deref())?;
    }
    Ok(listed)
}

/// Lists bare instruction bytes, a line at a time. Branches keep their distances.
pub fn disassemble_raw(code: &[u8], target: Target, out: &mut dyn FnMut(&str)) {
    for decoded in code::decode(code, 0, target) {
        match text(&decoded, target) {
            Ok(text) => out(&text),
            Err(remark) => {
                out(&format!("{} ; at {:#x}: {remark}", decoded.as_data(), decoded.address))
            }
        }
    }
}

struct Listing<'a> {
    target: Target,
    out: &'a mut dyn FnMut(&str),
    names: Names,
    line: String,
}

impl Listing<'_> {
    fn print(&mut self, line: fmt::Arguments) {
        self.line.clear();
        self.line.write_fmt(line).expect("a string takes any text");
        (self.out)(&self.line);
    }

    fn image(
        &mut self,
        image: &Image,
        number: usize,
        only: Option<&str>,
    ) -> Result<usize, ReadError> {
        let mut listed = 0;
        let mut outlines = outline::functions(image, &mut self.names)?;
        outlines.retain(|outline| only.is_none_or(|name| answers_to(&outline.name, name)));
        for sharing in outlines.chunk_by(|a, b| a.start == b.start) {
            let (section, range) = (sharing[0].section, sharing[0].start..sharing[0].code.end);
            let code = code::decode_range(section, range, self.target, MAX_INSTRUCTIONS)?;
            if !code.iter().all(Decoded::is_padding) {
                sharing
                    .iter()
                    .for_each(|it| self.function_label(&it.name, it.descriptor.is_some()));
                listed += sharing.len();
            }
            self.code(&code, image, number);
        }
        Ok(listed)
    }

    fn function_label(&mut self, name: &str, is_kernel: bool) {
        // Code with no symbol is named by its section, which is no name for a label.
        let name = quoted(name.strip_prefix('.').unwrap_or(name));
        self.print(format_args!("\n\t.type {name},@function"));
        self.print(format_args!("{name}:{}", if is_kernel { " ; kernel" } else { "" }));
    }

    fn code(&mut self, code: &[Decoded], image: &Image, number: usize) {
        let is_instruction =
            |address: &u64| code.binary_search_by_key(address, |it| it.address).is_ok();
        let targets = code.iter().filter_map(|it| Some(it.branch()?.1)).filter(is_instruction);
        let labels: BTreeMap<_, _> = targets.map(|at| (at, format!(".L{number}_{at:x}"))).collect();
        let mut rest = code;
        while let Some(first) = rest.first() {
            if let Some(label) = labels.get(&first.address) {
                self.print(format_args!("{label}:"));
            }
            let repeats =
                |it: &&Decoded| it.bytes == first.bytes && !labels.contains_key(&it.address);
            let run = 1 + if first.is_padding() {
                rest[1..].iter().take_while(repeats).count()
            } else {
                0
            };
            if run > 2 || first.is_padding() && first.inst.is_err() {
                let word = first.as_data().replace(".long ", "");
                self.print(format_args!("\t.fill {run}, 4, {word}"));
                rest = &rest[run..];
            } else {
                self.instruction(rest, &labels, image);
                rest = &rest[1..];
            }
        }
    }

    /// Prints the first of `code`.
    fn instruction(&mut self, code: &[Decoded], labels: &BTreeMap<u64, String>, image: &Image) {
        let decoded = &code[0];
        let label = decoded.branch().and_then(|(_, address)| labels.get(&address));
        let (text, mut remark) = match (text(decoded, self.target), label) {
            // A branch's distance is its last operand.
            (Ok(text), Some(label)) => {
                (text.trim_end_matches(|c| c != ' ').to_owned() + label, String::new())
            }
            (Ok(text), None) => (text, String::new()),
            (Err(remark), _) => (decoded.as_data(), format!(": {remark}")),
        };
        if let Some(symbol) = pc_relative_address(code).and_then(|address| image.symbol_at(address))
        {
            remark = format!(": toward {}", quoted(symbol.name));
        }
        self.print(format_args!("\t{text:COMMENT_COLUMN$} ; {:#x}{remark}", decoded.address));
    }
}

/// The text that assembles to these very bytes or, if there is none, a remark about them.
fn text(decoded: &Decoded, target: Target) -> Result<String, String> {
    let inst = decoded.inst.as_ref()?;
    let text = inst.display(target).to_string();
    if wavefold_isa::reassembles(inst, decoded.bytes, target) { Ok(text) } else { Err(text) }
}

/// A symbol as assembly must write it.
fn quoted(name: &str) -> Cow<'_, str> {
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$'))
        && name.starts_with(|c: char| !c.is_ascii_digit());
    if plain { name.into() } else { format!("{name:?}").into() }
}
