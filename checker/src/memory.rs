//! The memory of a trial: every address holds a seeded value, and writes are kept apart.

mod bounds;
mod initial;
mod trial;

pub(crate) use self::bounds::{Bounds, Footprint, Stray};
pub(crate) use self::initial::{CalleeWrites, Initial};
pub(crate) use self::trial::{Change, TrialMemory};
