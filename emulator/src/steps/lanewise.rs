//! Computes a formula in every lane.
//!
//! The vectorized step handles the default float mode and results that are not NaN. It hands
//! anything else to the shared steps at the end of this file, which compute its whole meaning.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use wavefold_program::Mode;
use wavefold_semantics::number::FloatFormat;
use wavefold_semantics::{Controls, Env, Kind, Outcome, Signature, Sources, Value, Words};

use crate::host::Simd;
use crate::ids::Lanes;
use crate::machine::{Action, Core, Flow, LaneDetail, Step, StepFn, stateless};
use crate::state::{Draws, Registers, RowId, ScalarId, each_lane, each_wave};

/// The rounding and denormal fields of MODE that vectorized steps assume.
const PLAIN_MODE: u32 = 0xf0;
const ROUNDING_FIELDS: u32 = 0x0f;

/// Whether vectorized steps need no help under a mode.
pub(crate) fn is_plain(mode: Mode) -> bool {
    mode.0 & (PLAIN_MODE | ROUNDING_FIELDS) == PLAIN_MODE
}

/// Two rows in which a step that met NaNs leaves the results of the other lanes. The spare rows
/// before them hold flushed copies of the sources.
const BESIDE_NANS: RowId = RowId::SPARE.plus(8);

/// What a vectorized step keeps in its immediate.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct PackedControls {
    /// The rounding and denormal bits of MODE that bear on the formula.
    heeded_mode: u8,
    op_sel: u8,
    truth_table: u8,
    part: u8,
}

impl PackedControls {
    pub(crate) fn of(detail: &LaneDetail) -> PackedControls {
        let Signature { sources, result, flushes_inputs, flushes_result, .. } =
            detail.meaning.signature;
        let inputs = sources.into_iter().filter_map(Kind::format).filter(|_| flushes_inputs);
        let mut bits = inputs.fold(0, |bits, format| bits | format.input_denormals());
        if let Some(format) = result.format() {
            bits |= ROUNDING_FIELDS | if flushes_result { format.output_denormals() } else { 0 };
        }
        let Controls { op_sel, truth_table, part, .. } = detail.controls;
        PackedControls { heeded_mode: bits as u8, op_sel, truth_table, part }
    }

    /// The rounding and `clamp` are constants here, so that branches on them vanish.
    #[inline(always)]
    fn env(self, mode: u32) -> Env<Words> {
        let PackedControls { op_sel, truth_table, part, .. } = self;
        let controls = Controls { clamp: false, op_sel, truth_table, part };
        Env { mode: Value(Mode(mode & !ROUNDING_FIELDS)), controls }
    }
}

impl LaneDetail {
    /// The step that computes the meaning one lane at a time.
    pub(crate) fn by_lane() -> StepFn {
        ByLane::<false>::plain()
    }

    fn sources(&self, registers: &Registers, step: &Step, lane: usize) -> [u64; 4] {
        let mut sources = [0; 4];
        for (at, kind) in self.meaning.signature.sources.into_iter().enumerate() {
            sources[at] = match kind {
                Kind::Absent => 0,
                Kind::Bit => registers.pair(ScalarId(step.src[at])) >> lane & 1,
                _ if self.scalar == Some(at) => {
                    registers.value(ScalarId(step.src[at]), kind.dwords())
                }
                _ => registers.lane(RowId(step.src[at]), kind.dwords(), lane),
            };
        }
        sources
    }
}

/// The vectorized step of formula `F`, whose sources are `In`. Source `SCALAR`, if there is one,
/// is in scalar registers.
pub(super) struct Lanewise<F, In, const SCALAR: usize>(PhantomData<(F, In)>);

