//! ALU operations. Logic on lane masks stays logic on conditions.

use wavefold_isa::Opcode;
use wavefold_semantics::{
    Bits, Builtin, Controls, Expression, Formula, Interpreter, Kind, Location, Meaning, Opaque,
    Primitive, RowId, ScalarId, Signature, Tracked, Tracker,
};

use super::Execution;
use crate::diagram::Condition;
use crate::dword::Dword;
use crate::problem::Obstacle;
use crate::wave::Wave;

/// A value in a scalar formula on masks.
#[derive(Clone, Copy)]
enum Logic {
    Mask(Condition),
    Bit(Condition),
    Other,
}

struct OnMasks<'a>(&'a mut Wave);

impl Interpreter for OnMasks<'_> {
    type Value = Logic;

    fn constant(&mut self, bits: Bits) -> Logic {
        match (bits.width, bits.value) {
            (64, 0) => Logic::Mask(Condition::NEVER),
            (64, u64::MAX) => Logic::Mask(Condition::ALWAYS),
            _ => Logic::Other,
        }
    }

    fn primitive(&mut self, which: Primitive, _: u32, operands: &[Logic]) -> Logic {
        use Logic::{Bit, Mask};
        let diagram = &mut self.0.diagram;
        match (which, operands) {
            (Primitive::And, &[Mask(a), Mask(b)]) => Mask(diagram.and(a, b)),
            (Primitive::Or, &[Mask(a), Mask(b)]) => Mask(diagram.or(a, b)),
            (Primitive::Xor, &[Mask(a), Mask(b)]) => Mask(diagram.xor(a, b)),
            (Primitive::Not, &[Mask(a)]) => Mask(diagram.not(a)),
            (Primitive::Not, &[Bit(a)]) => Bit(diagram.not(a)),
            (Primitive::Select, &[Bit(by), Mask(a), Mask(b)]) => Mask(diagram.choose(by, a, b)),
            (Primitive::Equal, &[Mask(a), Mask(b)]) => {
                let differ = diagram.xor(a, b);
                let any = self.0.any(differ);
                Bit(self.0.diagram.not(any))
            }
            _ => Logic::Other,
        }
    }

    fn opaque(&mut self, _: Opaque, _: u32, _: &[Logic]) -> Logic {
        Logic::Other
    }
}

/// Whether poison in one source makes all that a formula gives poison, whatever the others hold.
fn spreads_poison(expression: &Expression, source: usize) -> bool {
    [0, !0].into_iter().all(|others| {
        let kinds = expression.signature.sources;
        let sources = [0, 1, 2, 3]
            .map(|at| Tracked::new(kinds[at].bits(), others, if at == source { !0 } else { 0 }));
        let (result, flag) =
            expression.interpret(&mut Tracker::Poison, Tracked::new(32, 0, 0), &sources);
        result.into_iter().chain(flag).all(|it| it.unspecified == Bits::mask(it.bits.width))
    })
}

