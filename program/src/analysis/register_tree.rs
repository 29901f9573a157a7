//! A set of dwords whose copies share what they have in common.
//!
//! It is a Patricia tree with up to 64 dwords in each leaf. A change copies one path, and a union
//! skips every subtree that both sides share, so the sets of a function's blocks cost about as much
//! as the differences between them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavefold_isa::{Reg, RegFile, VirtualId};

/// Counts of live 32-bit registers. VCC, EXEC, M0 and the other special ones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    /// Scalar registers.
    pub sgprs: u32,
    /// Vector registers, with those that may also go in AGPRs.
    pub vgprs: u32,
    /// Accumulation registers.
    pub agprs: u32,
}

impl Pressure {
    /// The count for one file.
    pub fn of(self, file: RegFile) -> u32 {
        match file {
            RegFile::Sgpr => self.sgprs,
            RegFile::Vgpr | RegFile::VgprOrAgpr => self.vgprs,
            RegFile::Agpr => self.agprs,
        }
    }

    pub(super) fn combine(self, other: Pressure, with: impl Fn(u32, u32) -> u32) -> Pressure {
        Pressure {
            sgprs: with(self.sgprs, other.sgprs),
            vgprs: with(self.vgprs, other.vgprs),
            agprs: with(self.agprs, other.agprs),
        }
    }
}

/// The dwords of one leaf: physical registers in a row, or the same dword of virtual registers in
/// a row. Registers that are made together tend to be live together.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// The virtual registers' number over 64, or `None` for physical ones.
    virtuals: Option<u32>,
    file: RegFile,
    /// The dword of virtual registers, or the number over 64 of physical ones.
    part: u16,
}

impl Group {
    /// The group and the bit of one dword.
    fn of(dword: Reg) -> (Group, u64) {
        let Reg { file, virtual_id, first, .. } = dword;
        match virtual_id {
            Some(VirtualId(id)) => {
                (Group { virtuals: Some(id / 64), file, part: first }, 1 << (id % 64))
            }
            None => (Group { virtuals: None, file, part: first / 64 }, 1 << (first % 64)),
        }
    }

    fn key(self) -> u64 {
        let number = self.virtuals.map_or(0, |number| u64::from(number) + 1);
        number << 24 | (self.file as u64) << 16 | u64::from(self.part)
    }

    fn register(self, bit: u16) -> Reg {
        let Group { virtuals, file, part } = self;
        match virtuals.map(|number| VirtualId(number * 64 + u32::from(bit))) {
            None => Reg::physical(file, part * 64 + bit, 1),
            virtual_id => Reg { file, virtual_id, first: part, dwords: 1 },
        }
    }

    /// How many of these dwords the allocator has to provide.
    fn pressure(self, bits: u64) -> Pressure {
        let none = Pressure::default();
        match self.file {
            RegFile::Sgpr if self.virtuals.is_none() => {
                let numbered = Reg::FLAT_SCRATCH.first.saturating_sub(self.part * 64);
                let special = u64::MAX.checked_shl(numbered.into()).unwrap_or(0);
                Pressure { sgprs: (bits & !special).count_ones(), ..none }
            }
            RegFile::Sgpr => Pressure { sgprs: bits.count_ones(), ..none },
            RegFile::Vgpr | RegFile::VgprOrAgpr => Pressure { vgprs: bits.count_ones(), ..none },
            RegFile::Agpr => Pressure { agprs: bits.count_ones(), ..none },
        }
    }
}

#[derive(Clone, Debug)]
struct Node {
    /// The key of some leaf that is or was below. All agree above `split`.
    key: u64,
    /// The highest bit in which the keys below differ, as a mask; 0 for a leaf.
    split: u64,
    dwords: u32,
    pressure: Pressure,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Leaf(Group, u64),
    Branch([Arc<Node>; 2]),
}

