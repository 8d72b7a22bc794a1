//! Following a finger or a sword.

use meshblade::{PolledTracker, Strike};
use pyo3::prelude::*;

use crate::refused;
use crate::scene::Scene;
use crate::shape::{CARVING_WEIGHT, Camera, Shape};

#[pyclass]
pub struct Tracker(PolledTracker);

/// Each object's number, and what cuts it.
type Strikes = Vec<(usize, Shape)>;

fn numbered(scene: &Scene, strikes: &[Strike]) -> PyResult<Strikes> {
    let known = strikes.iter().filter_map(|strike| Some((scene.world.owner(strike.object)?.0, strike.shape.clone())));
    known.map(|(number, shape)| Ok((number, Shape::ready(Ok(shape), CARVING_WEIGHT)?))).collect()
}

#[pymethods]
impl Tracker {
    /// With a kerf, it gives strokes.
    #[new]
    fn new(min_speed: f64, kerf: Option<f64>) -> PyResult<Self> {
        let tracker = PolledTracker::new(min_speed);
        kerf.iter().fold(tracker, |tracker, kerf| tracker?.curved(*kerf)).map(Self).map_err(refused)
    }

    fn sword(&mut self, scene: &Scene, edge: [[f64; 3]; 2], seconds: f64) -> PyResult<Strikes> {
        numbered(scene, self.0.sword(&scene.world.scene, edge[0], edge[1], seconds).map_err(refused)?)
    }

    fn finger(&mut self, scene: &Scene, camera: &Camera, pixel: [f64; 2], seconds: f64) -> PyResult<Strikes> {
        numbered(scene, self.0.finger(&scene.world.scene, &camera.0, pixel, seconds).map_err(refused)?)
    }

    fn lift(&mut self, scene: &Scene) -> PyResult<Strikes> {
        numbered(scene, self.0.lift(&scene.world.scene))
    }
}
