//! The code of a kernel that runs on, or jumps, into that of another function.

use std::collections::BTreeMap;

use wavefold_isa::{Target, Traits};

use super::code::{self, Decoded, pc_relative_address};
use super::outline::Outline;
use crate::ReadError;

/// The instructions of `outline` and, for a kernel, of those among `all` that it reaches other than
/// by a call to their start. They are sorted by address, and there are at most `room`.
pub(super) fn reachable_code<'a>(
    outline: &Outline<'a>,
    all: &[Outline<'a>],
    target: Target,
    mut room: usize,
) -> Result<Vec<Decoded<'a>>, ReadError> {
    let mut pieces = BTreeMap::new();
    let mut pending = vec![outline];
    while let Some(piece) = pending.pop() {
        if pieces.contains_key(&piece.code.start) || piece.section.index != outline.section.index {
            continue;
        }
        let code = code::decode_range(piece.section, piece.code.clone(), target, room)?;
        room -= code.len();
        if outline.descriptor.is_some() {
            pending.extend(entered(&code, piece, all));
            // A compiler's function with a size ends there, even after a call that never returns.
            let is_alone = piece.sized && pieces.is_empty() && pending.is_empty();
            if !is_alone && runs_on(&code) {
                pending.extend(containing(all, piece.code.end));
            }
        }
        pieces.insert(piece.code.start, code);
    }
    Ok(pieces
        .into_values()
        .reduce(|mut code, mut more| {
            code.append(&mut more);
            code
        })
        .unwrap_or_default())
}

/// The others that `code`, which is that of `piece`, leads into.
fn entered<'o, 'a>(
    code: &[Decoded],
    piece: &Outline,
    all: &'o [Outline<'a>],
) -> impl Iterator<Item = &'o Outline<'a>> {
    code.iter().enumerate().filter_map(move |(index, decoded)| {
        let branch = decoded.branch().map(|(_, address)| address);
        let address = branch.or_else(|| pc_relative_address(&code[index..]))?;
        let other = containing(all, address).filter(|_| !piece.code.contains(&address))?;
        // A callable function is there to be run whichever kernel is.
        let is_jump_into = branch.is_some() && address != other.code.start;
        (other.descriptor.is_some() || is_jump_into).then_some(other)
    })
}

fn runs_on(code: &[Decoded]) -> bool {
    let last = code.iter().rfind(|decoded| !decoded.is_padding());
    last.is_none_or(|last| {
        last.inst.as_ref().is_ok_and(|it| !it.opcode.has(Traits::NO_FALLTHROUGH))
    })
}

fn containing<'o, 'a>(all: &'o [Outline<'a>], address: u64) -> Option<&'o Outline<'a>> {
    let outline = all.get(all.partition_point(|outline| outline.code.end <= address))?;
    outline.code.contains(&address).then_some(outline)
}
