//! Carrying out one file's jobs: getting MIR from llc, and checking it step by step.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wavefold_program::mir::{self, Renaming};
use wavefold_program::{Function, Program, ReadError};

use super::job::{Job, Work};
use super::pipeline::{self, Stage};
use super::survey::{Checked, Problem, ProblemKind, Survey};
use super::{Llc, LlcError};
use crate::check::check_pair;
use crate::code::Both;
use crate::{Doubt, FunctionReport, Options, Side, Verdict};

/// The code at one point, and the command that prints it.
struct Snapshot {
    text: String,
    program: Program,
    /// The position of each function, by name.
    positions: FxHashMap<String, usize>,
    command: String,
}

impl Snapshot {
    fn side(&self, name: &str) -> Option<Side<'_>> {
        Some(Side {
            program: &self.program,
            function: &self.program.functions[*self.positions.get(name)?],
        })
    }
}

/// What some passes did.
struct Step {
    passes: String,
    before: Arc<Snapshot>,
    after: Arc<Snapshot>,
}

/// Why a job ended early.
enum Stop {
    Llc { error: LlcError, command: String },
    Problem(ProblemKind, String),
}

impl Stop {
    fn of_reading(error: ReadError, place: &str) -> Stop {
        let skipped =
            |target: &str| Stop::Problem(ProblemKind::Skipped, format!("it is for {target}"));
        match error {
            ReadError::UnsupportedTarget(name) => skipped(&name),
            ReadError::WrongTarget { found, .. } => skipped(&found.join(", ")),
            error => Stop::Problem(ProblemKind::Unreadable, format!("{place}{error}")),
        }
    }
}

pub(super) struct Comparer<'a> {
    llc: &'a Llc,
    file: &'a Path,
    text: &'a str,
    /// What llc is given in place of MIR that only wavefold reads, such as a pasted body.
    rewritten: Option<String>,
    options: &'a Options<'a>,
    /// The outcomes so far. `RUN:` lines often reach one outcome in several ways.
    seen: FxHashSet<Vec<String>>,
    survey: Survey,
}

impl<'a> Comparer<'a> {
    pub fn new(llc: &'a Llc, file: &'a Path, text: &'a str, options: &'a Options<'a>) -> Self {
        let (rewritten, seen, survey) = Default::default();
        Comparer { llc, file, text, rewritten, options, seen, survey }
    }

    pub fn finish(self) -> Survey {
        self.survey.counted_as_one_file()
    }

    /// Adds a job's results to the survey. It fails only if llc cannot be started.
    pub fn run(&mut self, job: &Job) -> Result<(), LlcError> {
        let steps = match &job.work {
            Work::Steps(steps) => {
                self.prepare_mir(job).and_then(|()| self.steps_on_mir(job, steps))
            }
            _ => self.steps_on_ir(job),
        };
        let problem = match steps {
            Ok(steps) => {
                self.check(job, &steps);
                return Ok(());
            }
            Err(Stop::Problem(kind, message)) => Problem::new(self.file, kind, message),
            Err(Stop::Llc { error, command }) => Problem::of_llc(self.file, error, command)?,
        };
        self.survey.problems.push(problem);
        Ok(())
    }

    fn prepare_mir(&mut self, job: &Job) -> Result<(), Stop> {
        let mut lines = self.text.lines();
        if lines.clone().any(|line| line.starts_with('\t'))
            || !lines.any(|line| line.starts_with("body:"))
        {
            let program = mir::read(self.text, Some(job.target))
                .map_err(|error| Stop::of_reading(error, ""))?;
            self.rewritten = Some(mir::write(&program));
        }
        Ok(())
    }

    fn steps_on_mir(&self, job: &Job, steps: &[Vec<String>]) -> Result<Vec<Step>, Stop> {
        // Compared with the file itself, llc's output would have other numbers for its registers.
        let (mut before, renamings) = self.input_as_printed(job)?;
        let mut done: Vec<String> = Vec::new();
        let mut results = Vec::new();
        for options in steps {
            done.extend_from_slice(options);
            let mut after = self.snapshot(job, &done)?;
            for function in &mut after.program.functions {
                if let Some(renaming) = renamings.get(&function.name) {
                    renaming.rename(function);
                }
            }
            let after = Arc::new(after);
            results.push(Step { passes: pass_names(options), before, after: after.clone() });
            before = after;
        }
        Ok(results)
    }

