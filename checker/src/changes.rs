//! Which instructions of two functions differ, whatever their virtual registers are called.
//!
//! Instructions are first aligned by their shape, which leaves out the numbers of virtual
//! registers. Aligned definitions then pair the registers, and an aligned instruction is unchanged
//! if it reads paired registers. So the reader of a changed value counts as changed too: a new
//! constant is only tested once the instruction that uses it has run.

mod shape;

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use wavefold_isa::{Inst, Opcode, Operand, VirtualId};
use wavefold_program::Function;
use wavefold_program::analysis::is_copy;

pub(crate) use self::shape::shape;
use crate::side::{Both, Which};

/// Longer runs of instructions are aligned piece by piece, which keeps the time linear.
const LONGEST_PIECE: usize = 1000;

/// How two functions differ.
pub(crate) struct Changes {
    /// For each instruction in layout order, whether the other side lacks it.
    pub changed: Both<Vec<bool>>,
    /// For each virtual register of `before`, the one that an aligned instruction defines.
    pub counterparts: Vec<Option<VirtualId>>,
}

impl Changes {
    pub fn between(functions: Both<&Function>) -> Changes {
        let insts: Both<Vec<&Inst>> =
            Both::from_fn(|which| functions[which].insts().map(|(_, inst)| inst).collect());
        let aligned = align(functions, &insts);
        let mut counterparts = vec![None; functions.before.virtuals.len()];
        for &(before, after) in &aligned {
            for (ours, theirs) in defined(insts.before[before]).zip(defined(insts.after[after])) {
                counterparts[ours.0 as usize].get_or_insert(theirs);
            }
        }
        pair_undefined(&aligned, &insts, &mut counterparts);
        let mut changed = Both::from_fn(|which| vec![true; insts[which].len()]);
        for (before, after) in aligned {
            let mut mentions = mentioned(insts.before[before]).zip(mentioned(insts.after[after]));
            let same = mentions.all(|(ours, theirs)| counterparts[ours.0 as usize] == Some(theirs));
            (changed.before[before], changed.after[after]) = (!same, !same);
        }
        for which in Which::BOTH {
            spread(functions[which], &insts[which], &mut changed[which]);
        }
        Changes { changed, counterparts }
    }

    /// Whether every instruction is on both sides.
    pub fn is_empty(&self) -> bool {
        !self.changed.before.contains(&true) && !self.changed.after.contains(&true)
    }
}

/// The positions of instructions of the same shape, in order.
fn align(functions: Both<&Function>, insts: &Both<Vec<&Inst>>) -> Vec<(usize, usize)> {
    let shapes: Both<Vec<u64>> = Both::from_fn(|which| {
        insts[which].iter().map(|inst| shape(functions[which], inst)).collect()
    });
    let mut aligned = Vec::new();
    let mut align_runs = |before: Range<usize>, after: Range<usize>| {
        let pieces = before.len().max(after.len()).div_ceil(LONGEST_PIECE);
        let piece = |run: &Range<usize>, index: usize| {
            run.start + run.len() * index / pieces..run.start + run.len() * (index + 1) / pieces
        };
        for (old, new) in (0..pieces).map(|index| (piece(&before, index), piece(&after, index))) {
            let (ours, theirs) = (&shapes.before[old.clone()], &shapes.after[new.clone()]);
            for step in capture_diff_slices(Algorithm::Myers, ours, theirs) {
                if let DiffOp::Equal { old_index, new_index, len } = step {
                    let (old, new) = (old.start + old_index, new.start + new_index);
                    aligned.extend((old..old + len).zip(new..));
                }
            }
        }
    };
    if functions.before.blocks.len() == functions.after.blocks.len() {
        for (before, after) in block_runs(functions.before).zip(block_runs(functions.after)) {
            align_runs(before, after);
        }
    } else {
        align_runs(0..insts.before.len(), 0..insts.after.len());
    }
    aligned
}

/// The positions of each block's instructions.
pub(crate) fn block_runs(function: &Function) -> impl Iterator<Item = Range<usize>> {
    function.blocks.iter().scan(0, |end, block| {
        *end += block.insts.len();
        Some(*end - block.insts.len()..*end)
    })
}

/// Pairs the registers that neither side defines, as `undef` operands are.
fn pair_undefined(
    aligned: &[(usize, usize)],
    insts: &Both<Vec<&Inst>>,
    counterparts: &mut [Option<VirtualId>],
) {
    let known: Both<rustc_hash::FxHashSet<VirtualId>> =
        Both::from_fn(|which| insts[which].iter().flat_map(|inst| defined(inst)).collect());
    for &(before, after) in aligned {
        for (ours, theirs) in mentioned(insts.before[before]).zip(mentioned(insts.after[after])) {
            if !known.before.contains(&ours) && !known.after.contains(&theirs) {
                counterparts[ours.0 as usize].get_or_insert(theirs);
            }
        }
    }
}

/// Marks the readers of changed copies, since a copy that has run shows nothing, and the ends of
/// the blocks from which a changed PHI takes a value.
fn spread(function: &Function, insts: &[&Inst], changed: &mut [bool]) {
    let runs: Vec<_> = block_runs(function).collect();
    let mut carries_change = vec![false; function.virtuals.len()];
    for (position, inst) in insts.iter().enumerate() {
        changed[position] |= read(inst).any(|id| carries_change[id.0 as usize]);
        if changed[position] && is_copy(inst) {
            defined(inst).for_each(|id| carries_change[id.0 as usize] = true);
        }
        if changed[position] && inst.opcode == Opcode::PHI {
            for source in &inst.srcs {
                if let Operand::Block(block) = source.operand
                    && let Some(last) =
                        runs.get(block.0 as usize).and_then(|run| run.clone().last())
                {
                    changed[last] = true;
                }
            }
        }
    }
}

/// The virtual registers that an instruction writes.
pub(crate) fn defined(inst: &Inst) -> impl Iterator<Item = VirtualId> {
    let implicit = inst.implicit.iter().filter(|it| it.is_def).map(|it| it.operand);
    inst.dsts.iter().map(|arg| arg.operand).chain(implicit).filter_map(virtual_id)
}

/// The virtual registers that an instruction reads.
pub(crate) fn read(inst: &Inst) -> impl Iterator<Item = VirtualId> {
    let implicit = inst.implicit.iter().filter(|it| !it.is_def).map(|it| it.operand);
    inst.srcs.iter().chain(&inst.old).map(|arg| arg.operand).chain(implicit).filter_map(virtual_id)
}

/// Every virtual register of an instruction, results first.
pub(crate) fn mentioned(inst: &Inst) -> impl Iterator<Item = VirtualId> {
    defined(inst).chain(read(inst))
}

fn virtual_id(operand: Operand) -> Option<VirtualId> {
    operand.reg()?.virtual_id
}
