//! The memory operands that follow `::` on a line of MIR.

use wavefold_isa::Inst;

use crate::ir::{Cursor, MetadataId, Token, entities};

/// How an atomic access or a fence is ordered with other accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are LLVM's")]
pub enum AtomicOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl AtomicOrdering {
    /// Each with its word in MIR, and the number that `ATOMIC_FENCE` has for it.
    const ALL: [(AtomicOrdering, &str, i64); 6] = [
        (AtomicOrdering::Unordered, "unordered", 1),
        (AtomicOrdering::Monotonic, "monotonic", 2),
        (AtomicOrdering::Acquire, "acquire", 4),
        (AtomicOrdering::Release, "release", 5),
        (AtomicOrdering::AcquireRelease, "acq_rel", 6),
        (AtomicOrdering::SequentiallyConsistent, "seq_cst", 7),
    ];

    /// The ordering that the first operand of `ATOMIC_FENCE` names.
    pub fn of_fence(number: i64) -> Option<AtomicOrdering> {
        Self::ALL.iter().find(|entry| entry.2 == number).map(|entry| entry.0)
    }

    fn of_word(word: &str) -> Option<AtomicOrdering> {
        Self::ALL.iter().find(|entry| entry.1 == word).map(|entry| entry.0)
    }

    /// Whether later accesses must stay after it.
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    /// Whether earlier accesses must stay before it.
    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    /// Whether it orders all that `other` does.
    pub fn is_at_least(self, other: AtomicOrdering) -> bool {
        self as u8 >= other as u8 && (self.acquires() || !other.acquires())
    }
}

/// What a memory operand says that its address is, or lies at an offset from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PointerInfo<'a> {
    /// It says nothing, or names something else.
    #[default]
    Unknown,
    /// A value of the IR function, `%ir.NAME`.
    Value(&'a str),
    /// A global, `@NAME`, or a constant expression of one.
    Global(&'a str),
    /// A stack object or the area of a call's arguments.
    Stack,
}

/// One access that an instruction makes, as LLVM describes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemoryOperand<'a> {
    /// It reads.
    pub loads: bool,
    /// It writes.
    pub stores: bool,
    /// It may not be added, dropped, or reordered with another such access.
    pub is_volatile: bool,
    /// It cannot fault, wherever it is moved.
    pub is_dereferenceable: bool,
    /// The memory never changes.
    pub is_invariant: bool,
    /// `amdgpu-noclobber`: nothing in the kernel has written the memory so far.
    pub is_unclobbered: bool,
    /// Its ordering, if it is atomic.
    pub ordering: Option<AtomicOrdering>,
    /// The threads that it is atomic for. `None` is the whole system.
    pub sync_scope: Option<&'a str>,
    /// Its size in bytes, if known.
    pub size: Option<u64>,
    /// Its address.
    pub pointer: PointerInfo<'a>,
    /// Its address is a multiple of this.
    pub alignment: u64,
    /// LLVM's number for its address space. 0 is flat.
    pub address_space: u32,
    /// `!tbaa`.
    pub tbaa: Option<MetadataId>,
    /// `!alias.scope`.
    pub alias_scope: Option<MetadataId>,
    /// `!noalias`.
    pub noalias: Option<MetadataId>,
    /// `!noalias.addrspace`.
    pub noalias_address_space: Option<MetadataId>,
    /// `!range`.
    pub range: Option<MetadataId>,
}

