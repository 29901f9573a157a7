//! What a memory instruction does.

/// The memory that an address refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Device memory, by a 64-bit address.
    Global,
    /// The lane's private memory.
    Scratch,
    /// The work-group's local data share.
    Lds,
    /// Global, scratch or LDS, as the address decides.
    Flat,
    /// Device memory, through a buffer descriptor.
    Buffer,
}

/// How an atomic makes the new contents from the old, `m`, and its data, `d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AtomicOp {
    /// `d`.
    Swap,
    /// A new value if `m` equals a given one. LDS takes the given one first, the others second.
    Cmpswap,
    /// As `Cmpswap`, comparing floats.
    Fcmpswap,
    /// `m + d`.
    Add,
    /// `m - d`.
    Sub,
    /// `d - m`.
    Rsub,
    /// The signed minimum.
    Smin,
    /// The unsigned minimum.
    Umin,
    /// The signed maximum.
    Smax,
    /// The unsigned maximum.
    Umax,
    /// `m & d`.
    And,
    /// `m | d`.
    Or,
    /// `m ^ d`.
    Xor,
    /// `m + 1`, or 0 if `m >= d`.
    Inc,
    /// `m - 1`, or `d` if `m` is 0 or above `d`.
    Dec,
    /// `m & !d0 | d1`.
    Mskor,
    /// `m - d0` if `m >= d0`, else `m + d1`.
    Wrap,
    /// Each dword of `d` whose top bit is set, without that bit.
    Condxchg,
    /// The float sum.
    Fadd,
    /// The float minimum.
    Fmin,
    /// The float maximum.
    Fmax,
    /// Two half-precision sums.
    PkAddF16,
    /// Two bfloat16 sums.
    PkAddBf16,
}

/// The direction of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryOp {
    /// From memory.
    Load,
    /// To memory.
    Store,
    /// Both at once. A result, if there is one, gets the old contents.
    Atomic(AtomicOp),
}

/// Half of a 32-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    /// Bits 0 to 15.
    Low,
    /// Bits 16 to 31.
    High,
}

/// One access to memory, for each lane or, in scalar memory, for the wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// Where.
    pub space: Space,
    /// What is done there.
    pub operation: MemoryOp,
    /// The bytes at each address.
    pub bytes: u8,
    /// A load of less than a dword extends the sign.
    pub signed: bool,
    /// The half of the register that a `d16` form loads to or stores from.
    pub half: Option<Half>,
    /// There are two addresses, and each offset counts this many times `bytes`.
    pub stride: Option<u8>,
    /// The load transposes elements of this many bits between lanes.
    pub transposes: Option<u8>,
    /// The buffer descriptor's format converts the data; `bytes` is then its size in registers.
    pub formatted: bool,
    /// A formatted access has this many components of 16 bits, rather than one in each dword.
    pub d16: Option<u8>,
}

impl MemoryAccess {
    /// Whether it is an atomic that computes in floating point.
    pub(crate) fn is_float_atomic(self) -> bool {
        use AtomicOp::*;
        matches!(
            self.operation,
            MemoryOp::Atomic(Fcmpswap | Fadd | Fmin | Fmax | PkAddF16 | PkAddBf16)
        )
    }
}
