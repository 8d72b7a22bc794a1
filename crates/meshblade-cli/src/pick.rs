//! `meshblade pick`.

use meshblade::{Attribute, Faces, Query, Ray, SceneHit};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::args::{self, Pick};
use crate::table::{number, point, table};
use crate::workspace::{Answer, Cutouts, Failure, Workspace, object_of, timed};
use crate::{preview, values};

fn queries(workspace: &Workspace<'_>, args: &Pick) -> Result<Vec<Query>, Failure> {
    let thick = |ray: Ray| Query::from(ray).thick(args.radius, 0.0);
    let queries = match (&args.rays, args.pixel) {
        (Some(path), _) => {
            let ray = |(line, row)| {
                values::unit_ray(row)
                    .map_err(|cause| Failure::File(format!("{}: line {line}: {cause}", path.display())))
            };
            meshblade_io::read_rows(path, ["ox", "oy", "oz", "dx", "dy", "dz"])?
                .into_iter()
                .map(|row| Ok(thick(ray(row)?)?))
                .collect::<Result<_, Failure>>()?
        }
        (None, Some(pixel)) => vec![workspace.camera()?.finger(pixel, args.radius)?],
        (None, None) => args.ray.map(thick).into_iter().collect::<Result<_, _>>()?,
    };
    let faces = match args.faces {
        args::Faces::Both => Faces::Both,
        args::Faces::Front => Faces::Front,
        args::Faces::Back => Faces::Back,
    };
    Ok(queries.into_iter().map(|query| query.faces(faces)).collect())
}

pub fn run(workspace: &mut Workspace<'_>, args: &Pick) -> Result<Answer, Failure> {
    let (queries, pool) = (queries(workspace, args)?, preview::thread_pool(workspace.threads)?);
    let Workspace { model, scene, timings, threads, .. } = workspace;
    let cutouts = timed(&mut timings.prepare, || args.cutout.then(|| Cutouts::new(model)).flatten());
    let is_solid = |hit: &SceneHit<'_>| cutouts.as_ref().is_none_or(|cutouts| cutouts.is_solid(scene, hit));
    let every_hit = |(ray, query): (usize, &Query)| {
        let mut hits = Vec::new();
        scene.pick_all(*query, &mut hits);
        hits.into_iter().filter(is_solid).map(move |hit| (ray, Some(hit)))
    };
    let hits: Vec<_> = timed(&mut timings.work, || match (args.all, &cutouts) {
        (true, _) => pool.install(|| queries.par_iter().enumerate().flat_map_iter(every_hit).collect()),
        (false, Some(_)) => {
            pool.install(|| queries.par_iter().map(|query| scene.pick_where(*query, is_solid)).enumerate().collect())
        }
        (false, None) => scene.pick_batch(&queries, *threads).into_iter().enumerate().collect(),
    });

    let triangle = |hit: &SceneHit<'_>| hit.triangle().map(|own| object_of(model, scene, hit).file_triangle(own));
    let uv =
        |hit: &SceneHit<'_>| hit.uv(0).filter(|_| object_of(model, scene, hit).has(hit.submesh(), Attribute::Uv(0)));
    let describe = |ray: usize, hit: &SceneHit<'_>| {
        json!({
            "ray": ray, "object": object_of(model, scene, hit).name(), "triangle": triangle(hit), "submesh": hit.submesh(),
            "distance": hit.t(), "point": hit.point(), "normal": hit.normal(), "face_normal": hit.face_normal(),
            "uv": uv(hit), "barycentric": hit.barycentric(),
        })
    };
    let shown = hits.iter().take(if args.common.json { usize::MAX } else { 0 });
    let json = json!({"hits": shown.map(|(ray, hit)| hit.map(|hit| describe(*ray, &hit))).collect::<Value>()});
    let row = |(ray, hit): &(usize, Option<SceneHit<'_>>)| match hit {
        Some(hit) => {
            let uv = uv(hit).map_or(String::new(), |uv| uv.map(|x| number(x.into())).join(", "));
            let (name, triangle) = (object_of(model, scene, hit).name().into(), triangle(hit).unwrap_or(0).to_string());
            [ray.to_string(), name, triangle, number(hit.t()), point(hit.point()), point(hit.normal()), uv]
        }
        None => [&ray.to_string(), "(miss)", "", "", "", "", ""].map(String::from),
    };
    let points: Vec<_> = hits.iter().filter_map(|(_, hit)| Some(hit.as_ref()?.point())).collect();
    let heads = ["ray", "object", "triangle", "distance", "point", "normal", "uv"];
    let text = if points.is_empty() { "No hit.\n".into() } else { table(heads, hits.iter().map(row)) };
    preview::of_model(workspace, &points)?;
    Ok(Answer { json, text })
}
