//! What bears on two functions besides their operations, and must be equal for a proof to count.

use wavefold_isa::Opcode;
use wavefold_program::Kernel;
use wavefold_semantics::object_addresses;

use crate::code::Code;
use crate::pair::{Pair, Programs};
use crate::side::{Both, Which};
use crate::unmodelled;

pub(super) fn are_alike(programs: &Programs, pair: &Pair) -> bool {
    let Both { before, after } = pair.code;
    let is_callee_changed =
        |which: Which| pair.changed[which][pair.code[which].functions[0].1.end..].contains(&true);
    let kernels = before.side.function.kernel.as_ref().zip(after.side.function.kernel.as_ref());
    let [ours, theirs] = [before, after].map(|it| object_addresses(it.side.function));
    pair.results.missing.is_empty()
        && (theirs.is_none() || ours == theirs)
        && !Which::BOTH.into_iter().any(is_callee_changed)
        && kernels.filter(|_| pair.interface.is_kernel()).is_none_or(|it| start_alike(it.into()))
        && before.executable.static_lds_bytes() == after.executable.static_lds_bytes()
        && (!finds_data(before) && !finds_data(after) || have_same_data(programs, pair))
        && unmodelled::difference(pair.code).is_none()
}

/// Whether `after` takes every launch of `before`, finds the same arguments and has as much room.
fn start_alike([before, after]: [&Kernel; 2]) -> bool {
    let layout = |kernel: &Kernel| {
        let arguments = kernel.arguments.iter().map(|it| (it.offset, it.size, it.kind));
        (arguments.collect::<Vec<_>>(), kernel.max_group_size, kernel.required_group_size)
    };
    layout(before) == layout(after)
        && (before.lds_bytes, before.dynamic_stack) == (after.lds_bytes, after.dynamic_stack)
        && before.scratch_bytes <= after.scratch_bytes
}

fn finds_data(code: &Code) -> bool {
    code.functions.iter().any(|(function, _)| !function.symbols.is_empty())
        || code.insts.iter().any(|inst| inst.opcode == Opcode::S_GETPC_B64)
}

/// The prover sees only addresses, so each must lead to the same thing on both sides.
fn have_same_data(programs: &Programs, pair: &Pair) -> bool {
    let Both { before, after } = pair.code;
    let mut symbols = after.functions.iter().flat_map(|(function, _)| &function.symbols);
    (programs.are_one() || programs.have_same_data())
        && pair.symbols.iter().all(|it| it.addresses.before == it.addresses.after)
        && symbols.all(|it| {
            before.executable.address_of(&it.name) == after.executable.address_of(&it.name)
        })
}
