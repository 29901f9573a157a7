//! Each pointer among the inputs has a region of addresses to itself, far from the others and from
//! what the emulator lays out.

const BITS: u32 = 37;
const FIRST: u64 = 1 << 10;

/// The middle of the region of the pointer that starts at this dword of the input.
pub(crate) fn middle(dword: usize) -> u64 {
    (FIRST + dword as u64) << BITS | 1 << (BITS - 1)
}

/// The dword of the input whose region an address is in. It may be past the last.
pub(crate) fn of(address: u64) -> usize {
    usize::try_from((address >> BITS).wrapping_sub(FIRST)).unwrap_or(usize::MAX)
}
