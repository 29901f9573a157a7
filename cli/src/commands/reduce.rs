//! `wavefold reduce`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use wavefold_checker::fuzz;
use wavefold_program::ProgramKind;

use super::fuzz::subject::Subject;
use crate::failure::{Failure, Outcome, Status};
use crate::options::Common;
use crate::{input, output, signals};

/// Shrink a function that a pass miscompiles, or crashes on, to a few instructions
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavefold reduce kernel.mir --llc llc-22 --pass si-fold-operands -o small.mir

Ctrl-C stops, and keeps what has been reached.")]
pub struct Reduce {
    /// MIR on which the passes fail
    input: PathBuf,
    #[command(flatten)]
    subject: Subject,
    /// Reduce this function [default: the first that fails]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Where to write the reduced MIR [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Reduce {
    pub fn execute(self, common: &Common) -> Outcome {
        if common.json && self.output.as_deref().is_some_and(output::is_standard_output) {
            return Err(Failure::new("--json and -o cannot both use standard output"));
        }
        let file = self.output.as_deref().filter(|path| !output::is_standard_output(path));
        file.map_or(Ok(()), |file| output::require_writable(file, [&*self.input]))?;
        let program = input::program(&self.input, &common.read_options())?;
        if program.kind != ProgramKind::Mir {
            return Err(Failure::file(
                "reduce",
                &self.input,
                "it is machine code, and passes run on MIR",
            ));
        }
        if let Some(name) = self.function.as_deref().filter(|name| program.function(name).is_none())
        {
            return Err(Failure::file(
                "reduce",
                &self.input,
                format!("it has no function `{name}`"),
            ));
        }
        let transform = self.subject.transform()?;
        let stop = signals::stop_flag();
        let finding = fuzz::reduce(&program, self.function.as_deref(), &*transform, stop);
        let finding = finding.map_err(Failure::new)?.ok_or_else(|| {
            let why = match stop.load(Ordering::Relaxed) {
                true => "interrupted before a failure was confirmed",
                false => "no failure of these passes showed on it",
            };
            Failure::file("reduce", &self.input, why)
        })?;
        file.map_or(Ok(()), |file| output::write(file, &finding.before))?;
        let report =
            format!("{}\nreduced to {} instructions\n", finding.evidence, finding.instructions);
        if common.json {
            output::json(&finding)?;
        } else if file.is_some() {
            output::print(report)?;
        } else {
            output::write(Path::new("-"), &finding.before)?;
            output::remark(report);
        }
        Ok(Status::Success)
    }
}
