//! The steps of formulas and copies.

use wavefold_isa::Opcode as O;
use wavefold_semantics::{Builtin, Controls, Formula, Kind, Meaning, Operands};

use super::Compiler;
use crate::machine::{LaneDetail, Step};
use crate::state::{Location, RowId, ScalarId};
use crate::steps::{PackedControls, Variants};

/// A formula, and the steps that were compiled from it.
#[derive(Clone, Copy)]
pub(super) struct Compiled {
    meaning: Meaning,
    variants: Variants,
}

/// The dwords of a copy, in an order that lets it overlap its destination.
fn in_order(count: u32, backwards: bool) -> impl Iterator<Item = u32> {
    (0..count).map(move |at| if backwards { count - 1 - at } else { at })
}

impl Compiler<'_> {
    fn compiled(&mut self, formula: Formula) -> Compiled {
        *self.formulas.entry(formula).or_insert_with(|| {
            let both = Meaning::of(formula, self.target).zip(Variants::of(formula, self.target));
            let (meaning, variants) = both.expect("operations name only formulas that exist");
            Compiled { meaning, variants }
        })
    }

    /// A formula that gives all that is wanted of this one with less work: for the shifts that make
    /// addresses, and where nothing reads a carry or a high dword.
    pub(super) fn cheaper(
        &self,
        formula: Formula,
        controls: Controls,
        sources: &[Location; 4],
    ) -> Formula {
        let Formula::Opcode(opcode) = formula else { return formula };
        let first_dword = match (opcode, sources[1]) {
            (O::V_LSHL_ADD_U64, Location::Constant(0)) => return Builtin::Add64.into(),
            (O::V_LSHL_ADD_U64, Location::Constant(2)) => return Builtin::AddFourTimes64.into(),
            (O::V_ADD_CO_U32, _) => O::V_ADD_U32.into(),
            (O::V_SUB_CO_U32, _) => O::V_SUB_U32.into(),
            (O::V_SUBREV_CO_U32, _) => O::V_SUBREV_U32.into(),
            (O::V_ADDC_U32, _) => Builtin::AddWithCarry.into(),
            (O::V_SUBB_U32, _) => Builtin::SubtractWithBorrow.into(),
            (O::V_MAD_U64_U32 | O::V_MAD_I64_I32, _) => Builtin::MultiplyAdd.into(),
            _ => return formula,
        };
        let (_, place) = self.code.sites[self.begun as usize - 1];
        let readers = self.readers.as_ref().filter(|_| !controls.clamp);
        if readers.is_some_and(|it| it.only_of_first_dword(place)) { first_dword } else { formula }
    }

    pub(super) fn vector_step(
        &mut self,
        formula: Formula,
        controls: Controls,
        sources: &[Location],
        (result, flag): (RowId, ScalarId),
        lanes: ScalarId,
    ) {
        let Compiled { meaning, variants } = self.compiled(formula);
        let kinds = meaning.signature.sources;
        let sources = &sources[..meaning.signature.present_sources().count()];
        let vectorized = |scalar| (variants.vector)(self.level, scalar).filter(|_| !controls.clamp);
        // Lane by lane any source can be scalar, which the copy that broadcasts one relies on.
        let by_lane = vectorized(None).is_none();
        let can_stay_scalar =
            |&at: &usize| kinds[at] != Kind::Bit && (by_lane || vectorized(Some(at)).is_some());
        let first = |wanted: fn(&Location) -> bool| {
            (0..sources.len()).filter(|&at| wanted(&sources[at])).find(can_stay_scalar)
        };
        let scalar = first(|source| matches!(source, Location::Scalars(_)))
            .or_else(|| first(|source| matches!(source, Location::Constant(_))));
        let run = vectorized(scalar).unwrap_or_else(LaneDetail::by_lane);
        let mut src = [0; 4];
        for (at, (&source, kind)) in sources.iter().zip(kinds).enumerate() {
            let stays = kind == Kind::Bit || scalar == Some(at);
            src[at] = match stays {
                true => self.scalar(source, kind.dwords()).0,
                false => self.vector(source, kind.dwords()).0,
            };
        }
        // A float result may need a second step, which reads the lanes and the sources again.
        let is_read_again =
            meaning.signature.has_flag && meaning.signature.result.format().is_some();
        let detail = LaneDetail { meaning, scalar, controls };
        self.push(Step {
            src,
            dst: result.0,
            flag: if is_read_again { self.held_mask } else { flag },
            mask: lanes,
            detail: self.code.lane_details.len() as u32,
            immediate: bytemuck::cast(PackedControls::of(&detail)),
            ..Step::new(run)
        });
        self.code.lane_details.push(detail);
        if is_read_again {
            self.copy_scalars(flag, self.held_mask.into(), 2);
        }
    }

    pub(super) fn scalar_step(
        &mut self,
        formula: Formula,
        sources: &[Location],
        result: ScalarId,
        flag: ScalarId,
    ) {
        let Compiled { meaning, variants } = self.compiled(formula);
        let signature = meaning.signature;
        let mut src = [0; 4];
        for ((slot, &source), kind) in src.iter_mut().zip(sources).zip(signature.present_sources())
        {
            *slot = self.scalar(source, kind.dwords()).0;
        }
        if let Some(run) = variants.scalar {
            return self.push(Step { src, dst: result.0, flag, ..Step::new(run) });
        }
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let sources = [0, 1, 2, 3]
                .map(|at| registers.value(ScalarId(src[at]), signature.sources[at].dwords()));
            let (value, bit) = meaning.evaluate(core.wave.mode, Controls::default(), sources);
            registers.set_value(result, signature.result.dwords(), value);
            registers.set_value(flag, signature.has_flag.into(), bit.into());
        });
    }

    pub(super) fn copy_rows(&mut self, to: RowId, from: Location, dwords: u32, lanes: ScalarId) {
        for dword in in_order(dwords, matches!(from, Location::Rows(from) if from < to)) {
            let (copy, results) = (O::V_MOV_B32.into(), (to.plus(dword), ScalarId::DISCARD));
            self.vector_step(copy, Controls::default(), &[from.plus(dword)], results, lanes);
        }
    }

    pub(super) fn copy_scalars(&mut self, to: ScalarId, from: Location, dwords: u32) {
        let backwards = matches!(from, Location::Scalars(from) if from < to);
        for first in in_order(dwords.div_ceil(2), backwards).map(|pair| 2 * pair) {
            let copy = if dwords - first == 1 { O::S_MOV_B32 } else { O::S_MOV_B64 };
            self.scalar_step(copy.into(), &[from.plus(first)], to.plus(first), ScalarId::DISCARD);
        }
    }
}
