//! Where a store takes its data from.

use std::ops::Range;

use wavefold_isa::{Format, Inst};

/// The positions of the sources that a store takes its data from.
pub(crate) fn data_sources(inst: &Inst) -> Range<usize> {
    match inst.opcode.info().format {
        Format::Ds => 1..3,
        Format::Mubuf => 3..4,
        Format::Pseudo => 0..1,
        _ => 2..3,
    }
}
