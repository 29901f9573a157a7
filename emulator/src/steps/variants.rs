//! Compiles each formula into steps.

use wavefold_isa::Target;
use wavefold_semantics::{Env, Formula, Frequency, Outcome, Reader, Sources, Words};

use super::lanewise::Lanewise;
use super::scalar::Scalar;
use crate::host::Level;
use crate::machine::{Action, StepFn};

/// The steps that were compiled from a formula. Without one, it is computed by a call.
#[derive(Clone, Copy)]
pub(crate) struct Variants {
    /// The step for a level, with at most one source, by position, read from scalars.
    pub vector: fn(Level, Option<usize>) -> Option<StepFn>,
    pub scalar: Option<StepFn>,
}

impl Variants {
    pub(crate) fn of(formula: Formula, target: Target) -> Option<Variants> {
        formula.read::<Steps>(target).map(|definition| definition.code)
    }
}

struct Steps;

impl Reader for Steps {
    type Domain = Words;
    type Code = Variants;

    fn transparent<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        formula: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Variants {
        variants::<Tier, _, _, _>(formula)
    }

    fn opaque<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        formula: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Variants {
        variants::<Tier, _, _, _>(formula)
    }
}

/// Only a hot formula gets steps for scalar sources, as those triple the time to compile it.
fn variants<Tier: Frequency, F, S: Sources<Words>, O: Outcome<Words>>(_: F) -> Variants
where
    F: Fn(Env<Words>, S) -> O + Copy + 'static,
{
    let vector = |level, scalar| match scalar {
        None if const { Tier::IS_COMMON } => Lanewise::<F, S, 4>::vectorized::<F>(level),
        Some(0) if const { Tier::IS_HOT } => Lanewise::<F, S, 0>::vectorized::<F>(level),
        Some(1) if const { Tier::IS_HOT && S::KINDS[1].dwords() > 0 } => {
            Lanewise::<F, S, 1>::vectorized::<F>(level)
        }
        Some(2) if const { Tier::IS_HOT && S::KINDS[2].dwords() > 0 } => {
            Lanewise::<F, S, 2>::vectorized::<F>(level)
        }
        _ => None,
    };
    let scalar = if const { Tier::IS_SCALAR } { Some(Scalar::<F, S>::plain()) } else { None };
    Variants { vector, scalar }
}
