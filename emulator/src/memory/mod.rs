//! Loads, stores and atomics.
//!
//! A transfer first tries `wide`, which serves a whole wave from one buffer with vector
//! instructions. Whatever that cannot do, `by_lane` does or reports.

mod by_lane;
mod coherence;
mod layout;
mod map;
pub(crate) mod scalar;
mod stack;
mod wide;

pub(crate) use coherence::{Fence, Poll};
pub(crate) use map::{AddressMap, Region, RegionName, address};
pub(crate) use stack::Stack;
use wavefold_isa::MemoryOp;
use wavefold_semantics::memory::Descriptor;
pub(crate) use wide::lds_pair_step;

use crate::host::{Action, Level};
use crate::machine::{Registers, RowId, ScalarId};
use crate::steps::StepFn;

type Addressing = wavefold_semantics::Addressing<RowId, ScalarId>;
pub(crate) type Transfer = wavefold_semantics::Transfer<RowId, ScalarId>;

#[inline(always)]
fn descriptor_at(registers: &Registers, at: ScalarId) -> Descriptor {
    Descriptor(bytemuck::pod_read_unaligned(bytemuck::cast_slice(registers.scalars(at, 4))))
}

/// The step for a transfer. One that is `observable` shows every access.
pub(crate) fn step(transfer: &Transfer, level: Level, observable: bool) -> StepFn {
    match transfer.operation {
        _ if transfer.format().is_some() => by_lane::ByLane::plain(),
        MemoryOp::Load if !observable => wide::step::<false>(transfer, level),
        MemoryOp::Store if !observable => wide::step::<true>(transfer, level),
        _ => by_lane::ByLane::plain(),
    }
}
