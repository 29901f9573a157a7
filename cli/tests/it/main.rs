//! The `wavefold` binary, driven as a user drives it.

mod arguments;
mod assembly;
mod bad_input;
mod binaries;
mod folding;
mod llc;
mod manual;
mod outputs;
mod reports;
mod running;
mod stats;
mod support;
