//! What became of one function.

use super::transform::TransformError;
use crate::{FunctionReport, Verdict};

pub(super) enum Outcome {
    /// It was not run, because too many of its batch had failed.
    Skipped,
    Unchanged,
    Checked(Verdict),
    Failed(TransformError),
}

impl Outcome {
    pub fn of(report: &FunctionReport) -> Outcome {
        if report.evidence.identical {
            Outcome::Unchanged
        } else {
            Outcome::Checked(report.verdict)
        }
    }

    /// Whether it shows a fault in the transformation.
    pub fn is_fault(&self) -> bool {
        matches!(
            self,
            Outcome::Checked(Verdict::Different | Verdict::Illegal)
                | Outcome::Failed(TransformError::Crashed { .. } | TransformError::TimedOut(_))
        )
    }

    pub fn is_hang(&self) -> bool {
        matches!(self, Outcome::Failed(TransformError::TimedOut(_)))
    }

    /// Whether it shows the same sort of fault as another.
    pub fn is_like(&self, other: &Outcome) -> bool {
        match (self, other) {
            (Outcome::Checked(verdict), Outcome::Checked(other)) => verdict == other,
            (Outcome::Failed(error), Outcome::Failed(other)) => error.words() == other.words(),
            _ => false,
        }
    }
}
