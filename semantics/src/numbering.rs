//! The numbered values that operations work on.
//!
//! Physical and virtual registers and an instruction's temporaries all get numbers, so that an
//! operation needs to know nothing of registers.

use std::ops::Range;

use wavefold_isa::{Reg, RegFile};

/// The number of a row: a dword in each lane. A wider value is in consecutive rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(pub u32);

/// The number of a scalar: one dword for the wave. Physical SGPRs have their operand codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScalarId(pub u32);

impl RowId {
    /// Each lane's number.
    pub const LANE_IDS: RowId = RowId(0);
    /// Ten rows that no operation names, for a reader's own use.
    pub const SPARE: RowId = RowId(1);
    const FIRST_VGPR: RowId = RowId::SPARE.plus(10);

    /// The one that is this many further on.
    pub const fn plus(self, rows: u32) -> RowId {
        RowId(self.0 + rows)
    }
}

impl ScalarId {
    /// The vector condition code, two dwords.
    pub const VCC: ScalarId = ScalarId(Reg::VCC.first as u32);
    /// M0.
    pub const M0: ScalarId = ScalarId(Reg::M0.first as u32);
    /// The active lanes, two dwords.
    pub const EXEC: ScalarId = ScalarId(Reg::EXEC.first as u32);
    /// The scalar condition code, 0 or 1. It follows the last SGPR.
    pub const SCC: ScalarId = ScalarId(Reg::FRAME_POINTER.first as u32 + 1);
    /// A mask of every lane, two dwords.
    pub const ALL_LANES: ScalarId = ScalarId::SCC.plus(2);
    /// Two dwords that nothing reads.
    pub const DISCARD: ScalarId = ScalarId::ALL_LANES.plus(2);
    /// Two dwords that no operation names, for a reader's own use.
    pub const SPARE: ScalarId = ScalarId::DISCARD.plus(2);

    /// The one that is this many further on.
    pub const fn plus(self, dwords: u32) -> ScalarId {
        ScalarId(self.0 + dwords)
    }
}

/// Where a value starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// It may differ from lane to lane.
    Rows(RowId),
    /// It is the same in every lane.
    Scalars(ScalarId),
    /// Beyond its two dwords it is zero.
    Constant(u64),
}

impl Location {
    /// The value that starts this many dwords in.
    pub fn plus(self, dwords: u32) -> Location {
        match self {
            Location::Rows(row) => Location::Rows(row.plus(dwords)),
            Location::Scalars(scalar) => Location::Scalars(scalar.plus(dwords)),
            Location::Constant(bits) => Location::Constant(bits.unbounded_shr(32 * dwords)),
        }
    }
}

impl From<RowId> for Location {
    fn from(rows: RowId) -> Location {
        Location::Rows(rows)
    }
}

impl From<ScalarId> for Location {
    fn from(scalars: ScalarId) -> Location {
        Location::Scalars(scalars)
    }
}

/// What the rows and scalars stand for. Rows start with the VGPRs, then the AGPRs.
#[derive(Clone, Debug)]
pub struct Numbering {
    /// How many rows there are.
    pub rows: u32,
    /// How many scalars there are.
    pub scalars: u32,
    /// The VGPRs that the code can reach.
    pub vgprs: u32,
    /// The AGPRs that the code can reach.
    pub agprs: u32,
    /// For each function, where each virtual register is and how many dwords it has.
    pub(crate) virtuals: Vec<Vec<Option<(Location, u8)>>>,
    /// The rows that last from one instruction to the next. They start out unspecified.
    pub register_rows: Vec<Range<u32>>,
    /// Likewise the scalars, apart from SCC.
    pub register_scalars: Vec<Range<u32>>,
}

impl Numbering {
    pub(crate) fn new(vgprs: u32, agprs: u32) -> Numbering {
        let rows = RowId::FIRST_VGPR.0 + vgprs + agprs;
        Numbering {
            rows,
            scalars: ScalarId::SPARE.0 + 2,
            vgprs,
            agprs,
            virtuals: Vec::new(),
            register_rows: vec![RowId::FIRST_VGPR.0..rows; 1],
            register_scalars: vec![0..ScalarId::SCC.0; 1],
        }
    }

    /// Where a register of a function is, if the code can reach it.
    pub fn locate(&self, function: u32, reg: Reg) -> Option<Location> {
        let (start, dwords) = match (reg.virtual_id, reg.file) {
            (Some(id), _) => {
                let virtuals = self.virtuals.get(function as usize)?;
                let (start, dwords) = (*virtuals.get(id.0 as usize)?)?;
                (start, dwords.into())
            }
            (None, RegFile::Sgpr) => (ScalarId(0).into(), ScalarId::SCC.0),
            (None, RegFile::Agpr) => (RowId::FIRST_VGPR.plus(self.vgprs).into(), self.agprs),
            (None, _) => (Location::Rows(RowId::FIRST_VGPR), self.vgprs),
        };
        let first = u32::from(reg.first);
        (first + u32::from(reg.dwords.max(1)) <= dwords).then(|| start.plus(first))
    }

    /// The row after the last physical register.
    pub fn physical_end(&self) -> RowId {
        RowId::FIRST_VGPR.plus(self.vgprs + self.agprs)
    }

    /// Rows that are no register's.
    pub fn add_rows(&mut self, count: u32) -> RowId {
        self.rows += count;
        RowId(self.rows - count)
    }

    /// Scalars that are no register's.
    pub fn add_scalars(&mut self, count: u32) -> ScalarId {
        self.scalars += count;
        ScalarId(self.scalars - count)
    }

    pub(crate) fn add_register_rows(&mut self, count: u32) -> RowId {
        let first = self.add_rows(count);
        extend(&mut self.register_rows, first.0..self.rows);
        first
    }

    pub(crate) fn add_register_scalars(&mut self, count: u32) -> ScalarId {
        let first = self.add_scalars(count);
        extend(&mut self.register_scalars, first.0..self.scalars);
        first
    }

    /// A register with a value for each lane, or with one for the wave.
    pub(crate) fn add_register(&mut self, per_lane: bool, dwords: u32) -> Location {
        match per_lane {
            true => self.add_register_rows(dwords).into(),
            false => self.add_register_scalars(dwords).into(),
        }
    }
}

fn extend(ranges: &mut Vec<Range<u32>>, more: Range<u32>) {
    match ranges.last_mut() {
        Some(last) if last.end == more.start => last.end = more.end,
        _ => ranges.push(more),
    }
}
