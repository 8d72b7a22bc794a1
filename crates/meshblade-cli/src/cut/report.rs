//! What a cut prints.

use meshblade::{Changes, Hull, ObjectId, OutlineKind, Reason, Report, Side};
use meshblade_io::Object;
use serde_json::{Value, json};

use super::Entry;
use crate::args::Cut;
use crate::table::{count, number, point, printable, table, yes_no};
use crate::workspace::{Answer, Failure, Workspace};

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

fn sides(entry: &Entry, args: &Cut) -> Vec<&'static str> {
    entry.sides.iter().take(args.plane.len()).map(|side| if side == Side::Front { "front" } else { "back" }).collect()
}

/// Points that are apart by their ids, as where two skins meet, may still be at one place.
fn is_closed(entry: &Entry) -> bool {
    entry.mesh.is_closed() || entry.mesh.inspect().open_edges == 0
}

fn describe(entry: &Entry, object: &Object, args: &Cut) -> Result<Value, Failure> {
    let mut json = json!({
        "object": object.name(), "file": entry.file, "sides": sides(entry, args), "cut": entry.is_cut,
        "triangles": entry.mesh.triangle_count(), "closed": is_closed(entry), "volume": entry.mass.volume(),
        "centroid": entry.mass.center(), "inertia": entry.mass.inertia(), "push": entry.push,
    });
    if let shares @ [_, ..] = &entry.mesh.joint_shares()[..] {
        json["joints"] = shares.iter().map(|(joint, share)| json!({"joint": joint, "share": share})).collect();
    }
    if args.output.hulls {
        json["hull"] = entry
            .mesh
            .hull(Hull::DEFAULT_LIMIT)?
            .points
            .iter()
            .map(|own| json!(object.transform().point(*own)))
            .collect();
    }
    Ok(json)
}

fn outlines(changes: &Changes, objects: &[Object]) -> Value {
    let mut all = Vec::new();
    for cut in changes.cuts() {
        all.extend(cut.outlines.iter().map(|outline| {
            let mut points: Vec<_> = outline.points.iter().map(|own| cut.mesh_to_world.point(*own)).collect();
            if cut.mesh_to_world.determinant() < 0.0 {
                points.reverse();
            }
            let kind = match outline.kind {
                OutlineKind::Outer => "outer",
                OutlineKind::Hole => "hole",
                _ => "open",
            };
            json!({"object": objects[cut.tag as usize].name(), "plane": outline.plane, "kind": kind, "bridged": outline.bridged, "points": points})
        }));
    }
    all.into()
}

pub fn answer(workspace: &Workspace<'_>, args: &Cut, entries: &[Entry], changes: &Changes) -> Result<Answer, Failure> {
    let objects = workspace.model.objects();
    let name = |id: &ObjectId| workspace.ids.binary_search(id).map_or("", |at| objects[at].name());
    let mut report = Report::default();
    changes.cuts().for_each(|cut| report += cut.report);
    let skipped: Vec<_> = changes.skipped().iter().map(|(id, reason)| (name(id), *reason)).collect();
    let dropped: Vec<_> = changes.dropped().iter().map(|(parent, _, reason)| (name(parent), *reason)).collect();

    if args.common.json {
        let pieces =
            entries.iter().map(|entry| describe(entry, &objects[entry.object], args)).collect::<Result<Value, _>>()?;
        let reasons = |list: &[(&str, Reason)]| {
            list.iter().map(|own| json!({"object": own.0, "reason": reason_code(own.1)})).collect::<Value>()
        };
        let mut json = json!({
            "pieces": pieces, "skipped": reasons(&skipped), "dropped": reasons(&dropped),
            "report": {"capped": report.capped, "bridged": report.bridged, "open": report.open, "forced_ears": report.forced_ears},
        });
        if args.output.outlines {
            json["outlines"] = outlines(changes, objects);
        }
        return Ok(Answer { json, text: String::new() });
    }

    let row = |entry: &Entry| {
        let place = if entry.is_cut { sides(entry, args).join(" ") } else { "not cut".into() };
        let volume = format!("{}{}", if entry.mass.is_estimate() { "~" } else { "" }, number(entry.mass.volume()));
        let (name, file) = (objects[entry.object].name().into(), entry.file.clone().unwrap_or_default());
        [
            name,
            entry.mesh.triangle_count().to_string(),
            yes_no(is_closed(entry)),
            volume,
            point(entry.mass.center()),
            place,
            file,
        ]
    };
    let [sides, file] = [(!args.plane.is_empty(), "sides"), (args.output.out_dir.is_some(), "file")]
        .map(|own| if own.0 { own.1 } else { "" });
    let mut text = table(["object", "triangles", "closed", "volume", "centroid", sides, file], entries.iter().map(row));
    text += &match changes.cuts().len() {
        0 => "\nNothing was cut.\n".into(),
        cuts => format!(
            "\nCut {} into {}, along {}.\n",
            count(cuts, "object"),
            count(changes.pieces().len(), "piece"),
            count(report.capped + report.open, "outline")
        ),
    };
    let troubles = [
        (report.bridged, "outline", "had gaps, and got closed"),
        (report.open, "outline", "stayed open, with no cap (see --bridge)"),
        (report.forced_ears, "cap triangle", "had to overlap or fold, where an outline crosses itself"),
    ];
    text.extend(
        troubles.iter().filter(|own| own.0 > 0).map(|(found, what, why)| format!("{} {why}.\n", count(*found, what))),
    );
    for (what, list) in [("Did not cut", skipped), ("Dropped pieces of", dropped)] {
        text.extend(
            list.chunk_by(|a, b| a == b)
                .map(|same| format!("{what} {} ({}): {}.\n", printable(same[0].0), same.len(), same[0].1)),
        );
    }
    let written = [&args.output.file, &args.output.out_dir, &args.common.view.preview];
    text.extend(
        written.into_iter().flatten().map(|path| format!("Wrote {}\n", printable(&path.display().to_string()))),
    );
    Ok(Answer { json: json!({}), text })
}
