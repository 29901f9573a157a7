//! Values that nothing wrote, followed bit by bit to where they matter.

use rustc_hash::{FxHashMap, FxHashSet};
use wavefold_emulator::{Decision, Executable, MarkedUse, Marking, Shadow, Site, WaveView};
use wavefold_isa::Reg;
use wavefold_program::analysis::reads;
use wavefold_semantics::{Bits, Freedom, Interpreter, Opaque, Primitive, Tracked, Tracker};

use crate::rule::{Kind, Rule};

const fn rule(name: &'static str, summary: &'static str) -> Rule {
    let source = "LLVM's AMDGPUUsage.rst, \"Initial Kernel Execution State\"";
    Rule::new(name, Kind::Uninitialised, source, summary)
}

pub(super) static RESULT: Rule =
    rule("uninitialised-result", "a value that nothing wrote is stored");
pub(super) static ADDRESS: Rule =
    rule("uninitialised-address", "a value that nothing wrote decides an address");
pub(super) static BRANCH: Rule =
    rule("uninitialised-branch", "a value that nothing wrote decides what runs");

/// Tracks uninitialised bits, and with them the instruction that first read them.
#[derive(Default)]
pub(super) struct Origins {
    /// The instruction that is running.
    pub site: u32,
    /// For each mark from 1, its bits and their origin.
    marks: Vec<(u32, u32)>,
    numbers: FxHashMap<(u32, u32), u32>,
    /// The origin of the last marked value that was read.
    last: Option<u32>,
}

impl Origins {
    fn mark(&mut self, bits: u32, origin: u32) -> u32 {
        *self.numbers.entry((bits, origin)).or_insert_with(|| {
            self.marks.push((bits, origin));
            self.marks.len() as u32
        })
    }

    fn apply(
        operands: &[(Tracked, u32)],
        operation: impl FnOnce(&mut Tracker, &[Tracked]) -> Tracked,
    ) -> (Tracked, u32) {
        let values: smallvec::SmallVec<[_; 5]> = operands.iter().map(|it| it.0).collect();
        let origin = operands.iter().find(|it| it.0.unspecified != 0).map_or(0, |it| it.1);
        (operation(&mut Tracker::Uninitialised, &values), origin)
    }
}

impl Interpreter for Origins {
    type Value = (Tracked, u32);

    fn constant(&mut self, bits: Bits) -> Self::Value {
        (Tracker::Uninitialised.constant(bits), 0)
    }

    fn primitive(&mut self, which: Primitive, width: u32, operands: &[Self::Value]) -> Self::Value {
        Origins::apply(operands, |tracker, values| tracker.primitive(which, width, values))
    }

    fn opaque(&mut self, which: Opaque, width: u32, operands: &[Self::Value]) -> Self::Value {
        Origins::apply(operands, |tracker, values| tracker.opaque(which, width, values))
    }
}

impl Marking for Origins {
    fn marked(&mut self, bits: Bits, mark: u32) -> Self::Value {
        let (unwritten, origin) = self.marks[mark as usize - 1];
        self.last = Some(origin);
        (Tracker::Uninitialised.marked(bits, unwritten), origin)
    }

    fn mark_of(&mut self, (value, origin): Self::Value) -> u32 {
        match Tracker::Uninitialised.mark_of(value) {
            0 => 0,
            bits => self.mark(bits, origin),
        }
    }

    fn undefined(&mut self, width: u32) -> u32 {
        self.mark(Tracker::Uninitialised.undefined(width), self.site)
    }

    fn marks(&self, freedom: Freedom) -> bool {
        Tracker::Uninitialised.marks(freedom)
    }

    fn marks_nans(&self) -> bool {
        false
    }
}

/// The first use of each value that nothing wrote.
pub(super) struct Uninitialised<'a> {
    pub shadow: Shadow<'a, Origins>,
    /// How many of the shadow's uses have been looked at.
    seen: usize,
    origins: FxHashSet<u32>,
    /// Each with the instruction that first read the value.
    pub uses: Vec<(&'static Rule, Site, MarkedUse)>,
}

impl<'a> Uninitialised<'a> {
    pub fn new(executable: &'a Executable<'a>) -> Self {
        let shadow = Shadow::of_kernel(executable, Origins::default());
        Uninitialised { shadow, seen: 0, origins: FxHashSet::default(), uses: Vec::new() }
    }

    /// Takes the uses that the instruction which has just run made.
    pub fn collect(
        &mut self,
        executable: &Executable<'_>,
        target: wavefold_isa::Target,
        wave: &WaveView<'_>,
    ) {
        while let Some(&used) = self.shadow.uses().get(self.seen) {
            self.seen += 1;
            let registers =
                reads(executable.inst(used.site), target).filter_map(|it| it.location.reg());
            let lane = used.lanes.trailing_zeros() as usize;
            let mut marks =
                registers.flat_map(Reg::each_dword).filter_map(|reg| self.shadow.marks(reg, wave));
            let mark = marks.find_map(|marks| marks[lane].checked_sub(1));
            let Origins { marks, last, .. } = &self.shadow.marking;
            let origin = mark.map(|it| marks[it as usize].1).or(*last).unwrap_or(used.site.index);
            let rule = match used.decision {
                Decision::Stored => &RESULT,
                Decision::Address => &ADDRESS,
                Decision::Control => &BRANCH,
            };
            if self.origins.insert(origin) {
                self.uses.push((rule, Site { index: origin }, used));
            }
        }
    }
}
