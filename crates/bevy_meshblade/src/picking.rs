//! Rays against what is drawn, and the backend for `bevy_picking`.

use bevy::camera::visibility::{NoCpuCulling, RenderLayers, VisibilityRange, VisibleEntityRanges};
use bevy::ecs::archetype::Archetype;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::picking::backend::{HitData, PointerHits, ray::RayMap};
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use meshblade::SceneHit;

use crate::convert::narrow;
use crate::index::{Index, PICKED};
use crate::masks::Masks;
use crate::optional::OptionalTypes;

/// Where a ray met a mesh, in the world. A pointer event's hit has one too: `hit.extra_as::<MeshHit>()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// The entity with the [`Mesh3d`].
    pub entity: Entity,
    /// From the ray's origin, or from wherever another question started.
    pub distance: f32,
    /// The point on the surface.
    pub point: Vec3,
    /// The unit normal for shading, as posed.
    pub normal: Vec3,
    /// The first set of texture coordinates, or zero.
    pub uv: Vec2,
    /// The triangle of the uncut mesh, counted through all the primitives of its solid. `None` on a cut face.
    pub triangle: Option<usize>,
}

impl MeshHit {
    pub(crate) fn new(entity: Entity, hit: &SceneHit<'_>) -> Self {
        Self {
            entity,
            distance: hit.t() as f32,
            point: narrow(hit.point()),
            normal: narrow(hit.normal()),
            uv: hit.uv(0).unwrap_or_default().into(),
            triangle: hit.triangle(),
        }
    }
}

/// The meshes that are drawn.
#[derive(SystemParam)]
pub(crate) struct Shown<'w, 's> {
    visibilities: Query<'w, 's, &'static InheritedVisibility>,
    ranged: Query<'w, 's, (), (With<VisibilityRange>, Without<NoCpuCulling>)>,
    ranges: Option<Res<'w, VisibleEntityRanges>>,
    cameras: Query<'w, 's, Entity, With<Camera>>,
}

impl Shown<'_, '_> {
    fn is_in_range(&self, mesh: Entity, camera: Entity) -> bool {
        let is_listed = |ranges: &Res<VisibleEntityRanges>| ranges.entity_is_in_range_of_view(mesh, camera);
        !self.ranged.contains(mesh) || self.ranges.as_ref().is_none_or(is_listed)
    }

    /// A level of detail counts if it is in range of any camera, or if there is none.
    pub fn contains(&self, mesh: Entity) -> bool {
        self.visibilities.get(mesh).is_ok_and(|visibility| visibility.get())
            && (self.cameras.is_empty() || self.cameras.iter().any(|camera| self.is_in_range(mesh, camera)))
    }
}

/// Casts rays at the visible meshes as they were last drawn: posed, without culled faces, and through cut-outs.
#[derive(SystemParam)]
pub struct MeshPicker<'w, 's> {
    index: Res<'w, Index>,
    masks: Res<'w, Masks>,
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    optional: Res<'w, OptionalTypes>,
    shown: Shown<'w, 's>,
    parts: Query<'w, 's, (&'static Archetype, Option<&'static MeshMaterial3d<StandardMaterial>>)>,
}

fn query(ray: Ray3d) -> Option<meshblade::Query> {
    meshblade::Ray::new(ray.origin.to_array(), ray.direction.to_array()).ok().map(Into::into)
}

impl MeshPicker<'_, '_> {
    /// The nearest hit.
    pub fn pick(&self, ray: Ray3d) -> Option<MeshHit> {
        self.pick_where(ray, |_| true)
    }

    /// The nearest hit that `accept` allows. It may be asked about hits in any order, and more than once.
    pub fn pick_where(&self, ray: Ray3d, accept: impl FnMut(&MeshHit) -> bool) -> Option<MeshHit> {
        self.query(query(ray)?, accept)
    }

    /// As [`pick_where`](Self::pick_where), for a ray that is thick, or has an end.
    pub fn query(&self, query: meshblade::Query, mut accept: impl FnMut(&MeshHit) -> bool) -> Option<MeshHit> {
        let mut wanted = |hit: &SceneHit<'_>| self.drawn(&query, hit).filter(&mut accept);
        // The nearest hit is nearly always wanted, and is found sooner with no filter.
        let scene = &self.index.scene;
        wanted(&scene.pick(query.layers(PICKED))?)
            .or_else(|| self.drawn(&query, &scene.pick_where(query.layers(PICKED), |hit| wanted(hit).is_some())?))
    }

