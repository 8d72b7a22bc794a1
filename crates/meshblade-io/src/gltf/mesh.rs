//! All the primitives of a glTF mesh, as one mesh with a submesh for each.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use meshblade::{Attribute, Mesh};
use serde_json::Value;

use super::accessor::Numbers;
use super::draco::{DRACO, Draco};
use super::json::{item, list, optional, remove_extension, whole, without};
use super::{Document, names};
use crate::error::{Step, quoted};
use crate::model::{Geometry, Surface};
use crate::polygons::sanitize;
use crate::source::Source;

/// Values of an attribute, and the place in the attribute where they go: later sets of a skin follow the first.
struct Column {
    attribute: Attribute,
    offset: usize,
    numbers: Rc<Numbers<f32>>,
}

struct Primitive {
    columns: Vec<Column>,
    /// The vertices that its triangles use, in order. Primitives often share one long array.
    used: Vec<u32>,
    /// Places in `used`.
    indices: Vec<u32>,
}

struct Reader<'a, 'b> {
    document: &'a Document,
    source: &'a mut Source<'b>,
    decoded: HashMap<usize, Rc<Numbers<f32>>>,
    customs: Vec<String>,
}

fn triangles(indices: Vec<u32>, mode: usize) -> Vec<u32> {
    let starts = 0..indices.len().saturating_sub(2);
    match mode {
        5 => starts.flat_map(|at| [at, at + 1 + at % 2, at + 2 - at % 2].map(|at| indices[at])).collect(),
        6 => starts.flat_map(|at| [at + 1, at + 2, 0].map(|at| indices[at])).collect(),
        _ => indices[..indices.len() / 3 * 3].to_vec(),
    }
}

impl Reader<'_, '_> {
    fn numbers(&mut self, name: &str, accessor: &Value, draco: Option<&Draco<'_>>) -> Step<Rc<Numbers<f32>>> {
        let index = whole(accessor).ok_or_else(|| format!("its {} names no accessor", quoted(name)))?;
        let json = item(&self.document.json, "accessors", index)?;
        if let Some(numbers) = draco.map_or(Ok(None), |draco| draco.attribute(name, json, &self.source.budget))? {
            return Ok(Rc::new(numbers));
        } else if let Some(numbers) = self.decoded.get(&index) {
            return Ok(numbers.clone());
        }
        let numbers = Rc::new(self.document.floats(index, &self.source.budget)?);
        Ok(self.decoded.entry(index).or_insert(numbers).clone())
    }

