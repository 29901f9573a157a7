//! Offload bundles and the host binaries that hold them.

use std::io::Write;

use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};
use wavefold_isa::{Reg, Target};
use wavefold_program::{EntryValue, Program, ReadError, ReadOptions, assemble, read};

/// A kernel that preloads three dwords of its arguments and asks for two work-item ids.
pub fn kernel_source(name: &str) -> String {
    format!(
        "{name}:
            s_trap 2
            .p2align 8
            s_getpc_b64 s[0:1]
            s_add_u32 s0, s0, table@gotpcrel32@lo+4
            s_addc_u32 s1, s1, table@gotpcrel32@hi+12
         1: s_cbranch_scc1 1b
            s_endpgm
         .rodata
         .amdhsa_kernel {name}
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_user_sgpr_kernarg_preload_length 3
            .amdhsa_user_sgpr_kernarg_preload_offset 2
            .amdhsa_system_vgpr_workitem_id 1
            .amdhsa_next_free_vgpr 1
            .amdhsa_next_free_sgpr 6
            .amdhsa_accum_offset 4
         .end_amdhsa_kernel
         table: .quad table
         .amdgpu_metadata
         amdhsa.kernels: [{{.symbol: {name}.kd, .args: [{{.offset: 0, .size: 20, .value_kind: by_value}}]}}]
         .end_amdgpu_metadata"
    )
}

pub fn code_object(name: &str, target: Target) -> Vec<u8> {
    assemble(kernel_source(name).as_bytes(), &ReadOptions::for_target(target))
        .unwrap()
        .code_object()
        .unwrap()
}

pub fn bundle(name: &str) -> Vec<u8> {
    let entries = [
        ("host-x86_64-unknown-linux-gnu-", Vec::new()),
        ("hipv4-amdgcn-amd-amdhsa--gfx1100", b"never read".to_vec()),
        ("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", code_object(name, Target::Gfx90a)),
        ("hipv4-amdgcn-amd-amdhsa--gfx942", code_object(name, Target::Gfx942)),
    ];
    let mut bytes = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &4u64.to_le_bytes()].concat();
    let mut offset = 301;
    for (id, code) in &entries {
        bytes.extend([offset, code.len(), id.len()].map(|n| (n as u64).to_le_bytes()).concat());
        bytes.extend(id.bytes());
        offset += code.len();
    }
    bytes.resize(301, 0);
    bytes.extend(entries.into_iter().flat_map(|(_, code)| code));
    bytes
}

/// Version 1 is compressed with zlib, the later ones with zstd.
pub fn compressed(plain: &[u8], version: u16) -> Vec<u8> {
    let data = if version == 1 {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        encoder.write_all(plain).unwrap();
        encoder.finish().unwrap()
    } else {
        ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest)
    };
    let width = if version == 3 { 8 } else { 4 };
    let field = |value: usize| (value as u64).to_le_bytes()[..width].to_vec();
    let total = if version == 1 { Vec::new() } else { field(16 + 2 * width + data.len()) };
    let method = u16::from(version > 1);
    let head = [*b"CC", *b"OB", version.to_le_bytes(), method.to_le_bytes()].concat();
    [head, total, field(plain.len()), vec![0xee; 8], data].concat()
}

pub fn host_binary(bundles: &[Vec<u8>]) -> Vec<u8> {
    let mut host = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let section = host.add_section(Vec::new(), b".hip_fatbin".to_vec(), SectionKind::ReadOnlyData);
    for bundle in bundles {
        host.append_section_data(section, bundle, 256);
    }
    host.write().unwrap()
}

fn kernels(program: &Program) -> Vec<&str> {
    program.kernels().map(|kernel| kernel.name.as_str()).collect()
}

#[test]
fn a_descriptor_gives_the_entry_registers_and_preloading_skips_the_header() {
    let program = read(&code_object("k", Target::Gfx942), &ReadOptions::default()).unwrap();
    let kernel = program.choose_kernel(None).unwrap();
    let entry: Vec<_> =
        kernel.entry_registers.iter().map(|it| (it.value, it.reg, it.shift)).collect();
    let wanted = [
        (EntryValue::KernargPointer, Reg::sgpr(0, 2), 0),
        (EntryValue::PreloadedArguments(8), Reg::sgpr(2, 3), 0),
        (EntryValue::GroupId(0), Reg::sgpr(5, 1), 0),
        (EntryValue::ItemId(0), Reg::vgpr(0, 1), 0),
        (EntryValue::ItemId(1), Reg::vgpr(0, 1), 10),
    ];
    assert_eq!(entry, wanted);
    assert_eq!(kernel.blocks.iter().map(|block| block.insts.len()).collect::<Vec<_>>(), [3, 1, 1]);
    assert_eq!(kernel.kernel.as_ref().unwrap().argument_bytes, 20);
}

#[test]
fn a_host_binary_gives_the_kernels_of_all_its_bundles() {
    let names = ["plain", "one", "two", "three", "last"];
    let mut bundles = names.map(bundle);
    for (version, bundle) in (1..=3).zip(&mut bundles[1..]) {
        *bundle = compressed(bundle, version);
    }
    let host = host_binary(&bundles);
    let mut options = ReadOptions::for_target(Target::Gfx90a);
    let program = read(&host, &options).unwrap();
    assert_eq!((program.target, kernels(&program)), (Target::Gfx90a, names.to_vec()));
    assert!(
        program
            .segments
            .windows(2)
            .all(|pair| pair[0].address + pair[0].bytes.len() as u64 <= pair[1].address)
    );

    options.function = Some("three".into());
    assert_eq!(kernels(&read(&host, &options).unwrap()), ["three"]);
}

