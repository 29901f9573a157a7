//! The issue cost of every opcode, against `llvm-mca`'s tables.

use wavefold_cost::{Class, Issue};
use wavefold_isa::{
    Accepts, Arg, Form, Format, Inst, Opcode, Operand, Reg, RegFile, Slot, SourceModifiers, Target,
    Traits,
};

use crate::kernels::llvm;

/// Where the model departs from LLVM: the opcode, and its slots here.
const EXCEPTIONS: &[(Opcode, u32)] = &[
    // SISchedule.td marks its 500 as a guess. Here a wave waits for the rest of its work-group.
    (Opcode::S_BARRIER, 1),
    // llvm-mca warns that it does not model calls. They jump, as s_setpc_b64 does.
    (Opcode::S_CALL_B64, 8),
    (Opcode::S_SWAPPC_B64, 8),
    // The CDNA4 manual doubles the cycles of eight-bit inputs, which the samples have.
    // SISchedule.td agrees, and notes that llvm-mca does not show it.
    (Opcode::V_MFMA_F32_16X16X128_F8F6F4, 8),
    (Opcode::V_MFMA_SCALE_F32_16X16X128_F8F6F4, 8),
    (Opcode::V_MFMA_F32_32X32X64_F8F6F4, 16),
    (Opcode::V_MFMA_SCALE_F32_32X32X64_F8F6F4, 16),
];

fn operand(slot: Slot, vector: u16) -> Arg {
    let accepts = |kind| slot.accepts.contains(kind);
    Arg::from(match () {
        _ if accepts(Accepts::ONLY_VCC) => Operand::Reg(Reg::VCC),
        _ if accepts(Accepts::VGPR) => Reg::vgpr(vector, slot.dwords).into(),
        _ if accepts(Accepts::AGPR) => Reg::physical(RegFile::Agpr, vector, slot.dwords).into(),
        _ if accepts(Accepts::SGPR) => Reg::sgpr(0, slot.dwords).into(),
        _ if accepts(Accepts::NUMBER) => Operand::Number(0),
        _ => Operand::Literal(0x1234),
    })
}

/// A legal instruction, found by leaving out sources (bits 0 to 3 of `absent`) and results (bit 4).
fn sample(opcode: Opcode, target: Target) -> Option<Inst> {
    let forms = [Form::Only, Form::E32, Form::E64];
    let form = forms.into_iter().find(|&form| opcode.has_form(form, target))?;
    let with_absent = |absent: u32| {
        let mut inst = Inst::new(opcode, form, [], []);
        inst.modifiers.lds = opcode.has(Traits::LDS);
        inst.modifiers.gds = opcode.has(Traits::GDS_ONLY);
        for at in (0..opcode.info().dsts.len()).filter(|_| absent < 16) {
            inst.dsts.push(operand(inst.dst_slot(at, target)?, 0));
        }
        for at in 0..opcode.info().srcs.len() {
            let slot = inst.src_slot(at, target)?;
            let mut source = operand(slot, if slot.tied_to.is_some() { 0 } else { 64 });
            let high =
                opcode.has(Traits::NEG_LO_HI | Traits::OP_SEL_HI) && !opcode.has(Traits::MIXED);
            source.modifiers.set(SourceModifiers::OP_SEL_HI, high);
            inst.srcs.push(if absent >> at & 1 != 0 { Operand::Off.into() } else { source });
        }

        inst.is_legal(target).then_some(inst)
    };
    (0..32).find_map(with_absent)
}

#[test]
#[ignore = "needs LLVM 22"]
fn issue_costs_agree_with_llvm_mca() {
    let mut disagreements = Vec::new();
    for &target in Target::ALL {
        // llvm-mca 22 aborts on a buffer load to half a register.
        let is_compared =
            |it: &Opcode| it.info().format != Format::Mubuf || !it.name().contains("D16");
        let mut insts = Vec::new();
        for opcode in Opcode::all(target).filter(is_compared) {
            insts.push(
                sample(opcode, target).unwrap_or_else(|| panic!("no legal {opcode} on {target}")),
            );
        }
        let text: String = insts.iter().map(|inst| format!("{}\n", inst.display(target))).collect();
        let flags = ["-instruction-tables", "-resource-pressure=false"];
        let tables = String::from_utf8(llvm("llvm-mca-22", target, &flags, &text)).unwrap();
        let rows: Vec<&str> =
            tables.split_once("Instructions:\n").unwrap().1.trim().lines().collect();
        assert!(rows.len() == insts.len() && rows.len() > 500, "{} of {}", rows.len(), insts.len());
        for (inst, row) in insts.iter().zip(rows) {
            let column =
                |at| row.split_whitespace().nth(at).unwrap().parse::<f32>().unwrap() as u32;
            let (latency, throughput, issue) = (column(1), column(2), Issue::of(inst, target));
            // LLVM counts in slots of four cycles, and gives a slow instruction's as its latency.
            let pipelined = issue.class == Class::Matrix || inst.opcode.info().format.is_memory();
            let theirs = if pipelined { throughput } else { latency.max(throughput) };
            let exception = EXCEPTIONS.iter().find(|exception| exception.0 == inst.opcode);
            let expected = exception.map_or(theirs, |exception| exception.1);
            if issue.cycles != 4 * expected || exception.is_some_and(|it| it.1 == theirs) {
                let ours = issue.cycles / 4;
                disagreements
                    .push(format!("{} on {target}: {ours} slots, LLVM {theirs}", inst.opcode));
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}
