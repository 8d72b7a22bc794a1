//! Picks beside Bevy's own, and what a cut costs an app. `cargo bench -- cuts` runs one group.

mod clock;
mod cuts;
mod picks;
mod stage;

const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const GROUPS: [(&str, fn(usize)); 2] = [("picks", picks::measure), ("cuts", cuts::measure)];

/// The median, and the range.
fn spread(values: impl Iterator<Item = f64>) -> String {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    format!("{:.2} ({:.2}–{:.2})", values[values.len() / 2], values[0], values[values.len() - 1])
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, measure) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            SIZES.into_iter().for_each(measure);
        }
    }
}
