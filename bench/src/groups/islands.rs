//! What it costs to find islands in a mesh that is prepared for it, and to cut a whole model as it is posed.

use meshblade::{Mesh, Plane};

use super::Bench;
use crate::cases::Case;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::{Contender, over_inputs};

const PLANES_PER_ROUND: usize = 10;
/// How far into its first clip a model is posed.
const SECONDS: f64 = 0.4;

fn cuts<'a>(planes: &'a [Plane], islands: bool, mesh: impl Fn() -> Mesh + 'a) -> Contender<'a> {
    let mut workspace = Workspace::default();
    workspace.options.islands = islands;
    over_inputs(planes, PLANES_PER_ROUND, move |plane| workspace.cut_and_export(&mesh(), *plane))
}

pub fn measure(Bench { cases, report, .. }: &mut Bench) {
    for case in cases.iter() {
        let (mesh, planes) = (case.soup.textured_mesh(), case.planes(report.inputs_for(PLANES_PER_ROUND)));
        mesh.prepare_islands();
        let [with_islands, without] = [true, false].map(|islands| cuts(&planes, islands, || mesh.clone()));
        report.duel(Row::cost("cut with islands", "a prepared cut").on(case), with_islands, without);
    }
}

/// Each cut starts from a new pose, as in a game, so nothing is skinned beforehand.
pub fn measure_whole_models(Bench { cases, report, .. }: &mut Bench) {
    for (case, path) in cases.iter().filter_map(|case| Some((case, case.file.as_ref()?))) {
        let mut file = meshblade_io::Model::read(path).expect("it was read before");
        if !file.animations().is_empty() {
            file.animate(0, SECONDS).expect("its first clip plays");
        }
        let (model, _) = file.whole().expect("its objects make a model");
        let shape = Case { soup: meshblade_testkit::Soup::of(&model.baked()), name: case.name.clone(), file: None };
        let (rigid, planes) = (shape.soup.textured_mesh(), shape.planes(report.inputs_for(PLANES_PER_ROUND)));
        let posed_anew = || model.pose().map_or_else(|| model.clone(), |pose| model.posed(pose).unwrap()).into();
        for (work, islands) in [("whole model cut", false), ("the same with islands", true)] {
            let row = Row::cost(work, "its shape as one rigid mesh").on(case);
            report.duel(row, cuts(&planes, islands, posed_anew), cuts(&planes, false, || rigid.clone()));
        }
    }
}
