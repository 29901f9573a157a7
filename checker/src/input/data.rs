//! An input, as plain data.

use rustc_hash::FxHashMap;
use wavefold_emulator::Lanes;

use super::kinds::Kind;
use super::shape::Shape;
use super::values::Style;
use crate::number::lanes_of;
use crate::word::Word;

/// Everything that a run starts from, but for what is unspecified.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    /// The lanes active when a function starts.
    pub exec: u64,
    pub scc: bool,
    /// The dwords of the interface. One that has no lanes is repeated in all.
    pub dwords: Vec<Lanes>,
    /// The launch of a kernel.
    pub shape: Shape,
    pub memory: Contents,
}

impl Input {
    /// One whole wave with this many dwords of input, all of them zero, as all of memory is.
    pub fn zeros(dwords: usize) -> Input {
        let fillings = vec![Filling { kind: Kind::INTEGER, style: Style::Zero }; dwords + 1];
        let memory = Contents { fillings, ..Contents::default() };
        Input { exec: !0, scc: false, dwords: vec![[0; 64]; dwords], shape: Shape::WAVE, memory }
    }

    /// One or two dwords of one lane.
    pub fn value(&self, first: usize, dwords: usize, lane: usize) -> u64 {
        let high = if dwords > 1 { self.dwords[first + 1][lane] } else { 0 };
        u64::from(self.dwords[first][lane]) | u64::from(high) << 32
    }

    /// Sets one or two dwords in some lanes.
    pub fn set(&mut self, first: usize, dwords: usize, lanes: u64, value: u64) {
        for (half, row) in self.dwords[first..first + dwords].iter_mut().enumerate() {
            lanes_of(lanes).for_each(|lane| row[lane] = (value >> (32 * half)) as u32);
        }
    }

    /// The bytes of a kernel's explicit arguments.
    pub fn argument_bytes(&self) -> Vec<u8> {
        self.dwords.iter().flat_map(|lanes| lanes[0].to_le_bytes()).collect()
    }
}

/// What memory holds at the start, and what undefined callees do.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Contents {
    /// Seeds the fillings and the callees.
    pub seed: u64,
    /// The filling of each region that has its own, and last that of all other memory.
    pub fillings: Vec<Filling>,
    /// The words that are given one by one.
    pub words: FxHashMap<Word, u32>,
    /// The program's variables are filled too, as an earlier launch may have left them.
    pub fills_variables: bool,
}

/// The kind of values in a region of memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Filling {
    pub kind: Kind,
    pub style: Style,
}
