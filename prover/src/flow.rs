//! A function's operations as blocks, ordered so that each loop is in one piece.

mod accesses;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use rustc_hash::FxHashMap;
use wavefold_isa::Target;
use wavefold_semantics::{Label, Location, Numbering, Operation};

use self::accesses::Accesses;
use crate::problem::{Obstacle, Side};

/// The most blocks times values, for which liveness is worked out.
const MOST_LIVE_BITS: usize = 1 << 28;
/// Each level of loops is searched anew, and takes a level of the stack.
const DEEPEST_LOOP: usize = 32;

/// Gives each scalar, MODE and each row a position.
#[derive(Clone, Copy)]
pub(crate) struct Positions {
    pub mode: usize,
    pub count: usize,
}

impl Positions {
    fn new(numbering: &Numbering) -> Positions {
        let mode = numbering.scalars as usize;
        Positions { mode, count: mode + 1 + numbering.rows as usize }
    }

    pub fn of(self, location: Location) -> Option<usize> {
        match location {
            Location::Scalars(scalar) => Some(scalar.0 as usize),
            Location::Rows(row) => Some(self.mode + 1 + row.0 as usize),
            Location::Constant(_) => None,
        }
    }

    pub fn is_row(self, position: usize) -> bool {
        position > self.mode
    }
}

pub(crate) struct Block {
    pub operations: Range<usize>,
    /// The instruction that began last before it, in the order of the code.
    pub site: Option<u32>,
    /// Where its last operation may go.
    pub target: Option<usize>,
    /// Where control goes otherwise.
    pub next: Option<usize>,
}

impl Block {
    fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.target.into_iter().chain(self.next)
    }
}

pub(crate) enum Region {
    Block(usize),
    Loop(Loop),
}

pub(crate) struct Loop {
    /// Its position among the function's loops, outer ones first.
    pub number: usize,
    pub header: usize,
    /// The header comes first.
    pub body: Vec<Region>,
    /// The blocks outside that it leads to, once for each way there.
    pub exits: Vec<usize>,
    /// What it writes, and a later iteration reads or lanes that have left keep.
    pub carried: Vec<usize>,
    /// The other registers that it writes.
    pub stale: Vec<usize>,
}

pub(crate) struct Flow {
    pub positions: Positions,
    pub blocks: Vec<Block>,
    pub regions: Vec<Region>,
    pub loops: usize,
    /// The values that last only within an instruction.
    pub temporaries: Vec<usize>,
}

impl Flow {
    pub fn of(side: &Side<'_>, target: Target) -> Result<Flow, Obstacle> {
        let numbering = &side.code.numbering;
        let (positions, blocks) = (Positions::new(numbering), blocks(&side.code.operations));
        let mut is_temporary = vec![true; positions.count];
        let rows = numbering.register_rows.iter().flat_map(Range::clone);
        let scalars = numbering.register_scalars.iter().flat_map(Range::clone);
        let fixed = (0..wavefold_semantics::ScalarId::DISCARD.0 as usize)
            .chain([positions.mode, positions.mode + 1]);
        let registers =
            rows.map(|row| positions.mode + 1 + row as usize).chain(scalars.map(|it| it as usize));
        registers.chain(fixed).for_each(|position| is_temporary[position] = false);
        let mut builder = Builder {
            side,
            target,
            positions,
            blocks: &blocks,
            is_temporary,
            accesses: None,
            loops: 0,
        };
        let regions = builder.order(&reachable(&blocks), 0, 0)?;
        let temporaries = (0..positions.count).filter(|&it| builder.is_temporary[it]).collect();
        let loops = builder.loops;
        Ok(Flow { positions, blocks, regions, loops, temporaries })
    }
}

fn blocks(operations: &[Operation]) -> Vec<Block> {
    let (mut blocks, mut labels) = (Vec::new(), FxHashMap::<Label, usize>::default());
    let (mut start, mut begun, mut site) = (0, 0u32, None);
    let mut targets = Vec::new();
    for (at, operation) in operations.iter().enumerate() {
        let (target, goes_on) = match *operation {
            Operation::Begin { .. } => {
                begun += 1;
                continue;
            }
            // It ends its block, and stands for the next.
            Operation::Label(label) => {
                labels.insert(label, blocks.len() + 1);
                (None, true)
            }
            Operation::Branch { to, .. } => (Some(to), true),
            Operation::Jump(to) => (Some(to), false),
            Operation::JumpToAddress(_)
            | Operation::TailCall { .. }
            | Operation::Return
            | Operation::End
            | Operation::Stop(_) => (None, false),
            _ => continue,
        };
        let next = (goes_on && at + 1 < operations.len()).then_some(blocks.len() + 1);
        blocks.push(Block { operations: start..at + 1, site, target: None, next });
        targets.push(target);
        (start, site) = (at + 1, begun.checked_sub(1));
    }
    for (block, target) in blocks.iter_mut().zip(targets) {
        block.target = target.and_then(|label| labels.get(&label).copied());
    }
    blocks
}

