//! The rows of results, and the wrong answers that fail a run.

use std::collections::BTreeMap;
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::cases::Case;
use crate::contenders::OURS;
use crate::timing::{Contender, median, quantile, race};

/// Peers that are known to get a generated shape wrong. They are named and get no figure, but do not fail the run.
/// parry leaves openings in some halves of a knot.
const KNOWN_FAULTS: [(&str, &str); 1] = [("parry", "knot")];

/// What a row says: which work, on which case, beside what.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    work: &'a str,
    case: &'a str,
    beside: &'a str,
    /// The ratio is theirs over ours, so more is better. Otherwise it is a cost: ours over theirs.
    is_speed: bool,
    is_model: bool,
    unit: &'a str,
    note: &'a str,
}

impl<'a> Row<'a> {
    /// How many times as fast we are.
    pub fn speed(work: &'a str, beside: &'a str) -> Self {
        Self { work, case: "", beside, is_speed: true, is_model: false, unit: "s", note: "" }
    }

    /// How many times as much we take.
    pub fn cost(work: &'a str, beside: &'a str) -> Self {
        Self { is_speed: false, ..Self::speed(work, beside) }
    }

    pub fn on(self, case: &'a Case) -> Self {
        Self { case: &case.name, is_model: case.file.is_some(), ..self }
    }

    /// For a case that is no single mesh.
    pub fn with(self, case: &'a str) -> Self {
        Self { case, ..self }
    }

    /// In place of seconds.
    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    pub fn note(self, note: &'a str) -> Self {
        Self { note, ..self }
    }

    fn show(&self, value: f64) -> String {
        match self.unit {
            "s" if value < 1e-6 => format!("{:.0} ns", value * 1e9),
            "s" if value < 1e-3 => format!("{:.1} µs", value * 1e6),
            "s" => format!("{:.2} ms", value * 1e3),
            "×" => format!("{value:.3}×"),
            unit => format!("{value:.0} {unit}"),
        }
    }
}

pub struct Report {
    pub rounds: usize,
    is_json: bool,
    excuses_peers: bool,
    rows: Vec<Value>,
    wrong_answers: Vec<Value>,
    failures: usize,
    /// For each kind of row, its ratio on each model file.
    model_ratios: BTreeMap<String, Vec<f64>>,
}

impl Report {
    pub fn new(rounds: usize, is_json: bool, excuses_peers: bool) -> Self {
        let (rows, wrong_answers, failures, model_ratios) = Default::default();
        Self { rounds, is_json, excuses_peers, rows, wrong_answers, failures, model_ratios }
    }

    /// How many inputs a race takes, with its warm-up.
    pub fn inputs_for(&self, per_round: usize) -> usize {
        (self.rounds + 1) * per_round
    }

    /// Races two contenders, and adds their row.
    pub fn duel<'a>(&mut self, row: Row<'_>, ours: Contender<'a>, theirs: Contender<'a>) {
        let times = race(self.rounds, &mut [ours, theirs]);
        self.add(row, &times[0], &times[1]);
    }

    /// Takes each side's measure in each round. The ratio is the median of the rounds' ratios.
    pub fn add(&mut self, row: Row<'_>, ours: &[f64], theirs: &[f64]) {
        let Row { work, case, beside, unit, note, .. } = row;
        let ratio_of = |(ours, theirs): (&f64, &f64)| if row.is_speed { theirs / ours } else { ours / theirs };
        let ratios: Vec<_> = ours.iter().zip(theirs).map(ratio_of).collect();
        let [low, ratio, high] = [0.0, 0.5, 1.0].map(|share| quantile(&ratios, share));
        let (ours, theirs, kind) = (median(ours), median(theirs), if row.is_speed { "speed" } else { "cost" });
        self.rows.push(json!({
            "work": work, "case": case, "model": row.is_model, "beside": beside, "note": note,
            "ours": ours, "theirs": theirs, "unit": unit, "kind": kind, "ratio": ratio, "low": low, "high": high,
        }));
        if row.is_model {
            self.model_ratios.entry(format!("{work}, {kind} beside {beside}")).or_default().push(ratio);
        }
        let (ours, theirs) = (row.show(ours), row.show(theirs));
        self.print(&format!(
            "{work:24} {case:16} {ours:>10}  {beside:26} {theirs:>10}  {kind:5} {ratio:6.2}× ({low:.2}–{high:.2}) {note}"
        ));
    }

    /// Fails the run, unless the fault is a known one, or a peer's on a model file where those are excused.
    pub fn wrong_answer(&mut self, work: &str, case: &Case, contender: &str, why: &str) {
        let is_excused = if case.file.is_some() {
            self.excuses_peers && contender != OURS
        } else {
            KNOWN_FAULTS.iter().any(|&(peer, shape)| contender == peer && case.name.starts_with(shape))
        };
        self.failures += usize::from(!is_excused);
        self.wrong_answers.push(json!({"work": work, "case": case.name, "contender": contender, "why": why}));
        self.print(&format!("{work:24} {:16} WRONG: {contender}: {why}", case.name));
    }

    fn print(&self, line: &str) {
        if self.is_json { eprintln!("{}", line.trim_end()) } else { println!("{}", line.trim_end()) }
    }

    pub fn finish(self) -> ExitCode {
        for (kind, ratios) in self.model_ratios.iter().filter(|(_, ratios)| ratios.len() > 1) {
            let [low, middle, high] = [0.0, 0.5, 1.0].map(|share| quantile(ratios, share));
            self.print(&format!("{} models: {kind}: {middle:.2}× ({low:.2}–{high:.2})", ratios.len()));
        }
        if self.is_json {
            println!("{:#}", json!({"rows": self.rows, "wrong": self.wrong_answers}));
        }
        if self.failures == 0 {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {} of the answers above are wrong", self.failures);
        ExitCode::FAILURE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_answer_fails_the_run_unless_it_is_an_excused_peers_on_a_model() {
        let fails = |excuses_peers: bool, is_model: bool, contender: &str| {
            let mut report = Report::new(1, false, excuses_peers);
            report.wrong_answer(
                "cut",
                &Case { file: is_model.then(Default::default), ..Case::sphere(100) },
                contender,
                "a half is open",
            );
            report.finish() == ExitCode::FAILURE
        };
        assert!(fails(false, true, "VTK") && fails(true, false, "VTK") && fails(true, true, OURS));
        assert!(!fails(true, true, "VTK"));
    }
}
