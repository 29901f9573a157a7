//! A wave's scratch memory.

use std::ops::Range;

use super::Draws;
use crate::host::{Window, vectorize};
use crate::ids::Lanes;

/// The stacks of 64 lanes, interleaved by dword as in hardware, so that lanes at one offset move
/// one row. Rows come into being when they are first reached.
#[derive(Default)]
pub(crate) struct Stack {
    rows: Vec<Lanes>,
    /// The private addresses that it answers.
    pub extent: Range<u32>,
}

impl Stack {
    /// The bytes from one dword of a lane to its next.
    pub(crate) const ROW_BYTES: u32 = size_of::<Lanes>() as u32;

    /// Forgets what was stored.
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
    }

    /// Forgets what was stored from an address on.
    pub(crate) fn forget_from(&mut self, address: u32) {
        self.rows.truncate(address.saturating_sub(self.extent.start).div_ceil(4) as usize);
    }

    /// The row that holds an address, if it exists.
    pub(crate) fn row_at(&self, address: u32) -> Option<&Lanes> {
        self.rows.get(address.checked_sub(self.extent.start)? as usize / 4)
    }

    /// The rows that exist.
    #[inline(always)]
    pub(crate) fn window(&mut self) -> Window<'_> {
        Window::new(bytemuck::cast_slice_mut(&mut self.rows))
    }

    /// Whether `size` bytes at `address` are its own. If so, their rows now exist.
    #[inline]
    pub(crate) fn reach(&mut self, address: u64, size: usize, draws: &mut Option<Draws>) -> bool {
        let end = address + size as u64;
        if address < self.extent.start.into() || end > self.extent.end.into() {
            return false;
        }
        let rows = (end as usize - self.extent.start as usize).div_ceil(4);
        if self.rows.len() < rows {
            self.grow(rows, draws);
        }
        true
    }

    #[inline(never)]
    fn grow(&mut self, rows: usize, draws: &mut Option<Draws>) {
        let known = self.rows.len();
        self.rows.resize(rows, [0; 64]);
        let Some(draws) = draws else { return };
        vectorize(
            #[inline(always)]
            || {
                for row in &mut self.rows[known..] {
                    draws.fill_row(row);
                }
            },
        );
    }

    /// Reads bytes that `reach` has vouched for.
    #[inline]
    pub(crate) fn read(&mut self, lane: usize, address: u64, bytes: &mut [u8]) {
        let Some(rows) = self.whole_rows(address, bytes.len()) else {
            return (address..).zip(bytes).for_each(|(at, byte)| *byte = *self.byte(lane, at));
        };
        for (row, dword) in rows.iter().zip(bytes.as_chunks_mut().0) {
            *dword = row[lane].to_le_bytes();
        }
    }

    /// Writes bytes that `reach` has vouched for.
    #[inline]
    pub(crate) fn write(&mut self, lane: usize, address: u64, bytes: &[u8]) {
        let Some(rows) = self.whole_rows(address, bytes.len()) else {
            return (address..).zip(bytes).for_each(|(at, &byte)| *self.byte(lane, at) = byte);
        };
        for (row, &dword) in rows.iter_mut().zip(bytes.as_chunks().0) {
            row[lane] = u32::from_le_bytes(dword);
        }
    }

    /// The rows from an address on, if it and `size` are whole dwords.
    #[inline]
    fn whole_rows(&mut self, address: u64, size: usize) -> Option<&mut [Lanes]> {
        let offset = address as usize - self.extent.start as usize;
        (offset | size).is_multiple_of(4).then(|| &mut self.rows[offset / 4..])
    }

    fn byte(&mut self, lane: usize, address: u64) -> &mut u8 {
        let offset = address as usize - self.extent.start as usize;
        &mut bytemuck::bytes_of_mut(&mut self.rows[offset / 4][lane])[offset % 4]
    }
}
