//! Loading an ELF code object: its sections are laid out, and its relocations applied.

use std::ops::Range;

use object::elf::{self, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex};
use rustc_hash::FxHashMap;

use super::image::{Image, Section, Symbol, SymbolKind};
use super::metadata::Note;
use super::processor::{Header, OLD_NOTE_OWNER};
use super::relocation::{self, Relocation};
use crate::limits::{Limit, MAX_IMAGE_BYTES};
use crate::{Damage, ReadError};

type Sections<'a> = SectionTable<'a, Header>;
type Symbols<'a> = SymbolTable<'a, Header>;

pub(crate) const NOTE_OWNER: &[u8] = b"AMDGPU";
pub(crate) const NT_AMDGPU_METADATA: u32 = 32;
pub(crate) const NT_AMD_HSA_METADATA: u32 = 10;
pub(crate) const STT_AMDGPU_HSA_KERNEL: elf::SymbolType = elf::SymbolType(10);
const SHN_AMDGPU_LDS: u16 = 0xff00;
const GOT_ENTRY_BYTES: u64 = 8;

/// The lists of constructors and destructors. A linker joins the sections of each, and marks its
/// ends with symbols such as `__init_array_start`.
const ARRAYS: [&str; 2] = ["init_array", "fini_array"];

/// Loads a linked or relocatable code object at `base`.
pub(super) fn load(file: &[u8], base: u64) -> Result<Image<'_>, ReadError> {
    let header = Header::parse(file)?;
    let mut loader = Loader {
        file,
        table: header.sections(LE, file)?,
        relocatable: header.e_type(LE) == elf::ET_REL,
        base,
        end: base,
        addresses: FxHashMap::default(),
        common: FxHashMap::default(),
        arrays: FxHashMap::default(),
        image: Image::default(),
    };
    loader.place_sections()?;
    loader.collect_symbols()?;
    loader.relocate()?;
    Ok(loader.image)
}

/// The one of [`ARRAYS`] that a section such as `.init_array.101` belongs to, and its priority.
fn array_of(section: &[u8]) -> Option<(&'static str, u32)> {
    let name = str::from_utf8(section).ok()?.strip_prefix('.')?;
    let (name, priority) = name.split_once('.').unwrap_or((name, ""));
    let array = ARRAYS.into_iter().find(|&array| array == name)?;
    Some((array, priority.parse().unwrap_or(u32::MAX)))
}

struct Loader<'a> {
    file: &'a [u8],
    table: Sections<'a>,
    relocatable: bool,
    base: u64,
    /// The end of what has been placed.
    end: u64,
    addresses: FxHashMap<SectionIndex, u64>,
    /// Where the common symbols, which belong to no section, were put.
    common: FxHashMap<SymbolIndex, u64>,
    /// Where each of [`ARRAYS`] lies.
    arrays: FxHashMap<&'static str, Range<u64>>,
    image: Image<'a>,
}

impl<'a> Loader<'a> {
    fn place_sections(&mut self) -> Result<(), ReadError> {
        let mut headers: Vec<_> = self.table.enumerate().collect();
        let table = self.table;
        let array = |header| array_of(table.section_name(LE, header).ok()?);
        headers.sort_by_cached_key(|&(_, header)| (header.sh_addr(LE), array(header)));
        for (index, header) in headers {
            self.collect_notes(header)?;
            let flags = header.sh_flags(LE).0;
            let loaded = matches!(
                header.sh_type(LE),
                elf::SHT_PROGBITS | elf::SHT_NOBITS | elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY
            );
            if !loaded || flags & elf::SHF_ALLOC.0 == 0 {
                continue;
            }
            let name = String::from_utf8_lossy(self.table.section_name(LE, header)?);
            let address = match self.relocatable {
                true => self.next_address(header.sh_addralign(LE)),
                false => self.base.saturating_add(header.sh_addr(LE)),
            };
            self.addresses.insert(index, address);
            if let Some((array, _)) = array(header) {
                let end = address.saturating_add(header.sh_size(LE));
                self.arrays.entry(array).or_insert(address..end).end = end;
            }
            if header.sh_size(LE) == 0 || name == ".relro_padding" {
                continue;
            }
            let data = header.data(LE, self.file)?;
            let section = self.add_section(&name, address, header.sh_size(LE))?;
            section.bytes[..data.len()].copy_from_slice(data);
            section.index = index.0;
            section.writable = flags & elf::SHF_WRITE.0 != 0;
            section.executable = flags & elf::SHF_EXECINSTR.0 != 0 && !data.is_empty();
        }
        Ok(())
    }

    fn collect_notes(&mut self, header: &SectionHeader64<LE>) -> Result<(), ReadError> {
        for note in header.notes(LE, self.file)?.into_iter().flatten() {
            let note = note?;
            self.image.metadata.extend(match (note.name(), note.n_type(LE).0) {
                (NOTE_OWNER, NT_AMDGPU_METADATA) => Some(Note::MessagePack(note.desc())),
                (OLD_NOTE_OWNER, NT_AMD_HSA_METADATA) => Some(Note::Yaml(note.desc())),
                _ => None,
            });
        }
        Ok(())
    }

