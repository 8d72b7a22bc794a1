//! Which entities make one solid.

use std::rc::Rc;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use meshblade::Primitive;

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

/// For each mesh whose siblings have been looked at, the node and the meshes of its solid.
type Groups = EntityHashMap<(Entity, Rc<[Entity]>)>;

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

    fn primitive(&self, node: Entity, mesh: Entity) -> Option<(Entity, Primitive)> {
        let (_, transform, skin, _) = self.meshes.get(mesh).ok()?;
        let joints = skin.iter().flat_map(|skin| &skin.joints).map(|joint| joint.to_bits());
        Some((
            mesh,
            Primitive::new(node.to_bits()).placed_by(transform.to_matrix().to_cols_array_2d()).skinned_by(joints),
        ))
    }

    /// Adds the group of each mesh that is a child of `node`, and that `owner` covers.
    fn group_children(&self, node: Entity, owner: Entity, groups: &mut Groups) {
        let children = self.children.get(node).into_iter().flat_map(|children| children.iter());
        let covered = children.filter(|child| self.owner(*child) == Some(owner));
        let (meshes, primitives): (Vec<_>, Vec<_>) = covered.filter_map(|child| self.primitive(node, child)).unzip();
        let solids = Primitive::solids(&primitives);
        for solid in &solids {
            let members: Rc<[Entity]> = solid.iter().map(|place| meshes[*place]).collect();
            // The node stands for a solid only if it has no other.
            let node = if solids.len() == 1 { node } else { members[0] };
            groups.extend(members.iter().map(|member| (*member, (node, members.clone()))));
        }
    }

    /// `None` for what is neither picked nor cut.
    fn solid(&self, mesh: Entity, groups: &mut Groups) -> Option<Solid> {
        let (owner, pickable) = (self.owner(mesh), self.meshes.get(mesh).ok()?.3);
        if owner.is_none() && pickable == Some(&Pickable::IGNORE) {
            return None;
        }
        let node = self.parent(mesh).filter(|node| !self.meshes.contains(*node));
        if let Some((node, owner)) = node.zip(owner.filter(|owner| *owner != mesh))
            && !groups.contains_key(&mesh)
        {
            self.group_children(node, owner, groups);
        }
        let (node, entities) = groups.get(&mesh).cloned().unwrap_or_else(|| (mesh, Rc::from([mesh])));
        let part = |(submesh, entity)| Some(Part { entity, asset: self.meshes.get(entity).ok()?.0.id(), submesh });
        let parts = entities.iter().copied().enumerate().filter_map(part).collect();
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
    let (mut seen, mut groups) = (EntityHashSet::new(), Groups::new());
    while let Some(entity) = doubtful.pop() {
        if !seen.insert(entity) {
            continue;
        }
        let (old, new) = (index.solid_with(entity), hierarchy.solid(entity, &mut groups));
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
