//! GPR index mode, VSKIP, trapping exceptions, and fork and join.

use wavefold_emulator::{Cause, RunError};

use crate::kernel::{Kernel, OLD, State, check, check_uniform, dword, lowerings};

/// `code` with an index of 2, where `v4` to `v11` hold their own numbers. As floats, those
/// are denormals, which are kept.
fn indexed(enables: &str, code: &str) -> String {
    let numbered: String =
        (4..12).map(|number| format!("v_mov_b32 v{number}, {number};")).collect();
    format!(
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3; {numbered}
        s_set_gpr_idx_on 2, gpr_idx({enables}); {code}; s_set_gpr_idx_off"
    )
}

fn refusal(target: &str, code: &str) -> String {
    match Kernel::new(target, code).run(&State::default(), lowerings().next().unwrap()) {
        Err(RunError::Unmodelled(fault)) if matches!(fault.cause, Cause::Unmodelled(_)) => {
            fault.to_string()
        }
        other => panic!("{code} gave {other:?}"),
    }
}

#[test]
fn every_kind_of_source_is_indexed() {
    for (enables, code, wanted) in [
        ("SRC0", "v_add_u32 v1, v4, v4", 6 + 4),
        ("SRC1,SRC2", "v_mad_u32_u24 v1, v4, v5, v6", 4 * 7 + 8),
        ("SRC0", "v_lshlrev_b32 v1, v4, v5", 5 << 6),
        ("SRC0,SRC1", "v_add_u32 v1, 3, v4", 3 + 6),
        ("SRC1", "v_pk_add_u16 v1, v4, v5", 4 + 7),
        ("SRC0", "v_mov_b32_dpp v1, v4 row_mirror", 6),
        ("SRC0", "v_mov_b32_sdwa v1, v4 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", 6 << 8),
        ("SRC0", "v_readlane_b32 s8, v4, 3; v_mov_b32 v1, s8", 6),
        ("SRC0", "v_readfirstlane_b32 s8, v5; v_mov_b32 v1, s8", 7),
        ("SRC0", "v_cmp_eq_u32 vcc, v4, v6; v_cndmask_b32 v1, 0, 1, vcc", 1),
        ("SRC2", "v_fma_mix_f32 v1, 0, 0, v4", 6),
        ("SRC2", "v_fmamk_f32 v1, v4, 0, v5", 7),
        ("SRC1", "v_fmamk_f32 v1, v4, 0, v5", 5),
        ("SRC0", "ds_write_b32 v2, v4; ds_read_b32 v1, v2; s_waitcnt 0", 4),
    ] {
        check("gfx942", &indexed(enables, code), |_| wanted);
    }
}

