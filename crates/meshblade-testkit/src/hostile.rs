//! The worst meshes and shapes that we can think of, for property tests and the fuzzer alike.

use meshblade::{Blade, Bridge, CutOptions, Cutter, Mesh, Pieces, Plane, Shape, Tool, Transform};

use crate::shapes::{bumpy_sphere, cuboid, torus_knot, voxels};
use crate::vector::{V3, cross, length, mix, sub, wide};
use crate::{Random, Soup, check, rig};

/// Closed, manifold or not, and never crossing itself.
pub fn clean_solid(random: &mut Random) -> Soup {
    match random.below(4) {
        0 => bumpy_sphere(20 + random.below(400), random.between(0.0, 0.3)),
        1 => torus_knot(400 + random.below(400)),
        _ => {
            let (size, density) = ([(); 3].map(|()| 1 + random.below(5) as i32), random.between(0.4, 1.0));
            voxels(size, |cell| cell == [0; 3] || random.unit() < density)
        }
    }
}

fn shell(random: &mut Random) -> Soup {
    let corner = |random: &mut Random| [(); 3].map(|()| random.below(8) as f64 / 2.0);
    match random.below(4) {
        0 => cuboid(corner(random), corner(random)),
        1 => Soup {
            positions: (0..4).map(|_| corner(random).map(|x| x as f32)).collect(),
            triangles: vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
        },
        2 => {
            // A sphere's topology on scrambled points crosses itself everywhere.
            let mut tangle = bumpy_sphere(40, 0.0);
            tangle.positions.iter_mut().for_each(|position| *position = corner(random).map(|x| x as f32));
            tangle
        }
        _ => clean_solid(random),
    }
}

/// Overlapping, doubled, inside-out and flat shells, which may then be torn or cracked.
pub fn dirty_mesh(random: &mut Random) -> Soup {
    let mut soup = shell(random);
    for _ in 0..random.below(4) {
        let other = if random.below(6) == 0 { soup.clone() } else { shell(random) };
        soup = soup.and(if random.below(4) == 0 { other.inverted() } else { other });
    }
    match random.below(8) {
        0 => (0..random.below(soup.triangles.len()))
            .for_each(|_| _ = soup.triangles.swap_remove(random.below(soup.triangles.len()))),
        1 => soup.triangles.iter_mut().filter(|_| random.below(10) == 0).for_each(|triangle| triangle.swap(1, 2)),
        2 => {
            soup = soup.unshared();
            soup.positions.as_flattened_mut().iter_mut().for_each(|x| *x += random.choose(&[0.0, 0.0, 3e-7, -3e-7]));
        }
        3 => soup = soup.unshared(),
        _ => {}
    }
    soup
}

/// Tiny, huge, turned, or far from the origin.
pub fn placement(random: &mut Random) -> Transform {
    let ([x, y, z], scale) =
        (random.direction().map(|x| x * random.choose(&[0.0, 1.0])), random.choose(&[1.0, 1.0, 1e-6, 1e6, 0.37]));
    let shift = random.point(1.0).map(|x| x * scale * random.choose(&[0.0, 0.0, 1.0, 300.0]));
    Transform::from_parts(shift, [x, y, z, 1.0], [scale; 3]).unwrap()
}

/// Through vertices and edges, along faces, and a hair's breadth from all of those.
pub fn plane(random: &mut Random, mesh: &Mesh) -> Plane {
    let soup = Soup::of(mesh);
    let [a, b, c] = random.choose(&soup.triangles).map(|at| wide(soup.positions[at as usize]));
    let other = wide(random.choose(&soup.positions));
    let normal = match random.below(6) {
        0 => random.choose(&[[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]]),
        1 => cross(sub(b, a), sub(c, a)),
        2 => cross(sub(b, a), sub(other, a)),
        3 => cross(sub(b, a), random.direction()),
        4 => random.direction(),
        _ => return random.plane_near(&mesh.bounds(), 0.6),
    };
    let normal =
        mix(normal, 1.0, random.direction(), length(normal) * random.choose(&[0.0, 0.0, 0.0, 1e-7, 1e-6, 1e-4]));
    let exact = Plane::from_point_normal(a, if length(normal) > 0.0 { normal } else { [0.0, 1.0, 0.0] }).unwrap();
    Plane::new(
        exact.normal(),
        exact.offset() + mesh.tolerance() * random.choose(&[0.0, 0.0, 0.0, 0.5, -1.0, 1.01, -2.0, 10.0]),
    )
    .unwrap()
}

/// One such plane, three, or a blade in one.
pub fn shape(random: &mut Random, mesh: &Mesh) -> Shape {
    let first = plane(random, mesh);
    match random.below(5) {
        0 => Shape::planes(&[first, plane(random, mesh), first]).unwrap(),
        1 => {
            let corners = [(); 3]
                .map(|()| random.within(&mesh.bounds(), 2.0))
                .map(|point| mix(point, 1.0, first.normal(), -first.distance(point)));
            Blade::new(&corners).map_or(first.into(), Shape::from)
        }
        _ => first.into(),
    }
}

/// Ready-made, or a concave solid.
pub fn tool(random: &mut Random, mesh: &Mesh) -> Shape {
    let tool = match random.below(6) {
        0 => Tool::ball(1.0),
        1 => Tool::cylinder(0.3, 4.0),
        2 => Tool::cone(1.0, 2.0),
        3 => Tool::new(&clean_solid(random).mesh()),
        _ => Tool::new(&cuboid([0.0; 3], [1.0; 3]).mesh()),
    };
    placed(random, mesh, &tool.unwrap())
}

