//! `wavefold demo`

use serde_json::json;
use wavefold_checker::Verdict;
use wavefold_isa::Target;
use wavefold_program::{Program, mir};

use crate::failure::{Failure, Outcome, Status};
use crate::options::Common;
use crate::output;

const KERNEL: &str = include_str!("../../demo/saxpy.mir");
const BEFORE: &str = include_str!("../../demo/clamp-before.mir");
const AFTER: &str = include_str!("../../demo/clamp-after.mir");

/// Fold a built-in kernel and catch a built-in miscompile; needs no files
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavefold demo")]
pub struct Demo {}

impl Demo {
    pub fn execute(self, common: &Common) -> Outcome {
        if common.mcpu.is_some() {
            return Err(Failure::new("`demo` takes no --mcpu: its code is for gfx942 and gfx900"));
        }
        let kernel = built_in(KERNEL, Target::Gfx942)?;
        let mut options = wavefold_optimizer::Options::default();
        options.check = Some(wavefold_checker::Options::default());
        let folded = wavefold_optimizer::optimize(&kernel, &options).map_err(Failure::new)?.report;

        let (before, after) = (built_in(BEFORE, Target::Gfx900)?, built_in(AFTER, Target::Gfx900)?);
        let caught =
            wavefold_checker::check(&before, &after, &Default::default()).map_err(Failure::new)?;

        if common.json {
            output::json(&json!({ "opt": folded, "check": caught }))?;
        } else {
            output::print(format_args!(
                "1. `wavefold opt` folds the kernel y = a*x + y for gfx942, and checks the result.\n\n\
                 {}\n\n\
                 2. `wavefold check` catches LLVM 22 folding clamp(max(x, |x|)) into clamp(x).\n\n\
                 {}\n",
                folded.to_string().trim_end(),
                caught,
            ))?;
        }
        let as_promised =
            folded.verdict == Some(Verdict::Same) && caught.verdict == Verdict::Different;
        Ok(if as_promised { Status::Success } else { Status::Wrong })
    }
}

fn built_in(text: &str, target: Target) -> Result<Program, Failure> {
    mir::read(text, Some(target)).map_err(Failure::new)
}
