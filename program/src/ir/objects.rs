//! Which object a pointer in a function's body is based on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Cursor, Token, entities};

/// LLVM gives up on a longer search too.
const MOST_VALUES_FOLLOWED: usize = 64;

/// A value, by its sigil and its name.
type Name = (char, Box<str>);

#[derive(Clone, Debug)]
enum Definition {
    Alloca,
    /// An offset from one of these, or a cast or a choice of them.
    BasedOn(Vec<Name>),
}

/// Where a chain of offsets and casts starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Base<'a> {
    Global(&'a str),
    Alloca(&'a str),
    /// A parameter, or an instruction that is not followed.
    Value(&'a str),
}

/// The instructions of one function that make pointers, by the name of their result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pointers(FxHashMap<Box<str>, Definition>);

impl Pointers {
    /// Adds a line of the function's body.
    pub fn record(&mut self, line: &str) {
        let words = [" = getelementptr ", " = alloca ", "cast ", " = phi ", " = select "];
        if !words.iter().any(|word| line.contains(word)) {
            return;
        }
        let tokens = entities(line).concat();
        let [Token::Named('%', name), _, Token::Word(opcode), rest @ ..] = &tokens[..] else {
            return;
        };
        let items = Cursor(rest).items();
        let sources: Option<Vec<Name>> = match (*opcode, &items[..]) {
            ("alloca", _) => return drop(self.0.insert((*name).into(), Definition::Alloca)),
            ("getelementptr", [_, base, ..]) => value(base.0).map(|it| vec![it]),
            ("bitcast" | "addrspacecast", [cast]) => {
                let source = cast.0.rsplitn(2, |&token| token == Token::Word("to")).last();
                source.and_then(value).map(|it| vec![it])
            }
            ("select", [_, choices @ ..]) => choices.iter().map(|it| value(it.0)).collect(),
            ("phi", incoming) => {
                let first = |it: &Cursor| value(it.after(Token::Punct('['))?.item().0);
                incoming.iter().filter(|it| it.0.contains(&Token::Punct('['))).map(first).collect()
            }
            _ => None,
        };
        self.0.extend(sources.map(|sources| ((*name).into(), Definition::BasedOn(sources))));
    }

    /// Every base that a value may have. `None` if there are too many to tell.
    pub fn bases<'a>(&'a self, name: &'a str) -> Option<Vec<Base<'a>>> {
        let (mut pending, mut seen, mut bases) = (vec![('%', name)], FxHashSet::default(), vec![]);
        while let Some(value @ (sigil, name)) = pending.pop() {
            match self.0.get(name) {
                _ if !seen.insert(value) => {}
                _ if seen.len() > MOST_VALUES_FOLLOWED => return None,
                _ if sigil == '@' => bases.push(Base::Global(name)),
                Some(Definition::Alloca) => bases.push(Base::Alloca(name)),
                Some(Definition::BasedOn(sources)) => {
                    pending.extend(sources.iter().map(|(sigil, name)| (*sigil, &**name)))
                }
                None => bases.push(Base::Value(name)),
            }
        }
        Some(bases)
    }
}

/// The value that an operand ends with, or the global in a constant expression.
fn value(operand: &[Token]) -> Option<Name> {
    let global = operand.iter().find(|token| matches!(token, Token::Named('@', _)));
    match *global.or(operand.last())? {
        Token::Named(sigil @ ('@' | '%'), name) => Some((sigil, name.into())),
        _ => None,
    }
}
