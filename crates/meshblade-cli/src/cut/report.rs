//! What a cut prints.

use meshblade::{Changes, Hull, ObjectId, OutlineKind, Reason, Report, Side};
use meshblade_io::Object;
use serde_json::{Value, json};

use super::subjects::Subject;
use super::{Cutting, Entry};
use crate::answer::{Answer, JsonList, JsonObject};
use crate::args::PieceFlags;
use crate::table::{MOST_ROWS, count, number, point, printable, table_of_first, yes_no};
use crate::workspace::Failure;

fn reason_code(reason: Reason) -> &'static str {
    match reason {
        Reason::Vertices => "max_vertices",
        Reason::Volume => "min_volume",
        Reason::Unseen => "visible_only",
        Reason::PieceBudget => "max_pieces",
        Reason::TriangleBudget => "max_triangles",
        _ => "other",
    }
}

/// How a report says where each piece lies.
#[derive(Clone, Copy)]
pub enum Places {
    /// By its side of so many planes or tools.
    Sides(usize),
    Cells,
}

fn sides(entry: &Entry, side_count: usize) -> Vec<&'static str> {
    entry.sides.iter().take(side_count).map(|side| if side == Side::Front { "front" } else { "back" }).collect()
}

/// Points that are apart by their ids, as where two skins meet, may still be at one place.
fn is_closed(entry: &Entry) -> bool {
    entry.mesh.is_closed() || entry.mesh.inspect().open_edges == 0
}

fn describe(
    entry: &Entry,
    subject: &Subject,
    objects: &[Object],
    args: &PieceFlags,
    places: Places,
) -> Result<Value, Failure> {
    let mut json = json!({
        "object": subject.name, "file": entry.file, "cut": entry.is_cut,
        "triangles": entry.mesh.triangle_count(), "closed": is_closed(entry), "volume": entry.mass.volume(),
        "centroid": entry.mass.center(), "inertia": entry.mass.inertia(), "push": entry.push,
    });
    match places {
        Places::Sides(side_count) => json["sides"] = json!(sides(entry, side_count)),
        Places::Cells => json["cell"] = json!(entry.sides.cell()),
    }
    if subject.is_whole() {
        json["parts"] = entry.parts.iter().map(|part| objects[part.object()].name()).collect();
    } else if let shares @ [_, ..] = &entry.mesh.joint_shares()[..] {
        json["joints"] = shares.iter().map(|(joint, share)| json!({"joint": joint, "share": share})).collect();
    }
    let in_world =
        |hull: &Hull| hull.points.iter().map(|point| json!(subject.to_world.point(*point))).collect::<Value>();
    if args.output.hulls {
        json["hull"] = in_world(&entry.mesh.hull(Hull::DEFAULT_LIMIT)?);
    }
    if let Some(limit) = args.output.colliders {
        json["colliders"] = entry.mesh.colliders(limit.into())?.iter().map(in_world).collect();
    }
    Ok(json)
}

fn outlines(changes: &Changes, subjects: &[Subject]) -> impl Iterator<Item = Value> {
    changes.cuts().flat_map(move |cut| {
        cut.outlines.iter().map(move |outline| {
            let mut points: Vec<_> = outline.points.iter().map(|point| cut.mesh_to_world.point(*point)).collect();
            if cut.mesh_to_world.determinant() < 0.0 {
                points.reverse();
            }
            let kind = match outline.kind {
                OutlineKind::Outer => "outer",
                OutlineKind::Hole => "hole",
                _ => "open",
            };
            json!({
                "object": subjects[cut.tag as usize].name, "plane": outline.plane, "kind": kind,
                "bridged": outline.bridged, "points": points,
            })
        })
    })
}

