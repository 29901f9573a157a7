//! Proofs about AMD GCN and CDNA machine code.
//!
//! A [`Prover`] follows two functions through all their paths, and proves that the second does what
//! the first does. Values are [`Terms`] in a normal form, so that most equal values are one [`Term`].
//! A [`Merger`] and [`solve`] settle the rest with a SAT solver, under a [`Budget`].

mod comparison;
mod diagram;
mod dword;
mod execution;
mod flow;
mod invariants;
mod normal;
mod problem;
mod proof;
mod solver;
mod term;
mod trace;
mod wave;

pub use problem::{
    Conventions, Exit, Given, Input, Lanes, Launch, Machine, Obstacle, Quantity, Seen, Side,
    Source, Witness,
};
pub use proof::{Outcome, Prover};
pub use solver::{Answer, Application, Budget, Merger, Model, solve};
pub use term::{Head, KnownBits, Term, Terms};