/// Where the lanes of one source come from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Uniform(u64),
    Row(&'a Lanes),
    Rows(&'a Lanes, &'a Lanes),
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(registers: &'a Registers, kind: Kind, scalar: bool, at: u32, bits: &'a Lanes) -> Self {
        match kind {
            Kind::Absent => Source::Uniform(0),
            Kind::Bit => Source::Row(bits),
            _ if scalar => Source::Uniform(registers.value(ScalarId(at), kind.dwords())),
            _ if kind.dwords() == 1 => Source::Row(registers.row(RowId(at))),
            _ => Source::Rows(registers.row(RowId(at)), registers.row(RowId(at).plus(1))),
        }
    }

    #[inline(always)]
    fn at(self, lane: usize) -> Value<Words, u64> {
        Value(match self {
            Source::Uniform(value) => value,
            Source::Row(row) => row[lane].into(),
            Source::Rows(low, high) => u64::from(low[lane]) | u64::from(high[lane]) << 32,
        })
    }
}

impl<F, In: Sources<Words>, Out: Outcome<Words>, const SCALAR: usize> Lanewise<F, In, SCALAR>
where
    F: Fn(Env<Words>, In) -> Out + Copy + 'static,
{
    const USES_FLOATS: bool = Out::RESULT.format().is_some()
        || In::KINDS[0].format().is_some()
        || In::KINDS[1].format().is_some()
        || In::KINDS[2].format().is_some();
    const MASK_SOURCE: Option<usize> = match In::KINDS {
        [Kind::Bit, ..] => Some(0),
        [_, Kind::Bit, ..] => Some(1),
        [_, _, Kind::Bit, _] => Some(2),
        [.., Kind::Bit] => Some(3),
        _ => None,
    };
}

impl<F, In: Sources<Words>, Out: Outcome<Words>, const SCALAR: usize> Action
    for Lanewise<F, In, SCALAR>
where
    F: Fn(Env<Words>, In) -> Out + Copy + 'static,
{
    const TAKES_GANGS: bool = true;

    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let (step, mode) = (*step, core.wave.mode.0);
        let controls: PackedControls = bytemuck::cast(step.immediate);
        if Self::USES_FLOATS && (mode ^ PLAIN_MODE) & u32::from(controls.heeded_mode) != 0 {
            std::hint::cold_path();
            return Flow::DivertFrom(0, core.code.in_other_mode);
        }
        // The waves of a gang have one mode.
        let env = controls.env(mode);
        Self::check_positions(&core.wave.registers, &step);
        let outcome = each_wave(
            &mut core.wave,
            &mut core.followers,
            #[inline(always)]
            |wave| Self::operate(simd, &mut wave.registers, env, &step),
        );
        let Err((position, nan_lanes)) = outcome else { return Flow::Next };
        core.nan_lanes = nan_lanes;
        Flow::DivertFrom(position, core.code.with_nans)
    }
}

