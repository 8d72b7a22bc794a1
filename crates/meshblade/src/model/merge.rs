//! Makes one mesh of a model's parts.
//!
//! In: the parts. Out: their triangles in the model's space, with every attribute that any of them has.
//!
//! Parts keep their own points, so closed ones that touch stay separate shells, each with its own cap. Only open edges
//! are welded, which lets an outline close across parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builder::Part;
use super::records::{in_model, is_skin, shared_offsets, transform_record, turn_round_if_mirrored};
use crate::attribute::Attribute;
use crate::collections::{Id, sort_rarely};
use crate::error::{Error, Result, require};
use crate::ids::{PointId, VertexId};
use crate::math::vector::{add, area_vector, to_f32, to_f64, unit};
use crate::mesh::{
    Face, Faces, LARGEST_COORDINATE, Layout, MOST_ELEMENTS, MOST_SUBMESHES, MeshArrays, ModelLayout, PartLayout,
    Topology, ask_to_build, mend_borders, store_influences, triple,
};

/// Every vertex has every part's morph targets, so many parts with many targets would take quadratic memory.
const MOST_FLOATS: usize = 1 << 29;

pub(super) fn merge(parts: &[Part], joint_parents: Vec<Option<usize>>) -> Result<MeshArrays> {
    let model = Arc::new(ModelLayout { parts: lay_out_parts(parts, joint_parents.len())?, joint_parents });
    let layout = merged_layout(parts, model.clone());
    let vertex_count: usize = parts.iter().map(|part| part.mesh.data.vertex_end().index()).sum();
    if vertex_count.saturating_mul(layout.stride) > MOST_FLOATS {
        return Err(Error::TooMany { what: "numbers in a model's vertices", limit: MOST_FLOATS });
    }
    ask_to_build(2 * vertex_count, model.parts.last().map_or(0, |last| last.triangles.end), layout.stride)?;
    let (submesh_count, records) = (layout.source_submeshes, Vec::with_capacity(vertex_count * layout.stride));
    let mut merged =
        MeshArrays { layout, records, topology: Vec::new(), corners: Vec::new(), faces: Vec::new(), submesh_count };
    for (part, place) in parts.iter().zip(&model.parts) {
        let (first_vertex, first_triangle) = (VertexId::new(merged.topology.len()), merged.corners.len());
        add_vertices(&mut merged, part, place);
        add_triangles(&mut merged, part, place, first_vertex);
        if part.mesh.data.layout.normal.is_none() {
            make_up_normals(&mut merged, first_triangle);
        }
    }
    let is_in_range =
        |record: &[f32]| record[..merged.layout.point_width].iter().all(|x| x.abs() <= LARGEST_COORDINATE);
    require(
        merged.records.chunks_exact(merged.layout.stride).all(is_in_range),
        "model",
        "a placement moves a part beyond 1e15",
    )?;
    mend_borders(&mut merged.records, &mut merged.topology, &merged.corners, &merged.layout);
    Ok(merged)
}

/// `fixed_joint` is the one after the skeleton's.
fn lay_out_parts(parts: &[Part], fixed_joint: usize) -> Result<Vec<PartLayout>> {
    let (mut triangles, mut submeshes, mut morphs) = (0..0, 0..0, 0..0);
    let mut laid_out = Vec::with_capacity(parts.len());
    for Part { mesh, placement, joints, is_skinned } in parts {
        let attributes: Vec<_> =
            mesh.attributes().filter(|(attribute, _)| *is_skinned || !is_skin(*attribute)).collect();
        let targets = attributes.iter().filter_map(|(attribute, _)| Some(usize::from(attribute.morph_target()?) + 1));
        triangles = triangles.end..triangles.end + mesh.triangle_count();
        submeshes = submeshes.end..submeshes.end + mesh.submesh_count();
        morphs = morphs.end..morphs.end + targets.max().unwrap_or(0);
        laid_out.push(PartLayout {
            triangles: triangles.clone(),
            submeshes: submeshes.clone(),
            morphs: morphs.clone(),
            attributes,
            placement: *placement,
            joints: if joints.is_empty() { vec![fixed_joint] } else { joints.clone() },
        });
    }
    let inside_count: usize = parts.iter().map(|part| part.mesh.data.layout.inside_count).sum();
    let counts = [
        ("triangles", triangles.end, MOST_ELEMENTS),
        ("submeshes and insides", submeshes.end + inside_count, MOST_SUBMESHES - 1),
        ("morph targets", morphs.end, u16::MAX.into()),
    ];
    match counts.into_iter().find(|(_, count, limit)| count > limit) {
        Some((what, _, limit)) => Err(Error::TooMany { what, limit }),
        None => Ok(laid_out),
    }
}

