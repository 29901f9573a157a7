//! Fork and join, which keep the path that waits on a stack in the first SGPRs.

use wavefold_isa::{Inst, Opcode as O, Operand, Reg};
use wavefold_program::{Mode, ProgramKind};

use super::calls::next_address;
use super::operands::{number, src};
use super::{Lowered, Lowerer};
use crate::numbering::Location::{self, Constant};
use crate::numbering::ScalarId;
use crate::operation::{Array, Operation};

const EXEC: Location = Location::Scalars(ScalarId::EXEC);

impl Lowerer<'_> {
    pub(super) fn fork_or_join(&mut self, opcode: O, inst: &Inst) -> Option<Lowered> {
        Some(match opcode {
            _ if self.context.kind == ProgramKind::Mir => return None,
            O::S_CBRANCH_I_FORK => self.label_address(inst).and_then(|to| self.fork(inst, to)),
            O::S_CBRANCH_G_FORK => self.nth(inst, 1, 2).and_then(|to| self.fork(inst, to)),
            O::S_CBRANCH_JOIN => self.join(inst),
            _ => return None,
        })
    }

    fn label_address(&self, inst: &Inst) -> Lowered<Location> {
        Ok(Constant(match src(inst, 1)?.operand {
            Operand::Block(block) => {
                let blocks = self.scope.function.blocks.iter().skip(block.0 as usize);
                let first = blocks.flat_map(|block| &block.insts).next();
                first.ok_or("it branches past the end")?.origin.address.unwrap_or(0)
            }
            _ => next_address(inst).wrapping_add_signed(4 * i64::from(number(inst, 1)? as i16)),
        }))
    }

    fn scalar_of(&mut self, opcode: O, sources: &[Location]) -> Location {
        self.compute_scalar(opcode, sources).into()
    }

    fn compare(&mut self, opcode: O, sources: [Location; 2]) -> Location {
        let bit = self.temporary_scalars(1);
        self.scalar_operation(opcode, &sources, ScalarId::DISCARD, bit);
        bit.into()
    }

    fn stack_depth(&mut self) -> Location {
        let mode = self.mode();
        self.scalar_of(O::S_LSHR_B32, &[mode, Constant(Mode::BRANCH_STACK.trailing_zeros().into())])
    }

    /// The SGPRs, and the positions among them of an entry's lanes and of its address.
    fn stack_entry(&mut self, depth: Location) -> Lowered<(Array, [Location; 2])> {
        let lanes = self.scalar_of(O::S_LSHL_B32, &[depth, Constant(2)]);
        let address = self.scalar_of(O::S_ADD_U32, &[lanes, Constant(2)]);
        Ok((self.array_around(Reg::sgpr(0, 1))?, [lanes, address]))
    }

    /// The path with fewer lanes goes first. One with none is not taken.
    fn fork(&mut self, inst: &Inst, target: Location) -> Lowered {
        let (mask, next) = (self.nth_mask(inst, 0)?, Constant(next_address(inst)));
        let passing = self.scalar_of(O::S_AND_B64, &[EXEC, mask]);
        let failing = self.scalar_of(O::S_ANDN2_B64, &[EXEC, mask]);
        let [diverges, after] = [self.new_label(), self.new_label()];
        self.push(Operation::Branch {
            condition: failing,
            dwords: 2,
            if_zero: false,
            to: diverges,
        });
        self.push(Operation::JumpToAddress(target));
        self.push(Operation::Label(diverges));
        self.push(Operation::Branch { condition: passing, dwords: 2, if_zero: true, to: after });
        let counts = [failing, passing].map(|lanes| self.scalar_of(O::S_BCNT1_I32_B64, &[lanes]));
        let fails_first = self.compare(O::S_CMP_LT_U32, counts);
        let [lanes, address, later_lanes, later_address] =
            [(failing, passing), (next, target), (passing, failing), (target, next)]
                .map(|(a, b)| self.scalar_of(O::S_CSELECT_B64, &[a, b, fails_first]));
        let depth = self.stack_depth();
        let (array, positions) = self.stack_entry(depth)?;
        for (index, from) in positions.into_iter().zip([later_lanes, later_address]) {
            self.write_array(array.clone(), index, from, 2);
        }
        let deeper = self.scalar_of(O::S_ADD_U32, &[depth, Constant(1)]);
        self.set_mode_field(deeper, Mode::BRANCH_STACK);
        self.go_on_with(lanes, address);
        self.push(Operation::Label(after));
        Ok(())
    }

    /// Goes on if the stack is as deep as the source says, and otherwise takes the path that waits.
    fn join(&mut self, inst: &Inst) -> Lowered {
        let (at_fork, depth, after) = (self.nth(inst, 0, 1)?, self.stack_depth(), self.new_label());
        let condition = self.compare(O::S_CMP_EQ_U32, [depth, at_fork]);
        self.push(Operation::Branch { condition, dwords: 1, if_zero: false, to: after });
        let shallower = self.scalar_of(O::S_SUB_U32, &[depth, Constant(1)]);
        self.set_mode_field(shallower, Mode::BRANCH_STACK);
        let depth = self.stack_depth();
        let (array, positions) = self.stack_entry(depth)?;
        let [lanes, address] = positions.map(|index| {
            let (rows, to) = (self.read_array(array.clone(), index, 2), self.temporary_scalars(2));
            self.first_lane(to, rows.into(), 2);
            to.into()
        });
        self.go_on_with(lanes, address);
        self.push(Operation::Label(after));
        Ok(())
    }

    fn go_on_with(&mut self, lanes: Location, address: Location) {
        self.move_scalars(ScalarId::EXEC, lanes, 2);
        self.push(Operation::JumpToAddress(address));
    }
}
