//! `meshblade cut`.

mod report;
mod setup;

use meshblade::{Arrays, Changes, Cutter, Exporter, Mass, Mesh, Outcome, Pieces, Sides};
use meshblade_io::{Format, Part, safe_file_name};

use crate::args::Cut;
use crate::workspace::{Answer, Failure, Workspace, timed};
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
    let Workspace { scene, timings, ids, .. } = workspace;
    let mut cutters: Vec<_> = (0..workspace.threads.min(ids.len()).max(1)).map(|_| Cutter::new()).collect();
    let mut changes = Changes::new();
    timed(&mut timings.work, || {
        let _spinner = progress::start("Cutting", None);
        let finished = scene.plan(&shape, &options)?.run_parallel(&mut cutters);
        scene.commit(finished, &mut changes);
        Ok::<_, Failure>(())
    })?;

    let mut entries = Vec::new();
    for piece in changes.pieces() {
        let (own, meshblade::NewPiece { sides, push, mass, .. }) = (scene.get(piece.object)?, *piece);
        entries.push(Entry {
            object: own.tag as usize,
            mesh: own.mesh().clone(),
            sides,
            is_cut: true,
            push,
            mass,
            file: None,
        });
    }
    for (object, own) in ids.iter().enumerate().filter_map(|(at, id)| Some((at, scene.get(*id).ok()?))) {
        let (mesh, to_world) = (own.mesh().clone(), own.mesh_to_world());
        // An object that a limit left whole may cross the planes, and then has no sides.
        let sides = match cutters[0].cut_placed(&mesh, to_world, &shape, &options, &mut Pieces::new())? {
            Outcome::Missed(sides) if !args.plane.is_empty() => sides,
            _ => Sides::default(),
        };
        if options.keep.is_none_or(|keep| sides.iter().all(|side| side == keep)) {
            let mass = mesh.mass().transformed(to_world);
            entries.push(Entry { object, mesh, sides, is_cut: false, push: [0.0; 3], mass, file: None });
        }
    }
    entries.sort_by_key(|entry| entry.object);
    if args.common.timings {
        let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
        timed(&mut timings.export, || entries.iter().for_each(|entry| exporter.prepare(&entry.mesh).fill(&mut arrays)));
    }
    if let Some(viewpoint) = viewpoint {
        preview::of_pieces(workspace, &entries, shape.as_planes(), &viewpoint)?;
    }
    let mut seconds = 0.0;
    timed(&mut seconds, || write(workspace, args, &mut entries))?;
    workspace.timings.write += seconds;
    report::answer(workspace, args, &entries, &changes)
}

fn write(workspace: &mut Workspace<'_>, args: &Cut, entries: &mut [Entry]) -> Result<(), Failure> {
    let Workspace { model, output, .. } = workspace;
    let part =
        |entry: &Entry| Part::new(entry.object, if args.output.bake { entry.mesh.baked() } else { entry.mesh.clone() });
    if let Some(file) = &args.output.file {
        let _spinner = progress::start("Writing", None);
        output.add_model(model, &entries.iter().map(part).collect::<Vec<_>>(), file)?;
    }
    let Some(folder) = &args.output.out_dir else { return Ok(()) };
    std::fs::create_dir_all(folder)
        .map_err(|cause| Failure::File(format!("{}: it cannot be made: {cause}", folder.display())))?;
    let (bar, digits) = (progress::start("Writing", Some(entries.len())), entries.len().to_string().len());
    for (entry, number) in entries.iter_mut().zip(1..) {
        let (name, extension) = (
            safe_file_name(model.objects()[entry.object].name()),
            args.output.format.unwrap_or(Format::Glb).extension(),
        );
        let file = entry.file.insert(format!("{name}-{number:0digits$}.{extension}")).clone();
        output.add_part(model, &part(entry), folder.join(file))?;
        bar.inc(1);
    }
    Ok(())
}
