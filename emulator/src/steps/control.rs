//! Steps that steer a wave, and the one that shows it to an observer.

use crate::host::Simd;
use crate::ids::Site;
use crate::machine::{Action, Core, Exit, Flow, Step};
use crate::state::{ScalarId, Wave};

/// Goes to entry `detail`.
pub(crate) struct Jump;

impl Action for Jump {
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(_: S, _: &mut Core<'_>, step: &Step) -> Flow {
        Flow::Leave(Exit::new(step.site, step.detail))
    }
}

/// Goes to entry `detail` if the `DWORDS` scalars at `src[0]` are zero, or if they are not.
pub(crate) struct Branch<const DWORDS: u32, const IF_ZERO: bool>;

impl<const DWORDS: u32, const IF_ZERO: bool> Action for Branch<DWORDS, IF_ZERO> {
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let test = |wave: &Wave| wave.registers.value(ScalarId(step.src[0]), DWORDS) == 0;
        let is_zero = test(&core.wave);
        if core.followers.iter().any(|wave| test(wave) != is_zero) {
            return Flow::DivertFrom(0, step.run);
        }
        if is_zero == IF_ZERO { Jump::act(simd, core, step) } else { Flow::Next }
    }
}

/// Leaves for the scheduler with `immediate` as the target, to go on from entry `detail` later.
pub(crate) struct Pause;

impl Action for Pause {
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        core.waves().for_each(|wave| wave.resume = step.detail);
        Flow::Leave(Exit::new(step.site, step.immediate))
    }
}

/// Runs routine `detail`.
pub(crate) struct RunRoutine;

impl Action for RunRoutine {
    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let code = core.code;
        code.routines[step.detail as usize](core, step)
    }
}

/// Starts an instruction in observable code. It counts as run if a lane of `mask` is active.
pub(crate) struct Begin;

impl Action for Begin {
    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        if let Some(covered) = core.covered.get_mut(step.site as usize) {
            *covered |= core.wave.registers.pair(step.mask) != 0;
        }
        if core.observer.is_some() {
            observe(core, Site { index: step.site });
        }
        Flow::Next
    }
}

#[inline(never)]
fn observe(core: &mut Core<'_>, site: Site) {
    core.finish_observing();
    if let Some(observer) = &mut core.observer {
        observer.before(site, &core.code.view(&core.wave, site));
    }
    core.unfinished = Some(site);
}
