//! Bodies for pieces.

use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use meshblade::{Motion, ParentBody};

use crate::SlicedPiece;
use crate::convert::narrow;
use crate::index::{Index, descendants};

/// Enough for a piece to roll as it looks, and few enough for hundreds to be stepped.
const HULL_POINTS: usize = 48;

/// For what was part of no body, or of one with no mass to share.
const DEFAULT_DENSITY: f64 = 1.0;

/// About the centre of mass, and scaled.
pub fn collider(mesh: &meshblade::Mesh, mass: &meshblade::Mass, scale: Vec3) -> Option<Collider> {
    let points = mesh.hull(HULL_POINTS).ok()?.points;
    Collider::convex_hull(points.iter().map(|point| (Vec3::from(*point) - narrow(mass.center())) * scale).collect())
}

/// Whether an entity is only a collider that stood in for the shape of its parent.
pub fn is_stand_in(world: &World, entity: Entity) -> bool {
    let child = world.entity(entity);
    child.contains::<Collider>()
        && !(child.contains::<Sensor>() || child.contains::<Mesh3d>() || child.contains::<Children>())
}

/// A node that has lost its meshes must not stay as an unseen obstacle.
pub fn strip(world: &mut World, node: Entity) {
    for entity in descendants(world, node) {
        world
            .get_entity_mut(entity)
            .into_iter()
            .filter(|part| !part.contains::<Sensor>())
            .for_each(|mut part| _ = part.remove::<(RigidBody, Collider)>());
    }
}

/// What the pieces of a solid inherit from the rigid body that it was part of.
#[derive(Clone, Copy)]
struct Body {
    entity: Option<Entity>,
    parent: ParentBody,
}

/// By the nodes of the solids that one job cut.
pub struct Bodies(EntityHashMap<Body>);

fn copy<C: Component + Clone>(world: &mut World, from: Entity, to: Entity) {
    world.get::<C>(from).cloned().into_iter().for_each(|component| _ = world.entity_mut(to).insert(component));
}

fn motion_of(body: EntityRef<'_>) -> Motion {
    let (_, rotation, origin) = body.get().unwrap_or(&GlobalTransform::IDENTITY).to_scale_rotation_translation();
    let center = origin + rotation * body.get::<ComputedCenterOfMass>().map_or(Vec3::ZERO, |center| center.0);
    let linear = body.get::<LinearVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0);
    let angular = body.get::<AngularVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0);
    let [center, linear, angular] = [center, linear, angular].map(|vector| vector.as_dvec3().to_array());
    Motion { center, linear, angular }
}

impl Bodies {
    /// From each node, with the volume that was cut.
    pub fn of(world: &mut World, index: &Index, cuts: impl Iterator<Item = (Entity, f64)>) -> Self {
        let mut by_body: HashMap<Option<Entity>, (Vec<Entity>, f64)> = HashMap::new();
        for (node, cut_volume) in cuts {
            let mut line = std::iter::successors(Some(node), |ancestor| world.get(*ancestor).map(ChildOf::parent));
            let (nodes, volume) =
                by_body.entry(line.find(|ancestor| world.get::<RigidBody>(*ancestor).is_some())).or_default();
            nodes.push(node);
            *volume += cut_volume;
        }
        let for_each_node = |(entity, (nodes, volume)): (_, (Vec<_>, _))| {
            nodes.into_iter().zip(std::iter::repeat(Body::of(world, index, entity, volume)))
        };
        Self(by_body.into_iter().flat_map(for_each_node).collect())
    }

    pub fn share(&self, world: &mut World, node: Entity, piece: &SlicedPiece, collider: Collider, push_speed: f32) {
        self.0[&node].share(world, piece, collider, push_speed);
    }
}

impl Body {
    /// A body that has other solids keeps their share of its mass.
    fn of(world: &mut World, index: &Index, entity: Option<Entity>, cut_volume: f64) -> Self {
        let Some(body) = entity else {
            return Self { entity, parent: ParentBody::new(DEFAULT_DENSITY, Motion::default()) };
        };
        let others = index.objects_below(world, body).into_iter().filter_map(|id| index.scene.get(id).ok());
        let left: f64 =
            others.map(|object| object.mesh().mass().transformed(object.mesh_to_world()).volume().abs()).sum();
        let mut root = world.entity_mut(body);
        let mut parent = ParentBody::new(DEFAULT_DENSITY, motion_of(root.as_readonly()));
        let mass = root.get::<Mass>().map(|mass| mass.0).or(root.get::<ComputedMass>().map(|mass| mass.value()));
        if let Some(mass) = mass.filter(|mass| mass.is_normal()) {
            parent = parent.weighing(mass.into(), left + cut_volume);
            if left > 0.0 {
                root.insert(Mass(parent.mass_of(left) as f32));
            }
        }
        Self { entity, parent }
    }

    fn share(&self, world: &mut World, piece: &SlicedPiece, collider: Collider, push_speed: f32) {
        let body = self.parent.piece(&piece.mass, piece.push.as_dvec3().to_array(), push_speed.into());
        let mut entity = world.entity_mut(piece.entity);
        let rotation = entity.get::<Transform>().map_or(Quat::IDENTITY, |transform| transform.rotation);
        let local_frame = (rotation.inverse() * Quat::from_array(body.rotation.map(|x| x as f32))).normalize();
        entity.insert((
            (RigidBody::Dynamic, collider),
            (LinearVelocity(narrow(body.motion.linear)), AngularVelocity(narrow(body.motion.angular))),
            (Mass(body.mass as f32), CenterOfMass::ZERO),
            AngularInertia { principal: narrow(body.moments), local_frame },
        ));
        let copiers = [
            copy::<Friction>,
            copy::<Restitution>,
            copy::<CollisionLayers>,
            copy::<GravityScale>,
            copy::<LinearDamping>,
            copy::<AngularDamping>,
        ];
        self.entity.into_iter().for_each(|body| copiers.iter().for_each(|copy| copy(world, body, piece.entity)));
    }
}
