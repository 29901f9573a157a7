//! How many registers are live along the code.

use wavefold_isa::{BlockId, RegFile};

use super::access::writes;
use super::liveness::Liveness;
use super::register_tree::Pressure;
use crate::{Function, Place};

/// The pressure at each instruction: the greater of that before it and that just after its writes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PressureProfile {
    /// One entry for each of [`Function::insts`].
    pub along: Vec<Pressure>,
    /// The greatest count of each file.
    pub peak: Pressure,
    /// The position in `along` of each block's first instruction.
    block_starts: Vec<usize>,
}

impl PressureProfile {
    /// The profile of a function.
    pub fn new(function: &Function, liveness: &Liveness) -> PressureProfile {
        let (mut along, mut block_starts) = (Vec::new(), Vec::new());
        for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
            let start = along.len();
            block_starts.push(start);
            let mut live = liveness.live_out(id).clone();
            for inst in block.insts.iter().rev() {
                // A result that nothing reads still takes a register.
                writes(inst).for_each(|write| live.set(write.location, true));
                let after = live.pressure();
                live.step_back(inst, liveness.target);
                along.push(after.combine(live.pressure(), u32::max));
            }
            along[start..].reverse();
        }
        let peak = along.iter().copied().fold(Pressure::default(), |a, b| a.combine(b, u32::max));
        PressureProfile { along, peak, block_starts }
    }

    /// The first instruction at which a file reaches its peak, unless that is zero.
    pub fn peak_place(&self, file: RegFile) -> Option<Place> {
        let peak = Some(self.peak.of(file)).filter(|&peak| peak > 0)?;
        let position = self.along.iter().position(|pressure| pressure.of(file) == peak)?;
        let block = self.block_starts.partition_point(|&start| start <= position) - 1;
        Some(Place {
            block: BlockId(block as u32),
            index: (position - self.block_starts[block]) as u32,
        })
    }
}
