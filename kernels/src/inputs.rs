//! A launch's arguments: drawn as generate.py draws them, and compared with the expected results.

use std::path::Path;
use std::{fs, io};

use serde_json::Number;
use wavefold_emulator::{Launch, Value};

use crate::Error;
use crate::description::{Argument, Description, Element, Fill, Workload};

/// The arguments of one launch. A run changes the buffers in place.
#[derive(Clone, Debug)]
pub struct Inputs<'a> {
    description: &'a Description,
    workload: &'a Workload,
    /// The bytes of each buffer or scalar.
    contents: Vec<Aligned>,
}

/// Bytes that start on a cache line, as the buffers of `wavefold run` and of PoCL do.
#[derive(Debug)]
struct Aligned {
    padded: Vec<u8>,
    start: usize,
}

impl Aligned {
    fn new(bytes: &[u8]) -> Aligned {
        const LINE: usize = 64;
        let mut padded: Vec<u8> = Vec::with_capacity(LINE + bytes.len());
        let start = padded.as_ptr().addr().wrapping_neg() % LINE;
        padded.resize(start, 0);
        padded.extend_from_slice(bytes);
        Aligned { padded, start }
    }

    fn bytes(&self) -> &[u8] {
        &self.padded[self.start..]
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Aligned {
        Aligned::new(self.bytes())
    }
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(description: &'a Description, workload: &'a Workload) -> Inputs<'a> {
        let contents =
            (0..).zip(&workload.args).map(|(seed, arg)| Aligned::new(&contents(arg, seed)));
        Inputs { description, workload, contents: contents.collect() }
    }

    /// The launch over these buffers.
    pub fn launch(&mut self) -> Launch<'_> {
        let mut launch = Launch::new(self.workload.grid, self.description.block);
        for (argument, contents) in self.workload.args.iter().zip(&mut self.contents) {
            let bytes = &mut contents.padded[contents.start..];
            launch.arguments.push(match argument {
                Argument::Buffer { .. } => Value::Buffer(bytes),
                Argument::Scalar { .. } => Value::Bytes(bytes.to_vec()),
                Argument::Lds { lds } => Value::Lds(*lds),
            });
        }
        launch
    }

    /// Compares each output buffer, within the case's tolerance, with `expected-N.npy` in `folder`.
    pub fn compare(&self, folder: &Path) -> Result<(), Error> {
        for (index, (argument, found)) in self.workload.args.iter().zip(&self.contents).enumerate()
        {
            let &Argument::Buffer { buffer: element, output: true, .. } = argument else {
                continue;
            };
            let (found, path) = (found.bytes(), folder.join(format!("expected-{index}.npy")));
            let expected = array_bytes(&path, found.len()).map_err(Error::file(&path))?;
            let pairs = elements(found, element).zip(elements(&expected, element));
            if let Some((at, pair)) =
                pairs.enumerate().find(|&(_, pair)| !self.close(element, pair))
            {
                let show = |bits| match element.float_value(bits) {
                    Some(value) => value.to_string(),
                    None => format!("{bits:#x}"),
                };
                let (found, expected) = (show(pair.0), show(pair.1));
                return Err(Error::Mismatch { argument: index, element: at, found, expected });
            }
        }
        Ok(())
    }

    fn close(&self, element: Element, (found, expected): (u64, u64)) -> bool {
        let Description { rtol, atol, .. } = self.description;
        let floats = element.float_value(found).zip(element.float_value(expected));
        found == expected || floats.is_some_and(|(x, y)| (x - y).abs() <= atol + rtol * y.abs())
    }
}

fn contents(argument: &Argument, seed: u64) -> Vec<u8> {
    match argument {
        &Argument::Buffer { buffer: element, count, ref fill, .. } => {
            let mut bytes = vec![0; count * element.size()];
            for (step, place) in (1..).zip(bytes.chunks_exact_mut(element.size())) {
                let bits = draw(fill, element, wavefold_emulator::SplitMix64(seed).at(step));
                place.copy_from_slice(&bits.to_le_bytes()[..place.len()]);
            }
            bytes
        }
        Argument::Scalar { scalar, value } => {
            let float = value.as_f64().and_then(|value| scalar.float_bits(value));
            float.unwrap_or(wrapped(value)).to_le_bytes()[..scalar.size()].to_vec()
        }
        Argument::Lds { .. } => Vec::new(),
    }
}

fn draw(fill: &Fill, element: Element, random: u64) -> u64 {
    match fill {
        Fill::Zeros => 0,
        Fill::Uniform { lo, hi } => {
            let value = lo + (hi - lo) * ((random >> 11) as f64 / (1u64 << 53) as f64);
            element.float_bits(value).unwrap_or(value as i64 as u64)
        }
        Fill::Ints { lo, hi } => {
            let span = wrapped(hi).wrapping_sub(wrapped(lo)).wrapping_add(1);
            random.checked_rem(span).unwrap_or(random).wrapping_add(wrapped(lo))
        }
    }
}

/// An integer modulo 2^64.
fn wrapped(number: &Number) -> u64 {
    number.as_i128().unwrap_or(0) as u64
}

fn elements(bytes: &[u8], element: Element) -> impl Iterator<Item = u64> {
    let bits = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    bytes.chunks_exact(element.size()).map(bits)
}

/// The data of a `.npy` file, which must be `length` bytes long.
fn array_bytes(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let file = fs::read(path)?;
    let mut data = &file[..];
    npyz::NpyHeader::from_reader(&mut data)?;
    match data.len() == length {
        true => Ok(data.to_vec()),
        false => Err(io::Error::other(format!("it holds {} bytes, not {length}", data.len()))),
    }
}
