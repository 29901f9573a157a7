//! Tests of the prover.

mod circuits;
mod code;
mod normal_form;
mod questions;
mod random;
mod soundness;
