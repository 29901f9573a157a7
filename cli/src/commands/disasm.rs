//! `wavefold disasm`

use std::path::PathBuf;

use serde_json::json;
use wavefold_program::ReadError;

use crate::failure::{Failure, Outcome, Status};
use crate::options::Common;
use crate::{input, output};

/// Print machine code as assembly that llvm-mc turns back into the same bytes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavefold disasm kernel.hsaco
  wavefold disasm librocrand.so --mcpu gfx90a
  wavefold disasm snippet.bin --mcpu gfx900 --raw")]
pub struct Disasm {
    /// A code object, an offload bundle or a HIP binary
    input: PathBuf,
    /// The input is the bare bytes of instructions
    #[arg(long)]
    raw: bool,
    /// Print only this kernel or function
    #[arg(long, visible_alias = "kernel", value_name = "NAME", conflicts_with = "raw")]
    function: Option<String>,
}

impl Disasm {
    pub fn execute(self, common: &Common) -> Outcome {
        let file = input::bytes(&self.input)?;
        let unreadable = |error| Failure::reading(&self.input, error);
        let mut listing = String::new();
        let mut add = |line: &str| listing.extend([line, "\n"]);
        if self.raw {
            let target =
                common.mcpu.map(|id| id.target).ok_or(ReadError::NoTarget).map_err(unreadable)?;
            wavefold_program::disassemble_raw(&file, target, &mut add);
        } else {
            let mut options = common.read_options();
            options.function = self.function;
            let listed =
                wavefold_program::disassemble(&file, &options, &mut add).map_err(unreadable)?;
            if let Some(name) = options.function.filter(|_| listed == 0) {
                return Err(Failure::new(format!("no function is named `{name}`")));
            }
        }
        if common.json {
            output::json(&json!({ "assembly": listing }))?;
        } else {
            output::print(listing)?;
        }
        Ok(Status::Success)
    }
}
