//! `wavefold check`

mod llc;

use std::num::NonZeroU32;
use std::path::PathBuf;

use wavefold_checker::llc::Llc;
use wavefold_checker::{Options, Report};
use wavefold_isa::{Reg, Target};

use self::llc::LlcOptions;
use crate::failure::{Failure, Outcome};
use crate::launch::{LaunchOptions, Prepared};
use crate::options::Common;
use crate::{input, output};

/// Tell whether two versions of the same code behave the same
#[derive(clap::Args)]
#[command(
    override_usage = "wavefold check [OPTIONS] BEFORE AFTER
       wavefold check [OPTIONS] --llc LLC [--pass PASS,...] FILE_OR_FOLDER...",
    after_help = "Examples:
  wavefold check before.mir after.mir --mcpu gfx942
  wavefold check old.s new.s --mcpu gfx900 --live-out 'v0,s[2:3]'
  wavefold check --llc llc-22 llvm/test/CodeGen/AMDGPU
  wavefold check --llc llc-22 --each-pass kernel.ll"
)]
pub struct Check {
    /// BEFORE and AFTER: MIR, assembly or code objects, of the same kind or not
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Seeds the inputs; the same seed gives the same report
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many inputs to try [default: 1024, or fewer if runs are long]
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroU32>,
    /// The registers whose values count at the end of a bare snippet, such as `v0,s[2:3],vcc`
    #[arg(long, value_name = "REGISTERS", value_delimiter = ',')]
    live_out: Vec<String>,
    #[command(flatten)]
    launch: LaunchOptions,
    #[command(flatten)]
    llc: LlcOptions,
}

impl Check {
    pub fn execute(self, common: &Common) -> Outcome {
        if let Some(program) = &self.llc.llc {
            return self.llc.execute(Llc::new(program), &self.files, &self.options(), common);
        }
        let [before, after] = &self.files[..] else {
            return Err(Failure::new(
                "`check` takes two files, BEFORE and AFTER, unless --llc makes AFTER",
            ));
        };
        let mut reading = common.read_options();
        reading.function = self.function.clone().or(self.launch.kernel.clone());
        // A broken operand rule is a verdict, not bad input.
        reading.keep_illegal = true;
        let [before, after] = input::pair([before, after], &reading)?;

        let mut options = self.options();
        options.live_out = self.live_out(before.target)?;
        let mut prepared = self.launch.prepare(&before)?;
        if let Some(kernel) = self.launch.chosen_kernel(&before)? {
            options.function.get_or_insert_with(|| kernel.name.clone());
        }
        let launch = prepared.as_mut().map(Prepared::launch);
        options.launch = launch.as_ref();
        let report = wavefold_checker::check(&before, &after, &options).map_err(Failure::new)?;

        if common.json {
            output::json(&report)?;
        } else {
            output::print(format_args!("{report}\n{}", replay(&report, common)))?;
        }
        Ok(report.verdict.into())
    }

    fn options<'a>(&self) -> Options<'a> {
        let mut options = Options::default();
        options.seed = self.seed;
        options.trials = self.trials.map(NonZeroU32::get);
        options.function = self.function.clone();
        options
    }

    fn live_out(&self, target: Target) -> Result<Vec<Reg>, Failure> {
        let parse = |name: &String| {
            wavefold_isa::parse_register(name.trim(), target).ok_or_else(|| {
                Failure::new(format!("`{name}` in --live-out is no register of {target}"))
            })
        };
        self.live_out.iter().map(parse).collect()
    }
}

/// For each counterexample, this very command narrowed to its function and seed.
fn replay(report: &Report, common: &Common) -> String {
    let mut words = vec!["wavefold".to_owned()];
    let mut given =
        common.command_line.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = given.next() {
        match word.split('=').next() {
            Some("--seed" | "--function" | "--threads") if word.contains('=') => {}
            Some("--seed" | "--function" | "--threads") => drop(given.next()),
            _ => words.push(word),
        }
    }
    let commands = report.functions.iter().filter_map(|function| {
        let seed = function.counterexample.as_ref()?.seed.to_string();
        let narrowed = ["--function", &function.name, "--seed", &seed];
        let command = shlex::try_join(words.iter().map(String::as_str).chain(narrowed)).ok()?;
        Some(format!("replay: {command}\n"))
    });
    commands.collect()
}
