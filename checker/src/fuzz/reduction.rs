//! Reducing a user's function while the transformation keeps failing on it.

use std::sync::atomic::AtomicBool;

use wavefold_program::{Block, Function, Program, ProgramKind};

use super::finding::Finding;
use super::harness::Harness;
use super::mir_harness::MirHarness;
use super::outcome::Outcome;
use super::transform::{Transform, TransformError};
use crate::Options;
use crate::generate::CopiesToScalar;

/// Reduces the first function of a MIR program on which the transformation fails, or the one of
/// this name. `None` if it does not fail. Once `stop` is set, what has been reached is returned.
pub fn reduce(
    program: &Program,
    name: Option<&str>,
    transform: &dyn Transform,
    stop: &AtomicBool,
) -> Result<Option<Finding>, TransformError> {
    let chosen = |function: &&Function| name.is_none_or(|name| function.name == name);
    let mut refusal = None;
    for function in program.functions.iter().filter(chosen) {
        for (context, function, is_bare) in settings(program, function) {
            let options = Options { parallel: false, shrink: false, ..Options::default() };
            let copies_to_scalar = CopiesToScalar::None;
            let mut harness =
                MirHarness { transform, context, is_bare, copies_to_scalar, options, stop };
            let alone = std::slice::from_ref(&function);
            let Some(outcome) = harness.run(alone).and_then(|mut one| one.pop()) else {
                return Ok(None);
            };
            refusal = match outcome {
                _ if outcome.is_fault() => {
                    prefer_quick_trials(&mut harness, alone, &outcome);
                    return Ok(harness.minimize(function, &outcome).map(|(_, finding)| finding));
                }
                Outcome::Failed(error @ TransformError::Unavailable(_)) => return Err(error),
                Outcome::Failed(error) => Some(error),
                _ => None,
            };
        }
    }
    refusal.map_or(Ok(None), Err)
}

fn prefer_quick_trials(harness: &mut MirHarness<'_>, alone: &[Function], fault: &Outcome) {
    if let Outcome::Checked(_) = fault {
        let thorough = std::mem::replace(&mut harness.options, Options::quick(0));
        if harness.reproduce(alone, fault) != Some(vec![true]) {
            harness.options = thorough;
        }
    }
}

/// The function with ever more of its program around it: nothing, the IR, the other functions.
/// The flag is set for the first.
fn settings(program: &Program, function: &Function) -> Vec<(Program, Function, bool)> {
    let bare = Program::new(program.target, ProgramKind::Mir);
    let mut others = program.clone();
    others.functions.retain(|other| other.name != function.name);
    let mut ir = others.clone();
    ir.functions.clear();
    let mut settings = vec![(bare, detached(function), true)];
    settings.push((ir, function.clone(), false));
    settings.extend((!others.functions.is_empty()).then(|| (others, function.clone(), false)));
    settings
}

/// The code alone, without what it was read with: signature, register names, hints and YAML keys.
fn detached(function: &Function) -> Function {
    let mut code = Function::new(&function.name);
    for original in &function.blocks {
        let mut block = Block::default();
        (block.insts, block.live_ins) = (original.insts.clone(), original.live_ins.clone());
        block.is_dead_end = original.is_dead_end;
        code.blocks.push(block);
    }
    (code.virtuals, code.symbols) = (function.virtuals.clone(), function.symbols.clone());
    (code.texts, code.frame) = (function.texts.clone(), function.frame.clone());
    code.mode = function.mode;
    code
}
