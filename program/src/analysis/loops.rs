//! Natural loops, and how they nest.

use wavefold_isa::BlockId;

use super::cfg::Cfg;
use super::dominators::Dominators;

/// One of a function's loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(usize);

/// The cycles that are entered through one block, their header.
#[derive(Clone, Debug)]
pub struct Loops {
    /// Inner loops come before those around them.
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    reducible: bool,
}

#[derive(Clone, Debug)]
struct Loop {
    header: BlockId,
    parent: Option<LoopId>,
    depth: u32,
    /// A loop around this one, or itself if none is known: a union-find link.
    outer: LoopId,
}

impl Loops {
    /// The loops of a graph.
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops =
            Loops { loops: Vec::new(), innermost: vec![None; cfg.block_count()], reducible: true };
        let mut visited = vec![false; cfg.block_count()];
        for &header in cfg.reverse_postorder().iter().rev() {
            visited[header.0 as usize] = true;
            let retreating =
                cfg.predecessors(header).iter().filter(|from| visited[from.0 as usize]);
            let (latches, others): (Vec<_>, Vec<_>) =
                retreating.copied().partition(|&from| dominators.dominates(header, from));
            loops.reducible &= others.is_empty();
            if !latches.is_empty() {
                loops.add(cfg, header, latches);
            }
        }
        for index in (0..loops.loops.len()).rev() {
            let parent = loops.loops[index].parent;
            loops.loops[index].depth = 1 + parent.map_or(0, |parent| loops.loops[parent.0].depth);
        }
        loops
    }

    /// Walks back from the latches to the header, stepping over the inner loops.
    fn add(&mut self, cfg: &Cfg, header: BlockId, mut pending: Vec<BlockId>) {
        let id = LoopId(self.loops.len());
        self.loops.push(Loop { header, parent: None, depth: 0, outer: id });
        self.innermost[header.0 as usize] = Some(id);
        while let Some(mut block) = pending.pop() {
            match self.innermost(block).map(|inner| self.outermost(inner)) {
                None => self.innermost[block.0 as usize] = Some(id),
                Some(known) if known == id => continue,
                Some(inner) => {
                    let inner = &mut self.loops[inner.0];
                    (inner.parent, inner.outer, block) = (Some(id), id, inner.header);
                }
            }
            pending.extend(cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)));
        }
    }

    fn outermost(&mut self, mut id: LoopId) -> LoopId {
        while self.loops[id.0].outer != id {
            let skipped = self.loops[self.loops[id.0].outer.0].outer;
            self.loops[id.0].outer = skipped;
            id = skipped;
        }
        id
    }

    /// The smallest loop that holds this block.
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.0 as usize]
    }

    /// How many loops hold this block.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id.0].depth)
    }

    /// Whether the block is in this loop, or in one within it.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        std::iter::successors(self.innermost(block), |&inner| self.parent(inner))
            .any(|around| around == id)
    }

    /// The block through which the loop is entered.
    pub fn header(&self, id: LoopId) -> BlockId {
        self.loops[id.0].header
    }

    /// The smallest loop around this one.
    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.0].parent
    }

    /// Whether every cycle is one of these loops. One with two entries is not.
    pub fn is_reducible(&self) -> bool {
        self.reducible
    }
}
