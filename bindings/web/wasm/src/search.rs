//! Questions about a scene. Each takes the layers and the objects that it is about.

use meshblade::{Bounds, Capsule, Decal, DecalBox, Faces, Query, Ray, SceneHit, SceneSearch, Sweep, Volume};
use wasm_bindgen::prelude::*;

use crate::arguments::{camera, exactly, transform, vectors};
use crate::record::{Record, record};
use crate::scene::{Choice, RawScene, id, number};
use crate::{Outcome, needs_full};

impl Record {
    fn hit(&mut self, hit: &SceneHit<'_>) {
        self.add(&[number(hit.object), hit.t(), hit.part() as f64, hit.submesh() as f64]);
        self.optional(hit.triangle());
        let uv = hit.uv(0).unwrap_or_default().map(f64::from);
        [&hit.barycentric()[..], &hit.point(), &hit.normal(), &hit.face_normal(), &uv]
            .iter()
            .for_each(|numbers| self.add(numbers));
    }
}

fn hits(hits: &[SceneHit<'_>]) -> Vec<f64> {
    record(|record| record.list(hits, Record::hit))
}

/// Its two ends, and its radius.
fn capsule(numbers: &[f64]) -> Outcome<Capsule> {
    let [ends @ .., radius] = exactly::<7>(numbers)?;
    let [from, to] = vectors(&ends)?;
    Ok(Capsule::new(from, to, radius)?)
}

/// A capsule; or a box's two corners, and its matrix if it has one.
fn volume(numbers: &[f64]) -> Outcome<Volume> {
    let Some((corners, matrix)) = numbers.split_at_checked(6).filter(|_| numbers.len() != 7) else {
        return Ok(capsule(numbers)?.into());
    };
    let [min, max] = vectors(corners)?;
    Ok(Volume::cuboid(Bounds { min, max }, &transform(matrix)?)?)
}

/// The objects that a question is about.
#[wasm_bindgen]
pub struct RawChoice(Choice);

#[wasm_bindgen]
impl RawChoice {
    #[wasm_bindgen(constructor)]
    pub fn new(layers: u32, only: Option<Vec<f64>>) -> Self {
        Self(Choice::new(layers, only))
    }
}

impl RawScene {
    fn ask<'a, T>(&'a self, choice: &RawChoice, question: impl FnOnce(SceneSearch<'a, '_>) -> T) -> T {
        question(self.0.search().objects(&|id, object| choice.0.has(id, object)))
    }
}

#[wasm_bindgen]
impl RawScene {
    /// A ray's origin, direction, range, radius and faces.
    pub fn pick(&self, choice: &RawChoice, ray: &[f64], wants_all: bool) -> Outcome<Vec<f64>> {
        let [line @ .., near, far, radius, faces] = exactly::<10>(ray)?;
        let ([origin, direction], faces) =
            (vectors(&line)?, [Faces::Both, Faces::Front, Faces::Back][faces as usize % 3]);
        let query = Query::from(Ray::new(origin, direction)?.between(near, far)?).thick(radius, 0.0)?.faces(faces);
        let (query, mut found) = (query.layers(choice.0.layers), Vec::new());
        let is_chosen =
            |hit: &SceneHit<'_>| self.0.get(hit.object).is_ok_and(|object| choice.0.has(hit.object, object));
        if wants_all {
            self.0.pick_all(query, &mut found);
            found.retain(is_chosen);
        } else {
            found.extend(self.0.pick_where(query, is_chosen));
        }
        Ok(hits(&found))
    }

