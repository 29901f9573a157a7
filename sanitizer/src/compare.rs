//! The hazards that one version of a function has and another has not.
//!
//! Beside what lint finds, there are waits that matter only for some addresses, or that compilers
//! are known to leave out. Their absence proves nothing; their loss, where the memory instructions
//! stayed the same, does.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use wavefold_isa::{Opcode, Reg, Waitcnt};
use wavefold_program::{Function, Program, ProgramKind};

use crate::class::Class;
use crate::code::{Code, Flow, Hazard, Op, OpId};
use crate::finding::{Finding, Mend};
use crate::operands::Operands;
use crate::rule::{FROM_CDNA2, Kind, Rule};
use crate::stage::Stage;
use crate::waits::{self, Effects, Snapshot};
use crate::{lint, registers, xnack};

const fn rule(name: &'static str, summary: &'static str) -> Rule {
    let source = "LLVM's SIMemoryLegalizer.cpp, and \"Memory Model\" in AMDGPUUsage.rst";
    Rule::new(name, Kind::Wait, source, summary)
}

pub(crate) static BARRIER: Rule =
    rule("barrier", "an access to LDS is still in flight at a barrier");
static WRITE_BACK: Rule = Rule {
    targets: FROM_CDNA2,
    ..rule("write-back", "a releasing store is issued while the write-back of L2 may be running")
};
static FENCE: Rule = rule("fence", "an access that a fence waited for may still be in flight");
static ENTRY: Rule = Rule {
    source: "LLVM's SIInsertWaitcnts.cpp",
    ..rule("entry", "a function starts without waiting for its caller's loads")
};

pub(crate) const RULES: [&Rule; 4] = [&BARRIER, &WRITE_BACK, &FENCE, &ENTRY];

/// Which of llc's passes have just run. What they must see to is not excused by the code before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inserted {
    /// `si-insert-waitcnts`.
    pub waits: bool,
    /// `post-RA-hazard-rec`.
    pub wait_states: bool,
}

/// The findings of `after` under each rule that it breaks more often than `before` does.
///
/// MIR is held only to what has been `inserted`, or what `before` shows that it has.
pub fn added_hazards(
    before: (&Program, &Function),
    after: (&Program, &Function),
    inserted: Inserted,
) -> Vec<Finding> {
    let are_mir = before.0.kind == ProgramKind::Mir && after.0.kind == ProgramKind::Mir;
    let shown = Stage::at_least(before.0, before.1);
    let held = if are_mir { shown } else { Stage::at_least(after.0, after.1) };
    let is_free = held == Stage::Early && inserted == Inserted::default();
    if is_free || Stage::at_most(after.0, after.1) == Stage::Early {
        return Vec::new();
    }
    let [old, new] =
        [before, after].map(|(program, function)| Code::with_callees(program, function));
    let (had, mut has) = (findings(&old, shown), findings(&new, Stage::Final));
    let count = |findings: &[Finding]| {
        let mut counts = BTreeMap::<_, usize>::new();
        findings.iter().for_each(|it| *counts.entry(it.rule.name).or_default() += 1);
        counts
    };
    let (old_counts, new_counts) = (count(&had), count(&has));
    // MIR that breaks a rule has not been through the pass that keeps it, whatever else it shows.
    let reached = match are_mir {
        true if had.iter().any(|it| it.kind == Kind::Wait) => Stage::Early,
        true if !had.is_empty() => Stage::HasWaits,
        _ => held,
    };
    // Code with no `s_nop` may well have been written to the manuals, and not to LLVM's rules.
    let follows_llvm = old.ops.iter().any(|op| op.opcode == Opcode::S_NOP);
    has.retain(|Finding { rule, .. }| {
        let (is_inserted, stage) = match rule.kind {
            Kind::Wait => (inserted.waits, Stage::HasWaits),
            _ => (inserted.wait_states, Stage::Final),
        };
        let is_added = new_counts.get(rule.name) > old_counts.get(rule.name);
        is_inserted || is_added && reached >= stage && (follows_llvm || !rule.is_disputed)
    });
    if has.is_empty() && shown.min(reached) >= Stage::HasWaits {
        let lost = lost_entry_wait(&old, &new).into_iter().chain(lost_orderings(&old, &new));
        has.extend(lost.map(|hazard| new.finding(&hazard)));
    }
    has
}

fn findings(code: &Code<'_>, stage: Stage) -> Vec<Finding> {
    let mut hazards = lint::hazards(code, stage);
    if stage == Stage::Final {
        hazards.extend(xnack::find_split_loads(code));
    }
    registers::find(code).into_iter().chain(hazards.iter().map(|it| code.finding(it))).collect()
}

