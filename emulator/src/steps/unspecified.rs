//! Steps that give unspecified values a drawn one.

use wavefold_semantics::Freedom;

use crate::host::{Level, Simd};
use crate::machine::{Action, Core, Flow, Step};
use crate::state::{Draws, RowId, ScalarId};

/// The step that draws `immediate` rows or scalars at `dst`, for the lanes of `mask`.
pub(crate) fn step(in_rows: bool, freedom: Freedom, level: Level) -> Step {
    let run = if in_rows { DrawRows::at(level) } else { DrawScalars::plain() };
    Step { detail: (freedom != Freedom::Undefined).into(), ..Step::new(run) }
}

/// The draws, unless `detail` says that a flag gives the value away and they ignore flags.
#[inline(always)]
fn draws_for<'a>(draws: &'a mut Option<Draws>, step: &Step, lanes: u64) -> Option<&'a mut Draws> {
    draws.as_mut().filter(|draws| lanes != 0 && (step.detail == 0 || !draws.is_strict))
}

struct DrawRows;

impl Action for DrawRows {
    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let mask = core.wave.registers.pair(step.mask);
        if let Some(draws) = draws_for(&mut core.draws, step, mask) {
            for row in step.dst..step.dst + step.immediate {
                let mut drawn = [0; 64];
                draws.fill_row(&mut drawn);
                simd.store(core.wave.registers.row_mut(RowId(row)), &drawn, mask);
            }
        }
        Flow::Next
    }
}

struct DrawScalars;

impl Action for DrawScalars {
    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let registers = &mut core.wave.registers;
        if let Some(draws) = draws_for(&mut core.draws, step, registers.pair(step.mask)) {
            draws.fill(registers.scalars_mut(ScalarId(step.dst), step.immediate as usize));
        }
        Flow::Next
    }
}

/// Draws every register of the wave.
pub(crate) struct Scramble;

impl Action for Scramble {
    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, _: &Step) -> Flow {
        if let Some(draws) = &mut core.draws {
            core.code.scramble(&mut core.wave.registers, draws);
        }
        Flow::Next
    }
}
