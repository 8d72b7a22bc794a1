//! Loads glTF files, and lays them out on the table or tosses them up.

use std::path::{Path, PathBuf};

use avian3d::prelude::*;
use bevy::asset::AssetPath;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::VisibilitySystems;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_meshblade::prelude::*;

use crate::Mode;

struct Model {
    name: String,
    gltf: Handle<Gltf>,
    /// Its longest side, and where it stands.
    size: f32,
    place: Vec3,
    is_laid_out: bool,
}

#[derive(Resource, Default)]
struct Models(Vec<Model>);

/// A scene that is not yet scaled to its size. It stands on its parent's origin, or is centred there.
#[derive(Component)]
struct Unfitted {
    size: f32,
    stands: bool,
    /// A skin's box is right only from its second frame.
    has_waited: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Models>()
        .add_systems(Startup, load_first)
        .add_systems(Update, (load_dropped, lay_out, toss).after(crate::read_keys));
    app.add_systems(PostUpdate, fit.after(TransformSystems::Propagate).after(VisibilitySystems::CalculateBounds));
}

impl Models {
    fn load(&mut self, server: &AssetServer, path: &Path, size: f32, place: Vec3) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let gltf = server.load(AssetPath::from_path_buf(std::path::absolute(path).unwrap_or_else(|_| path.into())));
        self.0.push(Model { name, gltf, size, place, is_laid_out: false });
    }

    /// Guests stand in a row at the back.
    fn load_guest(&mut self, server: &AssetServer, path: &Path) {
        self.load(server, path, 3.8, Vec3::new([0.3, -1.6, 1.4, -4.0][(self.0.len() + 1) % 4], 0.0, -3.0));
    }
}

fn load_first(mut models: ResMut<Models>, server: Res<AssetServer>) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new("")).join("samples");
    for (name, size, x, z) in [("watermelon", 2.2, 0.0, 0.6), ("mug", 1.5, -2.2, 1.0), ("geode", 1.4, 2.3, 1.0)] {
        models.load(&server, &samples.join(name).with_extension("glb"), size, Vec3::new(x, 0.0, z));
    }
    std::env::args_os().skip(1).for_each(|path| models.load_guest(&server, &PathBuf::from(path)));
}

fn load_dropped(mut models: ResMut<Models>, server: Res<AssetServer>, mut drops: MessageReader<FileDragAndDrop>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            models.load_guest(&server, path_buf);
        }
    }
}

#[derive(bevy::ecs::system::SystemParam)]
struct Spawner<'w, 's> {
    commands: Commands<'w, 's>,
    server: Res<'w, AssetServer>,
    gltfs: Res<'w, Assets<Gltf>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
}

impl Spawner<'_, '_> {
    /// `None` until the file is loaded. Its material named "cap" goes on cut faces, and a walk or its first clip plays.
    fn spawn(&mut self, model: &Model, fit: Unfitted) -> Option<EntityCommands<'_>> {
        let gltf = self.gltfs.get(&model.gltf).filter(|_| self.server.is_loaded_with_dependencies(&model.gltf))?;
        let mut sliceable = Sliceable::whole().with_colliders(4);
        let cap = gltf.named_materials.get("cap").and_then(Handle::path);
        sliceable.cap_material =
            cap.and_then(|cap| Some(self.server.load(cap.clone().with_label(format!("{}/std", cap.label()?)))));
        let scene = WorldAssetRoot(gltf.default_scene.as_ref().or(gltf.scenes.first())?.clone());
        let walk = gltf.named_animations.iter().filter(|(name, _)| name.contains("Walk")).min_by_key(|(name, _)| *name);
        let clip = (walk.map(|(_, clip)| clip).or(gltf.animations.first()))
            .map(|clip| AnimationGraph::from_clip(clip.clone()))
            .map(|animation| (self.graphs.add(animation.0), animation.1));
        let start = move |ready: On<WorldInstanceReady>,
                          mut commands: Commands,
                          children: Query<&Children>,
                          mut players: Query<&mut AnimationPlayer>| {
            for child in children.iter_descendants(ready.entity) {
                let (Ok(mut player), Some((graph, node))) = (players.get_mut(child), &clip) else { continue };
                player.play(*node).repeat();
                commands.entity(child).insert(AnimationGraphHandle(graph.clone()));
            }
        };
        let scene = self.commands.spawn((scene, fit, Visibility::Hidden)).observe(start).id();
        let mut root = self.commands.spawn((sliceable, Name::new(model.name.clone())));
        root.add_child(scene);
        Some(root)
    }
}

