//! All that stays fixed while one pair of functions is checked.

use std::sync::Arc;

use wavefold_emulator::{Launch, Value};
use wavefold_isa::{BlockId, Inst, Opcode, Traits};
use wavefold_program::analysis::Cfg;
use wavefold_program::{AddressSpace, ArgumentKind, Function};

use crate::changes::{Changes, block_runs};
use crate::code::{Both, Code, Which};
use crate::input::{Stimulus, Values, region};
use crate::interface::{Entry, Interface};
use crate::memory::{Given, Word};

#[derive(Clone)]
pub(crate) struct Subject<'a> {
    pub code: &'a Both<Code<'a>>,
    pub interface: Interface<'a>,
    pub values: Values,
    /// For each site, whether it must run before the sides can be called the same.
    pub changed: Both<Vec<bool>>,
    /// The program's variables and the buffers of the caller's launch, by address.
    pub given: Both<Vec<Given<'a>>>,
    /// The caller's launch, with addresses in place of its buffers, if that is what is run.
    pub launch: Option<Arc<Launch<'static>>>,
    /// Each variable of `after` that lies elsewhere in `before`, with that address.
    pub moved: Vec<(Given<'a>, u64)>,
}

impl<'a> Subject<'a> {
    /// Changes in the functions that are called count too, if `with_callees`.
    pub fn new(
        code: &'a Both<Code<'a>>,
        interface: Interface<'a>,
        changes: &Changes,
        with_callees: bool,
    ) -> Subject<'a> {
        let target = code.before.target();
        let insts = code.before.insts.iter().chain(&code.after.insts).copied();
        let given = Both::from_fn(|which| {
            let variables = code[which].executable.writable_data().into_iter();
            let mut given: Vec<_> =
                variables.map(|(address, size, bytes)| Given { address, size, bytes }).collect();
            given.sort_unstable_by_key(|given| given.address);
            given
        });
        Subject {
            values: Values::new(insts, target),
            changed: changed_sites(code, changes, with_callees),
            moved: moved_variables(code),
            code,
            interface,
            given,
            launch: None,
        }
    }

    /// Whether it is a kernel or comes with one, and so is a compiler's work rather than a test's.
    pub fn is_part_of_a_kernel(&self) -> bool {
        let (name, program) = (&self.code.before.side.function.name, self.code.before.side.program);
        self.interface.is_kernel()
            || program.functions.iter().any(|it| it.kernel.is_some() && it.name != *name)
    }

    /// The subject that runs the caller's launch, whatever the input.
    pub fn with_launch(&self, launch: &'a Launch<'a>) -> Subject<'a> {
        let mut adopted = Launch::new(launch.grid, launch.block);
        adopted.lds = launch.lds;
        let mut buffers = Vec::new();
        for (index, value) in launch.arguments.iter().enumerate() {
            let offset = self.interface.arguments().get(index).map_or(0, |it| it.offset);
            let mut place = |within: u32, bytes: &'a [u8]| {
                let address = region::middle((offset + within) as usize / 4);
                buffers.push(Given { address, size: bytes.len() as u64, bytes });
                address
            };
            adopted.arguments.push(match value {
                Value::Buffer(bytes) => Value::Address(place(0, bytes)),
                Value::Struct { bytes, buffers } => {
                    let mut bytes = bytes.clone();
                    for (within, buffer) in buffers {
                        let address = place(*within, buffer).to_le_bytes();
                        bytes
                            .iter_mut()
                            .skip(*within as usize)
                            .zip(address)
                            .for_each(|(to, from)| *to = from);
                    }
                    Value::Bytes(bytes)
                }
                Value::Bytes(bytes) => Value::Bytes(bytes.clone()),
                Value::Lds(bytes) => Value::Lds(*bytes),
                Value::Address(address) => Value::Address(*address),
                _ => Value::Bytes(Vec::new()),
            });
        }
        let mut subject = Subject { launch: Some(adopted.into()), ..self.clone() };
        for which in Which::BOTH {
            subject.given[which].extend(&buffers);
            subject.given[which].sort_unstable_by_key(|given| given.address);
        }
        subject
    }

    /// The launch that a generated input stands for.
    pub fn launch_of(&self, stimulus: &Stimulus) -> Launch<'static> {
        let mut launch = Launch::new(stimulus.shape.grid, stimulus.shape.block);
        let Entry::Kernel { kernel, arguments, .. } = &self.interface.entry else { return launch };
        let is_local = |kind| matches!(kind, ArgumentKind::DynamicLds { .. });
        let locals = arguments.iter().filter(|it| is_local(it.kind)).count() as u32;
        let spare_lds = self.code.before.target().lds_bytes().saturating_sub(kernel.lds_bytes);
        let lds_each = (spare_lds / (locals + 1)) & !0xff;
        let bytes = stimulus.argument_bytes();
        launch.arguments.extend(arguments.iter().map(|argument| match argument.kind {
            ArgumentKind::Buffer => {
                Value::Address(stimulus.value(argument.offset as usize / 4, 2, 0))
            }
            kind if is_local(kind) => Value::Lds(lds_each),
            _ => Value::Bytes(bytes[argument.offset as usize..][..argument.size as usize].to_vec()),
        }));
        launch
    }

    /// Gives the words that `after` wrote to its variables the addresses that they have in `before`.
    pub fn relocate(&self, written: &mut [(Word, u32)]) {
        if self.moved.is_empty() {
            return;
        }
        for (word, _) in written.iter_mut().filter(|(word, _)| word.space == AddressSpace::Global) {
            if let Some((theirs, ours)) = self.moved.iter().find(|(it, _)| it.holds(word.address)) {
                word.address = word.address - theirs.address + ours;
            }
        }
        written.sort_unstable();
    }
}

