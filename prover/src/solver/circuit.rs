//! Gates, each made once and with constants propagated, and the SAT solver that gets their clauses.

use std::ops::Not;

use rustc_hash::FxHashMap;

use super::Budget;

/// A conflict counts once more for each so many gates that the solver has.
const GATES_PER_WEIGHT: i32 = 20_000;

/// The output of a gate, or its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Wire(u32);

impl Wire {
    pub const CLEAR: Wire = Wire(0);
    pub const SET: Wire = Wire(1);

    pub fn constant(is_set: bool) -> Wire {
        Wire(is_set.into())
    }

    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negates: bool) -> Wire {
        Wire(self.0 ^ u32::from(negates))
    }

    fn positive(self) -> Wire {
        Wire(self.0 & !1)
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Clear,
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    Parity([Wire; 3]),
    Majority([Wire; 3]),
    Select([Wire; 3]),
}

impl Gate {
    fn inputs(&self) -> &[Wire] {
        match self {
            Gate::Clear | Gate::Input => &[],
            Gate::And(inputs) | Gate::Xor(inputs) => inputs,
            Gate::Parity(inputs) | Gate::Majority(inputs) | Gate::Select(inputs) => inputs,
        }
    }
}

/// Counts conflicts by the clauses that are learnt from them.
struct Conflicts(u64);

impl cadical::Callbacks for Conflicts {
    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.0 += 1;
    }
}

pub(super) struct Circuit {
    gates: Vec<Gate>,
    by_inputs: FxHashMap<Gate, Wire>,
    /// The solver's variable for each gate on which a requirement depends.
    variables: Vec<Option<i32>>,
    variable_count: i32,
    /// Requirements that the solver has not yet been given.
    required: Vec<Vec<Wire>>,
    solver: Option<cadical::Solver<Conflicts>>,
}

impl Circuit {
    pub fn new() -> Circuit {
        Circuit {
            gates: vec![Gate::Clear],
            by_inputs: FxHashMap::default(),
            variables: Vec::new(),
            variable_count: 0,
            required: Vec::new(),
            solver: None,
        }
    }

    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.by_inputs.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::SET, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == Wire::CLEAR || a == !b => Wire::CLEAR,
            (a, b) => self.gate(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let positive = match (a.min(b).positive(), a.max(b).positive()) {
            (Wire::CLEAR, b) => b,
            (a, b) if a == b => Wire::CLEAR,
            (a, b) => self.gate(Gate::Xor([a, b])),
        };
        positive.negated_if(a.is_negated() != b.is_negated())
    }

    /// Whether an odd number of them is set.
    pub fn parity(&mut self, mut inputs: [Wire; 3]) -> Wire {
        inputs.sort_unstable();
        let positive = match inputs.map(Wire::positive) {
            [Wire::CLEAR, b, c] => self.xor(b, c),
            [a, b, other] | [other, a, b] if a == b => other,
            distinct => self.gate(Gate::Parity(distinct)),
        };
        positive.negated_if(inputs.iter().filter(|input| input.is_negated()).count() % 2 == 1)
    }

    pub fn majority(&mut self, mut inputs: [Wire; 3]) -> Wire {
        inputs.sort_unstable();
        match inputs {
            [Wire::CLEAR, b, c] => self.and(b, c),
            [Wire::SET, b, c] => self.or(b, c),
            [a, b, _] | [_, a, b] if a == b => a,
            [a, b, other] | [other, a, b] if a == !b => other,
            [first, ..] if first.is_negated() => !self.gate(Gate::Majority(inputs.map(Wire::not))),
            _ => self.gate(Gate::Majority(inputs)),
        }
    }

    pub fn select(&mut self, condition: Wire, a: Wire, b: Wire) -> Wire {
        match (condition, a, b) {
            _ if condition.is_negated() => self.select(!condition, b, a),
            _ if condition == Wire::CLEAR || a == b => b,
            _ if a == Wire::SET || a == condition => self.or(condition, b),
            _ if a == Wire::CLEAR || a == !condition => self.and(!condition, b),
            _ if b == Wire::SET || b == !condition => self.or(!condition, a),
            _ if b == Wire::CLEAR || b == condition => self.and(condition, a),
            _ if a == !b => self.xor(condition, b),
            _ if a.is_negated() => !self.gate(Gate::Select([condition, !a, !b])),
            _ => self.gate(Gate::Select([condition, a, b])),
        }
    }

