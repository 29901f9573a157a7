//! The types in which a formula takes its sources and gives its result, as the host holds them.

use wavefold_program::Mode;

use crate::number::arithmetic::Real;
use crate::number::{F16, FloatFormat};

/// How a value sits in registers, and what is done around the formula that takes or gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// There is no such source or result.
    Absent,
    /// A lane's bit of a mask or, in a scalar operation, SCC.
    Bit,
    /// The low half of a dword.
    Bits16,
    /// A dword.
    Bits32,
    /// Two dwords.
    Bits64,
    /// A half-precision float in the low half of a dword.
    F16,
    /// A single-precision float.
    F32,
    /// A double-precision float.
    F64,
    /// Two half-precision floats in a dword.
    F16Pair,
    /// Two single-precision floats.
    F32Pair,
    /// The lane's number. The instruction has no operand for it.
    LaneId,
    /// What the destination held. The instruction has no operand for it.
    Old,
}

impl Kind {
    /// Its width.
    pub const fn bits(self) -> u32 {
        match self {
            Kind::Absent => 0,
            Kind::Bit => 1,
            Kind::Bits16 | Kind::F16 => 16,
            Kind::Bits64 | Kind::F64 | Kind::F32Pair => 64,
            _ => 32,
        }
    }

    /// The registers that it fills.
    pub const fn dwords(self) -> u32 {
        (self.bits() + 16) / 32
    }

    /// The format of the floats in it, if it has any.
    pub const fn format(self) -> Option<FloatFormat> {
        match self {
            Kind::F16 | Kind::F16Pair => Some(FloatFormat::F16),
            Kind::F32 | Kind::F32Pair => Some(FloatFormat::F32),
            Kind::F64 => Some(FloatFormat::F64),
            _ => None,
        }
    }

    /// Applies `change` to each float in a value, which is left alone if it has none.
    #[inline]
    pub fn map_floats(self, value: u64, mut change: impl FnMut(FloatFormat, u64) -> u64) -> u64 {
        let Some(format) = self.format() else { return value };
        let low = change(format, value & format.all_bits());
        if format.bits == self.bits() {
            return low;
        }
        low | change(format, value >> format.bits & format.all_bits()) << format.bits
    }
}

/// A type of one lane's value.
pub trait Word: Copy + 'static {
    /// How it sits in registers.
    const KIND: Kind;
    /// Whether a wider copy repeats the top bit.
    const SIGNED: bool = false;

    /// From the low bits.
    fn from_raw(bits: u64) -> Self;

    /// Its bits, extended as [`Self::SIGNED`] says.
    fn to_raw(self) -> u64;
}

/// A 64-bit integer as two rows hold it. Working on these spares the host from interleaving them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Halves {
    pub low: u32,
    pub high: u32,
}

/// The number of the lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneId(pub u32);

/// What the first dword of the destination held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Old(pub u32);