fn moved_variables<'a>(code: &Both<Code>) -> Vec<(Given<'a>, u64)> {
    let globals = code.after.side.program.globals.iter();
    let variables =
        globals.filter(|global| global.writable && global.space == AddressSpace::Global);
    let moved = variables.filter_map(|global| {
        let address = code.after.executable.address_of(&global.name)?;
        let ours = code.before.executable.address_of(&global.name).filter(|&it| it != address)?;
        Some((Given { address, size: global.size, bytes: &[] }, ours))
    });
    moved.collect()
}

fn changed_sites(code: &Both<Code>, changes: &Changes, with_callees: bool) -> Both<Vec<bool>> {
    let mut changed = changes.changed.clone();
    for which in Which::BOTH {
        changed[which].resize(code[which].insts.len(), with_callees);
    }
    for (ours, our_sites) in code.before.functions[1..].iter().filter(|_| with_callees) {
        let mut callees = code.after.functions[1..].iter();
        if let Some((theirs, their_sites)) = callees.find(|(it, _)| it.name == ours.name) {
            let changes = Changes::between(Both { before: ours, after: theirs });
            changed.before[our_sites.clone()].copy_from_slice(&changes.changed.before);
            changed.after[their_sites.clone()].copy_from_slice(&changes.changed.after);
        }
    }
    for which in Which::BOTH {
        for (function, sites) in &code[which].functions {
            excuse_idle(function, code[which].is_mir(), &mut changed[which][sites.clone()]);
        }
    }
    changed
}

/// What no path reaches, or what changes no value, need not run.
fn excuse_idle(function: &Function, is_mir: bool, changed: &mut [bool]) {
    // In machine code, a block without predecessors may be reached through its address.
    let jumps = |(_, inst): (_, &Inst)| matches!(inst.opcode, Opcode::S_SETPC_B64);
    let is_graph_whole = function.blocks.len() > 1 && (is_mir || !function.insts().any(jumps));
    let cfg = is_graph_whole.then(|| Cfg::new(function));
    for ((id, block), run) in (0..).zip(&function.blocks).zip(block_runs(function)) {
        let mut is_reached = cfg.as_ref().is_none_or(|cfg| cfg.is_reachable(BlockId(id)));
        for (inst, changed) in block.insts.iter().zip(&mut changed[run]) {
            let is_idle = inst.opcode.has(Traits::NOTE)
                || matches!(inst.opcode, Opcode::S_NOP | Opcode::S_WAITCNT | Opcode::BUNDLE);
            *changed &= is_reached && (!is_idle || inst.is_marker());
            is_reached &= !inst.opcode.has(Traits::NO_FALLTHROUGH);
        }
    }
}