    /// Requires one of these to be set.
    pub fn require_any(&mut self, wires: &[Wire]) {
        if !wires.contains(&Wire::SET) {
            self.required.push(wires.iter().copied().filter(|&wire| wire != Wire::CLEAR).collect());
        }
    }

    /// Whether the requirements can be met, unless the budget runs out.
    pub fn solve(&mut self, budget: &mut Budget) -> Option<bool> {
        if self.required.iter().any(Vec::is_empty) {
            return Some(false);
        }
        if budget.conflicts == 0 {
            return None;
        }
        // On circuits of this size, simplifying the clauses takes longer than it saves.
        let mut solver =
            self.solver.take().or_else(|| cadical::Solver::with_config("plain").ok())?;
        self.add_clauses(&mut solver);
        solver.set_callbacks(Some(Conflicts(0)));
        let weight = 1 + (self.variable_count / GATES_PER_WEIGHT) as u64;
        solver
            .set_limit("conflicts", (budget.conflicts / weight).try_into().unwrap_or(i32::MAX))
            .ok()?;
        let answer = solver.solve();
        // A call without conflicts counts as one, so that there is an end to calls too.
        let used = solver.get_callbacks().map_or(0, |conflicts| conflicts.0) * weight + 1;
        budget.conflicts = answer.map_or(0, |_| budget.conflicts.saturating_sub(used));
        self.solver = Some(solver);
        answer
    }

    /// An input's value in the assignment that was just found, if any requirement depends on it.
    pub fn value(&self, wire: Wire) -> Option<bool> {
        let is_set = match self.gates[wire.gate()] {
            Gate::Clear => false,
            _ => self.solver.as_ref()?.value((*self.variables.get(wire.gate())?)?) == Some(true),
        };
        Some(is_set != wire.is_negated())
    }

    /// Gives the solver the new requirements, and the gates that they depend on.
    fn add_clauses(&mut self, solver: &mut cadical::Solver<Conflicts>) {
        let required = std::mem::take(&mut self.required);
        self.variables.resize(self.gates.len(), None);
        let mut is_needed = vec![false; self.gates.len()];
        required.iter().flatten().for_each(|wire| is_needed[wire.gate()] = true);
        for at in (0..self.gates.len()).rev() {
            is_needed[at] &= self.variables[at].is_none();
            if is_needed[at] {
                self.gates[at].inputs().iter().for_each(|input| is_needed[input.gate()] = true);
            }
        }
        let needed: Vec<usize> = (0..self.gates.len()).filter(|&at| is_needed[at]).collect();
        for &at in &needed {
            self.variable_count += 1;
            self.variables[at] = Some(self.variable_count);
        }
        solver.reserve(self.variable_count);
        let mut add = |clause: &[Wire]| {
            let literal = |wire: &Wire| {
                self.variables[wire.gate()].map(|id| if wire.is_negated() { -id } else { id })
            };
            solver.add_clause(clause.iter().map(|wire| literal(wire).expect("it was numbered")));
        };
        for at in needed {
            define(self.gates[at], Wire(2 * at as u32), &mut add);
        }
        required.iter().for_each(|clause| add(clause));
    }
}

/// The clauses that tie a gate's output to its inputs.
fn define(gate: Gate, output: Wire, add: &mut impl FnMut(&[Wire])) {
    if let Gate::And([a, b]) = gate {
        add(&[!output, a]);
        add(&[!output, b]);
        return add(&[output, !a, !b]);
    }
    for flips in [false, true] {
        let (out, flip) = (output.negated_if(flips), |wire: Wire| wire.negated_if(flips));
        match gate {
            Gate::Clear | Gate::Input | Gate::And(_) => {}
            Gate::Xor([a, b]) => {
                add(&[!out, flip(a), b]);
                add(&[!out, !flip(a), !b]);
            }
            Gate::Parity([a, b, c]) => {
                for (x, y) in [(false, false), (false, true), (true, false), (true, true)] {
                    add(&[!out, flip(a).negated_if(x != y), b.negated_if(x), c.negated_if(y)]);
                }
            }
            Gate::Majority([a, b, c]) => {
                for (x, y) in [(a, b), (a, c), (b, c)] {
                    add(&[!out, flip(x), flip(y)]);
                }
            }
            Gate::Select([condition, a, b]) => {
                add(&[!out, !condition, flip(a)]);
                add(&[!out, condition, flip(b)]);
                add(&[!out, flip(a), flip(b)]);
            }
        }
    }
}
