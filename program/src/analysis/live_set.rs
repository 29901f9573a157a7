//! A set of registers, exact to the dword.

use wavefold_isa::{Inst, Opcode, Reg, RegFlags, Target};

use super::access::{Location, reads, writes};
use super::register_tree::{Pressure, RegisterTree, Unions};

/// The locations whose values may yet be read. A clone takes constant time and memory.
#[derive(Clone, Debug, Default)]
pub struct LiveSet {
    /// Nearly every instruction reads a physical register, so those have a shallow tree of their own.
    physical: RegisterTree,
    virtuals: RegisterTree,
    scc: bool,
    mode: bool,
}

impl LiveSet {
    /// Whether any dword of the location is live.
    pub fn contains(&self, location: impl Into<Location>) -> bool {
        match location.into() {
            Location::Scc => self.scc,
            Location::Mode => self.mode,
            Location::Reg(reg) => {
                let tree = if reg.virtual_id.is_some() { &self.virtuals } else { &self.physical };
                reg.each_dword().any(|dword| tree.contains(dword))
            }
        }
    }

    /// Turns what is live after an instruction into what is live before it.
    ///
    /// The sources of a `PHI` are live at the ends of their blocks, and not before the `PHI`.
    pub fn step_back(&mut self, inst: &Inst, target: Target) {
        writes(inst).for_each(|write| self.set(write.location, false));
        if inst.opcode != Opcode::PHI {
            let defined = reads(inst, target).filter(|read| !read.flags.contains(RegFlags::UNDEF));
            defined.for_each(|read| self.set(read.location, true));
        }
    }

    /// How many registers of each file are live.
    pub fn pressure(&self) -> Pressure {
        self.physical.pressure().combine(self.virtuals.pressure(), |a, b| a + b)
    }

    /// Each live dword, the physical ones first.
    pub fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        let mut registers = [self.physical.registers(), self.virtuals.registers()].concat();
        registers.sort_unstable_by_key(|reg| (reg.virtual_id, reg.file, reg.first));
        registers.into_iter()
    }

    pub(super) fn set(&mut self, location: Location, is_live: bool) {
        match location {
            Location::Scc => self.scc = is_live,
            Location::Mode => self.mode = is_live,
            Location::Reg(reg) => {
                let tree =
                    if reg.virtual_id.is_some() { &mut self.virtuals } else { &mut self.physical };
                reg.each_dword().for_each(|dword| tree.set(dword, is_live));
            }
        }
    }

    /// Adds another set.
    pub(super) fn include(&mut self, other: &LiveSet, known: &mut Unions) {
        self.physical.include(&other.physical, known);
        self.virtuals.include(&other.virtuals, known);
        self.scc |= other.scc;
        self.mode |= other.mode;
    }

    /// How many dwords and flags are live.
    pub(super) fn size(&self) -> u32 {
        self.physical.dwords() + self.virtuals.dwords() + u32::from(self.scc) + u32::from(self.mode)
    }
}
