//! Some terms with what they are made of, laid out to be evaluated many times.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Bits, Primitive};

use super::{Head, Term, Terms};

/// Roots and the terms below them, operands first. Each is known by its position.
pub(crate) struct Cone<'a> {
    pub terms: &'a Terms,
    members: Vec<Member>,
    roots: Vec<usize>,
}

struct Member {
    term: Term,
    /// That of a variable, if the cone ends here.
    head: Head,
    operands: SmallVec<[usize; 4]>,
}

impl<'a> Cone<'a> {
    pub fn whole(terms: &'a Terms, roots: &[Term]) -> Cone<'a> {
        Cone::new(terms, roots, &terms.reachable(roots), |_| false)
    }

    /// `members` ascend. Those at which it `ends` count as variables.
    pub fn new(
        terms: &'a Terms,
        roots: &[Term],
        members: &[Term],
        ends: impl Fn(Term) -> bool,
    ) -> Cone<'a> {
        let positions: FxHashMap<Term, usize> = members.iter().copied().zip(0..).collect();
        let member = |&term: &Term| {
            if ends(term) {
                return Member { term, head: Head::Variable(term.0), operands: SmallVec::new() };
            }
            let operands = terms.operands(term).iter().map(|operand| positions[operand]).collect();
            Member { term, head: terms.head(term), operands }
        };
        let roots = roots.iter().map(|root| positions[root]).collect();
        Cone { terms, members: members.iter().map(member).collect(), roots }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn roots(&self) -> &[usize] {
        &self.roots
    }

    pub fn term(&self, at: usize) -> Term {
        self.members[at].term
    }

    pub fn head(&self, at: usize) -> Head {
        self.members[at].head
    }

    pub fn width(&self, at: usize) -> u32 {
        self.terms.width(self.term(at))
    }

    pub fn operands(&self, at: usize) -> &[usize] {
        &self.members[at].operands
    }

    /// Whether all the roots are set, among these values of the members.
    pub fn holds(&self, values: &[Bits]) -> bool {
        self.roots.iter().all(|&root| values[root].value == 1)
    }

    /// The value of each member, as `decide` gives it from the member's position, the values of
    /// its operands and, unless it is free, what those compute.
    pub fn evaluate(
        &self,
        mut decide: impl FnMut(usize, &[Bits], Option<u64>) -> u64,
    ) -> Vec<Bits> {
        let (mut values, mut operands) = (Vec::with_capacity(self.len()), Vec::new());
        for (at, member) in self.members.iter().enumerate() {
            operands.clear();
            operands.extend(member.operands.iter().map(|&operand| values[operand]));
            let computed = member.head.compute(self.width(at), &operands);
            let mut value = decide(at, &operands, computed);
            if computed.is_none() {
                value = self.terms.admitted(member.term, member.head, value);
            }
            values.push(Bits::new(self.width(at), value));
        }
        values
    }
}

impl Head {
    /// Whether it has no circuit, or one of thousands of gates.
    pub(crate) fn is_costly(self) -> bool {
        use Primitive::{FloatAdd, FloatMultiply, FusedMultiplyAdd, ScaleByPowerOfTwo};
        matches!(
            self,
            Head::Opaque(_)
                | Head::Product
                | Head::Primitive(FloatAdd | FloatMultiply | FusedMultiplyAdd | ScaleByPowerOfTwo)
        )
    }

    /// Its value on these operands, unless that is free.
    pub(crate) fn compute(self, width: u32, operands: &[Bits]) -> Option<u64> {
        let value = match self {
            Head::Constant(value) => value,
            Head::Variable(_) | Head::Unknown(_) => return None,
            Head::ChooseNan if FloatFormat::of_width(width).is_nan(operands[0].value) => {
                return None;
            }
            Head::ChooseNan => operands[0].value,
            Head::Opaque(which) => which.evaluate(width, operands).value,
            Head::Slice { low } => operands[0].value >> low,
            Head::Concatenation => {
                operands.iter().rfold(0, |above, piece| above << piece.width | piece.value)
            }
            Head::Sum => operands[1..].chunks(2).fold(operands[0].value, |sum, pair| {
                sum.wrapping_add(pair[0].value.wrapping_mul(pair[1].value))
            }),
            Head::Product => operands[0].value.wrapping_mul(operands[1].value),
            Head::Primitive(which) => which.evaluate(width, operands).value,
        };
        Some(value & Bits::mask(width))
    }
}

impl Terms {
    /// Any bits, changed into a value that a free term may have.
    pub(crate) fn admitted(&self, term: Term, head: Head, value: u64) -> u64 {
        let (known, width) = (self.known(term), self.width(term));
        match head {
            Head::ChooseNan => {
                value & Bits::mask(width) | FloatFormat::of_width(width).default_nan()
            }
            _ => value & known.greatest(width) | known.ones,
        }
    }
}
