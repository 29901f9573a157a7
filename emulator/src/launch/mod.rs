//! Launches: the grid and the arguments, and why they may not fit a kernel.

mod description;
mod error;

pub use description::{Launch, Value};
pub(crate) use error::{FIRST_BUFFER, MOST_REGISTER_BYTES};
pub use error::{Given, LaunchError, ShapeError};
