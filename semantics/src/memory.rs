//! What a [`Transfer`](crate::Transfer) computes besides reaching memory: buffers' addresses, ranges
//! and formats, the arithmetic of atomics, and transposing reads.

pub mod atomic;
mod descriptor;
mod format;
mod transpose;

pub use descriptor::{BufferAccess, Descriptor};
pub use format::BufferFormat;
pub use transpose::transposed;

/// Where M0 ends LDS on a target that limits it so, unless that is beyond any LDS.
#[inline(always)]
pub fn lds_limit(m0: u32) -> Option<u32> {
    (m0 & 0x1_0000 == 0).then_some(m0 & 0xffff)
}
