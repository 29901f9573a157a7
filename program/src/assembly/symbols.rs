//! Labels and variables, and the values of expressions over them.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavefold_isa::Target;

/// How many variables may be defined through each other, as a call chain's register counts are.
const MAX_CHAIN: usize = 512;
/// How many sections and undefined symbols one expression may draw on.
const MAX_BASES: usize = 8;
/// A section is moved by this to see whether a value moves with it. No mask or shift keeps it.
const PROBE: i64 = 0x1234_5678_9abc_def1;

/// A place in the output, and how far the input had been read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub section: usize,
    pub offset: u64,
    pub statement: u32,
}

/// An address that only the loader knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Section(usize),
    /// An undefined name, or any name with a relocation, such as `table@rel32@lo`.
    Symbol(Rc<str>),
}

/// A number, or an offset from a base.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub base: Option<Base>,
    pub offset: i64,
    /// It comes from an address, so LLVM's assembler knows it only once all is laid out.
    is_late: bool,
}

impl Value {
    fn number(offset: i64) -> Value {
        Value { base: None, offset, is_late: false }
    }

    fn undefined(name: &str) -> Value {
        Value { base: Some(Base::Symbol(name.into())), offset: 0, is_late: true }
    }
}

impl From<Position> for Value {
    fn from(at: Position) -> Value {
        Value { base: Some(Base::Section(at.section)), offset: at.offset as i64, is_late: true }
    }
}

#[derive(Clone)]
enum Definition {
    Label(Position),
    Known(Value),
    /// It names something that comes later in the file.
    Formula(Rc<str>, Position),
}

pub(super) struct Symbols {
    target: Target,
    /// A variable may be set again, and a label that is a number reused. Each definition is
    /// kept with its statement, so that a use which is settled later still finds its own.
    definitions: FxHashMap<String, Vec<(u32, Definition)>>,
}

impl Symbols {
    pub fn new(target: Target) -> Symbols {
        Symbols { target, definitions: FxHashMap::default() }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    pub fn is_label(&self, name: &str) -> bool {
        matches!(
            self.definitions.get(name).map(Vec::as_slice),
            Some([(_, Definition::Label(_)), ..])
        )
    }

    pub fn define_label(&mut self, name: &str, at: Position) {
        self.add(name, Definition::Label(at), at);
    }

    pub fn define_number(&mut self, name: &str, number: i64, at: Position) {
        self.add(name, Definition::Known(Value::number(number)), at);
    }

    /// Sets a variable to an expression, which is evaluated now if it can be.
    pub fn assign(&mut self, name: &str, text: &str, at: Position) -> Result<(), String> {
        let definition = match evaluate(text, self.target, &mut |name| self.known(name, at))? {
            Some(value) => Definition::Known(value),
            // The expression sees the variable's old value, not this one.
            None => {
                Definition::Formula(text.into(), Position { statement: at.statement - 1, ..at })
            }
        };
        self.add(name, definition, at);
        Ok(())
    }

    fn add(&mut self, name: &str, definition: Definition, at: Position) {
        self.definitions.entry(name.to_owned()).or_default().push((at.statement, definition));
    }

    /// Which definition a mention of `name` means. `1b` and `1f` mean the nearest label `1`.
    fn find<'n>(&self, name: &'n str, at: Position) -> Option<(&'n str, usize)> {
        let numbered = name.strip_suffix(['b', 'f']).filter(|it| it.parse::<u32>().is_ok());
        let key = numbered.unwrap_or(name);
        let definitions = self.definitions.get(key)?;
        let later = definitions.partition_point(|(statement, _)| *statement <= at.statement);
        let index = match numbered {
            Some(_) if name.ends_with('f') => later,
            Some(_) => later.checked_sub(1)?,
            None => later.saturating_sub(1),
        };
        (index < definitions.len()).then_some((key, index))
    }

    /// The value of a name, unless that is still a formula.
    fn known(&self, name: &str, at: Position) -> Option<Value> {
        if name == "." {
            return Some(at.into());
        }
        let (key, index) = self.find(name, at)?;
        match &self.definitions[key][index].1 {
            &Definition::Label(at) => Some(at.into()),
            Definition::Known(value) => Some(value.clone()),
            Definition::Formula(..) => None,
        }
    }

    /// The value of a name, if the lines so far settle it.
    pub fn so_far_named(&mut self, name: &str, at: Position) -> Option<Value> {
        self.settle_early(name, at, 0)
    }

