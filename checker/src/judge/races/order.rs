//! Which accesses to one word keep their order.
//!
//! To a compiler each lane is a thread. It may merge or reorder two accesses that cannot overlap
//! within a lane, although on the hardware another lane would notice.

use rustc_hash::FxHashMap;
use wavefold_emulator::{Site, WaveId};
use wavefold_program::AddressSpace;
use wavefold_program::mir::{MemoryOperand, PointerInfo};

use crate::operands::data_sources;
use crate::pair::Pair;
use crate::report::BrokenPromise;
use crate::stage::has_virtual_registers;

/// One lane's access to one word.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub site: Site,
    pub wave: WaveId,
    /// `None` for the scalar unit.
    pub lane: Option<u8>,
    /// The barriers that its work-group has passed.
    pub barriers: u32,
    /// The fences that have run.
    pub fences: u32,
    /// The number of the access that it was part of.
    pub step: u32,
    pub is_write: bool,
    pub is_atomic: bool,
    /// A mask of the bytes, and their values.
    pub bytes: u32,
    pub value: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// A compiler must keep it.
    Kept,
    /// The source may have ordered the two in a way that the code does not show.
    Unknown,
    /// It is open, because the two break this promise.
    Open(BrokenPromise),
}

/// What bears on the order of the accesses of `before`.
pub(super) struct Rules<'a> {
    pair: &'a Pair<'a>,
    /// It was compiled from a language in which lanes are threads.
    is_compiled: bool,
    /// Its fences have become waits, or nothing.
    has_lost_fences: bool,
    /// It is machine code for work-groups of one wave, in which a barrier leaves no instruction.
    has_lost_barriers: bool,
    /// The steps at which each wave has made an atomic access, in order.
    pub atomic_steps: FxHashMap<WaveId, Vec<u32>>,
}

impl<'a> Rules<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Rules<'a> {
        let code = &pair.code.before;
        let mut operands = code.sites().flat_map(|(site, _)| code.memory_operands(site));
        let names_ir = |it: &MemoryOperand| {
            matches!(it.pointer, PointerInfo::Value(_) | PointerInfo::Global(_))
        };
        let largest = pair.promises.grid.as_ref().map(|it| it.largest_group().waves());
        Rules {
            pair,
            is_compiled: operands.any(names_ir) || !code.is_mir() && pair.interface.is_kernel(),
            has_lost_fences: !has_virtual_registers(code.side),
            has_lost_barriers: !code.is_mir() && largest == Some(1),
            atomic_steps: FxHashMap::default(),
        }
    }

    /// The order of two accesses, of which one writes, given in the order in which they ran.
    pub fn order(&self, space: AddressSpace, first: &Touch, second: &Touch) -> Order {
        let race = Order::Open(BrokenPromise::NoRace);
        let [ours, theirs] =
            [first, second].map(|it| self.pair.code.before.memory_operands(it.site));
        let is_ordered = |touch: &Touch, operands: &[MemoryOperand]| {
            touch.is_atomic || operands.iter().any(MemoryOperand::is_ordered)
        };
        if self.is_constant(first)
            || self.is_constant(second)
            || theirs.iter().any(|it| it.is_unclobbered)
        {
            return Order::Open(BrokenPromise::Invariant);
        }
        let is_one_wave = first.wave == second.wave;
        if is_ordered(first, ours) && is_ordered(second, theirs)
            || first.wave.group == second.wave.group && first.barriers != second.barriers
            || is_one_wave && first.fences != second.fences
        {
            return Order::Kept;
        }
        if !is_one_wave {
            return if self.have_atomics_between(first, second) { Order::Unknown } else { race };
        }
        if self.are_said_to_be_apart(first.site, second.site) {
            return Order::Open(BrokenPromise::NoAlias);
        }
        // Between the lanes of code written by hand, the order is that of the hardware.
        let follows_hardware = !self.is_compiled && !self.have_one_base(first.site, second.site)
            || self.has_lost_barriers && space == AddressSpace::Lds;
        match first.step != second.step {
            _ if first.lane == second.lane => Order::Kept,
            true if follows_hardware => Order::Kept,
            true if self.has_lost_fences => Order::Unknown,
            _ => race,
        }
    }

    fn is_constant(&self, touch: &Touch) -> bool {
        let analysis = self.pair.alias_analysis(touch.site);
        self.pair.code.before.memory_operands(touch.site).iter().any(|it| analysis.is_constant(it))
    }

    fn are_said_to_be_apart(&self, first: Site, second: Site) -> bool {
        let (code, analysis) = (&self.pair.code.before, self.pair.alias_analysis(first));
        let [ours, theirs] = [first, second].map(|site| code.memory_operands(site));
        code.function_index(first) == code.function_index(second)
            && ours.iter().any(|a| theirs.iter().any(|b| analysis.is_no_alias(a, b)))
    }

    /// Whether the two differ only in their constant offsets, which shows that a lane's are apart.
    fn have_one_base(&self, first: Site, second: Site) -> bool {
        let insts = [first, second].map(|site| self.pair.code.before.inst(site));
        let count = data_sources(insts[0]).start;
        let [ours, theirs] = insts.map(|inst| inst.srcs.iter().take(count).map(|it| it.operand));
        ours.eq(theirs)
    }

    /// Whether the first's wave made an atomic access after it, and then the second's wave made one.
    fn have_atomics_between(&self, first: &Touch, second: &Touch) -> bool {
        let next = |wave: WaveId, step: u32| {
            let steps = self.atomic_steps.get(&wave)?;
            steps.get(steps.partition_point(|&it| it <= step)).copied()
        };
        let acquired =
            next(first.wave, first.step).and_then(|released| next(second.wave, released));
        acquired.is_some_and(|step| step < second.step)
    }
}
