//! Undefined values, each of which is one value however often it is read.
//!
//! Those of `after` may be anything, so each is a variable of its own. Those of `before` are the
//! prover's to choose, which it does when one is first read: the variable that `after` gets for
//! reading one in the same way, or the value that the register has in its other lanes.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Execution;
use crate::diagram::Condition;
use crate::dword::{Content, Dword};
use crate::flow::Positions;
use crate::term::Term;
use crate::wave::Name;

#[derive(Clone, Copy)]
struct Undefined {
    varies: bool,
    /// The loop in each iteration of which it is made anew.
    within: Option<usize>,
    /// If not, it is only unknown: it may well be specified.
    is_free: bool,
    chosen: Option<Term>,
}

pub(super) struct UndefinedValues {
    values: Vec<Undefined>,
    /// How many have been read in each way.
    counts: FxHashMap<u64, u32>,
}

impl UndefinedValues {
    /// What the rows and scalars hold at first.
    pub fn of_registers(positions: Positions) -> UndefinedValues {
        let initial = |position| Undefined {
            varies: positions.is_row(position),
            within: None,
            is_free: true,
            chosen: None,
        };
        UndefinedValues {
            values: (0..positions.count).map(initial).collect(),
            counts: FxHashMap::default(),
        }
    }
}

impl Execution<'_> {
    fn add_undefined(&mut self, varies: bool, is_free: bool) -> Dword {
        let values = &mut self.undefined.values;
        values.push(Undefined { varies, within: self.within, is_free, chosen: None });
        Dword::of(Content::Undefined(values.len() as u32 - 1))
    }

    pub(super) fn new_undefined(&mut self, varies: bool) -> Dword {
        self.add_undefined(varies, true)
    }

    /// What an earlier iteration has left, and no invariant speaks of.
    pub(super) fn left_over(&mut self, varies: bool) -> Dword {
        self.add_undefined(varies, false)
    }

    /// A dword in which only what is unspecified is undefined, as a result must be.
    pub(super) fn shown(&mut self, mut dword: Dword) -> Dword {
        for (_, content) in &mut dword.cases {
            if matches!(*content, Content::Undefined(number) if !self.undefined.values[number as usize].is_free)
            {
                let unknown = self.resolved(Dword::of(*content), Condition::ALWAYS, ());
                *content = unknown.cases[0].1;
            }
        }
        dword
    }

    /// A variable that no other read of this side gets.
    pub(super) fn name_read(&mut self, reader: impl Hash, varies: bool) -> Term {
        let reader = FxBuildHasher.hash_one((reader, varies));
        let count = self.undefined.counts.entry(reader).or_default();
        *count += 1;
        self.shared.wave.variable(Name::Undefined { reader, nth: *count, varies }, &[], 32, varies)
    }

    /// A dword, with terms for the undefined values that it may have where `care` holds.
    pub(super) fn resolved(
        &mut self,
        mut dword: Dword,
        care: Condition,
        reader: impl Hash + Copy,
    ) -> Dword {
        for at in 0..dword.cases.len() {
            let (case, Content::Undefined(number)) = dword.cases[at] else { continue };
            if !self.wave().diagram.meet(case, care) {
                continue;
            }
            let Undefined { varies, within, is_free, chosen } =
                self.undefined.values[number as usize];
            let chosen = chosen.unwrap_or_else(|| {
                let elsewhere = dword.defined_cases().find_map(|(_, content)| match content {
                    Content::Word(term) => Some(term),
                    _ => None,
                });
                let may_extend = self.method.extends_values && is_free && within == self.within;
                match elsewhere.filter(|&term| may_extend && (varies || !self.wave().varies(term)))
                {
                    Some(term) => term,
                    None if is_free => self.name_read((reader, elsewhere, within), varies),
                    None => self.name_read(("carried", self.method.side), varies),
                }
            });
            self.undefined.values[number as usize].chosen = Some(chosen);
            dword.cases[at].1 = Content::Word(chosen);
        }
        dword
    }
}
