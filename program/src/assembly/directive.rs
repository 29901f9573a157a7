//! What each directive does.

use object::elf;

use super::assembler::{Assembler, Attributes, Expression};
use super::line::{Line, arguments, leading_name};
use super::macro_arguments::{self, after_comma};
use super::sections::Declaration;
use crate::SyntaxError;

/// Debug information and hints for the linker, which have no bearing on what the code does.
const PASSED_OVER: &[&str] = &[
    ".addrsig",
    ".addrsig_sym",
    ".cg_profile",
    ".extern",
    ".file",
    ".ident",
    ".line",
    ".loc",
    ".no_dead_strip",
    ".print",
    ".warning",
];

impl<'a> Assembler<'a> {
    pub(super) fn directive(
        &mut self,
        line: &Line<'a>,
        word: &str,
        text: &str,
    ) -> Result<(), SyntaxError> {
        let name = word.to_ascii_lowercase();
        match name.as_str() {
            ".file" => self.source.directives.file(text),
            ".loc" => self.source.directives.location(line.number, text),
            _ => None,
        };
        let is_known = self.data_directive(line, &name, text)?
            || self.section_directive(line, &name, text)?
            || self.symbol_directive(line, &name, text)?
            || self.macro_directive(line, &name, text)?
            || self.amdgpu_directive(line, &name, text)?
            || PASSED_OVER.contains(&name.as_str())
            || name.starts_with(".cfi_");
        if is_known { Ok(()) } else { Err(line.error(word, refusal(&name, text))) }
    }

