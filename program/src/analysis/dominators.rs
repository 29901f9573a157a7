//! Dominators, by the semi-NCA algorithm.

use std::ops::Range;

use wavefold_isa::BlockId;

use super::cfg::Cfg;

/// Which blocks lie on every path from the entry to which others.
#[derive(Clone, Debug)]
pub struct Dominators {
    immediate: Vec<Option<BlockId>>,
    /// The numbers of each block's subtree, its own first. Empty for an unreachable block.
    subtree: Vec<Range<u32>>,
}

impl Dominators {
    /// The dominator tree of a graph.
    pub fn new(cfg: &Cfg) -> Dominators {
        let parents = immediate_dominators(cfg);
        let block_at = |position: usize| cfg.preorder[position].0;
        let mut sizes = vec![1; parents.len()];
        for position in (1..parents.len()).rev() {
            sizes[parents[position]] += sizes[position];
        }
        let count = cfg.block_count();
        let mut dominators =
            Dominators { immediate: vec![None; count], subtree: vec![0..0; count] };
        let mut next_free = vec![0; parents.len()];
        for (position, &parent) in parents.iter().enumerate() {
            let (block, start) = (block_at(position).0 as usize, next_free[parent]);
            next_free[parent] += sizes[position];
            next_free[position] = start + 1;
            dominators.subtree[block] = start..start + sizes[position];
            dominators.immediate[block] = (position > 0).then(|| block_at(parent));
        }
        dominators
    }

    /// The closest other block that dominates this one; `None` for the entry and the unreachable.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.immediate[block.0 as usize]
    }

    /// Whether `b` is reachable, and only through `a`. A reachable block dominates itself.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let inner = &self.subtree[b.0 as usize];
        !inner.is_empty() && self.subtree[a.0 as usize].contains(&inner.start)
    }
}

/// The immediate dominator of each reachable block, both by position in depth-first order.
fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    let mut positions = vec![None; cfg.block_count()];
    for (position, (block, _)) in cfg.preorder.iter().enumerate() {
        positions[block.0 as usize] = Some(position);
    }
    let position_of = |block: &BlockId| positions[block.0 as usize];
    let mut dominators: Vec<usize> =
        cfg.preorder.iter().filter_map(|(_, parent)| position_of(parent)).collect();
    let count = dominators.len();
    let mut forest =
        Forest { ancestor: dominators.clone(), least: (0..count).collect(), path: Vec::new() };
    let mut semidominators = vec![0; count];
    for position in (1..count).rev() {
        let predecessors =
            cfg.predecessors(cfg.preorder[position].0).iter().filter_map(position_of);
        let candidates = predecessors.map(|from| forest.least_above(from, position));
        semidominators[position] = candidates.min().unwrap_or(0);
        forest.least[position] = semidominators[position];
    }
    for position in 1..count {
        while dominators[position] > semidominators[position] {
            dominators[position] = dominators[dominators[position]];
        }
    }
    dominators
}

/// The depth-first tree, with compressed paths.
struct Forest {
    ancestor: Vec<usize>,
    /// The least semidominator from a node up to, but without, its `ancestor`.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The least semidominator among `node` and its ancestors after `limit`; `node` if it is not.
    fn least_above(&mut self, node: usize, limit: usize) -> usize {
        let mut top = node;
        while self.ancestor[top] > limit {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            self.least[below] = self.least[below].min(self.least[above]);
            self.ancestor[below] = self.ancestor[above];
        }
        self.least[node]
    }
}
