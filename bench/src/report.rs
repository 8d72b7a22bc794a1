//! Timing, and the table of results.

use std::hint::black_box;

use cpu_time::ThreadTime;
use serde_json::{Value, json};

/// A contestant does its work once, and returns how long that took.
pub type Contestant<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// The thread's processor time, which other programs disturb less than the clock's.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ThreadTime::now();
    let result = black_box(work());
    let taken = start.elapsed().as_secs_f64();
    drop(result);
    taken
}

/// Gives the mean time of `repeats` runs.
pub fn timed<'a, T>(repeats: usize, mut work: impl FnMut() -> T + 'a) -> Contestant<'a> {
    Box::new(move || seconds(|| (0..repeats).for_each(|_| drop(black_box(work())))) / repeats as f64)
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

#[derive(Clone, Copy)]
pub enum Target {
    /// The peer's measure over ours, and its least value if there is one.
    Speed(Option<f64>),
    /// Our measure over the peer's, and its greatest value if there is one.
    Cost(Option<f64>),
}

pub struct Report {
    rounds: usize,
    json: bool,
    rows: Vec<Value>,
}

impl Report {
    pub fn new(rounds: usize, json: bool) -> Self {
        Self { rounds, json, rows: Vec::new() }
    }

    /// Runs the contestants in turn, round after round, after one round to warm them. Returns each one's times.
    pub fn race(&self, contestants: &mut [Contestant<'_>]) -> Vec<Vec<f64>> {
        let rounds: Vec<Vec<_>> =
            (0..=self.rounds).map(|_| contestants.iter_mut().map(|own| own()).collect()).collect();
        (0..contestants.len()).map(|at| rounds[1..].iter().map(|round| round[at]).collect()).collect()
    }

    /// Races two contestants, and adds their row.
    pub fn duel<'a>(&mut self, names: [&str; 3], ours: Contestant<'a>, theirs: Contestant<'a>, target: Target) {
        let times = self.race(&mut [ours, theirs]);
        self.add(names, &times[0], &times[1], "s", target);
    }

    /// `names` are the work, the case and the peer. The ratio is the median of the rounds' own.
    pub fn add(&mut self, [work, case, beside]: [&str; 3], ours: &[f64], theirs: &[f64], unit: &str, target: Target) {
        let (Target::Speed(limit) | Target::Cost(limit), is_speed) = (target, matches!(target, Target::Speed(_)));
        let ratios: Vec<_> = ours
            .iter()
            .zip(theirs)
            .map(|(ours, theirs)| if is_speed { theirs / ours } else { ours / theirs })
            .collect();
        let ([low, ratio, high], [ours, theirs]) =
            ([0.0, 0.5, 1.0].map(|share| quantile(&ratios, share)), [ours, theirs].map(|own| quantile(own, 0.5)));
        let met = limit.map(|limit| if is_speed { ratio >= limit } else { ratio <= limit });
        let kind = if is_speed { "speed" } else { "cost" };
        self.rows.push(json!({
            "work": work, "case": case, "beside": beside, "ours": ours, "theirs": theirs, "unit": unit,
            "kind": kind, "ratio": ratio, "low": low, "high": high, "target": limit, "met": met,
        }));
        let shown = |value: f64| match unit {
            "s" if value < 1e-6 => format!("{:.0} ns", value * 1e9),
            "s" if value < 1e-3 => format!("{:.1} µs", value * 1e6),
            "s" => format!("{:.2} ms", value * 1e3),
            _ => format!("{value:.0} {unit}"),
        };
        let verdict = limit
            .zip(met)
            .map_or(String::new(), |(limit, met)| format!("target {limit} {}", if met { "met" } else { "MISSED" }));
        let line = format!(
            "{work:24} {case:16} {:>10}  {beside:22} {:>10}  {kind:5} {ratio:6.2}× ({low:.2}–{high:.2}) {verdict}",
            shown(ours),
            shown(theirs)
        );
        if self.json { eprintln!("{line}") } else { println!("{line}") }
    }

    pub fn finish(self) {
        if self.json {
            println!("{:#}", json!({"rows": self.rows}));
        }
    }
}
