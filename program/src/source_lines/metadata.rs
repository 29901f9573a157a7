//! Source lines from MIR's `debug-location` and the `!DILocation`s of its IR.

use rustc_hash::FxHashMap;
use wavefold_isa::Inst;

use super::SourceLine;
use crate::limits::MAX_NESTING;

/// The text of each metadata node, by its name with the `!`.
pub(super) fn nodes(module: &str) -> FxHashMap<&str, &str> {
    let lines = module.lines().map(str::trim_start).filter(|line| line.starts_with('!'));
    lines.filter_map(|line| line.split_once(" = ")).collect()
}

pub(super) fn lines(inst: &Inst, nodes: &FxHashMap<&str, &str>) -> Vec<SourceLine> {
    // A node stands in place, or is named by its number.
    let node = |text: &'_ str| -> Option<String> {
        let name = text.split([',', ')', ' ']).next()?;
        Some(nodes.get(name).copied().unwrap_or(text).to_owned())
    };
    let annotation = inst.annotation.as_deref().and_then(|it| it.split_once("debug-location "));
    let first = annotation.and_then(|(_, location)| node(location));
    let locations = std::iter::successors(first, |location| node(field(location, "inlinedAt")?));
    let line = |location: String| {
        let line = field(&location, "line")?.split([',', ')']).next()?.parse().ok()?;
        let file = node(field(&node(field(&location, "scope")?)?, "file")?)?;
        Some(SourceLine { file: field(&file, "filename")?.split('"').nth(1)?.to_owned(), line })
    };
    locations.take(MAX_NESTING).filter_map(line).collect()
}

/// The text from a field's value on.
fn field<'t>(node: &'t str, name: &str) -> Option<&'t str> {
    let is_whole = |&(at, _): &(usize, &str)| node[..at].ends_with(['(', ' ']);
    node.match_indices(name)
        .filter(is_whole)
        .find_map(|(at, _)| node[at + name.len()..].strip_prefix(": "))
}
