//! The one seeded source of everything that a program leaves unspecified.

use wavefold_semantics::number::FloatFormat;

use crate::ids::Lanes;
use crate::random::SplitMix64;

/// Values are mostly random, but often those that a compiler would pick for an undefined one:
/// random bits alone would never show that `undef == 0` can go either way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Draws {
    state: SplitMix64,
    /// The word that stands for every unspecified dword, in the draws that have one.
    fill: Option<u32>,
    /// Flips the sign and payload of each NaN.
    nan_flips: u64,
    /// Fast-math flags give nothing away. The result without them is always a fair one, and a draw
    /// that uses them may never hit it.
    pub is_strict: bool,
}

/// One choice of everything that a run leaves unspecified.
///
/// A strict draw gives each instruction the result that it would have without its flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// Every unspecified dword is this one.
    Fill(u32),
    /// The same, but strict.
    StrictFill {
        /// Every unspecified dword.
        word: u32,
        /// The bits of each NaN's sign and payload that differ from the word's.
        nan_flips: u64,
    },
    /// Each unspecified value is drawn from this seed.
    Random(u64),
    /// The same, but strict.
    StrictRandom(u64),
}

impl Draw {
    /// The strict draw that fills with `word`, NaNs included.
    pub const fn strict_fill(word: u32) -> Draw {
        Draw::StrictFill { word, nan_flips: 0 }
    }

    /// An unspecified dword that is kept outside the emulator, such as in a trial's memory.
    pub fn dword(self, key: u64) -> u32 {
        match self {
            Draw::Fill(word) | Draw::StrictFill { word, .. } => word,
            Draw::Random(seed) | Draw::StrictRandom(seed) => SplitMix64(seed).at(key) as u32,
        }
    }
}

impl Draws {
    /// Random values.
    pub(crate) fn new(seed: u64) -> Draws {
        Draws { state: SplitMix64(seed), ..Draws::default() }
    }

    pub(crate) fn of(draw: Draw) -> Draws {
        let filled = |word| Draws { fill: Some(word), ..Draws::default() };
        match draw {
            Draw::Fill(word) => filled(word),
            Draw::StrictFill { word, nan_flips } => {
                Draws { nan_flips, is_strict: true, ..filled(word) }
            }
            Draw::Random(seed) => Draws::new(seed),
            Draw::StrictRandom(seed) => Draws { is_strict: true, ..Draws::new(seed) },
        }
    }

    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.state.bits()
    }

    #[inline(always)]
    pub(crate) fn dword(&mut self) -> u32 {
        let bits = self.bits();
        self.fill.unwrap_or_else(|| favouring_edges(bits as u32))
    }

    #[inline(always)]
    pub(crate) fn pair(&mut self) -> u64 {
        u64::from(self.dword()) | u64::from(self.dword()) << 32
    }

    /// Now and then every lane gets the same value.
    #[inline(always)]
    pub(crate) fn fill_row(&mut self, row: &mut Lanes) {
        if self.bits() >> 61 == 0 { row.fill(self.dword()) } else { self.fill(row) }
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, dwords: &mut [u32]) {
        if let Some(word) = self.fill {
            return dwords.fill(word);
        }
        let key = self.bits();
        for (index, dword) in (0u32..).zip(dwords) {
            let mixed = (key as u32).wrapping_add(index.wrapping_mul(0x9e37_79b9));
            let mixed = (mixed ^ mixed >> 16).wrapping_mul(0x7feb_352d);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x846c_a68b);
            *dword = favouring_edges(mixed ^ mixed >> 16);
        }
    }

    /// The draws for what an instruction makes of some sources in one lane, given its own `key`.
    /// Lanes that have the same sources get the same result, as compilers assume.
    pub(crate) fn for_sources(self, key: u64, sources: [u64; 4]) -> Draws {
        let mix = |state: u64, source: u64| {
            (state.rotate_left(23) ^ source).wrapping_mul(0x2545_f491_4f6c_dd1d)
        };
        Draws { state: SplitMix64(sources.into_iter().fold(key, mix)), ..self }
    }

    /// A quiet NaN of any sign and payload.
    pub(crate) fn nan(&mut self, format: FloatFormat) -> u64 {
        (self.pair() ^ self.nan_flips) & format.all_bits() | format.default_nan()
    }
}

/// Zero, all ones, a small number or a lone bit for half of all `bits`, else `bits` itself.
#[inline(always)]
fn favouring_edges(bits: u32) -> u32 {
    let choice = bits.wrapping_mul(0x2545_f491) >> 29;
    let edge = if choice & 2 == 0 {
        (choice & 1).wrapping_neg()
    } else if choice & 1 == 0 {
        bits & 31
    } else {
        1 << (bits & 31)
    };
    if choice < 4 { edge } else { bits }
}
