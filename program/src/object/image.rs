//! A code object as it lies in memory: its sections, with relocations applied, and its symbols.

use std::collections::BTreeMap;
use std::ops::Range;

use super::metadata::Note;

/// A code object as it lies in device memory.
#[derive(Default)]
pub(super) struct Image<'a> {
    /// By rising address.
    pub sections: Vec<Section>,
    /// By rising address.
    pub symbols: Vec<Symbol<'a>>,
    pub metadata: Vec<Note<'a>>,
    /// The places that should hold the address of a symbol which nothing defines.
    pub undefined: BTreeMap<u64, &'a str>,
}

pub(super) struct Section {
    /// Its number in the file.
    pub index: usize,
    pub name: String,
    pub address: u64,
    pub bytes: Vec<u8>,
    pub writable: bool,
    pub executable: bool,
}

impl Section {
    pub fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }

    /// The bytes at these addresses, which are within the section.
    pub fn slice(&self, range: Range<u64>) -> &[u8] {
        &self.bytes[(range.start - self.address) as usize..(range.end - self.address) as usize]
    }
}

pub(super) struct Symbol<'a> {
    pub name: &'a str,
    pub address: u64,
    pub size: u64,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolKind {
    Function,
    Descriptor,
    /// A kernel that starts with an `amd_kernel_code_t`, as in code object version 2.
    KernelCode,
    /// It has no type, as a function written by hand often has not.
    GlobalLabel,
    Other,
}

impl<'a> Image<'a> {
    fn section_index(&self, address: u64) -> Option<usize> {
        let index = self.sections.partition_point(|section| section.end() <= address);
        self.sections.get(index).is_some_and(|section| section.address <= address).then_some(index)
    }

    pub fn section_at(&self, address: u64) -> Option<&Section> {
        self.section_index(address).map(|index| &self.sections[index])
    }

    pub fn symbol_at(&self, address: u64) -> Option<&Symbol<'a>> {
        let index = self.symbols.binary_search_by_key(&address, |symbol| symbol.address);
        index.ok().map(|index| &self.symbols[index])
    }

    /// The bytes from `address` to the end of its section.
    pub fn bytes_at(&self, address: u64) -> Option<&[u8]> {
        let section = self.section_at(address)?;
        Some(&section.bytes[(address - section.address) as usize..])
    }

    pub fn bytes_at_mut(&mut self, address: u64) -> Option<&mut [u8]> {
        let index = self.section_index(address)?;
        let section = &mut self.sections[index];
        Some(&mut section.bytes[(address - section.address) as usize..])
    }
}
