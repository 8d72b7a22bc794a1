use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};
use meshblade_testkit::{Random, Soup};

use crate::{Arrays, Attribute, CutOptions, Cutter, Exporter, Mesh, Pieces, Plane};

fn scattered(soup: &Soup, random: &mut Random) -> Soup {
    let mut order: Vec<_> = (0..soup.positions.len()).map(|at| (random.between(0.0, 1.0), at)).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|((_, vertex), place)| places[*vertex] = place);
    Soup {
        positions: order.iter().map(|(_, vertex)| soup.positions[*vertex]).collect(),
        triangles: soup.triangles.iter().map(|corners| corners.map(|at| places[at as usize])).collect(),
    }
}

/// Every buffer is longer than it needs to be, and the excess must stay as it was.
fn assert_plain(mesh: &Mesh, exporter: &mut Exporter) {
    let mut triangles: Vec<_> = mesh.data.triangles().collect();
    triangles.sort_by_key(|triangle| triangle.face.submesh);
    let corners: Vec<_> = triangles.iter().flat_map(|triangle| triangle.vertices).collect();
    let mut live = corners.clone();
    live.sort_unstable();
    live.dedup();
    let numbers = corners.iter().map(|vertex| live.binary_search(vertex).unwrap() as u32);
    let wanted: Vec<_> = numbers.chain([7; 200]).collect();

    let (arrays, mut brief) = (mesh.to_arrays(), Arrays::default());
    let listed = exporter.fill_without_empty_submeshes(mesh, &mut brief).iter().copied().zip(brief.submeshes());
    assert!(listed.eq((0..).zip(arrays.submeshes()).filter(|(_, range)| !range.is_empty())));
    assert!(brief.indices() == arrays.indices());

    let mut export = exporter.prepare(mesh);
    let (mut long, mut short) = (vec![7; wanted.len()], vec![7; wanted.len()]);
    export.indices(&mut long).unwrap();
    assert!(long == wanted && arrays.indices() == &wanted[..corners.len()]);
    assert_eq!(export.short_indices(&mut short).is_ok(), live.len() <= 65_535);
    assert!(live.len() > 65_535 || short.into_iter().map(u32::from).eq(wanted));
    for channel in &mesh.data.layout.channels {
        let value = |vertex: &crate::ids::VertexId| &mesh.data.record(*vertex)[channel.range()];
        assert!(arrays.attribute(channel.attribute).unwrap().iter().eq(live.iter().flat_map(value)));
        for gap in [0, 1, 5] {
            let values = live.iter().flat_map(|vertex| value(vertex).iter().copied().chain(vec![7.0; gap]));
            let wanted: Vec<_> = values.chain([7.0; 20]).collect();
            let mut found = vec![7.0; wanted.len()];
            export.attribute(channel.attribute, &mut found, channel.width + gap).unwrap();
            assert!(found == wanted, "{} with a gap of {gap}", channel.attribute);
        }
    }
}

#[test]
fn exports_equal_a_plain_one_however_the_vertices_are_ordered() {
    let (mut random, mut exporter, mut pieces) = (Random::new(3), Exporter::new(), Pieces::new());
    let knot = torus_knot(3000);
    let soups =
        [scattered(&knot, &mut random), knot.unshared(), knot, bumpy_sphere(20, 0.0), bumpy_sphere(140_000, 0.05)];
    for soup in soups {
        let ((normals, uvs), count) = (soup.attributes(), soup.triangles.len());
        let (extra, submeshes): (Vec<_>, _) =
            ((0..5 * uvs.len()).map(|at| at as f32).collect(), [count / 3, 0, count - count / 3]);
        let builder =
            Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).submeshes(&submeshes);
        let builder =
            builder.attribute(Attribute::Custom(0), 5, &extra).attribute(Attribute::Color(0), 4, &extra[uvs.len()..]);
        let mut mesh = builder.build().unwrap();
        assert_plain(&mesh, &mut exporter);
        for _ in 0..if count > 10_000 { 1 } else { 8 } {
            let plane = Plane::from_point_normal(mesh.mass().center(), random.direction()).unwrap();
            Cutter::new().cut(&mesh, &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
            pieces.iter().for_each(|piece| assert_plain(&piece.mesh, &mut exporter));
            mesh = pieces[0].mesh.clone();
        }
    }
}
