//! Arrays are left in the wasm's memory, from which JavaScript copies them once.

use meshblade::{Arrays, Attribute, Exporter, Mesh};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::attributes;
use crate::mesh::RawMesh;
use crate::record::{Record, record};
use crate::scratch::Scratch;

/// The arrays of a larger export are not kept for the next.
const MOST_INDICES_KEPT: usize = 1 << 19;

thread_local! {
    pub static EXPORTED: Scratch<(Exporter, Arrays)> = Scratch::default();
}

impl Record {
    /// The address of some numbers, and their count.
    pub fn view<T>(&mut self, values: &[T]) {
        self.add(&[values.as_ptr() as usize as f64, values.len() as f64]);
    }

    /// The indices; each submesh's count of triangles; and each attribute's kind, index, width and values.
    pub fn arrays(&mut self, mesh: &Mesh, arrays: &Arrays) {
        self.view(arrays.indices());
        self.list(arrays.submeshes(), |record, range| record.add(&[(range.len() / 3) as f64]));
        let described = mesh.attributes().filter_map(|(attribute, width)| {
            let index = match attribute {
                Attribute::Uv(set) | Attribute::Color(set) | Attribute::Custom(set) => set.into(),
                Attribute::MorphPosition(target) | Attribute::MorphNormal(target) => target,
                _ => 0,
            };
            let kind = attributes(index).iter().position(|known| *known == attribute)?;
            Some(([kind as f64, index.into(), width as f64], arrays.attribute(attribute)?))
        });
        self.list(described, |record, (slot, values)| {
            record.add(&slot);
            record.view(values);
        });
    }
}

#[wasm_bindgen]
impl RawMesh {
    /// About a pivot. The addresses hold until the next export.
    pub fn export(&self, x: f64, y: f64, z: f64) -> Outcome<Vec<f64>> {
        EXPORTED.with(|scratch| {
            scratch.lend(|(exporter, arrays)| {
                if arrays.indices().len() > MOST_INDICES_KEPT {
                    *arrays = Arrays::default();
                }
                exporter.try_prepare(&self.0)?.about([x, y, z]).try_fill(arrays)?;
                Ok(record(|record| record.arrays(&self.0, arrays)))
            })
        })
    }
}
