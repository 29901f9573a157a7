//! The levels of vector instructions.

#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};

/// The host vector instructions in use. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// What every CPU of the host's architecture has: NEON on 64-bit Arm, and on x86-64 one lane at
    /// a time.
    Portable,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512 F, BW, CD, DQ and VL.
    Avx512,
}

impl Level {
    /// The fastest level that this CPU has.
    pub fn best() -> Level {
        [Level::Avx512, Level::Avx2]
            .into_iter()
            .find(|level| level.is_available())
            .unwrap_or(Level::Portable)
    }

    /// The levels that this CPU has, slowest first.
    pub fn available() -> Vec<Level> {
        let all = [Level::Portable, Level::Avx2, Level::Avx512];
        all.into_iter().filter(|level| level.is_available()).collect()
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Level::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => Avx2::is_available(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => Avx512::is_available(),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }
}

/// Runs `work`, which must be `#[inline(always)]`, with AVX2 if the host has it. This is for loops
/// that are reached from steps of no particular level.
#[inline(always)]
pub(crate) fn vectorize(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if Level::Avx2.is_available() {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: this CPU has AVX2.
        return unsafe { with_avx2(work) };
    }
    work();
}
