//! Parts as posed and placed in the world, for formats that have no transforms.

use std::io;

use meshblade::{Arrays, Attribute, Exporter};

use super::Request;
use super::primitive::Primitive;
use crate::origin::far_origin;
use crate::polygons::to_srgb;
use crate::{Object, Texture};

/// One submesh of a part.
pub struct Placed<'a> {
    pub object: &'a Object,
    pub submesh: usize,
    pub is_first_of_part: bool,
    primitive: Primitive<'a>,
}

impl Request<'_> {
    /// Only one part's arrays are held at a time.
    pub fn for_each_placed(&self, mut visit: impl FnMut(&Placed<'_>) -> io::Result<()>) -> io::Result<()> {
        let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
        for part in self.take_parts() {
            let rigid = part.mesh.pose().map_or_else(|| part.mesh.clone(), |_| part.mesh.baked());
            let submeshes = exporter.fill_without_empty_submeshes(&rigid, &mut arrays);
            for (count, (submesh, range)) in
                submeshes.iter().map(|at| usize::from(*at)).zip(arrays.submeshes()).enumerate()
            {
                let primitive = Primitive::new(&arrays, arrays.indices()[range.clone()].to_vec());
                visit(&Placed { object: self.object_of(&part), submesh, is_first_of_part: count == 0, primitive })?;
            }
        }
        Ok(())
    }

    /// Whether the parts' objects stand too far from the origin for `f32`.
    pub fn is_far_away(&self) -> bool {
        let boxes = self.objects().map(|object| object.mesh.bounds().transformed(&object.transform));
        boxes.reduce(|all, next| all.union(&next)).is_some_and(|bounds| far_origin(&bounds).is_some())
    }
}

impl Placed<'_> {
    pub fn has(&self, attribute: Attribute) -> bool {
        self.object.has(self.submesh, attribute) || (attribute == Attribute::Color(0) && self.object.tint().is_some())
    }

    pub fn vertex_count(&self) -> usize {
        self.primitive.vertex_count()
    }

    /// A mirror turns faces inside out, so they are turned back.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        let is_mirrored = self.object.transform.determinant() < 0.0;
        self.primitive.triangles().iter().map(move |&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    pub fn positions(&self) -> Vec<[f64; 3]> {
        let local = self.primitive.values(Attribute::Position, 3, 0.0);
        local.as_chunks().0.iter().map(|point| self.object.transform.point(*point)).collect()
    }

    pub fn normals(&self) -> Vec<[f32; 3]> {
        let local = self.primitive.unit_vectors(Attribute::Normal, 3);
        local.as_chunks().0.iter().map(|normal| self.object.transform.normal(*normal).map(|x| x as f32)).collect()
    }

    /// Where each vertex is in a texture's image, or else in UV set 0, with v running up.
    pub fn uvs(&self, texture: Option<&Texture>) -> Vec<[f32; 2]> {
        let Texture { uv_set, uv_rows, .. } = texture.copied().unwrap_or(Texture::new(0));
        let in_image = |&[u, v]: &[f32; 2]| {
            let [u, v] = uv_rows.map(|[a, b, c]| a * u + b * v + c);
            [u, 1.0 - v]
        };
        self.primitive.values(Attribute::Uv(uv_set), 2, 0.0).as_chunks().0.iter().map(in_image).collect()
    }

    /// sRGB with alpha.
    pub fn colors(&self) -> Vec<[f32; 4]> {
        let linear = self.primitive.tinted_colors(self.object.tint());
        linear.as_chunks().0.iter().map(|&[r, g, b, alpha]| [to_srgb(r), to_srgb(g), to_srgb(b), alpha]).collect()
    }
}
