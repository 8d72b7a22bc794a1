//! `meshblade info`.

use meshblade::{Bounds, Inspection, Mesh};
use meshblade_io::Object;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::table::{count, number, point, printable, table, yes_no};
use crate::workspace::{Answer, Failure, Workspace, timed};
use crate::{preview, progress};

struct Facts {
    volume: f64,
    area: f64,
    bounds: Bounds,
    found: Inspection,
}

/// Exact, where the mesh's own box would be too large once it is turned or posed.
fn world_bounds(object: &Object) -> Bounds {
    let rigid = object.mesh().pose().map_or_else(|| object.mesh().clone(), |_| Mesh::baked(object.mesh()));
    let arrays = rigid.to_arrays();
    let boxes =
        arrays.positions().iter().map(|own| object.transform().point(*own)).map(|own| Bounds { min: own, max: own });
    boxes.reduce(|a, b| a.union(&b)).unwrap_or_else(|| rigid.bounds())
}

pub fn run(workspace: &mut Workspace<'_>) -> Result<Answer, Failure> {
    let (objects, pool) = (workspace.model.objects(), preview::thread_pool(workspace.threads)?);
    let facts: Vec<_> = timed(&mut workspace.timings.work, || {
        let bar = progress::start("Inspecting", Some(objects.len()));
        let measure = |object: &Object| {
            let (mesh, to_world) = (object.mesh(), object.transform());
            bar.inc(1);
            Facts {
                volume: mesh.mass().transformed(to_world).volume(),
                area: mesh.area(to_world),
                bounds: world_bounds(object),
                found: mesh.inspect(),
            }
        };
        pool.install(|| objects.par_iter().map(measure).collect())
    });
    let total = |part: fn(&Inspection) -> usize| facts.iter().map(|own| part(&own.found)).sum::<usize>();
    let troubles = [
        ("open_edges", "open edge", total(|found| found.open_edges)),
        ("non_manifold_edges", "non-manifold edge", total(|found| found.non_manifold_edges)),
        ("inverted_shells", "inverted shell", total(|found| found.inverted_shells)),
        ("degenerate_triangles", "zero-area triangle", total(|found| found.degenerate_triangles)),
    ];
    let triangles: usize = objects.iter().map(|object| object.mesh().triangle_count()).sum();
    let [volume, area] =
        [|own: &Facts| own.volume, |own: &Facts| own.area].map(|part| facts.iter().map(part).sum::<f64>() + 0.0);
    let (bounds, closed) = (facts.iter().map(|own| own.bounds).reduce(|a, b| a.union(&b)), troubles[0].2 == 0);
    let describe = |(object, own): (&Object, &Facts)| json!({"name": object.name(), "triangles": object.mesh().triangle_count(), "closed": own.found.open_edges == 0, "volume": own.volume, "area": own.area});
    let animations = workspace.model.animations();
    let mut json = json!({
        "objects": objects.len(), "triangles": triangles, "closed": closed, "volume": volume, "area": area,
        "bounds": bounds.map(|own| [own.min, own.max]), "shells": total(|found| found.shells),
    });
    troubles.iter().for_each(|(key, _, found)| json[key] = (*found).into());
    json["animations"] = animations.clone().into();
    json["object_list"] = objects.iter().zip(&facts).map(describe).collect::<Value>();

    let row = |(object, own): (&Object, &Facts)| {
        let estimate = if object.mesh().is_closed() { "" } else { "~" };
        let [triangles, shells] = [object.mesh().triangle_count(), own.found.shells].map(|own| own.to_string());
        [
            object.name().into(),
            triangles,
            shells,
            yes_no(own.found.open_edges == 0),
            format!("{estimate}{}", number(own.volume)),
            number(own.area),
        ]
    };
    let mut text =
        table(["object", "triangles", "shells", "closed", "volume", "area"], objects.iter().zip(&facts).map(row));
    text += &format!("\n{}, {}", count(objects.len(), "object"), count(triangles, "triangle"));
    text.extend(bounds.map(|own| format!(", from ({}) to ({})", point(own.min), point(own.max))));
    let found: Vec<_> = troubles.iter().filter(|own| own.2 > 0).map(|(_, what, found)| count(*found, what)).collect();
    text.extend((!found.is_empty()).then(|| format!("\nIt has {}.", found.join(", "))));
    text += if closed {
        "\nIt is closed, so its pieces will be.\n"
    } else {
        "\nIt is open: outlines that close, or nearly, will get caps.\n"
    };
    text.extend((!animations.is_empty()).then(|| format!("Animations: {}\n", printable(&animations.join(", ")))));
    preview::of_model(workspace, &[])?;
    Ok(Answer { json, text })
}
