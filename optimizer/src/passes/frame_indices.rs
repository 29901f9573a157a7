//! Folds the address of a stack object into its uses, where it ends as an offset or a literal.

use wavefold_isa::{Form, Format, Inst, Opcode, Operand, Reg, RegFile, Traits};

use crate::editor::{Editor, InstId, Known, Proposal, is_plain_move};
use crate::make::{self, reading};

pub(super) fn run(editor: &mut Editor) {
    if editor.function().frame.objects.is_empty() {
        return;
    }
    for id in editor.ids() {
        let count = editor.get(id).map_or(0, |inst| inst.srcs.len());
        if !(0..count).any(|index| fold(editor, id, index).is_some()) {
            add_in_vgpr(editor, id);
        }
    }
}

fn fold(editor: &mut Editor, id: InstId, index: usize) -> Option<()> {
    let inst = &editor[id];
    let reg = inst.srcs[index].reg().filter(|reg| reg.dwords == 1)?;
    let Known::FrameIndex(object) = editor.known(reg) else { return None };
    let address = Operand::FrameIndex(object);
    let mut folded = inst.clone();
    folded.srcs[index] = reading(inst.srcs[index], address);
    match (inst.opcode.info().format, index) {
        _ if is_plain_move(inst) => {
            folded = make::move_dword(inst.dsts[0].reg()?, address)?;
            folded.dsts[0] = inst.dsts[0];
        }
        (Format::Mubuf, 0) if addresses_stack(editor, inst) => {}
        // The address is the same in every lane, so it moves to the scalar operand.
        (Format::Scratch, 0) if inst.srcs[1].operand == Operand::Off => folded.srcs.swap(0, 1),
        (Format::Scratch, 1) => {}
        _ if inst.opcode.is_pure_alu() && !inst.opcode.has(Traits::CROSS_LANE) => {}
        _ => return None,
    }
    editor.fold(Proposal::replace(id, folded)).then_some(())
}

/// Makes the VGPR copy of an object's address plus a constant that sum itself.
fn add_in_vgpr(editor: &mut Editor, id: InstId) -> Option<()> {
    let copy = editor.get(id).filter(|inst| is_plain_move(inst))?;
    let result = editor.result(id).filter(|result| result.file == RegFile::Vgpr)?;
    let scalar = copy.srcs[0].reg().filter(|&scalar| editor.use_count(scalar) == 1)?;
    let sum = editor.definition(scalar).filter(|&sum| editor.is_dead(sum, |_| true))?;
    let [a, b] = editor[sum].srcs[..] else { return None };
    let (address, offset) = if make::is_inline(a.operand) { (b, a) } else { (a, b) };
    let is_offset_address = matches!(editor[sum].opcode, Opcode::S_ADD_I32 | Opcode::S_ADD_U32)
        && matches!(address.operand, Operand::FrameIndex(_))
        && make::is_inline(offset.operand);
    if !is_offset_address {
        return None;
    }
    let mut inst = Inst::new(Opcode::V_ADD_U32, Form::E64, [result.into()], [offset, address]);
    if inst.opcode.on(editor.target()).is_none() {
        inst.opcode = Opcode::V_ADD_CO_U32;
        inst.dsts.push(make::unread(editor.new_register(RegFile::Sgpr, 2)?));
    }
    editor.fold(Proposal::replace(id, inst)).then_some(())
}

/// Whether a buffer access is to the wave's own scratch, at its vector operand alone.
fn addresses_stack(editor: &Editor, inst: &Inst) -> bool {
    let descriptor = editor.function().frame.scratch_descriptor.unwrap_or(Reg::PRIVATE_RSRC);
    inst.modifiers.offen
        && !inst.modifiers.idxen
        && !inst.opcode.is_atomic()
        && inst.srcs[1].reg() == Some(descriptor)
        && inst.srcs[2].operand.as_inline_integer() == Some(0)
}
