//! The scalar instructions that depend on copies from VGPRs, in groups that share no value.

use rustc_hash::{FxHashMap, FxHashSet};
use wavefold_isa::{Arg, Inst, Operand, Reg, RegFile, VirtualId};
use wavefold_program::analysis::PerLane;

use crate::editor::{Editor, Flag, InstId};

/// Scalar instructions that compute per lane, and must all move or all stay.
#[derive(Default)]
pub(super) struct Web {
    /// Those instructions, definitions before uses.
    pub members: Vec<InstId>,
    /// The other instructions that read their results or their SCC.
    pub readers: Vec<InstId>,
    /// The virtual registers that the members define.
    pub values: FxHashMap<VirtualId, Reg>,
}

impl Web {
    pub fn holds(&self, reg: Reg) -> bool {
        reg.virtual_id.is_some_and(|id| self.values.contains_key(&id))
    }

    pub fn forget_removed(&mut self, editor: &Editor) {
        self.members.retain(|&id| editor.get(id).is_some());
        self.readers.retain(|&id| editor.get(id).is_some());
    }

    /// The operand as it will be once the web has moved.
    pub fn in_vgprs(&self, operand: Operand) -> Operand {
        let moved = operand.reg().filter(|&reg| self.holds(reg));
        moved.map_or(operand, |reg| Reg { file: RegFile::Vgpr, ..reg }.into())
    }
}

/// The vector registers among an instruction's sources.
pub(super) fn vector_sources(inst: &Inst) -> impl Iterator<Item = Reg> + '_ {
    inst.srcs.iter().filter_map(Arg::reg).filter(|reg| reg.file.is_vector())
}

fn can_be_member(editor: &Editor, inst: &Inst) -> bool {
    PerLane::passes_lanes_on(inst, &editor.function().virtuals)
}

/// The instructions that read what `id` writes.
pub(super) fn dependents(editor: &Editor, id: InstId) -> Vec<InstId> {
    let mut dependents = editor.readers(Flag::Scc, id);
    dependents.extend(
        editor[id].dsts.iter().filter_map(Arg::reg).flat_map(|result| editor.users(result)),
    );
    dependents
}

/// The webs that can be changed: those whose values are all in SSA form.
pub(super) fn find(editor: &Editor) -> Vec<Web> {
    let ids = editor.ids();
    let is_start = |id: &InstId| {
        vector_sources(&editor[*id]).next().is_some() && can_be_member(editor, &editor[*id])
    };
    let starts: Vec<_> = ids.iter().copied().filter(is_start).collect();
    // A reader joins the webs that it reads, so that it is rewritten once.
    let mut links: FxHashMap<InstId, Vec<InstId>> = FxHashMap::default();
    let (mut members, mut pending) = (FxHashSet::default(), starts.clone());
    while let Some(id) = pending.pop() {
        if can_be_member(editor, &editor[id]) && members.insert(id) {
            for dependent in dependents(editor, id) {
                links.entry(id).or_default().push(dependent);
                links.entry(dependent).or_default().push(id);
                pending.push(dependent);
            }
        }
    }
    let mut web_of = FxHashMap::default();
    for (number, &start) in starts.iter().enumerate() {
        pending.push(start);
        while let Some(id) = pending.pop() {
            web_of.entry(id).or_insert(number);
            pending.extend(links.remove(&id).into_iter().flatten());
        }
    }
    let mut webs: Vec<Web> = starts.iter().map(|_| Web::default()).collect();
    for (id, web) in ids.iter().filter_map(|id| Some((*id, web_of.remove(id)?))) {
        let web = &mut webs[web];
        if members.contains(&id) {
            web.members.push(id);
            let results = editor[id].dsts.iter().filter_map(Arg::reg);
            web.values.extend(results.filter_map(|result| Some((result.virtual_id?, result))));
        } else {
            web.readers.push(id);
        }
    }
    // What is left of the map are instructions that may not be changed.
    web_of.into_values().for_each(|frozen| webs[frozen].members.clear());
    webs.retain(|web| {
        !web.members.is_empty()
            && web.values.values().all(|&value| editor.definition(value).is_some())
    });
    webs
}
