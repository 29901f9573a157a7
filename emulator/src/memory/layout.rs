//! Finds the pattern in a wave's offsets, and moves whole rows by it.
//!
//! A pattern is sought in each quarter of the wave by itself, because that is a row of the narrowest
//! usual work-group. It is used only if all that it would touch is in the window. What has no
//! pattern is moved lane by lane.

use bytemuck::{Pod, cast, cast_ref};

use crate::host::{Simd, Spans, Window};
use crate::ids::Lanes;
use crate::state::{Registers, RowId, each_lane};

/// How many lanes beyond a run in global memory the host is told to fetch, for the waves that follow.
const LOOK_AHEAD: u32 = 512;

/// How far each lane is from the first of its quarter, if they are `stride` bytes apart.
const fn steps_of(stride: u32) -> Lanes {
    let (mut steps, mut lane) = ([0; 64], 0);
    while lane < 64 {
        steps[lane] = stride * (lane as u32 % 16);
        lane += 1;
    }
    steps
}

/// The bytes that a wave's lanes address, and its registers.
pub(super) struct Layout<'a, S> {
    pub simd: S,
    pub registers: &'a mut Registers,
    /// At most 4 GiB, so that no run wraps around.
    pub window: Window<'a>,
    pub offsets: RowId,
    /// Added to each offset, modulo 2^32.
    pub addend: u32,
    /// The lanes that take part.
    pub mask: u64,
    pub is_global: bool,
}

/// The dwords that each lane moves.
#[derive(Clone, Copy)]
pub(super) struct Dwords {
    pub count: u32,
    /// The bytes from one to the next.
    pub spacing: u32,
}

impl Dwords {
    /// How far one is from the first.
    #[inline(always)]
    fn distance(self, dword: u32) -> u64 {
        u64::from(dword) * u64::from(self.spacing)
    }

    /// The bytes that are touched if `each` are read at every dword.
    #[inline(always)]
    fn reach(self, each: u64) -> u64 {
        self.distance(self.count - 1) + each
    }
}

impl<'a, S: Simd> Layout<'a, S> {
    #[inline(always)]
    fn offsets(&self) -> &Lanes {
        self.registers.row(self.offsets)
    }

    #[inline(always)]
    fn place(&self, offset: u32) -> u64 {
        offset.wrapping_add(self.addend).into()
    }

    /// The offset at which each quarter would start if its lanes were `stride` bytes apart.
    #[inline(always)]
    fn starts(&self, stride: u32) -> [u32; 4] {
        let offsets = self.offsets();
        if self.mask == !0 {
            return [offsets[0], offsets[16], offsets[32], offsets[48]];
        }
        // An idle quarter takes after the next active one.
        let start = |first: u32| {
            let lane = first + self.mask.rotate_right(first).trailing_zeros();
            offsets[lane as usize % 64].wrapping_sub(stride * (lane % 16))
        };
        [start(0), start(16), start(32), start(48)]
    }

