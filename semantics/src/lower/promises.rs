//! What an instruction's flags give away: poison where a promise is broken, and the signs of zeros.

use smallvec::SmallVec;
use wavefold_isa::{Inst, InstFlags, Opcode as O, SdwaSelect};

use super::builder::Output;
use super::{Lowerer, Unspecified};
use crate::alu::{Builtin, Formula, IntegerOperation};
use crate::meaning::Meaning;
use crate::numbering::{Location, ScalarId};
use crate::operation::{Freedom, Operation};
use crate::word::Kind;

const RULES_OUT_FLOATS: InstFlags = InstFlags::NNAN.union(InstFlags::NINF);

/// An instruction's flags, and its sources as they leave them.
pub(super) struct Promises {
    pub sources: SmallVec<[Location; 4]>,
    flags: InstFlags,
    /// The lanes in which one is broken, if any can be.
    broken: Option<ScalarId>,
}

/// What an opcode does, the flags that can speak of that, and whether its sources are reversed.
/// Flags on other opcodes were copied from some part of what they compute, and promise nothing here.
fn integer_operation(meaning: &Meaning) -> Option<(IntegerOperation, InstFlags, bool)> {
    use IntegerOperation::{Add, Multiply, Other, ShiftLeft, ShiftRight, Subtract};
    let Formula::Opcode(opcode) = meaning.formula else { return None };
    let wrapping = InstFlags::NUW | InstFlags::NSW;
    Some(match opcode {
        O::S_ADD_I32 | O::S_ADD_U32 | O::S_ADDK_I32 | O::S_ADD_U64_PSEUDO => (Add, wrapping, false),
        O::V_ADD_U16 | O::V_ADD_U32 | O::V_ADD_CO_U32 | O::V_ADD_U64_PSEUDO => {
            (Add, wrapping, false)
        }
        O::S_SUB_I32 | O::S_SUB_U32 | O::S_SUB_U64_PSEUDO => (Subtract, wrapping, false),
        O::V_SUB_U16 | O::V_SUB_U32 | O::V_SUB_CO_U32 | O::V_SUB_U64_PSEUDO => {
            (Subtract, wrapping, false)
        }
        O::V_SUBREV_U16 | O::V_SUBREV_U32 | O::V_SUBREV_CO_U32 => (Subtract, wrapping, true),
        O::S_MUL_I32 | O::S_MULK_I32 | O::V_MUL_LO_U16 | O::V_MUL_LO_U32 => {
            (Multiply, wrapping, false)
        }
        O::S_LSHL_B32 | O::S_LSHL_B64 => (ShiftLeft, wrapping, false),
        O::V_LSHLREV_B16 | O::V_LSHLREV_B32 | O::V_LSHLREV_B64 => (ShiftLeft, wrapping, true),
        O::S_LSHR_B32 | O::S_LSHR_B64 | O::S_ASHR_I32 | O::S_ASHR_I64 => {
            (ShiftRight, InstFlags::EXACT, false)
        }
        O::V_LSHRREV_B16 | O::V_LSHRREV_B32 | O::V_LSHRREV_B64 => {
            (ShiftRight, InstFlags::EXACT, true)
        }
        O::V_ASHRREV_I16 | O::V_ASHRREV_I32 | O::V_ASHRREV_I64 => {
            (ShiftRight, InstFlags::EXACT, true)
        }
        O::S_OR_B32 | O::S_OR_B64 | O::V_OR_B32 => (Other, InstFlags::DISJOINT, false),
        O::V_CVT_F32_U32 | O::V_CVT_F64_U32 | O::V_CVT_F16_U16 => (Other, InstFlags::NNEG, false),
        _ if opcode.info().condition.is_some()
            && meaning.signature.sources[0].format().is_none() =>
        {
            (Other, InstFlags::SAMESIGN, false)
        }
        _ => return None,
    })
}