#[test]
fn an_indexed_result_keeps_and_accumulates_its_own_register() {
    let in_v6 = |enables, code| indexed(enables, code) + "; v_mov_b32 v1, v6";
    for (enables, code, wanted) in [
        ("DST", "v_fmac_f32 v4, 1.0, v5", 6 + 5),
        ("SRC2", "v_fmac_f32 v6, 1.0, v5", 6 + 5),
        ("DST", "v_mov_b32_sdwa v4, v5 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", 0x506),
        ("DST", "v_mov_b32_dpp v4, v5 row_mirror row_mask:0", 6),
        ("DST", "v_pk_mov_b32 v[4:5], v[10:11], v[8:9]", 10),
        ("DST", "v_swap_b32 v4, v9", 9),
        ("SRC0", "v_swap_b32 v9, v4", 9),
        ("DST", "s_mov_b64 exec, 0; v_mov_b32 v4, 1; s_mov_b64 exec, -1", 6),
        ("DST,SRC2", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v3, v3, v[8:11]; s_nop 7", 10),
    ] {
        check("gfx942", &in_v6(enables, code), |_| wanted);
    }
    check(
        "gfx942",
        &in_v6("DST", "v_writelane_b32 v4, 1, 9"),
        |lane| if lane == 9 { 1 } else { 6 },
    );
    let through_agprs =
        indexed("DST", "v_accvgpr_write_b32 a1, v5") + "; v_accvgpr_read_b32 v1, a3";
    check("gfx942", &through_agprs, |_| 5);
}

#[test]
fn index_mode_follows_mode_and_m0_at_run_time() {
    let read = "v_mov_b32 v1, v4";
    for (code, wanted) in [
        (format!("s_branch b; a: s_set_gpr_idx_off; s_branch c; b: {read}; s_branch a; c:"), 6),
        (format!("s_cmp_eq_u32 0, 1; s_cbranch_scc1 a; s_set_gpr_idx_off; a: {read}"), 4),
        (format!("s_cmp_eq_u32 0, 0; s_cbranch_scc1 a; s_set_gpr_idx_off; a: {read}"), 6),
        (format!("s_call_b64 s[8:9], a; s_branch b; a: {read}; s_setpc_b64 s[8:9]; b:"), 6),
        (format!("s_set_gpr_idx_idx 3; {read}"), 7),
        (format!("s_set_gpr_idx_mode gpr_idx(SRC1); {read}"), 4),
        (format!("s_mov_b32 m0, 0x1005; {read}"), 9),
        (format!("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 0; {read}"), 4),
        (format!("s_set_gpr_idx_off; s_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 1; {read}"), 6),
        ("s_getreg_b32 s8, hwreg(HW_REG_MODE, 27, 1); v_mov_b32 v1, s8".to_owned(), 1),
    ] {
        check("gfx900", &indexed("SRC0", &code), |_| wanted);
    }
}

#[test]
fn vskip_skips_vector_instructions_only() {
    let skipping =
        |code: &str| format!("s_mov_b32 s8, 4; s_setvskip s8, 34; {code}; s_setvskip 0, 0");
    let then_s8 = |code| skipping(code) + "; v_mov_b32 v1, s8";
    check_uniform(
        "gfx942",
        &[
            (&skipping("v_mov_b32 v1, 1"), OLD),
            (&skipping("v_writelane_b32 v1, 1, 0"), OLD),
            (&skipping("global_load_dword v1, v2, s[2:3]"), OLD),
            (&skipping("ds_read_b32 v1, v2"), OLD),
            (&skipping("s_branch a; a: v_mov_b32 v1, 1"), OLD),
            (&skipping("s_setvskip s8, 1; v_mov_b32 v1, 1"), 1),
            (&then_s8("v_readfirstlane_b32 s8, v1"), 4),
            (&then_s8("v_cmp_eq_u32 s[8:9], 0, 1"), 4),
            (&then_s8("s_add_u32 s8, s8, 1"), 5),
            (&then_s8("s_load_dword s8, s[2:3], 0; s_waitcnt 0"), dword(0)),
            (&then_s8("s_getreg_b32 s8, hwreg(HW_REG_MODE, 28, 1)"), 1),
            ("s_setreg_imm32_b32 hwreg(1, 28, 1), 1; v_mov_b32 v1, 1; s_setvskip 0, 0", OLD),
        ],
    );
    let carry = "v_add_co_u32 v3, vcc, -1, v1";
    let code =
        format!("{carry}; {}; v_cndmask_b32 v1, 0, 1, vcc", skipping("v_cmp_f_u32 vcc, 0, v0"));
    check("gfx942", &code, |_| 1);
}

#[test]
fn floats_are_refused_while_an_exception_would_trap() {
    let enable = |bits: u32| format!("s_mov_b32 s8, {bits}; s_setreg_b32 hwreg(1, 12, 7), s8");
    assert!(refusal("gfx900", &(enable(4) + "; v_rcp_f32 v1, 0")).contains("EXCP_EN"));
    check("gfx900", &(enable(0) + "; v_rcp_f32 v1, 0"), |_| f32::INFINITY.to_bits());
}

#[test]
fn gfx803_has_no_fp16_overflow_bit() {
    let code = "s_setreg_imm32_b32 hwreg(1, 23, 1), 1; v_cvt_f16_f32 v1, 0x7f000000";
    check("gfx803", code, |_| 0x7c00);
    check("gfx900", code, |_| 0x7bff);
}

#[test]
fn a_fork_runs_the_smaller_path_first_and_a_join_the_other() {
    let forks = [
        "s_cbranch_i_fork vcc, passed",
        "s_getpc_b64 s[24:25]; s_add_u32 s24, s24, 20; s_addc_u32 s25, s25, 0
        s_cbranch_g_fork vcc, s[24:25]",
    ];
    for (fork, passing) in forks.into_iter().flat_map(|fork| [0, 5, 32, 60, 64].map(|n| (fork, n)))
    {
        // Each path counts how many have run, in `s20`.
        let code = format!(
            "s_mov_b32 s20, 0; s_getreg_b32 s21, hwreg(HW_REG_MODE, 29, 3); s_mov_b64 s[22:23], exec
            v_cmp_gt_u32 vcc, {passing}, v0; v_mov_b32 v1, 0; {fork}
            v_mov_b32 v1, 16; s_branch end
            passed: v_mov_b32 v1, 32
            end: v_or_b32 v1, s20, v1; s_add_u32 s20, s20, 1; s_cbranch_join s21
            s_mov_b64 exec, s[22:23]"
        );
        check("gfx942", &code, |lane| match lane < passing {
            true => 32 | u32::from(passing == 60),
            false => 16 | u32::from(passing == 5 || passing == 32),
        });
    }
}

#[test]
fn s_setkill_ends_the_wave() {
    check("gfx900", "s_setkill 2; v_mov_b32 v1, 1", |_| 1);
    check("gfx900", "v_mov_b32 v1, 1; s_setkill 1", |_| OLD);
}
