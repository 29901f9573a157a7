//! A meaning as plain terms, and the one interpreter that every domain but words shares.

use std::cell::RefCell;

use smallvec::SmallVec;
use wavefold_isa::Target;
use wavefold_program::Mode;

use crate::alu::Formula;
use crate::definition::{Controls, Env, Signature};
use crate::domain::Domain;
use crate::meaning::{Meaning, OnDomain, in_mode};
use crate::primitive::{Bits, Primitive};
use crate::value::{Bit, U64, Value};
use crate::word::{Kind, Word};

/// A domain of values for [`Expression::interpret`].
pub trait Interpreter {
    /// Bits of some width.
    type Value: Copy;

    /// Known bits.
    fn constant(&mut self, bits: Bits) -> Self::Value;

    /// A primitive whose result has `width` bits.
    fn primitive(&mut self, which: Primitive, width: u32, operands: &[Self::Value]) -> Self::Value;

    /// A function that is defined only on words, of MODE and then of the formula's sources.
    fn opaque(&mut self, which: Opaque, width: u32, operands: &[Self::Value]) -> Self::Value;
}

/// The result or the flag of a formula that is not made of primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    formula: Formula,
    target: Target,
    controls: Controls,
    is_flag: bool,
}

impl Opaque {
    /// Its value, from MODE and then the sources. A NaN has any sign and payload.
    pub fn evaluate(self, width: u32, operands: &[Bits]) -> Bits {
        let [mode, sources @ ..] =
            [0, 1, 2, 3, 4].map(|at| operands.get(at).map_or(0, |bits| bits.value));
        let (result, flag) = Meaning::of(self.formula, self.target)
            .map(|meaning| meaning.evaluate_bare(Mode(mode as u32), self.controls, sources))
            .unwrap_or_default();
        Bits::new(width, if self.is_flag { flag.into() } else { result })
    }
}

/// Evaluates terms on known bits.
pub struct Evaluator;

impl Interpreter for Evaluator {
    type Value = Bits;

    fn constant(&mut self, bits: Bits) -> Bits {
        bits
    }

    fn primitive(&mut self, which: Primitive, width: u32, operands: &[Bits]) -> Bits {
        which.evaluate(width, operands)
    }

    fn opaque(&mut self, which: Opaque, width: u32, operands: &[Bits]) -> Bits {
        which.evaluate(width, operands)
    }
}

/// The position of a term among those of its expression.
type TermId = usize;

#[derive(Clone, Debug)]
struct Term {
    head: Head,
    width: u32,
    /// Earlier terms.
    operands: SmallVec<[TermId; 5]>,
}

#[derive(Clone, Copy, Debug)]
enum Head {
    Mode,
    Source(usize),
    Constant(u64),
    Primitive(Primitive),
    Opaque(Opaque),
}

/// What a formula gives for one lane, with flushing and the choice of NaN, as terms over MODE and
/// its sources.
#[derive(Clone, Debug)]
pub struct Expression {
    /// What it takes and gives.
    pub signature: Signature,
    terms: Vec<Term>,
    result: Option<TermId>,
    flag: Option<TermId>,
}

impl Expression {
    /// `None` if the opcode is no function of one lane's values.
    pub fn of(formula: Formula, target: Target, controls: Controls) -> Option<Expression> {
        let definition = formula.read::<OnDomain<Recording>>(target)?;
        let signature = definition.signature;
        let env = Env { mode: Value(record(Head::Mode, 32, &[])), controls };
        let sources = [0, 1, 2, 3].map(|at| match signature.sources[at] {
            Kind::Absent => Value::of(0),
            kind => Value(resize(record(Head::Source(at), kind.bits(), &[]), 64, false)),
        });
        let (result, flag) = in_mode(&signature, env, sources, |env, sources| {
            let opaque = Opaque { formula, target, controls, is_flag: false };
            definition.code.map_or_else(
                || record_opaque(opaque, &signature, env, sources),
                |transparent| transparent(env, sources),
            )
        });
        let result = (signature.result != Kind::Absent)
            .then(|| resize(result.0, signature.result.bits(), false));
        let flag = signature.has_flag.then_some(flag.0);
        Some(Expression { signature, terms: TERMS.take(), result, flag }.without_unused())
    }

    /// The result and the flag, where it has them. Each source has the width of its kind.
    pub fn interpret<I: Interpreter>(
        &self,
        interpreter: &mut I,
        mode: I::Value,
        sources: &[I::Value; 4],
    ) -> (Option<I::Value>, Option<I::Value>) {
        let mut values: SmallVec<[I::Value; 32]> = SmallVec::with_capacity(self.terms.len());
        for &Term { head, width, ref operands } in &self.terms {
            let mut given = [mode; 5];
            for (value, &id) in given.iter_mut().zip(operands) {
                *value = values[id];
            }
            let given = &given[..operands.len()];
            values.push(match head {
                Head::Mode => mode,
                Head::Source(at) => sources[at],
                Head::Constant(value) => interpreter.constant(Bits { width, value }),
                Head::Primitive(which) => interpreter.primitive(which, width, given),
                Head::Opaque(which) => interpreter.opaque(which, width, given),
            });
        }
        (self.result.map(|id| values[id]), self.flag.map(|id| values[id]))
    }

