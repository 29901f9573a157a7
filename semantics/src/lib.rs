//! What AMD GCN and CDNA instructions mean, over any domain of values.

mod alu;
mod definition;
mod domain;
mod meaning;
pub mod number;
mod primitive;
mod terms;
mod value;
mod word;

pub use alu::{Builtin, Formula, IntegerOperation};
pub use definition::{Controls, Definition, Env, Frequency, Outcome, Reader, Signature, Sources};
pub use domain::{Domain, Words};
pub use meaning::Meaning;
pub use primitive::{Bits, Primitive};
pub use terms::{Evaluator, Expression, Interpreter, Opaque};
pub use value::Value;
pub use word::{Kind, Word};
