//! LLVM's output for a kernel: stored beside its source for a few, and otherwise built on demand.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavefold_isa::Target;

use crate::{Case, Error, folder};

/// What LLVM makes of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// MIR, as it stands before LLVM folds operands.
    Mir,
    /// Finished assembly.
    Assembly,
}

impl Output {
    fn file_name(self, target: Target) -> String {
        match self {
            Output::Mir => format!("{target}.mir"),
            Output::Assembly => format!("{target}.s"),
        }
    }
}

impl Case {
    /// The target whose outputs are stored beside the source, so that they need no LLVM.
    pub fn stored_target(&self) -> Option<Target> {
        let is_stored = |&target: &Target| self.folder.join(Output::Mir.file_name(target)).exists();
        Target::ALL.iter().copied().find(is_stored)
    }

    /// The file of an output: the stored one, or else what [`Case::compile`] gives.
    pub fn path(&self, target: Target, output: Output) -> Result<PathBuf, Error> {
        let stored = self.folder.join(output.file_name(target));
        if stored.exists() { Ok(stored) } else { self.compile(target, output) }
    }

    /// Compiles an output into `target/corpus` with LLVM 22, unless it is newer than its sources.
    pub fn compile(&self, target: Target, output: Output) -> Result<PathBuf, Error> {
        let built = folder().with_file_name("target/corpus").join(self.name());
        let path = built.join(output.file_name(target));
        let sources = ["kernel.cl", "../workitem.h", "../clang.flags"];
        if sources.iter().all(|source| modified(&self.folder.join(source)) < modified(&path)) {
            return Ok(path);
        }
        fs::create_dir_all(&built).map_err(Error::file(&built))?;
        // Tests that run side by side may want the same file, so it appears whole or not at all.
        let scratch = tempfile::tempdir_in(&built).map_err(Error::file(&built))?;
        let [ir, result] = ["kernel.ll", "output"].map(|name| scratch.path().join(name));
        run(self.clang(target).args(["-O2", "-S", "-emit-llvm", "-o"]).arg(&ir))?;
        let mut llc = Command::new("llc-22");
        llc.arg(format!("-mcpu={target}")).arg("-o").arg(&result);
        llc.args((output == Output::Mir).then_some("-stop-before=si-fold-operands"));
        run(llc.stdin(fs::File::open(&ir).map_err(Error::file(&ir))?))?;
        fs::rename(result, &path).map_err(Error::file(&path))?;
        Ok(path)
    }

    /// A `clang-22` command that compiles the source. The caller adds the level and the output.
    pub fn clang(&self, target: Target) -> Command {
        let mut clang = Command::new("clang-22");
        clang.current_dir(&self.folder).args(["@../clang.flags", "kernel.cl"]);
        clang.arg(format!("-mcpu={target}"));
        clang
    }
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn run(command: &mut Command) -> Result<(), Error> {
    let tool = PathBuf::from(command.get_program());
    let done = command.output().map_err(Error::file(&tool))?;
    let log = String::from_utf8_lossy(&done.stderr).into_owned();
    if done.status.success() { Ok(()) } else { Err(Error::Compiler { tool, log }) }
}
