//! The terms of what the sides are given, and what every launch makes true of them.

use wavefold_semantics::{Interpreter, Primitive};

use super::Execution;
use crate::problem::{Given, Input, Quantity};
use crate::term::Term;
use crate::wave::Name;

impl Execution<'_> {
    pub(super) fn given(&mut self, given: Given, is_row: bool) -> Term {
        let (value, shift) = match given {
            Given::Constant(bits) => return self.wave().terms.constant(32, bits.into()),
            Given::Input(Input::Argument(offset), shift) => (self.argument(offset), shift),
            Given::Input(input, shift) => (self.input(input, is_row), shift),
        };
        self.wave().terms.sum(32, 0, &[(value, 1 << (shift % 32))])
    }

    fn input(&mut self, input: Input, is_row: bool) -> Term {
        let (width, varies) = match input {
            Input::Register(_) => (32, is_row),
            Input::ItemId(_) => (10, true),
            Input::GroupSize(_) => (11, false),
            Input::Scc => (1, false),
            Input::Argument(_) | Input::GroupId(_) | Input::GroupCount(_) => (32, false),
        };
        let variable = self.wave().variable(Name::Input(input), &[], width, varies);
        let value = self.wave().terms.resize(variable, 32);
        if let Some(fact) = self.fact_about(input, value) {
            self.wave().assume(variable, fact);
        }
        value
    }

    fn fact_about(&mut self, input: Input, value: Term) -> Option<Term> {
        let (least, end) = match input {
            Input::ItemId(axis) => (0, self.input(Input::GroupSize(axis), false)),
            Input::GroupId(axis) => (0, self.input(Input::GroupCount(axis), false)),
            Input::GroupSize(axis) => {
                let sizes =
                    self.shared.machine.launch.as_ref()?.group_sizes[usize::from(axis)].clone();
                (*sizes.start(), self.wave().terms.constant(32, u64::from(*sizes.end()) + 1))
            }
            _ => return None,
        };
        let terms = &mut self.wave().terms;
        let least = terms.constant(32, least.into());
        let (is_below, is_within) = (terms.less(value, least), terms.less(value, end));
        let is_above = terms.not(is_below);
        Some(terms.and(is_above, is_within))
    }

    fn argument(&mut self, offset: u32) -> Term {
        let first = self.shared.machine.launch.as_ref().map_or(0, |launch| launch.arguments.start);
        let known = self.launch_dword(first + u64::from(offset));
        known.unwrap_or_else(|| self.input(Input::Argument(offset), false))
    }

    /// The dword at an address, if the launch has put it there for good.
    pub(super) fn launch_dword(&mut self, address: u64) -> Option<Term> {
        let launch = self.shared.machine.launch.as_ref().filter(|_| address.is_multiple_of(4))?;
        let fields = launch
            .fields
            .iter()
            .filter(|(bytes, _)| bytes.start < address + 4 && address < bytes.end);
        let fields: Vec<_> = fields.cloned().collect();
        let mut dword = match launch.arguments.contains(&address) {
            true => self.input(Input::Argument((address - launch.arguments.start) as u32), false),
            false if fields.is_empty() => return None,
            false => self.wave().terms.constant(32, 0),
        };
        for (bytes, quantity) in fields {
            let value = self.quantity(quantity);
            let terms = &mut self.wave().terms;
            let byte = |at: u64| match bytes.contains(&(address + at)) {
                true => terms.extract(value, 8 * (address + at - bytes.start).min(7) as u32, 8),
                false => terms.extract(dword, 8 * at as u32, 8),
            };
            let parts = [0, 1, 2, 3].map(byte);
            dword = terms.concatenate(&parts);
        }
        Some(dword)
    }

    /// In 64 bits.
    fn quantity(&mut self, quantity: Quantity) -> Term {
        let mut wide = |input| {
            let value = self.input(input, false);
            self.wave().terms.resize(value, 64)
        };
        match quantity {
            Quantity::GroupSize(axis) => wide(Input::GroupSize(axis)),
            Quantity::GroupCount(axis) => wide(Input::GroupCount(axis)),
            Quantity::GridSize(axis) => {
                let factors = [Input::GroupSize(axis), Input::GroupCount(axis)].map(wide);
                self.wave().terms.primitive(Primitive::Multiply, 64, &factors)
            }
        }
    }
}
