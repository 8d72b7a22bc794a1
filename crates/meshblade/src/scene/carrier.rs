//! Which piece a child goes with: a hat, a decal or an arrow that was attached to the object that was cut.
//!
//! It goes with the piece that it is inside, or else with the one whose surface is nearest. Boxes cannot tell, since
//! those of a slanted cut's pieces overlap. Nor can the cut's planes, since islands share a side, and the object may
//! have moved since they were given.

use super::{ObjectId, Scene};
use crate::math::vector::is_finite;

impl Scene {
    /// Of these objects, such as the pieces of one cut, the one that should carry what is attached at a point of the
    /// world: the one that the point is inside, or else the one whose surface is nearest. The first of equals wins.
    ///
    /// For a child that is drawn, give the middle of what it draws, since its origin may be anywhere. Objects that
    /// have left the scene are passed over. `None` if there is no other, or if the point is not finite.
    pub fn carrier(&self, objects: impl IntoIterator<Item = ObjectId>, point: [impl Into<f64>; 3]) -> Option<ObjectId> {
        let point = Some(point.map(Into::into)).filter(|point| is_finite(*point))?;
        let objects: Vec<_> = objects.into_iter().filter_map(|id| Some((id, self.get(id).ok()?))).collect();
        let around = objects.iter().find(|(_, object)| object.search().is_inside(point) == Ok(true));
        let distances = objects
            .iter()
            .filter_map(|(id, object)| Some((*id, object.search().nearest(point, f64::INFINITY).ok()??.t())));
        around.map(|(id, _)| *id).or_else(|| distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id))
    }
}
