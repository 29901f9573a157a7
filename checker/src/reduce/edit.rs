//! The single steps of a reduction.

use rustc_hash::FxHashMap;
use wavefold_isa::{
    Arg, Dpp, Form, Implicit, Inst, InstFlags, Opcode, Operand, OutputModifier, Reg, RegClass,
    RegFile, RegFlags, SdwaSelect, SdwaUnused, SourceModifiers, State, Target, Traits, VirtualId,
};
use wavefold_program::analysis::DefUse;
use wavefold_program::{Function, Mode, Place};

use super::features::{PLAIN_DPP, PLAIN_OPCODES, is_argument};
use super::tidy::{registers_mut, tidy};

#[derive(Clone)]
pub(super) enum Edit {
    /// End the function after this instruction, with its results as the function's.
    Cut(Place),
    /// Make the results of this instruction arguments of the function.
    Arguments(Place),
    /// Remove this instruction, and all that depends on it.
    Delete(Place),
    /// Read these registers wherever this instruction's result is read.
    Bypass(Place, Reg),
    /// Read a new argument in place of this source.
    FreshSource(Place, usize),
    Replace(Place, Box<Inst>),
    DefaultMode,
}

/// Every edit worth trying, those that may remove the most first.
pub(super) fn all(function: &Function, target: Target) -> Vec<Edit> {
    let def_use = DefUse::new(function);
    let mut insts: Vec<_> = function.insts().enumerate().collect();
    // Any run of these is spread over the whole function, as in a bisection.
    insts.sort_by_key(|&(position, _)| (position + 1).reverse_bits());
    let (mut coarse, mut fine) = (Vec::new(), vec![Edit::DefaultMode]);
    for (_, (place, inst)) in insts {
        if is_argument(inst) && place.block.0 == 0 && inst.srcs[0].reg() != Some(Reg::VCC) {
            fine.extend(same_arguments(function, place).map(|other| Edit::Bypass(place, other)));
            continue;
        }
        if !inst.dsts.is_empty() && !inst.opcode.has(Traits::TERMINATOR) {
            coarse.extend([Edit::Cut(place), Edit::Arguments(place)]);
        }
        if !inst.opcode.has(Traits::NO_FALLTHROUGH) {
            coarse.push(Edit::Delete(place));
        }
        for (index, src) in inst.srcs.iter().enumerate() {
            let bypass = src.reg().filter(|&reg| can_replace_result(function, inst, reg));
            fine.extend(bypass.map(|reg| Edit::Bypass(place, reg)));
            fine.push(Edit::FreshSource(place, index));
        }
        let simpler = plainer(inst).into_iter().chain(stand_ins(inst, target));
        let simpler = simpler.chain(with_immediates(inst, function, &def_use, target));
        let simpler = simpler.filter(|simpler| simpler != inst && simpler.is_legal(target));
        fine.extend(simpler.map(|simpler| Edit::Replace(place, Box::new(simpler))));
    }
    coarse.append(&mut fine);
    coarse
}

/// The first earlier argument that could take the place of this one.
fn same_arguments(function: &Function, place: Place) -> impl Iterator<Item = Reg> {
    let earlier = function.blocks[0].insts[..place.index as usize].iter();
    let earlier = earlier.filter(|inst| is_argument(inst)).filter_map(|inst| inst.dsts[0].reg());
    earlier.filter(move |&reg| can_replace_result(function, &function[place], reg)).take(1)
}

fn class_of(function: &Function, reg: Reg) -> Option<RegClass> {
    function.virtuals[reg.virtual_id?.0 as usize].of_part(reg.first, reg.dwords)
}

fn can_replace_result(function: &Function, inst: &Inst, reg: Reg) -> bool {
    let result = inst.dsts.first().and_then(Arg::reg).and_then(|dst| class_of(function, dst));
    class_of(function, reg).zip(result).is_some_and(|(class, result)| class.is_subclass_of(&result))
}

