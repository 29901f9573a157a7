//! A wave, seen from one lane that stands for each.
//!
//! A term gives that lane's value, and a lane mask is the [`Condition`] that its bit is set. What
//! depends on other lanes is a variable, and the same one whenever it is made of the same terms. So
//! whatever is proved of this lane holds of all.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_semantics::{Interpreter, LanePattern, Primitive};

use crate::diagram::{Condition, Diagram};
use crate::problem::Input;
use crate::term::{Head, Term, Terms};

/// The diagrams recurse once for each atom.
const MOST_ATOMS: usize = 3000;
/// How deep a term is searched for logic, before it counts as an atom.
const DEEPEST_LOGIC: u32 = 64;
/// Each uniform atom doubles the work of asking whether a mask has any lane.
const MOST_UNIFORM_ATOMS: usize = 4;

/// With how many earlier masks one is compared, to tell that it has no lane unless they do.
const MOST_EARLIER_MASKS: usize = 8;

/// What a variable stands for, together with some terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Input(Input),
    Exec,
    /// The mask of the lanes in which a bit is set.
    Ballot,
    /// Whether a bit is set in any lane.
    Any,
    /// A value in the first lane in which a bit is set.
    FirstLane,
    /// A value in the lane that another names.
    NumberedLane,
    Shuffled(LanePattern),
    Scattered,
    Transposed {
        element_bits: u8,
        dword: u32,
    },
    Matrix {
        product: usize,
        dword: u32,
    },
    /// A dword that an event gives back.
    Received {
        event: usize,
        dword: usize,
    },
    /// The `nth` undefined value that is read in one way.
    Undefined {
        reader: u64,
        nth: u32,
        varies: bool,
    },
    /// What a group of values holds when some iteration of a loop starts.
    Carried {
        group: usize,
        of_loop: usize,
        width: u32,
        varies: bool,
    },
}

/// What is known of a variable.
#[derive(Clone, Copy)]
struct Binding {
    /// Always true.
    axiom: Term,
    /// True if all lanes have the same values, as they do in a counterexample.
    alike: Term,
}

/// The conditions of one pass over the code.
#[derive(Default)]
struct Atoms {
    terms: Vec<Term>,
    conditions: FxHashMap<Term, Condition>,
    as_terms: FxHashMap<Condition, Term>,
    /// The 64-bit words that conditions are the lane's own bit of.
    words: FxHashMap<Condition, Term>,
    own_bits: FxHashMap<Term, Condition>,
    anys: FxHashMap<Condition, Condition>,
    /// The keys of those that have atoms of their own, in order.
    asked: Vec<Condition>,
}

pub(crate) struct Wave {
    pub terms: Terms,
    pub diagram: Diagram,
    atoms: Atoms,
    variables: FxHashMap<(Name, SmallVec<[Term; 2]>), Term>,
    varying: FxHashMap<Term, bool>,
    bindings: FxHashMap<Term, Binding>,
    /// The lane's number, in six bits.
    pub lane: Term,
    /// EXEC on entry, which is not empty.
    pub exec: Term,
}

impl Wave {
    pub fn new() -> Wave {
        let mut terms = Terms::default();
        let (lane, exec) = (terms.variable(6), terms.variable(64));
        Wave {
            terms,
            diagram: Diagram::default(),
            atoms: Atoms::default(),
            variables: [((Name::Exec, SmallVec::new()), exec)].into_iter().collect(),
            varying: [(lane, true)].into_iter().collect(),
            bindings: FxHashMap::default(),
            lane,
            exec,
        }
    }

    /// Forgets all conditions. Terms and variables stay.
    pub fn start_over(&mut self) {
        (self.diagram, self.atoms) = Default::default();
    }

    pub fn is_exhausted(&self) -> bool {
        self.diagram.is_exhausted() || self.atoms.terms.len() >= MOST_ATOMS
    }

