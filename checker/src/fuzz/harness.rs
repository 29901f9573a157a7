//! Running many cases at once, and setting apart those that stop the run.

use std::sync::atomic::{AtomicBool, Ordering};

use super::finding::Finding;
use super::outcome::Outcome;
use super::transform::TransformError;
use crate::Options;
use crate::reduce::features::Features;

/// Each failure costs several runs, so the rest of a batch is skipped after this many.
const MOST_FAILURES: usize = 32;

/// One way to put a transformation to the test, on one target.
pub(super) trait Harness: Sync {
    /// What is generated and reduced.
    type Case: Send;

    /// How many cases share a run of llc.
    const BATCH: u64;

    fn stop(&self) -> &AtomicBool;

    fn generate(&self, seed: u64) -> Self::Case;

    /// A case that does nothing.
    fn empty(&self) -> Self::Case;

    fn name(case: &Self::Case) -> &str;

    fn features(case: &Self::Case) -> Features;

    /// Runs cases of different names together.
    fn attempt(&self, cases: &[Self::Case]) -> Result<Vec<Outcome>, TransformError>;

    /// The smallest case found that fails alike, and its finding. `None` if it does not fail again.
    fn minimize(&self, case: Self::Case, fault: &Outcome) -> Option<(Self::Case, Finding)>;

    fn is_stopped(&self) -> bool {
        self.stop().load(Ordering::Relaxed)
    }

    /// The options for the last check of a failure that `found_with` showed: the full trials, unless
    /// there is no time left for them.
    fn confirming(&self, found_with: &Options<'static>) -> Options<'static> {
        match self.is_stopped() {
            true => found_with.clone(),
            false => Options { trials: None, parallel: true, shrink: true, ..found_with.clone() },
        }
    }

    /// The outcome of each case, in order. One that stops the transformation is set apart, and the
    /// others are run again. `None` once stopped, since the signal that stops us also kills llc.
    fn run(&self, cases: &[Self::Case]) -> Option<Vec<Outcome>> {
        let (mut outcomes, mut failures) = (Vec::new(), 0);
        // The lengths of the parts that are still to run, the next one last.
        let mut parts = vec![cases.len()];
        while let Some(length) = parts.pop().filter(|_| failures < MOST_FAILURES) {
            let part = &cases[outcomes.len()..][..length];
            if part.is_empty() {
                continue;
            }
            match self.attempt(part) {
                _ if self.is_stopped() => return None,
                Ok(checked) => outcomes.extend(checked),
                Err(error) if length == 1 || matches!(error, TransformError::Unavailable(_)) => {
                    let is_last = matches!(
                        error,
                        TransformError::TimedOut(_) | TransformError::Unavailable(_)
                    );
                    failures = if is_last { MOST_FAILURES } else { failures + 1 };
                    outcomes.push(Outcome::Failed(error));
                }
                // Halving would wait for the time limit again at each step.
                Err(TransformError::TimedOut(_)) => parts.extend(vec![1; length]),
                Err(error) => parts.extend(match suspect(&error, part.iter().map(Self::name)) {
                    Some(at) => [length - at - 1, 1, at],
                    None => [length - length / 2, 0, length / 2],
                }),
            }
        }
        outcomes.resize_with(cases.len(), || Outcome::Skipped);
        Some(outcomes)
    }

    /// Which of the cases fail like `fault`.
    fn reproduce(&self, cases: &[Self::Case], fault: &Outcome) -> Option<Vec<bool>> {
        Some(self.run(cases)?.iter().map(|outcome| outcome.is_like(fault)).collect())
    }
}

/// The position of the first name that a crash mentions.
fn suspect<'n>(
    error: &TransformError,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Option<usize> {
    let TransformError::Crashed { log, .. } = error else { return None };
    let mut words = log.split(|c: char| !c.is_ascii_alphanumeric());
    words.find_map(|word| names.clone().position(|name| name == word))
}
