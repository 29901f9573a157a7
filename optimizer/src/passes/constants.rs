//! Replaces an instruction whose sources are all constant by a move.

use smallvec::SmallVec;
use wavefold_isa::{
    Arg, CostClass, Operand, Slot, SourceModifiers as Mods, State, Traits, ValueType,
};
use wavefold_semantics::fold_constants;

use super::identities::sole_result;
use crate::editor::{Editor, InstId, Proposal, is_plain_move};
use crate::make;

pub(super) fn run(editor: &mut Editor) {
    for id in editor.ids() {
        fold(editor, id);
    }
}

fn fold(editor: &mut Editor, id: InstId) -> Option<()> {
    let (inst, target) = (editor.get(id)?, editor.target());
    let info = inst.opcode.info();
    if !inst.opcode.is_pure_alu() || is_plain_move(inst) || inst.srcs.is_empty() {
        return None;
    }
    let constant = |(arg, slot): (&Arg, &Slot)| {
        let is_single = inst.opcode.has(Traits::MIXED) && !arg.modifiers.contains(Mods::OP_SEL_HI);
        editor.constant(arg.operand, if is_single { ValueType::F32 } else { slot.ty })
    };
    let sources: SmallVec<[u64; 3]> =
        inst.srcs.iter().zip(info.srcs).map(constant).collect::<Option<_>>()?;
    let result = sole_result(editor, id)?;
    let inst = &editor[id];
    if inst.opcode.keeps_other_half(target) {
        return None;
    }
    if matches!(info.cost, CostClass::Trans | CostClass::Trans64) {
        editor.refuse(id, "the hardware only approximates this function");
        return None;
    }
    let depends_on_mode = info.reads.contains(State::MODE) || info.dsts[0].ty.is_float();
    let Some(mode) = editor.mode().or((!depends_on_mode).then_some(editor.function().mode)) else {
        editor.refuse(id, "the function changes the float mode");
        return None;
    };
    let value = fold_constants(inst, &sources, target, mode)?;
    // Otherwise one instruction would become two moves.
    if result.dwords == 2 {
        Operand::constant(value, ValueType::U64, target)?;
    }
    editor.fold(Proposal::replace(id, make::move_constant(result, value, target)?)).then_some(())
}