macro_rules! words {
    ($($ty:ty: $kind:ident $(signed $signed:literal)?, |$bits:tt| $from:expr, |$value:tt| $to:expr;)*) => {$(
        impl Word for $ty {
            const KIND: Kind = Kind::$kind;
            $(const SIGNED: bool = $signed;)?

            #[inline(always)]
            fn from_raw($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_raw(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

words! {
    bool: Bit, |b| b & 1 != 0, |v| v as u64;
    u16: Bits16, |b| b as u16, |v| v as u64;
    i16: Bits16 signed true, |b| b as i16, |v| v as u64;
    u32: Bits32, |b| b as u32, |v| v as u64;
    i32: Bits32 signed true, |b| b as i32, |v| v as u64;
    u64: Bits64, |b| b, |v| v;
    i64: Bits64 signed true, |b| b as i64, |v| v as u64;
    Halves: Bits64,
        |b| Halves { low: b as u32, high: (b >> 32) as u32 },
        |v| v.low as u64 | (v.high as u64) << 32;
    LaneId: LaneId, |b| LaneId(b as u32), |v| v.0 as u64;
    Old: Old, |b| Old(b as u32), |v| v.0 as u64;
    Mode: Bits32, |b| Mode(b as u32), |v| v.0 as u64;
    F16: F16, |b| F16(b as u16), |v| v.0 as u64;
    f32: F32, |b| f32::from_bits(b as u32), |v| v.to_bits() as u64;
    f64: F64, |b| f64::from_bits(b), |v| v.to_bits();
    [F16; 2]: F16Pair,
        |b| [F16::from_raw(b), F16::from_raw(b >> 16)],
        |v| v[0].to_raw() | v[1].to_raw() << 16;
    [f32; 2]: F32Pair,
        |b| [f32::from_raw(b), f32::from_raw(b >> 32)],
        |v| v[0].to_raw() | v[1].to_raw() << 32;
}

/// A word that adds and shifts. Results wrap, and so do counts.
pub(crate) trait Additive: Word {
    fn plus(self, other: Self) -> Self;
    fn shifted_left(self, count: u32) -> Self;
    fn shifted_right(self, count: u32) -> Self;
}

/// A word with bitwise logic.
pub(crate) trait Logical:
    Word
    + Eq
    + std::ops::BitAnd<Output = Self>
    + std::ops::BitOr<Output = Self>
    + std::ops::BitXor<Output = Self>
    + std::ops::Not<Output = Self>
{
}

impl Logical for bool {}

/// An integer of the host.
pub(crate) trait Integer: Additive + Logical + Ord {
    const MIN: Self;
    const MAX: Self;

    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn leading_zeros(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn count_ones(self) -> u32;
    fn reverse_bits(self) -> Self;
}

/// Methods that only call an inherent one.
macro_rules! forward {
    ($($name:ident($($argument:ident: $ty:ty)?) -> $result:ty = $inherent:ident;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $ty)?) -> $result {
            self.$inherent($($argument)?)
        }
    )*};
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Additive for $ty {
            forward! {
                plus(other: Self) -> Self = wrapping_add;
                shifted_left(count: u32) -> Self = wrapping_shl;
                shifted_right(count: u32) -> Self = wrapping_shr;
            }
        }

        impl Logical for $ty {}

        impl Integer for $ty {
            const MIN: Self = <$ty>::MIN;
            const MAX: Self = <$ty>::MAX;

            forward! {
                minus(other: Self) -> Self = wrapping_sub;
                times(other: Self) -> Self = wrapping_mul;
                leading_zeros() -> u32 = leading_zeros;
                trailing_zeros() -> u32 = trailing_zeros;
                count_ones() -> u32 = count_ones;
                reverse_bits() -> Self = reverse_bits;
            }
        }
    )*};
}
integers!(u16 i16 u32 i32 u64 i64);

impl Halves {
    /// The low dword, once shifted right by `count` modulo 32.
    #[inline(always)]
    pub(crate) fn funnel(self, count: u32) -> u32 {
        self.low.wrapping_shr(count) | (self.high << 1).wrapping_shl(!count)
    }
}

impl Additive for Halves {
    #[inline(always)]
    fn plus(self, other: Halves) -> Halves {
        let (low, high) = (self.low.wrapping_add(other.low), self.high.wrapping_add(other.high));
        Halves { low, high: high.wrapping_add((low < other.low).into()) }
    }

    #[inline(always)]
    fn shifted_left(self, count: u32) -> Halves {
        let low = self.low.wrapping_shl(count);
        let high = self.high.wrapping_shl(count) | (self.low >> 1).wrapping_shr(!count);
        if count & 32 == 0 { Halves { low, high } } else { Halves { low: 0, high: low } }
    }

    #[inline(always)]
    fn shifted_right(self, count: u32) -> Halves {
        let (low, high) = (self.funnel(count), self.high.wrapping_shr(count));
        if count & 32 == 0 { Halves { low, high } } else { Halves { low: high, high: 0 } }
    }
}

/// A float that the GPU computes in, with the integers of its width.
pub(crate) trait FloatWord: Word + Real {
    type Unsigned: Integer;
    type Signed: Integer;
}

impl FloatWord for F16 {
    type Unsigned = u16;
    type Signed = i16;
}

impl FloatWord for f32 {
    type Unsigned = u32;
    type Signed = i32;
}

impl FloatWord for f64 {
    type Unsigned = u64;
    type Signed = i64;
}
