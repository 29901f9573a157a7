//! A race is two accesses to one byte, of which one writes, that have no order and are not both atomic.

use rustc_hash::FxHashSet;
use wavefold_emulator::AccessKind;
use wavefold_isa::AtomicOp;

use super::history::{Page, Stamp};
use super::instructions::{Instruction, Scope};
use super::order::{Order, Relation};

pub(super) struct Judge {
    pub instructions: Vec<Instruction>,
    pub order: Order,
    /// The pairs of instructions that have been reported.
    known: FxHashSet<[u32; 2]>,
    pub conflicts: Vec<([Stamp; 2], Relation)>,
}

impl Judge {
    pub fn new(instructions: Vec<Instruction>, order: Order) -> Judge {
        Judge { instructions, order, known: FxHashSet::default(), conflicts: Vec::new() }
    }

    /// Tests an access against those that a cell remembers, and adds it.
    #[inline]
    pub fn touch(
        &mut self,
        page: &mut Page,
        cell: usize,
        now: Stamp,
        kind: AccessKind,
        value: impl FnOnce() -> u32,
    ) {
        let exists = |stamp: &Stamp| stamp.moment.group != 0;
        let is_plain_store = kind == AccessKind::Store && now.scope < Scope::Group;
        let mask = u32::MAX >> (32 - 8 * page.cell_bytes());
        let value = (kind == AccessKind::Store).then(|| value() & mask);
        let mut is_repeat = false;
        if let Some(&(store, stored)) = page.stores.get(cell).filter(|it| exists(&it.0)) {
            let is_other_lane = store.moment == now.moment && store.lane != now.lane;
            let relation = match is_other_lane {
                true => Relation::Unordered,
                false => self.order.relation(store.moment, now.moment),
            };
            // Stores of one value give that value in any order. Triton counts on it.
            is_repeat = relation != Relation::Before && value == Some(stored);
            if relation != Relation::Before && !is_repeat {
                self.conflict([(store, AccessKind::Store), (now, kind)], relation);
            }
        }
        let loads = page.loads.get(cell).filter(|_| kind != AccessKind::Load && !is_repeat);
        for (earlier, earlier_kind) in
            [(loads, AccessKind::Load), (page.atomics.get(cell), AccessKind::Atomic)]
        {
            for &earlier in earlier.into_iter().flatten().filter(|it| exists(it)) {
                if !self.are_atomic([(earlier, earlier_kind), (now, kind)]) {
                    match self.order.relation(earlier.moment, now.moment) {
                        Relation::Before => {}
                        relation => self.conflict([(earlier, earlier_kind), (now, kind)], relation),
                    }
                }
            }
        }
        let cells = page.len();
        if is_plain_store {
            if page.stores.is_empty() {
                page.stores.resize(cells, Default::default());
            }
            page.stores[cell] = (now, value.unwrap_or(0));
            return;
        }
        let list = if kind == AccessKind::Load { &mut page.loads } else { &mut page.atomics };
        if list.is_empty() {
            list.resize(cells, Default::default());
        }
        let first = list[cell][0];
        let is_hidden = !exists(&first)
            || first.scope >= now.scope
                && self.order.relation(first.moment, now.moment) == Relation::Before;
        list[cell][usize::from(!is_hidden)] = now;
    }

    /// Whether both are atomic at a scope that holds them both, as far as machine code tells.
    fn are_atomic(&self, pair: [(Stamp, AccessKind); 2]) -> bool {
        let [weak, strong] =
            if pair[0].0.scope <= pair[1].0.scope { pair } else { [pair[1], pair[0]] };
        let needed =
            if weak.0.moment.group == strong.0.moment.group { Scope::Group } else { Scope::Device };
        let instruction = &self.instructions[strong.0.site as usize];
        strong.0.scope >= needed
            && match (weak.0.scope, weak.1) {
                (Scope::Unmarked, _) => {
                    instruction.returns && (instruction.atomic.is_none() || instruction.polls)
                }
                // LLVM starts a loop of compare-and-swap with a plain load.
                (_, AccessKind::Load) if instruction.atomic == Some(AtomicOp::Cmpswap) => true,
                (scope, _) => scope >= needed,
            }
    }

    #[cold]
    fn conflict(&mut self, pair: [(Stamp, AccessKind); 2], relation: Relation) {
        let [(earlier, _), (now, kind)] = pair;
        if self.are_atomic(pair) {
            return;
        }
        // A load that bypasses the cache needs no invalidation of it.
        if kind == AccessKind::Load && now.scope == Scope::Device {
            self.order.acquire(now.moment.wave.into());
            if self.order.relation(earlier.moment, now.moment) == Relation::Before {
                return;
            }
        }
        if self.known.insert([earlier.site.min(now.site), earlier.site.max(now.site)]) {
            self.conflicts.push(([earlier, now], relation));
        }
    }
}
