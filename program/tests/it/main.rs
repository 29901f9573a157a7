//! The readers, the MIR writer and the analyses, through the public interface.

mod analysis;
mod assembler;
mod containers;
mod damage;
mod machine_code;
mod memory_operands;
mod mir_llvm;
mod mir_module;
mod mir_reading;
mod mir_refusals;
mod mir_support;
mod mir_writing;
