//! Launches: the grid and the arguments, and what the hardware makes of them.

mod arguments;
mod description;
mod entry;
mod error;
mod frame;
mod presets;

pub(crate) use arguments::Dispatch;
pub use description::{Launch, Value};
pub(crate) use entry::WaveStarter;
pub use error::{Given, LaunchError, ShapeError};
pub(crate) use frame::StackSetup;
pub use presets::Preset;
