//! What is notable in a function. The reducer removes what it can, and the rest names the fault.

use std::collections::BTreeSet;

use wavefold_isa::{
    Arg, Dpp, DppControl, Form, Inst, InstFlags, Opcode, Operand, OutputModifier, RegFile,
    SdwaSelect, SdwaUnused, SourceModifiers,
};
use wavefold_program::{Function, Mode};

/// Plain operations, plainest first, that replace any other whose identity does not matter.
pub(super) const PLAIN_OPCODES: [Opcode; 11] = [
    Opcode::V_MOV_B32,
    Opcode::S_MOV_B32,
    Opcode::V_XOR_B32,
    Opcode::S_XOR_B32,
    Opcode::S_XOR_B64,
    Opcode::S_CMP_EQ_U32,
    Opcode::V_CMP_EQ_U32,
    Opcode::V_ADD_F32,
    Opcode::V_ADD_F16,
    Opcode::V_ADD_F64,
    Opcode::V_PK_ADD_F16,
];

/// The DPP fields that replace any others that do not matter.
pub(super) const PLAIN_DPP: Dpp =
    Dpp { control: DppControl::QuadPerm(0xb1), row_mask: 15, bank_mask: 15, bound_ctrl: true };

/// The opcodes and modifiers of a function, as lower-case words.
pub(crate) type Features = BTreeSet<String>;

/// Whether a word of [`of`] may stand for any opcode.
pub(crate) fn is_plain(word: &str) -> bool {
    PLAIN_OPCODES.iter().any(|opcode| opcode.name().eq_ignore_ascii_case(word))
}

pub(crate) fn of(function: &Function) -> Features {
    let mut words = Features::new();
    for (_, inst) in function.insts() {
        if !only_carries(inst) {
            words.insert(inst.opcode.name().to_ascii_lowercase());
        }
        words.extend(modifiers(inst).map(str::to_owned));
    }
    words
}

/// Whether it only carries values or control from one place to another.
fn only_carries(inst: &Inst) -> bool {
    use Opcode as O;
    matches!(inst.opcode, O::COPY | O::PHI | O::S_BRANCH | O::S_ENDPGM | O::SI_END_CF)
        || matches!(inst.opcode, O::V_MOV_B32 | O::S_MOV_B32 | O::IMPLICIT_DEF)
}

fn modifiers(inst: &Inst) -> impl Iterator<Item = &'static str> {
    let args = || inst.dsts.iter().chain(&inst.srcs);
    let has = |modifiers| args().any(|arg| arg.modifiers.intersects(modifiers));
    [
        ("dpp", matches!(inst.form, Form::Dpp(_))),
        ("sdwa", inst.form == Form::Sdwa),
        ("neg", has(SourceModifiers::NEG | SourceModifiers::NEG_HI)),
        ("abs", has(SourceModifiers::ABS)),
        ("sext", has(SourceModifiers::SEXT)),
        ("op_sel", has(SourceModifiers::OP_SEL)),
        ("clamp", inst.modifiers.clamp),
        ("omod", inst.modifiers.omod != OutputModifier::None),
        ("dst_sel", inst.dsts.iter().any(|dst| dst.select != SdwaSelect::Dword)),
        ("unused_sext", inst.modifiers.dst_unused == SdwaUnused::Sext),
        ("unused_preserve", inst.modifiers.dst_unused == SdwaUnused::Preserve),
    ]
    .into_iter()
    .filter_map(|(word, present)| present.then_some(word))
}

/// Whether it copies an argument into a virtual register.
pub(super) fn is_argument(inst: &Inst) -> bool {
    let is_virtual =
        |args: &[Arg]| args.first().and_then(Arg::reg).map(|reg| reg.virtual_id.is_some());
    inst.opcode == Opcode::COPY
        && (is_virtual(&inst.dsts), is_virtual(&inst.srcs)) == (Some(true), Some(false))
}

/// What every step of a reduction must lower: the instructions that do work, then the complexity
/// of those, then the arguments.
pub(super) fn size(function: &Function) -> [usize; 3] {
    let mut size = [0, usize::from(function.mode != Mode::default()), 0];
    for (_, inst) in function.insts() {
        size[if is_argument(inst) { 2 } else { 0 }] += 1;
        size[1] += if is_argument(inst) { 0 } else { complexity(inst, function) };
    }
    size
}

fn complexity(inst: &Inst, function: &Function) -> usize {
    let rank = PLAIN_OPCODES.iter().position(|&opcode| opcode == inst.opcode);
    let form = match inst.form {
        Form::Dpp(dpp) => {
            let masked = dpp.row_mask & dpp.bank_mask != 15;
            3 + usize::from(dpp.control != PLAIN_DPP.control)
                + usize::from(masked)
                + usize::from(!dpp.bound_ctrl)
        }
        Form::Sdwa => 3,
        _ => 0,
    };
    let is_vector = inst.opcode.info().format.is_vector_alu();
    let arg = |arg: &Arg| {
        let operand = match arg.operand {
            Operand::Reg(reg) => {
                let class = reg.virtual_id.map(|id| &function.virtuals[id.0 as usize]);
                let is_part = class.is_some_and(|class| class.dwords != reg.dwords);
                2 * usize::from(is_part) + usize::from(is_vector && reg.file != RegFile::Vgpr)
            }
            Operand::Inline(_) => 2,
            _ => 3,
        };
        let modifiers = (arg.modifiers - SourceModifiers::OP_SEL_HI).bits().count_ones() as usize;
        operand + modifiers + usize::from(arg.select != SdwaSelect::Dword)
    };
    8 * rank.unwrap_or(PLAIN_OPCODES.len())
        + form
        + modifiers(inst).count()
        + inst.dsts.iter().chain(&inst.srcs).chain(&inst.old).map(arg).sum::<usize>()
        + (inst.flags - InstFlags::DEAD_SCC - InstFlags::NOFPEXCEPT).bits().count_ones() as usize
        + inst.implicit.len()
}
