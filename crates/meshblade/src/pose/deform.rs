//! Linear blend skinning of one record, forward and in reverse.

use super::{Pose, Rows};
use crate::geometry::Transform;
use crate::geometry::vector::{V3, add, dot, largest, narrow, scale, sub, wide};
use crate::mesh::{Attribute, Layout, triple};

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
            rows.as_flattened_mut().iter_mut().zip(matrix).for_each(|(blended, own)| *blended += weight * own);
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

    #[inline]
    fn morph_shift(&self, layout: &Layout, record: &[f32]) -> V3 {
        if self.morphs.is_empty() {
            return [0.0; 3];
        }
        let shift = |(target, offset)| scale(wide(triple(record, offset)), self.morph_weight(target));
        layout.morphs().map(shift).fold([0.0; 3], add)
    }

    /// Where a vertex is drawn.
    #[inline]
    pub(crate) fn position(&self, layout: &Layout, vertex: u32, record: &[f32]) -> [f32; 3] {
        if let Some(positions) = &self.positions {
            return positions[vertex as usize];
        }
        let point = add(wide(triple(record, 0)), self.morph_shift(layout, record));
        if !self.skins(layout) {
            return narrow(point);
        }
        narrow(self.blend(layout, record).map(|row| dot([row[0], row[1], row[2]], point) + row[3]))
    }

    /// The rest position that this pose takes to `target`, given the record's weights and morph deltas.
    pub(crate) fn rest_position(&self, layout: &Layout, record: &[f32], target: V3) -> Option<[f32; 3]> {
        let morphed = if self.skins(layout) { self.matrix(layout, record)?.local_point(target) } else { target };
        Some(narrow(sub(morphed, self.morph_shift(layout, record)))).filter(|rest| largest(wide(*rest)) <= 1e15)
    }

    /// A record's normal or tangent at `offset`, morphed and skinned. It is not scaled to unit length.
    pub(crate) fn direction(&self, layout: &Layout, record: &[f32], attribute: Attribute, offset: usize) -> V3 {
        let mut direction = wide(triple(record, offset));
        for channel in layout.channels.iter().filter(|_| !self.morphs.is_empty()) {
            if let (Attribute::Normal, Attribute::MorphNormal(target))
            | (Attribute::Tangent, Attribute::MorphTangent(target)) = (attribute, channel.attribute)
            {
                direction =
                    add(direction, scale(wide(triple(record, channel.offset)), self.morph_weight(target.into())));
            }
        }
        match self.matrix(layout, record) {
            Some(matrix) if attribute == Attribute::Normal => matrix.normal(direction),
            Some(matrix) => matrix.vector(direction),
            None => direction,
        }
    }
}
