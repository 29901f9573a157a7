//! The optimizer as the subject of a fuzzing campaign.

use wavefold_checker::fuzz::{Transform, TransformError};
use wavefold_isa::Target;
use wavefold_program::Program;

use crate::passes::Pass;
use crate::pipeline::{Options, optimize};

/// Runs the passes without their own checking, which would drop what the fuzzer looks for.
impl Transform for Options<'_> {
    fn apply(&self, program: &Program) -> Result<Program, TransformError> {
        let unchecked = Options { check: None, ..self.clone() };
        let optimized = optimize(program, &unchecked);
        optimized.map(|it| it.program).map_err(|error| TransformError::Refused(error.to_string()))
    }

    fn command(&self, target: Target, before: &str, after: &str) -> Vec<String> {
        let words = ["wavefold", "opt", before, "--mcpu", target.name(), "--no-check", "-o", after];
        let mut words = Vec::from(words.map(str::to_owned));
        if self.passes != Pass::all() {
            let names: Vec<_> = self.passes.iter().map(|pass| pass.name()).collect();
            words.extend(["--passes".to_owned(), names.join(",")]);
        }
        words
    }
}
