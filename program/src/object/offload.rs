//! The files that clang puts device code in: bundles, offload binaries, and the objects, libraries
//! and executables that hold those.

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

use super::bundle::{self, Entry, number};
use super::processor::is_code_object;
use crate::{Damage, ReadError};

const OFFLOAD_BINARY_MAGIC: &[u8] = b"\x10\xff\x10\xad";
const OFFLOAD_ENTRY_BYTES: usize = 40;
const ARCHIVE_MAGIC: &[u8] = b"!<arch>\n";
/// ELF, a Windows executable, and a Windows object for x86-64.
const OBJECT_MAGICS: [&[u8]; 3] = [b"\x7fELF", b"MZ\x90\0", b"\x64\x86"];
/// lld's executables for Windows start otherwise than Microsoft's.
const LLD_PE_MAGIC: &[u8] = b"MZx\0";

type Visit<'v> = &'v mut dyn FnMut(&[Entry]) -> Result<(), ReadError>;

pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let mut magics =
        OBJECT_MAGICS.iter().chain(&[LLD_PE_MAGIC, ARCHIVE_MAGIC, OFFLOAD_BINARY_MAGIC]);
    bundle::is_bundle(bytes) || magics.any(|magic| bytes.starts_with(magic))
}

/// Visits the device code of a file in groups. A group has the same source for several targets.
pub(super) fn for_each_group(file: &[u8], visit: Visit) -> Result<(), ReadError> {
    if !file.starts_with(ARCHIVE_MAGIC) {
        return groups_of_member(file, visit);
    }
    for member in ArchiveFile::parse(file)?.members() {
        match member?.data(file)? {
            member if is_binary(member) => groups_of_member(member, visit)?,
            member if member.starts_with(b"BC\xc0\xde") => return Err(ReadError::LlvmIr),
            _ => {}
        }
    }
    Ok(())
}

fn groups_of_member(file: &[u8], visit: Visit) -> Result<(), ReadError> {
    if is_code_object(file) {
        return visit(&[Entry { target_id: None, bytes: file }]);
    }
    if bundle::is_bundle(file) {
        return bundle::for_each(file, visit);
    }
    if file.starts_with(OFFLOAD_BINARY_MAGIC) {
        return visit(&offload_binaries(file)?);
    }
    let mut bundled = Vec::new();
    for section in object::File::parse(file)?.sections() {
        // A Windows executable keeps eight letters of a section's name.
        match section.name().unwrap_or("") {
            ".hip_fatbin" | ".hip_fat" => bundle::for_each(section.data()?, visit)?,
            ".llvm.offloading" | ".llvm.offloading.relocatable" | ".llvm.of" => {
                visit(&offload_binaries(section.data()?)?)?;
            }
            name if bundle::is_bundle(name.as_bytes()) => {
                bundled.extend(Entry::of_device(name, section.data()?));
            }
            _ => {}
        }
    }
    visit(&bundled)
}

/// The images of the offload binaries that lie end to end in `bytes`, with zeros between them.
fn offload_binaries(mut bytes: &[u8]) -> Result<Vec<Entry<'_>>, ReadError> {
    let mut entries = Vec::new();
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        let binary = &bytes[start..];
        let mut header = binary.strip_prefix(OFFLOAD_BINARY_MAGIC).ok_or(Damage::BundleCutShort)?;
        let mut field = |width| number(&mut header, width).ok_or(Damage::BundleCutShort);
        let (version, size, table, count) = (field(4)?, field(8)?, field(8)?, field(8)?);
        // Version 2 has several entries, and gives the length of each string.
        let (count, string_bytes) = match version {
            1 => (1, 16),
            2 => (count, 24),
            _ => return Err(ReadError::Unsupported("an offload binary of a version past 2")),
        };
        let (binary, rest) = binary.split_at_checked(size).ok_or(Damage::BundleCutShort)?;
        let table =
            binary.get(table..).and_then(|it| it.get(..count.checked_mul(OFFLOAD_ENTRY_BYTES)?));
        for entry in
            table.filter(|_| size > 0).ok_or(Damage::BundleCutShort)?.chunks(OFFLOAD_ENTRY_BYTES)
        {
            entries.extend(image(binary, entry, string_bytes).ok_or(Damage::BundleCutShort)?);
        }
        bytes = rest;
    }
    Ok(entries)
}

/// What an entry of an offload binary refers to, if that is for an AMD GPU.
fn image<'a>(binary: &'a [u8], mut entry: &[u8], string_bytes: usize) -> Option<Option<Entry<'a>>> {
    /// Real entries have two or three strings, each of a few letters.
    const MOST: usize = 256;
    let mut field = || number(&mut entry, 8);
    let (_kinds, strings, count, offset, size) = (field()?, field()?, field()?, field()?, field()?);
    let text = |pair: &mut &[u8]| {
        let text = binary.get(number(pair, 8)?..)?;
        str::from_utf8(&text[..text.iter().take(MOST).position(|&byte| byte == 0)?]).ok()
    };
    let pairs = binary.get(strings..)?.chunks(string_bytes).take(count.min(MOST));
    let mut pairs = pairs.filter_map(|mut pair| Some((text(&mut pair)?, text(&mut pair)?)));
    let arch = pairs.find(|&(key, _)| key == "arch").map_or("", |(_, value)| value);
    Some(Entry::of_device(arch, binary.get(offset..)?.get(..size)?))
}