fn reachable(blocks: &[Block]) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![0; blocks.len().min(1)]);
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(blocks[block].successors());
        }
    }
    found
}

struct Builder<'a> {
    side: &'a Side<'a>,
    target: Target,
    positions: Positions,
    blocks: &'a [Block],
    is_temporary: Vec<bool>,
    accesses: Option<Accesses>,
    loops: usize,
}

impl Builder<'_> {
    /// Some blocks in an order that edges follow, those back to `entry` aside, and otherwise in that
    /// of the code.
    fn order(
        &mut self,
        members: &BTreeSet<usize>,
        entry: usize,
        depth: usize,
    ) -> Result<Vec<Region>, Obstacle> {
        let blocks = self.blocks;
        let successors = |block: usize| {
            blocks[block].successors().filter(move |it| *it != entry && members.contains(it))
        };
        let components = strongly_connected(members, &successors);
        let component_of: FxHashMap<usize, usize> = (components.iter().enumerate())
            .flat_map(|(index, blocks)| blocks.iter().map(move |&block| (block, index)))
            .collect();
        let edges_from = |index: usize| {
            let targets = components[index].iter().flat_map(|&block| successors(block));
            targets.filter(|it| component_of[it] != index).collect::<Vec<_>>()
        };
        let mut entered_at = vec![Vec::new(); components.len()];
        (0..components.len())
            .flat_map(edges_from)
            .for_each(|to| entered_at[component_of[&to]].push(to));
        let mut waiting: Vec<usize> = entered_at.iter().map(Vec::len).collect();
        let mut ready: BinaryHeap<_> =
            members.get(&entry).copied().map(Reverse).into_iter().collect();
        let mut regions = Vec::new();
        while let Some(Reverse(first)) = ready.pop() {
            let index = component_of[&first];
            if entered_at[index].iter().any(|&block| block != first) {
                return Err(Obstacle::Irreducible);
            }
            let repeats = components[index].len() > 1 || successors(first).any(|it| it == first);
            regions.push(match repeats {
                true => Region::Loop(self.describe(&components[index], first, depth + 1)?),
                false => Region::Block(first),
            });
            for to in edges_from(index) {
                waiting[component_of[&to]] -= 1;
                ready.extend((waiting[component_of[&to]] == 0).then_some(Reverse(to)));
            }
        }
        Ok(regions)
    }

    fn describe(
        &mut self,
        members: &BTreeSet<usize>,
        header: usize,
        depth: usize,
    ) -> Result<Loop, Obstacle> {
        if depth > DEEPEST_LOOP || self.blocks.len() * self.positions.count > MOST_LIVE_BITS {
            return Err(Obstacle::Budget);
        }
        let number = self.loops;
        self.loops += 1;
        let (side, blocks, positions) = (self.side, self.blocks, self.positions);
        let accesses =
            self.accesses.get_or_insert_with(|| Accesses::of(side, self.target, blocks, positions));
        let successors = members.iter().flat_map(|&block| blocks[block].successors());
        let exits: Vec<usize> = successors.filter(|it| !members.contains(it)).collect();
        let is_carried = |&position: &usize| {
            accesses.is_live(header, position)
                || positions.is_row(position)
                    && exits.iter().any(|&it| accesses.is_live(it, position))
        };
        let written = accesses.written_in(members).filter(|&it| !self.is_temporary[it]);
        let (carried, stale) = written.partition(is_carried);
        Ok(Loop {
            number,
            header,
            body: self.order(members, header, depth)?,
            exits,
            carried,
            stale,
        })
    }
}

/// Kosaraju's algorithm.
fn strongly_connected<I: Iterator<Item = usize>>(
    members: &BTreeSet<usize>,
    successors: &impl Fn(usize) -> I,
) -> Vec<BTreeSet<usize>> {
    let mut predecessors: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let (mut unseen, mut finished) = (members.clone(), Vec::new());
    while let Some(root) = unseen.pop_first() {
        let mut path = vec![(root, successors(root))];
        while let Some((block, rest)) = path.last_mut() {
            let Some(next) = rest.next() else {
                finished.extend(path.pop().map(|(block, _)| block));
                continue;
            };
            predecessors.entry(next).or_default().push(*block);
            if unseen.remove(&next) {
                path.push((next, successors(next)));
            }
        }
    }
    let (mut unplaced, mut components) = (members.clone(), Vec::new());
    for root in finished.into_iter().rev() {
        let (mut component, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(block) = pending.pop() {
            if unplaced.remove(&block) {
                component.insert(block);
                pending.extend(predecessors.get(&block).into_iter().flatten());
            }
        }
        components.extend((!component.is_empty()).then_some(component));
    }
    components
}
