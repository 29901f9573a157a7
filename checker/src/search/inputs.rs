//! Makes any input one that keeps the promises of `before`, as far as that can be arranged.

use wavefold_emulator::Access;

use super::progress::Progress;
use crate::input::Input;
use crate::judge::move_into_range;
use crate::memory::Initial;
use crate::pair::Pair;
use crate::run::{Runner, Tap};
use crate::side::Which;
use crate::word::Word;

/// Enforces the promises about arguments, and gives each load with a `!range` a value inside it.
pub(crate) fn keep_promises(runner: &mut Runner, progress: &Progress, input: &mut Input) {
    let (pair, code) = (runner.pair, &runner.pair.code.before);
    pair.promises.enforce(input);
    if code.sites().any(|(site, _)| code.memory_operands(site).iter().any(|it| it.range.is_some()))
    {
        let initial = runner.initial(Which::Before, input);
        let mut fitted = Fitted { pair, initial, words: input.memory.words.clone() };
        _ = runner.watch(progress.trial(pair, input).run(Which::Before), None, Some(&mut fitted));
        input.memory.words = fitted.words;
    }
}

/// Moves each loaded value into its range, and notes the words that would have given it.
struct Fitted<'a> {
    pair: &'a Pair<'a>,
    initial: Initial<'a>,
    words: rustc_hash::FxHashMap<Word, u32>,
}

impl Tap for Fitted<'_> {
    fn pass(&mut self, access: &Access, lane: usize, is_write: bool, bytes: &mut [u8]) {
        if is_write || !move_into_range(&self.pair.ranges(access.site), bytes) {
            return;
        }
        for (word, within, part) in Word::all_of(access, lane) {
            let held = self.words.entry(word).or_insert_with(|| self.initial.word(word));
            let mut value = held.to_le_bytes();
            value[within].copy_from_slice(&bytes[part]);
            *held = u32::from_le_bytes(value);
        }
    }
}
