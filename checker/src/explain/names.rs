//! What a report calls the inputs and the words of memory.

use wavefold_isa::ValueType;
use wavefold_program::{AddressSpace, ArgumentKind};

use crate::input::{Generator, Input, Kinds, region};
use crate::pair::Pair;
use crate::report::Location;
use crate::word::Word;

/// One or two dwords of a function's input.
pub(super) fn of_ports(pair: &Pair, dword: usize, dwords: usize) -> Location {
    let ports = pair.interface.ports().iter().skip(dword).take(dwords);
    Location::Register(ports.rev().map(|port| &*port.name).collect::<Vec<_>>().join(":"))
}

pub(super) fn of_argument(pair: &Pair, index: usize) -> Location {
    let name = pair.interface.arguments().get(index).and_then(|it| it.name.clone());
    Location::Argument { index, name }
}

/// A word by its offset in a variable or from a kernel's pointer, or else by its address.
pub(super) fn of_word(pair: &Pair, input: &Input, word: Word) -> Location {
    let variable = pair.layout.before.variable_at(word.address);
    let variable =
        variable.map(|&(extent, name)| (Location::Variable(name.to_owned()), extent.address));
    let buffer =
        || buffer_of(pair, input, word).map(|(index, base)| (of_argument(pair, index), base));
    match variable.or_else(buffer).filter(|_| word.space == AddressSpace::Global) {
        Some((object, base)) => Location::Within {
            object: object.into(),
            offset: word.address.wrapping_sub(base) as i64,
        },
        None => Location::Address { space: word.space, address: word.address },
    }
}

/// The position of the argument whose region a word is in, and its address.
fn buffer_of(pair: &Pair, input: &Input, word: Word) -> Option<(usize, u64)> {
    let region = region::of(word.address);
    if pair.launch.is_some() {
        return Some((*pair.buffer_arguments.get(region)?, region::middle(region)));
    }
    let mut arguments = pair.interface.arguments().iter();
    let index = arguments
        .position(|it| it.kind == ArgumentKind::Buffer && it.offset as usize / 4 == region)?;
    Some((index, input.value(region, 2, 0)))
}

pub(super) fn type_in_memory(pair: &Pair, generator: Generator, word: Word) -> ValueType {
    let (regions, mut dword) = (&generator.kinds.regions, region::of(word.address));
    if pair.launch.is_some() {
        let argument =
            pair.buffer_arguments.get(dword).and_then(|&it| pair.interface.arguments().get(it));
        dword = argument.map_or(usize::MAX, |it| it.offset as usize / 4);
    }
    Kinds::main(&regions[dword.min(regions.len() - 1)]).shown()
}