/// Two shells that may overlap and cross themselves, or the mesh itself.
pub fn tangle(random: &mut Random, mesh: &Mesh) -> Shape {
    let shape = match random.below(2) {
        0 if mesh.triangle_count() < 300 => Tool::new(mesh).map(|tool| tool.placed(&Transform::IDENTITY)),
        _ => Tool::new(&shell(random).and(shell(random)).mesh()).map(|tool| placed(random, mesh, &tool)),
    };
    shape.unwrap_or_else(|_| placed(random, mesh, &Tool::capsule(0.5, 1.0).unwrap()))
}

/// At random, or so that its corners and faces meet the mesh's.
fn placed(random: &mut Random, mesh: &Mesh, tool: &Tool) -> Shape {
    let (soup, size) = (Soup::of(mesh), length(mesh.bounds().size()) * random.choose(&[0.02, 0.1, 0.3, 0.3, 2.0]));
    let [a, b, c] = random.choose(&soup.triangles).map(|at| wide(soup.positions[at as usize]));
    let (normal, column) = (cross(sub(b, a), sub(c, a)), |[x, y, z]: V3, w: f64| [x, y, z, w]);
    let height = mix(normal, size * random.choose(&[1.0, -1.0]) / length(normal), normal, 0.0);
    let on_face = [column(sub(b, a), 0.0), column(sub(c, a), 0.0), column(height, 0.0), column(a, 1.0)];
    let [x, y, z] = random.direction();
    let placement = match random.below(4) {
        0 => Transform::from_columns(on_face),
        1 => Transform::from_parts(a, [0.0, 0.0, 0.0, 1.0], [(); 3].map(|()| size * random.choose(&[1.0, -1.0]))),
        2 => Transform::from_parts(a, [x, y, z, 1.0], [size; 3]),
        _ => Transform::from_parts(random.within(&mesh.bounds(), 1.0), [x, y, z, 1.0], [size; 3]),
    };
    tool.placed(&placement.unwrap_or_default())
}

/// A blade that is waved about, or that is drawn straight through the mesh's vertices.
pub fn stroke(random: &mut Random, mesh: &Mesh) -> Shape {
    let (soup, size, is_waved) = (Soup::of(mesh), length(mesh.bounds().size()), random.below(3) == 0);
    let along = if random.below(2) == 0 { [0.0, 0.0, 1.0] } else { random.direction() };
    let edge = |_| {
        let middle = if random.below(2) == 0 {
            wide(random.choose(&soup.positions))
        } else {
            random.within(&mesh.bounds(), 2.0)
        };
        let along = if is_waved { random.direction() } else { along };
        [-size, size].map(|reach| mix(middle, 1.0, along, reach))
    };
    let edges: Vec<_> = (0..2 + soup.triangles.len() % 4).map(edge).collect();
    Shape::stroke(&edges, size * random.choose(&[0.0, 0.0, 0.03])).unwrap()
}

/// Any options that keep every piece, and cap it.
pub fn options(random: &mut Random, mesh: &Mesh) -> CutOptions {
    let mut options = CutOptions::default();
    (options.islands, options.through_only) = (random.below(3) == 0, random.below(8) == 0);
    options.bridge = random.choose(&[Bridge::Short, Bridge::Short, Bridge::Never, Bridge::Always, Bridge::UpTo(0.5)]);
    options.weld = length(mesh.bounds().size()) * random.choose(&[0.0, 0.0, 0.0, 0.0, 1e-4, 0.02]);
    options
}

/// Makes a mesh, cuts it and its pieces a few times with any options, and checks each step.
pub fn exercise(random: &mut Random, cutter: &mut Cutter) {
    exercise_with(random, |random, mesh, options| check::cut(cutter, mesh, &shape(random, mesh), options));
}

/// The same with tools and strokes, and now and then a plane.
pub fn exercise_solids(random: &mut Random, cutter: &mut Cutter) {
    let mut is_tangled = false;
    exercise_with(random, |random, mesh, options| {
        let kind = random.below(6);
        is_tangled |= kind == 2;
        let cut = if is_tangled { check::cut_by_tangle } else { check::cut };
        match kind {
            // Tangles that meet multiply their triangles.
            _ if mesh.triangle_count() > 2000 => Pieces::new(),
            0 => cut(cutter, mesh, &shape(random, mesh), options),
            1 => check::stroke(cutter, mesh, &stroke(random, mesh), options),
            2 => cut(cutter, mesh, &tangle(random, mesh), options),
            _ => cut(cutter, mesh, &tool(random, mesh), options),
        }
    });
}

pub(crate) fn exercise_with(random: &mut Random, mut cut: impl FnMut(&mut Random, &Mesh, &CutOptions) -> Pieces) {
    let soup = dirty_mesh(random);
    let mut mesh = match random.below(6) {
        0 => rig::chain(&soup, 3, [0.0, 3.0]).posed(&rig::bend(3, random.between(-1.5, 1.5), 1.0)).unwrap(),
        _ => soup.transformed(&placement(random)).textured_mesh(),
    };
    for _ in 0..1 + random.below(5) {
        let options = options(random, &mesh);
        let pieces = cut(random, &mesh, &options);
        mesh = pieces.get(random.below(pieces.len())).map_or(mesh, |piece| piece.mesh.clone());
        let (mass, hull) = (mesh.mass(), mesh.hull(16).unwrap());
        assert!(mass.center().iter().chain(mass.inertia().as_flattened()).all(|x| x.is_finite()), "{mass:?}");
        let hull = Soup { positions: hull.points, triangles: hull.triangles };
        assert!(hull.positions.len() <= 16 && check::open_edges(&hull) == 0 && check::volume(&hull) > 0.0, "{hull:?}");
    }
}
