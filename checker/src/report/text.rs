//! Reports as people read them.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};
use wavefold_emulator::Cause;
use wavefold_program::AddressSpace;

use super::counterexample::{Behaviour, Content, Counterexample, Location, Number};
use super::doubt::{Breach, BrokenPromise, Doubt, Incomparable, StopReason, Stopped, Unproved};
use super::listed::Listed;
use super::verdict::{Evidence, FunctionReport, Note, Report, Verdict};
use crate::number::{self, ones};
use crate::side::Which;

macro_rules! serialize_as_text {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

serialize_as_text!(Behaviour, Breach, Content, Incomparable, Location, Note, Stopped, Which);

fn joined(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// More result names than this are counted, not listed.
const MOST_RESULTS: usize = 6;

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Same => "same",
            Verdict::Inconclusive => "inconclusive",
            Verdict::Illegal => "illegal",
            Verdict::Different => "different",
        })
    }
}

/// Each function, then the totals if there are several. There is no final newline.
impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let [only] = &self.functions[..] {
            return only.fmt(f);
        }
        for function in &self.functions {
            writeln!(f, "{function}")?;
        }
        write!(f, "{} functions", self.functions.len())?;
        let mut separator = ':';
        for verdict in [Verdict::Same, Verdict::Different, Verdict::Illegal, Verdict::Inconclusive]
        {
            let count = self.functions.iter().filter(|it| it.verdict == verdict).count();
            if count > 0 {
                write!(f, "{separator} {count} {verdict}")?;
                separator = ',';
            }
        }
        Ok(())
    }
}

/// A line with the verdict, and indented lines that explain it. There is no final newline.
impl Display for FunctionReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.verdict)?;
        if let Some(reason) = &self.reason {
            write!(f, ": {reason}")?;
        }
        if let Some(counterexample) = &self.counterexample {
            write!(f, "\n{counterexample}")?;
        } else if self.evidence != Evidence::default() {
            write!(f, "\n  {}", self.evidence)?;
        }
        for violation in &self.violations {
            write!(f, "\n  {}\n    {}", violation.rule, violation.instruction)?;
        }
        for finding in &self.findings {
            finding.to_string().lines().try_for_each(|line| write!(f, "\n  {line}"))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.identical {
            return f.write_str("the instructions are identical, so nothing was run");
        }
        match self.proved {
            true => f.write_str("proved for every input")?,
            false => write!(f, "{} trial{}", self.trials, if self.trials == 1 { "" } else { "s" })?,
        }
        if self.dropped > 0 && !self.proved {
            write!(f, " ({} more dropped)", self.dropped)?;
        }
        let (named, rest) = self.results.split_at(self.results.len().min(MOST_RESULTS));
        if !named.is_empty() {
            write!(
                f,
                "{} {}",
                if self.proved { "; compared" } else { " compared" },
                joined(named)
            )?;
        }
        if !rest.is_empty() {
            write!(f, " and {} more", rest.len())?;
        }
        if self.proved {
            return write!(
                f,
                "; {} changed instruction{}",
                self.changed,
                if self.changed == 1 { "" } else { "s" }
            );
        }
        write!(f, "; {} of {} changed instructions ran", self.changed_ran, self.changed)?;
        if self.changed_dead > 0 {
            write!(f, ", and no input runs the other {}", self.changed_dead)?;
        }
        Ok(())
    }
}

impl Display for Unproved {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Unproved::Instruction => {
                "an instruction is not modelled, or jumps to a computed address"
            }
            Unproved::Shape => {
                "the sides do not have the same stores, calls, loops and exits in the same order"
            }
            Unproved::Surroundings => {
                "the sides differ in their data, their callees or what they declare"
            }
            Unproved::NothingSpecified => "before has no specified result",
            Unproved::Budget => "the solver's budget ran out",
            Unproved::NotReplayed => "the solver found inputs, but the sides agreed on them",
        })
    }
}

