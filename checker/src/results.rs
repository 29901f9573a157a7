//! The results that the sides are compared on, as plain data.
//!
//! Memory, calls, ordered accesses and bounds are results of every function. This module settles
//! the rest, which depends on what the code names and on how far it has been compiled.

mod preserved;
mod slot;
mod unread;

use wavefold_isa::{BlockId, Inst, MemoryOp, Opcode, Operand, Reg, Space, Traits};
use wavefold_program::Block;

pub(crate) use self::preserved::Preserved;
use self::slot::names_results;
pub(crate) use self::slot::{Slot, named_results};
use crate::code::Code;
use crate::interface::explicit_arguments;
use crate::numbering::Numbering;
use crate::report::Note;
use crate::side::{Both, Side, Which};

#[derive(Clone, Default)]
pub(crate) struct Results {
    /// The results in registers at every exit.
    pub at_every_exit: Both<Vec<Slot>>,
    /// Whether those that the exit itself names follow them.
    pub are_named_by_exits: bool,
    /// LDS and scratch are results even after `S_ENDPGM`, because there are no others.
    pub include_lds: bool,
    /// What a function must give back to its caller.
    pub preserved: Preserved,
    /// Registers of `before` that may be results, and that `after` does not define.
    pub missing: Vec<Reg>,
    /// What a reader should know about these choices.
    pub note: Option<Note>,
}

impl Results {
    /// The results of two functions. A kernel has the default ones.
    pub fn of_functions(code: &Both<Code>, numbering: &Numbering, live_out: &[Reg]) -> Results {
        let sides = Both::from_fn(|which| code[which].side);
        let names_any = sides.before.insts().any(names_results) || has_effects(&code.before);
        let mut results = Results {
            include_lds: !names_any,
            preserved: Preserved::of(sides),
            ..Results::default()
        };
        let mut slots: Vec<Slot> =
            live_out.iter().flat_map(|reg| reg.each_dword()).map(Slot::Register).collect();
        if sides.are_mir() && (names_any || !slots.is_empty()) {
            results.are_named_by_exits = true;
        } else if let Some(returned) = returned_by_mir(sides).filter(|_| !sides.are_mir()) {
            slots.extend(returned);
        } else if slots.is_empty() {
            (results.at_every_exit, results.missing) = unread::values(sides, numbering);
            results.note = Some(Note::UnreadValuesCompared { is_mir: sides.are_mir() });
            let is_all = results.at_every_exit.before.is_empty();
            // Passes over MIR delete what nothing reads, and give no sign that it was a result.
            if sides.are_mir() && !is_all {
                results.missing.clear();
            }
            slots = if is_all { path(sides) } else { Vec::new() };
            if !slots.is_empty() {
                (results.note, results.missing) = (Some(Note::PathCompared), Vec::new());
            }
        }
        Which::BOTH.into_iter().for_each(|which| results.at_every_exit[which].extend(&slots));
        results
    }

    /// The results that must be inputs too, because some lanes or paths may leave them unwritten.
    pub fn also_inputs(&self, before: Side) -> impl Iterator<Item = Reg> {
        let is_guessed = self.note.is_some() && before.is_mir();
        self.at_every_exit.before.iter().filter_map(move |slot| match *slot {
            Slot::Register(reg) if reg.virtual_id.is_none() && !is_guessed => Some(reg),
            _ => None,
        })
    }
}

/// Whether the sides are to be launched as kernels. A kernel in MIR that names results in
/// registers, or that takes nothing, is a test that wants its registers set like a function's.
pub(crate) fn are_launched(code: &Both<Code>, live_out: &[Reg]) -> bool {
    let kernel = |which: Which| code[which].side.function.kernel.as_ref();
    let is_machine_kernel = |which| !code[which].is_mir() && kernel(which).is_some();
    let has_arguments = |which| kernel(which).is_some_and(|it| explicit_arguments(it).count() > 0);
    Which::BOTH.into_iter().any(is_machine_kernel)
        || Which::BOTH.into_iter().all(has_arguments)
            && live_out.is_empty()
            && has_effects(&code.before)
            && !code.before.side.insts().any(names_results)
}

/// Whether it may change memory that outlives a kernel, or hands values to other code.
fn has_effects(code: &Code) -> bool {
    code.insts.iter().any(|inst| {
        let access = inst.opcode.info().memory;
        let stores =
            access.is_some_and(|it| it.operation != MemoryOp::Load && it.space != Space::Lds);
        let to_own_stack = inst.srcs.iter().any(|it| matches!(it.operand, Operand::FrameIndex(_)));
        stores && !to_own_stack || inst.opcode.has(Traits::CALL)
    })
}

/// Machine code does not say what it returns, but the MIR that it was made from does.
fn returned_by_mir(sides: Both<Side>) -> Option<Vec<Slot>> {
    let side = [sides.before, sides.after].into_iter().find(|it| it.is_mir())?;
    let returns = |inst: &&Inst| inst.opcode.has(Traits::RETURN) && inst.opcode != Opcode::S_ENDPGM;
    let mut slots = named_results(side.function, side.insts().find(returns)?);
    slots.retain(|slot| matches!(slot, Slot::Register(reg) if reg.virtual_id.is_none()));
    Some(slots)
}

/// The blocks that show which way a function went: those that end it or have a side effect, on
/// both sides. There are none unless the blocks pair up and a branch chooses among them.
fn path(sides: Both<Side>) -> Vec<Slot> {
    let (ours, theirs) = (sides.before.function, sides.after.function);
    let ids = (0..ours.blocks.len() as u32).map(BlockId);
    let are_paired = ours.blocks.len() == theirs.blocks.len()
        && ids.clone().all(|id| ours.block_number(id) == theirs.block_number(id));
    let chooses =
        |it: &Inst| it.opcode.has(Traits::BRANCH) && !it.opcode.has(Traits::NO_FALLTHROUGH);
    if !are_paired || !sides.before.insts().any(chooses) {
        return Vec::new();
    }
    let acts = |it: &Inst| it.opcode.has(Traits::RETURN | Traits::SIDE_EFFECTS);
    let shows = |block: &Block| block.insts.iter().any(acts);
    let is_shown = |id: &BlockId| [ours, theirs].iter().all(|it| shows(&it.blocks[id.0 as usize]));
    let shown: Vec<Slot> = ids.filter(is_shown).map(Slot::Block).collect();
    if shown.len() > 1 { shown } else { Vec::new() }
}
