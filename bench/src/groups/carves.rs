//! A ball, a tenth of the mesh's width and centred on its surface, is carved away: beside MeshLib, Manifold and trueform.
//!
//! All get the same balls in the same rounds, export is on the clock, and every answer is judged.

use meshblade::{Mesh, Shape, Side, Tool};
use meshblade_testkit::shapes::icosphere;
use meshblade_testkit::vector::V3;
use meshblade_testkit::{Random, Soup, check};

use super::Bench;
use super::cuts::{Entry, add_rows, planes_per_round};
use super::worst::{TRIES, slowest};
use crate::cases::{Case, welded};
use crate::contenders::OURS;
use crate::contenders::ours::Workspace;
use crate::judge::check_carved;
use crate::report::{Report, Row};
use crate::timing::{mean, over_inputs, seconds};

const CHAIN: usize = 500;
const END_OF_CHAIN: usize = 50;

/// A tool, and where it goes.
struct Balls {
    soup: Soup,
    centers: Vec<V3>,
    shapes: Vec<Shape>,
}

impl Balls {
    /// The places are those of random triangles, in proportion to their number.
    fn on(case: &Case, subdivisions: u32, count: usize) -> Self {
        let radius = case.bounds().size().into_iter().fold(0.0, f64::max) / 20.0;
        let (soup, mut random) = (welded(&icosphere(subdivisions).mapped(|at| at.map(|x| x * radius))), Random::new(3));
        let center = |_| {
            let corners = random.choose(&case.soup.triangles).map(|at| case.soup.positions[at as usize]);
            [0, 1, 2].map(|axis| corners.iter().map(|corner| f64::from(corner[axis])).sum::<f64>() / 3.0)
        };
        let (centers, tool): (Vec<_>, _) =
            ((0..count).map(center).collect(), Tool::new(&soup.textured_mesh()).unwrap());
        Self { shapes: centers.iter().map(|center| tool.at(*center).unwrap()).collect(), soup, centers }
    }
}

fn keeping_the_front() -> Workspace {
    let mut workspace = Workspace::default();
    workspace.options.keep = Some(Side::Front);
    workspace
}

fn carve(workspace: &mut Workspace, mesh: &Mesh, ball: &Shape) {
    workspace.cut_and_export(mesh, ball.clone());
}

/// The peers refuse or ruin much real art, so only generated meshes are raced.
pub fn measure_beside_peers(Bench { cases, peers, report }: &mut Bench) {
    for (case, subdivisions) in cases.iter().filter(|case| case.file.is_none()).flat_map(|case| [(case, 1), (case, 2)])
    {
        let (per_round, mesh) = (planes_per_round(case), case.soup.textured_mesh());
        let (balls, mut workspace) = (Balls::on(case, subdivisions, report.inputs_for(per_round)), keeping_the_front());
        let work = format!("carve by {}", balls.soup.triangles.len());
        let mut peers: Vec<_> = peers.python().iter_mut().filter(|peer| peer.carves()).collect();
        let mut entries: Vec<_> =
            [OURS].into_iter().chain(peers.iter().map(|peer| peer.name)).map(Entry::new).collect();
        let mut play_round = |round: usize| {
            let (places, mut ours) = (round * per_round..(round + 1) * per_round, Vec::new());
            let mut timed_carve = |ball| {
                let taken = seconds(|| carve(&mut workspace, &mesh, ball));
                ours.extend(workspace.exported());
                taken
            };
            entries[0].times.push(mean(balls.shapes[places.clone()].iter().map(&mut timed_carve)));
            if ours.len() != per_round || ours.iter().any(|carved| check::open_edges(carved) > 0) {
                return Err((OURS, "a piece is missing or open".to_string()));
            }
            for (peer, entry) in peers.iter_mut().zip(&mut entries[1..]) {
                let (name, mesh) = (peer.name, (round == 0).then_some(&case.soup));
                let (times, theirs) =
                    peer.carve(mesh, &balls.soup, &balls.centers[places.clone()], false).map_err(|why| (name, why))?;
                let mut pairs = theirs.iter().zip(&ours);
                pairs
                    .try_for_each(|(theirs, ours)| check_carved(theirs, ours, &balls.soup))
                    .map_err(|why| (name, why))?;
                entry.times.push(mean(times.into_iter()));
            }
            Ok(())
        };
        match (0..=report.rounds).try_for_each(&mut play_round) {
            Ok(()) => add_rows(report, &work, case, &entries),
            Err((name, why)) => report.wrong_answer(&work, case, name, &why),
        }
    }
}

