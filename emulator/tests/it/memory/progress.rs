//! Work-groups that wait for each other.

use wavefold_emulator::{Cause, LowerOptions, RunError};

use crate::kernel::{Kernel, State};

/// The first dwords of the data, which start as zero, after one lane of each wave has run `code`.
fn run(
    code: &str,
    [grid, block]: [u32; 2],
    threads: usize,
    fuel: u64,
) -> Result<Vec<u32>, RunError> {
    let code = format!("s_mov_b64 exec, 1; v_mov_b32 v3, 0; v_mov_b32 v4, 1; {code}; s_endpgm");
    let kernel = Kernel { grid, block, fuel: Some(fuel), ..Kernel::new("gfx942", &code) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let start = State { data: vec![0; 8], ..State::default() };
    let end = pool.install(|| kernel.run(&start, LowerOptions::default()))?;
    Ok(bytemuck::pod_collect_to_vec(&end.data))
}

/// Waits until the first dword is at least `count`.
fn wait_for(count: &str) -> String {
    format!(
        "1: global_load_dword v5, v3, s[2:3] sc1; s_waitcnt 0; v_cmp_gt_u32 vcc, {count}, v5; s_cbranch_vccnz 1b"
    )
}

const ARRIVE: &str = "global_atomic_add v3, v4, s[2:3]";

#[test]
fn barriers_across_the_grid_end_and_keep_each_group_s_lds() {
    let code = format!(
        "v_mov_b32 v6, s16; ds_write_b32 v3, v6; {ARRIVE}; {}; s_barrier; {ARRIVE}; {}
        ds_read_b32 v6, v3; s_waitcnt 0; global_atomic_add v3, v6, s[2:3] offset:4",
        wait_for("600"),
        wait_for("1200")
    );
    for threads in [1, 3] {
        assert_eq!(run(&code, [300, 128], threads, 1 << 20).unwrap(), [1200, 299 * 300]);
    }
}

#[test]
fn the_last_work_group_may_go_first() {
    let scalar = format!(
        "s_sub_u32 s8, 49, s16; 1: s_load_dword s9, s[2:3], 0 glc; s_waitcnt 0
        s_cmp_lt_u32 s9, s8; s_cbranch_scc1 1b; {ARRIVE}"
    );
    for threads in [1, 2] {
        assert_eq!(run(&scalar, [50, 64], threads, 1 << 20).unwrap()[0], 50);
    }
}

#[test]
fn a_store_releases_a_lock_that_other_threads_try() {
    let code = "v_mov_b32 v5, 0; 1: global_atomic_cmpswap v6, v3, v[4:5], s[2:3] sc0; s_waitcnt 0
        v_cmp_ne_u32 vcc, 0, v6; s_cbranch_vccnz 1b
        global_load_dword v6, v3, s[2:3] offset:4; s_waitcnt 0; v_add_u32 v6, 1, v6
        global_store_dword v3, v6, s[2:3] offset:4; buffer_wbl2 sc1; global_store_dword v3, v3, s[2:3] sc1";
    assert_eq!(run(code, [20_000, 64], 2, 1 << 24).unwrap(), [0, 20_000]);
}

#[test]
fn a_deadlock_runs_out_of_fuel_and_a_fault_is_not_taken_for_one() {
    let cause = |code: &str, threads| match run(code, [40, 64], threads, 1 << 16) {
        Err(RunError::Fault(fault)) => fault.cause,
        other => panic!("{other:?}"),
    };
    let last_traps =
        format!("s_cmp_lg_u32 s16, 39; s_cbranch_scc1 2f; s_trap 2; 2: {}", wait_for("1"));
    for threads in [1, 2] {
        assert_eq!(cause(&wait_for("1"), threads), Cause::OutOfFuel);
        assert_eq!(cause(&last_traps, threads), Cause::Trap);
    }
}

#[test]
fn other_waves_read_lds_before_a_load_to_it_arrives() {
    // Only the first wave loads, and no barrier holds it back. Each wave adds what it read.
    let code = "v_mov_b32 v3, 1; ds_write_b32 v2, v3; s_waitcnt 0; s_barrier
        v_readfirstlane_b32 s8, v16; s_cmp_eq_u32 s8, 0; s_cbranch_scc0 later
        ds_read_b32 v1, v2; s_waitcnt 0; s_mov_b32 m0, 0
        global_load_lds_dword v2, s[2:3]; s_branch done
        later: ds_read_b32 v1, v2; s_waitcnt 0
        done: global_atomic_add v2, v1, s[2:3] offset:1024";
    let kernel = Kernel { block: 256, ..Kernel::new("gfx942", code) };
    let state = kernel.run(&State::default(), Default::default()).unwrap();
    assert_eq!(state.data[1024..1028], (crate::kernel::dword(256) + 4).to_le_bytes());
}
