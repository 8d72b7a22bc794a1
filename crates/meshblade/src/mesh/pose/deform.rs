//! Linear blend skinning of one record, forward and in reverse.

use super::{Pose, Rows};
use crate::attribute::Attribute;
use crate::collections::Id;
use crate::ids::VertexId;
use crate::math::Transform;
use crate::math::vector::{Vec3, add, dot, largest, scale, sub, to_f32, to_f64};
use crate::mesh::{Layout, triple};

impl Pose {
    pub(super) fn skins(&self, layout: &Layout) -> bool {
        layout.influences > 0 && !self.joints.is_empty()
    }

    pub(super) fn morph_weight(&self, target: usize) -> f64 {
        self.morphs.get(target).map_or(0.0, |weight| f64::from(*weight))
    }

    #[inline]
    fn blend(&self, layout: &Layout, record: &[f32]) -> Rows {
        let (mut rows, mut sum) = ([[0.0; 4]; 3], 0.0);
        for (joint, weight) in layout.influences(record) {
            let weight = f64::from(weight);
            sum += weight;
            let matrix = self.joints[joint].as_flattened();
            rows.as_flattened_mut().iter_mut().zip(matrix).for_each(|(blended, entry)| *blended += weight * entry);
        }
        // Stored weights sum to 1 only within f32 rounding, which a distant joint would magnify.
        let share = 1.0 / sum;
        rows.as_flattened_mut().iter_mut().for_each(|blended| *blended *= share);
        rows
    }

    /// The blended joint matrix of a record, unless there is no skin or the blend flattens space.
    pub(crate) fn matrix(&self, layout: &Layout, record: &[f32]) -> Option<Transform> {
        let rows = self.skins(layout).then(|| self.blend(layout, record))?;
        let size = rows.iter().map(|row| largest([row[0], row[1], row[2]])).fold(0.0, f64::max);
        Transform::from_rows(rows).ok().filter(|matrix| matrix.determinant().abs() > 1e-6 * size * size * size)
    }

    /// The matrix of a record's heaviest joint. Unlike a blend, it does not shrink as joints turn against each other.
    pub(crate) fn strongest_matrix(&self, layout: &Layout, record: &[f32]) -> Option<Transform> {
        let influences = self.skins(layout).then(|| layout.influences(record))?;
        let (joint, _) = influences.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Transform::from_rows(self.joints[joint]).ok()
    }

    #[inline]
    fn morph_shift(&self, layout: &Layout, record: &[f32]) -> Vec3 {
        if self.morphs.is_empty() {
            return [0.0; 3];
        }
        let shift = |(target, offset)| scale(to_f64(triple(record, offset)), self.morph_weight(target));
        layout.morphs().map(shift).fold([0.0; 3], add)
    }

    /// Where a vertex is drawn.
    #[inline]
    pub(crate) fn position(&self, layout: &Layout, vertex: VertexId, record: &[f32]) -> [f32; 3] {
        if let Some(positions) = &self.positions {
            return positions[vertex.index()];
        }
        let point = add(to_f64(triple(record, 0)), self.morph_shift(layout, record));
        if !self.skins(layout) {
            return to_f32(point);
        }
        to_f32(self.blend(layout, record).map(|row| dot([row[0], row[1], row[2]], point) + row[3]))
    }

    /// The rest position that this pose takes to `target`, given the record's weights and morph deltas.
    pub(crate) fn rest_position(&self, layout: &Layout, record: &[f32], target: Vec3) -> Option<[f32; 3]> {
        let morphed = if self.skins(layout) { self.matrix(layout, record)?.local_point(target) } else { target };
        Some(to_f32(sub(morphed, self.morph_shift(layout, record)))).filter(|rest| largest(to_f64(*rest)) <= 1e15)
    }

    /// A record's normal or tangent at `offset`, morphed and skinned. It is not scaled to unit length.
    pub(crate) fn direction(&self, layout: &Layout, record: &[f32], attribute: Attribute, offset: usize) -> Vec3 {
        let mut direction = to_f64(triple(record, offset));
        let morphed = if self.morphs.is_empty() { &[] } else { &layout.channels[..] };
        for channel in morphed {
            if let (Attribute::Normal, Attribute::MorphNormal(target))
            | (Attribute::Tangent, Attribute::MorphTangent(target)) = (attribute, channel.attribute)
            {
                direction =
                    add(direction, scale(to_f64(triple(record, channel.offset)), self.morph_weight(target.into())));
            }
        }
        match self.matrix(layout, record) {
            Some(matrix) if attribute == Attribute::Normal => matrix.normal(direction),
            Some(matrix) => matrix.vector(direction),
            None => direction,
        }
    }
}
