//! Taking the debug sections out of a code object.

use object::read::elf::ElfFile64;
use object::{
    LittleEndian, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationFlags,
    RelocationTarget,
};

use super::image::Image;
use super::relocation::Relocation;
use crate::debug_info::Dwarf;

/// `None` if it has no table of lines. The image was loaded at `base`.
pub(super) fn of(file: &[u8], image: &Image, base: u64) -> Option<Dwarf> {
    let file = ElfFile64::<LittleEndian>::parse(file).ok()?;
    file.section_by_name(".debug_line")?;
    let address_of = |target| {
        let RelocationTarget::Symbol(index) = target else { return None };
        let symbol = file.symbol_by_index(index).ok()?;
        let section = symbol.section_index()?.0;
        let loaded = image.sections.iter().find(|it| it.index == section);
        Some(symbol.address().wrapping_add(loaded.map_or(0, |it| it.address)))
    };
    let mut sections = std::collections::BTreeMap::new();
    for section in file.sections() {
        let name = section.name().unwrap_or("");
        if !name.starts_with(".debug_")
            || sections.contains_key(name)
            || !NEEDED.contains(&&name[7..])
        {
            continue;
        }
        let mut bytes = section.data().ok()?.to_vec();
        for (offset, relocation) in section.relocations() {
            let RelocationFlags::Elf { r_type } = relocation.flags() else { continue };
            let value = address_of(relocation.target())?.wrapping_add_signed(relocation.addend());
            let field = bytes.get_mut(usize::try_from(offset).ok()?..)?;
            Relocation::from_number(r_type.0).ok()?.apply(field, offset, value).ok()?;
        }
        sections.insert(name.to_owned(), bytes);
    }
    let shift = if file.kind() == ObjectKind::Relocatable { 0 } else { base };
    Some(Dwarf { image: base..image.sections.last()?.end(), shift, sections })
}

/// Those that lines and inlined calls are found with.
const NEEDED: [&str; 9] =
    ["abbrev", "addr", "info", "line", "line_str", "ranges", "rnglists", "str", "str_offsets"];
