//! The one generator of seeded bits.

/// SplitMix64, which gives the same bits on every host and in every release.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitMix64(pub u64);

impl SplitMix64 {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The next 64 bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(Self::STEP);
        Self::mix(self.0)
    }

    /// What the `nth` call of [`bits`](Self::bits) from now would give, counting from 1.
    #[inline(always)]
    pub fn at(self, nth: u64) -> u64 {
        Self::mix(self.0.wrapping_add(nth.wrapping_mul(Self::STEP)))
    }

    /// The function that turns a state into its bits.
    #[inline(always)]
    pub fn mix(state: u64) -> u64 {
        let bits = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }
}
