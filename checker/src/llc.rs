//! Checking LLVM's own passes: running llc on files, and comparing its output with its input.

mod compare;
mod files;
mod job;
mod pipeline;
mod problem;
mod process;
mod run_lines;
pub mod shell;
mod source;
mod steps;
mod survey;
mod targets;

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::compare::check_file;
pub use self::files::find_files;
pub use self::job::Selection;
pub use self::problem::{Cause, Problem, ProblemKind};
pub use self::process::{Llc, LlcError};
pub use self::survey::{Checked, Survey, Totals};
use crate::Options;

/// Runs llc on each file, as many at once as rayon has threads, and checks every function that it prints.
///
/// `file_done` is called once for each file. The only error is that llc cannot work at all: all
/// other trouble is part of the survey. After a stop, see [`Llc::with_stop`], the survey has what was
/// finished.
pub fn check_files(
    llc: &Llc,
    files: &[PathBuf],
    selection: &Selection,
    options: &Options<'_>,
    file_done: impl Fn() + Sync,
) -> Result<Survey, LlcError> {
    llc.probe()?;
    // On rayon's own threads, a file that waits for its checks would be buried under other files.
    let next = AtomicUsize::new(0);
    let work = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let surveys = positions.map_while(|position| {
            let survey = check_file(llc, files.get(position)?, selection, options);
            file_done();
            Some(survey.map(|survey| (position, survey)))
        });
        surveys.collect::<Result<Vec<_>, _>>()
    };
    let shares = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> =
            (1..rayon::current_num_threads().min(files.len())).map_while(start).collect();
        let others = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        [work()].into_iter().chain(others).collect::<Result<Vec<_>, _>>()
    })?;
    let in_order: BTreeMap<_, _> = shares.into_iter().flatten().collect();
    Ok(in_order.into_values().fold(Survey::default(), Survey::merge))
}
