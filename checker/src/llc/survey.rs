//! What came of running llc on many files.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use serde::Serialize;

use super::LlcError;
use crate::{FunctionReport, Verdict};

/// Every function that was checked, and all that kept others from being checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// In the order of the files, once for each target and set of passes.
    pub functions: Vec<Checked>,
    /// In the order of the files.
    pub problems: Vec<Problem>,
    files: usize,
}

/// The verdict on what llc did to one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The function's name and verdict, and what that rests on.
    #[serde(flatten)]
    pub report: FunctionReport,
    /// The file that it is in.
    pub file: String,
    /// The GPU's name.
    pub target: &'static str,
    /// The passes that the verdict is about. Where passes are checked one by one and the verdict
    /// is not `same`, the first that has it.
    pub passes: String,
    /// The command that prints the function before those passes.
    pub before_command: String,
    /// The command that prints it after them.
    pub after_command: String,
}

/// Why a file, or one of its `RUN:` lines, gave no verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file.
    pub file: String,
    /// What happened.
    pub kind: ProblemKind,
    /// The cause.
    pub message: String,
    /// The llc command that failed, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// It is for another target, or names no pass. This counts against no verdict.
    Skipped,
    /// llc reported an error in the file or in its options.
    Refused,
    /// llc died.
    Crashed,
    /// llc was stopped at the time limit.
    TimedOut,
    /// The file, or what llc made of it, could not be read.
    Unreadable,
}

/// The counts of a [`Survey`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each is named after a verdict or a kind of problem")]
#[non_exhaustive]
pub struct Totals {
    pub files: usize,
    pub same: usize,
    /// Of those that are the same, the functions that the passes left as they were.
    pub unchanged: usize,
    pub different: usize,
    pub illegal: usize,
    pub inconclusive: usize,
    pub skipped: usize,
    pub refused: usize,
    pub crashed: usize,
    pub timed_out: usize,
    pub unreadable: usize,
}

impl Survey {
    pub(super) fn of_problem(problem: Problem) -> Survey {
        Survey { functions: Vec::new(), problems: vec![problem], files: 1 }
    }

    pub(super) fn counted_as_one_file(self) -> Survey {
        Survey { files: 1, ..self }
    }

    pub(super) fn merge(mut self, later: Survey) -> Survey {
        self.functions.extend(later.functions);
        self.problems.extend(later.problems);
        self.files += later.files;
        self
    }

    /// The worst verdict. A problem other than a skipped file is inconclusive, and so is a survey
    /// that checked nothing.
    pub fn verdict(&self) -> Verdict {
        let worst = self.functions.iter().map(|checked| checked.report.verdict).max();
        let failed = self.problems.iter().any(|problem| problem.kind != ProblemKind::Skipped);
        worst.unwrap_or(Verdict::Inconclusive).max(if failed {
            Verdict::Inconclusive
        } else {
            Verdict::Same
        })
    }

    /// How many functions have each verdict, and how many problems are of each kind.
    pub fn totals(&self) -> Totals {
        let reports = || self.functions.iter().map(|checked| &checked.report);
        let verdicts = |verdict| reports().filter(|report| report.verdict == verdict).count();
        let problems = |kind| self.problems.iter().filter(|problem| problem.kind == kind).count();
        Totals {
            files: self.files,
            same: verdicts(Verdict::Same),
            unchanged: reports().filter(|report| report.evidence.identical).count(),
            different: verdicts(Verdict::Different),
            illegal: verdicts(Verdict::Illegal),
            inconclusive: verdicts(Verdict::Inconclusive),
            skipped: problems(ProblemKind::Skipped),
            refused: problems(ProblemKind::Refused),
            crashed: problems(ProblemKind::Crashed),
            timed_out: problems(ProblemKind::TimedOut),
            unreadable: problems(ProblemKind::Unreadable),
        }
    }
}

impl Serialize for Survey {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            verdict: Verdict,
            functions: &'a [Checked],
            problems: &'a [Problem],
            totals: Totals,
        }
        let Survey { functions, problems, .. } = self;
        Whole { verdict: self.verdict(), functions, problems, totals: self.totals() }
            .serialize(serializer)
    }
}

impl Problem {
    pub(super) fn new(file: &Path, kind: ProblemKind, message: impl ToString) -> Problem {
        Problem {
            file: file.display().to_string(),
            kind,
            message: message.to_string(),
            command: None,
        }
    }

    /// Hands the error back if it is not about this file.
    pub(super) fn of_llc(
        file: &Path,
        error: LlcError,
        command: String,
    ) -> Result<Problem, LlcError> {
        let kind = match error {
            LlcError::Unavailable { .. } | LlcError::Broken { .. } => return Err(error),
            LlcError::Refused { .. } => ProblemKind::Refused,
            LlcError::Crashed { .. } | LlcError::NoCode { .. } => ProblemKind::Crashed,
            LlcError::TimedOut(_) => ProblemKind::TimedOut,
        };
        let message = error.to_string().replace("<stdin>", &file.display().to_string());
        Ok(Problem { command: Some(command), ..Problem::new(file, kind, message) })
    }
}

/// The lines for what needs attention; of a single file, for everything. The totals are left out.
impl Display for Survey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let everything = self.files == 1;
        let mut heading = None;
        for checked in self
            .functions
            .iter()
            .filter(|checked| everything || checked.report.verdict != Verdict::Same)
        {
            let Checked { report, file, target, passes, before_command, after_command } = checked;
            if heading.replace((file, target, passes)) != Some((file, target, passes)) {
                writeln!(f, "== {file}, {target}, {passes}")?;
            }
            writeln!(f, "{report}")?;
            if report.verdict > Verdict::Inconclusive {
                writeln!(
                    f,
                    "  made by {passes}; to see both sides:\n    {before_command}\n    {after_command}"
                )?;
            }
        }
        for problem in self
            .problems
            .iter()
            .filter(|problem| everything || problem.kind != ProblemKind::Skipped)
        {
            writeln!(f, "{problem}")?;
        }
        Ok(())
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            ProblemKind::Skipped => "skipped: ",
            ProblemKind::Unreadable => "cannot be read: ",
            _ => "",
        };
        write!(f, "{}: {what}{}", self.file, self.message)?;
        self.command.iter().try_for_each(|command| write!(f, "\n    {command}"))
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Totals { files, same, unchanged, different, illegal, inconclusive, .. } = self;
        let functions = same + different + illegal + inconclusive;
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{files} file{}, {functions} function{}: ", plural(*files), plural(functions))?;
        write!(
            f,
            "{same} same ({unchanged} unchanged), {different} different, {illegal} illegal, {inconclusive} inconclusive"
        )?;
        let problems = [
            (self.skipped, "skipped"),
            (self.refused, "refused by llc"),
            (self.crashed, "crashed llc"),
            (self.timed_out, "timed out"),
            (self.unreadable, "unreadable"),
        ];
        problems
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, "; {count} {what}"))
    }
}
