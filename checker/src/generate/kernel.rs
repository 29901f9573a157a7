//! Random kernels in LLVM IR, for instruction selection to make MIR of.
//!
//! They mix uniform and divergent values, branches and loops, which gives the Booleans and the
//! copies between register files that generated MIR could only imitate.

mod draw;
mod operations;
mod print;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tree::{Id, Kind, Statement};

/// A kernel with no data race and no undefined behaviour, whichever statements are removed.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub name: String,
    statements: Arc<[Statement]>,
    removed: BTreeSet<Id>,
}

impl Kernel {
    /// The kernel of this seed, named after it.
    pub fn new(seed: u64) -> Kernel {
        let statements = draw::statements(seed).into();
        Kernel { name: format!("k{seed:x}"), statements, removed: BTreeSet::new() }
    }

    /// Its definition in LLVM IR.
    pub fn text(&self) -> String {
        print::definition(&self.name, &self.statements, &self.parts())
    }

    /// The statements and `phi`s that it has, each with the word for what it does.
    pub fn parts(&self) -> BTreeMap<Id, &'static str> {
        let mut parts = BTreeMap::new();
        let mut pending = vec![&self.statements[..]];
        while let Some(region) = pending.pop() {
            for statement in region.iter().filter(|it| !self.removed.contains(&it.id)) {
                let (word, regions, phis): (_, &[_], &[_]) = match &statement.kind {
                    Kind::Compute { name, .. } => (*name, &[], &[]),
                    Kind::Store(_) => ("store", &[], &[]),
                    Kind::If { arms, phis, .. } => ("if", arms, phis),
                    Kind::Loop { halves, phis, .. } => ("loop", halves, phis),
                };
                parts.insert(statement.id, word);
                let results = phis.iter().map(|phi| phi.result.id);
                parts.extend(results.filter(|id| !self.removed.contains(id)).map(|id| (id, "phi")));
                pending.extend(regions.iter().map(Vec::as_slice));
            }
        }
        parts
    }

    /// The kernel without these parts, and without all that they enclose.
    pub fn without(&self, parts: &[Id]) -> Kernel {
        let mut smaller = self.clone();
        smaller.removed.extend(parts);
        smaller
    }
}
