//! The numbers after a PLY header, as text or in either byte order.

use super::header::{Header, Kind};
use crate::error::Step;
use crate::text;

const CUT_SHORT: &str = "it is cut short";

pub enum Body<'a> {
    Text {
        lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
        words: std::str::SplitAsciiWhitespace<'a>,
        line: usize,
    },
    Binary {
        bytes: &'a [u8],
        at: usize,
        big: bool,
    },
}

impl<'a> Body<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text { lines: Box::new(text::lines(text)), words: "".split_ascii_whitespace(), line: 0 }
    }

    /// Whether anything but padding follows what was read.
    pub fn has_more(&mut self) -> bool {
        let is_data = |byte: &u8| !matches!(byte, 0 | 0x1a) && !byte.is_ascii_whitespace();
        match self {
            Self::Text { lines, .. } => lines.any(|(_, line)| line.as_bytes().iter().any(is_data)),
            Self::Binary { bytes, at, .. } => bytes[*at..].iter().any(is_data),
        }
    }

    pub fn number(&mut self, kind: Kind) -> Step<f64> {
        match self {
            Self::Text { lines, words, line } => loop {
                if let Some(word) = words.next() {
                    return text::number(word);
                }
                let (at, next) = lines.next().ok_or(CUT_SHORT)?;
                (*line, *words) = (at, next.split_ascii_whitespace());
            },
            Self::Binary { bytes, at, big } => {
                let (Kind::Signed(size) | Kind::Unsigned(size) | Kind::Float(size)) = kind;
                let stored = bytes.get(*at..*at + size).ok_or(CUT_SHORT)?.iter();
                let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
                let bits = if *big { stored.fold(0, append) } else { stored.rev().fold(0, append) };
                *at += size;
                Ok(match kind {
                    Kind::Signed(_) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
                    Kind::Unsigned(_) => bits as f64,
                    Kind::Float(4) => f32::from_bits(bits as u32).into(),
                    Kind::Float(_) => f64::from_bits(bits),
                })
            }
        }
    }

    /// Some writers add values to a line that the header does not declare.
    pub fn end_record(&mut self) {
        if let Self::Text { words, .. } = self {
            *words = "".split_ascii_whitespace();
        }
    }

    pub fn place(&self, header: &Header) -> String {
        match self {
            Self::Text { line, .. } => format!("line {}", header.lines + line),
            Self::Binary { at, .. } => format!("byte {at}"),
        }
    }
}
