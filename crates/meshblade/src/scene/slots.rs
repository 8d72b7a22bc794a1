//! A scene whose arena is just as another's was, so that it gives the same ids from then on.

use super::{Object, ObjectId, Scene, world_box};
use crate::math::Transform;
use crate::mesh::{Indices, Mesh};

impl Scene {
    /// `None` unless the objects and the vacancies have each slot once, and every object is in range.
    pub(crate) fn with_slots(objects: Vec<(ObjectId, Object)>, vacancies: &[ObjectId], births: u64) -> Option<Self> {
        let stand_in = Object::new(Mesh::builder(&[[0.0; 3]; 3], Indices::None).build().ok()?, Transform::IDENTITY);
        let mut slots: Vec<_> = std::iter::repeat_n(None, objects.len() + vacancies.len()).collect();
        for (id, object) in objects.into_iter().chain(vacancies.iter().map(|id| (*id, stand_in.clone()))) {
            *slots.get_mut(id.index as usize)? = Some((id.key()?, object));
        }
        let mut scene = Self { births, ..Self::default() };
        for slot in slots {
            let (key, object) = slot?;
            let bounds = world_box(&object.mesh, &object.to_world).ok()?;
            object.mesh.data.blocks[0].moments();
            scene.objects.insert_at(key, object);
            scene.enlist(key, bounds);
        }
        // The arena fills slots in the reverse of the order in which they were emptied.
        vacancies.iter().try_for_each(|id| scene.remove(*id).ok().map(drop))?;
        Some(scene)
    }
}
