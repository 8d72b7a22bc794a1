//! One glTF primitive, decoded to triangles and columns of vertex data.

use std::collections::HashMap;
use std::rc::Rc;

use meshblade::Attribute;

use super::accessor::Numbers;
use super::draco::Draco;
use super::{Document, names, schema};
use crate::compact::compact;
use crate::error::{Step, quoted};
use crate::source::Source;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;
/// About what a triangle takes while a mesh is built.
const TRIANGLE_BYTES: usize = 128;

/// Values of an attribute, and the place in the attribute where they go: later sets of a skin follow the first.
pub struct Column {
    pub attribute: Attribute,
    pub offset: usize,
    pub numbers: Rc<Numbers<f32>>,
}

pub struct Primitive {
    pub columns: Vec<Column>,
    /// The vertices that its triangles use, in order. Primitives often share one long array.
    pub used: Vec<u32>,
    /// Places in `used`.
    pub indices: Vec<u32>,
}

/// Decodes the primitives of a whole document. An accessor that several name is decoded, and charged, once.
pub struct Decoder<'a> {
    document: &'a Document,
    uses_left: HashMap<usize, usize>,
    shared: HashMap<usize, Rc<Numbers<f32>>>,
}

fn triangle_list(mut indices: Vec<u32>, mode: usize) -> Vec<u32> {
    let starts = 0..indices.len().saturating_sub(2);
    match mode {
        STRIP => starts.flat_map(|at| [at, at + 1 + at % 2, at + 2 - at % 2].map(|at| indices[at])).collect(),
        FAN => starts.flat_map(|at| [at + 1, at + 2, 0].map(|at| indices[at])).collect(),
        _ => {
            indices.truncate(indices.len() / 3 * 3);
            indices
        }
    }
}

/// How many vertices there are, which every column must cover.
fn vertex_count(columns: &[Column]) -> Step<usize> {
    let positions = columns.iter().find(|column| column.attribute == Attribute::Position && column.numbers.width == 3);
    let count = positions.ok_or("its positions are not of three numbers")?.numbers.count();
    match columns.iter().find(|column| column.numbers.count() < count) {
        Some(Column { attribute, numbers, .. }) => {
            Err(format!("its {attribute} has {} elements, and its positions {count}", numbers.count()))
        }
        None => Ok(count),
    }
}

impl<'a> Decoder<'a> {
    pub fn new(document: &'a Document, meshes: &[schema::Mesh]) -> Self {
        let mut uses_left = HashMap::new();
        for primitive in meshes.iter().flat_map(|mesh| &mesh.primitives) {
            for (_, accessor) in primitive.targets.iter().chain([&primitive.attributes]).flat_map(|named| &named.0) {
                *uses_left.entry(*accessor).or_default() += 1;
            }
        }
        Self { document, uses_left, shared: HashMap::new() }
    }

    /// `None` for one with no triangles. `customs` gathers the names of its mesh's custom channels.
    pub fn decode(
        &mut self,
        primitive: &schema::Primitive,
        customs: &mut Vec<String>,
        source: &mut Source,
    ) -> Step<Option<Primitive>> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        if !matches!(mode, TRIANGLES | STRIP | FAN) || primitive.attributes.get("POSITION").is_none() {
            source.warn("points and lines are left out");
            return Ok(None);
        }
        let compressed = primitive.extensions.draco.as_ref();
        let draco = compressed.map(|extension| Draco::decode(self.document, extension, &source.budget)).transpose()?;
        let mut columns = self.vertex_columns(&primitive.attributes, draco.as_ref(), customs, source)?;
        columns.extend(self.morph_columns(&primitive.targets, source)?);
        let count = vertex_count(&columns)?;

        let mut indices = match (draco, primitive.indices) {
            (Some(draco), _) => draco.indices(),
            (None, Some(accessor)) => triangle_list(self.document.indices(accessor, &source.budget)?, mode),
            (None, None) => triangle_list((0..count as u32).collect(), mode),
        };
        source.budget.spend(indices.len() / 3, TRIANGLE_BYTES, "triangles")?;
        if let Some(at) = indices.iter().position(|index| *index as usize >= count) {
            return Err(format!("index {at} names vertex {}, and there are only {count}", indices[at]));
        }
        let used = compact(&mut indices);
        Ok((!indices.is_empty()).then_some(Primitive { columns, used, indices }))
    }

    fn vertex_columns(
        &mut self,
        attributes: &schema::Attributes,
        draco: Option<&Draco<'_>>,
        customs: &mut Vec<String>,
        source: &mut Source,
    ) -> Step<Vec<Column>> {
        let mut columns = Vec::new();
        for (name, accessor) in &attributes.0 {
            if names::is_custom(name) && self.document.is_foreign(*accessor) {
                source
                    .warn(format!("the attribute {} is left out: it is from outside the model's folder", quoted(name)));
                continue;
            }
            let whole_attribute = names::attribute(name, customs).map(|attribute| (attribute, 0));
            let Some((attribute, offset)) = whole_attribute.or(names::skin_attribute(name)) else {
                source.warn(format!("the attribute {} is left out", quoted(name)));
                continue;
            };
            let entry = self.document.accessor(*accessor)?;
            let numbers = match draco.map_or(Ok(None), |draco| draco.attribute(name, entry, &source.budget))? {
                Some(unpacked) => Rc::new(unpacked),
                None => self.numbers(*accessor, source)?,
            };
            columns.push(Column { attribute, offset, numbers });
        }
        Ok(columns)
    }

    fn morph_columns(&mut self, targets: &[schema::Attributes], source: &mut Source) -> Step<Vec<Column>> {
        let mut columns = Vec::new();
        for (attributes, target) in targets.iter().zip(0..=u16::MAX) {
            for (name, accessor) in &attributes.0 {
                match names::morph_attribute(name, target) {
                    Some(attribute) => {
                        columns.push(Column { attribute, offset: 0, numbers: self.numbers(*accessor, source)? });
                    }
                    None => source.warn(format!("the morph attribute {} is left out", quoted(name))),
                }
            }
        }
        Ok(columns)
    }

    /// It is held for as long as another primitive may want it.
    fn numbers(&mut self, accessor: usize, source: &Source) -> Step<Rc<Numbers<f32>>> {
        let numbers = match self.shared.remove(&accessor) {
            Some(numbers) => numbers,
            None => Rc::new(self.document.floats(accessor, &source.budget)?),
        };
        let uses_left = self.uses_left.entry(accessor).or_default();
        *uses_left = uses_left.saturating_sub(1);
        if *uses_left > 0 {
            self.shared.insert(accessor, numbers.clone());
        }
        Ok(numbers)
    }
}
