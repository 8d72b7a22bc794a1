//! Which entities make one solid.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use super::{Index, Part, Solid};
use crate::sliceable::{Piece, PiecePart, Sliceable};

/// The entity whose [`Sliceable`] covers a mesh.
fn owner(
    mesh: Entity,
    parent: impl Fn(Entity) -> Option<Entity>,
    marks: impl Fn(Entity) -> [bool; 4],
) -> Option<Entity> {
    let is_piece_part = marks(mesh)[3];
    std::iter::successors(Some(mesh), |entity| parent(*entity)).enumerate().find_map(|(depth, entity)| {
        let [is_sliceable, has_mesh, is_piece, _] = marks(entity);
        // What sits on a mesh or a piece is not covered by it.
        let covers = depth == 0 || if is_piece { depth == 1 && is_piece_part } else { !has_mesh };
        (is_sliceable || is_piece).then_some((is_sliceable && covers).then_some(entity))
    })?
}

fn marks(entity: EntityRef<'_>) -> [bool; 4] {
    [
        entity.contains::<Sliceable>(),
        entity.contains::<Mesh3d>(),
        entity.contains::<Piece>(),
        entity.contains::<PiecePart>(),
    ]
}

pub fn owner_in(world: &World, mesh: Entity) -> Option<Entity> {
    owner(
        mesh,
        |entity| world.get(entity).map(ChildOf::parent),
        |entity| world.get_entity(entity).map(marks).unwrap_or_default(),
    )
}

#[derive(SystemParam)]
pub struct Hierarchy<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    marks: Query<'w, 's, (Has<Sliceable>, Has<Mesh3d>, Has<Piece>, Has<PiecePart>)>,
    meshes:
        Query<'w, 's, (&'static Mesh3d, &'static Transform, Option<&'static SkinnedMesh>, Option<&'static Pickable>)>,
}

impl Hierarchy<'_, '_> {
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    fn owner(&self, mesh: Entity) -> Option<Entity> {
        owner(mesh, |entity| self.parent(entity), |entity| self.marks.get(entity).unwrap_or_default().into())
    }

    /// The meshes of a node, if they are all drawn in one space.
    fn primitives(&self, node: Entity, owner: Entity) -> Option<Vec<Entity>> {
        let space =
            |entity: &Entity| self.meshes.get(*entity).ok().map(|mesh| (mesh.1, mesh.2.map(|skin| &skin.joints)));
        let children = self.children.get(node).ok().filter(|_| !self.meshes.contains(node))?;
        let mut all = children
            .iter()
            .filter(|child| self.meshes.contains(*child) && self.owner(*child) == Some(owner))
            .peekable();
        let first = space(all.peek()?);
        all.map(|child| (space(&child) == first).then_some(child)).collect()
    }

    /// `None` for what is neither picked nor cut.
    fn solid(&self, mesh: Entity) -> Option<Solid> {
        let (owner, pickable) = (self.owner(mesh), self.meshes.get(mesh).ok()?.3);
        if owner.is_none() && pickable == Some(&Pickable::IGNORE) {
            return None;
        }
        let group = owner.filter(|owner| *owner != mesh).zip(self.parent(mesh));
        let (node, entities) =
            group.and_then(|(owner, node)| Some((node, self.primitives(node, owner)?))).unwrap_or((mesh, vec![mesh]));
        let part = |(submesh, entity)| Some(Part { entity, asset: self.meshes.get(entity).ok()?.0.id(), submesh });
        let parts = entities.into_iter().enumerate().filter_map(part).collect();
        Some(Solid { node, parts, is_sliceable: owner.is_some(), built: None })
    }
}

#[derive(SystemParam)]
pub struct Changes<'w, 's> {
    meshes: Query<'w, 's, Entity, (With<Mesh3d>, Or<(Changed<Mesh3d>, Changed<Pickable>)>)>,
    parts: Query<'w, 's, Entity, (With<Mesh3d>, With<ChildOf>, Changed<Transform>)>,
    trees: Query<'w, 's, Entity, Or<(Added<Sliceable>, Changed<ChildOf>)>>,
    unmeshed: RemovedComponents<'w, 's, Mesh3d>,
    unmarked: RemovedComponents<'w, 's, Sliceable>,
    unignored: RemovedComponents<'w, 's, Pickable>,
    orphaned: RemovedComponents<'w, 's, ChildOf>,
}

pub fn regroup(mut index: ResMut<Index>, hierarchy: Hierarchy, mut changes: Changes) {
    let roots = changes.trees.iter().chain(changes.unmarked.read()).chain(changes.orphaned.read());
    let mut doubtful: Vec<_> = roots.flat_map(|root| hierarchy.children.iter_descendants(root).chain([root])).collect();
    doubtful.extend(changes.meshes.iter().chain(changes.unmeshed.read()).chain(changes.unignored.read()));
    // A primitive that moves by itself leaves its solid.
    doubtful
        .extend(changes.parts.iter().filter(|part| index.solid_with(*part).is_some_and(|solid| solid.parts.len() > 1)));
    let mut seen = EntityHashSet::new();
    while let Some(entity) = doubtful.pop() {
        if !seen.insert(entity) {
            continue;
        }
        let (old, new) = (index.solid_with(entity), hierarchy.solid(entity));
        seen.extend(new.iter().flat_map(|new| new.parts.iter().map(|part| part.entity)));
        let members = |solid: &Solid| {
            (
                solid.node,
                solid.is_sliceable,
                solid.parts.iter().map(|part| (part.entity, part.asset)).collect::<Vec<_>>(),
            )
        };
        if old.map(members) != new.as_ref().map(members) {
            doubtful.extend(index.remove(entity).iter().flat_map(|old| old.parts.iter().map(|part| part.entity)));
            new.into_iter().for_each(|new| index.insert(new));
        }
    }
}