    pub fn variable(&mut self, name: Name, of: &[Term], width: u32, varies: bool) -> Term {
        let variable = self.variables.entry((name, of.into()));
        let variable = *variable.or_insert_with(|| self.terms.variable(width));
        self.varying.insert(variable, varies);
        variable
    }

    /// Tells the solver something that is always true, whenever it is asked about a variable.
    pub fn assume(&mut self, variable: Term, axiom: Term) {
        self.bindings.insert(variable, Binding { axiom, alike: axiom });
    }

    /// The variable of each input that has been read.
    pub fn inputs(&self) -> impl Iterator<Item = (Input, Term)> {
        self.variables.iter().filter_map(|((name, _), &term)| match name {
            Name::Input(input) => Some((*input, term)),
            _ => None,
        })
    }

    /// False only if the term has one value in all lanes.
    pub fn varies(&mut self, term: Term) -> bool {
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            let operands = self.terms.operands(next);
            let is_known = self.varying.contains_key(&next);
            match operands.iter().find(|it| !is_known && !self.varying.contains_key(it)) {
                Some(&operand) => pending.push(operand),
                None => {
                    // Each lane has its own scratch.
                    let is_own =
                        matches!(self.terms.head(next), Head::Unknown(name) if name & 1 == 1);
                    let varies =
                        is_own || operands.iter().any(|it| self.varying.get(it) == Some(&true));
                    self.varying.entry(next).or_insert(varies);
                    pending.pop();
                }
            }
        }
        self.varying[&term]
    }

    /// A function of which nothing is known. Unless it `varies`, all lanes have the same one.
    pub fn unknown(&mut self, name: u64, varies: bool, width: u32, operands: &[Term]) -> Term {
        self.terms.unknown(name << 1 | u64::from(varies), width, operands)
    }

    /// The condition that a term of one bit is set.
    pub fn condition(&mut self, bit: Term) -> Condition {
        self.logic_in(bit, DEEPEST_LOGIC)
    }

    fn logic_in(&mut self, bit: Term, depth: u32) -> Condition {
        if let Some(&known) = self.atoms.conditions.get(&bit) {
            return known;
        }
        let condition = match self.terms.head(bit) {
            Head::Constant(0) => Some(Condition::NEVER),
            Head::Constant(_) => Some(Condition::ALWAYS),
            _ if depth == 0 => None,
            _ => self.by_operands(bit, |wave, operand| wave.logic_in(operand, depth - 1)),
        };
        let condition = condition.unwrap_or_else(|| {
            let atom = self.atoms.terms.len().min(MOST_ATOMS) as u32;
            self.atoms.terms.push(bit);
            self.diagram.atom(atom)
        });
        self.atoms.conditions.insert(bit, condition);
        condition
    }

    /// The condition of a term that is logic, from those of its operands.
    fn by_operands(
        &mut self,
        term: Term,
        mut of: impl FnMut(&mut Wave, Term) -> Condition,
    ) -> Option<Condition> {
        let Head::Primitive(which) = self.terms.head(term) else { return None };
        let operands: SmallVec<[Term; 3]> = self.terms.operands(term).into();
        let combine = match which {
            Primitive::And => Diagram::and,
            Primitive::Or => Diagram::or,
            Primitive::Xor => Diagram::xor,
            Primitive::Not => {
                let operand = of(self, operands[0]);
                return Some(self.diagram.not(operand));
            }
            Primitive::Select => {
                let by = self.condition(operands[0]);
                let (set, clear) = (of(self, operands[1]), of(self, operands[2]));
                return Some(self.diagram.choose(by, set, clear));
            }
            _ => return None,
        };
        let conditions: SmallVec<[Condition; 3]> =
            operands.iter().map(|&it| of(self, it)).collect();
        conditions.into_iter().reduce(|a, b| combine(&mut self.diagram, a, b))
    }

    /// A term of one bit.
    pub fn bit(&mut self, condition: Condition) -> Term {
        let Some(test) = self.diagram.test(condition) else {
            return self.terms.bit(condition == Condition::ALWAYS);
        };
        if let Some(&known) = self.atoms.as_terms.get(&condition) {
            return known;
        }
        let (set, clear) = (self.bit(test.set), self.bit(test.clear));
        let bit = self.terms.select(self.atoms.terms[test.atom as usize], set, clear);
        self.atoms.as_terms.insert(condition, bit);
        self.atoms.conditions.entry(bit).or_insert(condition);
        bit
    }

    pub fn select(&mut self, by: Condition, set: Term, clear: Term) -> Term {
        let by = self.bit(by);
        self.terms.select(by, set, clear)
    }

    /// A value in some lanes, and zero in the others.
    pub fn masked(&mut self, lanes: Condition, value: Term) -> Term {
        let zero = self.terms.constant(self.terms.width(value), 0);
        self.select(lanes, value, zero)
    }

    /// The condition that the lane's own bit of a 64-bit word is set.
    pub fn own_bit(&mut self, word: Term) -> Condition {
        self.own_bit_within(word, DEEPEST_LOGIC)
    }

    fn own_bit_within(&mut self, word: Term, depth: u32) -> Condition {
        if let Some(&known) = self.atoms.own_bits.get(&word) {
            return known;
        }
        let lowest = self.terms.extract(word, 0, 1);
        let condition = match depth {
            _ if self.terms.repeat(lowest, 64) == word => Some(self.condition(lowest)),
            0 => None,
            _ => self.by_operands(word, |wave, operand| wave.own_bit_within(operand, depth - 1)),
        };
        let condition = condition.unwrap_or_else(|| {
            let count = self.terms.resize(self.lane, 32);
            let shifted = self.terms.primitive(Primitive::ShiftRight, 64, &[word, count]);
            let bit = self.terms.extract(shifted, 0, 1);
            self.condition(bit)
        });
        self.atoms.own_bits.insert(word, condition);
        if self.diagram.test(condition).is_some() && !self.varies(word) {
            self.atoms.words.entry(condition).or_insert(word);
        }
        condition
    }

    /// The mask of a condition, if all lanes have the same values. Tells whether it is that anyway.
    fn mask_if_alike(&mut self, condition: Condition) -> (Term, bool) {
        let mut masks: FxHashMap<Condition, Term> = FxHashMap::default();
        masks.insert(Condition::NEVER, self.terms.constant(64, 0));
        masks.insert(Condition::ALWAYS, self.terms.constant(64, !0));
        let mut is_exact = true;
        for (node, test) in self.diagram.nodes(condition) {
            let atom = self.diagram.atom(test.atom);
            let opposite = self.diagram.not(atom);
            let by = match (self.atoms.words.get(&atom), self.atoms.words.get(&opposite)) {
                (Some(&word), _) => word,
                (_, Some(&word)) => self.terms.not(word),
                _ => {
                    let bit = self.atoms.terms[test.atom as usize];
                    is_exact &= !self.varies(bit);
                    self.terms.repeat(bit, 64)
                }
            };
            let others = self.terms.not(by);
            let set = self.terms.and(by, masks[&test.set]);
            let clear = self.terms.and(others, masks[&test.clear]);
            masks.insert(node, self.terms.or(set, clear));
        }
        (masks[&condition], is_exact)
    }

    /// The 64-bit mask of the lanes in which a condition holds.
    pub fn ballot(&mut self, condition: Condition) -> Term {
        if let Some(&word) = self.atoms.words.get(&condition) {
            return word;
        }
        let (mut mask, is_exact) = self.mask_if_alike(condition);
        if !is_exact {
            let (bit, alike) = (self.bit(condition), mask);
            mask = self.variable(Name::Ballot, &[bit], 64, false);
            let count = self.terms.resize(self.lane, 32);
            let shifted = self.terms.primitive(Primitive::ShiftRight, 64, &[mask, count]);
            let own = self.terms.extract(shifted, 0, 1);
            let (axiom, alike) = (self.terms.equal(own, bit), self.terms.equal(mask, alike));
            self.bindings.insert(mask, Binding { axiom, alike });
        }
        self.atoms.words.insert(condition, mask);
        self.atoms.own_bits.insert(mask, condition);
        mask
    }

    /// The condition that another holds in any lane.
    pub fn any(&mut self, condition: Condition) -> Condition {
        if let Some(&known) = self.atoms.anys.get(&condition) {
            return known;
        }
        let mut atoms: Vec<u32> =
            self.diagram.nodes(condition).iter().map(|it| it.1.atom).collect();
        atoms.sort_unstable();
        atoms.dedup();
        let count = atoms.len();
        atoms.retain(|&atom| !self.varies(self.atoms.terms[atom as usize]));
        let on_entry = self.own_bit(self.exec);
        let any = match atoms[..] {
            _ if atoms.len() == count => condition,
            _ if self.diagram.implies(on_entry, condition) => Condition::ALWAYS,
            [.., uniform] if atoms.len() <= MOST_UNIFORM_ATOMS => {
                let [set, clear] = [true, false].map(|is_set| {
                    let assigned = self.diagram.assign(condition, uniform, is_set);
                    self.any(assigned)
                });
                let by = self.diagram.atom(uniform);
                self.diagram.choose(by, set, clear)
            }
            _ => {
                let mut any = self.any_as_atom(condition);
                for &earlier in self.atoms.asked.iter().rev().take(MOST_EARLIER_MASKS) {
                    if self.diagram.implies(condition, earlier) {
                        any = self.diagram.and(any, self.atoms.anys[&earlier]);
                    }
                }
                self.atoms.asked.push(condition);
                any
            }
        };
        self.atoms.anys.insert(condition, any);
        any
    }

    fn any_as_atom(&mut self, condition: Condition) -> Condition {
        let (mask, is_exact) = self.mask_if_alike(condition);
        let is_empty = self.terms.is(mask, 0);
        let mut any = self.terms.not(is_empty);
        if !is_exact {
            let (bit, alike) = (self.bit(condition), any);
            any = self.variable(Name::Any, &[bit], 1, false);
            let is_clear = self.terms.not(bit);
            let (axiom, alike) = (self.terms.or(any, is_clear), self.terms.equal(any, alike));
            self.bindings.insert(any, Binding { axiom, alike });
        }
        self.condition(any)
    }

    /// A value in the lane that `name` and `chooser` pick, which is this lane where `is_own` holds.
    pub fn in_other_lane(&mut self, name: Name, [value, chooser]: [Term; 2], is_own: Term) -> Term {
        if !self.varies(value) {
            return value;
        }
        let varies = match name {
            Name::FirstLane => false,
            Name::NumberedLane => self.varies(chooser),
            _ => true,
        };
        let moved = self.variable(name, &[value, chooser], self.terms.width(value), varies);
        let (alike, is_other) = (self.terms.equal(moved, value), self.terms.not(is_own));
        let axiom = self.terms.or(is_other, alike);
        self.bindings.insert(moved, Binding { axiom, alike });
        moved
    }

    /// What is true of the variables in some terms, and with `alike` also if all lanes are alike.
    pub fn axioms(&mut self, about: &[Term], alike: bool) -> Vec<Term> {
        let is_empty = self.terms.is(self.exec, 0);
        let mut axioms = vec![self.terms.not(is_empty)];
        let (mut seen, mut pending) = (rustc_hash::FxHashSet::default(), about.to_vec());
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                let binding = self.bindings.get(&term);
                let fact = binding.map(|it| if alike { it.alike } else { it.axiom });
                pending.extend(self.terms.operands(term).iter().chain(&fact));
                axioms.extend(fact);
            }
        }
        axioms
    }
}
