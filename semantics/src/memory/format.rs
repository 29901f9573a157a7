//! The formats that `buffer_load_format_*` and `buffer_store_format_*` convert.

use super::Descriptor;
use crate::number::{F16, Float};
use crate::transfer::Components;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Number {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Float,
}

/// An element of a buffer.
#[derive(Clone, Copy, Debug)]
pub struct BufferFormat {
    /// The bits of each component, from the lowest. There are none if the descriptor is unbound.
    widths: &'static [u32],
    number: Number,
    selects: [u32; 4],
}

const WIDTHS: [&[u32]; 15] = [
    &[],
    &[8],
    &[16],
    &[8, 8],
    &[32],
    &[16, 16],
    &[11, 11, 10],
    &[10, 11, 11],
    &[2, 10, 10, 10],
    &[10, 10, 10, 2],
    &[8, 8, 8, 8],
    &[32, 32],
    &[16, 16, 16, 16],
    &[32, 32, 32],
    &[32, 32, 32, 32],
];
const SELECT_ONE: u32 = 1;
const SELECT_FIRST: u32 = 4;

impl BufferFormat {
    /// The descriptor's format, unless it is a reserved one.
    pub fn of(descriptor: Descriptor) -> Option<BufferFormat> {
        use Number::*;
        let widths = *WIDTHS.get(descriptor.data_format() as usize)?;
        if widths.is_empty() {
            return Some(BufferFormat { widths, number: Uint, selects: [0; 4] });
        }
        let number = match descriptor.number_format() {
            7 if widths.iter().all(|&width| width >= 10) => Float,
            code => *[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint].get(code as usize)?,
        };
        let selects = descriptor.selects();
        let is_reserved = selects.iter().any(|select| (2..SELECT_FIRST).contains(select));
        (!is_reserved).then_some(BufferFormat { widths, number, selects })
    }

    /// The size of an element.
    pub fn bytes(self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    fn is_integer(self) -> bool {
        matches!(self.number, Number::Uint | Number::Sint)
    }

    fn is_signed(self) -> bool {
        matches!(self.number, Number::Snorm | Number::Sscaled | Number::Sint)
    }

    /// The least and the greatest integer of a component.
    fn range(self, width: u32) -> (i64, i64) {
        let count = 1 << width;
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// What a load makes of an element. A component that memory lacks is zero.
    pub fn load(self, element: u128, components: Components) -> u128 {
        let component = |select: u32| match select.checked_sub(SELECT_FIRST) {
            Some(index) => self.widths.get(index as usize).map_or(0, |&width| {
                let first: u32 = self.widths[..index as usize].iter().sum();
                self.widen((element >> first) as u32 & !0 >> (32 - width), width)
            }),
            None if select != SELECT_ONE => 0,
            None if self.is_integer() => 1,
            None => 1f32.to_bits(),
        };
        (0..usize::from(components.count)).fold(0, |registers, index| {
            let value = match component(self.selects[index]) {
                value if !components.are_halves => value,
                value if self.is_integer() => value & 0xffff,
                value => F16::nearest(f32::from_bits(value)).0.into(),
            };
            registers | u128::from(value) << (index * usize::from(components.spacing))
        })
    }

    /// The element that a store writes. A component that the registers lack is zero.
    pub fn store(self, registers: u128, components: Components) -> u128 {
        let component =
            |index: usize| match (registers >> (index * usize::from(components.spacing))) as u32 {
                value if !components.are_halves => value,
                value if self.number == Number::Sint => value as i16 as u32,
                value if self.number == Number::Uint => value & 0xffff,
                value => F16(value as u16).single().to_bits(),
            };
        self.widths.iter().enumerate().rev().fold(0, |element, (index, &width)| {
            let mut selects = self.selects[..components.count.into()].iter();
            let source = selects.position(|&select| select == SELECT_FIRST + index as u32);
            let bits = self.narrow(source.map_or(0, component), width) & !0 >> (32 - width);
            element << width | u128::from(bits)
        })
    }

    fn widen(self, bits: u32, width: u32) -> u32 {
        let signed = (bits << (32 - width)) as i32 >> (32 - width);
        let integer = if self.is_signed() { i64::from(signed) } else { bits.into() };
        let float = match self.number {
            Number::Uint | Number::Sint => return integer as u32,
            Number::Float if width == 32 => return bits,
            Number::Float if width == 16 => F16(bits as u16).single(),
            // The narrower floats are an f16 without its sign and its last bits.
            Number::Float => F16((bits << (15 - width)) as u16).single(),
            Number::Uscaled | Number::Sscaled => integer as f32,
            Number::Unorm | Number::Snorm => {
                (integer as f64 / self.range(width).1 as f64).max(-1.0) as f32
            }
        };
        float.to_bits()
    }

    fn narrow(self, bits: u32, width: u32) -> u32 {
        let (float, (least, greatest)) = (f32::from_bits(bits), self.range(width));
        let integer = match self.number {
            Number::Float if width == 32 => return bits,
            Number::Float if width == 16 => return F16::nearest(float).0.into(),
            Number::Float => return unsigned_float(float, width - 5),
            Number::Uint => bits.into(),
            Number::Sint => (bits as i32).into(),
            Number::Uscaled | Number::Sscaled => float as i64,
            Number::Unorm | Number::Snorm => {
                (float.wide().clamp(-1.0, 1.0) * greatest as f64).round_ties_even() as i64
            }
        };
        integer.clamp(least, greatest) as u32
    }
}

/// The nearest float with five exponent bits and no sign. Finite numbers stay finite.
fn unsigned_float(x: f32, fraction_bits: u32) -> u32 {
    let infinity = 31 << fraction_bits;
    if x.is_nan() {
        return infinity | 1 << (fraction_bits - 1);
    }
    let field = (x.field() - 127 + 15).clamp(1, 31);
    let last_place = 2f64.powi(field - 15 - fraction_bits as i32);
    let significand = (x.wide() / last_place).round_ties_even().min(infinity.into()) as u32;
    let bits = (((field - 1) as u32) << fraction_bits) + significand;
    if x <= 0.0 { 0 } else { bits.min(infinity - u32::from(x.is_finite())) }
}
