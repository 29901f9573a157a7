//! The counters of operations in flight, and their fields in `s_waitcnt`.

use std::fmt;

use crate::Target;

/// A counter of a wave's operations in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counter {
    /// `vmcnt`: vector memory.
    Vm,
    /// `expcnt`: exports and GDS, until they have read their data.
    Exp,
    /// `lgkmcnt`: LDS, GDS, scalar memory and messages.
    Lgkm,
}

impl Counter {
    /// Every counter, in the order in which assembly prints them.
    pub const ALL: [Counter; 3] = [Counter::Vm, Counter::Exp, Counter::Lgkm];

    /// Its name in assembly.
    pub fn name(self) -> &'static str {
        match self {
            Counter::Vm => "vmcnt",
            Counter::Exp => "expcnt",
            Counter::Lgkm => "lgkmcnt",
        }
    }

    /// The bits of `s_waitcnt`'s operand that hold it.
    fn mask(self, target: Target) -> u16 {
        match self {
            Counter::Vm if target.has_wide_vmcnt() => 0xc00f,
            Counter::Vm => 0x000f,
            Counter::Exp => 0x0070,
            Counter::Lgkm => 0x0f00,
        }
    }

    /// The positions of those bits, lowest first.
    fn positions(self, target: Target) -> impl Iterator<Item = u32> {
        (0..u16::BITS).filter(move |bit| self.mask(target) >> bit & 1 == 1)
    }

    /// The largest count. To wait for it is not to wait.
    pub fn most(self, target: Target) -> u8 {
        (1 << self.mask(target).count_ones()) - 1
    }
}

/// The operand of `s_waitcnt`: how many operations each counter may still have in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waitcnt([u8; 3]);

impl Waitcnt {
    /// Waits for everything.
    pub const ZERO: Waitcnt = Waitcnt([0; 3]);
    /// Waits for nothing.
    pub const NONE: Waitcnt = Waitcnt([u8::MAX; 3]);

    /// Reads the operand. Bits outside the counters' fields are ignored.
    pub fn decode(bits: u16, target: Target) -> Waitcnt {
        Waitcnt(Counter::ALL.map(|counter| {
            let places = counter.positions(target).enumerate();
            let count = places.map(|(to, from)| ((bits >> from & 1) as u8) << to).sum();
            if count == counter.most(target) { u8::MAX } else { count }
        }))
    }

    /// The operand's bits. A count that its field cannot hold becomes the largest that it can.
    pub fn encode(self, target: Target) -> u16 {
        let field = |counter: Counter| -> u16 {
            let count = u16::from(self.0[counter as usize].min(counter.most(target)));
            counter.positions(target).enumerate().map(|(from, to)| (count >> from & 1) << to).sum()
        };
        Counter::ALL.into_iter().map(field).sum()
    }

    /// The count that it waits for, if it waits on this counter.
    pub fn count(self, counter: Counter) -> Option<u8> {
        Some(self.0[counter as usize]).filter(|&count| count != u8::MAX)
    }

    /// The same, but with this count for `counter`.
    pub fn with(mut self, counter: Counter, count: u8) -> Waitcnt {
        self.0[counter as usize] = count;
        self
    }

    /// Both waits.
    pub fn and(self, other: Waitcnt) -> Waitcnt {
        Waitcnt(std::array::from_fn(|counter| self.0[counter].min(other.0[counter])))
    }
}

/// The counters that it waits on, as assembly writes them.
impl fmt::Display for Waitcnt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = Counter::ALL.into_iter().filter_map(|it| Some((it.name(), self.count(it)?)));
        counts.enumerate().try_for_each(|(index, (name, count))| {
            write!(f, "{}{name}({count})", if index == 0 { "" } else { " " })
        })
    }
}
