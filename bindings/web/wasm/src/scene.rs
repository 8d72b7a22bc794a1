//! A scene's objects, limits and cuts.

use meshblade::{Changes, Mesh, Object, ObjectId, Reason, Scene, Shape};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::{camera, exactly, optional, options, transform};
use crate::cut::CUTTER;
use crate::mesh::{RawMesh, pose};
use crate::record::{Record, record};
use crate::shape::RawShape;

/// An id is a JavaScript number: 32 bits of generation, and this many of slot. Objects in more slots would not fit in
/// the wasm's memory with their meshes.
const SLOT_BITS: u32 = 21;

pub fn number(id: ObjectId) -> f64 {
    (id.to_bits() >> 32 << SLOT_BITS | id.to_bits() & u64::from(u32::MAX)) as f64
}

pub fn id(number: f64) -> ObjectId {
    ObjectId::from_bits((number as u64) >> SLOT_BITS << 32 | number as u64 & ((1 << SLOT_BITS) - 1))
}

/// In the order of `REASONS` in `scene.ts`.
const REASONS: [Reason; 8] = {
    use Reason::*;
    [TimesCut, Vertices, Volume, Unseen, PieceBudget, TriangleBudget, Stale, Memory]
};

/// Which objects a call is about: those on some layers, and among `only` if that is given.
pub struct Choice {
    pub layers: u32,
    only: Option<Vec<f64>>,
}

impl Choice {
    pub fn new(layers: u32, mut only: Option<Vec<f64>>) -> Self {
        only.iter_mut().for_each(|ids| ids.sort_unstable_by(f64::total_cmp));
        Self { layers, only }
    }

    pub fn has(&self, id: ObjectId, object: &Object) -> bool {
        let is_listed = |ids: &Vec<f64>| ids.binary_search_by(|listed| listed.total_cmp(&number(id))).is_ok();
        object.layers & self.layers != 0 && self.only.as_ref().is_none_or(is_listed)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawScene(pub(crate) Scene);

impl RawScene {
    fn drawn(&self, shape: &RawShape, choice: &Choice) -> Outcome<Shape> {
        shape.drawn(|pattern| self.0.draw(pattern, |id, object| choice.has(id, object)))
    }
}

#[wasm_bindgen]
impl RawScene {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn insert(&mut self, mesh: &RawMesh, matrix: &[f64], is_piece: bool) -> Outcome<f64> {
        if self.0.len() >> SLOT_BITS > 0 {
            return Err(JsError::new("a scene holds at most 2,097,152 objects"));
        }
        let insert = if is_piece { Scene::insert_piece } else { Scene::insert };
        Ok(number(insert(&mut self.0, mesh.0.clone(), transform(matrix)?)?))
    }

    pub fn remove(&mut self, object: f64) -> Outcome<()> {
        Ok(self.0.remove(id(object)).map(drop)?)
    }

    pub fn has(&self, object: f64) -> bool {
        self.0.get(id(object)).is_ok()
    }

    pub fn ids(&self) -> Vec<f64> {
        self.0.iter().map(|(id, _)| number(id)).collect()
    }

    pub fn mesh(&self, object: f64) -> Outcome<RawMesh> {
        Ok(RawMesh(Mesh::clone(self.0.get(id(object))?.mesh())))
    }

    /// Its matrix and pivot; whether it is a piece and a stump; and what `set_state` takes.
    pub fn describe(&self, object: f64) -> Outcome<Vec<f64>> {
        let object = self.0.get(id(object))?;
        let kinds = [object.is_piece(), object.is_stump()].map(f64::from);
        let state = [object.layers.into(), object.visible.into(), object.importance.into(), object.tag as f64];
        Ok([object.transform().to_columns().as_flattened(), &object.pivot(), &kinds, &state].concat())
    }

    pub fn set_state(&mut self, object: f64, layers: u32, visible: bool, importance: f32, tag: f64) -> Outcome<()> {
        let object = self.0.get_mut(id(object))?;
        (object.layers, object.visible, object.importance, object.tag) = (layers, visible, importance, tag as u64);
        Ok(())
    }

    pub fn set_transform(&mut self, object: f64, matrix: &[f64]) -> Outcome<()> {
        Ok(self.0.set_transform(id(object), transform(matrix)?)?)
    }

    pub fn set_pose(&mut self, object: f64, joints: &[f64], morphs: &[f32]) -> Outcome<()> {
        Ok(self.0.set_pose(id(object), &pose(joints, morphs)?)?)
    }

    pub fn set_mesh(&mut self, object: f64, mesh: &RawMesh) -> Outcome<()> {
        Ok(self.0.set_mesh(id(object), mesh.0.clone())?)
    }

    /// `seen_from` is a camera, or empty.
    pub fn set_limits(&mut self, numbers: &[f64], seen_from: &[f64]) -> Outcome<()> {
        let [times_cut, vertices, volume, pieces, triangles] = exactly(numbers)?;
        let visible_from = (!seen_from.is_empty()).then(|| camera(seen_from)).transpose()?;
        let limits = self.0.limits_mut();
        (limits.max_times_cut, limits.max_vertices) = (optional(times_cut).map(|most| most as u32), optional(vertices));
        (limits.max_pieces, limits.max_triangles) = (optional(pieces), optional(triangles));
        (limits.min_volume, limits.visible_from) = (volume, visible_from.map(|(camera, _)| camera.frustum()));
        Ok(())
    }

    /// A pattern's cells for the chosen objects. Any other shape is copied.
    pub fn draw(&self, shape: &RawShape, layers: u32, only: Option<Vec<f64>>) -> Outcome<RawShape> {
        Ok(self.drawn(shape, &Choice::new(layers, only))?.into())
    }

    /// The chosen objects that a shape may cut.
    pub fn reached(&self, shape: &RawShape, layers: u32, only: Option<Vec<f64>>) -> Outcome<Vec<f64>> {
        let choice = Choice::new(layers, only);
        let shape = self.drawn(shape, &choice)?;
        let reached = self.0.iter().filter(|(id, object)| choice.has(*id, object) && shape.may_reach(&object.bounds()));
        Ok(reached.map(|(id, _)| number(id)).collect())
    }

    pub fn cut(&mut self, shape: &RawShape, settings: &[f64], only: Option<Vec<f64>>) -> Outcome<Vec<f64>> {
        let (options, mut changes) = (options(settings)?, Changes::new());
        let choice = Choice::new(options.layers, only);
        let job = self.0.plan_where(&self.drawn(shape, &choice)?, &options, |id, object| choice.has(id, object))?;
        self.0.commit(CUTTER.with(|scratch| scratch.lend(|cutter| job.run(cutter))), &mut changes);
        Ok(record(|record| record.changes(&changes)))
    }
}

impl Record {
    fn changes(&mut self, changes: &Changes) {
        self.list(changes.cuts(), |record, cut| {
            record.add(&[number(cut.object)]);
            record.list(cut.pieces, |record, piece| {
                record.add(&[number(piece.object)]);
                record.place(piece.sides, piece.push);
                record.mass(&piece.mass);
                record.optional(piece.joint);
            });
            record.findings(cut.outlines, cut.report, cut.bonds);
        });
        let dropped: Vec<_> = changes.dropped().iter().map(|(parent, _, reason)| (*parent, *reason)).collect();
        for objects in [changes.skipped(), &dropped, changes.retired()] {
            self.list(objects, |record, (object, reason)| {
                record.add(&[number(*object)]);
                record.optional(REASONS.iter().position(|known| known == reason));
            });
        }
    }
}
