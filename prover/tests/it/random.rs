//! Random values, and random terms together with the values that the primitives give them.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use wavefold_program::{Mode, Rounding};
use wavefold_prover::{Term, Terms};
use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Bits, Interpreter, Primitive as P};

pub const WIDTHS: [u32; 3] = [16, 32, 64];
pub const DIRECTIONS: [Rounding; 4] =
    [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero];

pub fn float(width: u32, rng: &mut Rng) -> Bits {
    let format = FloatFormat::of_width(width);
    let (one, least) = (format.one(), format.smallest_normal());
    let near =
        [0, least, one, one + least, one + 11 * least, format.infinity(), format.default_nan()];
    let magnitude = match rng.u8(..6) {
        0 => rng.u64(..),
        1 => one.wrapping_add_signed(rng.i64(-4 * least as i64..34 * least as i64)),
        2 => rng.u64(..) & !0 << rng.u32(..width),
        3 => rng.u64(..2 * least) >> rng.u32(..format.fraction_bits),
        _ => near[rng.usize(..near.len())].wrapping_add_signed(rng.i64(-2..=2) / 2),
    };
    Bits::new(width, format.magnitude(magnitude) | if rng.bool() { format.sign() } else { 0 })
}

pub fn value(width: u32, rng: &mut Rng) -> Bits {
    let lone_bit = 1u64 << rng.u32(..width);
    let value = match rng.u8(..7) {
        0 => rng.i64(-3..4) as u64,
        1 => rng.i64(-40..70) as u64,
        2 => lone_bit.wrapping_add_signed(rng.i64(-1..=1)),
        3 => (lone_bit - 1) << rng.u32(..width),
        4 => float(width.next_power_of_two().max(16), rng).value,
        _ => rng.u64(..),
    };
    Bits::new(width, value)
}

pub fn mode(rng: &mut Rng) -> Bits {
    let any = rng.u32(..) & (0x3ff | Mode::FP16_OVERFLOW);
    Bits::new(32, if rng.bool() { Mode::default().0 } else { any }.into())
}

/// A primitive, its width, and those of its operands. Zero stands for MODE.
pub fn primitive(takes_floats: bool, rng: &mut Rng) -> (P, u32, Vec<u32>) {
    let (w, other) = (WIDTHS[rng.usize(..3)], WIDTHS[rng.usize(..3)]);
    let (narrow, wide) =
        *rng.choice(&[(1, 16), (1, 32), (1, 64), (16, 32), (16, 64), (32, 64)]).unwrap();
    let (kind, logic_width) =
        (rng.u8(..if takes_floats { 26 } else { 17 }), if rng.u8(..4) == 0 { 1 } else { w });
    let direction = DIRECTIONS[rng.usize(..4)];
    let mut one_of = |all: &[P]| all[rng.usize(..all.len())];
    match kind {
        0..=2 => (one_of(&[P::Add, P::Add, P::Subtract, P::Multiply]), w, vec![w, w]),
        3..=5 => (one_of(&[P::And, P::Or, P::Xor]), logic_width, vec![logic_width; 2]),
        6 => (P::Not, logic_width, vec![logic_width]),
        7 | 8 => (one_of(&[P::ShiftLeft, P::ShiftRight, P::ShiftRightSigned]), w, vec![w, 32]),
        9 | 10 => (one_of(&[P::Equal, P::Less, P::LessSigned]), 1, vec![w, w]),
        11 | 12 => (P::Select, logic_width, vec![1, logic_width, logic_width]),
        13 => (one_of(&[P::ZeroExtend, P::SignExtend]), wide, vec![narrow]),
        14 => (P::Truncate, narrow, vec![wide]),
        15 => (P::Concatenate, w.max(32), vec![w.max(32) / 2; 2]),
        16 => match one_of(&[P::LeadingZeros, P::TrailingZeros, P::CountOnes, P::ReverseBits]) {
            P::ReverseBits => (P::ReverseBits, w, vec![w]),
            count => (count, 32, vec![w]),
        },
        17 => (one_of(&[P::FloatAdd, P::FloatMultiply]), w, vec![w, w, 0]),
        18 => (P::FusedMultiplyAdd, w, vec![w, w, w, 0]),
        19 => (P::ScaleByPowerOfTwo, w, vec![w, 32, 0]),
        20 if other != w => (P::FloatConvert, w, vec![other, 0]),
        20 | 21 => (one_of(&[P::FloatFromSigned, P::FloatFromUnsigned]), w, vec![32, 0]),
        22 => (one_of(&[P::FloatToSigned, P::FloatToUnsigned]), 32, vec![w]),
        23 => (one_of(&[P::Flush, P::RoundToIntegral(direction)]), w, vec![w]),
        24 => (one_of(&[P::FloatEqual, P::FloatLess, P::FloatLessOrEqual]), 1, vec![w, w]),
        _ => (P::ChooseNan, w, vec![w]),
    }
}

