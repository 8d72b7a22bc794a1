//! `meshblade shatter`.

use std::path::Path;

use meshblade::{Bond, Cells, Hull, Pattern, Scene, ShardGroup, Structure};
use serde_json::json;

use crate::answer::Answer;
use crate::args::Shatter;
use crate::cut::{Cutting, Places};
use crate::preview::{self, Flight};
use crate::table::count;
use crate::workspace::{Failure, Workspace, timed};

pub fn run(workspace: &mut Workspace<'_>, args: &Shatter) -> Result<Answer, Failure> {
    let given = args.seeds.as_deref().map(read_seeds).transpose()?;
    let mut cutting = Cutting::prepare(workspace, &args.pieces)?;
    let cells = given.map_or_else(|| timed(&mut workspace.timings.work, || draw_seeds(&workspace.scene, args)), Ok)?;
    cutting.make_pieces(workspace, &cells.into())?;
    let bonds = bonds_among_entries(&cutting);
    let has_structure = args.anchor.is_some() || !args.damage.is_empty();
    let loose = has_structure.then(|| loose_groups(&cutting, &bonds, args)).transpose()?;
    if let Some(viewpoint) = &cutting.viewpoint {
        let scene =
            preview::burst(&workspace.model, &cutting.entries, &flights(&cutting, loose.as_deref()), viewpoint)?;
        preview::of_pieces(workspace, &scene, viewpoint)?;
    }
    let mut answer = cutting.finish(workspace, Places::Cells)?;
    describe(&bonds, loose.as_deref(), &mut answer);
    Ok(answer)
}

fn read_seeds(path: &Path) -> Result<Cells, Failure> {
    let seeds: Vec<_> = meshblade_io::read_rows(path, ["x", "y", "z"])?.into_iter().map(|(_, seed)| seed).collect();
    Cells::new(&seeds).map_err(|cause| Failure::File(format!("{}: {cause}", path.display())))
}

fn draw_seeds(scene: &Scene, args: &Shatter) -> Result<Cells, Failure> {
    let count = args.cells.unwrap_or_default() as usize;
    let mut pattern = match (args.impact, args.radial) {
        (None, _) => Pattern::even(count),
        (Some([x, y, z, radius]), None) => Pattern::impact(count, [x, y, z], radius),
        (Some([x, y, z, radius]), Some(normal)) => Pattern::radial(count, [x, y, z], normal, radius),
    };
    if let Some([x, y, z, stretch]) = args.grain {
        pattern = pattern.along_grain([x, y, z], stretch);
    }

    Ok(scene.draw(&pattern.seed(args.seed.unwrap_or_default()), |_, _| true)?)
}

/// Every cut's bonds, with places in the whole list.
fn bonds_among_entries(cutting: &Cutting<'_>) -> Vec<Bond> {
    let mut bonds = Vec::new();
    for cut in cutting.changes.cuts() {
        let first = cutting.entries.partition_point(|entry| entry.subject < cut.tag as usize);
        for mut bond in cut.bonds.iter().copied() {
            bond.pieces = bond.pieces.map(|place| first + place);
            bonds.push(bond);
        }
    }
    bonds
}

fn loose_groups(cutting: &Cutting<'_>, bonds: &[Bond], args: &Shatter) -> Result<Vec<ShardGroup>, Failure> {
    let mut structure = Structure::new(cutting.entries.iter().map(|entry| entry.mass), bonds)?;
    if let Some(plane) = args.anchor {
        for (place, entry) in cutting.entries.iter().enumerate() {
            let (plane, hull) =
                (plane.transformed(&cutting.to_world(entry).inverse()), entry.mesh.hull(Hull::DEFAULT_LIMIT)?);
            if hull.points.iter().any(|point| plane.distance(*point) <= entry.mesh.tolerance()) {
                structure.anchor(place)?;
            }
        }
    }
    let (mut loose, no_damage) = (Vec::new(), args.damage.is_empty().then_some([0.0; 4]));
    for [x, y, z, radius] in args.damage.iter().copied().chain(no_damage) {
        loose.extend(structure.damage([x, y, z], radius, f64::INFINITY)?);
    }
    Ok(loose)
}

/// In a structure the loose groups fly, and otherwise each cell does.
fn flights(cutting: &Cutting<'_>, loose: Option<&[ShardGroup]>) -> Vec<Flight> {
    let Some(groups) = loose else { return cutting.entries.iter().map(|entry| entry.sides.cell()).collect() };
    let mut flights = vec![None; cutting.entries.len()];
    for (number, group) in groups.iter().enumerate() {
        group.shards.iter().for_each(|shard| flights[*shard] = Some(number));
    }
    flights
}

fn describe(bonds: &[Bond], loose: Option<&[ShardGroup]>, answer: &mut Answer) {
    match answer {
        Answer::Json(json) => {
            let bond = |Bond { pieces, area, centroid, normal, .. }: &Bond| json!({"pieces": pieces, "area": area, "centroid": centroid, "normal": normal});
            json.add_list("bonds", bonds.iter().map(bond));
            if let Some(groups) = loose {
                let group = |ShardGroup { shards, mass, .. }: &ShardGroup| json!({"pieces": shards, "volume": mass.volume(), "centroid": mass.center(), "inertia": mass.inertia()});
                json.add_list("loose", groups.iter().map(group));
            }
        }
        Answer::Text(text) => {
            *text += &format!("The pieces have {}.\n", count(bonds.len(), "bond"));
            if let Some(groups) = loose {
                let piece_count = groups.iter().map(|group| group.shards.len()).sum();
                *text += &format!("{} came loose, in {}.\n", count(piece_count, "piece"), count(groups.len(), "group"));
            }
        }
    }
}
