//! `meshblade info`.

use meshblade::{Bounds, Inspection, Mesh};
use meshblade_io::Object;
use rayon::prelude::*;
use serde_json::json;

use crate::answer::{Answer, JsonObject};
use crate::table::{count, number, point, printable, table, yes_no};
use crate::workspace::{Failure, Workspace, timed};
use crate::{preview, progress};

/// One object, measured in the world.
struct Facts<'a> {
    object: &'a Object,
    volume: f64,
    area: f64,
    bounds: Bounds,
    found: Inspection,
}

/// Exact, where the mesh's box would be too large once it is turned or posed.
fn world_bounds(object: &Object) -> Bounds {
    let rigid = object.mesh().pose().map_or_else(|| object.mesh().clone(), |_| Mesh::baked(object.mesh()));
    let arrays = rigid.to_arrays();
    let points = arrays.positions().iter().map(|local| object.transform().point(*local));
    points.map(|point| Bounds { min: point, max: point }).reduce(|a, b| a.union(&b)).unwrap_or_else(|| rigid.bounds())
}

impl<'a> Facts<'a> {
    fn of(object: &'a Object) -> Self {
        let (mesh, to_world) = (object.mesh(), object.transform());
        let volume = mesh.mass().transformed(to_world).volume();
        Self { object, volume, area: mesh.area(to_world), bounds: world_bounds(object), found: mesh.inspect() }
    }

    fn json(&self) -> serde_json::Value {
        json!({
            "name": self.object.name(), "triangles": self.object.mesh().triangle_count(),
            "closed": self.found.open_edges == 0, "volume": self.volume, "area": self.area,
            "visible": self.object.is_visible(), "selectable": self.object.is_selectable(),
        })
    }

    fn row(&self) -> [String; 6] {
        let estimate = if self.object.mesh().is_closed() { "" } else { "~" };
        [
            self.object.name().into(),
            self.object.mesh().triangle_count().to_string(),
            self.found.shells.to_string(),
            yes_no(self.found.open_edges == 0),
            format!("{estimate}{}", number(self.volume)),
            number(self.area),
        ]
    }
}

/// Something that would trouble a cut.
struct Trouble {
    key: &'static str,
    noun: &'static str,
    count: usize,
}

struct Summary<'a> {
    facts: Vec<Facts<'a>>,
    animations: Vec<&'a str>,
}

impl Summary<'_> {
    fn total(&self, part: fn(&Inspection) -> usize) -> usize {
        self.facts.iter().map(|facts| part(&facts.found)).sum()
    }

    fn troubles(&self) -> [Trouble; 4] {
        let trouble = |key, noun, part| Trouble { key, noun, count: self.total(part) };
        [
            trouble("open_edges", "open edge", |found| found.open_edges),
            trouble("non_manifold_edges", "non-manifold edge", |found| found.non_manifold_edges),
            trouble("inverted_shells", "inverted shell", |found| found.inverted_shells),
            trouble("degenerate_triangles", "zero-area triangle", |found| found.degenerate_triangles),
        ]
    }

    fn is_closed(&self) -> bool {
        self.total(|found| found.open_edges) == 0
    }

    fn triangles(&self) -> usize {
        self.facts.iter().map(|facts| facts.object.mesh().triangle_count()).sum()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.facts.iter().map(|facts| facts.bounds).reduce(|a, b| a.union(&b))
    }

    fn json(&self) -> JsonObject {
        let sum = |part: fn(&Facts<'_>) -> f64| self.facts.iter().map(part).fold(0.0, |sum, term| sum + term);
        let mut json = JsonObject::default();
        json.add_all(json!({
            "objects": self.facts.len(), "triangles": self.triangles(), "closed": self.is_closed(),
            "volume": sum(|facts| facts.volume), "area": sum(|facts| facts.area),
            "bounds": self.bounds().map(|bounds| [bounds.min, bounds.max]), "shells": self.total(|found| found.shells),
        }));
        self.troubles().iter().for_each(|trouble| json.add(trouble.key, trouble.count));
        json.add("animations", self.animations.clone());
        json.add_list("object_list", self.facts.iter().map(Facts::json));
        json
    }

    fn text(&self) -> String {
        let mut text =
            table(["object", "triangles", "shells", "closed", "volume", "area"], self.facts.iter().map(Facts::row));
        text += &format!("\n{}, {}", count(self.facts.len(), "object"), count(self.triangles(), "triangle"));
        text.extend(self.bounds().map(|bounds| format!(", from ({}) to ({})", point(bounds.min), point(bounds.max))));
        let troubles = self.troubles().into_iter().filter(|trouble| trouble.count > 0);
        let found: Vec<_> = troubles.map(|trouble| count(trouble.count, trouble.noun)).collect();
        text.extend((!found.is_empty()).then(|| format!("\nIt has {}.", found.join(", "))));
        text += if self.is_closed() {
            "\nIt is closed, so its pieces will be.\n"
        } else {
            "\nIt is open: outlines that close, or nearly, will get caps.\n"
        };
        if !self.animations.is_empty() {
            text += &format!("Animations: {}\n", printable(&self.animations.join(", ")));
        }
        text
    }
}

pub fn run(workspace: &mut Workspace<'_>) -> Result<Answer, Failure> {
    let (objects, pool) = (workspace.model.objects(), preview::thread_pool(workspace.threads)?);
    let facts = timed(&mut workspace.timings.work, || {
        let bar = progress::start("Inspecting", Some(objects.len()));
        pool.install(|| objects.par_iter().map(Facts::of).inspect(|_| bar.inc(1)).collect())
    });
    let summary = Summary { facts, animations: workspace.model.animations() };
    let answer = if workspace.common.json { Answer::Json(summary.json()) } else { Answer::Text(summary.text()) };
    preview::of_model(workspace, &preview::Marks::default())?;
    Ok(answer)
}
