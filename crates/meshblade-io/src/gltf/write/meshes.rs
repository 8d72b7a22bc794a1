//! A glTF mesh for each part, with a primitive for each way that it is drawn.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use meshblade::{Arrays, Attribute, Exporter, Mesh};
use serde_json::{Map, Value, json};

use super::Writer;
use super::references::Owner;
use crate::Object;
use crate::gltf::json::{set, set_list, take};
use crate::gltf::names;
use crate::gltf::schema::Element;
use crate::object::Surface;
use crate::output::primitive::Primitive;

/// What a node must know of the mesh that it holds.
#[derive(Clone, Copy)]
pub struct WrittenMesh {
    pub number: usize,
    pub has_joints: bool,
    pub has_morphs: bool,
}

/// The indices of each submesh that has any, with how it is drawn. New caps join those of an earlier cut.
fn surfaces_with_indices<'a>(
    arrays: &Arrays,
    submeshes: &[u16],
    object: &'a Object,
    cap: &'a Surface,
) -> Vec<(Cow<'a, Surface>, Vec<u32>)> {
    let (mut groups, mut cap_group): (Vec<(_, Vec<_>)>, Option<usize>) = (Vec::new(), None);
    for (submesh, range) in submeshes.iter().map(|at| usize::from(*at)).zip(arrays.submeshes()) {
        let indices = &arrays.indices()[range.clone()];
        let inside = || {
            object
                .inside_material(submesh)
                .map(|material| Cow::Owned(Surface { material: Some(material), ..cap.clone() }))
        };
        match (object.geometry.surfaces.get(submesh).map(Cow::Borrowed).or_else(inside), cap_group) {
            (None, Some(group)) => groups[group].1.extend(indices),
            (surface, _) => {
                let surface = surface.unwrap_or(Cow::Borrowed(cap));
                cap_group = cap_group.or((*surface == *cap).then_some(groups.len()));
                groups.push((surface, indices.to_vec()));
            }
        }
    }
    groups
}

impl<'a> Writer<'a> {
    /// Returns the object and mesh of each part that has triangles. Instances that are whole share one.
    pub(super) fn write_meshes(&mut self) -> io::Result<Vec<(&'a Object, WrittenMesh)>> {
        let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
        let (mut written, mut shared) = (Vec::new(), HashMap::new());
        for part in self.request.take_parts() {
            let object = self.request.object_of(&part);
            let mesh = if self.request.is_baked { part.mesh.baked() } else { part.mesh.clone() };
            let look = (Arc::as_ptr(&object.geometry), object.tint().map(|tint| tint.map(f32::to_bits)));
            let look_if_whole = mesh.is_same(&object.mesh).then_some(look);
            let mut entry = look_if_whole.and_then(|look| shared.get(&look).copied());
            if entry.is_none() && mesh.triangle_count() > 0 {
                let submeshes = exporter.fill_without_empty_submeshes(&mesh, &mut arrays);
                entry = Some(self.write_mesh(&mesh, &arrays, submeshes, object)?);
                shared.extend(look_if_whole.zip(entry));
            }
            written.extend(entry.map(|entry| (object, entry)));
        }
        Ok(written)
    }

    /// `submeshes` are the numbers of those that `arrays` lists.
    fn write_mesh(
        &mut self,
        mesh: &Mesh,
        arrays: &Arrays,
        submeshes: &[u16],
        object: &Object,
    ) -> io::Result<WrittenMesh> {
        let attributes: Vec<_> = mesh.attributes().map(|(attribute, _)| attribute).collect();
        let has_joints = attributes.contains(&Attribute::Joints);
        let has_morphs = attributes.iter().any(|attribute| matches!(attribute, Attribute::MorphPosition(_)));
        let cap = Surface { material: Some(self.cap_material()), attributes, rest: Map::new() };
        let mut primitives = Vec::new();
        for (surface, indices) in surfaces_with_indices(arrays, submeshes, object, &cap) {
            let exists = |material: &usize| *material < self.document.materials.len() || std::ptr::eq(&*surface, &cap);
            let material = surface.material.filter(exists);
            primitives.push(self.write_primitive(
                &Primitive::new(arrays, indices),
                mesh,
                object,
                &surface,
                material,
            )?);
        }

        let mut json = Value::Object(object.geometry.rest.clone());
        self.carry(&mut json, Owner::Other)?;
        if !has_morphs {
            take(&mut json, "weights");
        }
        set(&mut json, "primitives", primitives);
        Ok(WrittenMesh { number: self.lists.meshes.push(&json)?, has_joints, has_morphs })
    }

