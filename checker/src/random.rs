//! A small, fast source of seeded choices, the same on every host.

use wavefold_emulator::SplitMix64;

#[derive(Clone, Debug)]
pub(crate) struct Random(SplitMix64);

impl Random {
    /// The stream that belongs to one part, such as a trial or an address, of a seeded whole.
    #[inline]
    pub fn of(seed: u64, part: u64) -> Random {
        Random(SplitMix64(SplitMix64::mix(seed ^ SplitMix64(part).bits())))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.bits()
    }

    /// A number from 0 to `count - 1`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    /// True this many times in a hundred.
    #[inline]
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// One of `choices`, which must not be empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of `choices`, in proportion to its weight, if any has one.
    pub fn weighted<T>(
        &mut self,
        mut choices: impl Iterator<Item = (T, usize)> + Clone,
    ) -> Option<T> {
        let drawn = self.below(choices.clone().map(|(_, weight)| weight).sum());
        let mut passed = 0;
        choices.find_map(|(choice, weight)| {
            passed += weight;
            (drawn < passed).then_some(choice)
        })
    }

    /// One of `choices`, if there are any.
    #[inline]
    pub fn any<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }
}
