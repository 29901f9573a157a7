//! One wave.

use wavefold_isa::Reg;
use wavefold_program::Mode;

use super::polls::{Polls, Wait};
use super::registers::Registers;
use super::stack::Stack;
use crate::ids::WaveId;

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
    pub polls: Polls,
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
