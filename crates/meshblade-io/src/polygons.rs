//! The polygons of an OBJ, STL or PLY file, on their way to a mesh.

use meshblade::{Attribute, Bounds, Mesh, Plane, Triangulator};

use crate::error::Step;
use crate::object::{Geometry, Surface};
use crate::origin::far_origin;

const NO_NORMAL: [f32; 3] = [0.0; 3];

/// Each attribute is empty, or has an entry for each position.
#[derive(Default)]
pub struct Polygons {
    pub positions: Vec<[f64; 3]>,
    /// Zero where there is none.
    pub normals: Vec<[f32; 3]>,
    /// With v running down, as in glTF.
    pub uvs: Vec<[f32; 2]>,
    /// Linear.
    pub colors: Vec<[f32; 4]>,
    triangles: Vec<[u32; 3]>,
    /// Each triangle's material, counted from 1, with 0 for none.
    materials: Vec<u32>,
    triangulator: Triangulator,
    points: Vec<[f32; 3]>,
}

/// Vertex colours in these formats are sRGB.
pub fn to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::pow((f64::from(value) + 0.055) / 1.055, 2.4) as f32 }
}

pub fn to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { (1.055 * libm::pow(value.into(), 1.0 / 2.4) - 0.055) as f32 }
}

/// Makes a file's sRGB colours linear. Floats run up to 1 or to 255, and only their values tell which.
pub fn linearize(colors: &mut [[f32; 4]]) {
    let full_scale = |is_over: bool| if is_over { 255.0 } else { 1.0 };
    let full = full_scale(colors.iter().any(|color| color[..3].iter().any(|x| *x > 1.5)));
    let opaque = full_scale(colors.iter().any(|color| color[3] > 1.5));
    for [r, g, b, alpha] in colors {
        [*r, *g, *b] = [*r, *g, *b].map(|x| to_linear(x / full));
        *alpha /= opaque;
    }
}

/// Zeroes what is not finite. A bad normal or UV is no reason to refuse a model.
pub fn sanitize(values: &mut [f32]) {
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
}

/// Fills `local` with the points as seen from an origin.
fn localize(points: impl Iterator<Item = [f64; 3]>, local: &mut Vec<[f32; 3]>, origin: Option<[f64; 3]>) {
    let origin = origin.unwrap_or_default();
    local.clear();
    local.extend(points.map(|point| [0, 1, 2].map(|k| (point[k] - origin[k]) as f32)));
}

fn origin_of(points: impl Iterator<Item = [f64; 3]>) -> Option<[f64; 3]> {
    far_origin(&points.map(|point| Bounds { min: point, max: point }).reduce(|all, next| all.union(&next))?)
}

impl Polygons {
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// The vertices must exist. Fewer than three add nothing.
    pub fn add(&mut self, vertices: &[u32], material: Option<usize>) {
        if let &[a, b, c] = vertices {
            self.triangles.push([a, b, c]);
        } else {
            let corners = vertices.iter().map(|vertex| self.positions[*vertex as usize]);
            localize(corners.clone(), &mut self.points, origin_of(corners));
            let triangles = self.triangulator.polygon(&self.points).iter();
            self.triangles.extend(triangles.map(|triangle| triangle.map(|at| vertices[at as usize])));
        }
        self.materials.resize(self.triangles.len(), material.map_or(0, |material| material as u32 + 1));
    }

    /// `None` if there are no triangles.
    pub fn build(mut self) -> Step<Option<Geometry>> {
        if self.triangles.is_empty() {
            return Ok(None);
        }
        let file_order = self.sort_by_material();
        let (has_uvs, has_colors) = (!self.uvs.is_empty(), !self.colors.is_empty());
        self.normals.resize(self.positions.len(), NO_NORMAL);
        self.uvs.resize(self.positions.len(), [0.0; 2]);
        for values in [self.normals.as_flattened_mut(), self.uvs.as_flattened_mut(), self.colors.as_flattened_mut()] {
            sanitize(values);
        }

        let counts: Vec<_> = self.materials.chunk_by(|a, b| a == b).map(<[u32]>::len).collect();
        let (mut surfaces, mut first) = (Vec::new(), 0);
        for count in &counts {
            let has_normals = self.complete_normals(first..first + count);
            let mut attributes = vec![Attribute::Position];
            attributes.extend(has_normals.then_some(Attribute::Normal));
            attributes.extend(has_uvs.then_some(Attribute::Uv(0)));
            attributes.extend(has_colors.then_some(Attribute::Color(0)));
            let material = (self.materials[first] as usize).checked_sub(1);
            surfaces.push(Surface { material, attributes, ..Surface::default() });
            first += count;
        }

        // A vertex that no face uses may be anywhere.
        let origin = origin_of(self.triangles.as_flattened().iter().map(|vertex| self.positions[*vertex as usize]));
        localize(std::mem::take(&mut self.positions).iter().copied(), &mut self.points, origin);
        let builder =
            Mesh::builder(&self.points, &self.triangles).normals(&self.normals).uvs(0, &self.uvs).submeshes(&counts);
        let builder = if has_colors { builder.colors(0, &self.colors) } else { builder };
        let mesh = builder.build().map_err(|cause| cause.to_string())?;
        Ok(Some(Geometry { file_order, origin: origin.unwrap_or_default(), ..Geometry::new(mesh, surfaces) }))
    }

    /// Returns each triangle's place in the file, or nothing if none has moved.
    fn sort_by_material(&mut self) -> Vec<u32> {
        if self.materials.is_sorted() {
            return Vec::new();
        }
        let mut file_order: Vec<_> = (0..self.triangles.len() as u32).collect();
        file_order.sort_by_key(|at| self.materials[*at as usize]);
        self.triangles = file_order.iter().map(|at| self.triangles[*at as usize]).collect();
        self.materials.sort_unstable();
        file_order
    }

    /// Returns whether any of these triangles has a normal. If so, each corner without one gets its face's, on a
    /// vertex of its own, since a submesh has normals everywhere or nowhere.
    fn complete_normals(&mut self, triangles: std::ops::Range<usize>) -> bool {
        let corners = self.triangles[triangles.clone()].as_flattened();
        if corners.iter().all(|vertex| self.normals[*vertex as usize] == NO_NORMAL) {
            return false;
        }
        for triangle in &mut self.triangles[triangles] {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            for vertex in triangle {
                let old = *vertex as usize;
                if self.normals[old] == NO_NORMAL {
                    *vertex = self.positions.len() as u32;
                    self.normals
                        .push(Plane::from_points(a, b, c).map_or(NO_NORMAL, |face| face.normal().map(|x| x as f32)));
                    self.positions.push(self.positions[old]);
                    self.uvs.push(self.uvs[old]);
                    self.colors.extend(self.colors.get(old).copied());
                }
            }
        }
        true
    }
}
