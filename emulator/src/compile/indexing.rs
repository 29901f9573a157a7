//! The steps that read and write registers chosen at run time.

use wavefold_semantics::{Array, Operands};

use super::Compiler;
use crate::machine::Core;
use crate::state::{Location, RowId, ScalarId, each_lane};

fn read(array: &Array, core: &mut Core<'_>, index: u32, lane: usize) -> u32 {
    let first = || array.at(array.reach.start).filter(|_| !array.is_tuple);
    match array.at(index as i32).or_else(first) {
        Some(Location::Rows(row)) => core.wave.registers.row(row)[lane],
        Some(Location::Scalars(scalar)) => core.wave.registers.scalar(scalar),
        Some(Location::Constant(bits)) => bits as u32,
        None => core.draws.as_mut().map_or(0, |draws| draws.dword()),
    }
}

fn write(array: &Array, core: &mut Core<'_>, index: u32, lane: usize, value: u32) {
    let mut set = |at: Option<Location>, value: u32| match at {
        Some(Location::Rows(row)) => core.wave.registers.row_mut(row)[lane] = value,
        Some(Location::Scalars(scalar)) => core.wave.registers.set_scalar(scalar, value),
        _ => {}
    };
    match (array.at(index as i32), core.draws.as_mut().filter(|_| array.is_tuple)) {
        (None, Some(draws)) => array.reach.clone().for_each(|at| set(array.at(at), draws.dword())),
        (at, _) => set(at, value),
    }
}

/// The first row that is picked, if a whole wave picks the same rows and they are in range.
fn whole_rows(
    core: &Core<'_>,
    array: &Array,
    indices: RowId,
    dwords: u32,
    lanes: ScalarId,
) -> Option<RowId> {
    let (registers, indices) = (&core.wave.registers, core.wave.registers.row(indices));
    let is_uniform = registers.pair(lanes) == !0 && *indices == [indices[0]; 64];
    let first = Some(indices[0] as i32).filter(|_| is_uniform)?;
    match (array.at(first)?, array.at(first + dwords as i32 - 1)?) {
        (Location::Rows(rows), _) => Some(rows),
        _ => None,
    }
}

fn copy_rows(core: &mut Core<'_>, to: RowId, from: RowId, dwords: u32) {
    for dword in 0..dwords {
        *core.wave.registers.row_mut(to.plus(dword)) = *core.wave.registers.row(from.plus(dword));
    }
}

impl Compiler<'_> {
    pub(super) fn read_indexed(
        &mut self,
        to: RowId,
        array: Array,
        index: Location,
        dwords: u32,
        lanes: ScalarId,
    ) {
        let indices = self.vector(index, 1);
        self.effect(move |core| {
            if let Some(from) = whole_rows(core, &array, indices, dwords, lanes) {
                return copy_rows(core, to, from, dwords);
            }
            for lane in each_lane(core.wave.registers.pair(lanes)) {
                for dword in 0..dwords {
                    let index = core.wave.registers.row(indices)[lane].wrapping_add(dword);
                    core.wave.registers.row_mut(to.plus(dword))[lane] =
                        read(&array, core, index, lane);
                }
            }
        });
    }

    pub(super) fn write_indexed(
        &mut self,
        array: Array,
        index: Location,
        from: Location,
        dwords: u32,
        lanes: ScalarId,
    ) {
        let (indices, values) = (self.vector(index, 1), self.vector(from, dwords));
        self.effect(move |core| {
            if let Some(to) = whole_rows(core, &array, indices, dwords, lanes) {
                return copy_rows(core, to, values, dwords);
            }
            for lane in each_lane(core.wave.registers.pair(lanes)) {
                let index = core.wave.registers.row(indices)[lane];
                for dword in 0..dwords {
                    let value = core.wave.registers.row(values.plus(dword))[lane];
                    write(&array, core, index.wrapping_add(dword), lane, value);
                }
            }
        });
    }
}
