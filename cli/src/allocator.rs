//! Running out of memory is a message and status 2, where Rust would abort.
#![allow(unsafe_code, reason = "only an allocator sees every failed allocation")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

const MESSAGE: &str = "error: out of memory; use smaller inputs, or fewer --threads\n";
const JSON: &str = "{\n  \"error\": \"out of memory\"\n}\n";

static PRINTS_JSON: AtomicBool = AtomicBool::new(false);

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

/// Makes the failure a JSON object on standard output too.
pub fn report_as_json() {
    PRINTS_JSON.store(true, Ordering::Relaxed);
}

struct Reporting;

// SAFETY: every call is handed on to `System` as it came, and its result is returned as it is.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.realloc(old, layout, size) })
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { exit() } else { memory }
}

/// The standard library's streams take locks and memory, so this goes around them.
#[cold]
fn exit() -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    while IS_EXITING.swap(true, Ordering::Relaxed) {
        std::thread::yield_now();
    }
    let json = if PRINTS_JSON.load(Ordering::Relaxed) { JSON } else { "" };
    // SAFETY: each pointer and length are those of a string.
    unsafe {
        libc::write(2, MESSAGE.as_ptr().cast(), MESSAGE.len() as _);
        libc::write(1, json.as_ptr().cast(), json.len() as _);
        libc::_exit(2)
    }
}
