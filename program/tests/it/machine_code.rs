//! Code objects of every version, their relocations, kernels that share code, and listings.

use std::process::Command;

use wavefold_isa::{Opcode, Operand, Target};
use wavefold_program::{ArgumentKind, EntryValue, Function, Program, ReadOptions, read};

fn program(text: &str) -> Program {
    read(text.as_bytes(), &ReadOptions::for_target(Target::Gfx900))
        .unwrap_or_else(|it| panic!("{it}"))
}

fn descriptor(name: &str) -> String {
    format!(
        ".amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 9\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
    )
}

/// The operand of each `s_nop` on the way from the entry to the end, with every branch taken.
fn path(function: &Function) -> Vec<i64> {
    let (mut block, mut passed) = (0, Vec::new());
    loop {
        let insts = &function.blocks[block].insts;
        block += 1;
        for inst in insts {
            match (inst.opcode, inst.srcs[0].operand) {
                (Opcode::S_ENDPGM, _) => return passed,
                (_, Operand::Block(to)) => block = to.0 as usize,
                (Opcode::S_NOP, Operand::Number(count)) => passed.push(count),
                _ => panic!("{inst:?}"),
            }
        }
    }
}

#[test]
fn kernels_may_share_code() {
    let code = "a: alias: s_nop 1\nb: s_nop 2\ntail: s_nop 3\ns_endpgm\nc: s_nop 4\ns_branch tail\n.rodata\n";
    let text = code.to_owned() + &["a", "alias", "b", "c"].map(descriptor).concat();
    for (name, wanted) in
        [("a", &[1, 2, 3][..]), ("alias", &[1, 2, 3]), ("b", &[2, 3]), ("c", &[4, 3])]
    {
        assert_eq!(path(program(&text).function(name).unwrap()), wanted, "{name}");
    }
}

#[test]
fn thin_metadata_is_enough_and_the_descriptor_has_the_last_word() {
    let metadata = ".amdgpu_metadata\namdhsa.kernels:\n- .name: k\n  .vgpr_count: 200\n  .args:\n\
        \x20 - {.name: 1, .size: 4, .value_kind: by_value}\n  - {.size: 8, .value_kind: global_buffer}\n\
        .end_amdgpu_metadata";
    let program = program(&format!("k: s_endpgm\n.rodata\n{}{metadata}", descriptor("k")));
    let kernel = program.functions[0].kernel.as_ref().unwrap();
    assert_eq!(kernel.arguments.iter().map(|it| it.offset).collect::<Vec<_>>(), [0, 8]);
    assert_eq!(kernel.resources.unwrap().vgprs, 12);
}

#[test]
fn a_kernel_of_version_2_starts_after_its_header() {
    let program = program(
        ".hsa_code_object_version 2,1\n.hsa_code_object_isa 9,0,1,\"AMD\",\"AMDGPU\"\n\
         .amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\nenable_sgpr_kernarg_segment_ptr = 1\n\
         workgroup_group_segment_byte_size = 48\n.end_amd_kernel_code_t\ns_nop 5\ns_endpgm\n\
         .amd_amdgpu_hsa_metadata\nKernels:\n- Name: k\n  Attrs: {ReqdWorkGroupSize: [8, 8, 1]}\n  Args:\n\
         \x20 - {Size: 4, Align: 4, ValueKind: ByValue}\n  - {Size: 8, Align: 8, ValueKind: GlobalBuffer}\n\
         .end_amd_amdgpu_hsa_metadata",
    );
    let [function] = &program.functions[..] else { panic!("{:?}", program.functions) };
    let kernel = function.kernel.as_ref().unwrap();
    let arguments: Vec<_> = kernel.arguments.iter().map(|it| (it.offset, it.kind)).collect();
    assert_eq!(arguments, [(0, ArgumentKind::Value), (8, ArgumentKind::Buffer)]);
    assert_eq!((kernel.lds_bytes, kernel.required_group_size), (48, Some([8, 8, 1])));
    assert_eq!(function.entry_registers[0].value, EntryValue::KernargPointer);
    assert_eq!(path(function), [5]);
}

