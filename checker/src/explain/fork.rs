//! Follows two differing values back to where the sides part.

use wavefold_emulator::Site;
use wavefold_isa::ValueType;

use crate::code::Code;
use crate::number::ones;
use crate::side::{Both, Which};
use crate::trace::{Node, Origin, Trace};

/// The instructions furthest back that still account for the difference. While both sides do the
/// same operation on a source that differs, the fault lies with what made that source.
pub(super) fn fork(
    code: &Both<Code>,
    traces: Both<&Trace>,
    origins: Both<Origin>,
) -> Option<Both<Site>> {
    let chain = std::iter::successors(Some(origins), |&origins| step_back(code, traces, origins));
    let sites = chain.map_while(|origins| {
        Some(Both { before: site(origins.before)?, after: site(origins.after)? })
    });
    sites.last()
}

fn site(origin: Origin) -> Option<Site> {
    match origin.node {
        Node::Computed { site, .. } | Node::Loaded { site, .. } => Some(site),
        _ => None,
    }
}

fn step_back(
    code: &Both<Code>,
    traces: Both<&Trace>,
    origins: Both<Origin>,
) -> Option<Both<Origin>> {
    let events = Both {
        before: traces.before.event(origins.before.node)?,
        after: traces.after.event(origins.after.node)?,
    };
    let [ours, theirs] = Which::BOTH.map(|which| code[which].inst(events[which].site));
    if ours.opcode != theirs.opcode {
        return None;
    }
    let sources = events.before.sources.iter().zip(&events.after.sources);
    let sources: Vec<_> = sources.map(|(&before, &after)| Both { before, after }).collect();
    let bits =
        |source: &Both<_>, which: Which| traces[which].bits(source[which], origins[which].lane);
    // Sources that were only commuted are no difference.
    let is_on_both_sides = |source: &Both<_>| {
        sources.iter().any(|other| bits(other, Which::After) == bits(source, Which::Before))
    };
    let commutes = ours.opcode.info().swapped == Some(ours.opcode);
    sources.iter().filter(|source| !(commutes && is_on_both_sides(source))).find_map(|source| {
        let read = match source.before.ty {
            ValueType::LaneMask => 1 << origins.before.lane,
            ty => ones(ty.width()),
        };
        let differing = (bits(source, Which::Before) ^ bits(source, Which::After)) & read;
        let dword = differing.trailing_zeros() as usize / 32;
        (differing != 0).then(|| {
            Both::from_fn(|which| traces[which].origin(source[which], dword, origins[which].lane))
        })
    })
}
