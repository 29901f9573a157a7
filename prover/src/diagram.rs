//! Binary decision diagrams, in which equal conditions are one value and implication is cheap.

use rustc_hash::FxHashMap;

/// Past this many nodes and remembered results, nothing that a diagram gives may be trusted.
const MOST_ENTRIES: usize = 1 << 20;

/// A Boolean function of numbered atoms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Condition(u32);

impl Condition {
    pub const NEVER: Condition = Condition(0);
    pub const ALWAYS: Condition = Condition(1);
}

/// `if atom { set } else { clear }`. Later atoms are nearer the root, as code tests them last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub atom: u32,
    pub set: Condition,
    pub clear: Condition,
}

#[derive(Default)]
pub(crate) struct Diagram {
    tests: Vec<Test>,
    by_test: FxHashMap<Test, Condition>,
    choices: FxHashMap<[Condition; 3], Condition>,
    simplified: FxHashMap<[Condition; 2], Condition>,
}

impl Diagram {
    pub fn is_exhausted(&self) -> bool {
        self.tests.len() + self.choices.len() > MOST_ENTRIES
    }

    /// `None` for a constant.
    pub fn test(&self, condition: Condition) -> Option<Test> {
        Some(self.tests[condition.0.checked_sub(2)? as usize])
    }

    pub fn atom(&mut self, atom: u32) -> Condition {
        self.node(Test { atom, set: Condition::ALWAYS, clear: Condition::NEVER })
    }

    fn node(&mut self, test: Test) -> Condition {
        if test.set == test.clear {
            return test.set;
        }
        *self.by_test.entry(test).or_insert_with(|| {
            self.tests.push(test);
            Condition(self.tests.len() as u32 + 1)
        })
    }

    /// What a condition is where an atom, which is at its root or not in it, is set and is clear.
    fn split(&self, condition: Condition, atom: u32) -> (Condition, Condition) {
        let test = self.test(condition).filter(|test| test.atom == atom);
        test.map_or((condition, condition), |test| (test.set, test.clear))
    }

    fn top(&self, conditions: &[Condition]) -> u32 {
        conditions.iter().filter_map(|&it| self.test(it)).map(|it| it.atom).max().unwrap_or(0)
    }

    pub fn choose(&mut self, by: Condition, set: Condition, clear: Condition) -> Condition {
        let set = if set == by { Condition::ALWAYS } else { set };
        let clear = if clear == by { Condition::NEVER } else { clear };
        match (by, set, clear) {
            (Condition::ALWAYS, ..) => return set,
            (Condition::NEVER, ..) => return clear,
            (_, Condition::ALWAYS, Condition::NEVER) => return by,
            _ if set == clear || self.is_exhausted() => return set,
            _ => {}
        }
        if let Some(&known) = self.choices.get(&[by, set, clear]) {
            return known;
        }
        let atom = self.top(&[by, set, clear]);
        let [a, b, c] = [by, set, clear].map(|it| self.split(it, atom));
        let test =
            Test { atom, set: self.choose(a.0, b.0, c.0), clear: self.choose(a.1, b.1, c.1) };
        let result = self.node(test);
        self.choices.insert([by, set, clear], result);
        result
    }

    pub fn not(&mut self, a: Condition) -> Condition {
        self.choose(a, Condition::NEVER, Condition::ALWAYS)
    }

    pub fn and(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose(a.min(b), a.max(b), Condition::NEVER)
    }

    pub fn or(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose(a.min(b), Condition::ALWAYS, a.max(b))
    }

    pub fn and_not(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose(b, Condition::NEVER, a)
    }

    pub fn xor(&mut self, a: Condition, b: Condition) -> Condition {
        let not_b = self.not(b);
        self.choose(a, not_b, b)
    }

    pub fn meet(&mut self, a: Condition, b: Condition) -> bool {
        self.and(a, b) != Condition::NEVER
    }

    pub fn implies(&mut self, a: Condition, b: Condition) -> bool {
        self.and_not(a, b) == Condition::NEVER
    }

    /// A small condition that agrees with this one where `care` holds, and depends on nothing else.
    pub fn given(&mut self, care: Condition, condition: Condition) -> Condition {
        let inside = self.and(care, condition);
        self.restrict(inside, care)
    }

    /// Coudert and Madre's restriction.
    fn restrict(&mut self, condition: Condition, care: Condition) -> Condition {
        let (Some(own), Some(_)) = (self.test(condition), self.test(care)) else {
            return condition;
        };
        if condition == care || self.is_exhausted() {
            return Condition::ALWAYS;
        }
        if let Some(&known) = self.simplified.get(&[condition, care]) {
            return known;
        }
        let atom = self.top(&[condition, care]);
        let ((set, clear), cares) = (self.split(condition, atom), self.split(care, atom));
        let result = match cares {
            (Condition::NEVER, care) => self.restrict(clear, care),
            (care, Condition::NEVER) => self.restrict(set, care),
            (one, other) if atom != own.atom => {
                let either = self.or(one, other);
                self.restrict(condition, either)
            }
            (if_set, if_clear) => {
                let (set, clear) = (self.restrict(set, if_set), self.restrict(clear, if_clear));
                self.node(Test { atom, set, clear })
            }
        };
        self.simplified.insert([condition, care], result);
        result
    }

    /// The tests in a condition, each after those below it.
    pub fn nodes(&self, condition: Condition) -> Vec<(Condition, Test)> {
        let (mut found, mut pending) = (FxHashMap::default(), vec![condition]);
        while let Some(next) = pending.pop() {
            if let Some(test) = self.test(next).filter(|_| !found.contains_key(&next)) {
                found.insert(next, test);
                pending.extend([test.set, test.clear]);
            }
        }
        let mut nodes: Vec<_> = found.into_iter().collect();
        nodes.sort_unstable_by_key(|&(node, _)| node);
        nodes
    }

    /// A condition, with a value for one atom.
    pub fn assign(&mut self, condition: Condition, atom: u32, is_set: bool) -> Condition {
        let atom = self.atom(atom);
        let literal = if is_set { atom } else { self.not(atom) };
        self.given(literal, condition)
    }
}