    /// This and the next return whether the directive is one of their kind.
    fn section_directive(
        &mut self,
        line: &Line,
        directive: &str,
        text: &str,
    ) -> Result<bool, SyntaxError> {
        let lacks = |what| line.error(line.code(), format!("there is no {what} before this"));
        match directive {
            ".text" | ".data" | ".rodata" | ".bss" => {
                let subsection = self.subsection(line, text)?;
                self.switch_section(line, directive, "", subsection)?;
            }
            ".subsection" => {
                let subsection = self.subsection(line, text)?;
                self.sections.switch_subsection(subsection);
            }
            ".section" => self.section(line, text, false)?,
            ".pushsection" => {
                self.sections.push();
                self.section(line, text, true)?;
            }
            ".popsection" => self.sections.pop().ok_or_else(|| lacks("`.pushsection`"))?,
            ".previous" => self.sections.switch_back().ok_or_else(|| lacks("other section"))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn subsection(&mut self, line: &Line, text: &str) -> Result<u32, SyntaxError> {
        let number = if text.is_empty() { 0 } else { self.constant(line, text)? };
        let number = i32::try_from(number).ok().and_then(|number| u32::try_from(number).ok());
        number.ok_or_else(|| line.error(text, "expected a subsection from 0 to 2147483647"))
    }

    /// `NAME[, SUBSECTION][, "FLAGS"[, @TYPE[, ...]]]`
    fn section(
        &mut self,
        line: &Line,
        text: &str,
        takes_subsection: bool,
    ) -> Result<(), SyntaxError> {
        let mut arguments = arguments(text).into_iter().peekable();
        let name = arguments.next().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| line.error(text, "expected a section's name"))?;
        let subsection = arguments.next_if(|it| takes_subsection && !it.starts_with('"'));
        let subsection = self.subsection(line, subsection.unwrap_or(""))?;
        let mut declared = Declaration { name: name.trim_matches('"'), ..Declaration::default() };
        while let Some(flags) = arguments.next_if(|it| it.starts_with('#')) {
            // Older compilers write `#alloc,#write`.
            let letters = [("#alloc", 'a'), ("#write", 'w'), ("#execinstr", 'x')];
            declared.letters.extend(letters.iter().find(|it| it.0 == flags).map(|it| it.1));
        }
        if let Some(flags) = arguments.next() {
            let letters = flags.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            let letters =
                letters.filter(|it| it.chars().all(|letter| "awxeoMSGR".contains(letter)));
            declared.letters +=
                letters.ok_or_else(|| line.error(flags, "expected flags such as \"ax\""))?;
        }
        declared.kind = arguments.next().map(|kind| match kind.trim_matches(['@', '%', '"']) {
            "nobits" => elf::SHT_NOBITS,
            "note" => elf::SHT_NOTE,
            "init_array" => elf::SHT_INIT_ARRAY,
            "fini_array" => elf::SHT_FINI_ARRAY,
            _ => elf::SHT_PROGBITS,
        });
        // The size of the entries that a linker may merge comes first.
        let rest = arguments.skip(usize::from(declared.letters.contains('M')));
        declared.key = rest.filter(|&it| it != "comdat").collect::<Vec<_>>().join(",");
        self.sections.switch(declared, subsection).map_err(|message| line.error(name, message))
    }

    fn macro_directive(
        &mut self,
        line: &Line,
        directive: &str,
        text: &str,
    ) -> Result<bool, SyntaxError> {
        let open_conditions = self.conditions.len();
        match directive {
            ".macro" => self.lines.define(line, text)?,
            ".purgem" => self.lines.forget(line, text)?,
            ".altmacro" | ".noaltmacro" => self.lines.is_alternate = directive == ".altmacro",
            ".exitm" => {
                let open = self
                    .lines
                    .leave()
                    .ok_or_else(|| line.error(line.code(), "this is in no macro"))?;
                self.conditions.truncate(open);
            }
            ".rept" | ".rep" => {
                let rounds = self.constant(line, text)?.try_into();
                let rounds = rounds.map_err(|_| line.error(text, "this cannot be negative"))?;
                self.lines.repeat(line, rounds, open_conditions)?;
            }
            ".irp" | ".irpc" => {
                let (name, list) = leading_name(text);
                let list = after_comma(list);
                let mut values =
                    self.with_alternate(line, |it| macro_arguments::list(line, list, it))?;
                if directive == ".irpc" {
                    let is_one_word = leading_name(list).1.is_empty() && values.len() == 1;
                    let word = values.pop().filter(|_| is_one_word);
                    let word =
                        word.ok_or_else(|| line.error(list, "expected one word or string"))?;
                    values = word.chars().map(String::from).collect();
                }
                self.lines.repeat_over(line, name, values, open_conditions)?;
            }
            ".end" => self.lines.end(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn symbol_directive(
        &mut self,
        line: &Line<'a>,
        directive: &str,
        text: &str,
    ) -> Result<bool, SyntaxError> {
        let (name, rest) = leading_name(text);
        let operand = after_comma(rest);
        let mut each = |change: fn(&mut Attributes)| {
            for name in arguments(text) {
                change(self.attributes_of(leading_name(name).0));
            }
        };
        match directive {
            ".globl" | ".global" => each(|it| it.binding = elf::STB_GLOBAL),
            ".weak" => each(|it| it.binding = elf::STB_WEAK),
            ".local" => each(|it| it.binding = elf::STB_LOCAL),
            ".hidden" => each(|it| it.visibility = elf::STV_HIDDEN),
            ".internal" => each(|it| it.visibility = elf::STV_INTERNAL),
            ".protected" => each(|it| it.visibility = elf::STV_PROTECTED),
            ".type" => {
                self.attributes_of(name).kind = match operand.trim_matches(['@', '%', '#', '"']) {
                    "function" | "STT_FUNC" => elf::STT_FUNC,
                    "object" | "STT_OBJECT" => elf::STT_OBJECT,
                    "notype" | "STT_NOTYPE" => elf::STT_NOTYPE,
                    _ => return Err(line.error(operand, "expected `@function` or `@object`")),
                };
            }
            ".size" => {
                self.attributes_of(name).size = Some(Expression::new(line, operand, self.here()))
            }
            ".equiv" if self.symbols.is_defined(name) => {
                return Err(line.error(name, format!("`{name}` is already defined")));
            }
            ".set" | ".equ" | ".equiv" => self.assign(line, name, operand)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn refusal(directive: &str, text: &str) -> String {
    match directive {
        ".error" | ".err" => format!("the file stops itself: {text}"),
        ".include" | ".incbin" => {
            format!("`{directive}` is not supported; paste the other file in")
        }
        ".endm" | ".endmacro" | ".endr" | ".end_amdhsa_kernel" | ".end_amdgpu_metadata" => {
            format!("there is nothing for `{directive}` to end")
        }
        _ => format!("the directive `{directive}` is unknown"),
    }
}