    /// The starts in the window, if it has `reach` bytes from each.
    #[inline(always)]
    fn spans<const STORE: bool>(
        &self,
        [a, b, c, d]: [u32; 4],
        reach: u64,
    ) -> Option<Spans<'a, STORE>> {
        let place = |start: u32| start.wrapping_add(self.addend);
        self.window.spans([place(a), place(b), place(c), place(d)], reach)
    }

    /// How far each lane's offset is beyond the start of its quarter.
    #[inline(always)]
    fn beyond(&self, starts: [u32; 4]) -> Lanes {
        self.simd.minus(self.offsets(), &self.simd.quarters(starts))
    }

    /// Where each quarter starts, if each lane addresses the `T` after that of the lane before.
    #[inline(always)]
    fn runs<const STORE: bool, T>(&self, reach: u64) -> Option<Spans<'a, STORE>> {
        let stride = size_of::<T>() as u32;
        let starts = self.starts(stride);
        let strays =
            self.simd.minus(&self.beyond(starts), &const { steps_of(size_of::<T>() as u32) });
        if self.simd.any_in(&strays, !0, self.mask) {
            return None;
        }
        let spans = self.spans(starts, reach)?;
        for line in 0..if self.is_global { stride.div_ceil(4) } else { 0 } {
            spans.prefetch((LOOK_AHEAD * stride + 64 * line) as usize);
        }
        Some(spans)
    }

    #[inline(always)]
    fn set_row(&mut self, row: RowId, value: &Lanes) {
        self.simd.store(self.registers.row_mut(row), value, self.mask);
    }

    /// Loads the rows from `to` on, if each lane addresses the dword after that of the lane before.
    #[inline(always)]
    pub(super) fn load_runs(&mut self, to: RowId, dwords: Dwords) -> Option<()> {
        let spans = self.runs::<false, u32>(dwords.reach(64))?;
        for dword in 0..dwords.count {
            // As the host's own vectors, or the compiler copies them through the stack.
            let quarters = spans.load::<S::Floats>(dwords.distance(dword))?;
            self.set_row(to.plus(dword), &cast(quarters));
        }
        Some(())
    }

    /// Stores a row, if each lane addresses the dword after that of the lane before. Every lane must
    /// take part.
    #[inline(always)]
    pub(super) fn store_runs(&self, from: RowId) -> Option<()> {
        let quarters: [S::Floats; 4] = cast(*self.registers.row(from));
        self.runs::<true, u32>(64)?.store_all(0, &quarters)
    }

    /// Loads the rows from `to` on. On failure the offsets are as they were, unless the dwords are
    /// not adjacent.
    #[inline(always)]
    pub(super) fn load_dwords(&mut self, to: RowId, dwords: Dwords) -> Option<()> {
        let simd = self.simd;
        if self.load_runs(to, dwords).is_some() {
            return Some(());
        }
        let starts = self.starts(0);
        let beyond = self.beyond(starts);
        if !simd.any_in(&beyond, !0, self.mask) {
            let spans = self.spans(starts, dwords.reach(4))?;
            for dword in 0..dwords.count {
                self.set_row(to.plus(dword), &simd.quarters(spans.load(dwords.distance(dword))?));
            }
            return Some(());
        }
        if !simd.any_in(&beyond, !0x7c, self.mask)
            && let Some(spans) = self.spans(starts, dwords.reach(128))
        {
            for dword in 0..dwords.count {
                let tables = cast(spans.load::<[S::Floats; 2]>(dwords.distance(dword))?);
                self.set_row(to.plus(dword), &simd.pick(&tables, &beyond));
            }
            return Some(());
        }
        match (dwords.count, dwords.spacing) {
            (2, 4) => self.load_tuples::<2>(to),
            (3, 4) => self.load_tuples::<3>(to),
            (4, 4) => self.load_tuples::<4>(to),
            _ => {
                for dword in 0..dwords.count {
                    let row = self.gather(self.window.skip(dwords.distance(dword))?)?;
                    self.set_row(to.plus(dword), &row);
                }
                Some(())
            }
        }
    }

    /// What each lane addresses in `window`. Idle lanes get zeros.
    #[inline(always)]
    fn gather<T: Pod>(&self, window: Window<'_>) -> Option<[T; 64]> {
        let (mut values, offsets) = ([T::zeroed(); 64], self.offsets());
        if self.mask == !0 {
            for (value, &offset) in values.iter_mut().zip(offsets) {
                *value = window.load(self.place(offset))?;
            }
        } else {
            for lane in each_lane(self.mask) {
                values[lane] = window.load(self.place(offsets[lane]))?;
            }
        }
        Some(values)
    }

    #[inline(always)]
    fn load_each<T: Pod>(&self) -> Option<[T; 64]> {
        match self.runs::<false, T>(size_of::<[T; 16]>() as u64) {
            Some(spans) => spans.load::<[T; 16]>(0).map(cast),
            None => self.gather(self.window),
        }
    }

    /// Loads a byte or half for each lane, zero-extended.
    #[inline(always)]
    pub(super) fn load_narrow<T: Pod + Into<u32>>(&mut self, to: RowId) -> Option<()> {
        let values = self.load_each::<T>()?;
        self.set_row(to, &self.simd.lanes(|lane| values[lane].into()));
        Some(())
    }

    #[inline(always)]
    fn load_tuples<const N: usize>(&mut self, to: RowId) -> Option<()> {
        let rows = self.simd.unzip(&self.load_each::<[u32; N]>()?);
        for (dword, row) in (0..).zip(&rows) {
            self.set_row(to.plus(dword), row);
        }
        Some(())
    }

    /// Stores each lane's value `skip` bytes on, the lowest lane first.
    #[inline(always)]
    fn store_each<T: Pod>(&self, values: &[T; 64], skip: u64) -> Option<()> {
        let spans = self.runs::<true, T>(skip + size_of::<[T; 16]>() as u64);
        if let (Some(spans), u64::MAX) = (spans, self.mask) {
            return spans.store_all(skip, cast_ref::<_, [[T; 16]; 4]>(values));
        }
        let (window, offsets) = (self.window.skip(skip)?, self.offsets());
        for (quarter, whole) in values.as_chunks::<16>().0.iter().enumerate() {
            let (first, active) = (16 * quarter, (self.mask >> (16 * quarter)) as u16);
            match (spans, active) {
                (Some(spans), u16::MAX) => spans.store(quarter, skip, *whole)?,
                (None, u16::MAX) => {
                    for (&offset, &value) in offsets[first..].iter().zip(whole) {
                        window.store(self.place(offset), value)?;
                    }
                }
                _ => {
                    for lane in each_lane(u64::from(active) << first) {
                        window.store(self.place(offsets[lane]), values[lane])?;
                    }
                }
            }
        }
        Some(())
    }

    /// Stores the low byte or half of each lane.
    #[inline(always)]
    pub(super) fn store_narrow<T: Pod>(&self, from: RowId, cut: fn(u32) -> T) -> Option<()> {
        let mut values = [T::zeroed(); 64];
        for (value, &dword) in values.iter_mut().zip(self.registers.row(from)) {
            *value = cut(dword);
        }
        self.store_each(&values, 0)
    }

    /// Stores the rows from `from` on.
    #[inline(always)]
    pub(super) fn store_dwords(&self, from: RowId, dwords: Dwords) -> Option<()> {
        let (simd, row) = (self.simd, |dword: u32| self.registers.row(from.plus(dword)));
        match (dwords.count, dwords.spacing) {
            (2, 4) => self.store_each(&simd.zip([row(0), row(1)]), 0),
            (3, 4) => self.store_each(&simd.zip([row(0), row(1), row(2)]), 0),
            (4, 4) => self.store_each(&simd.zip([row(0), row(1), row(2), row(3)]), 0),
            _ => {
                for dword in 0..dwords.count {
                    self.store_each(row(dword), dwords.distance(dword))?;
                }
                Some(())
            }
        }
    }
}
