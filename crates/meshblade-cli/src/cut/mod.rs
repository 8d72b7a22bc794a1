//! `meshblade cut`.

mod report;
mod setup;
mod write;

use meshblade::{
    Arrays, Changes, CutOptions, Cutter, Exporter, Mass, Mesh, NewPiece, Outcome, Pieces, Scene, Shape, Sides,
};

use crate::answer::Answer;
use crate::args::Cut;
use crate::workspace::{Failure, Workspace, timed};
use crate::{preview, progress};

/// A piece, or an object that was not cut.
pub struct Entry {
    /// Its place in the model.
    pub object: usize,
    pub mesh: Mesh,
    pub sides: Sides,
    pub is_cut: bool,
    pub push: [f64; 3],
    pub mass: Mass,
    file: Option<String>,
}

pub fn run(workspace: &mut Workspace<'_>, args: &Cut) -> Result<Answer, Failure> {
    let (shape, options) = (setup::shape(workspace, args)?, setup::options(workspace, args)?);
    *workspace.scene.limits_mut() = setup::limits(workspace, args)?;
    let viewpoint = args.common.view.preview.as_ref().map(|_| workspace.viewpoint()).transpose()?;

    let changes = cut_scene(workspace, &shape, &options)?;
    let mut entries = pieces(&workspace.scene, &changes)?;
    entries.extend(uncut_objects(workspace, &shape, &options, !args.plane.is_empty())?);
    entries.sort_by_key(|entry| entry.object);

    if args.common.timings {
        timed(&mut workspace.timings.export, || export(&entries));
    }
    if let Some(viewpoint) = viewpoint {
        preview::of_pieces(workspace, &entries, shape.as_planes(), &viewpoint)?;
    }
    write::pieces(workspace, &args.output, &mut entries)?;
    report::answer(workspace, args, &entries, &changes)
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
            object: piece.tag as usize,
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
fn uncut_objects(
    workspace: &Workspace<'_>,
    shape: &Shape,
    options: &CutOptions,
    has_sides: bool,
) -> Result<Vec<Entry>, Failure> {
    let (mut entries, mut cutter) = (Vec::new(), Cutter::new());
    for (object, id) in workspace.ids.iter().enumerate() {
        let Ok(whole) = workspace.scene.get(*id) else { continue };
        let (mesh, to_world) = (whole.mesh().clone(), whole.mesh_to_world());
        // An object that a limit left whole may cross the planes, and then has no sides.
        let sides = match cutter.cut_placed(&mesh, to_world, shape, options, &mut Pieces::new())? {
            Outcome::Missed(sides) if has_sides => sides,
            _ => Sides::default(),
        };
        if options.keep.is_none_or(|keep| sides.iter().all(|side| side == keep)) {
            let mass = mesh.mass().transformed(to_world);
            entries.push(Entry { object, mesh, sides, is_cut: false, push: [0.0; 3], mass, file: None });
        }
    }
    Ok(entries)
}

/// Makes the flat arrays that an engine would want, so that `--timings` can say how long that takes.
fn export(entries: &[Entry]) {
    let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
    entries.iter().for_each(|entry| exporter.prepare(&entry.mesh).fill(&mut arrays));
}
