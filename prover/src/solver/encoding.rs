//! The members of a cone as words of a circuit.

use wavefold_semantics::Primitive as P;
use wavefold_semantics::number::FloatFormat;

use super::Budget;
use super::circuit::{Circuit, Wire};
use super::words::{Word, complement, constant, reversed, top};
use crate::term::{Cone, Head};

/// A product with a factor of at most this many bits is encoded at once.
const NARROW_FACTOR: u32 = 8;

pub(super) struct Encoding<'a> {
    cone: &'a Cone<'a>,
    pub circuit: Circuit,
    words: Vec<Option<Word>>,
    /// For a [`Head::ChooseNan`], the bits that it chooses from.
    choices: Vec<Word>,
    /// Members whose words are inputs that nothing ties to their operands.
    is_free: Vec<bool>,
    gates_paid: usize,
}

impl<'a> Encoding<'a> {
    pub fn new(cone: &'a Cone<'a>) -> Encoding<'a> {
        Encoding {
            cone,
            circuit: Circuit::new(),
            words: vec![None; cone.len()],
            choices: vec![Word::new(); cone.len()],
            is_free: vec![false; cone.len()],
            gates_paid: 0,
        }
    }

    pub fn is_free(&self, at: usize) -> bool {
        self.is_free[at]
    }

    /// What the last assignment gives a free member or a choice of NaN. Bits that it leaves open
    /// are those of `open`.
    pub fn assigned(&self, at: usize, open: u64) -> u64 {
        let word = if self.is_free[at] { self.words[at].as_ref() } else { Some(&self.choices[at]) };
        word.into_iter().flatten().enumerate().fold(open, |value, (bit, &wire)| {
            self.circuit
                .value(wire)
                .map_or(value, |set| value & !(1 << bit) | u64::from(set) << bit)
        })
    }

    /// A member's word, unless the budget runs out.
    pub fn word(&mut self, root: usize, budget: &mut Budget) -> Option<Word> {
        let mut pending = vec![root];
        while let Some(&at) = pending.last() {
            let is_missing = |&&at: &&usize| self.words[at].is_none();
            if self.words[at].is_some() {
                pending.pop();
            } else if self.starts_free(at) {
                self.words[at] = Some(self.inputs(at));
                self.is_free[at] = true;
            } else if let Some(&operand) = self.cone.operands(at).iter().find(is_missing) {
                pending.push(operand);
            } else {
                self.words[at] = Some(self.exact(at)?);
            }
            self.pay(budget)?;
        }
        self.words[root].clone()
    }

    /// Ties a free member to its operands.
    pub fn make_exact(&mut self, at: usize, budget: &mut Budget) -> Option<()> {
        for &operand in self.cone.operands(at) {
            self.word(operand, budget)?;
        }
        let (free, exact) = (self.word(at, budget)?, self.exact(at)?);
        self.require_equal(Wire::SET, &free, &exact);
        self.is_free[at] = false;
        self.pay(budget)
    }

    /// Requires two words to be equal where a condition holds.
    pub fn require_equal(&mut self, condition: Wire, a: &[Wire], b: &[Wire]) {
        for (&a, &b) in a.iter().zip(b) {
            self.circuit.require_any(&[!condition, !a, b]);
            self.circuit.require_any(&[!condition, a, !b]);
        }
    }

    fn pay(&mut self, budget: &mut Budget) -> Option<()> {
        let paid = std::mem::replace(&mut self.gates_paid, self.circuit.gate_count());
        budget.spend_gates(self.gates_paid - paid)
    }

    /// Whether a member has no circuit, or one so large that a proof is first tried without it.
    fn starts_free(&self, at: usize) -> bool {
        let is_wide = |&operand: &usize| self.cone.width(operand) > NARROW_FACTOR;
        match self.cone.head(at) {
            Head::Variable(_) | Head::Unknown(_) => true,
            Head::Product => self.cone.operands(at).iter().all(is_wide),
            head => head.is_costly(),
        }
    }

    fn inputs(&mut self, at: usize) -> Word {
        let known = self.cone.terms.known(self.cone.term(at));
        let wire = |bit| match known.slice(bit, 1).value(1) {
            Some(value) => Wire::constant(value == 1),
            None => self.circuit.input(),
        };
        (0..self.cone.width(at)).map(wire).collect()
    }

    /// A member's circuit on the words of its operands. `None` if there is no such circuit.
    fn exact(&mut self, at: usize) -> Option<Word> {
        let (cone, width) = (self.cone, self.cone.width(at) as usize);
        if cone.head(at) == Head::ChooseNan {
            self.choices[at] = self.inputs(at);
        }
        let operands = cone.operands(at).iter().map(|&operand| self.words[operand].as_deref());
        let (operands, circuit): (Vec<&[Wire]>, _) =
            (operands.collect::<Option<_>>()?, &mut self.circuit);
        Some(match cone.head(at) {
            Head::Variable(_) | Head::Unknown(_) | Head::Opaque(_) => return None,
            Head::Constant(value) => constant(width, value.into()),
            Head::Slice { low } => operands[0][low as usize..][..width].to_vec(),
            Head::Concatenation => operands.concat(),
            Head::Sum => {
                let (offset, summands) = cone.terms.summands(cone.term(at));
                let words = operands.iter().copied().skip(2).step_by(2);
                let mut summands: Vec<_> = words.zip(summands.map(|(_, factor)| factor)).collect();
                // Then a sum shares its gates with its own truncation.
                summands.sort_by_key(|&(word, _)| word[0]);
                circuit.sum(width, offset, &summands)
            }
            Head::Product => circuit.multiply(width, operands[0], operands[1]),
            Head::ChooseNan => {
                let quiet =
                    constant(width, FloatFormat::of_width(width as u32).default_nan().into());
                let nan = circuit.bitwise(Circuit::or, &quiet, &self.choices[at]);
                let is_nan = circuit.is_nan(operands[0]);
                circuit.select_word(is_nan, &nan, operands[0])
            }
            Head::Primitive(which) => primitive(circuit, which, width, &operands)?,
        })
    }
}

fn primitive(circuit: &mut Circuit, which: P, width: usize, operands: &[&[Wire]]) -> Option<Word> {
    Some(match (which, operands) {
        (P::Not, &[a]) => complement(a),
        (P::And, &[a, b]) => circuit.bitwise(Circuit::and, a, b),
        (P::Or, &[a, b]) => circuit.bitwise(Circuit::or, a, b),
        (P::Xor, &[a, b]) => circuit.bitwise(Circuit::xor, a, b),
        (P::ShiftLeft, &[a, count]) => {
            reversed(&circuit.shift_right(&reversed(a), count, Wire::CLEAR).0)
        }
        (P::ShiftRight, &[a, count]) => circuit.shift_right(a, count, Wire::CLEAR).0,
        (P::ShiftRightSigned, &[a, count]) => circuit.shift_right(a, count, top(a)).0,
        (P::Equal, &[a, b]) => vec![circuit.equal(a, b)],
        (P::Less, &[a, b]) => vec![circuit.less(a, b)],
        (P::LessSigned, &[a, b]) => vec![circuit.less_signed(a, b)],
        (P::Select, &[condition, a, b]) => circuit.select_word(condition[0], a, b),
        (P::LeadingZeros, &[a]) => circuit.leading_zeros(a, width),
        (P::TrailingZeros, &[a]) => circuit.leading_zeros(&reversed(a), width),
        (P::CountOnes, &[a]) => circuit.count_ones(a, width),
        (P::ReverseBits, &[a]) => reversed(a),
        _ => circuit.float(which, width, operands)?,
    })
}
