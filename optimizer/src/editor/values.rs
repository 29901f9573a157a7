//! Virtual registers: where each is written and read, and what may be assumed of it.

use smallvec::SmallVec;
use wavefold_isa::{
    Arg, Format, Half, Inst, MemoryOp, Opcode, Operand, Reg, RegClass, RegFile, RegFlags,
    SdwaSelect, SourceModifiers, Space, Traits, VirtualId, abi,
};
use wavefold_program::Place;
use wavefold_program::analysis::{PerLane, is_boolean};

use super::{Editor, InstId};

/// Questions about all of a value's users are answered "no" past this many, to keep time linear.
const FEW_USES: u32 = 16;

#[derive(Clone, Default)]
pub(super) struct Value {
    definition: Option<InstId>,
    /// It is not an SSA value, or a frozen instruction names it.
    pinned: bool,
    /// The instructions that read it, with repeats, and with some that no longer do.
    users: SmallVec<[InstId; 4]>,
    uses: u32,
    /// Nothing reads it, and the function has no other results.
    is_result: bool,
    /// It has gained a reader, so its kill and dead flags may be stale.
    extended: bool,
}

/// The registers that an instruction names and reads.
pub(super) fn read_registers(inst: &Inst) -> impl Iterator<Item = Reg> + '_ {
    let implicit = inst.implicit.iter().filter(|implicit| !implicit.is_def);
    let explicit = inst.srcs.iter().chain(&inst.old).map(|arg| arg.operand);
    explicit.chain(implicit.map(|implicit| implicit.operand)).filter_map(Operand::reg)
}

/// The registers that an instruction names and writes.
pub(super) fn written_registers(inst: &Inst) -> impl Iterator<Item = Reg> + '_ {
    let implicit = inst.implicit.iter().filter(|implicit| implicit.is_def);
    let explicit = inst.dsts.iter().map(|arg| arg.operand);
    explicit.chain(implicit.map(|implicit| implicit.operand)).filter_map(Operand::reg)
}

fn operands_mut(inst: &mut Inst) -> impl Iterator<Item = (&mut Operand, &mut RegFlags)> {
    let explicit = inst.dsts.iter_mut().chain(&mut inst.srcs).chain(&mut inst.old);
    let implicit = inst.implicit.iter_mut().chain(&mut inst.implied);
    let explicit = explicit.map(|arg| (&mut arg.operand, &mut arg.flags));
    explicit.chain(implicit.map(|implicit| (&mut implicit.operand, &mut implicit.flags)))
}

fn mentions(inst: &Inst, id: VirtualId) -> bool {
    read_registers(inst).any(|reg| reg.virtual_id == Some(id))
}

impl Editor {
    /// Whether the function surely has results other than the values that nothing reads.
    pub(super) fn has_results(&self) -> bool {
        let stack = self.function.frame.scratch_descriptor.unwrap_or(abi::SCRATCH_DESCRIPTOR);
        let returns_value = |inst: &Inst| {
            let mut returned = inst.implicit.iter().filter_map(|implicit| implicit.operand.reg());
            inst.opcode.has(Traits::RETURN) && returned.any(|reg| reg != Reg::EXEC)
        };
        let stores = |inst: &Inst| {
            let access = inst.opcode.info().memory.filter(|it| it.operation != MemoryOp::Load);
            access.is_some_and(|access| match access.space {
                Space::Global | Space::Flat => true,
                Space::Buffer => {
                    !read_registers(inst).any(|r| r == stack || r == Reg::PRIVATE_RSRC)
                }
                Space::Scratch | Space::Lds => false,
            })
        };
        self.every_inst().any(|(_, inst)| returns_value(inst) || stores(inst))
    }

