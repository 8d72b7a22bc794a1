//! Plane cuts.

use std::cell::RefCell;

use meshblade::{Arrays, CutOptions, Cutter, Exporter, Mesh, Pieces, Plane, Shape};
use meshblade_testkit::shapes::{bumpy_sphere, cube, torus_knot};
use meshblade_testkit::{Random, Soup, check};
use parry3d::query::SplitResult;
use parry3d::shape::{TriMesh, TriMeshFlags};
use serde_json::json;

use crate::embree::{self, Embree};
use crate::python::{self, Peers};
use crate::rays::{each, parry_points, pick, random_rays};
use crate::report::{Contestant, Report, Target, quantile, seconds, timed};
use crate::{Case, label};

/// What a game keeps between cuts.
#[derive(Default)]
pub struct Kitchen {
    pub cutter: Cutter,
    pub pieces: Pieces,
    exporter: Exporter,
    arrays: Vec<Arrays>,
}

impl Kitchen {
    pub fn cut(&mut self, mesh: &Mesh, shape: impl Into<Shape>) -> &mut Self {
        self.cutter.cut(mesh, &shape.into(), &CutOptions::default(), &mut self.pieces).unwrap();
        assert!(self.pieces.len() >= 2);
        self
    }

    /// Each piece into buffers of its own.
    pub fn export(&mut self) {
        self.arrays.resize_with(self.arrays.len().max(self.pieces.len()), Arrays::default);
        self.pieces
            .iter()
            .zip(&mut self.arrays)
            .for_each(|(piece, arrays)| self.exporter.prepare(&piece.mesh).fill(arrays));
    }
}

/// Slanted, and a little off the middle.
pub fn middle_plane(mesh: &Mesh) -> Plane {
    let bounds = mesh.bounds();
    Plane::from_point_normal([0, 1, 2].map(|k| bounds.center()[k] + 0.013 * bounds.size()[k]), [0.81, 0.47, 0.35])
        .unwrap()
}

fn oriented(soup: &Soup) -> TriMesh {
    TriMesh::with_flags(parry_points(soup), soup.triangles.clone(), TriMeshFlags::ORIENTED).unwrap()
}

/// The front piece.
fn parry_split(mesh: &TriMesh, plane: &Plane) -> Option<TriMesh> {
    let split = || mesh.local_split(plane.normal().map(|x| x as f32).into(), plane.offset() as f32, 1e-6);
    if let SplitResult::Pair(_, front) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(split)).ok()? {
        Some(front)
    } else {
        None
    }
}

pub fn run(report: &mut Report, case: &Case, mut python: Option<&mut Peers>, embree: Option<&Embree>) {
    let (soup, name, mut kitchen) = (&case.soup, case.name.as_str(), Kitchen::default());
    let (mesh, parry, repeats) = (soup.textured_mesh(), oriented(soup), (300_000 / soup.triangles.len()).clamp(3, 100));
    let plane = middle_plane(&mesh);
    let halves: Vec<_> =
        kitchen.cut(&mesh, plane).pieces.iter().map(|piece| embree::padded(Soup::of(&piece.mesh))).collect();
    let agrees = |peer: &str, front: Option<f64>| {
        let agrees =
            !mesh.is_closed() || front.is_some_and(|front| (front / check::volume(&halves[0]) - 1.0).abs() < 1e-3);
        (!agrees).then(|| {
            eprintln!(
                "note: {peer} gives {name} a front volume of {front:?}, and meshblade {}",
                check::volume(&halves[0])
            )
        });
        front.is_some()
    };

    python.iter_mut().for_each(|python| python.load(soup));
    let python = python.map(RefCell::new);
    let ask = |peer: &str| {
        python
            .as_ref()
            .map(|own| own.borrow_mut().ask(&json!({"peer": peer, "normal": plane.normal(), "offset": plane.offset()})))
    };
    let mut names: Vec<_> = python::NAMES
        .into_iter()
        .filter(|peer| ask(peer).is_some_and(|answer| agrees(peer, answer["front"].as_f64())))
        .collect();
    let mut contestants = vec![timed(repeats, || kitchen.cut(&mesh, plane).export())];
    contestants.extend(
        names.iter().map(|&peer| {
            Box::new(move || ask(peer).and_then(|own| own["seconds"].as_f64()).unwrap()) as Contestant<'_>
        }),
    );
    let front = parry_split(&parry, &plane).map(|own| Soup {
        positions: own.vertices().iter().map(|own| own.to_array()).collect(),
        triangles: own.indices().into(),
    });
    if agrees("parry", front.as_ref().map(check::volume)) {
        names.push("parry");
        contestants.push(timed(1, || parry_split(&parry, &plane)));
    }
    let times = report.race(&mut contestants);
    drop(contestants);
    if let Some((peer, theirs)) =
        names.iter().zip(&times[1..]).min_by(|a, b| quantile(a.1, 0.5).total_cmp(&quantile(b.1, 0.5)))
    {
        let target =
            [(95_000, 25.0), (9500, 10.0)].into_iter().find(|own| soup.triangles.len() >= own.0).map(|own| own.1);
        report.add(
            ["cut and export", name, &format!("{peer}, the fastest")],
            &times[0],
            theirs,
            "s",
            Target::Speed(target),
        );
    }

    let (normals, uvs) = soup.attributes();
    let mut copies = (soup.clone(), normals.clone(), uvs.clone());
    let copy = || {
        copies.0.positions.copy_from_slice(&soup.positions);
        copies.0.triangles.copy_from_slice(&soup.triangles);
        copies.1.copy_from_slice(&normals);
        copies.2.copy_from_slice(&uvs);
        std::hint::black_box(&copies);
    };
    let limit = [("sphere 100k", 20.0), ("sphere 1M", 6.0)].into_iter().find(|own| own.0 == name).map(|own| own.1);
    report.duel(
        ["cut and export", name, "a copy"],
        timed(repeats, || kitchen.cut(&mesh, plane).export()),
        timed(repeats, copy),
        Target::Cost(limit),
    );

    if let Some(embree) = embree.filter(|_| case.size == Some(1_000_000)) {
        let ray = random_rays(&mesh.bounds())[0];
        let ours =
            timed(repeats, || kitchen.cut(&mesh, plane).pieces.iter().map(|piece| pick(&piece.mesh, ray)).sum::<f32>());
        let theirs = timed(1, || halves.iter().map(|half| embree.build(half, embree::LOW).pick(ray)).sum::<f32>());
        report.duel(["cut, then pick", name, "Embree's low build"], ours, theirs, Target::Speed(Some(20.0)));
    }
}

