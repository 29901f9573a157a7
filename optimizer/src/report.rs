//! What the optimizer did, as data. `Display` gives the text for people.

mod text;

use serde::Serialize;
use wavefold_checker::Verdict;
use wavefold_cost::Statistics;
use wavefold_isa::Target;
use wavefold_program::Function;

use crate::explain::Explanation;

/// The report on a program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The worst [verdict](FunctionReport::verdict) on any function, or `None` if nothing was
    /// checked. Unless it is `None` or `same`, the result is not fit to be compiled.
    pub verdict: Option<Verdict>,
    /// The passes were stopped early. The verdict is then `inconclusive` at best.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// Each function, in the order of the input.
    pub functions: Vec<FunctionReport>,
}

impl Report {
    pub(crate) fn new(functions: Vec<FunctionReport>, interrupted: bool) -> Report {
        let verdicts = functions.iter().filter_map(FunctionReport::verdict);
        let verdict = verdicts.chain(interrupted.then_some(Verdict::Inconclusive)).max();
        Report { verdict, interrupted, functions }
    }
}

/// Why a function still needs `si-fix-sgpr-copies`, though `sgpr-copies` ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SgprCopies {
    /// The pass's result was dropped.
    Dropped,
    /// The pass could not remove every copy, as where that takes a loop over the lanes.
    Left,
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
    /// Set if llc cannot go on from after `si-fix-sgpr-copies` with the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sgpr_copies: Option<SgprCopies>,
    /// The comparison of the whole result with the input. Unless it is `same`, the output is the input.
    pub check: Option<wavefold_checker::FunctionReport>,
    /// Every fold, and every refusal that still holds, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanations: Vec<Explanation>,
}

impl FunctionReport {
    /// `different` or `illegal` if any check found that, `inconclusive` if the function cannot do
    /// without a result that was dropped, and otherwise `same`. `None` if nothing was checked.
    pub fn verdict(&self) -> Option<Verdict> {
        let checks = self.steps.iter().map(|step| &step.check).chain([&self.check]);
        Some(match checks.flatten().map(|check| check.verdict).max()? {
            Verdict::Inconclusive if self.sgpr_copies != Some(SgprCopies::Dropped) => Verdict::Same,
            worst => worst,
        })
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
    /// Whether they were undone, because the check was not `same`.
    pub dropped: bool,
    /// The comparison of its result with what it was given.
    pub check: Option<wavefold_checker::FunctionReport>,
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
