//! Circuits for floats, exact in every MODE. A NaN that they compute is the default one.

use wavefold_program::{Mode, Rounding};
use wavefold_semantics::Primitive as P;
use wavefold_semantics::number::FloatFormat;

use super::circuit::{Circuit, Wire};
use super::words::{Word, complement, constant, raised, resized, top};

/// Enough for every exponent on the way, with its sign.
const EXPONENT_BITS: usize = 14;
/// A power of two with this many bits takes any float out of every format's range.
const POWER_BITS: usize = 13;

/// `±significand × 2^exponent`, unless it is an infinity or a NaN.
#[derive(Clone)]
struct Number {
    is_negative: Wire,
    is_nan: Wire,
    is_infinite: Wire,
    significand: Word,
    exponent: Word,
}

/// How to round. With neither direction, nor `to_nearest`, it is toward zero.
#[derive(Clone, Copy)]
struct Rounder {
    to_nearest: Wire,
    up: Wire,
    down: Wire,
    stays_finite: Wire,
}

impl Rounder {
    fn toward(direction: Rounding) -> Rounder {
        let [to_nearest, up, down] = [Rounding::NearestEven, Rounding::Up, Rounding::Down]
            .map(|each| Wire::constant(each == direction));
        Rounder { to_nearest, up, down, stays_finite: Wire::CLEAR }
    }
}

fn exponent(value: i32) -> Word {
    constant(EXPONENT_BITS, value.into())
}

fn format_of(float: &[Wire]) -> FloatFormat {
    FloatFormat::of_width(float.len() as u32)
}

fn magnitude(float: &[Wire]) -> &[Wire] {
    &float[..float.len() - 1]
}

impl Circuit {
    /// A primitive that takes or gives a float, or `None` if it is another.
    pub fn float(&mut self, which: P, width: usize, operands: &[&[Wire]]) -> Option<Word> {
        let (a, last) = (operands[0], operands[operands.len() - 1]);
        Some(match which {
            P::FloatEqual | P::FloatLess | P::FloatLessOrEqual => {
                vec![self.compare(which, a, last)]
            }
            P::Flush => {
                let fraction_bits = format_of(a).fraction_bits as usize;
                let is_normal = self.any(&magnitude(a)[fraction_bits..]);
                let fraction = self.bitwise(Circuit::and, a, &vec![is_normal; fraction_bits]);
                [&fraction, &a[fraction_bits..]].concat()
            }
            P::FloatToUnsigned | P::FloatToSigned => self.saturate(a, which == P::FloatToSigned),
            P::RoundToIntegral(direction) => self.round_to_integral(a, Rounder::toward(direction)),
            _ => {
                let rounder = self.rounder(width, last)?;
                let exact = self.exact(which, operands, rounder)?;
                self.round(&exact, FloatFormat::of_width(width as u32), rounder)
            }
        })
    }

    pub fn is_nan(&mut self, float: &[Wire]) -> Wire {
        self.unpack(float).is_nan
    }

    fn rounder(&mut self, width: usize, mode: &[Wire]) -> Option<Rounder> {
        let saturates = *mode.get(Mode::FP16_OVERFLOW.ilog2() as usize)?;
        let (low, high) = if width == 32 { (mode[0], mode[1]) } else { (mode[2], mode[3]) };
        Some(Rounder {
            to_nearest: self.and(!low, !high),
            up: self.and(low, !high),
            down: self.and(!low, high),
            stays_finite: if width == 16 { saturates } else { Wire::CLEAR },
        })
    }

    /// The result of a primitive that rounds, as exact as rounding can tell.
    fn exact(&mut self, which: P, operands: &[&[Wire]], rounder: Rounder) -> Option<Number> {
        Some(match (which, operands) {
            (P::FloatFromUnsigned | P::FloatFromSigned, &[a, _]) => {
                let is_negative = if which == P::FloatFromSigned { top(a) } else { Wire::CLEAR };
                let (significand, exponent) = (self.negate_if(is_negative, a), exponent(0));
                let (is_nan, is_infinite) = (Wire::CLEAR, Wire::CLEAR);
                Number { is_negative, is_nan, is_infinite, significand, exponent }
            }
            (P::FloatConvert, &[a, _]) => self.unpack(a),
            (P::ScaleByPowerOfTwo, &[a, power, _]) => {
                let (number, power) = (self.unpack(a), self.clamped_power(power));
                Number { exponent: self.add(&number.exponent, &power, Wire::CLEAR), ..number }
            }
            (P::FloatAdd, &[a, b, _]) => {
                let (a, b) = (self.unpack(a), self.unpack(b));
                self.plus(&a, &b, rounder)
            }
            (P::FloatMultiply, &[a, b, _]) => self.times(a, b),
            (P::FusedMultiplyAdd, &[a, b, c, _]) => {
                let (product, mut addend) = (self.times(a, b), self.unpack(c));
                let digits = addend.significand.len();
                addend.significand = raised(&addend.significand, digits);
                addend.exponent = self.subtract(&addend.exponent, &exponent(digits as i32));
                let [product, addend] = [product, addend].map(|number| {
                    let mut number = self.normalised(&number);
                    let is_nonzero = top(&number.significand);
                    let least = exponent(-(1 << (POWER_BITS - 1)));
                    number.exponent = self.select_word(is_nonzero, &number.exponent, &least);
                    number
                });
                self.plus(&product, &addend, rounder)
            }
            _ => return None,
        })
    }

