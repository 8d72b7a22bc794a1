//! What one hull adds to the cut that made its piece.

use meshblade::{Hull, Mesh, Plane};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::torus_knot;

use super::Bench;
use crate::cases::Case;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::over_inputs;

const CUTS_PER_ROUND: usize = 20;

/// Planes through the middle of 50k triangles leave about 25k on each side.
pub fn measure(Bench { report, .. }: &mut Bench) {
    let knot = Case { name: "knot 50k".into(), soup: torus_knot(50_000), file: None };
    for case in [Case::sphere(50_000), knot] {
        let (mesh, mut random, mut workspace) = (case.soup.textured_mesh(), Random::new(3), Workspace::default());
        let through_middle = |_| Plane::new(random.direction(), 0.0).unwrap();
        let planes: Vec<_> = (0..report.inputs_for(CUTS_PER_ROUND)).map(through_middle).collect();
        let fronts: Vec<Mesh> = planes.iter().map(|plane| workspace.cut(&mesh, *plane)[0].mesh.clone()).collect();
        let hull = over_inputs(&fronts, CUTS_PER_ROUND, |front| front.hull(Hull::DEFAULT_LIMIT));
        let cut = over_inputs(&planes, CUTS_PER_ROUND, |plane| workspace.cut_and_export(&mesh, *plane));
        report.duel(Row::cost("hull of a half", "the cut and its export").on(&case), hull, cut);
    }
}
