//! The result of lowering: steps, their side tables, and where registers are kept.

use std::ops::Range;

use wavefold_isa::{Reg, RegFile};
use wavefold_program::Place;

use super::{Core, Draws, Registers, RowId, ScalarId};
use crate::matrix::Product;
use crate::memory::Transfer;
use crate::steps::{Flow, LaneDetail, Step, StepFn};

/// A step that carries its own data. Rare instructions are these.
pub(crate) type Routine = Box<dyn Fn(&mut Core<'_>, &Step) -> Flow + Send + Sync>;

/// A place that control can go to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub step: u32,
    /// The first instruction that runs from there.
    pub site: u32,
}

pub(crate) struct Code {
    pub steps: Vec<Step>,
    /// Entry 0 is the start of the entry function.
    pub entries: Vec<Entry>,
    /// The entries that a computed jump can reach, sorted by address.
    pub by_address: Vec<(u64, u32)>,
    /// Each instruction's function and place.
    pub sites: Vec<(u32, Place)>,
    pub lane_details: Vec<LaneDetail>,
    pub transfers: Vec<Transfer>,
    pub products: Vec<Product>,
    pub routines: Vec<Routine>,
    /// The steps that take over from a vectorized one, at its level.
    pub in_other_mode: StepFn,
    pub with_nans: StepFn,
    pub storage: Storage,
}

impl Code {
    pub(crate) fn entry_at(&self, address: u64) -> Option<u32> {
        let found = self.by_address.binary_search_by_key(&address, |&(address, _)| address);
        found.ok().map(|index| self.by_address[index].1)
    }
}

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Rows(RowId),
    Scalars(ScalarId),
    Constant(u64),
}

impl Location {
    /// The value that starts this many dwords in.
    pub(crate) fn plus(self, dwords: u32) -> Location {
        match self {
            Location::Rows(row) => Location::Rows(row.plus(dwords)),
            Location::Scalars(scalar) => Location::Scalars(scalar.plus(dwords)),
            Location::Constant(bits) => {
                Location::Constant(bits.checked_shr(32 * dwords).unwrap_or(0))
            }
        }
    }
}

/// What a wave's rows and scalars are used for. Rows start with the VGPRs, then the AGPRs.
#[derive(Default)]
pub(crate) struct Storage {
    pub rows: u32,
    pub scalars: u32,
    pub vgprs: u32,
    pub agprs: u32,
    /// For each function, where each virtual register is and how many dwords it has.
    pub virtuals: Vec<Vec<Option<(Location, u8)>>>,
    /// The registers of the program, as opposed to constants and temporaries.
    pub register_rows: Vec<Range<u32>>,
    pub register_scalars: Vec<Range<u32>>,
    pub constant_rows: Vec<(RowId, u32)>,
    pub constant_scalars: Vec<(ScalarId, u64)>,
}

impl Storage {
    /// Where a register of a function is, if the code has room for it.
    pub(crate) fn locate(&self, function: u32, reg: Reg) -> Option<Location> {
        let (start, dwords) = match (reg.virtual_id, reg.file) {
            (Some(id), _) => {
                let virtuals = self.virtuals.get(function as usize)?;
                let (start, dwords) = (*virtuals.get(id.0 as usize)?)?;
                (start, dwords.into())
            }
            (None, RegFile::Sgpr) => (Location::Scalars(ScalarId(0)), ScalarId::SCC.0),
            (None, RegFile::Agpr) => {
                (Location::Rows(RowId::FIRST_FREE.plus(self.vgprs)), self.agprs)
            }
            (None, _) => (Location::Rows(RowId::FIRST_FREE), self.vgprs),
        };
        let first = u32::from(reg.first);
        (first + u32::from(reg.dwords.max(1)) <= dwords).then(|| start.plus(first))
    }

    /// The row after the last physical register.
    pub(crate) fn physical_end(&self) -> RowId {
        RowId::FIRST_FREE.plus(self.vgprs + self.agprs)
    }

    /// Storage for one wave, with the constants in place.
    pub(crate) fn allocate(&self) -> Registers {
        let mut registers = Registers::new(self.rows, self.scalars);
        for &(row, value) in &self.constant_rows {
            registers.row_mut(row).fill(value);
        }
        for &(scalar, value) in &self.constant_scalars {
            registers.set_pair(scalar, value);
        }
        registers
    }

    /// Gives every register of the program an unspecified value.
    #[inline(always)]
    pub(crate) fn scramble(&self, registers: &mut Registers, draws: &mut Draws) {
        for rows in &self.register_rows {
            for row in rows.clone() {
                draws.fill_row(registers.row_mut(RowId(row)));
            }
        }
        for scalars in &self.register_scalars {
            draws.fill(registers.scalars_mut(ScalarId(scalars.start), scalars.len()));
        }
        registers.set_scalar(ScalarId::SCC, draws.dword() & 1);
    }
}
