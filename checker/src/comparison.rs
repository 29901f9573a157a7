//! The stages of comparing one pair of functions.

use wavefold_isa::{Opcode, Traits};
use wavefold_program::Function;

use crate::changes::Changes;
use crate::code::Code;
use crate::explain::explain;
use crate::input::Kind;
use crate::interface::{Interface, Port};
use crate::judge::Difference;
use crate::legality::new_violations;
use crate::numbering::Numbering;
use crate::options::Options;
use crate::pair::{Pair, Programs};
use crate::report::{Doubt, FunctionReport, Note, Verdict};
use crate::results::{Results, are_launched, has_frame};
use crate::run::{Runner, Stop};
use crate::search::{self, Finding, Progress};
use crate::shrink::shrink;
use crate::side::{Both, Side, Which};
use crate::stand_ins::StandIns;

/// Compares two functions of these programs, which are for one target.
pub(crate) fn compare(programs: &Programs, sides: Both<Side>, options: &Options) -> FunctionReport {
    let name = &sides.before.function.name;
    if options.is_stopped() {
        return FunctionReport::inconclusive(name, Doubt::Interrupted);
    }
    let violations = new_violations(sides.before, sides.after);
    if !violations.is_empty() {
        return FunctionReport { violations, ..FunctionReport::new(name, Verdict::Illegal) };
    }
    let functions = Both::from_fn(|which| sides[which].function);
    let changes = Changes::between(functions);
    if options.launch.is_none() && changes.is_empty() && have_same_surroundings(programs, sides) {
        let mut report = FunctionReport::new(name, Verdict::Same);
        report.evidence.identical = true;
        return report;
    }
    let numbering = Numbering::new(functions, &changes);
    let comparison = Comparison { programs, options, changes, numbering };
    comparison.run(sides, &[]).unwrap_or_else(|doubt| FunctionReport::inconclusive(name, doubt))
}

/// Whether all is equal that bears on two functions, their instructions aside.
fn have_same_surroundings(programs: &Programs, sides: Both<Side>) -> bool {
    let (ours, theirs) = (sides.before.function, sides.after.function);
    let blocks = |function: &Function| {
        function.blocks.iter().map(|it| (it.insts.len(), it.is_dead_end)).collect::<Vec<_>>()
    };
    let calls = programs.with_callees && sides.before.insts().any(|it| it.opcode.has(Traits::CALL));
    // What was not understood may refer to something that differs.
    sides.before.insts().all(|inst| inst.opcode != Opcode::OPAQUE)
        && blocks(ours) == blocks(theirs)
        && (ours.mode, &ours.frame.objects, &ours.kernel)
            == (theirs.mode, &theirs.frame.objects, &theirs.kernel)
        && (ours.kernel.is_none() || ours.entry_registers == theirs.entry_registers)
        && has_frame(sides.before) == has_frame(sides.after)
        && (programs.are_one() || !calls && programs.have_same_data())
}

struct Comparison<'a, 'p> {
    programs: &'a Programs<'p>,
    options: &'a Options<'a>,
    changes: Changes,
    numbering: Numbering,
}

/// What running comes to.
enum Conclusion {
    Same,
    Different(Finding),
    Inconclusive(Doubt),
}

impl Comparison<'_, '_> {
    /// `stand_ins` are the inputs that undefined registers have already been turned into.
    fn run(&self, sides: Both<Side>, stand_ins: &[Port]) -> Result<FunctionReport, Doubt> {
        let code = lower(sides)?;
        let pair = self.pair(&code, stand_ins)?;
        let mut progress = Progress::new(&pair, self.options);
        if let Some(launch) = self.options.launch {
            return Ok(self.on_launch(&pair, &pair.with_launch(launch), progress));
        }
        let runner = &mut Runner::new(&pair);
        search::learn_types(runner, &mut progress);
        if stand_ins.is_empty()
            && self.options.stand_ins
            && let Some(found) = StandIns::find(sides, &self.numbering)
            && !search::results_follow_inputs(runner, &progress)
        {
            let (functions, ports) = found.rewrite(sides);
            let sides = Both::from_fn(|which| Side { function: &functions[which], ..sides[which] });
            let mut report = self.run(sides, &ports)?;
            report.notes.push(Note::UndefinedAsInputs);
            return Ok(report);
        }
        let conclusion = self.on_generated_inputs(runner, &mut progress);
        Ok(self.report(runner, &progress, conclusion, &[]))
    }

