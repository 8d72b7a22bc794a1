//! The native side of the web's benchmark of characters: `limbs FILE SECONDS HEIGHT...`.
//!
//! It poses the file by its first clip if it has one, cuts it whole at each height as a game does, and exports the pieces. It prints the
//! microseconds for one cut, and the triangles that all the cuts gave.

use std::error::Error;
use std::time::Instant;

use meshblade::{Arrays, Changes, CutOptions, Cutter, Exporter, Plane, Scene};

const PASSES: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [path, seconds, heights @ ..] = &args[..] else { return Err("give a file, a time and heights".into()) };
    let heights = heights.iter().map(|height| height.parse()).collect::<Result<Vec<f64>, _>>()?;
    let mut file = meshblade_io::Model::read(path)?;
    if !file.animations().is_empty() {
        file.animate(0, seconds.parse()?)?;
    }
    let (model, to_world) = file.whole()?;
    let pose = model.pose().cloned().unwrap_or_default();
    let (mut cutter, mut exporter, mut arrays) = (Cutter::new(), Exporter::new(), Arrays::default());
    let (mut options, mut changes) = (CutOptions::default(), Changes::new());
    (options.islands, options.drops_limbs) = (true, true);

    let (mut best, mut triangles) = (f64::INFINITY, 0);
    for _ in 0..PASSES {
        let begun = Instant::now();
        triangles = 0;
        for height in &heights {
            let mut scene = Scene::new();
            scene.insert(model.posed(&pose)?.into(), to_world)?;
            scene.cut(&mut cutter, &Plane::new([0, 1, 0], *height)?.into(), &options, &mut changes)?;
            for (_, object) in scene.iter() {
                exporter.prepare(object.mesh()).fill(&mut arrays);
                triangles += arrays.indices().len() / 3;
            }
        }
        best = best.min(begun.elapsed().as_secs_f64());
    }
    println!("{} {triangles}", best * 1e6 / heights.len() as f64);
    Ok(())
}
