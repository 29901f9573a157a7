//! `.if`, `.else` and `.endif`.

use super::assembler::{Assembler, Condition};
use super::line::{Line, leading_name, outside_literals};
use crate::SyntaxError;

/// What may follow `.if` in a directive's name.
const TESTS: [&str; 16] = [
    "", "def", "ndef", "notdef", "b", "nb", "c", "nc", "eqs", "nes", "eq", "ne", "lt", "le", "gt",
    "ge",
];

impl<'a> Assembler<'a> {
    /// Takes `code` if it is a conditional directive, or is skipped because of one.
    pub(super) fn conditional(&mut self, line: &Line<'a>, code: &str) -> Result<bool, SyntaxError> {
        let skipping = self.conditions.last().is_some_and(|condition| !condition.holds);
        let (word, rest) = leading_name(code);
        if !word.starts_with('.') || rest.starts_with([':', '=']) {
            return Ok(skipping);
        }
        let directive = word.to_ascii_lowercase();
        if let Some(test) = directive.strip_prefix(".if").filter(|test| TESTS.contains(test)) {
            let holds = !skipping && self.holds(line, test, rest)?;
            let (opening, settled) = (line.clone(), holds || skipping);
            self.conditions.push(Condition { opening, holds, settled, is_last_arm: false });
        } else if matches!(directive.as_str(), ".else" | ".elseif" | ".endif") {
            let open = self.conditions.pop().filter(|it| !it.is_last_arm || directive == ".endif");
            let open = open.ok_or_else(|| line.error(word, "this has no `.if`"))?;
            if directive != ".elseif" && !rest.is_empty() {
                return Err(line.error(rest, "expected the end of the line"));
            }
            if directive != ".endif" {
                let is_last_arm = directive == ".else";
                let holds = !open.settled && (is_last_arm || self.holds(line, "", rest)?);
                let settled = open.settled || holds;
                self.conditions.push(Condition { holds, settled, is_last_arm, ..open });
            }
        } else {
            return Ok(skipping);
        }
        Ok(true)
    }

    fn holds(&mut self, line: &Line, test: &str, operand: &str) -> Result<bool, SyntaxError> {
        let same_texts = || match outside_literals(operand).find(|&(_, byte)| byte == b',') {
            Some((at, _)) => Ok(operand[..at].trim() == operand[at + 1..].trim()),
            None => Err(line.error(operand, "expected two texts, with a comma between them")),
        };
        let here = self.here();
        Ok(match test {
            "def" => self.symbols.so_far_named(leading_name(operand).0, here).is_some(),
            "ndef" | "notdef" => !self.holds(line, "def", operand)?,
            "b" => operand.is_empty(),
            "nb" => !operand.is_empty(),
            "c" | "eqs" => same_texts()?,
            "nc" | "nes" => !same_texts()?,
            "eq" => self.constant(line, operand)? == 0,
            "lt" => self.constant(line, operand)? < 0,
            "le" => self.constant(line, operand)? <= 0,
            "gt" => self.constant(line, operand)? > 0,
            "ge" => self.constant(line, operand)? >= 0,
            _ => self.constant(line, operand)? != 0,
        })
    }
}
