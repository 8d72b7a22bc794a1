//! All the primitives of a glTF mesh, as one mesh with a submesh for each.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use meshblade::{Attribute, Mesh};

use super::accessor::Numbers;
use super::json::without;
use super::primitive::{Column, Decoder, Primitive};
use super::{Document, schema};
use crate::budget::Budget;
use crate::error::Step;
use crate::object::{Geometry, Surface};
use crate::polygons::sanitize;
use crate::source::Source;

/// The values of each attribute, for all the vertices of a mesh.
type Channels = BTreeMap<Attribute, Numbers<f32>>;

/// What the glTF meshes that differ only in names and materials share.
struct Shape {
    mesh: Mesh,
    /// For each submesh: its primitive's place in the glTF mesh, and the attributes that it gave.
    submeshes: Vec<(usize, Vec<Attribute>)>,
    custom_names: Vec<String>,
    first_joint: usize,
}

/// Reads each mesh of a document when it is first asked for.
pub struct MeshReader<'a> {
    document: &'a Document,
    meshes: &'a [schema::Mesh],
    decoder: Decoder<'a>,
    /// By primitives that have no material.
    shapes: HashMap<Vec<schema::Primitive>, Option<Shape>>,
    geometries: HashMap<usize, Option<Arc<Geometry>>>,
}

impl<'a> MeshReader<'a> {
    pub fn new(document: &'a Document, meshes: &'a [schema::Mesh]) -> Self {
        let decoder = Decoder::new(document, meshes);
        Self { document, meshes, decoder, shapes: HashMap::new(), geometries: HashMap::new() }
    }

    /// `None` for a mesh with no triangles.
    pub fn geometry(&mut self, number: usize, source: &mut Source) -> Step<Option<Arc<Geometry>>> {
        if let Some(geometry) = self.geometries.get(&number) {
            return Ok(geometry.clone());
        }
        let entry = schema::item(self.meshes, "meshes", number)?;
        let unpainted = |primitive: &schema::Primitive| schema::Primitive { material: None, ..primitive.clone() };
        let key: Vec<_> = entry.primitives.iter().map(unpainted).collect();
        if !self.shapes.contains_key(&key) {
            let shape = self.read_shape(&key, source).map_err(|cause| format!("mesh {number}: {cause}"))?;
            self.shapes.insert(key.clone(), shape);
        }
        let geometry = self.shapes[&key].as_ref().map(|shape| Arc::new(self.dress(shape, number)));
        self.geometries.insert(number, geometry.clone());
        Ok(geometry)
    }

