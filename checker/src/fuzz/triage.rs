//! Telling new faults from those already found, without reducing every one.
//!
//! A common bug fails thousands of functions. A failure that has all the features of a known
//! finding is probably that again, so ever fewer of those are reduced: the fourth, the ninth, the
//! sixteenth. Some always are, as a rarer bug may hide among them.

use super::finding::Finding;
use super::harness::Harness;
use super::outcome::Outcome;
use crate::reduce::features::{self, Features};

struct Known {
    name: String,
    fault: Outcome,
    /// The features without which the fault did not show.
    required: Features,
    /// How many later failures have had them all.
    repeats: u64,
}

#[derive(Default)]
pub(super) struct Triage(Vec<Known>);

impl Triage {
    /// The reduced failure, if it is of a new kind.
    pub fn examine<H: Harness>(
        &mut self,
        harness: &H,
        case: H::Case,
        fault: Outcome,
    ) -> Option<Finding> {
        let present = H::features(&case);
        let alike =
            |known: &&mut Known| known.fault.is_like(&fault) && known.required.is_subset(&present);
        if let Some(closest) =
            self.0.iter_mut().filter(alike).max_by_key(|known| known.required.len())
        {
            closest.repeats += 1;
            // A crash is named by its message, so reducing it again would tell nothing new.
            if matches!(fault, Outcome::Failed(_)) || !is_sampled(closest.repeats) {
                return None;
            }
        }
        let (reduced, finding) = harness.minimize(case, &fault)?;
        if self.0.iter().any(|known| known.name == finding.name) {
            return None;
        }
        let mut required = H::features(&reduced);
        required.retain(|word| matches!(fault, Outcome::Checked(_)) && !features::is_plain(word));
        self.0.push(Known { name: finding.name.clone(), fault, required, repeats: 0 });
        Some(finding)
    }
}

fn is_sampled(count: u64) -> bool {
    count > 1 && count.isqrt().pow(2) == count
}
