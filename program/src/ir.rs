//! What the IR module at the head of a MIR file says about the machine code: the target, the
//! signatures and attributes of functions, and the globals.
//!
//! Function bodies are skipped, as the machine code has replaced them. So is an entity that is
//! well-formed but of no kind that is modelled.

mod attributes;
mod constant;
mod flaw;
mod metadata;
mod objects;
mod tokens;
mod types;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::attributes::{Extension, IrFunction, IrModule, IrParameter, MemoryEffects};
pub(crate) use self::constant::Initializer;
pub(crate) use self::flaw::Flaw;
pub use self::metadata::{IntegerRange, MetadataId};
pub(crate) use self::metadata::{Metadata, Nodes};
pub(crate) use self::objects::Base;
use self::tokens::unescape;
pub(crate) use self::tokens::{Cursor, Token, entities};
use self::types::Types;
pub(crate) use self::types::{Float, Shape, Type};

/// The facts of one module. Names are as written, without sigil and quotes.
#[derive(Debug, Default)]
pub(crate) struct Module<'a> {
    pub triple: Option<&'a str>,
    pub code_object_version: u64,
    pub functions: FxHashMap<String, Signature<'a>>,
    pub globals: Vec<Global<'a>>,
    /// Every function, variable and alias.
    pub symbols: FxHashSet<String>,
    /// Why the module cannot be trusted to have been read whole.
    pub flaw: Option<Flaw<'a>>,
}

/// A function's header.
#[derive(Debug, Default)]
pub(crate) struct Signature<'a> {
    /// An `amdgpu_*` or `spir_kernel` calling convention; `None` for an ordinary function.
    pub convention: Option<&'a str>,
    /// `None` if the type of one could not be read.
    pub parameters: Option<Vec<Parameter<'a>>>,
    /// String attributes: those of its groups, then its own. A bare key has an empty value.
    attributes: Vec<Rc<Attributes<'a>>>,
    pub required_group_size: Option<[u32; 3]>,
}

type Attributes<'a> = FxHashMap<&'a str, &'a str>;

impl<'a> Signature<'a> {
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.iter().rev().find_map(|group| group.get(key).copied())
    }
}

#[derive(Debug)]
pub(crate) struct Parameter<'a> {
    pub name: Option<&'a str>,
    /// The type in the kernel-argument segment: what a `byref` parameter points to.
    pub stored: Rc<Type>,
    /// The alignment in the kernel-argument segment.
    pub align: u64,
    /// The alignment of what a pointer points to.
    pub pointee_align: Option<u64>,
    /// Added by LLVM to preload a hidden argument; the caller passes nothing for it.
    pub hidden: bool,
    /// The OpenCL type, such as `uint*`.
    pub source_type: Option<&'a str>,
}

#[derive(Debug)]
pub(crate) struct Global<'a> {
    pub name: &'a str,
    pub space: u32,
    pub size: u64,
    pub align: u64,
    pub constant: bool,
    /// `None` where the contents are defined elsewhere, or cannot be read.
    pub initializer: Option<Initializer<'a>>,
    /// The address that LLVM's LDS lowering gave it.
    pub absolute_address: Option<u64>,
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str) -> Self {
        let entities = tokens::entities(text);
        let mut module = Self { code_object_version: 5, ..Self::default() };
        let mut context = Context::default();
        for entity in &entities {
            context.record(entity, &mut module);
        }
        module.code_object_version = context.stated_version.unwrap_or(module.code_object_version);
        for entity in &entities {
            match entity.as_slice() {
                [Token::Word("define" | "declare"), rest @ ..] => {
                    module.functions.extend(context.function(rest))
                }
                [Token::Named('@', name), Token::Punct('='), rest @ ..] => {
                    module.symbols.insert(self::name(name));
                    module.globals.extend(context.global(name, Cursor(rest)));
                }
                _ => {}
            }
        }
        module.symbols.extend(module.functions.keys().cloned());
        module.flaw = match context.types.is_too_deep {
            true => Some(Flaw::TooDeep),
            false => entities.iter().find_map(|entity| Flaw::of(entity)),
        };
        module
    }
}

/// What functions and globals refer to, wherever in the module it is defined.
#[derive(Default)]
struct Context<'t, 'a> {
    types: Types<'t, 'a>,
    attribute_groups: FxHashMap<&'a str, Rc<Attributes<'a>>>,
    metadata: FxHashMap<&'a str, Cursor<'t, 'a>>,
    stated_version: Option<u64>,
}

