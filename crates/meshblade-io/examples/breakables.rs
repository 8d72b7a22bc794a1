//! Makes the shattering manual's models: `cargo run -p meshblade-io --example breakables FOLDER`.

use std::error::Error;
use std::f64::consts::TAU;
use std::path::PathBuf;

use meshblade_io::{Material, Model};
use meshblade_testkit::Soup;
use meshblade_testkit::shapes::cuboid;

/// A wall 0.05 thick, turned about the y axis.
fn vase() -> Soup {
    const ROWS: u32 = 40;
    const COLUMNS: u32 = 48;
    let radius = |height: f64| 0.42 + 0.22 * (3.3 * height - 0.5).sin();
    let heights = (0..ROWS + 1).map(|row| 1.9 * f64::from(row) / f64::from(ROWS));
    let outside = heights.clone().map(|height| [radius(height), height]);
    let inside = heights.skip(2).rev().map(|height| [radius(height) - 0.05, height]);
    let profile: Vec<_> = [[0.0, 0.0]].into_iter().chain(outside).chain(inside).chain([[0.0, 0.095]]).collect();
    let mut vase = Soup::default();
    for (&[radius, height], row) in profile.iter().zip(0..) {
        for column in 0..COLUMNS {
            let (sin, cos) = (TAU * f64::from(column) / f64::from(COLUMNS)).sin_cos();
            vase.positions.push([radius * sin, height, radius * cos].map(|x| x as f32));
            if row > 0 {
                let at = |back: u32, turn: u32| (row - back) * COLUMNS + (column + turn) % COLUMNS;
                vase.triangles.extend((row > 1).then(|| [at(1, 0), at(1, 1), at(0, 1)]));
                vase.triangles.extend((radius > 0.0).then(|| [at(1, 0), at(0, 1), at(0, 0)]));
            }
        }
    }
    vase
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write to")?);
    let things = [
        ("vase", vase(), [0.03, 0.12, 0.42, 1.0], [0.9, 0.75, 0.55, 1.0]),
        ("pane", cuboid([-1.2, 0.0, -0.02], [1.2, 2.0, 0.02]), [0.3, 0.55, 0.62, 1.0], [0.02, 0.25, 0.22, 1.0]),
        ("wall", cuboid([-2.5, 0.0, -0.2], [2.5, 3.0, 0.2]), [0.5, 0.48, 0.43, 1.0], [0.55, 0.17, 0.08, 1.0]),
    ];
    for (name, soup, outside, inside) in things {
        let mut model = Model::new();
        let material = model.add_material(&Material::new(name, outside));
        model.add_material(&Material::new("cap", inside));
        model.add_object(name, soup.mesh(), &[material]);
        model.write(&model.parts(), folder.join(format!("{name}.glb")))?;
    }
    Ok(())
}
