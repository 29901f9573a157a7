//! Scalar registers that hold a value per lane, as [`analysis::PerLane`] finds them. They are kept
//! in rows.

use smallvec::SmallVec;
use wavefold_isa::{Inst, Opcode, Reg};
use wavefold_program::{Function, Place, analysis};

use super::builder::Output;
use super::operands::dst;
use super::{Lowered, Lowerer};
use crate::alu::Builtin;
use crate::meaning::Meaning;
use crate::numbering::Location::{self, Constant};
use crate::numbering::{RowId, ScalarId};
use crate::operation::Operation;
use crate::word::Kind;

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
            .map_or(ScalarId::SCC.into(), Location::Rows)
    }

    /// Where an SCC for the whole wave is to be written.
    pub(super) fn new_scc(&mut self) -> ScalarId {
        self.scope.per_lane.scc_is_per_lane = false;
        ScalarId::SCC
    }

    /// A value that is not in rows. One that was stops the run unless the active lanes agree on it.
    pub(super) fn uniform(&mut self, value: Location, dwords: u32) -> Location {
        let Location::Rows(rows) = value else { return value };
        let to = self.temporary_scalars(dwords);
        self.first_lane(to, value, dwords);
        self.push(Operation::RequireUniform { value: rows, dwords, lanes: self.exec });
        to.into()
    }

    /// A lane mask that is not in rows. From one that was, each active lane supplies its own bit.
    pub(super) fn mask(&mut self, value: Location) -> Location {
        match value {
            Location::Rows(_) => {
                self.lanes_where(Builtin::OwnBit, &[value, RowId::LANE_IDS.into()]).into()
            }
            _ => value,
        }
    }

    /// The active lanes in which a dword is not zero.
    pub(super) fn nonzero_lanes(&mut self, value: Location) -> Location {
        self.lanes_where(Opcode::V_CMP_NE_U32, &[value, Constant(0)]).into()
    }

    /// Computes a scalar instruction in each active lane.
    pub(super) fn scalar_per_lane(
        &mut self,
        inst: &Inst,
        meaning: Meaning,
        sources: &[Location],
    ) -> Lowered {
        let signature = meaning.signature;
        let sources: SmallVec<[Location; 4]> = (sources.iter().zip(signature.sources))
            .map(|(&value, kind)| if kind == Kind::Bit { self.nonzero_lanes(value) } else { value })
            .collect();
        let (result, flag) = (self.temporary_rows(2), self.temporary_scalars(2));
        self.evaluate(inst, meaning, &sources, Output { flag, ..Output::new(result, self.exec) });
        if signature.has_flag {
            let numbering = &mut self.code.numbering;
            let scc =
                *self.scope.per_lane.scc_row.get_or_insert_with(|| numbering.add_register_rows(1));
            self.scope.per_lane.scc_is_per_lane = true;
            let sources = [Constant(0), Constant(1), flag.into()];
            self.lanewise(Opcode::V_CNDMASK_B32, &sources, Output::new(scc, self.exec));
            // A later block reads SCC from here.
            self.first_lane(ScalarId::SCC, scc.into(), 1);
        }
        match signature.result.dwords() {
            0 => Ok(()),
            dwords => self.copy(dst(inst, 0)?.part(0, dwords as u8), result.into()),
        }
    }
}
