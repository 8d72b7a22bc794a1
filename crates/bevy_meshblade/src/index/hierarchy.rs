//! What the world says of a mesh: whose it is, where, and whether it is the one to cut.

use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::archetype::Archetype;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use super::QueryAll;
use crate::optional::OptionalTypes;
use crate::sliceable::{Piece, PiecePart, Sliceable};

#[derive(Clone, Copy, Default)]
struct Marks {
    is_sliceable: bool,
    is_whole: bool,
    has_mesh: bool,
    is_piece: bool,
    is_piece_part: bool,
}

impl Marks {
    fn new((sliceable, has_mesh, is_piece, is_piece_part): (Option<&Sliceable>, bool, bool, bool)) -> Self {
        let is_whole = !is_piece && sliceable.is_some_and(|sliceable| sliceable.whole);
        Self { is_sliceable: sliceable.is_some(), is_whole, has_mesh, is_piece, is_piece_part }
    }

    fn of(entity: EntityRef<'_>) -> Self {
        let (is_piece, is_piece_part) = (entity.contains::<Piece>(), entity.contains::<PiecePart>());
        Self::new((entity.get(), entity.contains::<Mesh3d>(), is_piece, is_piece_part))
    }
}

/// The entity whose [`Sliceable`] covers a mesh.
fn owner(mesh: Entity, parent: impl Fn(Entity) -> Option<Entity>, marks: impl Fn(Entity) -> Marks) -> Option<Entity> {
    let is_piece_part = marks(mesh).is_piece_part;
    std::iter::successors(Some(mesh), |entity| parent(*entity)).enumerate().find_map(|(depth, entity)| {
        let Marks { is_sliceable, is_whole, has_mesh, is_piece, .. } = marks(entity);
        // What sits on a mesh or a piece is not covered by it.
        let covers = depth == 0 || if is_piece { depth == 1 && is_piece_part } else { is_whole || !has_mesh };
        (is_sliceable || is_piece).then_some((is_sliceable && covers).then_some(entity))
    })?
}

pub fn owner_in(world: &World, mesh: Entity) -> Option<Entity> {
    owner(
        mesh,
        |entity| world.get(entity).map(ChildOf::parent),
        |entity| world.get_entity(entity).map(Marks::of).unwrap_or_default(),
    )
}

#[derive(SystemParam)]
pub struct Hierarchy<'w, 's> {
    parents: QueryAll<'w, 's, &'static ChildOf>,
    pub(super) children: QueryAll<'w, 's, &'static Children>,
    marks: QueryAll<'w, 's, (Option<&'static Sliceable>, Has<Mesh3d>, Has<Piece>, Has<PiecePart>)>,
    meshes: QueryAll<'w, 's, (&'static Mesh3d, Option<&'static SkinnedMesh>, Option<&'static Pickable>)>,
    places: QueryAll<'w, 's, (&'static Transform, &'static GlobalTransform, &'static Archetype)>,
    visibilities: QueryAll<'w, 's, &'static Visibility>,
    ranges: QueryAll<'w, 's, &'static VisibilityRange>,
    materials: QueryAll<'w, 's, &'static MeshMaterial3d<StandardMaterial>>,
    optional: Res<'w, OptionalTypes>,
}

impl Hierarchy<'_, '_> {
    pub fn exists(&self, entity: Entity) -> bool {
        self.marks.contains(entity)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    fn marks(&self, entity: Entity) -> Marks {
        self.marks.get(entity).map(Marks::new).unwrap_or_default()
    }

    pub fn is_whole(&self, root: Entity) -> bool {
        self.marks(root).is_whole
    }

    pub fn asset(&self, mesh: Entity) -> Option<AssetId<Mesh>> {
        Some(self.meshes.get(mesh).ok()?.0.id())
    }

    pub fn skin(&self, mesh: Entity) -> Option<&SkinnedMesh> {
        self.meshes.get(mesh).ok()?.1
    }

    pub fn is_ignored(&self, mesh: Entity) -> bool {
        self.meshes.get(mesh).is_ok_and(|(.., pickable)| pickable == Some(&Pickable::IGNORE))
    }

    pub fn local(&self, entity: Entity) -> Mat4 {
        self.places.get(entity).map_or(Mat4::IDENTITY, |(local, ..)| local.to_matrix())
    }

    pub fn in_world(&self, entity: Entity) -> Mat4 {
        self.places.get(entity).map_or(Mat4::IDENTITY, |(_, in_world, _)| in_world.to_matrix())
    }

    pub fn is_animated(&self, entity: Entity) -> bool {
        self.places.get(entity).is_ok_and(|(.., archetype)| self.optional.is_animated(archetype))
    }

    /// The material of a part's cut faces, unless they take its own.
    pub fn inside(&self, root: Entity, mesh: Entity) -> Option<Handle<StandardMaterial>> {
        let (sliceable, surface) = (self.marks.get(root).ok()?.0?, self.materials.get(mesh).ok().map(|used| used.id()));
        let listed = sliceable.insides.iter().find(|(outside, _)| Some(*outside) == surface);
        listed.map(|(_, inside)| inside).or(sliceable.cap_material.as_ref()).cloned()
    }

    /// The entity whose [`Sliceable`] has a mesh cut. Of levels of detail, only the nearest is cut.
    pub fn cutting_owner(&self, mesh: Entity) -> Option<Entity> {
        let root = owner(mesh, |entity| self.parent(entity), |entity| self.marks(entity))?;
        let is_left_out = self.is_whole(root) && (self.is_ignored(mesh) || self.is_hidden_within(root, mesh));
        (!is_left_out && !self.has_nearer_level(root, mesh)).then_some(root)
    }

    /// Whether a mesh would be hidden though its root were visible.
    fn is_hidden_within(&self, root: Entity, mesh: Entity) -> bool {
        let line = std::iter::successors(Some(mesh), |entity| self.parent(*entity)).take_while(|node| *node != root);
        let mut settings = line.filter_map(|node| self.visibilities.get(node).ok());
        settings.find(|setting| **setting != Visibility::Inherited) == Some(&Visibility::Hidden)
    }

    fn has_nearer_level(&self, root: Entity, mesh: Entity) -> bool {
        let start = |entity| self.ranges.get(entity).ok().map(|range| range.start_margin.start);
        let is_beaten =
            |distance: f32| self.children.iter_descendants(root).filter_map(start).any(|other| other < distance);
        start(mesh).is_some_and(|distance| distance > 0.0 && is_beaten(distance))
    }
}
