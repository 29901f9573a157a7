//! Hunting miscompiles: generated functions go through a transformation, and each result is checked.
//!
//! A [`Campaign`] reduces every failure to a few instructions and reports each kind once, as a
//! [`Finding`]. [`reduce`] does the same for a function that is already known to fail.

mod campaign;
mod finding;
mod harness;
mod mir_harness;
mod outcome;
mod reduction;
mod tally;
mod through_llc;
mod transform;
mod triage;

pub use campaign::{Campaign, Event, InvalidShard, Shard};
pub use finding::{Finding, FindingKind};
pub use reduction::reduce;
pub use tally::Tally;
pub use through_llc::{Stage, ThroughLlc};
pub use transform::{LlcPasses, Transform, TransformError};
