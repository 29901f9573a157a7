//! Computes a formula once for the wave.

use std::convert::Infallible;
use std::marker::PhantomData;

use wavefold_program::Mode;
use wavefold_semantics::{Controls, Env, Kind, Outcome, Sources, Value, Words};

use crate::host::Simd;
use crate::machine::{Action, Core, Flow, Step, stateless};
use crate::state::{ScalarId, Wave, each_wave};

/// The step of scalar formula `F`, whose sources are `In`.
pub(super) struct Scalar<F, In>(PhantomData<(F, In)>);

impl<F, In: Sources<Words>, Out: Outcome<Words>> Action for Scalar<F, In>
where
    F: Fn(Env<Words>, In) -> Out + Copy + 'static,
{
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(_: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let step = *step;
        let Ok(()) = each_wave::<Infallible>(
            &mut core.wave,
            &mut core.followers,
            #[inline(always)]
            |Wave { registers, .. }| {
                let source = |at: usize| match In::KINDS[at] {
                    Kind::Absent => Value(0),
                    kind => Value(registers.value(ScalarId(step.src[at]), kind.dwords())),
                };
                let sources = In::from_raw([source(0), source(1), source(2), source(3)]);
                let env = Env { mode: Value(Mode(0)), controls: Controls::default() };
                let (value, flag) = stateless::<F, _, _, _>()(env, sources).into_raw();
                registers.set_value(ScalarId(step.dst), Out::RESULT.dwords(), value.0);
                if Out::HAS_FLAG {
                    registers.set_scalar(step.flag, flag.0.into());
                }
                Ok(())
            },
        );
        Flow::Next
    }
}
