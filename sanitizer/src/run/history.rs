//! The last accesses to each piece of memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::instructions::Scope;
use super::order::Moment;

const PAGE_BYTES: u64 = 1 << 10;

/// One lane's access. The default, of work-group 0, stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub moment: Moment,
    pub site: u32,
    pub lane: u8,
    pub scope: Scope,
}

/// A cell for each dword, or for each byte once a smaller access has been made. A list stays empty
/// until there is an access of its kind, as most memory is only read or only written.
#[derive(Default)]
pub(super) struct Page {
    is_by_byte: bool,
    /// The last store that is not atomic, with what it wrote.
    pub stores: Vec<(Stamp, u32)>,
    /// Two that have no order between them, if there are. No wave's store comes after both unless
    /// something synchronised it.
    pub loads: Vec<[Stamp; 2]>,
    /// Likewise for atomic writes.
    pub atomics: Vec<[Stamp; 2]>,
}

impl Page {
    pub fn cell_bytes(&self) -> u64 {
        if self.is_by_byte { 1 } else { 4 }
    }

    pub fn len(&self) -> usize {
        (PAGE_BYTES / self.cell_bytes()) as usize
    }

    fn split(&mut self) {
        let fourfold = |cells: &[[Stamp; 2]]| cells.iter().flat_map(|&cell| [cell; 4]).collect();
        (self.loads, self.atomics) = (fourfold(&self.loads), fourfold(&self.atomics));
        let bytes =
            |&(stamp, value): &(Stamp, u32)| value.to_le_bytes().map(|it| (stamp, it.into()));
        self.stores = self.stores.iter().flat_map(bytes).collect();
        self.is_by_byte = true;
    }
}

#[derive(Default)]
pub(super) struct History {
    pages: Vec<Page>,
    numbers: FxHashMap<u64, usize>,
    last: Option<(u64, usize)>,
}

impl History {
    /// The page of the first of these bytes, and the cells that they have in it.
    #[inline]
    pub fn cells(&mut self, bytes: Range<u64>) -> (&mut Page, Range<usize>) {
        let (number, start) = (bytes.start / PAGE_BYTES, bytes.start % PAGE_BYTES);
        let index = match self.last {
            Some((last, index)) if last == number => index,
            _ => *self.numbers.entry(number).or_insert_with(|| {
                self.pages.push(Page::default());
                self.pages.len() - 1
            }),
        };
        self.last = Some((number, index));
        let (page, end) = (&mut self.pages[index], PAGE_BYTES.min(start + bytes.end - bytes.start));
        if (start | end) % 4 != 0 && !page.is_by_byte {
            page.split();
        }
        let shift = if page.is_by_byte { 0 } else { 2 };
        (page, (start >> shift) as usize..(end >> shift) as usize)
    }
}
