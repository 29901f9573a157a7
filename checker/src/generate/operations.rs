//! One instruction of any opcode, built from its line of the table.

use wavefold_isa::{
    Accepts, Arg, Field, Form, Forms, Inst, InstFlags, Opcode, Operand, OutputModifier, Reg,
    RegClass, RegFile, SdwaSelect, SdwaUnused, Slot, SourceModifiers, State, Traits, ValueType,
};

use super::builder::{Builder, plain};
use super::catalog::Family;
use super::copies::CopiesToScalar;
use super::values::Want;

/// How often to draw an opcode in search of one that suits.
const ATTEMPTS: usize = 24;

impl Builder {
    /// Emits an operation whose first result is what is wanted, if one turns up.
    pub fn operation(&mut self, want: Option<Want>) -> Option<Reg> {
        let suits = |opcode: Opcode| {
            want.is_none_or(|want| {
                let result = opcode.info().dsts.first();
                result
                    .is_some_and(|slot| slot.dwords == want.dwords && slot.accepts.file(want.file))
            })
        };
        let opcode = (0..ATTEMPTS).find_map(|_| self.opcode().filter(|&opcode| suits(opcode)))?;
        let form = self.form(opcode);
        let result = self.instruction(opcode, form)?;
        want.filter(|want| result.file == want.file && self.facts(result).copies <= want.copies)?;
        Some(result)
    }

    fn opcode(&mut self) -> Option<Opcode> {
        let family = self.random.weighted(self.mix.families.into_iter())?;
        Some(self.random.pick(self.catalog.members(family)))
    }

    /// An opcode of a family that passes a test, if one turns up.
    pub fn opcode_in(&mut self, family: Family, test: impl Fn(Opcode) -> bool) -> Option<Opcode> {
        let members = self.catalog.members(family);
        (0..ATTEMPTS).map(|_| self.random.pick(members)).find(|&opcode| test(opcode))
    }

    pub fn form(&mut self, opcode: Opcode) -> Form {
        let forms = opcode.forms(self.target);
        let present = self.mix.forms.into_iter().filter(|&(form, _)| forms.contains(form));
        match self.random.weighted(present) {
            Some(Forms::ONLY) => Form::Only,
            Some(Forms::E64) => Form::E64,
            Some(Forms::E32) => Form::E32,
            Some(Forms::SDWA) => Form::Sdwa,
            _ => Form::Dpp(self.dpp()),
        }
    }

    /// Emits the opcode with random operands, and gives its first result.
    pub fn instruction(&mut self, opcode: Opcode, form: Form) -> Option<Reg> {
        let inst = self.draft(opcode, form)?;
        self.finish(inst)
    }

    /// The opcode with random sources and modifiers, and no results yet.
    pub fn draft(&mut self, opcode: Opcode, form: Form) -> Option<Inst> {
        let info = opcode.info();
        let mut inst = Inst::new(opcode, form, [], info.srcs.iter().map(|_| Operand::Off.into()));
        let is_mask = |index: &usize| info.srcs[*index].ty == ValueType::LaneMask;
        // A scalar address decides the width of the vector one, so it comes first.
        let order = (0..info.srcs.len()).filter(|index| !is_mask(index));
        let mut order: Vec<_> = order.collect();
        if info.format.is_memory() || self.random.percent(50) {
            order.reverse();
        }
        for index in order {
            inst.srcs[index].operand = self.source(&inst, index)?;
        }
        self.add_modifiers(&mut inst);
        self.add_old(&mut inst);
        // These come last, as making anything else may overwrite VCC and SCC.
        for index in (0..info.srcs.len()).filter(is_mask) {
            let in_vcc = inst.src_slot(index, self.target)?.accepts.contains(Accepts::ONLY_VCC);
            inst.srcs[index].operand = if in_vcc { self.vcc() } else { self.mask() }.into();
        }
        if info.reads.contains(State::SCC) {
            self.define_scc(CopiesToScalar::Any);
        }
        Some(inst)
    }