    /// The input as llc prints it, but with the file's own lines and register names.
    fn input_as_printed(
        &self,
        job: &Job,
    ) -> Result<(Arc<Snapshot>, FxHashMap<String, Renaming>), Stop> {
        let mut printed =
            self.snapshot(job, &["-run-pass=none".to_owned()]).map_err(|stop| match stop {
                Stop::Llc {
                    error: LlcError::Refused { message } | LlcError::Crashed { message, .. },
                    ..
                } if job.retargeted => Stop::Problem(
                    ProblemKind::Skipped,
                    format!("it is not valid for {}: {message}", job.target),
                ),
                // llc verifies its input, and aborts if that fails.
                Stop::Llc { error: LlcError::Crashed { message, .. }, command }
                    if message.contains("Bad machine code") =>
                {
                    Stop::Llc { error: LlcError::Refused { message }, command }
                }
                other => other,
            })?;
        let mut renamings = FxHashMap::default();
        for original in
            mir::read(self.text, Some(job.target)).into_iter().flat_map(|program| program.functions)
        {
            let Some(&position) = printed.positions.get(&original.name) else { continue };
            let function: &mut Function = &mut printed.program.functions[position];
            renamings.extend(
                Renaming::restore(function, &original).map(|renaming| (original.name, renaming)),
            );
        }
        Ok((Arc::new(printed), renamings))
    }

    fn steps_on_ir(&self, job: &Job) -> Result<Vec<Step>, Stop> {
        let listing = ["-print-after-all".to_owned()];
        let log = self.llc.run(self.text, &[&job.arguments[..], &listing].concat());
        let log = log.map_err(|error| Stop::Llc { error, command: self.command(job, &[]) })?.log;
        let stages = pipeline::stages(BufReader::new(log));
        let spans = spans(&job.work, &stages)?;
        let mut wanted: Vec<usize> = spans.iter().flat_map(|&(from, to, _)| [from, to]).collect();
        wanted.dedup();
        let take =
            |&at: &usize| Ok((at, Arc::new(self.snapshot(job, &[stages[at].stop_after()])?)));
        let snapshots: Vec<Result<_, Stop>> = wanted.par_iter().map(take).collect();
        let snapshots = snapshots.into_iter().collect::<Result<FxHashMap<_, _>, _>>()?;
        let step = |(from, to, passes)| Step {
            passes,
            before: snapshots[&from].clone(),
            after: snapshots[&to].clone(),
        };
        Ok(spans.into_iter().map(step).collect())
    }

    fn snapshot(&self, job: &Job, options: &[String]) -> Result<Snapshot, Stop> {
        let command = self.command(job, options);
        let text = match self.llc.run(
            self.rewritten.as_deref().unwrap_or(self.text),
            &[&job.arguments, options].concat(),
        ) {
            Ok(printed) => printed.output,
            Err(error) => return Err(Stop::Llc { error, command }),
        };
        let program = mir::read(&text, Some(job.target))
            .map_err(|error| Stop::of_reading(error, &format!("in the output of `{command}`: ")))?;
        let positions =
            program.functions.iter().map(|function| function.name.clone()).zip(0..).collect();
        Ok(Snapshot { text, program, positions, command })
    }

    fn command(&self, job: &Job, options: &[String]) -> String {
        let (program, file) = (self.llc.program().to_string_lossy(), self.file.to_string_lossy());
        let arguments = job.arguments.iter().chain(options).map(String::as_str);
        let words = [&*program].into_iter().chain(arguments).chain([&*file, "-o", "-"]);
        words.map(quoted).collect::<Vec<_>>().join(" ")
    }

    fn check(&mut self, job: &Job, steps: &[Step]) {
        let Some(first) = steps.first() else { return };
        let texts = steps.iter().map(|step| step.after.text.clone());
        if !self.seen.insert(texts.chain([job.target.to_string()]).collect()) {
            return;
        }
        let names =
            first.before.program.functions.par_iter().map(|function| function.name.as_str());
        let chosen =
            names.filter(|name| self.options.function.as_deref().is_none_or(|only| only == *name));
        let checked: Vec<_> = chosen.map(|name| self.follow(job, name, steps)).collect();
        self.survey.functions.extend(checked);
    }

