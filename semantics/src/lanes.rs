//! Which lane each lane reads, where an instruction fixes that.

use wavefold_isa::DppControl;

/// A fixed way of moving data between lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LanePattern {
    /// DPP.
    Dpp(DppControl),
    /// `ds_swizzle_b32`, with its offset field.
    Swizzle(u16),
    /// The lane whose number differs in these bits.
    Xor(u8),
}

impl LanePattern {
    /// The lane that `lane` reads, if there is one.
    pub fn source(self, lane: usize) -> Option<usize> {
        match self {
            LanePattern::Dpp(control) => dpp_source(control, lane).flatten(),
            LanePattern::Swizzle(pattern) => Some(swizzled(pattern.into(), lane)),
            LanePattern::Xor(bits) => Some(lane ^ usize::from(bits % 64)),
        }
    }
}

/// `None` if the control is not modelled.
pub(crate) fn dpp_source(control: DppControl, lane: usize) -> Option<Option<usize>> {
    let (row, place) = (lane & !15, lane & 15);
    Some(match control {
        DppControl::QuadPerm(picks) => Some(lane & !3 | usize::from(picks >> (2 * (lane & 3)) & 3)),
        DppControl::RowShl(by) => {
            Some(place + usize::from(by)).filter(|&from| from < 16).map(|from| row + from)
        }
        DppControl::RowShr(by) => place.checked_sub(by.into()).map(|from| row + from),
        DppControl::RowRor(by) => Some(row + place.wrapping_sub(by.into()) % 16),
        DppControl::WaveShl => Some(lane + 1).filter(|&from| from < 64),
        DppControl::WaveRol => Some((lane + 1) % 64),
        DppControl::WaveShr => lane.checked_sub(1),
        DppControl::WaveRor => Some((lane + 63) % 64),
        DppControl::RowMirror => Some(lane ^ 15),
        DppControl::RowHalfMirror => Some(lane ^ 7),
        DppControl::RowBcast15 => row.checked_sub(1),
        DppControl::RowBcast31 => (lane >= 32).then_some(31),
        DppControl::RowNewBcast(from) => Some(row + usize::from(from & 15)),
        _ => return None,
    })
}

fn swizzled(pattern: usize, lane: usize) -> usize {
    let (mask, within) = (pattern & 31, lane & 31);
    let source = match pattern {
        0xe000.. => {
            usize::from((within as u8).reverse_bits() >> 3) >> mask.count_ones() | within & mask
        }
        0xc000.. => {
            let by = pattern >> 5 & 31;
            let rotated = if pattern & 0x400 == 0 { within + by } else { within + 32 - by };
            within & mask | rotated & !mask
        }
        0x8000.. => within & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (within & mask | pattern >> 5) ^ pattern >> 10,
    };
    lane & 32 | source & 31
}
