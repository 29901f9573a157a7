//! Builds a kernel's arguments from text and NumPy files, and checks them against its types.
//!
//! A [`Spec`] describes one argument, and [`Prepared`] makes the memory that a list of them asks
//! for. A front that has arrays of its own needs only [`Signature`].

mod buffer;
mod dtype;
mod extent;
mod literal;
mod npy;
mod number;
mod prepared;
mod scalar;
mod signature;
mod spec;

pub use buffer::{Buffer, BufferError};
pub use dtype::{Contents, DtypeError};
pub use extent::{Extent, ExtentError, position};
pub use npy::NpyError;
pub use number::{NumberError, count};
pub use prepared::{PrepareError, Prepared};
pub use signature::{Signature, TypeError};
pub use spec::{Spec, SpecError};
