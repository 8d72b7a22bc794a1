//! A glTF mesh for each part, with a primitive for each way that it is drawn.

use std::collections::HashMap;
use std::sync::Arc;

use meshblade::{Arrays, Attribute, Exporter};
use serde_json::{Map, Value, json};

use super::binary::{Binary, INDEX_DATA, VERTEX_DATA};
use crate::gltf::accessor::{UNSIGNED_INT, UNSIGNED_SHORT};
use crate::gltf::json::{push, set};
use crate::gltf::{Document, names};
use crate::model::Surface;
use crate::{Model, Object, Part};

/// Returns each part's mesh. Instances that are whole share one.
pub fn write(model: &Model, parts: &[Part], json: &mut Value, binary: &mut Binary<'_>) -> Vec<usize> {
    let mut cap_material = model.cap_material();
    if cap_material.is_none() && parts.iter().any(|part| part.mesh.submesh_count() > part.mesh.cap_submesh()) {
        let mut scratch = Model::new();
        scratch.document = Document::new(json.take());
        cap_material = Some(scratch.add_material(&Model::default_cap_material()));
        *json = scratch.document.json;
    }
    let (mut exporter, mut arrays, mut shared) = (Exporter::new(), Arrays::default(), HashMap::new());
    let mut add = |part: &Part, object: &Object| {
        exporter.prepare(&part.mesh).fill(&mut arrays);
        let cap = Surface {
            material: cap_material,
            attributes: part.mesh.attributes().map(|own| own.0).collect(),
            rest: Map::new(),
        };
        let mut groups: Vec<(&Surface, Vec<u32>)> = Vec::new();
        for (submesh, range) in arrays.submeshes().iter().enumerate().filter(|(_, range)| !range.is_empty()) {
            let (surface, indices) =
                (object.geometry.surfaces.get(submesh).unwrap_or(&cap), &arrays.indices()[range.clone()]);
            // New caps join those of an earlier cut.
            match groups.iter_mut().find(|group| std::ptr::eq(surface, &cap) && *group.0 == cap) {
                Some(group) => group.1.extend(indices),
                None => groups.push((surface, indices.to_vec())),
            }
        }
        let primitives = groups
            .into_iter()
            .map(|(surface, indices)| Primitive::new(&arrays, indices).write(part, object, surface, binary));
        let mut mesh = Value::Object(object.geometry.rest.clone());
        set(&mut mesh, "primitives", primitives.collect::<Vec<_>>());
        push(json, "meshes", mesh)
    };
    let mesh_of = |part: &Part| {
        let object = &model.objects[part.object];
        match part.mesh.is_same(&object.mesh) {
            true => *shared.entry(Arc::as_ptr(&object.geometry)).or_insert_with(|| add(part, object)),
            false => add(part, object),
        }
    };
    parts.iter().map(mesh_of).collect()
}

/// Some triangles of a part, with only their own vertices.
struct Primitive<'a> {
    arrays: &'a Arrays,
    used: Vec<u32>,
    indices: Vec<u32>,
}

impl<'a> Primitive<'a> {
    fn new(arrays: &'a Arrays, mut indices: Vec<u32>) -> Self {
        let first = indices.iter().copied().min().unwrap_or(0);
        let mut places = vec![u32::MAX; (indices.iter().copied().max().unwrap_or(0) - first) as usize + 1];
        indices.iter().for_each(|index| places[(index - first) as usize] = 0);
        let mut used = Vec::new();
        for (place, vertex) in places.iter_mut().zip(first..).filter(|(place, _)| **place == 0) {
            *place = used.len() as u32;
            used.push(vertex);
        }
        indices.iter_mut().for_each(|index| *index = places[(*index - first) as usize]);
        Self { arrays, used, indices }
    }

    fn values(&self, attribute: Attribute, width: usize) -> Vec<f32> {
        let all = self.arrays.attribute(attribute).unwrap_or_default();
        self.used.iter().flat_map(|vertex| &all[*vertex as usize * width..][..width]).copied().collect()
    }

