//! What is live where blocks begin and end.

use std::collections::BTreeSet;

use wavefold_isa::{BlockId, Inst, Opcode, Operand, RegFlags, Target};

use super::access::Location;
use super::cfg::Cfg;
use super::dominators::Dominators;
use super::live_set::LiveSet;
use super::loops::Loops;
use super::register_tree::Unions;
use crate::Function;

/// Liveness by dword, of virtual and physical registers, SCC and MODE.
///
/// As in LLVM, a vector write ends the life of a register whatever EXEC is.
#[derive(Clone, Debug)]
pub struct Liveness {
    live_in: Vec<LiveSet>,
    live_out: Vec<LiveSet>,
    pub(super) target: Target,
}

impl Liveness {
    /// The liveness of a function. What MIR declares live plays no part.
    pub fn new(function: &Function, cfg: &Cfg, target: Target) -> Liveness {
        let blocks = function.blocks.len();
        let mut for_phis = vec![Vec::new(); blocks];
        for (from, source) in function.insts().flat_map(|(_, inst)| phi_sources(inst)) {
            for_phis[from.0 as usize].push(source);
        }
        let empty = vec![LiveSet::default(); blocks];
        let mut liveness = Liveness { live_in: empty.clone(), live_out: empty, target };
        let mut unions = Unions::default();
        let mut update = |block: BlockId| {
            liveness.update(function, cfg, block, &for_phis[block.0 as usize], &mut unions)
        };

        let unreachable = (0..blocks as u32).map(BlockId).filter(|&id| !cfg.is_reachable(id));
        let postorder: Vec<_> =
            cfg.reverse_postorder().iter().rev().copied().chain(unreachable.rev()).collect();
        let mut positions: Vec<Option<usize>> = vec![None; blocks];
        let mut stale = Vec::new();
        for (position, &block) in postorder.iter().enumerate() {
            positions[block.0 as usize] = Some(position);
            if update(block) {
                let predecessors = cfg.predecessors(block).iter().copied();
                stale.extend(predecessors.filter(|from| positions[from.0 as usize].is_some()));
            }
        }
        if !stale.is_empty() {
            // One sweep has settled the header of each outermost loop. Going from outer loops to
            // inner ones settles each header before its body, however deep they nest.
            let loops = Loops::new(cfg, &Dominators::new(cfg));
            let rank = |block: BlockId| (loops.depth(block), positions[block.0 as usize], block);
            let mut pending: BTreeSet<_> = stale.into_iter().map(rank).collect();
            while let Some((.., block)) = pending.pop_first() {
                if update(block) {
                    pending.extend(cfg.predecessors(block).iter().copied().map(rank));
                }
            }
        }
        liveness
    }

    /// Makes a block's sets anew from those of its successors. Returns whether more is live into it.
    fn update(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        block: BlockId,
        for_phis: &[Location],
        unions: &mut Unions,
    ) -> bool {
        let (index, mut live) = (block.0 as usize, LiveSet::default());
        cfg.successors(block).iter().for_each(|&next| live.include(self.live_in(next), unions));
        for_phis.iter().for_each(|&source| live.set(source, true));
        self.live_out[index] = live.clone();
        let insts = function.blocks[index].insts.iter().rev();
        insts.for_each(|inst| live.step_back(inst, self.target));
        // The sets only grow, so their sizes tell whether they differ.
        std::mem::replace(&mut self.live_in[index], live).size() != self.live_in[index].size()
    }

    /// What is live before the block's first instruction. For the entry, the function's inputs.
    pub fn live_in(&self, block: BlockId) -> &LiveSet {
        &self.live_in[block.0 as usize]
    }

    /// What is live after the block's last instruction.
    pub fn live_out(&self, block: BlockId) -> &LiveSet {
        &self.live_out[block.0 as usize]
    }
}

/// What a `PHI` reads at the end of each predecessor.
fn phi_sources(inst: &Inst) -> impl Iterator<Item = (BlockId, Location)> + '_ {
    let sources = if inst.opcode == Opcode::PHI { &inst.srcs[..] } else { &[] };
    let defined = sources.chunks_exact(2).filter(|pair| !pair[0].flags.contains(RegFlags::UNDEF));
    defined.filter_map(|pair| match pair[1].operand {
        Operand::Block(from) => Some((from, Location::of(pair[0].operand)?)),
        _ => None,
    })
}
