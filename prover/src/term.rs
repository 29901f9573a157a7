//! The store of terms. It holds each term once; `normal` decides which terms there are.

mod cone;
mod known;
mod truth_table;

use std::fmt::Write;
use std::sync::Arc;

pub(crate) use cone::Cone;
pub use known::KnownBits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub(crate) use truth_table::TruthTable;
use wavefold_isa::Target;
use wavefold_semantics::{Bits, Controls, Expression, Formula, Opaque, Primitive};

/// A value of 1 to 64 bits in some [`Terms`]. Its operands are less than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// What a term makes of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// Known bits.
    Constant(u64),
    /// Any bits. The number only tells it from the others.
    Variable(u32),
    /// A function of which nothing is known, by its name.
    Unknown(u64),
    /// A function that is defined only on words.
    Opaque(Opaque),
    /// Some bits of its operand.
    Slice {
        /// The lowest.
        low: u32,
    },
    /// Its operands side by side, the lowest first.
    Concatenation,
    /// A constant, and then pairs of a constant factor and a term, which is extended with zeros.
    Sum,
    /// The product of two terms, each extended with zeros.
    Product,
    /// Its operand or, if that is a NaN, a quiet NaN with a sign and payload of this term's own.
    ChooseNan,
    /// Logic, a select, a compare, a shift by a variable count, a count of bits, or a float
    /// operation. Counts may have fewer than 32 bits.
    Primitive(Primitive),
}

pub(crate) type Operands = SmallVec<[Term; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Shape {
    head: Head,
    width: u32,
    operands: Operands,
}

#[derive(Clone, Debug)]
struct Node {
    shape: Shape,
    known: KnownBits,
    may_be_nan: bool,
    holds_chosen_nan: bool,
}

/// A formula with its target and controls.
pub(crate) type FormulaKey = (Formula, Target, Controls);

/// What the rules of the normal form remember, so that none is worked out twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo {
    /// By term, lowest bit and width.
    pub slices: FxHashMap<(Term, u32, u32), Term>,
    pub joined_selects: FxHashMap<[Term; 2], Option<Term>>,
    pub truth_tables: FxHashMap<Term, TruthTable>,
    pub by_truth_table: FxHashMap<TruthTable, Term>,
    pub without_payloads: FxHashMap<Term, Term>,
    /// The variable that stands for what a [`Head::ChooseNan`] chose.
    pub chosen_nans: FxHashMap<Term, Term>,
    pub refinements: FxHashMap<[Term; 2], Term>,
    pub expressions: FxHashMap<FormulaKey, Option<Arc<Expression>>>,
    /// How many rules are at work, one inside the other.
    pub depth: u32,
}

/// Terms in a normal form, each held once.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    by_shape: FxHashMap<Shape, Term>,
    pub(crate) memo: Memo,
}

impl Terms {
    /// How many terms it holds.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }

    /// What a term makes of its operands.
    pub fn head(&self, term: Term) -> Head {
        self.node(term).shape.head
    }

    /// Its operands.
    pub fn operands(&self, term: Term) -> &[Term] {
        &self.node(term).shape.operands
    }

    /// Its operands, if it is this primitive.
    pub fn as_primitive<const N: usize>(&self, which: Primitive, term: Term) -> Option<[Term; N]> {
        (self.head(term) == Head::Primitive(which)).then(|| self.operands(term).try_into().ok())?
    }

    /// What it is a slice of, and from which bit, if it is a slice.
    pub fn as_slice(&self, term: Term) -> Option<(Term, u32)> {
        match self.head(term) {
            Head::Slice { low } => Some((self.operands(term)[0], low)),
            _ => None,
        }
    }

