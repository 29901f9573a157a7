//! Matrix products (MFMA): `D = A × B + C`, spread over the lanes of a wave. EXEC is ignored.

pub mod element;
pub mod product;
pub mod sum;

use wavefold_isa::{Inst, Target};

use product::{DoubleProduct, MatrixError, Product};

/// What a matrix instruction computes.
#[derive(Clone, Debug, PartialEq)]
pub enum Multiplication {
    /// With f32 or i32 results.
    Single(Box<Product>),
    /// In f64.
    Double(DoubleProduct),
}

impl Multiplication {
    pub(crate) fn of(inst: &Inst, target: Target) -> Result<Multiplication, MatrixError> {
        match DoubleProduct::of(inst, target) {
            Some(product) => Ok(Multiplication::Double(product)),
            None => Product::of(inst, target).map(Box::new).map(Multiplication::Single),
        }
    }

    /// The registers of each source, given those of C.
    pub(crate) fn source_registers(&self, addend: u32) -> Vec<u32> {
        let Multiplication::Single(product) = self else { return vec![2, 2, addend] };
        let mut registers = vec![product.factor_registers(0), product.factor_registers(1), addend];
        registers.extend(product.first_index_bit.map(|_| 1));
        registers.extend(product.scale_bytes.into_iter().flatten().map(|_| 1));
        registers
    }
}
