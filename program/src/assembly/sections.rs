//! The sections of a file, and the place in them where the next bytes go.

use std::collections::BTreeMap;

use object::elf;
use rustc_hash::FxHashMap;

use super::unit::Section;
use crate::limits::{Limit, MAX_IMAGE_BYTES};

/// Fewer than an ELF file can number, with a relocation table for each.
const MAX_SECTIONS: usize = 30_000;

/// A section's position in the list, and the number of a subsection.
pub(super) type Subsection = (usize, u32);

/// Where each subsection starts in its section, if not at 0.
pub(super) type Layout = BTreeMap<Subsection, u64>;

/// What `.section` says.
#[derive(Default)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    /// Flags such as `ax`, which add to those that a well-known name implies.
    pub letters: String,
    pub kind: Option<elf::SectionType>,
    /// The group and the unique number, which tell sections of one name apart.
    pub key: String,
}

pub(super) struct Sections {
    pub list: Vec<Section>,
    positions: FxHashMap<(String, String), usize>,
    kept: usize,
    /// Whether sections that are not loaded are kept too, but for debug information.
    keeps_unloaded: bool,
    current: Subsection,
    previous: Option<Subsection>,
    pushed: Vec<(Subsection, Option<Subsection>)>,
    offset: u64,
    /// A subsection starts where the one before it ends, which only a whole pass can tell.
    assumed: Layout,
    ends: BTreeMap<Subsection, u64>,
    /// The bytes in all sections together.
    emitted: u64,
}

impl Sections {
    /// Starts in `.text`.
    pub fn new(assumed: Layout, keeps_unloaded: bool) -> Sections {
        let mut sections = Sections {
            list: Vec::new(),
            positions: FxHashMap::default(),
            kept: 0,
            keeps_unloaded,
            current: (0, 0),
            previous: None,
            pushed: Vec::new(),
            offset: 0,
            assumed,
            ends: BTreeMap::new(),
            emitted: 0,
        };
        sections.add(Declaration { name: ".text", ..Declaration::default() });
        sections
    }

    pub fn position(&self) -> (usize, u64) {
        (self.current.0, self.offset)
    }

    pub fn current(&self) -> &Section {
        &self.list[self.current.0]
    }

    pub fn raise_alignment(&mut self, alignment: u64) {
        let section = &mut self.list[self.current.0];
        section.alignment = section.alignment.max(alignment);
    }

    pub fn switch(&mut self, declared: Declaration, subsection: u32) -> Result<(), String> {
        let section = match self.positions.get(&(declared.name.to_owned(), declared.key.clone())) {
            Some(&known) => known,
            None if self.list.len() < MAX_SECTIONS => self.add(declared),
            None => return Err(format!("there are over {MAX_SECTIONS} sections")),
        };
        self.previous = Some(self.move_to((section, subsection)));
        Ok(())
    }

    /// `.subsection`
    pub fn switch_subsection(&mut self, subsection: u32) {
        self.previous = Some(self.move_to((self.current.0, subsection)));
    }

    /// `.previous`. `None` if there is no such section.
    pub fn switch_back(&mut self) -> Option<()> {
        self.previous = Some(self.move_to(self.previous?));
        Some(())
    }

    pub fn push(&mut self) {
        self.pushed.push((self.current, self.previous));
    }

    /// `None` if nothing was pushed.
    pub fn pop(&mut self) -> Option<()> {
        let (current, previous) = self.pushed.pop()?;
        self.move_to(current);
        self.previous = previous;
        Some(())
    }

    /// Returns the subsection that was left.
    fn move_to(&mut self, next: Subsection) -> Subsection {
        self.ends.insert(self.current, self.offset);
        self.offset = self.ends.get(&next).or(self.assumed.get(&next)).copied().unwrap_or(0);
        std::mem::replace(&mut self.current, next)
    }

    fn add(&mut self, declared: Declaration) -> usize {
        let Declaration { name, letters, kind, key } = declared;
        let family = name.strip_prefix('.').and_then(|rest| rest.split('.').next());
        let (implied, usual_kind) = match family.unwrap_or_default() {
            "text" | "init" | "fini" => ("ax", elf::SHT_PROGBITS),
            "rodata" | "rodata1" => ("a", elf::SHT_PROGBITS),
            "data" | "data1" => ("aw", elf::SHT_PROGBITS),
            "bss" => ("aw", elf::SHT_NOBITS),
            "init_array" => ("aw", elf::SHT_INIT_ARRAY),
            "fini_array" => ("aw", elf::SHT_FINI_ARRAY),
            "note" => ("", elf::SHT_NOTE),
            _ => ("", elf::SHT_PROGBITS),
        };
        let has = |letter| implied.contains(letter) || letters.contains(letter);
        let flags = [('a', elf::SHF_ALLOC), ('w', elf::SHF_WRITE), ('x', elf::SHF_EXECINSTR)];
        let flags = flags.iter().filter(|(letter, _)| has('a') && has(*letter));
        let is_kept = has('a') || self.keeps_unloaded && !name.starts_with(".debug_");
        self.kept += usize::from(is_kept);
        self.list.push(Section {
            number: is_kept.then_some(self.kept),
            name: name.to_owned(),
            kind: kind.unwrap_or(usual_kind),
            flags: elf::SectionFlags(flags.map(|(_, flag)| flag.0).sum()),
            alignment: if has('x') { 4 } else { 1 },
            bytes: Vec::new(),
            references: Vec::new(),
        });
        self.positions.insert((name.to_owned(), key), self.list.len() - 1);
        self.list.len() - 1
    }

    /// Appends `count` copies of `bytes`.
    pub fn emit(&mut self, bytes: &[u8], count: u64) -> Result<(), String> {
        let length = count.saturating_mul(bytes.len() as u64);
        self.emitted = self.emitted.saturating_add(length);
        if self.emitted > MAX_IMAGE_BYTES {
            return Err(Limit::Image.to_string());
        }
        let (start, end) = (self.offset as usize, (self.offset + length) as usize);
        self.offset += length;
        let section = &mut self.list[self.current.0];
        if section.kind == elf::SHT_NOBITS && count > 0 && bytes.iter().any(|&byte| byte != 0) {
            return Err(format!("`{}` can hold only zeros", section.name));
        }
        if section.number.is_some() && length > 0 {
            let more = end.saturating_sub(section.bytes.len());
            section.bytes.try_reserve(more).map_err(|_| "there is no memory for this")?;
            section.bytes.resize(section.bytes.len() + more, 0);
            let copies = section.bytes[start..end].chunks_exact_mut(bytes.len());
            copies.for_each(|copy| copy.copy_from_slice(bytes));
        }
        Ok(())
    }

    /// Where the subsections start, given what they now hold, unless that is what was assumed.
    pub fn corrected_layout(&mut self) -> Option<Layout> {
        self.ends.insert(self.current, self.offset);
        let (mut layout, mut next) = (Layout::new(), (0, 0));
        for (&subsection, &end) in &self.ends {
            let start = if next.0 == subsection.0 { next.1 } else { 0 };
            layout.extend((start != 0).then_some((subsection, start)));
            next = (subsection.0, start + end - self.assumed.get(&subsection).unwrap_or(&0));
        }
        (layout != self.assumed).then_some(layout)
    }
}
