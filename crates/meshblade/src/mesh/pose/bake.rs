//! A posed mesh made rigid.

use crate::attribute::Attribute;
use crate::collections::{Id, Numbering};
use crate::error::Result;
use crate::math::vector::{to_f32, unit};
use crate::mesh::{Mesh, MeshArrays, Topology, ask_to_build, weld};

impl Mesh {
    /// As [`baked`](Self::baked), but running out of memory is an error.
    pub fn try_baked(&self) -> Result<Mesh> {
        let data = &self.data;
        let vertices = data.vertex_end().index().min(3 * data.stored_count);
        // Its vectors grow as they are filled, and so may be twice as large.
        ask_to_build(2 * vertices + data.vertex_end().index() / 3, data.stored_count, data.layout.stride)?;
        Ok(self.baked())
    }

    /// A rigid mesh in the shape of this one's pose, with no skin and no morph targets. It builds a new tree.
    pub fn baked(&self) -> Mesh {
        let (data, old) = (&*self.data, &*self.data.layout);
        let rigid = |(attribute, _): &(Attribute, usize)| {
            use Attribute::{Color, Custom, Normal, Position, Tangent, Uv};
            matches!(attribute, Position | Normal | Tangent | Uv(_) | Color(_) | Custom(_))
        };
        let layout = old.with_attributes(self.attributes().filter(rigid));
        if self.posed.is_none() && layout.stride == old.stride {
            return self.clone();
        }

        let (mut vertices, mut points) = (Numbering::default(), Numbering::default());
        vertices.reset(data.vertex_end());
        points.reset(data.point_end());
        let (mut corners, faces): (Vec<_>, _) =
            data.triangles().map(|triangle| (triangle.vertices, triangle.face)).unzip();
        vertices.renumber(corners.as_flattened_mut());

        let pose = self.pose().cloned().unwrap_or_default();
        let (mut records, mut topology) = (Vec::new(), Vec::new());
        // The channels that stay are next to one another in a record.
        let kept = old.point_width..old.point_width + layout.stride - 3;
        for &vertex in vertices.keys() {
            let (record, ids, start) = (data.record(vertex), data.topology(vertex), records.len());
            records.extend(pose.position(old, vertex, record));
            records.extend(&record[kept.clone()]);
            for (attribute, offset) in [(Attribute::Normal, old.normal), (Attribute::Tangent, old.tangent)] {
                let Some(offset) = offset else { continue };
                let direction = unit(pose.direction(old, record, attribute, offset)).unwrap_or_default();
                records[start + 3 + offset - kept.start..][..3].copy_from_slice(&to_f32(direction));
            }
            topology.push(Topology { point: points.number(ids.point), ..ids });
        }
        // Replaced positions may part what was welded.
        let parent = (!pose.replaces_positions()).then_some(self);
        if parent.is_none() {
            topology = weld(&records, &layout);
        }
        MeshArrays { layout, records, topology, corners, faces, submesh_count: data.submesh_count }.into_mesh(parent, 1)
    }
}
