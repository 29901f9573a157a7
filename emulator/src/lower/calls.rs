//! Calls, returns, stack frames and spills.

use wavefold_isa::{Inst, Opcode, Operand, Reg, RegFile, RegFlags, Traits};
use wavefold_program::{ProgramKind, StackObject};

use super::operands::{dst, number, src};
use super::{Lowered, Lowerer, shaping};
use crate::machine::{Call, Core, Draws, Location, RowId, ScalarId};
use crate::memory::{Addressing, Transfer, address};
use crate::steps::{Exit, Flow, Step};
use crate::{Cause, Site, WaveView};

const DEEPEST_CALL: usize = 256;

/// The scalars that hold the addresses of a MIR function's stack objects.
#[derive(Default)]
pub(super) struct FrameSlots {
    /// Two for each object, the second zero, then the stack pointer on entry.
    first: ScalarId,
    objects: u32,
    /// Where each spilled SGPR tuple is kept, by stack object. Such a spill is not to memory.
    scalar_spills: rustc_hash::FxHashMap<u32, Location>,
}

impl FrameSlots {
    pub(super) fn address(&self, object: u32) -> Lowered<ScalarId> {
        (object < self.objects)
            .then(|| self.first.plus(2 * object))
            .ok_or_else(|| "it names an undeclared stack object".into())
    }

    fn entry_stack_pointer(&self) -> Option<ScalarId> {
        (self.objects > 0).then(|| self.first.plus(2 * self.objects))
    }
}

/// Lays out a frame on the stack pointer `start`. Gives each object's address, and the frame's end.
fn lay_out(objects: &[StackObject], start: u32, mut place: impl FnMut(u32, u32)) -> u32 {
    let fixed_end =
        |object: &StackObject| Some(object.size.saturating_add_signed(object.fixed_offset?));
    let mut end = start.saturating_add(objects.iter().filter_map(fixed_end).max().unwrap_or(0));
    for (index, object) in (0..).zip(objects) {
        if let Some(offset) = object.fixed_offset {
            place(index, start.wrapping_add_signed(offset));
        } else {
            let address = end.checked_next_multiple_of(object.alignment.max(4)).unwrap_or(u32::MAX);
            place(index, address);
            end = address.saturating_add(object.size);
        }
    }
    end.checked_next_multiple_of(16).unwrap_or(u32::MAX)
}