fn lay_out(mut spawner: Spawner, mut models: ResMut<Models>, mode: Res<Mode>) {
    for model in &mut models.0 {
        model.is_laid_out &= !mode.is_changed();
        if !model.is_laid_out && *mode == Mode::Table {
            let root = spawner.spawn(model, Unfitted { size: model.size, stands: true, has_waited: false });
            model.is_laid_out =
                root.map(|mut root| _ = root.insert(Transform::from_translation(model.place))).is_some();
        }
    }
}

fn toss(mut spawner: Spawner, models: Res<Models>, mode: Res<Mode>, time: Res<Time>, mut thrown: Local<(u32, f32)>) {
    if *mode != Mode::Toss || time.elapsed_secs() < thrown.1 {
        return;
    }
    *thrown = (thrown.0 + 1, time.elapsed_secs() + 0.8);
    // Multiples of an irrational number never fall into a pattern.
    let vary = |step: f32| 2.0 * (thrown.0 as f32 * step).fract() - 1.0;
    let model = &models.0[if thrown.0.is_multiple_of(2) { 0 } else { (thrown.0 as usize / 2) % models.0.len() }];
    let (size, x) = (model.size.min(2.0) * 0.7, vary(0.618) * 3.0);
    if let Some(mut root) = spawner.spawn(model, Unfitted { size, stands: false, has_waited: false }) {
        root.insert((
            (Transform::from_xyz(x, -3.2, 0.0), RigidBody::Dynamic, Collider::sphere(size * 0.4)),
            LinearVelocity(Vec3::new(-x * 0.35, 7.9 + 0.4 * vary(0.414), 0.5 * vary(0.303))),
            AngularVelocity(Vec3::new(vary(0.732), vary(0.236), vary(0.646)) * 2.5),
        ));
    }
}

fn fit(
    mut commands: Commands,
    mut scenes: Query<(Entity, &mut Unfitted, &GlobalTransform, &mut Transform, &ChildOf)>,
    (children, names): (Query<&Children>, Query<&Name>),
    (parts, meshes): (Query<(&Mesh3d, &Aabb, &GlobalTransform, Has<SkinnedMesh>)>, Res<Assets<Mesh>>),
) {
    for (entity, mut wanted, in_world, mut transform, parent) in &mut scenes {
        let (mut points, mut is_rigid) = (Vec::new(), true);
        for (mesh, bounds, placement, is_skinned) in parts.iter_many(children.iter_descendants(entity)) {
            let (to_scene, ends) =
                (in_world.affine().inverse() * placement.affine(), [bounds.min().to_array(), bounds.max().to_array()]);
            // A skinned mesh's box follows its pose, and its vertices do not.
            let vertices = meshes
                .get(mesh)
                .filter(|_| !is_skinned)
                .and_then(|asset| asset.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3());
            points.extend(vertices.unwrap_or(&ends).iter().map(|point| to_scene.transform_point3((*point).into())));
            is_rigid &= !is_skinned;
        }
        let Some((low, high)) = points.iter().map(|point| (*point, *point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            continue;
        };
        if !std::mem::replace(&mut wanted.has_waited, true) {
            continue;
        }
        let (scale, middle) = (wanted.size / (high - low).max_element(), low.midpoint(high));
        let origin = if wanted.stands { middle.with_y(low.y) } else { middle };
        *transform = Transform::from_translation(-origin * scale).with_scale(Vec3::splat(scale));
        if is_rigid && wanted.stands {
            let some =
                points.iter().step_by(points.len().div_ceil(3000)).map(|point| transform.transform_point(*point));
            let body = (RigidBody::Static, AngularDamping(1.2), Friction::new(0.8));
            commands.entity(parent.0).try_insert((body, Collider::convex_hull(some.collect()).unwrap_or_default()));
        }
        commands.entity(entity).try_remove::<Unfitted>().try_insert(Visibility::Inherited);
        names.get(parent.0).into_iter().filter(|_| wanted.stands).for_each(|name| info!("placed {:?}", name.as_str()));
    }
}
