//! What the assembler makes, and the relocatable ELF file that holds it.

use object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use crate::object::Relocation;

#[derive(Debug)]
pub(super) struct Unit {
    pub e_flags: u32,
    pub os: elf::OsAbi,
    pub abi_version: u8,
    pub sections: Vec<Section>,
    /// The local ones come first.
    pub symbols: Vec<Symbol>,
}

#[derive(Debug)]
pub(super) struct Section {
    pub name: String,
    /// Its number in the ELF file, unless it is left out.
    pub number: Option<usize>,
    pub kind: elf::SectionType,
    pub flags: elf::SectionFlags,
    pub alignment: u64,
    pub bytes: Vec<u8>,
    pub references: Vec<Reference>,
}

impl Section {
    pub fn is_code(&self) -> bool {
        self.flags.0 & elf::SHF_EXECINSTR.0 != 0
    }

    /// What the file holds of it.
    fn stored(&self) -> &[u8] {
        if self.kind == elf::SHT_NOBITS { &[] } else { &self.bytes }
    }

    pub fn is_loaded(&self) -> bool {
        self.flags.0 & elf::SHF_ALLOC.0 != 0
    }
}

/// A field that the linker or the loader is to fill.
#[derive(Debug)]
pub(super) struct Reference {
    pub offset: u64,
    pub kind: Relocation,
    /// Its position in [`Unit::symbols`].
    pub symbol: usize,
    pub addend: i64,
}

#[derive(Debug)]
pub(super) struct Symbol {
    pub name: String,
    /// The number of its section, unless it is undefined.
    pub section: Option<usize>,
    pub offset: u64,
    pub size: u64,
    pub binding: elf::SymbolBind,
    pub kind: elf::SymbolType,
    pub visibility: elf::SymbolVisibility,
}

impl Symbol {
    pub fn of_section(number: usize) -> Symbol {
        Symbol {
            name: String::new(),
            section: Some(number),
            offset: 0,
            size: 0,
            binding: elf::STB_LOCAL,
            kind: elf::STT_SECTION,
            visibility: elf::STV_DEFAULT,
        }
    }
}

impl Unit {
    pub fn to_elf(&self) -> object::write::Result<Vec<u8>> {
        let sections: Vec<_> = self.sections.iter().filter(|it| it.number.is_some()).collect();
        let relocated = || sections.iter().zip(1..).filter(|(it, _)| !it.references.is_empty());
        let table_names: Vec<_> = relocated().map(|(it, _)| format!(".rela{}", it.name)).collect();
        let mut file = Vec::new();
        let mut elf = Writer::new(Endianness::Little, true, &mut file);

        elf.reserve_file_header();
        let mut contents = Vec::new();
        for section in &sections {
            elf.reserve_section_index();
            let offset = elf.reserve(section.stored().len() as u64, section.alignment);
            contents.push((elf.add_section_name(section.name.as_bytes()), offset));
        }
        let mut tables = Vec::new();
        for ((section, _), name) in relocated().zip(&table_names) {
            elf.reserve_section_index();
            let offset = elf.reserve_relocations(section.references.len(), true);
            tables.push((elf.add_section_name(name.as_bytes()), offset));
        }
        let names = self.reserve_symbols(&mut elf);
        let symtab = elf.reserve_symtab_section_index();
        elf.reserve_symtab();
        elf.reserve_strtab_section_index();
        elf.reserve_strtab()?;
        elf.reserve_shstrtab_section_index();
        elf.reserve_shstrtab()?;
        elf.reserve_section_headers();

        elf.write_file_header(&self.header())?;
        for section in &sections {
            elf.write_align(section.alignment);
            elf.write(section.stored());
        }
        relocated().for_each(|(section, _)| write_references(&mut elf, section));
        self.write_symbols(&mut elf, &names);
        elf.write_strtab();
        elf.write_shstrtab();

        elf.write_null_section_header();
        for (section, &(name, offset)) in sections.iter().zip(&contents) {
            elf.write_section_header(&section_header(
                section,
                elf.section_name_offset(Some(name)),
                offset,
            ));
        }
        for ((section, number), &(name, offset)) in relocated().zip(&tables) {
            let (number, count) =
                (object::write::elf::SectionIndex(number), section.references.len());
            elf.write_relocation_section_header(name, number, symtab, offset, count, true);
        }
        let locals = self.symbols.iter().filter(|it| it.binding == elf::STB_LOCAL).count();
        elf.write_symtab_section_header(locals as u32 + 1);
        elf.write_strtab_section_header();
        elf.write_shstrtab_section_header();
        Ok(file)
    }

    fn header(&self) -> FileHeader {
        FileHeader {
            os_abi: self.os,
            abi_version: self.abi_version,
            e_type: elf::ET_REL,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(self.e_flags),
        }
    }

    fn reserve_symbols<'a>(&'a self, elf: &mut Writer<'a>) -> Vec<Option<object::write::StringId>> {
        elf.reserve_null_symbol_index();
        elf.require_strtab();
        let reserve = |symbol: &'a Symbol| {
            elf.reserve_symbol_index(None);
            (!symbol.name.is_empty()).then(|| elf.add_string(symbol.name.as_bytes()))
        };
        self.symbols.iter().map(reserve).collect()
    }

    fn write_symbols(&self, elf: &mut Writer, names: &[Option<object::write::StringId>]) {
        elf.write_null_symbol();
        for (symbol, &name) in self.symbols.iter().zip(names) {
            elf.write_symbol(&Sym {
                section: symbol.section.map(|number| number as u32),
                st_name: elf.string_offset(name),
                st_info: symbol.binding | symbol.kind,
                st_other: elf::SymbolOther(symbol.visibility.0),
                st_shndx: elf::SHN_UNDEF,
                st_value: symbol.offset,
                st_size: symbol.size,
            });
        }
    }
}

fn write_references(elf: &mut Writer, section: &Section) {
    elf.write_align_relocation();
    for reference in &section.references {
        let relocation = Rel {
            r_offset: reference.offset,
            r_sym: reference.symbol as u32 + 1,
            r_type: elf::RelocationType(reference.kind as u32),
            r_addend: reference.addend,
        };
        elf.write_relocation(true, &relocation);
    }
}

fn section_header(section: &Section, sh_name: u32, sh_offset: u64) -> SectionHeader {
    SectionHeader {
        sh_name,
        sh_type: section.kind,
        sh_flags: section.flags,
        sh_addr: 0,
        sh_offset,
        sh_size: section.bytes.len() as u64,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: section.alignment,
        sh_entsize: 0,
    }
}
