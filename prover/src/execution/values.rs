//! Reading and writing rows and scalars.

use std::hash::Hash;

use smallvec::SmallVec;
use wavefold_semantics::{Location, ScalarId};

use super::Execution;
use crate::diagram::Condition;
use crate::dword::{Content, Dword};
use crate::term::Term;

impl Execution<'_> {
    pub(super) fn get(&mut self, at: Location) -> Dword {
        match (at, self.flow.positions.of(at)) {
            (_, Some(position)) => self.state.dwords.get(position).clone(),
            (Location::Constant(bits), _) => Dword::word(self.wave().terms.constant(32, bits)),
            _ => Dword::default(),
        }
    }

    pub(super) fn set(&mut self, at: Location, dword: Dword) {
        if let Some(position) = self.flow.positions.of(at) {
            self.state.dwords.set(position, dword);
        }
    }

    /// Changes a row in some lanes, or a scalar when a uniform condition holds.
    pub(super) fn set_where(&mut self, at: Location, lanes: Condition, dword: &Dword) {
        let old = if lanes == Condition::ALWAYS { Dword::default() } else { self.get(at) };
        let chosen = Dword::choose(lanes, dword, &old, self.wave());
        self.set(at, chosen);
    }

    /// Writes a term of up to 64 bits, with zeros above it.
    pub(super) fn write(&mut self, to: Location, lanes: Condition, value: Term, poison: Condition) {
        let dwords = self.wave().terms.width(value).div_ceil(32);
        let value = self.wave().terms.resize(value, 32 * dwords);
        for dword in 0..dwords {
            let word = self.wave().terms.extract(value, 32 * dword, 32);
            self.set_where(to.plus(dword), lanes, &Dword { poison, ..Dword::word(word) });
        }
    }

    pub(super) fn set_mask(&mut self, to: ScalarId, lanes: Condition, poison: Condition) {
        for is_high in [false, true] {
            let dword = Dword { poison, ..Dword::of(Content::Mask { lanes, is_high }) };
            self.set(to.plus(is_high.into()).into(), dword);
        }
    }

    /// Notes a computed value, and gives the other side's if that is equal.
    pub(super) fn computed(&mut self, term: Term) -> Term {
        let term = match &mut self.merging {
            Some((merger, budget)) => merger.merged(&mut self.shared.wave.terms, term, budget),
            None => term,
        };
        self.trace.computed.push(term);
        term
    }

    /// The value of a dword in some lanes. `reader` tells who asks.
    pub(super) fn read_dword(
        &mut self,
        at: Location,
        lanes: Condition,
        reader: impl Hash + Copy,
    ) -> Term {
        let dword = self.get(at);
        self.value_of(dword, lanes, reader)
    }

    pub(super) fn value_of(
        &mut self,
        dword: Dword,
        lanes: Condition,
        reader: impl Hash + Copy,
    ) -> Term {
        if let [(_, Content::Word(term))] = dword.cases[..] {
            return term;
        }
        let care = self.care(lanes);
        let joined = self.resolved(dword, care, reader).joined(care, self.wave());
        // With no case, no lane reads it.
        let term = joined.map_or_else(|| self.wave().terms.constant(32, 0), |(_, term)| term);
        self.computed(term)
    }

    /// The low `width` bits of a value in some lanes.
    pub(super) fn read(
        &mut self,
        at: Location,
        width: u32,
        lanes: Condition,
        reader: impl Hash + Copy,
    ) -> Term {
        let dwords: SmallVec<[Term; 2]> = (0..width.div_ceil(32))
            .map(|dword| self.read_dword(at.plus(dword), lanes, (reader, dword)))
            .collect();
        let whole = self.wave().terms.concatenate(&dwords);
        self.wave().terms.resize(whole, width)
    }

    pub(super) fn mode(&mut self) -> Term {
        let mode = self.state.dwords.get(self.flow.positions.mode).clone();
        self.value_of(mode, Condition::ALWAYS, "mode")
    }

    /// Two scalars as the condition that a lane's bit is set.
    pub(super) fn mask(&mut self, at: impl Into<Location>) -> Condition {
        let at = at.into();
        let halves = [self.get(at), self.get(at.plus(1))];
        self.mask_of(halves)
    }

    pub(super) fn mask_of(&mut self, halves: [Dword; 2]) -> Condition {
        let care = self.care(Condition::ALWAYS);
        let [low, high] = halves.map(|half| self.resolved(half, care, "mask"));
        let (wave, mut mask) = (&mut self.shared.wave, None);
        for ((when_low, low), (when_high, high)) in
            low.defined_cases().flat_map(|it| high.defined_cases().map(move |high| (it, high)))
        {
            let when = wave.diagram.and(when_low, when_high);
            let lanes = match (low, high) {
                _ if !wave.diagram.meet(when, care) => continue,
                (
                    Content::Mask { lanes, is_high: false },
                    Content::Mask { lanes: same, is_high: true },
                ) if lanes == same => lanes,
                _ => {
                    let halves: SmallVec<[Term; 2]> =
                        [low, high].iter().filter_map(|it| it.word(wave)).collect();
                    let word = wave.terms.concatenate(&halves);
                    wave.own_bit(word)
                }
            };
            let by = wave.diagram.given(care, when);
            mask = Some(mask.map_or(lanes, |rest| wave.diagram.choose(by, lanes, rest)));
        }
        mask.unwrap_or(Condition::NEVER)
    }

    /// A scalar that is 0 or 1.
    pub(super) fn scalar_bit(&mut self, at: Location) -> Condition {
        let bit = self.read(at, 1, Condition::ALWAYS, "bit");
        self.wave().condition(bit)
    }

    /// Copies dwords, of which some lanes may be undefined.
    pub(super) fn copy(&mut self, to: Location, from: Location, dwords: u32, lanes: Condition) {
        let (is_row, care) = (matches!(to, Location::Rows(_)), self.care(lanes));
        let copies: SmallVec<[Dword; 2]> = (0..dwords)
            .map(|dword| {
                let source = self.get(from.plus(dword));
                let is_plain =
                    if source.has_mask() { !is_row } else { source.defined_cases().count() < 2 };
                if is_plain {
                    return source;
                }
                // One term serves all later readers, whichever lanes they have.
                let joined = source.joined(care, self.wave());
                let case =
                    joined.map(|(defined, term)| (defined, Content::Word(self.computed(term))));
                let undefined =
                    source.cases.iter().filter(|it| matches!(it.1, Content::Undefined(_)));
                let poison = if source.has_mask() { Condition::NEVER } else { source.poison };
                Dword { cases: case.into_iter().chain(undefined.copied()).collect(), poison }
            })
            .collect();
        for (dword, copy) in (0..).zip(&copies) {
            self.set_where(to.plus(dword), lanes, copy);
        }
    }
}
