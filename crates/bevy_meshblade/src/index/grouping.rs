//! Which entities make one solid.

use std::rc::Rc;

use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use meshblade::Primitive;

use super::hierarchy::Hierarchy;
use super::{Index, Part, QueryAll, Solid, Whole};
use crate::sliceable::Sliceable;

struct Grouper<'a, 'w, 's> {
    hierarchy: &'a Hierarchy<'w, 's>,
    /// Nodes of whole models that the game has moved.
    moved: &'a EntityHashSet,
    /// For each mesh whose siblings have been looked at, the node and the meshes of its solid.
    groups: EntityHashMap<(Entity, Rc<[Entity]>)>,
}

impl Grouper<'_, '_, '_> {
    fn covered(&self, entities: impl Iterator<Item = Entity>, owner: Entity) -> Vec<Entity> {
        let meshes = entities.filter(|entity| self.hierarchy.asset(*entity).is_some());
        meshes.filter(|mesh| self.hierarchy.cutting_owner(*mesh) == Some(owner)).collect()
    }

    fn primitive(&self, node: Entity, mesh: Entity) -> Primitive {
        let joints = self.hierarchy.skin(mesh).into_iter().flat_map(|skin| &skin.joints).map(|joint| joint.to_bits());
        Primitive::new(node.to_bits()).placed_by(self.hierarchy.local(mesh).to_cols_array_2d()).skinned_by(joints)
    }

    /// Adds the group of each mesh that is a child of `node`, and that `owner` covers.
    fn group_children(&mut self, node: Entity, owner: Entity) {
        let children = self.hierarchy.children.get(node).into_iter().flat_map(|children| children.iter());
        let meshes = self.covered(children, owner);
        let solids = Primitive::solids(&meshes.iter().map(|mesh| self.primitive(node, *mesh)).collect::<Vec<_>>());
        for solid in &solids {
            let members: Rc<[Entity]> = solid.iter().map(|place| meshes[*place]).collect();
            // The node stands for a solid only if it has no other.
            let node = if solids.len() == 1 { node } else { members[0] };
            self.groups.extend(members.iter().map(|member| (*member, (node, members.clone()))));
        }
    }

    fn parts(&self, meshes: &[Entity]) -> Vec<Part> {
        let part = |(submesh, &entity)| Some(Part { entity, asset: self.hierarchy.asset(entity)?, submesh });
        meshes.iter().enumerate().filter_map(part).collect()
    }

    fn whole(&self, root: Entity) -> Solid {
        let meshes = self.covered([root].into_iter().chain(self.hierarchy.children.iter_descendants(root)), root);
        let whole = Some(Whole::of(self.hierarchy, root, &meshes, self.moved));
        Solid { node: root, parts: self.parts(&meshes), is_sliceable: true, whole, built: None }
    }

    /// `None` for what is neither picked nor cut.
    fn solid(&mut self, mesh: Entity) -> Option<Solid> {
        self.hierarchy.asset(mesh)?;
        let owner = self.hierarchy.cutting_owner(mesh);
        match owner {
            None if self.hierarchy.is_ignored(mesh) => return None,
            Some(root) if self.hierarchy.is_whole(root) => return Some(self.whole(root)),
            _ => {}
        }
        let node = self.hierarchy.parent(mesh).filter(|node| self.hierarchy.asset(*node).is_none());
        if let Some((node, owner)) = node.zip(owner.filter(|owner| *owner != mesh))
            && !self.groups.contains_key(&mesh)
        {
            self.group_children(node, owner);
        }
        let (node, meshes) = self.groups.get(&mesh).cloned().unwrap_or_else(|| (mesh, Rc::from([mesh])));
        Some(Solid { node, parts: self.parts(&meshes), is_sliceable: owner.is_some(), whole: None, built: None })
    }
}

