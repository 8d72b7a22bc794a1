//! The middle step of a scene's cut, which needs no scene, and so can run on any thread.

use super::{ObjectId, Reason};
use crate::error::Result;
use crate::math::Transform;
use crate::memory::reserve;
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
    /// The place of the piece that keeps its skin, if the others were freed of theirs.
    pub stump: Option<usize>,
    /// Then for each piece, the joint that carried most of it.
    pub joints: Vec<Option<usize>>,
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
        // The plan has checked the options, so the only error is a lack of memory.
        if self.refusal.is_none() && self.try_cut(options, max_vertices, cutter, output).is_err() {
            output.pieces.clear();
            self.refusal = Some(Reason::Memory);
        }
    }

    fn try_cut(
        &mut self,
        options: &CutOptions,
        max_vertices: Option<usize>,
        cutter: &mut Cutter,
        output: &mut Output,
    ) -> Result<()> {
        if let Some(most) = max_vertices
            && cutter.count_vertices(&self.mesh)? > most
        {
            self.refusal = Some(Reason::Vertices);
            return Ok(());
        }
        let outcome = cutter.cut_placed(&self.mesh, &self.to_world, &self.shape, options, &mut output.pieces)?;
        output.masses.clear();
        reserve(&mut output.masses, output.pieces.len())?;
        for Piece { mesh, .. } in &output.pieces {
            mesh.ask_to_skin()?;
            output.masses.push(mesh.mass());
        }
        output.stump = None;
        output.joints.clear();
        if options.drops_limbs {
            output.drop_limbs(&self.mesh)?;
        }
        self.is_cut = outcome == Outcome::Cut;
        Ok(())
    }
}

impl Output {
    /// The piece with the most volume, and the first of equals.
    pub fn largest(&self) -> Option<usize> {
        let volume = |place: &usize| self.masses[*place].volume().abs();
        (0..self.pieces.len()).rev().max_by(|a, b| volume(a).total_cmp(&volume(b)))
    }

    fn drop_limbs(&mut self, parent: &Mesh) -> Result<()> {
        self.stump = self.largest().filter(|_| parent.data.layout.influences > 0);
        for (place, mesh) in self.pieces.meshes_mut().enumerate() {
            let is_freed = Some(place) != self.stump && parent.data.layout.point_width > 3;
            self.joints.push(is_freed.then(|| Some(mesh.joint_shares().first()?.0)).flatten());
            if is_freed {
                *mesh = mesh.try_baked()?;
            }
        }
        Ok(())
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
    /// Drops the pieces, for a caller that has no memory to export them. The commit then skips their objects.
    #[doc(hidden)]
    pub fn abandon_for_memory(&mut self) {
        for (task, output) in self.0.tasks.iter_mut().zip(&mut self.0.outputs).filter(|(task, _)| task.is_cut) {
            (task.is_cut, task.refusal) = (false, Some(Reason::Memory));
            output.pieces.clear();
        }
    }

    /// Each piece, with the object that it comes from and its mass in the mesh's space, so that the same thread can
    /// export it and make its hull. After the commit, [`Mesh::is_same`] tells which new object it became.
    pub fn pieces(&self) -> impl Iterator<Item = (ObjectId, &Piece, &Mass)> {
        self.0.tasks.iter().zip(&self.0.outputs).filter(|(task, _)| task.is_cut).flat_map(|(task, output)| {
            output.pieces.iter().zip(&output.masses).map(|(piece, mass)| (task.object, piece, mass))
        })
    }
}
