//! The state that steps work on.
// Waves move between lists far more often than they are made.
#![allow(clippy::vec_box)]

mod code;
mod draws;
mod polls;
mod registers;
mod schedule;

pub(crate) use code::{Code, Entry};
pub use draws::Draw;
pub(crate) use draws::Draws;
pub(crate) use polls::Wait;
pub(crate) use registers::{Registers, each_lane};
pub(crate) use schedule::{LARGEST_GANG, Scheduler, Stop, Suspended};
use wavefold_isa::Reg;
use wavefold_program::Mode;
pub(crate) use wavefold_semantics::{Location, RowId, ScalarId};

use crate::memory::{AddressMap, Stack};
use crate::steps::{Exit, Flow, Step};
use crate::{Cause, Memory, Observer, Site, WaveId, WaveView};

/// One wave.
#[derive(Default)]
pub(crate) struct Wave {
    pub registers: Registers,
    pub mode: Mode,
    pub id: WaveId,
    pub stack: Stack,
    /// The calls in MIR that have not returned.
    pub calls: Vec<Call>,
    /// The entry that it goes on from.
    pub resume: u32,
    /// The site of the last instruction that it ran; out of range if there was none.
    pub last_site: u32,
    pub polls: polls::Polls,
    /// Its gang waits for memory to change, and gives way at its next branch.
    pub wait: Option<Wait>,
}

/// A call in MIR. Before registers are allocated and frames laid out, the callee has no code that
/// saves the caller's registers, so the call does it.
pub(crate) struct Call {
    pub callee: u32,
    pub resume: u32,
    pub saved: Registers,
    pub results: Vec<Reg>,
}

/// Runs `act` on a gang's leader, then on its followers, until it fails. Gives the position there.
#[inline(always)]
pub(crate) fn each_wave<E>(
    leader: &mut Wave,
    followers: &mut [Box<Wave>],
    mut act: impl FnMut(&mut Wave) -> Result<(), E>,
) -> Result<(), (usize, E)> {
    let (size, count) = (leader.registers.size(), followers.len());
    let (mut wave, mut rest) = (leader, followers.iter_mut());
    loop {
        // This lets the compiler check a step's positions once for the whole gang.
        assert!(wave.registers.size() == size);
        act(wave).map_err(|error| (count - rest.len(), error))?;
        match rest.next() {
            Some(next) => wave = next,
            None => return Ok(()),
        }
    }
}

/// What a step can reach: the running waves, their work-group, and the launch.
pub(crate) struct Core<'a> {
    /// The leader of the gang, and all that most steps need to know of.
    pub wave: Box<Wave>,
    /// The other waves that are running the same steps.
    pub followers: Vec<Box<Wave>>,
    /// The waves that have left the gang since the scheduler last looked, and where they went.
    pub parted: Vec<(Box<Wave>, Exit)>,
    pub code: &'a Code,
    pub lds: Vec<u8>,
    /// How many barriers the work-group has passed.
    pub epoch: u32,
    pub map: &'a AddressMap<'a>,
    /// In a trial, all memory that is not in `map` or on the stack.
    pub memory: Option<&'a mut dyn Memory>,
    pub observer: Option<&'a mut dyn Observer>,
    /// The instruction whose end the observer has yet to see.
    pub unfinished: Option<Site>,
    /// Whether each site has run; empty if nobody asks.
    pub covered: &'a mut [bool],
    pub draws: Option<Draws>,
    /// The lanes that a vectorized step left for the one that takes over.
    pub nan_lanes: u64,
    /// Room for a matrix step to unpack its factors.
    pub factors: Vec<crate::matrix::Item>,
    /// How many lanes of ALU instructions have been worked out one at a time.
    pub single_lanes: u64,
    /// How often the clock has been read.
    pub clock: u64,
    /// Why the last step left for `Exit::FAULT`.
    pub cause: Option<Cause>,
}

impl<'a> Core<'a> {
    pub(crate) fn new(code: &'a Code, map: &'a AddressMap<'a>) -> Core<'a> {
        Core {
            wave: Box::default(),
            followers: Vec::new(),
            parted: Vec::new(),
            code,
            lds: Vec::new(),
            epoch: 0,
            map,
            memory: None,
            observer: None,
            unfinished: None,
            covered: &mut [],
            draws: None,
            nan_lanes: 0,
            factors: Vec::new(),
            single_lanes: 0,
            clock: 0,
            cause: None,
        }
    }

    /// The waves of the gang.
    #[inline(always)]
    pub(crate) fn waves(&mut self) -> impl Iterator<Item = &mut Wave> {
        std::iter::once(&mut self.wave).chain(&mut self.followers).map(|wave| &mut **wave)
    }

    /// Stops the run at this step.
    #[cold]
    pub(crate) fn fault(&mut self, step: &Step, cause: Cause) -> Flow {
        self.cause = Some(cause);
        Flow::Leave(Exit::new(step.site, Exit::FAULT))
    }

    /// Shows the observer the end of the instruction that it last saw begin.
    pub(crate) fn finish_observing(&mut self) {
        if let (Some(site), Some(observer)) = (self.unfinished.take(), &mut self.observer) {
            observer.after(site, &WaveView::new(self.code, &self.wave, site));
        }
    }
}
