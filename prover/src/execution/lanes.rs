//! Operations that move values between lanes or between registers.

use wavefold_semantics::{
    Array, LaneChoice, LanePattern, Location, MatrixOperation, RowId, ScalarId,
};

use super::Execution;
use crate::diagram::Condition;
use crate::dword::Dword;
use crate::term::Term;
use crate::wave::Name;

const ALL: Condition = Condition::ALWAYS;

impl Execution<'_> {
    /// A value as other lanes see it: only where it is among some lanes.
    fn offered(&mut self, from: Location, lanes: Condition) -> Term {
        let value = self.read_dword(from, lanes, "other lanes");
        if self.wave().varies(value) { self.wave().masked(lanes, value) } else { value }
    }

    fn in_numbered_lane(&mut self, value: Term, lane: Term) -> Term {
        let wave = self.wave();
        let is_own = wave.terms.equal(lane, wave.lane);
        wave.in_other_lane(Name::NumberedLane, [value, lane], is_own)
    }

    pub(super) fn read_lane(&mut self, to: ScalarId, from: Location, lane: LaneChoice) {
        let read = match lane {
            LaneChoice::FirstOf(lanes) => {
                let lanes = self.mask(lanes);
                self.in_first_lane(from, lanes)
            }
            LaneChoice::Numbered(number) => match self.whose_first_lane(number) {
                Some(lanes) => self.in_first_lane(from, lanes),
                None => {
                    let (value, lane) =
                        (self.offered(from, ALL), self.read(number, 6, ALL, "lane"));
                    Dword::word(self.in_numbered_lane(value, lane))
                }
            },
        };
        self.set(to.into(), read);
    }

    /// Some lanes of which a number is known to name the first. What the others hold cannot matter.
    fn whose_first_lane(&mut self, number: Location) -> Option<Condition> {
        let number = self.read_dword(number, ALL, "lane");
        let lanes = *self.first_lanes.get(&number)?;
        let (any, care) = (self.wave().any(lanes), self.care(ALL));
        self.wave().diagram.implies(care, any).then_some(lanes)
    }

    fn in_first_lane(&mut self, from: Location, lanes: Condition) -> Dword {
        let (value, any) = (self.offered(from, lanes), self.wave().any(lanes));
        let wave = self.wave();
        let (is_active, never) = (wave.bit(lanes), wave.terms.bit(false));
        let first = wave.in_other_lane(Name::FirstLane, [value, is_active], never);
        let idle = self.in_lane_zero(from, lanes, any);
        let (care, first) = (self.care(ALL), Dword::word(first));
        if self.wave().diagram.implies(care, any) {
            first
        } else {
            Dword::choose(any, &first, &idle, self.wave())
        }
    }

    /// What is read for the first of some lanes when there is none.
    fn in_lane_zero(&mut self, from: Location, lanes: Condition, any: Condition) -> Dword {
        let either = self.wave().diagram.or(lanes, any);
        let idle = self.wave().diagram.not(either);
        if self.care(idle) == Condition::NEVER {
            return Dword::default();
        }
        let (value, zero) =
            (self.read_dword(from, idle, "lane zero"), self.wave().terms.constant(6, 0));
        Dword::word(self.in_numbered_lane(value, zero))
    }

    pub(super) fn write_lane(&mut self, to: RowId, from: Location, lane: Location) {
        let lane = self.read(lane, 6, ALL, "lane");
        let wave = self.wave();
        let is_own = wave.terms.equal(lane, wave.lane);
        let is_own = wave.condition(is_own);
        self.copy(to.into(), from, 1, is_own);
    }

    pub(super) fn shuffle(
        &mut self,
        (to, fed): (RowId, ScalarId),
        from: Location,
        dwords: u32,
        pattern: LanePattern,
        lanes: ScalarId,
    ) {
        let lanes = self.mask(lanes);
        let values: Vec<Term> =
            (0..dwords).map(|dword| self.offered(from.plus(dword), lanes)).collect();
        let wave = self.wave();
        let with_source =
            (0..64).rfold(0, |mask, lane| mask << 1 | u64::from(pattern.source(lane).is_some()));
        let (with_source, is_active) = (wave.terms.constant(64, with_source), wave.bit(lanes));
        let never = wave.terms.bit(false);
        let moved = |wave: &mut crate::wave::Wave, value| {
            wave.in_other_lane(Name::Shuffled(pattern), [value, never], never)
        };
        let is_readable = moved(wave, is_active);
        let (has_source, is_readable) = (wave.own_bit(with_source), wave.condition(is_readable));
        let is_fed = wave.diagram.and(has_source, is_readable);
        for (dword, value) in (0..).zip(values) {
            let value = moved(self.wave(), value);
            let value = self.wave().masked(is_fed, value);
            self.write(to.plus(dword).into(), ALL, value, Condition::NEVER);
        }
        self.set_mask(fed, is_fed, Condition::NEVER);
    }

    /// Each of some lanes' value, and the lane that its address names.
    fn addressed(&mut self, [from, addresses]: [Location; 2], lanes: Condition) -> [Term; 2] {
        let value = self.read_dword(from, lanes, "other lanes");
        let address = self.read_dword(addresses, lanes, "lane");
        [self.wave().masked(lanes, value), self.wave().terms.extract(address, 2, 6)]
    }

    /// What idle lanes get is never used, so they are left as they were.
    pub(super) fn gather(&mut self, to: RowId, sources: [Location; 2], lanes: ScalarId) {
        let lanes = self.mask(lanes);
        let [value, lane] = self.addressed(sources, lanes);
        let gathered = self.in_numbered_lane(value, lane);
        self.write(to.into(), lanes, gathered, Condition::NEVER);
    }

    pub(super) fn scatter(&mut self, to: RowId, sources: [Location; 2], lanes: ScalarId) {
        let lanes = self.mask(lanes);
        let [value, lane] = self.addressed(sources, lanes);
        let wave = self.wave();
        let of = [value, wave.masked(lanes, lane), wave.bit(lanes)];
        let received = wave.variable(Name::Scattered, &of, 32, true);
        self.write(to.into(), ALL, received, Condition::NEVER);
    }

    /// Results in every lane that depend on all lanes of some values.
    fn of_all_lanes(
        &mut self,
        sources: &[(Location, u32)],
        (to, dwords): (RowId, u32),
        name: impl Fn(u32) -> Name,
    ) {
        let mut of = vec![self.mode()];
        for &(source, dwords) in sources {
            of.extend(
                (0..dwords).map(|dword| self.read_dword(source.plus(dword), ALL, "all lanes")),
            );
        }
        let whole = self.wave().variable(name(dwords), &of, 1, true);
        for dword in 0..dwords {
            let value = self.wave().variable(name(dword), &[whole], 32, true);
            self.write(to.plus(dword).into(), ALL, value, Condition::NEVER);
        }
    }

    pub(super) fn transpose(&mut self, rows: RowId, element_bits: u8) {
        let dwords = if element_bits == 6 { 3 } else { 2 };
        let name = |dword| Name::Transposed { element_bits, dword };
        self.of_all_lanes(&[(rows.into(), dwords)], (rows, dwords), name);
    }

    pub(super) fn matrix(&mut self, matrix: &MatrixOperation) {
        let products = &mut self.shared.products;
        let product =
            products.iter().position(|it| *it == matrix.product).unwrap_or(products.len());
        products.extend((product == products.len()).then(|| matrix.product.clone()));
        let result = (matrix.result, matrix.sources[2].1);
        self.of_all_lanes(&matrix.sources, result, |dword| Name::Matrix { product, dword });
    }

    /// Each element of an array, with the index that is given for it.
    fn elements(
        &mut self,
        array: &Array,
        index: Location,
        dword: u32,
        lanes: Condition,
    ) -> (Vec<(Location, Term)>, Term) {
        let index = self.read_dword(index, lanes, "index");
        let terms = &mut self.wave().terms;
        let index = terms.sum(32, dword.into(), &[(index, 1)]);
        let element = |at: i32| Some((array.at(at)?, terms.is(index, at.cast_unsigned().into())));
        let elements = array.reach.clone().filter_map(element).collect();
        let from_start = terms.sum(32, (-array.reach.start).cast_unsigned().into(), &[(index, 1)]);
        let count = terms.constant(32, array.reach.len() as u64);
        (elements, terms.less(from_start, count))
    }

    pub(super) fn read_indexed(
        &mut self,
        to: RowId,
        (array, index): (&Array, Location),
        dwords: u32,
        lanes: ScalarId,
    ) {
        let lanes = self.mask(lanes);
        for dword in 0..dwords {
            let (elements, is_in_range) = self.elements(array, index, dword, lanes);
            let mut picked = None;
            for (element, is_picked) in elements {
                let value = self.read_dword(element, lanes, "element");
                picked = Some(
                    picked.map_or(value, |rest| self.wave().terms.select(is_picked, value, rest)),
                );
            }
            let defined = if array.is_tuple { self.wave().condition(is_in_range) } else { ALL };
            let picked = picked.map(Dword::word).unwrap_or_default();
            let beyond = self.new_undefined(true);
            let read = Dword::choose(defined, &picked, &beyond, self.wave());
            self.set_where(to.plus(dword).into(), lanes, &read);
        }
    }

    pub(super) fn write_indexed(
        &mut self,
        (array, index): (&Array, Location),
        from: Location,
        dwords: u32,
        lanes: ScalarId,
    ) {
        let lanes = self.mask(lanes);
        for dword in 0..dwords {
            let value = self.read_dword(from.plus(dword), lanes, "element");
            let (elements, is_in_range) = self.elements(array, index, dword, lanes);
            let defined = if array.is_tuple { self.wave().condition(is_in_range) } else { ALL };
            for (element, is_picked) in elements {
                let old = self.read_dword(element, lanes, "element");
                let new = Dword::word(self.wave().terms.select(is_picked, value, old));
                let beyond = self.new_undefined(matches!(element, Location::Rows(_)));
                let new = Dword::choose(defined, &new, &beyond, self.wave());
                self.set_where(element, lanes, &new);
            }
        }
    }
}
