//! The processor numbers in a code object's `e_flags`.

use wavefold_isa::Target;

/// Those that are not modelled are here so that a refusal can name them.
#[rustfmt::skip]
const PROCESSORS: &[(u8, &str)] = &[
    (0x20, "gfx600"), (0x21, "gfx601"), (0x3a, "gfx602"), (0x22, "gfx700"), (0x23, "gfx701"),
    (0x24, "gfx702"), (0x25, "gfx703"), (0x26, "gfx704"), (0x3b, "gfx705"), (0x28, "gfx801"),
    (0x29, "gfx802"), (0x2a, "gfx803"), (0x3c, "gfx805"), (0x2b, "gfx810"), (0x2c, "gfx900"),
    (0x2d, "gfx902"), (0x2e, "gfx904"), (0x2f, "gfx906"), (0x30, "gfx908"), (0x31, "gfx909"),
    (0x3f, "gfx90a"), (0x32, "gfx90c"), (0x40, "gfx940"), (0x4b, "gfx941"), (0x4c, "gfx942"),
    (0x4f, "gfx950"), (0x33, "gfx1010"), (0x34, "gfx1011"), (0x35, "gfx1012"), (0x42, "gfx1013"),
    (0x36, "gfx1030"), (0x37, "gfx1031"), (0x38, "gfx1032"), (0x39, "gfx1033"), (0x3e, "gfx1034"),
    (0x3d, "gfx1035"), (0x45, "gfx1036"), (0x41, "gfx1100"), (0x46, "gfx1101"), (0x47, "gfx1102"),
    (0x44, "gfx1103"), (0x43, "gfx1150"), (0x4a, "gfx1151"), (0x55, "gfx1152"), (0x58, "gfx1153"),
    (0x48, "gfx1200"), (0x4e, "gfx1201"), (0x49, "gfx1250"), (0x5a, "gfx1251"),
    (0x51, "gfx9-generic"), (0x5f, "gfx9-4-generic"), (0x52, "gfx10-1-generic"),
    (0x53, "gfx10-3-generic"), (0x54, "gfx11-generic"), (0x59, "gfx12-generic"),
];

const XNACK_SHIFT: u32 = 8;
const SRAMECC_SHIFT: u32 = 10;
// The settings of a feature.
const UNSUPPORTED: u32 = 0;
const ANY: u32 = 1;
const OFF: u32 = 2;
const ON: u32 = 3;

/// The processor's name, unless the flags name none.
pub(super) fn name(e_flags: u32) -> Option<String> {
    let number = e_flags as u8;
    let known = PROCESSORS.iter().find(|entry| entry.0 == number).map(|entry| entry.1.to_owned());
    (number != 0).then(|| known.unwrap_or_else(|| format!("processor {number:#x}")))
}

/// Whether ECC is on. Code that is built for either setting gets it, as Instinct GPUs have it.
pub(super) fn has_sram_ecc(e_flags: u32) -> bool {
    matches!(e_flags >> SRAMECC_SHIFT & 3, ANY | ON)
}

/// The flags for a target with the features of `target_id`, such as `gfx90a:xnack-`.
pub(crate) fn flags(target: Target, target_id: &str) -> u32 {
    let number =
        PROCESSORS.iter().find(|entry| entry.1 == target.name()).map_or(0, |entry| entry.0);
    let setting = |feature: &str, supported: bool| match target_id
        .split(':')
        .find_map(|part| part.strip_prefix(feature))
    {
        _ if !supported => UNSUPPORTED,
        Some("-") => OFF,
        Some("+") => ON,
        _ => ANY,
    };
    let has_ecc = target.supports_sramecc() && !target_id.starts_with("gfx9-generic");
    u32::from(number)
        | setting("xnack", target.supports_xnack()) << XNACK_SHIFT
        | setting("sramecc", has_ecc) << SRAMECC_SHIFT
}
