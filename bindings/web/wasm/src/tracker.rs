//! Following a finger or a sword.

use meshblade::{PolledTracker, Strike};
use wasm_bindgen::prelude::*;

use crate::arguments::{camera, exactly, vectors};
use crate::scene::{RawScene, number};
use crate::shape::RawShape;
use crate::{Outcome, needs_full};

/// Each call returns the objects that were struck, whose shapes `shape` then gives.
#[wasm_bindgen]
pub struct RawTracker {
    tracker: PolledTracker,
    strikes: Vec<Strike>,
}

#[wasm_bindgen]
impl RawTracker {
    /// With a kerf, it gives strokes.
    #[wasm_bindgen(constructor)]
    pub fn new(min_speed: f64, kerf: Option<f64>) -> Outcome<Self> {
        let tracker = PolledTracker::new(min_speed)?;
        let Some(kerf) = kerf else { return Ok(Self { tracker, strikes: Vec::new() }) };
        needs_full("curved strokes")?;
        Ok(Self { tracker: tracker.curved(kerf)?, strikes: Vec::new() })
    }

    pub fn sword(&mut self, scene: &RawScene, edge: &[f64], seconds: f64) -> Outcome<Vec<f64>> {
        let [base, tip] = vectors(edge)?;
        self.strikes = self.tracker.sword(&scene.0, base, tip, seconds)?.to_vec();
        Ok(self.struck())
    }

    /// A camera, and a pixel.
    pub fn finger(&mut self, scene: &RawScene, numbers: &[f64], seconds: f64) -> Outcome<Vec<f64>> {
        let (camera, pixel) = camera(numbers)?;
        self.strikes = self.tracker.finger(&scene.0, &camera, exactly::<2>(pixel)?, seconds)?.to_vec();
        Ok(self.struck())
    }

    pub fn lift(&mut self, scene: &RawScene) -> Vec<f64> {
        self.strikes = self.tracker.lift(&scene.0).to_vec();
        self.struck()
    }

    pub fn shape(&self, at: usize) -> RawShape {
        self.strikes[at].shape.clone().into()
    }

    fn struck(&self) -> Vec<f64> {
        self.strikes.iter().map(|strike| number(strike.object)).collect()
    }
}
