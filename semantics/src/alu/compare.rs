//! Scalar and vector compares, built from the condition in the opcode table.

use wavefold_isa::{Condition, Format, Opcode as O, ValueType};

use crate::definition::{Entry, Reader, hot, rare, scalar, wide};
use crate::domain::Domain;
use crate::number::F16;
use crate::value::{Bit, U32, Value};
use crate::word::{FloatWord, Integer};

const LESS: u8 = Condition::LESS.bits();
const EQUAL: u8 = Condition::EQUAL.bits();
const GREATER: u8 = Condition::GREATER.bits();
const UNORDERED: u8 = Condition::UNORDERED.bits();
const AT_MOST: u8 = LESS | EQUAL;
const AT_LEAST: u8 = GREATER | EQUAL;
const UNEQUAL: u8 = LESS | GREATER;
const ORDERED: u8 = LESS | EQUAL | GREATER;

/// Whether comparing two integers has one of the outcomes in `CONDITION`.
#[inline(always)]
fn integers<const CONDITION: u8, D: Domain, T: Integer>(a: Value<D, T>, b: Value<D, T>) -> Bit<D> {
    match CONDITION {
        LESS => a.lt(b),
        EQUAL => a.eq(b),
        AT_MOST => a.le(b),
        GREATER => a.gt(b),
        UNEQUAL => a.ne(b),
        _ => a.ge(b),
    }
}

/// Whether comparing two floats has one of the outcomes in `CONDITION`.
#[inline(always)]
fn floats<const CONDITION: u8, D: Domain, F: FloatWord>(a: Value<D, F>, b: Value<D, F>) -> Bit<D> {
    // What holds for a NaN is the negation of what does not.
    let negated = CONDITION & UNORDERED != 0;
    let ordered =
        match const { if CONDITION & UNORDERED != 0 { !CONDITION & ORDERED } else { CONDITION } } {
            LESS => a.is_less(b),
            EQUAL => a.equals(b),
            AT_MOST => a.is_at_most(b),
            GREATER => b.is_less(a),
            UNEQUAL => a.is_less(b) | b.is_less(a),
            AT_LEAST => b.is_at_most(a),
            _ => a.is_less(b) | b.is_at_most(a),
        };
    if negated { !ordered } else { ordered }
}

/// Defines a compare for each of the conditions listed, and picks one. Any other is a constant.
macro_rules! compare {
    ($condition:expr, $tier:ident [$($bits:literal)*], |$a:ident: $ta:ty, $b:ident: $tb:ty| $holds:ident($x:expr, $y:expr)) => {
        match $condition.difference(Condition::SIGNED).bits() {
            $($bits => $tier!(|$a: $ta, $b: $tb| $holds::<$bits, _, _>($x, $y)),)*
            0 => rare!(|_: $ta, _: $tb| Value::of(false)),
            _ => rare!(|_: $ta, _: $tb| Value::of(true)),
        }
    };
}

macro_rules! integers {
    ($condition:expr, $tier:ident, $unsigned:ty, $signed:ty) => {
        if minds_sign($condition) {
            compare!($condition, $tier [1 3 4 6], |a: $signed, b: $signed| integers(a, b))
        } else {
            compare!($condition, $tier [1 2 3 4 5 6], |a: $unsigned, b: $unsigned| integers(a, b))
        }
    };
}

macro_rules! floats {
    ($condition:expr, $tier:ident, $float:ty) => {
        compare!($condition, $tier [1 2 3 4 5 6 7 8 9 10 11 12 13 14], |a: $float, b: $float| floats(a, b))
    };
}

fn minds_sign(condition: Condition) -> bool {
    condition.contains(Condition::SIGNED)
        && condition.contains(Condition::LESS) != condition.contains(Condition::GREATER)
}

pub(super) fn define<R: Reader>(opcode: O) -> Option<Entry<R>> {
    let info = opcode.info();
    let Some(condition) = info.condition else { return class::<R>(opcode) };
    Some(match info.format {
        Format::Sopk if condition.contains(Condition::SIGNED) => {
            compare!(condition, scalar [1 2 3 4 5 6], |a: i32, k: u32| integers(a, k.to::<i16>().to()))
        }
        Format::Sopk => {
            compare!(condition, scalar [1 2 3 4 5 6], |a: u32, k: u32| integers(a, k & 0xffff))
        }
        Format::Sopc if info.srcs[0].dwords == 2 => {
            compare!(condition, scalar [2 5], |a: u64, b: u64| integers(a, b))
        }
        Format::Sopc => integers!(condition, scalar, u32, i32),
        _ => match info.srcs[0].ty {
            ValueType::F16 => floats!(condition, wide, F16),
            ValueType::F32 => floats!(condition, hot, f32),
            ValueType::F64 => floats!(condition, wide, f64),
            ValueType::I16 => integers!(condition, wide, u16, i16),
            ValueType::I32 => integers!(condition, hot, u32, i32),
            _ => integers!(condition, wide, u64, i64),
        },
    })
}

/// Whether `x` is of a class in the mask. From bit 0 they are signalling NaN, quiet NaN, and then
/// from -∞ through normal, denormal and zero of each sign to +∞.
#[inline(always)]
fn in_class<D: Domain, F: FloatWord>(x: Value<D, F>, mask: U32<D>) -> Bit<D> {
    let at_least = |magnitude: u64| x.magnitude().ge(Value::raw(magnitude)).to::<u32>();
    let from_zero =
        at_least(1) + at_least(F::FORMAT.smallest_normal()) + at_least(F::FORMAT.infinity());
    let number = x.is_negative().select(-from_zero + 5, from_zero + 6);
    (mask >> x.is_nan().select(at_least(F::FORMAT.default_nan()), number)).to()
}

fn class<R: Reader>(opcode: O) -> Option<Entry<R>> {
    let definition = match opcode {
        O::V_CMP_CLASS_F16 | O::V_CMPX_CLASS_F16 => wide!(|x: F16, mask: u32| in_class(x, mask)),
        O::V_CMP_CLASS_F32 | O::V_CMPX_CLASS_F32 => wide!(|x: f32, mask: u32| in_class(x, mask)),
        O::V_CMP_CLASS_F64 | O::V_CMPX_CLASS_F64 => wide!(|x: f64, mask: u32| in_class(x, mask)),
        _ => return None,
    };
    Some(definition.raw_inputs())
}
