//! Modifiers and moves between lanes, in short kernels whose results follow from the manuals.

use crate::kernel::{OLD, check, check_uniform};

#[test]
fn signs_output_modifiers_and_clamp() {
    let no_ieee = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0";
    let no_dx10 = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 8, 1), 0";
    check_uniform(
        "gfx900",
        &[
            ("v_mov_b32 v3, -4.0; v_add_f32 v1, -|v3|, |v3| mul:2", 0),
            ("v_add_f32 v1, 1.0, 1.0 mul:2", 2f32.to_bits()),
            (&format!("{no_ieee}; v_add_f32 v1, 1.0, 1.0 mul:2"), 4f32.to_bits()),
            (&format!("{no_ieee}; v_add_f32 v1, 1.0, 0.5 clamp div:2"), 0.75f32.to_bits()),
            (&format!("{no_ieee}; v_mul_f32 v1, -1.0, 0 mul:2"), 0),
            (
                &format!("{no_ieee}; v_mov_b32 v3, 0xffffff; v_add_f32 v1, v3, 0 div:2"),
                (f32::from_bits(0xff_ffff) * 0.5).to_bits(),
            ),
            (&format!("{no_ieee}; v_mov_b32 v3, 0xfffffe; v_add_f32 v1, v3, 0 div:2"), 0),
            ("v_add_f32 v1, 1.0, 0.5 clamp", 1f32.to_bits()),
            ("v_sqrt_f32 v1, -1.0 clamp", 0),
            (&format!("{no_dx10}; v_sqrt_f32 v1, -1.0 clamp"), 0xffc0_0000),
        ],
    );
}

#[test]
fn a_flag_may_overwrite_a_source_or_exec() {
    let nan = "s_mov_b32 s8, 0x7fc01234";
    check_uniform(
        "gfx900",
        &[
            (&format!("{nan}; v_div_scale_f32 v1, s[8:9], s8, s8, 1.0"), 0x7fc0_1234),
            (
                &format!("{nan}; v_mov_b32 v3, s8; v_div_scale_f32 v1, exec, v3, v3, 1.0"),
                0x7fc0_1234,
            ),
            ("s_mov_b32 s8, -1; v_add_co_u32 v1, s[8:9], s8, 3", 2),
        ],
    );
}

#[test]
fn halves_and_bytes() {
    let sdwa = |selects: &str| format!("v_mov_b32 v3, 0x1234f678; v_mov_b32_sdwa v1, {selects}");
    check_uniform(
        "gfx900",
        &[
            ("v_add_f16 v1, 1.0, 1.0", 0x4000),
            ("v_fma_legacy_f16 v1, 1.0, 1.0, 1.0", 0x4000),
            ("v_fma_f16 v1, 1.0, 1.0, 1.0", 0xaaaa_4000),
            ("v_mad_u16 v1, v1, 1, 1 op_sel:[1,0,0,1]", 0xaaab_bbbb),
            ("v_pk_add_f16 v1, 1.0, 1.0", 0x4000),
            ("v_pk_add_f16 v1, 1.0, 2.0 op_sel_hi:[0,0] neg_hi:[1,0]", 0x3c00_4200),
            ("v_pk_add_u16 v1, v1, 0 op_sel:[1,0] op_sel_hi:[0,0]", 0xbbbb_aaaa),
            (&sdwa("sext(v3) dst_sel:DWORD src0_sel:BYTE_1"), 0xffff_fff6),
            (&sdwa("v3 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1"), 0xaa34_bbbb),
            (&sdwa("v3 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_1"), 0xffff_f600),
            (&sdwa("v3 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD"), 0xf678_0000),
        ],
    );
}

#[test]
fn dpp() {
    let mov = |control: &str, wanted: fn(u32) -> u32| {
        check("gfx900", &format!("v_mov_b32_dpp v1, v0 {control}"), wanted);
    };
    mov("quad_perm:[1,1,3,0]", |l| l / 4 * 4 + [1, 1, 3, 0][l as usize % 4]);
    mov("row_shr:3", |l| if l % 16 < 3 { OLD } else { l - 3 });
    mov("row_shl:3 bound_ctrl:1", |l| if l % 16 > 12 { 0 } else { l + 3 });
    mov("row_ror:1", |l| if l % 16 == 0 { l + 15 } else { l - 1 });
    mov("wave_rol:1", |l| (l + 1) % 64);
    mov("row_mirror row_mask:2", |l| if l / 16 == 1 { 47 - l } else { OLD });
    mov("row_half_mirror bank_mask:1", |l| if l % 16 < 4 { l / 16 * 32 + 7 - l } else { OLD });
    mov("row_bcast:15 row_mask:10", |l| if l / 16 % 2 == 1 { l / 16 * 16 - 1 } else { OLD });
    mov("row_bcast:31 row_mask:12", |l| if l >= 32 { 31 } else { OLD });
    let from_disabled = "s_mov_b32 exec_lo, -2; v_mov_b32_dpp v1, v0 wave_shr:1";
    check("gfx900", from_disabled, |l| if l < 2 { OLD } else { l - 1 });
}

#[test]
fn permutes_and_swaps() {
    check("gfx942", "ds_bpermute_b32 v1, v2, v0 offset:8", |l| (l + 2) % 64);
    check("gfx942", "ds_permute_b32 v1, v2, v0 offset:8", |l| (l + 62) % 64);
    check("gfx942", "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP, 4)", |l| l ^ 4);
    check("gfx942", "ds_swizzle_b32 v1, v0 offset:swizzle(BROADCAST, 8, 3)", |l| l / 8 * 8 + 3);
    check("gfx942", "v_readlane_b32 s8, v2, 9; v_writelane_b32 v1, s8, 2", |l| {
        if l == 2 { 36 } else { OLD }
    });
    check("gfx950", "v_permlane32_swap_b32 v1, v0", |l| if l < 32 { OLD } else { l - 32 });
    check("gfx950", "v_permlane16_swap_b32 v0, v1", |l| if l & 16 == 0 { l + 16 } else { OLD });
}
