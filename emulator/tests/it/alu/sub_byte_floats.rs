//! The floats of four and six bits, against the tables of the Open Compute Project's MX standard.

use wavefold_isa::{Opcode as O, Reg};

use super::rig::Rig;

/// The magnitudes of E2M1, in the order of their codes.
const FP4: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

/// Those of E2M3 or E3M2: even steps from zero, which double with each binade but the first.
fn six_bit_magnitudes(least: f32, per_binade: usize) -> Vec<f32> {
    let step = |code: usize| least * (1 << (code / per_binade).saturating_sub(1)) as f32;
    (0..32).map(|code| (0..code).map(step).fold(0.0, |sum, step| sum + step)).collect()
}

fn bits(x: f32) -> u64 {
    x.to_bits().into()
}

fn bf16s(values: &[f32]) -> Vec<u32> {
    values.chunks(2).map(|pair| pair[0].to_bits() >> 16 | pair[1].to_bits()).collect()
}

/// For values that are normal f16s, or zero.
fn f16s(values: &[f32]) -> Vec<u32> {
    let half = |x: f32| {
        x.to_bits() >> 16 & 0x8000 | (x.abs().to_bits() >> 13).saturating_sub((127 - 15) << 10)
    };
    values.chunks(2).map(|pair| half(pair[0]) | half(pair[1]) << 16).collect()
}

fn f32s(values: &[f32]) -> Vec<u32> {
    values.iter().map(|x| x.to_bits()).collect()
}

fn six_bits_each(codes: &[u32]) -> Vec<u32> {
    let bit = |at: usize| codes[at / 6] >> (at % 6) & 1;
    (0..6).map(|dword| (0..32).map(|at| bit(32 * dword + at) << at).sum()).collect()
}

/// The dwords of the result, from those of each source.
fn convert(opcode: O, sources: &[&[u32]]) -> Vec<u32> {
    let rig = Rig::new(opcode);
    let dwords = |arg: &wavefold_isa::Arg| arg.reg().into_iter().flat_map(Reg::each_dword);
    let registers = rig.inst.srcs.iter().flat_map(dwords).zip(sources.concat());
    let start = (false, registers.map(|(reg, value)| (reg, [value; 64])).collect());
    let results = rig.run_each([start].into_iter(), |wave| {
        dwords(&rig.inst.dsts[0]).map(|reg| wave.lanes(reg).unwrap()[63]).collect()
    });
    results.into_iter().next().unwrap()
}

#[test]
fn fp4_rounds_to_nearest_and_saturates() {
    let rig = Rig::new(O::V_CVT_SCALEF32_PK_FP4_F32);
    let code = |x: f32| rig.value(&[bits(x * 4.0), 0, bits(-5.5)]) as usize & 0xff;
    for below in 0..7 {
        let tie = (FP4[below] + FP4[below + 1]) / 2.0;
        let got = [tie.next_down(), tie, tie.next_up(), -FP4[below]].map(code);
        assert_eq!(got, [below, below + below % 2, below + 1, below | 8]);
    }
    assert_eq!([7.0, -1e30, f32::INFINITY, f32::NAN].map(code), [7, 15, 7, 7]);
}

