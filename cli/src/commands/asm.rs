//! `wavefold asm`

use std::io::IsTerminal;
use std::path::PathBuf;

use serde_json::json;

use crate::failure::{Failure, Outcome, Status, warn};
use crate::options::Common;
use crate::{input, output};

/// Assemble LLVM's syntax into a code object
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavefold asm kernel.s -o kernel.o
  wavefold asm snippet.s --mcpu gfx900 --raw -o snippet.bin")]
pub struct Asm {
    /// A whole .s file, or bare instructions
    input: PathBuf,
    /// Where to write the result, `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the bare bytes of the instructions
    #[arg(long)]
    raw: bool,
}

impl Asm {
    pub fn execute(self, common: &Common) -> Outcome {
        if output::is_standard_output(&self.output)
            && (common.json || std::io::stdout().is_terminal())
        {
            return Err(Failure::new(
                "machine code cannot go to a terminal or among JSON; give -o a file",
            ));
        }
        output::require_writable(&self.output, [&*self.input])?;
        let unreadable = |error| Failure::reading(&self.input, error);
        let source = input::bytes(&self.input)?;
        let assembled =
            wavefold_program::assemble(&source, &common.read_options()).map_err(unreadable)?;
        let bytes = if self.raw {
            assembled.code()
        } else {
            assembled.code_object().map_err(unreadable)?
        };
        if self.raw && assembled.unlinked_operands() > 0 {
            let count = assembled.unlinked_operands();
            warn(&format!("{count} operands refer to symbols, and stay zero in raw bytes"));
        }
        output::write(&self.output, &bytes)?;
        if common.json {
            output::json(&json!({ "target": assembled.target().name(), "bytes": bytes.len() }))?;
        }
        Ok(Status::Success)
    }
}
