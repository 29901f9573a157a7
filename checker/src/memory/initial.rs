//! What memory holds where a run has not written it.

use std::ops::Range;

use wavefold_program::AddressSpace;

use crate::input::{Contents, ValueSource, region};
use crate::layout::Layout;
use crate::random::Random;
use crate::word::Word;

/// What memory holds when a run starts.
#[derive(Clone, Copy)]
pub(crate) struct Initial<'a> {
    pub contents: &'a Contents,
    pub values: &'a ValueSource,
    pub layout: &'a Layout<'a>,
}

/// What the undefined callees of a run have done to memory so far.
///
/// In each input they overwrite half of the regions at every call, and leave the others alone, so
/// that some inputs keep the promise of an `invariant` load.
#[derive(Clone, Debug, Default)]
pub(crate) struct CalleeWrites {
    /// The calls that may have written.
    pub calls: u64,
    /// The regions of the `noalias` pointers that no callee has been given.
    pub out_of_reach: Vec<usize>,
    /// The stack objects whose addresses are never taken.
    pub hidden_objects: Vec<Range<u64>>,
}

impl CalleeWrites {
    pub fn can_reach(&self, word: Word) -> bool {
        match word.space {
            AddressSpace::Private => !self
                .hidden_objects
                .iter()
                .any(|it| it.start < word.address + 4 && word.address < it.end),
            _ => !self.out_of_reach.contains(&region::of(word.address)),
        }
    }
}

impl Initial<'_> {
    #[inline]
    pub fn word(&self, word: Word) -> u32 {
        let contents = self.contents;
        if !contents.words.is_empty()
            && let Some(&given) = contents.words.get(&word)
        {
            return given;
        }
        let extent = match self.layout.variable_at(word.address) {
            _ if word.space != AddressSpace::Global => None,
            Some((variable, _)) => Some(variable).filter(|_| !contents.fills_variables),
            None => self.layout.given_at(word.address),
        };
        extent.map_or_else(|| self.filled(word, contents.seed), |it| it.word(word.address))
    }

    /// What a word holds after some calls, if the run has not written it since.
    #[inline]
    pub fn word_after(&self, word: Word, callees: &CalleeWrites) -> u32 {
        match self.is_overwritten(word, callees) {
            true => self.filled(word, self.contents.seed.wrapping_add(callees.calls)),
            false => self.word(word),
        }
    }

    #[inline]
    pub fn is_overwritten(&self, word: Word, callees: &CalleeWrites) -> bool {
        let region = region::of(word.address) as u64 ^ word.space as u64;
        callees.calls > 0
            && Random::of(self.contents.seed, region).percent(50)
            && callees.can_reach(word)
    }

    #[inline]
    fn filled(&self, word: Word, seed: u64) -> u32 {
        let fillings = &self.contents.fillings;
        let region =
            if word.space == AddressSpace::Global { region::of(word.address) } else { usize::MAX };
        let filling = fillings[region.min(fillings.len() - 1)];
        let half = word.address & (4 * (filling.kind.dwords() as u64 - 1));
        let mut random = Random::of(seed, word.key() ^ half);
        (self.values.pick(&mut random, filling.kind, filling.style) >> (8 * half)) as u32
    }
}
