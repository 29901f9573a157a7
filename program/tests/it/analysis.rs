//! The analyses, against their definitions.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavefold_isa::{BlockId, Reg, RegFile, Target, VirtualId};
use wavefold_program::analysis::{
    Cfg, DefUse, Dominators, Liveness, Location, Loops, Pressure, PressureProfile, Slot, reads,
    writes,
};
use wavefold_program::{Function, Place};

use crate::mir_support::{function, insts};

fn liveness(function: &Function) -> Liveness {
    Liveness::new(function, &Cfg::new(function), Target::Gfx900)
}

fn place(block: u32, index: u32) -> Place {
    Place { block: BlockId(block), index }
}

const LOOP: &str = "
bb.0:
  %0:vreg_128 = COPY $vgpr30_vgpr31_vgpr32_vgpr33
  %1:sreg_32 = S_MOV_B32 0
  S_CMP_EQ_U32 %1, $sgpr0, implicit-def $scc
bb.1:
  %2:sreg_32 = PHI %1, %bb.0, %3, %bb.1
  %3:sreg_32 = S_MUL_I32 %2, undef %9:sreg_32
  dead %4:vreg_64 = COPY %0.sub2_sub3
  S_CBRANCH_SCC1 %bb.1, implicit $scc
bb.2:
  S_ENDPGM 0, implicit %0.sub1, implicit $vcc
bb.3:
  S_ENDPGM 0";

#[test]
fn edges_come_from_branches_and_falling_through() {
    let cfg = Cfg::new(&function(LOOP));
    let successors =
        |block| cfg.successors(BlockId(block)).iter().map(|to| to.0).collect::<Vec<_>>();
    assert_eq!([0, 1, 2, 3].map(successors), [vec![1], vec![1, 2], vec![], vec![]]);
    assert!(!cfg.is_reachable(BlockId(3)));
    assert_eq!(Cfg::new(&function("bb.0:\nsuccessors:\nbb.1:")).successors(BlockId(0)), []);
}

#[test]
fn accesses_include_what_the_opcode_and_the_form_imply() {
    let function = function(
        "$sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
         $vgpr0 = V_FMA_F16_gfx9_e64 0, 0, 0, 0, 0, 0, 0, 0, 0, implicit $mode, implicit $exec",
    );
    let read = |index| {
        reads(insts(&function)[index], Target::Gfx900).map(|read| read.location).collect::<Vec<_>>()
    };
    let written: Vec<_> = writes(insts(&function)[0]).map(|write| write.location).collect();
    assert_eq!(read(0), [Reg::VCC.into(), Reg::EXEC.into()]);
    assert_eq!(written, [Reg::sgpr(0, 2).into(), Reg::EXEC.into(), Location::Scc]);
    assert_eq!(read(1), [Reg::vgpr(0, 1).into(), Location::Mode, Reg::EXEC.into()]);
}

#[test]
fn def_use_finds_every_mention() {
    let def_use = DefUse::new(&function(LOOP));
    let uses: Vec<_> =
        def_use.uses(VirtualId(0)).iter().map(|mention| (mention.place, mention.slot)).collect();
    assert_eq!(uses, [(place(1, 2), Slot::Src(0)), (place(2, 0), Slot::Implicit(0))]);
    assert_eq!(def_use.definition(VirtualId(3)).unwrap().place, place(1, 1));
    assert_eq!(def_use.definition(VirtualId(9)), None);
}

#[test]
fn liveness_is_by_dword_and_follows_phis_along_their_edges() {
    let function = function(LOOP);
    let liveness = liveness(&function);
    let virtuals = |set: &wavefold_program::analysis::LiveSet| {
        set.registers().filter_map(|reg| Some((reg.virtual_id?.0, reg.first))).collect::<Vec<_>>()
    };
    assert_eq!(virtuals(liveness.live_in(BlockId(1))), [(0, 1), (0, 2), (0, 3)]);
    assert_eq!(virtuals(liveness.live_out(BlockId(0))), [(0, 1), (0, 2), (0, 3), (1, 0)]);
    assert_eq!(virtuals(liveness.live_out(BlockId(1))), [(0, 1), (0, 2), (0, 3), (3, 0)]);
    let inputs =
        [Reg::sgpr(0, 1), Reg::VCC, Reg::vgpr(30, 4)].into_iter().flat_map(Reg::each_dword);
    assert!(liveness.live_in(BlockId(0)).registers().eq(inputs));
    assert_eq!(
        [0, 1, 2].map(|block| liveness.live_in(BlockId(block)).contains(Location::Scc)),
        [false, true, false]
    );
}

#[test]
fn pressure_counts_unread_results_and_no_special_registers() {
    let function = function(LOOP);
    let profile = PressureProfile::new(&function, &liveness(&function));
    assert_eq!(
        profile.along.iter().map(|pressure| pressure.vgprs).collect::<Vec<_>>(),
        [4, 3, 3, 3, 3, 5, 3, 1, 0]
    );
    assert_eq!(profile.peak, Pressure { sgprs: 2, vgprs: 5, agprs: 0 });
    assert_eq!(profile.peak_place(RegFile::Vgpr), Some(place(1, 2)));
    assert_eq!(profile.peak_place(RegFile::Agpr), None);
}

