//! What operations are compiled to.

use super::{Core, Entry};
use crate::state::ScalarId;

/// Runs the first of some steps, then the rest, until one leaves.
#[derive(Clone, Copy)]
pub(crate) struct StepFn(pub fn(&mut Core<'_>, &[Step]) -> Exit);

/// One piece of an instruction, with its operands resolved to positions in a wave's storage.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub run: StepFn,
    /// Rows or scalars, as `run` expects.
    pub src: [u32; 4],
    pub dst: u32,
    /// Where a carry, a compare's mask or SCC goes.
    pub flag: ScalarId,
    /// The lanes that take part.
    pub mask: ScalarId,
    /// The instruction that it belongs to.
    pub site: u32,
    /// A position in one of the code's side tables, or a jump's target.
    pub detail: u32,
    /// A number for `run`: an offset, a count, or `PackedControls`.
    pub immediate: u32,
}

impl Step {
    pub(crate) fn new(run: StepFn) -> Step {
        Step {
            run,
            src: [0; 4],
            dst: 0,
            flag: ScalarId::DISCARD,
            mask: ScalarId::EXEC,
            site: 0,
            detail: 0,
            immediate: 0,
        }
    }

    /// This step, and one that ends the run.
    pub(super) fn alone(self) -> [Step; 2] {
        [self, Step::new(StepFn(|_, _| Exit::WENT_ON))]
    }

    /// Runs this step by itself.
    pub(crate) fn run_alone(self, core: &mut Core<'_>) -> Exit {
        (self.run.0)(core, &self.alone())
    }
}

/// The site at which a run of steps stopped, and the entry to go on from. It is one word because
/// the compiler turns calls into jumps only for those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(u64);

impl Exit {
    /// As a target: the wave has ended.
    pub(crate) const END: u32 = u32::MAX;
    /// As a target: the wave waits at a barrier.
    pub(crate) const BARRIER: u32 = u32::MAX - 1;
    /// As a target: the wave lets the others of its work-group run first.
    pub(crate) const GIVE_WAY: u32 = u32::MAX - 2;
    /// As a target: the run stops, for the cause left in the core.
    pub(crate) const FAULT: u32 = u32::MAX - 3;
    /// The end of steps that belong to no instruction.
    pub(crate) const ENDED: Exit = Exit::new(0, Exit::END);
    /// A step that was run by itself did not leave.
    pub(crate) const WENT_ON: Exit = Exit::new(0, u32::MAX - 4);

    pub(crate) const fn new(from: u32, to: u32) -> Exit {
        Exit((from as u64) << 32 | to as u64)
    }

    pub(crate) const fn from(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(crate) const fn to(self) -> u32 {
        self.0 as u32
    }

    /// The instructions of a run that began at `entry` and ended here.
    pub(crate) fn instructions_since(self, entry: Entry) -> u64 {
        self.from().wrapping_add(1).wrapping_sub(entry.site).into()
    }
}

/// What follows a step.
#[derive(Clone, Copy)]
pub(crate) enum Flow {
    Next,
    Leave(Exit),
    /// Another function takes this step over for a wave that runs alone.
    Divert(StepFn),
    /// Another function takes this step over for the wave at this position of the gang. It keeps
    /// rare cases out of the common path.
    DivertFrom(usize, StepFn),
}
