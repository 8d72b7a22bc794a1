//! What Bevy draws, and only that, is picked and cut.

use bevy::animation::AnimatedBy;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::ecs::entity_disabling::Disabled;
use bevy::image::{ImageAddressMode, ImageSamplerDescriptor};
use bevy::log::{tracing, tracing_subscriber};
use bevy::picking::hover::HoverMap;
use bevy::picking::mesh_picking::ray_cast::{RayCastBackfaces, SimplifiedMesh};
use bevy::picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy::picking::pointer::{PointerAction, PointerId};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_meshblade::prelude::*;

use crate::stage::{Stage, volumes};

#[test]
fn an_entity_is_cut_only_while_it_is_enabled() {
    let mut stage = Stage::new();
    let [pooled, retired] = [(); 2].map(|()| stage.spawn(Cuboid::default(), Sliceable::default()));
    stage.insert(pooled, Disabled);
    (0..3).for_each(|_| stage.update());
    stage.insert(retired, Disabled);
    stage.world_mut().entity_mut(pooled).remove::<Disabled>().insert((Transform::default(), Visibility::Visible));
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::X));
    assert_eq!(stage.drain().iter().map(|cut| cut.entity).collect::<Vec<_>>(), [pooled]);
}

#[test]
fn the_level_in_range_is_picked_and_the_nearest_is_cut() {
    let mut stage = Stage::new();
    stage.camera(());
    let root = stage.world_mut().spawn(Sliceable::default()).id();
    let near = stage.spawn(Cuboid::default(), (VisibilityRange::abrupt(0.0, 20.0), ChildOf(root)));
    stage.spawn(Cuboid::from_length(2.0), (VisibilityRange::abrupt(20.0, 90.0), ChildOf(root)));
    assert_eq!(stage.pick(0.0, 0.0).unwrap().entity, near);
    assert_eq!(volumes(&stage.slice(Vec3::ZERO, Vec3::X)), [0.5, 0.5]);
    assert_eq!([stage.count::<Mesh3d>(), stage.count::<VisibilityRange>()], [4, 0]);
}

#[test]
fn a_hidden_primitive_stays_hidden() {
    let mut stage = Stage::new();
    let root = stage.world_mut().spawn(Sliceable::default()).id();
    stage.spawn(Cuboid::default(), ChildOf(root));
    stage.spawn(Cuboid::new(0.5, 3.0, 0.5), (Visibility::Hidden, ChildOf(root)));
    stage.slice(Vec3::ZERO, Vec3::X);
    assert!(stage.pick(0.1, 0.0).is_some() && stage.pick(0.1, 1.2).is_none());
}

#[test]
fn a_swipe_cuts_only_the_layers_of_its_camera() {
    let mut stage = Stage::new();
    stage.camera(SwipeSlicer::default());
    let cubes = [0, 1].map(|layer| stage.spawn(Cuboid::default(), (Sliceable::default(), RenderLayers::layer(layer))));
    stage.drag(PointerId::Mouse, &[[400.0, 100.0], [400.0, 500.0]]);
    assert_eq!(stage.drain().iter().map(|cut| cut.entity).collect::<Vec<_>>(), cubes[..1]);
}

#[test]
fn an_animated_child_stays_where_its_clip_puts_it() {
    let mut stage = Stage::new();
    let bar = stage.spawn(Cuboid::new(4.0, 1.0, 1.0), Sliceable::default());
    let key = Transform::from_xyz(1.5, 0.6, 0.0);
    let flag = stage.spawn(Cuboid::from_length(0.1), (key, AnimatedBy(bar), ChildOf(bar)));
    stage.slice(Vec3::ZERO, Vec3::X);
    stage.insert(flag, key);
    assert_eq!(stage.pick(1.5, 0.6).map(|hit| hit.entity), Some(flag));
}

#[test]
fn backfaces_and_markers_are_obeyed() {
    let mut stage = Stage::new();
    let camera = stage.camera(());
    stage.insert_resource(MeshPickingSettings { require_markers: true, ..default() });
    let card = stage.spawn(Rectangle::new(1.0, 1.0), Transform::from_rotation(Quat::from_rotation_y(3.0)));
    assert!(stage.pick(0.0, 0.0).is_none());
    stage.insert(card, RayCastBackfaces);
    assert!(stage.pick(0.0, 0.0).is_some());

    let is_hovered = |stage: &mut Stage| {
        (0..3).for_each(|_| stage.point(PointerId::Mouse, [400.0, 300.0], PointerAction::Move { delta: Vec2::ONE }));
        stage.world().resource::<HoverMap>().values().any(|hovered| hovered.contains_key(&card))
    };
    stage.insert(card, Pickable::default());
    assert!(!is_hovered(&mut stage));
    stage.insert(camera, MeshPickingCamera);
    assert!(is_hovered(&mut stage));
    stage.world_mut().entity_mut(card).remove::<Pickable>();
    assert!(!is_hovered(&mut stage));
}

#[test]
fn what_is_not_picked_is_named_once() {
    let mut stage = Stage::new();
    stage.world_mut().spawn((Mesh2d::default(), SimplifiedMesh(default())));
    let (log, writer) = std::io::pipe().unwrap();
    let subscriber = tracing_subscriber::fmt().with_writer(std::sync::Mutex::new(writer)).finish();
    tracing::subscriber::with_default(subscriber, || (0..3).for_each(|_| stage.update()));
    let log = std::io::read_to_string(log).unwrap();
    assert_eq!(["Mesh2d", "SimplifiedMesh"].map(|name| log.matches(name).count()), [1, 1], "{log}");
}

#[test]
fn masks_follow_the_default_sampler_and_a_plain_alpha() {
    let default_sampler = ImageSamplerDescriptor { address_mode_u: ImageAddressMode::Repeat, ..default() };
    let mut stage = Stage::with(ImagePlugin { default_sampler });
    let (size, texels) = (Extent3d { width: 2, ..default() }, [[255; 4], [0; 4]].concat());
    let bars = stage.add::<Image>(Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8Unorm, default()));
    let masked = StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..default() };
    let uv_transform = bevy::math::Affine2::from_scale(Vec2::splat(4.0));
    let fence = StandardMaterial { base_color_texture: Some(bars), uv_transform, ..masked.clone() };
    let ghost = StandardMaterial { base_color: Color::WHITE.with_alpha(0.2), ..masked };
    for (y, material) in [(0.0, fence), (2.0, ghost)] {
        let paint = MeshMaterial3d(stage.add::<StandardMaterial>(material));
        stage.spawn(Rectangle::new(4.0, 1.0), (paint, Transform::from_xyz(2.0, y, 0.0)));
    }
    assert_eq!([[2.25, 0.0], [2.75, 0.0], [2.0, 2.0]].map(|[x, y]| stage.pick(x, y).is_some()), [true, false, false]);
}

#[test]
fn a_root_with_a_rect_light_stays() {
    let mut stage = Stage::new();
    let lamp = stage.world_mut().spawn((Sliceable::default(), RectLight::default())).id();
    stage.spawn(Cuboid::default(), ChildOf(lamp));
    stage.slice(Vec3::ZERO, Vec3::X);
    assert!(stage.exists(lamp));
}
