//! The slowest of many cuts and swipes through each model file, beside the slowest through a knot of its size.

use meshblade::{Mesh, Shape};
use meshblade_testkit::shapes::torus_knot;

use super::Bench;
use super::swipes::swipe;
use crate::cases::Case;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::{Contender, seconds};

pub const TRIES: usize = 30;

pub fn measure(Bench { cases, report, .. }: &mut Bench) {
    for model in cases.iter().filter(|case| case.file.is_some()) {
        let knot = Case { name: "knot".into(), soup: torus_knot(model.size().max(100)), file: None };
        let subjects = [model, &knot].map(|case| (case.soup.textured_mesh(), case.swipes(TRIES)));
        let cut_along = |workspace: &mut Workspace, mesh: &Mesh, stroke: &Shape| {
            workspace.cut_and_export(mesh, stroke.as_planes()[0])
        };
        let [ours, theirs] =
            subjects.each_ref().map(|(mesh, strokes)| slowest(mesh, strokes, Workspace::default(), cut_along));
        report.duel(Row::cost("slowest cut", "a knot of its size").on(model), ours, theirs);
        let [ours, theirs] =
            subjects.each_ref().map(|(mesh, strokes)| slowest(mesh, strokes, Workspace::default(), swipe));
        report.duel(Row::cost("slowest swipe", "a knot of its size").on(model), ours, theirs);
    }
}

pub fn slowest<'a, T: 'a>(
    mesh: &'a Mesh,
    strokes: &'a [Shape],
    mut workspace: Workspace,
    work: fn(&mut Workspace, &Mesh, &Shape) -> T,
) -> Contender<'a> {
    Box::new(move |_| strokes.iter().map(|stroke| seconds(|| work(&mut workspace, mesh, stroke))).fold(0.0, f64::max))
}