    /// Gives a draft its results and emits it, unless it is illegal.
    pub fn finish(&mut self, mut inst: Inst) -> Option<Reg> {
        self.add_results(&mut inst);
        if inst.takes_dst_select() && self.random.percent(50) {
            inst.dsts[0].select = self.random.pick(&SdwaSelect::ALL);
        } else if inst.takes_dst_op_sel(self.target) && self.random.percent(self.mix.modifiers) {
            inst.dsts[0].modifiers = SourceModifiers::OP_SEL;
        }
        self.emit_if_legal(inst)
    }

    pub fn emit_if_legal(&mut self, inst: Inst) -> Option<Reg> {
        let unselected = inst.dsts.first().is_some_and(|dst| dst.select == SdwaSelect::Dword);
        if !inst.is_legal(self.target)
            || unselected && inst.modifiers.dst_unused == SdwaUnused::Preserve
        {
            return None;
        }
        let (result, carry) =
            (inst.dsts.first().and_then(Arg::reg), inst.dsts.get(1).and_then(Arg::reg));
        self.emit(inst);
        // Most carries are dead in real code, and more folds are open when they are.
        if carry.is_some_and(|carry| carry.virtual_id.is_some()) && self.random.percent(60) {
            self.scope.pop();
        }
        result
    }

    pub fn add_results(&mut self, inst: &mut Inst) {
        while let Some(slot) = inst.dst_slot(inst.dsts.len(), self.target) {
            let tied = inst.opcode.info().srcs.iter().position(|src| src.tied_to.is_some());
            let addend = tied.or(inst.opcode.info().matrix.map(|_| 2));
            let result = if slot.accepts.contains(Accepts::ONLY_VCC) {
                Reg::VCC
            } else if slot.accepts.contains(Accepts::NOT_M0) {
                self.register_of(RegClass::from_name("sreg_32_xm0"), slot.ty)
            } else {
                let shared = addend
                    .and_then(|index| inst.srcs[index].reg())
                    .or(inst.old.and_then(|old| old.reg()));
                let file = shared.map(|reg| reg.file).filter(|&file| slot.accepts.file(file));
                let file = file.unwrap_or_else(|| self.file(slot.accepts, true));
                self.register(file, slot.dwords, slot.ty)
            };
            inst.dsts.push(result.into());
        }
    }

    fn file(&mut self, accepts: Accepts, bus_is_free: bool) -> RegFile {
        let agpr = if self.target.has_agprs() { 3 } else { 0 };
        let sgpr = if bus_is_free { 3 } else { 0 };
        let files = [(RegFile::Vgpr, 7), (RegFile::Sgpr, sgpr), (RegFile::Agpr, agpr)];
        let taken = files.into_iter().filter(|&(file, _)| accepts.file(file));
        self.random.weighted(taken).unwrap_or(RegFile::Sgpr)
    }

