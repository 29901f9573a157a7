//! Drawing a kernel's statements.

use super::operations::{OPERATIONS, Type};
use super::tree::{FIRST_STATEMENT, Id, Kind, Operand, Phi, Statement, Value};
use crate::random::Random;

/// Booleans across blocks are what the passes after instruction selection have most to do with.
const PHI_TYPES: [Type; 7] =
    [Type::I1, Type::I1, Type::I1, Type::I32, Type::I32, Type::I64, Type::Float];

const DEEPEST_NESTING: usize = 2;

pub(super) fn statements(seed: u64) -> Vec<Statement> {
    let mut random = Random::of(seed, 0);
    let initial =
        Type::ALL.into_iter().flat_map(|ty| [false, true].map(|it| Value::initial(ty, it)));
    let (uniform_percent, count) = (random.pick(&[20, 60, 90]), random.pick(&[3, 5, 8]));
    let scope = initial.map(|value| (value, true)).collect();
    let mut drawer = Drawer { random, scope, next: FIRST_STATEMENT, uniform_percent };
    let mut statements = drawer.region(count, 0);
    drawer.close_scope(0, &mut statements);
    statements
}

struct Drawer {
    random: Random,
    /// The values that dominate the next statement, and whether each has been read.
    scope: Vec<(Value, bool)>,
    next: Id,
    /// How many statements in a hundred read only uniform values.
    uniform_percent: usize,
}

impl Drawer {
    fn region(&mut self, count: usize, nesting: usize) -> Vec<Statement> {
        let statement = |_| {
            let (id, is_divergent) = (self.id(), !self.random.percent(self.uniform_percent));
            let kind = match self.random.below(10) {
                0 if nesting < DEEPEST_NESTING => self.branch(is_divergent, nesting + 1),
                1 if nesting < DEEPEST_NESTING => self.repeat(is_divergent, nesting + 1),
                _ => self.compute(id, is_divergent),
            };
            Statement { id, kind }
        };
        (0..count).map(statement).collect()
    }

    fn inner_region(&mut self, nesting: usize) -> Vec<Statement> {
        let count = self.random.below(5);
        self.region(count, nesting)
    }

    fn compute(&mut self, id: Id, may_diverge: bool) -> Kind {
        let operation = &OPERATIONS[self.random.below(OPERATIONS.len())];
        let operands: Vec<_> =
            operation.operands.iter().map(|&ty| self.operand(ty, may_diverge)).collect();
        let is_divergent =
            operands.iter().any(|it| matches!(it, Operand::Value(value) if value.is_divergent));
        self.scope.push((Value { id, ty: operation.result, is_divergent }, false));
        Kind::Compute { operation, name: self.random.pick(operation.names), operands }
    }

    fn branch(&mut self, may_diverge: bool, nesting: usize) -> Kind {
        let condition = self.value(Type::I1, may_diverge);
        let results = self.phi_results(condition.is_divergent);
        let [(first, from_first), (second, from_second)] = [(); 2].map(|()| {
            let (outer, mut arm) = (self.scope.len(), self.inner_region(nesting));
            let incoming = self.incoming(&results);
            self.close_scope(outer, &mut arm);
            (arm, incoming)
        });
        self.scope.extend(results.iter().map(|&result| (result, false)));
        Kind::If { condition, arms: [first, second], phis: phis(results, from_first, from_second) }
    }

    fn repeat(&mut self, may_diverge: bool, nesting: usize) -> Kind {
        let (trips, results) = (self.value(Type::I32, may_diverge), self.phi_results(false));
        let starts = self.incoming(&results);
        self.scope.extend(results.iter().map(|&result| (result, false)));
        let first = self.inner_region(nesting);
        let exit = self.random.percent(35).then(|| self.value(Type::I1, may_diverge));
        let (outer, mut second) = (self.scope.len(), self.inner_region(nesting));
        let carried = self.incoming(&results);
        if exit.is_some() {
            self.close_scope(outer, &mut second);
        }
        Kind::Loop { trips, phis: phis(results, starts, carried), halves: [first, second], exit }
    }

    fn phi_results(&mut self, joins_lanes: bool) -> Vec<Value> {
        let count = 1 + self.random.below(3);
        let result = |_| Value {
            id: self.id(),
            ty: self.random.pick(&PHI_TYPES),
            is_divergent: joins_lanes || self.random.percent(50),
        };
        (0..count).map(result).collect()
    }

    fn incoming(&mut self, results: &[Value]) -> Vec<Operand> {
        results.iter().map(|result| self.operand(result.ty, result.is_divergent)).collect()
    }

    /// Ends the scope of the values from position `outer` on, and stores those that nothing has read.
    fn close_scope(&mut self, outer: usize, statements: &mut Vec<Statement>) {
        for (value, _) in self.scope.split_off(outer).into_iter().filter(|(_, is_read)| !is_read) {
            statements.push(Statement { id: self.id(), kind: Kind::Store(value) });
        }
    }

    fn operand(&mut self, ty: Type, may_diverge: bool) -> Operand {
        match self.random.percent(15) {
            true => Operand::Constant(self.random.pick(ty.constants())),
            false => Operand::Value(self.value(ty, may_diverge)),
        }
    }

    /// A value in scope, most often a recent one.
    fn value(&mut self, ty: Type, may_diverge: bool) -> Value {
        let mut fitting: Vec<_> = (self.scope.iter_mut())
            .filter(|(value, _)| value.ty == ty && (may_diverge || !value.is_divergent))
            .collect();
        let position = self.random.below(fitting.len()).max(self.random.below(fitting.len()));
        fitting[position].1 = true;
        fitting[position].0
    }

    fn id(&mut self) -> Id {
        self.next += 1;
        self.next - 1
    }
}

fn phis(results: Vec<Value>, first: Vec<Operand>, second: Vec<Operand>) -> Vec<Phi> {
    let incoming = first.into_iter().zip(second).map(Into::into);
    results.into_iter().zip(incoming).map(|(result, incoming)| Phi { result, incoming }).collect()
}
