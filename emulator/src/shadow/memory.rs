//! The marks of memory, byte by byte.

use rustc_hash::FxHashMap;
use wavefold_program::AddressSpace;

use crate::ids::WaveId;

const PAGE_BYTES: u64 = 64;

/// The lanes of a wave interleave their scratch by dword, as in the hardware.
fn place(space: AddressSpace, lane: usize, address: u64) -> (u64, usize) {
    let address = match space {
        AddressSpace::Private => (address / 4 * 64 + lane as u64) * 4 + address % 4,
        _ => address,
    };
    (address / PAGE_BYTES, (address % PAGE_BYTES) as usize)
}

struct Page {
    /// The bytes that have been written, or named as undefined.
    written: u64,
    marks: Option<Box<[u32; PAGE_BYTES as usize]>>,
}

type Pages = FxHashMap<u64, Page>;

#[derive(Default)]
pub(super) struct MemoryMarks {
    pub lds_is_undefined: bool,
    /// Only pages that have had a mark.
    global: Pages,
    lds: FxHashMap<[u32; 3], Pages>,
    scratch: FxHashMap<WaveId, Pages>,
}

impl MemoryMarks {
    /// Forgets the LDS and scratch of the work-groups that have ended, as a wave starts.
    pub(super) fn start(&mut self, wave: WaveId, is_running: impl Fn([u32; 3]) -> bool) {
        if wave.wave == 0 {
            self.lds.retain(|&group, _| is_running(group));
            self.scratch.retain(|wave, _| is_running(wave.group));
        }
    }

    pub(super) fn has_marks_in_global(&self) -> bool {
        !self.global.is_empty()
    }

    fn pages(&self, space: AddressSpace, wave: WaveId) -> Option<&Pages> {
        match space {
            AddressSpace::Lds => self.lds.get(&wave.group),
            AddressSpace::Private => self.scratch.get(&wave),
            _ => Some(&self.global),
        }
    }

    /// The mark of a byte, if it has been written.
    pub(super) fn written(
        &self,
        space: AddressSpace,
        wave: WaveId,
        lane: usize,
        at: u64,
    ) -> Option<u32> {
        let (page, byte) = place(space, lane, at);
        let page =
            self.pages(space, wave)?.get(&page).filter(|page| page.written >> byte & 1 != 0)?;
        Some(page.marks.as_ref().map_or(0, |marks| marks[byte]))
    }

    /// Whether the bytes of a dword at an aligned address are all written, with no marks near them.
    pub(super) fn is_plainly_written(
        &self,
        space: AddressSpace,
        wave: WaveId,
        lane: usize,
        at: u64,
    ) -> bool {
        let (page, byte) = place(space, lane, at);
        let page = self.pages(space, wave).and_then(|pages| pages.get(&page));
        at.is_multiple_of(4)
            && page.is_some_and(|it| it.marks.is_none() && it.written >> byte & 15 == 15)
    }

    /// Sets the marks of consecutive bytes.
    pub(super) fn write(
        &mut self,
        space: AddressSpace,
        wave: WaveId,
        lane: usize,
        at: u64,
        marks: &[u32],
    ) {
        let pages = match space {
            AddressSpace::Lds => self.lds.entry(wave.group).or_default(),
            AddressSpace::Private => self.scratch.entry(wave).or_default(),
            _ => &mut self.global,
        };
        let (mut at, mut marks) = (at, marks);
        while !marks.is_empty() {
            let (these, rest) = marks.split_at(marks.len().min(4 - at as usize % 4));
            let (page, byte) = place(space, lane, at);
            let is_marked = these.iter().any(|&mark| mark != 0);
            if is_marked || space != AddressSpace::Global || pages.contains_key(&page) {
                let page = pages.entry(page).or_insert(Page { written: 0, marks: None });
                page.written |= ((1 << these.len()) - 1) << byte;
                if is_marked || page.marks.is_some() {
                    let all = page.marks.get_or_insert_with(|| Box::new([0; PAGE_BYTES as usize]));
                    all[byte..][..these.len()].copy_from_slice(these);
                }
            }
            (at, marks) = (at.wrapping_add(these.len() as u64), rest);
        }
    }
}
