//! Values for all that is free in some terms.

use rustc_hash::FxHashMap;
use wavefold_semantics::Bits;

use crate::term::{Cone, Head, Term, Terms};

/// An unknown function at some operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Application {
    /// The term that applies it.
    pub term: Term,
    /// The function's name.
    pub name: u64,
    /// The values of the term's operands.
    pub operands: Vec<Bits>,
    /// The function's value there.
    pub value: Bits,
}

/// An unknown function's name and width, and the values of its operands.
type Point = (u64, u32, Vec<Bits>);

/// Values for variables, unknown functions and chosen NaNs. Those that the goals do not mention
/// are zero.
#[derive(Clone, Debug, Default)]
pub struct Model {
    free: FxHashMap<Term, u64>,
    functions: FxHashMap<Point, u64>,
    applications: Vec<Application>,
}

impl Model {
    /// The model in which `choose` gives each free member of a cone its value, unless the same
    /// function already has one there. `None` unless all the roots are then set.
    pub(super) fn satisfying(
        cone: &Cone,
        mut choose: impl FnMut(usize, &[Bits]) -> u64,
    ) -> Option<Model> {
        let mut model = Model::default();
        let values = cone.evaluate(|at, operands, computed| {
            let (term, width) = (cone.term(at), cone.width(at));
            match (computed, cone.head(at)) {
                (Some(value), _) => value,
                (None, Head::Unknown(name)) => {
                    let point = model.functions.entry((name, width, operands.to_vec()));
                    let value = Bits::new(width, *point.or_insert_with(|| choose(at, operands)));
                    let operands = operands.to_vec();
                    model.applications.push(Application { term, name, operands, value });
                    value.value
                }
                (None, _) => *model.free.entry(term).or_insert(choose(at, operands)),
            }
        });
        cone.holds(&values).then_some(model)
    }

    /// The value of any term.
    pub fn value(&self, terms: &Terms, term: Term) -> u64 {
        match terms.head(term) {
            Head::Variable(_) => Bits::new(terms.width(term), *self.free.get(&term).unwrap_or(&0)),
            _ => self.values(terms, &[term])[0],
        }
        .value
    }

    /// The values of many terms, in one pass.
    pub fn values(&self, terms: &Terms, roots: &[Term]) -> Vec<Bits> {
        terms.evaluate(roots, |term, operands| {
            let given = match terms.head(term) {
                Head::Unknown(name) => {
                    self.functions.get(&(name, terms.width(term), operands.to_vec()))
                }
                _ => self.free.get(&term),
            };
            given.copied().unwrap_or(0)
        })
    }

    /// Each unknown function in the goals, operands before their users.
    pub fn applications(&self) -> &[Application] {
        &self.applications
    }
}