/// Each carve is of what the last one left.
pub fn measure_chain(Bench { peers, report, .. }: &mut Bench) {
    let case = Case::sphere(10_000);
    for subdivisions in [1, 2] {
        let balls = Balls::on(&case, subdivisions, CHAIN);
        let work = format!("{CHAIN} carves by {}", balls.soup.triangles.len());
        let Some(ours) = run_chain(report, &work, &case, &balls) else { continue };
        let Some(peer) = peers.python().iter_mut().find(|peer| peer.name == "Manifold") else { continue };
        let answer = peer.carve(Some(&case.soup), &balls.soup, &balls.centers, true);
        match answer.and_then(|(_, theirs)| check_carved(&theirs[0], &ours, &balls.soup).map(|()| theirs)) {
            Ok(theirs) => {
                let [ours, theirs] = [&ours, &theirs[0]].map(|soup| [soup.triangles.len() as f64]);
                report.add(Row::cost(&work, peer.name).on(&case).unit("tri"), &ours, &theirs);
            }
            Err(why) => report.wrong_answer(&work, &case, peer.name, &why),
        }
    }
}

/// Adds the row of its times, and returns what is left. The first round checks every piece, and only warms up.
fn run_chain(report: &mut Report, work: &str, case: &Case, balls: &Balls) -> Option<Soup> {
    let (mut workspace, mut firsts, mut lasts, mut left) = (keeping_the_front(), Vec::new(), Vec::new(), None);
    for round in 0..=report.rounds {
        let (mut mesh, mut times) = (case.soup.textured_mesh(), Vec::new());
        for ball in &balls.shapes {
            times.push(seconds(|| carve(&mut workspace, &mesh, ball)));
            mesh = workspace.pieces.first().map_or(mesh, |piece| piece.mesh.clone());
            if round == 0 && workspace.exported().any(|carved| check::open_edges(&carved) > 0) {
                report.wrong_answer(work, case, OURS, "a piece is open");
                return None;
            }
        }
        firsts.push(mean(times[..END_OF_CHAIN].iter().copied()));
        lasts.push(mean(times[CHAIN - END_OF_CHAIN..].iter().copied()));
        left = Some(Soup::of(&mesh));
    }
    report.add(Row::cost(work, "the first fifty").on(case).note("the last fifty"), &lasts[1..], &firsts[1..]);
    left
}

/// Ten times the triangles give a ball's rim about three times as many crossings.
pub fn measure_scaling(Bench { report, .. }: &mut Bench) {
    const PER_ROUND: usize = 16;
    let cases = [10_000, 100_000, 1_000_000].map(Case::sphere);
    for pair in cases.windows(2) {
        let (balls, mut rim_points) = (Balls::on(&pair[0], 1, report.inputs_for(PER_ROUND)), Vec::new());
        let [larger, smaller] = [&pair[1], &pair[0]].map(|case| {
            let (mesh, mut workspace) = (case.soup.textured_mesh(), keeping_the_front());
            let mut count = |ball: &Shape| {
                workspace.cut(&mesh, ball.clone()).outlines().iter().map(|rim| rim.points.len()).sum::<usize>() as f64
            };
            rim_points.push([mean(balls.shapes.iter().map(&mut count))]);
            over_inputs(&balls.shapes, PER_ROUND, move |ball| _ = workspace.cut(&mesh, ball.clone()))
        });
        report.duel(Row::cost("carve, no export", &pair[0].name).on(&pair[1]), larger, smaller);
        report.add(Row::cost("carve's rim", &pair[0].name).on(&pair[1]).unit("points"), &rim_points[0], &rim_points[1]);
    }
}

pub fn measure_worst(Bench { cases, report, .. }: &mut Bench) {
    for model in cases.iter().filter(|case| case.file.is_some()) {
        let (mesh, balls) = (model.soup.textured_mesh(), Balls::on(model, 2, TRIES));
        let planes: Vec<Shape> = model.planes(TRIES).into_iter().map(Into::into).collect();
        let (carves, cuts) = (
            slowest(&mesh, &balls.shapes, keeping_the_front(), carve),
            slowest(&mesh, &planes, Workspace::default(), carve),
        );
        report.duel(Row::cost("slowest carve", "its slowest plane").on(model), carves, cuts);
    }
}
