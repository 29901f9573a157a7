//! Clang's offload bundles: one code object per target, often inside a host binary.

use std::borrow::Cow;
use std::io::Read;

use super::processor::is_code_object;
use crate::limits::{Limit, MAX_DECOMPRESSED_BYTES};
use crate::{Damage, ReadError};

const PLAIN_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";

pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(PLAIN_MAGIC) || bytes.starts_with(COMPRESSED_MAGIC)
}

/// One device entry of a bundle.
pub(super) struct Entry<'a> {
    /// `None` if only the code object in `bytes` says.
    pub target_id: Option<&'a str>,
    pub bytes: &'a [u8],
}

impl<'a> Entry<'a> {
    /// The entry that is called `id`, such as `hipv4-amdgcn-amd-amdhsa--gfx90a`, if it is for an AMD GPU.
    pub fn of_device(id: &'a str, bytes: &'a [u8]) -> Option<Entry<'a>> {
        let target_id = id.find("gfx").map(|at| &id[at..]);
        (target_id.is_some() || is_code_object(bytes)).then_some(Entry { target_id, bytes })
    }
}

/// Visits the bundles that lie end to end in `bytes`, with zeros between them.
///
/// A host binary has one for each source file. Only one is held decompressed at a time.
pub(super) fn for_each(
    mut bytes: &[u8],
    visit: &mut dyn FnMut(&[Entry]) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        bytes = &bytes[start..];
        let (plain, stored_length) = match bytes.strip_prefix(COMPRESSED_MAGIC) {
            Some(rest) => {
                let (plain, unread) = decompress(rest)?;
                (Cow::Owned(plain), Some(bytes.len() - unread))
            }
            None => (Cow::Borrowed(bytes), None),
        };
        let (entries, plain_length) = entries(&plain).ok_or(Damage::BundleCutShort)?;
        visit(&entries)?;
        bytes = &bytes[stored_length.unwrap_or(plain_length)..];
    }
    Ok(())
}

/// The device entries of a plain bundle, and where it ends.
fn entries(bundle: &[u8]) -> Option<(Vec<Entry<'_>>, usize)> {
    let mut header = bundle.strip_prefix(PLAIN_MAGIC)?;
    let (mut entries, mut end) = (Vec::new(), 0);
    for _ in 0..number(&mut header, 8)? {
        let offset = number(&mut header, 8)?;
        let size = number(&mut header, 8)?;
        let id_length = number(&mut header, 8)?;
        let id = str::from_utf8(header.split_off(..id_length)?).ok()?;
        let bytes = bundle.get(offset..)?.get(..size)?;
        end = end.max(offset + size);
        entries.extend(Entry::of_device(id, bytes));
    }
    Some((entries, end.max(bundle.len() - header.len())))
}

/// The bundle in a compressed one, given without its magic, and the count of bytes after it.
fn decompress(mut bytes: &[u8]) -> Result<(Vec<u8>, usize), ReadError> {
    let mut field = |width| number(&mut bytes, width).ok_or(Damage::BundleCutShort);
    let (version, method) = (field(2)?, field(2)?);
    let (total_width, size_width) = match version {
        1 => (0, 4),
        2 => (4, 4),
        3 => (8, 8),
        _ => return Err(ReadError::Unsupported("a compressed bundle of a version past 3")),
    };
    // Both compressed formats mark their own end, which version 1 does not record.
    let (_total, size, _hash) = (field(total_width)?, field(size_width)?, field(8)?);
    if size as u64 > MAX_DECOMPRESSED_BYTES {
        return Err(ReadError::TooLarge(Limit::Unpacked));
    }
    let mut plain = Vec::new();
    let most = size as u64 + 1;
    plain.try_reserve_exact(size + 1).map_err(std::io::Error::from)?;
    let read = match method {
        0 => flate2::bufread::ZlibDecoder::new(&mut bytes).take(most).read_to_end(&mut plain),
        1 => ruzstd::decoding::StreamingDecoder::new(&mut bytes)
            .map_err(std::io::Error::other)
            .and_then(|decoder| decoder.take(most).read_to_end(&mut plain)),
        _ => return Err(ReadError::Unsupported("a compression other than zlib and zstd")),
    };
    match read {
        Ok(length) if length == size => Ok((plain, bytes.len())),
        Ok(_) => Err(Damage::Compression("its size is not the stated one".to_owned()).into()),
        Err(error) => Err(Damage::Compression(error.to_string()).into()),
    }
}

/// Takes a little-endian number of `width` bytes off the front.
pub(super) fn number(bytes: &mut &[u8], width: usize) -> Option<usize> {
    let mut value = [0; 8];
    value[..width].copy_from_slice(bytes.split_off(..width)?);
    u64::from_le_bytes(value).try_into().ok()
}
