//! The sanitizer through its public interface.

mod compare;
mod lint;
mod llvm;
mod run;

use wavefold_isa::Target;
use wavefold_program::{Program, ReadOptions};
use wavefold_sanitizer::Finding;

/// Assembly in which `;` ends a line.
fn assemble(code: &str, target: Target) -> Program {
    let text = code.replace(';', "\n");
    wavefold_program::read(text.as_bytes(), &ReadOptions::for_target(target))
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A gfx942 kernel `k`, with these settings of its descriptor.
fn kernel(code: &str, settings: &str) -> String {
    format!(
        ".text; .globl k; .p2align 8; .type k,@function; k: {code}; .rodata; .p2align 6
         .amdhsa_kernel k; {settings}; .end_amdhsa_kernel"
    )
}

const ROOMY: &str = ".amdhsa_next_free_vgpr 32; .amdhsa_next_free_sgpr 32; .amdhsa_accum_offset 32
    .amdhsa_user_sgpr_kernarg_segment_ptr 1; .amdhsa_kernarg_size 8
    .amdhsa_group_segment_fixed_size 1024";

fn names(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.rule.name).collect()
}
