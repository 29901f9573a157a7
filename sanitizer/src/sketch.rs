//! A quick test of whether two instructions may share a register.

use wavefold_isa::{Arg, Reg, RegFile};

/// A set of registers, each of which stands for some of its neighbours too.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sketch(u128);

impl Sketch {
    pub fn of_register(reg: Reg) -> Sketch {
        let (base, shift) = match reg.file {
            RegFile::Sgpr => (0, 2),
            RegFile::Agpr => (32, 3),
            _ => (64, 2),
        };
        let first = u32::from(reg.first);
        let last = first + u32::from(reg.dwords.max(1)) - 1;
        let run = u64::MAX >> (63 - ((last >> shift) - (first >> shift)).min(63));
        Sketch(u128::from(run).rotate_left(base + (first >> shift)))
    }

    pub fn of(args: &[Arg]) -> Sketch {
        args.iter().filter_map(Arg::reg).map(Sketch::of_register).fold(Sketch(0), Sketch::and)
    }

    pub fn and(self, other: Sketch) -> Sketch {
        Sketch(self.0 | other.0)
    }

    pub fn may_overlap(self, other: Sketch) -> bool {
        self.0 & other.0 != 0
    }
}