    fn without_unused(self) -> Expression {
        let mut is_used = vec![false; self.terms.len()];
        self.result.into_iter().chain(self.flag).for_each(|id| is_used[id] = true);
        for (id, term) in self.terms.iter().enumerate().rev() {
            if is_used[id] {
                term.operands.iter().for_each(|&operand| is_used[operand] = true);
            }
        }
        let (mut terms, mut new_ids) = (Vec::new(), Vec::new());
        for (mut term, is_used) in self.terms.into_iter().zip(is_used) {
            new_ids.push(terms.len());
            if is_used {
                term.operands.iter_mut().for_each(|id| *id = new_ids[*id]);
                terms.push(term);
            }
        }
        let [result, flag] = [self.result, self.flag].map(|id| id.map(|id| new_ids[id]));
        Expression { signature: self.signature, terms, result, flag }
    }
}

fn record_opaque(
    opaque: Opaque,
    signature: &Signature,
    env: Env<Recording>,
    sources: [U64<Recording>; 4],
) -> (U64<Recording>, Bit<Recording>) {
    let sized = signature.present_sources().zip(sources);
    let sized = sized.map(|(kind, source)| resize(source.0, kind.bits(), false));
    let operands: Vec<TermId> = [env.mode.0].into_iter().chain(sized).collect();
    let result = record(Head::Opaque(opaque), signature.result.bits(), &operands);
    let flag = record(Head::Opaque(Opaque { is_flag: true, ..opaque }), 1, &operands);
    (Value(resize(result, 64, false)), Value(flag))
}

thread_local! {
    /// The terms of the expression being recorded. Operators have no room to pass them along.
    static TERMS: RefCell<Vec<Term>> = const { RefCell::new(Vec::new()) };
}

fn record(head: Head, width: u32, operands: &[TermId]) -> TermId {
    TERMS.with_borrow_mut(|terms| {
        let known = operands.iter().map(|&id| match terms[id] {
            Term { head: Head::Constant(value), width, .. } => Some(Bits { width, value }),
            _ => None,
        });
        terms.push(match (head, known.collect::<Option<Vec<Bits>>>()) {
            (Head::Primitive(primitive), Some(known)) => {
                let head = Head::Constant(primitive.evaluate(width, &known).value);
                Term { head, width, operands: SmallVec::new() }
            }
            _ => Term { head, width, operands: operands.into() },
        });
        terms.len() - 1
    })
}

fn resize(id: TermId, width: u32, signed: bool) -> TermId {
    let term = TERMS.with_borrow(|terms| terms[id].clone());
    let primitive = match term.head {
        _ if term.width == width => return id,
        // Sources and results pass through 64 bits.
        Head::Primitive(Primitive::ZeroExtend) if term.width > width => {
            return resize(term.operands[0], width, false);
        }
        _ if term.width > width => Primitive::Truncate,
        _ if signed => Primitive::SignExtend,
        _ => Primitive::ZeroExtend,
    };
    record(Head::Primitive(primitive), width, &[id])
}

/// The domain whose values are terms.
#[derive(Clone, Copy)]
struct Recording;

impl Recording {
    fn apply<R: Word>(primitive: Primitive, operands: &[TermId]) -> TermId {
        record(Head::Primitive(primitive), R::KIND.bits(), operands)
    }
}

impl Domain for Recording {
    type Of<T: Word> = TermId;

    fn constant<T: Word>(value: T) -> TermId {
        let bits = Bits::new(T::KIND.bits(), value.to_raw());
        record(Head::Constant(bits.value), bits.width, &[])
    }

    fn resize<A: Word, R: Word>(a: TermId) -> TermId {
        resize(a, R::KIND.bits(), A::SIGNED)
    }

    fn unary<A: Word, R: Word>(primitive: Primitive, a: TermId, _: impl FnOnce(A) -> R) -> TermId {
        Self::apply::<R>(primitive, &[a])
    }

    fn binary<A: Word, B: Word, R: Word>(
        primitive: Primitive,
        (a, b): (TermId, TermId),
        _: impl FnOnce(A, B) -> R,
    ) -> TermId {
        Self::apply::<R>(primitive, &[a, b])
    }

    fn ternary<A: Word, B: Word, C: Word, R: Word>(
        primitive: Primitive,
        (a, b, c): (TermId, TermId, TermId),
        _: impl FnOnce(A, B, C) -> R,
    ) -> TermId {
        Self::apply::<R>(primitive, &[a, b, c])
    }

    fn quaternary<A: Word, B: Word>(
        primitive: Primitive,
        ([a, b, c], d): ([TermId; 3], TermId),
        _: impl FnOnce(A, A, A, B) -> A,
    ) -> TermId {
        Self::apply::<A>(primitive, &[a, b, c, d])
    }
}
