//! Statistics against what llc printed in the stored assembly.

use std::fs;

use wavefold_cost::Statistics;
use wavefold_kernels::{STORED_TARGETS, Stored, cases};

#[test]
fn registers_and_occupancy_are_those_that_llc_printed() {
    for case in cases().unwrap() {
        for &target in STORED_TARGETS {
            let listing = fs::read_to_string(case.path(target, Stored::Assembly)).unwrap();
            let (_, about) = listing.split_once("; Kernel info:").unwrap();
            let printed = |label: &str| -> u32 {
                let (_, rest) = about.split_once(label).unwrap_or(("", "0"));
                rest.split_whitespace().next().unwrap().parse().unwrap()
            };
            let program = case.program(target, Stored::Assembly).unwrap();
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
}
