//! What `si-fix-sgpr-copies` does to Booleans, and `si-i1-copies` counts on.

use wavefold_isa::{Arg, Inst, Opcode, Operand, Reg, RegFlags, SpecialSource};
use wavefold_program::Function;
use wavefold_program::analysis::{SccCopy, is_boolean};

use super::code::Code;
use crate::editor::{Editor, InstId, Proposal};
use crate::make::{self, reading};

const SCC: Operand = Operand::Special(SpecialSource::Scc);

/// Returns whether anything changed.
pub(super) fn lower(editor: &mut Editor) -> bool {
    let mut changed = false;
    for id in editor.ids() {
        changed |= match editor.get(id).map(|inst| inst.opcode) {
            Some(Opcode::COPY) => lower_scc_copy(editor, id).is_some(),
            Some(Opcode::PHI) => copy_phi_operands(editor, id).is_some(),
            _ => false,
        };
    }
    changed
}

/// Whether [`lower`] has work to do on this instruction.
pub(super) fn needs_lowering(function: &Function, inst: &Inst) -> bool {
    let are_booleans = |args: &[Arg]| {
        args.iter().filter_map(Arg::reg).all(|reg| is_boolean(&function.virtuals, reg))
    };
    match inst.opcode {
        Opcode::PHI => are_booleans(&inst.dsts) && !are_booleans(&inst.srcs),
        _ => mask_for_scc(function, inst).is_some(),
    }
}

/// The lane mask that an instruction copies from or to SCC.
fn mask_for_scc(function: &Function, inst: &Inst) -> Option<Reg> {
    let mask = match (inst.opcode, inst.dsts.first()?.operand, inst.srcs.first()?.operand) {
        (Opcode::COPY, Operand::Reg(mask), SCC) => mask,
        (Opcode::COPY, SCC, Operand::Reg(mask)) if !mask.file.is_vector() => mask,
        _ => return None,
    };
    (SccCopy::of(function, mask.dwords) == SccCopy::LaneMask).then_some(mask)
}

/// Spells out a copy between SCC and a lane mask, which later passes would take for a number.
fn lower_scc_copy(editor: &mut Editor, id: InstId) -> Option<()> {
    let (other, from) = (mask_for_scc(editor.function(), &editor[id])?, editor[id].srcs[0]);
    let mut code = Code::new(editor);
    if from.operand == SCC {
        let mask = code.scc_as_mask();
        code.define_mask(other, mask);
    } else {
        code.test_any(from);
    }
    let proposal = code.replace(Proposal::default(), id);
    editor.fold(proposal).then_some(())
}

/// Gives a `vreg_1` `PHI` operands of its own class, since `si-i1-copies` looks through one copy.
fn copy_phi_operands(editor: &mut Editor, id: InstId) -> Option<()> {
    let class = editor.class(editor[id].dsts.first()?.reg()?)?.clone();
    let is_mask = |source: &Arg| {
        source.reg().is_some_and(|reg| editor.is_whole(reg) && !editor.is_boolean(reg))
    };
    if !class.is_lane_boolean() {
        return None;
    }
    let mut phi = editor[id].clone();
    let masks: Vec<_> = (0..phi.srcs.len()).filter(|&index| is_mask(&phi.srcs[index])).collect();
    let mut proposal = Proposal::default();
    for &index in &masks {
        let (mask, end) = (phi.srcs[index].reg()?, editor.place_of_read(id, index));
        let is_ready = |at: &InstId| {
            let is_late = |made| made == *at || editor.precedes(*at, made);
            editor.same_exec(*at, end) && !editor.definition(mask).is_some_and(is_late)
        };
        // The pass merges masks above the compare of a block's branch, so they must exist there.
        let at = editor.branch_condition(end).into_iter().chain([end]).find(is_ready)?;
        let boolean = editor.new_register_of(class.clone());
        let mut copy = make::copy(boolean, mask);
        copy.srcs[0].flags = phi.srcs[index].flags & RegFlags::UNDEF;
        proposal = proposal.and_insert_before(at, copy);
        phi.srcs[index] = reading(phi.srcs[index], boolean);
    }
    (!masks.is_empty() && editor.fold(proposal.and_replace(id, phi))).then_some(())
}
