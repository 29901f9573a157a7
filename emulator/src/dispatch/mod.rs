//! What the hardware makes of a launch.

mod arguments;
mod entry;
mod presets;

pub(crate) use arguments::Dispatch;
pub(crate) use entry::WaveStarter;
pub use presets::Preset;
