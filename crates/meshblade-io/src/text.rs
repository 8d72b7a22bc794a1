//! Text as people save it: any line ending, and numbers from any locale.

use std::borrow::Cow;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::error::{Step, quoted};

/// What the three bytes of UTF-8's byte order mark become in text that is not UTF-8.
const MARK_IN_WINDOWS_1252: &str = "ï»¿";

pub fn has_byte_order_mark(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some()
}

/// UTF-8, or what a byte order mark says. Other text is taken as Windows-1252, which gives every byte a letter.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => WINDOWS_1252.decode(bytes).0,
    }
}

/// Lines that end in LF, CRLF or CR, each with its number. Files that were joined leave byte order marks at the starts
/// of lines, which are dropped.
pub fn lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(std::iter::from_fn(move || {
        let end = text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        Some(line.trim_start_matches('\u{feff}').trim_start_matches(MARK_IN_WINDOWS_1252))
    }))
}

/// A number with a decimal point or comma, and a hyphen or a true minus sign. Old C libraries' spellings of NaN and
/// infinity are NaN.
pub fn number<T: FromStr + From<f32>>(word: &str) -> Step<T> {
    word.parse().or_else(|_| word.trim_end_matches(',').replacen(',', ".", 1).replace('−', "-").parse()).or_else(|_| {
        let is_nan = word.contains("1.#") || word.to_ascii_lowercase().contains("nan(");
        if is_nan { Ok(f32::NAN.into()) } else { Err(format!("{} is not a number", quoted(word))) }
    })
}

/// The next three words, as a finite position.
pub fn position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Step<[f64; 3]> {
    let mut next = || {
        let word = words.next().ok_or("a vertex needs three numbers")?;
        Some(number::<f64>(word)?)
            .filter(|x| (*x as f32).is_finite())
            .ok_or_else(|| format!("a position holds {}", quoted(word)))
    };
    Ok([next()?, next()?, next()?])
}

/// A fault in a last line that has no end is most often a download that stopped.
pub fn with_hint_of_truncation(cause: String, bytes: &[u8]) -> String {
    let Some((line, _)) = cause.strip_prefix("line ").and_then(|rest| rest.split_once(':')) else { return cause };
    let text = decode(bytes);
    let is_last = !text.ends_with(['\n', '\r']) && lines(&text).last().is_some_and(|last| last.0.to_string() == line);
    if is_last && !cause.contains("cut short") { cause + "; the file ends there, and may be cut short" } else { cause }
}
