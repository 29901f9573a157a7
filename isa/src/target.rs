//! The GPUs that are modelled.

use std::fmt;

/// A GPU. They have no order outside this crate: ask for a feature instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// GCN3: Fiji and Polaris.
    Gfx803,
    /// GCN5: Vega 10.
    Gfx900,
    /// GCN5: Vega 20.
    Gfx906,
    /// CDNA1: MI100.
    Gfx908,
    /// CDNA2: MI200.
    Gfx90a,
    /// CDNA3: MI300.
    Gfx942,
    /// CDNA4: MI350.
    Gfx950,
}

impl Target {
    /// Every target, oldest first.
    pub const ALL: &[Target] = &[
        Target::Gfx803,
        Target::Gfx900,
        Target::Gfx906,
        Target::Gfx908,
        Target::Gfx90a,
        Target::Gfx942,
        Target::Gfx950,
    ];

    /// Whether it is `first`, or newer.
    pub(crate) fn since(self, first: Target) -> bool {
        self as u8 >= first as u8
    }

    /// Whether it is `last`, or older.
    pub(crate) fn through(self, last: Target) -> bool {
        last.since(self)
    }

    /// The name that `-mcpu` takes.
    pub fn name(self) -> &'static str {
        match self {
            Target::Gfx803 => "gfx803",
            Target::Gfx900 => "gfx900",
            Target::Gfx906 => "gfx906",
            Target::Gfx908 => "gfx908",
            Target::Gfx90a => "gfx90a",
            Target::Gfx942 => "gfx942",
            Target::Gfx950 => "gfx950",
        }
    }

    /// The target that LLVM knows by this name. Features, as in `gfx90a:xnack-`, are ignored.
    pub fn from_name(name: &str) -> Option<Target> {
        match name.split(':').next()? {
            "fiji" | "polaris10" | "polaris11" => Some(Target::Gfx803),
            "gfx940" | "gfx941" => Some(Target::Gfx942),
            name => Target::ALL.iter().copied().find(|target| target.name() == name),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
