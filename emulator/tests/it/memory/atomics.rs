//! What each atomic leaves in memory and returns.

use super::kinds::{KINDS, Kind, Space};
use crate::kernel::{Kernel, State, check_uniform, lanes};

/// The new contents, from the old ones and the two operands. All are sign-extended.
type Update = fn(i64, i64, i64) -> i64;

/// The name outside LDS, and the name in it without the width.
const INTEGER_ATOMICS: [(&str, &str, Update); 16] = [
    ("swap", "wrxchg_rtn_b", |_, a, _| a),
    ("add", "add_rtn_u", |old, a, _| old.wrapping_add(a)),
    ("sub", "sub_rtn_u", |old, a, _| old.wrapping_sub(a)),
    ("smin", "min_rtn_i", |old, a, _| old.min(a)),
    ("smax", "max_rtn_i", |old, a, _| old.max(a)),
    ("umin", "min_rtn_u", |old, a, _| (old as u64).min(a as u64) as i64),
    ("umax", "max_rtn_u", |old, a, _| (old as u64).max(a as u64) as i64),
    ("and", "and_rtn_b", |old, a, _| old & a),
    ("or", "or_rtn_b", |old, a, _| old | a),
    ("xor", "xor_rtn_b", |old, a, _| old ^ a),
    ("inc", "inc_rtn_u", |old, a, _| if old as u64 >= a as u64 { 0 } else { old.wrapping_add(1) }),
    (
        "dec",
        "dec_rtn_u",
        |old, a, _| if old == 0 || old as u64 > a as u64 { a } else { old.wrapping_sub(1) },
    ),
    ("cmpswap", "", |old, new, expected| if old == expected { new } else { old }),
    ("", "cmpst_rtn_b", |old, expected, new| if old == expected { new } else { old }),
    ("", "rsub_rtn_u", |old, a, _| a.wrapping_sub(old)),
    ("", "mskor_rtn_b", |old, mask, bits| old & !mask | bits),
];

/// The instruction, whose operands are from `v4` on, and the first register of its result.
fn instruction(kind: &Kind, name: &str, dwords: usize) -> (String, usize) {
    let tuple = |first: usize, count: usize| format!("v[{first}:{}]", first + count * dwords - 1);
    let operands = if name.contains("cmp") || name.contains("mskor") { 2 } else { 1 };
    let (result, data) = (tuple(8, 1), tuple(4, operands));
    let x2 = if dwords == 2 { "_x2" } else { "" };
    let returns = if kind.target >= "gfx942" { " sc0" } else { " glc" };
    match kind.family {
        "ds" => {
            let data = [tuple(4, 1), tuple(4 + dwords, 1)][..operands].join(", ");
            (kind.store(&format!("{name}{} {result},", 32 * dwords), &data), 8)
        }
        "buffer" => (kind.store(&format!("atomic_{name}{x2}"), &data) + returns, 4),
        _ => (kind.store(&format!("atomic_{name}{x2} {result},"), &data) + returns, 8),
    }
}

fn compare(kind: &Kind, name: &str, dwords: usize, update: Update) {
    let (instruction, result) = instruction(kind, name, dwords);
    let (bytes, least) = (4 * dwords, -1i64 << (32 * dwords - 1));
    let edges = [0, 1, 7, -1, -2, least, !least, least / 3];
    let values = |lane: usize| [edges[lane % 8], edges[lane / 8], edges[lane * 3 / 4 % 8]];
    let mut start = State::default();
    (start.v[2], start.v[3]) = (lanes(|lane| 8 * lane), lanes(|lane| u32::from(lane != 13)));
    for (lane, [old, first, second]) in (0..64).map(values).enumerate() {
        start.data[8 * lane..][..bytes].copy_from_slice(&old.to_le_bytes()[..bytes]);
        for part in 0..dwords {
            start.v[4 + part][lane] = (first >> (32 * part)) as u32;
            start.v[4 + dwords + part][lane] = (second >> (32 * part)) as u32;
        }
    }
    let mut wanted = start.clone();
    for lane in (0..64).filter(|&lane| lane != 13) {
        let [old, first, second] = values(lane);
        let new = update(old, first, second).to_le_bytes();
        wanted.data[8 * lane..][..bytes].copy_from_slice(&new[..bytes]);
        (0..dwords).for_each(|part| wanted.v[result + part][lane] = (old >> (32 * part)) as u32);
    }
    let got = kind.kernel(&instruction).result(&start);
    assert_eq!((&got.v[..12], got.data), (&wanted.v[..12], wanted.data), "{instruction}");
}

