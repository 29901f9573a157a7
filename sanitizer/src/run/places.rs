//! The instructions of a run, as a finding shows them.

use wavefold_emulator::{Executable, Site, WaveId};
use wavefold_program::{Program, SourceLines};

use crate::finding::{Place, WorkItem};

pub(super) struct Places<'a> {
    program: &'a Program,
    executable: &'a Executable<'a>,
    lines: SourceLines<'a>,
}

impl<'a> Places<'a> {
    pub fn new(program: &'a Program, executable: &'a Executable<'a>) -> Self {
        Places { program, executable, lines: SourceLines::new(program) }
    }

    /// An instruction, with the wave and lane that ran it.
    pub fn of(&self, site: Site, by: Option<(WaveId, u32)>) -> Place {
        let (function, at) = self.executable.locate(site);
        let work_item = by.map(|(WaveId { group, wave }, lane)| WorkItem { group, wave, lane });
        Place { work_item, ..Place::of(self.program, &self.lines, function, &function[at]) }
    }
}
