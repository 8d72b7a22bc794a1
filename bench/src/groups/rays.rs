//! Nearest hits, in a batch and one by one, beside Embree, parry and obvhs. A peer that can be set up in several ways is given its fastest.

use super::Bench;
use crate::cases::{Case, PlainRay, camera_rays, random_rays};
use crate::contenders::embree::{Quality, SharedArrays};
use crate::contenders::{OURS, PlainHit, Tracer, obvhs, ours, parry, tracing};
use crate::judge;
use crate::report::{Report, Row};
use crate::timing::{median, race};

/// One way to set a peer up.
struct Entry<'a> {
    peer: &'static str,
    setup: String,
    tracer: &'a Tracer<'a>,
}

pub fn measure(Bench { cases, peers, report }: &mut Bench) {
    for case in cases.iter() {
        let (mesh, arrays) = (case.soup.textured_mesh(), SharedArrays::new(case.soup.clone()));
        let (by_us, one_by_one, by_parry) = (ours::batch_tracer(&mesh), ours::tracer(&mesh), parry::tracer(&case.soup));
        let distance_alone = ours::distance_tracer(&mesh);
        let [by_binary_tree, by_wide_tree] = obvhs::tracers(&case.soup);
        let mut trees = Vec::new();
        if let Some(embree) = peers.embree() {
            trees.push(("medium quality", embree.build(&arrays, Quality::Medium)));
            trees.push(("high quality", embree.build(&arrays, Quality::High)));
        }
        let bounds = mesh.bounds();
        let slack = 1e3 * mesh.tolerance() as f32;
        for (work, rays, are_coherent) in
            [("camera rays", camera_rays(&bounds), true), ("random rays", random_rays(&bounds), false)]
        {
            let mut by_embree = Vec::new();
            for (quality, tree) in &trees {
                by_embree.extend([
                    ("Embree, single rays", quality.to_string(), tree.single_tracer()),
                    ("Embree, packets of 8", quality.to_string(), tree.packet_tracer::<8>(are_coherent)),
                    ("Embree, packets of 16", quality.to_string(), tree.packet_tracer::<16>(are_coherent)),
                ]);
            }
            let mut entries: Vec<_> =
                by_embree.iter().map(|(peer, setup, tracer)| Entry { peer, setup: setup.clone(), tracer }).collect();
            entries.extend([
                Entry { peer: "our rays one by one", setup: String::new(), tracer: &one_by_one },
                Entry { peer: "parry", setup: String::new(), tracer: &by_parry },
                Entry { peer: "obvhs", setup: "binary tree".into(), tracer: &by_binary_tree },
                Entry { peer: "obvhs", setup: "wide tree".into(), tracer: &by_wide_tree },
            ]);
            let trial = Trial { work, case, rays: &rays, slack };
            if trial.hits(&by_us) != trial.hits(&one_by_one) {
                report.wrong_answer(work, case, OURS, "a batch's hits are not those of its rays");
            } else if trial.keep_right_entries(report, &by_us, &mut entries) {
                trial.race(report, &by_us, &entries);
                let row = Row::cost(work, "reading only the distance").on(case);
                report.duel(row, tracing(&by_us, &rays), tracing(&distance_alone, &rays));
            }
        }
    }
}

/// One set of rays on one mesh.
struct Trial<'a> {
    work: &'a str,
    case: &'a Case,
    rays: &'a [PlainRay],
    /// How far apart two answers for one hit may be.
    slack: f32,
}

impl Trial<'_> {
    fn hits(&self, tracer: &Tracer<'_>) -> Vec<PlainHit> {
        let mut hits = vec![PlainHit::MISS; self.rays.len()];
        tracer(self.rays, &mut hits);
        hits
    }

    /// False if our own hits are wrong.
    fn keep_right_entries(&self, report: &mut Report, by_us: &Tracer<'_>, entries: &mut Vec<Entry<'_>>) -> bool {
        let reference = self.hits(by_us);
        if let Err(why) = judge::check_hits_by_brute_force(&self.case.soup, self.rays, &reference, self.slack) {
            report.wrong_answer(self.work, self.case, OURS, &why);
            return false;
        }
        entries.retain(|entry| {
            let verdict = judge::check_hits(&self.hits(entry.tracer), &reference, self.slack);
            verdict.inspect_err(|why| report.wrong_answer(self.work, self.case, entry.peer, why)).is_ok()
        });
        true
    }

    fn race(&self, report: &mut Report, by_us: &Tracer<'_>, entries: &[Entry<'_>]) {
        let mut contenders = vec![tracing(by_us, self.rays)];
        contenders.extend(entries.iter().map(|entry| tracing(entry.tracer, self.rays)));
        let times = race(report.rounds, &mut contenders);
        let mut results: Vec<_> = entries.iter().zip(&times[1..]).collect();
        results.sort_by(|a, b| a.0.peer.cmp(b.0.peer).then(median(a.1).total_cmp(&median(b.1))));
        results.dedup_by_key(|(entry, _)| entry.peer);
        for (entry, theirs) in results {
            report.add(Row::speed(self.work, entry.peer).on(self.case).note(&entry.setup), &times[0], theirs);
        }
    }
}
