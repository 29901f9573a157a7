//! The target that a file of assembly states.

use object::elf;

use super::line::arguments;
use crate::object::processor::{HSA_ABI, processor_of_isa_version, processor_of_old_name};
use crate::{ReadError, ReadOptions, TargetId};

const BUNDLE_START: &str = "__CLANG_OFFLOAD_BUNDLE____START__";

/// A target id, with the operating system of its triple.
pub(super) struct Stated {
    pub id: String,
    pub os: elf::OsAbi,
}

impl Stated {
    /// What a line such as `.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"` states.
    pub fn of(line: &str) -> Option<Stated> {
        let (directive, operands) = line.trim_start().split_once(char::is_whitespace)?;
        match directive {
            ".amdgcn_target" | ".amd_amdgpu_isa" => Stated::of_triple(operands.split('"').nth(1)?),
            ".hsa_code_object_isa" => {
                let numbers = arguments(operands).into_iter().map_while(|it| it.parse().ok());
                let version = numbers.collect::<Vec<u32>>().try_into().ok()?;
                Some(Stated { id: processor_of_isa_version(version), os: HSA_ABI })
            }
            _ => None,
        }
    }

    fn of_triple(triple: &str) -> Option<Stated> {
        let id = &triple[triple.find("gfx")?..];
        // Version 3 wrote `gfx900+xnack`, for "any" too.
        let id = if id.contains(':') { id } else { id.split('+').next()? };
        let os = match triple.split('-').nth(2) {
            Some("amdpal") => elf::OsAbi(65),
            Some("mesa3d") => elf::OsAbi(66),
            Some("" | "unknown") => elf::ELFOSABI_NONE,
            _ => HSA_ABI,
        };
        Some(Stated { id: processor_of_old_name(id).to_owned(), os })
    }
}

/// The first target that the file states and the options allow. Conditions may choose among several.
pub(super) fn settle(
    text: &str,
    options: &ReadOptions,
) -> Result<(TargetId, elf::OsAbi), ReadError> {
    let mut first_error = None;
    for stated in text.lines().filter_map(Stated::of) {
        match options.settle(Some(&stated.id)) {
            Ok(id) => return Ok((id, stated.os)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map_or_else(|| Ok((options.settle(None)?, HSA_ABI)), Err)
}

/// If clang bundled assembly for several targets, the text with the lines for the others emptied.
pub(super) fn unbundle(text: &str, options: &ReadOptions) -> Result<Option<String>, ReadError> {
    fn part(line: &str) -> Option<&str> {
        line.strip_prefix(['#', ';'])?.trim().strip_prefix(BUNDLE_START)
    }
    let parts: Vec<&str> = text.lines().filter_map(part).collect();
    let ids: Vec<&str> = parts.iter().filter_map(|name| Some(&name[name.find("gfx")?..])).collect();
    let usable: Vec<&str> =
        ids.iter().copied().filter(|id| options.settle(Some(id)).is_ok()).collect();
    let chosen = match (&usable[..], ids.first()) {
        _ if parts.is_empty() => return Ok(None),
        (_, None) => return Err(ReadError::HostOnly),
        ([], Some(first)) => return options.settle(Some(first)).map(|_| None),
        ([_, _, ..], _) if options.target.is_none() => {
            return Err(ReadError::SeveralTargets(usable.into_iter().map(Into::into).collect()));
        }
        ([first, ..], _) => *first,
    };
    let mut is_chosen = false;
    let lines = text.lines().flat_map(|line| {
        is_chosen = part(line).map_or(is_chosen, |name| name.ends_with(chosen));
        [if is_chosen { line } else { "" }, "\n"]
    });
    Ok(Some(lines.collect()))
}
