use std::collections::HashMap;

use meshblade::{Blade, Mesh, Plane, Side};
use meshblade_testkit::Soup;
use meshblade_testkit::check::volumes;
use meshblade_testkit::shapes::{cube, cuboid, fork, ring, torus_knot};

use crate::{assert_near, cut, cut_with, for_seeds, plane};

/// A level blade from one x to another.
fn blade(from: f64, to: f64, y: f64) -> Blade {
    Blade::new(&[[from, y, -1.0], [from, y, 2.0], [to, y, 2.0], [to, y, -1.0]]).unwrap()
}

#[test]
fn a_blade_takes_the_prong_that_it_touches_and_spares_the_other() {
    let mesh = fork().mesh();
    for y in [1.5, 2.0] {
        let pieces = cut(&mesh, blade(-1.0, 0.2, y));
        assert_eq!(volumes(&pieces), [3.0 - y, 4.0 + y]);
        assert_eq!([pieces[0].sides.get(0), pieces[1].sides.get(0)], [Some(Side::Front), None]);
        assert_near(pieces[1].push(), [0.0, -1.0, 0.0], 1e-12);
        assert!(cut(&mesh, blade(1.2, 1.8, y)).is_empty());
    }
}

#[test]
fn a_blade_wholly_inside_a_solid_severs_it() {
    assert_eq!(
        volumes(&cut(&cube().mesh(), Blade::new(&[[0.4, 0.5, 0.4], [0.4, 0.5, 0.6], [0.6, 0.5, 0.5]]).unwrap())),
        [0.5, 0.5]
    );
}

#[test]
fn through_only_spares_what_the_blade_only_nicked() {
    let through =
        |to: f64| volumes(&cut_with(&fork().mesh(), blade(-1.0, to, 1.5), |options| options.through_only = true));
    assert_eq!([through(0.5), through(2.5), through(3.5)], [vec![], vec![1.5, 5.5], vec![1.5, 1.5, 4.0]]);
}

#[test]
fn a_ring_cut_once_holds_and_a_second_cut_frees_the_arc() {
    for y in [1.5, 1.0 + 1e-3] {
        let once = cut(&ring().mesh(), blade(-1.0, 1.2, y));
        assert_eq!(volumes(&once), [8.0]);
        assert_eq!(volumes(&cut(&once[0].mesh, blade(1.8, 4.0, 1.5))).len(), 2);
        assert_eq!(cut(&once[0].mesh.baked(), blade(1.8, 4.0, 1.5)).len(), 2);
    }
}

#[test]
fn islands_part_what_is_loose_and_keep_what_touches_or_is_enclosed() {
    let body = || cuboid([0.0; 3], [4.0; 3]);
    let islands = |soup: meshblade_testkit::Soup, contact: f64| {
        volumes(&cut_with(&soup.mesh(), plane(0.0, 1.0, 0.0, 1.0), |options| {
            (options.islands, options.contact) = (true, contact)
        }))
    };
    let hat = |y: f64| cuboid([1.0, y, 1.0], [2.0, y + 1.0, 2.0]);
    assert_eq!([2.0, 3.5, 4.0].map(|y| islands(body().and(hat(y)), 0.0)), [[16.0, 49.0]; 3]);
    assert_eq!(islands(body().and(hat(4.1)), 0.0), [1.0, 16.0, 48.0]);
    assert_eq!(islands(body().and(hat(4.1)), 0.2), [16.0, 49.0]);
    assert_eq!(islands(body().and(hat(2.0).inverted()), 0.0), [16.0, 47.0]);
    assert_eq!(islands(body().and(cuboid([3.0, 0.5, 1.0], [5.0, 1.5, 2.0])), 0.0), [17.0, 49.0]);
}

#[test]
fn overlapping_shells_are_severed_together() {
    let mesh = cube().and(cuboid([0.8, 0.1, 0.1], [3.0, 0.9, 0.6])).mesh();
    assert_eq!(volumes(&cut(&mesh, blade(-1.0, 0.2, 0.5))), [0.94, 0.94]);
}

#[test]
fn bent_crossed_and_flat_blades_are_errors() {
    assert!(Blade::new(&[[0, 0, 0], [1, 0, 0], [1, 1, 1], [0, 1, 0]]).is_err());
    assert!(Blade::new(&[[0, 0, 0], [2, 1, 0], [2, 0, 0], [0, 3, 0]]).is_err());
    assert!(Blade::new(&[[0, 0, 0], [1, 0, 0], [2, 0, 0]]).is_err() && Blade::new(&[[0, 0, 0]]).is_err());
}

/// By a plain flood over equal positions.
fn connected_parts(mesh: &Mesh) -> usize {
    let soup = Soup::of(mesh);
    let points = |at: usize| soup.triangles[at].map(|vertex| soup.positions[vertex as usize].map(f32::to_bits));
    let mut users = HashMap::<_, Vec<_>>::new();
    (0..soup.triangles.len())
        .for_each(|at| points(at).into_iter().for_each(|point| users.entry(point).or_default().push(at)));
    let mut parts = 0;
    for first in 0..soup.triangles.len() {
        let mut reached = users.remove(&points(first)[0]).unwrap_or_default();
        parts += usize::from(!reached.is_empty());
        while let Some(at) = reached.pop() {
            reached.extend(points(at).iter().filter_map(|point| users.remove(point)).flatten());
        }
    }
    parts
}

#[test]
fn islands_are_the_connected_parts_of_each_side_cut_after_cut() {
    for_seeds(8, |random| {
        let knot = torus_knot(500 + 1000 * random.below(8));
        let mut mesh = if random.below(2) == 0 { knot.mesh() } else { knot.unshared().mesh() };
        for _ in 0..4 {
            let plane = Plane::from_point_normal(mesh.mass().center(), random.direction()).unwrap();
            let (sides, islands) = (cut(&mesh, plane), cut_with(&mesh, plane, |options| options.islands = true));
            assert_eq!(islands.len(), sides.iter().map(|side| connected_parts(&side.mesh)).sum::<usize>());
            assert!(islands.iter().all(|island| connected_parts(&island.mesh) == 1));
            mesh = islands.iter().max_by_key(|island| island.mesh.triangle_count()).unwrap().mesh.clone();
        }
    });
}
