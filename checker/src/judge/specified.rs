//! Whether `before` has any specified result, without which agreement means nothing.

use rustc_hash::FxHashMap;
use wavefold_emulator::Draw;

use super::mismatch::Spot;
use super::redraw::SCREENING_DRAWS;
use crate::number::lanes_of;
use crate::run::{Runner, Trial};
use crate::side::Which;

/// What the inputs seen so far say about the results of `before`.
#[derive(Default)]
pub(crate) struct Specified {
    /// For each byte of each lane of the registers, a value that it was specified to have.
    bytes: FxHashMap<(usize, usize, u32), u8>,
    /// Some byte is specified.
    pub exists: bool,
    /// What is specified is more than a constant, such as the zeros above a 16-bit result.
    pub depends_on_input: bool,
}

impl Specified {
    /// A byte counts as specified if it stays put under three fills and this many random draws.
    pub fn probe(&mut self, runner: &mut Runner, trial: Trial, draws: u64) {
        let Ok(first) = runner.run(trial.redrawn(0).run(Which::Before)) else { return };
        let random = (0..draws).map(|nth| trial.redrawn(SCREENING_DRAWS + nth));
        let fills = [u32::MAX, 0x4a5b_6c7d].map(|word| Trial { draw: Draw::Fill(word), ..trial });
        let others =
            fills.into_iter().chain(random).map(|trial| runner.run(trial.run(Which::Before)));
        let Ok(others) = others.collect::<Result<Vec<_>, _>>() else { return };
        self.exists |= !first.calls.is_empty();
        let initial = runner.initial(Which::Before, trial.input);
        let registers = (0..first.registers.len())
            .flat_map(|slot| lanes_of(first.lanes).map(move |lane| Spot::Register { slot, lane }));
        for spot in registers.chain(first.memory.words().map(Spot::Memory)) {
            let value = spot.value(&first, initial).unwrap_or(0);
            let moved = others.iter().fold(0, |moved, other| {
                moved | spot.value(other, initial).map_or(u32::MAX, |other| other ^ value)
            });
            for shift in [0, 8, 16, 24].into_iter().filter(|shift| moved >> shift & 0xff == 0) {
                let byte = (value >> shift) as u8;
                self.exists = true;
                self.depends_on_input |= match spot {
                    Spot::Register { slot, lane } => {
                        *self.bytes.entry((slot, lane, shift)).or_insert(byte) != byte
                    }
                    _ => moved == 0,
                };
            }
            if self.depends_on_input {
                return;
            }
        }
    }
}
