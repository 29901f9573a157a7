//! Bitwise functions of a few terms.

use smallvec::{SmallVec, smallvec};
use wavefold_semantics::{Bits, Primitive};

use super::Term;

/// A table of this many inputs fills 64 bits.
const MOST_INPUTS: usize = 6;

/// For each input, the rows in which it is set.
const ROWS_WITH_INPUT: [u64; MOST_INPUTS] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

type Inputs = SmallVec<[Term; MOST_INPUTS]>;

/// Each bit of a value, from the same bit of each input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TruthTable {
    /// In ascending order.
    pub inputs: Inputs,
    /// The result for each row. Bit `i` of a row's number is input `i`.
    pub rows: u64,
}

impl TruthTable {
    pub fn identity(input: Term) -> TruthTable {
        TruthTable { inputs: smallvec![input], rows: 0b10 }
    }

    fn all_rows(&self) -> u64 {
        Bits::mask(1 << self.inputs.len())
    }

    pub fn negated(self) -> TruthTable {
        TruthTable { rows: self.rows ^ self.all_rows(), ..self }
    }

    /// The and, or or exclusive or of two, unless it has too many inputs.
    pub fn combined(&self, which: Primitive, other: &TruthTable) -> Option<TruthTable> {
        let mut inputs = self.inputs.clone();
        inputs.extend(other.inputs.iter().copied().filter(|input| !self.inputs.contains(input)));
        if inputs.len() > MOST_INPUTS {
            return None;
        }
        inputs.sort_unstable();
        let operands = [self, other].map(|table| Bits::new(64, table.rows_over(&inputs)));
        Some(TruthTable { rows: which.evaluate(64, &operands).value, inputs })
    }

    /// The same function without the inputs that make no difference to it.
    pub fn reduced(&self) -> TruthTable {
        let matters = |at: usize| {
            (self.rows >> (1 << at) ^ self.rows) & !ROWS_WITH_INPUT[at] & self.all_rows() != 0
        };
        let needed = (0..self.inputs.len()).filter(|&at| matters(at)).map(|at| self.inputs[at]);
        let inputs: Inputs = needed.collect();
        TruthTable { rows: self.rows_over(&inputs), inputs }
    }

    /// Its last input, and the function where that is clear and where it is set.
    pub fn cofactors(&self) -> Option<(Term, [TruthTable; 2])> {
        let (&last, others) = self.inputs.split_last()?;
        let half = 1 << others.len();
        let halves = [self.rows & Bits::mask(half), self.rows >> half];
        Some((last, halves.map(|rows| TruthTable { inputs: others.into(), rows }.reduced())))
    }

    /// Its rows as a function of other inputs. Any of its own that is missing counts as clear.
    fn rows_over(&self, inputs: &[Term]) -> u64 {
        if *self.inputs == *inputs {
            return self.rows;
        }
        let columns = self.inputs.iter().map(|own| {
            inputs.iter().position(|input| input == own).map_or(0, |at| ROWS_WITH_INPUT[at])
        });
        let columns: SmallVec<[u64; MOST_INPUTS]> = columns.collect();
        let matching = |row: u32| {
            let literal =
                |(at, &column): (usize, &u64)| column ^ u64::from(row >> at & 1).wrapping_sub(1);
            columns.iter().enumerate().map(literal).fold(!0, |all, rows| all & rows)
        };
        let set = (0..1 << columns.len()).filter(|row| self.rows >> row & 1 == 1);
        set.fold(0, |rows, row| rows | matching(row)) & Bits::mask(1 << inputs.len())
    }
}
