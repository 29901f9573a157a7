//! The recipes that make a register for a source.

use wavefold_isa::{Accepts, Form, Opcode, Operand, Reg, RegFile, ValueType};

use super::builder::{Builder, plain};
use super::catalog::{Family, WIDEST};
use super::copies::CopiesToScalar;
use super::mix::Recipe;

/// How many of the latest values are candidates for reuse.
const WINDOW: usize = 24;

/// What a source needs.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub file: RegFile,
    pub dwords: u8,
    /// Preferred, but any bits will do.
    pub ty: ValueType,
    /// The worst copies that it may have.
    pub copies: CopiesToScalar,
}

impl Want {
    /// A register that depends on no copy from a VGPR to an SGPR.
    pub const fn new(file: RegFile, dwords: u8, ty: ValueType) -> Want {
        Want { file, dwords, ty, copies: CopiesToScalar::None }
    }

    pub const VECTOR: Want = Want::new(RegFile::Vgpr, 1, ValueType::I32);
    pub const SCALAR: Want = Want::new(RegFile::Sgpr, 1, ValueType::I32);
}

impl Builder {
    pub fn value(&mut self, want: Want) -> Reg {
        let recipe = match self.depth {
            0..=2 if self.depth == 0 || self.budget > 0 => {
                self.random.weighted(self.mix.recipes.into_iter())
            }
            _ => None,
        };
        self.depth += 1;
        let made = recipe.and_then(|recipe| self.cook(recipe, want));
        self.depth -= 1;
        made.unwrap_or_else(|| self.existing(want))
    }

    /// A register that takes no new instruction in this block.
    pub fn existing(&mut self, want: Want) -> Reg {
        let reused = if self.random.percent(85) { self.reuse(want) } else { None };
        reused.unwrap_or_else(|| self.input(want.file, want.dwords, want.ty))
    }

    pub fn loose_value(&mut self) {
        let file = self.random.pick(&[RegFile::Vgpr, RegFile::Vgpr, RegFile::Sgpr]);
        let (dwords, ty) =
            self.random.pick(&[(1, ValueType::I32), (1, ValueType::F32), (2, ValueType::U64)]);
        self.value(Want { file, dwords, ty, copies: self.copies_to_scalar });
    }

    fn cook(&mut self, recipe: Recipe, want: Want) -> Option<Reg> {
        let is_vgpr = want.file == RegFile::Vgpr;
        if want.copies != CopiesToScalar::None && !want.file.is_vector() && self.random.percent(25)
        {
            return Some(self.copied_from_vector(want));
        }
        match recipe {
            Recipe::Reuse => None,
            Recipe::Input => Some(self.input(want.file, want.dwords, want.ty)),
            Recipe::Constant => {
                let bits = self.constant_bits(want.ty);
                Some(self.materialize(bits, want.file, want.dwords))
            }
            Recipe::Copy => Some(self.copied(want)),
            Recipe::Part => self.part_of_wider(want),
            Recipe::Sequence if want.dwords > 1 => Some(self.assembled(want)),
            Recipe::Operation => self.operation(Some(want)),
            Recipe::Permuted if is_vgpr && want.dwords <= 2 => Some(self.permuted(want)),
            Recipe::Field if is_vgpr && want.dwords == 1 => Some(self.field()),
            Recipe::Undefined => Some(self.undefined(want)),
            _ => None,
        }
    }

    /// A value in scope, or part of one: by preference one that is unread and of the right type.
    fn reuse(&mut self, want: Want) -> Option<Reg> {
        let recent = &self.scope[self.scope.len().saturating_sub(WINDOW)..];
        let weigh = |&reg: &Reg| {
            let facts = self.facts(reg);
            let fits = reg.file == want.file && reg.dwords >= want.dwords;
            let weight = usize::from(fits && facts.copies <= want.copies)
                * if facts.is_read { 1 } else { 8 }
                * if facts.ty == want.ty { 3 } else { 1 };
            (reg, weight)
        };
        let weights: Vec<_> = self.inputs.iter().chain(recent).map(weigh).collect();
        let whole = self.random.weighted(weights.iter().copied())?;
        Some(self.any_part(whole, want.dwords))
    }

    /// A subregister, aligned as any target demands.
    fn any_part(&mut self, whole: Reg, dwords: u8) -> Reg {
        let step = dwords.next_power_of_two();
        let position = self.random.below(usize::from((whole.dwords - dwords) / step) + 1);
        whole.part(position as u16 * u16::from(step), dwords)
    }

    fn part_of_wider(&mut self, want: Want) -> Option<Reg> {
        let dwords = self.random.pick(&[2, 2, 2, WIDEST]).max(want.dwords.next_power_of_two() * 2);
        let whole = (dwords <= WIDEST).then_some(Want { dwords, ty: ValueType::U64, ..want })?;
        let whole = self.value(whole);
        Some(self.any_part(whole, want.dwords))
    }

