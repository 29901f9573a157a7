//! What `fuzz` and `reduce` have in common: the passes under test.

use std::path::PathBuf;
use std::time::Duration;

use wavefold_checker::fuzz::{LlcPasses, Transform};
use wavefold_checker::generate::CopiesToScalar;
use wavefold_checker::llc::Llc;
use wavefold_optimizer::Options;

use crate::failure::Failure;
use crate::signals;

/// A batch of small functions takes llc well under a second.
const LLC_TIME_LIMIT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Subject {
    /// Test the passes of this llc, not wavefold's own
    #[arg(long, value_name = "LLC", requires = "pass")]
    llc: Option<PathBuf>,
    /// The passes to run, in order [default: all of wavefold's]
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    pass: Vec<String>,
}

impl Subject {
    pub fn transform(&self) -> Result<Box<dyn Transform>, Failure> {
        if let Some(program) = &self.llc {
            let llc =
                Llc::new(program).with_timeout(LLC_TIME_LIMIT).with_stop(signals::stop_flag());
            return Ok(Box::new(LlcPasses::new(llc, self.pass.clone())));
        }
        let mut options = Options::default();
        if !self.pass.is_empty() {
            let passes: Result<_, _> = self.pass.iter().map(|name| name.parse()).collect();
            options.passes =
                passes.map_err(|error| Failure::new(format!("{error}; LLVM's need --llc")))?;
        }
        Ok(Box::new(options))
    }

    /// Which copies from VGPRs to SGPRs the passes are meant to be given.
    pub fn copies_to_scalar(&self) -> CopiesToScalar {
        match (&self.llc, self.pass.first().map(String::as_str)) {
            (None, _) => CopiesToScalar::Any,
            (Some(_), Some("si-fix-sgpr-copies")) => CopiesToScalar::Uniform,
            (Some(_), _) => CopiesToScalar::None,
        }
    }
}