    pub fn nearest(&self, choice: &RawChoice, point: &[f64], within: f64) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let [point] = vectors(point)?;
        Ok(hits(self.ask(choice, |search| search.nearest(point, within))?.as_slice()))
    }

    pub fn is_inside(&self, choice: &RawChoice, point: &[f64]) -> Outcome<bool> {
        needs_full("queries beyond rays")?;
        let [point] = vectors(point)?;
        Ok(self.ask(choice, |search| search.is_inside(point))?)
    }

    pub fn signed_distance(&self, choice: &RawChoice, point: &[f64]) -> Outcome<f64> {
        needs_full("queries beyond rays")?;
        let [point] = vectors(point)?;
        Ok(self.ask(choice, |search| search.signed_distance(point))?)
    }

    /// A list of no touch or one: its hit, normal and depth.
    pub fn sweep(&self, choice: &RawChoice, body: &[f64], direction: &[f64], distance: f64) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let sweep = Sweep::new(capsule(body)?, vectors::<1>(direction)?[0], distance)?;
        Ok(record(|record| {
            record.list(self.ask(choice, |search| search.sweep(&sweep)), |record, touch| {
                record.hit(&touch.hit);
                record.add(&touch.normal);
                record.add(&[touch.depth]);
            });
        }))
    }

    pub fn overlapping(&self, choice: &RawChoice, region: &[f64]) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let (volume, mut found) = (volume(region)?, Vec::new());
        self.ask(choice, |search| search.overlapping(volume, &mut found));
        Ok(hits(&found))
    }

    pub fn objects_overlapping(&self, choice: &RawChoice, region: &[f64]) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let (volume, mut found) = (volume(region)?, Vec::new());
        self.ask(choice, |search| search.objects_overlapping(volume, &mut found));
        Ok(found.into_iter().map(number).collect())
    }

    /// Not the object itself.
    pub fn objects_touching(&self, choice: &RawChoice, object: f64) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let (other, mut found) = (self.0.get(id(object))?.search(), Vec::new());
        self.ask(choice, |search| search.objects_touching(&other, &mut found));
        Ok(found.into_iter().map(number).filter(|found| *found != object).collect())
    }

    /// A camera, and then a box's two corners or a loop.
    pub fn select(&self, choice: &RawChoice, numbers: &[f64], visible_only: bool) -> Outcome<Vec<f64>> {
        needs_full("queries beyond rays")?;
        let (camera, pixels) = camera(numbers)?;
        let lasso = match pixels.as_chunks().0 {
            [from, to] => camera.marquee(*from, *to),
            path => camera.lasso(path),
        }?;
        let (lasso, mut found) = (if visible_only { lasso.visible_only()? } else { lasso }, Vec::new());
        self.ask(choice, |search| search.select(&lasso, &mut found));
        Ok(hits(&found))
    }

    /// From a decal box's centre, direction, up and size, and the widest angle unless that is negative.
    pub fn decals(&self, choice: &RawChoice, numbers: &[f64], widest_angle: f64) -> Outcome<RawDecals> {
        needs_full("queries beyond rays")?;
        let [center, direction, up, size] = vectors(numbers)?;
        let decal_box = DecalBox::new(center, direction, up, size)?;
        let decal_box = if widest_angle < 0.0 { decal_box } else { decal_box.widest_angle(widest_angle)? };
        let mut found = Vec::new();
        self.ask(choice, |search| {
            search.decals(&decal_box, &mut Decal::new(), |object, decal| {
                found.push((object, decal.arrays().clone(), decal.uvs().to_vec()));
            });
        });
        let description = record(|record| {
            let meshes = found.iter().filter_map(|found| Some((self.0.get(found.0).ok()?.mesh(), found)));
            record.list(meshes, |record, (mesh, (object, arrays, uvs))| {
                record.add(&[number(*object)]);
                record.arrays(mesh, arrays);
                record.view(uvs.as_flattened());
            });
        });
        Ok(RawDecals { description, _memory: Box::new(found) })
    }
}

#[wasm_bindgen]
pub struct RawDecals {
    description: Vec<f64>,
    /// What the description's addresses lead to.
    _memory: Box<dyn std::any::Any>,
}

#[wasm_bindgen]
impl RawDecals {
    /// For each, its object, its arrays and its UVs.
    pub fn describe(&self) -> Vec<f64> {
        self.description.clone()
    }
}
