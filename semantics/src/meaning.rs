//! A formula together with what MODE does around it: flushing, and the choice of a NaN.

use std::marker::PhantomData;

use wavefold_isa::Target;
use wavefold_program::Mode;

use crate::alu::Formula;
use crate::definition::{Controls, Env, Frequency, Outcome, Reader, Signature, Sources};
use crate::domain::{Domain, Words};
use crate::number::F16;
use crate::value::{Bit, U64, Value};
use crate::word::{FloatWord, Kind};

/// A formula on sources and a result that have zeros above them.
pub(crate) type Call<D> = &'static (dyn Fn(Env<D>, [U64<D>; 4]) -> (U64<D>, Bit<D>) + Sync);

fn erase<D: Domain, S: Sources<D>, O: Outcome<D>>(
    formula: impl Fn(Env<D>, S) -> O + Sync + 'static,
) -> Call<D> {
    // The closure has no size, so nothing is allocated.
    Box::leak(Box::new(move |env, sources| formula(env, S::from_raw(sources)).into_raw()))
}

/// Reads a formula as a function on words.
struct OnWords;

impl Reader for OnWords {
    type Domain = Words;
    type Code = Call<Words>;

    fn transparent<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        formula: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code {
        erase(formula)
    }

    fn opaque<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        formula: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code {
        erase(formula)
    }
}

/// Reads a formula as a function on another domain, unless it is opaque.
pub(crate) struct OnDomain<D>(PhantomData<D>);

impl<D: Domain> Reader for OnDomain<D> {
    type Domain = D;
    type Code = Option<Call<D>>;

    fn transparent<Tier: Frequency, S: Sources<D>, O: Outcome<D>>(
        formula: impl Fn(Env<D>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code {
        Some(erase(formula))
    }

    fn opaque<Tier: Frequency, S: Sources<Words>, O: Outcome<Words>>(
        _: impl Fn(Env<Words>, S) -> O + Copy + Sync + 'static,
    ) -> Self::Code {
        None
    }
}

/// A formula on a target, ready to be computed on machine words.
#[derive(Clone, Copy)]
pub struct Meaning {
    /// Which it is.
    pub formula: Formula,
    /// What it takes and gives.
    pub signature: Signature,
    call: Call<Words>,
}

impl Meaning {
    /// `None` if the opcode is no function of one lane's values.
    pub fn of(formula: impl Into<Formula>, target: Target) -> Option<Meaning> {
        Meaning::find(formula.into(), target)
    }

    /// Not generic, so that the tables are compiled in this crate alone.
    #[inline(never)]
    fn find(formula: Formula, target: Target) -> Option<Meaning> {
        let definition = formula.read::<OnWords>(target)?;
        Some(Meaning { formula, signature: definition.signature, call: definition.code })
    }

    /// One lane's result and flag, as the hardware gives them.
    pub fn evaluate(&self, mode: Mode, controls: Controls, sources: [u64; 4]) -> (u64, bool) {
        let env = Env { mode: Value(mode), controls };
        let (result, flag) = in_mode(&self.signature, env, sources.map(Value), self.call);
        (result.0, flag.0)
    }

    /// The same with nothing flushed, and with any NaN for a NaN.
    pub(crate) fn evaluate_bare(
        &self,
        mode: Mode,
        controls: Controls,
        sources: [u64; 4],
    ) -> (u64, bool) {
        let (result, flag) = (self.call)(Env { mode: Value(mode), controls }, sources.map(Value));
        (result.0, flag.0)
    }
}

/// Applies `$change` to each float in a value of a kind.
macro_rules! each_float {
    ($kind:expr, $value:expr, |$x:ident| $change:expr) => {{
        let value: U64<D> = $value;
        let half = |$x: Value<D, F16>| $change;
        let single = |$x: Value<D, f32>| $change;
        let double = |$x: Value<D, f64>| $change;
        match $kind {
            Kind::F16 => half(value.to()).to(),
            Kind::F32 => single(value.to()).to(),
            Kind::F64 => double(value.to()).to(),
            Kind::F16Pair => {
                half(value.to()).below::<u32>(half((value.to::<u32>() >> 16).to())).to()
            }
            Kind::F32Pair => single(value.to()).below(single((value >> 32).to())),
            _ => value,
        }
    }};
}

/// Computes a formula with denormals flushed as MODE says. A NaN that it gives becomes the first
/// one among the sources, quieted, or else the default NaN.
#[inline]
pub(crate) fn in_mode<D: Domain>(
    signature: &Signature,
    env: Env<D>,
    sources: [U64<D>; 4],
    formula: impl FnOnce(Env<D>, [U64<D>; 4]) -> (U64<D>, Bit<D>),
) -> (U64<D>, Bit<D>) {
    let flush = |kind: Kind, value, keeping_bit: u32| {
        let keeps = env.mode.has(keeping_bit);
        each_float!(kind, value, |x| keeps.select(x, x.flushed()))
    };
    let mut flushed = sources;
    for (source, kind) in flushed.iter_mut().zip(signature.sources) {
        if let Some(format) = kind.format().filter(|_| signature.flushes_inputs) {
            *source = flush(kind, *source, format.input_denormals());
        }
    }
    let (mut result, flag) = formula(env, flushed);
    if let Some(format) = signature.result.format() {
        if signature.flushes_result {
            result = flush(signature.result, result, format.output_denormals());
        }
        let nan_sources = signature.nan_sources;
        result = match (signature.result, signature.sources) {
            // Each half comes from a source of its own.
            (Kind::F16Pair, [Kind::F16 | Kind::F32, Kind::F16 | Kind::F32, ..]) => {
                let half = |at: usize| {
                    let value = (result >> (16 * at as u32)).to::<F16>();
                    value.with_nan(propagated_nan(signature, &[at], sources))
                };
                half(0).below::<u32>(half(1)).to()
            }
            (kind, _) => each_float!(kind, result, |x| {
                x.with_nan(propagated_nan(signature, nan_sources, sources))
            }),
        };
    }
    (result, flag)
}

/// The first NaN among some of the sources, quieted, or else the default one, which is negative.
#[inline]
fn propagated_nan<D: Domain, F: FloatWord>(
    signature: &Signature,
    among: &[usize],
    sources: [U64<D>; 4],
) -> Value<D, F> {
    let default = Value::raw(F::FORMAT.sign() | F::FORMAT.default_nan());
    among.iter().rfold(default, |later, &at| match signature.sources[at] {
        Kind::F16 | Kind::F16Pair => sources[at].to::<F16>().nan_or(later),
        Kind::F32 | Kind::F32Pair => sources[at].to::<f32>().nan_or(later),
        Kind::F64 => sources[at].to::<f64>().nan_or(later),
        _ => later,
    })
}
