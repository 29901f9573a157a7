//! Functions without their YAML: a bare body, or what `-print-after` and `-debug` print.

use rustc_hash::FxHashSet;

use super::document::lines;
use super::header::Header;
use super::line::Line;
use crate::{StackObject, SyntaxError};

/// Lines of a dump that say nothing that the instructions do not.
const IGNORED: [&str; 6] = [
    "Function Live Ins:",
    "Frame Objects:",
    "save/restore points:",
    "save points",
    "restore points",
    "Jump Tables:",
];

const END: &str = "# End machine code";
const START: &str = "# Machine code for function ";

/// Each function's header and the lines of its body.
pub(super) fn split(text: &str) -> Result<Vec<(Header, Vec<Line<'_>>)>, SyntaxError> {
    let mut functions = Vec::new();
    let mut names = FxHashSet::default();
    // Around a dump there may be any other output of the compiler.
    let mut inside = !text.lines().any(|line| line.trim().starts_with(START));
    if inside {
        functions.push((Header::unknown(), Vec::new()));
    }
    let mut has_code = false;
    for line in lines(text) {
        let code = line.text.trim();
        if let Some(title) = code.strip_prefix(START) {
            let name = title.rsplit_once(':').map_or(title, |(name, _)| name);
            if !names.insert(name) {
                let error = line.error(name, "this is a second dump of the same function");
                return Err(error.with_help("save each dump in a file of its own".to_owned()));
            }
            functions
                .push((Header { name: Some(name.to_owned()), ..Header::unknown() }, Vec::new()));
            inside = true;
        } else if code.starts_with(END) || matches!(code, "---" | "...") {
            if code.starts_with(END) && !inside {
                return Err(line.error(code, "the first line of this function's dump is missing"));
            }
            if inside && !names.is_empty() && !code.starts_with(END) {
                return Err(line.error(code, "a part of the dump seems to be left out here"));
            }
            inside &= code == "---" && !has_code;
        } else if !inside && is_code(code, names.is_empty() && !functions.is_empty()) {
            return Err(line.error(code, "this stands outside every function"));
        } else if let (true, Some((header, body))) = (inside, functions.last_mut()) {
            if let Some(object) = code.strip_prefix("fi#") {
                let added = add_stack_object(header, object);
                added.ok_or_else(|| {
                    line.error(code, "expected a stack object, as in `fi#0: size=4, align=4`")
                })?;
            } else if !IGNORED.iter().any(|prefix| code.starts_with(prefix)) {
                has_code |= is_code(code, true);
                body.push(line);
            }
        }
    }
    Ok(functions)
}

/// After a bare body only comments may follow. Around dumps, only a block's label is surely code.
fn is_code(text: &str, is_bare_body: bool) -> bool {
    match is_bare_body {
        true => !text.is_empty() && !text.starts_with([';', '#']),
        false => text.starts_with("bb.") && text.ends_with(':'),
    }
}

/// Reads `0: size=4, align=4, at location [SP+8]`. Fixed objects come first, and count up to -1.
fn add_stack_object(header: &mut Header, text: &str) -> Option<()> {
    let (index, fields) = text.split_once(':')?;
    let field = |key| fields.split_once(key).and_then(|(_, rest)| rest.split([',', ']']).next());
    let (id, fixed_offset) = match index.parse::<i32>().ok()? {
        index @ 0.. => (index.cast_unsigned(), None),
        _ => (
            header.stack_ids.len() as u32,
            Some(field("[SP").and_then(|at| at.parse().ok()).unwrap_or(0)),
        ),
    };
    header.stack_ids.push(id);
    header.frame.objects.push(StackObject {
        size: field("size=").unwrap_or("0").parse().ok()?,
        alignment: field("align=").unwrap_or("1").parse::<u32>().ok()?.max(1),
        fixed_offset,
    });
    Some(())
}
