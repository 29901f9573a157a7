//! IR types, laid out by AMDGPU's data layout.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tokens::{Cursor, Token};
use crate::limits::MAX_NESTING;

/// A sized type.
#[derive(Debug)]
pub(crate) struct Type {
    pub shape: Shape,
    /// The bytes between neighbours in an array.
    pub size: u64,
    pub align: u64,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Int(u32),
    Float(Float),
    /// `pointee` is known only from the typed pointers of LLVM 14 and earlier.
    Pointer {
        space: u32,
        pointee: Option<Rc<Type>>,
    },
    Vector(u64, Rc<Type>),
    Array(Rc<Type>),
    /// Each field with its offset.
    Struct(Vec<(u64, Rc<Type>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Float {
    Half,
    Brain,
    Single,
    Double,
}

impl Type {
    fn int(bits: u32) -> Self {
        let bytes = u64::from(bits).div_ceil(8);
        let align = bytes.next_power_of_two().min(8);
        Self { shape: Shape::Int(bits), size: bytes.next_multiple_of(align), align }
    }

    fn float(format: Float, size: u64) -> Self {
        Self { shape: Shape::Float(format), size, align: size }
    }

    fn pointer(space: u32, pointee: Option<Rc<Type>>) -> Self {
        let size = match space {
            2 | 3 | 5 | 6 => 4,
            7 | 9 => 32,
            8 => 16,
            _ => 8,
        };
        Self { shape: Shape::Pointer { space, pointee }, size, align: size }
    }

    fn vector(count: u64, element: Rc<Type>) -> Option<Self> {
        let bits = match element.shape {
            Shape::Int(bits) => u64::from(bits),
            _ => element.size.checked_mul(8)?,
        };
        let size = count.checked_mul(bits)?.div_ceil(8).checked_next_power_of_two()?;
        Some(Self { shape: Shape::Vector(count, element), size, align: size })
    }

    fn array(count: u64, element: Rc<Type>) -> Option<Self> {
        let (size, align) = (count.checked_mul(element.size)?, element.align);
        Some(Self { shape: Shape::Array(element), size, align })
    }

    fn structure(types: Vec<Rc<Type>>, packed: bool) -> Option<Self> {
        let (mut size, mut align) = (0_u64, 1);
        let mut fields = Vec::with_capacity(types.len());
        for field in types {
            let field_align = if packed { 1 } else { field.align };
            let offset = size.checked_next_multiple_of(field_align)?;
            size = offset.checked_add(field.size)?;
            align = align.max(field_align);
            fields.push((offset, field));
        }
        Some(Self {
            shape: Shape::Struct(fields),
            size: size.checked_next_multiple_of(align)?,
            align,
        })
    }

    /// The offset and type of an aggregate's member.
    pub(super) fn member(&self, index: u64) -> Option<(u64, &Rc<Type>)> {
        match &self.shape {
            Shape::Vector(_, element) | Shape::Array(element) => {
                Some((index.wrapping_mul(element.size), element))
            }
            Shape::Struct(fields) => {
                let (offset, field) = fields.get(usize::try_from(index).ok()?)?;
                Some((*offset, field))
            }
            _ => None,
        }
    }
}

/// The module's named types, each laid out once, when first used.
#[derive(Default)]
pub(super) struct Types<'t, 'a> {
    definitions: FxHashMap<&'a str, Cursor<'t, 'a>>,
    laid_out: FxHashMap<&'a str, Rc<Type>>,
    /// A type or a constant was given up at the limit of nesting.
    pub is_too_deep: bool,
}

impl<'t, 'a> Types<'t, 'a> {
    pub fn define(&mut self, name: &'a str, definition: Cursor<'t, 'a>) {
        self.definitions.insert(name, definition);
    }

    /// Reads a type; `None` if it has no size or cannot be read.
    pub fn parse(&mut self, tokens: &mut Cursor<'_, 'a>) -> Option<Rc<Type>> {
        self.nested(tokens, 0)
    }

    fn nested(&mut self, tokens: &mut Cursor<'_, 'a>, depth: usize) -> Option<Rc<Type>> {
        if depth > MAX_NESTING {
            self.is_too_deep = true;
            return None;
        }
        let mut parsed = self.base(tokens, depth + 1);
        if tokens.expect('(').is_some() {
            tokens.items();
            parsed = None;
        }
        for _ in depth..MAX_NESTING {
            let mut ahead = *tokens;
            let space = ahead.address_space().unwrap_or(0);
            if ahead.expect('*').is_none() {
                break;
            }
            *tokens = ahead;
            parsed = Some(Rc::new(Type::pointer(space, parsed)));
        }
        parsed
    }

    fn base(&mut self, tokens: &mut Cursor<'_, 'a>, depth: usize) -> Option<Rc<Type>> {
        let parsed = match tokens.next()? {
            Token::Named('%', name) => return self.named(name, depth),
            Token::Word("ptr") => Type::pointer(tokens.address_space().unwrap_or(0), None),
            Token::Word("half") => Type::float(Float::Half, 2),
            Token::Word("bfloat") => Type::float(Float::Brain, 2),
            Token::Word("float") => Type::float(Float::Single, 4),
            Token::Word("double") => Type::float(Float::Double, 8),
            Token::Word(word) => Type::int(word.strip_prefix('i')?.parse().ok()?),
            Token::Punct('{') => self.structure(tokens, false, depth)?,
            Token::Punct('<') if tokens.expect('{').is_some() => {
                let packed = self.structure(tokens, true, depth);
                tokens.expect('>')?;
                packed?
            }
            Token::Punct(open @ ('<' | '[')) => {
                let mut inside = tokens.items().pop()?;
                let count = inside.number()?;
                inside.eat(Token::Word("x"));
                let element = self.nested(&mut inside, depth)?;
                if open == '<' {
                    Type::vector(count, element)?
                } else {
                    Type::array(count, element)?
                }
            }
            _ => return None,
        };
        Some(Rc::new(parsed))
    }

    fn structure(
        &mut self,
        tokens: &mut Cursor<'_, 'a>,
        packed: bool,
        depth: usize,
    ) -> Option<Type> {
        let fields = tokens.items().into_iter().map(|mut field| self.nested(&mut field, depth));
        Type::structure(fields.collect::<Option<_>>()?, packed)
    }

    fn named(&mut self, name: &'a str, depth: usize) -> Option<Rc<Type>> {
        // Taking the definition out ends the recursion of a type that points to itself.
        if let Some(mut definition) = self.definitions.remove(name) {
            let parsed = self.nested(&mut definition, depth)?;
            self.laid_out.insert(name, parsed);
        }
        self.laid_out.get(name).cloned()
    }
}
