//! Where a wave waits for memory.
//!
//! Machine code says so with `s_waitcnt`. MIR from before LLVM inserts those waits where a loaded
//! value is first read, and at fences.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_isa::{Arg, Counter, Inst, Opcode, Operand, Reg, Target, Waitcnt};

use crate::issue::{Class, Issue};

/// How many operations of each kind may still be in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait {
    /// `vmcnt`.
    pub vector_memory: u8,
    /// `lgkmcnt`: LDS and scalar memory.
    pub other_memory: u8,
}

impl Wait {
    pub const NONE: Wait = Wait { vector_memory: u8::MAX, other_memory: u8::MAX };
    pub const ALL: Wait = Wait { vector_memory: 0, other_memory: 0 };

    /// The wait that an instruction asks for.
    pub fn stated(inst: &Inst, target: Target) -> Wait {
        let opcode = inst.opcode.info().stands_for.unwrap_or(inst.opcode);
        match (opcode, inst.srcs.first().map(|arg| arg.operand)) {
            (Opcode::ATOMIC_FENCE, _) => Wait::ALL,
            (Opcode::S_WAITCNT, Some(Operand::Number(bits))) => {
                let wait = Waitcnt::decode(bits as u16, target);
                let count = |counter| wait.count(counter).unwrap_or(u8::MAX);
                Wait { vector_memory: count(Counter::Vm), other_memory: count(Counter::Lgkm) }
            }
            _ => Wait::NONE,
        }
    }

    /// Both waits.
    pub fn and(self, other: Wait) -> Wait {
        Wait {
            vector_memory: self.vector_memory.min(other.vector_memory),
            other_memory: self.other_memory.min(other.other_memory),
        }
    }
}

/// The registers that an instruction reads and writes, numbered densely.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flow {
    reads: SmallVec<[u32; 4]>,
    writes: SmallVec<[u32; 2]>,
    /// A copy that costs nothing hands a value on without waiting for it.
    forwards: bool,
}

/// Numbers registers: a virtual one as a whole, physical ones one by one.
#[derive(Default)]
pub(crate) struct Numbering(FxHashMap<Reg, u32>);

impl Numbering {
    pub fn flow(&mut self, inst: &Inst, issue: &Issue) -> Flow {
        let mut number = |args: &[Arg]| -> SmallVec<[u32; 4]> {
            let keys =
                args.iter().filter_map(|arg| arg.reg()).flat_map(|reg| match reg.virtual_id {
                    Some(_) => Reg { first: 0, dwords: 1, ..reg }.each_dword(),
                    None => reg.each_dword(),
                });
            keys.map(|key| {
                let next = self.0.len() as u32;
                *self.0.entry(key).or_insert(next)
            })
            .collect()
        };
        let (reads, writes) = (number(&inst.srcs), number(&inst.dsts).into_iter().collect());
        Flow { reads, writes, forwards: issue.instructions == 0 }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// For one wave, the last operation of each kind that each register depends on, counted from 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scoreboard {
    issued: [u64; 2],
    awaited: Vec<[u64; 2]>,
}

impl Scoreboard {
    pub fn new(registers: usize) -> Scoreboard {
        Scoreboard { issued: [0; 2], awaited: vec![[0; 2]; registers] }
    }

    /// Follows one instruction, and gives the wait that its sources need.
    pub fn step(&mut self, flow: &Flow, class: Class) -> Wait {
        let latest =
            |kind: usize| flow.reads.iter().map(|&reg| self.awaited[reg as usize][kind]).max();
        let needed = [0, 1].map(|kind| latest(kind).unwrap_or(0));
        let [vector_memory, other_memory] = [0, 1].map(|kind| match needed[kind] {
            0 => u8::MAX,
            needed => u8::try_from(self.issued[kind] - needed).unwrap_or(u8::MAX),
        });
        let mut result = if flow.forwards { needed } else { [0; 2] };
        let kind = match class {
            Class::VectorMemory => Some(0),
            Class::ScalarMemory | Class::Lds => Some(1),
            _ => None,
        };
        if let Some(kind) = kind {
            self.issued[kind] += 1;
            result[kind] = self.issued[kind];
        }
        flow.writes.iter().for_each(|&reg| self.awaited[reg as usize] = result);
        if flow.forwards { Wait::NONE } else { Wait { vector_memory, other_memory } }
    }
}
