//! Tells a wave that waits for memory to change from one that works.
//!
//! A poll is a load that bypasses the caches, or an atomic that returns. A wave waits if its polls
//! go round in a circle, with the same addresses and the same results. Brent's algorithm finds
//! such a circle while it remembers only one poll.

/// How often a poll must come round before the wave gives way to others.
const LEAST_PATIENCE: u32 = 4;
/// The patience doubles up to this while nothing changes, as the wave may work between its polls.
const MOST_PATIENCE: u32 = 256;
/// An observer is shown one work-group after another, unless they do wait for each other.
const OBSERVED_PATIENCE: u32 = 1024;

/// A wave that gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// It has got further since it last waited.
    New,
    /// It waits for the same as before.
    Still,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Polls {
    /// The hash of the poll that is looked for.
    marked: u64,
    /// The polls since it was last seen, and how many there may be before another is marked.
    since: u32,
    longest_circle: u32,
    /// How often it has come round since the wave last gave way, and how often that was.
    rounds: u32,
    waits: u32,
}

impl Polls {
    /// Takes the hash of a poll's instruction, address and result.
    pub(crate) fn note(&mut self, poll: u64, is_observed: bool) -> Option<Wait> {
        self.since += 1;
        if poll != self.marked {
            if self.since > self.longest_circle {
                let longest_circle = self.longest_circle.saturating_mul(2) | 1;
                *self = Polls { marked: poll, longest_circle, ..Polls::default() };
            }
            return None;
        }
        (self.longest_circle, self.since) = (self.since.saturating_mul(2), 0);
        self.rounds += 1;
        let patience = (LEAST_PATIENCE << self.waits.min(16)).min(MOST_PATIENCE);
        if self.rounds < if is_observed { OBSERVED_PATIENCE } else { patience } {
            return None;
        }
        (self.rounds, self.waits) = (0, self.waits.saturating_add(1));
        Some(if self.waits == 1 { Wait::New } else { Wait::Still })
    }
}
