//! What a run leaves behind.

use std::collections::BTreeMap;

use wavefold_emulator::{Cause, Lanes, RunError, Site, WaveId};
use wavefold_isa::Reg;

use crate::code::Code;
use crate::memory::{CalleeWrites, Change, Footprint, Stray};
use crate::report::{StopReason, Stopped};
use crate::results::Slot;
use crate::side::{Both, Which};
use crate::word::{Lines, Word, Written};

/// The results of a run that finished.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    /// The results in registers, and their values, which are zero in the lanes inactive on entry.
    pub slots: Vec<Slot>,
    pub registers: Vec<Lanes>,
    /// The lanes active on entry.
    pub lanes: u64,
    /// EXEC and MODE, if it left them to other code.
    pub exec_and_mode: Option<(u64, u32)>,
    /// The registers that it should have preserved, each with the lanes in which it did not.
    pub clobbered: Vec<(Reg, u64)>,
    /// The words written.
    pub memory: Lines<Written>,
    /// The calls to functions that the program does not define, in order.
    pub calls: Vec<Call>,
    pub callees: CalleeWrites,
    /// The bytes touched, if they were recorded.
    pub footprint: Option<Footprint>,
    /// The first access out of bounds.
    pub stray: Option<Stray>,
    /// An access past the LDS that the kernel declares. A launch might add more.
    pub beyond_lds: Option<Stray>,
    pub instructions: u64,
    pub has_touched_memory: bool,
    pub has_read_unwritten_lds: bool,
}

impl Outcome {
    pub fn has_results(&self) -> bool {
        !self.registers.is_empty() || !self.memory.is_empty() || !self.calls.is_empty()
    }
}

/// What a call hands to a function that the program does not define, or what a marker names.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub site: Site,
    pub wave: WaveId,
    pub callee: u64,
    pub registers: Vec<Reg>,
    /// A number for the callee, EXEC, and then the registers.
    pub dwords: Vec<Lanes>,
    /// The arguments on the stack, by their offset from the stack pointer.
    pub stack: BTreeMap<u32, Lanes>,
    /// The words of memory that have changed since the last call, in order.
    pub memory: Vec<(Word, Change)>,
}

impl Call {
    /// The position in `dwords` of the number for the callee, which is never zero.
    pub const CALLEE: usize = 0;

    /// The register at this position in `dwords`.
    pub fn register(&self, dword: usize) -> Option<Reg> {
        self.registers.get(dword.checked_sub(1)?).copied()
    }

    pub fn change(&self, word: Word) -> Option<Change> {
        Some(self.memory[self.memory.binary_search_by_key(&word, |it| it.0).ok()?].1)
    }
}

/// Why a run has no outcome.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub reason: StopReason,
    pub place: Option<(Site, WaveId)>,
}

impl Stop {
    pub fn is(&self, cause: &Cause) -> bool {
        matches!(&self.reason, StopReason::Fault(own) if own == cause)
    }

    pub fn is_unmodelled(&self) -> bool {
        matches!(self.reason, StopReason::Fault(Cause::Unmodelled(_)))
    }

    /// The instruction to blame, if there is one.
    pub fn site(&self, code: &Code) -> Option<Site> {
        let (site, _) = self.place.filter(|_| !self.reason.is_out_of_fuel())?;
        ((site.index as usize) < code.insts.len()).then_some(site)
    }

    pub fn reported(&self, code: &Both<Code>, side: Which) -> Box<Stopped> {
        let instruction = self.site(&code[side]).map(|site| code[side].listed(site));
        Box::new(Stopped { side, reason: self.reason.clone(), instruction })
    }
}

impl From<Stray> for Stop {
    fn from(Stray { reason, site, wave }: Stray) -> Stop {
        Stop { reason, place: Some((site, wave)) }
    }
}

impl From<RunError> for Stop {
    fn from(error: RunError) -> Stop {
        let (reason, place) = match error {
            RunError::Fault(fault) | RunError::Unmodelled(fault) => {
                (StopReason::Fault(fault.cause), Some((fault.site, fault.wave)))
            }
            RunError::Launch(error) => (StopReason::DoesNotStart(error), None),
            other => (StopReason::Fault(Cause::Unmodelled(other.to_string())), None),
        };
        Stop { reason, place }
    }
}
