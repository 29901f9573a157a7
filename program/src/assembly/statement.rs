//! The pass over the lines: labels are placed, instructions encoded, and the rest left for later.

use wavefold_isa::{Field, Inst, ParseError, Parsed};

use super::assembler::{Assembler, Expression, Fixup, Purpose, REGISTER_COUNTS};
use super::line::{Line, leading_name};
use super::macro_arguments::{self, Alternate};
use crate::SyntaxError;
use crate::limits::{Limit, MAX_INSTRUCTIONS};
use crate::pasted_text::is_fence;

impl<'a> Assembler<'a> {
    pub(super) fn read_lines(&mut self) -> Result<(), SyntaxError> {
        while let Some(line) = self.lines.next()? {
            if !is_fence(&line.text) {
                self.statement(&line)?;
            }
        }
        match self.conditions.last().map(|condition| &condition.opening) {
            Some(opening) => Err(opening.error(opening.code(), "this has no `.endif`")),
            None => Ok(()),
        }
    }

    fn statement(&mut self, line: &Line<'a>) -> Result<(), SyntaxError> {
        let mut code = line.code();
        while !code.is_empty() && !self.conditional(line, code)? {
            self.statement += 1;
            let (word, rest) = leading_name(code);
            match rest.split_at_checked(1) {
                _ if word.is_empty() => {
                    return Err(line.error(code, "expected an instruction, a label or a directive"));
                }
                Some((":", rest)) => {
                    self.label(line, word)?;
                    code = rest.trim_start();
                }
                Some(("=", offset)) if word == "." => return self.org(line, offset.trim_start()),
                Some(("=", value)) => return self.assign(line, word, value.trim_start()),
                _ if self.call(line, word, rest)? => break,
                _ if word.starts_with('.') => return self.directive(line, word, rest),
                _ => return self.instruction(line, code),
            }
        }
        Ok(())
    }

    /// Expands the macro of this name, if there is one.
    fn call(&mut self, line: &Line, name: &str, text: &str) -> Result<bool, SyntaxError> {
        let Some(called) = self.lines.macro_named(name) else { return Ok(false) };
        let values = self.with_alternate(line, |alternate| {
            macro_arguments::bind(line, &called.parameters, text, alternate)
        })?;
        self.lines.call(line, &called, values, self.conditions.len()).map(|()| true)
    }

    pub(super) fn with_alternate<T>(
        &mut self,
        line: &Line,
        read: impl FnOnce(Alternate) -> T,
    ) -> T {
        match self.lines.is_alternate {
            true => read(Some(&mut |text| self.constant(line, text))),
            false => read(None),
        }
    }

    fn instruction(&mut self, line: &Line<'a>, code: &str) -> Result<(), SyntaxError> {
        let (at, section) = (self.here(), self.sections.current());
        let can_run = section.is_code() && at.offset.is_multiple_of(4);
        let Some(number) = section.number.filter(|_| can_run || self.purpose == Purpose::Object)
        else {
            return Err(line.error(code, "an instruction must be in a section of code, such as `.text`, at a multiple of 4 bytes"));
        };
        self.instructions += 1;
        if self.instructions > MAX_INSTRUCTIONS {
            return Err(line.error(code, Limit::Instructions.to_string()));
        }
        let mut constant = |name: &str| self.symbols.plain_number(name, at);
        let located = |error: ParseError| {
            line.error(code.get(error.span).unwrap_or(code), error.message).with_help(error.help)
        };
        let target = self.id.target;
        let Parsed { inst, deferred, illegal, .. } =
            wavefold_isa::parse(code, target, &mut constant).map_err(located)?;
        let keep_illegal = self.purpose == Purpose::Program { keep_illegal: true };
        if let Some(error) = illegal.filter(|_| !keep_illegal) {
            return Err(located(error));
        }
        let is_branch = inst.opcode.info().srcs.iter().any(|slot| slot.field == Some(Field::Label));
        let fixup = deferred.map(|span| &code[span]).map(|text| match is_branch {
            true => (Fixup::Branch, text),
            false if wavefold_isa::is_pc_relative(text, target, &mut constant) => {
                (Fixup::RelativeLiteral, text)
            }
            false => (Fixup::Literal, text),
        });
        self.count_registers(&inst);
        self.source.lines.insert((number, at.offset), line.number);
        let mut bytes = Vec::new();
        match wavefold_isa::encode(&inst, target, &mut bytes) {
            Ok(()) => {}
            Err(_) if keep_illegal => {
                self.source.unencodable.insert((number, at.offset), inst);
                return self.emit(line, &[0; 4], 1);
            }
            Err(error) => return Err(line.error(code, error.to_string())),
        }
        self.fixups.extend(fixup.map(|(fixup, text)| (fixup, Expression::new(line, text, at))));
        self.emit(line, &bytes, 1)
    }

    fn count_registers(&mut self, inst: &Inst) {
        for (file, name, limit) in REGISTER_COUNTS {
            let registers = inst.dsts.iter().chain(&inst.srcs).filter_map(|arg| arg.reg());
            let general = registers.filter(|reg| reg.file == file && reg.first < limit);
            let Some(end) = general.map(|reg| i64::from(reg.first) + i64::from(reg.dwords)).max()
            else {
                continue;
            };
            if self.symbols.plain_number(name, self.here()).is_some_and(|count| count < end) {
                self.set(name, end);
            }
        }
    }
}
