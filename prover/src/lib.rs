//! Proofs about AMD GCN and CDNA machine code.
//!
//! Values are [`Terms`] in a normal form, so that most equal values are one [`Term`].
//! A [`Merger`] and [`solve`] settle the rest with a SAT solver, under a [`Budget`].

mod normal;
mod solver;
mod term;

pub use solver::{Answer, Application, Budget, Merger, Model, solve};
pub use term::{Head, KnownBits, Term, Terms};
