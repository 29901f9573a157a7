//! `wavefold run`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;
use wavefold_emulator::{
    DEFAULT_FUEL, Executable, Level, LowerOptions, RunOptions, RunReport, Trace, WaveId,
};
use wavefold_launch::{Buffer, count, position};
use wavefold_program::Program;
use wavefold_sanitizer::Finding;

use super::lint::{self, Allowed};
use crate::failure::{Failure, Outcome, Status};
use crate::input;
use crate::launch::{LaunchOptions, Prepared};
use crate::options::Common;
use crate::output;
use crate::paths::Place;
use crate::progress::Progress;
use crate::terminal;

/// Run a kernel
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavefold run saxpy.hsaco --grid 4 --block 256 --arg x.npy --arg y.npy --arg f32:2 --arg u32:1024 \\
      --save 1=y.npy")]
pub struct Run {
    /// MIR, assembly, a code object or a HIP binary
    input: PathBuf,
    /// Write argument INDEX (from 0) afterwards, in the type and shape that it came in
    #[arg(long, value_name = "INDEX=FILE.npy", value_parser = save)]
    save: Vec<Save>,
    /// Also look for races and uninitialised values, on one thread
    #[arg(long, conflicts_with_all = ["trace", "trace_group", "trace_wave"])]
    sanitize: bool,
    /// Do not look for missing waits and wait states first
    #[arg(long)]
    no_lint: bool,
    #[command(flatten)]
    allowed: Allowed,
    /// Print each instruction of one wave with the values that it wrote
    #[arg(long)]
    trace: bool,
    /// The work-group to trace [default: 0,0,0]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = position)]
    trace_group: Option<[u32; 3]>,
    /// The wave of that work-group to trace [default: 0]
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    trace_wave: Option<u32>,
    /// Take a work-group to be in an endless loop after this many instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FUEL, value_parser = count::<u64>)]
    fuel: u64,
    /// The host's vector instructions: avx512, avx2 or portable [default: the best]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    vectors: Option<Level>,
    #[command(flatten)]
    launch: LaunchOptions,
}

#[derive(Clone)]
struct Save {
    index: usize,
    /// Which of a struct's buffers.
    nth: usize,
    path: PathBuf,
}

impl Run {
    pub fn execute(self, common: &Common) -> Outcome {
        let mut options = common.read_options();
        options.function = self.launch.kernel.clone();
        let program = input::program(&self.input, &options)?;
        program.choose_kernel(self.launch.kernel.as_deref())?;
        let mut prepared = self.launch.prepare(&program)?.ok_or_else(|| {
            Failure::new("`run` needs a launch: --grid, --block, and an --arg for each argument")
        })?;
        self.require_saveable(&prepared)?;
        let saves_to_output = self.save.iter().any(|save| output::is_standard_output(&save.path));
        if saves_to_output && (common.json || io::stdout().is_terminal()) {
            return Err(Failure::new(
                "an array cannot go to a terminal or among JSON; give --save a file",
            ));
        }

        let mut findings = match self.no_lint {
            true => Vec::new(),
            false => wavefold_sanitizer::lint_before_run(&program, prepared.kernel),
        };
        let started = Instant::now();
        let outcome =
            self.run(&program, &mut prepared, common.json || saves_to_output, &mut findings);
        let seconds = started.elapsed().as_secs_f64();
        self.allowed.remove_from(&mut findings);
        let report = match outcome {
            // A hazard may be the cause of the fault.
            Err(fault) if fault.status == Status::Wrong => {
                return report_fault(&fault, &findings, common);
            }
            outcome => outcome?,
        };

        self.save_all(&prepared)?;
        let (kernel, count) = (&prepared.kernel.name, report.wave_instructions);
        let summary = format!(
            "{}{kernel} on {}: {count} wave-instructions in {seconds:.3} s\n",
            lint::listed(&findings),
            program.target
        );
        if common.json {
            output::json(&json!({
                "kernel": kernel,
                "target": program.target.name(),
                "seconds": seconds,
                "wave_instructions": count,
                "vectors": self.vectors.unwrap_or_else(Level::best).name(),
                "findings": findings,
            }))?;
        } else if saves_to_output {
            output::remark(summary);
        } else {
            output::print(summary)?;
        }
        Ok(if findings.is_empty() { Status::Success } else { Status::Wrong })
    }