impl<'t, 'a> Context<'t, 'a> {
    fn record(&mut self, entity: &'t [Token<'a>], module: &mut Module<'a>) {
        use Token::{Named, Punct, Quoted, Word};
        match entity {
            [Word("target"), Word("triple"), Punct('='), Quoted(triple), ..] => {
                module.triple = Some(triple)
            }
            // LLVM 18 added address space 9, and made version 5 the default.
            [Word("target"), Word("datalayout"), Punct('='), Quoted(layout), ..]
                if !layout.contains("-p9:") =>
            {
                module.code_object_version = 4;
            }
            [Named('%', name), Punct('='), Word("type"), rest @ ..] => {
                self.types.define(name, Cursor(rest))
            }
            [Word("attributes"), Named('#', id), rest @ ..] => {
                self.attribute_groups.insert(id, string_attributes(rest));
            }
            [Named('!', id), Punct('='), rest @ ..] => {
                let keys = ["amdhsa_code_object_version", "amdgpu_code_object_version"];
                if let Some(mut flag) =
                    keys.into_iter().find_map(|key| Cursor(rest).after(Quoted(key)))
                {
                    flag = flag.after(Word("i32")).unwrap_or(flag);
                    self.stated_version = flag.number().map(|version| version / 100);
                }
                self.metadata.insert(id, Cursor(rest));
            }
            _ => {}
        }
    }

    /// The last token of each item in the node attached as `!kind`: its number or its string.
    fn attached(&self, entity: Cursor<'t, 'a>, kind: &str) -> Option<Vec<&'a str>> {
        let node = match entity.after(Token::Named('!', kind))? {
            inline @ Cursor([Token::Named('!', ""), ..]) => inline,
            Cursor([Token::Named('!', id), ..]) => *self.metadata.get(id)?,
            _ => return None,
        };
        let value = |item: &Cursor<'_, 'a>| match item.0.last() {
            Some(Token::Word(text) | Token::Quoted(text)) => Some(*text),
            _ => None,
        };
        node.after(Token::Punct('{'))?.items().iter().map(value).collect()
    }

    fn function(&mut self, header: &'t [Token<'a>]) -> Option<(String, Signature<'a>)> {
        let at = header.iter().position(|token| matches!(token, Token::Named('@', _)))?;
        let (prefix, [Token::Named(_, name), Token::Punct('('), rest @ ..]) = header.split_at(at)
        else {
            return None;
        };
        let mut suffix = Cursor(rest);
        let declared = suffix.items();
        let mut source_types = self.attached(suffix, "kernel_arg_base_type").into_iter().flatten();
        let parameters = declared
            .into_iter()
            .map(|tokens| self.parameter(tokens, source_types.next()))
            .collect();
        let groups = suffix.0.iter().filter_map(|token| match token {
            Token::Named('#', id) => self.attribute_groups.get(id).cloned(),
            _ => None,
        });
        let signature = Signature {
            convention: prefix.iter().find_map(|token| match *token {
                Token::Word(word) if word.starts_with("amdgpu_") || word == "spir_kernel" => {
                    Some(word)
                }
                _ => None,
            }),
            parameters,
            attributes: groups.chain([string_attributes(suffix.0)]).collect(),
            required_group_size: self.attached(suffix, "reqd_work_group_size").and_then(|sizes| {
                sizes
                    .iter()
                    .map(|size| size.parse().ok())
                    .collect::<Option<Vec<_>>>()?
                    .try_into()
                    .ok()
            }),
        };
        Some((self::name(name), signature))
    }

    fn parameter(
        &mut self,
        mut tokens: Cursor<'t, 'a>,
        source_type: Option<&'a str>,
    ) -> Option<Parameter<'a>> {
        let declared = self.types.parse(&mut tokens)?;
        let stated_align = alignment(tokens);
        let (stored, align, pointee_align) = match tokens.after(Token::Word("byref")) {
            Some(mut inside) => {
                inside.expect('(')?;
                (self.types.parse(&mut inside)?, stated_align, None)
            }
            None => (declared, None, stated_align),
        };
        Some(Parameter {
            name: match tokens.0.last() {
                Some(Token::Named('%', name)) if name.parse::<u32>().is_err() => Some(name),
                _ => None,
            },
            align: align.unwrap_or(stored.align),
            stored,
            pointee_align,
            hidden: tokens.0.contains(&Token::Quoted("amdgpu-hidden-argument")),
            source_type,
        })
    }

    fn global(&mut self, name: &'a str, mut tokens: Cursor<'t, 'a>) -> Option<Global<'a>> {
        let (mut space, mut set_by_host) = (0, false);
        let constant = loop {
            space = tokens.address_space().unwrap_or(space);
            match tokens.next()? {
                Token::Word("global") => break false,
                Token::Word("constant") => break true,
                Token::Word("externally_initialized") => set_by_host = true,
                _ => {}
            }
        };
        let of = self.types.parse(&mut tokens)?;
        let value = tokens.item();
        let address = self.attached(tokens, "absolute_symbol");
        Some(Global {
            name,
            space,
            size: of.size,
            align: alignment(tokens).unwrap_or(of.align),
            constant: constant && !set_by_host,
            initializer: Initializer::parse(value, &of, &mut self.types),
            absolute_address: address.and_then(|range| range.first()?.parse().ok()),
        })
    }
}

fn alignment(tokens: Cursor<'_, '_>) -> Option<u64> {
    tokens.after(Token::Word("align"))?.number().filter(|align| align.is_power_of_two())
}

fn string_attributes<'a>(mut tokens: &[Token<'a>]) -> Rc<Attributes<'a>> {
    let mut attributes = Attributes::default();
    while let Some(token) = tokens.split_off_first() {
        if let Token::Quoted(key) = *token {
            let (value, rest) = match tokens {
                [Token::Punct('='), Token::Quoted(value), rest @ ..] => (*value, rest),
                _ => ("", tokens),
            };
            attributes.insert(key, value);
            tokens = rest;
        }
    }
    Rc::new(attributes)
}

/// The symbol that a name stands for, once its escapes are resolved.
pub(crate) fn name(written: &str) -> String {
    String::from_utf8_lossy(&unescape(written)).into_owned()
}
