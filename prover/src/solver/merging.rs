//! Makes large terms meet that differ only here and there.
//!
//! From the operands up, each term of `after` that `before` lacks is matched with a term of `before`
//! that has the same values in all samples. If a small proof, which looks only at where the two
//! differ, shows them equal, the one replaces the other, and the normal form merges their users.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavefold_semantics::{Bits, Primitive as P};

use super::samples::{self, SAMPLES};
use super::{Answer, Budget, QUICK, solve_cone};
use crate::term::{Cone, Head, Operands, Term, Terms};

/// What all proofs that fail may use. Each proof gets a part of what is left, as all the users of
/// a term that differs fail too.
const FOR_FAILURES: Budget = Budget { conflicts: 12_000, gates: 160_000 };
/// How far the proofs for a pair look into the terms that both have, one after the other.
const DEPTHS: [u32; 3] = [0, 2, 6];
/// The most terms that a small proof looks at.
const MOST_TERMS: usize = 400;
/// With how many terms of `before` a term is tried.
const MOST_CANDIDATES: usize = 3;

/// A term's value in each sample, in which a chosen NaN is the default one.
type Signature = [u64; SAMPLES];

/// Replaces terms by terms of `before` wherever they are proved equal.
///
/// Two chosen NaNs count as equal if their operands are, NaNs aside: `before` may choose alike.
pub struct Merger {
    /// The terms of `before` that are not yet among `alike`. Most proofs never need them there.
    unsampled: Vec<Term>,
    /// The terms of `before`, by width and signature.
    alike: FxHashMap<(u32, Signature), Vec<Term>>,
    signatures: Signatures,
    merged: FxHashMap<Term, Term>,
    /// What is left of [`FOR_FAILURES`].
    for_failures: Budget,
}

impl Merger {
    /// For the terms that these roots are made of.
    pub fn new(terms: &Terms, before: &[Term]) -> Merger {
        let unsampled = terms.reachable(before);
        let merged = unsampled.iter().map(|&term| (term, term)).collect();
        Merger {
            unsampled,
            alike: FxHashMap::default(),
            signatures: Signatures::default(),
            merged,
            for_failures: FOR_FAILURES,
        }
    }

    /// An equal term of `before`, or else the term with its operands merged.
    pub fn merged(&mut self, terms: &mut Terms, root: Term, budget: &mut Budget) -> Term {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let is_new = |operand: &&Term| !self.merged.contains_key(operand);
            if self.merged.contains_key(&term) {
                pending.pop();
            } else if let Some(&operand) = terms.operands(term).iter().find(is_new) {
                pending.push(operand);
            } else {
                let operands: Operands =
                    terms.operands(term).iter().map(|x| self.merged[x]).collect();
                let rebuilt = terms.with_operands(term, &operands);
                let known = self.merged.get(&rebuilt).copied();
                let merged = known.or_else(|| self.find_equal(terms, rebuilt, budget));
                self.merged.extend([term, rebuilt].map(|each| (each, merged.unwrap_or(rebuilt))));
            }
        }
        self.merged[&root]
    }

    fn find_equal(&mut self, terms: &mut Terms, term: Term, budget: &mut Budget) -> Option<Term> {
        if terms.operands(term).is_empty() || budget.gates == 0 || budget.conflicts == 0 {
            return None;
        }
        let mut key = |term| (terms.width(term), self.signatures.of(terms, term));
        for known in self.unsampled.drain(..) {
            self.alike.entry(key(known)).or_default().push(known);
        }
        let key @ (width, signature) = key(term);
        let mut candidates = self.alike.get(&key).cloned().unwrap_or_default();
        // The most alike first, and of those the simplest.
        candidates.sort_by_cached_key(|&other| Reverse(likeness(terms, term, other)));
        candidates.truncate(MOST_CANDIDATES);
        if signature.iter().all(|&value| value == signature[0]) {
            let constant = terms.constant(width, signature[0]);
            candidates.retain(|&other| other != constant);
            candidates.push(constant);
        }
        candidates.into_iter().find(|&other| self.try_proof(terms, [term, other], budget))
    }

    fn try_proof(&mut self, terms: &mut Terms, pair: [Term; 2], budget: &mut Budget) -> bool {
        let Budget { conflicts, gates } = self.for_failures;
        let (share, had) = (Budget { conflicts: conflicts / 4, gates: gates / 4 }, *budget);
        let is_proved = budget.with_at_most(share, |share| are_equal(terms, pair, share));
        if !is_proved {
            self.for_failures.conflicts -= had.conflicts - budget.conflicts;
            self.for_failures.gates -= had.gates - budget.gates;
        }
        is_proved
    }
}

