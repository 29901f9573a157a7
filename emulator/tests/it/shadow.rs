//! Marks follow unspecified bits through registers, lanes and memory.

use wavefold_emulator::{
    Decision, Executable, Launch, LowerOptions, RunOptions, Shadow, Unspecified,
};
use wavefold_program::{ReadOptions, read};
use wavefold_semantics::Tracker;

/// What marked values decide in a kernel of one wave, each with the line of `body` that it is in.
/// `v1` is the offset of the lane's dword in the buffer at `s[0:1]`, and nothing has written `v9`.
fn decisions(body: &str, tracker: Tracker) -> Vec<(Decision, u32)> {
    let source = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"
        test: s_load_dwordx2 s[0:1], s[0:1], 0
        v_lshlrev_b32 v1, 2, v0
        {body}
        end: s_endpgm
        .rodata
        .amdhsa_kernel test
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_group_segment_fixed_size 512
            .amdhsa_next_free_vgpr 16
            .amdhsa_next_free_sgpr 16
        .end_amdhsa_kernel"
    );
    let program = read(source.as_bytes(), &ReadOptions::default()).unwrap();
    let mut options = LowerOptions::default();
    (options.unspecified, options.shows_operations) = (Unspecified::Drawn, true);
    let executable = Executable::new(&program, &program.functions[0], options).unwrap();
    let (mut shadow, mut data) = (Shadow::of_kernel(&executable, tracker), [0u32; 64]);
    let mut launch = Launch::new([1; 3], [64, 1, 1]).buffer(&mut data);
    executable.observe(&mut launch, &RunOptions::default(), &mut shadow).unwrap();
    shadow.uses().iter().map(|it| (it.decision, executable.inst(it.site).origin.line - 3)).collect()
}

/// Whether the low bytes of `v2` that a store takes are marked after `body`.
fn is_marked(body: &str, store: &str, tracker: Tracker) -> bool {
    let found = decisions(&format!("{body}\n global_store_{store} v1, v2, s[0:1]"), tracker);
    found.iter().any(|&(decision, _)| decision == Decision::Stored)
}

#[test]
fn only_the_bits_that_are_reached_are_marked() {
    let cases = [
        ("v_add_u32 v2, v9, v0", "dword", true),
        ("v_and_b32 v2, 0, v9", "dword", false),
        ("v_lshl_add_u32 v2, v9, 16, v0", "short", false),
        ("v_lshl_add_u32 v2, v9, 15, v0", "short", true),
        ("v_cmp_gt_u32 vcc, 64, v0\n v_cndmask_b32 v2, v9, v0, vcc", "dword", false),
        ("v_cmp_gt_u32 vcc, 63, v0\n v_cndmask_b32 v2, v9, v0, vcc", "dword", true),
        ("v_mov_b32_dpp v2, v0 row_shr:1", "dword", true),
        ("v_mov_b32_dpp v2, v0 row_shr:1 bound_ctrl:1", "dword", false),
        ("v_writelane_b32 v9, 7, 3\n v_readlane_b32 s4, v9, 3\n v_mov_b32 v2, s4", "dword", false),
        ("v_writelane_b32 v9, 7, 3\n v_readlane_b32 s4, v9, 4\n v_mov_b32 v2, s4", "dword", true),
        ("ds_write_b16 v1, v0\n ds_read_b32 v2, v1", "short", false),
        ("ds_write_b16 v1, v0\n ds_read_b32 v2, v1", "dword", true),
        ("ds_write_b32 v1, v9\n ds_write_b8 v1, v0\n ds_read_b32 v2, v1", "byte", false),
        ("ds_write_b32 v1, v9\n ds_write_b8 v1, v0\n ds_read_b32 v2, v1", "short", true),
    ];
    for (body, store, marked) in cases {
        assert_eq!(is_marked(body, store, Tracker::Uninitialised), marked, "{body}, {store}");
    }
}

#[test]
fn a_computed_nan_is_unspecified_but_not_uninitialised() {
    let nan = "v_mov_b32 v3, 0x7f800000\n v_sub_f32 v2, v3, v3";
    assert!(is_marked(nan, "dword", Tracker::Choices));
    assert!(!is_marked(nan, "dword", Tracker::Uninitialised));
    let tested = format!("{nan}\n v_cmp_u_f32 vcc, v2, v2\n v_cndmask_b32 v2, 0, 1, vcc");
    assert!(!is_marked(&tested, "dword", Tracker::Choices));
}

#[test]
fn branches_and_addresses_that_marks_decide_are_noted() {
    let uses = |body| decisions(body, Tracker::Uninitialised);
    assert_eq!(uses("v_cmp_eq_u32 vcc, 0, v9\n s_cbranch_vccz end"), [(Decision::Control, 2)]);
    assert_eq!(uses("s_or_b32 vcc_lo, s9, 1\n s_cbranch_vccz end"), []);
    assert_eq!(uses("v_and_b32 v3, 4, v9\n ds_write_b32 v3, v0"), [(Decision::Address, 2)]);
}
