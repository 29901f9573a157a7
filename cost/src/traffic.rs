//! What one memory access moves, and how long it holds the path to its memory.

use serde::Serialize;
use wavefold_program::AddressSpace;

use crate::parameters::{LDS_BANK_BYTES, Parameters, VECTOR_BYTES_PER_CYCLE};
use wavefold_emulator::{Access, AccessKind};

/// The bytes that active lanes moved to and from one kind of memory. An atomic counts as both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bytes {
    /// Bytes loaded.
    pub read: u64,
    /// Bytes stored.
    pub written: u64,
}

/// The memory traffic of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Traffic {
    /// Vector accesses to device memory.
    pub global: Bytes,
    /// Scalar accesses, kernel arguments among them.
    pub scalar: Bytes,
    /// Accesses to the stack.
    pub scratch: Bytes,
    /// Accesses to the local data share.
    pub lds: Bytes,
    /// The cache lines that global accesses touched, counted once for each instruction.
    pub global_lines: u64,
    /// The cycles for which the LDS banks were busy.
    pub lds_cycles: u64,
    /// Those of them that bank conflicts added.
    pub lds_conflict_cycles: u64,
}

impl Traffic {
    /// Counts an access, and gives the cycles for which it holds its path.
    pub(crate) fn record(&mut self, access: &Access<'_>, unit: Parameters) -> u32 {
        let touched =
            Touched { lanes: access.lanes, addresses: access.addresses, bytes: access.bytes };
        let moved = access.lanes.count_ones() * access.bytes;
        let (bytes, cycles) = match access.space {
            _ if access.scalar => (&mut self.scalar, 0),
            AddressSpace::Lds => {
                let (cycles, fewest) = bank_cycles(&touched, access.kind, unit.target.lds_banks());
                self.lds_cycles += u64::from(cycles);
                self.lds_conflict_cycles += u64::from(cycles - fewest);
                (&mut self.lds, cycles)
            }
            // Scratch is interleaved by dword, so lanes at one offset lie side by side.
            AddressSpace::Private => (&mut self.scratch, moved.div_ceil(VECTOR_BYTES_PER_CYCLE)),
            _ => {
                let lines = lines(&touched, unit.cache_line);
                self.global_lines += u64::from(lines);
                (&mut self.global, lines * unit.cache_line / VECTOR_BYTES_PER_CYCLE)
            }
        };
        if access.kind != AccessKind::Store {
            bytes.read += u64::from(moved);
        }
        if access.kind != AccessKind::Load {
            bytes.written += u64::from(moved);
        }
        cycles
    }
}

/// The bytes that each active lane touches.
struct Touched<'a> {
    lanes: u64,
    addresses: &'a [u64; 64],
    bytes: u32,
}

type Pieces = smallvec::SmallVec<[u64; 128]>;

/// The pieces of `size` bytes that the active lanes among `lanes` touch, with repeats, sorted.
fn pieces(access: &Touched<'_>, lanes: std::ops::Range<usize>, size: u32) -> Pieces {
    let (shift, mut pieces) = (size.trailing_zeros(), Pieces::new());
    for lane in lanes.filter(|lane| access.lanes >> lane & 1 != 0) {
        let first = access.addresses[lane];
        let last = first.saturating_add(access.bytes.saturating_sub(1).into());
        pieces.extend(first >> shift..=last >> shift);
    }
    pieces.sort_unstable();
    pieces
}

fn lines(access: &Touched<'_>, line: u32) -> u32 {
    let mut lines = pieces(access, 0..64, line);
    lines.dedup();
    lines.len() as u32
}

/// The cycles that the banks take, and the fewest that they could.
///
/// Each cycle serves as many neighbouring lanes as fill the banks. Lanes that want different words
/// of one bank take turns, and so do atomics on one word.
fn bank_cycles(access: &Touched<'_>, kind: AccessKind, banks: u32) -> (u32, u32) {
    let words = access.bytes.div_ceil(LDS_BANK_BYTES).next_power_of_two();
    let together = (banks / words).max(1) as usize;
    let (mut cycles, mut fewest) = (0, 0);
    for first in (0..64).step_by(together) {
        let mut words = pieces(access, first..first + together, LDS_BANK_BYTES);
        if kind != AccessKind::Atomic {
            words.dedup();
        }
        let mut turns = [0; 64];
        words.iter().for_each(|word| turns[(word % u64::from(banks)) as usize] += 1);
        cycles += turns.into_iter().max().unwrap_or(0);
        fewest += u32::from(!words.is_empty());
    }
    (cycles, fewest)
}

#[cfg(test)]
mod tests {
    use wavefold_isa::Target;

    use super::*;

    fn strided(stride: u64) -> [u64; 64] {
        std::array::from_fn(|lane| 4096 + stride * lane as u64)
    }

    /// The manuals give the two ends: "as little as two cycles", and as many as 64.
    #[test]
    fn lanes_that_share_a_bank_take_turns() {
        let cycles = |kind, bytes, stride, target: Target| {
            let touched = Touched { lanes: u64::MAX, addresses: &strided(stride), bytes };
            let (cycles, fewest) = bank_cycles(&touched, kind, target.lds_banks());
            (cycles, cycles - fewest)
        };
        let loads =
            [0, 4, 8, 128, 132].map(|stride| cycles(AccessKind::Load, 4, stride, Target::Gfx942));
        assert_eq!(loads, [(2, 0), (2, 0), (4, 2), (64, 62), (2, 0)]);
        assert_eq!(cycles(AccessKind::Load, 16, 16, Target::Gfx942), (8, 0));
        assert_eq!(cycles(AccessKind::Atomic, 4, 0, Target::Gfx942), (64, 62));
        assert_eq!(cycles(AccessKind::Load, 4, 128, Target::Gfx950), (32, 31));
    }

    #[test]
    fn neighbouring_lanes_share_cache_lines() {
        let lines = |stride, target| {
            let touched = Touched { lanes: u64::MAX, addresses: &strided(stride), bytes: 4 };
            lines(&touched, Parameters::of(target).cache_line)
        };
        assert_eq!([0, 4, 64, 4096].map(|stride| lines(stride, Target::Gfx900)), [1, 4, 64, 64]);
        assert_eq!([0, 4, 64, 4096].map(|stride| lines(stride, Target::Gfx942)), [1, 2, 32, 64]);
    }
}
