use std::time::Duration;

use bevy::camera::{CameraPlugin, CameraProjection, NormalizedRenderTarget, RenderTarget, RenderTargetInfo};
use bevy::ecs::system::RunSystemOnce;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::picking::{InteractionPlugin, PickingPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_meshblade::prelude::*;
use bevy_meshblade::{MeshHit, meshblade};

#[derive(Deref, DerefMut)]
pub struct Stage(pub App);

#[derive(Resource, Default)]
struct Cuts(Vec<Sliced>);

pub fn near(found: impl Into<f64>, wanted: f64) -> bool {
    (found.into() - wanted).abs() < 1e-3
}

pub fn volumes(cut: &Sliced) -> Vec<f64> {
    cut.pieces.iter().map(|piece| (piece.mass.volume() * 1e4).round() / 1e4).collect()
}

impl Stage {
    pub fn new() -> Self {
        Self::with(())
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), WindowPlugin::default()))
            .add_plugins((
                bevy::mesh::MeshPlugin,
                CameraPlugin,
                PickingPlugin,
                InteractionPlugin,
                MeshbladePlugin::default(),
            ))
            .add_plugins(plugins)
            .init_asset::<Image>()
            .init_asset::<StandardMaterial>()
            .init_resource::<Cuts>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)))
            .add_observer(|cut: On<Sliced>, mut cuts: ResMut<Cuts>| cuts.0.push(cut.clone()));
        app.finish();
        Self(app)
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn spawn(&mut self, mesh: impl Into<Mesh>, rest: impl Bundle) -> Entity {
        let mesh = Mesh3d(self.add(mesh));
        self.world_mut().spawn((mesh, rest)).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    pub fn count<C: Component>(&mut self) -> usize {
        self.world_mut().query::<&C>().iter(self.world()).count()
    }

    pub fn settings(&mut self) -> Mut<'_, SliceSettings> {
        self.world_mut().resource_mut()
    }

    /// The hit of a ray down the z axis from z = 5, after a frame.
    pub fn pick(&mut self, x: f32, y: f32) -> Option<MeshHit> {
        self.update();
        let ray = Ray3d::new(Vec3::new(x, y, 5.0), Dir3::NEG_Z);
        self.world_mut().run_system_once(move |picker: MeshPicker| picker.pick(ray)).unwrap()
    }

    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..20_000 {
            self.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    pub fn cuts(&mut self, count: usize) -> Vec<Sliced> {
        self.until(|stage| stage.world().resource::<Cuts>().0.len() >= count);
        std::mem::take(&mut self.world_mut().resource_mut::<Cuts>().0)
    }

    pub fn slice(&mut self, point: Vec3, normal: Vec3) -> Sliced {
        self.cut(Slice::plane(point, normal))
    }

    pub fn cut(&mut self, slice: Slice) -> Sliced {
        self.world_mut().write_message(slice);
        self.cuts(1).remove(0)
    }

    /// Cuts finish in order, so once a far cube is cut, every cut before it is done. Returns those.
    pub fn drain(&mut self) -> Vec<Sliced> {
        let marker = self.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_xyz(701.0, 803.0, 900.0)));
        self.world_mut().write_message(Slice::plane(Vec3::Z * 900.0, Vec3::Z).only(marker));
        self.until(|stage| !stage.exists(marker));
        let mut cuts = self.cuts(1);
        cuts.pop().unwrap().pieces.iter().for_each(|piece| _ = self.world_mut().despawn(piece.entity));
        cuts
    }

    /// What a piece draws, welded.
    pub fn drawn(&self, piece: Entity) -> meshblade::Mesh {
        let mut corners = Vec::new();
        for part in self.get::<Children>(piece).iter() {
            let mesh = self.world().resource::<Assets<Mesh>>().get(self.get::<Mesh3d>(part)).unwrap();
            let place = self.get::<GlobalTransform>(part);
            corners.extend(
                mesh.triangles()
                    .unwrap()
                    .flat_map(|triangle| triangle.vertices)
                    .map(|vertex| place.transform_point(vertex).to_array()),
            );
        }
        meshblade::Mesh::builder(&corners, meshblade::Indices::None).build().unwrap()
    }

    pub fn camera(&mut self, rest: impl Bundle) -> Entity {
        let camera = self.world_mut().spawn((Transform::from_xyz(0.0, 0.0, 5.0), rest)).id();
        self.give_window(camera);
        camera
    }

    /// As the renderer would: an image of 800 by 600, and pointers.
    pub fn give_window(&mut self, entity: Entity) {
        let mut camera = Camera::default();
        camera.computed.target_info = Some(RenderTargetInfo { physical_size: UVec2::new(800, 600), scale_factor: 1.0 });
        camera.computed.clip_from_view =
            PerspectiveProjection { aspect_ratio: 4.0 / 3.0, ..default() }.get_clip_from_view();
        self.world_mut().spawn_batch([PointerId::Mouse, PointerId::Touch(1)]);
        self.insert(entity, camera);
    }

    pub fn point(&mut self, pointer: PointerId, [x, y]: [f32; 2], action: PointerAction) {
        let window = self.world_mut().query_filtered::<Entity, With<Window>>().single(self.world()).unwrap();
        let target: NormalizedRenderTarget = RenderTarget::default().normalize(Some(window)).unwrap();
        self.world_mut().write_message(PointerInput::new(
            pointer,
            Location { target, position: Vec2::new(x, y) },
            action,
        ));
        self.update();
    }

    pub fn drag(&mut self, pointer: PointerId, trail: &[[f32; 2]]) {
        self.update();
        self.point(pointer, trail[0], PointerAction::Move { delta: Vec2::ONE });
        self.point(pointer, trail[0], PointerAction::Press(PointerButton::Primary));
        trail[1..].iter().for_each(|pixel| self.point(pointer, *pixel, PointerAction::Move { delta: Vec2::ONE }));
        self.point(pointer, trail[trail.len() - 1], PointerAction::Release(PointerButton::Primary));
    }
}
