//! Matrix instructions.

use wavefold_isa::Inst;

use super::{Lowered, Lowerer};
use crate::machine::{Location, RowId, ScalarId};
use crate::matrix::{DoubleProduct, Product};
use crate::steps::Step;

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, inst: &Inst) -> Lowered {
        let (step, dwords) = match DoubleProduct::of(inst, self.context.target) {
            Some(product) => (product.step(self.level), [2, 2]),
            None => self.product(inst)?,
        };
        let (a, b) = (self.nth_rows(inst, 0, dwords[0])?, self.nth_rows(inst, 1, dwords[1])?);
        let size = u32::from(inst.opcode.info().srcs[2].dwords);
        let c = self.addend(inst, size)?;
        let dst = self.dst_rows(inst, 0, size)?.0;
        self.push(Step { src: [a.0, b.0, c.0, step.src[3]], dst, ..step });
        Ok(())
    }

    /// The step, with its indices or scales, and the registers of A and of B.
    fn product(&mut self, inst: &Inst) -> Lowered<(Step, [u32; 2])> {
        let product = Product::of(inst, self.context.target)
            .map_err(|reason| format!("{}: {reason}", inst.opcode))?;
        let mut step =
            Step { detail: self.code.products.len() as u32, ..Step::new(product.step(self.level)) };
        if product.first_index_bit.is_some() || product.scale_bytes.is_some() {
            step.src[3] = self.nth_rows(inst, 3, 1)?.0;
        }
        if product.scale_bytes.is_some() {
            step.immediate = self.nth_rows(inst, 4, 1)?.0;
        }
        let dwords = [0, 1].map(|source| product.factor_registers(source));
        self.code.products.push(product);
        Ok((step, dwords))
    }

    fn addend(&mut self, inst: &Inst, size: u32) -> Lowered<RowId> {
        Ok(match self.nth(inst, 2, size)? {
            Location::Rows(rows) => rows,
            // A constant stands for every element.
            constant => {
                let element = inst.opcode.info().srcs[2].ty.width().div_ceil(32);
                let rows = self.temporary_rows(size);
                for first in (0..size).step_by(element as usize) {
                    self.move_rows(rows.plus(first), constant, element, ScalarId::ALL_LANES);
                }
                rows
            }
        })
    }
}
