//! Which runs of llc a file calls for.

use wavefold_isa::Target;

use super::problem::{Cause, ProblemKind};
use super::process::DEFAULT_TRIPLE;
use super::run_lines::{self, RunLine};
use super::source::Source;

/// What to run llc with. What is left unset comes from each file's `RUN:` lines.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// The GPU.
    pub target: Option<Target>,
    /// The passes. On MIR they run in this order; on IR, wherever llc's pipeline has them.
    pub passes: Vec<String>,
    /// Compare the code around every machine pass, and name the first that changes its behaviour.
    pub each_pass: bool,
}

/// The last machine pass that every LLVM from 13 on has.
const LAST_PASS: &str = "branch-relaxation";

/// One comparison of a file's functions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Job {
    pub target: Target,
    /// The options of every run: the language, the target and the features.
    pub arguments: Vec<String>,
    pub work: Work,
    /// The test was written for another GPU, so llc may well refuse it.
    pub retargeted: bool,
    /// Whether llc's verifier looks at what each pass leaves.
    pub verifies: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Work {
    /// MIR before and after each of these steps, each given as llc's options.
    Steps(Vec<Vec<String>>),
    /// IR, around each run of these passes in the pipeline.
    Passes(Vec<String>),
    /// IR, around every machine pass.
    EachPass,
    /// IR, after instruction selection and after the last pass.
    Pipeline,
}

/// What a file's `RUN:` lines and the user's selection come to.
#[derive(Default)]
pub(super) struct Plan {
    pub jobs: Vec<Job>,
    /// Why there are no jobs, or why a line that was meant to be one is not.
    pub left_out: Vec<Cause>,
    /// The test is marked `XFAIL:`.
    pub expects_failure: bool,
}

pub(super) fn plan(source: &Source, selection: &Selection) -> Plan {
    let script = run_lines::parse(&source.text);
    let mut plan = Plan { expects_failure: script.expects_failure, ..Plan::default() };
    plan.left_out.extend(script.not_understood.into_iter().map(Cause::RunLine));
    let mut lines = script.llc_lines;
    if lines.is_empty() {
        if script.has_run_lines && selection.passes.is_empty() && !selection.each_pass {
            plan.left_out.extend(plan.left_out.is_empty().then_some(Cause::NoRunLine));
            return plan;
        }
        lines.push(RunLine::default());
    }
    let names_it =
        |line: &RunLine| line.processor.as_deref().and_then(Target::from_name) == selection.target;
    if selection.target.is_some() && lines.iter().any(names_it) {
        lines.retain(names_it);
    }
    // Beside a line that is checked, these are lines for llc's default GPU, or that run no pass.
    let mut harmless = Vec::new();
    for line in &lines {
        match job(line, source, selection) {
            Ok(job) if !plan.jobs.contains(&job) => plan.jobs.push(job),
            Ok(_) => {}
            Err(cause @ Cause::UnknownTarget(_)) => plan.left_out.push(cause),
            Err(cause) => harmless.push(cause),
        }
    }
    if plan.jobs.is_empty() && plan.left_out.is_empty() {
        let is_skip = |cause: &Cause| cause.kind() == ProblemKind::Skipped;
        plan.left_out.extend(harmless.into_iter().min_by_key(is_skip));
    }
    plan
}

fn job(line: &RunLine, source: &Source, selection: &Selection) -> Result<Job, Cause> {
    let Source { text, is_mir, .. } = source;
    let quoted_after = |key: &str| Some(text.split_once(key)?.1.split_once('"')?.0);
    let own_triple = quoted_after("target triple = \"").filter(|triple| !triple.is_empty());
    let triple = line.triple.as_deref().or(own_triple).unwrap_or(DEFAULT_TRIPLE);
    if !triple.starts_with("amdgcn") && !triple.starts_with("amdgpu") {
        return Err(Cause::of_target(triple));
    }
    let of_triple = wavefold_program::mir::processor_of_triple(triple);
    let stated = line
        .processor
        .as_deref()
        .or(of_triple.as_deref())
        .or_else(|| quoted_after("\"target-cpu\"=\""));
    let stated_target = stated.and_then(Target::from_name);
    let target = selection.target.or(stated_target);
    let target = target.ok_or_else(|| stated.map_or(Cause::NoGpu, Cause::of_target))?;
    if *is_mir && text.contains(" = G_") {
        return Err(Cause::GenericMir);
    }
    // An older llc may know the GPU only by the name that the file uses.
    let processor = stated.filter(|_| stated_target == Some(target)).unwrap_or(target.name());
    // No released llc reads a triple that has the GPU in it, and every llc reads the plain one.
    let triple = match triple.split_once('-') {
        _ if triple.starts_with("amdgcn") => triple.to_owned(),
        Some((_, system)) => format!("amdgcn-{system}"),
        None => "amdgcn".to_owned(),
    };
    let language = if *is_mir { "-x=mir" } else { "-x=ir" };
    let mut arguments =
        vec![language.to_owned(), format!("-mtriple={triple}"), format!("-mcpu={processor}")];
    arguments.extend_from_slice(&line.flags);
    let work = if *is_mir { mir_work(line, selection)? } else { ir_work(selection) };
    let retargeted = stated_target != Some(target)
        && stated.is_some_and(|name| Cause::of_target(name).kind() == ProblemKind::Skipped);
    // On IR the verifier would run after each of some hundred passes.
    let verifies = line.verifies.unwrap_or(*is_mir);
    Ok(Job { target, arguments, work, retargeted, verifies })
}

fn ir_work(selection: &Selection) -> Work {
    match selection {
        Selection { passes, .. } if !passes.is_empty() => Work::Passes(passes.clone()),
        Selection { each_pass: true, .. } => Work::EachPass,
        _ => Work::Pipeline,
    }
}

fn mir_work(line: &RunLine, selection: &Selection) -> Result<Work, Cause> {
    let mut options = match &selection.passes[..] {
        [] => line.pass_options.clone(),
        passes => vec![format!("-run-pass={}", passes.join(","))],
    };
    let has = |start: &str| options.iter().any(|option| option.starts_with(start));
    if !(has("-run-pass") || has("-passes") || has("-start-")) {
        return Err(Cause::NoPass);
    }
    if selection.each_pass && has("-run-pass") {
        let passes = options
            .iter()
            .filter_map(|option| option.strip_prefix("-run-pass="))
            .flat_map(|list| list.split(','));
        return Ok(Work::Steps(passes.map(|pass| vec![format!("-run-pass={pass}")]).collect()));
    }
    // A pipeline in brackets stays whole.
    if let [list] = &options[..]
        && let Some(list) = list.strip_prefix("-passes=")
        && selection.each_pass
        && !list.contains(['(', '<'])
    {
        return Ok(Work::Steps(
            list.split(',').map(|pass| vec![format!("-passes={pass}")]).collect(),
        ));
    }
    if has("-start-") && !has("-stop-") {
        options.push(format!("-stop-after={LAST_PASS}"));
    }
    Ok(Work::Steps(vec![options]))
}
