//! The normal form keeps every value.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use wavefold_isa::{Opcode, Target};
use wavefold_program::Mode;
use wavefold_prover::{Answer, Budget, Merger, Term, Terms, solve};
use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Bits, Controls, Formula, Kind, Meaning, Primitive as P};

use crate::random::{ASSIGNMENTS, Known, Pool, value};

/// `WAVEFOLD_TEST_EFFORT=100` makes the seeded tests a hundred times as long.
pub fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    let effort = std::env::var("WAVEFOLD_TEST_EFFORT").map_or(1, |text| text.parse().unwrap());
    (0..usual * effort).map(Rng::with_seed)
}

#[test]
fn random_terms_keep_their_values() {
    for mut rng in seeds(1500) {
        let (mut pool, takes_floats) = (Pool::default(), rng.bool());
        for _ in 0..60 {
            pool.grow(takes_floats, &mut rng);
        }
        for _ in 0..12 {
            let whole = pool.made[rng.usize(..pool.made.len())];
            let low = rng.u32(..whole.values[0].width);
            let width = rng.u32(1..=whole.values[0].width - low);
            let term = pool.terms.extract(whole.term, low, width);
            let values = whole.values.map(|bits| Bits::new(width, bits.value >> low));
            pool.made.push(Known { term, values });
        }
        pool.verify(&pool.made);
    }
}

#[test]
fn substitution_keeps_values() {
    for mut rng in seeds(400) {
        let mut pool = Pool::default();
        let made: Vec<Known> = (0..50).map(|_| pool.grow(false, &mut rng)).collect();
        let mut map = FxHashMap::default();
        for (variable, values) in pool.variables.clone().into_iter().filter(|_| rng.bool()) {
            map.insert(variable, pool.constant(values[0]).term);
        }
        let roots: Vec<Term> = made.iter().map(|known| known.term).collect();
        let roots = pool.terms.substitute(&roots, &map);
        assert!(pool.terms.reachable(&roots).iter().all(|term| !map.contains_key(term)));
        let expected: Vec<Bits> = made.iter().map(|known| known.values[0]).collect();
        assert_eq!(pool.evaluate(&roots, 0), expected);
    }
}

/// Some function, which often gives the same value on different operands.
fn scramble(pool: &mut Pool, operand: Known) -> Known {
    let width = operand.values[0].width;
    let term = pool.terms.unknown(1, width, &[operand.term]);
    let values = operand.values.map(|bits| Bits::new(width, (bits.value % 5).wrapping_mul(!0 / 7)));
    pool.made.push(Known { term, values });
    Known { term, values }
}

#[test]
fn values_that_an_assignment_gives_are_never_unsatisfiable() {
    let mut found = 0;
    for mut rng in seeds(150) {
        let (mut pool, takes_floats) = (Pool::default(), rng.u8(..4) == 0);
        for _ in 0..24 {
            let made = pool.grow(takes_floats, &mut rng);
            if rng.u8(..4) == 0 {
                scramble(&mut pool, made);
            }
        }
        let last = pool.made.iter().rev().take(8);
        let goals: Vec<Term> = last.map(|it| pool.terms.is(it.term, it.values[0].value)).collect();
        match solve(&pool.terms, &goals, &mut Budget { conflicts: 500, gates: 40_000 }) {
            Answer::Unsatisfiable => panic!("seed {}", rng.get_seed()),
            Answer::OutOfBudget => {}
            Answer::Satisfiable(model) => {
                assert!(model.values(&pool.terms, &goals).iter().all(|bit| bit.value == 1));
                found += 1;
            }
        }
    }
    assert!(found > 120, "only {found} were solved");
}

/// `after` has a term changed on one input only, which no sample finds, or spelt another way.
#[test]
fn merging_keeps_values() {
    let mut merges = 0;
    for mut rng in seeds(60) {
        let mut pool = Pool::default();
        let made: Vec<Known> = (0..20).map(|_| pool.grow(false, &mut rng)).collect();
        let rare = pool.variable(std::array::from_fn(|_| Bits::new(32, rng.u64(..))));
        let (is_rare, changed) =
            (pool.terms.is(rare.term, rare.values[0].value), made[rng.usize(..10)]);
        let (terms, width) = (&mut pool.terms, changed.values[0].width);
        let other = terms.resize(rare.term, width);
        let (either, both) = (terms.or(changed.term, other), terms.and(changed.term, other));
        let right = terms.sum(width, 0, &[(either, 1), (both, 1), (other, u64::MAX)]);
        let wrong = terms.not(changed.term);
        let replacement =
            if rng.bool() { right } else { terms.select(is_rare, wrong, changed.term) };
        let before: Vec<Term> = made.iter().map(|known| known.term).collect();
        let after =
            pool.terms.substitute(&before, &FxHashMap::from_iter([(changed.term, replacement)]));
        let (mut merger, mut budget) = (Merger::new(&pool.terms, &before), Budget::default());
        let merged = after.iter().map(|&term| merger.merged(&mut pool.terms, term, &mut budget));
        let merged: Vec<Term> = merged.collect();
        merges += usize::from(merged != after);
        for assignment in 0..ASSIGNMENTS {
            assert_eq!(pool.evaluate(&merged, assignment), pool.evaluate(&after, assignment));
        }
    }
    assert!(merges > 0);
}

