//! A scene, whose objects have numbers that are never used again.

use std::collections::BTreeMap;
use std::sync::Arc;

use meshblade::{Changes, ObjectId, Reason, Transform};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::cut::{Findings, Piece, Settings, findings, piece, with_cutter};
use crate::look::Look;
use crate::placed::Placed;
use crate::refused;
use crate::shape::{Camera, Shape};

/// Each object's tag is its number.
#[derive(Clone, Default)]
pub struct World {
    pub scene: meshblade::Scene,
    pub members: BTreeMap<usize, (ObjectId, Arc<Look>)>,
    pub next_number: usize,
}

impl World {
    pub fn of<'a>(meshes: impl IntoIterator<Item = &'a Placed>) -> PyResult<Self> {
        let mut world = Self::default();
        meshes.into_iter().try_for_each(|placed| world.insert(placed).map(drop))?;
        Ok(world)
    }

    fn insert(&mut self, placed: &Placed) -> PyResult<usize> {
        let id = self.scene.insert(placed.mesh.clone(), placed.to_world).map_err(refused)?;
        self.enrol(id, placed.look.clone())
    }

    pub fn enrol(&mut self, id: ObjectId, look: Arc<Look>) -> PyResult<usize> {
        let number = self.next_number;
        self.scene.get_mut(id).map_err(refused)?.tag = number as u64;
        self.members.insert(number, (id, look));
        self.next_number += 1;
        Ok(number)
    }

    pub fn id(&self, number: usize) -> PyResult<ObjectId> {
        let gone = || PyKeyError::new_err(format!("there is no object {number}: it may have been removed or cut"));
        self.members.get(&number).map(|(id, _)| *id).ok_or_else(gone)
    }

    /// An object's number and look.
    pub fn owner(&self, id: ObjectId) -> Option<(usize, &Look)> {
        let number = self.scene.get(id).ok()?.tag as usize;
        Some((number, &self.members.get(&number)?.1))
    }

    pub fn numbers(&self, ids: impl IntoIterator<Item = ObjectId>) -> Vec<usize> {
        ids.into_iter().filter_map(|id| Some(self.owner(id)?.0)).collect()
    }

    pub fn placed(&self, number: usize) -> PyResult<Placed> {
        let object = self.scene.get(self.id(number)?).map_err(refused)?;
        Ok(Placed {
            mesh: object.mesh().clone(),
            to_world: *object.mesh_to_world(),
            look: self.members[&number].1.clone(),
        })
    }

    /// With every posed mesh baked.
    pub fn rigid(&self) -> PyResult<Self> {
        let mut world = self.clone();
        for (id, object) in self.scene.iter().filter(|(_, object)| object.mesh().pose().is_some()) {
            object.mesh().try_baked().and_then(|mesh| world.scene.set_mesh(id, mesh)).map_err(refused)?;
        }
        Ok(world)
    }
}

/// No call borrows it while the GIL is released. Work shares the world, and a change meanwhile copies that.
#[pyclass]
pub struct Scene {
    pub world: Arc<World>,
}

/// In the order of `Limits` in `_scene.py`.
type Limits = (Option<u32>, Option<usize>, f64, Option<usize>, Option<usize>);

/// The new pieces, each with its number; and the findings.
type Succession<'py> = (Vec<(usize, Piece)>, Findings<'py>);

