//! Range checks, scalar memory, and the instructions with addressing of their own.

use crate::kernel::{Kernel, OLD, State, check, check_uniform, dword};

/// As measured on gfx950 for rocjitsu.
#[test]
fn a_raw_buffer_checks_each_dword_with_the_scalar_offset() {
    let pair = "buffer_load_dwordx2 v[0:1], v2, s[4:7], 16 offen";
    check("gfx942", pair, |l| if l < 27 { dword(l + 5) } else { 0 });
    let with_offset = "buffer_load_dword v1, v2, s[4:7], 0 offen offset:8";
    check("gfx803", with_offset, |l| if l < 30 { dword(l + 2) } else { 0 });
    check("gfx942", "v_bfrev_b32 v2, 1; buffer_load_dword v1, v2, s[4:7], 0 offen", |_| 0);
    check(
        "gfx942",
        "s_mov_b64 s[4:5], 0; s_mov_b32 s6, 0; buffer_load_dword v1, off, s[4:7], 0",
        |_| 0,
    );
}

#[test]
fn an_access_must_end_within_the_range() {
    for target in ["gfx803", "gfx900", "gfx950"] {
        let load = |size: u32, load: &str| {
            format!("s_mov_b32 s6, {size}; buffer_load_{load}, v2, s[4:7], 0 offen")
        };
        check(target, &load(7, "dword v1"), |l| if l < 1 { dword(l) } else { 0 });
        check(target, &load(5, "ushort v1"), |l| if l < 1 { 0x8180 } else { 0 });
        check(target, &load(5, "ubyte v1"), |l| if l < 2 { 0x80 } else { 0 });
        check(target, &load(14, "dwordx2 v[0:1]"), |l| if l < 2 { dword(l + 1) } else { 0 });
        // The scalar offset does not wrap, and a data format of 0 unbinds the buffer.
        check(target, "buffer_load_dword v1, v2, s[4:7], -4 offen offset:4", |_| 0);
        check(target, "s_mov_b32 s7, 0; buffer_load_dword v1, v2, s[4:7], 0 offen", |_| 0);
    }
    let atomic = "s_mov_b64 exec, 1; buffer_atomic_swap_x2 v[6:7], off, s[4:7], 0 offset:120
        s_mov_b32 s6, 12; buffer_atomic_swap_x2 v[6:7], off, s[4:7], 0 offset:8
        s_mov_b64 exec, -1; global_load_dword v1, v2, s[2:3]";
    check("gfx950", atomic, |l| if l / 2 == 15 { 0 } else { dword(l) });
}

/// The GCN3 manual, sections 8.1.5.1 and 8.1.5.2.
#[test]
fn gfx803_counts_bytes_unless_it_swizzles() {
    let linear = "s_or_b32 s5, s5, 8 << 16; buffer_load_dword v1, v0, s[4:7], 0 idxen";
    check("gfx803", linear, |l| if l < 16 { dword(2 * l) } else { 0 });
    let swizzled = |offset: u32| {
        format!(
            "s_or_b32 s5, s5, 0x80100000; s_mov_b32 s6, 20; s_or_b32 s7, s7, 2 << 19
            buffer_load_dword v1, v0, s[4:7], 0 idxen offset:{offset}"
        )
    };
    check(
        "gfx803",
        &swizzled(12),
        |l| if l < 20 { dword(l / 8 * 32 + 16 + l % 8 * 2 + 1) } else { 0 },
    );
    check("gfx803", &swizzled(16), |_| 0);
}

#[test]
fn a_descriptor_may_add_the_lane_to_the_index() {
    let load = |address: &str| {
        format!(
            "s_or_b32 s5, s5, 8 << 16; s_mov_b32 s7, 1 << 23; v_mov_b32 v3, 3; buffer_load_dword v1, {address}"
        )
    };
    check("gfx950", &load("off, s[4:7], 0"), |l| dword(2 * l));
    check("gfx950", &load("v3, s[4:7], 0 idxen"), |_| dword(6));
    check("gfx900", &load("v3, s[4:7], 0 idxen"), |l| dword(2 * l + 6));
}

