//! What MIR says that has no bearing on what the code does, kept so that it can be written back.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use wavefold_isa::{Reg, VirtualId};

use crate::ir::IrModule;

/// What stands before a file's first function.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileSource {
    /// The leading comments, such as `RUN:` lines.
    pub comments: String,
    /// The lines of the IR module, indented.
    pub module: Option<Arc<str>>,
    /// What the module promises, read when it is first asked for.
    pub ir: Arc<OnceLock<IrModule>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FunctionSource {
    /// Each YAML key with its whole text, but for `name`, `registers` and `body`. `None` for a
    /// function that had no YAML.
    pub sections: Option<Arc<[(String, String)]>>,
    /// The registers to list under `registers:`, with their `flags`. llc numbers these first.
    pub listed: BTreeMap<VirtualId, Vec<String>>,
    /// The registers that text kept as written mentions. They need a class even if unused.
    pub pinned: Vec<VirtualId>,
    /// The registers that go by a name, or by a number too large to be a position.
    pub names: FxHashMap<VirtualId, String>,
    /// How many registers were read, and what to add to the position of a later one to get a
    /// number that is not among the `names`.
    pub fresh_numbers: (u32, u64),
    /// Types such as `p4`, which instruction selection leaves on some registers.
    pub generic_types: FxHashMap<VirtualId, String>,
    /// The number of each stack object.
    pub stack_ids: Vec<u32>,
    /// It was pasted without saying which physical registers are live.
    pub lacks_live_ins: bool,
}

impl FunctionSource {
    pub fn virtual_name(&self, id: VirtualId) -> Cow<'_, str> {
        let (read, shift) = self.fresh_numbers;
        let number = || (u64::from(id.0) + if id.0 < read { 0 } else { shift }).to_string().into();
        self.names.get(&id).map_or_else(number, Cow::from)
    }

    /// The number of the stack object at this position.
    pub fn stack_id(&self, index: u32) -> u32 {
        let fresh = || {
            self.stack_ids
                .iter()
                .max()
                .map_or(0, |last| last.saturating_add(1))
                .saturating_add(index)
        };
        self.stack_ids.get(index as usize).copied().unwrap_or_else(fresh)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockSource {
    /// The N of `bb.N`.
    pub label: Option<u32>,
    /// What follows the number: a name and attributes.
    pub suffix: String,
    pub successors: Option<Successors>,
    /// Each live-in as written: it may have a lane mask, or be no register, such as `$scc`.
    pub live_ins: Vec<(Option<Reg>, String)>,
}

/// A `successors:` line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Successors {
    /// Each as written, with its probability.
    pub declared: Vec<String>,
    /// The labels that the instructions led to when read. The line holds while they still do.
    pub derived: Vec<Option<u32>>,
}