/// Why the object was left whole, why pieces were dropped, and the numbers that were retired, with why.
type Losses = (Option<&'static str>, Vec<&'static str>, Vec<(usize, &'static str)>);

fn name(reason: Reason) -> &'static str {
    match reason {
        Reason::TimesCut => "max_times_cut",
        Reason::Vertices => "max_vertices",
        Reason::Volume => "min_volume",
        Reason::Unseen => "visible_from",
        Reason::PieceBudget => "max_pieces",
        Reason::TriangleBudget => "max_triangles",
        Reason::Memory => "memory",
        _ => "stale",
    }
}

impl Scene {
    fn edit(&mut self) -> &mut World {
        Arc::make_mut(&mut self.world)
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self { world: Arc::default() }
    }

    /// As it is now, whatever happens to it later.
    fn snapshot(&self) -> Self {
        Self { world: self.world.clone() }
    }

    fn insert(&mut self, placed: &Placed, layers: u32, importance: f32) -> PyResult<usize> {
        let world = self.edit();
        let number = world.insert(placed)?;
        let object = world.scene.get_mut(world.id(number)?).map_err(refused)?;
        (object.layers, object.importance) = (layers, importance);
        Ok(number)
    }

    fn remove(&mut self, number: usize) -> PyResult<()> {
        let (id, world) = (self.world.id(number)?, self.edit());
        world.members.remove(&number);
        world.scene.remove(id).map(drop).map_err(refused)
    }

    /// Removes the objects from a number on, and counts from there again.
    fn truncate(&mut self, first: usize) -> PyResult<()> {
        let later: Vec<_> = self.world.members.range(first..).map(|(number, _)| *number).collect();
        later.into_iter().try_for_each(|number| self.remove(number))?;
        self.edit().next_number = first;
        Ok(())
    }

    fn replace(&mut self, number: usize, placed: &Placed) -> PyResult<()> {
        let (id, world) = (self.world.id(number)?, self.edit());
        // Each step checks its own mesh's range, so a scratch scene checks both before either changes.
        meshblade::Scene::new().insert(placed.mesh.clone(), placed.to_world).map_err(refused)?;
        world.scene.set_transform(id, Transform::IDENTITY).map_err(refused)?;
        world.scene.set_mesh(id, placed.mesh.clone()).map_err(refused)?;
        world.members.insert(number, (id, placed.look.clone()));
        world.scene.set_transform(id, placed.to_world).map_err(refused)
    }

    fn placed(&self, number: usize) -> PyResult<Placed> {
        self.world.placed(number)
    }

    fn set_limits(&mut self, numbers: Limits, visible_from: Option<&Camera>) {
        let limits = self.edit().scene.limits_mut();
        (limits.max_times_cut, limits.max_vertices, limits.min_volume, limits.max_pieces, limits.max_triangles) =
            numbers;
        limits.visible_from = visible_from.map(|camera| camera.0.frustum());
    }

    /// The shape with any cells drawn, and those of the chosen objects that it may cut.
    fn aim(&self, shape: &Shape, layers: u32, mut only: Option<Vec<usize>>) -> PyResult<(Shape, Vec<usize>)> {
        only.iter_mut().for_each(|numbers| numbers.sort_unstable());
        let is_chosen = |object: &meshblade::Object| {
            object.layers & layers != 0
                && only.as_ref().is_none_or(|only| only.binary_search(&(object.tag as usize)).is_ok())
        };
        let scene = &self.world.scene;
        let drawn = shape.drawn(|pattern| scene.draw(pattern, |_, object| is_chosen(object))).map_err(refused)?;
        let reached = scene.iter().filter(|(_, object)| is_chosen(object) && drawn.may_reach(&object.bounds()));
        let mut numbers = self.world.numbers(reached.map(|(id, _)| id));
        numbers.sort_unstable();
        Ok((shape.with_cells(drawn), numbers))
    }

    /// Cuts one object, since each has its own submeshes for caps.
    fn cut<'py>(
        this: &Bound<'py, Self>,
        number: usize,
        shape: &Shape,
        settings: Settings<'py>,
    ) -> PyResult<(Option<Succession<'py>>, Losses)> {
        let (id, parent) = (this.borrow().world.id(number)?, this.borrow().world.placed(number)?);
        let (options, look) = settings.applied_to(&parent)?;
        let drawn = shape.drawn(|pattern| pattern.draw(&parent.mesh, &parent.to_world)).map_err(refused)?;
        let job =
            this.borrow_mut().edit().scene.plan_where(&drawn, &options, |other, _| other == id).map_err(refused)?;
        let finished = with_cutter(this.py(), shape.work_on(parent.mesh.triangle_count()), |cutter| job.run(cutter))?;

        let (mut scene, mut changes) = (this.borrow_mut(), Changes::new());
        let world = scene.edit();
        world.scene.commit(finished, &mut changes);
        let skipped = changes.skipped().first().map(|&(_, reason)| name(reason));
        let dropped = changes.dropped().iter().map(|&(.., reason)| name(reason)).collect();
        let retire = |&(id, reason): &(ObjectId, Reason)| {
            let number = *world.members.iter().find(|(_, member)| member.0 == id)?.0;
            world.members.remove(&number).map(|_| (number, name(reason)))
        };
        let losses = (skipped, dropped, changes.retired().iter().filter_map(retire).collect());
        let Some(cut) = changes.cuts().next() else { return Ok((None, losses)) };
        world.members.remove(&number);
        let enrol = |made: &meshblade::NewPiece| {
            let number = world.enrol(made.object, look.clone())?;
            Ok((number, piece(world.placed(number)?, made.sides, made.push)))
        };
        let pieces = cut.pieces.iter().map(enrol).collect::<PyResult<_>>()?;
        Ok((Some((pieces, findings(this.py(), &parent, cut.outlines, cut.report, cut.bonds))), losses))
    }

    /// For questions about the objects that are on some layers, as they are now.
    fn search(&self, layers: u32) -> crate::search::Search {
        crate::search::Search { world: self.world.clone(), layers }
    }
}
