//! `wavefold check --llc`

use std::path::PathBuf;
use std::time::Duration;

use wavefold_checker::Options;
use wavefold_checker::llc::{self, Checked, Llc, ProblemKind, Selection, Survey};

use crate::failure::{Failure, Outcome, Status};
use crate::options::Common;
use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Checking LLVM's passes")]
pub struct LlcOptions {
    /// Run this llc on each .mir or .ll file, or on those in each folder, and check what it does
    #[arg(long, value_name = "LLC", conflicts_with_all = ["kernel", "grid", "live_out"])]
    pub llc: Option<PathBuf>,
    /// The passes to check [default: those of a .mir file's RUN: lines; all, for a .ll file]
    #[arg(long = "pass", value_name = "PASS", value_delimiter = ',', requires = "llc")]
    passes: Vec<String>,
    /// Check the passes one by one, and name the first that changes the behaviour
    #[arg(long, requires = "llc")]
    each_pass: bool,
    /// Stop a run of llc after this long
    #[arg(long, value_name = "SECONDS", requires = "llc", default_value_t = Llc::DEFAULT_TIMEOUT.as_secs(),
          value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

impl LlcOptions {
    pub fn execute(
        &self,
        llc: Llc,
        paths: &[PathBuf],
        options: &Options,
        common: &Common,
    ) -> Outcome {
        let files = llc::find_files(paths)
            .map_err(|error| Failure::new(format!("cannot read the input: {error}")))?;
        if files.is_empty() {
            return Err(Failure::new("there is no .mir or .ll file in the folders given"));
        }
        let mut selection = Selection::default();
        selection.target = common.mcpu;
        selection.passes.clone_from(&self.passes);
        selection.each_pass = self.each_pass;
        let llc = llc.with_timeout(Duration::from_secs(self.timeout));
        let progress = Progress::new(files.len() as u64, "files");
        let survey = llc::check_files(&llc, &files, &selection, options, || progress.advance(1))
            .map_err(Failure::new)?;
        drop(progress);
        if let (Some(name), [], []) =
            (&options.function, &survey.functions[..], &survey.problems[..])
        {
            return Err(Failure::new(format!("no file has a function called `{name}`")));
        }
        if common.json {
            output::json(&survey)?;
        } else {
            let replays: String = survey
                .functions
                .iter()
                .filter_map(|checked| self.replay(&llc, checked, options))
                .collect();
            output::print(format_args!("{survey}{replays}{}\n", survey.totals()))?;
        }
        Ok(status(&survey, paths))
    }

    /// This command, narrowed to one counterexample.
    fn replay(&self, llc: &Llc, checked: &Checked, options: &Options) -> Option<String> {
        let seed = checked.report.counterexample.as_ref()?.seed.to_string();
        let (program, passes) = (llc.program().to_string_lossy(), self.passes.join(","));
        let trials = options.trials.map(|trials| trials.to_string());
        let mut words = vec!["wavefold", "check", "--llc", &program, "--mcpu", checked.target];
        words.extend(["--pass", &passes].into_iter().filter(|_| !passes.is_empty()));
        words.extend(self.each_pass.then_some("--each-pass"));
        words.extend(trials.iter().flat_map(|trials| ["--trials", trials]));
        words.extend([&checked.file, "--function", &checked.report.name, "--seed", &seed]);
        Some(format!("replay: {}\n", shlex::try_join(words).ok()?))
    }
}

/// In a folder, a file that cannot be used is only inconclusive, unless none can.
fn status(survey: &Survey, paths: &[PathBuf]) -> Status {
    let mut bad = survey
        .problems
        .iter()
        .filter(|problem| matches!(problem.kind, ProblemKind::Refused | ProblemKind::Unreadable));
    let was_named = |file: &str| paths.iter().any(|path| path.as_os_str() == file);
    match bad.any(|problem| survey.functions.is_empty() || was_named(&problem.file)) {
        true => Status::BadInput,
        false => survey.verdict().into(),
    }
}
