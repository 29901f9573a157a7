//! What a run finds. The orderings are spelled as LLVM's AMDGPUUsage.rst gives them.

use wavefold_emulator::Launch;
use wavefold_isa::Target::{self, Gfx90a, Gfx942};
use wavefold_sanitizer::{Finding, sanitize};

use crate::{ROOMY, assemble, kernel, names};

/// Runs `body` with a buffer of zeros at `s[0:1]`, the work-group's number in `s2`, the wave's in
/// `s8`, four times the work-item's in `v1`, and zero in `v2`.
fn run(body: &str, [groups, waves]: [u32; 2], target: Target) -> Vec<Finding> {
    let code = format!(
        "s_load_dwordx2 s[0:1], s[0:1], 0; v_lshlrev_b32 v1, 2, v0; v_mov_b32 v2, 0
         v_readfirstlane_b32 s8, v0; s_lshr_b32 s8, s8, 6; s_waitcnt 0; {body}; end: s_endpgm"
    );
    let (program, mut data) = (assemble(&kernel(&code, ROOMY), target), [0u32; 1024]);
    let mut launch = Launch::new([groups, 1, 1], [64 * waves, 1, 1]).buffer(&mut data);
    sanitize(&program, &program.functions[0], &mut launch, &Default::default()).findings
}

/// The body is clean, and breaks `rule` without any one of its parts that stand in braces.
fn needs_each_part(body: &str, rule: &str, launch: [u32; 2], target: Target) {
    let pieces: Vec<_> = body.split(['{', '}']).collect();
    let whole = run(&pieces.concat(), launch, target);
    assert!(whole.is_empty(), "{body}\n{}", whole[0]);
    for left_out in (1..pieces.len()).step_by(2) {
        let rest = [&pieces[..left_out], &pieces[left_out + 1..]].concat().concat();
        let found = names(&run(&rest, launch, target));
        assert_eq!(found.first(), Some(&rule), "without {}: {body}", pieces[left_out]);
    }
}

const ONE_LANE: &str = "s_mov_b64 exec, 1";

#[test]
fn a_race_is_found_whichever_wave_runs_first() {
    for writer in 0..2 {
        let body = format!(
            "{ONE_LANE}; s_cmp_eq_u32 s8, {writer}; s_cbranch_scc0 1f; ds_write_b32 v2, v0; s_waitcnt 0
             1: {{s_barrier}}; ds_read_b32 v3, v2"
        );
        needs_each_part(&body, "race", [1, 2], Gfx942);
    }
    let found =
        run("ds_write_b32 v1, v0; v_xor_b32 v1, 260, v1; ds_read_b32 v3, v1", [1, 2], Gfx942);
    let items = found[0].places.iter().filter_map(|it| it.work_item).map(|it| (it.wave, it.lane));
    assert_eq!(Vec::from_iter(items), [(0, 1), (1, 0)]);
}

#[test]
fn a_barrier_orders_only_what_has_been_waited_for() {
    let swap = "v_xor_b32 v1, 256, v1";
    let read = format!(
        "ds_read_b32 v3, v1; {{s_waitcnt lgkmcnt(0)}}; s_barrier; {swap}; ds_write_b32 v1, v0"
    );
    needs_each_part(&read, "barrier", [1, 2], Gfx942);
    let load = "s_lshl_b32 m0, s8, 8; global_load_lds_dword v1, s[0:1]; {s_waitcnt vmcnt(0)}";
    needs_each_part(
        &format!("{load}; s_barrier; {swap}; ds_read_b32 v3, v1"),
        "barrier",
        [1, 2],
        Gfx942,
    );
    needs_each_part(&format!("{load}; ds_read_b32 v3, v1"), "load-to-lds", [1, 2], Gfx942);
}

#[test]
fn other_bytes_equal_values_and_atomics_are_no_race() {
    for body in [
        "v_mov_b32 v3, s8; ds_write_b8 v3, v3",
        "global_store_dword v2, v2, s[0:1]",
        "global_atomic_add v2, v0, s[0:1]",
        "global_load_dword v5, v2, s[0:1]; s_waitcnt 0; v_mov_b32 v4, 1
         global_atomic_cmpswap v3, v2, v[4:5], s[0:1] sc0",
    ] {
        assert_eq!(names(&run(body, [2, 4], Gfx942)), [""; 0], "{body}");
    }
    assert_eq!(names(&run("global_store_dword v2, v0, s[0:1]", [1, 1], Gfx942)), ["race"]);
    let cleared = "s_cmp_eq_u32 s8, 0; s_cbranch_scc0 1f; ds_write_b32 v2, v2; s_waitcnt 0
        1: {s_barrier}; ds_add_u32 v2, v0";
    needs_each_part(cleared, "race", [1, 2], Gfx942);
}

