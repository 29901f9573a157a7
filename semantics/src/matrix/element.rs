//! The types that A and B may have, all of which an f32 holds exactly.

use wavefold_isa::{MatrixElement, Target};

use crate::number::fp8::Fp8;
use crate::number::sub_byte::SubByte;
use crate::number::{Bf16, F16, Float};

/// The type of the elements of A or B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// Single precision.
    F32,
    /// Single precision, of which ten fraction bits count.
    Xf32,
    /// Half precision.
    F16,
    /// bfloat16.
    Bf16,
    /// A signed byte.
    I8,
    /// An 8-bit float.
    Fp8(Fp8),
    /// E2M3.
    Fp6,
    /// E3M2.
    Bf6,
    /// E2M1.
    Fp4,
}

impl Element {
    /// `format` is the field of the instruction that names the type, where the opcode does not.
    pub fn new(listed: MatrixElement, format: u8, target: Target) -> Option<Element> {
        let fp8 = |bf8| Element::Fp8(Fp8::new(bf8, target.has_ocp_fp8()));
        Some(match listed {
            MatrixElement::F32 => Element::F32,
            MatrixElement::Xf32 => Element::Xf32,
            MatrixElement::F16 => Element::F16,
            MatrixElement::Bf16 => Element::Bf16,
            MatrixElement::I8 => Element::I8,
            MatrixElement::Fp8 => fp8(false),
            MatrixElement::Bf8 => fp8(true),
            MatrixElement::F8f6f4 => {
                *[fp8(false), fp8(true), Element::Fp6, Element::Bf6, Element::Fp4]
                    .get(usize::from(format))?
            }
            _ => return None,
        })
    }

    /// Its width.
    #[inline(always)]
    pub fn bits(self) -> usize {
        match self {
            Element::F32 | Element::Xf32 => 32,
            Element::F16 | Element::Bf16 => 16,
            Element::I8 | Element::Fp8(_) => 8,
            Element::Fp6 | Element::Bf6 => 6,
            Element::Fp4 => 4,
        }
    }

    /// The exponent of its least normal number, which its denormals share.
    #[inline(always)]
    pub fn least_exponent(self) -> i32 {
        match self {
            Element::F32 | Element::Xf32 | Element::Bf16 => -126,
            Element::Fp8(Fp8::E5M2Fnuz) => -15,
            Element::F16 | Element::Fp8(Fp8::E5M2) => -14,
            Element::Fp8(Fp8::E4M3Fnuz) => -7,
            Element::Fp8(Fp8::E4M3) => -6,
            Element::Bf6 => -2,
            Element::I8 | Element::Fp6 | Element::Fp4 => 0,
        }
    }

    /// The value of the low bits of `x`.
    #[inline(always)]
    pub fn value(self, x: u32) -> f32 {
        match self {
            Element::F32 => f32::from_bits(x),
            // A NaN whose payload is all in the bits that are cut becomes an infinity.
            Element::Xf32 => f32::from_bits(x & !0x1fff),
            Element::F16 => F16(x as u16).single(),
            Element::Bf16 => Bf16(x as u16).single(),
            Element::I8 => (x as i8).into(),
            Element::Fp8(format) => format.decode(x),
            Element::Fp6 => SubByte::Fp6.decode(x),
            Element::Bf6 => SubByte::Bf6.decode(x),
            Element::Fp4 => SubByte::Fp4.decode(x),
        }
    }
}