fn with_default_nans(kind: Kind, value: u64) -> u64 {
    kind.map_floats(value, |format, x| if format.is_nan(x) { format.default_nan() } else { x })
}

/// The sources are results of earlier formulas, so the rules also see what those make.
#[test]
fn every_opcode_on_every_target_gives_what_words_give() {
    for (mut rng, &target) in seeds(3 * Target::ALL.len() as u64).zip(Target::ALL.iter().cycle()) {
        let mut meanings: Vec<Meaning> =
            Opcode::all(target).filter_map(|opcode| Meaning::of(opcode, target)).collect();
        assert!(meanings.len() > 450, "{target} has only {} formulas", meanings.len());
        rng.shuffle(&mut meanings);
        for some in meanings.chunks(25) {
            let mut pool = Pool::default();
            for meaning in some {
                apply(&mut pool, meaning, target, &mut rng);
                pool.grow(false, &mut rng);
            }
        }
    }
}

fn apply(pool: &mut Pool, meaning: &Meaning, target: Target, rng: &mut Rng) {
    let (signature, mode) = (meaning.signature, pool.mode(rng));
    let (op_sel, part) = (if rng.bool() { 0 } else { rng.u8(..16) }, rng.u8(..signature.parts));
    let controls = Controls { clamp: rng.u8(..4) == 0, op_sel, truth_table: rng.u8(..), part };
    let sources = signature.sources.map(|kind| match kind {
        Kind::Absent => pool.constant(Bits::new(1, 0)),
        Kind::LaneId => pool.variable(std::array::from_fn(|_| Bits::new(32, rng.u64(..64)))),
        _ => pool.operand(kind.bits(), rng),
    });
    let formula: Formula = meaning.formula;
    let applied = pool.terms.apply((formula, target, controls), mode.term, sources.map(|s| s.term));
    let (result, flag) = applied.unwrap();
    let expected: [_; ASSIGNMENTS] = std::array::from_fn(|at| {
        let mode = Mode(mode.values[at].value as u32);
        meaning.evaluate(mode, controls, sources.map(|source| source.values[at].value))
    });
    let results = expected.map(|(result, _)| {
        Bits::new(signature.result.bits(), with_default_nans(signature.result, result))
    });
    let flags = expected.map(|(_, flag)| Bits::new(1, flag.into()));
    for (term, values) in [(result, results), (flag, flags)] {
        let Some(term) = term else { continue };
        for (at, expected) in values.iter().enumerate() {
            let context = || format!("{formula:?} on {target}: {}", pool.terms.show(term, 5));
            assert_eq!(pool.evaluate(&[term], at), [*expected], "{}", context());
        }
        pool.made.push(Known { term, values });
    }
}

#[test]
fn a_value_refines_another_only_if_some_choice_of_nans_gives_it() {
    let (sign, quiet) = (FloatFormat::F32.sign(), FloatFormat::F32.default_nan());
    let mut pool = Pool::default();
    let mut rng = Rng::with_seed(1);
    let terms = &mut pool.terms;
    let [x, y, after] = [32; 3].map(|width| terms.variable(width));
    let (condition, chosen) = (terms.variable(1), terms.choose_nan(x));
    let selected = terms.select(condition, chosen, y);
    for (which, mask) in [(P::Xor, 0), (P::Xor, sign), (P::And, sign - 1), (P::Or, sign)] {
        let constant = terms.constant(32, mask);
        let before =
            wavefold_semantics::Interpreter::primitive(terms, which, 32, &[selected, constant]);
        let refines = terms.refines(before, after);
        let changed = |value| which.evaluate(32, &[value, mask].map(|v| Bits::new(32, v))).value;
        for _ in 0..3000 {
            let [a, b, c] = [32; 3].map(|width| crate::random::float(width, &mut rng).value);
            let (given, taken) = ([a, b, c][rng.usize(..3)] ^ rng.u64(..2) << 31, rng.bool());
            let expected = match taken {
                true if FloatFormat::F32.is_nan(a) => {
                    [given, given ^ sign].iter().any(|&nan| changed(nan | quiet) == given)
                }
                _ => changed(if taken { a } else { b }) == given,
            };
            let values =
                FxHashMap::from_iter([(x, a), (y, b), (after, given), (condition, taken.into())]);
            let found = terms.evaluate(&[refines], |term, _| *values.get(&term).unwrap_or(&0));
            assert_eq!(found[0].value == 1, expected, "{which:?} {mask:#x} of {values:x?}");
        }
    }
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let (mut terms, mut rng) = (Terms::default(), Rng::with_seed(1));
    let first = terms.variable(32);
    let mut last = first;
    for step in 0..30_000 {
        let (other, condition) = (terms.variable(32), terms.variable(1));
        last = match step / 10_000 {
            0 => terms.add(last, other),
            1 => terms.xor(last, other),
            _ => terms.select(condition, other, last),
        };
    }
    let (low, float) = (terms.extract(last, 0, 16), terms.choose_nan(last));
    let zero = terms.constant(32, 0);
    let roots = terms.substitute(&[low, float, last], &FxHashMap::from_iter([(first, zero)]));
    let values = terms.evaluate(&roots, |_, _| value(32, &mut rng).value & !1);
    assert_eq!(values[0].value, values[2].value & 0xffff);
}