    fn run(
        &self,
        program: &Program,
        prepared: &mut Prepared,
        output_is_taken: bool,
        findings: &mut Vec<Finding>,
    ) -> Result<RunReport, Failure> {
        let mut options = RunOptions::default();
        (options.fuel, options.level) = (Some(self.fuel), self.vectors);
        if self.sanitize {
            let kernel = prepared.kernel;
            let watched =
                wavefold_sanitizer::sanitize(program, kernel, &mut prepared.launch(), &options);
            findings.extend(watched.findings);
            return Ok(watched.outcome?);
        }
        let traced = self.traced_wave(program, prepared)?;
        let mut lowering = LowerOptions::default();
        (lowering.level, lowering.observable) = (self.vectors, traced.is_some());
        let executable = Executable::new(program, prepared.kernel, lowering)?;

        let Some(wave) = traced else {
            let groups = prepared.grid().map(u64::from).into_iter().fold(1, u64::saturating_mul);
            let progress = Progress::new(groups, "work-groups");
            let advance = |finished| progress.advance(finished);
            options.progress = Some(&advance);
            return Ok(executable.run(&mut prepared.launch(), &options)?);
        };
        let mut stream: Box<dyn Write> =
            if output_is_taken { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        // The run goes on when nobody reads the trace any more: it may yet fault.
        let mut written = Ok(());
        let mut line = |line: &str| {
            if written.is_ok() {
                written = writeln!(stream, "{}", terminal::escaped(line));
            }
        };
        let mut trace = Trace::new(&executable, wave, &mut line);
        let report = executable.observe(&mut prepared.launch(), &options, &mut trace)?;
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("cannot write the trace: {error}")))
            }
            _ => Ok(report),
        }
    }

    /// A buffer may go back to the file that it came from, but over no other input.
    fn require_saveable(&self, prepared: &Prepared) -> Result<(), Failure> {
        for (position, save) in self.save.iter().enumerate() {
            save.buffer(prepared)?;
            let place = Place::of(&save.path);
            let is_there = |path: &Path| Place::of(path) == place && place != Place::Stream;
            if self.save[..position].iter().any(|earlier| is_there(&earlier.path)) {
                return Err(Failure::file("write", &save.path, "--save names it twice"));
            }
            let goes_back = self.launch.file_of(save.index, save.nth).is_some_and(is_there);
            let arrays = self.launch.files().filter(|_| !goes_back);
            output::require_writable(&save.path, arrays.chain([&*self.input]))?;
        }
        Ok(())
    }

    fn traced_wave(
        &self,
        program: &Program,
        prepared: &Prepared,
    ) -> Result<Option<WaveId>, Failure> {
        if !self.trace && self.trace_group.is_none() && self.trace_wave.is_none() {
            return Ok(None);
        }
        let (group, wave) = (self.trace_group.unwrap_or_default(), self.trace_wave.unwrap_or(0));
        let items = prepared.block().into_iter().fold(1, u32::saturating_mul);
        let waves = items.div_ceil(program.target.wave_size());
        if group.iter().zip(prepared.grid()).any(|(&at, size)| at >= size) {
            return Err(Failure::new(
                "--trace-group is outside the grid; work-groups count from 0",
            ));
        }
        if wave >= waves {
            return Err(Failure::new(format!(
                "--trace-wave must be below {waves}, the waves in a work-group"
            )));
        }
        Ok(Some(WaveId { group, wave }))
    }

    /// No file changes unless all could be written.
    fn save_all(&self, prepared: &Prepared) -> Result<(), Failure> {
        let outputs = self.save.iter().map(|save| {
            let buffer = save.buffer(prepared)?;
            Ok((&*save.path, |file: &mut dyn Write| buffer.write(file)))
        });
        output::write_all(outputs.collect::<Result<Vec<_>, Failure>>()?)
    }
}

fn report_fault(fault: &Failure, findings: &[Finding], common: &Common) -> Outcome {
    if common.json {
        output::json(&json!({ "error": fault.message(), "findings": findings }))?;
    } else {
        output::remark(lint::listed(findings));
    }
    fault.print();
    Ok(Status::Wrong)
}

impl Save {
    fn buffer<'a>(&self, prepared: &'a Prepared) -> Result<&'a Buffer, Failure> {
        prepared.buffer(self.index, self.nth).ok_or_else(|| {
            let index = self.index;
            Failure::new(format!(
                "cannot save argument {index}: it is no buffer; arguments count from 0"
            ))
        })
    }
}

fn save(text: &str) -> Result<Save, &'static str> {
    let parse = || {
        let (argument, path) = text.split_once('=').filter(|(_, path)| !path.is_empty())?;
        let (index, nth) = argument.split_once('.').unwrap_or((argument, "0"));
        Some(Save { index: index.parse().ok()?, nth: nth.parse().ok()?, path: path.into() })
    };
    parse().ok_or("expected an argument's number and a file, as in 1=y.npy")
}

fn level(name: &str) -> Result<Level, String> {
    let available = Level::available();
    let names: Vec<_> = available.iter().map(|level| level.name()).collect();
    let found = available.into_iter().find(|level| level.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("this host has {}", names.join(", ")))
}
