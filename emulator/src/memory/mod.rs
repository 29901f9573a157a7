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
pub(crate) use format::Components;
pub(crate) use map::{AddressMap, Region, RegionName, address};
pub(crate) use stack::Stack;
pub(crate) use transpose::transposed;
use wavefold_isa::{MemoryOp, Target};
pub(crate) use wide::lds_pair_step;

use crate::host::{Action, Level};
use crate::machine::{Registers, RowId, ScalarId};
use crate::steps::StepFn;

/// How each lane's address is made. `Transfer::offset` is added to all of them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Addressing {
    /// A 64-bit address in two rows. A flat one may also point into LDS or scratch.
    Pointer {
        rows: RowId,
        flat: bool,
    },
    /// A 64-bit scalar base and an unsigned 32-bit offset.
    Based {
        base: ScalarId,
        offsets: RowId,
    },
    /// With `limited`, accesses from the address in M0 on are out of range.
    Lds {
        offsets: RowId,
        limited: bool,
    },
    Private {
        offsets: RowId,
    },
    Buffer {
        descriptor: ScalarId,
        base_offset: ScalarId,
        index: Option<RowId>,
        offsets: RowId,
        format: Option<Components>,
    },
}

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

/// One access by each active lane, between memory and whole rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub addressing: Addressing,
    pub offset: i32,
    pub operation: MemoryOp,
    /// 1, 2, 4, 8, 12 or 16. Less than a dword is zero-extended.
    pub bytes: u32,
    /// What is stored, or an atomic's operands: for a compare and swap, the new value first.
    pub data: [RowId; 2],
    /// Where a load, or an atomic that returns, puts its result.
    pub result: Option<RowId>,
    pub target: Target,
}

impl Transfer {
    fn format(&self) -> Option<Components> {
        match self.addressing {
            Addressing::Buffer { format, .. } => format,
            _ => None,
        }
    }

    /// The step for this transfer. One that is `observable` shows every access.
    pub(crate) fn step(&self, level: Level, observable: bool) -> StepFn {
        match self.operation {
            _ if self.format().is_some() => by_lane::ByLane::plain(),
            MemoryOp::Load if !observable => wide::step::<false>(self, level),
            MemoryOp::Store if !observable => wide::step::<true>(self, level),
            _ => by_lane::ByLane::plain(),
        }
    }
}
