//! Makes whole inputs of the values that the solver gives, and runs them.

use wavefold_emulator::Groups;
use wavefold_program::{AddressSpace, ArgumentKind, Hidden};
use wavefold_prover::{Input as Named, Witness};

use crate::input::{GridLimits, Input, Kind, Mix, Shape};
use crate::interface::Entry;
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

    /// Pointers that lie apart, a true account of a small launch, and its first work-item.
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
        let ids = |name: fn(u8) -> Named| (0..3).map(|axis| (name(axis), 0)).collect();
        vec![
            pointers.filter_map(value).collect(),
            promised.filter_map(value).collect(),
            self.hidden_arguments(),
            ids(Named::GroupId),
            ids(Named::ItemId),
        ]
    }

    fn pointers(&self) -> impl Iterator<Item = usize> {
        let kinds = &self.progress.generator(self.runner.pair).kinds.dwords;
        (0..kinds.len()).filter(|&dword| kinds[dword].contains(&Kind::Pointer))
    }

    fn hidden_arguments(&self) -> Vec<(Named, u32)> {
        let Entry::Kernel { kernel, .. } = self.runner.pair.interface.entry else {
            return Vec::new();
        };
        let mut dwords = std::collections::BTreeMap::<u32, u32>::new();
        for argument in &kernel.arguments {
            let value = match argument.kind {
                ArgumentKind::Hidden(Hidden::BlockCount(_)) => 1,
                ArgumentKind::Hidden(Hidden::GroupSize(axis) | Hidden::GridSize(axis)) => {
                    self.usual.shape.block[usize::from(axis % 3)]
                }
                ArgumentKind::Hidden(Hidden::Zero) => 0,
                _ => continue,
            };
            for offset in (argument.offset..argument.offset + argument.size).step_by(4) {
                let value = if offset == argument.offset { value } else { 0 };
                *dwords.entry(offset & !3).or_default() |= value << (8 * (offset & 3));
            }
        }
        dwords.into_iter().map(|(offset, value)| (Named::Argument(offset), value)).collect()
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
        let (mut item, mut group) = ([0; 3], [0; 3]);
        for &(name, value) in &witness.inputs {
            let dword = match name {
                Named::Register(number) if !pair.interface.is_kernel() => number as usize,
                Named::Argument(offset) => offset as usize / 4,
                other => {
                    match other {
                        Named::ItemId(axis) => item[usize::from(axis)] = value,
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
            input.shape = shape_with(item, group, input.shape.block, limits);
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

/// One work-group of a launch that has this work-item in this work-group, if one is allowed.
fn shape_with(item: [u32; 3], group: [u32; 3], usual: [u32; 3], limits: &GridLimits) -> Shape {
    let (grid, groups) = (group.map(|id| id.saturating_add(1)), Groups::only(group));
    let blocks =
        [std::array::from_fn(|axis| usual[axis].max(item[axis] + 1)), item.map(|id| id + 1)];
    let blocks = blocks.into_iter().chain([limits.largest_group().block]);
    let mut shapes = blocks.map(|block| Shape { grid, block, groups });
    let exists = (0..3).all(|axis| group[axis] < grid[axis]);
    shapes.find(|&shape| exists && limits.allow(shape)).unwrap_or(limits.largest_group())
}