fn likeness(terms: &Terms, a: Term, b: Term) -> (bool, usize) {
    let shared = terms.operands(a).iter().filter(|operand| terms.operands(b).contains(operand));
    (terms.head(a) == terms.head(b), shared.count())
}

#[derive(Default)]
struct Signatures(FxHashMap<Term, Box<Signature>>);

impl Signatures {
    fn of(&mut self, terms: &Terms, root: Term) -> Signature {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            match terms.operands(term).iter().find(|operand| !self.0.contains_key(operand)) {
                Some(&operand) => pending.push(operand),
                None => {
                    let signature = self.compute(terms, term);
                    self.0.insert(term, Box::new(signature));
                    pending.pop();
                }
            }
        }
        *self.0[&root]
    }

    fn compute(&self, terms: &Terms, term: Term) -> Signature {
        let (head, width, operands) = (terms.head(term), terms.width(term), terms.operands(term));
        let columns: SmallVec<[_; 5]> = operands.iter().map(|operand| &self.0[operand]).collect();
        let mut values: SmallVec<[_; 5]> =
            operands.iter().map(|&operand| Bits::new(terms.width(operand), 0)).collect();
        std::array::from_fn(|sample| {
            values.iter_mut().zip(&columns).for_each(|(bits, column)| bits.value = column[sample]);
            head.compute(width, &values).unwrap_or_else(|| {
                let free = match head {
                    Head::ChooseNan => 0,
                    _ => samples::value(terms, (head, term), &values, sample, &[]),
                };
                terms.admitted(term, head, free)
            })
        })
    }
}

fn are_equal(terms: &mut Terms, mut pair: [Term; 2], budget: &mut Budget) -> bool {
    let chooses_nans = pair.iter().all(|&term| terms.head(term) == Head::ChooseNan);
    if chooses_nans {
        pair = pair.map(|term| terms.operands(term)[0]);
    }
    let mut same = terms.equal(pair[0], pair[1]);
    if chooses_nans {
        let nans = pair.map(|term| terms.is_nan(term));
        let both = terms.all(&nans);
        same = terms.or(same, both);
    }
    let differ = terms.not(same);
    let mut looked_at = 0;
    for depth in DEPTHS {
        let cone = neighbourhood(terms, differ, pair, depth);
        if std::mem::replace(&mut looked_at, cone.len()) == cone.len() {
            break;
        }
        if budget.gates < cone.len() as u64 {
            break;
        }
        budget.gates -= cone.len() as u64;
        match budget.with_at_most(QUICK, |share| solve_cone(&cone, share)) {
            Answer::Unsatisfiable => return true,
            Answer::Satisfiable(_) => {}
            Answer::OutOfBudget => break,
        }
    }
    false
}

/// From where a term was reached.
#[derive(Clone, Copy, Default)]
struct Reach {
    from: [bool; 2],
    /// Through how few terms that both have.
    depth: u32,
}

/// The cone of a goal about two terms, which ends `depth` terms below where they meet.
fn neighbourhood(terms: &Terms, goal: Term, pair: [Term; 2], depth: u32) -> Cone<'_> {
    let mut pending = BTreeMap::from([(goal, Reach::default())]);
    for (side, term) in pair.into_iter().enumerate() {
        pending.entry(term).or_default().from[side] = true;
    }
    let (mut members, mut ends) = (Vec::new(), FxHashSet::default());
    while let Some((term, reach)) = pending.pop_last() {
        members.push(term);
        let only_moves_bits = matches!(
            terms.head(term),
            Head::Slice { .. } | Head::Concatenation | Head::ChooseNan | Head::Primitive(P::Not)
        );
        let below = reach.depth + u32::from(reach.from == [true; 2] && !only_moves_bits);
        if (below > depth || members.len() > MOST_TERMS) && !terms.operands(term).is_empty() {
            ends.insert(term);
            continue;
        }
        for &operand in terms.operands(term) {
            let entry = pending.entry(operand).or_insert(Reach { depth: below, ..reach });
            entry.from = [0, 1].map(|side| entry.from[side] || reach.from[side]);
            entry.depth = entry.depth.min(below);
        }
    }
    members.reverse();
    Cone::new(terms, &[goal], &members, |term| ends.contains(&term))
}
