//! What pieces are like: how soon they can be picked, and what many cuts do to them.

use meshblade::{Mesh, Plane};
use meshblade_testkit::{Random, Soup};

use super::Bench;
use crate::cases::{Case, random_rays};
use crate::contenders::embree::{Embree, Quality, SharedArrays};
use crate::contenders::ours::{self, Workspace};
use crate::contenders::python::PythonPeer;
use crate::contenders::{PlainHit, tracing};
use crate::report::{Report, Row};
use crate::timing::{Contender, over_inputs, seconds};

pub fn measure(Bench { peers, report, .. }: &mut Bench) {
    if let Some(embree) = peers.embree() {
        cut_then_pick(report, embree);
    }
    pick_after_many_cuts(report);
    if let Some(manifold) = peers.python().iter_mut().find(|peer| peer.name == "Manifold") {
        triangles_after_many_cuts(report, manifold);
    }
}

/// Embree is handed the halves for nothing, and builds its quickest tree for each.
fn cut_then_pick(report: &mut Report, embree: &Embree) {
    let case = Case::sphere(1_000_000);
    let (mesh, planes) = (case.soup.textured_mesh(), case.planes(report.inputs_for(1)));
    let ray = random_rays(&mesh.bounds())[0];
    let [mut for_us, mut for_embree] = [(); 2].map(|()| Workspace::default());
    let by_us = over_inputs(&planes, 1, |plane| {
        for_us.cut(&mesh, *plane).iter().map(|piece| ours::pick(&piece.mesh, ray).t).sum::<f32>()
    });
    let by_embree: Contender<'_> = Box::new(|round| {
        for_embree.cut_and_export(&mesh, planes[round]);
        let build_and_pick = |half: SharedArrays| {
            seconds(|| {
                let tree = embree.build(&half, Quality::Low);
                tree.single_tracer()(&[ray], &mut [PlainHit::MISS]);
                tree
            })
        };
        for_embree.exported().map(SharedArrays::new).map(build_and_pick).sum()
    });
    report.duel(Row::speed("cut, then pick", "Embree's low build").on(&case), by_us, by_embree);
}

/// Each cut takes a slice off the one piece, which so has all the cuts in it.
fn pick_after_many_cuts(report: &mut Report) {
    let case = Case::sphere(100_000);
    let (mut piece, mut workspace, mut random) = (case.soup.textured_mesh(), Workspace::default(), Random::new(2));
    while piece.times_cut() < 100 {
        let plane = Plane::new(random.direction(), random.between(0.93, 0.99)).unwrap();
        if let Some(back) = workspace.cut(&piece, plane).last() {
            piece = back.mesh.clone();
        }
    }
    let (rebuilt, rays) = (Soup::of(&piece).mesh(), random_rays(&piece.bounds()));
    let [on_piece, on_rebuilt] = [&piece, &rebuilt].map(ours::tracer);
    let row = Row::cost("pick after 100 cuts", "the piece built afresh").on(&case);
    report.duel(row, tracing(&on_piece, &rays), tracing(&on_rebuilt, &rays));
}

/// Each cut halves the largest piece.
fn triangles_after_many_cuts(report: &mut Report, manifold: &mut PythonPeer) {
    let (work, case) = ("triangles after 500 cuts", Case::sphere(4800));
    let (mut pieces, mut cuts) = (vec![case.soup.mesh()], Vec::new());
    let (mut workspace, mut random) = (Workspace::default(), Random::new(2));
    for _ in 0..500 {
        let masses = pieces.iter().map(Mesh::mass).enumerate();
        let (largest, mass) = masses.max_by(|a, b| a.1.volume().total_cmp(&b.1.volume())).unwrap();
        let plane = Plane::from_point_normal(mass.center(), random.direction()).unwrap();
        let halves = workspace.cut(&pieces[largest], plane);
        pieces[largest] = halves[0].mesh.clone();
        pieces.push(halves[1].mesh.clone());
        cuts.push((largest, plane));
    }
    let ours = pieces.iter().map(Mesh::triangle_count).sum::<usize>() as f64;
    match manifold.triangles_after(&case.soup, &cuts) {
        Ok(theirs) => report.add(Row::cost(work, manifold.name).on(&case).unit(""), &[ours], &[theirs]),
        Err(why) => report.wrong_answer(work, &case, manifold.name, &why),
    }
}
