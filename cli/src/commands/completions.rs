//! `wavefold completions`

use std::path::Path;

use crate::failure::{Failure, Outcome, Status};
use crate::options::Common;
use crate::output;

/// Print a script that makes a shell complete wavefold's commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavefold completions bash > ~/.local/share/bash-completion/completions/wavefold")]
pub struct Completions {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self, common: &Common, mut syntax: clap::Command) -> Outcome {
        if common.json || common.mcpu.is_some() {
            return Err(Failure::new("`completions` takes neither --json nor --mcpu"));
        }
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut syntax, "wavefold", &mut script);
        output::write(Path::new("-"), script)?;
        Ok(Status::Success)
    }
}
