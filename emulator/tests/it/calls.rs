//! Calls, constant data and relative indexing in machine code.

use crate::kernel::check;

/// Leaves the address of `label` in `s[8:9]`, as compilers compute it.
fn address_of(label: &str) -> String {
    format!(
        "s_getpc_b64 s[8:9]; s_add_u32 s8, s8, {label}@rel32@lo+4; s_addc_u32 s9, s9, {label}@rel32@hi+12"
    )
}

/// `body` as a function of its own.
fn function(name: &str, body: &str) -> String {
    format!(".pushsection .text.{name},\"ax\"; .type {name},@function; {name}: {body}; .popsection")
}

#[test]
fn a_function_is_called_and_may_end_in_a_call() {
    let triple = function("triple", "v_mul_u32_u24 v1, 3, v1; s_setpc_b64 s[30:31]");
    let first = format!("v_add_u32 v1, 1, v0; {}; s_setpc_b64 s[8:9]", address_of("triple"));
    let call =
        format!("{}; s_swappc_b64 s[30:31], s[8:9]; v_add_u32 v1, 5, v1", address_of("first"));
    check("gfx900", &format!("{triple}; {}; {call}", function("first", &first)), |l| {
        3 * (l + 1) + 5
    });
    let near = "s_call_b64 s[8:9], 1f; s_branch 2f; 1: v_mov_b32 v1, v0; s_setpc_b64 s[8:9]; 2:";
    check("gfx900", near, |l| l);
}

#[test]
fn recursion_keeps_a_frame_for_each_call() {
    // v1 = s10! * lane. A frame holds the low half of the return address, and the factor.
    for (target, store, load, frame) in [
        (
            "gfx900",
            "buffer_store_dwordx2 v[4:5], off, s[12:15], s32",
            "buffer_load_dwordx2 v[4:5], off, s[12:15], s32",
            8 * 64,
        ),
        (
            "gfx942",
            "scratch_store_dwordx2 off, v[4:5], s32",
            "scratch_load_dwordx2 v[4:5], off, s32",
            8,
        ),
    ] {
        let call = format!("{}; s_swappc_b64 s[30:31], s[8:9]", address_of("factorial"));
        let body = format!(
            "v_mov_b32 v1, v0; s_cmp_eq_u32 s10, 0; s_cbranch_scc1 1f
            v_mov_b32 v4, s30; v_mov_b32 v5, s10; {store}; s_add_u32 s32, s32, {frame}
            s_sub_u32 s10, s10, 1; {call}; s_sub_u32 s32, s32, {frame}; {load}; s_waitcnt 0
            v_mul_lo_u32 v1, v1, v5; v_readfirstlane_b32 s30, v4; 1: s_setpc_b64 s[30:31]"
        );
        let code =
            format!("{}; s_mov_b32 s32, 0; s_mov_b32 s10, 8; {call}", function("factorial", &body));
        check(target, &code, |l| 40320 * l);
    }
}

#[test]
fn a_program_has_constants_and_variables() {
    let table = ".pushsection .rodata; table: .long 2, 3, 5, 7; .popsection";
    let lookup = format!(
        "{table}; {}; v_and_b32 v3, 12, v2; global_load_dword v1, v3, s[8:9]",
        address_of("table")
    );
    check("gfx942", &lookup, |l| [2, 3, 5, 7][l as usize % 4]);
    // Each run starts from the initial value.
    let counter = format!(
        ".pushsection .data; counter: .long 100; .popsection; {}
        global_atomic_add v3, v0, s[8:9]; global_load_dword v1, v3, s[8:9]",
        address_of("counter")
    );
    check("gfx942", &counter, |_| 100 + 63 * 64 / 2);
}

#[test]
fn registers_are_chosen_at_run_time() {
    check("gfx803", "s_mov_b32 m0, 2; v_movrels_b32 v1, v0", |l| 4 * l);
    check("gfx803", "s_mov_b32 m0, 1; v_movreld_b32 v0, 9", |_| 9);
    check("gfx900", "s_mov_b32 m0, 2; s_movrels_b32 s8, s4; v_mov_b32 v1, s8", |_| 128);
}
