use meshblade::{Attribute, Cap, CapUv, Mesh, Ray};
use meshblade_testkit::shapes::{bumpy_sphere, cube, linear_uv, torus_knot};
use meshblade_testkit::vector::{area, cross, dot, length, mix, sub, unit, wide};

use crate::{assert_near, cut, cut_with, for_seeds, plane};

#[test]
fn every_attribute_stays_linear_through_repeated_cuts() {
    let soup = torus_knot(600);
    let ((normals, uvs), count) = (soup.attributes(), soup.positions.len());
    let tangents: Vec<_> = normals.iter().map(|[x, y, z]| [*y, *z, *x, -1.0]).collect();
    let mesh = Mesh::builder(&soup.positions, &soup.triangles)
        .normals(&normals)
        .tangents(&tangents)
        .uvs(0, &uvs)
        .uvs(3, &uvs)
        .colors(0, &soup.positions);
    let mesh = mesh.attribute(Attribute::Custom(7), 2, &uvs.as_flattened()[..2 * count]).build().unwrap();
    for_seeds(20, |random| {
        let piece = (0..6).fold(mesh.clone(), |parent, _| {
            cut(&parent, random.plane_near(&parent.bounds(), 0.3)).first().map_or(parent, |piece| piece.mesh.clone())
        });
        let arrays = piece.to_arrays();
        assert_eq!(arrays.submeshes().len(), 2);
        for at in arrays.indices()[arrays.submeshes()[0].clone()].iter().map(|at| *at as usize) {
            let (position, [x, y, z, sign]) = (arrays.positions()[at], arrays.tangents().unwrap()[at]);
            for attribute in [Attribute::Uv(0), Attribute::Uv(3), Attribute::Custom(7)] {
                assert_near(
                    arrays.attribute(attribute).unwrap().as_chunks::<2>().0[at],
                    linear_uv(position).map(f64::from),
                    1e-5,
                );
            }
            assert_near(arrays.attribute(Attribute::Color(0)).unwrap().as_chunks::<3>().0[at], wide(position), 1e-5);
            assert_near(
                [length(wide(arrays.normals().unwrap()[at])), length(wide([x, y, z])), sign.into()],
                [1.0, 1.0, -1.0],
                1e-6,
            );
        }
    });
}

#[test]
fn hard_edges_and_materials_are_kept() {
    let soup = cube().unshared();
    let (normals, _) = soup.attributes();
    let mesh = Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).submeshes(&[2; 6]).build().unwrap();
    for piece in &cut(&mesh, plane(1.0, 0.9, 0.8, 1.35)) {
        let arrays = piece.mesh.to_arrays();
        for (submesh, range) in arrays.submeshes()[..6].iter().enumerate() {
            assert!(
                !range.is_empty()
                    && arrays.indices()[range.clone()]
                        .iter()
                        .all(|at| arrays.normals().unwrap()[*at as usize] == normals[6 * submesh])
            );
        }
    }
}

#[test]
fn a_cap_has_the_look_that_was_asked_for_and_the_same_uvs_on_both_pieces() {
    let soup = bumpy_sphere(500, 0.1);
    let ((normals, uvs), ones) = (soup.attributes(), vec![[1.0; 4]; soup.positions.len()]);
    let mesh = Mesh::builder(&soup.positions, &soup.triangles)
        .normals(&normals)
        .tangents(&ones)
        .uvs(0, &uvs)
        .colors(0, &ones)
        .build()
        .unwrap();
    let (slanted, mut cap) = (plane(0.5, 0.2, -1.0, 0.1), Cap::default());
    for uv in [CapUv::Scale(3.0), CapUv::Fit { min: [0.5, 0.25], max: [0.75, 0.0] }] {
        (cap.submesh, cap.color, cap.uv) = (Some(4), [0.5, 0.25, 0.0, 1.0], uv);
        let pieces = cut_with(&mesh, slanted, |options| options.cap = Some(cap));
        let mut seen = Vec::new();
        for (piece, facing) in pieces.iter().zip([-1.0, 1.0]) {
            let ray =
                Ray::new(mix([0.1, 0.1, 0.0], 1.0, slanted.normal(), facing), slanted.normal().map(|x| -x * facing))
                    .unwrap();
            let hit = piece.mesh.pick(ray).unwrap();
            assert_eq!(
                (hit.triangle(), hit.submesh(), &*hit.sample(Attribute::Color(0)).unwrap()),
                (None, 4, &cap.color[..])
            );
            assert_near(hit.normal(), slanted.normal().map(|x| x * facing), 1e-6);
            seen.push(hit.uv(0).unwrap());

            let (tangent, here) = (hit.sample(Attribute::Tangent).unwrap(), hit.uv(0).unwrap());
            let along_u = wide([tangent[0], tangent[1], tangent[2]]);
            for (k, step) in
                [along_u, cross(hit.normal(), along_u).map(|x| x * f64::from(tangent[3]))].into_iter().enumerate()
            {
                let there = piece
                    .mesh
                    .pick(Ray::new(mix(ray.origin(), 1.0, step, 0.1), ray.direction()).unwrap())
                    .unwrap()
                    .uv(0)
                    .unwrap();
                assert!(there[k] > here[k] + 0.005 && (there[1 - k] - here[1 - k]).abs() < 1e-5);
                assert!(uv != CapUv::Scale(3.0) || (there[k] - here[k] - 0.3).abs() < 1e-5);
            }
            let arrays = piece.mesh.to_arrays();
            let mut cap_uvs =
                arrays.indices()[arrays.submeshes()[4].clone()].iter().map(|at| arrays.uvs(0).unwrap()[*at as usize]);
            assert!(
                uv == CapUv::Scale(3.0) || cap_uvs.all(|[u, v]| (0.5..=0.75).contains(&u) && (0.0..=0.25).contains(&v))
            );
        }
        assert_near(seen[0], seen[1].map(f64::from), 1e-5);
    }
}

#[test]
fn with_no_cap_pieces_are_open_and_gain_no_submesh() {
    let pieces = cut_with(&cube().mesh(), plane(1.0, 0.0, 0.0, 0.5), |options| options.cap = None);
    assert!(pieces.len() == 2 && pieces.iter().all(|piece| !piece.mesh.is_closed() && piece.mesh.submesh_count() == 1));
}

#[test]
fn a_round_cap_is_halved_and_not_fanned() {
    let pieces = cut(&bumpy_sphere(20_000, 0.0).mesh(), plane(0.1, 1.0, 0.0, 0.05));
    let caps = &meshblade_testkit::check::skin_and_caps(&pieces[0].mesh)[1];
    assert!(caps.corners().all(|corners| unit(area(corners))[1] < -0.9), "a cap triangle is flat or folded");
    let long = caps
        .corners()
        .filter(|[a, b, c]| [sub(*a, *b), sub(*b, *c), sub(*c, *a)].iter().any(|edge| dot(*edge, *edge) > 0.25))
        .count();
    assert!(long < 24, "{long} of {} triangles are long", caps.triangles.len());
}
