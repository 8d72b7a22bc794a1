//! One plane, both halves, capped: beside VTK, MeshLib, Manifold, trueform and parry.
//!
//! All get the same planes in the same rounds, no plane comes twice, and every answer is judged.

use meshblade::Plane;
use meshblade_testkit::check;

use super::Bench;
use crate::cases::Case;
use crate::contenders::{OURS, PlaneCutter, Start, ours, parry};
use crate::judge::{ExpectedHalves, Verdict};
use crate::report::{Report, Row};
use crate::timing::{mean, median};

pub fn measure_from_arrays(bench: &mut Bench) {
    measure(bench, "first cut", Start::FromArrays);
}

pub fn measure_prepared(bench: &mut Bench) {
    measure(bench, "prepared cut", Start::Prepared);
}

/// From 16 for a small mesh to 1 for a million triangles, where a peer takes seconds. Models are many, so get few.
pub fn planes_per_round(case: &Case) -> usize {
    let most = if case.file.is_some() { 2 } else { 16 };
    ((1000.0 / (case.size() as f64).sqrt()) as usize).clamp(1, most)
}

/// One contender's times.
pub struct Entry {
    name: &'static str,
    /// The mean time of a cut in each round so far.
    pub times: Vec<f64>,
}

impl Entry {
    pub fn new(name: &'static str) -> Self {
        Self { name, times: Vec::new() }
    }

    fn play_round(&mut self, cutter: &mut PlaneCutter<'_>, planes: &[Plane], expected: &[ExpectedHalves]) -> Verdict {
        let cuts = cutter(planes)?;
        assert_eq!(cuts.len(), planes.len());
        cuts.iter().zip(expected).try_for_each(|(cut, expected)| expected.check(&cut.halves))?;
        self.times.push(mean(cuts.iter().map(|cut| cut.seconds)));
        Ok(())
    }

    /// The first round only warms up.
    fn timed_rounds(&self) -> &[f64] {
        &self.times[1..]
    }
}

fn measure(Bench { cases, peers, report }: &mut Bench, work: &str, start: Start) {
    for case in cases.iter() {
        let soup = &case.soup;
        let mut entries = vec![(Entry::new(OURS), ours::plane_cutter(soup, start))];
        entries.extend(peers.python().iter_mut().map(|peer| (Entry::new(peer.name), peer.plane_cutter(soup, start))));
        entries.push((Entry::new("parry"), parry::plane_cutter(soup, start)));

        let (per_round, is_closed) = (planes_per_round(case), check::open_edges(soup) == 0);
        for planes in case.planes(report.inputs_for(per_round)).chunks(per_round) {
            let expected: Vec<_> = planes.iter().map(|plane| ExpectedHalves::new(soup, is_closed, plane)).collect();
            entries.retain_mut(|(entry, cutter)| {
                let verdict = entry.play_round(cutter, planes, &expected);
                verdict.inspect_err(|why| report.wrong_answer(work, case, entry.name, why)).is_ok()
            });
        }
        add_rows(report, work, case, &entries.into_iter().map(|(entry, _)| entry).collect::<Vec<_>>());
    }
}

/// `entries` are those that were right every time.
pub fn add_rows(report: &mut Report, work: &str, case: &Case, entries: &[Entry]) {
    let Some((us, peers)) = entries.split_first().filter(|(first, _)| first.name == OURS) else { return };
    for peer in peers {
        report.add(Row::speed(work, peer.name).on(case), us.timed_rounds(), peer.timed_rounds());
    }
    let our_lead = |peer: &Entry| {
        let ratios: Vec<_> =
            peer.timed_rounds().iter().zip(us.timed_rounds()).map(|(theirs, ours)| theirs / ours).collect();
        median(&ratios)
    };
    if let Some(peer) = peers.iter().min_by(|a, b| our_lead(a).total_cmp(&our_lead(b))) {
        let row = Row::speed(work, "the fastest peer").on(case).note(peer.name);
        report.add(row, us.timed_rounds(), peer.timed_rounds());
    }
}