    fn columns(&mut self, primitive: &Value, draco: Option<&Draco<'_>>) -> Step<Vec<Column>> {
        let mut columns = Vec::new();
        let targets = list(primitive, "targets").iter().zip(0..=u16::MAX).map(|(own, target)| (own, Some(target)));
        for (members, target) in [(&primitive["attributes"], None)].into_iter().chain(targets) {
            for (name, accessor) in members.as_object().into_iter().flatten() {
                let skin = |prefix: &str, attribute| {
                    Some((attribute, 4 * name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|set| *set < 4)?))
                };
                let place = match target {
                    Some(target) => names::morph_attribute(name, target).map(|attribute| (attribute, 0)),
                    None => names::attribute(name, &mut self.customs)
                        .map(|own| (own, 0))
                        .or(skin("JOINTS_", Attribute::Joints))
                        .or(skin("WEIGHTS_", Attribute::Weights)),
                };
                match place {
                    Some((attribute, offset)) => {
                        columns.push(Column {
                            attribute,
                            offset,
                            numbers: self.numbers(name, accessor, draco.filter(|_| target.is_none()))?,
                        });
                    }
                    None => self.source.warn(format!(
                        "the {}attribute {} is left out",
                        target.map_or("", |_| "morph "),
                        quoted(name)
                    )),
                }
            }
        }
        Ok(columns)
    }

    fn primitive(&mut self, json: &Value) -> Step<Option<Primitive>> {
        let mode = optional(json, "mode")?.unwrap_or(4);
        if !(4..=6).contains(&mode) || json["attributes"]["POSITION"].is_null() {
            self.source.warn("points and lines are left out");
            return Ok(None);
        }
        let draco = Draco::decode(self.document, json, &self.source.budget)?;
        let columns = self.columns(json, draco.as_ref())?;
        let positions =
            columns.iter().find(|column| column.attribute == Attribute::Position).filter(|own| own.numbers.width == 3);
        let count = positions.ok_or("its positions are not of three numbers")?.numbers.count();
        if let Some(short) = columns.iter().find(|column| column.numbers.count() < count) {
            return Err(format!(
                "its {} has {} elements, and its positions {count}",
                short.attribute,
                short.numbers.count()
            ));
        }
        self.source.budget.spend(count, 4, "vertices")?;
        let mut indices = match (draco, optional(json, "indices")?) {
            (Some(draco), _) => draco.indices(),
            (None, Some(accessor)) => triangles(self.document.indices(accessor, &self.source.budget)?, mode),
            (None, None) => triangles((0..count as u32).collect(), mode),
        };
        self.source.budget.spend(indices.len() / 3, 128, "triangles")?;
        let mut places = vec![u32::MAX; count];
        for (at, &index) in indices.iter().enumerate() {
            *places
                .get_mut(index as usize)
                .ok_or_else(|| format!("index {at} names vertex {index}, and there are only {count}"))? = 0;
        }
        let used: Vec<_> = (0..count as u32).filter(|vertex| places[*vertex as usize] == 0).collect();
        used.iter().zip(0..).for_each(|(vertex, place)| places[*vertex as usize] = place);
        indices.iter_mut().for_each(|index| *index = places[*index as usize]);
        Ok((!indices.is_empty()).then_some(Primitive { columns, used, indices }))
    }

    /// One array for each attribute that any primitive has. The others get zeroes there, or white.
    fn merge(&self, primitives: &[Primitive], targets: usize) -> Step<BTreeMap<Attribute, Numbers<f32>>> {
        let always = [(Attribute::Normal, 3), (Attribute::Uv(0), 2)].into_iter();
        let mut widths: BTreeMap<_, _> =
            always.chain((0..=u16::MAX).take(targets).map(|own| (Attribute::MorphPosition(own), 3))).collect();
        for column in primitives.iter().flat_map(|primitive| &primitive.columns) {
            let is_skin = matches!(column.attribute, Attribute::Joints | Attribute::Weights);
            for attribute in if is_skin { vec![Attribute::Joints, Attribute::Weights] } else { vec![column.attribute] }
            {
                let width = widths.entry(attribute).or_default();
                *width = (column.offset + column.numbers.width).max(*width);
            }
        }
        let count: usize = primitives.iter().map(|primitive| primitive.used.len()).sum();
        self.source.budget.spend(count, 8 * widths.values().sum::<usize>(), "vertices")?;
        let blank = |attribute, width| Numbers {
            values: vec![f32::from(matches!(attribute, Attribute::Color(_))); count * width],
            width,
        };
        let mut arrays: BTreeMap<_, _> =
            widths.into_iter().map(|(attribute, width)| (attribute, blank(attribute, width))).collect();
        let mut first = 0;
        for primitive in primitives {
            for Column { attribute, offset, numbers } in &primitive.columns {
                let Some(array) = arrays.get_mut(attribute).filter(|array| array.width > 0) else { continue };
                for (out, vertex) in
                    array.values[first * array.width..].chunks_exact_mut(array.width).zip(&primitive.used)
                {
                    out[*offset..][..numbers.width]
                        .copy_from_slice(&numbers.values[*vertex as usize * numbers.width..][..numbers.width]);
                }
            }
            first += primitive.used.len();
        }
        arrays.iter_mut().filter(|own| *own.0 != Attribute::Position).for_each(|own| sanitize(&mut own.1.values));
        arrays
            .get_mut(&Attribute::Weights)
            .into_iter()
            .flat_map(|own| &mut own.values)
            .for_each(|weight| *weight = weight.max(0.0));
        Ok(arrays)
    }
}

/// `None` for a mesh with no triangles.
pub fn read(document: &Document, json: &Value, source: &mut Source<'_>) -> Step<Option<Geometry>> {
    let mut reader = Reader { document, source, decoded: HashMap::new(), customs: Vec::new() };
    let (mut primitives, mut surfaces, mut targets) = (Vec::new(), Vec::new(), 0);
    for (at, own) in list(json, "primitives").iter().enumerate() {
        let Some(primitive) = reader.primitive(own).map_err(|cause| format!("primitive {at}: {cause}"))? else {
            continue;
        };
        let mut rest = Value::Object(without(own, &["attributes", "indices", "material", "mode", "targets"]));
        // These two name the old vertices.
        [DRACO, "CESIUM_primitive_outline"].iter().for_each(|name| remove_extension(&mut rest, name));
        let mut attributes: Vec<_> = primitive.columns.iter().map(|column| column.attribute).collect();
        attributes.sort_unstable();
        attributes.dedup();
        surfaces.push(Surface { material: optional(own, "material")?, attributes, rest: without(&rest, &[]) });
        targets = list(own, "targets").len().max(targets);
        primitives.push(primitive);
    }
    let arrays = reader.merge(&primitives, targets)?;
    let Some(positions) = arrays.get(&Attribute::Position) else { return Ok(None) };
    let (mut indices, mut first) = (Vec::new(), 0);
    for primitive in &primitives {
        indices.extend(primitive.indices.iter().map(|index| first + index));
        first += primitive.used.len() as u32;
    }
    let counts: Vec<_> = primitives.iter().map(|primitive| primitive.indices.len() / 3).collect();
    let builder = Mesh::builder(positions.values.as_chunks().0, &indices).submeshes(&counts);
    let builder =
        arrays.iter().fold(builder, |builder, (attribute, own)| builder.attribute(*attribute, own.width, &own.values));
    let mut geometry = Geometry::new(builder.build().map_err(|cause| cause.to_string())?, surfaces);
    if let Some((joints, weights)) = arrays.get(&Attribute::Joints).zip(arrays.get(&Attribute::Weights)) {
        let heaviest = (0..weights.width).rev().max_by(|a, b| weights.values[*a].total_cmp(&weights.values[*b]));
        geometry.first_joint = heaviest.map_or(0, |at| joints.values[at] as usize);
    }
    Ok(Some(Geometry { custom_names: reader.customs, rest: without(json, &["primitives"]), ..geometry }))
}
