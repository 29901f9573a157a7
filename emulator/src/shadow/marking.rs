//! Domains whose values of up to 32 bits can be kept as marks.

use wavefold_semantics::{Bits, Freedom, Interpreter, Kind, Primitive, Tracked, Tracker};

/// A domain that a [`Shadow`](crate::Shadow) can keep. A mark is zero if and only if nothing
/// unspecified reaches its value.
pub trait Marking: Interpreter {
    /// The value that has these bits in this run, and a mark that is not zero.
    fn marked(&mut self, bits: Bits, mark: u32) -> Self::Value;

    /// The mark of a value of up to 32 bits.
    fn mark_of(&mut self, value: Self::Value) -> u32;

    /// The mark of `width` bits that nothing has written.
    fn undefined(&mut self, width: u32) -> u32;

    /// Whether it marks what is unspecified for this reason.
    fn marks(&self, freedom: Freedom) -> bool;

    /// Whether it marks what only the hardware decides: a NaN's sign and payload, and the clock.
    fn marks_nans(&self) -> bool;
}

/// A mark is the mask of the unspecified bits.
impl Marking for Tracker {
    fn marked(&mut self, bits: Bits, mark: u32) -> Tracked {
        Tracked::new(bits.width, bits.value, mark.into())
    }

    fn mark_of(&mut self, value: Tracked) -> u32 {
        value.unspecified as u32
    }

    fn undefined(&mut self, width: u32) -> u32 {
        Bits::mask(width) as u32
    }

    fn marks(&self, freedom: Freedom) -> bool {
        match self {
            Tracker::Choices => true,
            Tracker::Uninitialised => freedom == Freedom::Undefined,
            Tracker::Poison => freedom == Freedom::Poison,
        }
    }

    fn marks_nans(&self) -> bool {
        *self == Tracker::Choices
    }
}

pub(super) fn value_of<M: Marking>(marking: &mut M, bits: Bits, mark: u32) -> M::Value {
    if mark == 0 { marking.constant(bits) } else { marking.marked(bits, mark) }
}

/// `width` bits of a value of `whole` bits, from bit `low` on.
pub(super) fn field<M: Marking>(
    marking: &mut M,
    (value, whole): (M::Value, u32),
    low: u32,
    width: u32,
) -> M::Value {
    let count = marking.constant(Bits::new(32, low.into()));
    let shifted = marking.primitive(Primitive::ShiftRight, whole, &[value, count]);
    marking.primitive(Primitive::Truncate, width, &[shifted])
}

pub(super) fn mark_of_dword<M: Marking>(
    marking: &mut M,
    value: M::Value,
    width: u32,
    dword: u32,
) -> u32 {
    let dword = match width {
        64 => field(marking, (value, 64), 32 * dword, 32),
        32 => value,
        _ => marking.primitive(Primitive::ZeroExtend, 32, &[value]),
    };
    marking.mark_of(dword)
}

/// The 64-bit mask with these bits of some lanes, and zeros elsewhere.
pub(super) fn mask_of<M: Marking>(marking: &mut M, bits: &[(usize, M::Value)]) -> M::Value {
    let none = marking.constant(Bits::new(64, 0));
    bits.iter().fold(none, |mask, &(lane, bit)| {
        let wide = marking.primitive(Primitive::ZeroExtend, 64, &[bit]);
        let count = marking.constant(Bits::new(32, lane as u64));
        let placed = marking.primitive(Primitive::ShiftLeft, 64, &[wide, count]);
        marking.primitive(Primitive::Or, 64, &[mask, placed])
    })
}

pub(super) fn may_or_may_not_be_zero<M: Marking>(
    marking: &mut M,
    value: M::Value,
    kind: Kind,
) -> bool {
    let zero = marking.constant(Bits::new(kind.bits(), 0));
    let is_zero = marking.primitive(Primitive::Equal, 1, &[value, zero]);
    mark_of_dword(marking, is_zero, 1, 0) != 0
}

/// Computed floats with the signs and payloads of their NaNs left free, if there is any NaN.
pub(super) fn with_free_nans<M: Marking>(
    marking: &mut M,
    kind: Kind,
    bits: u64,
) -> Option<M::Value> {
    let format = kind.format()?;
    let floats = [bits, bits.unbounded_shr(format.bits)].map(|it| Bits::new(format.bits, it));
    let floats = &floats[..(kind.bits() / format.bits) as usize];
    if !floats.iter().any(|float| format.is_nan(float.value)) {
        return None;
    }
    let mut freed = floats.iter().map(|&float| {
        let float = marking.constant(float);
        marking.primitive(Primitive::ChooseNan, format.bits, &[float, float])
    });
    let (low, high) = (freed.next()?, freed.next());
    Some(
        high.map_or(low, |high| {
            marking.primitive(Primitive::Concatenate, kind.bits(), &[low, high])
        }),
    )
}
