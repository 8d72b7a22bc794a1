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

/// Where the wanted numbers are in a row.
struct Columns<const N: usize> {
    places: [usize; N],
    /// How many cells a row has.
    width: usize,
}

impl<const N: usize> Columns<N> {
    /// `None` unless the header has all the names.
    fn under(header: &[&str], names: [&str; N]) -> Option<Self> {
        let places = names.iter().map(|name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
        Some(Self { places: places.collect::<Option<Vec<_>>>()?.try_into().ok()?, width: header.len() })
    }

    fn read(&self, cells: &[&str]) -> Step<[f64; N]> {
        if cells.len() != self.width {
            return Err(format!("it has {} numbers, and needs {}", cells.len(), self.width));
        }
        let mut row = [0.0; N];
        for (value, place) in row.iter_mut().zip(self.places) {
            *value = number(cells[place])?;
        }
        Ok(row)
    }
}

fn is_heading(cell: &str) -> bool {
    number::<f64>(cell).is_err() && !cell.starts_with('#')
}

/// Reads a text file with `N` numbers on each line, such as rays, and gives each row with its line number.
///
/// Numbers are parted by commas, semicolons, tabs or spaces, and may have decimal commas unless commas part them.
/// Blank lines, `#` comments, code fences, and titles and headers before the first row are skipped. Under a header that
/// has all of `names`, the columns may be in any order, and among others.
pub fn read_rows<const N: usize>(path: impl AsRef<Path>, names: [&str; N]) -> Result<Vec<(usize, [f64; N])>> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|cause| Error::new(path, cause))?;
    let (text, mut rows, mut first_heading) = (decode(&bytes), Vec::new(), None);
    let mut columns = Columns { places: std::array::from_fn(|place| place), width: N };
    for (at, line) in lines(&text) {
        let cells = cells(without_comment(line), columns.width);
        if cells.is_empty() || cells == ["```"] {
            continue;
        }
        if rows.is_empty() && cells.iter().all(|cell| is_heading(cell)) {
            columns = Columns::under(&cells, names).unwrap_or(columns);
            first_heading = first_heading.or(Some(at));
        } else {
            rows.push((at, columns.read(&cells).map_err(|cause| Error::new(path, format!("line {at}: {cause}")))?));
        }
    }
    match first_heading.filter(|_| rows.is_empty()) {
        Some(at) => Err(Error::new(path, format!("line {at}: no row of numbers follows it"))),
        None => Ok(rows),
    }
}
