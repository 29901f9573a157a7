//! What a row or a scalar holds: a value for each of some conditions.
//!
//! Keeping the conditions apart from the values lets a read under EXEC see the one value that its
//! lanes were given, however many writes under other masks came between.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::diagram::Condition;
use crate::term::Term;
use crate::wave::Wave;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    Word(Term),
    /// The low or the high dword of the mask of the lanes in which a condition holds.
    Mask {
        lanes: Condition,
        is_high: bool,
    },
    /// The side's undefined value of this number.
    Undefined(u32),
}

impl Content {
    /// `None` if it is undefined.
    pub fn word(self, wave: &mut Wave) -> Option<Term> {
        match self {
            Content::Word(term) => Some(term),
            Content::Mask { lanes, is_high } => {
                let mask = wave.ballot(lanes);
                Some(wave.terms.extract(mask, 32 * u32::from(is_high), 32))
            }
            Content::Undefined(_) => None,
        }
    }

    /// Whether two are known to be equal where `care` holds. If `care` speaks of this lane, as it
    /// does of each, that goes for this lane's bit of a mask.
    fn agrees(self, other: Content, care: Condition, wave: &mut Wave) -> bool {
        let as_mask = |content| match content {
            Content::Mask { lanes, is_high } => Some((lanes, Some(is_high))),
            Content::Word(term) => match wave.terms.as_constant(term)? as u32 {
                0 => Some((Condition::NEVER, None)),
                u32::MAX => Some((Condition::ALWAYS, None)),
                _ => None,
            },
            Content::Undefined(_) => None,
        };
        match (as_mask(self), as_mask(other)) {
            (Some((a, half_a)), Some((b, half_b)))
                if half_a.zip(half_b).is_none_or(|(a, b)| a == b) =>
            {
                let differ = wave.diagram.xor(a, b);
                !wave.diagram.meet(differ, care)
            }
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dword {
    /// The conditions exclude each other. One holds wherever it may be read.
    pub cases: SmallVec<[(Condition, Content); 2]>,
    /// Where it is known to be poison.
    pub poison: Condition,
}

impl Dword {
    pub fn of(content: Content) -> Dword {
        Dword { cases: smallvec![(Condition::ALWAYS, content)], poison: Condition::NEVER }
    }

    pub fn word(term: Term) -> Dword {
        Dword::of(Content::Word(term))
    }

    pub fn defined_cases(&self) -> impl Iterator<Item = (Condition, Content)> + Clone {
        self.cases.iter().copied().filter(|(_, content)| !matches!(content, Content::Undefined(_)))
    }

    pub fn defined(&self, wave: &mut Wave) -> Condition {
        self.defined_cases().fold(Condition::NEVER, |all, (case, _)| wave.diagram.or(all, case))
    }

    pub fn has_mask(&self) -> bool {
        self.cases.iter().any(|(_, content)| matches!(content, Content::Mask { .. }))
    }

    /// `set` where a condition holds, and `clear` elsewhere.
    pub fn choose(by: Condition, set: &Dword, clear: &Dword, wave: &mut Wave) -> Dword {
        let diagram = &mut wave.diagram;
        let mut chosen =
            Dword { poison: diagram.choose(by, set.poison, clear.poison), ..Dword::default() };
        for (side, dword) in [(by, set), (diagram.not(by), clear)] {
            for &(case, content) in &dword.cases {
                let case = diagram.and(side, case);
                match chosen.cases.iter_mut().find(|known| known.1 == content) {
                    Some(known) => known.0 = diagram.or(known.0, case),
                    None => {
                        chosen.cases.extend((case != Condition::NEVER).then_some((case, content)))
                    }
                }
            }
        }
        chosen
    }

    /// Whether two are equal wherever both are defined and `care` holds.
    pub fn agrees(&self, other: &Dword, care: Condition, wave: &mut Wave) -> bool {
        all_agree(self.defined_cases(), other.defined_cases(), care, wave)
    }

    /// Whether this can stand in for `other` where `care` holds.
    pub fn is_like(&self, other: &Dword, care: Condition, wave: &mut Wave) -> bool {
        let differ = wave.diagram.xor(self.poison, other.poison);
        let [ours, theirs] = [self, other].map(|it| it.cases.iter().copied());
        !wave.diagram.meet(differ, care) && all_agree(ours, theirs, care, wave)
    }

    /// One term for all the defined cases that can arise where `care` holds, and where one does.
    pub fn joined(&self, care: Condition, wave: &mut Wave) -> Option<(Condition, Term)> {
        let mut cases: SmallVec<[(Term, Condition); 2]> = SmallVec::new();
        for (case, content) in self.defined_cases() {
            if wave.diagram.meet(case, care) {
                cases.extend(content.word(wave).map(|term| (term, case)));
            }
        }
        cases.sort_unstable();
        let (&(mut joined, mut defined), rest) = cases.split_first()?;
        for &(term, case) in rest {
            defined = wave.diagram.or(defined, case);
            let among = wave.diagram.and(defined, care);
            let by = wave.diagram.given(among, case);
            joined = wave.select(by, term, joined);
        }
        Some((defined, joined))
    }
}

fn all_agree(
    mut ours: impl Iterator<Item = (Condition, Content)>,
    theirs: impl Iterator<Item = (Condition, Content)> + Clone,
    care: Condition,
    wave: &mut Wave,
) -> bool {
    ours.all(|(ours, content)| {
        theirs.clone().filter(|theirs| theirs.1 != content).all(|(theirs, other)| {
            let both = wave.diagram.and(ours, theirs);
            let both = wave.diagram.and(both, care);
            both == Condition::NEVER || content.agrees(other, both, wave)
        })
    })
}

const CHUNK: usize = 32;

/// Every row and scalar of a wave. Copies share what neither has changed.
#[derive(Clone)]
pub(crate) struct Dwords(Vec<Rc<[Dword; CHUNK]>>);

impl Dwords {
    /// Each holds the undefined value whose number is its position.
    pub fn undefined(count: usize) -> Dwords {
        let dword = |position: usize| Dword::of(Content::Undefined(position as u32));
        let chunk = |first: usize| Rc::new(std::array::from_fn(|at| dword(first + at)));
        Dwords((0..count).step_by(CHUNK).map(chunk).collect())
    }

    pub fn get(&self, index: usize) -> &Dword {
        &self.0[index / CHUNK][index % CHUNK]
    }

    pub fn set(&mut self, index: usize, dword: Dword) {
        if *self.get(index) != dword {
            Rc::make_mut(&mut self.0[index / CHUNK])[index % CHUNK] = dword;
        }
    }

    /// The positions at which two differ.
    pub fn differences(&self, other: &Dwords) -> Vec<usize> {
        let chunks =
            self.0.iter().zip(&other.0).enumerate().filter(|(_, (a, b))| !Rc::ptr_eq(a, b));
        let indices = chunks.flat_map(|(chunk, _)| chunk * CHUNK..(chunk + 1) * CHUNK);
        indices.filter(|&index| self.get(index) != other.get(index)).collect()
    }
}
