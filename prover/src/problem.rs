//! What the prover is asked, and what it answers.

use std::ops::{Range, RangeInclusive};

use wavefold_isa::Target;
use wavefold_program::{AddressSpace, Mode};
use wavefold_semantics::{Code, Location};

/// A value that the two sides are both given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    /// A dword in a register, by a number of the caller's. In a row it has a value for each lane.
    Register(u32),
    /// A dword of a kernel's arguments, by its offset in bytes.
    Argument(u32),
    /// The work-item's id on an axis.
    ItemId(u8),
    /// The work-group's id on an axis.
    GroupId(u8),
    /// The work-items of a work-group on an axis.
    GroupSize(u8),
    /// The work-groups of the grid on an axis.
    GroupCount(u8),
    /// The scalar condition code.
    Scc,
}

/// What a dword holds on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// Known bits.
    Constant(u32),
    /// An input, shifted left. Several may share a dword.
    Input(Input, u8),
}

/// The lanes in which a dword is a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// All of them.
    All,
    /// Those that were active on entry.
    OnEntry,
    /// Those that were not.
    NotOnEntry,
    /// Those that are active.
    Active,
    /// The dword is the low or the high half of a mask, of which the bits of the lanes that were
    /// active on entry count.
    MaskOnEntry {
        /// Which half.
        is_high: bool,
    },
}

/// Where the value of a result comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// A register.
    At(Location),
    /// It is what a register held on entry, which the code need not mention.
    Kept {
        /// What it held.
        given: Given,
        /// It is a vector register.
        is_row: bool,
    },
    /// It is undefined.
    Nowhere,
}

/// A dword that something outside the function sees.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    /// Its value.
    pub source: Source,
    /// Where it counts.
    pub lanes: Lanes,
}

/// What leaving a function shows.
#[derive(Clone, Debug, Default)]
pub struct Exit {
    /// The results. The sides' are paired by position.
    pub results: Vec<Seen>,
    /// A caller goes on, so EXEC and MODE are results too.
    pub returns: bool,
}

/// What operations do not say about instructions. A site is a position in [`Code::sites`].
pub trait Conventions {
    /// What the function shows if it ends at this instruction, or without any.
    fn exit(&self, site: Option<u32>) -> Exit;

    /// What a call or a marker is given in registers.
    fn passed(&self, site: u32) -> Vec<Seen>;

    /// The dwords that a call may change besides its results.
    fn clobbered(&self, site: u32) -> Vec<Location>;

    /// Present if the instruction orders accesses, as fences and volatile accesses do. Two that
    /// have the same number order them in the same way.
    fn ordering(&self, site: u32) -> Option<u64>;
}

/// One function.
pub struct Side<'a> {
    /// Its operations, which start at the first. Calls in MIR are taken to do the same on both sides.
    pub code: &'a Code,
    /// MODE on entry.
    pub mode: Mode,
    /// What is set on entry, besides EXEC. All else is undefined.
    pub given: Vec<(Location, Given)>,
    /// The rest.
    pub conventions: Box<dyn Conventions + 'a>,
}

/// A number that a launch writes down. An axis is 0 for X.
#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    /// Work-items in a work-group.
    GroupSize(u8),
    /// Work-groups in the grid.
    GroupCount(u8),
    /// Work-items in the grid.
    GridSize(u8),
}

/// What is true of every launch of a kernel.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The addresses of its arguments, which never change.
    pub arguments: Range<u64>,
    /// The bytes that hold its sizes, there or elsewhere. Elsewhere, the rest of their dwords is zero.
    pub fields: Vec<(Range<u64>, Quantity)>,
    /// The work-items that a work-group may have on each axis.
    pub group_sizes: [RangeInclusive<u32>; 3],
}

/// What both sides run on.
#[derive(Clone, Debug)]
pub struct Machine {
    /// The GPU.
    pub target: Target,
    /// Present for a kernel.
    pub launch: Option<Launch>,
    /// The buffer descriptor of scratch.
    pub scratch_descriptor: [u32; 4],
    /// Where machine code returns to.
    pub return_address: u64,
}

/// Inputs that may show something. All lanes have the same values, but for their numbers.
///
/// Only running the code can tell whether they do: the solver knows too little of other lanes, of
/// loops and of memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Witness {
    /// EXEC on entry.
    pub exec: u64,
    /// The lane that shows it.
    pub lane: u32,
    /// The inputs that matter, in order.
    pub inputs: Vec<(Input, u32)>,
    /// The dwords that are loaded, each with its address. A flat one counts as global.
    pub memory: Vec<(AddressSpace, u64, u32)>,
}

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// An instruction is not modelled, or jumps to a computed address.
    Instruction,
    /// A loop has more than one entry.
    Irreducible,
    /// The sides do not have the same stores, calls, loops and exits in the same order.
    Shape,
    /// `before` has no specified result.
    NothingSpecified,
    /// The budget ran out, or the functions are too large.
    Budget,
    /// The solver found values on which the terms differ.
    Differs,
}
