//! The llc commands in a test's `RUN:` lines. They are only read: nothing here runs.

/// What one `RUN:` line asks of llc.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RunLine {
    /// `-mtriple`, or `-march`.
    pub triple: Option<String>,
    pub processor: Option<String>,
    /// The options that choose the passes, spelt for llc.
    pub pass_options: Vec<String>,
    /// The other options that change the code.
    pub flags: Vec<String>,
    /// `-verify-machineinstrs`, on or off.
    pub verifies: Option<bool>,
}

/// Options that take their value from the next word if they have no `=`.
const TAKE_A_VALUE: [&str; 12] = [
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "run-pass",
    "passes",
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "o",
    "x",
];

/// The starts of the options that are handed on. Others could load a plugin or write a file.
const HANDED_ON: [&str; 13] = [
    "mattr",
    "amdgpu-",
    "amdhsa-",
    "global-isel",
    "new-reg-bank-select",
    "enable-",
    "disable-",
    "denormal-fp-math",
    "fp-contract",
    "misched",
    "stress-regalloc",
    "optimize-regalloc",
    "join-",
];

/// What a file's directives for lit say.
#[derive(Debug, Default)]
pub(super) struct Script {
    /// The llc commands that take the file itself as input and are meant to succeed.
    pub llc_lines: Vec<RunLine>,
    /// The commands that mention llc and cannot be split into words.
    pub not_understood: Vec<String>,
    pub has_run_lines: bool,
    /// It has an `XFAIL:` line.
    pub expects_failure: bool,
}

pub(super) fn parse(text: &str) -> Script {
    let mut script = Script {
        has_run_lines: text.contains("RUN:"),
        expects_failure: directives(text, "XFAIL:").next().is_some(),
        ..Script::default()
    };
    for command in commands(text) {
        match shlex::split(&command) {
            Some(words) => script.llc_lines.extend(llc_command(&words)),
            None if command.contains("llc") => script.not_understood.push(command),
            None => {}
        }
    }
    script
}

/// What follows `keyword` on each line that has nothing but a comment's mark before it.
fn directives<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let is_mark = |it: char| it.is_whitespace() || "#;".contains(it);
    let lines = text.lines().filter_map(move |line| line.split_once(keyword));
    lines.filter(move |(prefix, _)| prefix.chars().all(is_mark)).map(|(_, rest)| rest)
}

/// The text of each `RUN:` line, with its continuations.
fn commands(text: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for command in directives(text, "RUN:") {
        // Typesetting makes one long dash of `--`, and llc takes one dash for two.
        let command = command.replace(['\u{2010}', '\u{2011}', '–', '—', '\u{2212}'], "-");
        let command = command.replace(char::is_whitespace, " ");
        match commands.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push_str(command.trim_end());
            }
            None => commands.push(command.trim().to_owned()),
        }
    }
    commands
}

fn llc_command(words: &[String]) -> Option<RunLine> {
    let words = words.split(|word| matches!(word.as_str(), "|" | "&&" | "||" | ";")).next()?;
    let (program, arguments) = words.split_first()?;
    let is_llc = program.trim_start_matches('%').split('-').next() == Some("llc");
    if !is_llc || !arguments.iter().any(|word| word.trim_start_matches('<') == "%s") {
        return None;
    }
    let mut line = RunLine::default();
    let mut arguments = arguments.iter();
    while let Some(word) = arguments.next() {
        let Some(option) = word.strip_prefix('-').map(|option| option.trim_start_matches('-'))
        else {
            continue;
        };
        match option.split_once('=') {
            Some((name, value)) => line.add(name, Some(value)),
            None if TAKE_A_VALUE.contains(&option) => line.add(option, Some(arguments.next()?)),
            None => line.add(option, None),
        }
    }
    Some(line)
}

impl RunLine {
    fn add(&mut self, name: &str, value: Option<&str>) {
        let spelt = value.map_or_else(|| format!("-{name}"), |value| format!("-{name}={value}"));
        let is_plain =
            spelt.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-+_,=".contains(&byte));
        match name {
            "mtriple" => self.triple = value.map(str::to_owned),
            "march" if self.triple.is_none() => self.triple = value.map(str::to_owned),
            "mcpu" => self.processor = value.map(str::to_owned),
            "verify-machineinstrs" => self.verifies = Some(!matches!(value, Some("0" | "false"))),
            "run-pass" if value == Some("none") => {}
            "run-pass" | "passes" | "start-before" | "start-after" | "stop-before"
            | "stop-after" => {
                self.pass_options.push(spelt);
            }
            "O0" | "O1" | "O2" | "O3" => self.flags.push(spelt),
            _ if is_plain
                && (name.ends_with("regalloc")
                    || HANDED_ON.iter().any(|start| name.starts_with(start))) =>
            {
                self.flags.push(spelt);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling_of_the_options() {
        let text = "# RUN: llc -mtriple amdgcn --mcpu=gfx900 -run-pass a \\\r\n\
                    # RUN:   -run-pass=b,c -mattr=+x -O0 -verify-machineinstrs -o - %s | FileCheck -mcpu=no %s\n";
        let wanted = RunLine {
            triple: Some("amdgcn".into()),
            processor: Some("gfx900".into()),
            pass_options: vec!["-run-pass=a".into(), "-run-pass=b,c".into()],
            flags: vec!["-mattr=+x".into(), "-O0".into()],
            verifies: Some(true),
        };
        assert_eq!(parse(text).llc_lines, [wanted]);
    }

    #[test]
    fn leaves_out_other_tools_expected_failures_and_other_inputs() {
        let text = "; RUN: opt -passes=x %s | llc -mcpu=gfx900\n\
                    ; RUN: not --crash llc -mcpu=gfx900 %s\n\
                    ; RUN: llc -mcpu=gfx900 %t.mir\n\
                    ; XRUN: llc -mcpu=gfx900 %s\n";
        assert_eq!(parse(text).llc_lines, []);
    }

    #[test]
    fn drops_options_that_load_code_or_write_files() {
        let text = "; RUN: llc -load=x.so -o out @more -stats-file=x -amdgpu-dump=/tmp/x $(id) < %s > out; id\n";
        assert_eq!(parse(text).llc_lines, [RunLine::default()]);
    }
}
