//! The normal form: the constructors of terms, which give one term for most ways to say a value.
//!
//! Every rule keeps the value. None is needed for a proof: what they miss is left to the solver.

mod compares;
mod fields;
mod floats;
mod formulas;
mod logic;
mod refinement;
mod selects;
mod sums;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_semantics::{Bits, Interpreter, Opaque, Primitive as P};

use crate::term::{Head, Operands, Term, Terms};

/// How deep rules may look into a term. It bounds the stack, however long a chain of terms is.
const DEEPEST: u32 = 32;

impl Interpreter for Terms {
    type Value = Term;

    fn constant(&mut self, bits: Bits) -> Term {
        self.constant(bits.width, bits.value)
    }

    fn primitive(&mut self, which: P, width: u32, operands: &[Term]) -> Term {
        if which != P::ChooseNan
            && let Some(constant) = self.folded(Head::Primitive(which), width, operands)
        {
            return constant;
        }
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        match which {
            P::Add => self.add(a, b),
            P::Subtract => self.subtract(a, b),
            P::Multiply => self.multiply(a, b),
            P::And | P::Or | P::Xor => self.logic(which, a, b),
            P::Not => self.not(a),
            P::ShiftLeft | P::ShiftRight | P::ShiftRightSigned => self.shift(which, a, b),
            P::Equal => self.equal(a, b),
            P::Less => self.less(a, b),
            P::LessSigned => self.less_signed(a, b),
            P::Select => self.select(a, b, operands[2]),
            P::ZeroExtend | P::Truncate => self.resize(a, width),
            P::SignExtend => self.sign_extend(a, width),
            P::Concatenate => self.concatenate(operands),
            P::LeadingZeros | P::TrailingZeros | P::CountOnes => {
                let needed = (self.width(a).ilog2() + 1).min(width);
                let count = self.intern(Head::Primitive(which), needed, operands);
                self.resize(count, width)
            }
            P::ReverseBits => match self.as_primitive(which, a) {
                Some([twice_reversed]) => twice_reversed,
                None => self.intern(Head::Primitive(which), width, operands),
            },
            P::PropagateNan => b,
            P::ChooseNan => self.choose_nan(a),
            P::Flush => self.flush(a),
            _ => self.float(which, width, operands),
        }
    }

    fn opaque(&mut self, which: Opaque, width: u32, operands: &[Term]) -> Term {
        self.folded_or_interned(Head::Opaque(which), width, operands)
    }
}

impl Terms {
    /// Applies a rule that may call itself, unless too many are at work already.
    fn deeper<T>(&mut self, rule: impl FnOnce(&mut Terms) -> Option<T>) -> Option<T> {
        if self.memo.depth >= DEEPEST {
            return None;
        }
        self.memo.depth += 1;
        let result = rule(self);
        self.memo.depth -= 1;
        result
    }

    /// The constant that a head gives, if its operands are constants.
    fn folded(&mut self, head: Head, width: u32, operands: &[Term]) -> Option<Term> {
        let mut values: SmallVec<[Bits; 5]> = SmallVec::new();
        for &operand in operands {
            values.push(Bits { width: self.width(operand), value: self.as_constant(operand)? });
        }
        head.compute(width, &values).map(|value| self.constant(width, value))
    }

    fn folded_or_interned(&mut self, head: Head, width: u32, operands: &[Term]) -> Term {
        self.folded(head, width, operands).unwrap_or_else(|| self.intern(head, width, operands))
    }

    /// The operands of something that commutes: a constant last, and otherwise the older first.
    fn ordered(&self, a: Term, b: Term) -> [Term; 2] {
        let key = |term| (self.as_constant(term).is_some(), term);
        if key(a) <= key(b) { [a, b] } else { [b, a] }
    }

    /// The normal form of a term with other operands.
    pub fn with_operands(&mut self, term: Term, operands: &[Term]) -> Term {
        if operands == self.operands(term) {
            return term;
        }
        let width = self.width(term);
        match self.head(term) {
            Head::Constant(_) | Head::Variable(_) => term,
            Head::Unknown(name) => self.unknown(name, width, operands),
            Head::Opaque(which) => self.opaque(which, width, operands),
            Head::Slice { low } => self.extract(operands[0], low, width),
            Head::Concatenation => self.concatenate(operands),
            Head::Sum => {
                let value = |constant| self.known(constant).ones;
                let pairs = operands[1..].chunks(2).map(|pair| (pair[1], value(pair[0])));
                self.sum(width, value(operands[0]), &pairs.collect::<Vec<_>>())
            }
            Head::Product => self.product(width, operands[0], operands[1]),
            Head::ChooseNan => self.choose_nan_again(term, operands[0]),
            Head::Primitive(which) => self.primitive(which, width, operands),
        }
    }

    /// Builds the roots anew, operands first. `replace` gets each term and what it has become with
    /// its new operands, and gives what its users are to get.
    pub fn rewrite(
        &mut self,
        roots: &[Term],
        mut replace: impl FnMut(&mut Terms, Term, Term) -> Term,
    ) -> Vec<Term> {
        let mut changed: FxHashMap<Term, Term> = FxHashMap::default();
        let current = |changed: &FxHashMap<Term, Term>, term| *changed.get(&term).unwrap_or(&term);
        for term in self.reachable(roots) {
            let operands: Operands =
                self.operands(term).iter().map(|&operand| current(&changed, operand)).collect();
            let rebuilt = self.with_operands(term, &operands);
            let replacement = replace(self, term, rebuilt);
            if replacement != term {
                changed.insert(term, replacement);
            }
        }
        roots.iter().map(|&root| current(&changed, root)).collect()
    }

    /// The roots, with some terms in them replaced by others of the same widths.
    pub fn substitute(&mut self, roots: &[Term], map: &FxHashMap<Term, Term>) -> Vec<Term> {
        self.rewrite(roots, |_, term, rebuilt| *map.get(&term).unwrap_or(&rebuilt))
    }
}