    /// Settles what goes into the sides, what is promised about it, and what comes out.
    fn pair<'a>(&'a self, code: &'a Both<Code<'a>>, stand_ins: &[Port]) -> Result<Pair<'a>, Doubt> {
        let sides = Both::from_fn(|which| code[which].side);
        let (interface, results) = if self.options.launch.is_some()
            || stand_ins.is_empty() && are_launched(code, &self.options.live_out)
        {
            (Interface::of_kernels(sides).map_err(Doubt::Incomparable)?, Results::default())
        } else {
            let results = Results::of_functions(code, &self.numbering, &self.options.live_out);
            (Interface::of_functions(code, results.also_inputs(sides.before), stand_ins), results)
        };
        Ok(Pair::new(self.programs, code, interface, results, &self.changes))
    }

    fn on_generated_inputs(&self, runner: &mut Runner, progress: &mut Progress) -> Conclusion {
        match search::search(runner, progress, self.options) {
            Some(finding) => Conclusion::Different(finding),
            None if self.options.is_stopped() => Conclusion::Inconclusive(Doubt::Interrupted),
            None => {
                search::doubt(runner, progress).map_or(Conclusion::Same, Conclusion::Inconclusive)
            }
        }
    }

    /// Only the launch can make the sides different. Generated inputs may run what it leaves unrun.
    fn on_launch(&self, pair: &Pair, launched: &Pair, mut progress: Progress) -> FunctionReport {
        let runner = &mut Runner::new(launched);
        let conclusion = match search::try_launch(runner, &mut progress) {
            Some(finding) => Some(Conclusion::Different(finding)),
            None => search::launch_doubt(launched, &progress).map(Conclusion::Inconclusive),
        };
        let conclusion = conclusion.or_else(|| {
            search::launch_is_enough(runner, &mut progress).then_some(Conclusion::Same)
        });
        if let Some(conclusion) = conclusion {
            return self.report(runner, &progress, conclusion, &[]);
        }
        let (runner, mut further) = (&mut Runner::new(pair), progress.clone());
        search::learn_types(runner, &mut further);
        match self.on_generated_inputs(runner, &mut further) {
            Conclusion::Different(_) => {
                let conclusion = Conclusion::Inconclusive(search::left_open(launched, &progress));
                self.report(runner, &progress, conclusion, &[Note::DiffersBesideLaunch])
            }
            conclusion => self.report(runner, &further, conclusion, &[Note::GeneratedBesideLaunch]),
        }
    }

    fn report(
        &self,
        runner: &mut Runner,
        progress: &Progress,
        conclusion: Conclusion,
        notes: &[Note],
    ) -> FunctionReport {
        let (pair, generator) = (runner.pair, progress.generator(runner.pair));
        let mut report = FunctionReport::new(&pair.code.before.side.function.name, Verdict::Same);
        report.evidence = search::evidence(pair, progress);
        report.notes.extend(pair.results.note.iter().chain(notes).cloned());
        match conclusion {
            Conclusion::Same => {
                let pointers =
                    generator.kinds.dwords.iter().filter(|it| it.contains(&Kind::Pointer));
                let has_kept_apart = pair.promises.are_buffers_apart
                    && self.options.launch.is_none()
                    && pointers.count() > 1;
                report.notes.extend(has_kept_apart.then_some(Note::BuffersApart));
                report
                    .notes
                    .extend((progress.excused > 0).then_some(Note::Excused(progress.excused)));
            }
            Conclusion::Different(mut finding) => {
                if self.options.shrink && pair.launch.is_none() {
                    finding = shrink(runner, generator, finding);
                }
                let is_whole = matches!(finding.difference, Difference::ImpossibleValue(_));
                report.notes.extend(is_whole.then_some(Note::NoChoiceGivesIt));
                report.verdict = Verdict::Different;
                report.counterexample =
                    Some(explain(runner, generator, &finding, self.options.seed).into());
            }
            Conclusion::Inconclusive(doubt) => {
                (report.verdict, report.reason) = (Verdict::Inconclusive, Some(doubt))
            }
        }
        report
    }
}

fn lower<'p>(sides: Both<Side<'p>>) -> Result<Both<Code<'p>>, Doubt> {
    let one = |side| {
        Code::lower(sides[side], side).map_err(|error| {
            let reason = Stop::from(error).reason;
            Doubt::Unmodelled(Box::new(crate::report::Stopped { side, reason, instruction: None }))
        })
    };
    Ok(Both { before: one(Which::Before)?, after: one(Which::After)? })
}