/// A block: the SGPR that it writes, the one that it reads first, and its branch targets.
type Node = (u16, u16, Vec<usize>);

fn graphs() -> impl Strategy<Value = Vec<Node>> {
    (1..12_usize).prop_flat_map(|count| {
        prop::collection::vec((0..4_u16, 0..4_u16, prop::collection::vec(0..count, 0..3)), count)
    })
}

fn function_of(graph: &[Node]) -> Function {
    let block = |(index, (written, read, targets)): (usize, &Node)| {
        let branches: String =
            targets.iter().map(|to| format!("S_CBRANCH_SCC1 %bb.{to}, implicit $scc\n")).collect();
        format!("bb.{index}:\n$sgpr{written} = COPY $sgpr{read}\n{branches}S_ENDPGM 0\n")
    };
    function(&graph.iter().enumerate().map(block).collect::<String>())
}

/// The blocks that paths from `start` reach, going on only from those that `pass`.
fn reached(graph: &[Node], start: usize, pass: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if seen.insert(block) && pass(block) {
            pending.extend(&graph[block].2);
        }
    }
    seen
}

fn dominates(graph: &[Node], a: usize, b: usize) -> bool {
    reached(graph, 0, |_| true).contains(&b)
        && (a == b || !reached(graph, 0, |block| block != a).contains(&b))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn dominators_and_loops_meet_their_definitions(graph in graphs()) {
        let cfg = Cfg::new(&function_of(&graph));
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let (blocks, id) = (0..graph.len(), |block: usize| BlockId(block as u32));
        for block in blocks.clone() {
            for other in blocks.clone() {
                prop_assert_eq!(dominators.dominates(id(other), id(block)), dominates(&graph, other, block));
            }
            let is_latch = |header, from: usize| graph[from].2.contains(&header) && dominates(&graph, header, from);
            let in_loop = |&header: &usize| {
                let onward = reached(&graph, block, |through| through != header || block == header);
                dominates(&graph, header, block) && onward.iter().any(|&from| is_latch(header, from) && (from != header || block == header))
            };
            let around = std::iter::successors(loops.innermost(id(block)), |&inner| loops.parent(inner));
            let headers: BTreeSet<usize> = around.map(|found| loops.header(found).0 as usize).collect();
            prop_assert_eq!(loops.depth(id(block)) as usize, headers.len());
            prop_assert_eq!(headers, blocks.clone().filter(in_loop).collect::<BTreeSet<_>>());
        }
    }

    #[test]
    fn a_register_is_live_if_a_path_reads_it_before_any_write(graph in graphs()) {
        let liveness = liveness(&function_of(&graph));
        for (block, register) in (0..graph.len()).flat_map(|block| (0..4).map(move |register| (block, register))) {
            let is_read = reached(&graph, block, |through| graph[through].0 != register).iter().any(|&to| graph[to].1 == register);
            prop_assert_eq!(liveness.live_in(BlockId(block as u32)).contains(Reg::sgpr(register, 1)), is_read);
        }
    }
}

#[test]
fn a_cycle_with_two_entries_is_no_loop() {
    let cfg = Cfg::new(&function_of(&[(0, 0, vec![1, 2]), (0, 0, vec![2]), (0, 0, vec![1])]));
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    assert!(!loops.is_reducible() && loops.depth(BlockId(1)) == 0);
}

#[test]
fn a_value_is_live_in_all_the_loops_within_the_one_that_reads_it() {
    const DEPTH: u32 = 700;
    let mut text = "bb.0:\n%0:vgpr_32 = COPY $vgpr0\n".to_owned();
    for level in 1..=DEPTH {
        text += &format!("bb.{level}:\n%{level}:vgpr_32 = V_NOT_B32_e32 %{}\n", level - 1);
        text += &format!("%{}:sreg_32 = S_MOV_B32 0\n", DEPTH + level);
    }
    for level in (1..=DEPTH).rev() {
        text += &format!("bb.{}:\nS_CMP_EQ_U32 %{}, 0\n", 2 * DEPTH + 1 - level, DEPTH + level);
        text += &format!("S_CBRANCH_SCC1 %bb.{level}\n");
    }
    text += &format!("bb.{}:\nS_ENDPGM 0\n", 2 * DEPTH + 1);
    let program = wavefold_program::mir::read(&text, Some(Target::Gfx900)).unwrap();
    let liveness = liveness(&program.functions[0]);
    for level in 1..=DEPTH {
        let Pressure { sgprs, vgprs, .. } = liveness.live_in(BlockId(level)).pressure();
        assert_eq!((sgprs, vgprs), (level - 1, level), "at depth {level}");
    }
}
