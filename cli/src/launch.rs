//! LAUNCH: the options that describe one run of a kernel, and the memory that they ask for.

mod buffer;
mod npy;
mod scalar;
mod spec;

use clap::builder::{OsStringValueParser, TypedValueParser};
use wavefold_emulator::{Launch, Value};
use wavefold_program::{Argument, ArgumentKind, Function, Program};

pub use buffer::Buffer;
use spec::Spec;

use crate::failure::{Failure, warn};

const POINTER_BYTES: usize = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Launch")]
pub struct LaunchOptions {
    /// The kernel, if the input has several
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Work-groups in the grid
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extent, requires = "block")]
    grid: Option<[u32; 3]>,
    /// Work-items in a work-group
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extent, requires = "grid")]
    block: Option<[u32; 3]>,
    /// Dynamic LDS for each work-group
    #[arg(long, value_name = "BYTES", requires = "grid")]
    lds: Option<u32>,
    /// One for each explicit argument, in order: FILE.npy, zeros:f32:1024, random:f32:1024,
    /// u32:7, lds:1024 or struct:u32:7,f32:0.5
    #[arg(long = "arg", value_name = "SPEC", requires = "grid", allow_negative_numbers = true,
        value_parser = OsStringValueParser::new().try_map(Spec::from_argument))]
    arguments: Vec<Spec>,
}

/// A launch with its buffers in memory.
pub struct Prepared<'p> {
    pub kernel: &'p Function,
    grid: [u32; 3],
    block: [u32; 3],
    lds: u32,
    arguments: Vec<Loaded>,
}

enum Loaded {
    Buffer(Buffer),
    Lds(u32),
    /// The bytes of a scalar or a struct, and the buffer that each pointer in it leads to.
    Value(Vec<u8>, Vec<(u32, Buffer)>),
}

impl LaunchOptions {
    /// The files that the arguments are read from.
    pub fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        let fields = self.arguments.iter().flat_map(|spec| match spec {
            Spec::Struct(fields) => &fields[..],
            _ => std::slice::from_ref(spec),
        });
        fields.filter_map(|spec| if let Spec::File(path) = spec { Some(&**path) } else { None })
    }

    /// The kernel, if these options name one or describe a launch.
    pub fn chosen_kernel<'p>(&self, program: &'p Program) -> Result<Option<&'p Function>, Failure> {
        let wanted = self.kernel.is_some() || self.grid.is_some();
        Ok(wanted.then(|| program.choose_kernel(self.kernel.as_deref())).transpose()?)
    }

    /// Picks the kernel and reads or makes its arguments. `None` if no launch was described.
    pub fn prepare<'p>(&self, program: &'p Program) -> Result<Option<Prepared<'p>>, Failure> {
        let (Some(grid), Some(block)) = (self.grid, self.block) else { return Ok(None) };
        let kernel = program.choose_kernel(self.kernel.as_deref())?;
        let declared = kernel.kernel.as_ref().map_or(&[][..], |kernel| &kernel.arguments);
        let arguments = self.arguments.iter().enumerate().map(|(index, spec)| {
            let loaded = load(spec, index as u64, declared.get(index))?;
            declared
                .get(index)
                .map_or(Ok(()), |declared| check_type(index, spec, &loaded, declared))?;
            Ok(loaded)
        });
        let arguments = arguments.collect::<Result<_, Failure>>()?;
        Ok(Some(Prepared { kernel, grid, block, lds: self.lds.unwrap_or(0), arguments }))
    }
}

impl Prepared<'_> {
    /// The launch, with the buffers lent to it.
    pub fn launch(&mut self) -> Launch<'_> {
        let mut launch = Launch::new(self.grid, self.block);
        launch.lds = self.lds;
        launch.arguments.extend(self.arguments.iter_mut().map(|argument| match argument {
            Loaded::Buffer(buffer) => Value::Buffer(buffer.bytes_mut()),
            Loaded::Lds(bytes) => Value::Lds(*bytes),
            Loaded::Value(bytes, buffers) if buffers.is_empty() => Value::Bytes(bytes.clone()),
            Loaded::Value(bytes, buffers) => {
                let buffers =
                    buffers.iter_mut().map(|(offset, buffer)| (*offset, buffer.bytes_mut()));
                Value::Struct { bytes: bytes.clone(), buffers: buffers.collect() }
            }
        }));
        launch
    }

    /// Work-groups on each axis.
    pub fn grid(&self) -> [u32; 3] {
        self.grid
    }

    /// Work-items in a work-group on each axis.
    pub fn block(&self) -> [u32; 3] {
        self.block
    }

    /// The buffer that is argument `index`, or the `nth` of those that a struct argument points to.
    pub fn buffer(&self, index: usize, nth: usize) -> Option<&Buffer> {
        match self.arguments.get(index)? {
            Loaded::Buffer(buffer) if nth == 0 => Some(buffer),
            Loaded::Value(_, buffers) => buffers.get(nth).map(|(_, buffer)| buffer),
            _ => None,
        }
    }
}

