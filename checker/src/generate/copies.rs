//! Copies from VGPRs to SGPRs, which only some passes are meant to be given.

/// Which copies from a VGPR to an SGPR a function may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CopiesToScalar {
    /// None, as after `si-fix-sgpr-copies`.
    None,
    /// Those of a value that is the same in every lane, as instruction selection makes them.
    Uniform,
    /// Those of any value. The scalar code that follows then means a computation per lane.
    Any,
}
