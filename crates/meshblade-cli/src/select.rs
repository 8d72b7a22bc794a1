//! `meshblade select`.

use std::collections::BTreeMap;

use meshblade::{ObjectId, SceneHit};
use serde_json::json;

use crate::answer::{Answer, JsonObject};
use crate::args::Select;
use crate::described::Described;
use crate::preview::{self, Marks};
use crate::table::table;
use crate::workspace::{Failure, SELECTABLE, VISIBLE, Workspace, timed};

/// Triangle numbers that a row of the table shows.
const MOST_SHOWN: usize = 8;

fn select<'a>(workspace: &'a Workspace<'_>, args: &Select) -> Result<Vec<SceneHit<'a>>, Failure> {
    let (camera, scene, mut hits) = (workspace.camera()?, &workspace.scene, Vec::new());
    let lasso = match &args.lasso.0[..] {
        [from, to] => camera.marquee(*from, *to)?,
        pixels => camera.lasso(pixels)?,
    };
    if args.visible {
        // What cannot be selected still hides what is behind it.
        scene.search().layers(VISIBLE).select(&lasso.visible_only()?, &mut hits);
        hits.retain(|hit| scene.get(hit.object).is_ok_and(|object| object.layers & SELECTABLE != 0));
    } else {
        scene.search().layers(SELECTABLE).select(&lasso, &mut hits);
    }
    Ok(hits)
}

/// Each object's triangles, as the file numbers them. One mesh of an OBJ file may hold several named objects.
fn by_object<'a>(workspace: &'a Workspace<'_>, hits: &[SceneHit<'a>]) -> BTreeMap<(ObjectId, &'a str), Vec<usize>> {
    let mut objects: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hit in hits {
        let described = Described::new(workspace, *hit);
        objects.entry((hit.object, described.name())).or_default().extend(described.triangle());
    }
    objects.values_mut().for_each(|triangles| triangles.sort_unstable());
    objects
}

pub fn run(workspace: &mut Workspace<'_>, args: &Select) -> Result<Answer, Failure> {
    let mut seconds = 0.0;
    let hits = timed(&mut seconds, || select(workspace, args))?;
    let objects = by_object(workspace, &hits);
    let answer = if args.common.json {
        let mut json = JsonObject::default();
        json.add_list("objects", objects.iter().map(|((_, name), all)| json!({"object": name, "triangles": all})));
        Answer::Json(json)
    } else if objects.is_empty() {
        Answer::Text("Nothing is selected.\n".into())
    } else {
        let rows = objects.iter().map(|((_, name), triangles)| {
            let shown = triangles.iter().take(MOST_SHOWN).map(usize::to_string);
            let shown: Vec<_> = shown.chain((triangles.len() > MOST_SHOWN).then(|| "…".into())).collect();
            [name.to_string(), triangles.len().to_string(), shown.join(", ")]
        });
        Answer::Text(table(["object", "selected", "triangles"], rows))
    };
    let marks = Marks::on_triangles(&hits);
    workspace.timings.work += seconds;
    preview::of_model(workspace, &marks)?;
    Ok(answer)
}