    fn settle_early(&mut self, name: &str, at: Position, depth: usize) -> Option<Value> {
        if let Some(value) = self.known(name, at) {
            return Some(value);
        }
        let (key, index) = self.find(name, at).filter(|_| depth <= MAX_CHAIN)?;
        let Definition::Formula(text, at) = self.definitions[key][index].1.clone() else {
            return None;
        };
        for name in names_in(&text, self.target) {
            self.settle_early(&name, at, depth + 1)?;
        }
        let value = evaluate(&text, self.target, &mut |name| self.known(name, at)).ok()??;
        self.definitions.get_mut(key)?[index].1 = Definition::Known(value.clone());
        Some(value)
    }

    /// The value of a name that an operand can take as if its digits stood there.
    pub fn plain_number(&mut self, name: &str, at: Position) -> Option<i64> {
        self.so_far_named(name, at).filter(|value| !value.is_late).map(|value| value.offset)
    }

    /// The value of an expression, if the lines so far settle it.
    pub fn so_far(&mut self, text: &str, at: Position) -> Result<Option<Value>, String> {
        evaluate(text, self.target, &mut |name| self.so_far_named(name, at))
    }

    /// The value of an expression once the whole file is read.
    pub fn finally(&mut self, text: &str, at: Position) -> Result<Value, String> {
        self.resolve(text, at, 0)
    }

    /// The value of a name once the whole file is read.
    pub fn final_value(&mut self, name: &str, at: Position) -> Result<Option<Value>, String> {
        self.settle(name, at, 0)?;
        Ok(self.known(name, at))
    }

    fn resolve(&mut self, text: &str, at: Position, depth: usize) -> Result<Value, String> {
        for name in names_in(text, self.target) {
            self.settle(&name, at, depth)?;
        }
        evaluate(text, self.target, &mut |name| {
            self.known(name, at).or_else(|| Some(Value::undefined(name)))
        })?
        .ok_or_else(|| "this has no value".into())
    }

    fn settle(&mut self, name: &str, at: Position, depth: usize) -> Result<(), String> {
        let Some((key, index)) = self.find(name, at) else { return Ok(()) };
        let Definition::Formula(text, at) = self.definitions[key][index].1.clone() else {
            return Ok(());
        };
        if depth > MAX_CHAIN {
            return Err(format!("`{name}` is defined through itself, or over {MAX_CHAIN} others"));
        }
        let resolved = self.resolve(&text, at, depth + 1);
        // A failure is remembered too, or each variable of a long cycle would walk it again.
        let value = resolved.clone().unwrap_or(Value::undefined(name));
        if let Some(definitions) = self.definitions.get_mut(key) {
            definitions[index].1 = Definition::Known(value);
        }
        resolved.map(drop)
    }
}

pub(super) fn names_in(text: &str, target: Target) -> Vec<String> {
    let mut names = Vec::new();
    // A mistake in the text is reported when it is evaluated.
    let _ = integer(text, target, &mut |name| {
        names.push(name.to_owned());
        None
    });
    names
}

/// Evaluates with every base at zero, then moves each in turn: the value may follow one of them.
fn evaluate(
    text: &str,
    target: Target,
    value_of: &mut dyn FnMut(&str) -> Option<Value>,
) -> Result<Option<Value>, String> {
    let (mut bases, mut is_late) = (Vec::new(), false);
    let offset = integer(text, target, &mut |name| {
        let value = value_of(name)?;
        is_late |= value.is_late;
        bases.extend(value.base.filter(|base| bases.len() <= MAX_BASES && !bases.contains(base)));
        Some(value.offset)
    })?;
    let Some(offset) = offset else { return Ok(None) };
    if bases.len() > MAX_BASES {
        return Err("this combines too many undefined symbols and sections".into());
    }
    let mut value = Value { base: None, offset, is_late };
    for base in bases {
        let moved = integer(text, target, &mut |name| {
            let value = value_of(name)?;
            Some(value.offset.wrapping_add(if value.base.as_ref() == Some(&base) {
                PROBE
            } else {
                0
            }))
        })?;
        match (moved.map(|moved| moved.wrapping_sub(offset)), base) {
            (Some(0), _) => {}
            (Some(PROBE), base) if value.base.is_none() => value.base = Some(base),
            (_, Base::Symbol(name)) => return Err(format!("`{name}` is not defined")),
            _ => return Err("this is neither a number nor an offset from one symbol".into()),
        }
    }
    Ok(Some(value))
}

/// `None` if a name has no value.
fn integer(
    text: &str,
    target: Target,
    value_of: &mut dyn FnMut(&str) -> Option<i64>,
) -> Result<Option<i64>, String> {
    wavefold_isa::expression(text, target, value_of).map_err(|error| error.message)
}
