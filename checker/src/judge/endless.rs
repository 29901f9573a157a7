//! Shows that a loop never ends: one round leaves all that its branches depend on as it was.

use rustc_hash::{FxHashMap, FxHashSet};
use wavefold_emulator::{Lanes, Observer, Site, WaveId, WaveView};
use wavefold_isa::{Inst, MemoryOp, Opcode, Reg, RegFlags, Traits};
use wavefold_program::analysis::{Location, reads, writes};

use crate::code::Code;
use crate::run::{Run, Runner};

/// A branch of a loop that `run` never leaves.
pub(super) fn find(runner: &mut Runner, run: Run) -> Option<(Site, WaveId)> {
    let code = &runner.pair.code[run.which];
    let is_alone = run.input.shape.waves_in_group() == 1;
    let mut watch = Watch { code, is_alone, count: 0, next_start: 1, round: None, found: None };
    _ = runner.watch(run, Some(&mut watch), None);
    watch.found
}

/// What has happened since a wave was last at a branch.
struct Round {
    start: (Site, WaveId),
    sites: FxHashSet<Site>,
    /// What each location that has been written held at the start.
    old: FxHashMap<Location, Option<Lanes>>,
}

/// Follows one round each time that the count of instructions has grown by a quarter.
struct Watch<'a> {
    code: &'a Code<'a>,
    /// No other wave may change memory.
    is_alone: bool,
    count: u64,
    next_start: u64,
    round: Option<Round>,
    found: Option<(Site, WaveId)>,
}

fn dwords(location: Location) -> Vec<Location> {
    location.reg().map_or(vec![location], |reg| reg.each_dword().map(Location::Reg).collect())
}

fn value(location: Location, wave: &WaveView) -> Option<Lanes> {
    match location {
        Location::Reg(reg) => wave.lanes(reg),
        Location::Scc => Some([wave.scc().into(); 64]),
        _ => Some([wave.mode().0; 64]),
    }
}

fn live_writes(inst: &Inst) -> impl Iterator<Item = Location> {
    let is_exec = |location: Location| location.overlaps(Reg::EXEC.into());
    let live =
        writes(inst).filter(move |it| !it.flags.contains(RegFlags::DEAD) || is_exec(it.location));
    live.flat_map(|it| dwords(it.location))
}

impl Watch<'_> {
    /// Whether the next round must go as this one did, and so every one.
    fn repeats(&self, round: &Round, wave: &WaveView) -> bool {
        let insts: Vec<&Inst> = round.sites.iter().map(|&site| self.code.inst(site)).collect();
        let operation = |inst: &Inst| inst.opcode.info().memory.map(|it| it.operation);
        let is_memory_fixed = self.is_alone
            && insts.iter().all(|it| operation(it).is_none_or(|it| it == MemoryOp::Load));
        let mut writers: FxHashMap<Location, Vec<&Inst>> = FxHashMap::default();
        for &inst in &insts {
            live_writes(inst).for_each(|location| writers.entry(location).or_default().push(inst));
        }
        let mut deciding: Vec<&Inst> =
            insts.iter().copied().filter(|it| it.opcode.has(Traits::TERMINATOR)).collect();
        while let Some(inst) = deciding.pop() {
            let is_opaque = inst.opcode.has(Traits::SIDE_EFFECTS | Traits::RELATIVE)
                && !inst.opcode.has(Traits::TERMINATOR);
            if is_opaque || operation(inst).is_some() && !is_memory_fixed {
                return false;
            }
            for location in reads(inst, self.code.target()).flat_map(|it| dwords(it.location)) {
                if round.old.get(&location).is_some_and(|&old| old != value(location, wave)) {
                    return false;
                }
                deciding.extend(writers.remove(&location).into_iter().flatten());
            }
        }
        true
    }
}

impl Observer for Watch<'_> {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        let (inst, place) = (self.code.inst(site), (site, wave.id()));
        self.count += 1;
        // Calls and indexing write registers that they do not name.
        let is_opaque = inst.opcode.has(Traits::CALL | Traits::RETURN | Traits::RELATIVE)
            || inst.opcode == Opcode::S_SET_GPR_IDX_ON;
        if let Some(round) =
            self.round.take_if(|it| it.start == place || is_opaque && it.start.1 == place.1)
            && !is_opaque
            && self.repeats(&round, wave)
        {
            self.found = Some(place);
        }
        if self.found.is_none() && self.count >= self.next_start && inst.opcode.has(Traits::BRANCH)
        {
            self.next_start = self.count + self.count / 4 + self.code.insts.len() as u64;
            self.round = Some(Round {
                start: place,
                sites: FxHashSet::default(),
                old: FxHashMap::default(),
            });
        }
        if let Some(round) = self.round.as_mut().filter(|it| it.start.1 == wave.id())
            && round.sites.insert(site)
        {
            for location in writes(inst).flat_map(|it| dwords(it.location)) {
                round.old.entry(location).or_insert_with(|| value(location, wave));
            }
        }
    }
}
