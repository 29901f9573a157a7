//! Seeded values for what is free, which favour the edges of integers and floats.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use wavefold_semantics::Bits;
use wavefold_semantics::number::FloatFormat;

use super::model::Model;
use crate::term::{Cone, Head, Term, Terms};

/// How many are tried before the SAT solver is asked.
pub(super) const SAMPLES: usize = 32;

fn seeded(key: impl Hash) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one(key))
}

/// The generator for a free term. It is the same for an unknown function on equal operands.
fn generator(head: Head, term: Term, operands: &[Bits], sample: usize) -> Rng {
    match head {
        Head::Unknown(name) => seeded((sample, name, operands)),
        _ => seeded((sample, term)),
    }
}

/// Bits that no other free term is likely to have.
pub(super) fn arbitrary(cone: &Cone, at: usize, operands: &[Bits]) -> u64 {
    generator(cone.head(at), cone.term(at), operands, 0).u64(..)
}

/// A free term's value in a sample. `constants` are those that may matter.
pub(super) fn value(
    terms: &Terms,
    (head, term): (Head, Term),
    operands: &[Bits],
    sample: usize,
    constants: &[u64],
) -> u64 {
    let (mut rng, width) = (generator(head, term, operands, sample), terms.width(term));
    let format = FloatFormat::of_width(width);
    let sign = if rng.bool() { format.sign() } else { 0 };
    // In some samples all values are of one kind, as real programs need.
    let kind = match sample % 4 {
        0 => sample / 4 % 8,
        _ => rng.usize(..8),
    };
    match kind {
        // A lane is more often active than not.
        _ if width == 1 => (rng.bool() || sample.is_multiple_of(3)).into(),
        1 => rng.u64(..4),
        2 => rng.i64(-70..70) as u64,
        3 => {
            format.one().wrapping_add(rng.u64(..8 * format.smallest_normal()))
                - 4 * format.smallest_normal()
                + sign
        }
        4 => (1u64 << rng.u32(..width)).wrapping_add_signed(rng.i64(-1..=1)),
        5 => {
            let edges =
                [0, format.smallest_normal(), format.one(), format.infinity(), format.sign()];
            edges[rng.usize(..edges.len())].wrapping_add_signed(rng.i64(-2..=2) / 2) ^ sign
        }
        6 if !constants.is_empty() => {
            constants[rng.usize(..constants.len())].wrapping_add_signed(rng.i64(-2..=2) / 2)
        }
        _ => rng.u64(..),
    }
}

/// The samples for the free members of a cone.
pub(super) struct Samples<'a> {
    cone: &'a Cone<'a>,
    constants: Vec<u64>,
}

impl<'a> Samples<'a> {
    pub fn of(cone: &'a Cone<'a>) -> Samples<'a> {
        let constants = (0..cone.len()).filter_map(|at| cone.terms.as_constant(cone.term(at)));
        Samples { cone, constants: constants.collect() }
    }

    pub fn value(&self, at: usize, operands: &[Bits], sample: usize) -> u64 {
        let cone = self.cone;
        value(cone.terms, (cone.head(at), cone.term(at)), operands, sample, &self.constants)
    }

    /// One of the first few in which all the roots are set.
    pub fn satisfying(&self) -> Option<Model> {
        let holds = |&sample: &usize| {
            self.cone.holds(&self.cone.evaluate(|at, operands, computed| {
                computed.unwrap_or_else(|| self.value(at, operands, sample))
            }))
        };
        let sample = (0..SAMPLES).find(holds)?;
        Model::satisfying(self.cone, |at, operands| self.value(at, operands, sample))
    }
}
