//! Numbers as C, Python and people write them. A spelling with two meanings is refused.

use std::str::FromStr;

/// Why a text is not the number that is needed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is no number.
    #[error("`{0}` is not a number")]
    Malformed(String),
    /// It has a fraction.
    #[error("`{0}` is not a whole number")]
    Fraction(String),
    /// It may be octal, decimal, or the end of a number with a comma in it.
    #[error(
        "`{0}` starts with a zero, so it may be octal or a part of a larger number; \
         write a thousand as 1000 or 1_000"
    )]
    LeadingZero(String),
    /// It has a comma, or a point that may part thousands.
    #[error("`{0}` has two meanings; write a thousand as 1000 or 1_000")]
    Separator(String),
    /// It is too large or too small.
    #[error("`{0}` is out of range")]
    OutOfRange(String),
    /// The type, named here, cannot hold it.
    #[error("`{0}` is not a number that {1} holds")]
    DoesNotFit(String, &'static str),
}

/// A whole number of the type `T`, such as `1024`, `1_000`, `1e3`, `0x400` or `64KiB`.
pub fn count<T: FromStr>(text: &str) -> Result<T, NumberError> {
    integer(text)?.to_string().parse().map_err(|_| NumberError::OutOfRange(text.into()))
}

/// In lower case, with a plain minus sign, and without separators of digits.
pub(crate) fn plain(text: &str) -> String {
    text.trim().to_ascii_lowercase().replace(['\u{2212}', '–'], "-").replace(['_', '\''], "")
}

pub(crate) fn integer(text: &str) -> Result<i128, NumberError> {
    const UNITS: [(&str, u32); 3] = [("kib", 10), ("mib", 20), ("gib", 30)];
    let plain = plain(text);
    let (sign, unsigned) = match plain.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, plain.strip_prefix('+').unwrap_or(&plain)),
    };
    let in_units = |&(unit, shift): &(&str, u32)| Some((unsigned.strip_suffix(unit)?, shift));
    let (digits, shift) =
        UNITS.iter().find_map(in_units).unwrap_or((unsigned.trim_end_matches(['u', 'l']), 0));
    let magnitude = match digits.trim_end().split_at_checked(2) {
        Some(("0x", digits)) => in_radix(digits, 16),
        Some(("0o", digits)) => in_radix(digits, 8),
        Some(("0b", digits)) => in_radix(digits, 2),
        _ => decimal(digits.trim_end()),
    };
    Ok(sign * (i128::from(magnitude.map_err(|error| error(text.into()))?) << shift))
}

/// A variant of [`NumberError`], still without its text.
type Mistake = fn(String) -> NumberError;

fn in_radix(digits: &str, radix: u32) -> Result<u64, Mistake> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(NumberError::Malformed);
    }
    u64::from_str_radix(digits, radix).map_err(|_| NumberError::OutOfRange as Mistake)
}

/// Exact, where going through a float would round above 2^53.
fn decimal(text: &str) -> Result<u64, Mistake> {
    if text.contains(',') {
        return Err(NumberError::Separator);
    }
    if has_leading_zero(text) {
        return Err(NumberError::LeadingZero);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if fraction.len() == 3 && mantissa == text && whole != "0" {
        return Err(NumberError::Separator);
    }
    let exponent: i16 = exponent.parse().map_err(|_| NumberError::Malformed as Mistake)?;
    let fraction = fraction.trim_end_matches('0');
    let digits = in_radix(&format!("{whole}{fraction}"), 10)?;
    let zeros = u32::try_from(i64::from(exponent) - fraction.len() as i64);
    let scale = 10_u64.checked_pow(zeros.map_err(|_| NumberError::Fraction as Mistake)?);
    scale.and_then(|scale| digits.checked_mul(scale)).ok_or(NumberError::OutOfRange)
}

pub(crate) fn has_leading_zero(text: &str) -> bool {
    matches!(text.trim_start_matches(['-', '+']).as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// The one number that a list such as `16,384` also spells.
pub(crate) fn with_thousands_commas(text: &str) -> Option<u64> {
    let (first, rest) = text.split_once(',')?;
    let is_grouped = (1..=3).contains(&first.len()) && rest.split(',').all(|it| it.len() == 3);
    text.replace(',', "").parse().ok().filter(|_| is_grouped && first != "0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_with_one_meaning_are_taken() {
        for text in
            ["1000", "+1000", "1_000", "1'000", "1e3", "1E+3", "0.1e4", "1000.0", "0x3E8", "1000UL"]
        {
            assert_eq!(integer(text), Ok(1000), "{text}");
        }
        assert_eq!(integer("\u{2212}0x10"), Ok(-16));
        assert_eq!(integer("64 KiB"), Ok(65536));
        assert_eq!(integer("9.007199254740993e15"), Ok((1 << 53) + 1));
    }

    #[test]
    fn spellings_with_two_or_none_are_refused() {
        for text in
            ["1,000", "1.000", "010", "1k", "64KB", "1.5", "1e-1", "1e30", "", "--1", "0x", "1 2"]
        {
            assert!(integer(text).is_err(), "{text}");
        }
    }
}
