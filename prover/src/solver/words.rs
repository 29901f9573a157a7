//! Circuits for integers of any width.

use super::circuit::{Circuit, Wire};

/// Wires, the lowest first.
pub(super) type Word = Vec<Wire>;

/// A number, extended with its sign.
pub(super) fn constant(width: usize, value: i128) -> Word {
    (0..width).map(|at| Wire::constant(value >> at.min(127) & 1 == 1)).collect()
}

/// Truncated, or extended with zeros.
pub(super) fn resized(word: &[Wire], width: usize) -> Word {
    (0..width).map(|at| word.get(at).copied().unwrap_or(Wire::CLEAR)).collect()
}

pub(super) fn complement(word: &[Wire]) -> Word {
    word.iter().map(|&wire| !wire).collect()
}

pub(super) fn reversed(word: &[Wire]) -> Word {
    word.iter().rev().copied().collect()
}

/// With `count` zeros below it.
pub(super) fn raised(word: &[Wire], count: usize) -> Word {
    [&constant(count, 0), word].concat()
}

pub(super) fn top(word: &[Wire]) -> Wire {
    word[word.len() - 1]
}

impl Circuit {
    pub fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(Wire::CLEAR, |any, &wire| self.or(any, wire))
    }

    pub fn all(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(Wire::SET, |all, &wire| self.and(all, wire))
    }

    pub fn bitwise(
        &mut self,
        gate: fn(&mut Self, Wire, Wire) -> Wire,
        a: &[Wire],
        b: &[Wire],
    ) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn select_word(&mut self, condition: Wire, a: &[Wire], b: &[Wire]) -> Word {
        a.iter().zip(b).map(|(&a, &b)| self.select(condition, a, b)).collect()
    }

    pub fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let differences = self.bitwise(Circuit::xor, a, b);
        !self.any(&differences)
    }

    pub fn less(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(Wire::CLEAR, |below, (&a, &b)| self.majority([!a, b, below]))
    }

    pub fn less_signed(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let below = self.less(&a[..a.len() - 1], &b[..b.len() - 1]);
        self.majority([top(a), !top(b), below])
    }

    /// `a + b + carry` in the width of `a`. A shorter `b` is extended with zeros.
    pub fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> Word {
        let column = |(&a, b)| {
            let inputs = [a, b, carry];
            carry = self.majority(inputs);
            self.parity(inputs)
        };
        a.iter().zip(resized(b, a.len())).map(column).collect()
    }

    pub fn subtract(&mut self, a: &[Wire], b: &[Wire]) -> Word {
        self.add(a, &complement(&resized(b, a.len())), Wire::SET)
    }

    pub fn negate_if(&mut self, negates: Wire, a: &[Wire]) -> Word {
        let flipped = self.bitwise(Circuit::xor, a, &vec![negates; a.len()]);
        self.add(&flipped, &[], negates)
    }

    /// `offset + Σ word × factor`.
    pub fn sum(&mut self, width: usize, mut offset: u64, summands: &[(&[Wire], u64)]) -> Word {
        let mut total = constant(width, 0);
        for &(word, factor) in summands {
            // With digits of -1 too, no two neighbouring digits need a row.
            let mut rest = u128::from(factor);
            while (rest.trailing_zeros() as usize) < width {
                let at = rest.trailing_zeros();
                let row = if rest >> at & 2 == 0 || at as usize + 1 == width {
                    rest -= 1 << at;
                    word.to_vec()
                } else {
                    rest += 1 << at;
                    offset = offset.wrapping_sub(u64::MAX >> (64 - word.len()) << at);
                    complement(word)
                };
                total = self.add(&total, &raised(&row, at as usize), Wire::CLEAR);
            }
        }
        self.add(&total, &constant(width, offset.into()), Wire::CLEAR)
    }

    pub fn multiply(&mut self, width: usize, a: &[Wire], b: &[Wire]) -> Word {
        // The same gates in either order, and fewer rows for a constant.
        let (a, b) = if a.iter().max() >= b.iter().max() { (a, b) } else { (b, a) };
        let mut total = constant(width, 0);
        for (at, &digit) in b.iter().enumerate().take(width) {
            let row = self.bitwise(Circuit::and, a, &vec![digit; width - at]);
            total = self.add(&total, &raised(&row, at), Wire::CLEAR);
        }
        total
    }

    /// Shifted right by any count, and whether a set bit was lost.
    pub fn shift_right(&mut self, word: &[Wire], count: &[Wire], fill: Wire) -> (Word, Wire) {
        let (mut word, mut lost) = (word.to_vec(), Wire::CLEAR);
        let stages = count.len().min(word.len().next_power_of_two().ilog2() as usize);
        let beyond = self.any(&count[stages..]);
        for (stage, &shifts) in count[..stages].iter().chain([&beyond]).enumerate() {
            let distance = if stage == stages { word.len() } else { 1 << stage };
            let falls_out = self.any(&word[..distance]);
            let falls_out = self.and(shifts, falls_out);
            lost = self.or(lost, falls_out);
            let moved = [&word[distance..], &vec![fill; distance]].concat();
            word = self.select_word(shifts, &moved, &word);
        }
        (word, lost)
    }

    /// Shifted left until its top bit is set, and by how much. Zero is shifted by any count.
    pub fn normalise(&mut self, word: &[Wire]) -> (Word, Word) {
        let (mut word, width) = (word.to_vec(), word.len());
        let mut count = constant(width.next_power_of_two().ilog2() as usize, 0);
        for stage in (0..count.len()).rev() {
            let kept = width - (1 << stage);
            count[stage] = !self.any(&word[kept..]);
            word = self.select_word(count[stage], &raised(&word[..kept], 1 << stage), &word);
        }
        (word, count)
    }

    pub fn leading_zeros(&mut self, word: &[Wire], width: usize) -> Word {
        let (_, count) = self.normalise(&[&[Wire::SET], word].concat());
        resized(&count, width)
    }

    pub fn count_ones(&mut self, word: &[Wire], width: usize) -> Word {
        if word.len() == 1 {
            return resized(word, width);
        }
        let (low, high) = word.split_at(word.len() / 2);
        let (low, high) = (self.count_ones(low, width), self.count_ones(high, width));
        self.add(&low, &high, Wire::CLEAR)
    }
}