pub const ASSIGNMENTS: usize = 12;

/// A term, and its value under each assignment. A chosen NaN is the default one.
#[derive(Clone, Copy)]
pub struct Known {
    pub term: Term,
    pub values: [Bits; ASSIGNMENTS],
}

#[derive(Default)]
pub struct Pool {
    pub terms: Terms,
    pub variables: FxHashMap<Term, [Bits; ASSIGNMENTS]>,
    pub made: Vec<Known>,
}

impl Pool {
    pub fn variable(&mut self, values: [Bits; ASSIGNMENTS]) -> Known {
        let term = self.terms.variable(values[0].width);
        self.variables.insert(term, values);
        Known { term, values }
    }

    pub fn constant(&mut self, bits: Bits) -> Known {
        Known { term: self.terms.constant(bits.width, bits.value), values: [bits; ASSIGNMENTS] }
    }

    pub fn mode(&mut self, rng: &mut Rng) -> Known {
        match rng.bool() {
            true => self.constant(mode(rng)),
            false => self.variable(std::array::from_fn(|_| mode(rng))),
        }
    }

    /// Mostly a recent term, so that rules find the same term twice.
    pub fn operand(&mut self, width: u32, rng: &mut Rng) -> Known {
        let recent = self.made.iter().rev().filter(|known| known.values[0].width == width);
        match (rng.u8(..12), recent.copied().nth(rng.usize(..5))) {
            (0..=2, _) if width > 1 => self.constant(value(width, rng)),
            (4.., Some(known)) => known,
            _ => {
                let variable = self.variable(std::array::from_fn(|_| value(width, rng)));
                self.made.push(variable);
                variable
            }
        }
    }

    pub fn apply(&mut self, which: P, width: u32, operands: &[Known]) -> Known {
        let given: Vec<Term> = operands.iter().map(|known| known.term).collect();
        let term = self.terms.primitive(which, width, &given);
        let values = std::array::from_fn(|at| {
            let mut values: Vec<Bits> = operands.iter().map(|known| known.values[at]).collect();
            if which == P::ChooseNan {
                values.push(Bits::new(width, FloatFormat::of_width(width).default_nan()));
            }
            which.evaluate(width, &values)
        });
        self.made.push(Known { term, values });
        Known { term, values }
    }

    pub fn grow(&mut self, takes_floats: bool, rng: &mut Rng) -> Known {
        let (which, width, widths) = primitive(takes_floats, rng);
        let operand = |width| if width == 0 { self.mode(rng) } else { self.operand(width, rng) };
        let mut operands: Vec<Known> = widths.into_iter().map(operand).collect();
        if takes_floats && operands[0].values[0].width >= 16 && rng.u8(..4) == 0 {
            let width = operands[0].values[0].width;
            let (which, mask) = *rng.choice(&[(P::Xor, 0), (P::Or, 0), (P::And, 1)]).unwrap();
            let mask = self.constant(Bits::new(width, (1 << (width - 1)) - mask));
            operands[0] = self.apply(which, width, &[operands[0], mask]);
        }
        self.apply(which, width, &operands)
    }

    pub fn evaluate(&self, roots: &[Term], assignment: usize) -> Vec<Bits> {
        let choose =
            |term, _: &[Bits]| self.variables.get(&term).map_or(0, |all| all[assignment].value);
        self.terms.evaluate(roots, choose)
    }

    /// Holds each term against its values and its known bits.
    pub fn verify(&self, made: &[Known]) {
        let roots: Vec<Term> = made.iter().map(|known| known.term).collect();
        for assignment in 0..ASSIGNMENTS {
            for (known, value) in made.iter().zip(self.evaluate(&roots, assignment)) {
                let bits = self.terms.known(known.term);
                assert_eq!(value, known.values[assignment], "{}", self.terms.show(known.term, 5));
                assert_eq!(value.value & bits.zeros | !value.value & bits.ones, 0);
            }
        }
    }
}