    fn source(&mut self, inst: &Inst, index: usize) -> Option<Operand> {
        let (info, slot) = (inst.opcode.info(), inst.src_slot(index, self.target)?);
        if let Some(field) = slot.field {
            let bits = self.constant_bits(ValueType::I16);
            let signed = field == Field::Simm16;
            return Some(Operand::Number(if signed {
                (bits as i16).into()
            } else {
                (bits as u16).into()
            }));
        }
        if slot.accepts == Accepts::OFF
            || slot.accepts.contains(Accepts::OFF) && self.random.percent(60)
        {
            return Some(Operand::Off);
        }
        if let Some(again) = self.repeated_source(inst, &slot).filter(|_| self.random.percent(10)) {
            return Some(again);
        }
        let on_bus = |(src, slot): (&Arg, &Slot)| match src.operand {
            Operand::Off => slot.ty == ValueType::LaneMask || slot.accepts == Accepts::LITERAL,
            Operand::Reg(reg) => reg.file == RegFile::Sgpr,
            operand => matches!(operand, Operand::Literal(_) | Operand::Number(_)),
        };
        let bus_is_free = !inst.srcs.iter().zip(info.srcs).any(on_bus);
        let takes_register = slot.accepts.intersects(Accepts::SGPR | Accepts::VGPR | Accepts::AGPR);
        // The hardware takes an inline constant in SDWA, but LLVM's verifier does not.
        if !takes_register || inst.form != Form::Sdwa && self.random.percent(self.mix.immediates) {
            let bits = self.constant_bits(slot.ty);
            let immediate = self.immediate(bits, &slot);
            let fits = |operand: &Operand| bus_is_free || matches!(operand, Operand::Inline(_));
            if !takes_register || immediate.filter(fits).is_some() {
                return immediate;
            }
        }
        let file = self.file(slot.accepts, bus_is_free);
        let copies = match info.reads.contains(State::EXEC) && !slot.accepts.contains(Accepts::VGPR)
        {
            false if !inst.opcode.has(Traits::CROSS_LANE) => self.copies_to_scalar,
            _ => self.copies_to_scalar.min(CopiesToScalar::Uniform),
        };
        let value = self.value(Want { file, dwords: slot.dwords, ty: slot.ty, copies });
        Some(
            if slot.accepts.contains(Accepts::NOT_EXEC) {
                self.in_class(value, "sgpr_64")
            } else {
                value
            }
            .into(),
        )
    }

    /// A register that the instruction reads already, and that fits this slot too.
    fn repeated_source(&self, inst: &Inst, slot: &Slot) -> Option<Operand> {
        let fits = |reg: &Reg| reg.dwords == slot.dwords && slot.accepts.file(reg.file);
        let found = inst.srcs.iter().filter_map(Arg::reg).find(fits)?;
        (!slot.accepts.contains(Accepts::NOT_EXEC)).then_some(found.into())
    }

    fn add_modifiers(&mut self, inst: &mut Inst) {
        let (info, percent) = (inst.opcode.info(), self.mix.modifiers);
        for (index, slot) in info.srcs.iter().enumerate() {
            let mut taken = inst.src_modifiers(index, self.target);
            // The manuals give the sign modifiers no meaning on packed integers.
            if inst.form == Form::Only && !slot.ty.is_float() {
                taken -= SourceModifiers::NEG | SourceModifiers::NEG_HI;
            }
            let mut set: SourceModifiers =
                taken.iter().filter(|_| self.random.percent(percent)).collect();
            // `op_sel_hi` is usually set, and always where there is no `op_sel`.
            if !taken.contains(SourceModifiers::OP_SEL) {
                set.remove(SourceModifiers::OP_SEL_HI);
            }
            set ^= taken & SourceModifiers::OP_SEL_HI;
            inst.srcs[index].modifiers = set;
            let selects = inst.form == Form::Sdwa && index < 2 && self.random.percent(50);
            inst.srcs[index].select =
                if selects { self.random.pick(&SdwaSelect::ALL) } else { SdwaSelect::Dword };
        }
        let result = info.dsts.first().map_or(ValueType::LaneMask, |slot| slot.ty);
        let clamps = result != ValueType::LaneMask && inst.takes_clamp(self.target);
        inst.modifiers.clamp = clamps && self.random.percent(percent);
        if result.is_float() && inst.takes_omod(self.target) && self.random.percent(percent) {
            inst.modifiers.omod = self.random.pick(&OutputModifier::ALL);
        }
        if inst.takes_dst_select() && self.random.percent(30) {
            inst.modifiers.dst_unused = self.random.pick(&SdwaUnused::ALL);
        }
        if inst.opcode.has(Traits::TRUTH_TABLE) {
            inst.modifiers.truth_table = self.random.bits() as u8;
        }
        if info.reads.contains(State::MODE) {
            inst.flags = self.float_flags();
        }
    }

