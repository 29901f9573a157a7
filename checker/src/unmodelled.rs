//! Differences that no run can show: in what caches keep, and in which wave runs when.

use wavefold_emulator::Site;
use wavefold_isa::{CachePolicy, Inst, MemoryOp, Opcode, Traits};

use crate::changes::shape;
use crate::code::Code;
use crate::side::{Both, Which};

/// An instruction with such an effect.
#[derive(Clone, Copy)]
struct Effect {
    site: Site,
    /// How many accesses to memory precede it.
    position: usize,
    /// `None` for an access, which has only its cache policy.
    opcode: Option<Opcode>,
    policy: CachePolicy,
    operand: Option<wavefold_isa::Operand>,
}

impl Effect {
    fn covers(self, other: Effect) -> bool {
        (self.opcode, self.operand) == (other.opcode, other.operand)
            && self.policy.contains(other.policy)
    }
}

/// An instruction whose effect is not modelled and that the other side lacks, if nothing else
/// differs or if `after` does nothing of its kind any more.
///
/// Passes over MIR add such effects to carry out what memory operands and fences ask for, so there
/// only one that is lost counts.
pub(crate) fn difference(code: &Both<Code>) -> Option<(Which, Site)> {
    let effects = Both::from_fn(|which| effects(&code[which]));
    let lacking = |which, other: Which| {
        let is_kept = |ours: &&Effect| {
            let first = effects[other].partition_point(|it| it.position < ours.position);
            let near = effects[other][first..].iter();
            near.take_while(|it| it.position == ours.position).any(|it| it.covers(**ours))
        };
        effects[which].iter().find(|it| !is_kept(it)).map(|it| (which, it.site))
    };
    let is_mir = code.before.is_mir() || code.after.is_mir();
    let added = || lacking(Which::After, Which::Before).filter(|_| !is_mir);
    let found = lacking(Which::Before, Which::After).or_else(added)?;
    if modelled_part(&code.before).eq(modelled_part(&code.after)) {
        return Some(found);
    }
    let mut on_caches =
        effects.before.iter().filter(|it| maintains_cache(code.before.inst(it.site)));
    let lost = on_caches.find(|ours| !effects.after.iter().any(|it| it.covers(**ours)));
    lost.map(|it| (Which::Before, it.site))
}

fn maintains_cache(inst: &Inst) -> bool {
    let info = inst.opcode.info();
    info.format.is_memory() && info.memory.is_none() && inst.dsts.is_empty()
}

fn is_only_an_effect(inst: &Inst) -> bool {
    maintains_cache(inst) || matches!(inst.opcode, Opcode::S_SLEEP | Opcode::S_SETPRIO)
}

/// An atomic's `glc` only asks for its result.
fn policy(inst: &Inst) -> CachePolicy {
    match inst.opcode.info().memory.map(|it| it.operation) {
        Some(MemoryOp::Atomic(_)) => inst.modifiers.cache - CachePolicy::GLC,
        _ => inst.modifiers.cache,
    }
}

fn effects(code: &Code) -> Vec<Effect> {
    let mut position = 0;
    let effects = code.sites().take(code.functions[0].1.len()).filter_map(|(site, inst)| {
        position += usize::from(inst.opcode.info().memory.is_some());
        let opcode = is_only_an_effect(inst).then_some(inst.opcode);
        let operand = inst.srcs.first().map(|it| it.operand).filter(|_| opcode.is_some());
        let effect = Effect { site, position, opcode, policy: policy(inst), operand };
        (opcode.is_some() || !effect.policy.is_empty()).then_some(effect)
    });
    effects.collect()
}

/// The shapes of the instructions, without those effects and without waits.
fn modelled_part(code: &Code) -> impl Iterator<Item = u64> {
    let waits = |inst: &Inst| {
        inst.opcode.has(Traits::NOTE) || matches!(inst.opcode, Opcode::S_WAITCNT | Opcode::S_NOP)
    };
    code.side.insts().filter(move |inst| !is_only_an_effect(inst) && !waits(inst)).map(|inst| {
        let mut plain = inst.clone();
        plain.modifiers.cache = CachePolicy::empty();
        shape(code.side.function, &plain)
    })
}
