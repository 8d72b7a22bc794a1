//! Turns the caps that a tool has outlined into triangles with all attributes.
//!
//! In: each cap's points and triangles, with the face of the tool that made it. Out: for each side, new triangles on
//! vertices of their own, so that the cap's edge is sharp.
//!
//! An inside is a submesh that the user has set aside for the caps of certain shells. A cap gets its shell's inside, or
//! else the options' material. In a model it can instead get its shell's own material, with one texture coordinate and
//! colour from the `surface` round it.

mod depth;
mod options;
mod paint;
mod surface;

use std::ops::Range;

pub use options::{Cap, CapUv};

use self::depth::DepthMapper;
use self::paint::{CapAttributes, Paint};
use super::{Edit, NewTriangle, NewVertices, Role};
use crate::collections::Id;
use crate::ids::{CutPointId, VertexId};
use crate::math::vector::Vec3;
use crate::math::{Aabb, BySide, Side, Transform};
use crate::mesh::{Face, Mesh, MeshData, Triangle};

/// A flat face of a tool, or the plane that a curved part of it is seen against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolFace {
    /// A unit vector from the back to the front.
    pub normal: Vec3,
    /// Where a texture's u and v run: unit vectors whose cross product is the normal.
    pub axes: [Vec3; 2],
}

/// It runs as in the back piece. The front piece gets its reverse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CapTriangle {
    /// Places among its cap's points.
    pub corners: [u32; 3],
    /// Another cap is drawn there, or it only keeps the piece closed.
    pub is_hidden: bool,
    /// It is not in the tool's face.
    pub is_bent: bool,
}

/// What a patch has beside its face, if it is part of a cap that is not flat.
#[derive(Clone, Debug)]
pub(crate) struct Curvature {
    /// One for each of its points, from the back to the front.
    pub normals: Range<usize>,
    /// The box round the whole cap, which a fitted texture spans.
    pub extent: Aabb,
}

/// The cap of one region, or a part of a curved one. Its ranges are in the lists of [`Caps`].
#[derive(Clone, Debug)]
pub(crate) struct CapPatch {
    pub sides: BySide<bool>,
    /// The points round the whole cap in order, which are on its shell.
    pub outline: Range<usize>,
    pub points: Range<usize>,
    pub triangles: Range<usize>,
    pub face: ToolFace,
    /// It closes a shell that is inside out, and so faces into its piece.
    pub is_inside_out: bool,
    pub curvature: Option<Curvature>,
}

#[derive(Default)]
pub(crate) struct Caps {
    pub list: Vec<CapPatch>,
    pub points: Vec<CutPointId>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<CapTriangle>,
}

impl Caps {
    pub fn clear(&mut self) {
        self.list.clear();
        self.points.clear();
        self.normals.clear();
        self.triangles.clear();
    }

    fn shape_of(&self, patch: &CapPatch) -> PatchShape<'_> {
        PatchShape {
            points: &self.points[patch.points.clone()],
            normals: patch.curvature.as_ref().map_or(&[], |curvature| &self.normals[curvature.normals.clone()]),
            depths: &[],
            triangles: &self.triangles[patch.triangles.clone()],
        }
    }
}

/// What a cap is made of.
struct Material {
    face: Face,
    /// The triangle whose colour it takes.
    surface: Option<Triangle>,
}

impl Material {
    fn choose(mesh: &Mesh, vertices: &NewVertices, outline: &[CutPointId], cap: &Cap) -> Self {
        let layout = &*mesh.data.layout;
        let usual = cap.submesh.unwrap_or(layout.source_submeshes as u16);
        if layout.model.is_none() && layout.inside_count == 0 {
            return Self { face: Face::of_cap(usual, 0), surface: None };
        }
        let typical = surface::typical_triangle(mesh, vertices, outline);
        let (part, submesh) = (typical.face.part(layout), usize::from(typical.face.submesh));
        // An earlier cap may be in an inside already.
        let is_inside =
            (layout.source_submeshes + 1..=layout.source_submeshes + layout.inside_count).contains(&submesh);
        let inside =
            if is_inside { Some(typical.face.submesh) } else { layout.inside_of.get(submesh).copied().flatten() };
        let may_look_like_surface =
            layout.model.is_some() && cap.submesh.is_none() && !matches!(cap.uv, CapUv::Depth(_));
        let surface =
            Some(typical).filter(|_| may_look_like_surface && inside.is_none() && submesh < layout.source_submeshes);
        Self {
            face: Face::of_cap(inside.or(surface.map(|triangle| triangle.face.submesh)).unwrap_or(usual), part),
            surface,
        }
    }
}

#[derive(Default)]
pub(super) struct CapWriter {
    depth_mapper: DepthMapper,
}

impl CapWriter {
    /// `uncut` is the surface that depth is measured from.
    pub fn write_caps(&mut self, mesh: &Mesh, edit: &mut Edit, cap: &Cap, to_world: &Transform, uncut: &MeshData) {
        let Edit { caps, vertices, triangles: out, .. } = edit;
        self.depth_mapper.begin_cut();
        for patches in caps.list.chunk_by(|a, b| a.outline == b.outline) {
            let material = Material::choose(mesh, vertices, &caps.points[patches[0].outline.clone()], cap);
            for patch in patches {
                let mut shape = caps.shape_of(patch);
                if let CapUv::Depth(unit) = cap.uv {
                    shape = self.depth_mapper.map_depth(mesh, vertices, patch, shape, (uncut, to_world, unit));
                }
                let paint = Paint::new(mesh, vertices, shape.points, patch, cap, material.surface);
                for side in Side::BOTH.into_iter().filter(|side| patch.sides[*side]) {
                    let first = shape.add_vertices(mesh, CapAttributes::new(&paint, patch, side), side, vertices);
                    let role = if patch.curvature.is_some() { Role::CurvedCap } else { Role::Flush };
                    shape.add_triangles(first, material.face, role, side, &mut out[side]);
                }
            }
        }
    }
}

/// A patch's lists. Those of normals and depths are empty, or have one for each point.
#[derive(Clone, Copy)]
struct PatchShape<'a> {
    points: &'a [CutPointId],
    normals: &'a [Vec3],
    depths: &'a [f32],
    triangles: &'a [CapTriangle],
}

impl PatchShape<'_> {
    /// Returns the first.
    fn add_vertices(
        &self,
        mesh: &Mesh,
        mut attributes: CapAttributes<'_>,
        side: Side,
        vertices: &mut NewVertices,
    ) -> VertexId {
        let first = vertices.vertex_end();
        for (place, &point) in self.points.iter().enumerate() {
            let (vertex, position) = (vertices.add(mesh, point, side), vertices.points[point].position);
            if let Some(normal) = self.normals.get(place) {
                attributes.turn_to(*normal);
            }
            attributes.write(mesh, position, self.depths.get(place).copied(), vertices.record_mut(vertex));
        }
        first
    }

    fn add_triangles(&self, first: VertexId, face: Face, role: Role, side: Side, out: &mut Vec<NewTriangle>) {
        out.extend(self.triangles.iter().map(|&CapTriangle { corners: [a, b, c], is_hidden, is_bent }| {
            let mut face = if is_hidden { face.hidden() } else { face };
            face.is_bent = is_bent;
            let corners = if side == Side::Back { [a, b, c] } else { [a, c, b] };
            NewTriangle { vertices: corners.map(|place| first.plus(place)), face, role }
        }));
    }
}
