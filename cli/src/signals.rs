//! SIGINT, SIGTERM and SIGHUP.
//!
//! A signal ends the process at once, unless a file is being written, or the command has asked for
//! a [`stop_flag`] so that it can report what it has found so far.
#![allow(unsafe_code, reason = "the standard library cannot catch a signal")]

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};

/// The first signal, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
static STOP: AtomicBool = AtomicBool::new(false);
static COMMAND_WATCHES_STOP: AtomicBool = AtomicBool::new(false);
/// How many [`Postponed`] are alive.
static POSTPONEMENTS: AtomicUsize = AtomicUsize::new(0);
static END_IS_DUE: AtomicBool = AtomicBool::new(false);

/// A flag that a signal sets. The caller has some seconds to finish; a second signal cuts them short.
pub fn stop_flag() -> &'static AtomicBool {
    COMMAND_WATCHES_STOP.store(true, SeqCst);
    &STOP
}

/// Ends the process by the signal that came, if one did. A report that was cut short must not be
/// taken for a success.
pub fn end_if_stopped() {
    match RECEIVED.load(SeqCst) {
        0 => {}
        signal => platform::die_by(signal),
    }
}

/// While this is alive, no signal ends the process.
pub struct Postponed(());

impl Postponed {
    pub fn new() -> Postponed {
        if POSTPONEMENTS.fetch_add(1, SeqCst) == 0 && END_IS_DUE.load(SeqCst) {
            end_if_stopped();
        }
        Postponed(())
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        if POSTPONEMENTS.fetch_sub(1, SeqCst) == 1 && END_IS_DUE.load(SeqCst) {
            end_if_stopped();
        }
    }
}

pub use platform::install;

#[cfg(unix)]
mod platform {
    use libc::{SIG_DFL, SIG_IGN, SIGALRM, SIGHUP, SIGINT, SIGTERM, c_int, sighandler_t};

    use super::{
        COMMAND_WATCHES_STOP, END_IS_DUE, POSTPONEMENTS, RECEIVED, STOP, SeqCst, end_if_stopped,
    };

    /// Container runtimes and CI runners send SIGKILL about ten seconds after SIGTERM.
    const SECONDS_TO_FINISH: u32 = 8;

    /// Catches the signals from now on.
    pub fn install() {
        let handler = on_signal as extern "C" fn(c_int) as sighandler_t;
        for signal in [SIGINT, SIGTERM, SIGALRM] {
            set_handler(signal, handler);
        }
        // nohup relies on the signal staying ignored.
        if set_handler(SIGHUP, SIG_IGN) != SIG_IGN {
            set_handler(SIGHUP, handler);
        }
    }

    extern "C" fn on_signal(signal: c_int) {
        let is_first = RECEIVED.compare_exchange(0, signal, SeqCst, SeqCst).is_ok();
        STOP.store(true, SeqCst);
        if COMMAND_WATCHES_STOP.load(SeqCst) && signal != SIGALRM {
            // SAFETY: `alarm` has no preconditions, and may be called in a signal handler.
            let seconds_left = unsafe { libc::alarm(SECONDS_TO_FINISH) };
            // `timeout` sends its signal twice in a row, which is not a user who insists.
            if is_first || seconds_left == SECONDS_TO_FINISH || seconds_left == 0 {
                return;
            }
        }
        END_IS_DUE.store(true, SeqCst);
        if POSTPONEMENTS.load(SeqCst) == 0 {
            end_if_stopped();
        }
    }

    /// Returns the handler before.
    fn set_handler(signal: c_int, handler: sighandler_t) -> sighandler_t {
        // SAFETY: all zeros is a valid `sigaction`, and both pointers are to locals. The only
        // handler, `on_signal`, uses atomics and functions that POSIX allows in one.
        unsafe {
            let (mut new, mut old): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            new.sa_sigaction = handler;
            new.sa_flags = libc::SA_RESTART | libc::SA_NODEFER;
            libc::sigaction(signal, &new, &mut old);
            old.sa_sigaction
        }
    }

    /// A shell leaves a loop on Ctrl-C only if the command died by the signal.
    pub fn die_by(signal: c_int) -> ! {
        set_handler(signal, SIG_DFL);
        // SAFETY: neither has preconditions. The first process of a container outlives `raise`.
        unsafe {
            libc::raise(signal);
            libc::_exit(128 + signal)
        }
    }
}

#[cfg(not(unix))]
mod platform {
    /// Ctrl-C keeps its default meaning.
    pub fn install() {}

    pub fn die_by(signal: i32) -> ! {
        std::process::exit(128 + signal)
    }
}
