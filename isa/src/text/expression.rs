//! Integer expressions, with the operators and precedence of the GNU assembler.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::{ParseError, Symbols};
use crate::Target;

const MOST_NESTING: u32 = 100;

/// The binary operators with their precedence. None starts with an earlier one.
const OPERATORS: [(&str, u8); 20] = [
    ("||", 1),
    ("&&", 2),
    ("<<", 6),
    (">>", 6),
    ("==", 3),
    ("!=", 3),
    ("<>", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("|", 5),
    ("!", 5),
    ("^", 5),
    ("&", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

/// A value, or `None` if it rests on a name that has none yet.
type Evaluated = Result<Option<i64>, ParseError>;

/// The value of an integer expression, or `None` if it uses a name that `symbols` does not know.
///
/// The functions are `max`, `or`, `alignto`, and `totalnumvgprs` and `extrasgprs` of the target.
///
/// ```
/// use wavefold_isa::{Target, expression};
/// let mut symbols = |name: &str| (name == "size").then_some(24);
/// assert_eq!(expression("max(size, 8) + 1 << 2", Target::Gfx942, &mut symbols), Ok(Some(28)));
/// assert_eq!(expression("later - 4", Target::Gfx942, &mut symbols), Ok(None));
/// ```
pub fn expression(text: &str, target: Target, symbols: Symbols) -> Result<Option<i64>, ParseError> {
    let mut cursor = Cursor::new(text, target, symbols);
    let value = cursor.expression()?;
    if cursor.rest().is_empty() { Ok(value) } else { Err(cursor.expected("an operator")) }
}

/// Whether LLVM takes an operand's expression for a distance from the literal that holds it. It does
/// so if a name that `symbols` does not know stands outside every subtraction and function.
pub fn is_pc_relative(text: &str, target: Target, symbols: Symbols) -> bool {
    let mut cursor = Cursor::new(text, target, symbols);
    cursor.expression().is_ok() && cursor.is_pc_relative
}

impl Cursor<'_, '_> {
    fn symbol(&mut self, name: &str) -> Evaluated {
        let value = (self.symbols)(name);
        self.is_pc_relative = value.is_none();
        Ok(value)
    }

    pub(super) fn expression(&mut self) -> Evaluated {
        self.binary(1)
    }

    /// An expression whose value is needed now.
    pub(super) fn integer(&mut self) -> Result<i64, ParseError> {
        let start = self.at;
        let value = self.expression()?;
        value.ok_or_else(|| {
            self.error_since(start, "expected a number, or names set to numbers above")
        })
    }

    pub(super) fn integer_in(&mut self, range: RangeInclusive<i64>) -> Result<i64, ParseError> {
        let start = self.at;
        let value = self.integer()?;
        let message = || format!("expected a number from {} to {}", range.start(), range.end());
        if range.contains(&value) { Ok(value) } else { Err(self.error_since(start, message())) }
    }

    fn binary(&mut self, loosest: u8) -> Evaluated {
        let start = self.at;
        let mut left = self.primary()?;
        loop {
            let next = OPERATORS.iter().find(|(operator, _)| self.rest().starts_with(operator));
            let Some(&(operator, precedence)) = next.filter(|next| next.1 >= loosest) else {
                return Ok(left);
            };
            self.advance(operator.len());
            let is_left_relative = self.is_pc_relative;
            let right = self.binary(precedence + 1)?;
            self.is_pc_relative = operator != "-" && (is_left_relative || self.is_pc_relative);
            left = match (left, right) {
                (Some(_), Some(0)) if matches!(operator, "/" | "%") => {
                    return Err(self.error_since(start, "division by zero"));
                }
                (left, right) => left.zip(right).map(|(left, right)| apply(operator, left, right)),
            };
        }
    }

    /// An expression with no binary operator outside brackets.
    pub(super) fn primary(&mut self) -> Evaluated {
        if self.depth == MOST_NESTING {
            return Err(self.expected(&format!("at most {MOST_NESTING} levels of nesting")));
        }
        self.depth += 1;
        self.is_pc_relative = false;
        let value = self.unnested_primary();
        self.depth -= 1;
        value
    }

    fn unnested_primary(&mut self) -> Evaluated {
        let unary: fn(i64) -> i64 = match self.rest().as_bytes() {
            [b'-', ..] => i64::wrapping_neg,
            [b'+', ..] => |value| value,
            [b'~', ..] => |value| !value,
            [b'!', ..] => |value| (value == 0).into(),
            [b'(', ..] => {
                self.advance(1);
                let value = self.expression()?;
                return self.expect(")").map(|()| value);
            }
            [b'\'', b'\\', escaped, b'\'', ..] => {
                self.advance(4);
                let controls = [(b'b', 8), (b't', 9), (b'n', 10), (b'f', 12), (b'r', 13)];
                let control = controls.iter().find(|(letter, _)| letter == escaped);
                return Ok(Some(control.map_or((*escaped).into(), |&(_, code)| code)));
            }
            [b'\'', character, b'\'', ..] => {
                self.advance(3);
                return Ok(Some((*character).into()));
            }
            [b'0'..=b'9', ..] => return self.number(),
            [b'"', ..] => {
                let name = self.quoted()?;
                let name = format!(
                    "{name}{}",
                    if self.rest().starts_with('@') { self.word() } else { "" }
                );
                return self.symbol(&name);
            }
            _ => return self.name(),
        };
        self.advance(1);
        Ok(self.primary()?.map(unary))
    }

    fn number(&mut self) -> Evaluated {
        let (start, word) = (self.at, self.word());
        let is_decimal = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        if word.strip_suffix(['f', 'b']).is_some_and(is_decimal) {
            return self.symbol(word);
        }
        let digits = word.trim_end_matches(['U', 'L', 'u', 'l']);
        let (digits, radix) = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
            [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
            [b'0', ..] => (digits, 8),
            _ => (digits, 10),
        };
        match u64::from_str_radix(digits, radix) {
            Ok(value) => Ok(Some(value as i64)),
            Err(_) => {
                Err(self.error_since(start, format!("`{word}` is not an integer of 64 bits")))
            }
        }
    }

    fn name(&mut self) -> Evaluated {
        let start = self.at;
        if let Some(function) = self.peek_word_before('(') {
            self.eat_call(function);
            let arguments = self.list(")", Self::expression)?;
            self.is_pc_relative = false;
            let Some(arguments) = arguments.into_iter().collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            let message = || format!("there is no function `{function}` with these arguments");
            return call(function, &arguments, self.target)
                .map(Some)
                .ok_or_else(|| self.error_since(start, message()));
        }
        match self.word() {
            "" => Err(self.expected("a number or a name")),
            name => self.symbol(name),
        }
    }
}

fn apply(operator: &str, left: i64, right: i64) -> i64 {
    // A true comparison is all ones.
    let truth = |holds: bool| -i64::from(holds);
    let count = u32::try_from(right).unwrap_or(u32::MAX);
    match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => truth(left == right),
        "!=" | "<>" => truth(left != right),
        "<=" => truth(left <= right),
        ">=" => truth(left >= right),
        "<" => truth(left < right),
        ">" => truth(left > right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "|" => left | right,
        "!" => left | !right,
        "^" => left ^ right,
        "&" => left & right,
        "*" => left.wrapping_mul(right),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "<<" => left.unbounded_shl(count),
        _ => (left as u64).unbounded_shr(count) as i64,
    }
}

/// The functions that LLVM uses to combine the resources of a kernel and its callees.
fn call(function: &str, arguments: &[i64], target: Target) -> Option<i64> {
    let align = |value: i64, unit: i64| (value as u64).checked_next_multiple_of(unit as u64);
    match (function, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("or", _) => Some(arguments.iter().fold(0, |all, value| all | value)),
        ("alignto", &[value, unit]) => Some(align(value, unit)? as i64),
        ("totalnumvgprs", &[agprs, vgprs]) if agprs == 0 || !target.since(Target::Gfx90a) => {
            Some(agprs.max(vgprs))
        }
        ("totalnumvgprs", &[agprs, vgprs]) => Some((align(vgprs, 4)? as i64).wrapping_add(agprs)),
        ("extrasgprs", &[vcc, flat_scratch, xnack]) => {
            let needs = [
                (flat_scratch != 0 || target.since(Target::Gfx942), 6),
                (xnack != 0, 4),
                (vcc != 0, 2),
            ];
            Some(needs.iter().find(|(used, _)| *used).map_or(0, |(_, count)| *count))
        }
        _ => None,
    }
}
