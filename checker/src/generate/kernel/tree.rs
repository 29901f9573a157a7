//! A kernel as a tree of statements, any of which can be left out.

use super::operations::{Operation, Type};

/// Numbers a statement, and the value that it defines.
pub(crate) type Id = u32;

/// The prologue defines a uniform and a divergent value of each type. They take the first numbers.
pub(super) const FIRST_STATEMENT: Id = 2 * Type::ALL.len() as Id;

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: Id,
    pub ty: Type,
    /// Whether it was meant to differ between lanes. This only steers the choice of operands.
    pub is_divergent: bool,
}

impl Value {
    /// The value of the prologue that is of this kind.
    pub fn initial(ty: Type, is_divergent: bool) -> Value {
        Value { id: 2 * ty as Id + Id::from(is_divergent), ty, is_divergent }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    Constant(&'static str),
}

pub(super) struct Phi {
    pub result: Value,
    /// From the two arms of an `if`, or from before a loop and from its end.
    pub incoming: [Operand; 2],
}

pub(super) struct Statement {
    pub id: Id,
    pub kind: Kind,
}

pub(super) enum Kind {
    Compute {
        operation: &'static Operation,
        name: &'static str,
        operands: Vec<Operand>,
    },
    Store(Value),
    If {
        condition: Value,
        arms: [Vec<Statement>; 2],
        phis: Vec<Phi>,
    },
    /// One to four trips, as the low bits of `trips` say. `exit` may end it between its halves.
    Loop {
        trips: Value,
        phis: Vec<Phi>,
        halves: [Vec<Statement>; 2],
        exit: Option<Value>,
    },
}
