//! Seeing the bytes that pass between a run and its memory.

use std::cell::RefCell;

use wavefold_emulator::{Access, Memory, Observer, Site, WaveView};

use crate::memory::TrialMemory;

/// Stands between a run and its memory.
pub(crate) trait Tap {
    /// Called with the bytes that a lane has read, which it may change, or is about to write.
    fn pass(&mut self, access: &Access, lane: usize, is_write: bool, bytes: &mut [u8]);
}

/// A run's memory, which its monitor shares.
pub(super) struct Tapped<'a, 'm, 't> {
    pub memory: &'a RefCell<TrialMemory<'m>>,
    pub tap: Option<&'t mut dyn Tap>,
}

impl Memory for Tapped<'_, '_, '_> {
    fn read(&mut self, access: &Access<'_>, lane: usize, bytes: &mut [u8]) {
        self.memory.borrow_mut().read(access, lane, bytes);
        if let Some(tap) = &mut self.tap {
            tap.pass(access, lane, false, bytes);
        }
    }

    fn write(&mut self, access: &Access<'_>, lane: usize, bytes: &[u8]) {
        if let Some(tap) = &mut self.tap {
            tap.pass(access, lane, true, &mut smallvec::SmallVec::<[u8; 64]>::from_slice(bytes));
        }
        self.memory.borrow_mut().write(access, lane, bytes);
    }
}

/// One of the two roles of a watcher that is both an observer and a tap.
pub(super) struct Borrowing<'a, 'w, T>(pub &'a RefCell<&'w mut T>);

impl<T: Tap> Tap for Borrowing<'_, '_, T> {
    fn pass(&mut self, access: &Access, lane: usize, is_write: bool, bytes: &mut [u8]) {
        self.0.borrow_mut().pass(access, lane, is_write, bytes);
    }
}

impl<T: Observer> Observer for Borrowing<'_, '_, T> {
    fn before(&mut self, site: Site, wave: &WaveView<'_>) {
        self.0.borrow_mut().before(site, wave);
    }

    fn access(&mut self, access: &Access<'_>) {
        self.0.borrow_mut().access(access);
    }

    fn after(&mut self, site: Site, wave: &WaveView<'_>) {
        self.0.borrow_mut().after(site, wave);
    }
}