    fn clamped_power(&mut self, power: &[Wire]) -> Word {
        let (low, high) = power.split_at(POWER_BITS - 1);
        let fits = self.equal(high, &vec![top(power); high.len()]);
        let low = self.select_word(fits, low, &vec![!top(power); low.len()]);
        [low, vec![top(power); EXPONENT_BITS + 1 - POWER_BITS]].concat()
    }

    fn unpack(&mut self, float: &[Wire]) -> Number {
        let format = format_of(float);
        let (fraction, field) = magnitude(float).split_at(format.fraction_bits as usize);
        let (is_special, is_normal, has_payload) =
            (self.all(field), self.any(field), self.any(fraction));
        let mut field = resized(field, EXPONENT_BITS);
        field[0] = self.or(field[0], !is_normal);
        Number {
            is_negative: top(float),
            is_nan: self.and(is_special, has_payload),
            is_infinite: self.and(is_special, !has_payload),
            significand: [fraction, &[is_normal]].concat(),
            exponent: self.subtract(&field, &exponent(format.bias + format.fraction_bits as i32)),
        }
    }

    fn normalised(&mut self, number: &Number) -> Number {
        let (significand, count) = self.normalise(&number.significand);
        Number { significand, exponent: self.subtract(&number.exponent, &count), ..*number }
    }

    fn times(&mut self, a: &[Wire], b: &[Wire]) -> Number {
        let (a, b) = (self.unpack(a), self.unpack(b));
        let [a_is_zero, b_is_zero] = [&a, &b].map(|number| !self.any(&number.significand));
        let undefined = [self.and(a.is_infinite, b_is_zero), self.and(a_is_zero, b.is_infinite)];
        Number {
            is_negative: self.xor(a.is_negative, b.is_negative),
            is_nan: self.any(&[a.is_nan, b.is_nan, undefined[0], undefined[1]]),
            is_infinite: self.or(a.is_infinite, b.is_infinite),
            significand: self.multiply(2 * a.significand.len(), &a.significand, &b.significand),
            exponent: self.add(&a.exponent, &b.exponent, Wire::CLEAR),
        }
    }

    /// The significands have one width, and that with a greater exponent has its top bit set.
    fn plus(&mut self, a: &Number, b: &Number, rounder: Rounder) -> Number {
        /// Below the last place: two bits to round by, and one that tells of any others.
        const SPARE: usize = 3;
        let [key_a, key_b] =
            [a, b].map(|number| [&number.significand[..], &number.exponent].concat());
        let swaps = self.less_signed(&key_a, &key_b);
        let (large, small) =
            (self.select_word(swaps, &key_b, &key_a), self.select_word(swaps, &key_a, &key_b));
        let digits = a.significand.len();
        let distance = self.subtract(&large[digits..], &small[digits..]);
        let (mut aligned, lost) =
            self.shift_right(&raised(&small[..digits], SPARE), &distance, Wire::CLEAR);
        aligned[0] = self.or(aligned[0], lost);

        let (subtracts, width) = (self.xor(a.is_negative, b.is_negative), digits + SPARE + 1);
        let aligned =
            self.bitwise(Circuit::xor, &resized(&aligned, width), &vec![subtracts; width]);
        let significand =
            self.add(&resized(&raised(&large[..digits], SPARE), width), &aligned, subtracts);

        let is_infinite = self.or(a.is_infinite, b.is_infinite);
        let b_decides = self.select(is_infinite, b.is_infinite, swaps);
        let sign = self.select(b_decides, b.is_negative, a.is_negative);
        let is_zero = !self.any(&significand);
        let cancels = self.all(&[subtracts, is_zero, !is_infinite]);
        let undefined = self.all(&[subtracts, a.is_infinite, b.is_infinite]);
        Number {
            is_negative: self.select(cancels, rounder.down, sign),
            is_nan: self.any(&[a.is_nan, b.is_nan, undefined]),
            is_infinite,
            significand,
            exponent: self.subtract(&large[digits..], &exponent(SPARE as i32)),
        }
    }

    /// Whether to add one to `kept`, above which `bits` has its first bit that is cut off.
    fn rounds_away(
        &mut self,
        bits: &[Wire],
        lost: Wire,
        is_negative: Wire,
        rounder: Rounder,
    ) -> Wire {
        let (half, is_odd) = (bits[0], bits[1]);
        let breaks_tie = self.or(lost, is_odd);
        let (is_nearer, is_inexact) = (self.and(half, breaks_tie), self.or(half, lost));
        let outward = self.select(is_negative, rounder.down, rounder.up);
        let outward = self.and(outward, is_inexact);
        self.select(rounder.to_nearest, is_nearer, outward)
    }

