//! Nearest hits, building and memory.

use std::time::Duration;

use meshblade::{Bounds, Camera, Mesh, Projection, Ray};
use meshblade_testkit::vector::{length, mix};
use meshblade_testkit::{Random, Soup};
use obvhs::ray::RayHit;
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

use crate::Case;
use crate::embree::{self, Embree};
use crate::report::{Contestant, Report, Target, seconds, timed};

const SIDE: u32 = 512;

/// An origin and a direction. Every contestant starts from these.
pub type PlainRay = [[f32; 3]; 2];

fn plain(ray: Ray) -> PlainRay {
    [ray.origin(), ray.direction()].map(|own| own.map(|x| x as f32))
}

/// The box's ball just fills the view.
pub fn camera_rays(bounds: &Bounds) -> Vec<PlainRay> {
    let eye = mix(bounds.center(), 1.0, [0.36, 0.48, 0.8], length(bounds.size()));
    let camera =
        Camera::look_at(eye, bounds.center(), [0.0, 1.0, 0.0], Projection::Perspective(0.7), [SIDE; 2]).unwrap();
    (0..SIDE * SIDE).map(|at| plain(camera.ray([at % SIDE, at / SIDE].map(|own| f64::from(own) + 0.5)))).collect()
}

pub fn random_rays(bounds: &Bounds) -> Vec<PlainRay> {
    let mut random = Random::new(1);
    (0..SIDE * SIDE).map(|_| plain(random.ray_into(bounds))).collect()
}

#[inline]
pub fn pick(mesh: &Mesh, [origin, direction]: PlainRay) -> f32 {
    Ray::new(origin, direction).ok().and_then(|ray| mesh.pick(ray)).map_or(f32::INFINITY, |hit| hit.t() as f32)
}

/// Gives the time of one ray.
pub fn each<'a>(rays: &'a [PlainRay], pick: impl Fn(PlainRay) -> f32 + 'a) -> Contestant<'a> {
    Box::new(move || seconds(|| rays.iter().filter(|ray| pick(**ray) < f32::MAX).count()) / rays.len() as f64)
}

pub fn parry_points(soup: &Soup) -> Vec<parry3d::math::Vector> {
    soup.positions.iter().map(|own| (*own).into()).collect()
}

pub fn run(report: &mut Report, case: &Case, embree: Option<&Embree>) {
    let (soup, name) = (&embree::padded(case.soup.clone()), case.name.as_str());
    let (mesh, parry) = (soup.textured_mesh(), TriMesh::new(parry_points(soup), soup.triangles.clone()).unwrap());
    let corners = soup.triangles.iter().map(|own| own.map(|at| soup.positions[at as usize].into()));
    let triangles: Vec<_> = corners.map(|[v0, v1, v2]| obvhs::triangle::Triangle { v0, v1, v2 }).collect();
    let settings = obvhs::BvhBuildParams::medium_build();
    let wide = obvhs::cwbvh::builder::build_cwbvh_from_tris(&triangles, settings, &mut Duration::default());
    let binary = obvhs::bvh2::builder::build_bvh2_from_tris(&triangles, settings, &mut Duration::default());
    let [in_wide, in_binary] = [&wide.primitive_indices, &binary.primitive_indices]
        .map(|order| order.iter().map(|at| triangles[*at as usize]).collect::<Vec<_>>());
    let tree = embree.map(|embree| embree.build(soup, embree::MEDIUM));

    let by_parry = |[origin, direction]: PlainRay| {
        parry
            .cast_local_ray(&parry3d::query::Ray::new(origin.into(), direction.into()), f32::MAX, false)
            .unwrap_or(f32::INFINITY)
    };
    let by_wide = |[origin, direction]: PlainRay| {
        let mut hit = RayHit::none();
        wide.ray_traverse(obvhs::ray::Ray::new_inf(origin.into(), direction.into()), &mut hit, |ray, at| {
            in_wide[at].intersect(ray)
        });
        hit.t
    };
    let by_binary = |[origin, direction]: PlainRay| {
        let mut hit = RayHit::none();
        binary.ray_traverse(obvhs::ray::Ray::new_inf(origin.into(), direction.into()), &mut hit, |ray, at| {
            in_binary[at].intersect(ray)
        });
        hit.t
    };
    let by_embree = |ray| tree.as_ref().map_or_else(|| pick(&mesh, ray), |tree| tree.pick(ray));
    let large = soup.triangles.len() > 200_000;
    for (work, rays, target) in [
        ("camera rays", camera_rays(&mesh.bounds()), 1.1),
        ("random rays", random_rays(&mesh.bounds()), if large { 0.85 } else { 1.0 }),
    ] {
        for peer in [&by_parry as &dyn Fn(PlainRay) -> f32, &by_wide, &by_binary, &by_embree] {
            let differs = |ray: &&PlainRay| {
                (peer(**ray).min(1e30) - pick(&mesh, **ray).min(1e30)).abs() > 1e3 * mesh.tolerance() as f32
            };
            assert!(rays.iter().step_by(16).filter(differs).count() <= 16, "a peer's hits on {name} differ from ours");
        }
        let mut contestants = vec![
            each(&rays, |ray| pick(&mesh, ray)),
            each(&rays, by_parry),
            each(&rays, by_wide),
            each(&rays, by_binary),
        ];
        contestants.extend(tree.as_ref().map(|tree| each(&rays, |ray| tree.pick(ray))));
        let times = report.race(&mut contestants);
        times
            .get(4)
            .into_iter()
            .for_each(|theirs| report.add([work, name, "Embree"], &times[0], theirs, "s", Target::Speed(Some(target))));
        report.add([work, name, "parry"], &times[0], &times[1], "s", Target::Speed(Some(2.0)));
        let faster: Vec<_> = times[2].iter().zip(&times[3]).map(|(wide, binary)| wide.min(*binary)).collect();
        report.add([work, name, "obvhs"], &times[0], &faster, "s", Target::Speed(Some(2.0)));
    }

    let Some((embree, tree)) = embree.zip(tree) else { return };
    let ((normals, uvs), repeats) = (soup.attributes(), (50_000 / soup.triangles.len()).max(1));
    let full = || Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).build();
    let times = report.race(&mut [
        timed(repeats, || soup.mesh()),
        timed(repeats, full),
        timed(repeats, || embree.build(soup, embree::MEDIUM)),
    ]);
    report.add(["build, positions", name, "Embree"], &times[0], &times[2], "s", Target::Cost(Some(1.0)));
    report.add(["build, attributes", name, "Embree"], &times[1], &times[2], "s", Target::Cost(Some(1.5)));
    let [ours, theirs] = [mesh.memory().0, tree.bytes].map(|bytes| [bytes as f64 / soup.triangles.len() as f64]);
    report.add(["tree memory", name, "Embree"], &ours, &theirs, "B/tri", Target::Cost(Some(1.0)));
}