impl Lowerer<'_> {
    fn stack_pointer(&self) -> ScalarId {
        ScalarId(crate::launch::stack_pointer(self.scope.function).first.into())
    }

    /// Lays out the frame of a MIR function whose stack objects have no offsets yet.
    pub(super) fn prologue(&mut self) {
        let function = self.scope.function;
        if let Some(address) = self
            .context
            .image
            .address_of(&function.name)
            .filter(|_| self.context.kind == ProgramKind::Mir)
        {
            self.code.by_address.push((address, self.scope.index));
        }
        if !crate::launch::has_abstract_frame(function) {
            return;
        }
        let objects = function.frame.objects.clone();
        let Location::Scalars(first) = self.new_register(false, 2 * objects.len() as u32 + 1)
        else {
            return;
        };
        self.scope.frame =
            FrameSlots { first, objects: objects.len() as u32, ..FrameSlots::default() };
        let (stack_pointer, scale) = (self.stack_pointer(), self.context.stack_scale);
        let is_kernel = function.kernel.is_some();
        let keeps_pointer = self.scope.index == 0
            && !function.insts().any(|(_, inst)| inst.opcode.has(Traits::CALL));
        let is_entry = self.scope.index == 0;
        self.effect(move |core, _| {
            let (registers, outermost) =
                (&mut core.wave.registers, is_entry && core.wave.calls.is_empty());
            let start = match outermost {
                true if is_kernel => 0,
                true => crate::launch::TRIAL_STACK_POINTER,
                false => registers.scalar(stack_pointer) / scale,
            };
            registers.set_scalar(first.plus(2 * objects.len() as u32), start.wrapping_mul(scale));
            let end = lay_out(&objects, start, |index, address| {
                registers.set_pair(first.plus(2 * index), address.into())
            });
            if !keeps_pointer {
                registers.set_scalar(stack_pointer, end.wrapping_mul(scale));
                registers
                    .set_scalar(ScalarId(Reg::STACK_POINTER.first.into()), end.wrapping_mul(scale));
            }
        });
    }

    pub(super) fn call_or_stack(&mut self, opcode: Opcode, inst: &Inst) -> Option<Lowered> {
        let in_mir = self.context.kind == ProgramKind::Mir;
        Some(match opcode {
            Opcode::S_GETPC_B64 => {
                self.set_scalar_dst(inst, Location::Constant(next_address(inst)), 2)
            }
            Opcode::SI_PC_ADD_REL_OFFSET => self.address_of_symbol(inst),
            Opcode::SI_CALL | Opcode::SI_CALL_ISEL => self.call(inst),
            Opcode::S_SWAPPC_B64 if in_mir => self.call(inst),
            Opcode::SI_TCRETURN => self.tail_call(inst),
            _ if inst.is_marker() => self.marker(inst),
            Opcode::INLINEASM => Ok(()),
            Opcode::S_SETPC_B64 | Opcode::S_SWAPPC_B64 | Opcode::S_CALL_B64 if !in_mir => {
                self.jump_to_address(inst)
            }
            Opcode::SI_RETURN
            | Opcode::SI_RETURN_TO_EPILOG
            | Opcode::S_SETPC_B64_RETURN
            | Opcode::S_SETPC_B64 => {
                self.return_from_call();
                Ok(())
            }
            Opcode::ADJCALLSTACKUP | Opcode::ADJCALLSTACKDOWN => Ok(()),
            Opcode::SI_SPILL_S_SAVE | Opcode::SI_SPILL_S_RESTORE => self.scalar_spill(inst),
            Opcode::SI_SPILL_V_SAVE | Opcode::SI_SPILL_V_RESTORE => self.vector_spill(inst),
            Opcode::SI_SPILL_WWM_V_SAVE | Opcode::SI_SPILL_WWM_V_RESTORE => {
                self.exec = ScalarId::ALL_LANES;
                self.vector_spill(inst)
            }
            _ => return None,
        })
    }

    fn address_of_symbol(&mut self, inst: &Inst) -> Lowered {
        let address = |index: usize| match src(inst, index)?.operand {
            Operand::Symbol(id) => self.symbol_address(id).map(|(address, _)| address),
            _ => Err("its operand is not a symbol".into()),
        };
        // Up to LLVM 17 the addends hold the distances from `s_getpc_b64` to the two literals.
        let low = address(0)?;
        let address = if address(1) == Ok(low.wrapping_add(8)) { low.wrapping_sub(4) } else { low };
        self.set_scalar_dst(inst, Location::Constant(address), 2)
    }

    /// A jump or call in machine code.
    fn jump_to_address(&mut self, inst: &Inst) -> Lowered {
        let link = Location::Constant(next_address(inst));
        if let Ok(entry) = self.target(inst, 0) {
            self.set_scalar_dst(inst, link, 2)?;
            self.jump(entry);
            return Ok(());
        }
        let to = match inst.opcode {
            Opcode::S_CALL_B64 => Location::Constant(
                next_address(inst).wrapping_add_signed(4 * i64::from(number(inst, 0)? as i16)),
            ),
            _ => self.nth(inst, 0, 2)?,
        };
        let address = self.temporary_scalars(2);
        self.move_scalars(address, to, 2);
        if !inst.dsts.is_empty() {
            self.set_scalar_dst(inst, link, 2)?;
        }
        self.routine(move |core, step| match core.wave.registers.pair(address) {
            address::CALLER => Flow::Leave(Exit::new(step.site, Exit::END)),
            address => match core.code.entry_at(address) {
                Some(entry) => Flow::Leave(Exit::new(step.site, entry)),
                None => core.fault(step, Cause::BadJump(address)),
            },
        });
        Ok(())
    }

    fn callee(&mut self, inst: &Inst) -> Lowered<ScalarId> {
        match inst.srcs.get(1).map(|callee| callee.operand) {
            Some(Operand::Symbol(id)) => {
                let name =
                    self.scope.function.symbols.get(id.0 as usize).map(|symbol| &*symbol.name);
                let address = name.and_then(|name| self.context.image.address_of(name));
                Ok(self.constant(address.ok_or("its callee has no address")?))
            }
            _ => self.nth_scalars(inst, 0, 2),
        }
    }

    fn call(&mut self, inst: &Inst) -> Lowered {
        let (address, resume) = (self.callee(inst)?, self.new_entry());
        let results = inst.implicit.iter().filter(|implicit| implicit.is_def);
        let results: Vec<Reg> = results.filter_map(|implicit| implicit.operand.reg()).collect();
        self.routine(move |core, step| {
            let Some(callee) = core.code.entry_at(core.wave.registers.pair(address)) else {
                return call_undefined(core, step, address, &results, resume);
            };
            let (wave, storage) = (&mut core.wave, &core.code.storage);
            if wave.calls.len() == DEEPEST_CALL {
                return core.fault(step, Cause::CallsTooDeep);
            }
            // Only a recursive call can overwrite the virtual registers of a caller.
            let recurs = callee == 0 || wave.calls.iter().any(|call| call.callee == callee);
            let saved = wave.registers.save(if recurs {
                RowId(storage.rows)
            } else {
                storage.physical_end()
            });
            wave.calls.push(Call { callee, resume, saved, results: results.clone() });
            Flow::Leave(Exit::new(step.site, callee))
        });
        self.place_entry(resume);
        Ok(())
    }

    /// An output tied to an input keeps its value. An observer may stand in for unknown code that
    /// reads the inputs and writes the other outputs.
    fn marker(&mut self, inst: &Inst) -> Lowered {
        let outputs = inst.implicit.iter().filter(|implicit| implicit.is_def);
        let mut outputs = outputs.filter_map(|implicit| implicit.operand.reg());
        let tied =
            inst.implicit.iter().filter(|it| !it.is_def && it.flags.contains(RegFlags::TIED));
        for (input, output) in tied.zip(&mut outputs) {
            self.copy_operand(output, &input.operand.into())?;
        }
        let (results, resume): (Vec<Reg>, _) = (outputs.collect(), self.new_entry());
        self.routine(move |core, step| {
            if core.wave.registers.pair(ScalarId::EXEC) != 0 {
                stand_in(core, step, 0, &results);
            }
            Flow::Leave(Exit::new(step.site, resume))
        });
        self.place_entry(resume);
        Ok(())
    }

    fn tail_call(&mut self, inst: &Inst) -> Lowered {
        let address = self.callee(inst)?;
        if let Some(on_entry) = self.scope.frame.entry_stack_pointer() {
            self.scalar_step(
                shaping::scalar_copy(1),
                &[Location::Scalars(on_entry)],
                self.stack_pointer(),
                ScalarId::DISCARD,
            );
        }
        self.routine(move |core, step| {
            match core.code.entry_at(core.wave.registers.pair(address)) {
                Some(callee) => Flow::Leave(Exit::new(step.site, callee)),
                None => match call_undefined(core, step, address, &[], 0) {
                    _ if core.cause.is_none() => leave_function(core, step),
                    fault => fault,
                },
            }
        });
        Ok(())
    }

    pub(super) fn return_from_call(&mut self) {
        self.routine(leave_function);
    }

    fn scalar_spill(&mut self, inst: &Inst) -> Lowered {
        let (reg, slot) = spilled(inst)?;
        let Operand::FrameIndex(object) = src(inst, slot)?.operand else {
            return Err("it names no stack object".into());
        };
        let kept = match self.scope.frame.scalar_spills.get(&object) {
            Some(&kept) => kept,
            None => self.new_register(false, 32),
        };
        self.scope.frame.scalar_spills.insert(object, kept);
        let value = self.register(reg)?;
        if slot == 0 {
            self.copy_to(value, reg, kept)
        } else {
            self.copy_to(kept, reg, value)
        }
        Ok(())
    }

    fn vector_spill(&mut self, inst: &Inst) -> Lowered {
        let (reg, slot) = spilled(inst)?;
        let (offsets, offset) = (self.nth_rows(inst, slot, 1)?, number(inst, slot + 2)? as i32);
        let Location::Rows(rows) = self.register(reg)? else {
            return Err("it spills no vector register".into());
        };
        let operation =
            if slot == 0 { wavefold_isa::MemoryOp::Load } else { wavefold_isa::MemoryOp::Store };
        for dword in 0..u32::from(reg.dwords) {
            let (row, offset) = (rows.plus(dword), offset.wrapping_add_unsigned(4 * dword));
            let result = (slot == 0).then_some(row);
            self.transfer(Transfer {
                target: self.context.target,
                addressing: Addressing::Private { offsets },
                offset,
                operation,
                bytes: 4,
                data: [row; 2],
                result,
            });
        }
        Ok(())
    }
}

