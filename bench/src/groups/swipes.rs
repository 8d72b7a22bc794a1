//! A swipe as a game makes it, with islands, mass and export, beside a bare cut along the same plane.

use meshblade::{Mesh, Shape};

use super::Bench;
use crate::contenders::OURS;
use crate::contenders::ours::Workspace;
use crate::judge;
use crate::report::Row;
use crate::timing::{Contender, over_inputs, race, seconds};

const SWIPES_PER_ROUND: usize = 6;

/// Returns the pieces' volume.
pub fn swipe(workspace: &mut Workspace, mesh: &Mesh, stroke: &Shape) -> f64 {
    workspace.cut_and_export(mesh, stroke.clone());
    workspace.pieces.iter().map(|piece| piece.mesh.mass().volume()).sum()
}

pub fn measure(Bench { cases, report, .. }: &mut Bench) {
    for case in cases.iter() {
        let (mesh, strokes) = (case.soup.textured_mesh(), case.swipes(report.inputs_for(SWIPES_PER_ROUND)));
        let [mut for_swipes, mut for_planes, mut for_first] = [(); 3].map(|()| Workspace::default());

        // The judge is slow, so it sees the first stroke of each round, and the race sees none of its work.
        let verdict = strokes.iter().step_by(SWIPES_PER_ROUND).try_for_each(|stroke| {
            swipe(&mut for_first, &mesh, stroke);
            judge::check_pieces(&case.soup, &stroke.as_planes()[0], for_first.exported(), mesh.is_closed())
        });
        if let Err(why) = verdict {
            report.wrong_answer("swipe", case, OURS, &why);
            continue;
        }

        // A mesh's first swipe also finds its clusters' neighbours and integrals, which it then keeps.
        let first_swipe: Contender<'_> = Box::new(|round| {
            let unused_mesh = case.soup.textured_mesh();
            seconds(|| swipe(&mut for_first, &unused_mesh, &strokes[round * SWIPES_PER_ROUND + 1]))
        });
        let mut contenders = [
            over_inputs(&strokes, SWIPES_PER_ROUND, |stroke| for_planes.cut_and_export(&mesh, stroke.as_planes()[0])),
            over_inputs(&strokes, SWIPES_PER_ROUND, |stroke| swipe(&mut for_swipes, &mesh, stroke)),
            first_swipe,
        ];
        let times = race(report.rounds, &mut contenders);
        report.add(Row::cost("swipe", "a prepared cut").on(case), &times[1], &times[0]);
        report.add(Row::cost("first swipe", "a prepared cut").on(case), &times[2], &times[0]);
    }
}
