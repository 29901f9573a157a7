//! The steps of calls, returns and frames.

use wavefold_isa::{Reg, RegFile};
use wavefold_semantics::{Frame, Operands};

use super::Compiler;
use crate::cause::Cause;
use crate::ids::Site;
use crate::machine::{Core, Exit, Flow, Step};
use crate::state::{Call, Draws, Location, RowId, ScalarId, address, each_lane};

const DEEPEST_CALL: usize = 256;

impl Compiler<'_> {
    pub(super) fn enter_frame(&mut self, frame: Box<Frame>) {
        self.effect(move |core| {
            let registers = &mut core.wave.registers;
            let outermost = frame.start_without_caller.filter(|_| core.wave.calls.is_empty());
            let start = outermost.unwrap_or(registers.scalar(frame.stack_pointer) / frame.scale);
            frame.lay_out(start, |scalar, value| registers.set_scalar(scalar, value));
        });
    }

    pub(super) fn jump_to_address(&mut self, address: Location) {
        let address = self.scalar(address, 2);
        self.routine(move |core, step| match core.wave.registers.pair(address) {
            address::CALLER => Flow::Leave(Exit::new(step.site, Exit::END)),
            address => match core.code.entry_at(address) {
                Some(entry) => Flow::Leave(Exit::new(step.site, entry)),
                None => core.fault(step, Cause::BadJump(address)),
            },
        });
    }

    pub(super) fn call(&mut self, address: Location, results: Vec<Reg>) {
        let (address, resume) = (self.scalar(address, 2), self.new_entry());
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
        // The callee may leave anything above the stack pointer.
        let (pointer, scale) = self.stack_pointer;
        self.effect(move |core| {
            if core.draws.is_some() {
                core.wave.stack.forget_from(core.wave.registers.scalar(pointer) / scale);
            }
        });
    }

    /// An observer may stand in for the unknown code.
    pub(super) fn marker(&mut self, results: Vec<Reg>) {
        let resume = self.new_entry();
        self.routine(move |core, step| {
            if core.wave.registers.pair(ScalarId::EXEC) != 0 {
                stand_in(core, step, 0, &results);
            }
            Flow::Leave(Exit::new(step.site, resume))
        });
        self.place_entry(resume);
    }

    pub(super) fn tail_call(&mut self, address: Location) {
        let address = self.scalar(address, 2);
        self.routine(move |core, step| {
            match core.code.entry_at(core.wave.registers.pair(address)) {
                Some(callee) => Flow::Leave(Exit::new(step.site, callee)),
                None => match call_undefined(core, step, address, &[], 0) {
                    _ if core.cause.is_none() => leave_function(core, step),
                    fault => fault,
                },
            }
        });
    }
}

/// Returns from a call in MIR: only the call's results keep the values that the callee left.
pub(super) fn leave_function(core: &mut Core<'_>, step: &Step) -> Flow {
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
    let view = core.code.view(&core.wave, site);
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
                each_lane(exec).for_each(|lane| registers.row_mut(row)[lane] = values[lane]);
            }
            Some(Location::Scalars(scalar)) => registers.set_scalar(scalar, values[0]),
            _ => {}
        }
    }
    true
}
