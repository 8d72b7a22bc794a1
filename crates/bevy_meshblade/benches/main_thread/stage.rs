//! A headless app, and a prop to put in it.

use std::time::Duration;

use bevy::prelude::*;
use bevy_meshblade::prelude::*;
use meshblade_testkit::Soup;

use crate::clock;

const FRAME: Duration = Duration::from_millis(16);

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
        MeshbladePlugin::default(),
    ));
    app.init_asset::<StandardMaterial>().update();
    app
}

/// A new asset with normals and UVs, which the plugin has not seen.
pub fn add_mesh(app: &mut App, soup: &Soup) -> Mesh3d {
    let (normals, uvs) = soup.attributes();
    let mesh = Mesh::new(default(), default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, soup.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(bevy::mesh::Indices::U32(soup.triangles.as_flattened().to_vec()));
    Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

/// Runs frames until something is done. Returns the processor time of all threads in ms, with all that Bevy itself
/// does in those frames.
pub fn run_until(app: &mut App, mut is_done: impl FnMut(&mut World) -> bool) -> f64 {
    let start = clock::all_threads();
    for _ in 0..10_000 {
        app.update();
        if is_done(app.world_mut()) {
            return clock::all_threads() - start;
        }
        std::thread::sleep(FRAME);
    }
    panic!("the app never finished its work");
}