type MeshChanged =
    Or<(Changed<Mesh3d>, Changed<Pickable>, Changed<VisibilityRange>, Changed<MeshMaterial3d<StandardMaterial>>)>;

#[derive(SystemParam)]
pub struct Changes<'w, 's> {
    meshes: QueryAll<'w, 's, Entity, (With<Mesh3d>, MeshChanged)>,
    parts: QueryAll<'w, 's, Entity, (With<Mesh3d>, With<ChildOf>, Changed<Transform>)>,
    trees: QueryAll<'w, 's, Entity, Or<(Changed<Sliceable>, Changed<ChildOf>)>>,
    shown_or_hidden: QueryAll<'w, 's, Entity, (With<ChildOf>, Changed<Visibility>)>,
    unmeshed: RemovedComponents<'w, 's, Mesh3d>,
    unmarked: RemovedComponents<'w, 's, Sliceable>,
    unignored: RemovedComponents<'w, 's, Pickable>,
    unranged: RemovedComponents<'w, 's, VisibilityRange>,
    orphaned: RemovedComponents<'w, 's, ChildOf>,
    enabled: RemovedComponents<'w, 's, Disabled>,
}

impl Changes<'_, '_> {
    /// The entities whose solids may have changed.
    fn doubtful(&mut self, index: &Index, hierarchy: &Hierarchy<'_, '_>) -> Vec<Entity> {
        let is_in_whole = |entity: &Entity| {
            std::iter::successors(Some(*entity), |node| hierarchy.parent(*node)).any(|node| hierarchy.is_whole(node))
        };
        let roots = self.trees.iter().chain(self.shown_or_hidden.iter().filter(is_in_whole));
        let roots = roots.chain(self.unmarked.read()).chain(self.orphaned.read()).chain(self.enabled.read());
        let below = roots.flat_map(|root| hierarchy.children.iter_descendants(root).chain([root]));
        let meshes = self.meshes.iter().chain(self.unmeshed.read()).chain(self.unignored.read());
        // A primitive that moves by itself leaves its solid.
        let is_shared = |solid: &Solid| solid.parts.len() > 1 && solid.whole.is_none();
        let loners = self.parts.iter().filter(|part| index.solid_with(*part).is_some_and(is_shared));
        below.chain(meshes).chain(self.unranged.read()).chain(loners).collect()
    }
}

/// All that a solid is built from.
fn makeup(solid: &Solid) -> impl PartialEq + use<> {
    let parts: Vec<_> = solid.parts.iter().map(|part| (part.entity, part.asset)).collect();
    let whole = solid.whole.as_ref().map(|whole| (whole.signature(), whole.entities().collect::<Vec<_>>()));
    (solid.node, solid.is_sliceable, parts, whole)
}

pub fn regroup(mut index: ResMut<Index>, hierarchy: Hierarchy, mut changes: Changes, mut moved: Local<EntityHashSet>) {
    let mut doubtful = changes.doubtful(&index, &hierarchy);
    moved.retain(|node| hierarchy.exists(*node));
    for key in &index.wholes {
        let strays = index.solids[key].whole.as_ref().map(|whole| whole.strays(&hierarchy)).unwrap_or_default();
        doubtful.extend((!strays.is_empty()).then_some(*key));
        moved.extend(strays);
    }
    let mut grouper = Grouper { hierarchy: &hierarchy, moved: &moved, groups: default() };
    let mut seen = EntityHashSet::new();
    while let Some(entity) = doubtful.pop() {
        if !seen.insert(entity) {
            continue;
        }
        let (old, new) = (index.solid_with(entity), grouper.solid(entity));
        seen.extend(new.iter().flat_map(|new| new.parts.iter().map(|part| part.entity)));
        if old.map(makeup) != new.as_ref().map(makeup) {
            doubtful.extend(index.remove(entity).iter().flat_map(|old| old.parts.iter().map(|part| part.entity)));
            new.into_iter().for_each(|new| index.insert(new));
        }
    }
}