/// All that there is to say of a cut. It holds no mesh, so pieces can be dropped once they have been added.
pub struct Summary<'a> {
    args: &'a PieceFlags,
    places: Places,
    subjects: &'a [Subject],
    objects: &'a [Object],
    /// With `--json`.
    pieces: JsonList,
    outlines: JsonList,
    /// Without it, for the entries that are shown.
    rows: Vec<[String; 7]>,
    entry_count: usize,
    cut_count: usize,
    piece_count: usize,
    /// Of all the objects together.
    report: Report,
    /// The names of objects that a limit left whole, and of those that it took pieces from.
    skipped: Vec<(&'a str, Reason)>,
    dropped: Vec<(&'a str, Reason)>,
}

impl<'a> Summary<'a> {
    pub fn new(cutting: &'a Cutting<'_>, objects: &'a [Object], places: Places) -> Self {
        let (pieces, outlines, rows, report, skipped, dropped) = Default::default();
        let (args, subjects, [entry_count, cut_count, piece_count]) = (cutting.flags, &cutting.subjects, [0; 3]);
        Self {
            args,
            places,
            subjects,
            objects,
            pieces,
            outlines,
            rows,
            entry_count,
            cut_count,
            piece_count,
            report,
            skipped,
            dropped,
        }
    }

    /// Adds the cut of the subjects from `first_subject` on, which had these `ids` in their scene.
    pub fn add(
        &mut self,
        entries: &[Entry],
        changes: &Changes,
        first_subject: usize,
        ids: &[ObjectId],
    ) -> Result<(), Failure> {
        let subjects = self.subjects;
        for entry in entries {
            if self.args.common.json {
                self.pieces.push(&describe(entry, &subjects[entry.subject], self.objects, self.args, self.places)?);
            } else if self.rows.len() < MOST_ROWS {
                self.rows.push(self.row(entry));
            }
        }
        if self.args.common.json && self.args.output.outlines {
            outlines(changes, subjects).for_each(|outline| self.outlines.push(&outline));
        }
        self.entry_count += entries.len();
        self.cut_count += changes.cuts().len();
        self.piece_count += changes.pieces().len();
        changes.cuts().for_each(|cut| self.report += cut.report);
        let name = |id: &ObjectId| ids.binary_search(id).map_or("", |at| &subjects[first_subject + at].name);
        self.skipped.extend(changes.skipped().iter().map(|(id, reason)| (name(id), *reason)));
        self.dropped.extend(changes.dropped().iter().map(|(parent, _, reason)| (name(parent), *reason)));
        Ok(())
    }

    pub fn answer(self) -> Answer {
        if self.args.common.json { Answer::Json(self.json()) } else { Answer::Text(self.text()) }
    }

    fn json(self) -> JsonObject {
        let mut json = JsonObject::default();
        json.add_finished_list("pieces", self.pieces);
        for (key, list) in [("skipped", &self.skipped), ("dropped", &self.dropped)] {
            json.add_list(
                key,
                list.iter().map(|(name, reason)| json!({"object": name, "reason": reason_code(*reason)})),
            );
        }
        let Report { capped, bridged, open, forced_ears, .. } = self.report;
        json.add("report", json!({"capped": capped, "bridged": bridged, "open": open, "forced_ears": forced_ears}));
        if self.args.output.outlines {
            json.add_finished_list("outlines", self.outlines);
        }
        json
    }

    fn text(&self) -> String {
        [self.table(), self.totals(), self.troubles(), self.limits(), self.files()].concat()
    }

    fn row(&self, entry: &Entry) -> [String; 7] {
        [
            self.subjects[entry.subject].name.clone(),
            entry.mesh.triangle_count().to_string(),
            yes_no(is_closed(entry)),
            format!("{}{}", if entry.mass.is_estimate() { "~" } else { "" }, number(entry.mass.volume())),
            point(entry.mass.center()),
            match self.places {
                _ if !entry.is_cut => "not cut".into(),
                Places::Sides(side_count) => sides(entry, side_count).join(" "),
                Places::Cells => entry.sides.cell().map_or("the rest".into(), |cell| cell.to_string()),
            },
            entry.file.clone().unwrap_or_default(),
        ]
    }

    fn table(&self) -> String {
        let sides = match self.places {
            Places::Sides(0) => "",
            Places::Sides(_) => "sides",
            Places::Cells => "cell",
        };
        let file = if self.args.output.out_dir.is_some() { "file" } else { "" };
        let heads = ["object", "triangles", "closed", "volume", "centroid", sides, file];
        table_of_first(heads, self.entry_count, self.rows.iter().cloned())
    }

    fn totals(&self) -> String {
        match self.cut_count {
            0 => "\nNothing was cut.\n".into(),
            cuts => format!(
                "\nCut {} into {}, along {}.\n",
                count(cuts, "object"),
                count(self.piece_count, "piece"),
                count(self.report.capped + self.report.open, "outline")
            ),
        }
    }

    fn troubles(&self) -> String {
        let troubles = [
            (self.report.bridged, "outline", "had gaps, and got closed"),
            (self.report.open, "outline", "stayed open, with no cap (see --bridge)"),
            (self.report.forced_ears, "cap triangle", "had to overlap or fold, where an outline crosses itself"),
        ];
        let met = troubles.into_iter().filter(|(found, ..)| *found > 0);
        met.map(|(found, what, why)| format!("{} {why}.\n", count(found, what))).collect()
    }

    fn limits(&self) -> String {
        let mut text = String::new();
        for (what, list) in [("Did not cut", &self.skipped), ("Dropped pieces of", &self.dropped)] {
            for same in list.chunk_by(|a, b| a == b) {
                let (name, reason) = same[0];
                text += &format!("{what} {} ({}): {reason}.\n", printable(name), same.len());
            }
        }
        text
    }

    fn files(&self) -> String {
        let written = [&self.args.output.file, &self.args.output.out_dir, &self.args.common.view.preview];
        written
            .into_iter()
            .flatten()
            .map(|path| format!("Wrote {}\n", printable(&path.display().to_string())))
            .collect()
    }
}
