//! The encodings of the vector ALU.

use crate::Dpp;

/// The encoding of an opcode that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// The opcode is not in VOP1, VOP2, VOPC or VOP3, and has only this encoding.
    Only,
    /// VOP1, VOP2 or VOPC.
    E32,
    /// VOP3.
    E64,
    /// Sub-dword addressing.
    Sdwa,
    /// A source comes from another lane.
    Dpp(Dpp),
}