/// The register that a spill saves or restores, and the position of its stack object.
fn spilled(inst: &Inst) -> Lowered<(Reg, usize)> {
    match inst.dsts.is_empty() {
        true => Ok((src(inst, 0)?.reg().ok_or("it spills no register")?, 1)),
        false => Ok((dst(inst, 0)?, 0)),
    }
}

/// The address after a one-dword instruction. In MIR, which has no addresses, zero.
fn next_address(inst: &Inst) -> u64 {
    inst.origin.address.map_or(0, |address| address.wrapping_add(4))
}

/// Returns from a call in MIR: only the call's results keep the values that the callee left.
fn leave_function(core: &mut Core<'_>, step: &Step) -> Flow {
    let Some(Call { resume, mut saved, results, .. }) = core.wave.calls.pop() else {
        return Flow::Leave(Exit::new(step.site, Exit::END));
    };
    let registers = &mut core.wave.registers;
    for reg in results
        .into_iter()
        .chain([Reg::EXEC])
        .flat_map(Reg::each_dword)
        .filter(|reg| reg.virtual_id.is_none())
    {
        match core.code.storage.locate(0, reg) {
            Some(Location::Rows(row)) => *saved.row_mut(row) = *registers.row(row),
            Some(Location::Scalars(scalar)) => saved.set_scalar(scalar, registers.scalar(scalar)),
            _ => {}
        }
    }
    registers.restore(saved);
    Flow::Leave(Exit::new(step.site, resume))
}

