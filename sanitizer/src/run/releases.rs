//! What work-groups have made visible to one another.
//!
//! A vector clock would need an entry for every wave of the
//! grid. Instead each release points to those before it, and a wave follows the pointers only as
//! far back as a conflict makes it look.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

/// The most waves in a work-group.
pub(super) const WAVES: usize = 16;

/// For each wave of a work-group, how many of its accesses are meant.
pub(super) type Times = [u32; WAVES];

/// A set of releases. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ReleaseId(u32);

struct Release {
    /// A work-group, and its accesses that were released. A union of other releases has none.
    times: Option<Box<(u32, Times)>>,
    earlier: [Option<ReleaseId>; 2],
}

#[derive(Default)]
pub(super) struct Releases {
    all: Vec<Release>,
    /// For each work-group, how many there were when it started.
    starts: Vec<u32>,
}

impl Releases {
    /// Gives the new work-group's number, from 1.
    pub fn start_group(&mut self) -> u32 {
        self.starts.push(self.all.len() as u32);
        self.starts.len() as u32
    }

    pub fn add(&mut self, group: u32, times: Times, earlier: Option<ReleaseId>) -> ReleaseId {
        self.push(Release { times: Some((group, times).into()), earlier: [earlier, None] })
    }

    pub fn union(&mut self, pair: [Option<ReleaseId>; 2]) -> Option<ReleaseId> {
        let (older, newer) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        let holds_older = |id: ReleaseId| self.all[id.0 as usize].earlier.contains(&older);
        if older.is_none() || older == newer || newer.is_some_and(holds_older) {
            return newer;
        }
        Some(self.push(Release { times: None, earlier: pair }))
    }

    fn push(&mut self, release: Release) -> ReleaseId {
        self.all.push(release);
        ReleaseId(self.all.len() as u32 - 1)
    }
}

/// How far one wave has followed the releases that it acquired.
#[derive(Default)]
pub(super) struct Acquired {
    unvisited: BinaryHeap<ReleaseId>,
    seen: FxHashSet<ReleaseId>,
    times: FxHashMap<u32, Times>,
}

impl Acquired {
    /// What `head`, and every head that was given before, holds of a work-group's accesses.
    pub fn times_of(&mut self, group: u32, head: ReleaseId, releases: &Releases) -> Option<&Times> {
        self.unvisited.extend(self.seen.insert(head).then_some(head));
        let start = releases.starts[group as usize - 1];
        while let Some(&id) = self.unvisited.peek().filter(|id| id.0 >= start) {
            self.unvisited.pop();
            let next = &releases.all[id.0 as usize];
            if let Some(&(group, times)) = next.times.as_deref() {
                let known = self.times.entry(group).or_default();
                known.iter_mut().zip(times).for_each(|(known, time)| *known = time.max(*known));
            }
            self.unvisited
                .extend(next.earlier.iter().flatten().filter(|&&id| self.seen.insert(id)));
        }
        self.times.get(&group)
    }
}