    /// Follows one function through the steps, up to the first that breaks it.
    fn follow(&self, job: &Job, name: &str, steps: &[Step]) -> Checked {
        let mut worst: Option<(FunctionReport, &Step)> = None;
        let mut agreed: Vec<(FunctionReport, &Step)> = Vec::new();
        for step in steps {
            let report = match (step.before.side(name), step.after.side(name)) {
                (Some(before), Some(after)) => {
                    // Each callee gets a verdict of its own, unless one function was chosen.
                    let with_callees = self.options.function.is_some();
                    check_pair(Both { before, after }, self.options, with_callees)
                }
                _ => FunctionReport::inconclusive(name, Doubt::Missing),
            };
            match report.verdict {
                Verdict::Same if report.evidence.identical && !agreed.is_empty() => {}
                Verdict::Same => agreed.push((report, step)),
                Verdict::Inconclusive => worst = worst.or(Some((report, step))),
                Verdict::Illegal | Verdict::Different => {
                    worst = Some((report, step));
                    break;
                }
            }
        }
        let (mut report, passes, commands) = match worst {
            Some((report, step)) => (report, step.passes.clone(), [step, step]),
            None => {
                let (report, passes) = sum_up(name, agreed);
                (report, passes, [&steps[0], &steps[steps.len() - 1]])
            }
        };
        if self.rewritten.is_some() && report.verdict > Verdict::Inconclusive {
            report.notes.push(
                "llc needs MIR in YAML without tabs, so it was given the file in that form"
                    .to_owned(),
            );
        }
        let [before_command, after_command] =
            [&commands[0].before, &commands[1].after].map(|at| at.command.clone());
        Checked {
            report,
            file: self.file.display().to_string(),
            target: job.target.name(),
            passes,
            before_command,
            after_command,
        }
    }
}

/// One report for steps that all agree, and the passes that it covers.
fn sum_up(name: &str, mut agreed: Vec<(FunctionReport, &Step)>) -> (FunctionReport, String) {
    if agreed.len() > 1 && agreed[0].0.evidence.identical {
        agreed.remove(0);
    }
    let passes = match &agreed[..] {
        [_, _, _, _, ..] => format!("the {} passes that change it", agreed.len()),
        few => few.iter().map(|(_, step)| step.passes.as_str()).collect::<Vec<_>>().join(", "),
    };
    let total = agreed.into_iter().map(|(report, _)| report).reduce(|mut total, next| {
        total.evidence.trials += next.evidence.trials;
        total.evidence.dropped += next.evidence.dropped;
        total.evidence.changed += next.evidence.changed;
        total.evidence.changed_ran += next.evidence.changed_ran;
        let new_notes: Vec<_> =
            next.notes.into_iter().filter(|note| !total.notes.contains(note)).collect();
        total.notes.extend(new_notes);
        total
    });
    (total.unwrap_or_else(|| FunctionReport::inconclusive(name, Doubt::Missing)), passes)
}

/// The stages to compare: after which one, after which later one, and the passes between.
fn spans(work: &Work, stages: &[Stage]) -> Result<Vec<(usize, usize, String)>, Stop> {
    let Some(last_change) = stages.iter().rposition(|stage| stage.changes) else {
        return Err(Stop::Problem(
            ProblemKind::Skipped,
            "llc made no machine code of it".to_owned(),
        ));
    };
    let named: &[String] = match work {
        Work::Passes(passes) => passes,
        Work::EachPass => &[],
        _ => return Ok(vec![(0, last_change, "all machine passes".to_owned())]),
    };
    if let Some(absent) =
        named.iter().find(|pass| stages[1..].iter().all(|stage| stage.pass != **pass))
    {
        let message =
            format!("llc runs no pass called `{absent}` on it after selecting instructions");
        return Err(Stop::Problem(ProblemKind::Refused, message));
    }
    let (mut spans, mut previous) = (Vec::new(), 0);
    for (at, stage) in stages.iter().enumerate().skip(1).filter(|(_, stage)| stage.changes) {
        if named.is_empty() || named.contains(&stage.pass) {
            spans.push((previous, at, stage.label()));
        }
        previous = at;
    }
    if spans.is_empty() {
        spans.push((last_change, last_change, named.join(",")));
    }
    Ok(spans)
}

/// The passes that llc's options name.
fn pass_names(options: &[String]) -> String {
    let name = |option: &'_ String| {
        let list = option.strip_prefix("-run-pass=").or_else(|| option.strip_prefix("-passes="));
        list.unwrap_or(option.trim_start_matches('-')).to_owned()
    };
    options.iter().map(name).collect::<Vec<_>>().join(",")
}

/// A word as a shell must be given it.
fn quoted(word: &str) -> String {
    let is_plain =
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-+_,=./:".contains(&byte));
    if is_plain {
        word.to_owned()
    } else {
        shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
    }
}
