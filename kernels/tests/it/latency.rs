//! A fold that frees registers and gains a wave shows as fewer cycles, where latency is the bound.

use std::fmt::Write;

use wavefold_cost::{Footprint, Profile, Statistics};
use wavefold_emulator::{Launch, RunOptions};
use wavefold_isa::Target;
use wavefold_program::{Program, mir};

const KEYS: usize = 24;

/// Follows a chain of loads while copies of `KEYS` scalars wait in VGPRs for their turn.
fn chase() -> Program {
    let (mut copies, mut uses) = (String::new(), String::new());
    for key in 0..KEYS {
        let [scalar, copy, sum] = [100, 200, 300].map(|first| first + key);
        let offset = 4 * key;
        writeln!(copies, "    %{scalar}:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %1, {offset}, 0")
            .unwrap();
        writeln!(copies, "    %{copy}:vgpr_32 = COPY %{scalar}").unwrap();
        let so_far = if key == 0 { 5 } else { sum - 1 };
        writeln!(uses, "    %{sum}:vgpr_32 = V_XOR_B32_e64 %{copy}, %{so_far}, implicit $exec")
            .unwrap();
    }
    let last = 300 + KEYS - 1;
    let text = format!(
        "--- |
  define amdgpu_kernel void @chase(ptr addrspace(1) %next) {{ ret void }}
...
---
name: chase
tracksRegLiveness: true
machineFunctionInfo:
  isEntryFunction: true
  argumentInfo:
    kernargSegmentPtr: {{ reg: '$sgpr4_sgpr5' }}
    workGroupIDX: {{ reg: '$sgpr6' }}
body: |
  bb.0:
    liveins: $sgpr4_sgpr5
    %0:sgpr_64 = COPY $sgpr4_sgpr5
    %1:sreg_64_xexec = S_LOAD_DWORDX2_IMM %0, 0, 0
    %2:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    %3:sreg_32 = S_MOV_B32 0
{copies}
  bb.1:
    %4:vgpr_32 = PHI %2, %bb.0, %5, %bb.1
    %6:sreg_32 = PHI %3, %bb.0, %7, %bb.1
    %5:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %1, %4, 0, 0, implicit $exec
    %7:sreg_32 = S_ADD_I32 %6, 1, implicit-def dead $scc
    S_CMP_LT_U32 %7, 200, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc

  bb.2:
{uses}
    GLOBAL_STORE_DWORD_SADDR %2, %{last}, %1, 0, 0, implicit $exec
    S_ENDPGM 0
...
"
    );
    mir::read(&text, Some(Target::Gfx900)).unwrap()
}

fn footprint(program: &Program) -> Footprint {
    Statistics::of(&program.functions[0], program.target).footprint
}

/// 360 waves make whole rounds both of 36 and of 40 at a time.
fn profile(program: &Program, footprint: Footprint) -> Profile {
    let mut next = [0u32; KEYS];
    let mut launch = Launch::new([360, 1, 1], [64, 1, 1]).buffer(&mut next);
    Profile::of(program, &program.functions[0], footprint, &mut launch, &RunOptions::default())
        .unwrap()
}

#[test]
fn a_fold_that_gains_a_wave_saves_cycles() {
    let unfolded = chase();
    let mut options = wavefold_optimizer::Options::default();
    options.check = None;
    let folded = wavefold_optimizer::optimize(&unfolded, &options).unwrap().program;
    let before = profile(&unfolded, footprint(&unfolded));
    let after = profile(&folded, footprint(&folded));
    assert_eq!((before.occupancy.waves, after.occupancy.waves), (9, 10));
    let ratio = |profile: &Profile| profile.cycles as f64 / before.cycles as f64;
    assert!((0.88..0.92).contains(&ratio(&after)), "{}", ratio(&after));

    // The gain comes from the wave, not from the instructions that went.
    let same_waves = profile(&folded, footprint(&unfolded));
    assert!(ratio(&same_waves) > 0.98, "{}", ratio(&same_waves));
}
