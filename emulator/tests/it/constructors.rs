//! A kernel of `.kind: init` runs before any other (AMDGPUUsage, "Kernel Metadata").

use wavefold_emulator::{Launch, RunOptions, run};
use wavefold_program::{ReadOptions, read};

const ADDRESS: &str = "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, answer@rel32@lo+4
    s_addc_u32 s5, s5, answer@rel32@hi+12; v_mov_b32 v0, 0";
const SETTINGS: &str = ".amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 2; .amdhsa_next_free_sgpr 6; .end_amdhsa_kernel";

#[test]
fn a_kernel_sees_what_the_constructor_stored() {
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"
        setup: {ADDRESS}; v_mov_b32 v1, 42; global_store_dword v0, v1, s[4:5]; s_endpgm
        k: {ADDRESS}; s_load_dwordx2 s[0:1], s[0:1], 0; global_load_dword v1, v0, s[4:5]
            s_waitcnt 0; global_store_dword v0, v1, s[0:1]; s_endpgm
        .data; answer: .long 0
        .rodata; .amdhsa_kernel setup; {SETTINGS}; .amdhsa_kernel k; {SETTINGS}
        .amdgpu_metadata;amdhsa.kernels: [{{.symbol: setup.kd, .kind: init}}];.end_amdgpu_metadata"
    );
    let program = read(text.replace(';', "\n").as_bytes(), &ReadOptions::default()).unwrap();
    let mut result = [0_u32];
    let mut launch = Launch::new([1; 3], [1; 3]).buffer(&mut result);
    run(&program, None, &mut launch, &RunOptions::default()).unwrap();
    assert_eq!(result, [42]);
}