    fn write_primitive(
        &mut self,
        primitive: &Primitive<'_>,
        mesh: &Mesh,
        object: &Object,
        surface: &Surface,
        material: Option<usize>,
    ) -> io::Result<Value> {
        let (mut attributes, mut targets) = (json!({}), Vec::new());
        for (attribute, width) in self.attributes_to_write(mesh, object, surface, material) {
            if attribute == Attribute::Joints {
                self.write_skin(primitive, width, &mut attributes)?;
            }
            let Some((name, target)) = names::name(attribute, &object.geometry.custom_names) else { continue };
            let accessor = self.write_attribute(primitive, attribute, width, object.tint())?;
            targets.resize(targets.len().max(target.map_or(0, |target| target + 1)), json!({}));
            set(target.map_or(&mut attributes, |target| &mut targets[target]), &name, accessor);
        }

        let mut json = Value::Object(surface.rest.clone());
        if let Some(material) = material {
            set(&mut json, "material", self.tables.materials.add(material));
        }
        self.carry(&mut json, Owner::Primitive)?;
        set(&mut json, "attributes", attributes);
        set(&mut json, "indices", self.binary.indices(&primitive.indices, primitive.vertex_count())?);
        set_list(&mut json, "targets", targets);
        Ok(json)
    }

    /// What the file gave the surface, and what glTF asks of it beside: the mesh's skin and targets, and every UV set
    /// that its material reads. Each comes with its width.
    fn attributes_to_write(
        &mut self,
        mesh: &Mesh,
        object: &Object,
        surface: &Surface,
        material: Option<usize>,
    ) -> Vec<(Attribute, usize)> {
        let is_wanted = |(attribute, _): &(Attribute, usize)| {
            matches!(attribute, Attribute::Position | Attribute::MorphPosition(_) | Attribute::Joints)
                || surface.attributes.contains(attribute)
        };
        let mut wanted: Vec<_> = mesh.attributes().filter(is_wanted).collect();
        let uv_sets =
            (0..material.map_or(0, |material| self.uv_sets_read(material))).map(|set| (Attribute::Uv(set), 2));
        for (attribute, width) in uv_sets.chain(object.tint().map(|_| (Attribute::Color(0), 4))) {
            if !wanted.iter().any(|(found, _)| *found == attribute) {
                wanted.push((attribute, width));
            }
        }
        wanted
    }

    fn write_attribute(
        &mut self,
        primitive: &Primitive<'_>,
        attribute: Attribute,
        width: usize,
        tint: Option<[f32; 4]>,
    ) -> io::Result<usize> {
        let is_tinted = attribute == Attribute::Color(0) && tint.is_some();
        let element = if is_tinted { Element::Vec4 } else { Element::holding(width) };
        let mut values = match attribute {
            Attribute::Normal | Attribute::Tangent => primitive.unit_vectors(attribute, width),
            _ if is_tinted => primitive.tinted_colors(tint),
            _ => primitive.values(attribute, element.width(), 0.0),
        };
        if matches!(attribute, Attribute::Color(_)) {
            values.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
        }
        let needs_range = matches!(attribute, Attribute::Position | Attribute::MorphPosition(_));
        self.binary.vertex_floats(&values, element, needs_range)
    }

    /// glTF holds influences in sets of four.
    fn write_skin(&mut self, primitive: &Primitive<'_>, width: usize, attributes: &mut Value) -> io::Result<()> {
        let sets = width.div_ceil(4);
        let [joints, weights] =
            [Attribute::Joints, Attribute::Weights].map(|kind| primitive.values(kind, 4 * sets, 0.0));
        for number in 0..sets {
            let [joints, weights]: [Vec<f32>; 2] = [&joints, &weights]
                .map(|all| all.chunks_exact(4).skip(number).step_by(sets).flatten().copied().collect());
            set(attributes, &format!("JOINTS_{number}"), self.binary.joints(&joints)?);
            set(attributes, &format!("WEIGHTS_{number}"), self.binary.vertex_floats(&weights, Element::Vec4, false)?);
        }
        Ok(())
    }
}
