//! Finds an encoding for a proposed instruction, or the rule that leaves it none.

use smallvec::{SmallVec, smallvec};
use wavefold_isa::{
    Accepts, Arg, Form, Inst, MirVariant, Opcode, Operand, Reg, RegFlags, Target, ValueType,
    Violation,
};

use super::flags::Flag;
use super::{Editor, InstId};
use crate::explain::Refusal;
use crate::make::{is_inline, unread};

/// Opcodes that do the same with the same operands, and differ in what those may be. The first
/// takes any registers and modifiers; the others have a literal, or tie the addend to the result.
const FAMILIES: &[&[Opcode]] = &[
    &[Opcode::V_MAD_F32, Opcode::V_MADAK_F32, Opcode::V_MADMK_F32, Opcode::V_MAC_F32],
    &[Opcode::V_FMA_F32, Opcode::V_FMAAK_F32, Opcode::V_FMAMK_F32, Opcode::V_FMAC_F32],
    &[Opcode::V_MAD_F16, Opcode::V_MADAK_F16, Opcode::V_MADMK_F16, Opcode::V_MAC_F16],
    &[Opcode::V_MAD_F16_GFX9, Opcode::V_MADAK_F16, Opcode::V_MADMK_F16, Opcode::V_MAC_F16],
    &[Opcode::V_FMA_F64, Opcode::V_FMAC_F64],
    &[Opcode::S_SETREG_B32, Opcode::S_SETREG_IMM32_B32],
    &[Opcode::S_SETREG_B32_MODE, Opcode::S_SETREG_IMM32_B32_MODE],
];

fn family(opcode: Opcode) -> &'static [Opcode] {
    FAMILIES.iter().find(|family| family.contains(&opcode)).map_or(&[], |family| family)
}

/// The same operation with the first two sources swapped, by a reversed opcode if need be.
pub(crate) fn commuted(inst: &Inst, target: Target) -> Option<Inst> {
    let opcode = inst.opcode.info().swapped.filter(|opcode| opcode.on(target).is_some())?;
    let mut commuted = inst.clone();
    commuted.opcode = opcode;
    commuted.srcs.swap(0, 1);
    Some(commuted)
}

/// The operands that hold one bit for each lane: a compare's result, carries and selectors.
pub(crate) fn lane_masks(inst: &mut Inst) -> impl Iterator<Item = &mut Arg> {
    let info = inst.opcode.info();
    let operands = inst.dsts.iter_mut().zip(info.dsts).chain(inst.srcs.iter_mut().zip(info.srcs));
    operands.filter(|(_, slot)| slot.ty == ValueType::LaneMask).map(|(arg, _)| arg)
}

/// A VOP3 instruction, commuted if need be, that takes four bytes once its lane masks are
/// allocated to VCC.
pub(crate) fn short_given_vcc(inst: &Inst, target: Target) -> Option<Inst> {
    if inst.form != Form::E64 || !inst.opcode.has_form(Form::E32, target) {
        return None;
    }
    let shrinks = |inst: &Inst| {
        let mut short = inst.clone();
        short.form = Form::E32;
        lane_masks(&mut short).for_each(|mask| mask.operand = Reg::VCC.into());
        short.is_legal(target)
    };
    if shrinks(inst) { Some(inst.clone()) } else { commuted(inst, target).filter(shrinks) }
}

impl Editor {
    /// `inst` as it is if that is legal in the place of `id`, or else its smallest legal spelling.
    pub fn legalise(&self, id: InstId, inst: &Inst) -> Result<Inst, Refusal> {
        let Err(refusal) = self.check(inst) else { return Ok(inst.clone()) };
        let with_vcc = || self.smallest_spelling(id, &self.with_dead_carry_in_vcc(id, inst)?);
        self.smallest_spelling(id, inst).or_else(with_vcc).ok_or_else(|| {
            // This rule holds in every form, so it says the most.
            let mut broken = inst.broken_rules(self.target()).into_iter();
            let bus = broken.find(|rule| matches!(rule, Violation::ConstantBus(_)));
            bus.map_or(refusal, Refusal::Illegal)
        })
    }

    /// A spelling of the instruction at `id` that takes fewer bytes.
    pub fn smaller(&self, id: InstId) -> Option<Inst> {
        let (inst, target) = (&self[id], self.target());
        let smallest = self.smallest_spelling(id, inst)?;
        (smallest.size(target) < inst.size(target)).then_some(smallest)
    }

    fn smallest_spelling(&self, id: InstId, inst: &Inst) -> Option<Inst> {
        let target = self.target();
        let mut best: Option<Inst> = None;
        for mut spelling in self.operations(id, inst) {
            let forms: &[Form] = match inst.form {
                Form::E32 | Form::E64 => &[Form::E32, Form::E64],
                _ => std::slice::from_ref(&inst.form),
            };
            for &form in forms {
                spelling.form = form;
                let smaller =
                    best.as_ref().is_none_or(|it| spelling.size(target) < it.size(target));
                if smaller
                    && spelling.opcode.has_form(form, target)
                    && self.check(&spelling).is_ok()
                {
                    best = Some(spelling.clone());
                }
            }
        }
        best
    }

