//! The middle step of a scene's cut, which needs no scene, and so can run on any thread.

use super::{ObjectId, Reason};
use crate::math::Transform;
use crate::mesh::Mesh;
use crate::physics::Mass;
use crate::threads::share_out;
use crate::tools::{CutOptions, Cutter, Outcome, Piece, Pieces, Shape};

/// The cut of one object, as it was when the job was planned.
#[derive(Debug)]
pub(super) struct Task {
    pub object: ObjectId,
    pub mesh: Mesh,
    pub to_world: Transform,
    pub shape: Shape,
    pub refusal: Option<Reason>,
    pub is_cut: bool,
}

#[derive(Debug, Default)]
pub(super) struct Output {
    pub pieces: Pieces,
    /// In the mesh's space.
    pub masses: Vec<Mass>,
}

/// A planned cut. It shares nothing that can change, so it can run on any thread while the scene goes on.
#[derive(Debug, Default)]
#[must_use]
pub struct Job {
    pub(super) options: CutOptions,
    pub(super) max_vertices: Option<usize>,
    pub(super) tasks: Vec<Task>,
    /// At least one for each task.
    pub(super) outputs: Vec<Output>,
}

/// A job that has run, for [`Scene::commit`](super::Scene::commit).
#[derive(Debug)]
#[must_use]
pub struct FinishedJob(pub(super) Job);

impl Task {
    fn cut(&mut self, options: &CutOptions, max_vertices: Option<usize>, cutter: &mut Cutter, output: &mut Output) {
        if self.refusal.is_none() && max_vertices.is_some_and(|most| cutter.count_vertices(&self.mesh) > most) {
            self.refusal = Some(Reason::Vertices);
        }
        if self.refusal.is_none() {
            // The plan has checked the options, so there is no error.
            self.is_cut = cutter.cut_placed(&self.mesh, &self.to_world, &self.shape, options, &mut output.pieces)
                == Ok(Outcome::Cut);
            output.masses.clear();
            output.masses.extend(output.pieces.iter().map(|piece| piece.mesh.mass()));
        }
    }
}

impl Job {
    /// The objects that it will try to cut.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.tasks.iter().filter(|task| task.refusal.is_none()).map(|task| task.object)
    }

    /// Cuts, and finds the pieces' mass.
    pub fn run(self, cutter: &mut Cutter) -> FinishedJob {
        self.run_parallel(std::slice::from_mut(cutter))
    }

    /// As [`run`](Self::run), with the objects shared among one thread for each cutter. The result is the same.
    pub fn run_parallel(mut self, cutters: &mut [Cutter]) -> FinishedJob {
        if cutters.is_empty() {
            return self.run(&mut Cutter::new());
        }
        share_out(self.tasks.iter_mut().zip(&mut self.outputs), cutters, |cutter, (task, output)| {
            task.cut(&self.options, self.max_vertices, cutter, output);
        });
        FinishedJob(self)
    }
}

impl FinishedJob {
    /// Each piece, with the object that it comes from and its mass in the mesh's space, so that the same thread can
    /// export it and make its hull. After the commit, [`Mesh::is_same`] tells which new object it became.
    pub fn pieces(&self) -> impl Iterator<Item = (ObjectId, &Piece, &Mass)> {
        self.0.tasks.iter().zip(&self.0.outputs).filter(|(task, _)| task.is_cut).flat_map(|(task, output)| {
            output.pieces.iter().zip(&output.masses).map(|(piece, mass)| (task.object, piece, mass))
        })
    }
}
