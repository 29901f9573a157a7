//! The steps of accesses to memory.

use wavefold_isa::MemoryOp;
use wavefold_semantics::{Addressing, Operation, ScalarTransfer, Transfer};

use super::Compiler;
use crate::machine::{Action, Exit, Flow, Step};
use crate::memory::{self, Fence, Poll, lds_pair_step};
use crate::state::ScalarId;
use crate::steps::control::RunRoutine;

impl Compiler<'_> {
    pub(super) fn transfer(&mut self, transfer: Transfer, lanes: ScalarId) {
        if matches!(transfer.addressing, Addressing::Lds { .. }) {
            // A load to LDS takes so long that kernels start it while other waves still read there.
            if self.may_be_ahead && !self.observable && self.follows_a_load() {
                self.pause(Exit::GIVE_WAY);
            }
            self.may_be_ahead |= transfer.operation == MemoryOp::Load;
        }
        self.last_transfer_site = self.begun;
        let transfer = transfer.with(self);
        let run = memory::step(&transfer, self.level, self.observable);
        let step = Step { mask: lanes, detail: self.code.transfers.len() as u32, ..Step::new(run) };
        self.code.transfers.push(transfer);
        if transfer.is_poll {
            self.fence();
        }
        self.push(step);
        if transfer.is_poll {
            self.push(Step { run: Poll::plain(), ..step });
        }
    }

    /// Whether the current instruction has loaded from outside LDS.
    fn follows_a_load(&self) -> bool {
        let (site, transfer) = (self.last_transfer_site, self.code.transfers.last());
        site == self.begun
            && transfer.is_some_and(|it| !matches!(it.addressing, Addressing::Lds { .. }))
    }

    /// Emits one step for the two loads of a `ds_read2_b32`, which finds the pattern of their
    /// addresses once. Tells whether these are such loads.
    pub(super) fn lds_pair(&mut self, first: &Operation, second: &Operation) -> bool {
        let (
            Operation::Transfer { transfer: first, lanes },
            Operation::Transfer { transfer: second, .. },
        ) = (first, second)
        else {
            return false;
        };
        let result = first.result.map(|row| row.plus(1));
        let is_pair = !self.observable
            && matches!(first.addressing, Addressing::Lds { .. })
            && (first.operation, first.bytes) == (MemoryOp::Load, 4)
            && first.offset < second.offset
            && **second == Transfer { offset: second.offset, result, ..**first };
        if is_pair {
            self.transfer(**first, *lanes);
            let second = second.with(self);
            self.code.transfers.push(second);
            if let Some(step) = self.code.steps.last_mut() {
                step.run = lds_pair_step(self.level);
                step.immediate = (second.offset - first.offset) as u32;
            }
        }
        is_pair
    }

    pub(super) fn scalar_transfer(&mut self, transfer: ScalarTransfer) {
        let transfer = transfer.with(self);
        let quick = memory::scalar::quick_load(&transfer).filter(|_| !self.observable);
        self.push_with(quick.unwrap_or(Step::new(RunRoutine::plain())), move |core, step| {
            match memory::scalar::run(&transfer, core, step) {
                Ok(()) => Flow::Next,
                Err(cause) => core.fault(step, cause),
            }
        });
    }

    /// There are no caches to write back or invalidate, but the host has its own.
    pub(super) fn fence(&mut self) {
        self.push(Step::new(Fence::plain()));
    }
}
