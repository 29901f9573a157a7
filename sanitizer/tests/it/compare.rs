//! What a change adds.

use wavefold_isa::Target::{Gfx900, Gfx942};
use wavefold_program::{Program, mir};
use wavefold_sanitizer::{Inserted, added_hazards, lint};

use crate::{assemble, names};

const NOTHING: Inserted = Inserted { waits: false, wait_states: false };

fn added(before: &Program, after: &Program, inserted: Inserted) -> Vec<&'static str> {
    names(&added_hazards((before, &before.functions[0]), (after, &after.functions[0]), inserted))
}

#[test]
fn a_lost_wait_counts_even_where_lint_cannot_tell_that_it_is_needed() {
    let (store, flag) =
        ("global_store_dword v0, v1, s[0:1]", "global_store_dword v0, v1, s[2:3] sc1");
    for (code, rule) in [
        ("ds_read_b32 v1, v0; @; s_barrier".to_owned(), "barrier"),
        ("global_load_lds_dword v0, s[0:1]; @; s_barrier".into(), "barrier"),
        (format!("{store}; buffer_wbl2 sc1; @; {flag}"), "fence"),
        (format!("buffer_wbl2 sc1; @; {flag}"), "write-back"),
        ("global_load_dword v1, v0, s[0:1] sc1; @; buffer_inv sc1".into(), "fence"),
        ("@; v_mov_b32 v0, 0; s_setpc_b64 s[30:31]".into(), "entry"),
    ] {
        let [with, without] =
            ["s_waitcnt 0", ""].map(|it| assemble(&code.replace('@', it), Gfx942));
        assert!(lint(&without).is_empty(), "{code}");
        assert_eq!(added(&with, &without, NOTHING), [rule], "{code}");
        assert_eq!(added(&without, &with, NOTHING), [""; 0], "{code}");
        assert_eq!(added(&without, &without, NOTHING), [""; 0], "{code}");
    }
}

#[test]
fn a_wait_for_a_register_may_move_past_a_store() {
    let code = "global_load_dword v2, v0, s[0:1]; s_nop 0; global_store_dword v0, v1, s[0:1]; <
        global_store_dword v0, v1, s[2:3]; >; v_mov_b32 v3, v2";
    let [early, late] = [('<', '>'), ('>', '<')].map(|(here, not)| {
        assemble(&code.replace(here, "s_waitcnt 0").replace(not, "s_nop 0"), Gfx942)
    });
    assert_eq!(added(&early, &late, NOTHING), [""; 0]);
}

#[test]
fn a_wait_that_only_happens_to_drain_stores_may_go() {
    let store = "global_store_dword v0, v2, s[0:1]";
    for between in ["@", "@; v_mov_b32 v3, v2"] {
        let code =
            format!("global_load_dword v2, v0, s[0:1]; s_waitcnt 0; {store}; {between}; {store}");
        let [with, without] =
            ["s_waitcnt vmcnt(0)", ""].map(|it| assemble(&code.replace('@', it), Gfx942));
        assert_eq!(added(&with, &without, NOTHING), [""; 0], "{code}");
    }
}

#[test]
fn mir_is_held_to_waits_once_it_has_them() {
    let load = "$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec";
    let read = |text: String| mir::read(&text, Some(Gfx900)).unwrap();
    let without = read(format!("{load}\n$vgpr0 = V_MOV_B32_e32 $vgpr2, implicit $exec"));
    let with = read(format!("{load}\nS_WAITCNT 0\n$vgpr0 = V_MOV_B32_e32 $vgpr2, implicit $exec"));
    let unused = read(format!("{load}\n$vgpr0 = V_MOV_B32_e32 0, implicit $exec"));
    assert_eq!(added(&with, &without, NOTHING), ["load-read"]);
    assert_eq!(added(&unused, &without, NOTHING), [""; 0]);
    assert_eq!(added(&without, &without, Inserted { waits: true, ..NOTHING }), ["load-read"]);
}
