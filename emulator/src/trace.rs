//! A listing of what one wave does.

use wavefold_isa::Reg;
use wavefold_program::analysis::{Location, writes};

use crate::executable::Executable;
use crate::ids::{Site, WaveId};
use crate::observe::{Observer, WaveView};

/// An observer that reports each instruction of one wave, with the values that it wrote.
pub struct Trace<'a> {
    executable: &'a Executable<'a>,
    wave: WaveId,
    line: &'a mut dyn FnMut(&str),
    /// The lanes that were active when the instruction began.
    exec: u64,
}

impl<'a> Trace<'a> {
    /// A trace of `wave` that hands each line of text to `line`.
    pub fn new(
        executable: &'a Executable<'a>,
        wave: WaveId,
        line: &'a mut dyn FnMut(&str),
    ) -> Self {
        Trace { executable, wave, line, exec: 0 }
    }

    /// One value if the active lanes agree; otherwise each lane's, with a dash for an idle one.
    fn values(&self, reg: Reg, wave: &WaveView<'_>) -> Option<String> {
        let dwords: Vec<_> =
            reg.each_dword().map(|dword| wave.lanes(dword)).collect::<Option<_>>()?;
        let value = |lane: usize| {
            dwords
                .iter()
                .rev()
                .fold("0x".to_owned(), |text, lanes| text + &format!("{:08x}", lanes[lane]))
        };
        let active = if wave.is_per_lane(reg) { self.exec } else { 1 };
        let lanes = 0..64 - active.leading_zeros() as usize;
        let values: Vec<_> =
            lanes.map(|lane| (active >> lane & 1 != 0).then(|| value(lane))).collect();
        let first = values.iter().flatten().next()?;
        if values.iter().flatten().all(|value| value == first) {
            return Some(first.clone());
        }
        Some(format!(
            "[{}]",
            values
                .iter()
                .map(|value| value.as_deref().unwrap_or("-"))
                .collect::<Vec<_>>()
                .join(" ")
        ))
    }
}

impl Observer for Trace<'_> {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        if wave.id() == self.wave {
            self.exec = wave.exec();
            (self.line)(&format!(
                "{}: {}",
                self.executable.position(site),
                self.executable.text(site)
            ));
        }
    }

    fn after(&mut self, site: Site, wave: &WaveView<'_>) {
        if wave.id() != self.wave {
            return;
        }
        let (function, place) = self.executable.locate(site);
        for access in writes(&function[place]) {
            let written = match access.location {
                Location::Reg(reg) => self.values(reg, wave).map(|values| match reg.virtual_id {
                    Some(id) => format!("%{} = {values}", function.virtual_name(id)),
                    None => format!("{} = {values}", reg.display(self.executable.program.target)),
                }),
                Location::Scc => Some(format!("scc = {}", u8::from(wave.scc()))),
                _ => Some(format!("mode = {:#x}", wave.mode().0)),
            };
            written.iter().for_each(|written| (self.line)(&format!("    {written}")));
        }
    }
}