    fn copied(&mut self, want: Want) -> Reg {
        let has_agprs = self.target.has_agprs();
        let file = match (want.file, self.random.below(10)) {
            (RegFile::Sgpr, _) => RegFile::Sgpr,
            (RegFile::Vgpr, 0..=5) => RegFile::Sgpr,
            (_, 6 | 7) if has_agprs => RegFile::Agpr,
            _ => RegFile::Vgpr,
        };
        let copies = if want.file.is_vector() { self.copies_to_scalar } else { want.copies };
        let mut from = self.value(Want { file, copies, ..want });
        if want.file.is_vector() && has_agprs && self.random.percent(10) {
            from = self.copy(from, RegFile::VgprOrAgpr);
        }
        let opcode = match (from.file, want.file, want.dwords) {
            (RegFile::Sgpr, RegFile::Sgpr, 1) => Opcode::S_MOV_B32,
            (RegFile::Sgpr, RegFile::Sgpr, 2) => Opcode::S_MOV_B64,
            (RegFile::Sgpr | RegFile::Vgpr, RegFile::Vgpr, 1) => Opcode::V_MOV_B32,
            (RegFile::Sgpr | RegFile::Vgpr, RegFile::Vgpr, 2) => Opcode::V_MOV_B64_PSEUDO,
            (RegFile::Agpr, RegFile::Vgpr, 1) => Opcode::V_ACCVGPR_READ_B32,
            (RegFile::Vgpr, RegFile::Agpr, 1) => Opcode::V_ACCVGPR_WRITE_B32,
            _ => Opcode::COPY,
        };
        if opcode == Opcode::COPY || self.random.percent(70) {
            return self.copy(from, want.file);
        }
        self.compute(opcode, [from.into()])
    }

    /// A scalar register that is a copy of a vector one, or is assembled from vector parts.
    fn copied_from_vector(&mut self, want: Want) -> Reg {
        let copies = self.random.pick(&[CopiesToScalar::Uniform, want.copies]);
        let part = |builder: &mut Builder, dwords| match copies {
            CopiesToScalar::Any => builder.value(Want::new(RegFile::Vgpr, dwords, want.ty)),
            _ => builder.uniform_vector(dwords),
        };
        let result = if want.dwords == 2 && self.random.percent(40) {
            let mut parts = [part(self, 1), self.value(Want::SCALAR)];
            parts.rotate_left(self.random.below(2));
            self.sequence(RegFile::Sgpr, &parts)
        } else {
            let from = part(self, want.dwords);
            self.copy(from, RegFile::Sgpr)
        };
        self.amend(result, |facts| facts.copies = copies);
        result
    }

    /// A vector register with the same value in every active lane.
    fn uniform_vector(&mut self, dwords: u8) -> Reg {
        let scalar = self.value(Want::new(RegFile::Sgpr, dwords, ValueType::I32));
        let opcode = self.random.pick(self.catalog.members(Family::Unary));
        let is_dword = |slots: &[wavefold_isa::Slot]| matches!(slots, [slot] if slot.ty == ValueType::I32 && slot.accepts.contains(Accepts::VGPR));
        if dwords == 1 && is_dword(opcode.info().srcs) && opcode.info().dsts[0].dwords == 1 {
            self.compute(opcode, [scalar.into()])
        } else {
            self.copy(scalar, RegFile::Vgpr)
        }
    }

    fn assembled(&mut self, want: Want) -> Reg {
        if self.random.percent(15) {
            let base = self.value(want);
            let part = self.value(Want { dwords: 1, ty: ValueType::I32, ..want });
            let first = self.random.below(want.dwords.into()) as u8;
            let result = self.register(want.file, want.dwords, want.ty);
            let srcs = [base.into(), part.into(), Operand::SubReg { first, dwords: 1 }];
            self.emit(plain(Opcode::INSERT_SUBREG, [result], srcs));
            return result;
        }
        let dwords = if want.dwords == 4 && self.random.percent(40) { 2 } else { 1 };
        let mut parts = Vec::new();
        for _ in 0..want.dwords / dwords {
            let is_mixed = want.file == RegFile::Vgpr && self.random.percent(15);
            let file = if is_mixed { RegFile::Sgpr } else { want.file };
            let ty = if dwords == 1 { ValueType::I32 } else { ValueType::U64 };
            parts.push(self.value(Want { file, dwords, ty, ..want }));
        }
        self.sequence(want.file, &parts)
    }

    /// A `REG_SEQUENCE` of parts of one size, lowest first, which it may list in another order.
    pub fn sequence(&mut self, file: RegFile, parts: &[Reg]) -> Reg {
        let dwords = parts[0].dwords;
        let mut pairs: Vec<_> = (0..)
            .zip(parts)
            .map(|(index, &part)| [part.into(), Operand::SubReg { first: index * dwords, dwords }])
            .collect();
        if self.random.percent(20) {
            pairs.reverse();
        }
        let result = self.register(file, dwords * parts.len() as u8, ValueType::U64);
        self.emit(plain(Opcode::REG_SEQUENCE, [result], pairs.into_iter().flatten()));
        result
    }

    /// An `IMPLICIT_DEF`. It stays out of scope, because two reads of one need not agree.
    pub fn undefined(&mut self, want: Want) -> Reg {
        let result = self.register(want.file, want.dwords, want.ty);
        self.emit(wavefold_isa::Inst::new(Opcode::IMPLICIT_DEF, Form::Only, [result.into()], []));
        self.scope.pop();
        result
    }
}
