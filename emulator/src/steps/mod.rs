//! The steps of control, and those that run formulas over a wave.

pub(crate) mod control;
mod lanewise;
mod scalar;
pub(crate) mod unspecified;
mod variants;

pub(crate) use lanewise::{ByLane, InOtherMode, PackedControls, is_plain};
pub(crate) use variants::Variants;
