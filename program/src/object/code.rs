//! Machine code as a run of instructions, each with its address.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavefold_isa::{Field, Inst, Opcode, Operand, Target};

use super::image::Section;
use crate::ReadError;
use crate::debug_info::Directives;
use crate::limits::Limit;

/// `s_nop 0`, with which compilers pad code, and zero, with which linkers do.
const PADDING: [[u8; 4]; 2] = [0xbf80_0000_u32.to_le_bytes(), [0; 4]];

/// What the assembler knows about the instructions that it laid out, by section and offset.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub lines: FxHashMap<(usize, u64), u32>,
    pub directives: Directives,
    /// Those that have no encoding, and were laid out as a placeholder.
    pub unencodable: FxHashMap<(usize, u64), Inst>,
}

impl Source {
    pub(super) fn annotate(&self, section: &Section, decoded: &mut Decoded) {
        let place = (section.index, decoded.address - section.address);
        decoded.line = self.lines.get(&place).copied().unwrap_or(0);
        if let Some(inst) = self.unencodable.get(&place) {
            decoded.inst = Ok(inst.clone());
        }
    }
}

pub(super) struct Decoded<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    /// The instruction, or why the bytes are none.
    pub inst: Result<Inst, String>,
    /// Its line, if it came from assembly.
    pub line: u32,
}

impl Decoded<'_> {
    pub fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }

    pub fn is_padding(&self) -> bool {
        self.line == 0 && PADDING.iter().any(|word| word == self.bytes)
    }

    /// Which source is a branch's distance, and where it leads.
    pub fn branch(&self) -> Option<(usize, u64)> {
        let inst = self.inst.as_ref().ok()?;
        let index =
            inst.opcode.info().srcs.iter().position(|slot| slot.field == Some(Field::Label))?;
        let Operand::Number(words) = inst.srcs.get(index)?.operand else { return None };
        Some((index, self.end().wrapping_add_signed(4 * i64::from(words as i16))))
    }

    /// Its bytes as the directive that makes them.
    pub fn as_data(&self) -> String {
        let (directive, values): (_, Vec<_>) = match self.bytes.as_chunks() {
            (words, []) => (
                ".long",
                words.iter().map(|&it| format!("{:#010x}", u32::from_le_bytes(it))).collect(),
            ),
            _ => (".byte", self.bytes.iter().map(|byte| format!("{byte:#04x}")).collect()),
        };
        format!("{directive} {}", values.join(", "))
    }
}

pub(super) fn decode(
    mut code: &[u8],
    mut address: u64,
    target: Target,
) -> impl Iterator<Item = Decoded<'_>> {
    std::iter::from_fn(move || {
        code.first()?;
        let (inst, length) = match wavefold_isa::decode(code, target) {
            Ok((inst, length)) => (Ok(inst), length),
            Err(error) => (Err(error.to_string()), error.length),
        };
        let bytes = code.split_off(..length.max(4).min(code.len()))?;
        let decoded = Decoded { address, bytes, inst, line: 0 };
        address = decoded.end();
        Some(decoded)
    })
}

/// The instructions in `range` of a section, unless there are more than `room`.
pub(super) fn decode_range<'a>(
    section: &'a Section,
    range: Range<u64>,
    target: Target,
    room: usize,
) -> Result<Vec<Decoded<'a>>, ReadError> {
    let code = section.slice(range.clone());
    // Counting first refuses them before they take any memory.
    if code.len() / 4 >= room && decode(code, 0, target).nth(room).is_some() {
        return Err(ReadError::TooLarge(Limit::Instructions));
    }
    Ok(decode(code, range.start, target).collect())
}

/// The address that `s_getpc_b64` and the two additions after it compute, if `code` starts so.
pub(super) fn pc_relative_address(code: &[Decoded]) -> Option<u64> {
    let getpc = code
        .first()
        .filter(|it| it.inst.as_ref().is_ok_and(|it| it.opcode == Opcode::S_GETPC_B64))?;
    let addend = |position: usize, opcode| {
        let inst = code.get(position)?.inst.as_ref().ok().filter(|inst| inst.opcode == opcode)?;
        inst.srcs[1].operand.constant_bits(wavefold_isa::ValueType::I32)
    };
    let distance = addend(1, Opcode::S_ADD_U32)? | addend(2, Opcode::S_ADDC_U32)? << 32;
    Some(getpc.end().wrapping_add(distance))
}
