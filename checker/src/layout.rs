//! Where the programs' variables and a launch's buffers are, and what they hold at first.
//!
//! Two builds may place one variable at different addresses. Such a variable gets a third address
//! that the sides share, so that memory is compared by symbol.

use rustc_hash::FxHashMap;
use wavefold_program::{AddressSpace, Global, Program};

use crate::code::Code;
use crate::side::{Both, Which};
use crate::word::Word;

/// Moved variables lie from here on, between the emulator's buffers and its symbols.
const FIRST_SHARED_ADDRESS: u64 = 0x4800_0000_0000;
const SHARED_ADDRESS_STEP: u64 = 1 << 28;

/// Memory whose contents are given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent<'a> {
    pub address: u64,
    pub size: u64,
    /// Its first bytes. The rest are zero.
    pub bytes: &'a [u8],
}

impl Extent<'_> {
    #[inline]
    pub fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.size
    }

    #[inline]
    pub fn word(&self, address: u64) -> u32 {
        let rest = self.bytes.get((address - self.address) as usize..).unwrap_or(&[]);
        match rest.first_chunk() {
            Some(&bytes) => u32::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
        }
    }
}

/// A global that both programs have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol<'a> {
    pub name: &'a str,
    pub size: u64,
    pub addresses: Both<u64>,
    /// A kernel may write it, and it holds no address that the loader has put there.
    pub is_variable: bool,
}

impl<'a> Symbol<'a> {
    /// The globals that two programs share, with the addresses that `address` gives them.
    pub fn shared(
        programs: Both<&'a Program>,
        address: impl Fn(Which, &Global) -> Option<u64>,
    ) -> Vec<Symbol<'a>> {
        let placed = |which: Which| {
            let globals =
                programs[which].globals.iter().filter(|it| it.space == AddressSpace::Global);
            globals.filter_map(|it| Some((it, address(which, it)?))).collect::<Vec<_>>()
        };
        let theirs: FxHashMap<_, _> =
            placed(Which::After).into_iter().map(|(it, at)| ((&*it.name, it.size), at)).collect();
        let shared = placed(Which::Before).into_iter().filter_map(|(global, before)| {
            let after = *theirs.get(&(&*global.name, global.size))?;
            Some(Symbol {
                name: &global.name,
                size: global.size,
                addresses: Both { before, after },
                is_variable: global.writable && global.pointers.is_empty(),
            })
        });
        shared.collect()
    }
}

/// One side's view of memory. Each list is in the order of its addresses.
#[derive(Clone, Default)]
pub(crate) struct Layout<'a> {
    /// The variables that the sides share, at their shared addresses.
    variables: Vec<(Extent<'a>, &'a str)>,
    /// The program's writable data, and the buffers of the caller's launch.
    given: Vec<Extent<'a>>,
    /// The variables that lie elsewhere on the other side, each with its shared address.
    moved: Vec<(Extent<'a>, u64)>,
}

impl<'a> Layout<'a> {
    pub fn new(code: &'a Code, which: Which, symbols: &[Symbol<'a>]) -> Layout<'a> {
        let mut layout = Layout::default();
        let data = code.executable.writable_data().into_iter();
        layout.add(data.map(|(address, size, bytes)| Extent { address, size, bytes }));
        for (index, symbol) in (0..).zip(symbols.iter().filter(|it| it.is_variable)) {
            let Symbol { name, size, addresses, .. } = *symbol;
            let address = addresses[which];
            let Some(data) = layout.given_at(address) else { continue };
            let bytes = data.bytes.get((address - data.address) as usize..).unwrap_or(&[]);
            let mut variable = Extent { address, size, bytes };
            if addresses.before != addresses.after && (addresses.before | addresses.after) & 3 == 0
            {
                let shared = FIRST_SHARED_ADDRESS + index * SHARED_ADDRESS_STEP;
                layout.moved.push((variable, shared));
                variable.address = shared;
            }
            layout.variables.push((variable, name));
        }
        layout.variables.sort_unstable_by_key(|(it, _)| it.address);
        layout.moved.sort_unstable_by_key(|(it, _)| it.address);
        layout
    }

    pub fn add(&mut self, extents: impl Iterator<Item = Extent<'a>>) {
        self.given.extend(extents);
        self.given.sort_unstable_by_key(|it| it.address);
    }

    /// The word that both sides know this side's word as.
    #[inline]
    pub fn shared(&self, word: Word) -> Word {
        match find(&self.moved, word.address, |it| it.0) {
            Some((own, shared)) if word.space == AddressSpace::Global => {
                Word { address: word.address - own.address + shared, ..word }
            }
            _ => word,
        }
    }

    /// The reverse of `shared`.
    pub fn own(&self, word: Word) -> Word {
        let mut moved = self.moved.iter().filter(|_| word.space == AddressSpace::Global);
        let found = moved.find(|(own, shared)| word.address.wrapping_sub(*shared) < own.size);
        found.map_or(word, |(own, shared)| Word {
            address: word.address - shared + own.address,
            ..word
        })
    }

    /// The variable at a shared address, with its name.
    #[inline]
    pub fn variable_at(&self, address: u64) -> Option<&(Extent<'a>, &'a str)> {
        find(&self.variables, address, |it| it.0)
    }

    #[inline]
    pub fn given_at(&self, address: u64) -> Option<&Extent<'a>> {
        find(&self.given, address, |it| *it)
    }
}

#[inline]
fn find<'a, T>(list: &[T], address: u64, extent: impl Fn(&T) -> Extent<'a>) -> Option<&T> {
    let below = list.partition_point(|it| extent(it).address <= address);
    list[..below].last().filter(|it| extent(it).holds(address))
}