impl Lowerer<'_> {
    fn heeded_flags(&self, inst: &Inst) -> InstFlags {
        let heeds = self.context.unspecified == Unspecified::DrawnWithFlags;
        if heeds { inst.flags } else { InstFlags::empty() }
    }

    /// The test of what an instruction promises of its integer sources, if it promises anything.
    fn integer_test(
        &self,
        inst: &Inst,
        meaning: &Meaning,
        sources: &[Location],
    ) -> Option<(Builtin, [Location; 3])> {
        let flags = Some(self.heeded_flags(inst)).filter(|flags| !flags.is_empty())?;
        let (operation, relevant, is_reversed) = integer_operation(meaning)?;
        let [first, second] = [is_reversed, !is_reversed].map(usize::from);
        let source = |at: usize| sources.get(at).copied().unwrap_or(Location::Constant(0));
        let kind = meaning.signature.sources[first];
        let test = Builtin::BreaksPromise(operation, kind);
        let promised = Location::Constant((flags & relevant).bits().into());
        (flags.intersects(relevant) && !inst.modifiers.clamp)
            .then_some((test, [source(first), source(second), promised]))
    }

    /// Looks at the sources of a vector operation, if its flags give anything away.
    pub(super) fn promises(
        &mut self,
        inst: &Inst,
        meaning: &Meaning,
        sources: &[Location],
    ) -> Option<Promises> {
        let test = self.integer_test(inst, meaning, sources);
        let flags = self.heeded_flags(inst) & (InstFlags::NSZ | RULES_OUT_FLOATS);
        if flags.is_empty() && test.is_none() {
            return None;
        }
        let broken = test.map(|(test, sources)| self.lanes_where(test, &sources));
        let mut promises = Promises { sources: sources.into(), flags, broken };
        for (at, kind) in meaning.signature.present_sources().enumerate().take(sources.len()) {
            self.look_for_ruled_out(&mut promises, kind, sources[at]);
            promises.sources[at] = self.with_free_zeros(flags, kind, sources[at]);
        }
        Some(promises)
    }

    /// Adds the lanes in which a float is what the flags rule out to the broken ones.
    pub(super) fn look_for_ruled_out(&mut self, promises: &mut Promises, kind: Kind, at: Location) {
        if !promises.flags.intersects(RULES_OUT_FLOATS) || kind.format().is_none() {
            return;
        }
        let flags = Location::Constant(promises.flags.bits().into());
        let found = self.lanes_where(Builtin::IsRuledOut(kind), &[at, flags]);
        if let Some(earlier) = promises.broken.replace(found) {
            let sources = [earlier.into(), found.into()];
            self.scalar_operation(O::S_OR_B64, &sources, found, ScalarId::DISCARD);
        }
    }

    fn with_free_zeros(&mut self, flags: InstFlags, kind: Kind, value: Location) -> Location {
        if !flags.contains(InstFlags::NSZ) || kind.format().is_none() {
            return value;
        }
        let (dwords, lanes) = (kind.dwords(), self.exec);
        let rows = self.temporary_rows(dwords);
        self.move_rows(rows, value, dwords, lanes);
        let to = rows.into();
        self.push(Operation::Unspecify { to, dwords, lanes, freedom: Freedom::SignOfZero });
        self.lanewise(Builtin::SignOfZeros(kind), &[value, to], Output::new(rows, lanes));
        to
    }

    /// Poisons the results of a vector operation where a promise is broken, and frees its zeros.
    pub(super) fn give_away(&mut self, mut promises: Promises, meaning: &Meaning, output: Output) {
        // A selection has no type of its own, but one with these flags selects floats.
        let selects = meaning.formula == O::V_CNDMASK_B32.into();
        let kind = if selects { Kind::F32 } else { meaning.signature.result };
        let result = output.rows.into();
        self.look_for_ruled_out(&mut promises, kind, result);
        let freed = self.with_free_zeros(promises.flags, kind, result);
        self.move_rows(output.rows, freed, kind.dwords(), output.mask);
        let Some(mut lanes) = promises.broken else { return };
        if output.mask != self.exec {
            lanes = self.compute_scalar(O::S_AND_B64, &[lanes.into(), output.mask.into()]);
        }
        if kind != Kind::Absent {
            self.poison(result, kind.dwords(), lanes);
        }
        if kind.bits() == 16 {
            let low_half = Builtin::Extract { select: SdwaSelect::Word0, signed: false };
            self.lanewise(low_half, &[result], Output::new(output.rows, lanes));
        }
        if meaning.signature.has_flag {
            let (flag, poisoned) = (output.flag.into(), self.temporary_scalars(2));
            self.move_scalars(poisoned, flag, 2);
            self.poison(poisoned.into(), 2, lanes);
            let sources = [flag, poisoned.into(), lanes.into()];
            self.scalar_operation(Builtin::MergeMask, &sources, output.flag, ScalarId::DISCARD);
        }
    }

    /// Emits a scalar operation, whose results are poison if it breaks a promise.
    pub(super) fn scalar_with_promises(
        &mut self,
        inst: &Inst,
        meaning: &Meaning,
        sources: &[Location],
        (result, flag): (ScalarId, ScalarId),
    ) {
        let broken = self.integer_test(inst, meaning, sources).map(|(test, sources)| {
            let is_broken = self.temporary_scalars(1);
            self.scalar_operation(test, &sources, ScalarId::DISCARD, is_broken);
            self.if_set(is_broken.into(), !0)
        });
        self.scalar_operation(meaning.formula, sources, result, flag);
        let Some(broken) = broken else { return };
        if meaning.signature.result != Kind::Absent {
            self.poison(result.into(), meaning.signature.result.dwords(), broken);
        }
        if meaning.signature.has_flag {
            self.poison(flag.into(), 1, broken);
            self.copy_low_bit(flag, flag.into());
        }
    }

    fn poison(&mut self, to: Location, dwords: u32, lanes: ScalarId) {
        self.push(Operation::Unspecify { to, dwords, lanes, freedom: Freedom::Poison });
    }
}
