//! Makes whole inputs of the values that the solver gives, and runs them.

use wavefold_emulator::Groups;
use wavefold_program::AddressSpace;
use wavefold_prover::{Input as Named, Witness};

use crate::input::{GridLimits, Input, Kind, Mix, Shape};
use crate::random::Random;
use crate::run::Runner;
use crate::search::{Finding, Progress, try_input};
use crate::side::Which;
use crate::word::Word;

/// In how many ways the values of a witness are filled out.
const FILLINGS: u64 = 4;
/// The most witnesses that are run in search of one side's code.
const MOST_WITNESSES: usize = 64;

pub(super) struct Replay<'r, 'a> {
    runner: &'r mut Runner<'a>,
    progress: &'r mut Progress,
    /// It gives what a witness does not.
    usual: Input,
    tried: Vec<Witness>,
    pub finding: Option<Finding>,
}

impl<'r, 'a> Replay<'r, 'a> {
    pub fn new(runner: &'r mut Runner<'a>, progress: &'r mut Progress) -> Replay<'r, 'a> {
        let (pair, random) = (runner.pair, &mut Random::of(progress.seed, u64::MAX));
        let mut usual = progress.generator(pair).fresh(random, Mix::Moderate);
        usual.shape = pair.promises.grid.as_ref().map_or(usual.shape, GridLimits::smallest_group);
        pair.promises.enforce(&mut usual);
        Replay { runner, progress, usual, tried: Vec::new(), finding: None }
    }

    /// Pointers that lie apart, and the first work-item of a small launch.
    pub fn usual_values(&self) -> Vec<Vec<(Named, u32)>> {
        let pair = self.runner.pair;
        let value = |dword: usize| {
            let name = match pair.interface.is_kernel() {
                true => Named::Argument(4 * dword as u32),
                false => Named::Register(dword as u32),
            };
            Some((name, self.usual.dwords.get(dword)?[0]))
        };
        let pointers = self.pointers().flat_map(|first| [first, first + 1]);
        let promised = pair.promises.integers.iter().map(|it| it.dword);
        let on_axes =
            |name: fn(u8) -> Named, values: [u32; 3]| (0..).map(name).zip(values).collect();
        vec![
            pointers.filter_map(value).collect(),
            promised.filter_map(value).collect(),
            on_axes(Named::GroupId, [0; 3]),
            on_axes(Named::GroupCount, [1; 3]),
            [1, 2].map(|axis| (Named::GroupSize(axis), 1)).into(),
            on_axes(Named::GroupSize, self.usual.shape.block),
            on_axes(Named::ItemId, [0; 3]),
        ]
    }

    fn pointers(&self) -> impl Iterator<Item = usize> {
        let kinds = &self.progress.generator(self.runner.pair).kinds.dwords;
        (0..kinds.len()).filter(|&dword| kinds[dword].contains(&Kind::Pointer))
    }

    /// Whether the sides differ on it, or on one before it.
    pub fn shows_difference(&mut self, witness: &Witness) -> bool {
        if self.tried.len() < MOST_WITNESSES && !self.tried.contains(witness) {
            self.tried.push(witness.clone());
            for nth in 0..FILLINGS {
                if self.finding.is_none() {
                    let input = self.filled_out(witness, nth);
                    self.finding = try_input(self.runner, self.progress, input);
                }
            }
        }
        self.finding.is_some()
    }

    /// Whether no other input is needed for an instruction.
    pub fn runs(&mut self, witness: &Witness, which: Which, site: u32) -> bool {
        let has_run = |it: &Self| it.progress.ran[which][site as usize];
        has_run(self) || self.shows_difference(witness) || has_run(self)
    }

    /// The first is the witness alone. The others have more lanes, and other values in the rest.
    fn filled_out(&self, witness: &Witness, nth: u64) -> Input {
        let (pair, mut input) = (self.runner.pair, self.usual.clone());
        if nth > 0 {
            let random = &mut Random::of(self.progress.seed ^ self.tried.len() as u64, !nth);
            let mix = if nth == FILLINGS - 1 { Mix::Extreme } else { Mix::Moderate };
            input = self.progress.generator(pair).fresh(random, mix);
        }
        if !pair.interface.is_kernel() {
            input.exec = if nth == 1 { !0 } else { witness.exec };
        }
        // Lanes that all had the witness's pointers would race.
        let lanes = if nth == 1 && self.pointers().count() > 0 { 1 << witness.lane } else { !0 };
        let (mut shape, mut group) = (Shape::whole([1; 3], self.usual.shape.block), [0; 3]);
        for &(name, value) in &witness.inputs {
            let dword = match name {
                Named::Register(number) if !pair.interface.is_kernel() => number as usize,
                Named::Argument(offset) => offset as usize / 4,
                other => {
                    match other {
                        Named::GroupSize(axis) => shape.block[usize::from(axis)] = value,
                        Named::GroupCount(axis) => shape.grid[usize::from(axis)] = value,
                        Named::GroupId(axis) => group[usize::from(axis)] = value,
                        Named::Scc => input.scc = value != 0,
                        _ => {}
                    }
                    continue;
                }
            };
            if dword < input.dwords.len() {
                let lanes = if pair.interface.is_per_lane(dword) { lanes } else { !0 };
                input.set(dword, 1, lanes, value.into());
            }
        }
        if let Some(limits) = &pair.promises.grid {
            let fewest = group.map(|id| id.saturating_add(1));
            let grids = [std::array::from_fn(|axis| shape.grid[axis].max(fewest[axis])), fewest];
            let shapes = grids.map(|grid| Shape { grid, groups: Groups::only(group), ..shape });
            let is_allowed = |&shape: &Shape| !shape.block.contains(&0) && limits.allow(shape);
            input.shape = shapes.into_iter().find(is_allowed).unwrap_or(limits.largest_group());
        }
        for &(space, address, value) in &witness.memory {
            // A kernel's LDS is no input.
            if space != AddressSpace::Lds || !pair.interface.is_kernel() {
                store(
                    &mut input,
                    Word { space, owner: 0, address: address & !3 },
                    address & 3,
                    value,
                );
            }
        }
        input
    }
}

/// Gives the bytes of a dword that starts `skip` bytes into a word.
fn store(input: &mut Input, word: Word, skip: u64, value: u32) {
    let (bits, mask) = (u64::from(value) << (8 * skip), u64::from(u32::MAX) << (8 * skip));
    for half in 0..if skip == 0 { 1 } else { 2 } {
        let held = input.memory.words.entry(word.plus(half)).or_default();
        *held = *held & !(mask >> (32 * half)) as u32 | (bits >> (32 * half)) as u32;
    }
}
