//! Voronoi cells, from seeds to flat arrays: beside Manifold, and as their number grows.
//!
//! Both get the same seeds in the same rounds, and every cell's volume is compared.

use meshblade::{Cells, Mesh, Pattern, Transform};
use meshblade_testkit::{Soup, check};

use super::Bench;
use crate::cases::Case;
use crate::contenders::OURS;
use crate::contenders::ours::Workspace;
use crate::contenders::python::PythonPeer;
use crate::report::{Report, Row};
use crate::timing::{over_inputs, seconds};

const WORK: &str = "100 cells";

pub fn measure(Bench { peers, report, .. }: &mut Bench) {
    for case in [10_000, 100_000].into_iter().flat_map(Case::generate) {
        let mesh = case.soup.textured_mesh();
        let [hundreds, thousands] = [100, 1000].map(|count| draw(&mesh, count, report.inputs_for(1)));
        if let Some(peer) = peers.python().iter_mut().find(|peer| peer.name == "Manifold")
            && let Err((name, why)) = compare(report, &case, &mesh, &hundreds, peer)
        {
            report.wrong_answer(WORK, &case, name, &why);
        }
        let [many, few] = [&thousands, &hundreds].map(|inputs| {
            let (mut workspace, mesh) = (Workspace::default(), &mesh);
            over_inputs(inputs, 1, move |cells| workspace.cut_and_export(mesh, cells.clone()))
        });
        report.duel(Row::cost("1,000 cells", WORK).on(&case), many, few);
    }
}

fn draw(mesh: &Mesh, count: usize, rounds: usize) -> Vec<Cells> {
    (0..rounds as u64).map(|seed| Pattern::even(count).seed(seed).draw(mesh, &Transform::IDENTITY).unwrap()).collect()
}

fn triangle_count(pieces: &[Soup]) -> f64 {
    pieces.iter().map(|piece| piece.triangles.len() as f64).sum()
}

/// An error names the contender that was wrong. The first round only warms up.
fn compare(
    report: &mut Report,
    case: &Case,
    mesh: &Mesh,
    inputs: &[Cells],
    peer: &mut PythonPeer,
) -> Result<(), (&'static str, String)> {
    let (mut workspace, mut times, mut triangles) = (Workspace::default(), [vec![], vec![]], [vec![], vec![]]);
    for cells in inputs {
        times[0].push(seconds(|| workspace.cut_and_export(mesh, cells.clone())));
        let ours: Vec<_> = workspace.exported().collect();
        if ours.iter().any(|piece| check::open_edges(piece) > 0) {
            return Err((OURS, "a piece is open".into()));
        }
        let (taken, theirs) = peer.shatter(&case.soup, cells.seeds()).map_err(|why| (peer.name, why))?;
        let mut differences: Vec<_> = theirs.iter().map(check::volume).collect();
        for (piece, soup) in workspace.pieces.iter().zip(&ours) {
            differences[piece.sides.cell().unwrap()] -= check::volume(soup);
        }
        if differences.iter().any(|difference| difference.abs() > 1e-6 * check::volume(&case.soup)) {
            return Err((OURS, format!("a cell's volume is not {}'s", peer.name)));
        }
        times[1].push(taken);
        triangles.iter_mut().zip([&ours, &theirs]).for_each(|(counts, pieces)| counts.push(triangle_count(pieces)));
    }
    report.add(Row::speed(WORK, peer.name).on(case), &times[0][1..], &times[1][1..]);
    report.add(
        Row::cost("100 cells' triangles", peer.name).on(case).unit("tri"),
        &triangles[0][1..],
        &triangles[1][1..],
    );
    Ok(())
}
