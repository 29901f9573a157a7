//! What the symbol of a C++ function says about its declaration.

use std::fmt::{self, Display, Formatter};

use cpp_demangle::{DemangleOptions, Symbol};

/// Back-references let a short symbol stand for a text of exponential length.
const LONGEST_TEXT: usize = 64 << 10;

/// A C++ function as its source declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceName {
    /// With its namespaces and template arguments, such as `blas::scale<float>`.
    pub name: String,
    /// The type of each parameter, such as `float const*`.
    pub parameters: Vec<String>,
}

impl SourceName {
    /// `None` if the symbol is not that of a C++ function.
    pub fn of(symbol: &str) -> Option<SourceName> {
        // clang adds a suffix, such as `.intern.1f3a`, to the symbol of a static kernel.
        let symbol = symbol.split('.').next().filter(|symbol| symbol.starts_with("_Z"))?;
        let mut text = Limited(String::new());
        let options = DemangleOptions::new().no_return_type();
        Symbol::new(symbol).ok()?.structured_demangle(&mut text, &options).ok()?;
        let text = text.0.strip_suffix(')')?;
        let (mut parameters, mut end, mut depth) = (Vec::new(), text.len(), 0_u32);
        for (at, character) in text.char_indices().rev() {
            match character {
                ',' | '(' if depth == 0 => {
                    let parameter = text[at + 1..end].trim();
                    parameters.extend((!parameter.is_empty()).then(|| parameter.to_owned()));
                    end = at;
                    if character == '(' {
                        parameters.reverse();
                        return Some(SourceName { name: text[..at].to_owned(), parameters });
                    }
                }
                ')' | '>' => depth += 1,
                '(' | '<' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        None
    }
}

impl Display for SourceName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}

pub(crate) fn without_template_arguments(name: &str) -> String {
    let mut depth = 0_u32;
    let is_outside = |&character: &char| {
        depth += u32::from(character == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(u32::from(character == '>'));
        is_outside
    };
    name.chars().filter(is_outside).collect()
}

/// A text that refuses to grow past [`LONGEST_TEXT`].
struct Limited(String);

impl fmt::Write for Limited {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.0.push_str(more);
        if self.0.len() > LONGEST_TEXT { Err(fmt::Error) } else { Ok(()) }
    }
}
