//! The parameters and arguments of macros, cut where llvm-mc cuts them.

use super::line::{Line, leading_name, literal_length};
use crate::SyntaxError;

/// Gives the value of an expression, under `.altmacro`. Without that there is none.
pub(super) type Alternate<'e> = Option<&'e mut dyn FnMut(&str) -> Result<i64, SyntaxError>>;

#[derive(Default)]
pub(super) struct Parameter {
    pub name: String,
    pub default: String,
    is_required: bool,
    /// It takes the rest of the line.
    is_variadic: bool,
}

/// What follows a macro's name in its definition.
pub(super) fn parameters(line: &Line, mut text: &str) -> Result<Vec<Parameter>, SyntaxError> {
    let mut parameters: Vec<Parameter> = Vec::new();
    text = after_comma(text);
    while !text.is_empty() {
        let (name, mut rest) = leading_name(text);
        if name.is_empty() || parameters.last().is_some_and(|last| last.is_variadic) {
            return Err(line.error(text, "expected a parameter's name, and none after `:vararg`"));
        }
        let mut parameter = Parameter { name: name.to_owned(), ..Parameter::default() };
        if let Some(qualified) = rest.strip_prefix(':') {
            let qualifier;
            (qualifier, rest) = leading_name(qualified.trim_start());
            match qualifier {
                "req" => parameter.is_required = true,
                "vararg" => parameter.is_variadic = true,
                _ => return Err(line.error(qualifier, "expected `req` or `vararg`")),
            }
        }
        if let Some(default) = rest.strip_prefix('=') {
            rest = default.trim_start();
            parameter.default = argument(line, &mut rest)?.unwrap_or_default();
        }
        parameters.push(parameter);
        text = after_comma(rest);
    }
    Ok(parameters)
}

/// The value of each parameter in a call.
pub(super) fn bind(
    line: &Line,
    parameters: &[Parameter],
    mut text: &str,
    mut alternate: Alternate,
) -> Result<Vec<String>, SyntaxError> {
    let mut values = vec![None; parameters.len()];
    let (mut position, mut by_name) = (0, false);
    while !text.is_empty() {
        let (name, rest) = leading_name(text);
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit()) && !rest.starts_with("==");
        let index = match rest.strip_prefix('=').filter(|_| is_name) {
            Some(value) => {
                (text, by_name) = (value.trim_start(), true);
                let index = parameters.iter().position(|parameter| parameter.name == name);
                index.ok_or_else(|| line.error(name, "the macro has no such parameter"))?
            }
            None if by_name => {
                return Err(line.error(text, "after one with a name, each needs one"));
            }
            None => position,
        };
        let value = match parameters.get(position) {
            None => return Err(line.error(text, "the macro takes no more arguments")),
            Some(last) if last.is_variadic && !is_alternate(text, &alternate) => {
                Some(std::mem::take(&mut text).to_owned()).filter(|rest| !rest.is_empty())
            }
            Some(_) => any_argument(line, &mut text, &mut alternate)?,
        };
        values[index] = value.or(values[index].take());
        (text, position) = (after_comma(text), position + 1);
    }
    let complete = |(value, parameter): (Option<String>, &Parameter)| match value {
        None if parameter.is_required => {
            Err(line.error(line.code(), format!("the macro needs its `{}`", parameter.name)))
        }
        value => Ok(value.unwrap_or_else(|| parameter.default.clone())),
    };
    values.into_iter().zip(parameters).map(complete).collect()
}

/// The values of `.irp`. Those left out at the end do not count.
pub(super) fn list(
    line: &Line,
    mut text: &str,
    mut alternate: Alternate,
) -> Result<Vec<String>, SyntaxError> {
    let mut values = Vec::new();
    while !text.is_empty() {
        values.push(any_argument(line, &mut text, &mut alternate)?);
        text = after_comma(text);
    }
    values.truncate(values.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    Ok(values.into_iter().map(Option::unwrap_or_default).collect())
}

pub(super) fn after_comma(text: &str) -> &str {
    let text = text.trim_start();
    text.strip_prefix(',').unwrap_or(text).trim_start()
}

fn is_alternate(text: &str, alternate: &Alternate) -> bool {
    alternate.is_some() && (text.starts_with('%') || in_angle_brackets(text).is_some())
}

/// Takes an argument off the front. Under `.altmacro` it may be `%EXPRESSION` or `<TEXT>`.
fn any_argument(
    line: &Line,
    text: &mut &str,
    alternate: &mut Alternate,
) -> Result<Option<String>, SyntaxError> {
    let Some(evaluate) = alternate else { return argument(line, text) };
    if let Some(expression) = text.strip_prefix('%') {
        let expression = expression.trim_start();
        *text = expression;
        argument(line, text)?;
        return Ok(Some(evaluate(&expression[..expression.len() - text.len()])?.to_string()));
    }
    let Some((inside, rest)) = in_angle_brackets(text) else { return argument(line, text) };
    *text = rest;
    Ok(Some(inside))
}

/// The text in `<>`, where `!` escapes a character, and what follows.
fn in_angle_brackets(text: &str) -> Option<(String, &str)> {
    let (mut characters, mut inside) = (text.strip_prefix('<')?.chars(), String::new());
    loop {
        match characters.next()? {
            '>' => return Some((inside, characters.as_str())),
            '!' => inside.push(characters.next()?),
            other => inside.push(other),
        }
    }
}

/// Takes an argument off the front, without the quotes of its strings. `None` if it is left out.
///
/// Outside round brackets it ends at a comma, or at a space that has no operator beside it.
fn argument(line: &Line, text: &mut &str) -> Result<Option<String>, SyntaxError> {
    let (start, mut value, mut depth) = (*text, String::new(), 0_usize);
    let is_operator = |rest: &str| {
        rest.starts_with(['+', '-', '~', '/', '*', '=', '|', '^', '&', '!', '<', '>'])
            || leading_name(rest).0 == "." && rest.starts_with('.')
    };
    while let Some(first) = text.chars().next() {
        let unspaced = text.trim_start();
        if depth == 0 && is_operator(unspaced) {
            value.push_str(&unspaced[..1]);
            *text = unspaced[1..].trim_start();
            continue;
        }
        if depth == 0 && (first == ',' || first.is_whitespace()) {
            break;
        }
        let word = leading_name(text).0.len() * usize::from(first != '"');
        let token;
        (token, *text) = text.split_at(literal_length(text).max(word).max(first.len_utf8()));
        depth = (depth + usize::from(first == '(')).saturating_sub(usize::from(first == ')'));
        let contents = token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        value.push_str(contents.unwrap_or(token));
    }
    match depth {
        0 => Ok((text.len() < start.len()).then_some(value)),
        _ => Err(line.error(start, "a bracket is not closed")),
    }
}
