//! What the sides start with, in the prover's terms.

use std::collections::BTreeMap;

use wavefold_emulator::{Executable, Preset};
use wavefold_isa::Reg;
use wavefold_program::{Argument, ArgumentKind, Hidden};
use wavefold_prover::{Given, Input, Launch, Machine, Quantity};
use wavefold_semantics::{Location, ScalarId};

use crate::interface::Entry;
use crate::pair::Pair;
use crate::side::{Both, Which};

/// The hidden arguments that metadata may leave out.
const HIDDEN_BYTES: u32 = 256;

/// The dwords that each side is given. The inputs of the interface keep their positions as numbers.
pub(super) struct Start(Both<Vec<(Reg, Given)>>);

fn register(number: usize) -> Given {
    Given::Input(Input::Register(number as u32), 0)
}

impl Start {
    pub fn of(pair: &Pair) -> Start {
        let of_side = if pair.interface.is_kernel() { of_kernel } else { of_function };
        Start(Both::from_fn(|which| of_side(pair, which)))
    }

    pub fn by_register(&self, which: Which) -> BTreeMap<Reg, Given> {
        self.0[which].iter().copied().collect()
    }

    pub fn located(&self, pair: &Pair, which: Which) -> Vec<(Location, Given)> {
        let code = &pair.code[which];
        let scc = (ScalarId::SCC.into(), Given::Input(Input::Scc, 0));
        let located =
            self.0[which].iter().filter_map(|&(reg, given)| Some((code.locate(reg)?, given)));
        located.chain((!pair.interface.is_kernel()).then_some(scc)).collect()
    }
}

/// A later value for a register overrides an earlier one.
fn of_function(pair: &Pair, which: Which) -> Vec<(Reg, Given)> {
    let (code, ports) = (&pair.code[which], pair.interface.ports());
    let preserved = pair.results.preserved.registers().zip((ports.len()..).map(register));
    let inputs = ports.iter().map(|port| port.regs[which]).zip((0..).map(register));
    let stack = code.executable.function_presets().iter().copied().chain(code.callers_frame());
    preserved.chain(inputs).chain(stack.map(|(reg, bits)| (reg, Given::Constant(bits)))).collect()
}

fn of_kernel(pair: &Pair, which: Which) -> Vec<(Reg, Given)> {
    let ends = pair.interface.arguments().iter().map(|it| it.offset + it.size);
    let hidden = ends.max().unwrap_or(0).next_multiple_of(8);
    let given = |preset| match preset {
        Preset::Constant(bits) => Given::Constant(bits),
        Preset::Argument(offset) => Given::Input(Input::Argument(offset), 0),
        Preset::HiddenArguments => Given::Constant(Executable::ARGUMENTS_ADDRESS as u32 + hidden),
        Preset::GroupId(axis) => Given::Input(Input::GroupId(axis), 0),
        Preset::GroupInfo => register(0),
        Preset::WaveNumber => register(1),
        Preset::ItemId { axis, shift } => Given::Input(Input::ItemId(axis), shift),
    };
    let presets = pair.code[which].executable.kernel_presets();
    presets.into_iter().map(|(reg, preset)| (reg, given(preset))).collect()
}

fn launch(pair: &Pair) -> Option<Launch> {
    let (Entry::Kernel { kernel, arguments }, Some(limits)) =
        (&pair.interface.entry, &pair.promises.grid)
    else {
        return None;
    };
    let at = |first: u64, offset: u32, size: u32| {
        first + u64::from(offset)..first + u64::from(offset) + u64::from(size)
    };
    let theirs = &pair.code.after.side.function.kernel.as_ref()?.arguments;
    let is_shared =
        |ours: &&Argument| theirs.iter().all(|it| it.offset != ours.offset || it.kind == ours.kind);
    let hidden = kernel.arguments.iter().filter(is_shared).filter_map(|argument| {
        let quantity = match argument.kind {
            ArgumentKind::Hidden(Hidden::BlockCount(axis)) => Quantity::GroupCount(axis % 3),
            ArgumentKind::Hidden(Hidden::GroupSize(axis)) => Quantity::GroupSize(axis % 3),
            ArgumentKind::Hidden(Hidden::GridSize(axis)) => Quantity::GridSize(axis % 3),
            _ => return None,
        };
        Some((at(Executable::ARGUMENTS_ADDRESS, argument.offset, argument.size), quantity))
    });
    // As `hsa_kernel_dispatch_packet_t` has them.
    let in_packet = (0..3).flat_map(|axis: u8| {
        let field =
            |first, size| at(Executable::PACKET_ADDRESS, first + size * u32::from(axis), size);
        [(field(4, 2), Quantity::GroupSize(axis)), (field(12, 4), Quantity::GridSize(axis))]
    });
    let ends = kernel.arguments.iter().chain(arguments).map(|it| it.offset + it.size);
    let bytes = ends.fold(kernel.argument_bytes, u32::max).saturating_add(HIDDEN_BYTES);
    let sizes = |axis: usize| {
        limits.required_block.map_or(1..=*limits.group_sizes.end(), |it| it[axis]..=it[axis])
    };
    Some(Launch {
        arguments: at(Executable::ARGUMENTS_ADDRESS, 0, bytes),
        fields: hidden.chain(in_packet).collect(),
        group_sizes: std::array::from_fn(sizes),
    })
}

pub(super) fn machine(pair: &Pair) -> Machine {
    Machine {
        target: pair.code.before.target(),
        launch: launch(pair),
        scratch_descriptor: Executable::SCRATCH_DESCRIPTOR,
        return_address: Executable::RETURN_ADDRESS,
    }
}
