//! The wavefold corpus: OpenCL kernels with their launches, their expected results, and what LLVM 22
//! makes of them.
//!
//! ```
//! use wavefold_isa::Target;
//! use wavefold_kernels::{Case, Size, Output};
//!
//! let saxpy = Case::load("saxpy")?;
//! let program = saxpy.program(Target::Gfx942, Output::Mir)?;
//! let mut inputs = saxpy.inputs(Size::Test).expect("every case has this size");
//! wavefold_emulator::run(&program, Some(saxpy.name()), &mut inputs.launch(), &Default::default())?;
//! inputs.compare(saxpy.folder())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compile;
mod description;
mod inputs;

use std::path::{Path, PathBuf};
use std::{fs, io};

use wavefold_isa::Target;
use wavefold_program::{Program, ReadError, ReadOptions};

pub use compile::Output;
use description::Description;
pub use inputs::Inputs;

/// One target of each family, for tests and benchmarks that need not cover them all.
pub const TARGETS: &[Target] = &[Target::Gfx803, Target::Gfx900, Target::Gfx942];

/// The folder that holds one folder for each case. It is in this crate's source.
pub fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every case, by name.
pub fn cases() -> Result<Vec<Case>, Error> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder()).map_err(Error::file(folder()))? {
        let entry = entry.map_err(Error::file(folder()))?;
        if entry.path().join(Description::FILE).exists() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    names.iter().map(|name| Case::load(name)).collect()
}

/// How much work a launch does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// A few waves. Every case has this size, with stored results.
    Test,
    /// Enough to time beside PoCL.
    Bench,
    /// A matrix product to time beside NumPy.
    Large,
}

/// One kernel of the corpus.
#[derive(Clone, Debug)]
pub struct Case {
    folder: PathBuf,
    description: Description,
}

impl Case {
    /// The case of this name.
    pub fn load(name: &str) -> Result<Case, Error> {
        let folder = folder().join(name);
        let path = folder.join(Description::FILE);
        let text = fs::read(&path).map_err(Error::file(&path))?;
        let description = serde_json::from_slice(&text).map_err(io::Error::from);
        Ok(Case { folder, description: description.map_err(Error::file(&path))? })
    }

    /// The name of the kernel, and of its folder.
    pub fn name(&self) -> &str {
        &self.description.kernel
    }

    /// The folder with its source and its expected results.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads an output. That needs LLVM 22, except for the [stored target](Case::stored_target).
    pub fn program(&self, target: Target, output: Output) -> Result<Program, Error> {
        let path = self.path(target, output)?;
        let bytes = fs::read(&path).map_err(Error::file(&path))?;
        wavefold_program::read(&bytes, &ReadOptions::for_target(target))
            .map_err(|source| Error::Program { path, source: Box::new(source) })
    }

    /// Whether it has a launch of this size.
    pub fn has(&self, size: Size) -> bool {
        self.description.workload(size).is_some()
    }

    /// Fresh arguments for the launch of this size, if it has one.
    pub fn inputs(&self, size: Size) -> Option<Inputs<'_>> {
        Some(Inputs::new(&self.description, self.description.workload(size)?))
    }
}

/// Why a case could not be loaded, or how a run's results differ from the expected ones.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing or malformed.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        source: io::Error,
    },
    /// clang or llc failed.
    #[error("{}: {log}", tool.display())]
    Compiler {
        /// Which of them.
        tool: PathBuf,
        /// Its standard error.
        log: String,
    },
    /// A compiled program was refused.
    #[error("{}: {source}", path.display())]
    Program {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        source: Box<ReadError>,
    },
    /// A result is not the expected one.
    #[error("argument {argument}[{element}] is {found}, not {expected}")]
    Mismatch {
        /// The buffer's position among the arguments.
        argument: usize,
        /// The first element that differs.
        element: usize,
        /// Its value.
        found: String,
        /// The value expected.
        expected: String,
    },
}

impl Error {
    fn file(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::File { path: path.into(), source }
    }
}
