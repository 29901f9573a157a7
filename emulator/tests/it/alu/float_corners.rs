//! What the manuals and captures say of NaNs, zeros and modifiers, where IEEE 754 says nothing.

use wavefold_isa::{Opcode as O, Target};
use wavefold_program::Mode;
use wavefold_semantics::{Controls, Meaning};

use super::rig::Rig;
use crate::kernel::check_uniform;

fn bits(x: f32) -> u64 {
    x.to_bits().into()
}

#[test]
fn the_default_nan_is_negative() {
    let nan = 0x7fc0_0123;
    // The first four are examples in the CDNA4 manual.
    let cases = [
        (O::V_SQRT_F32, vec![bits(-1.0)], 0xffc0_0000),
        (O::V_LOG_F32, vec![bits(-1.0)], 0xffc0_0000),
        (O::V_COS_F32, vec![bits(f32::INFINITY)], 0xffc0_0000),
        (O::V_COS_F16, vec![0x7c00], 0xfe00),
        (O::V_DIV_FIXUP_F32, vec![nan, 0, 0], 0xffc0_0000),
        (O::V_DIV_FIXUP_F32, vec![nan, nan + 1, nan + 2], nan + 2),
        (O::V_DIV_FIXUP_F64, vec![0, 0, 0], 0xfff8 << 48),
        (O::V_ADD_F32, vec![bits(1.0), 0x7f80_0123], nan),
        (O::V_PACK_B32_F16, vec![0x7e01, 0xfc02], 0xfe02_7e01),
        (O::V_CVT_F32_BF16, vec![0x7fc1], 0x7fc1_0000),
        (O::V_CVT_PK_BF16_F32, vec![0xff80_0001, 0x7fa5_0000], 0x7fe5_ffc0),
    ];
    for (opcode, sources, wanted) in cases {
        // A rig would draw the NaN, as a check does.
        let sources = std::array::from_fn(|at| sources.get(at).copied().unwrap_or(0));
        let meaning = Meaning::of(opcode, Target::Gfx950).unwrap();
        let (value, _) = meaning.evaluate(Mode::default(), Controls::default(), sources);
        assert_eq!(value, wanted, "{opcode}");
    }
}

#[test]
fn before_gfx950_the_order_of_sources_decides_a_median_of_zeros() {
    let median =
        |target, sources: [f32; 3]| Rig::on(O::V_MED3_F32, target).value(&sources.map(bits));
    assert_eq!(median(Target::Gfx942, [-0.0, 0.0, -1.0]), bits(0.0));
    assert_eq!(median(Target::Gfx942, [0.0, -0.0, -1.0]), bits(-0.0));
    assert_eq!(median(Target::Gfx942, [-0.0, 1.0, 0.0]), bits(0.0));
    assert_eq!(median(Target::Gfx950, [-0.0, 0.0, -1.0]), bits(-0.0));
    for order in
        [[1.0, 2.0, 3.0], [2.0, 3.0, 1.0], [3.0, 1.0, 2.0], [2.0, 2.0, 1.0], [1.0, 2.0, 2.0]]
    {
        assert_eq!(median(Target::Gfx900, order), bits(2.0));
    }
}

#[test]
fn a_dot_product_is_summed_as_the_matrix_unit_does() {
    // 4096 × 4096 leaves no room for 0.75 × 1, although the addend cancels it.
    let dot = |target| {
        Rig::on(O::V_DOT2_F32_F16, target).value(&[0x3a00_6c00, 0x3c00_6c00, bits(-16_777_216.0)])
    };
    assert_eq!([dot(Target::Gfx950), dot(Target::Gfx906)], [0, bits(0.75)]);
    assert_eq!(Rig::new(O::V_DOT2_F32_BF16).value(&[0x0001, 0x3f80, 0]), 0x1_0000);
}

#[test]
fn modifiers_of_dot_products_and_conversions() {
    // As bf16, `v3` holds 1 and 2, and `v4` holds 4 and 4.
    let dot = |code: &str| {
        format!("v_mov_b32 v1, 0.5; v_mov_b32 v3, 0x40003f80; v_mov_b32 v4, 0x40804080; {code}")
    };
    check_uniform(
        "gfx950",
        &[
            (&dot("v_dot2_f32_bf16 v1, v3, v4, v1 neg_lo:[1,0,1]"), 4.5f32.to_bits()),
            (&dot("v_dot2_f32_bf16 v1, v3, v4, v1 neg_hi:[0,1,1]"), (-3.5f32).to_bits()),
            (&dot("v_dot2c_f32_bf16_dpp v1, -v3, v4 row_mirror"), 4.5f32.to_bits()),
            (&dot("v_dot2c_f32_bf16_dpp v1, v3, |v4| row_mirror"), (-3.5f32).to_bits()),
            ("v_dot2_f32_f16 v1, 0, 0, 1.0 neg_lo:[0,0,1]", (-1f32).to_bits()),
            ("v_cvt_pk_bf16_f32 v1, 2.0, -2.0 clamp", 0x3f80),
            ("v_cvt_pk_bf16_f32 v1, 0.5, 4.0 clamp", 0x3f80_3f00),
            ("v_cvt_pk_f16_f32 v1, 0.5, 4.0 clamp", 0x3c00_3800),
            // Captured on an MI350X by rocjitsu. Rounding to f32 first gives 0xe5a2.
            (
                "v_mov_b32 v3, 0x4782; v_mov_b32 v4, 0xda00; v_mov_b32 v5, 0x3e1
                v_fma_mixlo_f16 v1, v3, v4, v5 op_sel_hi:[1,1,1]",
                0xaaaa_e5a1,
            ),
        ],
    );
}
