//! What an instruction reads and writes.

use crate::{Reg, Target};

/// The position of a block within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

/// The position of a symbol reference in its function's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

/// The position of a piece of uninterpreted text in its function's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextId(pub u32);

/// A read-only source that is not a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpecialSource {
    /// The start of LDS in the flat address space.
    SharedBase,
    /// The end of LDS in the flat address space.
    SharedLimit,
    /// The start of scratch in the flat address space.
    PrivateBase,
    /// The end of scratch in the flat address space.
    PrivateLimit,
    /// Graphics only: the wave that last left an ordered section.
    PopsExitingWaveId,
    /// 1 if VCC is zero.
    VccZero,
    /// 1 if EXEC is zero.
    ExecZero,
    /// The scalar condition code.
    Scc,
    /// Graphics only: an LDS word addressed by M0.
    LdsDirect,
}

impl SpecialSource {
    /// Each, with its operand code and its name in assembly, which may also start with `src_`.
    pub(crate) const ALL: [(SpecialSource, u16, &str); 9] = [
        (SpecialSource::SharedBase, 235, "shared_base"),
        (SpecialSource::SharedLimit, 236, "shared_limit"),
        (SpecialSource::PrivateBase, 237, "private_base"),
        (SpecialSource::PrivateLimit, 238, "private_limit"),
        (SpecialSource::PopsExitingWaveId, 239, "pops_exiting_wave_id"),
        (SpecialSource::VccZero, 251, "vccz"),
        (SpecialSource::ExecZero, 252, "execz"),
        (SpecialSource::Scc, 253, "scc"),
        (SpecialSource::LdsDirect, 254, "lds_direct"),
    ];

    /// Whether a target has it.
    pub(crate) fn exists_on(self, target: Target) -> bool {
        match self {
            SpecialSource::VccZero | SpecialSource::ExecZero | SpecialSource::Scc => true,
            SpecialSource::LdsDirect => !target.since(Target::Gfx90a),
            _ => target.since(Target::Gfx900),
        }
    }
}

/// A source or destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// An optional operand that is absent.
    Off,
    /// Registers.
    Reg(Reg),
    /// An inline constant, by its operand code (128 to 208, 240 to 248).
    Inline(u8),
    /// A 32-bit literal, as encoded.
    Literal(u32),
    /// A plain number: an instruction field, a pseudo-instruction's immediate, or a MIR constant
    /// that no encoding can hold.
    Number(i64),
    /// A read-only hardware value.
    Special(SpecialSource),
    /// A branch target.
    Block(BlockId),
    /// The address of a stack object, by its position in the function's frame.
    FrameIndex(u32),
    /// The address of a symbol, or part of it.
    Symbol(SymbolId),
    /// A subregister index of `REG_SEQUENCE` and the like.
    SubReg {
        /// The first dword.
        first: u8,
        /// How many dwords.
        dwords: u8,
    },
    /// MIR that has no bearing on values and is kept as written, such as a register mask.
    Text(TextId),
}

/// How an operand's bits are read. It decides what inline constants and literals supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// A 16-bit integer.
    I16,
    /// A half-precision float.
    F16,
    /// A bfloat16.
    Bf16,
    /// A 32-bit integer, or untyped bits.
    I32,
    /// A single-precision float.
    F32,
    /// A signed 64-bit integer: literals are sign-extended.
    I64,
    /// An unsigned 64-bit integer, or untyped bits: literals are zero-extended.
    U64,
    /// A double-precision float: a literal is its high half.
    F64,
    /// Two 16-bit integers.
    PackedI16,
    /// Two half-precision floats.
    PackedF16,
    /// Two bfloat16s.
    PackedBf16,
    /// Two 32-bit integers.
    PackedI32,
    /// Two single-precision floats.
    PackedF32,
    /// One bit per lane.
    LaneMask,
    /// Registers with no arithmetic type, such as memory data or a buffer descriptor.
    Bits,
    /// A number in the instruction word.
    Field,
}

impl Operand {
    /// The registers, if that is what this is.
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}
