//! The time to build a mesh and the memory that it then holds, beside Embree's trees.

use meshblade::Mesh;

use super::Bench;
use crate::contenders::embree::{Quality, SharedArrays};
use crate::memory::bytes_held_by;
use crate::report::Row;
use crate::timing::{race, repeating};

const QUALITIES: [(&str, Quality); 3] =
    [("Embree, low", Quality::Low), ("Embree, medium", Quality::Medium), ("Embree, high", Quality::High)];

pub fn measure(Bench { cases, peers, report }: &mut Bench) {
    let Some(embree) = peers.embree() else { return };
    for case in cases.iter() {
        let (soup, arrays) = (&case.soup, &SharedArrays::new(case.soup.clone()));
        let (normals, uvs) = soup.attributes();
        let repeats = (50_000 / case.size()).clamp(1, 100);
        let with_attributes = || Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).build();
        let mut contenders = vec![repeating(repeats, || soup.mesh()), repeating(repeats, with_attributes)];
        contenders.extend(QUALITIES.map(|(_, quality)| repeating(repeats, move || embree.build(arrays, quality))));
        let times = race(report.rounds, &mut contenders);
        for ((peer, _), theirs) in QUALITIES.iter().zip(&times[2..]) {
            report.add(Row::cost("build", peer).on(case), &times[0], theirs);
        }
        report.add(Row::cost("build with attributes", "positions alone").on(case), &times[1], &times[0]);

        // Ours is all that a mesh of positions holds: tree, triangle ids, vertices and topology. Embree also needs the
        // caller's arrays to stay, where we do not.
        let per_triangle = |bytes: f64| [bytes / case.size() as f64];
        let ours = per_triangle(bytes_held_by(|| soup.mesh()));
        let tree = embree.build(arrays, Quality::Medium).bytes;
        let shared = (size_of_val(&soup.positions[..]) + size_of_val(&soup.triangles[..])) as f64;
        for (beside, theirs) in [("Embree's tree", tree), ("Embree's tree and arrays", tree + shared)] {
            report.add(Row::cost("memory", beside).on(case).unit("B/tri"), &ours, &per_triangle(theirs));
        }
    }
}
