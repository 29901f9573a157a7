//! The readers, the MIR writer and the analyses, through the public interface.

mod analysis;
mod containers;
mod damage;
mod memory_operands;
mod mir_llvm;
mod mir_module;
mod mir_reading;
mod mir_support;
mod mir_writing;