    /// The opcodes and orders of sources that compute what `inst` does, the preferred first.
    fn operations(&self, id: InstId, inst: &Inst) -> SmallVec<[Inst; 2]> {
        let target = self.target();
        let mut orders: SmallVec<[Inst; 2]> = smallvec![inst.clone()];
        let family = if self.may_change_opcode(inst) { family(inst.opcode) } else { &[] };
        if let Some(&general) = family.first() {
            orders[0].opcode = general;
        }
        // DPP permutes one particular source.
        if !matches!(inst.form, Form::Dpp(_)) {
            orders.extend(commuted(&orders[0], target));
        }
        if family.is_empty() {
            return orders;
        }
        let opcodes = family.iter().filter(|&&opcode| {
            let tied = opcode.info().srcs.iter().position(|slot| slot.tied_to.is_some());
            opcode.on(target).is_some()
                && tied.is_none_or(|index| self.ties_freely(id, inst, index))
        });
        let respell = |opcode, order: &Inst| {
            let mut spelling = order.clone();
            spelling.opcode = opcode;
            spelling
        };
        opcodes.flat_map(|&opcode| orders.iter().map(move |order| respell(opcode, order))).collect()
    }

    /// The f16 members of a family differ, after GFX8, in what they leave in the high half.
    fn may_change_opcode(&self, inst: &Inst) -> bool {
        let is_half = inst.opcode.info().dsts.first().is_some_and(|slot| slot.ty.width() == 16);
        let unread = || inst.dsts[0].reg().is_some_and(|reg| self.high_half_is_unread(reg));
        !matches!(inst.form, Form::Sdwa | Form::Dpp(_))
            && !family(inst.opcode).is_empty()
            && (!is_half || self.target().always_zeroes_high_halves() || unread())
    }

    /// Whether the result can take the register of a source with no copy being needed.
    fn ties_freely(&self, id: InstId, inst: &Inst, index: usize) -> bool {
        let (Some(result), Some(source)) = (inst.dsts[0].reg(), inst.srcs[index].reg()) else {
            return false;
        };
        match (result.virtual_id, source.virtual_id) {
            (Some(_), Some(_)) if self.is_ssa() => self.dies_at(source, id),
            _ => result == source,
        }
    }

    /// `inst` with VCC for a carry that nothing reads, as its 32-bit form demands, if VCC is free.
    fn with_dead_carry_in_vcc(&self, id: InstId, inst: &Inst) -> Option<Inst> {
        inst.dsts.get(1)?.reg().filter(|&carry| self.is_unused(carry))?;
        let is_carry = inst.opcode.info().dsts.get(1)?.ty == ValueType::LaneMask;
        (is_carry && !self.is_live_after(Flag::Vcc, id)).then(|| {
            let mut inst = inst.clone();
            inst.dsts[1] = unread(Reg::VCC);
            inst
        })
    }

    /// Laying out the frame turns such a sum with a frame index into one offset.
    fn adds_inline_constant(&self, inst: &Inst) -> bool {
        let is_dead = |carry: &Arg| {
            carry.flags.contains(RegFlags::DEAD) || carry.reg().is_some_and(|it| self.is_unused(it))
        };
        matches!(inst.opcode, Opcode::V_ADD_U32 | Opcode::V_ADD_CO_U32)
            && inst.form == Form::E64
            && !inst.modifiers.clamp
            && inst.dsts.get(1).is_none_or(is_dead)
            && inst.srcs.iter().any(|src| is_inline(src.operand))
    }

    /// The hardware's rules, and those that LLVM adds.
    fn check(&self, inst: &Inst) -> Result<(), Refusal> {
        let target = self.target();
        let is_frame_index = |arg: &Arg| matches!(arg.operand, Operand::FrameIndex(_));
        let has_frame_index = inst.opcode.is_pure_alu() && inst.srcs.iter().any(is_frame_index);
        let broken = if has_frame_index && !self.adds_inline_constant(inst) {
            // Laying out the frame may turn each into a literal of its own.
            let mut laid_out = inst.clone();
            for (index, arg) in (0..).zip(&mut laid_out.srcs).filter(|(_, arg)| is_frame_index(arg))
            {
                arg.operand = Operand::Symbol(wavefold_isa::SymbolId(u32::MAX - index));
            }
            laid_out.first_broken_rule(target)
        } else {
            inst.first_broken_rule(target)
        };
        if let Some(violation) = broken {
            return Err(Refusal::Illegal(violation));
        }
        for (index, (arg, slot)) in inst.srcs.iter().zip(inst.opcode.info().srcs).enumerate() {
            let is_tied = slot.tied_to.is_some() || inst.variant == MirVariant::Tied && index == 2;
            let fits = |reg: Reg| reg.virtual_id.is_none() || self.is_whole(reg);
            let was_so = |reg: Reg| inst.dsts.first().and_then(Arg::reg) == Some(reg);
            if is_tied
                && slot.accepts != Accepts::OFF
                && !arg.reg().is_some_and(|reg| fits(reg) || was_so(reg))
            {
                return Err("a source that is tied to the result must be a whole register".into());
            }
        }
        Ok(())
    }
}
