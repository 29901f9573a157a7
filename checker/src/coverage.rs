//! Which instructions must run before the sides can be called the same.

use rustc_hash::FxHashMap;
use wavefold_isa::{BlockId, Inst, Opcode, Traits, ValueType};
use wavefold_program::Function;
use wavefold_program::analysis::Cfg;

use crate::changes::{Changes, block_runs};
use crate::code::Code;
use crate::side::{Both, Which};

/// For each site, whether it has changed and could have an effect. Changes in the functions that
/// are called count too, if `with_callees`.
pub(crate) fn changed_sites(
    code: &Both<Code>,
    changes: &Changes,
    with_callees: bool,
) -> Both<Vec<bool>> {
    let mut changed = changes.changed.clone();
    let callees = Both::from_fn(|which| if with_callees { callees(&code[which]) } else { vec![] });
    for which in Which::BOTH {
        changed[which].resize(code[which].insts.len(), false);
        for &callee in &callees[which] {
            changed[which][code[which].functions[callee].1.clone()].fill(true);
        }
    }
    let named = callees.after.iter().map(|&it| &code.after.functions[it]);
    let named: FxHashMap<&str, _> = named.map(|it| (&*it.0.name, it)).collect();
    for (ours, our_sites) in callees.before.iter().map(|&it| &code.before.functions[it]) {
        if let Some((theirs, their_sites)) = named.get(&*ours.name) {
            let changes = Changes::between(Both { before: ours, after: theirs });
            changed.before[our_sites.clone()].copy_from_slice(&changes.changed.before);
            changed.after[their_sites.clone()].copy_from_slice(&changes.changed.after);
        }
    }
    for which in Which::BOTH {
        for (function, sites) in &code[which].functions {
            excuse_idle(function, code[which].is_mir(), &mut changed[which][sites.clone()]);
        }
    }
    changed
}

/// The positions of the functions that the first one may call.
fn callees(code: &Code) -> Vec<usize> {
    let all = || (1..code.functions.len()).collect();
    if code.is_mir() || code.functions.len() == 1 {
        return all();
    }
    let start = |function: &Function| function.insts().next()?.1.origin.address;
    let starts = code.functions.iter().map(|(function, _)| start(function));
    let by_address: FxHashMap<Option<u64>, usize> = starts.zip(0..).collect();
    let (mut found, mut is_found) = (vec![0], vec![false; code.functions.len()]);
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        let insts = &code.insts[code.functions[function].1.clone()];
        let addresses = insts.windows(2).filter_map(|pair| relative_address(pair[0], pair[1]));
        let targets: Vec<_> = addresses.map(|it| by_address.get(&Some(it)).copied()).collect();
        // Any other address may lead to a table of functions.
        let may_be_indirect = targets.is_empty() || targets.contains(&None);
        if may_be_indirect && insts.iter().any(|inst| inst.opcode.has(Traits::CALL)) {
            return all();
        }
        let targets = targets.into_iter().flatten();
        found.extend(targets.filter(|&it| it != 0 && !std::mem::replace(&mut is_found[it], true)));
        next += 1;
    }
    found.split_off(1)
}

/// The address that `s_getpc_b64` and the sum after it make.
fn relative_address(first: &Inst, second: &Inst) -> Option<u64> {
    (first.opcode == Opcode::S_GETPC_B64).then_some(())?;
    let distance = second.srcs.iter().find_map(|it| it.operand.constant_bits(ValueType::I32));
    Some(second.origin.address?.wrapping_add_signed((distance.unwrap_or(0) as i32).into()))
}

/// What no path reaches, or what changes no value, need not run.
fn excuse_idle(function: &Function, is_mir: bool, changed: &mut [bool]) {
    // In machine code, a block without predecessors may be reached through its address.
    let jumps = |(_, inst): (_, &Inst)| matches!(inst.opcode, Opcode::S_SETPC_B64);
    let is_graph_whole = function.blocks.len() > 1 && (is_mir || !function.insts().any(jumps));
    let cfg = is_graph_whole.then(|| Cfg::new(function));
    for ((id, block), run) in (0..).zip(&function.blocks).zip(block_runs(function)) {
        let mut is_reached = cfg.as_ref().is_none_or(|cfg| cfg.is_reachable(BlockId(id)));
        for (inst, changed) in block.insts.iter().zip(&mut changed[run]) {
            let is_idle = inst.opcode.has(Traits::NOTE) && inst.opcode != Opcode::ATOMIC_FENCE
                || matches!(inst.opcode, Opcode::S_NOP | Opcode::S_WAITCNT | Opcode::BUNDLE);
            *changed &= is_reached && (!is_idle || inst.is_marker());
            is_reached &= !inst.opcode.has(Traits::NO_FALLTHROUGH);
        }
    }
}
