//! What ten times the triangles cost.

use meshblade::{Mesh, Plane};

use super::Bench;
use crate::cases::Case;
use crate::contenders::ours::Workspace;
use crate::memory::bytes_held_by;
use crate::report::{Report, Row};
use crate::timing::{over_inputs, repeating};

const PLANES_PER_ROUND: usize = 3;

pub fn measure(Bench { report, .. }: &mut Bench) {
    let [small, large, huge] = [100_000, 1_000_000, 10_000_000].map(Case::sphere);
    let cut_alone = Row::cost("cut, no export", "itself at 100k").on(&large);
    duel_of_cuts(report, cut_alone, [&large, &small], |workspace, mesh, plane| _ = workspace.cut(mesh, plane));

    let beside_large = |work| Row::cost(work, "itself at 1M").on(&huge);
    duel_of_cuts(report, beside_large("prepared cut"), [&huge, &large], Workspace::cut_and_export);
    report.duel(beside_large("build"), repeating(1, || huge.soup.mesh()), repeating(1, || large.soup.mesh()));
    let megabytes = |case: &Case| [bytes_held_by(|| case.soup.textured_mesh()) / 1e6];
    report.add(beside_large("memory").unit("MB"), &megabytes(&huge), &megabytes(&large));
}

fn duel_of_cuts(report: &mut Report, row: Row<'_>, cases: [&Case; 2], cut: fn(&mut Workspace, &Mesh, Plane)) {
    let planes = cases[1].planes(report.inputs_for(PLANES_PER_ROUND));
    let [larger, smaller] = cases.map(|case| {
        let (mesh, mut workspace) = (case.soup.textured_mesh(), Workspace::default());
        over_inputs(&planes, PLANES_PER_ROUND, move |plane| cut(&mut workspace, &mesh, *plane))
    });
    report.duel(row, larger, smaller);
}