impl Display for Listed {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.line, self.address) {
            (Some(line), _) => write!(f, "line {line}: {}", self.text),
            (None, Some(address)) => write!(f, "at {address:#x}: {}", self.text),
            (None, None) => f.write_str(&self.text),
        }
    }
}

impl Display for Which {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Which::Before { "before" } else { "after" })
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = match self {
            Note::UnreadValuesCompared { is_mir: true } => {
                "before names no results, so the values that nothing reads were compared"
            }
            Note::UnreadValuesCompared { is_mir: false } => {
                "no live-out registers were named, so the values that nothing reads were compared"
            }
            Note::PathCompared => {
                "before has no other result, so the path that it takes was compared"
            }
            Note::UndefinedAsInputs => {
                "nothing is specified unless undefined registers stand for inputs, so they were paired as that"
            }
            Note::BuffersApart => {
                "before is machine code, so its buffers were taken not to overlap"
            }
            Note::GeneratedBesideLaunch => {
                "the launch did not settle it, so generated inputs were tried too"
            }
            Note::DiffersBesideLaunch => {
                "the sides agree on the launch but differ on a generated input; check without the launch to see it"
            }
            Note::NoChoiceGivesIt => "no choice of what is unspecified lets before give this value",
            Note::Excused(trials) => {
                write!(f, "{trials} of the trials differed, ")?;
                "but only where before has a data race or breaks a promise"
            }
            Note::RewrittenForLlc => {
                "llc needs MIR in YAML without tabs, so it was given the file in that form"
            }
        };
        f.write_str(text)
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Doubt::Missing => f.write_str("after has no function of this name"),
            Doubt::Interrupted => f.write_str("the check was interrupted"),
            Doubt::Incomparable(why) => why.fmt(f),
            Doubt::Unmodelled(stopped) => stopped.fmt(f),
            Doubt::UnmodelledDifference { side, instruction } => write!(
                f,
                "only {side} has this effect on caches or timing, which are not modelled\n    {instruction}"
            ),
            Doubt::TooFewTrials(stopped) => write!(f, "too few trials finished: {stopped}"),
            Doubt::AfterOutOfFuel => f.write_str("only after ran out of fuel, and may never end"),
            Doubt::NothingCompared => {
                f.write_str("nothing was compared: before has no specified result")
            }
            Doubt::ResultsMissing(registers) => write!(
                f,
                "after does not define {}, which before leaves unread; name the results that count",
                joined(registers)
            ),
            Doubt::Hazard(breach) => write!(f, "the sides differ, but in before {breach}"),
            Doubt::Rounding { instruction, flags } => write!(
                f,
                "the sides differ, but only where floats round, which `{}` lets change\n    {instruction}",
                flags.join(" ")
            ),
            Doubt::NotProved(why) => write!(f, "not proved: {why}"),
            Doubt::NeverRan { before, after } => {
                f.write_str("no input was found that runs these changed instructions")?;
                before.iter().try_for_each(|listed| write!(f, "\n    before, {listed}"))?;
                after.iter().try_for_each(|listed| write!(f, "\n    after, {listed}"))
            }
        }
    }
}

impl Display for Incomparable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Incomparable::NotBothKernels => {
                f.write_str("both sides must be kernels with a known signature")
            }
            Incomparable::Arguments => f.write_str("the kernels take different arguments"),
            Incomparable::Targets(before, after) => {
                write!(f, "before is for {before} and after is for {after}")
            }
        }
    }
}

impl Display for Stopped {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.side, self.reason)?;
        self.instruction.iter().try_for_each(|listed| write!(f, "\n    {listed}"))
    }
}