impl Execution<'_> {
    fn signature(&self, formula: Formula) -> Result<Signature, Obstacle> {
        let meaning = Meaning::of(formula, self.shared.machine.target);
        meaning.map(|meaning| meaning.signature).ok_or(Obstacle::Instruction)
    }

    /// Where a formula's results are poison because its sources are.
    fn poison(
        &mut self,
        (formula, controls): (Formula, Controls),
        sources: &[Location; 4],
        is_vector: bool,
    ) -> Condition {
        let target = self.shared.machine.target;
        let expression =
            self.method.heeds_promises.then(|| Expression::of(formula, target, controls));
        let Some(expression) = expression.flatten() else { return Condition::NEVER };
        let mut each = [Condition::NEVER; 4];
        for (at, kind) in expression.signature.present_sources().enumerate() {
            let (first, last) =
                (self.get(sources[at]), self.get(sources[at].plus(kind.dwords().max(1) - 1)));
            // A mask is poison lane by lane, which tells nothing of it as a number.
            if first.has_mask() == (is_vector && kind == Kind::Bit) {
                each[at] = self.wave().diagram.and(first.poison, last.poison);
            }
        }
        if formula == Opcode::V_CNDMASK_B32.into() {
            let by = self.mask(sources[2]);
            let chosen = self.wave().diagram.choose(by, each[1], each[0]);
            return self.wave().diagram.or(chosen, each[2]);
        }
        let spreading =
            (0..4).filter(|&at| each[at] != Condition::NEVER && spreads_poison(&expression, at));
        spreading.fold(Condition::NEVER, |all, at| self.shared.wave.diagram.or(all, each[at]))
    }

    pub(super) fn vector(
        &mut self,
        (formula, controls): (Formula, Controls),
        sources: &[Location; 4],
        (result, flag): (RowId, ScalarId),
        lanes: ScalarId,
    ) -> Result<(), Obstacle> {
        let (signature, lanes, mode) = (self.signature(formula)?, self.mask(lanes), self.mode());
        if [Opcode::V_MOV_B32, Opcode::V_MOV_B64_PSEUDO].map(Formula::from).contains(&formula) {
            self.copy(result.into(), sources[0], signature.result.dwords(), lanes);
            return Ok(());
        }
        let (mut given, care) = ([mode; 4], self.care(lanes));
        for (at, kind) in signature.present_sources().enumerate() {
            given[at] = match kind {
                Kind::Bit => {
                    let mask = self.mask(sources[at]);
                    let mask = self.wave().diagram.given(care, mask);
                    self.wave().bit(mask)
                }
                _ => self.read(sources[at], kind.bits(), lanes, (formula, at)),
            };
        }
        let poison = self.poison((formula, controls), sources, true);
        let key = (formula, self.shared.machine.target, controls);
        let (value, bit) =
            self.wave().terms.apply(key, mode, given).ok_or(Obstacle::Instruction)?;
        if let Some(value) = value {
            let value = self.computed(value);
            self.write(result.into(), lanes, value, poison);
        }
        if let Some(bit) = bit.filter(|_| flag != ScalarId::DISCARD) {
            let bit = self.computed(bit);
            let set = self.wave().condition(bit);
            let [set, poison] = [set, poison].map(|it| self.shared.wave.diagram.and(it, lanes));
            self.set_mask(flag, set, poison);
        }
        Ok(())
    }

    pub(super) fn scalar(
        &mut self,
        formula: Formula,
        sources: &[Location; 4],
        (result, flag): (ScalarId, ScalarId),
    ) -> Result<(), Obstacle> {
        let signature = self.signature(formula)?;
        if [Opcode::S_MOV_B32, Opcode::S_MOV_B64].map(Formula::from).contains(&formula) {
            self.copy(result.into(), sources[0], signature.result.dwords(), Condition::ALWAYS);
            return Ok(());
        }
        if self.on_masks(formula, &signature, sources, (result, flag)).is_some() {
            return Ok(());
        }
        let mode = self.mode();
        let mut given = [mode; 4];
        for (at, kind) in signature.present_sources().enumerate() {
            given[at] = self.read(sources[at], kind.bits(), Condition::ALWAYS, (formula, at));
        }
        let poison = self.poison((formula, Controls::default()), sources, false);
        let key = (formula, self.shared.machine.target, Controls::default());
        let (value, bit) =
            self.wave().terms.apply(key, mode, given).ok_or(Obstacle::Instruction)?;
        let finds_lane = formula == Opcode::S_FF1_I32_B64.into() && self.get(sources[0]).has_mask();
        let among = finds_lane.then(|| self.mask(sources[0]));
        for (to, value) in [(result, value), (flag, bit)] {
            if let Some(value) = value.filter(|_| to != ScalarId::DISCARD) {
                let value = self.computed(value);
                self.first_lanes.extend(among.map(|lanes| (value, lanes)));
                self.write(to.into(), Condition::ALWAYS, value, poison);
            }
        }
        Ok(())
    }

    /// `None` unless a source is a mask, and the formula is logic.
    fn on_masks(
        &mut self,
        formula: Formula,
        signature: &Signature,
        sources: &[Location; 4],
        (result, flag): (ScalarId, ScalarId),
    ) -> Option<()> {
        let kinds = || signature.present_sources().zip(sources);
        let mut is_mask = |(kind, &at)| kind == Kind::Bits64 && self.get(at).has_mask();
        if !kinds().any(&mut is_mask)
            || kinds().any(|(kind, _)| !matches!(kind, Kind::Bits64 | Kind::Bit))
        {
            return None;
        }
        let expression = Expression::of(formula, self.shared.machine.target, Controls::default())?;
        let mut given = [Logic::Other; 4];
        for (value, (kind, &at)) in given.iter_mut().zip(kinds()) {
            *value = if kind == Kind::Bit {
                Logic::Bit(self.scalar_bit(at))
            } else {
                Logic::Mask(self.mask(at))
            };
        }
        let (mask, bit) =
            match expression.interpret(&mut OnMasks(self.wave()), Logic::Other, &given) {
                (Some(Logic::Mask(mask)), Some(Logic::Bit(bit))) => (Some(mask), Some(bit)),
                (Some(Logic::Mask(mask)), None) => (Some(mask), None),
                (None, Some(Logic::Bit(bit))) => (None, Some(bit)),
                _ => return None,
            };
        // A lane's bit is poison if the bit that it is taken from is.
        let mut poison = Condition::NEVER;
        if let (true, Logic::Mask(taken)) = (formula == Builtin::MergeMask.into(), given[2]) {
            let [old, new] = [0, 1].map(|at| {
                Some(self.get(sources[at])).filter(Dword::has_mask).map_or(poison, |it| it.poison)
            });
            poison = self.wave().diagram.choose(taken, new, old);
        }
        mask.into_iter().for_each(|mask| self.set_mask(result, mask, poison));
        if let Some(bit) = bit {
            let bit = self.wave().bit(bit);
            self.write(flag.into(), Condition::ALWAYS, bit, Condition::NEVER);
        }
        Some(())
    }
}
