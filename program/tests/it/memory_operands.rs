//! The expected answers are those of `opt-22 -passes=aa-eval` on the same IR.

use wavefold_isa::Target;
use wavefold_program::Program;
use wavefold_program::mir::{self, AliasAnalysis, Extension, MemoryEffects, MemoryOperand};

const MODULE: &str = r#"
  @a = addrspace(1) global [4 x i32] zeroinitializer
  @b = addrspace(1) global [4 x i32] zeroinitializer
  declare void @reads() #0
  define void @f(ptr addrspace(1) noalias align 16 dereferenceable(32) %p, ptr addrspace(1) %q,
      ptr addrspace(1) %r, i8 signext range(i8 -4, 4) %n, <3 x half> inreg %h) {
    %p1 = getelementptr inbounds i32, ptr addrspace(1) %p, i8 %n
    %a1 = getelementptr [4 x i32], ptr addrspace(1) @a, i64 0, i8 %n
    ret void
  }
  attributes #0 = { nounwind memory(read, inaccessiblemem: write) }
  !0 = !{!"root"}
  !1 = !{!"omnipotent char", !0, i64 0}
  !2 = !{!"int", !1, i64 0}
  !3 = !{!"float", !1, i64 0}
  !4 = !{!"pair", !2, i64 0, !2, i64 4}
  !5 = !{!"other root"}
  !6 = !{!"other", !5, i64 0}
  !10 = !{!1, !1, i64 0}
  !11 = !{!2, !2, i64 0}
  !12 = !{!3, !3, i64 0}
  !13 = !{!4, !2, i64 0}
  !14 = !{!4, !2, i64 4}
  !15 = !{!6, !6, i64 0}
  !20 = distinct !{!20}
  !21 = distinct !{!21, !20}
  !22 = distinct !{!22, !20}
  !23 = !{!21}
  !24 = !{!21, !22}
"#;

fn program(operands: &[&str]) -> Program {
    let store = |it| {
        format!(
            "    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (store (s32) into {it})\n"
        )
    };
    let body: String = operands.iter().map(store).collect();
    let text = format!("--- |{MODULE}...\n---\nname: f\nbody: |\n  bb.0:\n{body}...\n");
    mir::read(&text, Some(Target::Gfx900)).unwrap()
}

#[test]
fn accesses_are_apart_only_where_llvm_says_so() {
    for (first, second, is_apart) in [
        ("%ir.q, !tbaa !11", "%ir.r, !tbaa !12", true),
        ("%ir.q, !tbaa !11", "%ir.r, !tbaa !10", false),
        ("%ir.q, !tbaa !13", "%ir.r, !tbaa !14", true),
        ("%ir.q, !tbaa !14", "%ir.r, !tbaa !11", false),
        ("%ir.q, !tbaa !14", "%ir.r, !tbaa !10", false),
        ("%ir.q, !tbaa !11", "%ir.r, !tbaa !15", false),
        ("%ir.q, !alias.scope !23", "%ir.r, !noalias !24", true),
        ("%ir.q, !alias.scope !24", "%ir.r, !noalias !23", false),
        ("%ir.p1", "%ir.q", true),
        ("%ir.p1", "%ir.p", false),
        ("%ir.q", "%ir.r", false),
        ("%ir.a1", "@b", true),
        ("%ir.a1", "%ir.q", false),
    ] {
        let program = program(&[first, second]);
        let function = &program.functions[0];
        let operands: Vec<_> =
            function.insts().flat_map(|it| MemoryOperand::all_of(it.1)).collect();
        let analysis = AliasAnalysis::new(&program, function);
        assert_eq!(analysis.is_no_alias(&operands[0], &operands[1]), is_apart, "{first}; {second}");
        assert_eq!(analysis.is_no_alias(&operands[1], &operands[0]), is_apart, "{second}; {first}");
    }
}

#[test]
fn attributes_are_read() {
    let program = program(&["%ir.p"]);
    assert_eq!(program.ir().function("reads").unwrap().memory, MemoryEffects::Read);
    let [p, q, _, n, h] = &program.ir().function("f").unwrap().parameters[..] else { panic!() };
    assert!(p.is_noalias && !q.is_noalias);
    assert_eq!((p.alignment, p.dereferenceable, p.registers), (Some(16), 32, 2));
    assert_eq!((n.extension, n.integer_bits), (Some(Extension::Sign), Some(8)));
    assert_eq!(
        [0xfb, 0xfc, 3, 4].map(|it| n.range.unwrap().contains(it)),
        [false, true, true, false]
    );
    assert!(h.is_inreg && h.registers == 2);
}
