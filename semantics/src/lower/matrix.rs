//! Matrix instructions.

use wavefold_isa::Inst;

use super::{Lowered, Lowerer};
use crate::matrix::Multiplication;
use crate::numbering::{Location, ScalarId};
use crate::operation::{MatrixOperation, Operation};

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, inst: &Inst) -> Lowered {
        let product = Multiplication::of(inst, self.context.target)
            .map_err(|reason| format!("{}: {reason}", inst.opcode))?;
        let size = u32::from(inst.opcode.info().srcs[2].dwords);
        let mut sources = Vec::new();
        for (index, dwords) in product.source_registers(size).into_iter().enumerate() {
            let value = self.nth(inst, index, dwords)?;
            sources.push((if index == 2 { self.addend(inst, value, size) } else { value }, dwords));
        }
        let result = self.dst_rows(inst, 0, size)?;
        self.push(Operation::Matrix(Box::new(MatrixOperation { product, sources, result })));
        Ok(())
    }

    /// A constant stands for every element.
    fn addend(&mut self, inst: &Inst, value: Location, size: u32) -> Location {
        if matches!(value, Location::Rows(_)) {
            return value;
        }
        let element = inst.opcode.info().srcs[2].ty.width().div_ceil(32);
        let rows = self.temporary_rows(size);
        for first in (0..size).step_by(element as usize) {
            self.move_rows(rows.plus(first), value, element, ScalarId::ALL_LANES);
        }
        rows.into()
    }
}