/// The instruction without one of its modifiers, flags or implicit operands, for each of them.
fn plainer(inst: &Inst) -> Vec<Inst> {
    let mut variants = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Inst)| {
        let mut variant = inst.clone();
        change(&mut variant);
        variants.push(variant);
    };
    vary(&|inst| inst.modifiers.clamp = false);
    vary(&|inst| inst.modifiers.omod = OutputModifier::None);
    vary(&|inst| inst.flags &= InstFlags::DEAD_SCC | InstFlags::NOFPEXCEPT);
    vary(&|inst| inst.flags &= InstFlags::DEAD_SCC | InstFlags::NOFPEXCEPT | InstFlags::NSZ);
    if inst.form == Form::Sdwa {
        let pad = |inst: &mut Inst| (inst.modifiers.dst_unused, inst.old) = (SdwaUnused::Pad, None);
        vary(&pad);
        vary(&|inst| {
            pad(inst);
            inst.dsts.iter_mut().for_each(|dst| dst.select = SdwaSelect::Dword);
        });
    }
    if let Form::Dpp(dpp) = inst.form {
        vary(&|inst| inst.form = Form::Dpp(Dpp { control: PLAIN_DPP.control, ..dpp }));
        vary(&|inst| inst.form = Form::Dpp(Dpp { row_mask: 15, bank_mask: 15, ..dpp }));
        vary(&|inst| inst.form = Form::Dpp(Dpp { bound_ctrl: true, ..dpp }));
    }
    if matches!(inst.form, Form::Sdwa | Form::Dpp(_)) {
        vary(&|inst| (inst.form, inst.old) = (Form::E64, None));
    }
    vary(&|inst| inst.dsts.iter_mut().for_each(|dst| dst.modifiers = SourceModifiers::empty()));
    for (index, src) in inst.srcs.iter().enumerate() {
        vary(&|inst| inst.srcs[index].select = SdwaSelect::Dword);
        for modifier in (src.modifiers - SourceModifiers::OP_SEL_HI).iter() {
            vary(&|inst| inst.srcs[index].modifiers.remove(modifier));
        }
    }
    for index in 0..inst.implicit.len() {
        vary(&|inst| _ = inst.implicit.remove(index));
    }
    if let Some(label) = inst.srcs.iter().find(|src| matches!(src.operand, Operand::Block(_))) {
        let jump = Inst::new(Opcode::S_BRANCH, Form::Only, [], [*label]);
        variants.extend(inst.opcode.has(Traits::TERMINATOR).then_some(jump));
    }
    variants
}

/// The instruction with a plain opcode in place of its own, on some of the same sources.
fn stand_ins(inst: &Inst, target: Target) -> Vec<Inst> {
    let plainer = PLAIN_OPCODES.into_iter().take_while(|&opcode| opcode != inst.opcode);
    let mut variants = Vec::new();
    for opcode in plainer.filter(|_| inst.opcode.is_pure_alu()) {
        let info = opcode.info();
        let form = [inst.form, Form::E64, Form::Only]
            .into_iter()
            .find(|&form| opcode.has_form(form, target));
        let doubled = [inst.srcs.first().copied(); 2].into_iter().flatten().collect::<Vec<_>>();
        let sources = if inst.srcs.len() < info.srcs.len() { &doubled[..] } else { &inst.srcs[..] };
        for sources in sources.windows(info.srcs.len()) {
            let results = inst.dsts.iter().copied().take(info.dsts.len());
            let mut variant =
                Inst::new(opcode, form.unwrap_or(Form::Only), results, sources.iter().copied());
            variant.modifiers = inst.modifiers;
            variant.flags =
                if info.reads.contains(State::MODE) { inst.flags } else { InstFlags::empty() };
            variant.old = inst.old.filter(|_| matches!(variant.form, Form::Sdwa | Form::Dpp(_)));
            variants.push(variant);
        }
    }
    variants
}

/// The instruction with a constant in place of a register that holds it, for each such source.
fn with_immediates<'a>(
    inst: &'a Inst,
    function: &'a Function,
    def_use: &'a DefUse,
    target: Target,
) -> impl Iterator<Item = Inst> + 'a {
    (0..inst.srcs.len())
        .filter(|_| inst.opcode.is_pure_alu() && inst.form != Form::Sdwa)
        .filter_map(move |index| {
            let definition =
                &function[def_use.definition(inst.srcs[index].reg()?.virtual_id?)?.place];
            let is_move = matches!(definition.opcode, Opcode::S_MOV_B32 | Opcode::V_MOV_B32);
            let bits = definition
                .srcs
                .first()
                .filter(|_| is_move)?
                .operand
                .constant_bits(wavefold_isa::ValueType::I32)?;
            let mut variant = inst.clone();
            variant.srcs[index].operand =
                Operand::constant(bits, inst.src_slot(index, target)?.ty, target)?;
            Some(variant)
        })
}

/// The function after the edits, tidied. Of several edits to one place, the first counts.
pub(super) fn apply(function: &Function, edits: &[Edit], target: Target) -> Option<Function> {
    let mut editing = Editing {
        function: function.clone(),
        target,
        arguments: Vec::new(),
        replacements: FxHashMap::default(),
        renamed: FxHashMap::default(),
    };
    for edit in edits {
        editing.make(edit, function);
    }
    tidy(editing.finish(), target)
}

