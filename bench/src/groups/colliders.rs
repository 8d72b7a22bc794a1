//! Sixteen colliders for a concave solid: how long they take, and how well they fit.

use meshblade_testkit::concave::{bulk, height_above, mug, points_inside, solid, tilted_u, torus};
use meshblade_testkit::vector::V3;
use meshblade_testkit::{Random, Soup};

use super::Bench;
use crate::cases::Case;
use crate::contenders::OURS;
use crate::contenders::python::PythonPeer;
use crate::report::{Report, Row};
use crate::timing::repeating;

const LIMIT: usize = 16;

pub fn measure(Bench { report, .. }: &mut Bench) {
    let mut peers = PythonPeer::decomposers();
    for (name, soup) in [("U", tilted_u()), ("torus", torus()), ("mug", mug())] {
        let case = Case { name: name.into(), soup, file: None };
        let inside = points_inside(&case.soup, 10_000, &mut Random::new(0));
        let ours = from_arrays(&case.soup);
        if covered_share(&ours, &inside) < 1.0 {
            report.wrong_answer("colliders", &case, OURS, "they leave some of the solid out");
            continue;
        }
        for peer in &mut peers {
            if let Err(why) = compare(report, &case, &ours, &inside, peer) {
                report.wrong_answer("colliders", &case, peer.name, &why);
            }
        }
    }
}

/// The peers start from arrays, so building the mesh is on the clock.
fn from_arrays(soup: &Soup) -> Vec<Soup> {
    soup.mesh().colliders(LIMIT).unwrap().into_iter().map(solid).collect()
}

fn covered_share(hulls: &[Soup], inside: &[V3]) -> f64 {
    inside.iter().filter(|point| height_above(hulls, **point) < 1e-5).count() as f64 / inside.len() as f64
}

/// CoACD takes seconds, and is here for its fit, so it runs once.
fn compare(
    report: &mut Report,
    case: &Case,
    ours: &[Soup],
    inside: &[V3],
    peer: &mut PythonPeer,
) -> Result<(), String> {
    let (_, theirs) = peer.colliders(&case.soup, LIMIT)?;
    if peer.name == "V-HACD" {
        let (mut by_us, mut times) = (repeating(10, || from_arrays(&case.soup)), [Vec::new(), Vec::new()]);
        for round in 0..report.rounds {
            times[0].push(by_us(round));
            times[1].push(peer.colliders(&case.soup, LIMIT)?.0);
        }
        report.add(Row::speed("16 colliders", peer.name).on(case), &times[0], &times[1]);
    }
    let share = 100.0 * covered_share(&theirs, inside);
    let note = format!("{} hulls, and {} that cover {share:.1}%", ours.len(), theirs.len());
    let row = Row::cost("colliders' volume", peer.name).on(case).unit("×").note(&note);
    report.add(row, &[bulk(ours, &case.soup)], &[bulk(&theirs, &case.soup)]);
    Ok(())
}
