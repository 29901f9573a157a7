//! The marks of one wave's rows and scalars.

use wavefold_semantics::{Freedom, Location, Numbering, ScalarId};

use super::marking::Marking;
use crate::ids::Lanes;

/// A scalar is kept as lane 0 of a row.
#[derive(Clone, Default)]
struct Row {
    /// The lanes whose mark is not zero.
    marked: u64,
    /// Those of them that are undefined, and get their mark when it is first asked for.
    unnamed: u64,
    marks: Option<Box<Lanes>>,
}

#[derive(Clone, Default)]
pub(super) struct RegisterMarks {
    /// The scalars, then the rows.
    rows: Vec<Row>,
    scalars: usize,
    /// For each call in MIR that has not returned, the caller's marks and the call's results.
    calls: Vec<(Vec<Row>, Vec<Location>)>,
}

impl RegisterMarks {
    /// With every register undefined, unless the marking leaves such values alone.
    pub(super) fn undefined(numbering: &Numbering, marking: &impl Marking) -> RegisterMarks {
        let scalars = numbering.scalars as usize;
        let rows = vec![Row::default(); scalars + numbering.rows as usize];
        let mut marks = RegisterMarks { rows, scalars, calls: Vec::new() };
        if marking.marks(Freedom::Undefined) {
            for rows in &numbering.register_rows {
                marks.undefine(wavefold_semantics::RowId(rows.start).into(), rows.len() as u32, !0);
            }
            for scalars in &numbering.register_scalars {
                marks.undefine(ScalarId(scalars.start).into(), scalars.len() as u32, !0);
            }
            marks.undefine(ScalarId::SCC.into(), 1, !0);
        }
        marks
    }

    /// The first row of a value, and the bits that stand for `lanes` there.
    fn find(&self, at: Location, lanes: u64) -> Option<(usize, u64)> {
        match at {
            Location::Rows(row) => Some((self.scalars + row.0 as usize, lanes)),
            Location::Scalars(scalar) => Some((scalar.0 as usize, (lanes != 0).into())),
            Location::Constant(_) => None,
        }
    }

    /// The lanes in which some dword of a value is marked.
    pub(super) fn marked(&self, at: Location, dwords: u32) -> u64 {
        let Some((first, _)) = self.find(at, 0) else { return 0 };
        let marked =
            self.rows[first..][..dwords as usize].iter().fold(0, |all, row| all | row.marked);
        if first < self.scalars { marked.wrapping_neg() } else { marked }
    }

    fn change(&mut self, at: Location, dwords: u32, lanes: u64, change: impl Fn(u64, u64) -> u64) {
        let Some((first, lanes)) = self.find(at, lanes) else { return };
        for row in &mut self.rows[first..][..dwords as usize] {
            (row.marked, row.unnamed) = (change(row.marked, lanes), change(row.unnamed, lanes));
        }
    }

    pub(super) fn clear(&mut self, at: Location, dwords: u32, lanes: u64) {
        self.change(at, dwords, lanes, |old, lanes| old & !lanes);
    }

    pub(super) fn undefine(&mut self, at: Location, dwords: u32, lanes: u64) {
        self.change(at, dwords, lanes, |old, lanes| old | lanes);
    }

    pub(super) fn get(&mut self, at: Location, lane: usize, marking: &mut impl Marking) -> u32 {
        let Some((index, bit)) = self.find(at, 1 << lane) else { return 0 };
        if self.rows[index].unnamed & bit != 0 {
            self.set(at, lane, marking.undefined(32));
        }
        let row = &self.rows[index];
        let marks = row.marks.as_ref().filter(|_| row.marked & bit != 0);
        marks.map_or(0, |marks| marks[bit.trailing_zeros() as usize])
    }

    pub(super) fn set(&mut self, at: Location, lane: usize, mark: u32) {
        self.clear(at, 1, 1 << lane);
        if let Some((index, bit)) = self.find(at, 1 << lane).filter(|_| mark != 0) {
            let row = &mut self.rows[index];
            row.marks.get_or_insert_with(|| Box::new([0; 64]))[bit.trailing_zeros() as usize] =
                mark;
            row.marked |= bit;
        }
    }

    pub(super) fn call(&mut self, results: Vec<Location>) {
        self.calls.push((self.rows.clone(), results));
    }

    pub(super) fn return_from_call(&mut self) {
        let Some((mut rows, results)) = self.calls.pop() else { return };
        for (index, _) in results.into_iter().filter_map(|at| self.find(at, 0)) {
            rows[index] = self.rows[index].clone();
        }
        self.rows = rows;
    }
}
