//! The checks on a user's arrays.

use std::borrow::Cow;

use super::build::is_closed;
use super::{Face, Faces, Layout, Mesh, MeshArrays, ask_to_build, store_influences, weld};
use crate::attribute::{Attribute, MOST_INFLUENCES};
use crate::error::{Error, Result, require};
use crate::ids::VertexId;

/// Ids are 31 bits, and cuts need room to add to them.
pub const MOST_ELEMENTS: usize = 1 << 29;
pub const MOST_SUBMESHES: usize = u16::MAX as usize;
/// Areas of boxes stay within f32.
pub const LARGEST_COORDINATE: f32 = 1e15;

/// Which vertices make each triangle. Slices, arrays and vectors of `u16`, `u32` and `[u32; 3]` convert to this.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Indices<'a> {
    /// Every three vertices in turn.
    None,
    /// Three for each triangle.
    U16(&'a [u16]),
    /// Three for each triangle.
    U32(&'a [u32]),
}

macro_rules! indices_from {
    ($element:ty, $convert:expr) => {
        impl<'a> From<&'a [$element]> for Indices<'a> {
            fn from(indices: &'a [$element]) -> Self {
                $convert(indices)
            }
        }

        impl<'a> From<&'a Vec<$element>> for Indices<'a> {
            fn from(indices: &'a Vec<$element>) -> Self {
                indices.as_slice().into()
            }
        }

        impl<'a, const N: usize> From<&'a [$element; N]> for Indices<'a> {
            fn from(indices: &'a [$element; N]) -> Self {
                indices.as_slice().into()
            }
        }
    };
}
indices_from!(u16, Indices::U16);
indices_from!(u32, Indices::U32);
indices_from!([u32; 3], |triangles: &'a [[u32; 3]]| Indices::U32(triangles.as_flattened()));

impl Indices<'_> {
    fn len(&self, vertices: usize) -> usize {
        match self {
            Self::None => vertices,
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    #[inline(always)]
    fn get(&self, at: usize) -> u32 {
        match self {
            Self::None => at as u32,
            Self::U16(indices) => indices[at].into(),
            Self::U32(indices) => indices[at],
        }
    }
}

/// Gathers a mesh's arrays. Each has one entry for each position, and giving one twice keeps the later.
#[derive(Clone, Debug)]
#[must_use]
pub struct MeshBuilder<'a> {
    vertex_count: usize,
    indices: Indices<'a>,
    arrays: Vec<(Attribute, usize, Cow<'a, [f32]>)>,
    submeshes: Option<&'a [usize]>,
    faces: &'a [Faces],
    threads: usize,
    mends_seams: bool,
}

impl<'a> MeshBuilder<'a> {
    pub(super) fn new(positions: &'a [[f32; 3]], indices: Indices<'a>) -> Self {
        let builder = Self {
            vertex_count: positions.len(),
            indices,
            arrays: Vec::new(),
            submeshes: None,
            faces: &[],
            threads: 1,
            mends_seams: false,
        };
        builder.attribute(Attribute::Position, 3, positions.as_flattened())
    }

    /// Any attribute, as `width` numbers for each vertex.
    pub fn attribute(self, attribute: Attribute, width: usize, values: &'a [f32]) -> Self {
        self.with(attribute, width, values.into())
    }

    fn with(mut self, attribute: Attribute, width: usize, values: Cow<'a, [f32]>) -> Self {
        match self.arrays.binary_search_by_key(&attribute, |array| array.0) {
            Ok(at) => self.arrays[at] = (attribute, width, values),
            Err(at) => self.arrays.insert(at, (attribute, width, values)),
        }
        self
    }

    /// Normals.
    pub fn normals(self, normals: &'a [[f32; 3]]) -> Self {
        self.attribute(Attribute::Normal, 3, normals.as_flattened())
    }

    /// Tangents, each with the sign of its bitangent.
    pub fn tangents(self, tangents: &'a [[f32; 4]]) -> Self {
        self.attribute(Attribute::Tangent, 4, tangents.as_flattened())
    }

    /// One set of texture coordinates.
    pub fn uvs(self, set: u8, uvs: &'a [[f32; 2]]) -> Self {
        self.attribute(Attribute::Uv(set), 2, uvs.as_flattened())
    }

    /// One set of colours, RGB or RGBA.
    pub fn colors<const N: usize>(self, set: u8, colors: &'a [[f32; N]]) -> Self {
        self.attribute(Attribute::Color(set), N, colors.as_flattened())
    }

    /// A skin with `N` influences for each vertex, up to 16. A vertex with no weight follows its first joint.
    pub fn skin<const N: usize>(self, joints: &[[u16; N]], weights: &'a [[f32; N]]) -> Self {
        let joints = joints.as_flattened().iter().map(|joint| f32::from(*joint)).collect();
        self.with(Attribute::Joints, N, Cow::Owned(joints)).attribute(Attribute::Weights, N, weights.as_flattened())
    }

    /// How far one morph target moves each vertex.
    pub fn morph(self, target: u16, deltas: &'a [[f32; 3]]) -> Self {
        self.attribute(Attribute::MorphPosition(target), 3, deltas.as_flattened())
    }

    /// Divides the triangles, in order, into submeshes of these sizes. Without it there is one submesh.
    pub fn submeshes(self, triangle_counts: &'a [usize]) -> Self {
        Self { submeshes: Some(triangle_counts), ..self }
    }

    /// Which faces of each submesh a pick can hit, unless its query says otherwise. Both, where the list ends.
    pub fn submesh_faces(self, faces: &'a [Faces]) -> Self {
        Self { faces, ..self }
    }

    /// If the mesh is open, also welds vertices that are within its [tolerance](Mesh::tolerance), and moves them
    /// together. The spheres and tori that engines generate need this to be closed. The default is off.
    pub fn mend_seams(self, mends_seams: bool) -> Self {
        Self { mends_seams, ..self }
    }

    /// Builds a large tree on up to this many threads. The mesh is the same. The default is 1.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Checks the arrays, welds vertices with equal positions, and builds the tree.
    pub fn build(self) -> Result<Mesh> {
        let triangle_count = self.count_triangles()?;
        self.arrays.iter().try_for_each(|(attribute, width, values)| self.check(*attribute, *width, values))?;
        let mut layout = Layout::new(self.arrays.iter().map(|array| (array.0, array.1)));
        let width = |attribute| layout.channel(attribute).map(|channel| channel.width);
        let paired = width(Attribute::Joints) == width(Attribute::Weights);
        require(paired, "skin", "it needs as many joints as weights for each vertex")?;
        layout.source_submeshes = self.submeshes.map_or(1, <[usize]>::len);
        layout.faces = self.faces.to_vec();

        ask_to_build(self.vertex_count, triangle_count, layout.stride)?;
        let (corners, faces) = self.triangles(triangle_count);
        let mut records = vec![0.0; self.vertex_count * layout.stride];
        for (channel, (_, _, values)) in layout.channels.iter().zip(&self.arrays) {
            let (from, to) = (values.chunks_exact(channel.width), records.chunks_exact_mut(layout.stride));
            from.zip(to).for_each(|(from, to)| from.iter().zip(&mut to[channel.range()]).for_each(|(a, b)| *b = *a));
        }
        if layout.influences > 0 {
            layout.joint_count = order_influences(&mut records, &layout);
        }
        let mut topology = weld(&records, &layout);
        if self.mends_seams && !is_closed(&corners, &topology) {
            super::seams::mend(&mut records, &mut topology, &layout, |_| true);
        }
        let submesh_count = layout.source_submeshes;
        Ok(MeshArrays { layout, records, topology, corners, faces, submesh_count }.into_mesh(None, self.threads))
    }

    /// Also checks the indices and submeshes.
    fn count_triangles(&self) -> Result<usize> {
        let (vertices, corners) = (self.vertex_count, self.indices.len(self.vertex_count));
        if corners == 0 {
            return Err(Error::NoTriangles);
        } else if !corners.is_multiple_of(3) {
            return Err(Error::PartialTriangle { corners });
        } else if vertices.max(corners / 3) > MOST_ELEMENTS {
            return Err(Error::TooMany { what: "vertices or triangles", limit: MOST_ELEMENTS });
        } else if let Some(at) = (0..corners).find(|&at| self.indices.get(at) as usize >= vertices) {
            return Err(Error::IndexOutOfRange { at, index: self.indices.get(at), vertices });
        }
        let all = [corners / 3];
        let counts = self.submeshes.unwrap_or(&all);
        let found = counts.iter().fold(0, |sum: usize, count| sum.saturating_add(*count));
        if found != corners / 3 {
            return Err(Error::WrongSubmeshes { expected: corners / 3, found });
        } else if counts.len() > MOST_SUBMESHES {
            return Err(Error::TooMany { what: "submeshes", limit: MOST_SUBMESHES });
        }
        Ok(found)
    }

    fn triangles(&self, triangle_count: usize) -> (Vec<[VertexId; 3]>, Vec<Face>) {
        let mut faces = Vec::with_capacity(triangle_count);
        for (count, submesh) in self.submeshes.unwrap_or(&[triangle_count]).iter().zip(0..) {
            let sources = faces.len()..faces.len() + count;
            faces.extend(sources.map(|source| Face::of_source(source, submesh)));
        }
        let corners = |number: usize| [0, 1, 2].map(|corner| VertexId(self.indices.get(3 * number + corner)));
        ((0..triangle_count).map(corners).collect(), faces)
    }

    fn check(&self, attribute: Attribute, width: usize, values: &[f32]) -> Result<()> {
        let widths = attribute.widths();
        let expected = self.vertex_count * width.clamp(*widths.start(), *widths.end());
        if values.len() != expected {
            return Err(Error::WrongLength { attribute, expected, found: values.len() });
        }
        require(widths.contains(&width), "attribute", "its width is not one that its kind allows")?;
        let (low, high) = match attribute {
            Attribute::Position | Attribute::MorphPosition(_) => (-LARGEST_COORDINATE, LARGEST_COORDINATE),
            Attribute::Joints => (0.0, u16::MAX.into()),
            Attribute::Weights => (0.0, LARGEST_COORDINATE),
            _ => (f32::MIN, f32::MAX),
        };
        let allowed = |value: &f32| (low <= *value) & (*value <= high);
        // The first pass has no early exit, so that it compiles to SIMD.
        if attribute != Attribute::Joints && values.iter().fold(true, |all, value| all & allowed(value)) {
            return Ok(());
        }
        let bad = values.iter().position(|x| !allowed(x) || (attribute == Attribute::Joints && x.fract() != 0.0));
        bad.map_or(Ok(()), |at| Err(Error::BadValue { attribute, vertex: at / width, value: values[at] }))
    }
}

/// Gives equal skins equal records, so that they weld. Returns how many joints a pose needs.
fn order_influences(records: &mut [f32], layout: &Layout) -> usize {
    let (count, mut joint_count) = (layout.influences, 0);
    for record in records.chunks_exact_mut(layout.stride) {
        let mut influences = [(0, 0.0); MOST_INFLUENCES];
        (0..count).for_each(|k| influences[k] = (record[3 + k] as u16, f64::from(record[3 + count + k])));
        store_influences(&mut influences[..count], count, record);
        joint_count = layout.influences(record).fold(joint_count, |most, (joint, _)| most.max(joint + 1));
    }
    joint_count
}