#[test]
fn integer_atomics_on_edge_values() {
    for kind in KINDS.iter().filter(|kind| kind.space != Space::Stack) {
        for (usual, in_lds, update) in INTEGER_ATOMICS {
            let name = if kind.family == "ds" { in_lds } else { usual };
            if !name.is_empty() {
                (1..=2).for_each(|dwords| compare(kind, name, dwords, update));
            }
        }
    }
}

#[test]
fn lanes_at_one_address_take_turns() {
    for kind in KINDS.iter().filter(|kind| kind.space != Space::Stack) {
        let name = if kind.family == "ds" { "add_rtn_u" } else { "add" };
        let (instruction, result) = instruction(kind, name, 1);
        let mut start = State::default();
        (start.v[2], start.v[3], start.v[4]) = ([0; 64], [1; 64], [3; 64]);
        start.data.fill(0);
        let mut got = kind.kernel(&instruction).result(&start);
        got.v[result].sort_unstable();
        assert_eq!((got.v[result], got.data[0]), (lanes(|turn| 3 * turn), 192), "{instruction}");
    }
}

#[test]
fn work_groups_on_several_threads_lose_no_update() {
    let add = "v_mov_b32 v3, 0; v_mov_b32 v4, 1; global_atomic_add v3, v4, s[2:3]
        s_mov_b32 s8, 1; s_atomic_add s8, s[2:3], 0; s_endpgm";
    let kernel = Kernel { grid: 2000, block: 128, ..Kernel::new("gfx900", add) };
    let got = kernel.result(&State { data: vec![0; 4], ..State::default() });
    assert_eq!(got.data, (2000u32 * 130).to_le_bytes());
}

#[test]
fn float_atomics_in_global_memory() {
    let update = |held: u64, operation: &str, data: u64| {
        let set = |first: u32, value: u64| {
            format!(
                "v_mov_b32 v{first}, {}; v_mov_b32 v{}, {}",
                value as u32,
                first + 1,
                value >> 32
            )
        };
        let (is_wide, held, data) = (operation.ends_with("f64"), set(4, held), set(6, data));
        format!(
            "{held}; {data}; v_lshlrev_b32 v3, 3, v0; global_store_dwordx2 v3, v[4:5], s[2:3]
            global_atomic_{operation} v3, {}, s[2:3]; global_load_dword v1, v3, s[2:3] offset:{}",
            if is_wide { "v[6:7]" } else { "v6" },
            4 * u32::from(is_wide),
        )
    };
    let (single, double) = (|x: f32| u64::from(x.to_bits()), f64::to_bits);
    let top = |x: f64| (x.to_bits() >> 32) as u32;
    check_uniform(
        "gfx942",
        &[
            (&update(single(1.5), "add_f32", single(-4.0)), (-2.5f32).to_bits()),
            (&update(1, "add_f32", 2), 3),
            (&update(0x7f80_0001, "add_f32", 0x7fc0_0002), 0x7fc0_0001),
            (&update(0x3c00_4000, "pk_add_f16", 0x4000_c400), 0x4200_c000),
            (&update(0x3f80_4000, "pk_add_bf16", 0x4000_c080), 0x4040_c000),
            (&update(double(1.5), "add_f64", double(-4.0)), top(-2.5)),
            (&update(double(-1.5), "min_f64", double(-4.0)), top(-4.0)),
            (&update(double(-1.5), "max_f64", double(-4.0)), top(-1.5)),
        ],
    );
    check_uniform("gfx90a", &[(&update(1, "add_f32", 2), 0)]);
}

#[test]
fn lds_stores_and_float_atomics() {
    let flushing = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 4), 0";
    // Each lane has eight bytes at v3 that hold `held`, and `data` in v[6:7].
    let update = |held: u32, instruction: &str, data: u32| {
        format!(
            "{flushing}; v_lshlrev_b32 v3, 3, v0; v_mov_b32 v4, {held}; v_mov_b32 v5, 0
            v_mov_b32 v6, {data}; v_mov_b32 v7, 0
            ds_write_b64 v3, v[4:5]; {instruction}; ds_read_b32 v1, v3"
        )
    };
    let one = 1f32.to_bits();
    check_uniform(
        "gfx942",
        &[
            (&update(0, "ds_write2_b32 v3, v6, v7", 5), 5),
            (&update(1, "ds_add_f32 v3, v6", 1), 0),
            (&update(1, "ds_pk_add_f16 v3, v6", 0x3c00_0001), 0x3c00_0000),
            (&update(1, "ds_add_f64 v3, v[6:7]", 1), 2),
            (&update(one, "ds_max_f32 v3, v6", 0x7fc0_0000), one),
            (&update(one, "ds_max_f32 v3, v6", 0x7f80_0001), 0x7fc0_0000),
            (&update(one, "ds_min_f32 v3, v6", 1), 1),
        ],
    );
}
