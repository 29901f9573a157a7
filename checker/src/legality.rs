//! The operand rules that `after` breaks.

use rustc_hash::FxHashSet;
use wavefold_isa::{Form, Inst, Opcode, Operand, Reg, RegClass, SdwaUnused};
use wavefold_program::analysis::{BooleanRule, DefUse};
use wavefold_program::{ProgramKind, mir};

use crate::code::listed;
use crate::{Side, Violation};

/// The broken rules of `after`, less those that `before` breaks too with the same opcode: tests
/// written by hand are not always legal, and that is not the fault of the pass.
pub(crate) fn new_violations(before: Side, after: Side) -> Vec<Violation> {
    let mut broken = broken_rules(after).peekable();
    if broken.peek().is_none() {
        return Vec::new();
    }
    let inherited: FxHashSet<(Opcode, String)> =
        broken_rules(before).map(|(inst, rule)| (inst.opcode, rule)).collect();
    let has_unaligned_classes = inherited.iter().any(|(_, rule)| rule == UNALIGNED_CLASS);
    let new = broken.filter(|(inst, rule)| {
        !(inherited.contains(&(inst.opcode, rule.clone()))
            || has_unaligned_classes && rule == UNALIGNED_CLASS)
    });
    new.map(|(inst, rule)| Violation {
        instruction: listed(after.program, after.function, inst),
        rule,
    })
    .collect()
}

const UNALIGNED_CLASS: &str = "a tuple of vector registers needs an `_align2` class on this target";

fn broken_rules<'p>(side: Side<'p>) -> impl Iterator<Item = (&'p Inst, String)> {
    let function = side.function;
    let has_booleans = function.virtuals.iter().any(RegClass::is_lane_boolean);
    let def_use = has_booleans.then(|| DefUse::new(function));
    function.insts().flat_map(move |(_, inst)| {
        let of_booleans = def_use.as_ref().and_then(|def_use| {
            let definition = |reg: Reg| Some(&function[def_use.definition(reg.virtual_id?)?.place]);
            BooleanRule::broken_by(inst, &function.virtuals, definition)
        });
        let rules = inst.broken_rules(side.program.target).into_iter().map(|rule| rule.to_string());
        let is_mir = side.program.kind == ProgramKind::Mir;
        let of_mir = is_mir.then(|| broken_mir_rule(side, inst)).flatten();
        let rules = rules.chain(of_mir.map(str::to_owned));
        rules.chain(of_booleans.map(|rule| rule.to_string())).map(move |rule| (inst, rule))
    })
}

/// What MIR asks of an instruction beyond what the hardware does.
fn broken_mir_rule<'p>(side: Side<'p>, inst: &Inst) -> Option<&'p str> {
    let is_constant = |operand| {
        matches!(
            operand,
            Operand::Inline(_) | Operand::Literal(_) | Operand::Number(_) | Operand::FrameIndex(_)
        )
    };
    let is_generic = matches!(inst.opcode, Opcode::COPY | Opcode::PHI | Opcode::REG_SEQUENCE);
    let preserves = inst.form == Form::Sdwa && inst.modifiers.dst_unused == SdwaUnused::Preserve;
    // Every other operand of a PHI or REG_SEQUENCE is a block or an index.
    if is_generic && inst.srcs.iter().step_by(2).any(|source| is_constant(source.operand)) {
        Some("COPY, PHI and REG_SEQUENCE take their values from registers")
    } else if preserves && inst.old.is_none() {
        Some("an SDWA result that preserves its other bits needs a tied operand that holds them")
    } else if has_unaligned_class(side, inst) {
        Some(UNALIGNED_CLASS)
    } else {
        mir::broken_rule(side.function, inst)
    }
}

fn has_unaligned_class(side: Side, inst: &Inst) -> bool {
    let needs_alignment = side.program.target.aligns_vector_tuples()
        && !inst.opcode.is_pseudo()
        && inst.opcode != Opcode::DS_READ_B96_TR_B6;
    let mut registers = inst.dsts.iter().chain(&inst.srcs).filter_map(|arg| arg.reg());
    needs_alignment
        && registers.any(|reg| {
            let class = reg.virtual_id.map(|id| &side.function.virtuals[id.0 as usize]);
            reg.file.is_vector() && reg.dwords > 1 && class.is_some_and(|class| class.alignment < 2)
        })
}
