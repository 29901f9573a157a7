//! How a formula is written down, and how a reader takes it.

use wavefold_program::Mode;

use crate::domain::{Domain, Words};
use crate::value::{U64, Value};
use crate::word::{Kind, Word};

/// The fields of an instruction that a formula may consult.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Controls {
    /// An integer result saturates. A float result is clamped by an operation of its own.
    pub clamp: bool,
    /// A bit for each source, then bit 3 for the destination. Those of 16-bit values have already
    /// been used.
    pub op_sel: u8,
    /// `v_bitop3`'s table.
    pub truth_table: u8,
    /// Which part of a long result is being computed: see [`Signature::parts`].
    pub part: u8,
}

/// What a formula may consult besides its sources.
#[derive(Clone, Copy)]
pub struct Env<D: Domain> {
    /// The MODE register.
    pub mode: Value<D, Mode>,
    /// The instruction's fields.
    pub controls: Controls,
}

/// What a formula takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Its sources, then [`Kind::Absent`].
    pub sources: [Kind; 4],
    /// Its result, if it has one.
    pub result: Kind,
    /// It also gives a bit: a carry, the outcome of a compare, or SCC.
    pub has_flag: bool,
    /// It belongs to the scalar unit.
    pub is_scalar: bool,
    /// Float sources are flushed first, as MODE says.
    pub flushes_inputs: bool,
    /// A float result is flushed, as MODE says.
    pub flushes_result: bool,
    /// The destination and the third source are this many times as long, and it is computed for one
    /// part at a time.
    pub parts: u8,
    /// The sources from which a NaN in the result may come, the strongest first.
    pub nan_sources: &'static [usize],
}

impl Signature {
    /// The kinds of the sources that it has.
    pub fn present_sources(&self) -> impl Iterator<Item = Kind> + use<> {
        self.sources.into_iter().take_while(|&kind| kind != Kind::Absent)
    }
}

/// A formula as some reader took it.
#[derive(Clone, Copy)]
pub struct Definition<Code> {
    /// What it takes and gives.
    pub signature: Signature,
    /// What the reader made of it.
    pub code: Code,
}

impl<Code> Definition<Code> {
    pub(crate) fn new<Tier: Frequency, D: Domain, S: Sources<D>, O: Outcome<D>>(
        _: impl Fn(Env<D>, S) -> O,
        code: Code,
    ) -> Self {
        let signature = Signature {
            sources: S::KINDS,
            result: O::RESULT,
            has_flag: O::HAS_FLAG,
            is_scalar: Tier::IS_SCALAR,
            flushes_inputs: true,
            flushes_result: true,
            parts: 1,
            nan_sources: &[0, 1, 2, 3],
        };
        Definition { signature, code }
    }

    /// Float sources arrive unflushed, whatever MODE says.
    pub(crate) fn raw_inputs(self) -> Self {
        Definition { signature: Signature { flushes_inputs: false, ..self.signature }, ..self }
    }

    /// A float result is not flushed, whatever MODE says.
    pub(crate) fn raw_result(self) -> Self {
        Definition { signature: Signature { flushes_result: false, ..self.signature }, ..self }
    }

    /// It flushes in its own way, whatever MODE says.
    pub(crate) fn unflushed(self) -> Self {
        self.raw_inputs().raw_result()
    }

    /// See [`Signature::nan_sources`].
    pub(crate) fn nans_from(self, nan_sources: &'static [usize]) -> Self {
        Definition { signature: Signature { nan_sources, ..self.signature }, ..self }
    }

    /// See [`Signature::parts`].
    pub(crate) fn in_parts(self, parts: u8) -> Self {
        Definition { signature: Signature { parts, ..self.signature }, ..self }
    }
}

/// How often programs run a formula, which tells a reader how much to spend on it.
pub trait Frequency: 'static {
    /// Inner loops are made of it.
    const IS_HOT: bool = false;
    /// It is worth computing for many lanes at once.
    const IS_COMMON: bool = false;
    /// It belongs to the scalar unit.
    const IS_SCALAR: bool = false;
}

pub(crate) struct Hot;
pub(crate) struct Wide;
pub(crate) struct Rare;
pub(crate) struct Scalar;

impl Frequency for Hot {
    const IS_HOT: bool = true;
    const IS_COMMON: bool = true;
}

impl Frequency for Wide {
    const IS_COMMON: bool = true;
}

impl Frequency for Rare {}

impl Frequency for Scalar {
    const IS_SCALAR: bool = true;
}

/// Takes formulas as closures, which capture nothing, and makes code of them.
pub trait Reader {
    /// What it computes over.
    type Domain: Domain;
    /// What it makes of a formula.
    type Code;

    /// A formula made of primitives.
    fn transparent<Tier: Frequency, S: Sources<Self::Domain>, O: Outcome<Self::Domain>>(
        formula: impl Fn(Env<Self::Domain>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code;

    /// A formula that is defined only on machine words, such as a transcendental function.
    fn opaque<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        formula: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code;
}

/// A formula's sources, as a tuple.
pub trait Sources<D: Domain>: 'static {
    /// See [`Signature::sources`].
    const KINDS: [Kind; 4];

    /// From the low bits of each.
    fn from_raw(raw: [U64<D>; 4]) -> Self;
}

macro_rules! sources {
    ([$($source:ident $at:tt),*] $($absent:ident)*) => {
        impl<D: Domain, $($source: Word),*> Sources<D> for ($(Value<D, $source>,)*) {
            const KINDS: [Kind; 4] = [$($source::KIND,)* $(Kind::$absent),*];

            #[inline(always)]
            fn from_raw(raw: [U64<D>; 4]) -> Self {
                ($(raw[$at].to(),)*)
            }
        }
    };
}

sources!([A 0] Absent Absent Absent);
sources!([A 0, B 1] Absent Absent);
sources!([A 0, B 1, C 2] Absent);
sources!([A 0, B 1, C 2, E 3]);

/// What a formula returns: a value, a flag, or both.
pub trait Outcome<D: Domain>: 'static {
    /// See [`Signature::result`].
    const RESULT: Kind;
    /// See [`Signature::has_flag`].
    const HAS_FLAG: bool;

