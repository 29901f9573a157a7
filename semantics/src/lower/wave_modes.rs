//! The bits of MODE that change which instructions run, and on which registers.
//!
//! Few programs set them. So an analysis finds where each may be set, and only there does an
//! instruction test it.

use wavefold_isa::{BlockId, Format, Inst, Opcode, State, Traits, ValueType};
use wavefold_program::analysis::Cfg;
use wavefold_program::{Function, Mode};

use super::control::jumps_to_an_address;
use super::operands::number;
use super::scalar::{MODE_REGISTER, hardware_field};
use super::{Lowered, Lowerer};
use crate::numbering::Location::{self, Constant};
use crate::operation::{Label, Operation, Stop};

const WATCHED: u32 = Mode::GPR_INDEXING | Mode::VECTOR_SKIP | Mode::EXCEPTIONS;

/// The watched bits that may be set after an instruction, given those that may be before it.
pub(super) fn may_be_set_after(inst: &Inst, before: u32) -> u32 {
    let value = || {
        let known = inst.srcs.first().and_then(|it| it.operand.constant_bits(ValueType::I32));
        known.unwrap_or(!0)
    };
    let (field, ones) = match inst.opcode.info().stands_for.unwrap_or(inst.opcode) {
        Opcode::S_SET_GPR_IDX_ON => (Mode::GPR_INDEXING, !0),
        Opcode::S_SET_GPR_IDX_OFF => (Mode::GPR_INDEXING, 0),
        Opcode::S_SETVSKIP => (Mode::VECTOR_SKIP, if value() == 0 { 0 } else { !0 }),
        Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32 => {
            let Ok((MODE_REGISTER, shift, width)) = number(inst, 1).map(hardware_field) else {
                return before;
            };
            ((((1u64 << width) - 1) << shift) as u32, (value() << shift) as u32)
        }
        _ => return before,
    };
    before & !field | ones & field & WATCHED
}

/// The watched bits that may be set at the start of each block of some functions.
pub(super) struct WaveModes {
    /// For each function. Empty for one that sets none.
    at_blocks: Vec<Vec<u32>>,
    /// Those that may be set at a call or a computed jump, and so anywhere.
    pub anywhere: u32,
}

impl WaveModes {
    pub(super) fn of(functions: &[&Function]) -> WaveModes {
        let mut modes = WaveModes { at_blocks: Vec::new(), anywhere: 0 };
        for (index, function) in functions.iter().enumerate() {
            let at_entry = if index == 0 { function.mode.0 & WATCHED } else { 0 };
            let sets_any = function.insts().any(|(_, inst)| may_be_set_after(inst, at_entry) != 0);
            let at_blocks =
                if sets_any { modes.follow(function, at_entry, index > 0) } else { Vec::new() };
            modes.at_blocks.push(at_blocks);
        }
        modes
    }

    fn follow(&mut self, function: &Function, at_entry: u32, is_callee: bool) -> Vec<u32> {
        let (cfg, mut at_blocks) = (Cfg::new(function), vec![0; function.blocks.len()]);
        at_blocks[0] = at_entry;
        let mut pending: Vec<usize> = (0..function.blocks.len()).rev().collect();
        while let Some(block) = pending.pop() {
            let (mut bits, mut at_exits) = (at_blocks[block], 0);
            for inst in &function.blocks[block].insts {
                bits = may_be_set_after(inst, bits);
                if jumps_to_an_address(inst) || is_callee && inst.opcode.has(Traits::RETURN) {
                    self.anywhere |= bits;
                } else if inst.opcode.has(Traits::BRANCH) {
                    at_exits |= bits;
                }
            }
            for next in cfg.successors(BlockId(block as u32)).iter().map(|next| next.0 as usize) {
                if (bits | at_exits) & !at_blocks[next] != 0 {
                    at_blocks[next] |= bits | at_exits;
                    pending.push(next);
                }
            }
        }
        at_blocks
    }

    pub(super) fn at_block(&self, function: u32, block: u32) -> u32 {
        self.at_blocks[function as usize].get(block as usize).copied().unwrap_or(0)
    }
}

impl Lowerer<'_> {
    /// Whether some of these bits of MODE may be set at the current instruction.
    pub(super) fn mode_may_have(&self, bits: u32) -> bool {
        (self.scope.mode_bits | self.modes.anywhere) & bits != 0
    }

    /// Branches around a vector instruction while VSKIP is set. Gives the label to put after it.
    pub(super) fn skip_if_vskip(&mut self, inst: &Inst) -> Option<Label> {
        let format = inst.opcode.info().format;
        let is_vector = format.is_vector_alu() || format.is_memory() && format != Format::Smem;
        (is_vector && self.mode_may_have(Mode::VECTOR_SKIP)).then(|| {
            let (condition, to) = (self.mode_bits(Mode::VECTOR_SKIP), self.new_label());
            self.push(Operation::Branch { condition, dwords: 1, if_zero: false, to });
            to
        })
    }

    /// Exceptions are not raised, so a float instruction cannot run while one would trap.
    pub(super) fn stop_if_exceptions_trap(&mut self, inst: &Inst) {
        let info = inst.opcode.info();
        if self.mode_may_have(Mode::EXCEPTIONS)
            && info.format.is_vector_alu()
            && info.reads.contains(State::MODE)
        {
            let (condition, to) = (self.mode_bits(Mode::EXCEPTIONS), self.new_label());
            let reason = "trapping on exceptions (MODE.EXCP_EN) is not modelled";
            self.push(Operation::Branch { condition, dwords: 1, if_zero: true, to });
            self.push(Operation::Stop(Stop::Unmodelled(reason.to_owned())));
            self.push(Operation::Label(to));
        }
    }

    fn mode_bits(&mut self, bits: u32) -> Location {
        let sources = [self.mode(), Constant(bits.into())];
        self.compute_scalar(Opcode::S_AND_B32, &sources).into()
    }

    /// `s_setvskip`.
    pub(super) fn set_vskip(&mut self, inst: &Inst) -> Lowered {
        let sources = [self.nth(inst, 0, 1)?, self.nth(inst, 1, 1)?];
        let bit = self.compute_scalar(Opcode::S_LSHR_B32, &sources).into();
        self.set_mode_field(bit, Mode::VECTOR_SKIP);
        Ok(())
    }
}