/// The first dword of the data is `0x8382_8180`, and the second `0x8382_8280`.
#[test]
fn formatted_accesses_convert() {
    let format = |data: u32, number: u32, selects: u32| {
        format!("s_mov_b32 s7, {}", data << 15 | number << 12 | selects)
    };
    let (identity, reversed) = (0o7654, 0o4567);
    let load = |format: String, what: &str, result: u32| {
        format!(
            "{format}; buffer_load_format_{what}, off, s[4:7], 0; s_waitcnt 0; v_mov_b32 v1, v{result}"
        )
    };
    let store = |format: String, what: &str, [x, y]: [u32; 2]| {
        format!(
            "{format}; v_mov_b32 v4, {x}; v_mov_b32 v5, {y}; buffer_store_format_{what}, off, s[4:7], 0
            s_waitcnt 0; global_load_dword v1, v3, s[2:3]"
        )
    };
    let float = f32::to_bits;
    check_uniform(
        "gfx942",
        &[
            (&load(format(10, 0, identity), "xyzw v[4:7]", 5), float(129.0 / 255.0)),
            (&load(format(10, 1, identity), "x v4", 4), float(-1.0)),
            (&load(format(10, 3, reversed), "xy v[4:5]", 4), float(-125.0)),
            (&load(format(5, 5, identity), "xy v[4:5]", 5), 0xffff_8382),
            (&load(format(9, 4, identity), "xyzw v[4:7]", 7), 2),
            (&load(format(11, 7, identity), "xyz v[4:6]", 5), dword(1)),
            (&load(format(4, 7, 0o1004), "xyzw v[4:7]", 7), float(1.0)),
            (&load(format(6, 7, identity), "x v4", 4), float(1.0 / 512.0)),
            (&load(format(10, 2, identity), "d16_xy v4", 4), 0x5808_5800),
            (&load(format(10, 4, identity), "d16_hi_x v4", 4), 0x0080_0000),
            (&load(format(11, 4, identity) + "; s_mov_b32 s6, 4", "x v4", 4), 0),
            (&store(format(10, 0, identity), "xy v[4:5]", [float(0.5), float(7.0)]), 0xff80),
            (&store(format(3, 5, identity), "xy v[4:5]", [300, -3i32 as u32]), 0x8382_fd7f),
            (&store(format(5, 7, 0o45), "xy v[4:5]", [float(1.0), float(-2.0)]), 0x3c00_c000),
            (
                &store(format(6, 7, identity), "xy v[4:5]", [float(1.5), float(1e9)]),
                0x7bf << 11 | 0x3e0,
            ),
            (&store(format(11, 7, identity), "d16_xy v4", [0x3c00_4000, 0]), float(2.0)),
        ],
    );
}

#[test]
fn stores_and_atomics_out_of_range_are_dropped() {
    let then_read = |code: &str| format!("{code}; global_load_dword v1, v2, s[2:3]");
    let store = then_read("buffer_store_dword v0, v2, s[4:7], 0 offen");
    check("gfx942", &store, |l| if l < 32 { l } else { dword(l) });
    let add = then_read("buffer_atomic_add v0, v2, s[4:7], 0 offen");
    check("gfx942", &add, |l| if l < 32 { dword(l) + l } else { dword(l) });
    let straddling =
        then_read("v_mov_b32 v3, 124; buffer_store_dwordx2 v[6:7], v3, s[4:7], 0 offen");
    check("gfx942", &straddling, |l| if l == 31 { 0 } else { dword(l) });
    let returning = "buffer_atomic_add v1, v2, s[4:7], 0 offen sc0";
    check("gfx942", returning, |l| if l < 32 { dword(l) } else { 0 });
}

#[test]
fn a_structured_buffer_checks_the_index() {
    let records = "s_or_b32 s5, s5, 12 << 16; s_mov_b32 s6, 10";
    let load = format!("{records}; buffer_load_dword v1, v0, s[4:7], 0 idxen offset:4");
    check("gfx900", &load, |l| if l < 10 { dword(3 * l + 1) } else { 0 });
    let both =
        format!("{records}; v_mov_b32 v1, 8; buffer_load_dword v1, v[0:1], s[4:7], 0 idxen offen");
    check("gfx942", &both, |l| if l < 10 { dword(3 * l + 2) } else { 0 });
    // Records of two dwords, interleaved in groups of eight.
    let swizzled =
        "s_or_b32 s5, s5, 0x80080000; buffer_load_dword v1, v0, s[4:7], 0 idxen offset:4";
    check("gfx900", swizzled, |l| dword(l / 8 * 16 + 8 + l % 8));
}

#[test]
fn with_ecc_a_d16_load_zeroes_the_other_half() {
    let (low, high) =
        ("global_load_sbyte_d16 v1, v2, s[2:3]", "global_load_short_d16_hi v1, v3, s[2:3]");
    for target in ["gfx906", "gfx908:sramecc+", "gfx90a", "gfx942"] {
        check_uniform(target, &[(low, 0xff80), (high, 0x8180_0000)]);
    }
    for target in ["gfx900", "gfx906:sramecc-", "gfx90a:sramecc-:xnack+"] {
        check_uniform(target, &[(low, 0xaaaa_ff80), (high, 0x8180_bbbb)]);
    }
}

