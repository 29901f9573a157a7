//! AMD GPU functions and kernels, read from LLVM MIR, assembly files and code objects.

pub mod analysis;
mod assembly;
mod choose;
mod content;
mod demangle;
mod error;
mod function;
mod kernel;
pub mod limits;
pub mod mir;
mod mode;
mod object;
mod program;
mod read;

pub use assembly::{Assembled, assemble};
pub use choose::ChoiceError;
pub use demangle::SourceName;
pub use error::{ReadError, SyntaxError};
pub use function::{Block, Frame, Function, Place, Relocation, StackObject, SymbolRef};
pub use kernel::{
    Argument, ArgumentKind, EntryRegister, EntryValue, Hidden, Kernel, Resources, ScalarType,
};
pub use mode::{Denormals, Mode, Rounding};
pub use object::{disassemble, disassemble_raw};
pub use program::{AddressSpace, Global, GlobalPointer, Program, ProgramKind, Segment};
pub use read::{ReadOptions, read, read_bytes};
