//! Makes the carving manual's scene: `cargo run -p meshblade-io --example carvings carvings.glb`.

use std::error::Error;

use meshblade::{Cap, CutOptions, Cutter, Mesh, Model, Pieces, Pose, Shape, Side, Tool, Transform};
use meshblade_io::Material;
use meshblade_testkit::shapes::{bumpy_sphere, cuboid};
use meshblade_testkit::vector::{V3, mix};
use meshblade_testkit::{Random, Soup};

type Outcome<T> = Result<T, Box<dyn Error>>;
type Color = [f32; 4];

/// A mesh, and the colour of each of its parts.
struct Exhibit {
    mesh: Mesh,
    colors: Vec<Color>,
}

fn carved(mut mesh: Mesh, shapes: impl IntoIterator<Item = Shape>) -> Outcome<Mesh> {
    let (mut cutter, mut pieces, mut options) = (Cutter::new(), Pieces::new(), CutOptions::default());
    let mut cap = Cap::default();
    cap.submesh = Some(mesh.cap_submesh().try_into()?);
    (options.keep, options.cap) = (Some(Side::Front), Some(cap));
    for shape in shapes {
        cutter.cut(&mesh, &shape, &options, &mut pieces)?;
        mesh = pieces.first().map_or(mesh, |piece| piece.mesh.clone());
    }
    Ok(mesh)
}

/// A smooth ball, with each point moved.
fn blob(shape: impl Fn(V3) -> V3) -> Mesh {
    bumpy_sphere(2000, 0.0).mapped(shape).textured_mesh()
}

/// A rounded post.
fn pill(center: V3, [width, height, depth]: V3) -> Mesh {
    blob(|[x, y, z]| {
        let swell = (x * x + z * z).max(1e-9).powf(-0.25);
        mix(center, 1.0, [x * swell * width, y * height, z * swell * depth], 1.0)
    })
}

/// Two rows of teeth, each a capsule, and the mouthful between them.
fn apple() -> Outcome<Exhibit> {
    let fruit = blob(|[x, y, z]| {
        let (dimple, girth) = (0.28 * (-9.0 * (x * x + z * z)).exp() * y.signum(), 0.9 + 0.1 * y);
        [x * girth, 0.85 * (y - dimple) + 0.78, z * girth]
    });
    let stalk = pill([0.0, 1.55, 0.0], [0.035, 0.3, 0.035]);
    let model = Model::builder().part(&fruit, Transform::IDENTITY).part(&stalk, Transform::IDENTITY).build()?;
    let (tooth, mut bites) = (Tool::ball(0.2)?, vec![Tool::ball(0.52)?.at([0.35, 0.9, 0.92])?]);
    for angle in (0..12).map(|step| f64::from(step) * std::f64::consts::TAU / 12.0) {
        bites.push(tooth.at([0.29 + 0.38 * angle.cos(), 0.88 + 0.4 * angle.sin(), 0.76 - 0.14 * angle.cos()])?);
    }
    let colors = vec![[0.55, 0.02, 0.02, 1.0], [0.12, 0.06, 0.02, 1.0]];
    Ok(Exhibit { mesh: carved(model.into(), bites)?, colors })
}

/// Each shot leaves a hole and a crater round it.
fn wall() -> Outcome<Exhibit> {
    let brick = |at: u32| {
        let (x, y) = (0.6 * f64::from(at % 4) + 0.3 * f64::from(at / 4 % 2) - 1.35, 0.3 * f64::from(at / 4));
        cuboid([x, y, -0.15], [x + 0.58, y + 0.28, 0.15])
    };
    let bricks = (0..32).map(brick).fold(Soup::default(), Soup::and);
    let (bullet, crater, mut random) = (Tool::cylinder(0.05, 1.0)?, Tool::cone(0.34, 0.4)?, Random::new(5));
    let mut shots = vec![Tool::ball(0.62)?.at([1.2, 2.3, 0.1])?];
    for _ in 0..9 {
        let place = [random.between(-1.0, 1.0), random.between(0.25, 2.0), 0.2];
        let aim = Transform::from_parts(place, [-1.0, random.between(-0.1, 0.1), 0.0, 1.0], [1.0; 3])?;
        shots.extend([bullet.placed(&aim), crater.placed(&aim)]);
    }
    Ok(Exhibit { mesh: carved(bricks.mesh(), shots)?, colors: vec![[0.33, 0.1, 0.06, 1.0]] })
}

/// Wounded in one pose, and shown in that and another.
fn dummies() -> Outcome<[Exhibit; 2]> {
    let pivots = [[0.0; 3], [-0.42, 1.85, 0.0], [0.42, 1.85, 0.0], [-0.18, 1.1, 0.0], [0.18, 1.1, 0.0]];
    let mut builder = Model::builder()
        .skeleton(&[None, Some(0), Some(0), Some(0), Some(0)])
        .part_on_joint(&pill([0.0, 1.5, 0.0], [0.38, 0.55, 0.22]), Transform::IDENTITY, 0)
        .part_on_joint(&pill([0.0, 2.25, 0.0], [0.2, 0.25, 0.2]), Transform::IDENTITY, 0);
    for (joint, &[x, y, _]) in pivots.iter().enumerate().skip(1) {
        builder = builder.part_on_joint(&pill([x, y - 0.5, 0.0], [0.14, 0.6, 0.14]), Transform::IDENTITY, joint);
    }
    let pose = |angles: [f64; 5]| -> Outcome<Pose> {
        let turn = |(pivot, angle): (V3, f64)| {
            let turned = Transform::from_parts(pivot, [0.0, 0.0, (angle / 2.0).tan(), 1.0], [1.0; 3])?;
            Ok(turned.about(pivot.map(|x| -x)).to_columns())
        };
        Ok(Pose::new().with_joints(&pivots.into_iter().zip(angles).map(turn).collect::<Outcome<Vec<_>>>()?)?)
    };
    let through = Transform::from_parts([-0.1, 1.55, 0.0], [1.0, 0.0, 0.0, 1.0], [1.0; 3])?;
    let wounds = [
        Tool::cylinder(0.12, 1.0)?.placed(&through),
        Tool::ball(0.17)?.at([0.95, 1.95, 0.1])?,
        Tool::ball(0.15)?.at([-0.33, 0.55, 0.12])?,
    ];
    let wounded = carved(builder.build()?.posed(&pose([0.0, -0.3, 1.57, -0.1, 0.1])?)?.into(), wounds)?;
    let moved = wounded.posed(&pose([0.0, -2.2, 0.35, -0.5, 0.1])?)?;
    let exhibit = |mesh: Mesh| Exhibit { mesh: mesh.baked(), colors: vec![[0.2, 0.35, 0.5, 1.0]; 6] };
    Ok([wounded, moved].map(exhibit))
}

fn main() -> Outcome<()> {
    let (path, mut scene) = (std::env::args_os().nth(1).ok_or("name the file to write")?, meshblade_io::Model::new());
    let inside = scene.add_material(&Material::new("inside", [0.95, 0.82, 0.5, 1.0]));
    scene.set_cap_material(inside);
    let [wounded, moved] = dummies()?;
    let exhibits =
        [("apple", apple()?, -4.0), ("wall", wall()?, -1.3), ("wounded", wounded, 1.3), ("moved", moved, 4.0)];
    for (name, Exhibit { mesh, colors }, x) in exhibits {
        let materials: Vec<_> =
            colors.into_iter().map(|color| scene.add_material(&Material::new(name, color))).collect();
        scene.add_object_at(name, mesh, &materials, [x, 0.0, 0.0]);
    }
    Ok(scene.write(&scene.parts(), path)?)
}