    /// Its value, if it is a constant.
    pub fn as_constant(&self, term: Term) -> Option<u64> {
        match self.head(term) {
            Head::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Its number of bits.
    pub fn width(&self, term: Term) -> u32 {
        self.node(term).shape.width
    }

    /// Bits that it has whatever the variables hold.
    pub fn known(&self, term: Term) -> KnownBits {
        self.node(term).known
    }

    /// False only if it is never a NaN, as a float of its width.
    pub(crate) fn may_be_nan(&self, term: Term) -> bool {
        self.node(term).may_be_nan
    }

    /// Whether bits of a [`Head::ChooseNan`] are selected, moved or flipped into it.
    pub(crate) fn holds_chosen_nan(&self, term: Term) -> bool {
        self.node(term).holds_chosen_nan
    }

    /// The constant and the pairs of term and factor of a [`Head::Sum`].
    pub(crate) fn summands(&self, sum: Term) -> (u64, impl Iterator<Item = (Term, u64)>) {
        let (operands, value) = (self.operands(sum), |constant| self.known(constant).ones);
        (value(operands[0]), operands[1..].chunks(2).map(move |pair| (pair[1], value(pair[0]))))
    }

    /// The low `width` bits of `value`.
    pub fn constant(&mut self, width: u32, value: u64) -> Term {
        self.intern(Head::Constant(value & Bits::mask(width)), width, &[])
    }

    /// A constant of one bit.
    pub fn bit(&mut self, is_set: bool) -> Term {
        self.constant(1, is_set.into())
    }

    /// A new variable.
    pub fn variable(&mut self, width: u32) -> Term {
        self.intern(Head::Variable(self.nodes.len() as u32), width, &[])
    }

    /// A function of which only this is known: it gives equal results on equal operands.
    pub fn unknown(&mut self, name: u64, width: u32, operands: &[Term]) -> Term {
        self.intern(Head::Unknown(name), width, operands)
    }

    /// The term of exactly this shape or, if all its bits are known, that constant.
    pub(crate) fn intern(&mut self, head: Head, width: u32, operands: &[Term]) -> Term {
        debug_assert!((1..=64).contains(&width), "{head:?} has {width} bits");
        let shape = Shape { head, width, operands: Operands::from_slice(operands) };
        if let Some(&term) = self.by_shape.get(&shape) {
            return term;
        }
        let node = self.describe(shape.clone());
        let term = match node.known.value(width) {
            Some(value) if !operands.is_empty() => self.constant(width, value),
            _ => {
                self.nodes.push(node);
                Term(self.nodes.len() as u32 - 1)
            }
        };
        self.by_shape.insert(shape, term);
        term
    }

    /// The roots and all that they are made of, operands first.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        let last = roots.iter().max().map_or(0, |root| root.0);
        let mut pending = vec![0u64; last as usize / 64 + 1];
        let mark = |pending: &mut [u64], terms: &[Term]| {
            terms.iter().for_each(|term| pending[term.0 as usize / 64] |= 1 << (term.0 % 64));
        };
        mark(&mut pending, roots);
        let mut found = Vec::new();
        for word in (0..pending.len()).rev() {
            while let Some(bit) = pending[word].checked_ilog2() {
                pending[word] ^= 1 << bit;
                let term = Term(word as u32 * 64 + bit);
                mark(&mut pending, self.operands(term));
                found.push(term);
            }
        }
        found.reverse();
        found
    }

    /// The values of the roots. `choose` gets each variable, each unknown function with the values
    /// of its operands, and each [`Head::ChooseNan`] of a NaN, which takes its sign and payload.
    pub fn evaluate(
        &self,
        roots: &[Term],
        mut choose: impl FnMut(Term, &[Bits]) -> u64,
    ) -> Vec<Bits> {
        let cone = Cone::whole(self, roots);
        let values = cone.evaluate(|at, operands, computed| {
            computed.unwrap_or_else(|| choose(cone.term(at), operands))
        });
        cone.roots().iter().map(|&root| values[root]).collect()
    }

    /// A term as text, down to a depth, to see why two terms differ.
    pub fn show(&self, term: Term, depth: u32) -> String {
        let mut text = match self.head(term) {
            Head::Constant(value) => return format!("{value:#x}:{}", self.width(term)),
            Head::Variable(_) => format!("t{}", term.0),
            _ if depth == 0 => format!("t{}..", term.0),
            Head::Primitive(which) => format!("{which:?}"),
            head => format!("{head:?}"),
        };
        _ = write!(text, ":{}", self.width(term));
        if depth > 0 && !self.operands(term).is_empty() {
            let operands = self.operands(term).iter().map(|&operand| self.show(operand, depth - 1));
            _ = write!(text, "({})", operands.collect::<Vec<_>>().join(", "));
        }
        text
    }
}
