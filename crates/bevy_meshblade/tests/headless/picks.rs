use std::sync::{Arc, Mutex};

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::log::tracing_subscriber;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_meshblade::prelude::*;

use crate::stage::{Stage, near};

#[derive(Resource, Default)]
struct Clicks(Vec<(Entity, f32)>);

fn click(stage: &mut Stage) -> Vec<Entity> {
    stage.insert_resource(Clicks::default());
    stage.drag(PointerId::Mouse, &[[400.0, 300.0]]);
    let mut clicks = stage.world_mut().remove_resource::<Clicks>().unwrap().0;
    clicks.sort_by(|a, b| a.1.total_cmp(&b.1));
    clicks.into_iter().map(|click| click.0).collect()
}

#[test]
fn clicks_reach_the_nearest_mesh_that_the_camera_sees() {
    let mut stage = Stage::new();
    let [front, back] = [1.0, -1.0].map(|z| stage.spawn(Cuboid::default(), Transform::from_xyz(0.0, 0.0, z)));
    for entity in [front, back] {
        let note =
            |click: On<Pointer<Click>>, mut clicks: ResMut<Clicks>| clicks.0.push((click.entity, click.hit.depth));
        stage.world_mut().entity_mut(entity).observe(note);
    }
    let camera = stage.camera(());
    assert_eq!(click(&mut stage), [front]);
    stage.insert(front, Pickable { should_block_lower: false, is_hoverable: true });
    assert_eq!(click(&mut stage), [front, back]);
    stage.insert(front, Pickable::IGNORE);
    assert_eq!(click(&mut stage), [back]);
    stage.insert(front, (Pickable::default(), RenderLayers::layer(3)));
    assert_eq!(click(&mut stage), [back]);
    stage.insert(camera, RenderLayers::layer(3));
    assert_eq!(click(&mut stage), [front]);
}

#[test]
fn picks_follow_transforms_visibility_and_despawning() {
    let mut stage = Stage::new();
    let parent = stage.world_mut().spawn((Transform::default(), Visibility::default())).id();
    let cube = stage.spawn(Cuboid::default(), ChildOf(parent));
    let hit = stage.pick(0.1, 0.2).unwrap();
    assert!(hit.entity == cube && near(hit.distance, 4.5) && hit.normal == Vec3::Z && hit.triangle.is_some());
    stage.insert(parent, Transform::from_xyz(3.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    assert!(stage.pick(0.1, 0.2).is_none() && near(stage.pick(3.9, 0.0).unwrap().distance, 4.0));
    stage.insert(parent, Visibility::Hidden);
    assert!(stage.pick(3.0, 0.0).is_none());
    stage.insert(parent, (Visibility::Inherited, Transform::from_scale(Vec3::ZERO)));
    assert!(stage.pick(3.0, 0.0).is_none() && stage.pick(0.0, 0.0).is_none());
    stage.insert(parent, Transform::default());
    assert!(stage.pick(0.0, 0.0).is_some());
    stage.world_mut().despawn(parent);
    assert!(stage.pick(0.0, 0.0).is_none());
}

#[test]
fn picks_follow_edits_even_in_every_frame() {
    for rings in [6, 200] {
        let mut stage = Stage::new();
        let ball = stage.spawn(Sphere::new(1.0).mesh().uv(rings, rings), ());
        let handle = stage.get::<Mesh3d>(ball).0.clone();
        stage.until(|stage| stage.pick(0.0, 0.1).is_some());
        let edit = |stage: &mut Stage, by| {
            stage.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&handle).unwrap().translate_by(by)
        };
        edit(&mut stage, Vec3::X * 4.0);
        stage.until(|stage| {
            edit(stage, Vec3::ZERO);
            stage.pick(4.0, 0.1).is_some()
        });
        assert!(stage.pick(0.0, 0.1).is_none());
        let cube = Mesh3d(stage.add(Cuboid::default()));
        stage.insert(ball, cube);
        assert!(stage.pick(4.0, 0.1).is_none() && near(stage.pick(0.0, 0.1).unwrap().distance, 4.5));
    }
}

#[test]
fn picks_pass_through_cut_outs_and_culled_faces() {
    let mut stage = Stage::new();
    let (size, pixels) = (Extent3d { width: 2, height: 1, ..default() }, vec![9, 9, 9, 0, 9, 9, 9, 255]);
    let image = stage.add(Image::new(size, TextureDimension::D2, pixels, TextureFormat::Rgba8UnormSrgb, default()));
    let material: Handle<StandardMaterial> =
        stage.add(StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), base_color_texture: Some(image), ..default() });
    let leaf = stage.spawn(Rectangle::new(2.0, 2.0), MeshMaterial3d(material.clone()));
    assert!(stage.pick(-0.5, 0.0).is_none() && stage.pick(0.5, 0.0).is_some());
    stage.insert(leaf, Transform::from_rotation(Quat::from_rotation_x(3.0)));
    assert!(stage.pick(0.5, 0.0).is_none());
    *stage.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&material).unwrap() =
        StandardMaterial { cull_mode: None, ..default() };
    assert!(stage.pick(-0.5, 0.0).is_some());
}

#[test]
fn a_strip_is_picked_with_its_winding() {
    let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let (strip, mut stage) = (Mesh::new(PrimitiveTopology::TriangleStrip, default()), Stage::new());
    stage.spawn(strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners), ());
    assert_eq!([0.2, 0.8].map(|at| stage.pick(at, at).unwrap().triangle), [Some(0), Some(1)]);
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_unusable_mesh_gets_one_warning_with_its_name_and_cure() {
    let (log, mut stage, cube) = (Log::default(), Stage::new(), Mesh::from(Cuboid::default()));
    let writer = log.clone();
    bevy::log::tracing::subscriber::set_global_default(
        tracing_subscriber::fmt().with_writer(move || writer.clone()).finish(),
    )
    .unwrap();
    let mut gpu_only = cube.clone();
    gpu_only.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let wire = Mesh::new(PrimitiveTopology::LineList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0; 3]; 2]);
    let cases = [
        ("statue", gpu_only, "MAIN_WORLD"),
        ("wire", wire, "TriangleList"),
        ("torn", cube.clone().with_inserted_indices(Indices::U16(vec![0, 1, 99])), "indices"),
        ("lost", cube.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[f32::NAN; 3]; 24]), "NaN"),
    ];
    for (name, mesh, cure) in cases {
        let entity = stage.spawn(mesh, (Name::new(name), Sliceable::default()));
        assert!((0..3).all(|_| stage.pick(0.0, 0.0).is_none()) && stage.drain().is_empty());
        let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
        let lines: Vec<_> = text.lines().filter(|line| line.contains(name)).collect();
        assert!(
            lines.len() == 1 && lines[0].contains(cure) && lines[0].contains(&format!("{entity} ({name:?})")),
            "{text}"
        );
    }
}
