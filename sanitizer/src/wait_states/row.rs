//! One row of the tables of wait states.

use wavefold_isa::Target;

use crate::class::Class;
use crate::code::Op;
use crate::operands::{Operands, overlap};
use crate::rule::{Kind, Rule};

/// The most that any row asks for.
pub(super) const MOST_WAIT_STATES: u8 = 20;

/// The wait states that a row asks for.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Fixed(u8),
    /// At most so many, as a function of the two instructions says.
    UpTo(u8, fn(&Op<'_>, &Op<'_>, Target) -> u8),
}

impl Count {
    pub fn most(self) -> u8 {
        let (Count::Fixed(most) | Count::UpTo(most, _)) = self;
        most
    }
}

/// After an instruction of the class `first`, one of the class `second` must wait.
pub(super) struct Row {
    pub rule: Rule,
    pub first: Class,
    pub second: Class,
    pub count: Count,
    /// It holds only if these operands of the two share a register.
    link: Option<[Operands; 2]>,
    /// It holds only with an instruction of this class between the two.
    between: Class,
}

impl Row {
    pub const fn new(
        name: &'static str,
        targets: &'static [Target],
        source: &'static str,
        summary: &'static str,
    ) -> Row {
        let rule = Rule { targets, ..Rule::new(name, Kind::WaitStates, source, summary) };
        let none = Class::empty();
        Row { rule, first: none, second: none, count: Count::Fixed(0), link: None, between: none }
    }

    pub const fn needs(self, first: Class, count: Count, second: Class) -> Row {
        Row { first, count, second, ..self }
    }

    pub const fn sharing(self, first: Operands, second: Operands) -> Row {
        Row { link: Some([first, second]), ..self }
    }

    pub const fn across(self, between: Class) -> Row {
        Row { between, ..self }
    }

    pub const fn disputed(self) -> Row {
        Row { rule: Rule { is_disputed: true, ..self.rule }, ..self }
    }

    /// Whether it holds only if one of the two names as a result a register that the other names.
    pub fn needs_shared_register(&self) -> bool {
        self.link
            .is_some_and(|[_, second]| !matches!(second, Operands::Fixed(_) | Operands::ZeroFlags))
    }

    /// The wait states between two instructions that are of its classes.
    pub fn needed(&self, first: &Op<'_>, between: Class, second: &Op<'_>, target: Target) -> u8 {
        let applies = (self.between.is_empty() || self.between.intersects(between))
            && self.link.is_none_or(|[ours, theirs]| overlap(&ours.of(first), &theirs.of(second)));
        match self.count {
            _ if !applies => 0,
            Count::Fixed(count) => count,
            Count::UpTo(_, count) => count(first, second, target),
        }
    }
}
