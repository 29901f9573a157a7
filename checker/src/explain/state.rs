//! A difference in what a function gives back to its caller.

use wavefold_emulator::{Observer, Site, WaveView};
use wavefold_isa::{Reg, ValueType, abi};

use super::account::{Account, Thread, observed, value_at};
use crate::judge::Spot;
use crate::report::{Behaviour, Location, Observed};
use crate::run::{Runner, Trial};
use crate::side::{Both, Which};

pub(super) fn explain(runner: &mut Runner, trial: Trial, spot: Spot) -> Account {
    let pair = runner.pair;
    let sides = Both::from_fn(|which| {
        let behaviour = match spot {
            Spot::Preserved { .. } if which == Which::Before => {
                return observed(Behaviour::Preserves);
            }
            Spot::Preserved { .. } => Behaviour::Clobbers,
            Spot::Exec(_) => {
                value_at(runner, trial, which, &[Spot::Exec(0), Spot::Exec(1)], ValueType::LaneMask)
            }
            _ => value_at(runner, trial, which, &[spot], ValueType::LaneMask),
        };
        let mut last = LastChange { spot, held: None, site: None };
        _ = runner.watch(trial.run(which), Some(&mut last), None);
        Observed {
            producer: last.site.map(|site| pair.code[which].listed(site)),
            ..observed(behaviour)
        }
    });
    let (result, lane) = match spot {
        Spot::Preserved { reg, .. } if reg.overlaps(abi::RETURN_ADDRESS) => {
            (Location::ReturnAddress, None)
        }
        Spot::Preserved { reg, lane } => (
            Location::Register(pair.code.after.register_name(reg)),
            reg.file.is_vector().then_some(lane),
        ),
        Spot::Exec(_) => (Location::Exec, None),
        _ => (Location::Mode, None),
    };
    Account { result, thread: Some(Thread { lane, ..Thread::default() }), sides }
}

/// Finds the last instruction that changes a spot.
struct LastChange {
    spot: Spot,
    held: Option<u32>,
    site: Option<Site>,
}

impl LastChange {
    fn value(&self, wave: &WaveView) -> Option<u32> {
        match self.spot {
            Spot::Preserved { reg, lane } => Some(wave.lanes(reg)?[lane]),
            Spot::Exec(half) => Some(wave.lanes(Reg::EXEC.part(half.into(), 1))?[0]),
            _ => Some(wave.mode().0),
        }
    }
}

impl Observer for LastChange {
    fn before(&mut self, _: Site, wave: &WaveView<'_>) {
        self.held = self.value(wave);
    }

    fn after(&mut self, site: Site, wave: &WaveView<'_>) {
        if self.value(wave) != self.held {
            self.site = Some(site);
        }
    }
}
