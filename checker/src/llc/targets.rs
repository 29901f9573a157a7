//! Telling a target that LLVM has, and wavefold does not, from a misspelt one.

/// How the architectures of LLVM's other back ends start.
const ARCHITECTURES: &str = "aarch64 amd64 arc arm avr bpf csky dxil hexagon i386 i486 i586 i686 \
    lanai loongarch m68k mips msp430 nvptx powerpc ppc r600 riscv s390x sparc spir systemz thumb ve \
    wasm x86 xcore xtensa";

/// The processors before gfx10 in `llc -mtriple=amdgcn -mcpu=help`.
const PROCESSORS: &str = "bonaire carrizo fiji generic generic-hsa gfx600 gfx601 gfx602 gfx700 \
    gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx9-4-generic \
    gfx9-generic gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx942 gfx950 hainan hawaii \
    iceland kabini kaveri mullins oland pitcairn polaris10 polaris11 stoney tahiti tonga tongapro verde";

pub(super) fn is_other_architecture(triple: &str) -> bool {
    ARCHITECTURES.split_whitespace().any(|start| triple.starts_with(start))
}

pub(super) fn is_processor(name: &str) -> bool {
    // Each LLVM adds RDNA processors, such as gfx1153 and gfx12-generic.
    let is_rdna = name.strip_prefix("gfx1").is_some_and(|rest| {
        rest.ends_with("-generic")
            || rest.len() == 3 && rest.bytes().all(|it| it.is_ascii_hexdigit())
    });
    is_rdna || PROCESSORS.split_whitespace().any(|known| known == name)
}