impl Node {
    fn leaf(group: Group, bits: u64) -> Node {
        let (dwords, pressure) = (bits.count_ones(), group.pressure(bits));
        Node { key: group.key(), split: 0, dwords, pressure, content: Content::Leaf(group, bits) }
    }

    /// The branch above two trees, neither of which has a place for the other.
    fn branch(a: Arc<Node>, b: Arc<Node>) -> Arc<Node> {
        let (key, split) = (a.key, 1 << (a.key ^ b.key).ilog2());
        let content = Content::Branch(if key & split == 0 { [a, b] } else { [b, a] });
        let mut node = Node { key, split, dwords: 0, pressure: Pressure::default(), content };
        node.add_up();
        Arc::new(node)
    }

    fn add_up(&mut self) {
        if let Content::Branch([low, high]) = &self.content {
            self.dwords = low.dwords + high.dwords;
            self.pressure = low.pressure.combine(high.pressure, |a, b| a + b);
        }
    }

    fn has_place_for(&self, key: u64) -> bool {
        (self.key ^ key) < (2 * self.split).max(1)
    }

    fn side(&self, key: u64) -> usize {
        usize::from(key & self.split != 0)
    }
}

/// Gives a group these bits. With none, it must be in the tree and not the only one.
fn set(tree: &mut Arc<Node>, group: Group, bits: u64) {
    let (key, side) = (group.key(), tree.side(group.key()));
    if !tree.has_place_for(key) {
        *tree = Node::branch(Arc::clone(tree), Arc::new(Node::leaf(group, bits)));
        return;
    }
    let node = Arc::make_mut(tree);
    match &mut node.content {
        Content::Leaf(..) => *node = Node::leaf(group, bits),
        Content::Branch(children) if bits == 0 && children[side].split == 0 => {
            *tree = Arc::clone(&children[1 - side]);
        }
        Content::Branch(children) => {
            set(&mut children[side], group, bits);
            node.add_up();
        }
    }
}

/// Recent unions of large subtrees, by address. Sets from two sweeps over a function share no nodes,
/// but the same pairs of subtrees meet in one block after another.
///
/// An entry holds both operands before the result, so that their addresses are not used again.
#[derive(Default)]
pub(super) struct Unions(FxHashMap<[*const Node; 2], [Arc<Node>; 3]>);

/// A tree of fewer dwords is joined about as fast as it is looked up.
const LARGE_TREE: u32 = 256;
const MOST_REMEMBERED: usize = 1 << 16;

fn union(a: &Arc<Node>, b: &Arc<Node>, known: &mut Unions) -> Arc<Node> {
    if Arc::ptr_eq(a, b) {
        return Arc::clone(a);
    }
    if a.dwords.min(b.dwords) < LARGE_TREE {
        return join(a, b, known);
    }
    let key = [a, b].map(Arc::as_ptr);
    if let Some([.., joined]) = known.0.get(&key) {
        return Arc::clone(joined);
    }
    let joined = join(a, b, known);
    if known.0.len() >= MOST_REMEMBERED {
        known.0.clear();
    }
    known.0.insert(key, [a, b, &joined].map(Arc::clone));
    joined
}

/// A side that holds all of the other is returned as it is, to go on being shared.
fn join(a: &Arc<Node>, b: &Arc<Node>, known: &mut Unions) -> Arc<Node> {
    let (wide, narrow) = if a.split >= b.split { (a, b) } else { (b, a) };
    if !wide.has_place_for(narrow.key) {
        return Node::branch(Arc::clone(a), Arc::clone(b));
    }
    let mut joined = Node::clone(wide);
    match (&mut joined.content, &narrow.content) {
        (Content::Leaf(group, ours), Content::Leaf(_, theirs)) => {
            joined = Node::leaf(*group, *ours | theirs);
        }
        (Content::Branch(ours), Content::Branch(theirs)) if a.split == b.split => {
            *ours = [0, 1].map(|side| union(&ours[side], &theirs[side], known));
        }
        (Content::Branch(ours), _) => {
            let side = wide.side(narrow.key);
            ours[side] = union(&ours[side], narrow, known);
        }
        (Content::Leaf(..), Content::Branch(_)) => unreachable!("a branch is wider than a leaf"),
    }
    joined.add_up();
    let whole = [a, b].into_iter().find(|side| side.dwords == joined.dwords);
    whole.map_or_else(|| Arc::new(joined), Arc::clone)
}