fn lost_entry_wait(old: &Code<'_>, new: &Code<'_>) -> Option<Hazard> {
    // The first instruction that names a register or leaves, unless a full wait comes before it.
    let too_early = |code: &Code<'_>| {
        let acts =
            |op: &Op<'_>| op.inst.dsts.iter().chain(&op.inst.srcs).any(|it| it.reg().is_some());
        let waits = |op: &Op<'_>| {
            waits::stated(op, code.target).is_some_and(|wait| {
                waits::Queue::Flat.counters().iter().all(|&counter| wait.count(counter) == Some(0))
            })
        };
        let mut ops = code.parts[0].ops.clone().take_while(|&at| !waits(&code.ops[at]));
        ops.find(|&at| acts(&code.ops[at]) || code.ops[at].flow != Flow::Next)
    };
    let returns = |code: &Code<'_>| {
        code.ops[code.parts[0].ops.clone()].iter().any(|op| op.flow == Flow::Return)
    };
    let at = too_early(new).filter(|_| returns(old) && returns(new) && too_early(old).is_none())?;
    Some(Hazard::between(&ENTRY, at, at, Mend::Wait(Waitcnt::ZERO)))
}

/// The snapshots of each opcode, in layout order.
fn by_opcode(code: &Code<'_>) -> BTreeMap<Opcode, Vec<(OpId, Snapshot)>> {
    let mut snapshots = BTreeMap::<_, Vec<_>>::new();
    let vector_loads = code.ops.iter().filter(|op| op.class.intersects(Class::VECTOR_MEMORY));
    let loaded: FxHashSet<_> =
        vector_loads.flat_map(|op| Operands::Results.of(op)).flat_map(Reg::each_dword).collect();
    for (at, mut snapshot) in waits::snapshots(code) {
        // LLVM also waits for registers whose loads have finished on every path. A fence's wait
        // stands right before an instruction that has no such reason for it.
        let mut sources = Operands::Sources.of(&code.ops[at]).into_iter().flat_map(Reg::each_dword);
        let follows_wait = at > 0 && code.ops[at - 1].opcode == Opcode::S_WAITCNT;
        if !follows_wait || sources.any(|reg| loaded.contains(&reg)) {
            snapshot.fenced &= Effects::TO_LDS;
        }
        snapshots.entry(code.ops[at].opcode).or_default().push((at, snapshot));
    }
    snapshots
}

fn lost_orderings(old: &Code<'_>, new: &Code<'_>) -> Vec<Hazard> {
    let (had, has) = (by_opcode(old), by_opcode(new));
    let shape = |(&opcode, list): (&Opcode, &Vec<_>)| (opcode, list.len());
    if !had.iter().map(shape).eq(has.iter().map(shape)) {
        return Vec::new();
    }
    let pairs = had.values().flatten().zip(has.values().flatten());
    let lost = pairs.filter_map(|((_, was), (at, is))| {
        let (rule, guarded) = guarded_at(&new.ops[*at], was);
        let guarded = was.in_flight.iter().fold(guarded, |rest, &(_, effects, _)| rest - effects);
        let late = || is.in_flight.iter().filter(|(_, effects, _)| effects.intersects(guarded));
        let wait = late().fold(Waitcnt::NONE, |all, &(_, _, wait)| all.and(wait));
        late().next().map(|&(first, ..)| Hazard::between(rule, first, *at, Mend::Wait(wait)))
    });
    let mut lost: Vec<_> = lost.collect();
    lost.sort_by_key(|hazard| (hazard.ops[0], hazard.last()));
    lost.dedup_by_key(|hazard| hazard.ops[0]);
    lost
}

/// What must not be in flight at an instruction if it was not before.
fn guarded_at(op: &Op<'_>, was: &Snapshot) -> (&'static Rule, Effects) {
    use Opcode as O;
    let effects = Effects::of(op);
    match op.opcode {
        O::S_BARRIER => {
            (&BARRIER, Effects::LDS_READ | Effects::LDS_WRITE | Effects::TO_LDS | was.fenced)
        }
        O::BUFFER_INV | O::BUFFER_INVL2 | O::BUFFER_WBINVL1 | O::BUFFER_WBINVL1_VOL => {
            (&FENCE, Effects::LOAD | was.fenced)
        }
        _ if effects.contains(Effects::STORE) && !was.fenced.intersects(!Effects::WRITE_BACK) => {
            (&WRITE_BACK, Effects::WRITE_BACK)
        }
        _ if effects.contains(Effects::STORE) => (&FENCE, was.fenced | Effects::WRITE_BACK),
        _ if effects.intersects(Effects::LDS_READ | Effects::LDS_WRITE) => {
            let rule = if was.fenced.contains(Effects::TO_LDS) { &waits::LDS } else { &FENCE };
            (rule, was.fenced)
        }
        _ => (&FENCE, was.fenced),
    }
}
