//! `meshblade pick`.

use meshblade::{Capsule, Faces, Query, Ray, SceneHit, Sweep};
use rayon::prelude::*;

use crate::answer::{Answer, JsonObject};
use crate::args::{self, Pick};
use crate::described::Described;
use crate::materials::Materials;
use crate::preview::{self, Marks};
use crate::table::table;
use crate::values;
use crate::workspace::{Failure, SELECTABLE, Workspace, object_of, timed, warn};

/// A ray's number, with a hit of it or `None` for a miss.
type Found<'a> = (usize, Option<Described<'a>>);

fn queries(workspace: &Workspace<'_>, args: &Pick) -> Result<Vec<Query>, Failure> {
    let thick = |ray: Ray| Query::from(ray).thick(args.radius, 0.0);
    let queries = match (&args.rays, args.pixel) {
        (Some(path), _) => {
            let ray = |(line, row)| {
                values::unit_ray(row)
                    .map_err(|cause| Failure::File(format!("{}: line {line}: {cause}", path.display())))
            };
            let rows = meshblade_io::read_rows(path, ["ox", "oy", "oz", "dx", "dy", "dz"])?;
            if rows.is_empty() {
                warn(path, "it has no rays");
            }
            rows.into_iter().map(|row| Ok(thick(ray(row)?)?)).collect::<Result<_, Failure>>()?
        }
        (None, Some(pixel)) => vec![workspace.camera()?.finger(pixel, args.radius)?],
        (None, None) => args.ray.map(thick).into_iter().collect::<Result<_, _>>()?,
    };
    let faces = match args.faces {
        args::Faces::Both => Faces::Both,
        args::Faces::Front => Faces::Front,
        args::Faces::Back => Faces::Back,
    };
    Ok(queries.into_iter().map(|query| query.faces(faces).layers(SELECTABLE)).collect())
}

pub fn run(workspace: &mut Workspace<'_>, args: &Pick) -> Result<Answer, Failure> {
    let (queries, pool) = (queries(workspace, args)?, preview::thread_pool(workspace.threads)?);
    let mut seconds = 0.0;
    let found = timed(&mut seconds, || pool.install(|| cast(workspace, &queries, args)))?;
    let points: Vec<_> = found.iter().filter_map(|(_, hit)| Some(hit.as_ref()?.point())).collect();
    let answer = if args.common.json {
        let mut json = JsonObject::default();
        json.add_list("hits", found.iter().map(|(ray, hit)| hit.as_ref().map(|hit| hit.json("ray", *ray)).into()));
        Answer::Json(json)
    } else if points.is_empty() {
        Answer::Text("No hit.\n".into())
    } else {
        let row = |(ray, hit): &Found<'_>| match hit {
            Some(hit) => hit.row(ray.to_string()),
            None => [&ray.to_string(), "(miss)", "", "", "", "", ""].map(String::from),
        };
        Answer::Text(table(Described::heads("ray"), found.iter().map(row)))
    };
    workspace.timings.work += seconds;
    preview::of_model(workspace, &Marks::at(&points))?;
    Ok(answer)
}

fn cast<'a>(workspace: &'a Workspace<'_>, queries: &[Query], args: &Pick) -> meshblade::Result<Vec<Found<'a>>> {
    let Workspace { model, scene, threads, .. } = workspace;
    let cutouts = args.cutout.then(|| Materials::new(model)).filter(Materials::has_cutouts);
    let is_solid =
        |hit: &SceneHit<'_>| cutouts.as_ref().is_none_or(|cutouts| cutouts.is_solid(object_of(model, scene, hit), hit));
    let found = |(ray, hit): (usize, Option<SceneHit<'a>>)| (ray, hit.map(|hit| Described::new(workspace, hit)));
    let every_hit = |(ray, query): (usize, &Query)| {
        let mut hits = Vec::new();
        scene.pick_all(*query, &mut hits);
        hits.into_iter().filter(is_solid).map(move |hit| found((ray, Some(hit))))
    };
    let first_touch = |ray: Ray, radius: f64| {
        let sweep = Sweep::new(Capsule::ball(ray.origin(), radius)?, ray.direction(), f64::INFINITY)?;
        let touch = scene.search().layers(SELECTABLE).filter(&|hit| is_solid(hit)).sweep(&sweep);
        Ok(touch.map(|touch| Described::new(workspace, touch.hit).with_normal(touch.normal)))
    };
    Ok(if let Some(radius) = args.sweep {
        let touches = queries.par_iter().enumerate().map(|(ray, query)| Ok((ray, first_touch(query.ray(), radius)?)));
        touches.collect::<meshblade::Result<_>>()?
    } else if args.all {
        queries.par_iter().enumerate().flat_map_iter(every_hit).collect()
    } else if cutouts.is_some() {
        queries.par_iter().map(|query| scene.pick_where(*query, is_solid)).enumerate().map(found).collect()
    } else {
        scene.pick_batch(queries, *threads).into_iter().enumerate().map(found).collect()
    })
}
