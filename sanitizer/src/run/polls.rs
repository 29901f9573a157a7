//! Loads and atomics that wait in a loop for another wave to write.
//!
//! Machine code does not mark an atomic load from LDS, nor every one from global memory. But a
//! compiler would have moved any other load out of a loop that stores nothing and keeps its address.

use rustc_hash::{FxHashMap, FxHashSet};
use wavefold_isa::{Format, Inst, MemoryOp, Opcode, Reg, Space, Traits};
use wavefold_program::analysis::{Cfg, Dominators, Loops};
use wavefold_program::{Function, Place};

pub(super) fn find(function: &Function) -> FxHashSet<Place> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut bodies = FxHashMap::<_, Vec<_>>::default();
    for (place, inst) in function.insts() {
        if let Some(id) = loops.innermost(place.block) {
            bodies.entry(loops.header(id)).or_default().push((place, inst));
        }
    }
    let mut polls = FxHashSet::default();
    for body in bodies.values().filter(|body| !body.iter().any(|(_, inst)| does_work(inst))) {
        let varying = varying(body);
        let keeps_address = |inst: &Inst| {
            let parts = if inst.opcode.info().format == Format::Ds { 1 } else { 2 };
            !registers(inst.srcs.iter().take(parts)).any(|reg| varying.contains(&reg))
        };
        let reads = |inst: &Inst| inst.opcode.info().memory.is_some() && !inst.dsts.is_empty();
        let found = body.iter().filter(|(_, inst)| reads(inst) && keeps_address(inst));
        polls.extend(found.map(|&(place, _)| place));
    }
    polls
}

fn does_work(inst: &Inst) -> bool {
    let memory = inst.opcode.info().memory;
    memory.is_some_and(|it| it.operation == MemoryOp::Store && it.space != Space::Scratch)
        || inst.opcode == Opcode::S_BARRIER
        || inst.opcode.has(Traits::CALL)
}

fn registers<'a>(args: impl Iterator<Item = &'a wavefold_isa::Arg>) -> impl Iterator<Item = Reg> {
    args.filter_map(|arg| arg.reg()).flat_map(Reg::each_dword)
}

/// The registers that may differ from one pass to the next: those that the loop writes, but for
/// copies of what it does not.
fn varying(body: &[(Place, &Inst)]) -> FxHashSet<Reg> {
    let written: FxHashSet<_> = body.iter().flat_map(|(_, it)| registers(it.dsts.iter())).collect();
    let is_constant = |inst: &Inst| {
        use Opcode as O;
        matches!(inst.opcode, O::V_MOV_B32 | O::V_MOV_B64 | O::S_MOV_B32 | O::S_MOV_B64 | O::COPY)
            && !registers(inst.srcs.iter()).any(|reg| written.contains(&reg))
    };
    // A load often takes the register of a constant address that is set again in each pass.
    let constants = body.iter().filter(|(_, inst)| is_constant(inst));
    let reset: FxHashSet<_> = constants.flat_map(|(_, it)| registers(it.dsts.iter())).collect();
    let changes = |(_, inst): &&(Place, &Inst)| !is_constant(inst);
    let changed = body.iter().filter(changes).flat_map(|(_, inst)| {
        let is_load = inst.opcode.info().memory.is_some();
        let reset = &reset;
        registers(inst.dsts.iter()).filter(move |reg| !(is_load && reset.contains(reg)))
    });
    changed.collect()
}
