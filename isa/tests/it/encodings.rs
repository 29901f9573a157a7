//! Machine code, against what llvm-mc said of it.

use std::collections::HashMap;

use wavefold_isa::{DecodeErrorKind, Forms, Opcode, Target, decode, reassembles};

use crate::support::{SAMPLES, bytes, encoded, parsed};

#[test]
fn samples_assemble_and_disassemble() {
    for sample in SAMPLES.iter() {
        let (target, text) = (sample.target, sample.text);
        let inst = parsed(text, target);
        assert_eq!(encoded(&inst, target).as_ref(), Some(&sample.code), "{text} on {target}");
        assert_eq!(inst.size(target) as usize, sample.code.len(), "{text}");
        assert_eq!(decode(&sample.code, target), Ok((inst.clone(), sample.code.len())), "{text}");
        assert_eq!(parsed(&inst.display(target).to_string(), target), inst, "{text} on {target}");
    }
}

#[test]
fn samples_cover_the_table() {
    let mut seen: HashMap<(Target, Opcode), Forms> = HashMap::new();
    for sample in SAMPLES.iter() {
        let (inst, _) = decode(&sample.code, sample.target).unwrap();
        *seen.entry((sample.target, inst.opcode)).or_default() |= inst.form.into();
    }
    let listed =
        Target::ALL.iter().flat_map(|&target| Opcode::all(target).map(move |op| (target, op)));
    let missing: Vec<_> = listed.filter(|key| seen.get(key) != Some(&key.1.forms(key.0))).collect();
    assert_eq!(missing, []);
}

#[test]
fn graphics_instructions_are_refused_by_name_and_skipped_whole() {
    let cases = [
        ("000f00f000000000", "image_load"),
        ("000008e800000080", "tbuffer_load_format_x"),
        ("0f0000c400010203", "exp"),
        ("010000d4", "v_interp_p1_f32"),
        ("000074d200020200", "v_interp_p1ll_f16"),
    ];
    for (code, name) in cases {
        let error = decode(&bytes(code), Target::Gfx900).unwrap_err();
        assert_eq!((error.kind, error.length), (DecodeErrorKind::Graphics(name), code.len() / 2));
    }
}

#[test]
fn errors_say_why_and_how_far_to_skip() {
    let cases = [
        ("ff0080be01", Target::Gfx900, "the code ends in the middle of an instruction", 5),
        ("000000fc", Target::Gfx900, "this is not an instruction of gfx900", 4),
        ("00408fd301050218", Target::Gfx803, "this is not an instruction of gfx803", 8),
        ("d10080be", Target::Gfx900, "S_MOV_B32 has a reserved value in one of its fields", 4),
        ("000013d101050220", Target::Gfx900, "in V_AND_B32, src0 does not take neg here", 8),
    ];
    for (code, target, message, length) in cases {
        let error = decode(&bytes(code), target).unwrap_err();
        assert_eq!((error.to_string().as_str(), error.length), (message, length));
    }
}

#[test]
fn ignored_bits_decode_but_do_not_reassemble() {
    // `v_pk_add_f16 v0, v1, v2`, with and without `op_sel_hi` for the source that it lacks.
    let (usual, other) = (bytes("00408fd301050218"), bytes("00008fd301050218"));
    let (inst, _) = decode(&other, Target::Gfx900).unwrap();
    assert!(reassembles(&inst, &usual, Target::Gfx900));
    assert!(!reassembles(&inst, &other, Target::Gfx900));
}

/// From the CDNA4 manual: V_MOV_B32, V_MAD_LEGACY_U16, and the section on output modifiers.
#[test]
fn bits_that_llvm_never_sets_mean_what_the_manual_says() {
    let text = |code| {
        decode(&bytes(code), Target::Gfx942).map(|(inst, _)| {
            assert!(
                inst.is_legal(Target::Gfx942) && !reassembles(&inst, &bytes(code), Target::Gfx942)
            );
            inst.display(Target::Gfx942).to_string()
        })
    };
    assert_eq!(text("000041d101010020").unwrap(), "v_mov_b32_e64 v0, -v1");
    assert_eq!(text("0040ebd182060502").unwrap(), "v_mad_u16 v0, 2, 3, 1 op_sel:[0,0,0,1]");
    assert_eq!(text("004813d101050208").unwrap(), "v_and_b32_e64 v0, v1, v2");
    assert!(text("00081fd101050200").unwrap_err().to_string().contains("op_sel"));
}

#[test]
fn the_write_back_of_a_system_fence_on_gfx90a_is_legal() {
    // From llc 22, for a store with release order.
    let code = bytes("00c0a0e000000000");
    let (inst, _) = decode(&code, Target::Gfx90a).unwrap();
    assert!(inst.is_legal(Target::Gfx90a) && !reassembles(&inst, &code, Target::Gfx90a));
}
