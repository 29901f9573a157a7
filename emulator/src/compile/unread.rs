//! Finds results of machine code that nothing reads, so that a plain run need not compute them.
//!
//! Compilers multiply and add 32-bit numbers with `v_mad_u64_u32`, and add addresses with a last
//! carry that goes nowhere.

use wavefold_isa::{BlockId, Form, Inst, Opcode, Reg, Target, Traits};
use wavefold_program::analysis::{Cfg, reads, writes};
use wavefold_program::{Function, Place};

/// The instructions that are looked at for one register. Beyond them it counts as read.
const HORIZON: usize = 160;

pub(super) struct Readers<'a> {
    function: &'a Function,
    target: Target,
    cfg: Cfg,
}

impl<'a> Readers<'a> {
    /// `None` if the function may read registers that it does not name, or skip a write.
    pub(super) fn of(function: &'a Function, target: Target) -> Option<Readers<'a>> {
        let hides_reads = |inst: &Inst| {
            inst.opcode.has(Traits::CALL | Traits::RELATIVE)
                || matches!(inst.opcode, Opcode::S_SETPC_B64 | Opcode::S_SET_GPR_IDX_ON)
                || matches!(inst.opcode, Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32)
                || matches!(inst.opcode, Opcode::S_CBRANCH_I_FORK | Opcode::S_CBRANCH_G_FORK)
                || inst.opcode == Opcode::S_SETVSKIP
        };
        let is_plain = !function.insts().any(|(_, inst)| hides_reads(inst));
        is_plain.then(|| Readers { function, target, cfg: Cfg::new(function) })
    }

    /// Whether nothing reads any result of the instruction but the first dword.
    pub(super) fn only_of_first_dword(&self, place: Place) -> bool {
        let results = self.function[place].dsts.iter().filter_map(|dst| dst.reg());
        let mut others = results.flat_map(Reg::each_dword).skip(1);
        others.all(|reg| !reg.overlaps(Reg::EXEC) && !self.may_read(reg, place))
    }

    fn may_read(&self, reg: Reg, after: Place) -> bool {
        // Once EXEC has changed, a vector write no longer hides all the lanes that were written.
        let mut pending = vec![(after.block, after.index as usize + 1, false)];
        let mut entered: Vec<(BlockId, bool)> = Vec::new();
        let mut seen = 0;
        'paths: while let Some((block, start, mut exec_changed)) = pending.pop() {
            let mut go_on = |exec_changed| {
                for &next in self.cfg.successors(block) {
                    if !entered.contains(&(next, exec_changed)) {
                        entered.push((next, exec_changed));
                        pending.push((next, 0, exec_changed));
                    }
                }
            };
            for inst in &self.function.blocks[block.0 as usize].insts[start..] {
                seen += 1;
                if seen > HORIZON
                    || reads(inst, self.target).any(|it| it.location.overlaps(reg.into()))
                {
                    return true;
                }
                let writes_to = |reg: Reg| writes(inst).any(|it| it.location.overlaps(reg.into()));
                let is_whole = !reg.file.is_vector() || !exec_changed && writes_active_lanes(inst);
                if is_whole && writes_to(reg) {
                    continue 'paths;
                }
                exec_changed |= writes_to(Reg::EXEC);
                if inst.opcode.has(Traits::BRANCH) {
                    go_on(exec_changed);
                }
            }
            go_on(exec_changed);
        }
        false
    }
}

fn writes_active_lanes(inst: &Inst) -> bool {
    inst.opcode.info().format.is_vector_alu()
        && !inst.opcode.has(Traits::CROSS_LANE)
        && !matches!(inst.form, Form::Dpp(_))
}