impl<'a> MemoryOperand<'a> {
    /// The memory operands of an instruction. With none, it may make any access that its opcode can.
    pub fn all_of(inst: &'a Inst) -> Vec<MemoryOperand<'a>> {
        let list = inst.annotation.as_deref().and_then(|text| text.split_once("::"));
        list.map_or(Vec::new(), |(_, list)| MemoryOperand::parse_list(list))
    }

    /// Whether it is volatile or atomic.
    pub fn is_ordered(&self) -> bool {
        self.is_volatile || self.ordering.is_some()
    }

    /// Whether it is in one of the constant address spaces.
    pub fn is_in_constant_space(&self) -> bool {
        matches!(self.address_space, 4 | 6)
    }

    /// Whether it is in scratch.
    pub fn is_private(&self) -> bool {
        self.address_space == 5 || self.pointer == PointerInfo::Stack
    }

    fn parse_list(text: &'a str) -> Vec<MemoryOperand<'a>> {
        let tokens = entities(text).concat();
        let operands = Cursor(&tokens).items().into_iter().filter_map(|mut item| {
            item.expect('(')?;
            Some(MemoryOperand::parse(item))
        });
        operands.collect()
    }

    fn parse(mut tokens: Cursor<'_, 'a>) -> MemoryOperand<'a> {
        let mut operand = MemoryOperand::default();
        operand.read_access(tokens.item());
        // LLVM leaves out an alignment that is the size.
        operand.alignment = operand.size.and_then(u64::checked_next_power_of_two).unwrap_or(1);
        let (mut alignment, mut base_alignment) = (None, None);
        for mut item in tokens.items() {
            match item.next() {
                Some(Token::Word("align")) => alignment = item.number(),
                Some(Token::Word("basealign")) => base_alignment = item.number(),
                Some(Token::Word("addrspace")) => {
                    operand.address_space = item.number().unwrap_or(0) as u32
                }
                Some(Token::Named('!', kind)) => {
                    let node = item.next().and_then(MetadataId::of);
                    match kind {
                        "tbaa" => operand.tbaa = node,
                        "alias.scope" => operand.alias_scope = node,
                        "noalias" => operand.noalias = node,
                        "noalias.addrspace" => operand.noalias_address_space = node,
                        "range" => operand.range = node,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let implied = operand.alignment.min(base_alignment.unwrap_or(u64::MAX));
        operand.alignment =
            Some(alignment.unwrap_or(implied)).filter(|bytes| bytes.is_power_of_two()).unwrap_or(1);
        operand
    }

    /// Reads the first item, such as `volatile load (s32) from %ir.p + 4`.
    fn read_access(&mut self, mut tokens: Cursor<'_, 'a>) {
        while let Some(token) = tokens.next() {
            match token {
                Token::Word("load") => self.loads = true,
                Token::Word("store") => self.stores = true,
                Token::Word("volatile") => self.is_volatile = true,
                Token::Word("dereferenceable") => self.is_dereferenceable = true,
                Token::Word("invariant") => self.is_invariant = true,
                Token::Quoted("amdgpu-noclobber") => self.is_unclobbered = true,
                Token::Word("syncscope") if tokens.expect('(').is_some() => {
                    if let [Token::Quoted(scope)] = tokens.item().0 {
                        self.sync_scope = Some(scope);
                    }
                }
                Token::Punct('(') => self.size = size_of_type(tokens.item().0),
                Token::Word("from" | "into" | "on") => {
                    self.pointer = pointer(tokens.0);
                    return;
                }
                // A compare-and-swap has a second ordering, for when it fails.
                Token::Word(word) => {
                    self.ordering = self.ordering.or(AtomicOrdering::of_word(word));
                    self.size = self.size.or(word.parse().ok());
                }
                _ => {}
            }
        }
    }
}

/// The bytes of a low-level type such as `s32`, `p3` or `<2 x s16>`.
fn size_of_type(tokens: &[Token]) -> Option<u64> {
    let bits = |word: &str| {
        let (kind, number) = word.split_at(word.find(|it: char| it.is_ascii_digit())?);
        Some(match (kind, number.parse::<u64>().ok()?) {
            ("p", 2 | 3 | 5 | 6) => 32,
            ("p", 7) => 160,
            ("p", 8) => 128,
            ("p", 9) => 192,
            ("p", _) => 64,
            (_, bits) => bits,
        })
    };
    let bits = match tokens {
        [Token::Word(scalar)] => bits(scalar)?,
        [Token::Punct('<'), Token::Word(count), _, Token::Word(element), ..] => {
            bits(element)?.checked_mul(count.parse().ok()?)?
        }
        _ => return None,
    };
    Some(bits.div_ceil(8))
}

fn pointer<'a>(tokens: &[Token<'a>]) -> PointerInfo<'a> {
    match *tokens {
        [Token::Named('%', "ir."), Token::Quoted(name), ..] => PointerInfo::Value(name),
        [Token::Named('%', name), ..] if let Some(name) = name.strip_prefix("ir.") => {
            PointerInfo::Value(name)
        }
        [Token::Named('%', _) | Token::Word("stack"), ..] => PointerInfo::Stack,
        _ => {
            let global = tokens.iter().find_map(|token| match *token {
                Token::Named('@', name) => Some(PointerInfo::Global(name)),
                _ => None,
            });
            global.unwrap_or_default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_llc_prints_is_read() {
        let text = r#"(volatile load store syncscope("agent") acq_rel monotonic (s64) on %ir."a b" + 8,
            align 4, basealign 16, !tbaa !7, addrspace 1), (dereferenceable invariant load (<3 x s32>)
            from `ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 4)`, addrspace 4),
            (store 2 into %stack.0), (load unknown-size)"#;
        let [atomic, table, spill, unknown] = MemoryOperand::parse_list(text)[..] else { panic!() };
        assert!(atomic.is_volatile && atomic.loads && atomic.stores);
        assert_eq!(atomic.ordering, Some(AtomicOrdering::AcquireRelease));
        assert_eq!((atomic.sync_scope, atomic.pointer), (Some("agent"), PointerInfo::Value("a b")));
        assert_eq!((atomic.size, atomic.alignment, atomic.address_space), (Some(8), 4, 1));
        assert!(atomic.tbaa.is_some() && atomic.range.is_none());
        assert!(table.is_invariant && table.is_dereferenceable && !table.is_ordered());
        assert_eq!((table.size, table.pointer), (Some(12), PointerInfo::Global("table")));
        assert!(spill.is_private() && spill.stores && spill.alignment == 2);
        assert_eq!((unknown.size, unknown.alignment), (None, 1));
    }

    #[test]
    fn acquire_and_release_are_not_comparable() {
        use AtomicOrdering::*;
        assert!(!Release.is_at_least(Acquire) && !Acquire.is_at_least(Release));
        assert!(AcquireRelease.is_at_least(Release) && !Monotonic.is_at_least(Release));
    }
}
