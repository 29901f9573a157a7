//! Loads, stores and atomics.
//!
//! A transfer first tries `wide`, which serves a whole wave from one buffer with vector
//! instructions. Whatever that cannot do, `by_lane` does or reports.

mod atomic;
mod by_lane;
mod coherence;
mod descriptor;
mod format;
mod layout;
mod map;
pub(crate) mod scalar;
mod stack;
mod transpose;
mod wide;

pub(crate) use coherence::{Fence, Poll};
pub(crate) use descriptor::Descriptor;
pub(crate) use map::{AddressMap, Region, RegionName, address};
pub(crate) use stack::Stack;
pub(crate) use transpose::transposed;
use wavefold_isa::MemoryOp;
pub(crate) use wide::lds_pair_step;

use crate::host::{Action, Level};
use crate::machine::{Registers, RowId, ScalarId};
use crate::steps::StepFn;

type Addressing = wavefold_semantics::Addressing<RowId, ScalarId>;
pub(crate) type Transfer = wavefold_semantics::Transfer<RowId, ScalarId>;

impl Descriptor {
    #[inline(always)]
    fn read(registers: &Registers, at: ScalarId) -> Descriptor {
        Descriptor(bytemuck::pod_read_unaligned(bytemuck::cast_slice(registers.scalars(at, 4))))
    }
}

/// Where M0 ends LDS on a target that limits it so, unless that is beyond any LDS.
#[inline(always)]
fn lds_limit(m0: u32) -> Option<u32> {
    (m0 & 0x1_0000 == 0).then_some(m0 & 0xffff)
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
