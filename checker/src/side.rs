//! The two sides of a check.

use std::ops::{Index, IndexMut};

use wavefold_program::{Function, Program, ProgramKind};

/// A function, and the program that holds its data and the functions that it calls.
#[derive(Clone, Copy, Debug)]
pub struct Side<'p> {
    /// The program.
    pub program: &'p Program,
    /// The function. It need not be one of the program's: it stands in for the one of its name.
    pub function: &'p Function,
}

impl<'p> Side<'p> {
    pub(crate) fn is_mir(self) -> bool {
        self.program.kind == ProgramKind::Mir
    }

    pub(crate) fn insts(self) -> impl Iterator<Item = &'p wavefold_isa::Inst> {
        self.function.insts().map(|(_, inst)| inst)
    }
}

/// Which of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// The one whose results count.
    Before,
    /// The one that must give them.
    After,
}

impl Which {
    pub(crate) const BOTH: [Which; 2] = [Which::Before, Which::After];
}

/// A value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Both<T> {
    pub before: T,
    pub after: T,
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Which) -> T) -> Both<T> {
        Both { before: make(Which::Before), after: make(Which::After) }
    }
}

impl<T> Index<Which> for Both<T> {
    type Output = T;

    fn index(&self, which: Which) -> &T {
        match which {
            Which::Before => &self.before,
            Which::After => &self.after,
        }
    }
}

impl<T> IndexMut<Which> for Both<T> {
    fn index_mut(&mut self, which: Which) -> &mut T {
        match which {
            Which::Before => &mut self.before,
            Which::After => &mut self.after,
        }
    }
}

impl Both<Side<'_>> {
    pub fn are_mir(self) -> bool {
        self.before.is_mir() && self.after.is_mir()
    }
}
