//! What is run: an input, a choice of what is unspecified, and a limit.

use wavefold_emulator::Draw;

use crate::input::Input;
use crate::memory::Footprint;
use crate::random::Random;
use crate::side::Which;

/// How many times the instructions of `before` the same work may take unoptimized code.
const SLOWDOWN: u64 = 64;

/// What compilers put in the place of an undefined value, and the edges of integers and floats.
pub(crate) const FILL_WORDS: [u32; 8] =
    [0, !0, 1, 0x8000_0000, 0x7fff_ffff, 0x3f80_0000, 0x7fc0_0000, 0x3c00_3c00];

/// One input, and the terms on which both sides are tried on it.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'s> {
    pub input: &'s Input,
    pub draw: Draw,
    /// The most instructions that `before` may run.
    pub fuel: u64,
}

/// One run of one side.
#[derive(Clone, Copy)]
pub(crate) struct Run<'s> {
    pub which: Which,
    pub input: &'s Input,
    pub draw: Draw,
    pub fuel: u64,
    pub footprint: FootprintUse<'s>,
}

/// What becomes of the bytes that a run touches.
#[derive(Clone, Copy)]
pub(crate) enum FootprintUse<'s> {
    Ignored,
    Recorded,
    HeldAgainst(&'s Footprint),
}

impl<'s> Trial<'s> {
    pub fn run(self, which: Which) -> Run<'s> {
        let fuel = if which == Which::After { self.fuel_after(self.fuel) } else { self.fuel };
        Run { which, input: self.input, draw: self.draw, fuel, footprint: FootprintUse::Ignored }
    }

    /// The fuel of `after`, if `before` ran this many instructions.
    pub fn fuel_after(self, instructions: u64) -> u64 {
        self.fuel.saturating_add(instructions.saturating_mul(SLOWDOWN))
    }

    /// The same input under its `nth` other draw. The first few fill everything with one word.
    pub fn redrawn(self, nth: u64) -> Trial<'s> {
        let seed = Random::of(self.input.memory.seed, nth).bits();
        // Zeros and ones between them move every bit that is unspecified outright.
        let draw = match nth {
            0 | 1 => Draw::Fill(FILL_WORDS[nth as usize]),
            4.. if let Some(&word) = FILL_WORDS.get(nth as usize - 2) => Draw::Fill(word),
            // The result without flags is always a fair one, and a draw that uses them may miss it.
            _ if nth % 8 == 7 => Draw::StrictRandom(seed),
            _ => Draw::Random(seed),
        };
        Trial { draw, ..self }
    }
}
