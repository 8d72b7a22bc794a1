//! Tables of numbers.

use std::path::Path;

use crate::error::{Error, Result, Step};
use crate::text::{decode, lines, number};

/// What a spreadsheet writes after `#` for a cell that failed. Such a row must not pass for a comment.
const FAILED_CELLS: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| !FAILED_CELLS.iter().any(|cell| line[at + 1..].starts_with(cell));
    &line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

/// Commas part the cells, unless there are `width` of them without.
fn cells(line: &str, width: usize) -> Vec<&str> {
    let split = |commas: bool| -> Vec<_> {
        let parts = line.split(|c: char| c.is_whitespace() || c == ';' || c == '"' || (commas && c == ','));
        parts.filter(|word| !word.is_empty()).collect()
    };
    Some(split(false)).filter(|words| words.len() == width).unwrap_or_else(|| split(true))
}

/// Reads a text file with `N` numbers on each line, such as rays, and gives each row with its line number.
///
/// Numbers are parted by commas, semicolons, tabs or spaces, and may have decimal commas unless commas part them.
/// Blank lines, `#` comments, and titles and headers before the first row are skipped. Under a header that has all
/// of `names`, the columns may be in any order, and among others.
pub fn read_rows<const N: usize>(path: impl AsRef<Path>, names: [&str; N]) -> Result<Vec<(usize, [f64; N])>> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|cause| Error::new(path, cause))?;
    let (text, mut rows, mut columns, mut width) = (decode(&bytes), Vec::new(), Vec::from_iter(0..N), N);
    let mut first_heading = None;
    for (at, line) in lines(&text) {
        let words = cells(without_comment(line), width);
        let is_heading = |word: &&str| number::<f64>(word).is_err() && !word.starts_with('#');
        if words.is_empty() {
            continue;
        } else if rows.is_empty() && words.iter().all(is_heading) {
            let named = names.iter().map(|name| words.iter().position(|word| word.eq_ignore_ascii_case(name)));
            (columns, width) = named.collect::<Option<_>>().map_or((columns, width), |found| (found, words.len()));
            first_heading = first_heading.or(Some(at));
            continue;
        }
        let row: Step<Vec<_>> = match words.len() {
            found if found == width => columns.iter().map(|column| number(words[*column])).collect(),
            found => Err(format!("it has {found} numbers, and needs {width}")),
        };
        let row = row.map_err(|cause| Error::new(path, format!("line {at}: {cause}")))?;
        rows.push((at, std::array::from_fn(|k| row[k])));
    }
    match first_heading.filter(|_| rows.is_empty()) {
        Some(at) => Err(Error::new(path, format!("line {at}: no row of numbers follows it"))),
        None => Ok(rows),
    }
}
