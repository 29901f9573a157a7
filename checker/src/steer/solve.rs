//! Carries a wanted value back through a trace to an input.

use wavefold_isa::{Opcode, SourceModifiers, ValueType};
use wavefold_program::AddressSpace;

use super::invert::Equation;
use super::{Steering, Step, steps};
use crate::code::Code;
use crate::input::Input;
use crate::number::{ones, sign_extend};
use crate::random::Random;
use crate::trace::{Event, Node, Origin, Trace};

/// The instructions that one goal may be carried through, dead ends included.
const STEPS: u32 = 48;

pub(super) struct Solver<'a> {
    steering: &'a Steering<'a>,
    trace: &'a Trace,
    code: &'a Code<'a>,
    pub child: Input,
    /// Whether an input that all lanes share may be changed for the sake of one.
    pub may_set_scalars: bool,
    steps_left: u32,
}

/// The bits of a register that a source reads, and what is done to them.
struct Field {
    shift: u32,
    width: u32,
    modifiers: SourceModifiers,
}

impl<'a> Solver<'a> {
    pub fn new(steering: &'a Steering<'a>) -> Solver<'a> {
        let code = &steering.pair.code[steering.which];
        let child = steering.parent.clone();
        Solver {
            steering,
            trace: steering.trace,
            code,
            child,
            may_set_scalars: false,
            steps_left: 0,
        }
    }

    pub fn refuel(&mut self) {
        self.steps_left = STEPS;
    }

    fn field(&self, event: &Event, index: usize) -> Field {
        let (arg, ty) = (&self.code.inst(event.site).srcs[index], event.sources[index].ty);
        let (shift, width) = match arg.select.bits() {
            (0, 32) if ty.width() == 16 && arg.modifiers.contains(SourceModifiers::OP_SEL) => {
                (16, 16)
            }
            (0, 32) if ty == ValueType::Field => (0, 64),
            (0, 32) => (0, ty.width()),
            part => part,
        };
        Field {
            shift,
            width,
            modifiers: if ty.is_packed() { SourceModifiers::empty() } else { arg.modifiers },
        }
    }

    /// A source as the operation sees it.
    pub fn read(&self, event: &Event, index: usize, lane: usize) -> u64 {
        let Field { shift, width, modifiers } = self.field(event, index);
        let mut bits = self.trace.bits(event.sources[index], lane) >> shift & ones(width);
        let sign = 1 << (width - 1);
        if modifiers.contains(SourceModifiers::ABS) {
            bits &= !sign;
        }
        if modifiers.contains(SourceModifiers::NEG) {
            bits ^= sign;
        }
        if modifiers.contains(SourceModifiers::SEXT) {
            sign_extend(bits, width) as u64
        } else {
            bits
        }
    }

    /// Each of these returns whether an input was set.
    pub fn set_source(
        &mut self,
        random: &mut Random,
        event: &Event,
        index: usize,
        lane: usize,
        wanted: u64,
    ) -> bool {
        let Field { shift, width, modifiers } = self.field(event, index);
        let source = event.sources[index];
        let wanted = wanted ^ u64::from(modifiers.contains(SourceModifiers::NEG)) << (width - 1);
        let held = self.trace.bits(source, lane);
        let wanted = held & !(ones(width) << shift) | (wanted & ones(width)) << shift;
        let [low, high] = [0, 1].map(|dword| self.trace.origin(source, dword, lane));
        if let (Some(first), Some(second)) =
            (self.trace.event(low.node), self.trace.event(high.node))
            && source.is_wide
            && std::ptr::eq(first, second)
        {
            return self.set_result(random, first, low.lane, wanted);
        }
        let wants_high = source.is_wide && (wanted ^ held) >> 32 != 0;
        let set_high = wants_high && self.set(random, high, (wanted >> 32) as u32);
        self.set(random, low, wanted as u32) || set_high
    }

    pub fn set_result(
        &mut self,
        random: &mut Random,
        event: &Event,
        lane: usize,
        wanted: u64,
    ) -> bool {
        let inst = self.code.inst(event.site);
        let (Some(result), Some(left)) = (event.result, self.steps_left.checked_sub(1)) else {
            return false;
        };
        if result.ty == ValueType::LaneMask || inst.opcode.info().memory.is_some() {
            return false;
        }
        self.steps_left = left;
        let count = event.sources.len().min(3);
        let sources =
            std::array::from_fn(
                |index| if index < count { self.read(event, index, lane) } else { 0 },
            );
        let equation = Equation {
            sources,
            result: self.trace.bits(result, lane),
            wanted,
            result_type: result.ty,
        };
        if let Some((index, step, amount)) = self.xorshift(event, lane) {
            return self.set_source(
                random,
                event,
                index,
                lane,
                equation.solve_xorshift(index, step, amount),
            );
        }
        let (steps, first) = (steps(inst.opcode), random.below(count));
        (0..count).map(|nth| (first + nth) % count).any(|index| {
            let ty = event.sources[index].ty;
            let step = steps[index]
                .filter(|_| ty != ValueType::LaneMask && inst.srcs[index].reg().is_some());
            let solved = step.and_then(|step| equation.solve(index, ty, step));
            solved.is_some_and(|solved| self.set_source(random, event, index, lane, solved))
        })
    }

    /// If the event is `x ^ shift(x)`: the position of `x`, the shift and its amount.
    fn xorshift(&self, event: &Event, lane: usize) -> Option<(usize, Step, u32)> {
        let opcode = self.code.inst(event.site).opcode;
        if !matches!(opcode, Opcode::V_XOR_B32 | Opcode::S_XOR_B32 | Opcode::S_XOR_B64) {
            return None;
        }
        (0..2).find_map(|index| {
            let [plain, other] =
                [index, 1 - index].map(|it| self.trace.origin(event.sources[it], 0, lane));
            let shift = self.trace.event(other.node)?;
            let steps = shift.sources.iter().zip(steps(self.code.inst(shift.site).opcode));
            let mut of_plain =
                steps.filter(|(source, _)| self.trace.origin(**source, 0, other.lane) == plain);
            let step @ (Step::ShiftLeft(by) | Step::ShiftRight(by)) =
                of_plain.find_map(|(_, step)| step)?
            else {
                return None;
            };
            Some((index, step, self.read(shift, by, other.lane) as u32 % shift.result?.ty.width()))
        })
    }

    fn set(&mut self, random: &mut Random, Origin { node, lane }: Origin, wanted: u32) -> bool {
        match node {
            Node::Input(dword) if self.steering.pair.interface.is_per_lane(dword) => {
                self.child.dwords[dword][lane] = wanted;
                true
            }
            Node::Input(dword) if self.may_set_scalars => {
                self.child.dwords[dword] = [wanted; 64];
                true
            }
            Node::Computed { dword: dword @ 0..=1, .. } => {
                let Some((event, result)) =
                    self.trace.event(node).and_then(|it| Some((it, it.result?)))
                else {
                    return false;
                };
                let kept = self.trace.bits(result, lane) & !(ones(32) << (32 * dword));
                self.set_result(random, event, lane, kept | u64::from(wanted) << (32 * dword))
            }
            Node::Loaded { load, dword, .. } => self.plant(load as usize, dword, lane, wanted),
            _ => false,
        }
    }

    fn plant(&mut self, load: usize, dword: u8, lane: usize, wanted: u32) -> bool {
        let load = &self.trace.loads[load];
        let is_input =
            load.space == AddressSpace::Global || !self.steering.pair.interface.is_kernel();
        if !is_input || load.is_scalar && !self.may_set_scalars {
            return false;
        }
        let (word, shift) = (load.words[lane].plus(dword.into()), 8 * u32::from(load.skips[lane]));
        let mask = (ones(8 * load.bytes.min(4)) as u32) << shift;
        let held =
            self.child.memory.words.entry(word).or_insert_with(|| self.steering.initial.word(word));
        *held = *held & !mask | wanted << shift & mask;
        true
    }
}
