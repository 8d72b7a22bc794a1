//! Takes a model, or a piece of one, apart again.
//!
//! In: a model. Out: for each part, what the model has of it, in the part's own space and with its own attributes.

use super::Model;
use super::records::{in_model, shared_offsets, transform_record, turn_round_if_mirrored};
use crate::attribute::Attribute;
use crate::collections::Numbering;
use crate::ids::{PointId, VertexId};
use crate::math::vector::to_f64;
use crate::mesh::{Face, Layout, Mesh, MeshArrays, PartLayout, Topology, Triangle, store_influences};

impl Model {
    /// For each part, what this model draws of it, caps included; `None` where it has nothing. Each is a plain mesh at
    /// rest, as the part was given: in its own space, with its own attributes, joints, morph targets and submeshes. Its
    /// cap submesh and its insides follow those. A baked model gives rigid parts.
    ///
    /// This builds new trees, so it is for files and tools. To draw a piece, export the piece itself.
    pub fn part_meshes(&self) -> Vec<Option<Mesh>> {
        let (layout, mut by_part) = (&*self.data.layout, vec![Vec::new(); self.part_count()]);
        for triangle in self.data.triangles().filter(|triangle| !triangle.face.is_hidden()) {
            by_part[triangle.face.part(layout)].push(triangle);
        }
        let mut numberings = Default::default();
        let parts = layout.parts().iter().zip(by_part);
        parts
            .map(|(part, triangles)| (!triangles.is_empty()).then(|| extract(self, part, &triangles, &mut numberings)))
            .collect()
    }
}

fn extract(
    model: &Mesh,
    part: &PartLayout,
    triangles: &[Triangle],
    (vertices, points): &mut (Numbering<VertexId>, Numbering<PointId>),
) -> Mesh {
    let (data, layout) = (&*model.data, layout_of(part, &model.data.layout));
    let mut corners: Vec<_> = triangles.iter().map(|triangle| triangle.vertices).collect();
    vertices.reset(data.vertex_end());
    vertices.renumber(corners.as_flattened_mut());
    turn_round_if_mirrored(&mut corners, &part.placement);
    points.reset(data.point_end());

    let (offsets, to_part) = (shared_offsets(&layout, &data.layout, part.morphs.start), part.placement.inverse());
    let (mut records, mut topology, mut whole) =
        (vec![0.0; vertices.keys().len() * layout.stride], Vec::new(), Vec::new());
    for (&vertex, record) in vertices.keys().iter().zip(records.chunks_exact_mut(layout.stride)) {
        data.record(vertex).clone_into(&mut whole);
        bind_to_part(model, part, vertex, &mut whole);
        offsets.iter().for_each(|&(in_part, offset)| record[in_part] = whole[offset]);
        transform_record(&layout, record, &to_part);
        if layout.influences > 0 {
            let in_part = |(joint, weight): (usize, f32)| {
                Some((part.joints.iter().position(|other| *other == joint)? as u16, weight.into()))
            };
            store_influences(
                &mut data.layout.influences(&whole).filter_map(in_part).collect::<Vec<_>>(),
                layout.influences,
                record,
            );
        }
        topology.push(Topology { point: points.number(data.topology(vertex).point), ..Topology::default() });
    }
    let insides = insides_of(part, &data.layout);
    let faces = triangles.iter().map(|triangle| face_in_part(triangle.face, part, &insides)).collect();
    let submesh_count = layout.source_submeshes + if model.times_cut() > 0 { 1 + layout.inside_count } else { 0 };
    MeshArrays { layout, records, topology, corners, faces, submesh_count }.into_mesh(None, 1)
}

/// The part's own attributes, less those that baking has taken from the model.
fn layout_of(part: &PartLayout, model: &Layout) -> Layout {
    let is_kept =
        |(attribute, _): &(Attribute, usize)| model.channel(in_model(*attribute, part.morphs.start)).is_some();
    let layout = Layout::new(part.attributes.iter().copied().filter(is_kept));
    let insides = insides_of(part, model);
    let in_part =
        |inside: u16| insides.binary_search(&inside).ok().map(|place| (part.submeshes.len() + 1 + place) as u16);
    let inside = |submesh: usize| in_part(model.inside_of.get(submesh).copied()??);
    Layout {
        joint_count: if layout.influences > 0 { part.joints.len() } else { 0 },
        source_submeshes: part.submeshes.len(),
        faces: model.faces.iter().skip(part.submeshes.start).take(part.submeshes.len()).copied().collect(),
        inside_of: part.submeshes.clone().map(inside).collect(),
        inside_count: insides.len(),
        ..layout
    }
}

/// The model's submeshes that are the insides of a part's, in order.
fn insides_of(part: &PartLayout, model: &Layout) -> Vec<u16> {
    let mut insides: Vec<_> = part.submeshes.clone().filter_map(|submesh| *model.inside_of.get(submesh)?).collect();
    insides.sort_unstable();
    insides
}

fn face_in_part(face: Face, part: &PartLayout, insides: &[u16]) -> Face {
    let submesh = match usize::from(face.submesh) {
        surface if part.submeshes.contains(&surface) => surface - part.submeshes.start,
        _ => part.submeshes.len() + insides.binary_search(&face.submesh).map_or(0, |place| place + 1),
    };
    let mut in_part = match face.source_triangle() {
        Some(triangle) => Face::of_source(triangle - part.triangles.start, submesh as u16),
        None => Face::of_cap(submesh as u16, 0),
    };
    (in_part.is_made_by_cut, in_part.is_bent) = (face.is_made_by_cut, face.is_bent);
    in_part
}

/// A cap that closes across parts has vertices that another part's joints or morph targets move. Such a vertex loses
/// those, and gets the rest position that leaves it where it is in the model's pose.
fn bind_to_part(model: &Mesh, part: &PartLayout, vertex: VertexId, record: &mut [f32]) {
    let layout = &*model.data.layout;
    let is_foreign =
        |(target, offset): &(usize, usize)| !part.morphs.contains(target) && record[*offset..][..3] != [0.0; 3];
    let foreign_morphs: Vec<_> = layout.morphs().filter(is_foreign).collect();
    let is_of_part = |(joint, _): &(usize, f32)| part.joints.contains(joint);
    if foreign_morphs.is_empty() && layout.influences(record).all(|influence| is_of_part(&influence)) {
        return;
    }
    foreign_morphs.iter().for_each(|(_, offset)| record[*offset..][..3].fill(0.0));
    if layout.influences > 0 {
        let mut kept: Vec<_> =
            layout.influences(record).filter(is_of_part).map(|(joint, weight)| (joint as u16, weight.into())).collect();
        kept.push((part.joints[0] as u16, 0.0));
        store_influences(&mut kept, layout.influences, record);
    }
    if let Some(pose) = model.pose()
        && let Some(rest) =
            pose.rest_position(layout, record, to_f64(pose.position(layout, vertex, model.data.record(vertex))))
    {
        record[..3].copy_from_slice(&rest);
    }
}
