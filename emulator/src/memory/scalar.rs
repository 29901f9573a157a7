//! Scalar memory: one access for the wave.

use std::sync::atomic::{Ordering, fence};

use wavefold_isa::{MemoryOp, Space, Target};
use wavefold_program::Mode;
use wavefold_semantics::memory::Descriptor;

use super::descriptor_at;
use crate::cause::{AccessKind, Cause};
use crate::host::Simd;
use crate::machine::{Action, Core, Flow, Step, StepFn};
use crate::observe::Access;
use crate::state::{Registers, ScalarId, Wave, each_wave};
use crate::steps::control::RunRoutine;

type ScalarTransfer = wavefold_semantics::ScalarTransfer<ScalarId>;

/// The base, and the offset from it, of a scalar access. Both are multiples of four.
fn aligned_address(
    base: u64,
    register: u32,
    immediate: i32,
    space: Space,
    target: Target,
) -> (u64, i64) {
    let register = i64::from(register) * if space == Space::Scratch { 64 } else { 1 };
    if target.aligns_scalar_address_parts() {
        return (base & !3, (register & !3) + i64::from(immediate & !3));
    }
    let carried = if space == Space::Buffer { 0 } else { base as i64 & 3 };
    (base & !3, (carried + register + i64::from(immediate)) & !3)
}

/// The full definition, with faults, atomics and observers.
pub(crate) fn run(
    transfer: &ScalarTransfer,
    core: &mut Core<'_>,
    step: &Step,
) -> Result<(), Cause> {
    let registers = &core.wave.registers;
    let descriptor =
        (transfer.space == Space::Buffer).then(|| descriptor_at(registers, transfer.base));
    let base = descriptor.map_or_else(|| registers.pair(transfer.base), Descriptor::base);
    let register = registers.scalar(transfer.base_offset);
    let (base, offset) =
        aligned_address(base, register, transfer.offset, transfer.space, transfer.target);
    let in_range =
        descriptor.map_or(transfer.dwords, |buffer| buffer.scalar_dwords(offset, transfer.dwords));
    let is_split_atomic =
        matches!(transfer.operation, MemoryOp::Atomic(_)) && in_range < transfer.dwords;
    let dwords = if is_split_atomic { 0 } else { in_range as usize };
    let mut addresses = [0; 64];
    addresses[0] = base.wrapping_add_signed(offset);
    if transfer.space == Space::Scratch && core.map.window_at(addresses[0]).is_none() {
        return Err(Cause::Unmodelled(
            "scalar access to the wave's scratch is not modelled".into(),
        ));
    }
    if transfer.is_poll {
        fence(Ordering::SeqCst);
    }
    let access = core.access(step, AccessKind::of(transfer.operation), &addresses);
    let access = Access { scalar: true, bytes: 4 * dwords as u32, ..access };
    let mut values = [0u32; 16];
    if dwords > 0 {
        core.perform(&access, |core, lane| {
            carry_out(transfer, core, &access, lane, &mut values[..dwords])
        })?;
    }
    if transfer.is_poll {
        core.note_poll(step, addresses[0], &values);
    }
    if let Some(result) = transfer.result {
        let dwords = transfer.dwords as usize;
        core.wave.registers.scalars_mut(result, dwords).copy_from_slice(&values[..dwords]);
    }
    Ok(())
}

fn carry_out(
    transfer: &ScalarTransfer,
    core: &mut Core<'_>,
    access: &Access<'_>,
    lane: usize,
    values: &mut [u32],
) -> Result<(), Cause> {
    match transfer.operation {
        MemoryOp::Load => core.read(access, lane, bytemuck::cast_slice_mut(values)),
        MemoryOp::Store => {
            values.copy_from_slice(core.wave.registers.scalars(transfer.data[0], values.len()));
            core.write(access, lane, bytemuck::cast_slice(values))
        }
        MemoryOp::Atomic(op) => {
            let data = transfer.data.map(|at| core.wave.registers.value(at, transfer.dwords));
            let old: [u32; 2] =
                bytemuck::cast(core.update(access, lane, op, data, Mode::default())?);
            values.copy_from_slice(&old[..values.len()]);
            Ok(())
        }
    }
}

/// A step that does a plain load quickly, and leaves the rest to the routine in its `detail`.
pub(crate) fn quick_load(transfer: &ScalarTransfer) -> Option<Step> {
    let run: StepFn = match transfer.dwords {
        _ if transfer.space != Space::Global || transfer.operation != MemoryOp::Load => {
            return None;
        }
        _ if transfer.is_poll || transfer.offset % 4 != 0 => return None,
        1 => QuickLoad::<1>::plain(),
        2 => QuickLoad::<2>::plain(),
        4 => QuickLoad::<4>::plain(),
        8 => QuickLoad::<8>::plain(),
        16 => QuickLoad::<16>::plain(),
        _ => return None,
    };
    let src = [transfer.base.0, transfer.base_offset.0, 0, 0];
    Some(Step { src, dst: transfer.result?.0, immediate: transfer.offset as u32, ..Step::new(run) })
}

struct QuickLoad<const DWORDS: usize>;

impl<const DWORDS: usize> Action for QuickLoad<DWORDS> {
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let (map, step) = (core.map, *step);
        let address = |registers: &Registers| {
            (registers.pair(ScalarId(step.src[0])), registers.scalar(ScalarId(step.src[1])))
        };
        let fetch = |(base, offset): (u64, u32)| {
            // Targets differ in what they make of the low bits.
            let base = ((base | u64::from(offset)) & 3 == 0).then_some(base)?;
            let address =
                base.wrapping_add_signed(i64::from(offset) + i64::from(step.immediate as i32));
            let region = map.candidate(address)?;
            region.window.load::<[u32; DWORDS]>(address.wrapping_sub(region.address))
        };
        // The waves of a gang mostly load the same, such as the kernel's arguments.
        let usual = address(&core.wave.registers);
        let Some(shared) = fetch(usual) else { return Flow::DivertFrom(0, RunRoutine::plain()) };
        let load = |Wave { registers, .. }: &mut Wave| {
            let address = address(registers);
            let loaded = if address == usual { shared } else { fetch(address).ok_or(())? };
            registers.scalars_mut(ScalarId(step.dst), DWORDS).copy_from_slice(&loaded);
            Ok(())
        };
        match each_wave(&mut core.wave, &mut core.followers, load) {
            Ok(()) => Flow::Next,
            Err((position, ())) => Flow::DivertFrom(position, RunRoutine::plain()),
        }
    }
}
