//! Straight-line code as terms.

use std::cell::RefCell;

use wavefold_isa::{Opcode, Target};
use wavefold_program::Mode;
use wavefold_prover::{Term, Terms};
use wavefold_semantics::{Controls, Meaning};

const TARGET: Target = Target::Gfx950;

#[derive(Default)]
pub struct Code(pub RefCell<Terms>);

impl Code {
    pub fn variables<const N: usize>(&self, width: u32) -> [Term; N] {
        [width; N].map(|width| self.0.borrow_mut().variable(width))
    }

    /// A constant.
    pub fn k(&self, value: i64) -> Term {
        self.0.borrow_mut().constant(64, value as u64)
    }

    /// Sources are cut to the widths that the opcode takes.
    pub fn both(&self, opcode: Opcode, sources: &[Term]) -> (Option<Term>, Option<Term>) {
        let terms = &mut *self.0.borrow_mut();
        let kinds = Meaning::of(opcode, TARGET).unwrap().signature.sources;
        let mode = terms.constant(32, Mode::default().0.into());
        let source =
            |at: usize| sources.get(at).map_or(mode, |&x| terms.resize(x, kinds[at].bits()));
        let sources = std::array::from_fn(source);
        terms.apply((opcode.into(), TARGET, Controls::default()), mode, sources).unwrap()
    }

    /// The result or, if there is none, the flag.
    pub fn op(&self, opcode: Opcode, sources: &[Term]) -> Term {
        let (result, flag) = self.both(opcode, sources);
        result.or(flag).unwrap()
    }

    pub fn halves(&self, long: Term) -> [Term; 2] {
        [0, 32].map(|low| self.0.borrow_mut().extract(long, low, 32))
    }

    pub fn pair(&self, dwords: [Term; 2]) -> Term {
        let terms = &mut *self.0.borrow_mut();
        let dwords = dwords.map(|dword| terms.resize(dword, 32));
        terms.concatenate(&dwords)
    }

    /// A 64-bit addition or subtraction, by an opcode for each half.
    pub fn chain(&self, [first, second]: [Opcode; 2], a: Term, b: Term) -> Term {
        let (a, b) = (self.halves(a), self.halves(b));
        let (low, carry) = self.both(first, &[a[0], b[0]]);
        self.pair([low.unwrap(), self.op(second, &[a[1], b[1], carry.unwrap()])])
    }

    pub fn differ(&self, before: Term, after: Term) -> Term {
        let terms = &mut *self.0.borrow_mut();
        let refines = terms.refines(before, after);
        terms.not(refines)
    }
}
