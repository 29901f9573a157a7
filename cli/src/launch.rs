//! LAUNCH: the options that describe one run of a kernel.

use std::path::Path;

use clap::builder::{OsStringValueParser, TypedValueParser};
pub use wavefold_launch::Prepared;
use wavefold_launch::{Extent, Spec, count};
use wavefold_program::Program;

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Launch")]
pub struct LaunchOptions {
    /// The kernel, if the input has several: its symbol, or its name in the source
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Work-groups in the grid
    #[arg(long, value_name = "X[,Y,Z]", requires = "block")]
    pub grid: Option<Extent>,
    /// Work-items in a work-group
    #[arg(long, value_name = "X[,Y,Z]", requires = "grid")]
    block: Option<Extent>,
    /// Dynamic LDS for each work-group
    #[arg(long, value_name = "BYTES", value_parser = count::<u32>, requires = "grid")]
    lds: Option<u32>,
    /// One for each explicit argument, in order: FILE.npy, zeros:f32:1024, random:f32:1024,
    /// u32:7, null, lds:1024 or struct:u32:7,f32:0.5
    #[arg(long = "arg", value_name = "SPEC", requires = "grid", allow_negative_numbers = true,
        value_parser = OsStringValueParser::new().try_map(|text| Spec::parse(&text)))]
    arguments: Vec<Spec>,
}

impl LaunchOptions {
    /// The files that the arguments are read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.arguments.iter().flat_map(Spec::files)
    }

    /// The file that the `nth` buffer of argument `index` is read from.
    pub fn file_of(&self, index: usize, nth: usize) -> Option<&Path> {
        self.arguments.get(index)?.file_of_buffer(nth)
    }

    /// Picks the kernel and reads or makes its arguments. `None` if no launch was described.
    pub fn prepare<'p>(&self, program: &'p Program) -> Result<Option<Prepared<'p>>, Failure> {
        let (Some(grid), Some(block)) = (self.grid, self.block) else { return Ok(None) };
        let kernel = program.choose_kernel(self.kernel.as_deref())?;
        let prepared = Prepared::new(kernel, grid, block, self.lds.unwrap_or(0), &self.arguments);
        prepared.map(Some).map_err(Failure::new)
    }
}
