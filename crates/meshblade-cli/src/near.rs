//! `meshblade near`.

use rayon::prelude::*;

use crate::answer::{Answer, JsonObject};
use crate::args::Near;
use crate::described::Described;
use crate::preview::{self, Marks};
use crate::table::{table, yes_no};
use crate::workspace::{Failure, SELECTABLE, Workspace, timed, warn};

/// The nearest point of the surface, and whether the given one is inside. An empty model has none.
type Found<'a> = Option<(Described<'a>, bool)>;

fn find<'a>(workspace: &'a Workspace<'_>, point: [f64; 3]) -> meshblade::Result<Found<'a>> {
    let search = workspace.scene.search().layers(SELECTABLE);
    let is_inside = search.is_inside(point)?;
    Ok(search.nearest(point, f64::INFINITY)?.map(|hit| (Described::new(workspace, hit), is_inside)))
}

fn find_all<'a>(workspace: &'a Workspace<'_>, args: &Near) -> Result<Vec<Found<'a>>, Failure> {
    let Some(path) = &args.points else { return args.point.iter().map(|point| Ok(find(workspace, *point)?)).collect() };
    let rows = meshblade_io::read_rows(path, ["x", "y", "z"])?;
    if rows.is_empty() {
        warn(path, "it has no points");
    }
    let answer = |&(line, point): &(usize, [f64; 3])| {
        find(workspace, point).map_err(|cause| Failure::File(format!("{}: line {line}: {cause}", path.display())))
    };
    // Gathered first, so that the error is the first line's whatever the threads do.
    let found: Vec<_> = preview::thread_pool(workspace.threads)?.install(|| rows.par_iter().map(answer).collect());
    found.into_iter().collect()
}

pub fn run(workspace: &mut Workspace<'_>, args: &Near) -> Result<Answer, Failure> {
    let mut seconds = 0.0;
    let found = timed(&mut seconds, || find_all(workspace, args))?;
    let points: Vec<_> = found.iter().flatten().map(|(hit, _)| hit.point()).collect();
    let answer = if args.common.json {
        let mut json = JsonObject::default();
        let entry = |found: &Found<'_>| found.as_ref().map(|(hit, is_inside)| hit.json("inside", *is_inside)).into();
        json.add_list("results", found.iter().map(entry));
        Answer::Json(json)
    } else if points.is_empty() {
        Answer::Text("Nothing is near.\n".into())
    } else {
        let found: Vec<_> = found.iter().flatten().collect();
        Answer::Text(table(
            Described::heads("inside"),
            found.iter().map(|(hit, is_inside)| hit.row(yes_no(*is_inside))),
        ))
    };
    workspace.timings.work += seconds;
    preview::of_model(workspace, &Marks::at(&points))?;
    Ok(answer)
}