    /// Every hit, nearest first.
    pub fn pick_all(&self, ray: Ray3d) -> Vec<MeshHit> {
        let (Some(query), mut hits) = (query(ray), Vec::new()) else { return Vec::new() };
        self.index.scene.pick_all(query.layers(PICKED), &mut hits);
        hits.iter().filter_map(|hit| self.drawn(&query, hit)).collect()
    }

    /// The face of a triangle, as Bevy has it wound, that a ray meets.
    fn face(&self, hit: &SceneHit<'_>, direction: Vec3) -> Option<Face> {
        let [a, b, c] = hit.corners().map(DVec3::from);
        let is_mirrored = self.index.scene.get(hit.object).ok()?.mesh_to_world().determinant() < 0.0;
        let is_reversed = self.index.solid_of(hit.object)?.built.as_ref()?.1.is_reversed(hit.submesh(), is_mirrored);
        Some(if ((b - a).cross(c - a).dot(direction.as_dvec3()) < 0.0) != is_reversed {
            Face::Front
        } else {
            Face::Back
        })
    }

    fn drawn(&self, query: &meshblade::Query, hit: &SceneHit<'_>) -> Option<MeshHit> {
        let entity = self.index.solid_of(hit.object)?.part_for(hit.submesh())?;
        let (archetype, material) = self.parts.get(entity).ok()?;
        let cull = material
            .and_then(|handle| self.materials.as_ref()?.get(handle))
            .map_or(Some(Face::Back), |material| material.cull_mode);
        let direction = narrow(query.ray().direction());
        let is_culled = cull == self.face(hit, direction) && !self.optional.picks_backfaces(archetype);
        let mask = material.and_then(|handle| self.masks.by_material.get(&handle.id()));
        (self.shown.contains(entity) && !is_culled && mask.is_none_or(|mask| mask.is_solid(hit))).then(|| MeshHit {
            distance: hit.t() as f32 * direction.length(),
            point: narrow(if query.thickness() == [0.0; 2] { query.ray().at(hit.t()) } else { hit.point() }),
            ..MeshHit::new(entity, hit)
        })
    }
}

pub fn send_hits(
    rays: Res<RayMap>,
    picker: MeshPicker,
    cameras: Query<(&Camera, &Archetype)>,
    layers: Query<&RenderLayers>,
    pickables: Query<&Pickable>,
    mut out: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let may_pick = |(_, archetype): &(_, &Archetype)| picker.optional.may_pick_from(archetype);
        let Some((camera, _)) = cameras.get(id.camera).ok().filter(may_pick) else { continue };
        let (seen, mut hits) = (layers.get(id.camera).unwrap_or_default(), Vec::new());
        let blocker = picker.pick_where(*ray, |hit| {
            let pickable = pickables.get(hit.entity).cloned().unwrap_or_default();
            let is_seen = seen.intersects(layers.get(hit.entity).unwrap_or_default())
                && picker.shown.is_in_range(hit.entity, id.camera)
                && (!picker.optional.requires_markers || pickables.contains(hit.entity));
            hits.extend((is_seen && pickable.is_hoverable && !pickable.should_block_lower).then_some(*hit));
            is_seen && pickable.should_block_lower
        });
        hits.retain(|hit| blocker.is_none_or(|blocker| hit.distance <= blocker.distance));
        hits.extend(blocker);
        hits.sort_by(|a, b| a.entity.cmp(&b.entity).then(a.distance.total_cmp(&b.distance)));
        hits.dedup_by_key(|hit| hit.entity);
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let data =
            |hit: &MeshHit| HitData::new_with_extra(id.camera, hit.distance, Some(hit.point), Some(hit.normal), *hit);
        if !hits.is_empty() {
            out.write(PointerHits::new(
                id.pointer,
                hits.iter().map(|hit| (hit.entity, data(hit))).collect(),
                camera.order as f32,
            ));
        }
    }
}
