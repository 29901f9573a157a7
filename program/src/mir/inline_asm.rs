//! Inline assembly that holds no instruction, as tests and optimization barriers use it.
//!
//! Its registers become implicit operands. Its sources are the pieces of text around them, so that
//! it is written back with whatever registers it then has.

use wavefold_isa::RegFlags;

use super::syntax::{Statement, Value, Word};
use crate::ir;

/// The text before each register, and after the last. `None` if it is not modelled.
pub(super) fn pieces(statement: &Statement<'_>) -> Option<Vec<String>> {
    let template = ir::name(statement.operands.first()?.text.strip_prefix('&')?.trim_matches('"'));
    let is_empty =
        template.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(';'));
    if statement.opcode != "INLINEASM" || !is_empty || !ties_in_order(&statement.operands) {
        return None;
    }
    let (mut pieces, mut piece) = (Vec::new(), statement.opcode.to_owned());
    for (index, word) in statement.operands.iter().enumerate() {
        piece.push_str(if index == 0 { " " } else { ", " });
        if !is_register(word) {
            piece.push_str(word.text);
            continue;
        }
        piece.push_str(match (word.is_implicit, word.is_def) {
            (true, true) => "implicit-def ",
            (true, false) => "implicit ",
            (false, true) => "def ",
            (false, false) => "",
        });
        let tie = tied_to(word).map_or(String::new(), |position| format!("(tied-def {position})"));
        pieces.push(std::mem::replace(&mut piece, tie));
    }
    pieces.push(piece);
    Some(pieces)
}

pub(super) fn is_register(word: &Word<'_>) -> bool {
    matches!(word.value, Value::Virtual(_) | Value::Physical(_))
}

/// Whether the first tied input goes to the first output, and so on.
fn ties_in_order(operands: &[Word<'_>]) -> bool {
    let outputs =
        operands.iter().enumerate().filter(|(_, word)| word.is_def).map(|(position, _)| position);
    let ties: Vec<usize> = operands.iter().filter_map(tied_to).collect();
    outputs.take(ties.len()).eq(ties)
}

fn tied_to(word: &Word<'_>) -> Option<usize> {
    let (_, position) =
        word.text.split_once("(tied-def").filter(|_| word.flags.contains(RegFlags::TIED))?;
    position.split(')').next()?.trim().parse().ok()
}