    fn round(&mut self, number: &Number, format: FloatFormat, rounder: Rounder) -> Word {
        let (fraction_bits, width) = (format.fraction_bits as usize, format.bits as usize - 1);
        let Number { is_negative, significand, exponent: last_place, .. } = self.normalised(number);
        let above_last_place = exponent(significand.len() as i32 - 1 + format.bias);
        let field = self.add(&last_place, &above_last_place, Wire::CLEAR);

        // The hidden bit, the fraction and one more bit, moved down if the result is a denormal.
        let padded = raised(&significand, fraction_bits + 2);
        let (below, bits) = padded.split_at(significand.len());
        let is_denormal = self.less_signed(&field, &exponent(1));
        let distance = self.add(&complement(&field), &exponent(2), Wire::CLEAR);
        let distance = self.select_word(is_denormal, &distance, &exponent(0));
        let (bits, lost) = self.shift_right(bits, &distance, Wire::CLEAR);
        let lost = self.any(&[below, &[lost]].concat());

        let is_normal = top(&bits);
        let stored_field = self.select_word(is_normal, &field, &exponent(0));
        let truncated = resized(&[&bits[1..=fraction_bits], &stored_field].concat(), width);
        let away = self.rounds_away(&bits, lost, is_negative, rounder);
        let rounded = self.add(&truncated, &[], away);

        let is_too_large = self.less(&exponent(2 * format.bias), &stored_field);
        let rounds_too_large = self.all(&rounded[fraction_bits..]);
        let overflows = self.or(is_too_large, rounds_too_large);
        let outward = self.select(is_negative, rounder.down, rounder.up);
        let unbounded = self.or(rounder.to_nearest, outward);
        let unbounded = self.and(unbounded, !rounder.stays_finite);
        let [infinity, largest, nan] =
            [format.infinity(), format.infinity() - 1, format.default_nan()]
                .map(|value| constant(width, value.into()));
        let limit = self.select_word(unbounded, &infinity, &largest);
        let finite = self.select_word(overflows, &limit, &rounded);
        let size = self.select_word(number.is_infinite, &infinity, &finite);
        let mut float = self.select_word(number.is_nan, &nan, &size);
        float.push(self.and(is_negative, !number.is_nan));
        float
    }

    fn round_to_integral(&mut self, float: &[Wire], rounder: Rounder) -> Word {
        let number = self.unpack(float);
        let has_fraction = top(&number.exponent);
        let distance = self.subtract(&exponent(0), &number.exponent);
        let distance = self.select_word(has_fraction, &distance, &exponent(0));
        let (bits, lost) =
            self.shift_right(&raised(&number.significand, 1), &distance, Wire::CLEAR);
        let away = self.rounds_away(&bits, lost, number.is_negative, rounder);
        let significand = self.add(&bits[1..], &[], away);
        let exponent = self.select_word(has_fraction, &exponent(0), &number.exponent);
        self.round(&Number { significand, exponent, ..number }, format_of(float), rounder)
    }

    /// Truncated and saturated to 32 bits. A NaN gives zero.
    fn saturate(&mut self, float: &[Wire], is_signed: bool) -> Word {
        let number = self.unpack(float);
        let distance = self.subtract(&exponent(32), &number.exponent);
        let (whole, _) = self.shift_right(&raised(&number.significand, 32), &distance, Wire::CLEAR);
        let beyond = &whole[32 - usize::from(is_signed)..];
        let is_too_large = self.any(&[beyond, &[top(&distance), number.is_infinite]].concat());
        let (value, least, greatest) = match is_signed {
            true => (self.negate_if(number.is_negative, &whole[..32]), i32::MIN, i32::MAX),
            false => (self.select_word(number.is_negative, &constant(32, 0), &whole), 0, -1),
        };
        let [least, greatest] = [least, greatest].map(|limit| constant(32, limit.into()));
        let limit = self.select_word(number.is_negative, &least, &greatest);
        let value = self.select_word(is_too_large, &limit, &value);
        self.select_word(number.is_nan, &constant(32, 0), &value)
    }

    fn compare(&mut self, which: P, a: &[Wire], b: &[Wire]) -> Wire {
        let nans = [self.is_nan(a), self.is_nan(b)];
        let both_are_zero = !self.any(&[magnitude(a), magnitude(b)].concat());
        // In this order of bit patterns, -0 is below +0.
        let [a, b] = [a, b].map(|float| {
            let mut key =
                self.bitwise(Circuit::xor, magnitude(float), &vec![top(float); float.len()]);
            key.push(top(float));
            key
        });
        let holds = match which {
            P::FloatEqual => self.equal(&a, &b),
            P::FloatLess => self.less_signed(&a, &b),
            _ => !self.less_signed(&b, &a),
        };
        let holds = self.select(both_are_zero, Wire::constant(which != P::FloatLess), holds);
        self.all(&[holds, !nans[0], !nans[1]])
    }
}