    pub fn float_flags(&mut self) -> InstFlags {
        [
            (InstFlags::NOFPEXCEPT, 85),
            (InstFlags::NSZ, 25),
            (InstFlags::NNAN, 4),
            (InstFlags::NINF, 2),
        ]
        .into_iter()
        .filter_map(|(flag, percent)| self.random.percent(percent).then_some(flag))
        .collect()
    }

    fn add_old(&mut self, inst: &mut Inst) {
        let info = inst.opcode.info();
        let accumulates = info.srcs.iter().any(|slot| slot.tied_to.is_some());
        let needs_old = matches!(inst.form, Form::Dpp(_)) && !accumulates
            || inst.modifiers.dst_unused == SdwaUnused::Preserve
            || inst.opcode.has(Traits::OLD);
        if let Some(slot) = info.dsts.first().filter(|_| needs_old) {
            inst.old = Some(self.value(Want::new(RegFile::Vgpr, slot.dwords, slot.ty)).into());
        }
    }

    /// A lane mask in a virtual register.
    pub fn mask(&mut self) -> Reg {
        let is_mask =
            |&&reg: &&Reg| self.facts(reg).ty == ValueType::LaneMask && reg.file == RegFile::Sgpr;
        let is_whole =
            |&&reg: &&Reg| reg.dwords == 2 && self.facts(reg).copies == CopiesToScalar::None;
        let latest = self.scope.iter().rev().take(8).filter(is_whole).find(is_mask).copied();
        let made = match self.random.below(10) {
            0..=3 if latest.is_some() => latest,
            0..=7 if self.depth < 3 => self.compare(Form::E64),
            _ => None,
        };
        let mask =
            made.unwrap_or_else(|| self.value(Want::new(RegFile::Sgpr, 2, ValueType::LaneMask)));
        self.in_class(mask, "sreg_64_xexec")
    }

    fn compare(&mut self, form: Form) -> Option<Reg> {
        let opcode = self.random.pick(self.catalog.members(Family::Compare));
        self.depth += 1;
        let result = self.instruction(opcode, form);
        self.depth -= 1;
        result
    }

    /// The value, or a copy of it, in the class of this name.
    fn in_class(&mut self, value: Reg, name: &str) -> Reg {
        let class = RegClass::from_name(name);
        let present = value.virtual_id.map(|id| &self.function.virtuals[id.0 as usize]);
        if present == class.as_ref() {
            return value;
        }
        let result = self.register_of(class, ValueType::LaneMask);
        self.emit(plain(Opcode::COPY, [result], [value.into()]));
        result
    }

    /// VCC, holding what it was last given in this block or something new.
    fn vcc(&mut self) -> Reg {
        let keeps = self.has_vcc && self.random.percent(85);
        if !keeps && (self.random.percent(30) || self.compare(Form::E32).is_none()) {
            let mask = self.mask();
            self.emit(plain(Opcode::COPY, [Reg::VCC], [mask.into()]));
        }
        Reg::VCC
    }

    /// Makes sure that SCC holds a value, with no worse a copies than this.
    pub fn define_scc(&mut self, copies: CopiesToScalar) {
        if self.scc.is_some_and(|present| present <= copies) && self.random.percent(85) {
            return;
        }
        let allowed = std::mem::replace(&mut self.copies_to_scalar, CopiesToScalar::None);
        self.copies_to_scalar = allowed.min(copies);
        self.depth += 1;
        self.scc = None;
        while self.scc.is_none_or(|present| present > copies) {
            let opcode = self.random.pick(self.catalog.members(Family::ScalarCompare));
            self.instruction(opcode, Form::Only);
        }
        self.depth -= 1;
        self.copies_to_scalar = allowed;
    }

    /// Turns SCC into a value.
    pub fn read_scc(&mut self) {
        let choices = [11, 22].into_iter().filter_map(Operand::inline_integer);
        self.compute(Opcode::S_CSELECT_B32, choices);
    }
}
