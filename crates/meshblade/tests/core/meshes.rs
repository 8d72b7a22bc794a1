use meshblade::{Attribute, Error, Exporter, Indices, Mesh, Triangulator};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, tube, voxels};
use meshblade_testkit::vector::{area, wide};
use meshblade_testkit::{Soup, check};

use crate::{cut, plane};

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn bad_arrays_get_errors_that_name_the_attribute_and_place() {
    let message = |built: meshblade::Result<Mesh>| built.unwrap_err().to_string();
    let builder = || Mesh::builder(&TRIANGLE, Indices::None);
    assert_eq!(
        message(builder().uvs(1, &[[0.0; 2], [0.0; 2], [f32::NAN, 0.0]]).build()),
        "the UV set 1 of vertex 2 holds NaN"
    );
    assert_eq!(message(builder().normals(&[[0.0; 3]]).build()), "the normal array has 3 numbers, and the mesh needs 9");
    assert_eq!(
        message(Mesh::builder(&TRIANGLE, &[0u16, 1, 3]).build()),
        "index 2 names vertex 3, and there are only 3 vertices"
    );
    assert_eq!(message(Mesh::builder(&TRIANGLE, &[0u32, 1]).build()), "2 corners do not make whole triangles");
    assert_eq!(message(builder().submeshes(&[1, 1]).build()), "the submeshes hold 2 triangles, and the mesh has 1");
    assert_eq!(Mesh::builder(&[], Indices::None).build().unwrap_err(), Error::NoTriangles);
    let far = Mesh::builder(&[[0.0; 3], [1e30; 3], [0.0; 3]], Indices::None).build();
    assert!(matches!(far, Err(Error::BadValue { attribute: Attribute::Position, vertex: 1, .. })));
    assert!(builder().attribute(Attribute::Weights, 1, &[1.0; 3]).build().is_err());
    assert!(builder().attribute(Attribute::Custom(0), 0, &[]).build().is_err());
}

#[test]
fn seams_do_not_open_a_surface() {
    assert!(cube().unshared().mesh().is_closed());
    assert!(!tube(2, 8).mesh().is_closed());
}

#[test]
fn inspection_counts_each_trouble() {
    let diagonal = voxels([2, 2, 1], |[x, y, _]| x == y);
    let flat = Soup { positions: vec![[9.0; 3]], triangles: vec![[0; 3]] };
    let found = diagonal
        .and(cuboid([5.0; 3], [6.0; 3]).inverted())
        .and(tube(1, 8).mapped(|[x, y, z]| [x - 9.0, y, z]))
        .and(flat)
        .mesh()
        .inspect();
    let counts =
        [found.open_edges, found.non_manifold_edges, found.inverted_shells, found.degenerate_triangles, found.shells];
    assert_eq!(counts, [16, 1, 1, 1, 4]);
}

#[test]
fn export_keeps_vertices_in_order_and_triangles_in_their_submeshes() {
    let soup = bumpy_sphere(1000, 0.1);
    let counts = [300, 0, soup.triangles.len() - 300];
    let arrays = Mesh::builder(&soup.positions, &soup.triangles).submeshes(&counts).build().unwrap().to_arrays();
    assert_eq!(arrays.positions(), soup.positions);
    assert_eq!(arrays.submeshes(), [0..900, 900..900, 900..3 * soup.triangles.len()]);
    let (mut found, mut wanted) = (arrays.indices()[..900].as_chunks::<3>().0.to_vec(), soup.triangles[..300].to_vec());
    found.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(found, wanted);
}

#[test]
fn export_fills_strided_buffers_and_refuses_short_ones() {
    let piece = &cut(&bumpy_sphere(2000, 0.1).textured_mesh(), plane(1.0, 0.3, 0.0, 0.1))[0].mesh;
    let (arrays, mut exporter) = (piece.to_arrays(), Exporter::new());
    let mut export = exporter.prepare(piece);
    let (mut vertices, mut indices) = (vec![-9.0; export.vertex_count() * 6], vec![0; export.index_count()]);
    export.attribute(Attribute::Position, &mut vertices, 6).unwrap();
    export.attribute(Attribute::Uv(0), &mut vertices[4..], 6).unwrap();
    export.short_indices(&mut indices).unwrap();
    for ((record, [x, y, z]), [u, v]) in vertices.chunks(6).zip(arrays.positions()).zip(arrays.uvs(0).unwrap()) {
        assert_eq!(record, [*x, *y, *z, -9.0, *u, *v]);
    }
    assert!(indices.iter().map(|index| u32::from(*index)).eq(arrays.indices().iter().copied()));
    assert!(matches!(export.indices(&mut [0; 3]), Err(Error::BufferTooShort { found: 3, .. })));
    assert_eq!(
        export.attribute(Attribute::Tangent, &mut vertices, 6),
        Err(Error::MissingAttribute(Attribute::Tangent))
    );
}

