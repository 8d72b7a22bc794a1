//! Triangles of a part that are drawn alike, with only their vertices. Every format is written from these.

use meshblade::{Arrays, Attribute, Plane};

use crate::compact::compact;

pub struct Primitive<'a> {
    arrays: &'a Arrays,
    /// Its vertices' places in `arrays`.
    used: Vec<u32>,
    /// Places in `used`.
    pub indices: Vec<u32>,
}

impl<'a> Primitive<'a> {
    pub fn new(arrays: &'a Arrays, mut indices: Vec<u32>) -> Self {
        Self { arrays, used: compact(&mut indices), indices }
    }

    pub fn vertex_count(&self) -> usize {
        self.used.len()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    /// `width` numbers for each vertex: the attribute's, and `filler` where it has fewer or the mesh lacks it.
    pub fn values(&self, attribute: Attribute, width: usize, filler: f32) -> Vec<f32> {
        let all = self.arrays.attribute(attribute).unwrap_or_default();
        let stored = all.len() / self.arrays.positions().len().max(1);
        let (mut values, copied) = (vec![filler; self.used.len() * width], stored.min(width));
        for (element, vertex) in values.chunks_exact_mut(width).zip(&self.used) {
            element[..copied].copy_from_slice(&all[*vertex as usize * stored..][..copied]);
        }
        values
    }

    /// Normals or tangents of unit length. Where there is none, a face's normal stands in.
    pub fn unit_vectors(&self, attribute: Attribute, width: usize) -> Vec<f32> {
        let mut values = self.values(attribute, width, 0.0);
        for triangle in self.triangles() {
            for vertex in triangle {
                let (direction, signs) = values[*vertex as usize * width..][..width].split_at_mut(3);
                let length = direction.iter().map(|x| f64::from(*x).powi(2)).sum::<f64>().sqrt();
                if length == 0.0 {
                    direction.copy_from_slice(&self.face_normal(triangle));
                } else if (length - 1.0).abs() > 1e-5 {
                    direction.iter_mut().for_each(|x| *x = (f64::from(*x) / length) as f32);
                }
                signs.iter_mut().for_each(|sign| *sign = sign.signum());
            }
        }
        values
    }

    fn face_normal(&self, triangle: &[u32; 3]) -> [f32; 3] {
        let [a, b, c] = triangle.map(|vertex| self.arrays.positions()[self.used[vertex as usize] as usize]);
        Plane::from_points(a, b, c).map_or([0.0, 1.0, 0.0], |plane| plane.normal().map(|x| x as f32))
    }

    /// Linear RGBA, which is white where the mesh has no colours, times a tint.
    pub fn tinted_colors(&self, tint: Option<[f32; 4]>) -> Vec<f32> {
        let mut colors = self.values(Attribute::Color(0), 4, 1.0);
        colors.iter_mut().zip(tint.iter().flatten().cycle()).for_each(|(value, factor)| *value *= factor);
        colors
    }
}