/// Adds one to the second dword, under a lock in the first.
fn locked(returns: &str, acquire: &str, release: &str) -> String {
    format!(
        "{ONE_LANE}; v_mov_b32 v4, 1; v_mov_b32 v5, 0
         1: global_atomic_cmpswap v3, v2, v[4:5], s[0:1] {returns}; s_waitcnt 0
         v_cmp_ne_u32 vcc, 0, v3; s_cbranch_vccnz 1b; {acquire}
         global_load_dword v3, v2, s[0:1] offset:4; s_waitcnt 0; v_add_u32 v3, 1, v3
         global_store_dword v2, v3, s[0:1] offset:4; {release}"
    )
}

#[test]
fn a_lock_between_work_groups_needs_its_fences() {
    let release = "{buffer_wbl2 sc1}; s_waitcnt 0; global_store_dword v2, v2, s[0:1] sc1";
    needs_each_part(&locked("sc0", "{buffer_inv sc1}", release), "race", [3, 2], Gfx942);
    let release = "{s_waitcnt 0}; global_store_dword v2, v2, s[0:1]";
    needs_each_part(&locked("glc", "{buffer_wbinvl1_vol}", release), "race", [3, 2], Gfx90a);
    let within_a_group = locked("sc0", "", "global_store_dword v2, v2, s[0:1] sc0");
    needs_each_part(&within_a_group, "race", [1, 4], Gfx942);
}

#[test]
fn a_flag_that_is_polled_orders_what_came_before_it() {
    for first in 0..2 {
        let body = format!(
            "{ONE_LANE}; s_cmp_eq_u32 s2, {first}; s_cbranch_scc0 1f; v_mov_b32 v4, 1
             global_store_dword v2, v4, s[0:1] offset:4; s_waitcnt 0; global_store_dword v2, v4, s[0:1]
             s_endpgm
             1: global_load_dword v3, v2, s[0:1] glc; s_waitcnt 0; v_cmp_eq_u32 vcc, 0, v3
             s_cbranch_vccnz 1b; {{buffer_wbinvl1_vol}}; global_load_dword v3, v2, s[0:1] offset:4"
        );
        needs_each_part(&body, "race", [2, 1], Gfx90a);
    }
    let in_lds =
        "ds_write_b32 v2, v2; s_waitcnt 0; s_barrier; s_cmp_eq_u32 s8, 0; s_cbranch_scc0 1f
        v_mov_b32 v4, 1; ds_write_b32 v2, v4 offset:4; s_waitcnt 0; ds_write_b32 v2, v4; s_endpgm
        1: {ds_read_b32 v3, v2; s_waitcnt 0; v_cmp_eq_u32 vcc, 0, v3; s_cbranch_vccnz 1b}
        ds_read_b32 v3, v2 offset:4";
    needs_each_part(in_lds, "race", [1, 2], Gfx942);
}

#[test]
fn an_uninitialised_value_is_traced_from_its_first_read() {
    let store = "v_add_u32 v4, 1, v3; global_store_dword v1, v4, s[0:1]";
    let lds = format!("{{ds_write_b32 v1, v0}}; ds_read_b32 v3, v1; s_waitcnt 0; {store}");
    needs_each_part(&lds, "uninitialised-result", [1, 1], Gfx942);
    let found = run(&format!("ds_read_b32 v3, v1; s_waitcnt 0; {store}"), [1, 1], Gfx942);
    let opcodes = found[0].places.iter().filter_map(|it| it.instruction.split(' ').next());
    assert_eq!(Vec::from_iter(opcodes), ["ds_read_b32", "global_store_dword"]);

    let branch = "{s_mov_b32 s9, 0}; s_cmp_eq_u32 s9, 0; s_cbranch_scc0 end";
    needs_each_part(branch, "uninitialised-branch", [1, 1], Gfx942);
    let address = "{v_mov_b32 v9, 0}; v_and_b32 v9, 4, v9; ds_write_b32 v9, v2";
    needs_each_part(address, "uninitialised-address", [1, 1], Gfx942);
}

#[test]
fn lds_has_bounds() {
    needs_each_part(
        "v_mov_b32 v3, 1024; {v_mov_b32 v3, 1020}; ds_write_b32 v3, v2",
        "bounds",
        [1, 1],
        Gfx942,
    );
}
