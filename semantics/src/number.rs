//! Arithmetic on the host's own numbers, with no knowledge of instructions.
//!
//! What runs often is free of branches and calls, so that a loop over lanes vectorizes. Nothing
//! here depends on the host's maths library, on its NaN payloads, or on its `min` and `max`.

pub(crate) mod approximate;
pub(crate) mod arithmetic;
pub(crate) mod convert;
pub(crate) mod division;
mod exact;
mod formats;
pub mod fp8;
mod layout;
pub(crate) mod sub_byte;

pub use formats::{Bf16, F16, Float};
pub use layout::FloatFormat;

/// Two halves as a dword.
#[inline(always)]
pub(crate) fn pack(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// `x` with its `index`th field of `width` bits replaced.
#[inline(always)]
pub(crate) fn with_element(x: u32, index: u32, width: u32, value: u32) -> u32 {
    x & !(!(!0 << width) << (index * width)) | value << (index * width)
}
