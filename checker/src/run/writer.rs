//! Who wrote a word last.

use wavefold_emulator::{Access, Site, WaveId};

use super::runner::Runner;
use super::tap::Tap;
use super::trial::Run;
use crate::layout::Layout;
use crate::word::Word;

#[derive(Clone, Copy)]
pub(crate) struct Writer {
    pub site: Site,
    pub wave: WaveId,
    /// `None` for the scalar unit.
    pub lane: Option<usize>,
}

pub(crate) fn last_writer(runner: &mut Runner, run: Run, word: Word) -> Option<Writer> {
    let mut watch = Watch { layout: &runner.pair.layout[run.which], word, found: None };
    _ = runner.watch(run, None, Some(&mut watch));
    watch.found
}

struct Watch<'a> {
    layout: &'a Layout<'a>,
    word: Word,
    found: Option<Writer>,
}

impl Tap for Watch<'_> {
    fn pass(&mut self, access: &Access, lane: usize, is_write: bool, _: &mut [u8]) {
        if is_write && Word::all_of(access, lane).any(|it| self.layout.shared(it.0) == self.word) {
            let lane = (!access.scalar).then_some(lane);
            self.found = Some(Writer { site: access.site, wave: access.wave, lane });
        }
    }
}