impl<F, In: Sources<Words>, Out: Outcome<Words>, const SCALAR: usize> Lanewise<F, In, SCALAR>
where
    F: Fn(Env<Words>, In) -> Out + Copy + 'static,
{
    #[inline(always)]
    fn sources<'a>(registers: &'a Registers, step: &Step, bits: &'a Lanes) -> [Source<'a>; 4] {
        [
            Source::new(registers, In::KINDS[0], SCALAR == 0, step.src[0], bits),
            Source::new(registers, In::KINDS[1], SCALAR == 1, step.src[1], bits),
            Source::new(registers, In::KINDS[2], SCALAR == 2, step.src[2], bits),
            Source::new(registers, In::KINDS[3], false, step.src[3], bits),
        ]
    }

    /// Makes the bounds checks of `operate`, so that the compiler can drop them from the loop.
    #[inline(always)]
    fn check_positions(registers: &Registers, step: &Step) {
        registers.pair(step.mask);
        Self::sources(registers, step, &[0; 64]);
        for dword in 0..Out::RESULT.dwords() {
            registers.row(RowId(step.dst).plus(dword));
        }
    }

    /// Computes the formula for one wave. If some lanes may have NaNs, it gives those, and leaves all
    /// results at `BESIDE_NANS`.
    #[inline(always)]
    fn operate<S: Simd>(
        simd: S,
        registers: &mut Registers,
        env: Env<Words>,
        step: &Step,
    ) -> Result<(), u64> {
        let mask = registers.pair(step.mask);
        let bits = match Self::MASK_SOURCE {
            Some(at) => simd.unpack(registers.pair(ScalarId(step.src[at]))),
            None => [0; 64],
        };
        let [a, b, c, d] = Self::sources(registers, step, &bits);
        let (mut low, mut high, mut flags, mut nans) = ([0; 64], [0; 64], [0; 64], [0; 64]);
        for lane in 0..64 {
            let sources = In::from_raw([a.at(lane), b.at(lane), c.at(lane), d.at(lane)]);
            let (Value(value), Value(flag)) = stateless::<F, _, _, _>()(env, sources).into_raw();
            (low[lane], high[lane]) = (value as u32, (value >> 32) as u32);
            flags[lane] = if flag { !0 } else { 0 };
            nans[lane] = if holds_nan(Out::RESULT, low[lane], high[lane]) { !0 } else { 0 };
        }
        if Out::HAS_FLAG {
            registers.set_pair(step.flag, simd.pack(&flags) & mask);
        }
        let may_be_nan = const { Out::RESULT.format().is_some() };
        // The high half of an f64 NaN is an f32 NaN, as are all ones.
        let suspects = match Out::RESULT {
            Kind::F32 => &low,
            Kind::F64 => &high,
            _ => &nans,
        };
        // A branch, where masking would make every store wait for the NaN test.
        if may_be_nan && simd.any_nan(suspects) {
            std::hint::cold_path();
            let lanes = simd.lanes_where(|lane| f32::from_bits(suspects[lane]).is_nan()) & mask;
            if lanes != 0 {
                store(simd, registers, Out::RESULT, BESIDE_NANS, [&low, &high], !0);
                return Err(lanes);
            }
        }
        store(simd, registers, Out::RESULT, RowId(step.dst), [&low, &high], mask);
        Ok(())
    }
}

#[inline(always)]
fn holds_nan(kind: Kind, low: u32, high: u32) -> bool {
    let half = |bits: u32| bits & 0x7fff > 0x7c00;
    match kind {
        Kind::F16 | Kind::F16Pair => half(low) | half(low >> 16),
        _ => f32::from_bits(low).is_nan() | f32::from_bits(high).is_nan(),
    }
}

#[inline(always)]
fn store<S: Simd>(
    simd: S,
    to: &mut Registers,
    kind: Kind,
    rows: RowId,
    value: [&Lanes; 2],
    mask: u64,
) {
    if kind.dwords() >= 1 {
        simd.store(to.row_mut(rows), value[0], mask);
    }
    if kind.dwords() == 2 {
        simd.store(to.row_mut(rows.plus(1)), value[1], mask);
    }
}

fn with_drawn_nans(kind: Kind, value: u64, mut draws: Draws) -> u64 {
    kind.map_floats(
        value,
        |format, bits| if format.is_nan(bits) { draws.nan(format) } else { bits },
    )
}

/// Computes the meaning one lane at a time: in every active lane, or in those left with a NaN.
pub(crate) struct ByLane<const NANS_ONLY: bool>;

