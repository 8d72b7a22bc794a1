//! `meshblade pick`.

use meshblade::{Attribute, Faces, Query, Ray, SceneHit};
use meshblade_io::Object;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::answer::{Answer, JsonObject};
use crate::args::{self, Pick};
use crate::materials::Materials;
use crate::table::{number, point, table};
use crate::workspace::{Failure, SELECTABLE, Workspace, object_of, timed, warn};
use crate::{preview, values};

/// A ray's number, with a hit of it or `None` for a miss.
type Found<'a> = (usize, Option<SceneHit<'a>>);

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
    let found = timed(&mut seconds, || pool.install(|| cast(workspace, &queries, args)));
    let points: Vec<_> = found.iter().filter_map(|(_, hit)| Some(hit.as_ref()?.point())).collect();
    let answer = if args.common.json {
        let mut json = JsonObject::default();
        json.add_list(
            "hits",
            found.iter().map(|(ray, hit)| hit.map(|hit| Described::new(workspace, hit).json(*ray)).into()),
        );
        Answer::Json(json)
    } else if points.is_empty() {
        Answer::Text("No hit.\n".into())
    } else {
        let row = |(ray, hit): &Found<'_>| match hit {
            Some(hit) => Described::new(workspace, *hit).row(*ray),
            None => [&ray.to_string(), "(miss)", "", "", "", "", ""].map(String::from),
        };
        Answer::Text(table(["ray", "object", "triangle", "distance", "point", "normal", "uv"], found.iter().map(row)))
    };
    workspace.timings.work += seconds;
    preview::of_model(workspace, &points)?;
    Ok(answer)
}

fn cast<'a>(
    Workspace { model, scene, threads, .. }: &'a Workspace<'_>,
    queries: &[Query],
    args: &Pick,
) -> Vec<Found<'a>> {
    let cutouts = args.cutout.then(|| Materials::new(model)).filter(Materials::has_cutouts);
    let is_solid =
        |hit: &SceneHit<'_>| cutouts.as_ref().is_none_or(|cutouts| cutouts.is_solid(object_of(model, scene, hit), hit));
    let every_hit = |(ray, query): (usize, &Query)| {
        let mut hits = Vec::new();
        scene.pick_all(*query, &mut hits);
        hits.into_iter().filter(is_solid).map(move |hit| (ray, Some(hit)))
    };
    if args.all {
        queries.par_iter().enumerate().flat_map_iter(every_hit).collect()
    } else if cutouts.is_some() {
        queries.par_iter().map(|query| scene.pick_where(*query, is_solid)).enumerate().collect()
    } else {
        scene.pick_batch(queries, *threads).into_iter().enumerate().collect()
    }
}

/// A hit in the terms of the model's file.
struct Described<'a> {
    hit: SceneHit<'a>,
    object: &'a Object,
}

impl<'a> Described<'a> {
    fn new(workspace: &'a Workspace<'_>, hit: SceneHit<'a>) -> Self {
        Self { hit, object: object_of(&workspace.model, &workspace.scene, &hit) }
    }

    fn name(&self) -> &str {
        self.hit.triangle().map_or(self.object.name(), |triangle| self.object.name_at(triangle))
    }

    fn triangle(&self) -> Option<usize> {
        self.hit.triangle().map(|triangle| self.object.file_triangle(triangle))
    }

    fn uv(&self) -> Option<[f32; 2]> {
        self.hit.uv(0).filter(|_| self.object.has(self.hit.submesh(), Attribute::Uv(0)))
    }

    fn json(&self, ray: usize) -> Value {
        let hit = &self.hit;
        let mut json = json!({
            "ray": ray, "object": self.name(), "triangle": self.triangle(), "submesh": hit.submesh(),
            "distance": hit.t(), "point": hit.point(), "normal": hit.normal(), "face_normal": hit.face_normal(),
            "uv": self.uv(), "barycentric": hit.barycentric(),
        });
        if let Some(group) = hit.triangle().and_then(|triangle| self.object.group_at(triangle)) {
            json["group"] = group.into();
        }
        json
    }

    fn row(&self, ray: usize) -> [String; 7] {
        let (hit, triangle) = (&self.hit, self.triangle().unwrap_or(0).to_string());
        let uv = self.uv().map_or(String::new(), |uv| uv.map(|x| number(x.into())).join(", "));
        [ray.to_string(), self.name().into(), triangle, number(hit.t()), point(hit.point()), point(hit.normal()), uv]
    }
}
