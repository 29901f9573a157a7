//! A hash of all that decides what an instruction does, but for the numbers of virtual registers.

use std::hash::{DefaultHasher, Hash, Hasher};

use wavefold_isa::{Inst, InstFlags, Operand, RegFlags};
use wavefold_program::Function;
use wavefold_program::mir::MemoryOperand;

/// Equal hashes are taken for equal instructions, so the hasher is a strong one.
pub(crate) fn shape(function: &Function, inst: &Inst) -> u64 {
    let mut hasher = DefaultHasher::new();
    let meaningful = InstFlags::NNAN | InstFlags::NINF | InstFlags::NSZ | InstFlags::DEAD_SCC;
    (inst.opcode, inst.form, inst.modifiers, inst.flags & meaningful).hash(&mut hasher);
    (inst.dsts.len() as u8, inst.srcs.len() as u16, inst.old.is_some()).hash(&mut hasher);
    for arg in inst.dsts.iter().chain(&inst.srcs).chain(&inst.old) {
        (arg.modifiers, arg.select as u8).hash(&mut hasher);
        add_operand(function, arg.operand, arg.flags, &mut hasher);
    }
    for implicit in &inst.implicit {
        implicit.is_def.hash(&mut hasher);
        add_operand(function, implicit.operand, implicit.flags, &mut hasher);
    }
    for operand in MemoryOperand::all_of(inst).into_iter().filter(MemoryOperand::is_ordered) {
        (operand.is_volatile, operand.ordering, operand.sync_scope).hash(&mut hasher);
    }
    hasher.finish()
}

fn add_operand(function: &Function, operand: Operand, flags: RegFlags, hasher: &mut impl Hasher) {
    match operand {
        Operand::Reg(reg) => {
            let class = reg.virtual_id.map(|id| &*function.virtuals[id.0 as usize].name);
            (reg.file as u8, reg.first, reg.dwords, flags & RegFlags::UNDEF, class).hash(hasher);
        }
        Operand::Symbol(id) => function.symbols.get(id.0 as usize).hash(hasher),
        Operand::Text(id) => function.texts.get(id.0 as usize).hash(hasher),
        _ => operand.hash(hasher),
    }
}