/// The 64-bit words at a global.
fn words(program: &Program, name: &str, count: usize) -> Vec<u64> {
    let address = address(program, name);
    let at = |address: u64| {
        let segment = program.segments.iter().rfind(|it| it.address <= address).unwrap();
        u64::from_le_bytes(
            *segment.bytes[(address - segment.address) as usize..].first_chunk().unwrap(),
        )
    };
    (address..).step_by(8).take(count).map(at).collect()
}

fn address(program: &Program, name: &str) -> u64 {
    program.globals.iter().find(|it| it.name == name).unwrap().address.unwrap()
}

#[test]
fn constructors_are_listed_by_priority_as_a_linker_would() {
    let program = program(
        ".section .init_array\n.quad 3\n.section .init_array.200\n.quad 2\n.section .init_array.99\n\
         list: .quad 1\n.data\nends: .quad __init_array_start, __init_array_end",
    );
    let list = address(&program, "list");
    assert_eq!(words(&program, "ends", 2), [list, list + 24]);
    assert_eq!(words(&program, "list", 3), [1, 2, 3]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_form_of_relocation_table_is_applied() {
    let folder = tempfile::tempdir().unwrap();
    let source = ".data\n.p2align 3\nvalue: .quad 0, 0\npointer: .quad value + 8\n";
    std::fs::write(folder.path().join("k.s"), source).unwrap();
    let assemble = "llvm-mc-22 -mcpu=gfx900 -filetype=obj k.s -triple=amdgcn-amd";
    let link = format!("{assemble}-amdhsa -o k.o && ld.lld-22 -shared k.o -o out");
    for command in [
        format!("{assemble}-mesa3d -o out"),
        format!("{assemble}-amdhsa --crel -o out"),
        format!("{link} -zrel"),
        format!("{link} --pack-dyn-relocs=relr"),
    ] {
        assert!(
            Command::new("sh")
                .args(["-c", &command])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
        let program =
            read(&std::fs::read(folder.path().join("out")).unwrap(), &ReadOptions::default())
                .unwrap();
        assert_eq!(words(&program, "pointer", 1), [address(&program, "value") + 8], "{command}");
    }
}

const LISTING: &str = "
k.o:\tfile format elf64-amdgpu

Disassembly of section .text:

0000000000000000 <f>:
\ts_branch 1                  // 000000000000: BF820001 <inner>
\ts_nop 1                     // 000000000004: BF800001

0000000000000008 <inner>:
\ts_nop 2                     // 000000000008: BF800002
\ts_endpgm                    // 00000000000C: BF810000
\ts_nop 0                     // 000000000010: BF800000
\t\t...

0000000000000100 <g>:
\ts_addc_u32 s1, s1, 0        // 000000000100: 8201FF01 00000000
\ts_endpgm                    // 000000000108: BF810000
";

#[test]
fn a_listing_of_llvm_objdump_keeps_its_addresses_and_can_be_edited() {
    let listed = program(LISTING);
    let [f, g] = &listed.functions[..] else { panic!("{:?}", listed.functions) };
    assert_eq!((&*f.name, f.insts().count(), path(f)), ("f", 4, vec![2]));
    let end = g.insts().last().unwrap().1.origin;
    assert_eq!((end.line, end.address), (18, Some(Program::LOAD_ADDRESS + 0x108)));
    let edited = LISTING.replace("s_nop 1 ", "s_mov_b32 s0, 999").replace("s_nop 2", "s_nop 7");
    assert_eq!(path(&program(&edited).functions[0]), [7]);
}

#[test]
fn assembly_is_read_as_pasted_and_as_clang_bundles_it() {
    let pasted = "```asm\n\u{a0}s_nop\u{a0}3\u{200b}\ns_endpgm\n```";
    assert_eq!(path(&program(pasted).functions[0]), [3]);
    let part = |id, code| {
        format!(
            "# __CLANG_OFFLOAD_BUNDLE____START__ {id}\n{code}\n# __CLANG_OFFLOAD_BUNDLE____END__ {id}\n"
        )
    };
    let bundle = part("hip-amdgcn-amd-amdhsa--gfx906", "s_nop 6\ns_endpgm")
        + &part("hip-amdgcn-amd-amdhsa--gfx900", "s_nop 1\ns_endpgm")
        + &part("host-x86_64-unknown-linux-gnu", "retq");
    assert_eq!(path(&program(&bundle).functions[0]), [1]);
}
