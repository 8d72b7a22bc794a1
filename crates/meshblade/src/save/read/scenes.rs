//! Scenes and structures.

use super::{Shared, are_within, each, named, transform};
use crate::collections::Id;
use crate::error::Result;
use crate::math::Plane;
use crate::memory::{ask_for, bytes};
use crate::physics::{Mass, Structure};
use crate::save::schema::{self, codes};
use crate::save::{check, fault};
use crate::scene::{Frustum, Limits, Object, ObjectId, PieceState, Scene};
use crate::tools::Bond;

pub(super) fn read(stored: schema::Scene, shared: &Shared) -> Result<Scene> {
    ask_for(bytes(stored.objects.len() + stored.vacancies.len(), 4 * size_of::<Object>()))?;
    check(stored.births < u64::MAX / 2, "a scene has had too many objects")?;
    let object = |object: schema::Object| {
        check(are_within(&object.pivot, 1e19) && object.birth <= stored.births, "an object is out of range")?;
        let restored = Object {
            mesh: shared.mesh(&object.mesh)?,
            to_world: transform(&object.to_world)?,
            pivot: object.pivot,
            birth: object.birth,
            piece: object.piece_volume.map(|volume| PieceState { place: 0, volume, is_stump: object.is_stump }),
            layers: object.layers,
            visible: object.visible,
            importance: object.importance,
            tag: object.tag,
        };
        Ok((ObjectId::from_bits(object.id), restored))
    };
    let vacancies: Vec<_> = stored.vacancies.iter().map(|bits| ObjectId::from_bits(*bits)).collect();
    let scene = Scene::with_slots(each(stored.objects, object)?, &vacancies, stored.births);
    let mut scene = scene.ok_or(fault("a scene's ids or places are wrong"))?;
    *scene.limits_mut() = limits(&stored.limits);
    Ok(scene)
}

fn limits(stored: &schema::Limits) -> Limits {
    let narrow = |limit: Option<u64>| limit.map(|limit| limit.try_into().unwrap_or(usize::MAX));
    let plane = |[x, y, z, offset]: [f64; 4]| Plane::from_unit_normal([x, y, z], offset);
    Limits {
        max_times_cut: stored.max_times_cut,
        max_vertices: narrow(stored.max_vertices),
        min_volume: stored.min_volume,
        visible_from: stored.visible_from.map(|planes| Frustum { planes: planes.map(|numbers| numbers.map(plane)) }),
        max_pieces: narrow(stored.max_pieces),
        max_triangles: narrow(stored.max_triangles),
    }
}

pub(super) fn read_structure(stored: schema::Structure) -> Result<Structure> {
    let shards = each(stored.shards, |schema::Shard { volume, center, spread, is_estimate, state }| {
        Ok((Mass { volume, center, spread, is_estimate }, *named(&codes::STATES, state.into())?))
    })?;
    let bonds = each(stored.bonds, |schema::Bond { shards: ends, area, centroid, normal, damage }| {
        check(ends.iter().all(|shard| shard.index() < shards.len()), "a bond names a shard that does not exist")?;
        Ok((Bond { pieces: ends.map(Id::index), area, centroid, normal }, damage))
    })?;
    Ok(Structure { shards, bonds })
}
