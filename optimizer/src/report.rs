//! What the optimizer did, as data. `Display` gives the text for people.

mod text;

use serde::Serialize;
use wavefold_checker::Verdict;
use wavefold_cost::Statistics;
use wavefold_isa::Target;
use wavefold_program::Function;

use crate::Explanation;

/// The report on a program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The worst verdict of any check, or `None` if nothing was checked.
    pub verdict: Option<Verdict>,
    /// Each function, in the order of the input.
    pub functions: Vec<FunctionReport>,
}

impl Report {
    pub(crate) fn new(functions: Vec<FunctionReport>) -> Report {
        Report { verdict: functions.iter().filter_map(FunctionReport::verdict).max(), functions }
    }
}

/// The report on one function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    /// Its name.
    pub name: String,
    /// The input.
    pub before: Measures,
    /// The output.
    pub after: Measures,
    /// Each run of a pass that changed instructions.
    pub steps: Vec<Step>,
    /// The comparison of the whole result with the input. If that fails, the output is the input.
    pub check: Option<wavefold_checker::FunctionReport>,
    /// Every fold, and every refusal that still holds, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanations: Vec<Explanation>,
}

impl FunctionReport {
    /// The worst verdict on the whole or on any step, or `None` if nothing was checked.
    pub fn verdict(&self) -> Option<Verdict> {
        let checks = self.steps.iter().map(|step| &step.check).chain([&self.check]);
        checks.flatten().map(|check| check.verdict).max()
    }
}

/// One run of one pass.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The pass.
    pub pass: &'static str,
    /// How many folds it made.
    pub folds: u32,
    /// The comparison of its result with what it was given.
    pub check: Option<wavefold_checker::FunctionReport>,
}

impl Step {
    /// Whether the checker rejected it, which is a bug in the pass.
    pub fn was_dropped(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.verdict > Verdict::Inconclusive)
    }
}

/// The size and the needs of a function, as far as they can be told before register allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Machine instructions, without the copies that allocation can be expected to remove.
    pub instructions: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The most VGPRs that are live at once.
    pub vgprs: u32,
    /// The most AGPRs that are live at once.
    pub agprs: u32,
    /// The most SGPRs that are live at once.
    pub sgprs: u32,
    /// The waves per SIMD that this pressure allows.
    pub occupancy: u32,
    /// An estimate of the cycles that one wave takes to issue it.
    pub cycles: u64,
}

impl Measures {
    pub(crate) fn of(function: &Function, target: Target) -> Measures {
        let Statistics { instructions, pressure, cost, .. } = Statistics::of(function, target);
        Measures {
            instructions,
            bytes: cost.bytes,
            vgprs: pressure.peak.vgprs,
            agprs: pressure.peak.agprs,
            sgprs: pressure.peak.sgprs,
            occupancy: cost.waves,
            cycles: cost.cycles,
        }
    }
}
