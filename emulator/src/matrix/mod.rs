//! Matrix products (MFMA): `D = A × B + C`, spread over the lanes of a wave. EXEC is ignored.
//!
//! `product`, `element` and `sum` define them. The other modules are the steps that run them.

mod double;
mod element;
mod factors;
mod product;
mod single;
mod sum;
mod tile;

pub(crate) use factors::Item;
pub(crate) use product::{DoubleProduct, Product};

use crate::host::{Action, Level};
use crate::steps::{Step, StepFn};

impl Product {
    /// The step for product `detail`. Its sources are the first rows of A, B and C, and the row of
    /// the indices or of A's scales. Its immediate is the row of B's scales.
    pub(crate) fn step(&self, level: Level) -> StepFn {
        match self.size {
            4 => single::Multiply::<4, false>::at(level),
            _ if self.first_index_bit.is_some() => single::Multiply::<16, true>::at(level),
            _ => single::Multiply::<16, false>::at(level),
        }
    }
}

impl DoubleProduct {
    /// The step. Its sources are the first rows of A, B and C.
    pub(crate) fn step(self, level: Level) -> Step {
        let run = match self.size {
            4 => double::Multiply::<4>::at(level),
            _ => double::Multiply::<16>::at(level),
        };
        Step { immediate: self.neg.into(), detail: self.abs.into(), ..Step::new(run) }
    }
}