struct Editing {
    function: Function,
    target: Target,
    /// The copies of new arguments.
    arguments: Vec<Inst>,
    replacements: FxHashMap<Place, Vec<Inst>>,
    renamed: FxHashMap<VirtualId, Reg>,
}

impl Editing {
    fn make(&mut self, edit: &Edit, original: &Function) -> Option<()> {
        let place = match *edit {
            Edit::DefaultMode => {
                self.function.mode = Mode::default();
                return None;
            }
            Edit::Cut(place) | Edit::Arguments(place) | Edit::Delete(place) => place,
            Edit::Bypass(place, _) | Edit::FreshSource(place, _) | Edit::Replace(place, _) => place,
        };
        if self.replacements.contains_key(&place) {
            return None;
        }
        let mut inst = original[place].clone();
        let results: Vec<_> = inst.dsts.iter().filter_map(Arg::reg).collect();
        let replacement = match *edit {
            Edit::Cut(_) => vec![inst, end(&results)],
            Edit::Arguments(_) => {
                for result in results.into_iter().filter(|result| result.virtual_id.is_some()) {
                    self.take_argument(result);
                }
                Vec::new()
            }
            Edit::Bypass(_, reg) => {
                self.renamed.insert(results.first()?.virtual_id?, reg);
                Vec::new()
            }
            Edit::FreshSource(_, index) => {
                self.refresh(&mut inst, index)?;
                vec![inst]
            }
            Edit::Replace(_, ref simpler) => vec![(**simpler).clone()],
            Edit::Delete(_) | Edit::DefaultMode => Vec::new(),
        };
        self.replacements.insert(place, replacement).map(drop)
    }

    /// Gives a source a new argument: in VGPRs if it takes those, and else in its present class.
    fn refresh(&mut self, inst: &mut Inst, index: usize) -> Option<()> {
        let slot = inst.src_slot(index, self.target).filter(|slot| slot.dwords > 0);
        let class = match slot.filter(|slot| slot.accepts.file(RegFile::Vgpr)) {
            Some(slot) => RegClass::of(RegFile::Vgpr, slot.dwords, self.target)?,
            None => class_of(&self.function, inst.srcs[index].reg()?)?,
        };
        let fresh = self.function.new_virtual(class);
        (inst.srcs[index].operand, inst.srcs[index].flags) = (fresh.into(), RegFlags::empty());
        inst.is_legal(self.target).then(|| self.take_argument(fresh))
    }

    /// Defines a register as a copy of physical registers that are no argument yet.
    fn take_argument(&mut self, reg: Reg) {
        let file = if reg.file == RegFile::VgprOrAgpr { RegFile::Vgpr } else { reg.file };
        let live_ins = &mut self.function.blocks[0].live_ins;
        // The first scalar registers are left to the scratch descriptor.
        let start = if file == RegFile::Sgpr { 4 } else { 0 };
        let places = (start..96).step_by(reg.dwords.next_power_of_two().min(4).into());
        let mut places = places.map(|first| Reg::physical(file, first, reg.dwords));
        if let Some(free) =
            places.find(|place| !live_ins.iter().any(|taken| taken.overlaps(*place)))
        {
            live_ins.push(free);
            self.arguments.push(Inst::new(Opcode::COPY, Form::Only, [reg.into()], [free.into()]));
        }
    }

    fn finish(mut self) -> Function {
        let places: Vec<_> = self.function.insts().map(|(place, _)| place).collect();
        let mut places = places.into_iter();
        for block in &mut self.function.blocks {
            for (inst, place) in std::mem::take(&mut block.insts).into_iter().zip(&mut places) {
                block.insts.extend(self.replacements.remove(&place).unwrap_or_else(|| vec![inst]));
            }
        }
        self.function.blocks[0].insts.splice(0..0, self.arguments);
        let insts = self.function.blocks.iter_mut().flat_map(|block| &mut block.insts);
        for (reg, _) in insts.flat_map(registers_mut) {
            // A ring of PHIs can bypass itself, so the chain is followed only so far.
            for _ in 0..self.renamed.len() {
                let Some(new) = reg.virtual_id.and_then(|id| self.renamed.get(&id)) else { break };
                *reg = new.part(reg.first, reg.dwords);
            }
        }
        self.function
    }
}

fn end(results: &[Reg]) -> Inst {
    let mut end = Inst::new(Opcode::S_ENDPGM, Form::Only, [], [Operand::Number(0).into()]);
    let result =
        |&reg: &Reg| Implicit { operand: reg.into(), is_def: false, flags: RegFlags::empty() };
    end.implicit.extend(results.iter().map(result));
    end
}