#[test]
fn scalar_loads_stores_and_atomics() {
    let from = |code: &str| format!("{code}; s_waitcnt 0; v_mov_b32 v1, s39");
    check_uniform(
        "gfx900",
        &[
            (&from("s_load_dword s39, s[2:3], 20"), dword(5)),
            (&from("s_load_dword s39, s[2:3], 23"), dword(5)),
            (&from("s_mov_b32 s6, 3; s_load_dword s39, s[2:3], s6 offset:23"), dword(5)),
            (&from("s_add_u32 s2, s2, 2; s_load_dword s39, s[2:3], 22"), dword(5)),
            (&from("s_mov_b32 s6, 2; s_scratch_load_dword s39, s[2:3], s6 offset:4"), dword(33)),
            (&from("s_load_dwordx2 s[38:39], s[2:3], s6"), dword(33)),
            (&from("s_load_dwordx4 s[36:39], s[2:3], s6 offset:-8"), dword(33)),
            (&from("s_load_dwordx8 s[32:39], s[2:3], 0"), dword(7)),
            (&from("s_load_dwordx16 s[24:39], s[2:3], 4032"), dword(1023)),
            (&from("s_buffer_load_dwordx2 s[38:39], s[4:7], 120"), dword(31)),
            (&from("s_mov_b32 s39, 1; s_buffer_load_dwordx2 s[38:39], s[4:7], 124"), 0),
            (&from("s_store_dwordx2 s[6:7], s[2:3], 8; s_load_dword s39, s[2:3], 8"), 128),
            (&from("s_mov_b32 s39, 2; s_atomic_sub s39, s[2:3], 8 glc"), dword(2)),
            (&from("s_atomic_sub s6, s[2:3], 8; s_load_dword s39, s[2:3], 8"), dword(2) - 128),
        ],
    );
}

/// Leaves dword `i` of the data buffer in dword `i` of LDS, for the first 256.
const FILL_LDS: &str = "v_lshlrev_b32 v3, 4, v0; s_mov_b32 s6, -1
    buffer_load_dwordx4 v[4:7], v3, s[4:7], 0 offen; s_waitcnt 0; ds_write_b128 v3, v[4:7]";

#[test]
fn lds_instructions_with_two_addresses() {
    let filled = |code: &str| format!("{FILL_LDS}; {code}");
    check("gfx900", &filled("ds_read2_b32 v[0:1], v2 offset0:1 offset1:9"), |l| dword(l + 9));
    check("gfx900", &filled("ds_read2_b32 v[1:2], v2 offset0:3 offset1:9"), |l| dword(l + 3));
    let over_its_address = filled("ds_read2_b32 v[2:3], v2 offset1:9; v_mov_b32 v1, v3");
    check("gfx900", &over_its_address, |l| dword(l + 9));
    check("gfx900", &filled("ds_read2st64_b32 v[0:1], v2 offset1:2"), |l| dword(l + 128));
    let wide =
        filled("v_lshlrev_b32 v3, 3, v0; ds_read2_b64 v[4:7], v3 offset1:5; v_mov_b32 v1, v7");
    check("gfx900", &wide, |l| dword(2 * l + 11));
    let write = "ds_write2st64_b32 v2, v1, v0 offset0:1 offset1:3; ds_read_b32 v1, v2 offset:768";
    check("gfx900", write, |l| l);
    let exchange = filled("ds_wrxchg2st64_rtn_b32 v[0:1], v2, v0, v0 offset1:1");
    check("gfx900", &exchange, |l| dword(l + 64));
}

#[test]
fn m0_addresses_or_limits_lds() {
    let filled = |code: &str| format!("{FILL_LDS}; s_mov_b32 m0, 40; {code}");
    check("gfx900", &filled("ds_read_addtid_b32 v1 offset:8"), |l| dword(l + 12));
    check("gfx900", &filled("ds_read_b32 v1, v2"), dword);
    check("gfx803", &filled("ds_read_b32 v1, v2"), |l| if l < 10 { dword(l) } else { 0 });
    check(
        "gfx803",
        &filled("ds_read_b32 v1, v2 offset:8"),
        |l| if l < 8 { dword(l + 2) } else { 0 },
    );
    check("gfx803", &filled("ds_read2_b32 v[0:1], v2 offset1:7"), |l| {
        if l < 3 { dword(l + 7) } else { 0 }
    });
    let twice =
        "s_mov_b64 exec, 0xf0; ds_append v3 offset:4; s_mov_b64 exec, -1; ds_consume v1 offset:4";
    check("gfx900", &filled(twice), |_| dword(11) + 4);
}

