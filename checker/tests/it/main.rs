//! The checker through its public interface.

mod fuzz;
mod generate;
mod launch;