fn load(spec: &Spec, seed: u64, declared: Option<&Argument>) -> Result<Loaded, Failure> {
    Ok(match spec {
        Spec::File(path) => {
            let buffer = Buffer::read(path)?;
            let size = buffer.bytes().len();
            match declared
                .is_some_and(|it| it.kind == ArgumentKind::Value && it.size as usize == size)
            {
                true => Loaded::Value(buffer.bytes().to_vec(), Vec::new()),
                false => Loaded::Buffer(buffer),
            }
        }
        &Spec::Zeros(ty, count) => Loaded::Buffer(Buffer::zeros(ty, count)?),
        &Spec::Random(ty, count) => {
            let mut buffer = Buffer::zeros(ty, count)?;
            scalar::fill_random(ty, seed, buffer.bytes_mut());
            Loaded::Buffer(buffer)
        }
        Spec::Scalar(_, bytes) => Loaded::Value(bytes.clone(), Vec::new()),
        &Spec::Lds(bytes) => Loaded::Lds(bytes),
        Spec::Struct(fields) => structure(fields, seed)?,
    })
}

/// Lays the fields out as C does: each at a multiple of its size, with padding at the end.
fn structure(fields: &[Spec], seed: u64) -> Result<Loaded, Failure> {
    let (mut bytes, mut buffers, mut alignment) = (Vec::new(), Vec::new(), 1);
    for (position, field) in (1..).zip(fields) {
        let (value, buffer) = match load(field, seed + (position << 12), None)? {
            Loaded::Value(value, _) => (value, None),
            Loaded::Buffer(buffer) => (vec![0; POINTER_BYTES], Some(buffer)),
            Loaded::Lds(_) => return Err(Failure::new("a struct cannot hold a pointer to LDS")),
        };
        alignment = alignment.max(value.len());
        bytes.resize(bytes.len().next_multiple_of(value.len()), 0);
        buffers.extend(buffer.map(|buffer| (bytes.len() as u32, buffer)));
        bytes.extend(value);
    }
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    Ok(Loaded::Value(bytes, buffers))
}

/// The emulator checks kinds and sizes; only here are the types known that the user wrote.
fn check_type(
    index: usize,
    spec: &Spec,
    loaded: &Loaded,
    declared: &Argument,
) -> Result<(), Failure> {
    let Some(wanted) = declared.element else { return Ok(()) };
    let name = scalar::name(wanted);
    let same_class = |given| scalar::is_float(given) == scalar::is_float(wanted);
    match (spec, loaded, declared.kind) {
        (&Spec::Scalar(given, _), _, ArgumentKind::Value)
            if !same_class(given) && wanted.size() == declared.size as usize =>
        {
            let given = scalar::name(given);
            Err(Failure::new(format!(
                "argument {index} is {name}, not {given}; write {name}:VALUE"
            )))
        }
        (_, Loaded::Buffer(buffer), ArgumentKind::Buffer) if scalar::is_float(wanted) => {
            if let Some(given) = buffer.element().filter(|&given| given != wanted) {
                let given = scalar::name(given);
                warn(&format!("argument {index} points to {name}, but its buffer holds {given}"));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// One to three numbers; an axis that is left out has the value `rest`.
pub fn axes(text: &str, rest: u32) -> Result<[u32; 3], String> {
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|axis| axis.trim().parse()).collect();
    match numbers {
        Ok(numbers) if numbers.len() <= 3 => {
            Ok(std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(rest)))
        }
        _ => Err(format!("expected one to three numbers up to {}, with commas between", u32::MAX)),
    }
}

fn extent(text: &str) -> Result<[u32; 3], String> {
    let extent = axes(text, 1)?;
    if extent.contains(&0) { Err("each axis must be at least 1".into()) } else { Ok(extent) }
}
