//! The numbered metadata that memory operands refer to: type trees, scopes and ranges.

use rustc_hash::FxHashMap;

use super::tokens::{Cursor, Token};
use crate::limits::MAX_NESTING;

/// The number of a metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MetadataId(u32);

impl MetadataId {
    pub(crate) fn of(token: Token) -> Option<MetadataId> {
        let Token::Named('!', number) = token else { return None };
        number.parse().ok().map(MetadataId)
    }
}

/// The integers of some width from `start` up to but not including `end`. It may wrap round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerRange {
    /// The width, from 1 to 64.
    pub bits: u32,
    /// The first.
    pub start: u64,
    /// The one after the last.
    pub end: u64,
}

impl IntegerRange {
    pub(super) fn parse(of: &str, start: &str, end: &str) -> Option<IntegerRange> {
        let bits = of.strip_prefix('i')?.parse().ok().filter(|bits| (1..=64).contains(bits))?;
        let bound = |text: &str| Some(text.parse::<i128>().ok()? as u64);
        let range = IntegerRange { bits, start: bound(start)?, end: bound(end)? };
        (range.position(range.end) != 0).then_some(range)
    }

    fn position(self, value: u64) -> u64 {
        value.wrapping_sub(self.start) & u64::MAX >> (64 - self.bits)
    }

    /// Whether the low bits of `value` are in it.
    pub fn contains(self, value: u64) -> bool {
        self.position(value) < self.position(self.end)
    }

    /// `value`, with its low bits moved into the range if they are outside.
    pub fn wrap(self, value: u64) -> u64 {
        let low = u64::MAX >> (64 - self.bits);
        let inside = self.start.wrapping_add(self.position(value) % self.position(self.end).max(1));
        value & !low | inside & low
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Item {
    Node(MetadataId),
    Integer { bits: u32, value: u64 },
    Other,
}

/// Nodes that are lists, by number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata(FxHashMap<MetadataId, Vec<Item>>);

/// A `!tbaa` tag: the access is to a member of type `access`, at `offset` in a `base`.
#[derive(Clone, Copy)]
struct Tag {
    base: MetadataId,
    access: MetadataId,
    offset: u64,
}

impl Metadata {
    /// Adds the node that an entity defines, if it defines one.
    pub fn record(&mut self, entity: &[Token]) {
        let [name, Token::Punct('='), rest @ ..] = entity else { return };
        let rest = rest.strip_prefix(&[Token::Word("distinct")]).unwrap_or(rest);
        let (Some(id), [Token::Named('!', ""), Token::Punct('{'), list @ ..]) =
            (MetadataId::of(*name), rest)
        else {
            return;
        };
        let item = |item: Cursor| match *item.0 {
            [node] => MetadataId::of(node).map(Item::Node),
            [Token::Word(of), Token::Word(value)] => Some(Item::Integer {
                bits: of.strip_prefix('i')?.parse().ok()?,
                value: value.parse::<i128>().ok()? as u64,
            }),
            _ => None,
        };
        let items = Cursor(list).items().into_iter().map(|it| item(it).unwrap_or(Item::Other));
        self.0.insert(id, items.collect());
    }
}

/// A function's own nodes, and those of its module.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a>(pub [&'a Metadata; 2]);

impl<'a> Nodes<'a> {
    fn items(self, id: MetadataId) -> &'a [Item] {
        self.0.iter().find_map(|nodes| nodes.0.get(&id)).map_or(&[], Vec::as_slice)
    }

    fn children(self, id: MetadataId) -> impl Iterator<Item = MetadataId> + Clone + use<'a> {
        self.items(id).iter().filter_map(|item| match item {
            Item::Node(child) => Some(*child),
            _ => None,
        })
    }

    pub fn ranges(self, id: MetadataId) -> Vec<IntegerRange> {
        let ranges = self.items(id).chunks(2).filter_map(|pair| match *pair {
            [Item::Integer { bits, value: start }, Item::Integer { value: end, .. }] => {
                (1..=64).contains(&bits).then_some(IntegerRange { bits, start, end })
            }
            _ => None,
        });
        ranges.collect()
    }

    /// Whether, in some domain, an access has scopes and `noalias` lists them all.
    pub fn excludes_scopes(self, noalias: MetadataId, scopes: MetadataId) -> bool {
        let domain = |scope: MetadataId| self.items(scope).get(1).copied();
        let is_listed = |scope| self.children(noalias).any(|listed| listed == scope);
        self.children(scopes).filter_map(domain).any(|wanted| {
            self.children(scopes).filter(|&scope| domain(scope) == Some(wanted)).all(is_listed)
        })
    }

    /// Whether a tag says that its memory never changes.
    pub fn is_immutable(self, tag: MetadataId) -> bool {
        matches!(self.items(tag), [Item::Node(_), _, _, Item::Integer { value: 1, .. }])
    }

    /// Whether the type tree keeps two tags apart.
    pub fn separates_types(self, first: MetadataId, second: MetadataId) -> bool {
        let (Some(first), Some(second)) = (self.tag(first), self.tag(second)) else { return false };
        let is_shared = |&it: &MetadataId| self.ancestors(second.access).any(|other| other == it);
        // Trees with different roots know nothing of each other.
        let Some(common) = self.ancestors(first.access).find(is_shared) else { return false };
        let overlap = self.overlap(first, second, common);
        !overlap.or_else(|| self.overlap(second, first, common)).unwrap_or(false)
    }

    fn tag(self, id: MetadataId) -> Option<Tag> {
        match *self.items(id) {
            [Item::Node(base), Item::Node(access), Item::Integer { value: offset, .. }, ..] => {
                // The tags of `-new-struct-path-tbaa`, whose types start with a node, are not read.
                (self.items(base).first() == Some(&Item::Other)).then_some(Tag {
                    base,
                    access,
                    offset,
                })
            }
            [Item::Other, ..] => Some(Tag { base: id, access: id, offset: 0 }),
            _ => None,
        }
    }

    /// A scalar type, its parent, and so on up to the root.
    fn ancestors(self, of: MetadataId) -> impl Iterator<Item = MetadataId> + use<'a> {
        std::iter::successors(Some(of), move |&it| self.children(it).next()).take(MAX_NESTING)
    }

    /// The member that an offset is in, and the offset within it. A scalar's member is its parent.
    fn member(self, (of, offset): (MetadataId, u64)) -> Option<(MetadataId, u64)> {
        self.items(of).get(1..)?.chunks(2).rev().find_map(|field| match *field {
            [Item::Node(member), Item::Integer { value: start, .. }] => {
                Some((member, offset.checked_sub(start)?))
            }
            [Item::Node(parent)] => Some((parent, offset)),
            _ => None,
        })
    }

    /// If `inner` may be to an object within that of `outer`, whether the two may overlap.
    fn overlap(self, outer: Tag, inner: Tag, common: MetadataId) -> Option<bool> {
        if outer.base == common && outer.access == common {
            return Some(true);
        }
        let path = std::iter::successors(Some((outer.base, outer.offset)), |&it| self.member(it));
        let (_, offset) = path.take(MAX_NESTING).find(|&(of, _)| of == inner.base)?;
        Some(offset == inner.offset || inner.base == outer.access || inner.base == inner.access)
    }
}