#[test]
fn op_sel_picks_the_byte_of_two_fp4_values() {
    // The byte 0xd3 holds 1.5 and -3.
    let (pair, two) = ([3.0, -6.0], bits(2.0));
    let (singles, halves, bfloats) =
        (bits(-6.0) << 32 | bits(3.0), u64::from(f16s(&pair)[0]), u64::from(bf16s(&pair)[0]));
    let cases = [
        (O::V_CVT_SCALEF32_PK_F32_FP4, 1, vec![0xd300, two], singles),
        (O::V_CVT_SCALEF32_PK_F16_FP4, 2, vec![0xd3_0000, two], halves),
        (O::V_CVT_SCALEF32_PK_BF16_FP4, 3, vec![0xd300_0000, two], bfloats),
        (O::V_CVT_SCALEF32_PK_FP4_F32, 4, vec![bits(3.0), bits(-6.0), two], 0xffff_d3ff),
        (O::V_CVT_SCALEF32_PK_FP4_F16, 8, vec![halves, two, 0x1122_3344], 0x11d3_3344),
        (O::V_CVT_SCALEF32_PK_FP4_BF16, 12, vec![bfloats, two, 0x1122_3344], 0xd322_3344),
        (O::V_CVT_SCALEF32_SR_PK_FP4_F32, 0, vec![singles, !0 >> 32, two], 0xffff_ffd3),
        (O::V_CVT_SCALEF32_SR_PK_FP4_F16, 4, vec![halves, 0, two], 0xffff_d3ff),
        (O::V_CVT_SCALEF32_SR_PK_FP4_BF16, 8, vec![bfloats, 0, two], 0xffd3_ffff),
    ];
    for (opcode, op_sel, sources, wanted) in cases {
        assert_eq!(Rig::new(opcode).with_op_sel(op_sel).value(&sources), wanted, "{opcode}");
    }
}

#[test]
fn thirty_two_values_go_to_six_bits_and_back() {
    let (fp6, bf6) = (six_bit_magnitudes(0.125, 8), six_bit_magnitudes(0.0625, 4));
    assert_eq!((fp6[31], bf6[31]), (7.5, 28.0));
    let codes: Vec<u32> = (0..32).map(|at| at * 11 % 32 + at % 3 / 2 * 32).collect();
    let (packed, scale) = (six_bits_each(&codes), [4f32.to_bits()]);
    for (name, magnitudes) in [("FP6", fp6), ("BF6", bf6)] {
        let value =
            |&code: &u32| magnitudes[code as usize % 32] * if code < 32 { 4.0 } else { -4.0 };
        let values: Vec<f32> = codes.iter().map(value).collect();
        let named = |name: String| {
            let name = format!("V_CVT_SCALEF32_{name}");
            O::all(wavefold_isa::Target::Gfx950).find(|opcode| opcode.name() == name).unwrap()
        };
        for (wide, dwords) in
            [("F32", f32s(&values)), ("F16", f16s(&values)), ("BF16", bf16s(&values))]
        {
            assert_eq!(convert(named(format!("PK32_{wide}_{name}")), &[&packed, &scale]), dwords);
            let stochastic = named(format!("SR_PK32_{name}_{wide}"));
            assert_eq!(convert(stochastic, &[&dwords, &[0x1234_5678], &scale]), packed);
            let nearest = if wide == "F32" {
                let [even, odd] = [0, 1].map(|first| dwords.iter().skip(first).step_by(2).copied());
                let (even, odd): (Vec<u32>, Vec<u32>) = (even.collect(), odd.collect());
                convert(named(format!("2XPK16_{name}_F32")), &[&even, &odd, &scale])
            } else {
                convert(named(format!("PK32_{name}_{wide}")), &[&dwords, &scale])
            };
            assert_eq!(nearest, packed, "{name} from {wide}");
        }
    }
}

#[test]
fn each_value_is_rounded_with_the_next_random_number() {
    // Halfway between two codes, the top bit decides. Until it is fed back, the seed is shifted.
    let seed = 0x6b31_0000u32;
    let sources: [&[u32]; 3] = [&[1.0625f32.to_bits(); 32], &[seed], &[1f32.to_bits()]];
    let codes: Vec<u32> = (0..32).map(|at| 8 + (seed << at >> 31)).collect();
    assert_eq!(
        convert(O::V_CVT_SCALEF32_SR_PK32_FP6_F32, &sources)[..4],
        six_bits_each(&codes)[..4]
    );
    let halfway = bits(1.25) << 32 | bits(1.25);
    let pair = Rig::new(O::V_CVT_SCALEF32_SR_PK_FP4_F32).value(&[halfway, seed.into(), bits(1.0)]);
    assert_eq!(pair & 0xff, 0x32);
}
