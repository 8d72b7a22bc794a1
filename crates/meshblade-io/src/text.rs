//! Text as people save it: any usual encoding, any line ending, and numbers from any locale.

use std::borrow::Cow;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::error::{Step, quoted};

/// The encoding of text that is UTF-16, with a byte order mark or without.
pub fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(encoding) = utf16(bytes) {
        return encoding.decode(bytes).0;
    } else if let Ok(text) = std::str::from_utf8(bytes) {
        return text.trim_start_matches('\u{feff}').into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii()).take(1000) {
        detector.feed(&line[..line.len().min(4096)], false);
    }
    detector.guess(None, Utf8Detection::Deny).decode(bytes).0
}

/// Lines that end in LF, CRLF or CR, each with its number.
pub fn lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(std::iter::from_fn(move || {
        let end = text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        Some(line)
    }))
}

/// A number with a decimal point or comma. Old C libraries' spellings of NaN and infinity are NaN.
pub fn number<T: FromStr + From<f32>>(word: &str) -> Step<T> {
    word.parse().or_else(|_| word.trim_end_matches(',').replacen(',', ".", 1).parse()).or_else(|_| {
        let is_nan = word.contains("1.#") || word.to_ascii_lowercase().contains("nan(");
        if is_nan { Ok(f32::NAN.into()) } else { Err(format!("{} is not a number", quoted(word))) }
    })
}

/// The next three words, as a finite position.
pub fn position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Step<[f32; 3]> {
    let mut next = || {
        let word = words.next().ok_or("a vertex needs three numbers")?;
        Some(number::<f32>(word)?).filter(|x| x.is_finite()).ok_or_else(|| format!("a position holds {}", quoted(word)))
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