    fn next_address(&self, alignment: u64) -> u64 {
        self.end.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX)
    }

    /// Adds a writable section of zeros.
    fn add_section(
        &mut self,
        name: &str,
        address: u64,
        size: u64,
    ) -> Result<&mut Section, ReadError> {
        if address < self.end {
            return Err(Damage::OverlappingSection(name.to_owned()).into());
        }
        self.end = address.saturating_add(size);
        if self.end - self.base > MAX_IMAGE_BYTES {
            return Err(ReadError::TooLarge(Limit::Image));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).map_err(std::io::Error::from)?;
        bytes.resize(size as usize, 0);
        let name = name.to_owned();
        let section = Section { index: 0, name, address, bytes, writable: true, executable: false };
        Ok(self.image.sections.push_mut(section))
    }

    fn collect_symbols(&mut self) -> Result<(), ReadError> {
        let mut symbols = self.table.symbols(LE, self.file, elf::SHT_SYMTAB)?;
        if symbols.is_empty() {
            symbols = self.table.symbols(LE, self.file, elf::SHT_DYNSYM)?;
        }
        for (index, symbol) in symbols.enumerate().skip(1) {
            let (name, size) = (name_of(&symbols, symbol)?, symbol.st_size(LE));
            if symbol.is_common(LE) {
                let address = self.next_address(symbol.st_value(LE));
                self.add_section(name, address, size.max(1))?;
                self.common.insert(index, address);
            }
            if !name.is_empty()
                && !symbol.is_absolute(LE)
                && let Some(address) = self.address_of(&symbols, index)?
            {
                let kind = match symbol.st_type() {
                    elf::STT_FUNC => SymbolKind::Function,
                    STT_AMDGPU_HSA_KERNEL => SymbolKind::KernelCode,
                    _ if name.ends_with(".kd") => SymbolKind::Descriptor,
                    elf::STT_NOTYPE if !symbol.is_local() => SymbolKind::GlobalLabel,
                    _ => SymbolKind::Other,
                };
                self.image.symbols.push(Symbol { name, address, size, kind });
            }
        }
        self.image.symbols.sort_by_key(|symbol| symbol.address);
        Ok(())
    }

    /// The address of a symbol, unless it is undefined or in a section that is not loaded.
    fn address_of(&self, symbols: &Symbols, index: SymbolIndex) -> Result<Option<u64>, ReadError> {
        let symbol = symbols.symbol(index)?;
        let value = symbol.st_value(LE);
        if symbol.is_absolute(LE) {
            return Ok(Some(value));
        }
        if symbol.is_common(LE) || symbol.st_shndx(LE).0 == SHN_AMDGPU_LDS {
            return Ok(self.common.get(&index).copied());
        }
        let section = symbols.symbol_section(LE, symbol, index)?;
        let origin = section.and_then(|section| self.addresses.get(&section));
        Ok(origin
            .map(|&origin| value.wrapping_add(if self.relocatable { origin } else { self.base })))
    }

    fn relocate(&mut self) -> Result<(), ReadError> {
        let got_address = self.next_address(GOT_ENTRY_BYTES);
        let mut got = Vec::new();
        let mut budget = self.file.len() as u64;
        // Finding a table takes a pass over the sections, and there may be one for each function.
        let mut symbols = Symbols::default();
        for header in self.table.iter() {
            let origin = match self.addresses.get(&header.info_link(LE)) {
                Some(&address) if self.relocatable => address,
                _ if !self.relocatable && header.sh_flags(LE).0 & elf::SHF_ALLOC.0 != 0 => {
                    self.base
                }
                _ => continue,
            };
            let entries = relocation::table(header, self.file)?;
            if !entries.is_empty() {
                budget =
                    budget.checked_sub(header.sh_size(LE)).ok_or(Damage::OverlappingRelocations)?;
            }
            for relocation::Entry { offset, kind, symbol, addend } in entries {
                if symbol.0 != 0 && symbols.section() != header.link(LE) {
                    symbols = self.table.symbol_table_by_index(LE, self.file, header.link(LE))?;
                }
                let place = origin.wrapping_add(offset);
                let Some(mut target) = self.target_of(&symbols, symbol, kind, place)? else {
                    continue;
                };
                if kind.uses_got() {
                    got.extend(target.to_le_bytes());
                    target = got_address.wrapping_add(got.len() as u64 - GOT_ENTRY_BYTES);
                }
                let site = self.image.bytes_at_mut(place).unwrap_or_default();
                let addend = addend.map_or_else(|| kind.addend_in(site), Ok)?;
                kind.apply(site, place, target.wrapping_add_signed(addend))?;
            }
        }
        if !got.is_empty() {
            let section = self.add_section(".got", got_address, got.len() as u64)?;
            (section.bytes, section.writable) = (got, false);
        }
        Ok(())
    }

    /// What the relocation at `place` refers to. An undefined symbol is an error only when used.
    fn target_of(
        &mut self,
        symbols: &Symbols<'a>,
        index: SymbolIndex,
        kind: Relocation,
        place: u64,
    ) -> Result<Option<u64>, ReadError> {
        if index.0 == 0 {
            return Ok(Some(if kind == Relocation::Relative64 { self.base } else { 0 }));
        }
        let symbol = symbols.symbol(index)?;
        if let Some(address) = self.address_of(symbols, index)? {
            return Ok(Some(address));
        }
        let name = name_of(symbols, symbol)?;
        let address = self.end_of_array(name).or(symbol.is_weak().then_some(0));
        if address.is_none() {
            self.image.undefined.insert(place, name);
        }
        Ok(address)
    }

    /// The address that a linker gives to a symbol such as `__init_array_start`.
    fn end_of_array(&self, symbol: &str) -> Option<u64> {
        let (array, end) = symbol.strip_prefix("__")?.rsplit_once('_')?;
        let empty = ARRAYS.contains(&array).then_some(self.base..self.base);
        let range = self.arrays.get(array).cloned().or(empty)?;
        match end {
            "start" => Some(range.start),
            "end" => Some(range.end),
            _ => None,
        }
    }
}

fn name_of<'a>(symbols: &Symbols<'a>, symbol: &Sym64<LE>) -> Result<&'a str, ReadError> {
    Ok(str::from_utf8(symbols.symbol_name(LE, symbol)?).map_err(|_| Damage::SymbolName)?)
}
