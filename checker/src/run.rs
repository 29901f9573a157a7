//! Runs one side on one input, and collects its results.

mod addressing;
mod monitor;
mod outcome;
mod runner;
mod tap;
mod trial;
mod writer;

pub(crate) use self::outcome::{Call, Outcome, Stop};
pub(crate) use self::runner::Runner;
pub(crate) use self::tap::Tap;
pub(crate) use self::trial::{FILL_WORDS, FootprintUse, Run, Trial};
pub(crate) use self::writer::{Writer, last_writer};