#[test]
fn a_bundle_lists_its_targets() {
    let error = read(&bundle("k"), &ReadOptions::default()).unwrap_err();
    assert!(
        matches!(&error, ReadError::SeveralTargets(names) if names == &["gfx90a", "gfx942"]),
        "{error}"
    );
    let error = read(&bundle("k"), &ReadOptions::for_target(Target::Gfx803)).unwrap_err();
    assert!(matches!(error, ReadError::WrongTarget { .. }), "{error}");
}

#[test]
fn a_bundle_is_refused_by_the_size_that_it_states() {
    let mut bomb = compressed(&bundle("k"), 3);
    bomb[16..24].copy_from_slice(&(1u64 << 40).to_le_bytes());
    let error = read(&bomb, &ReadOptions::default()).unwrap_err();
    assert!(matches!(error, ReadError::TooLarge { .. }), "{error}");
}

/// An offload binary of version 1, as in LLVM's `OffloadBinary.h`.
pub fn offload_binary(name: &str, target: Target) -> Vec<u8> {
    let (strings, code) = (format!("arch\0{target}\0"), code_object(name, target));
    let image = 88 + strings.len();
    let fields = [image + code.len(), 32, 40, 0, 72, 1, image, code.len(), 88, 93];
    let fields = fields.map(|field| (field as u64).to_le_bytes()).concat();
    [b"\x10\xff\x10\xad\x01\0\0\0", &fields[..], strings.as_bytes(), &code].concat()
}

fn host_object(format: BinaryFormat, sections: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut host = Object::new(format, Architecture::X86_64, Endianness::Little);
    for (name, bytes) in sections {
        let section =
            host.add_section(Vec::new(), name.as_bytes().to_vec(), SectionKind::ReadOnlyData);
        host.append_section_data(section, bytes, 8);
    }
    host.write().unwrap()
}

#[test]
fn device_code_is_found_in_every_container_of_clang() {
    let images = [("a", Target::Gfx942), ("x", Target::Gfx90a), ("b", Target::Gfx942)];
    let images = images.map(|(name, target)| offload_binary(name, target)).concat();
    let section = "__CLANG_OFFLOAD_BUNDLE__hipv4-amdgcn-amd-amdhsa--gfx942";
    let members = [
        host_object(BinaryFormat::Elf, &[(".llvm.offloading", images.clone())]),
        host_object(BinaryFormat::Elf, &[(section, code_object("c", Target::Gfx942))]),
        host_object(BinaryFormat::Coff, &[(".hip_fatbin", bundle("d"))]),
        host_object(BinaryFormat::Elf, &[]),
    ];
    let mut archive = b"!<arch>\n".to_vec();
    for member in &members {
        archive.extend(format!("{:48}{:<10}`\n", "member.o/", member.len()).bytes());
        archive.extend(member);
        archive.resize(archive.len().next_multiple_of(2), b'\n');
    }
    let options = ReadOptions::for_target(Target::Gfx942);
    assert_eq!(kernels(&read(&images, &options).unwrap()), ["a", "b"]);
    assert_eq!(kernels(&read(&archive, &options).unwrap()), ["a", "b", "c", "d"]);
    assert!(matches!(read(&members[3], &options), Err(ReadError::HostOnly)));
}

#[test]
fn the_features_of_a_target_id_choose_among_entries() {
    let entry = |name, id: &str| {
        let section = format!("__CLANG_OFFLOAD_BUNDLE__hipv4-amdgcn-amd-amdhsa--{id}");
        (section, code_object(name, Target::Gfx90a))
    };
    let entries = [entry("on", "gfx90a:sramecc+:xnack+"), entry("off", "gfx90a:sramecc+:xnack-")];
    let host = host_object(BinaryFormat::Elf, &entries.each_ref().map(|it| (&*it.0, it.1.clone())));
    let read_as = |id: &str| read(&host, &ReadOptions::for_target_id(Some(id.parse().unwrap())));
    for (id, name) in [("gfx90a:xnack+", "on"), ("gfx90a:xnack-", "off"), ("gfx90a", "off")] {
        assert_eq!(kernels(&read_as(id).unwrap()), [name]);
    }
    assert!(matches!(read_as("gfx90a:sramecc-"), Err(ReadError::WrongFeatures { .. })));
    for wrong in ["gfx90a:xnak-", "gfx90a:xnack", "gfx900:sramecc+", "gfx90a:xnack+:xnack-"] {
        assert!(wrong.parse::<wavefold_program::TargetId>().is_err(), "{wrong}");
    }
}

#[test]
fn a_library_past_the_limit_names_its_kernels_and_gives_one() {
    let source = "big: .fill 4100000, 4, 0xbf810000\n.rodata\n.amdhsa_kernel big\n\
        .amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.amdhsa_accum_offset 4\n.end_amdhsa_kernel";
    let mut options = ReadOptions::for_target(Target::Gfx942);
    let big = assemble(source.as_bytes(), &options).unwrap().code_object().unwrap();
    let section = "__CLANG_OFFLOAD_BUNDLE__hipv4-amdgcn-amd-amdhsa--gfx942";
    let library =
        host_object(BinaryFormat::Elf, &[(section, big), (".hip_fatbin", bundle("small"))]);
    let message = read(&library, &options).unwrap_err().to_string();
    assert!(message.contains("limit of 2000000") && message.ends_with("big\n  small"), "{message}");
    options.function = Some("small".into());
    assert_eq!(kernels(&read(&library, &options).unwrap()), ["small"]);
}
