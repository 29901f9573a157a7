//! The domain of a word, and which of its bits are unspecified.
//!
//! A bit that is not marked has the same value whatever is chosen for the marked bits of the
//! operands. The converse does not hold: a mask cannot say "1 or 2", or that `x - x` is zero.

use crate::number::FloatFormat;
use crate::primitive::{Bits, Primitive};
use crate::terms::{Interpreter, Opaque};

/// Some bits, as one run computed them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tracked {
    /// Their value in that run.
    pub bits: Bits,
    /// Those that something unspecified reaches.
    pub unspecified: u64,
}

impl Tracked {
    /// The low `width` bits of both.
    #[inline]
    pub const fn new(width: u32, value: u64, unspecified: u64) -> Tracked {
        Tracked { bits: Bits::new(width, value), unspecified: unspecified & Bits::mask(width) }
    }

    /// Bits that nothing unspecified reaches.
    #[inline]
    pub const fn specified(bits: Bits) -> Tracked {
        Tracked { bits, unspecified: 0 }
    }

    fn ones(self) -> u64 {
        self.bits.value & !self.unspecified
    }

    fn zeros(self) -> u64 {
        !(self.bits.value | self.unspecified)
    }

    /// The least and the greatest value, once the bits of `flip` are flipped.
    fn range(self, flip: u64) -> (u64, u64) {
        let value = self.bits.value ^ flip;
        (value & !self.unspecified, value | self.unspecified)
    }

    fn format(self) -> FloatFormat {
        FloatFormat::of_width(self.bits.width)
    }

    /// Whether it is a NaN whatever is chosen.
    fn is_surely_nan(self) -> bool {
        self.format().is_nan(self.ones())
    }

    fn may_be_nan(self) -> bool {
        self.format().is_nan(self.bits.value | self.unspecified)
    }
}

/// What the marks stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracker {
    /// Bits that may have any value. The sign and payload of a computed NaN are among them.
    Choices,
    /// Bits that were never written. A computed NaN is not marked.
    Uninitialised,
    /// Poison, which spreads as in LLVM: to a whole result, but not from the arm of a selection that
    /// is not taken.
    Poison,
}

fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// The lowest set bit and all above it.
fn upward(mask: u64) -> u64 {
    mask | mask.wrapping_neg()
}

/// The unspecified bits of a primitive's result, which is `result` in this run.
fn spread(which: Primitive, result: Bits, operands: &[Tracked]) -> u64 {
    use Primitive::*;
    let absent = Tracked::specified(Bits::default());
    let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(absent));
    let either = a.unspecified | b.unspecified;
    let marks = |it: Tracked| Bits { value: it.unspecified, ..it.bits };
    let (least_a, most_a) = a.range(0);
    let (least_b, most_b) = b.range(0);
    match which {
        // A carry can vary only where the extreme results differ.
        Add => either | least_a.wrapping_add(least_b) ^ most_a.wrapping_add(most_b),
        Subtract => either | least_a.wrapping_sub(most_b) ^ most_a.wrapping_sub(least_b),
        Multiply => {
            let scaled = |marks: u64, most: u64| marks.unbounded_shl(most.trailing_zeros());
            upward(scaled(a.unspecified, most_b) | scaled(b.unspecified, most_a))
        }
        And => either & !a.zeros() & !b.zeros(),
        Or => either & !a.ones() & !b.ones(),
        Xor | Not => either,
        ShiftLeft | ShiftRight | ShiftRightSigned => {
            let count_varies = b.unspecified % u64::from(result.width) != 0;
            which.evaluate(result.width, &[marks(a), b.bits]).value
                | all_if(count_varies && most_a != 0)
        }
        Equal => all_if((a.bits.value ^ b.bits.value) & !either == 0),
        Less | LessSigned => {
            let flip = u64::from(which == LessSigned) << (a.bits.width - 1);
            let ((least_a, most_a), (least_b, most_b)) = (a.range(flip), b.range(flip));
            all_if((least_a < most_b) != (most_a < least_b))
        }
        Select if a.unspecified != 0 => b.unspecified | c.unspecified | b.bits.value ^ c.bits.value,
        Select => if a.bits.value == 0 { c } else { b }.unspecified,
        ZeroExtend | SignExtend | Truncate | Concatenate | ReverseBits => {
            which.evaluate(result.width, &[marks(a), marks(b)]).value
        }
        LeadingZeros => all_if(least_a.leading_zeros() != most_a.leading_zeros()) & 0x7f,
        TrailingZeros => all_if(least_a.trailing_zeros() != most_a.trailing_zeros()) & 0x7f,
        CountOnes => 0x7f,
        Flush if a.unspecified & a.format().infinity() == 0 => {
            a.unspecified
                & if a.bits.value & a.format().infinity() == 0 { a.format().sign() } else { !0 }
        }
        Flush => a.unspecified | a.format().magnitude(most_a),
        PropagateNan if a.may_be_nan() => !0,
        PropagateNan => b.unspecified,
        ChooseNan => a.unspecified,
        // A NaN's payload reaches nothing through arithmetic: the result is a NaN with one of its own.
        FloatFromUnsigned | FloatFromSigned => !0,
        _ => {
            let floats = match which {
                FusedMultiplyAdd => 3,
                FloatAdd | FloatMultiply | FloatEqual | FloatLess | FloatLessOrEqual => 2,
                _ => 1,
            };
            all_if(!operands.iter().take(floats).any(|it| it.is_surely_nan()))
        }
    }
}

/// The poisoned bits of a result. Bits that are only moved stay apart, as the halves of a packed
/// register do.
fn spread_poison(which: Primitive, result: Bits, operands: &[Tracked]) -> u64 {
    use Primitive::*;
    match (which, operands) {
        (Select, [bit, ..]) if bit.unspecified != 0 => !0,
        (Select | ZeroExtend | SignExtend | Truncate | Concatenate | Not | And | Or | Xor, _)
        | (ShiftLeft | ShiftRight | ShiftRightSigned, [_, Tracked { unspecified: 0, .. }]) => {
            spread(which, result, operands)
        }
        (ChooseNan, [a, _]) => a.unspecified,
        _ => !0,
    }
}

fn bits_of(operands: &[Tracked]) -> [Bits; 5] {
    std::array::from_fn(|at| operands.get(at).map_or(Bits::default(), |it| it.bits))
}

impl Interpreter for Tracker {
    type Value = Tracked;

    fn constant(&mut self, bits: Bits) -> Tracked {
        Tracked::specified(bits)
    }

    fn primitive(&mut self, which: Primitive, width: u32, operands: &[Tracked]) -> Tracked {
        let result = which.evaluate(width, &bits_of(operands)[..operands.len()]);
        let mut unspecified = match self {
            _ if operands.iter().all(|it| it.unspecified == 0) => 0,
            Tracker::Poison => spread_poison(which, result, operands),
            _ => spread(which, result, operands),
        };
        if let (Primitive::ChooseNan, [a, nan]) = (which, operands)
            && *self != Tracker::Poison
            && a.may_be_nan()
        {
            let free = if *self == Tracker::Choices { !0 } else { nan.unspecified };
            unspecified = if a.is_surely_nan() { free & !a.format().default_nan() } else { !0 };
        }
        Tracked::new(width, result.value, unspecified)
    }

    fn opaque(&mut self, which: Opaque, width: u32, operands: &[Tracked]) -> Tracked {
        let result = which.evaluate(width, &bits_of(operands));
        Tracked::new(width, result.value, all_if(operands.iter().any(|it| it.unspecified != 0)))
    }
}