    pub(super) fn find_values(&mut self, has_results: bool) {
        let classes = &self.function.virtuals;
        let mut values = vec![Value::default(); classes.len()];
        let mut is_ssa = true;
        for (id, inst) in self.every_inst() {
            for reg in written_registers(inst) {
                let Some(VirtualId(number)) = reg.virtual_id else { continue };
                let (value, class) = (&mut values[number as usize], &classes[number as usize]);
                let partial = value.definition.is_some() || reg.dwords != class.dwords;
                let dead_flag = inst.dsts.get(1).is_some_and(|flag| {
                    flag.reg() == Some(reg) && flag.flags.contains(RegFlags::DEAD)
                });
                is_ssa &= !partial;
                value.pinned |= partial || class.is_lane_boolean() || self.node(id).frozen;
                value.definition = Some(id);
                value.is_result = !has_results && !dead_flag;
            }
        }
        for (id, inst) in self.every_inst() {
            for (index, reg) in read_registers(inst).enumerate() {
                let Some(VirtualId(number)) = reg.virtual_id else { continue };
                let value = &mut values[number as usize];
                // Every other source of a `PHI` is a block, which is no register.
                let at =
                    self.place_of_read(id, if inst.opcode == Opcode::PHI { 2 * index } else { 0 });
                let dominated = value.definition.is_some_and(|definition| {
                    let (from, to) = (self.block(definition), self.block(at));
                    // A terminator's result reaches a `PHI` too.
                    let in_order = at != id || self.precedes(definition, id);
                    self.dominators.dominates(from, to) && (from != to || in_order)
                });
                let own_old = value.definition == Some(id) && is_undefined_old(inst, reg);
                value.pinned |= !(dominated || own_old) || self.node(id).frozen;
                value.users.push(id);
                value.uses += 1;
                value.is_result &= own_old;
            }
        }
        (self.values, self.is_ssa) = (values, is_ssa);
    }

    pub(super) fn find_per_lane_scalars(&mut self) {
        let place = |id: InstId| Place { block: self.block(id), index: id.0 };
        let insts = || self.every_inst().map(|(id, inst)| (place(id), inst));
        self.per_lane = PerLane::among(&self.function.virtuals, insts);
    }

    /// Where source `index` is read: for a `PHI`, at the end of the block that it comes from.
    pub fn place_of_read(&self, id: InstId, index: usize) -> InstId {
        let inst = &self[id];
        match inst.srcs.get(index + 1).map(|arg| arg.operand) {
            Some(Operand::Block(from)) if inst.opcode == Opcode::PHI => self.end_of(from),
            _ => id,
        }
    }

    fn value(&self, reg: Reg) -> Option<&Value> {
        self.values.get(reg.virtual_id?.0 as usize)
    }

    fn value_mut(&mut self, reg: Reg) -> Option<&mut Value> {
        self.values.get_mut(reg.virtual_id?.0 as usize)
    }

    /// Whether no virtual register is written twice, so that operands may still be newly tied.
    pub fn is_ssa(&self) -> bool {
        self.is_ssa
    }

    /// The instruction that writes an SSA value: the only one, and before every read.
    pub fn definition(&self, reg: Reg) -> Option<InstId> {
        self.value(reg).filter(|value| !value.pinned)?.definition
    }

    /// The first result of an instruction, if that is an SSA value.
    pub fn result(&self, id: InstId) -> Option<Reg> {
        self.get(id)?.dsts.first()?.reg().filter(|&reg| self.definition(reg) == Some(id))
    }

    /// The instructions that read any part of a virtual register, each once.
    pub fn users(&self, reg: Reg) -> Vec<InstId> {
        let (Some(id), Some(value)) = (reg.virtual_id, self.value(reg)) else { return Vec::new() };
        let mut users = value.users.to_vec();
        users.sort_unstable();
        users.dedup();
        users.retain(|&user| self.get(user).is_some());
        // The only candidate needs no search, which each source of a wide `PHI` cannot afford.
        if users.len() > 1 || value.uses == 0 {
            users.retain(|&user| mentions(&self[user], id));
        }
        users
    }