    /// glTF wants unit vectors. Where there is none, a face's normal stands in.
    fn make_unit(&self, values: &mut [f32], width: usize) {
        let position = |index: u32| self.arrays.positions()[self.used[index as usize] as usize];
        for triangle in self.indices.as_chunks::<3>().0 {
            for index in triangle {
                let own = &mut values[*index as usize * width..][..width];
                let length = own[..3].iter().map(|x| f64::from(*x).powi(2)).sum::<f64>().sqrt();
                if length == 0.0 {
                    let plane = meshblade::Plane::from_points(
                        position(triangle[0]),
                        position(triangle[1]),
                        position(triangle[2]),
                    );
                    own[..3].copy_from_slice(&plane.map_or([0.0, 1.0, 0.0], |plane| plane.normal().map(|x| x as f32)));
                } else if (length - 1.0).abs() > 1e-5 {
                    own[..3].iter_mut().for_each(|x| *x = (f64::from(*x) / length) as f32);
                }
                own[3..].iter_mut().for_each(|sign| *sign = sign.signum());
            }
        }
    }

    fn write_skin(&self, width: usize, attributes: &mut Value, binary: &mut Binary<'_>) {
        let [joints, weights] = [Attribute::Joints, Attribute::Weights].map(|attribute| self.values(attribute, width));
        for group in 0..width.div_ceil(4) {
            let four = |values: &[f32]| -> Vec<f32> {
                values
                    .chunks_exact(width)
                    .flat_map(|own| (0..4).map(|k| own.get(4 * group + k).copied().unwrap_or(0.0)))
                    .collect()
            };
            let view =
                binary.view(four(&joints).into_iter().flat_map(|joint| (joint as u16).to_le_bytes()), VERTEX_DATA);
            set(attributes, &format!("JOINTS_{group}"), binary.accessor(view, UNSIGNED_SHORT, self.used.len(), 4));
            set(attributes, &format!("WEIGHTS_{group}"), binary.floats(&four(&weights), 4, VERTEX_DATA, false));
        }
    }

    fn write(&self, part: &Part, object: &Object, surface: &Surface, binary: &mut Binary<'_>) -> Value {
        let (mut attributes, mut targets) = (json!({}), Vec::new());
        for (attribute, width) in part.mesh.attributes() {
            let is_position = matches!(attribute, Attribute::Position | Attribute::MorphPosition(_));
            if attribute == Attribute::Joints {
                self.write_skin(width, &mut attributes, binary);
            }
            let wanted = is_position || surface.attributes.contains(&attribute);
            let Some((name, target)) = names::name(attribute, &object.geometry.custom_names).filter(|_| wanted) else {
                continue;
            };
            let mut values = self.values(attribute, width);
            match attribute {
                Attribute::Normal | Attribute::Tangent => self.make_unit(&mut values, width),
                Attribute::Color(_) => values.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0)),
                _ => {}
            }
            // A channel that no glTF type fits is filled up to a 4 × 4 matrix.
            let stored = if matches!(width, 1..=4 | 9) { width } else { 16 };
            if stored != width {
                values = values
                    .chunks_exact(width)
                    .flat_map(|own| own.iter().copied().chain([0.0; 16]).take(stored))
                    .collect();
            }
            targets.resize(targets.len().max(target.map_or(0, |target| target + 1)), json!({}));
            set(
                target.map_or(&mut attributes, |target| &mut targets[target]),
                &name,
                binary.floats(&values, stored, VERTEX_DATA, is_position),
            );
        }
        let (component, size) = if self.used.len() < u16::MAX.into() { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let view =
            binary.view(self.indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)), INDEX_DATA);
        let mut primitive =
            json!({"attributes": attributes, "indices": binary.accessor(view, component, self.indices.len(), 1)});
        surface.material.into_iter().for_each(|material| set(&mut primitive, "material", material));
        crate::gltf::json::set_list(&mut primitive, "targets", targets);
        surface.rest.iter().for_each(|(key, own)| set(&mut primitive, key, own.clone()));
        primitive
    }
}
