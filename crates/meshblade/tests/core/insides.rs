//! Solids as artists leave them, voids, and the depth of caps.

use meshblade::{Cap, CapUv, Cutter, Mesh, Pieces, Transform};
use meshblade_testkit::check::{self, surface, volumes};
use meshblade_testkit::shapes::{cube, cuboid, ring, voxels};
use meshblade_testkit::vector::{area, dot, mix};
use meshblade_testkit::{Random, Soup};

use crate::{assert_near, cut, cut_with, for_seeds, keeping, options, plane};

/// For both pieces of a level cut, the area of cap that faces out, less any that faces in.
fn outward_caps(soup: &Soup, z: f64) -> [f64; 2] {
    let mut pieces = Pieces::new();
    Cutter::new().cut(&soup.mesh(), &plane(0.0, 0.0, 1.0, z).into(), &options(|_| {}), &mut pieces).unwrap();
    [(0, -1.0), (1, 1.0)].map(|(piece, outward)| {
        let caps = &check::skin_and_caps(&pieces[piece].mesh)[1];
        let sum =
            |of: fn(f64) -> f64| caps.corners().map(|corners| of(dot(area(corners), [0.0, 0.0, outward]))).sum::<f64>();
        surface(caps) * sum(|facing| facing) / sum(f64::abs).max(1e-30)
    })
}

fn flipped(mut soup: Soup, mut is_flipped: impl FnMut([[f64; 3]; 3]) -> bool) -> Soup {
    let flips: Vec<_> = soup.corners().map(&mut is_flipped).collect();
    soup.triangles.iter_mut().zip(flips).filter(|(_, flips)| *flips).for_each(|(triangle, _)| triangle.swap(0, 1));
    soup
}

fn lies_at(axis: usize, value: f64) -> impl Fn([[f64; 3]; 3]) -> bool {
    move |corners| corners.iter().all(|corner| corner[axis] == value)
}

#[test]
fn flipped_walls_and_an_inner_wall_leave_a_whole_cap() {
    let long = || cuboid([0.0; 3], [9.0, 1.0, 1.0]);
    assert_near(outward_caps(&flipped(long(), lies_at(1, 1.0)), 0.3), [9.0; 2], 1e-5);
    assert_near(outward_caps(&flipped(long(), |at| lies_at(1, 0.0)(at) || lies_at(1, 1.0)(at)), 0.3), [9.0; 2], 1e-5);
    for wall in [cube(), cube().inverted()] {
        let rooms = voxels([1, 2, 1], |_| true).and(keeping(wall, lies_at(1, 1.0)));
        assert_near(outward_caps(&rooms, 0.3), [2.0; 2], 1e-5);
    }
}

#[test]
fn with_a_sixth_of_its_faces_flipped_a_ring_keeps_its_cap_and_its_hole() {
    for_seeds(200, |random| {
        assert_near(outward_caps(&flipped(ring(), |_| random.below(6) == 0), 0.37), [8.0; 2], 1e-5)
    });
}

#[test]
fn a_plane_along_t_junctions_or_a_hairline_crack_gets_whole_caps() {
    let lower = || keeping(cube(), |corners| !lies_at(2, 1.0)(corners));
    let upper = || keeping(voxels([2; 3], |_| true), |corners| !lies_at(2, 0.0)(corners));
    for crack in [0.0, 1e-5, 1e-4] {
        let tower = lower().and(upper().mapped(|[x, y, z]| [x / 2.0, y / 2.0, 1.0 + crack + z / 2.0]));
        for z in [1.0, 1.0 + crack / 2.0] {
            assert_near(outward_caps(&tower, z), [1.0; 2], 1e-5);
        }
    }
    for_seeds(50, |random| {
        let mut cracked = voxels([4; 3], |_| true).unshared();
        cracked.positions.as_flattened_mut().iter_mut().for_each(|x| *x += random.between(-3e-5, 3e-5) as f32);
        assert_near(outward_caps(&cracked, 2.0), [16.0; 2], 1e-2);
    });
}

/// The volumes of a block's cells between two heights, in groups that share a corner.
fn flood_fill(filled: &[bool], low: f64, high: f64) -> Vec<f64> {
    let height = |cell: usize| ((cell / 25 + 1) as f64).min(high) - ((cell / 25) as f64).max(low);
    let (mut left, mut volumes): (Vec<_>, _) =
        ((0..125).filter(|cell| filled[*cell] && height(*cell) > 0.0).collect(), Vec::new());
    while let Some(first) = left.pop() {
        let (mut reached, mut volume) = (vec![first], 0.0);
        while let Some(cell) = reached.pop() {
            volume += height(cell);
            reached.extend(left.extract_if(.., |other| {
                [1, 5, 25].iter().all(|step| (cell / step % 5).abs_diff(*other / step % 5) <= 1)
            }));
        }
        volumes.push(volume);
    }
    volumes
}