impl<const NANS_ONLY: bool> Action for ByLane<NANS_ONLY> {
    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        let detail = &core.code.lane_details[step.detail as usize];
        let (Signature { result, has_flag, .. }, mode) = (detail.meaning.signature, core.wave.mode);
        let registers = &mut core.wave.registers;
        for dword in 0..if NANS_ONLY { result.dwords() } else { 0 } {
            let (others, lanes) =
                (*registers.row(BESIDE_NANS.plus(dword)), registers.pair(step.mask));
            simd.blend(
                registers.row_mut(RowId(step.dst).plus(dword)),
                &others,
                lanes & !core.nan_lanes,
            );
        }
        let lanes = if NANS_ONLY { core.nan_lanes } else { registers.pair(step.mask) };
        core.single_lanes += u64::from(lanes.count_ones());
        let keyed = core.draws.as_mut().map(|draws| (draws.bits(), *draws));
        // A drawn NaN takes no bits from the sources, so the formula need not run again.
        if NANS_ONLY && let Some((key, draws)) = keyed {
            for lane in each_lane(lanes) {
                let draws = draws.for_sources(key, detail.sources(registers, step, lane));
                let value = registers.lane(BESIDE_NANS, result.dwords(), lane);
                let value = with_drawn_nans(result, value, draws);
                registers.set_lane(RowId(step.dst), result.dwords(), lane, value);
            }
            return Flow::Next;
        }
        let mut flags = 0;
        for lane in each_lane(lanes) {
            let sources = detail.sources(registers, step, lane);
            let (mut value, flag) = detail.meaning.evaluate(mode, detail.controls, sources);
            if let Some((key, draws)) = keyed {
                value = with_drawn_nans(result, value, draws.for_sources(key, sources));
            }
            registers.set_lane(RowId(step.dst), result.dwords(), lane, value);
            flags |= u64::from(flag) << lane;
        }
        if has_flag && !NANS_ONLY {
            registers.set_pair(step.flag, flags);
        }
        Flow::Next
    }
}

/// Takes over when MODE is not the default. Flushing f32, which whole kernels run under, stays
/// vectorized: the step is run again on flushed copies of its sources.
pub(crate) struct InOtherMode;

impl Action for InOtherMode {
    #[inline(always)]
    fn act<S: Simd>(simd: S, core: &mut Core<'_>, step: &Step) -> Flow {
        const F32_FIELDS: u32 = Mode::F32_INPUT_DENORMALS | Mode::F32_OUTPUT_DENORMALS;
        let detail = &core.code.lane_details[step.detail as usize];
        let controls: PackedControls = bytemuck::cast(step.immediate);
        let unusual = (core.wave.mode.0 ^ PLAIN_MODE) & u32::from(controls.heeded_mode);
        if unusual & !F32_FIELDS != 0 {
            return Flow::Divert(LaneDetail::by_lane());
        }
        let flush = |bits: u32| FloatFormat::F32.flush(bits.into()) as u32;
        let is_f32 = |kind: Kind| kind.format() == Some(FloatFormat::F32);
        let registers = &mut core.wave.registers;
        let immediate = bytemuck::cast(PackedControls { heeded_mode: 0, ..controls });
        let mut again = Step { immediate, ..*step };
        for (at, kind) in detail.meaning.signature.sources.into_iter().enumerate() {
            if !is_f32(kind) || unusual & Mode::F32_INPUT_DENORMALS == 0 {
                continue;
            }
            let scalar = detail.scalar == Some(at);
            again.src[at] = if scalar { ScalarId::SPARE.0 } else { RowId::SPARE.0 + 2 * at as u32 };
            for dword in 0..kind.dwords() {
                let (from, to) = (step.src[at] + dword, again.src[at] + dword);
                if scalar {
                    registers.set_scalar(ScalarId(to), flush(registers.scalar(ScalarId(from))));
                } else {
                    let row = registers.row(RowId(from));
                    *registers.row_mut(RowId(to)) = simd.lanes(|lane| flush(row[lane]));
                }
            }
        }
        let mask = registers.pair(step.mask);
        again.run_alone(core);
        if unusual & Mode::F32_OUTPUT_DENORMALS != 0 {
            for dword in 0..detail.meaning.signature.result.dwords() {
                let row = core.wave.registers.row_mut(RowId(step.dst).plus(dword));
                let flushed = simd.lanes(|lane| flush(row[lane]));
                simd.store(row, &flushed, mask);
            }
        }
        Flow::Next
    }
}
