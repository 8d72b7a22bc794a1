//! Text for people.

/// Rows beyond this are counted and not shown.
pub const MOST_ROWS: usize = 40;

/// A file's names may hold characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// To about five digits.
pub fn number(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e7).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    let decimals = (4.0 - value.abs().log10().floor()).clamp(0.0, 8.0) as usize;
    let text = format!("{:.decimals$}", value + 0.0);
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// With coordinates that are nothing beside the largest shown as 0.
pub fn point(values: [f64; 3]) -> String {
    let size = values.iter().fold(0.0, |size: f64, x| size.max(x.abs()));
    values.map(|x| number(if x.abs() < size * 1e-6 { 0.0 } else { x })).join(", ")
}

pub fn yes_no(value: bool) -> String {
    if value { "yes" } else { "no" }.into()
}

pub fn count(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

pub fn table<const N: usize>(heads: [&str; N], rows: impl ExactSizeIterator<Item = [String; N]>) -> String {
    table_of_first(heads, rows.len(), rows)
}

/// Of `total` rows, `rows` need have only those that are shown.
pub fn table_of_first<const N: usize>(
    heads: [&str; N],
    total: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let hidden = total.saturating_sub(MOST_ROWS);
    let rows: Vec<_> = [heads.map(String::from)]
        .into_iter()
        .chain(rows.take(MOST_ROWS).map(|row| row.map(|cell| printable(&cell))))
        .collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>();
    let shown: String = rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect();
    if hidden > 0 { format!("{shown}… and {hidden} more; --json lists them all\n") } else { shown }
}
