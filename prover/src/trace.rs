//! What following one side comes to: all that it does which the other side must do too.

use smallvec::SmallVec;
use wavefold_isa::MemoryOp;
use wavefold_semantics::Components;

use crate::diagram::Condition;
use crate::dword::Dword;
use crate::term::Term;

/// A way of addressing memory. Equal terms in the same way reach the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    Global,
    Lds,
    /// LDS that ends at M0.
    LimitedLds,
    /// Scratch at a known address.
    Private,
    /// Scratch at an address whose parts the hardware may check one by one.
    PrivateInParts,
    Flat,
    /// The range check depends on the size, and on a format.
    Buffer {
        bytes: u32,
        format: Option<Components>,
        is_scalar: bool,
    },
    /// A scalar access at an address whose parts matter.
    ScalarInParts {
        is_scratch: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub memory: Memory,
    pub parts: SmallVec<[Term; 2]>,
}

/// Where and for which lanes something happens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub when: Condition,
    /// True whenever it does.
    pub facts: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    /// A store, an atomic, or a load that is ordered.
    Access {
        memory: Memory,
        operation: MemoryOp,
        bytes: u32,
    },
    /// See [`Conventions::ordering`](crate::Conventions::ordering).
    Ordering(u64),
    Fence,
    Barrier,
    Clock,
    Call,
    TailCall,
    Marker,
    Exit {
        returns: bool,
    },
    Trap,
    /// A loop starts, or goes round again.
    EnterLoop(usize),
    Repeat(usize),
}

/// The sides' events are paired by position.
pub(crate) struct Event {
    pub what: Happening,
    pub guard: Guard,
    /// They must be equal.
    pub operands: Vec<Term>,
    /// Masks that must be equal in every lane.
    pub masks: Vec<Condition>,
    /// Where each is seen, `after` must have it as far as it is specified.
    pub results: Vec<(Condition, Dword)>,
}

/// Some bytes that are loaded or stored.
pub(crate) struct Touch {
    pub address: Address,
    pub bytes: u32,
    pub guard: Guard,
    /// The loop that it is in, if any.
    pub within: Option<usize>,
    /// What is loaded, if it is a load.
    pub loaded: Option<Term>,
}

/// The values that a loop carries, as control comes to its header one way.
pub(crate) struct Arrival {
    pub care: Condition,
    /// EXEC when the loop was entered.
    pub context: Condition,
    pub values: Vec<Carried>,
}

#[derive(Clone, Debug)]
pub(crate) enum Carried {
    Word(Dword),
    /// The low dword of a lane mask.
    Mask(Condition),
    /// The high one.
    RestOfMask,
}

#[derive(Default)]
pub(crate) struct Trace {
    pub events: Vec<Event>,
    pub touches: Vec<Touch>,
    /// Values that must be the same in all lanes of their guard, or the run stops.
    pub uniform: Vec<(Guard, Term)>,
    /// For each loop, how it is entered and how it repeats.
    pub arrivals: Vec<(usize, Arrival)>,
    /// Positions of loops' values that were taken for words, and turned out to hold masks.
    pub found_masks: Vec<(usize, usize)>,
    /// Every value that was computed.
    pub computed: Vec<Term>,
    /// For each instruction that was reached, when it runs with a lane.
    pub reached: Vec<(u32, Guard)>,
    /// Conditions under which it has undefined behaviour, as its address is poison.
    pub undefined: Vec<Condition>,
    /// When an unrolled loop would have gone on. Nothing is known of such runs.
    pub cut_off: Condition,
}