    /// The users of an SSA value, unless they are too many to ask something of each.
    pub fn few_users(&self, reg: Reg) -> Option<Vec<InstId>> {
        self.definition(reg).filter(|_| self.use_count(reg) <= FEW_USES).map(|_| self.users(reg))
    }

    /// How many operands read any part of a virtual register.
    pub fn use_count(&self, reg: Reg) -> u32 {
        self.value(reg).map_or(0, |value| value.uses)
    }

    /// Whether the value is what the function is compared on, for want of other results.
    pub fn is_result(&self, reg: Reg) -> bool {
        self.value(reg).is_some_and(|value| value.is_result)
    }

    /// Whether it is an SSA value that could as well not be written.
    pub fn is_unused(&self, reg: Reg) -> bool {
        self.definition(reg).is_some() && self.use_count(reg) == 0 && !self.is_result(reg)
    }

    /// Whether it is a scalar register that, fed by a vector one, holds a value for each lane.
    pub fn is_per_lane(&self, reg: Reg) -> bool {
        !reg.file.is_vector() && self.per_lane.includes(reg)
    }

    /// Whether it is a `vreg_1`.
    pub fn is_boolean(&self, reg: Reg) -> bool {
        is_boolean(&self.function.virtuals, reg)
    }

    /// The instruction that last wrote a virtual register, be it an SSA value or not.
    pub(super) fn writer(&self, reg: Reg) -> Option<&Inst> {
        self.get(self.value(reg)?.definition?)
    }

    /// Whether the read at `id` surely ends the life of an SSA value.
    pub fn dies_at(&self, reg: Reg, id: InstId) -> bool {
        let earlier = |users: Vec<InstId>| {
            let in_loop_edge = |user: InstId| self[user].opcode == Opcode::PHI;
            users.iter().all(|&user| user == id || self.precedes(user, id) && !in_loop_edge(user))
        };
        self.definition(reg).is_some_and(|definition| self.same_loop(definition, id))
            && self.few_users(reg).is_some_and(earlier)
    }

    /// Whether everything that reads a 32-bit SSA value looks only at its low half.
    pub fn high_half_is_unread(&self, reg: Reg) -> bool {
        let reads_low_half = |inst: &Inst, index: usize, arg: &Arg| {
            let info = inst.opcode.info();
            if let Some(access) = info.memory {
                let is_data = index + 1 == inst.srcs.len() && info.format != Format::Ds;
                return (is_data || info.format == Format::Ds && index > 0)
                    && access.bytes <= 2
                    && access.half != Some(Half::High);
            }
            let narrow =
                |slot: &wavefold_isa::Slot| slot.ty.width() == 16 && slot.tied_to.is_none();
            info.srcs.get(index).is_some_and(narrow)
                && !inst.opcode.has(Traits::MIXED)
                && !arg.modifiers.contains(SourceModifiers::OP_SEL)
                && matches!(arg.select, SdwaSelect::Dword | SdwaSelect::Word0)
        };
        let low_reads = |user: InstId| {
            let inst = &self[user];
            let sources = inst.srcs.iter().enumerate().filter(|(_, arg)| arg.reg() == Some(reg));
            sources.filter(|(index, arg)| reads_low_half(inst, *index, arg)).count()
        };
        let all_low = |users: Vec<InstId>| {
            users.into_iter().map(low_reads).sum::<usize>() == self.use_count(reg) as usize
        };
        !self.is_result(reg) && self.few_users(reg).is_some_and(all_low)
    }

    /// The class of the whole of a virtual register.
    pub fn class(&self, reg: Reg) -> Option<&RegClass> {
        self.function.virtuals.get(reg.virtual_id?.0 as usize)
    }

    /// Whether it is all of a virtual register.
    pub fn is_whole(&self, reg: Reg) -> bool {
        self.class(reg).is_some_and(|class| class.dwords == reg.dwords)
    }

