//! `meshblade cut`.

mod materials;
mod report;
mod setup;
mod subjects;
mod write;

use meshblade::{
    Arrays, Changes, CutOptions, Cutter, Exporter, Mass, Mesh, NewPiece, Outcome, Pieces, Scene, Shape, Sides,
};

use meshblade_io::Part;

use crate::answer::Answer;
use crate::args::Cut;
use crate::workspace::{Failure, Workspace, timed};
use crate::{preview, progress};

/// A piece, or an object that was not cut.
pub struct Entry {
    /// What it comes from: a place among the subjects.
    subject: usize,
    mesh: Mesh,
    /// The same, object by object.
    pub parts: Vec<Part>,
    pub sides: Sides,
    pub is_cut: bool,
    pub push: [f64; 3],
    pub mass: Mass,
    file: Option<String>,
}

pub fn run(workspace: &mut Workspace<'_>, args: &Cut) -> Result<Answer, Failure> {
    let shape = setup::shape(workspace, args)?;
    let limits = setup::limits(workspace, args)?;
    let viewpoint = args.common.view.preview.as_ref().map(|_| workspace.viewpoint()).transpose()?;
    materials::choose(&mut workspace.model, args)?;
    let subjects = subjects::stage(workspace, args)?;
    *workspace.scene.limits_mut() = limits;
    let whole = workspace.scene.iter().next().filter(|_| args.whole && materials::names_cap_material(&args.cap));
    let options = setup::options(args, whole.map(|(_, whole)| whole.mesh().cap_submesh() as u16));

    let changes = cut_scene(workspace, &shape, &options)?;
    let mut entries = pieces(&workspace.scene, &changes)?;
    entries.extend(uncut_objects(workspace, &shape, &options)?);
    entries.sort_by_key(|entry| entry.subject);
    for entry in &mut entries {
        entry.parts = subjects[entry.subject].parts(&workspace.model, &entry.mesh)?;
    }

    if args.common.timings {
        timed(&mut workspace.timings.export, || export(&entries));
    }
    if let Some(viewpoint) = viewpoint {
        preview::of_pieces(workspace, &entries, shape.as_planes(), &viewpoint)?;
    }
    write::pieces(workspace, &args.output, &subjects, &mut entries)?;
    report::answer(workspace, args, &subjects, &entries, &changes)
}

/// Replaces the scene's objects by their pieces.
fn cut_scene(workspace: &mut Workspace<'_>, shape: &Shape, options: &CutOptions) -> Result<Changes, Failure> {
    let Workspace { scene, timings, ids, threads, .. } = workspace;
    let mut cutters: Vec<_> = (0..ids.len().clamp(1, *threads)).map(|_| Cutter::new()).collect();
    timed(&mut timings.work, || {
        let (_spinner, mut changes) = (progress::start("Cutting", None), Changes::new());
        let finished = scene.plan(shape, options)?.run_parallel(&mut cutters);
        scene.commit(finished, &mut changes);
        Ok(changes)
    })
}

fn pieces(scene: &Scene, changes: &Changes) -> Result<Vec<Entry>, Failure> {
    let entry = |&NewPiece { object, sides, push, mass, .. }: &NewPiece| {
        let piece = scene.get(object)?;
        Ok(Entry {
            subject: piece.tag as usize,
            parts: Vec::new(),
            mesh: piece.mesh().clone(),
            sides,
            is_cut: true,
            push,
            mass,
            file: None,
        })
    };
    changes.pieces().iter().map(entry).collect()
}

/// The model's objects that are still in the scene, and on the side that is kept.
fn uncut_objects(workspace: &Workspace<'_>, shape: &Shape, options: &CutOptions) -> Result<Vec<Entry>, Failure> {
    let (mut entries, mut cutter) = (Vec::new(), Cutter::new());
    for (subject, id) in workspace.ids.iter().enumerate() {
        let Ok(whole) = workspace.scene.get(*id) else { continue };
        let (mesh, to_world) = (whole.mesh().clone(), whole.mesh_to_world());
        // An object that a limit left whole may cross the planes, and then has no sides.
        let outcome = cutter.cut_placed(&mesh, to_world, shape, options, &mut Pieces::new())?;
        if let Some(sides) =
            if outcome == Outcome::Cut { Some(Sides::default()) } else { outcome.kept_whole(shape, options) }
        {
            let mass = mesh.mass().transformed(to_world);
            entries.push(Entry {
                subject,
                mesh,
                parts: Vec::new(),
                sides,
                is_cut: false,
                push: [0.0; 3],
                mass,
                file: None,
            });
        }
    }
    Ok(entries)
}

/// Makes the flat arrays that an engine would want, so that `--timings` can say how long that takes.
fn export(entries: &[Entry]) {
    let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
    entries.iter().for_each(|entry| exporter.prepare(&entry.mesh).fill(&mut arrays));
}