#[test]
fn islands_of_voxel_blocks_are_those_of_a_flood_fill() {
    let islands = |mesh: &Mesh, plane| volumes(&cut_with(mesh, plane, |options| options.islands = true));
    assert_eq!(islands(&voxels([5; 3], |cell| cell != [1; 3]).mesh(), plane(0.0, 0.0, 1.0, 2.5)), [61.5, 62.5]);
    for_seeds(300, |random| {
        let one_in = random.choose(&[2, 4, 8, 30]);
        let filled: Vec<_> = (0..125).map(|_| random.below(one_in) != 0).collect();
        let (mesh, z) = (
            voxels([5; 3], |[x, y, z]| filled[(x + 5 * y + 25 * z) as usize]).mesh(),
            random.choose(&[2.5, 2.0, 1.25]),
        );
        let mut wanted = [flood_fill(&filled, 0.0, z), flood_fill(&filled, z, 5.0)].concat();
        wanted.sort_by(f64::total_cmp);
        assert_eq!(islands(&mesh, plane(0.0, 0.0, 1.0, z)), wanted);
        let through_corners = plane(1.0, 1.0, 1.0, (4 + random.below(8)) as f64);
        assert!(islands(&mesh, through_corners).iter().all(|volume| *volume > 0.0));
    });
}

#[test]
fn a_contact_that_an_earlier_cut_took_away_holds_no_longer() {
    let bridge = cuboid([0.0; 3], [1.0, 4.0, 1.0])
        .and(cuboid([0.5, 3.0, 0.2], [3.0, 3.5, 0.8]))
        .and(cuboid([2.5, 0.0, 0.0], [3.5, 4.0, 1.0]));
    let legs = cut(&bridge.mesh(), plane(0.0, 1.0, 0.0, 2.0));
    let islands = |mesh: &Mesh| cut_with(mesh, plane(0.0, 0.0, 1.0, 0.5), |options| options.islands = true);
    assert_eq!([islands(&legs[0].mesh).len(), islands(&legs[1].mesh).len()], [2, 4]);
    assert_eq!(
        cut_with(&islands(&bridge.mesh())[0].mesh, plane(0.0, 1.0, 0.0, 2.0), |options| options.islands = true).len(),
        3
    );
}

#[test]
fn depth_is_the_distance_to_the_uncut_surface_under_an_uneven_scale_and_cut_after_cut() {
    let to_world = Transform::from_parts([0.0; 3], [0.0, 0.0, 0.0, 1.0], [2.0, -1.0, 0.75]).unwrap();
    let (mut cap, mut random) = (Cap::default(), Random::new(2));
    cap.uv = CapUv::Depth(0.6);
    let mut mesh = cuboid([-1.0; 3], [1.0; 3]).textured_mesh();
    for plane in [plane(0.1, 0.05, 1.0, 0.3), plane(1.0, 0.1, 0.0, 0.4), plane(0.2, 1.0, 0.1, 0.25)] {
        let mut pieces = Pieces::new();
        Cutter::new()
            .cut_placed(&mesh, &to_world, &plane.into(), &options(|options| options.cap = Some(cap)), &mut pieces)
            .unwrap();
        mesh = pieces[1].mesh.clone();
        assert_eq!(check::open_edges(&Soup::of(&mesh)), 0);
        let arrays = mesh.to_arrays();
        for corners in arrays.indices()[arrays.submeshes()[1].clone()].chunks(3) {
            let shares = [(); 3].map(|()| random.between(0.01, 1.0));
            let (mut point, mut u) = ([0.0; 3], 0.0);
            for (vertex, share) in corners.iter().zip(shares.map(|share| share / shares.iter().sum::<f64>())) {
                point = mix(point, 1.0, to_world.point(arrays.positions()[*vertex as usize]), share);
                u += share * f64::from(arrays.uvs(0).unwrap()[*vertex as usize][0]);
            }
            let depth = (2.0 - point[0].abs()).min(1.0 - point[1].abs()).min(0.75 - point[2].abs());
            assert_near([u], [(depth / 0.6).min(1.0)], 0.1);
        }
    }
    cap.uv = CapUv::Depth(0.0);
    assert!(
        Cutter::new()
            .cut(
                &mesh,
                &plane(1.0, 0.0, 0.0, 0.0).into(),
                &options(|options| options.cap = Some(cap)),
                &mut Pieces::new()
            )
            .is_err()
    );
}
