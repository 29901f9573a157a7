//! Routes a lane mask through VCC, for the encodings that have no field to name it in: those with
//! a literal, and SDWA.

use wavefold_isa::{Inst, Operand, Reg, RegFlags, Slot, ValueType};

use crate::editor::{Editor, Flag, InstId, Proposal, lane_masks};
use crate::make::{self, reading};

/// How far ahead of its definition a lane mask may be read straight from VCC.
const REACH: usize = 8;

fn is_mask(slot: &Slot) -> bool {
    slot.ty == ValueType::LaneMask
}

/// Adds the replacement of `id` by `inst`, with the mask that it reads copied to VCC.
pub(super) fn read_mask(
    editor: &Editor,
    proposal: Proposal,
    id: InstId,
    mut inst: Inst,
) -> Option<Proposal> {
    let source = inst.opcode.info().srcs.iter().position(is_mask)?;
    let mask = inst.srcs[source].reg().filter(|&mask| editor.definition(mask).is_some())?;
    inst.srcs[source] = Reg::VCC.into();
    let inst = editor.legalise(id, &inst).ok().filter(|_| !editor.is_live_after(Flag::Vcc, id))?;
    Some(proposal.and_insert_before(id, make::copy(Reg::VCC, mask)).and_replace(id, inst))
}

/// Adds the replacement of `id` by `inst`, which writes its mask to VCC. The mask's readers take it
/// from there or from a copy, which they must if `is_changed_too` holds of an instruction on the way.
pub(super) fn write_mask(
    editor: &Editor,
    proposal: Proposal,
    id: InstId,
    mut inst: Inst,
    is_changed_too: impl Fn(&Inst) -> bool,
) -> Option<Proposal> {
    let result = inst.opcode.info().dsts.iter().position(is_mask)?;
    let mask = inst.dsts[result].reg().filter(|&mask| editor.definition(mask).is_some())?;
    inst.dsts[result] = Reg::VCC.into();
    let inst = editor.legalise(id, &inst).ok().filter(|_| !editor.is_live_after(Flag::Vcc, id))?;
    let proposal = proposal.and_replace(id, inst);
    let Some(readers) = adjacent_readers(editor, id, mask, is_changed_too) else {
        return Some(proposal.and_insert_after(id, make::copy(mask, Reg::VCC)));
    };
    Some(readers.into_iter().fold(proposal, |proposal, reader| {
        let mut inst = editor[reader].clone();
        for arg in lane_masks(&mut inst).filter(|arg| arg.reg() == Some(mask)) {
            *arg = reading(*arg, Reg::VCC);
        }
        proposal.and_replace(reader, inst)
    }))
}

/// All readers of a lane mask, if they are vector instructions that follow before anything else
/// could want VCC. A copy would let the scheduler interleave such sequences, and then cost a move.
fn adjacent_readers(
    editor: &Editor,
    id: InstId,
    mask: Reg,
    is_changed_too: impl Fn(&Inst) -> bool,
) -> Option<Vec<InstId>> {
    let (mut readers, mut unseen) = (Vec::new(), editor.use_count(mask));
    for next in editor.following(id).take(REACH) {
        let (inst, info) = (&editor[next], editor[next].opcode.info());
        if is_changed_too(inst) && info.srcs.iter().any(is_mask) {
            break;
        }
        let as_mask = inst.srcs.iter().zip(info.srcs).any(|(arg, slot)| {
            is_mask(slot)
                && arg.operand == Operand::Reg(mask)
                && !arg.flags.contains(RegFlags::UNDEF)
        });
        if as_mask && info.format.is_vector_alu() {
            readers.push(next);
            unseen -= 1;
            if unseen == 0 {
                return Some(readers);
            }
        }
        if info.dsts.iter().any(is_mask) || Flag::Vcc.is_written_by(inst) {
            break;
        }
    }
    None
}