    /// A new virtual register of the usual class, if LLVM has one of that size.
    pub fn new_register(&mut self, file: RegFile, dwords: u8) -> Option<Reg> {
        Some(self.new_register_of(RegClass::of(file, dwords, self.target)?))
    }

    pub fn new_register_of(&mut self, class: RegClass) -> Reg {
        self.values.push(Value::default());
        self.function.new_virtual(class)
    }

    /// Gives an SSA value another class of the same size, in every instruction that names it.
    pub fn set_class(&mut self, reg: Reg, class: RegClass) {
        let Some(number) = reg.virtual_id else { return };
        if self.function.virtuals[number.0 as usize].file != class.file {
            self.function.hints.remove(&number);
            for id in self.users(reg).into_iter().chain(self.definition(reg)) {
                for (operand, _) in
                    self.node_mut(id).inst.as_deref_mut().into_iter().flat_map(operands_mut)
                {
                    match operand {
                        Operand::Reg(reg) if reg.virtual_id == Some(number) => {
                            reg.file = class.file
                        }
                        _ => {}
                    }
                }
            }
        }
        self.function.virtuals[number.0 as usize] = class;
        self.changes.registers = true;
    }

    /// Asks the register allocator to put `reg` in `preferred`, unless it has a hint already.
    pub fn hint(&mut self, reg: Reg, preferred: Reg) {
        let Some(id) = reg.virtual_id.filter(|id| !self.function.hints.contains_key(id)) else {
            return;
        };
        self.function.hints.insert(id, preferred);
        self.changes.registers = true;
    }

    /// Enters the reads and writes of `inst`, which takes the place of `old` at `id`.
    pub(super) fn attach(&mut self, id: InstId, inst: &Inst, old: Option<&Inst>) {
        for reg in written_registers(inst) {
            if let Some(value) = self.value_mut(reg) {
                value.definition = Some(id);
            }
        }
        // Looking each source up is quadratic, which a wide `PHI` cannot afford.
        let old = old.filter(|old| old.srcs.len() + old.implicit.len() <= FEW_USES as usize);
        for reg in read_registers(inst) {
            let is_new = !old.is_some_and(|old| read_registers(old).any(|read| read == reg));
            let Some(value) = self.value_mut(reg) else {
                self.physical_kills_stale |= is_new;
                continue;
            };
            value.uses += 1;
            value.extended |= is_new;
            if is_new {
                value.users.push(id);
            }
        }
    }

    /// Takes out the reads and writes of `inst`, which no longer stands at `id`.
    pub(super) fn detach(&mut self, id: InstId, inst: &Inst) {
        for reg in written_registers(inst) {
            if let Some(value) = self.value_mut(reg).filter(|value| value.definition == Some(id)) {
                value.definition = None;
            }
        }
        for reg in read_registers(inst) {
            if let Some(value) = self.value_mut(reg) {
                value.uses -= 1;
            }
        }
    }

    /// Drops the former users of a value once they are most of its list.
    pub(super) fn tidy_users(&mut self, reg: Reg) {
        if self.value(reg).is_some_and(|value| value.users.len() > 2 * value.uses as usize + 4) {
            let users = self.users(reg).into();
            if let Some(value) = self.value_mut(reg) {
                value.users = users;
            }
        }
    }

    /// Clears the kill and dead flags that the edits may have made untrue.
    pub(super) fn refresh_flags(&self, inst: &mut Inst) {
        for (operand, flags) in operands_mut(inst) {
            match operand.reg().and_then(|reg| self.value(reg)) {
                Some(value) if value.extended => flags.remove(RegFlags::KILLED | RegFlags::DEAD),
                None if self.physical_kills_stale => flags.remove(RegFlags::KILLED),
                _ => {}
            }
        }
    }
}

/// Whether `reg` is named as its own unspecified `old` value, which is no read.
fn is_undefined_old(inst: &Inst, reg: Reg) -> bool {
    inst.old.is_some_and(|old| old.reg() == Some(reg) && old.flags.contains(RegFlags::UNDEF))
}
