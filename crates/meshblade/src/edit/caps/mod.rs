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
use super::{Edit, NewTriangle, NewVertices};
use crate::collections::Id;
use crate::ids::CutPointId;
use crate::math::vector::Vec3;
use crate::math::{BySide, Side, Transform};
use crate::mesh::{Face, Mesh, MeshData, Triangle};

/// A flat face of a tool.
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

/// The cap of one region. Its ranges are in the lists of [`Caps`].
#[derive(Clone, Debug)]
pub(crate) struct CapPatch {
    pub sides: BySide<bool>,
    /// The points round it in order, which are on its shell.
    pub outline: Range<usize>,
    pub points: Range<usize>,
    pub triangles: Range<usize>,
    pub face: ToolFace,
    /// It closes a shell that is inside out, and so faces into its piece.
    pub is_inside_out: bool,
}

#[derive(Default)]
pub(crate) struct Caps {
    pub list: Vec<CapPatch>,
    pub points: Vec<CutPointId>,
    pub triangles: Vec<CapTriangle>,
}

impl Caps {
    pub fn clear(&mut self) {
        self.list.clear();
        self.points.clear();
        self.triangles.clear();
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
        for patch in &caps.list {
            let material = Material::choose(mesh, vertices, &caps.points[patch.outline.clone()], cap);
            let (mut points, mut triangles) =
                (&caps.points[patch.points.clone()], &caps.triangles[patch.triangles.clone()]);
            let mut depths = &[][..];
            if let CapUv::Depth(unit) = cap.uv {
                let mapped =
                    self.depth_mapper.map_depth(mesh, vertices, patch, (points, triangles), (uncut, to_world, unit));
                (points, triangles, depths) = (&mapped.points, &mapped.triangles, &mapped.depths);
            }
            let paint = Paint::new(mesh, vertices, points, &patch.face, cap, material.surface);
            for side in Side::BOTH.into_iter().filter(|side| patch.sides[*side]) {
                let (mut attributes, first) = (CapAttributes::new(&paint, patch, side), vertices.vertex_end());
                for (place, &point) in points.iter().enumerate() {
                    let (vertex, position) = (vertices.add(mesh, point, side), vertices.points[point].position);
                    attributes.write(mesh, position, depths.get(place).copied(), vertices.record_mut(vertex));
                }
                out[side].extend(triangles.iter().map(|&CapTriangle { corners: [a, b, c], is_hidden, is_bent }| {
                    let mut face = if is_hidden { material.face.hidden() } else { material.face };
                    face.is_bent = is_bent;
                    let corners = if side == Side::Back { [a, b, c] } else { [a, c, b] };
                    NewTriangle { vertices: corners.map(|place| first.plus(place)), face, is_flush: true }
                }));
            }
        }
    }
}