/// What happened, to follow "before" or "after".
impl Display for StopReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            _ if self.is_out_of_fuel() => f.write_str("runs out of fuel"),
            StopReason::Fault(Cause::Unmodelled(ref why)) => write!(f, "cannot be run: {why}"),
            StopReason::Fault(ref cause) => write!(f, "stops: {cause}"),
            StopReason::DoesNotStart(ref error) => write!(f, "does not start: {error}"),
            StopReason::OutOfBounds { space, address } => {
                let outside = match space {
                    AddressSpace::Lds => "its LDS",
                    AddressSpace::Private => "its stack",
                    _ => "every buffer",
                };
                write!(f, "accesses {address:#x}, outside {outside}")
            }
            StopReason::BeyondBefore { space, address, is_write } => {
                let place = Location::Address { space, address };
                match is_write {
                    true => write!(f, "writes bytes at {place} that before does not write"),
                    false => {
                        write!(f, "reads bytes at {place} that before neither touches nor promises")
                    }
                }
            }
            StopReason::UndefinedAddressing => f.write_str(
                "makes an address from a negative part, which the hardware leaves undefined",
            ),
            StopReason::EndlessLoop => f.write_str("never leaves a loop"),
            StopReason::OutOfMemory => f.write_str("needs more memory than the host has"),
        }
    }
}

impl Display for Breach {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self.promise {
            BrokenPromise::NoRace if self.instructions.is_empty() => "writes to one word race",
            BrokenPromise::NoRace => "nothing orders these two",
            BrokenPromise::NoAlias => "these two overlap, against what their memory operands say",
            BrokenPromise::Invariant => "memory that is said not to change is written",
            BrokenPromise::Alignment => "this access is misaligned",
            BrokenPromise::Range => "this load gives a value outside its range",
            BrokenPromise::AddressSpace => "this access leaves its address space",
            BrokenPromise::InBounds => "this access is out of bounds",
            BrokenPromise::Flags => "the result of a broken flag decides what this does",
            BrokenPromise::Reachable => "what follows this is unreachable",
            BrokenPromise::InitialisedLds => "LDS is read that the work-group has not written",
        })?;
        self.instructions.iter().try_for_each(|listed| write!(f, "\n    {listed}"))
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Location::Register(name) | Location::Argument { name: Some(name), .. } => {
                f.write_str(name)
            }
            Location::Scc => f.write_str("SCC"),
            Location::Exec => f.write_str("EXEC"),
            Location::Mode => f.write_str("MODE"),
            Location::ReturnAddress => f.write_str("the return address"),
            Location::Argument { index, .. } => write!(f, "argument {index}"),
            Location::Variable(name) => write!(f, "@{name}"),
            Location::Within { object, offset } => write!(f, "byte {offset} of {object}"),
            Location::Address { space: AddressSpace::Lds, address } => {
                write!(f, "LDS[{address:#x}]")
            }
            Location::Address { space: AddressSpace::Private, address } => {
                write!(f, "scratch[{address:#x}]")
            }
            Location::Address { address, .. } => write!(f, "memory[{address:#x}]"),
            Location::StackArguments => f.write_str("the arguments on the stack"),
            Location::Call { number, is_marker: true } => write!(f, "marker {number}"),
            Location::Call { number, .. } => write!(f, "call {number}"),
            Location::AtCall { location, call } => write!(f, "{location} at {call}"),
            Location::Block(number) => write!(f, "whether bb.{number} runs"),
            Location::Path => f.write_str("the path"),
            Location::Memory => f.write_str("memory"),
            Location::Markers => f.write_str("marked values"),
            Location::Preserved => f.write_str("what the caller keeps"),
            Location::OrderedAccesses => f.write_str("the order of accesses"),
            Location::Outcome => f.write_str("the outcome"),
            Location::Launch => f.write_str("launch"),
            Location::Grid => f.write_str("grid"),
            Location::GroupSize => f.write_str("block"),
            Location::OtherInputs => f.write_str("other inputs"),
            Location::OtherMemory => f.write_str("more memory"),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&number::text(self.bits, self.dwords, self.ty))
    }
}

impl Display for Content {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Content::Numbers(numbers) => f.write_str(&joined(numbers)),
            Content::Lanes(lanes) => by_lane(lanes, f),
            Content::Sizes([x, y, z]) => write!(f, "{x},{y},{z}"),
            Content::AsGiven => f.write_str("as given"),
            Content::NotShown => f.write_str("not shown"),
        }
    }
}