/// Lets the observer stand in for a function that the program only declares.
fn call_undefined(
    core: &mut Core<'_>,
    step: &Step,
    address: ScalarId,
    results: &[Reg],
    resume: u32,
) -> Flow {
    if stand_in(core, step, core.wave.registers.pair(address), results) {
        return Flow::Leave(Exit::new(step.site, resume));
    }
    core.fault(step, Cause::Unmodelled("it calls a function that the input does not define".into()))
}

/// Draws `results` from the observer's seed, and tells whether it gave one.
fn stand_in(core: &mut Core<'_>, step: &Step, address: u64, results: &[Reg]) -> bool {
    let site = Site { index: step.site };
    let view = WaveView::new(core.code, &core.wave, site);
    let Some(seed) =
        core.observer.as_mut().and_then(|observer| observer.call(site, address, &view))
    else {
        return false;
    };
    let (registers, mut draws) = (&mut core.wave.registers, Draws::new(seed));
    for reg in results
        .iter()
        .flat_map(|reg| reg.each_dword())
        .filter(|reg| reg.file != RegFile::Sgpr || !reg.overlaps(Reg::EXEC))
    {
        let mut values = [0; 64];
        draws.fill_row(&mut values);
        match core.code.storage.locate(core.code.sites[step.site as usize].0, reg) {
            Some(Location::Rows(row)) => {
                let exec = registers.pair(ScalarId::EXEC);
                crate::machine::each_lane(exec)
                    .for_each(|lane| registers.row_mut(row)[lane] = values[lane]);
            }
            Some(Location::Scalars(scalar)) => registers.set_scalar(scalar, values[0]),
            _ => {}
        }
    }
    true
}