fn merged_layout(parts: &[Part], model: Arc<ModelLayout>) -> Layout {
    let mut widths = BTreeMap::new();
    if parts.iter().any(|part| !part.joints.is_empty()) {
        widths.extend([(Attribute::Joints, 1), (Attribute::Weights, 1)]);
    }
    for part in &model.parts {
        for &(attribute, width) in &part.attributes {
            let widest = widths.entry(in_model(attribute, part.morphs.start)).or_default();
            *widest = width.max(*widest);
        }
    }
    let mut layout = Layout::new(widths.into_iter());
    layout.source_submeshes = model.parts.last().map_or(0, |last| last.submeshes.end);
    if layout.influences > 0 {
        layout.joint_count = model.parts.iter().flat_map(|part| &part.joints).max().map_or(0, |last| last + 1);
    }
    for (part, place) in parts.iter().zip(&model.parts).filter(|(part, _)| !part.mesh.data.layout.faces.is_empty()) {
        layout.faces.resize(place.submeshes.start, Faces::Both);
        layout.faces.extend(part.mesh.data.layout.faces.iter().take(place.submeshes.len()));
    }
    for (part, place) in parts.iter().zip(&model.parts).filter(|(part, _)| part.mesh.data.layout.inside_count > 0) {
        let given = &part.mesh.data.layout;
        let shift = (layout.source_submeshes + layout.inside_count - given.source_submeshes) as u16;
        layout.inside_of.resize(place.submeshes.start, None);
        layout.inside_of.extend(given.inside_of.iter().map(|inside| inside.map(|inside| inside + shift)));
        layout.inside_count += given.inside_count;
    }
    Layout { model: Some(model), ..layout }
}

fn add_vertices(merged: &mut MeshArrays, part: &Part, place: &PartLayout) {
    let (data, layout) = (&part.mesh.data, &merged.layout);
    let (offsets, first_point) =
        (shared_offsets(&data.layout, layout, place.morphs.start), merged.topology.len() as u32);
    // What a part lacks is 0, but for colours, which multiply.
    let mut blank = vec![0.0; layout.stride];
    for channel in layout.channels.iter().filter(|channel| matches!(channel.attribute, Attribute::Color(_))) {
        blank[channel.range()].fill(1.0);
    }
    let (mut influences, mut first_at_point) = (Vec::new(), vec![None; data.point_end().index()]);
    for vertex in (0..data.vertex_end().raw()).map(VertexId) {
        let (from, start) = (data.record(vertex), merged.records.len());
        merged.records.extend(&blank);
        let record = &mut merged.records[start..];
        offsets.iter().for_each(|&(in_part, in_model)| record[in_model] = from[in_part]);
        transform_record(layout, record, &part.placement);
        if layout.influences > 0 {
            influences.clear();
            match part.is_skinned {
                true => influences.extend(
                    data.layout.influences(from).map(|(joint, weight)| (place.joints[joint] as u16, weight.into())),
                ),
                false => influences.push((place.joints[0] as u16, 1.0)),
            }
            store_influences(&mut influences, layout.influences, record);
        }
        // A point is named by its first vertex.
        let point =
            *first_at_point[data.topology(vertex).point.index()].get_or_insert(PointId(first_point + vertex.raw()));
        merged.topology.push(Topology { point, ..Topology::default() });
    }
}

fn add_triangles(merged: &mut MeshArrays, part: &Part, place: &PartLayout, first_vertex: VertexId) {
    let mut triangles: Vec<_> = part.mesh.data.triangles().collect();
    sort_rarely(&mut triangles, |a, b| a.face.tie_rank().cmp(&b.face.tie_rank()));
    for (triangle, number) in triangles.iter().zip(place.triangles.clone()) {
        merged.corners.push(triangle.vertices.map(|vertex| first_vertex.plus(vertex.raw())));
        merged.faces.push(Face::of_source(number, place.submeshes.start as u16 + triangle.face.submesh));
    }
    turn_round_if_mirrored(&mut merged.corners[place.triangles.clone()], &part.placement);
}

/// For a part with no normals in a model that has them: the mean of the faces at each vertex.
fn make_up_normals(MeshArrays { layout, records, corners, .. }: &mut MeshArrays, first_triangle: usize) {
    let Some(offset) = layout.normal else { return };
    let mut sums = BTreeMap::new();
    for corners in &corners[first_triangle..] {
        let area = area_vector(corners.map(|vertex| to_f64(triple(records, vertex.index() * layout.stride))));
        corners
            .iter()
            .for_each(|vertex| _ = sums.entry(*vertex).and_modify(|sum| *sum = add(*sum, area)).or_insert(area));
    }
    for (vertex, sum) in sums {
        records[vertex.index() * layout.stride + offset..][..3].copy_from_slice(&to_f32(unit(sum).unwrap_or_default()));
    }
}
