//! What each atomic makes of the old contents.

use wavefold_isa::{AtomicOp, Target};
use wavefold_program::{AddressSpace, Mode};

use crate::number::{Bf16, F16, Float};

/// The mode of an atomic's floats. LDS heeds the wave's. The caches have rules of their own.
pub fn mode_in(space: AddressSpace, wave_mode: Mode, target: Target) -> Mode {
    let denormals = Mode::F32_INPUT_DENORMALS | Mode::F32_OUTPUT_DENORMALS;
    match space {
        AddressSpace::Lds => wave_mode,
        _ => Mode::default().with(denormals, target.keeps_atomic_f32_denormals()),
    }
}

/// The new contents of `bytes` (4 or 8) that held `old`. Floats flush as `mode` says.
#[inline]
pub fn apply(op: AtomicOp, bytes: u32, old: u64, data: [u64; 2], mode: Mode) -> Option<u64> {
    let [first, second] = data;
    let signed = |value: u64| (value << (64 - 8 * bytes)) as i64;
    Some(match op {
        AtomicOp::Swap => first,
        AtomicOp::Cmpswap if old == second => first,
        AtomicOp::Cmpswap => old,
        AtomicOp::Add => old.wrapping_add(first),
        AtomicOp::Sub => old.wrapping_sub(first),
        AtomicOp::Rsub => first.wrapping_sub(old),
        AtomicOp::Smin => std::cmp::min_by_key(old, first, |&value| signed(value)),
        AtomicOp::Smax => std::cmp::max_by_key(old, first, |&value| signed(value)),
        AtomicOp::Umin => old.min(first),
        AtomicOp::Umax => old.max(first),
        AtomicOp::And => old & first,
        AtomicOp::Or => old | first,
        AtomicOp::Xor => old ^ first,
        AtomicOp::Inc if old >= first => 0,
        AtomicOp::Inc => old + 1,
        AtomicOp::Dec if old == 0 || old > first => first,
        AtomicOp::Dec => old - 1,
        AtomicOp::Mskor => old & !first | second,
        AtomicOp::Wrap => old.checked_sub(first).unwrap_or(old.wrapping_add(second)),
        AtomicOp::Condxchg => [0, 32].into_iter().fold(old, |value, shift| {
            let (dword, top) = (0xffff_ffff_u64 << shift, 1 << (shift + 31));
            if first & top != 0 { value & !dword | first & dword & !top } else { value }
        }),
        AtomicOp::Fadd if bytes == 4 => sum::<f32>(old, first, mode),
        // No adder flushes an f64.
        AtomicOp::Fadd => sum::<f64>(old, first, Mode::default()),
        AtomicOp::PkAddF16 => {
            sum::<F16>(old, first, mode) | sum::<F16>(old >> 16, first >> 16, mode) << 16
        }
        AtomicOp::PkAddBf16 => {
            sum::<Bf16>(old, first, mode) | sum::<Bf16>(old >> 16, first >> 16, mode) << 16
        }
        AtomicOp::Fcmpswap | AtomicOp::Fmin | AtomicOp::Fmax if bytes == 4 => {
            choose::<f32>(op, old, data, mode)
        }
        AtomicOp::Fcmpswap | AtomicOp::Fmin | AtomicOp::Fmax => choose::<f64>(op, old, data, mode),
        _ => return None,
    })
}

fn read<F: Float>(bits: u64, mode: Mode) -> F {
    if mode.denormals(F::BITS).inputs { F::with_bits(bits) } else { F::with_bits(bits).flushed() }
}

/// Always rounded to nearest. Rounding to f64 first does a narrower sum no harm.
fn sum<F: Float>(old: u64, data: u64, mode: Mode) -> u64 {
    let (old, data) = (read::<F>(old, mode), read::<F>(data, mode));
    let sum = F::nearest(old.wide() + data.wide());
    if sum.nan() {
        let source = [old, data].into_iter().find(|x| x.nan());
        return F::FORMAT.default_nan() | source.map_or(F::FORMAT.sign(), F::bits);
    }
    if mode.denormals(F::BITS).outputs { sum } else { sum.flushed() }.bits()
}

/// The atomics that compare floats. A minimum or maximum flushes only to compare.
fn choose<F: Float>(op: AtomicOp, old: u64, [first, second]: [u64; 2], mode: Mode) -> u64 {
    let (held, new) = (read::<F>(old, mode), read::<F>(first, mode));
    let better = match op {
        AtomicOp::Fmin => extreme(held, new, held.precedes(new)),
        AtomicOp::Fmax => extreme(held, new, new.precedes(held)),
        _ => return if held.wide() == read::<F>(second, mode).wide() { new } else { held }.bits(),
    };
    match better.bits() {
        bits if bits == held.bits() => old,
        bits if bits == new.bits() => first,
        quieted => quieted,
    }
}

/// A quiet NaN loses to a number, and a signalling one wins.
fn extreme<F: Float>(held: F, new: F, keeps: bool) -> F {
    match held {
        _ if held.signalling() || new.signalling() => F::quiet_nan(),
        _ if !held.nan() && (keeps || new.nan()) => held,
        _ => new,
    }
}