/// The values of the lanes, briefly: one value, an even series, or the exceptions to the commonest.
fn by_lane(lanes: &[Number], f: &mut Formatter<'_>) -> fmt::Result {
    let mut strides = lanes.windows(2).map(|pair| pair[1].bits.wrapping_sub(pair[0].bits));
    let count = |value: &&Number| lanes.iter().filter(|other| other == value).count();
    let Some((stride, usual)) = strides.next().zip(lanes.iter().max_by_key(count)) else {
        return f.write_str(&joined(lanes));
    };
    match strides.all(|other| other == stride) {
        true if stride == 0 => usual.fmt(f),
        true => write!(f, "{} + {stride} * lane", lanes[0]),
        false => {
            for (lane, value) in lanes.iter().enumerate().filter(|(_, value)| *value != usual) {
                write!(f, "{value} in lane {lane}, ")?;
            }
            write!(f, "{usual} elsewhere")
        }
    }
}

impl Display for Behaviour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Behaviour::Gives { number, unspecified } => match *unspecified {
                0 => number.fmt(f),
                bits if bits == ones(32 * number.dwords as u32) => f.write_str("unspecified"),
                bits => write!(f, "{number}, of which the bits {bits:#x} are unspecified"),
            },
            Behaviour::Copies { number, input, lane } => {
                write!(f, "{number}, a copy of {input}")?;
                lane.iter().try_for_each(|lane| write!(f, " in lane {lane}"))
            }
            Behaviour::LeavesUnwritten(number) => write!(f, "{number}, as it was at the start"),
            Behaviour::Preserves => f.write_str("as it was on entry"),
            Behaviour::Clobbers => f.write_str("changed, although the caller keeps it"),
            Behaviour::LacksResult => f.write_str("no such result"),
            Behaviour::Calls(address) => write!(f, "a call to {address:#x}"),
            Behaviour::LacksCall => f.write_str("no such call"),
            Behaviour::Finishes => f.write_str("finishes"),
            Behaviour::Stops(reason) => reason.fmt(f),
            Behaviour::MakesOrderedAccess => {
                f.write_str("this volatile or atomic access or fence next")
            }
            Behaviour::MakesNoMore => f.write_str("no further volatile or atomic access or fence"),
            Behaviour::AccessesBefore(other) => write!(f, "this access before {other}"),
            Behaviour::AccessesAfter(other) => write!(f, "this access after {other}"),
        }
    }
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self
            .inputs
            .iter()
            .map(|input| input.name.to_string().len())
            .fold("EXEC".len(), usize::max);
        writeln!(f, "  with")?;
        for input in &self.inputs {
            writeln!(f, "    {:width$} = {}", input.name.to_string(), input.value)?;
        }
        match self.exec {
            Some(u64::MAX) => writeln!(f, "    {:width$} = all lanes", "EXEC")?,
            Some(exec) => writeln!(f, "    {:width$} = {exec:#018x}", "EXEC")?,
            None => {}
        }
        write!(f, "  {}", self.result)?;
        match (self.wave, self.lane) {
            (Some(([x, y, z], wave)), lane) => {
                let lane = lane.map(|lane| format!("lane {lane} of ")).unwrap_or_default();
                write!(f, ", from {lane}wave {wave} in work-group {x},{y},{z}, is")?;
            }
            (None, Some(lane)) => write!(f, " in lane {lane} is")?,
            (None, None) => write!(f, " is")?,
        }
        for (side, observed) in [("before", &self.before), ("after ", &self.after)] {
            write!(f, "\n    {side} {}", observed.value)?;
            if let Some(producer) = &observed.producer {
                write!(f, "\n           {producer}")?;
            }
            if let Some(upstream) = &observed.upstream {
                write!(f, "\n           from {upstream}")?;
            }
        }
        Ok(())
    }
}
