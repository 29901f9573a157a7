//! The one seeded source of everything that a program leaves unspecified.

use wavefold_semantics::number::FloatFormat;

use crate::Lanes;

/// Values are mostly random, but often those that a compiler would pick for an undefined one:
/// random bits alone would never show that `undef == 0` can go either way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Draws {
    state: u64,
    /// The word that stands for every unspecified dword, in the draws that have one.
    fill: Option<u32>,
    /// Flips the sign and payload of each NaN.
    nan_flips: u64,
    /// Fast-math flags give nothing away. The result without them is always a fair one, and a draw
    /// that uses them may never hit it.
    pub is_strict: bool,
}

/// Draws 0, 1 and so on fill every unspecified dword with one of these.
pub const FILL_WORDS: [u32; 8] =
    [0, !0, 1, 0x8000_0000, 0x7fff_ffff, 0x3f80_0000, 0x7fc0_0000, 0x3c00_3c00];

/// The draw that fills every unspecified dword with `word`.
pub fn draw_filled_with(word: u32) -> u64 {
    1 << 32 | u64::from(word)
}

/// More draws that fill with `word`, which ignore fast-math flags and differ in their NaNs. Those of
/// draws 0 and 1 differ in every bit that can, and the others are random.
pub fn strict_draw_filled_with(word: u32, nth: u16) -> u64 {
    (2 + u64::from(nth)) << 32 | u64::from(word)
}

/// The word with which a draw fills every unspecified dword, unless it draws them at random.
pub fn fill_of_draw(draw: u64) -> Option<u32> {
    match draw >> 32 {
        0 => FILL_WORDS.get(draw as usize).copied(),
        1..=0x1_0001 => Some(draw as u32),
        _ => None,
    }
}

impl Draws {
    pub(crate) fn new(seed: u64) -> Draws {
        let (fill, kind) = (fill_of_draw(seed), seed >> 32);
        let is_strict = match fill {
            Some(word) => word == 0 || kind >= 2,
            None => seed % 8 == 7,
        };
        let mut draws = Draws { state: seed, fill, nan_flips: 0, is_strict };
        draws.nan_flips = match kind {
            3 => !0,
            4.. if fill.is_some() => draws.bits(),
            _ => 0,
        };
        draws
    }

    /// SplitMix64.
    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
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
        Draws { state: sources.into_iter().fold(key, mix), ..self }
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
