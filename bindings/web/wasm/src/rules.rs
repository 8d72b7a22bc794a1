//! The core's rules that need no mesh.

use meshblade::{PolledTracker, Primitive, Transform};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::columns;

/// What a scale of zero flattens is cut and picked as if it were this thin, for its size.
const FLAT_THICKNESS: f64 = 1e-6;

#[wasm_bindgen]
pub fn thickened(matrix: &[f64]) -> Outcome<Vec<f64>> {
    Ok(Transform::thickened(columns(matrix)?, FLAT_THICKNESS)?.to_columns().as_flattened().to_vec())
}

#[wasm_bindgen]
pub fn is_stroke(pressed_x: f64, pressed_y: f64, x: f64, y: f64) -> bool {
    PolledTracker::is_stroke([pressed_x, pressed_y], [x, y])
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawPrimitives(Vec<Primitive>);

#[wasm_bindgen]
impl RawPrimitives {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Each matrix has 16 numbers.
    pub fn add(&mut self, parent: u32, matrices: &[f64], joints: &[u32], morph_weights: &[f32]) {
        let primitive = Primitive::new(parent.into()).skinned_by(joints.iter().map(|joint| u64::from(*joint)));
        let matrices = matrices.as_chunks::<4>().0.as_chunks::<4>().0.iter().copied();
        self.0.push(matrices.fold(primitive.weighted_by(morph_weights), Primitive::placed_by));
    }

    /// For each primitive, the number of its solid.
    pub fn solids(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.0.len()];
        for (number, solid) in Primitive::solids(&self.0).iter().enumerate() {
            solid.iter().for_each(|primitive| numbers[*primitive] = number);
        }
        numbers
    }
}
