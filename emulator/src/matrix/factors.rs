//! Unpacks A and B from a wave's registers.

use wavefold_program::Mode;

use crate::machine::Item;
use crate::state::{Registers, RowId, Wave};
use wavefold_semantics::matrix::element::Element;
use wavefold_semantics::matrix::product::Product;
use wavefold_semantics::matrix::sum::{Summation, exponent, flushed_to_plus};
use wavefold_semantics::number::Float;

/// Fills `items` with those of A and then those of B. For an aligned sum, says whether all are
/// finite.
#[inline(always)]
pub(super) fn unpack(
    product: &Product,
    wave: &Wave,
    rows: [RowId; 2],
    items: &mut Vec<Item>,
) -> bool {
    let count = product.items[0] + product.items[1];
    if items.len() < count {
        items.resize(count, Item { values: [0.0; 64], exponents: [0; 64] });
    }
    let (a, b) = items[..count].split_at_mut(product.items[0]);
    let mut greatest = 0;
    for (source, items) in [a, b].into_iter().enumerate() {
        read(product.elements[source], &wave.registers, rows[source], items);
        if let Some(lanes) = &product.broadcast {
            broadcast(items, &lanes[source]);
        }
        for Item { values, exponents } in items {
            match product.summation {
                Summation::Fused if !wave.mode.has(Mode::F32_INPUT_DENORMALS) => {
                    values.iter_mut().for_each(|x| *x = x.flushed());
                }
                Summation::Pairwise { least_normal, .. } => {
                    values.iter_mut().for_each(|x| *x = flushed_to_plus(*x, least_normal))
                }
                Summation::Aligned(aligned) => {
                    for (x, of_x) in values.iter().zip(exponents) {
                        *of_x = exponent(*x, aligned.least_exponents[source]);
                        greatest = greatest.max(x.abs().to_bits());
                    }
                }
                _ => {}
            }
        }
    }
    greatest < f32::INFINITY.to_bits()
}

#[inline(always)]
fn read(element: Element, registers: &Registers, first: RowId, items: &mut [Item]) {
    // Each type gets a loop of its own, which the compiler vectorizes.
    macro_rules! read_as {
        ($element:expr) => {
            for (index, item) in items.iter_mut().enumerate() {
                let (bits, bit) = ($element.bits() as u32, (index * $element.bits()) as u32);
                let low = *registers.row(first.plus(bit / 32));
                let high = *registers.row(first.plus((bit + bits - 1) / 32));
                for (lane, value) in item.values.iter_mut().enumerate() {
                    let spilled = if bits == 6 { high[lane] << 1 << (31 - bit % 32) } else { 0 };
                    *value = $element.value(low[lane] >> (bit % 32) | spilled);
                }
            }
        };
    }
    match element {
        Element::F32 => read_as!(Element::F32),
        Element::Xf32 => read_as!(Element::Xf32),
        Element::F16 => read_as!(Element::F16),
        Element::Bf16 => read_as!(Element::Bf16),
        Element::I8 => read_as!(Element::I8),
        Element::Fp8(format) => read_as!(Element::Fp8(format)),
        Element::Fp6 => read_as!(Element::Fp6),
        Element::Bf6 => read_as!(Element::Bf6),
        Element::Fp4 => read_as!(Element::Fp4),
    }
}

#[inline(never)]
fn broadcast(items: &mut [Item], lanes: &[u8; 64]) {
    for item in items {
        item.values = lanes.map(|from| item.values[usize::from(from) % 64]);
    }
}
