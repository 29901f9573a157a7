//! What only a run can find.

mod history;
mod instructions;
mod judge;
mod order;
mod polls;
mod races;
mod releases;
mod uninitialised;

use wavefold_emulator::{
    Access, Cause, Executable, Launch, LowerOptions, Observer, RunError, RunOptions, RunReport,
    Site, WaveId, WaveView,
};
use wavefold_isa::Target;
use wavefold_program::{Function, Program, SourceLines};
use wavefold_semantics::Operation;

use self::races::Races;
use self::uninitialised::Uninitialised;
use crate::finding::{Finding, Mend, Place, WorkItem};
use crate::rule::{Kind, Rule};

static BOUNDS: Rule = Rule::new(
    "bounds",
    Kind::Bounds,
    "AMD's ISA manuals, \"Out-of-Range Behavior\"",
    "an access is outside the memory that the kernel has",
);

pub(crate) const RULES: [&Rule; 5] = [
    &races::RACE,
    &uninitialised::RESULT,
    &uninitialised::ADDRESS,
    &uninitialised::BRANCH,
    &BOUNDS,
];

/// What a watched run gave.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sanitized {
    /// What it found, up to its end or its fault.
    pub findings: Vec<Finding>,
    /// How it ended.
    pub outcome: Result<RunReport, RunError>,
}

/// Runs `kernel` on this thread, and watches it. Buffers are changed in place.
///
/// It does not repeat what [`lint_before_run`](crate::lint_before_run) finds.
pub fn sanitize(
    program: &Program,
    kernel: &Function,
    launch: &mut Launch<'_>,
    options: &RunOptions<'_>,
) -> Sanitized {
    let mut lowering = LowerOptions::default();
    (lowering.level, lowering.shows_operations) = (options.level, true);
    let executable = match Executable::new(program, kernel, lowering) {
        Ok(executable) => executable,
        Err(error) => return Sanitized { findings: Vec::new(), outcome: Err(error) },
    };
    let mut watch = Watch {
        executable: &executable,
        target: program.target,
        races: Races::new(program, kernel, &executable),
        values: Uninitialised::new(&executable),
    };
    let outcome = executable.observe(launch, options, &mut watch);

    let lines = SourceLines::new(program);
    let place = |site: Site, by: Option<(WaveId, u32)>| {
        let (function, at) = executable.locate(site);
        let work_item = by.map(|(WaveId { group, wave }, lane)| WorkItem { group, wave, lane });
        Place { work_item, ..Place::of(program, &lines, function, &function[at]) }
    };
    let mut findings = Vec::new();
    for races::Conflict { rule, accesses, mend } in watch.races.conflicts {
        let places = accesses.map(|(site, wave, lane)| place(site, Some((wave, lane))));
        findings.push(Finding::new(rule, places.into(), mend));
    }
    for (rule, origin, used) in watch.values.uses {
        let first = (origin != used.site).then(|| place(origin, None));
        let last = place(used.site, Some((used.wave, used.lanes.trailing_zeros())));
        findings.push(Finding::new(
            rule,
            first.into_iter().chain([last]).collect(),
            Mend::Initialise,
        ));
    }
    if let Err(RunError::Fault(fault)) = &outcome
        && let Cause::OutOfBounds { space, lane, address, .. } = fault.cause
    {
        let places = vec![place(fault.site, Some((fault.wave, lane.unwrap_or(0))))];
        findings.push(Finding::new(&BOUNDS, places, Mend::StayWithin { space, address }));
    }
    Sanitized { findings, outcome }
}

/// Shows one run to both of its watchers.
struct Watch<'a> {
    executable: &'a Executable<'a>,
    target: Target,
    races: Races,
    values: Uninitialised<'a>,
}

impl Observer for Watch<'_> {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        self.races.before(site, wave);
    }

    fn operation(&mut self, site: Site, operation: &Operation, wave: &WaveView<'_>) {
        self.values.shadow.marking.site = site.index;
        self.values.shadow.operation(site, operation, wave);
    }

    fn access(&mut self, access: &Access<'_>) {
        self.races.access(access);
        self.values.shadow.access(access);
    }

    fn after(&mut self, site: Site, wave: &WaveView<'_>) {
        self.values.shadow.after(site, wave);
        self.values.collect(self.executable, self.target, wave);
    }

    fn end(&mut self, site: Site, wave: &WaveView<'_>) {
        self.races.end(site, wave);
        self.values.collect(self.executable, self.target, wave);
        self.values.shadow.end(site, wave);
    }
}