#[test]
fn threads_build_the_same_mesh() {
    let soup = bumpy_sphere(80_000, 0.1);
    let [one, three] = [1, 3]
        .map(|threads| Mesh::builder(&soup.positions, &soup.triangles).threads(threads).build().unwrap().to_arrays());
    assert_eq!(one.indices(), three.indices());
}

#[test]
fn a_crumb_does_not_keep_its_ancestor_alive() {
    let mesh = bumpy_sphere(50_000, 0.0).mesh();
    let pieces = cut(&mesh, plane(0.0, 0.0, 1.0, 0.99));
    assert!(pieces[0].mesh.memory().1 * 20 < mesh.memory().1 && pieces[1].mesh.memory().1 > mesh.memory().1);
}

#[test]
fn many_copies_of_one_triangle_build_and_cut() {
    let mesh = Soup { positions: TRIANGLE.into(), triangles: vec![[0, 1, 2]; 5000] }.mesh();
    assert_eq!(mesh.pick(meshblade::Ray::new([0.2, 0.2, 1.0], [0, 0, -1]).unwrap()).unwrap().triangle(), Some(0));
    assert_eq!(cut(&mesh, plane(1.0, 0.0, 0.0, 0.5)).len(), 2);
    assert_eq!(check::open_edges(&Soup::of(&mesh)), 3);
}

#[test]
fn concave_polygons_with_straight_corners_give_n_minus_two_triangles() {
    let outline =
        [[2, 1], [1, 1], [1, 2], [0, 2], [0, 1], [0, 0], [1, 0], [2, 0]].map(|[x, z]| [x as f32, 5.0, z as f32]);
    let mut triangulator = Triangulator::new();
    let areas: Vec<_> = triangulator
        .polygon(&outline)
        .iter()
        .map(|triangle| -area(triangle.map(|at| wide(outline[at as usize])))[1])
        .collect();
    assert_eq!((areas.len(), areas.iter().sum::<f64>()), (6, 3.0));
    assert!(areas.iter().all(|area| *area >= 0.0));
    assert!(triangulator.polygon(&outline[..2]).is_empty());
}

#[test]
fn mending_closes_seams_that_differ_by_rounding_and_no_others() {
    crate::for_seeds(10, |random| {
        let size = random.choose(&[1e-4, 1.0, 1e5]);
        let soup = meshblade_testkit::shapes::torus_knot(600).unshared();
        for (noise, is_closed) in [(1e-6, true), (1e-4, false)] {
            let mut shake =
                |point: &[f32; 3]| point.map(|x| ((f64::from(x) + random.between(-noise, noise)) * size) as f32);
            let positions: Vec<_> = soup.positions.iter().map(&mut shake).collect();
            let [plain, mended] = [false, true]
                .map(|mends| Mesh::builder(&positions, &soup.triangles).mend_seams(mends).build().unwrap());
            assert_eq!((plain.is_closed(), mended.is_closed()), (false, is_closed));
            assert_eq!(meshblade_testkit::check::open_edges(&meshblade_testkit::Soup::of(&mended)) == 0, is_closed);
        }
    });
}

#[test]
fn a_spiky_polygon_is_covered_once() {
    crate::for_seeds(3, |random| {
        let mut corner = |at: u32| {
            let (angle, radius) = (f64::from(at) / 6000.0 * std::f64::consts::TAU, random.between(0.3, 1.0));
            [radius * angle.cos(), radius * angle.sin(), 0.0].map(|x| x as f32)
        };
        let positions: Vec<_> = (0..6000).map(&mut corner).collect();
        let soup = Soup { triangles: meshblade::Triangulator::new().polygon(&positions).to_vec(), positions };
        assert!(
            soup.triangles.len() == 5998
                && soup.corners().all(|corners| meshblade_testkit::vector::area(corners)[2] > 0.0)
        );
    });
}
