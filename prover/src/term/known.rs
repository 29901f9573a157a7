//! What can be told about a term from its operands alone.

use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Bits, Primitive as P};

use super::{Head, Node, Shape, Term, Terms};

/// Bits whose values are known. Those above the term's width are in neither mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KnownBits {
    /// Those that are clear.
    pub zeros: u64,
    /// Those that are set, which is also the least value.
    pub ones: u64,
}

impl KnownBits {
    pub(crate) fn value(self, width: u32) -> Option<u64> {
        (self.zeros | self.ones == Bits::mask(width)).then_some(self.ones)
    }

    pub(crate) fn greatest(self, width: u32) -> u64 {
        !self.zeros & Bits::mask(width)
    }

    /// The width without the leading zeros.
    pub(crate) fn significant_bits(self, width: u32) -> u32 {
        64 - self.greatest(width).leading_zeros()
    }

    pub(crate) fn slice(self, low: u32, width: u32) -> KnownBits {
        let mask = Bits::mask(width);
        KnownBits { zeros: self.zeros >> low & mask, ones: self.ones >> low & mask }
    }

    /// Those of an and, an or or an exclusive or.
    pub(crate) fn of_logic(which: P, a: KnownBits, b: KnownBits) -> KnownBits {
        let (zeros, ones) = match which {
            P::And => (a.zeros | b.zeros, a.ones & b.ones),
            P::Or => (a.zeros & b.zeros, a.ones | b.ones),
            _ => (a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros),
        };
        KnownBits { zeros, ones }
    }
}

impl Terms {
    pub(super) fn describe(&self, shape: Shape) -> Node {
        let known = self.known_of(&shape);
        let format = FloatFormat::of_width(shape.width);
        let may_be_nan = format.is_nan(known.greatest(shape.width)) && self.passes_nan(&shape);
        let holds_chosen_nan = match shape.head {
            Head::ChooseNan => true,
            Head::Primitive(P::Select) => {
                shape.operands[1..].iter().any(|&arm| self.holds_chosen_nan(arm))
            }
            Head::Slice { .. } | Head::Concatenation | Head::Primitive(P::Not | P::Flush) => {
                shape.operands.iter().any(|&operand| self.holds_chosen_nan(operand))
            }
            _ => false,
        };
        Node { shape, known, may_be_nan, holds_chosen_nan }
    }

    fn known_of(&self, shape: &Shape) -> KnownBits {
        let operand = |at: usize| self.known(shape.operands[at]);
        match shape.head {
            Head::Constant(ones) => KnownBits { zeros: !ones & Bits::mask(shape.width), ones },
            Head::Slice { low } => operand(0).slice(low, shape.width),
            Head::Concatenation => {
                shape.operands.iter().rfold(KnownBits::default(), |above, &piece| {
                    let (known, width) = (self.known(piece), self.width(piece));
                    KnownBits {
                        zeros: above.zeros << width | known.zeros,
                        ones: above.ones << width | known.ones,
                    }
                })
            }
            Head::Primitive(P::Not) => KnownBits { zeros: operand(0).ones, ones: operand(0).zeros },
            Head::Primitive(which @ (P::And | P::Or | P::Xor)) => {
                KnownBits::of_logic(which, operand(0), operand(1))
            }
            Head::Primitive(P::Select) => {
                let (a, b) = (operand(1), operand(2));
                KnownBits { zeros: a.zeros & b.zeros, ones: a.ones & b.ones }
            }
            _ => KnownBits::default(),
        }
    }

    /// False if the head gives a NaN only for a NaN, and gets none.
    fn passes_nan(&self, shape: &Shape) -> bool {
        match (shape.head, &shape.operands[..]) {
            (Head::Primitive(P::FloatFromSigned | P::FloatFromUnsigned), _) => false,
            (Head::Primitive(P::Select), &[_, a, b]) => self.may_be_nan(a) || self.may_be_nan(b),
            (
                Head::Primitive(
                    P::Flush | P::FloatConvert | P::RoundToIntegral(_) | P::ScaleByPowerOfTwo,
                ),
                &[a, ..],
            ) => self.may_be_nan(a),
            (Head::Concatenation, &[magnitude, sign]) if self.width(sign) == 1 => {
                self.float_with_magnitude(magnitude).is_none_or(|float| self.may_be_nan(float))
            }
            _ => true,
        }
    }

    /// The float of which a term is all but the sign, if it is that.
    pub(crate) fn float_with_magnitude(&self, magnitude: Term) -> Option<Term> {
        let (whole, low) = self.as_slice(magnitude)?;
        let width = self.width(whole);
        (low == 0 && matches!(width, 16 | 32 | 64) && self.width(magnitude) == width - 1)
            .then_some(whole)
    }
}
