//! The core, with flat arrays and numbers for arguments. The TypeScript in `../src` is its only caller.

mod cut;
mod pick;
mod rules;
mod scratch;

use meshblade::{Arrays, Attribute, Exporter, Indices, Mesh, Pose, Transform};
use wasm_bindgen::prelude::*;

use crate::scratch::Scratch;

type Outcome<T> = Result<T, JsError>;

fn attribute(kind: u32, index: u16) -> Outcome<Attribute> {
    use Attribute::*;
    let set = index as u8;
    let kinds = [
        Position,
        Normal,
        Tangent,
        Uv(set),
        Color(set),
        Custom(set),
        Joints,
        Weights,
        MorphPosition(index),
        MorphNormal(index),
    ];
    kinds.get(kind as usize).copied().ok_or_else(|| JsError::new("unknown attribute"))
}

fn columns(matrix: &[f64]) -> Outcome<[[f64; 4]; 4]> {
    matrix
        .as_chunks()
        .0
        .try_into()
        .ok()
        .filter(|_| matrix.len() == 16)
        .ok_or_else(|| JsError::new("a matrix has 16 numbers"))
}

/// The identity, if it is empty.
fn transform(matrix: &[f64]) -> Outcome<Transform> {
    Ok(if matrix.is_empty() { Transform::IDENTITY } else { Transform::from_columns(columns(matrix)?)? })
}

/// The arrays of a larger export are not kept for the next.
const MOST_INDICES_KEPT: usize = 1 << 19;

thread_local! {
    static EXPORTED: Scratch<(Exporter, Arrays)> = Scratch::default();
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawBuilder(Vec<(Attribute, usize, Vec<f32>)>);

#[wasm_bindgen]
impl RawBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Positions come first.
    pub fn add(&mut self, kind: u32, index: u16, width: usize, values: Vec<f32>) -> Outcome<()> {
        self.0.push((attribute(kind, index)?, width, values));
        Ok(())
    }

    pub fn build(&self, indices: Option<Vec<u32>>, submeshes: &[usize], mend_seams: bool) -> Outcome<RawMesh> {
        let positions = self.0.first().map_or(&[][..], |channel| channel.2.as_chunks().0);
        let builder =
            Mesh::builder(positions, indices.as_ref().map_or(Indices::None, Into::into)).mend_seams(mend_seams);
        let builder =
            self.0.iter().fold(builder, |builder, (kind, width, values)| builder.attribute(*kind, *width, values));
        Ok(RawMesh(if submeshes.is_empty() { builder } else { builder.submeshes(submeshes) }.build()?))
    }
}

#[wasm_bindgen]
pub struct RawMesh(Mesh);

#[wasm_bindgen]
impl RawMesh {
    pub fn triangle_count(&self) -> usize {
        self.0.triangle_count()
    }

    pub fn times_cut(&self) -> u32 {
        self.0.times_cut()
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    pub fn posed(&self, joints: &[f64], morphs: &[f32]) -> Outcome<RawMesh> {
        let joints = joints.chunks(16).map(columns).collect::<Outcome<Vec<_>>>()?;
        Ok(Self(self.0.posed(&Pose::new().with_joints(&joints)?.with_morphs(morphs)?)?))
    }

    pub fn baked(&self) -> Outcome<RawMesh> {
        Ok(Self(self.0.try_baked()?))
    }

    pub fn share(&self) -> RawMesh {
        Self(self.0.clone())
    }

    /// The volume, the centre, the moments and their rotation.
    pub fn mass(&self, matrix: &[f64]) -> Outcome<Vec<f64>> {
        let mass = self.0.mass().transformed(&transform(matrix)?);
        let (moments, rotation) = mass.principal();
        Ok([&[mass.volume()][..], &mass.center(), &moments, &rotation].concat())
    }

    pub fn hull(&self, limit: usize) -> Outcome<Vec<f32>> {
        Ok(self.0.hull(limit)?.points.into_flattened())
    }

    /// Returns the vertex count, the address of the indices, and where each submesh's end. They, and the addresses
    /// that `exported` gives, hold until the next export.
    pub fn export(&self, x: f64, y: f64, z: f64) -> Outcome<Vec<usize>> {
        EXPORTED.with(|scratch| {
            scratch.lend(|(exporter, arrays)| {
                if arrays.indices().len() > MOST_INDICES_KEPT {
                    *arrays = Arrays::default();
                }
                exporter.try_prepare(&self.0)?.about([x, y, z]).try_fill(arrays)?;
                let ends = arrays.submeshes().iter().map(|range| range.end);
                Ok([arrays.positions().len(), arrays.indices().as_ptr() as usize].into_iter().chain(ends).collect())
            })
        })
    }
}

#[wasm_bindgen]
pub fn release_memory() {
    cut::CUTTER.with(Scratch::release);
    EXPORTED.with(Scratch::release);
}

/// The address of one attribute of the last export, or 0.
#[wasm_bindgen]
pub fn exported(kind: u32, index: u16) -> Outcome<usize> {
    let attribute = attribute(kind, index)?;
    Ok(EXPORTED
        .with(|scratch| scratch.lend(|last| last.1.attribute(attribute).map_or(0, |values| values.as_ptr() as usize))))
}
