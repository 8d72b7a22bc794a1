//! Cuts of one mesh, and of a scene in three steps.

use meshblade::{Changes, Cutter, FinishedJob, Job, Object, ObjectId, Pattern, Pieces, Scene};

use crate::handles::{self, Entry, MeshbladeCutter, MeshbladeMesh, MeshbladeScene, MeshbladeTracker};
use crate::handles::{with_cutter, with_scene, with_scene_mut, with_tracker};
use crate::pointers::{place, read_or_default, transform};
use crate::results::Results;
use crate::shapes::{MeshbladeOptions, MeshbladeShape, all_if_zero};
use crate::status::{MeshbladeStatus, Step, guard, invalid};

#[derive(Default)]
pub(crate) struct Workshop {
    cutter: Cutter,
    pieces: Pieces,
    changes: Changes,
    /// The scene that the job belongs to.
    scene: MeshbladeScene,
    planned: Option<Job>,
    finished: Option<FinishedJob>,
    pub results: Results,
}

impl Workshop {
    fn begin(&mut self) {
        (self.planned, self.finished) = (None, None);
        self.results.clear();
    }

    fn plan(&mut self, scene: MeshbladeScene, plan: impl FnOnce(&mut Scene) -> Step<Job>) -> Step {
        self.begin();
        (self.planned, self.scene) = (Some(with_scene_mut(scene, plan)?), scene);
        Ok(())
    }

    fn run(&mut self) {
        if let Some(job) = self.planned.take() {
            self.results.add_job(self.finished.insert(job.run(&mut self.cutter)));
        }
    }
}

/// Keep one for each cut that may be under way at a time, and release it to free its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_create(out: *mut MeshbladeCutter) -> MeshbladeStatus {
    guard(|| place(out, "out").map(|out| *out = handles::add(Entry::Cutter(Default::default()))))
}

/// Frees all that a cutter holds, as if it were new: its scratch memory, what it kept of released pieces, and its last
/// result or planned cut. It also frees this thread's scratch memory for exports.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_cutter_release_memory(cutter: MeshbladeCutter) -> MeshbladeStatus {
    guard(|| {
        crate::export::release_scratch();
        with_cutter(cutter, |workshop| {
            *workshop = Workshop::default();
            Ok(())
        })
    })
}

/// Cuts one mesh, which `matrix` places in the shape's space. The pieces are in the mesh's own. A miss gives none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_cut(
    mesh: MeshbladeMesh,
    matrix: *const f64,
    shape: *const MeshbladeShape,
    options: *const MeshbladeOptions,
    cutter: MeshbladeCutter,
) -> MeshbladeStatus {
    guard(|| {
        let (mesh, to_world, given) = (handles::mesh(mesh)?, transform(matrix)?, read_or_default(options, "options")?);
        let shape = crate::shapes::shape(shape, given.tool, |pattern| Ok(pattern.draw(&mesh, &to_world)?))?;
        let options = given.convert()?;
        with_cutter(cutter, |workshop| {
            workshop.begin();
            workshop.cutter.cut_placed(&mesh, &to_world, &shape, &options, &mut workshop.pieces)?;
            workshop.results.add_mesh_cut(&workshop.pieces, &to_world).inspect_err(|_| *workshop = Workshop::default())
        })
    })
}

/// Finds the objects that a shape may reach, and gives the cutter that job in place of any that it had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_plan(
    scene: MeshbladeScene,
    shape: *const MeshbladeShape,
    options: *const MeshbladeOptions,
    cutter: MeshbladeCutter,
) -> MeshbladeStatus {
    guard(|| {
        let given = read_or_default(options, "options")?;
        let is_chosen = |id: ObjectId, object: &Object| {
            [0, id.to_bits()].contains(&given.only) && object.layers & all_if_zero(given.layers) != 0
        };
        let may_be_cut = |id, object: &Object| is_chosen(id, object) && object.visible;
        let draw = |pattern: &Pattern| with_scene(scene, |scene| Ok(scene.draw(pattern, may_be_cut)?));
        let shape = crate::shapes::shape(shape, given.tool, draw)?;
        let plan = |scene: &mut Scene| Ok(scene.plan_where(&shape, &given.convert()?, is_chosen)?);
        with_cutter(cutter, |workshop| workshop.plan(scene, plan))
    })
}

/// As meshblade_scene_plan(), for the strikes that a tracker has gathered. It then has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_plan_strikes(
    scene: MeshbladeScene,
    tracker: MeshbladeTracker,
    options: *const MeshbladeOptions,
    cutter: MeshbladeCutter,
) -> MeshbladeStatus {
    let plan = |workshop: &mut Workshop| {
        let options = read_or_default(options, "options")?;
        with_tracker(tracker, |swing| {
            swing.strikes.retain(|strike| [0, strike.object.to_bits()].contains(&options.only));
            workshop.plan(scene, |scene| Ok(scene.plan_strikes(&swing.strikes, &options.convert()?)?))?;
            swing.strikes.clear();
            Ok(())
        })
    };
    guard(|| with_cutter(cutter, plan))
}

/// Does the planned cut, while the scene goes on. Its pieces can then be read and exported, before the commit.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_cutter_run(cutter: MeshbladeCutter) -> MeshbladeStatus {
    guard(|| {
        with_cutter(cutter, |workshop| {
            workshop.planned.is_some().then(|| workshop.run()).ok_or_else(|| invalid("the cutter has no planned cut"))
        })
    })
}

/// Replaces the objects that were cut with their pieces, and applies the limits. It runs the cut if nothing has yet.
/// Pieces follow an object that has moved since the plan, and one that has gone is skipped.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_scene_commit(scene: MeshbladeScene, cutter: MeshbladeCutter) -> MeshbladeStatus {
    let commit = |workshop: &mut Workshop| {
        workshop.run();
        with_scene_mut(scene, |objects| {
            let job = workshop
                .finished
                .take_if(|_| workshop.scene == scene)
                .ok_or_else(|| invalid("the cutter has no cut planned for this scene"))?;
            objects.commit(job, &mut workshop.changes);
            workshop.results.add_changes(objects, &workshop.changes);
            Ok(())
        })
    };
    guard(|| with_cutter(cutter, commit))
}
