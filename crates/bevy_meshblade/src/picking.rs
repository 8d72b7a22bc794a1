//! Rays against what is drawn, and the backend for `bevy_picking`.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::picking::backend::{HitData, PointerHits, ray::RayMap};
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use meshblade::SceneHit;

use crate::convert::narrow;
use crate::index::{Index, PICKED};
use crate::masks::Masks;

/// Where a ray met a mesh, in the world. A pointer event's hit has one too: `hit.extra_as::<MeshHit>()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// The entity with the [`Mesh3d`].
    pub entity: Entity,
    /// From the ray's origin.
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

/// Casts rays at the visible meshes as they were last drawn: posed, without culled faces, and through cut-outs.
#[derive(SystemParam)]
pub struct MeshPicker<'w, 's> {
    index: Res<'w, Index>,
    masks: Res<'w, Masks>,
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    parts: Query<'w, 's, (&'static InheritedVisibility, Option<&'static MeshMaterial3d<StandardMaterial>>)>,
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

    fn drawn(&self, query: &meshblade::Query, hit: &SceneHit<'_>) -> Option<MeshHit> {
        let entity = self.index.solid_of(hit.object)?.part_for(hit.submesh())?;
        let (visibility, material) = self.parts.get(entity).ok()?;
        let cull = material
            .and_then(|handle| self.materials.as_ref()?.get(handle))
            .map_or(Some(Face::Back), |material| material.cull_mode);
        let (triangle, direction) = (hit.triangle(), narrow(query.ray().direction()));
        let [a, b, c] = hit.corners();
        let area = (DVec3::from(b) - DVec3::from(a)).cross(DVec3::from(c) - DVec3::from(a));
        // A cap under a mirror is drawn with its winding reversed.
        let is_reversed =
            triangle.is_none() && self.index.scene.get(hit.object).ok()?.mesh_to_world().determinant() < 0.0;
        let face = if (area.dot(direction.as_dvec3()) < 0.0) != is_reversed { Face::Front } else { Face::Back };
        let is_solid =
            || material.and_then(|handle| self.masks.0.get(&handle.id())).is_none_or(|mask| mask.is_solid(hit));
        (visibility.get() && cull != Some(face) && is_solid()).then(|| MeshHit {
            entity,
            distance: hit.t() as f32 * direction.length(),
            point: narrow(if query.thickness() == [0.0; 2] { query.ray().at(hit.t()) } else { hit.point() }),
            normal: narrow(hit.normal()),
            uv: hit.uv(0).unwrap_or_default().into(),
            triangle,
        })
    }
}

pub fn send_hits(
    rays: Res<RayMap>,
    picker: MeshPicker,
    cameras: Query<&Camera>,
    layers: Query<&RenderLayers>,
    pickables: Query<&Pickable>,
    mut out: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok(camera) = cameras.get(id.camera) else { continue };
        let (seen, mut hits) = (layers.get(id.camera).unwrap_or_default(), Vec::new());
        let blocker = picker.pick_where(*ray, |hit| {
            let pickable = pickables.get(hit.entity).cloned().unwrap_or_default();
            let is_seen = seen.intersects(layers.get(hit.entity).unwrap_or_default());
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
