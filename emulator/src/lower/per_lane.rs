//! Scalar registers that hold a value per lane, as [`analysis::PerLane`] finds them. They are kept
//! in rows.

use wavefold_isa::{Inst, Reg};
use wavefold_program::{Function, Place, analysis};

use super::operands::dst;
use super::{Lowered, Lowerer};
use crate::Cause;
use crate::machine::{Location, RowId, ScalarId, each_lane};
use crate::semantics::{Kind, Operation};
use crate::steps::{Controls, Flow};

#[derive(Default)]
pub(super) struct PerLane {
    found: analysis::PerLane,
    /// The row that holds SCC after a scalar instruction that computes per lane, once there is one.
    scc_row: Option<RowId>,
    scc_is_per_lane: bool,
}

impl PerLane {
    pub(super) fn of(function: &Function) -> PerLane {
        PerLane { found: analysis::PerLane::new(function), ..PerLane::default() }
    }

    pub(super) fn includes(&self, reg: Reg) -> bool {
        self.found.includes(reg)
    }

    pub(super) fn runs(&self, place: Place) -> bool {
        self.found.computes(place)
    }

    pub(super) fn begin_block(&mut self) {
        self.scc_is_per_lane = false;
    }
}

impl Lowerer<'_> {
    /// Where SCC is to be read from.
    pub(super) fn scc(&self) -> Location {
        let per_lane = &self.scope.per_lane;
        per_lane
            .scc_row
            .filter(|_| per_lane.scc_is_per_lane)
            .map_or(Location::Scalars(ScalarId::SCC), Location::Rows)
    }

    /// Where an SCC for the whole wave is to be written.
    pub(super) fn new_scc(&mut self) -> ScalarId {
        self.scope.per_lane.scc_is_per_lane = false;
        ScalarId::SCC
    }

    /// A value in scalars. One in rows stops the run unless the active lanes agree on it.
    pub(super) fn in_scalars(&mut self, value: Location, dwords: u32) -> ScalarId {
        match value {
            Location::Scalars(scalars) => scalars,
            Location::Constant(bits) => self.constant(bits),
            Location::Rows(rows) => {
                let (to, exec) = (self.temporary_scalars(dwords), self.exec);
                self.first_lane(to, rows, dwords);
                self.routine(move |core, step| {
                    let registers = &core.wave.registers;
                    let agrees = |dword: u32| {
                        let (row, first) =
                            (registers.row(rows.plus(dword)), registers.scalar(to.plus(dword)));
                        each_lane(registers.pair(exec)).all(|lane| row[lane] == first)
                    };
                    if (0..dwords).all(agrees) {
                        Flow::Next
                    } else {
                        core.fault(step, Cause::Divergent)
                    }
                });
                to
            }
        }
    }

    /// A lane mask in scalars. From one in rows, each active lane supplies its own bit.
    pub(super) fn in_mask(&mut self, value: Location) -> ScalarId {
        let Location::Rows(rows) = value else { return self.in_scalars(value, 2) };
        let to = self.temporary_scalars(2);
        self.effect(move |core, exec| {
            let registers = &mut core.wave.registers;
            let mask = each_lane(exec)
                .fold(0, |mask, lane| mask | registers.lane(rows, 2, lane) & 1 << lane);
            registers.set_pair(to, mask);
        });
        to
    }

    /// Runs a scalar operation in each active lane.
    pub(super) fn scalar_per_lane(
        &mut self,
        inst: &Inst,
        operation: Operation,
        sources: &[Location],
    ) -> Lowered {
        let sizes = operation.sources.map(|kind| if kind == Kind::Bit { 1 } else { kind.dwords() });
        let sources: Vec<RowId> =
            sources.iter().zip(sizes).map(|(&source, size)| self.in_rows(source, size)).collect();
        let (dwords, result) = (operation.result.dwords(), self.temporary_rows(2));
        let scc = match self.scope.per_lane.scc_row {
            Some(row) => row,
            None => {
                let Location::Rows(row) = self.new_register(true, 1) else {
                    return Err("SCC has no row".into());
                };
                *self.scope.per_lane.scc_row.insert(row)
            }
        };
        self.scope.per_lane.scc_is_per_lane |= operation.has_flag;
        self.effect(move |core, exec| {
            let (registers, env) =
                (&mut core.wave.registers, Controls::default().env(core.wave.mode));
            for lane in each_lane(exec) {
                let mut values = [0; 4];
                for ((value, &rows), size) in values.iter_mut().zip(&sources).zip(sizes) {
                    *value = registers.lane(rows, size, lane);
                }
                let (value, flag) = (operation.apply)(env, values);
                registers.set_lane(result, dwords, lane, value);
                registers.set_lane(scc, operation.has_flag.into(), lane, flag.into());
            }
        });
        if operation.has_flag {
            // A later block reads SCC from here.
            self.first_lane(ScalarId::SCC, scc, 1);
        }
        if dwords > 0 {
            self.copy(dst(inst, 0)?.part(0, dwords as u8), Location::Rows(result))
        } else {
            Ok(())
        }
    }
}
