//! The polygons of an OBJ, STL or PLY file, on their way to a mesh.

use meshblade::{Attribute, Mesh, Triangulator};

use crate::error::Step;
use crate::model::{Geometry, Surface};

/// Each attribute is empty, or has an entry for each position.
#[derive(Default)]
pub struct Polygons {
    pub positions: Vec<[f32; 3]>,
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

/// Zeroes what is not finite. A bad normal or UV is no reason to refuse a model.
pub fn sanitize(values: &mut [f32]) {
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
}

impl Polygons {
    /// The vertices must exist. Fewer than three add nothing.
    pub fn add(&mut self, vertices: &[u32], material: Option<usize>) {
        if let &[a, b, c] = vertices {
            self.triangles.push([a, b, c]);
        } else {
            self.points.clear();
            self.points.extend(vertices.iter().map(|vertex| self.positions[*vertex as usize]));
            let triangles = self.triangulator.polygon(&self.points).iter();
            self.triangles.extend(triangles.map(|triangle| triangle.map(|at| vertices[at as usize])));
        }
        self.materials.resize(self.triangles.len(), material.map_or(0, |material| material as u32 + 1));
    }

    pub fn build(mut self) -> Step<Option<Geometry>> {
        if self.triangles.is_empty() {
            return Ok(None);
        }
        let mut file_order = Vec::new();
        if !self.materials.is_sorted() {
            file_order = (0..self.triangles.len() as u32).collect();
            file_order.sort_by_key(|at| self.materials[*at as usize]);
            self.triangles = file_order.iter().map(|at| self.triangles[*at as usize]).collect();
            self.materials.sort_unstable();
        }
        let (has_uvs, has_colors) = (!self.uvs.is_empty(), !self.colors.is_empty());
        self.normals.resize(self.positions.len(), [0.0; 3]);
        self.uvs.resize(self.positions.len(), [0.0; 2]);
        [self.normals.as_flattened_mut(), self.uvs.as_flattened_mut(), self.colors.as_flattened_mut()]
            .into_iter()
            .for_each(sanitize);

        let (mut counts, mut surfaces, mut rest) = (Vec::new(), Vec::new(), &self.triangles[..]);
        for run in self.materials.chunk_by(|a, b| a == b) {
            let own = rest.split_off(..run.len()).unwrap_or_default();
            let has_normals = own.as_flattened().iter().any(|vertex| self.normals[*vertex as usize] != [0.0; 3]);
            let given = [
                (Attribute::Position, true),
                (Attribute::Normal, has_normals),
                (Attribute::Uv(0), has_uvs),
                (Attribute::Color(0), has_colors),
            ];
            let attributes = given.into_iter().filter(|own| own.1).map(|own| own.0).collect();
            surfaces.push(Surface { material: (run[0] as usize).checked_sub(1), attributes, ..Surface::default() });
            counts.push(run.len());
        }
        let builder =
            Mesh::builder(&self.positions, &self.triangles).normals(&self.normals).uvs(0, &self.uvs).submeshes(&counts);
        let mesh = if has_colors { builder.colors(0, &self.colors) } else { builder }
            .build()
            .map_err(|cause| cause.to_string())?;
        Ok(Some(Geometry { file_order, ..Geometry::new(mesh, surfaces) }))
    }
}