#[derive(Clone, Debug, Default)]
pub(super) struct RegisterTree(Option<Arc<Node>>);

impl RegisterTree {
    pub fn contains(&self, dword: Reg) -> bool {
        let (group, bit) = Group::of(dword);
        self.bits(group) & bit != 0
    }

    /// Adds or removes one dword.
    pub fn set(&mut self, dword: Reg, is_present: bool) {
        let (group, bit) = Group::of(dword);
        let old = self.bits(group);
        let bits = if is_present { old | bit } else { old & !bit };
        match &mut self.0 {
            _ if bits == old => {}
            None => self.0 = Some(Arc::new(Node::leaf(group, bits))),
            Some(root) if bits == 0 && root.split == 0 => self.0 = None,
            Some(root) => set(root, group, bits),
        }
    }

    pub fn include(&mut self, other: &RegisterTree, known: &mut Unions) {
        self.0 = match (self.0.take(), &other.0) {
            (Some(ours), Some(theirs)) => Some(union(&ours, theirs, known)),
            (ours, theirs) => ours.or_else(|| theirs.clone()),
        };
    }

    pub fn dwords(&self) -> u32 {
        self.0.as_ref().map_or(0, |root| root.dwords)
    }

    pub fn pressure(&self) -> Pressure {
        self.0.as_ref().map_or(Pressure::default(), |root| root.pressure)
    }

    /// Every dword, in no particular order.
    pub fn registers(&self) -> Vec<Reg> {
        let (mut registers, mut pending) = (Vec::new(), Vec::from_iter(&self.0));
        while let Some(node) = pending.pop() {
            match &node.content {
                Content::Branch(children) => pending.extend(children),
                Content::Leaf(group, bits) => registers.extend(
                    (0..64).filter(|bit| bits >> bit & 1 != 0).map(|bit| group.register(bit)),
                ),
            }
        }
        registers
    }

    fn bits(&self, group: Group) -> u64 {
        let (Some(mut node), key) = (self.0.as_ref(), group.key()) else { return 0 };
        loop {
            match &node.content {
                Content::Branch(children) => node = &children[node.side(key)],
                Content::Leaf(_, bits) => return if node.key == key { *bits } else { 0 },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn it_agrees_with_a_plain_set(steps in prop::collection::vec((0..3usize, 0..8u32, 0..24u32, 0..2u16), 0..300)) {
            let mut trees: [RegisterTree; 3] = Default::default();
            let mut sets: [BTreeSet<(u32, u16)>; 3] = Default::default();
            for (which, action, number, first) in steps {
                let (id, other) = (number * 40, (which + 1) % 3);
                let dword = Reg { file: RegFile::Vgpr, virtual_id: Some(VirtualId(id)), first, dwords: 1 };
                if action == 0 {
                    let (tree, set) = (trees[other].clone(), sets[other].clone());
                    trees[which].include(&tree, &mut Unions::default());
                    sets[which].extend(set);
                } else {
                    trees[which].set(dword, action < 4);
                    if action < 4 { sets[which].insert((id, first)) } else { sets[which].remove(&(id, first)) };
                }
                for (tree, set) in trees.iter().zip(&sets) {
                    let held = tree.registers().into_iter().map(|reg| (reg.virtual_id.unwrap().0, reg.first));
                    prop_assert_eq!(&held.collect::<BTreeSet<_>>(), set);
                    prop_assert_eq!([tree.dwords(), tree.pressure().vgprs], [set.len() as u32; 2]);
                    prop_assert_eq!(tree.contains(dword), set.contains(&(id, first)));
                }
            }
        }
    }
}
