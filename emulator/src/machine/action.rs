//! Compiles each step once per vector level, and picks the level at run time.
#![allow(unsafe_code)]

use super::Core;
use super::gang::take_over;
use super::step::{Exit, Flow, Step, StepFn};
#[cfg(target_arch = "x86_64")]
use crate::host::{Avx2, Avx512};
use crate::host::{Level, Portable, Simd};

/// What a step does, written once for every vector level.
pub(crate) trait Action: Sized + 'static {
    /// Whether `act` serves every wave of a gang. If not, it is given each as the only one.
    const TAKES_GANGS: bool = false;

    /// Must be `#[inline(always)]`, so that it is compiled with its caller's vector instructions.
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow;

    /// The step, for one that has no use for wide vectors.
    fn plain() -> StepFn {
        StepFn(|core, steps| act_and_go_on::<Self, _>(Portable, core, steps))
    }

    /// The step compiled for `level`.
    fn at(level: Level) -> StepFn {
        Self::vectorized::<Self>(level).unwrap_or_else(Self::plain)
    }

    /// The step compiled for `level`, unless that is plain x86-64. Copies of every operation for
    /// SSE2, which lacks FMA and variable shifts, would double the build for little speed.
    #[cfg(target_arch = "x86_64")]
    fn vectorized<Home: Compiled>(level: Level) -> Option<StepFn> {
        type Unchecked = unsafe fn(&mut Core<'_>, &[Step]) -> Exit;
        type Checked = fn(&mut Core<'_>, &[Step]) -> Exit;
        let run: Unchecked = match level {
            Level::Avx512 if level.is_available() => Home::with_avx512::<Self>,
            Level::Avx2 if level.is_available() => Home::with_avx2::<Self>,
            _ => return None,
        };
        // SAFETY: the function is unsafe only for its target features, which this CPU has.
        Some(StepFn(unsafe { std::mem::transmute::<Unchecked, Checked>(run) }))
    }

    /// The step with the build's own vector instructions, such as NEON.
    #[cfg(not(target_arch = "x86_64"))]
    fn vectorized<Home: Compiled>(_: Level) -> Option<StepFn> {
        Some(Self::plain())
    }
}

/// The calls here are in tail position, so an optimized build jumps from step to step.
#[inline(always)]
fn act_and_go_on<A: Action, S: Simd>(simd: S, core: &mut Core<'_>, steps: &[Step]) -> Exit {
    let [step, next, ..] = steps else { return Exit::ENDED };
    if !A::TAKES_GANGS && !core.followers.is_empty() {
        return take_over(core, steps, 0, step.run);
    }
    match A::act(simd, core, step) {
        Flow::Next => (next.run.0)(core, &steps[1..]),
        Flow::Leave(exit) => exit,
        Flow::Divert(other) => (other.0)(core, steps),
        Flow::DivertFrom(position, other) => take_over(core, steps, position, other),
    }
}

/// The steps for each level. They are methods, of any type, because rustc compiles a method with
/// the module of its type: naming an operation's closure lets the modules build side by side.
pub(crate) trait Compiled {
    /// # Safety
    /// The CPU must have `Level::Avx2`.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
    unsafe fn with_avx2<A: Action>(core: &mut Core<'_>, steps: &[Step]) -> Exit {
        act_and_go_on::<A, _>(Avx2::new(), core, steps)
    }

    /// # Safety
    /// The CPU must have `Level::Avx512`.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
    unsafe fn with_avx512<A: Action>(core: &mut Core<'_>, steps: &[Step]) -> Exit {
        act_and_go_on::<A, _>(Avx512::new(), core, steps)
    }
}

impl<T> Compiled for T {}

/// The one value of a closure type that captures nothing. It lets a plain function pointer run
/// the closure inlined.
#[inline(always)]
pub(crate) fn stateless<F: Copy + Fn(A, B) -> R, A, B, R>() -> F {
    const { assert!(size_of::<F>() == 0, "a formula may not capture anything") };
    // SAFETY: `F` has no bytes, and it is a `Copy` function or closure, so a new value is the same
    // as a copy of the one that its step was made from.
    unsafe { std::mem::zeroed() }
}