    /// The result with zeros above it, and the flag. What is absent is zero.
    fn into_raw(self) -> (U64<D>, Value<D, bool>);
}

impl<D: Domain, T: Word> Outcome<D> for Value<D, T> {
    const RESULT: Kind = if Self::HAS_FLAG { Kind::Absent } else { T::KIND };
    const HAS_FLAG: bool = matches!(T::KIND, Kind::Bit);

    #[inline(always)]
    fn into_raw(self) -> (U64<D>, Value<D, bool>) {
        let no = Value::of(false);
        match const { T::KIND.bits() } {
            1 => (Value::of(0), self.to()),
            16 => (self.to::<u16>().to(), no),
            32 => (self.to::<u32>().to(), no),
            _ => (self.to(), no),
        }
    }
}

impl<D: Domain, T: Word> Outcome<D> for (Value<D, T>, Value<D, bool>) {
    const RESULT: Kind = T::KIND;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn into_raw(self) -> (U64<D>, Value<D, bool>) {
        (self.0.into_raw().0, self.1)
    }
}

/// What a function on the host's own types returns.
pub(crate) trait HostOutcome {
    type InWords: Outcome<Words>;

    fn in_words(self) -> Self::InWords;
}

impl<T: Word> HostOutcome for T {
    type InWords = Value<Words, T>;

    #[inline(always)]
    fn in_words(self) -> Self::InWords {
        Value(self)
    }
}

impl<T: Word> HostOutcome for (T, bool) {
    type InWords = (Value<Words, T>, Value<Words, bool>);

    #[inline(always)]
    fn in_words(self) -> Self::InWords {
        (Value(self.0), Value(self.1))
    }
}

/// What the tables give reader `R`.
pub(crate) type Entry<R> = Definition<<R as Reader>::Code>;

/// A formula for the reader `R` that is in scope. The closure's parameters are the instruction's
/// sources in order, as values of any domain, and may follow an untyped one for the [`Env`].
macro_rules! formula {
    ($tier:ident, |$env:tt, $($source:tt: $ty:ty),*| $body:expr) => {{
        use $crate::definition::{Definition, Env, $tier};
        let formula = $crate::definition::pass(
            #[inline(always)]
            |$env: Env<R::Domain>, ($($source,)*): ($($crate::value::Value<R::Domain, $ty>,)*)| $body,
        );
        Definition::new::<$tier, _, _, _>(formula, R::transparent::<$tier, _, _>(formula))
    }};
    ($tier:ident, |$($source:tt: $ty:ty),*| $body:expr) => {
        $crate::definition::formula!($tier, |_, $($source: $ty),*| $body)
    };
}

/// As [`formula`], but the parameters are the host's own types, and the first is a [`HostEnv`].
macro_rules! opaque {
    ($tier:ident, |$env:tt, $($source:tt: $ty:ty),*| $body:expr) => {{
        use $crate::definition::{Definition, Env, HostEnv, HostOutcome, $tier};
        use $crate::{Words, value::Value};
        let formula = $crate::definition::pass(
            #[inline(always)]
            |env: Env<Words>, ($(Value($source),)*): ($(Value<Words, $ty>,)*)| {
                let $env = HostEnv { mode: env.mode.0, controls: env.controls };
                HostOutcome::in_words($body)
            },
        );
        Definition::new::<$tier, _, _, _>(formula, R::opaque::<$tier, _, _>(formula))
    }};
    ($tier:ident, |$($source:tt: $ty:ty),*| $body:expr) => {
        $crate::definition::opaque!($tier, |_, $($source: $ty),*| $body)
    };
}

/// The [`Env`] of an opaque formula.
#[derive(Clone, Copy)]
pub(crate) struct HostEnv {
    pub mode: Mode,
    pub controls: Controls,
}

/// A closure can have attributes only as an argument.
#[inline(always)]
pub(crate) fn pass<F>(closure: F) -> F {
    closure
}

/// A vector formula that inner loops are made of.
macro_rules! hot {
    ($($closure:tt)*) => { $crate::definition::formula!(Hot, $($closure)*) };
}

/// A vector formula that is worth vectorizing. It takes a third as long to compile as a hot one.
macro_rules! wide {
    ($($closure:tt)*) => { $crate::definition::formula!(Wide, $($closure)*) };
}

/// A vector formula that may run lane by lane.
macro_rules! rare {
    ($($closure:tt)*) => { $crate::definition::formula!(Rare, $($closure)*) };
}

/// A scalar formula. A `bool` source, which takes no operand, and a `bool` result are SCC.
macro_rules! scalar {
    ($($closure:tt)*) => { $crate::definition::formula!(Scalar, $($closure)*) };
}

pub(crate) use {formula, hot, opaque, rare, scalar, wide};