#[test]
fn loads_go_straight_to_lds() {
    let to_lds = |load: &str, read: &str| {
        format!("s_mov_b32 m0, 256; {load}; s_waitcnt 0; ds_read_b32 v1, {read}")
    };
    let checked = to_lds("buffer_load_dword v2, s[4:7], 0 offen lds", "v2 offset:256");
    check("gfx942", &checked, |l| if l < 32 { dword(l) } else { 0 });
    // The instruction's offset moves both addresses.
    let moved = to_lds("global_load_lds_dword v2, s[2:3] offset:8", "v2 offset:264");
    check("gfx942", &moved, |l| dword(l + 2));
    check("gfx942", &to_lds("global_load_lds_ubyte v2, s[2:3]", "v2 offset:256"), |_| 0x80);
    let wide = "v_lshlrev_b32 v3, 4, v0; global_load_lds_dwordx4 v2, s[2:3]";
    check("gfx950", &to_lds(wide, "v3 offset:268"), |l| dword(l + 3));
    let three = wide.replace("x4", "x3");
    check("gfx950", &to_lds(&three, "v3 offset:264"), |l| dword(l + 2));
}

#[test]
fn a_transposing_load_gives_each_lane_a_column() {
    // Each 16 lanes read a matrix of four rows and 16 columns, whose elements count up from 0.
    let count_up =
        "v_mul_u32_u24 v4, 0x40004, v0; v_add_u32 v5, 0x30002, v4; v_add_u32 v4, 0x10000, v4";
    let code = format!(
        "{count_up}; v_lshlrev_b32 v3, 3, v0; ds_write_b64 v3, v[4:5]; ds_read_b64_tr_b16 v[0:1], v3"
    );
    let element = |lane: u32, row: u32| lane / 16 * 64 + 16 * row + lane % 16;
    check("gfx950", &code, |l| element(l, 2) | element(l, 3) << 16);
    // Row `i` of 16 has 63 in column `i`, so column `i` has it in row `i`.
    let diagonal = "v_and_b32 v3, 15, v0; v_mul_u32_u24 v3, 6, v3; v_lshlrev_b64 v[4:5], v3, 63
        v_cmp_gt_u32 vcc, 60, v3; v_cndmask_b32 v4, 0, v4, vcc; v_cndmask_b32 v5, 0, v5, vcc; v_mov_b32 v6, 0
        v_lshlrev_b32 v3, 4, v0; ds_write_b96 v3, v[4:6]; ds_read_b96_tr_b6 v[8:10], v3; s_waitcnt 0; v_mov_b32 v1, v9";
    check(
        "gfx950",
        diagonal,
        |l| if l % 16 < 10 { (63u64 << (l % 16 * 6) >> 32) as u32 } else { 0 },
    );
}

#[test]
fn one_instruction_may_reach_several_memories() {
    let two_buffers = "v_cmp_lt_u32 vcc, 20, v0; v_mov_b32 v4, s1; v_mov_b32 v5, s3
        v_cndmask_b32 v3, v4, v5, vcc; global_load_dword v1, v[2:3], off";
    check("gfx900", two_buffers, |l| if l > 20 { dword(l) } else { l });
    let three_spaces = "ds_write_b32 v2, v0; scratch_store_dword off, v1, off offset:4
        s_mov_b64 s[8:9], src_shared_base; s_mov_b64 s[10:11], src_private_base; v_mov_b32 v3, s3
        s_mov_b64 exec, 0xff; v_mov_b32 v3, s9; s_mov_b64 exec, 2; v_mov_b32 v3, s11
        s_mov_b64 exec, -1; flat_load_dword v1, v[2:3]";
    check("gfx942", three_spaces, |l| match l {
        1 => OLD,
        ..8 => l,
        _ => dword(l),
    });
}

/// The CDNA3 manual, section 3.13.
#[test]
fn trap_temporaries_hold_the_ids() {
    let code =
        "s_lshl1_add_u32 s8, ttmp8, ttmp11; s_lshl_b32 s9, s8, 2; s_load_dword s8, ttmp[6:7], 4
        s_waitcnt 0; s_store_dword s8, s[2:3], s9; s_endpgm";
    let kernel = Kernel { grid: 3, block: 128, ..Kernel::new("gfx942", code) };
    let got = kernel.result(&State { data: vec![0; 24], ..State::default() });
    // The dispatch packet has the work-group's width and height there.
    assert_eq!(got.data, [128, 0, 1, 0].repeat(6));
}

#[test]
fn a_barrier_orders_the_waves_that_have_not_ended() {
    let code = "v_cmp_gt_u32 vcc, 192, v16; s_cbranch_vccnz 1f; s_endpgm
        1: v_lshlrev_b32 v3, 2, v16; ds_write_b32 v3, v16; s_waitcnt 0; s_barrier
        v_sub_u32 v4, 764, v3; ds_read_b32 v4, v4; s_waitcnt 0
        global_store_dword v3, v4, s[2:3]; s_endpgm";
    let got = Kernel { block: 256, ..Kernel::new("gfx900", code) }.result(&State::default());
    assert!(got.data.starts_with(&(0..192).rev().flat_map(u32::to_le_bytes).collect::<Vec<_>>()));
}
