//! Bitwise logic. Terms with the same truth table over the same few inputs are one term.

use wavefold_semantics::{Bits, Primitive as P};

use crate::term::{Head, KnownBits, Operands, Term, Terms, TruthTable};

/// A mask that would cut a value into more fields than this stays an operand.
const MOST_FIELDS: u32 = 8;

impl Terms {
    /// `!a`.
    pub fn not(&mut self, a: Term) -> Term {
        let width = self.width(a);
        if let Some((condition, set, clear)) = self.as_choice_of_constants(a) {
            return self.select_constant(condition, width, !set, !clear);
        }
        match self.head(a) {
            Head::Constant(value) => self.constant(width, !value),
            Head::Primitive(P::Not) => self.operands(a)[0],
            Head::Concatenation => {
                let pieces: Operands =
                    self.pieces(a).into_iter().map(|(piece, _)| self.not(piece)).collect();
                self.concatenate(&pieces)
            }
            _ => self.intern(Head::Primitive(P::Not), width, &[a]),
        }
    }

    /// `a & b`.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.logic(P::And, a, b)
    }

    /// `a | b`.
    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.logic(P::Or, a, b)
    }

    /// `a ^ b`.
    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        self.logic(P::Xor, a, b)
    }

    /// One bit: all of these bits are set.
    pub fn all(&mut self, bits: &[Term]) -> Term {
        bits.iter().fold(self.bit(true), |all, &bit| self.and(all, bit))
    }

    /// One bit: some of these bits is set.
    pub fn any(&mut self, bits: &[Term]) -> Term {
        bits.iter().fold(self.bit(false), |any, &bit| self.or(any, bit))
    }

    /// An and, an or or an exclusive or.
    pub(super) fn logic(&mut self, which: P, a: Term, b: Term) -> Term {
        let (width, [a, b]) = (self.width(a), self.ordered(a, b));
        debug_assert_eq!(width, self.width(b));
        let known = KnownBits::of_logic(which, self.known(a), self.known(b));
        if let Some(value) = known.value(width) {
            return self.constant(width, value);
        }
        if let Some(constant) = self.as_constant(b) {
            let (of_a, all) = (self.known(a), Bits::mask(width));
            match which {
                P::And if constant | of_a.zeros == all => return a,
                P::Or if constant & !of_a.ones == 0 => return a,
                P::Xor if constant == 0 => return a,
                P::Xor if constant == all => return self.not(a),
                _ => {}
            }
        }
        let simpler = self.deeper(|terms| {
            terms
                .logic_with_choice(which, a, b)
                .or_else(|| terms.logic_in_fields(which, [a, b], known))
                .or_else(|| terms.logic_with_two_constants(which, a, b))
                .or_else(|| terms.logic_by_truth_table(which, a, b))
        });
        simpler.unwrap_or_else(|| self.intern(Head::Primitive(which), width, &[a, b]))
    }

    /// Logic with a choice of two constants, where that is a select.
    fn logic_with_choice(&mut self, which: P, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let ((condition, set, clear), other) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(choice, other)| Some((self.as_choice_of_constants(choice)?, other)))?;
        let is_mask = set ^ clear == Bits::mask(width) && (set == 0 || clear == 0);
        (self.as_constant(other).is_some() || which == P::And && is_mask && width < 64).then(|| {
            let [set, clear] = [set, clear].map(|value| {
                let constant = self.constant(width, value);
                self.logic(which, other, constant)
            });
            self.select(condition, set, clear)
        })
    }

    /// Cuts the operands wherever a run of known bits starts or ends.
    fn logic_in_fields(&mut self, which: P, operands: [Term; 2], known: KnownBits) -> Option<Term> {
        let (width, settled) = (self.width(operands[0]), known.zeros | known.ones);
        let edges = |mask: u64| (mask ^ mask << 1) & Bits::mask(width) & !1;
        let cuts = operands
            .iter()
            .map(|&operand| self.known(operand))
            .fold(edges(settled), |cuts, known| {
                cuts | edges(known.zeros & !settled) | edges(known.ones & !settled)
            });
        if cuts == 0 || cuts.count_ones() >= MOST_FIELDS {
            return None;
        }
        let (mut fields, mut low) = (Operands::new(), 0);
        while low < width {
            let length = ((cuts >> low >> 1).trailing_zeros() + 1).min(width - low);
            fields.push(if settled >> low & 1 == 1 {
                self.constant(length, known.ones >> low)
            } else {
                let [a, b] = operands.map(|operand| self.extract(operand, low, length));
                self.logic(which, a, b)
            });
            low += length;
        }
        Some(self.concatenate(&fields))
    }

    fn logic_with_two_constants(&mut self, which: P, a: Term, constant: Term) -> Option<Term> {
        let [inner, earlier] = self.as_primitive(which, a)?;
        let both = self.folded(Head::Primitive(which), self.width(a), &[earlier, constant])?;
        Some(self.logic(which, inner, both))
    }

    /// A term as a function of the inputs of its logic, and as an input itself.
    fn truth_tables(&mut self, term: Term) -> [TruthTable; 2] {
        // These have a complement that is no `Not`, so the older of the two stands for both.
        let takes_in_not = matches!(self.head(term), Head::Concatenation)
            || self.as_choice_of_constants(term).is_some();
        let positive = match self.as_primitive(P::Not, term) {
            Some([positive]) => positive,
            None if takes_in_not => self.not(term).min(term),
            None => term,
        };
        let itself = TruthTable::identity(positive);
        let tables = [self.memo.truth_tables.get(&positive).unwrap_or(&itself).clone(), itself];
        if positive == term { tables } else { tables.map(TruthTable::negated) }
    }

    fn logic_by_truth_table(&mut self, which: P, a: Term, b: Term) -> Option<Term> {
        let ([of_a, only_a], [of_b, only_b]) = (self.truth_tables(a), self.truth_tables(b));
        let x = if of_b.inputs.contains(&only_a.inputs[0]) { &only_a } else { &of_a };
        let y = if of_a.inputs.contains(&only_b.inputs[0]) { &only_b } else { &of_b };
        let whole = [(x, y), (&only_a, y), (x, &only_b), (&only_a, &only_b)]
            .into_iter()
            .find_map(|(x, y)| x.combined(which, y))?;
        // Of a function and its complement, the one that is clear in the first row has the term.
        let is_negated = whole.rows & 1 == 1;
        let table = if is_negated { whole.reduced().negated() } else { whole.reduced() };
        let width = self.width(a);
        let positive = match self.memo.by_truth_table.get(&table) {
            Some(&term) => term,
            None if table.inputs.len() < whole.inputs.len().max(2) => self.spell(&table, width),
            None => {
                let (which, a, b) = match which {
                    _ if !is_negated => (which, a, b),
                    P::And => (P::Or, self.not(a), self.not(b)),
                    P::Or => (P::And, self.not(a), self.not(b)),
                    _ => (which, self.not(a), b),
                };
                let term = self.intern(Head::Primitive(which), width, &self.ordered(a, b));
                if self.as_constant(term).is_none() {
                    self.memo.truth_tables.entry(term).or_insert_with(|| table.clone());
                }
                self.memo.by_truth_table.insert(table, term);
                term
            }
        };
        Some(if is_negated { self.not(positive) } else { positive })
    }

    /// A term with a truth table, which mentions no other input.
    fn spell(&mut self, table: &TruthTable, width: u32) -> Term {
        let Some((input, [clear, set])) = table.cofactors() else {
            return self.constant(width, table.rows.wrapping_neg());
        };
        let where_clear = self.spell(&clear, width);
        if set == clear.negated() {
            return self.xor(input, where_clear);
        }
        let (where_set, is_clear) = (self.spell(&set, width), self.not(input));
        let (a, b) = (self.and(input, where_set), self.and(is_clear, where_clear));
        self.or(a, b)
    }
}
