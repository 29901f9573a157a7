//! The directives that put data in a section.

use super::assembler::{Assembler, Expression, Fixup};
use super::line::{Line, arguments, leading_name, literal_length, string_bytes};
use super::macro_arguments::after_comma;
use super::symbols::{Base, Value};
use crate::SyntaxError;

const S_NOP: u32 = 0xbf80_0000;
const MAX_ALIGNMENT: u64 = 1 << 16;

/// A value to pad with, and its width in bytes.
type Fill = (u64, usize);

impl<'a> Assembler<'a> {
    /// Returns whether the directive is one of these.
    pub(super) fn data_directive(
        &mut self,
        line: &Line<'a>,
        directive: &str,
        text: &str,
    ) -> Result<bool, SyntaxError> {
        match directive {
            ".byte" | ".dc.b" => self.integers(line, text, 1),
            ".short" | ".hword" | ".2byte" | ".value" | ".dc" | ".dc.w" => {
                self.integers(line, text, 2)
            }
            ".long" | ".int" | ".4byte" | ".dc.l" => self.integers(line, text, 4),
            ".quad" | ".8byte" | ".dc.a" => self.integers(line, text, 8),
            ".octa" => self.wide_integers(line, text),
            ".dcb.b" | ".ds.b" => self.block(line, text, 1),
            ".dcb" | ".dcb.w" | ".ds" | ".ds.w" => self.block(line, text, 2),
            ".dcb.l" | ".ds.l" | ".ds.s" => self.block(line, text, 4),
            ".ds.d" => self.block(line, text, 8),
            ".uleb128" | ".sleb128" => self.variable_length(line, text, directive == ".sleb128"),
            ".float" | ".single" | ".dc.s" => self.floats(line, text, 4),
            ".double" | ".dc.d" => self.floats(line, text, 8),
            ".ascii" => self.strings(line, text, &[]),
            ".asciz" | ".string" => self.strings(line, text, &[0]),
            ".zero" | ".space" | ".skip" => self.space(line, text),
            ".fill" => self.fill(line, text),
            ".org" => self.org(line, text),
            ".comm" | ".lcomm" => self.common(line, text),
            ".p2align" => self.align_directive(line, text, true, 1),
            ".p2alignw" => self.align_directive(line, text, true, 2),
            ".p2alignl" => self.align_directive(line, text, true, 4),
            ".align" | ".balign" => self.align_directive(line, text, false, 1),
            ".balignw" => self.align_directive(line, text, false, 2),
            ".balignl" => self.align_directive(line, text, false, 4),
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    fn integers(&mut self, line: &Line<'a>, text: &str, width: usize) -> Result<(), SyntaxError> {
        if self.sections.current().number.is_none() {
            return self.emit(line, &[0], (width * arguments(text).len()) as u64);
        }
        for argument in arguments(text) {
            let bytes = match self.symbols.so_far(argument, self.here()) {
                Ok(Some(Value { base: None, offset, .. })) => {
                    integer_bytes(offset, width).map_err(|it| line.error(argument, it))?
                }
                _ => {
                    self.fixups
                        .push((Fixup::Data(width), Expression::new(line, argument, self.here())));
                    vec![0; width]
                }
            };
            self.emit(line, &bytes, 1)?;
        }
        Ok(())
    }

    /// `.octa`, which takes only plain numbers.
    fn wide_integers(&mut self, line: &Line, text: &str) -> Result<(), SyntaxError> {
        arguments(text).into_iter().try_for_each(|argument| {
            let value = match argument.split_at_checked(2) {
                Some(("0x" | "0X", digits)) => u128::from_str_radix(digits, 16),
                _ => u128::from_str_radix(argument, if argument.starts_with('0') { 8 } else { 10 }),
            };
            let value = value.map_err(|_| line.error(argument, "expected a number of 128 bits"))?;
            self.emit(line, &value.to_le_bytes(), 1)
        })
    }

    /// `.dcb COUNT, VALUE` and `.ds COUNT`
    fn block(&mut self, line: &Line, text: &str, width: usize) -> Result<(), SyntaxError> {
        let [count, value] = self.counts(line, text)?;
        let bytes = integer_bytes(value.unwrap_or(0).cast_signed(), width);
        self.emit(line, &bytes.map_err(|it| line.error(text, it))?, count.unwrap_or(0))
    }

    /// `.uleb128` and `.sleb128`
    fn variable_length(
        &mut self,
        line: &Line,
        text: &str,
        signed: bool,
    ) -> Result<(), SyntaxError> {
        for argument in arguments(text) {
            let is_kept = self.sections.current().number.is_some();
            let value = if is_kept { self.constant(line, argument)? } else { 0 };
            let mut rest = if signed { i128::from(value) } else { value.cast_unsigned().into() };
            let last = if signed { -64..64 } else { 0..128 };
            while !last.contains(&rest) {
                self.emit(line, &[rest as u8 | 0x80], 1)?;
                rest >>= 7;
            }
            self.emit(line, &[rest as u8 & 0x7f], 1)?;
        }
        Ok(())
    }

    fn floats(&mut self, line: &Line, text: &str, width: usize) -> Result<(), SyntaxError> {
        arguments(text).into_iter().try_for_each(|argument| {
            let bits = float_bits(argument, width)
                .ok_or_else(|| line.error(argument, "expected a number"))?;
            self.emit(line, &bits.to_le_bytes()[..width], 1)
        })
    }

    /// `.ascii` and `.asciz`. Each string is followed by `end`.
    fn strings(&mut self, line: &Line, mut text: &str, end: &[u8]) -> Result<(), SyntaxError> {
        while !text.is_empty() {
            let (string, rest) = text.split_at(literal_length(text));
            if string.contains(char::REPLACEMENT_CHARACTER) {
                return Err(line.error(string, "this is not UTF-8; write such bytes as `\\xe9`"));
            }
            let bytes =
                string_bytes(string).ok_or_else(|| line.error(text, "expected a quoted string"))?;
            self.emit(line, &[&bytes, end].concat(), 1)?;
            text = after_comma(rest);
        }
        Ok(())
    }

    /// `.zero COUNT[, BYTE]`
    fn space(&mut self, line: &Line, text: &str) -> Result<(), SyntaxError> {
        let [count, byte] = self.counts(line, text)?;
        self.emit(line, &[byte.unwrap_or(0) as u8], count.unwrap_or(0))
    }

    /// `.fill COUNT[, SIZE[, VALUE]]`
    fn fill(&mut self, line: &Line, text: &str) -> Result<(), SyntaxError> {
        let [count, size, value] = self.counts(line, text)?;
        let pattern = (value.unwrap_or(0) & u64::from(u32::MAX)).to_le_bytes();
        let size = size.unwrap_or(1).cast_signed().clamp(0, 8);
        self.emit(line, &pattern[..size as usize], count.unwrap_or(0))
    }

    /// `.org OFFSET[, BYTE]`
    pub(super) fn org(&mut self, line: &Line, text: &str) -> Result<(), SyntaxError> {
        let (here, offset) = (self.here(), arguments(text).first().copied().unwrap_or(text));
        let [byte] = self.counts(line, after_comma(&text[offset.len()..]))?;
        let value = self.symbols.so_far(offset, here).map_err(|it| line.error(offset, it))?;
        let value =
            value.filter(|it| it.base.is_none() || it.base == Some(Base::Section(here.section)));
        let gap = value.and_then(|it| u64::try_from(it.offset).ok()?.checked_sub(here.offset));
        let gap =
            gap.ok_or_else(|| line.error(offset, "`.org` needs a later place in this section"))?;
        self.emit(line, &[byte.unwrap_or(0) as u8], gap)
    }

    /// `.p2align` and `.balign`, with `AMOUNT[, FILL[, MOST]]`. The fill has `width` bytes.
    fn align_directive(
        &mut self,
        line: &Line,
        text: &str,
        is_power: bool,
        width: usize,
    ) -> Result<(), SyntaxError> {
        let [amount, fill, most] = self.counts(line, text)?;
        let amount = amount.unwrap_or(0);
        let alignment = if is_power { 1 << amount.min(63) } else { amount.max(1) };
        if most.is_some_and(|most| self.gap_to(alignment) > most) && is_alignment(alignment) {
            self.sections.raise_alignment(alignment);
            return Ok(());
        }
        self.align(line, alignment, fill.map(|fill| (fill, width)))
    }

    fn gap_to(&self, alignment: u64) -> u64 {
        self.here().offset.wrapping_neg() % alignment
    }

    /// By default code is padded with `s_nop`.
    pub(super) fn align(
        &mut self,
        line: &Line,
        alignment: u64,
        fill: Option<Fill>,
    ) -> Result<(), SyntaxError> {
        if !is_alignment(alignment) {
            let message = format!("an alignment is a power of two up to {MAX_ALIGNMENT}");
            return Err(line.error(line.code(), message));
        }
        self.sections.raise_alignment(alignment);
        let usual = if self.sections.current().is_code() { (S_NOP.into(), 4) } else { (0, 1) };
        let (gap, (value, width)) = (self.gap_to(alignment), fill.unwrap_or(usual));
        self.emit(line, &[0], gap % width as u64)?;
        self.emit(line, &value.to_le_bytes()[..width], gap / width as u64)
    }

    /// `.comm NAME, SIZE[, ALIGNMENT]`
    fn common(&mut self, line: &Line, text: &str) -> Result<(), SyntaxError> {
        let (name, rest) = leading_name(text);
        let [size, alignment] = self.counts(line, after_comma(rest))?;
        self.sections.push();
        self.switch_section(line, ".bss", "", 0)?;
        self.align(line, alignment.unwrap_or(16), None)?;
        self.label(line, name)?;
        self.emit(line, &[0], size.unwrap_or(0))?;
        self.sections.pop();
        Ok(())
    }

    /// Up to `N` constants, any of which may be left out. The first of several may not be negative.
    fn counts<const N: usize>(
        &mut self,
        line: &Line,
        text: &str,
    ) -> Result<[Option<u64>; N], SyntaxError> {
        let mut values = [None; N];
        for (index, argument) in
            arguments(text).into_iter().enumerate().filter(|it| !it.1.is_empty())
        {
            let slot = values
                .get_mut(index)
                .ok_or_else(|| line.error(argument, "this is one operand too many"))?;
            let value = self.constant(line, argument)?;
            if index == 0 && N > 1 && value < 0 {
                return Err(line.error(argument, "this cannot be negative"));
            }
            *slot = Some(value as u64);
        }
        Ok(values)
    }
}

fn is_alignment(alignment: u64) -> bool {
    alignment.is_power_of_two() && alignment <= MAX_ALIGNMENT
}

/// The bits of a float of `width` bytes. LLVM's `nan` has every bit of its payload set.
fn float_bits(text: &str, width: usize) -> Option<u64> {
    let sign = 1 << (8 * width - 1);
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).trim_start();
    let hexadecimal = || wavefold_isa::float(digits);
    let magnitude = match width {
        _ if digits.starts_with(['+', '-']) => return None,
        _ if digits.eq_ignore_ascii_case("nan") => sign - 1,
        4 => digits.parse().ok().or_else(|| Some(hexadecimal()? as f32))?.to_bits().into(),
        _ => digits.parse().ok().or_else(hexadecimal)?.to_bits(),
    };
    Some(if text.starts_with('-') { magnitude | sign } else { magnitude })
}

/// The value in `width` bytes, if it fits them as a signed or an unsigned number.
pub(super) fn integer_bytes(value: i64, width: usize) -> Result<Vec<u8>, String> {
    let bits = 8 * width as u32;
    match (-1 << (bits - 1)..1 << bits).contains(&i128::from(value)) {
        true => Ok(value.to_le_bytes()[..width].to_vec()),
        false => Err(format!("{value} does not fit in {bits} bits")),
    }
}
