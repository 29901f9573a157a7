//! Statistics against what llc printed in its assembly.

use std::fs;

use wavefold_cost::Statistics;
use wavefold_isa::Target;
use wavefold_kernels::{Case, Output, TARGETS};

use crate::{all_cases, stored_cases};

#[test]
fn stored_kernels_have_the_registers_and_occupancy_that_llc_printed() {
    compare_with_llc(stored_cases());
}

#[test]
#[ignore = "needs LLVM 22"]
fn all_kernels_have_the_registers_and_occupancy_that_llc_printed() {
    compare_with_llc(all_cases(TARGETS));
}

fn compare_with_llc(cases: Vec<(Case, Target)>) {
    for (case, target) in cases {
        let listing = fs::read_to_string(case.path(target, Output::Assembly).unwrap()).unwrap();
        let (_, about) = listing.split_once("; Kernel info:").unwrap();
        let printed = |label: &str| -> u32 {
            let (_, rest) = about.split_once(label).unwrap_or(("", "0"));
            rest.split_whitespace().next().unwrap().parse().unwrap()
        };
        let program = case.program(target, Output::Assembly).unwrap();
        let kernel = program.function(case.name()).unwrap();
        let ours = Statistics::of(kernel, target);
        // llc's `codeLenInByte` is only an upper bound. The last instruction is a short one.
        let addresses: Vec<u64> =
            kernel.insts().map(|(_, inst)| inst.origin.address.unwrap()).collect();
        assert_eq!(ours.cost.bytes, addresses[addresses.len() - 1] + 4 - addresses[0]);
        let registers = ours.footprint.registers;
        for (label, value) in [
            ("; NumVgprs:", registers.vgprs),
            ("; NumAgprs:", registers.agprs),
            ("; TotalNumSgprs:", registers.sgprs),
            ("; LDSByteSize:", ours.footprint.lds_bytes),
            ("; ScratchSize:", ours.scratch_bytes),
            ("; Occupancy:", ours.occupancy.waves),
        ] {
            assert_eq!(value, printed(label), "{} {target} {label}", case.name());
        }
    }
}