    fn read_shape(&mut self, entries: &[schema::Primitive], source: &mut Source) -> Step<Option<Shape>> {
        let (mut primitives, mut submeshes, mut custom_names, mut targets) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (place, entry) in entries.iter().enumerate() {
            let decoded = self.decoder.decode(entry, &mut custom_names, source);
            let Some(primitive) = decoded.map_err(|cause| format!("primitive {place}: {cause}"))? else { continue };
            let mut attributes: Vec<_> = primitive.columns.iter().map(|column| column.attribute).collect();
            attributes.sort_unstable();
            attributes.dedup();
            submeshes.push((place, attributes));
            targets = targets.max(entry.targets.len());
            primitives.push(primitive);
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let channels = merge(&primitives, targets, &source.budget)?;
        let (mesh, first_joint) = (build(&primitives, &channels)?, first_joint(&channels).unwrap_or(0));
        Ok(Some(Shape { mesh, submeshes, custom_names, first_joint }))
    }

    /// Gives a shape one glTF mesh's materials, extras and extensions.
    fn dress(&self, shape: &Shape, number: usize) -> Geometry {
        let (entry, json) = (&self.meshes[number], &self.document.json["meshes"][number]);
        let surface = |(place, attributes): &(usize, Vec<Attribute>)| Surface {
            material: entry.primitives[*place].material,
            attributes: attributes.clone(),
            rest: without(&json["primitives"][place], &["attributes", "indices", "material", "mode", "targets"]),
        };
        Geometry {
            custom_names: shape.custom_names.clone(),
            weights: entry.weights.clone(),
            rest: without(json, &["primitives"]),
            first_joint: shape.first_joint,
            ..Geometry::new(shape.mesh.clone(), shape.submeshes.iter().map(surface).collect())
        }
    }
}

/// Each attribute that any primitive has, or that caps need, with its greatest width.
fn channel_widths(primitives: &[Primitive], targets: usize) -> BTreeMap<Attribute, usize> {
    let mut widths = BTreeMap::from([(Attribute::Normal, 3), (Attribute::Uv(0), 2)]);
    widths.extend((0..=u16::MAX).take(targets).map(|target| (Attribute::MorphPosition(target), 3)));
    for column in primitives.iter().flat_map(|primitive| &primitive.columns) {
        let widened: &[Attribute] = match column.attribute {
            Attribute::Joints | Attribute::Weights => &[Attribute::Joints, Attribute::Weights],
            _ => &[column.attribute],
        };
        for attribute in widened {
            let width = widths.entry(*attribute).or_default();
            *width = (column.offset + column.numbers.width).max(*width);
        }
    }
    widths
}

/// A primitive that lacks an attribute gets zeroes there, or white.
fn merge(primitives: &[Primitive], targets: usize, budget: &Budget) -> Step<Channels> {
    let widths = channel_widths(primitives, targets);
    let count: usize = primitives.iter().map(|primitive| primitive.used.len()).sum();
    budget.spend(count, 8 * widths.values().sum::<usize>(), "vertices")?;
    let blank = |(attribute, width)| {
        let fill = if matches!(attribute, Attribute::Color(_)) { 1.0 } else { 0.0 };
        (attribute, Numbers { values: vec![fill; count * width], width })
    };
    let mut channels: Channels = widths.into_iter().map(blank).collect();

    let mut first_vertex = 0;
    for primitive in primitives {
        for Column { attribute, offset, numbers } in &primitive.columns {
            let Some(channel) = channels.get_mut(attribute).filter(|channel| channel.width > 0) else { continue };
            let elements = channel.values[first_vertex * channel.width..].chunks_exact_mut(channel.width);
            for (element, vertex) in elements.zip(&primitive.used) {
                element[*offset..][..numbers.width].copy_from_slice(numbers.element(*vertex as usize));
            }
        }
        first_vertex += primitive.used.len();
    }
    for (attribute, channel) in channels.iter_mut().filter(|(attribute, _)| **attribute != Attribute::Position) {
        sanitize(&mut channel.values);
        if *attribute == Attribute::Weights {
            channel.values.iter_mut().for_each(|weight| *weight = weight.max(0.0));
        }
    }
    Ok(channels)
}

fn build(primitives: &[Primitive], channels: &Channels) -> Step<Mesh> {
    let (mut indices, mut first_vertex) = (Vec::new(), 0);
    for primitive in primitives {
        indices.extend(primitive.indices.iter().map(|index| first_vertex + index));
        first_vertex += primitive.used.len() as u32;
    }
    let counts: Vec<_> = primitives.iter().map(|primitive| primitive.indices.len() / 3).collect();
    let mut builder = Mesh::builder(channels[&Attribute::Position].values.as_chunks().0, &indices).submeshes(&counts);
    for (attribute, channel) in channels {
        builder = builder.attribute(*attribute, channel.width, &channel.values);
    }
    builder.build().map_err(|cause| cause.to_string())
}

/// The joint with the most weight on the first vertex.
fn first_joint(channels: &Channels) -> Option<usize> {
    let (joints, weights) = (channels.get(&Attribute::Joints)?, channels.get(&Attribute::Weights)?.element(0));
    let heaviest = (0..weights.len()).rev().max_by(|a, b| weights[*a].total_cmp(&weights[*b]))?;
    Some(joints.values[heaviest] as usize)
}
