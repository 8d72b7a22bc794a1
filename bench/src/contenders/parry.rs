//! parry3d: rays, and splits, whose halves come with their trees built.

use std::panic::{AssertUnwindSafe, catch_unwind};

use meshblade::Plane;
use meshblade_testkit::Soup;
use parry3d::query::{Ray, RayCast, SplitResult};
use parry3d::shape::{TriMesh, TriMeshFlags};

use super::{PlainHit, PlaneCutter, Start, TimedCut, Tracer, one_ray_a_call};
use crate::timing::timed;

fn build(soup: &Soup, flags: TriMeshFlags) -> TriMesh {
    let points = soup.positions.iter().map(|&position| position.into()).collect();
    TriMesh::with_flags(points, soup.triangles.clone(), flags).unwrap()
}

pub fn tracer(soup: &Soup) -> Tracer<'static> {
    let mesh = build(soup, TriMeshFlags::empty());
    one_ray_a_call(move |ray| {
        let hit =
            mesh.cast_local_ray_and_get_normal(&Ray::new(ray.origin.into(), ray.direction.into()), f32::MAX, false);
        hit.map_or(PlainHit::MISS, |hit| PlainHit {
            t: hit.time_of_impact,
            triangle: hit.subshape,
            barycentric: None,
            normal: hit.normal.to_array(),
        })
    })
}

fn to_soup(mesh: &TriMesh) -> Soup {
    Soup { positions: mesh.vertices().iter().map(|point| point.to_array()).collect(), triangles: mesh.indices().into() }
}

/// A `TriMesh` holds flat arrays already, so no export is timed.
pub fn plane_cutter(soup: &Soup, start: Start) -> PlaneCutter<'_> {
    // Only an oriented mesh gets caps.
    let build_oriented = || build(soup, TriMeshFlags::ORIENTED);
    let prepared = (start == Start::Prepared).then(build_oriented);
    let cut = move |plane: &Plane| {
        let (normal, offset) = (plane.normal().map(|x| x as f32).into(), plane.offset() as f32);
        let split = || match &prepared {
            Some(mesh) => mesh.local_split(normal, offset, 1e-6),
            None => build_oriented().local_split(normal, offset, 1e-6),
        };
        match catch_unwind(AssertUnwindSafe(|| timed(split))) {
            Ok((seconds, SplitResult::Pair(back, front))) => {
                Ok(TimedCut { seconds, halves: [to_soup(&front), to_soup(&back)] })
            }
            Ok(_) => Err("it missed the mesh".to_string()),
            Err(_) => Err("it panicked".to_string()),
        }
    };
    Box::new(move |planes| planes.iter().map(&cut).collect())
}
