//! The initializers of globals, as bytes.

use half::{bf16, f16};

use super::tokens::{Cursor, Token, unescape};
use super::types::{Float, Shape, Type, Types};
use crate::limits::MAX_NESTING;

/// A global's initial contents.
#[derive(Debug, Default)]
pub(crate) struct Initializer<'a> {
    /// Runs of bytes by offset. Everything else is zero.
    pub runs: Vec<(u64, Vec<u8>)>,
    pub addresses: Vec<Address<'a>>,
}

/// The address of another global, stored in an initializer.
#[derive(Debug)]
pub(crate) struct Address<'a> {
    pub offset: u64,
    pub size: u64,
    pub symbol: &'a str,
    pub addend: u64,
}

/// A number, or an address with a number added.
type Scalar<'a> = (Option<&'a str>, i128);

impl<'a> Initializer<'a> {
    /// Reads a constant of type `of`; `None` if it is of a kind that is not modelled.
    pub(super) fn parse(
        tokens: Cursor<'_, 'a>,
        of: &Type,
        types: &mut Types<'_, 'a>,
    ) -> Option<Self> {
        let mut initializer = Self::default();
        initializer.place(tokens, of, 0, types, 0)?;
        Some(initializer)
    }

    fn place(
        &mut self,
        mut tokens: Cursor<'_, 'a>,
        of: &Type,
        offset: u64,
        types: &mut Types<'_, 'a>,
        depth: usize,
    ) -> Option<()> {
        if depth > MAX_NESTING {
            types.is_too_deep = true;
            return None;
        }
        match (tokens.0, &of.shape) {
            ([Token::Word("zeroinitializer" | "undef" | "poison"), ..], _) => {}
            ([Token::Word("c"), Token::Quoted(text), ..], _) => self.write(offset, &unescape(text)),
            (
                [Token::Word("splat"), Token::Punct('('), rest @ ..],
                Shape::Vector(count @ ..=1024, _),
            ) => {
                let items = vec![Cursor(rest).item(); *count as usize];
                self.place_members(items, of, offset, types, depth)?;
            }
            (
                [Token::Punct('<'), Token::Punct('{'), rest @ ..]
                | [Token::Punct('[' | '<' | '{'), rest @ ..],
                _,
            ) => {
                self.place_members(Cursor(rest).items(), of, offset, types, depth)?;
            }
            ([Token::Word(word), ..], Shape::Float(format)) => {
                self.write(offset, &float_bits(word, *format)?.to_le_bytes()[..of.size as usize]);
            }
            (_, Shape::Int(_) | Shape::Pointer { .. }) => {
                match scalar(&mut tokens, types, depth)? {
                    (Some(symbol), addend) => {
                        self.addresses.push(Address {
                            offset,
                            size: of.size,
                            symbol,
                            addend: addend as u64,
                        });
                    }
                    (None, value) => {
                        self.write(offset, value.to_le_bytes().get(..of.size as usize)?)
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn place_members(
        &mut self,
        items: Vec<Cursor<'_, 'a>>,
        of: &Type,
        offset: u64,
        types: &mut Types<'_, 'a>,
        depth: usize,
    ) -> Option<()> {
        for (index, mut item) in (0..).zip(items) {
            let (at, member) = of.member(index).filter(|(at, _)| *at < of.size)?;
            types.parse(&mut item)?;
            self.place(item, member, offset + at, types, depth + 1)?;
        }
        Some(())
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        match self.runs.last_mut() {
            Some((start, run)) if *start + run.len() as u64 == offset => {
                run.extend_from_slice(bytes)
            }
            _ => self.runs.push((offset, bytes.to_vec())),
        }
    }
}

fn scalar<'a>(
    tokens: &mut Cursor<'_, 'a>,
    types: &mut Types<'_, 'a>,
    depth: usize,
) -> Option<Scalar<'a>> {
    if depth > MAX_NESTING {
        types.is_too_deep = true;
        return None;
    }
    let word = match tokens.next()? {
        Token::Named('@', name) => return Some((Some(name), 0)),
        Token::Word(word) => word,
        _ => return None,
    };
    match word {
        "null" | "false" | "undef" | "poison" | "zeroinitializer" => Some((None, 0)),
        "true" => Some((None, 1)),
        "addrspacecast" | "bitcast" | "inttoptr" | "ptrtoint" => {
            tokens.expect('(')?;
            typed_scalar(tokens.item(), types, depth)
        }
        "getelementptr" => element_address(tokens.after(Token::Punct('('))?.items(), types, depth),
        _ => Some((None, word.parse().ok()?)),
    }
}

fn typed_scalar<'a>(
    mut tokens: Cursor<'_, 'a>,
    types: &mut Types<'_, 'a>,
    depth: usize,
) -> Option<Scalar<'a>> {
    types.parse(&mut tokens)?;
    scalar(&mut tokens, types, depth + 1)
}

fn element_address<'a>(
    items: Vec<Cursor<'_, 'a>>,
    types: &mut Types<'_, 'a>,
    depth: usize,
) -> Option<Scalar<'a>> {
    let mut items = items.into_iter();
    let mut current = types.parse(&mut items.next()?)?;
    let (symbol, base) = typed_scalar(items.next()?, types, depth)?;
    let mut address = base as u64;
    for (position, item) in items.enumerate() {
        let (None, index) = typed_scalar(item, types, depth)? else { return None };
        let (step, member) = match position {
            0 => ((index as u64).wrapping_mul(current.size), &current),
            _ => current.member(index as u64)?,
        };
        address = address.wrapping_add(step);
        current = member.clone();
    }
    Some((symbol, address.into()))
}

/// IR writes a float in decimal, as the bits of the equal double, or as `0xH` or `0xR` and 16 bits.
fn float_bits(word: &str, format: Float) -> Option<u64> {
    if let Some(bits) = word.strip_prefix("0xH").or_else(|| word.strip_prefix("0xR")) {
        return u64::from_str_radix(bits, 16).ok();
    }
    let value = match word.strip_prefix("0x") {
        Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
        None => word.parse().ok()?,
    };
    let bits = value.to_bits();
    Some(match format {
        Float::Double => bits,
        // A cast would quiet a signalling NaN.
        Float::Single if value.is_nan() => {
            (bits >> 63 << 31) | 0x7f80_0000 | (bits >> 29 & 0x7f_ffff)
        }
        Float::Single => (value as f32).to_bits().into(),
        Float::Half => f16::from_f64(value).to_bits().into(),
        Float::Brain => bf16::from_f64(value).to_bits().into(),
    })
}
