//! Where each function of a code object starts and ends.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::descriptor::{self as field, Descriptor};
use super::image::{Image, Section, SymbolKind};
use crate::{Damage, ReadError};

/// The hardware skips this much of a kernel whose arguments it preloads. Those bytes hold a
/// fallback for firmware that cannot, or a trap.
const PRELOAD_HEADER_BYTES: u64 = 256;

pub(super) struct Outline<'a> {
    pub name: String,
    pub section: &'a Section,
    pub start: u64,
    /// The part that runs.
    pub code: Range<u64>,
    /// Whether a symbol gave its size. If not, it may end in padding or be nothing else.
    pub sized: bool,
    /// If it is a kernel, the name that the metadata knows it by, and its descriptor.
    pub descriptor: Option<(&'a str, Descriptor)>,
}

/// How often each name has been used: the code objects of one library may share some.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, u32>);

impl Names {
    /// The second `f` becomes `f.2`.
    fn make_unique(&mut self, name: &mut String) {
        let uses = self.0.entry(name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            *name = format!("{name}.{uses}");
        }
    }
}

#[derive(Default)]
struct Start<'a> {
    name: &'a str,
    size: u64,
    /// The bytes before it that are its `amd_kernel_code_t`.
    header: u64,
    /// Several kernels may start at one place.
    descriptors: Vec<(&'a str, Descriptor)>,
}

/// The functions by address. Code that no symbol covers, as in a stripped file, counts as one too.
pub(super) fn functions<'a>(
    image: &'a Image,
    names: &mut Names,
) -> Result<Vec<Outline<'a>>, ReadError> {
    let starts = starts(image)?;
    let mut outlines = Vec::new();
    for section in image.sections.iter().filter(|section| section.executable) {
        let mut covered = section.address;
        let mut starts = starts.range(section.address..section.end()).peekable();
        while let Some((&address, start)) = starts.next() {
            outlines.extend(unnamed(section, covered..address - start.header));
            let next =
                starts.peek().map_or(section.end(), |(at, next)| *at - next.header).max(address);
            let end = address.saturating_add(start.size);
            covered = if start.size == 0 { next } else { next.min(end) };
            let kernels = start.descriptors.iter().copied().map(Some);
            for descriptor in kernels.chain(start.descriptors.is_empty().then_some(None)) {
                let preloads = descriptor.is_some_and(|(_, it)| it.has(field::PRELOAD_LENGTH));
                let entry = address + if preloads { PRELOAD_HEADER_BYTES } else { 0 };
                outlines.push(Outline {
                    name: descriptor.map_or(start.name, |(name, _)| name).to_owned(),
                    section,
                    start: address,
                    code: entry.min(covered)..covered,
                    sized: start.size != 0 && covered == end,
                    descriptor,
                });
            }
        }
        outlines.extend(unnamed(section, covered..section.end()));
    }
    outlines.iter_mut().for_each(|outline| names.make_unique(&mut outline.name));
    Ok(outlines)
}

fn starts<'a>(image: &Image<'a>) -> Result<BTreeMap<u64, Start<'a>>, ReadError> {
    let of_kind = |kind| image.symbols.iter().filter(move |symbol| symbol.kind == kind);
    let mut starts = BTreeMap::<u64, Start>::new();
    let mut sized_until = 0;
    for symbol in of_kind(SymbolKind::Function) {
        // An alias starts no function of its own.
        if symbol.address >= sized_until {
            starts.insert(
                symbol.address,
                Start { name: symbol.name, size: symbol.size, ..Start::default() },
            );
            sized_until = symbol.address.saturating_add(symbol.size);
        }
    }
    for symbol in of_kind(SymbolKind::Descriptor).chain(of_kind(SymbolKind::KernelCode)) {
        let name = symbol.name.strip_suffix(".kd").unwrap_or(symbol.name);
        let no_code = || Damage::NoCode(name.to_owned());
        let bytes = image.bytes_at(symbol.address).unwrap_or_default();
        let descriptor = match symbol.kind {
            SymbolKind::Descriptor => Descriptor(*bytes.first_chunk().ok_or_else(no_code)?),
            _ => Descriptor::of_kernel_code(bytes.first_chunk().ok_or_else(no_code)?)?,
        };
        let entry = descriptor.entry(symbol.address);
        image.section_at(entry).filter(|section| section.executable).ok_or_else(no_code)?;
        if symbol.kind == SymbolKind::KernelCode {
            starts.remove(&symbol.address);
        }
        let start = starts.entry(entry).or_default();
        start.descriptors.push((name, descriptor));
        if symbol.kind == SymbolKind::KernelCode {
            start.header = entry.checked_sub(symbol.address).ok_or_else(no_code)?;
            start.size = symbol.size.saturating_sub(start.header);
        }
    }
    // A label starts a function only where none runs on into it.
    let is_free = |address: u64| {
        let earlier = starts.range(..=address).next_back();
        earlier.is_none_or(|(&at, start)| start.size != 0 && address - at >= start.size)
    };
    let labels: Vec<_> =
        of_kind(SymbolKind::GlobalLabel).filter(|it| is_free(it.address)).collect();
    starts.extend(
        labels
            .iter()
            .map(|it| (it.address, Start { name: it.name, size: it.size, ..Start::default() })),
    );
    Ok(starts)
}

/// Named by its section and its offset in that, so that a bare snippet is `.text`.
fn unnamed(section: &Section, code: Range<u64>) -> Option<Outline<'_>> {
    (!code.is_empty()).then(|| {
        let name = match code.start - section.address {
            0 => section.name.clone(),
            offset => format!("{}+{offset:#x}", section.name),
        };
        Outline { name, section, start: code.start, code, sized: false, descriptor: None }
    })
}