/// Growth with size, and what many cuts do to a mesh.
pub fn repeated(report: &mut Report, python: Option<&mut Peers>) {
    let [large, small] = [1_000_000, 100_000].map(|size| {
        let (mesh, mut kitchen) = (bumpy_sphere(size, 0.05).textured_mesh(), Kitchen::default());
        timed(20, move || _ = kitchen.cut(&mesh, middle_plane(&mesh)))
    });
    report.duel(["cut, no export", "sphere 1M", "itself at 100k"], large, small, Target::Cost(Some(5.0)));

    // Each cut takes a slice off the one piece, which so has all the cuts in it.
    let (mut piece, mut kitchen, mut random) =
        (bumpy_sphere(100_000, 0.05).textured_mesh(), Kitchen::default(), Random::new(2));
    while piece.times_cut() < 100 {
        let shape = Plane::new(random.direction(), random.between(0.93, 0.99)).unwrap().into();
        kitchen.cutter.cut(&piece, &shape, &CutOptions::default(), &mut kitchen.pieces).unwrap();
        piece = kitchen.pieces.last().map_or(piece, |back| back.mesh.clone());
    }
    let (afresh, rays) = (Soup::of(&piece).mesh(), random_rays(&piece.bounds()));
    let [ours, theirs] = [&piece, &afresh].map(|mesh| each(&rays, |ray| pick(mesh, ray)));
    report.duel(
        ["pick after 100 cuts", "sphere 100k", "the piece built afresh"],
        ours,
        theirs,
        Target::Cost(Some(1.3)),
    );

    let Some(python) = python else { return };
    let soup = bumpy_sphere(4800, 0.05);
    let (mut pieces, mut planes) = (vec![soup.mesh()], Vec::new());
    for _ in 0..500 {
        let (at, mass) =
            pieces.iter().map(Mesh::mass).enumerate().max_by(|a, b| a.1.volume().total_cmp(&b.1.volume())).unwrap();
        let plane = Plane::from_point_normal(mass.center(), random.direction()).unwrap();
        let halves = &kitchen.cut(&pieces[at], plane).pieces;
        pieces[at] = halves[0].mesh.clone();
        pieces.push(halves[1].mesh.clone());
        planes.push([[at as f64].as_slice(), &plane.normal(), &[plane.offset()]].concat());
    }
    python.load(&soup);
    let theirs = python.ask(&json!({"dice": planes}))["triangles"].as_f64().unwrap();
    let ours = pieces.iter().map(Mesh::triangle_count).sum::<usize>() as f64;
    report.add(
        ["triangles after 500 cuts", "sphere 4,800", "Manifold"],
        &[ours],
        &[theirs],
        "",
        Target::Cost(Some(1.0)),
    );
}

/// From arrays to arrays, with no mesh built beforehand and no memory kept.
pub fn unprepared(report: &mut Report) {
    for soup in [cube(), bumpy_sphere(100, 0.05), bumpy_sphere(1000, 0.05), bumpy_sphere(5000, 0.05)] {
        let (plane, repeats) = (middle_plane(&soup.mesh()), 50_000 / soup.triangles.len());
        let ours = timed(repeats, || Kitchen::default().cut(&soup.mesh(), plane).export());
        let theirs = timed(repeats, || parry_split(&oriented(&soup), &plane));
        report.duel(
            ["arrays to arrays", &label(soup.triangles.len()), "parry"],
            ours,
            theirs,
            Target::Speed(Some(2.0)),
        );
    }
}

/// The slowest of thirty planes through a model, beside the slowest through a knot of its size.
pub fn worst(report: &mut Report, case: &Case) {
    let [ours, theirs] = [case.soup.textured_mesh(), torus_knot(case.soup.triangles.len().max(100)).textured_mesh()]
        .map(|mesh| {
            let (mut random, mut kitchen) = (Random::new(8), Kitchen::default());
            let planes: Vec<Shape> = (0..30).map(|_| random.plane_near(&mesh.bounds(), 0.5).into()).collect();
            let mut cut = move |plane: &Shape| {
                kitchen.cutter.cut(&mesh, plane, &CutOptions::default(), &mut kitchen.pieces).unwrap();
                kitchen.export();
            };
            Box::new(move || planes.iter().map(|plane| seconds(|| cut(plane))).fold(0.0, f64::max)) as Contestant<'_>
        });
    report.duel(["slowest cut and export", &case.name, "a knot of its size"], ours, theirs, Target::Cost(None));
}
