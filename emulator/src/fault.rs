//! What can go wrong in a run, in words.

use std::fmt;

use wavefold_program::{AddressSpace, ChoiceError};

use crate::machine::{Core, Stop};
use crate::{AccessKind, Executable, LaunchError, Site, WaveId};

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The kernel went wrong.
    #[error("{0}")]
    Fault(Box<Fault>),
    /// The run reached something that is not modelled.
    #[error("{0}")]
    Unmodelled(Box<Fault>),
    /// The launch does not fit the kernel.
    #[error(transparent)]
    Launch(#[from] LaunchError),
    /// It is not clear which kernel to run.
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    /// The kernel of this name must run first, and only a linker can list what it calls.
    #[error("the constructor `{0}` cannot be run from MIR; compile it to a code object")]
    ConstructorInMir(String),
}

/// Why a wave stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// An access to memory that is not there, or a store to constant memory.
    OutOfBounds {
        /// The memory that was addressed.
        space: AddressSpace,
        /// What was tried.
        kind: AccessKind,
        /// The lane, unless the access was scalar.
        lane: Option<u32>,
        /// Its first byte.
        address: u64,
        /// Its size.
        bytes: u32,
    },
    /// It ran more instructions than the fuel allows.
    OutOfFuel,
    /// It waits at a barrier that another wave did not reach before fuel ran out.
    Barrier {
        /// That wave.
        missing_wave: u32,
    },
    /// `s_trap`.
    Trap,
    /// A jump to an address with no instruction.
    BadJump(u64),
    /// It ran past the last instruction of a function.
    PastTheEnd,
    /// Calls in MIR nested too deeply.
    CallsTooDeep,
    /// Before `si-fix-sgpr-copies`: lanes disagree on what must be uniform, such as a branch.
    Divergent,
    /// The reason that an instruction cannot be run.
    Unmodelled(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::OutOfBounds { space, kind, address, bytes, .. } => {
                let kind = match kind {
                    AccessKind::Load => "load",
                    AccessKind::Store => "store",
                    AccessKind::Atomic => "atomic",
                };
                let outside = match space {
                    AddressSpace::Lds => "LDS",
                    AddressSpace::Private => "the stack",
                    _ if kind == "load" => "every buffer",
                    _ => "every writable buffer",
                };
                write!(f, "a {bytes}-byte {kind} at address {address:#x} is outside {outside}")
            }
            Cause::OutOfFuel => write!(f, "out of fuel: the loop may be endless"),
            Cause::Barrier { missing_wave } => write!(
                f,
                "a barrier cannot complete: wave {missing_wave} ran out of fuel before reaching it"
            ),
            Cause::Trap => write!(f, "the kernel trapped"),
            Cause::BadJump(address) => {
                write!(f, "a jump to address {address:#x}, where there is no instruction")
            }
            Cause::PastTheEnd => write!(f, "the wave ran past the end of its function"),
            Cause::CallsTooDeep => {
                write!(f, "calls are nested too deeply: the recursion may be endless")
            }
            Cause::Divergent => write!(f, "the lanes disagree on a value that must be uniform"),
            Cause::Unmodelled(reason) => write!(f, "{reason}"),
        }
    }
}

/// Why and where a wave stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Fault {
    /// What happened.
    pub cause: Cause,
    /// The instruction; out of range if the function has none.
    pub site: Site,
    /// The wave.
    pub wave: WaveId,
    /// The name of the kernel or function that was started.
    pub kernel: String,
    /// The instruction's text, and where it stands in the input.
    pub instruction: Option<(String, String)>,
    /// For an access out of bounds, how it lies to the nearest memory.
    pub nearest: Option<String>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WaveId { group: [x, y, z], wave } = self.wave;
        write!(
            f,
            "{}\n  in kernel {}, work-group ({x}, {y}, {z}), wave {wave}",
            self.cause, self.kernel
        )?;
        if let Cause::OutOfBounds { lane: Some(lane), .. } = self.cause {
            write!(f, ", lane {lane}")?;
        }
        if let Some((text, position)) = &self.instruction {
            write!(f, "\n  at {position}: {text}")?;
        }
        self.nearest.iter().try_for_each(|nearest| write!(f, "\n  {nearest}"))
    }
}

impl Executable<'_> {
    pub(crate) fn explain(&self, stop: Stop, core: &Core<'_>) -> RunError {
        let Stop { cause, site, wave } = stop;
        let exists = (site.index as usize) < self.site_count();
        let fault = Box::new(Fault {
            kernel: self.functions[0].name.clone(),
            instruction: exists.then(|| (self.text(site), self.position(site))),
            nearest: nearest(&cause, core),
            cause,
            site,
            wave,
        });
        match fault.cause {
            Cause::Unmodelled(_) | Cause::Divergent => RunError::Unmodelled(fault),
            _ => RunError::Fault(fault),
        }
    }
}

fn nearest(cause: &Cause, core: &Core<'_>) -> Option<String> {
    let &Cause::OutOfBounds { space, address, .. } = cause else { return None };
    Some(match space {
        AddressSpace::Lds => format!("the work-group has {} bytes of LDS", core.lds.len()),
        AddressSpace::Private => {
            format!("each lane has {} bytes of stack", core.wave.stack.extent.len())
        }
        _ => {
            let region = core.map.nearest(address)?;
            let offset = i128::from(address) - i128::from(region.address);
            let (size, start) = (region.window.size(), region.address);
            format!(
                "the nearest buffer is {}, {size} bytes at {start:#x}; the access is at offset {offset}",
                region.name
            )
        }
    })
}
