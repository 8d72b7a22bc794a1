//! Hostile cells, and plain checks of what they shatter.

use meshblade::{Cells, CutOptions, Cutter, Mesh, Pattern, Pieces, Plane, Transform};

use crate::vector::{V3, length, mix, sub, wide};
use crate::{Random, Soup, check, hostile};

/// The planes that a seed's cell is behind.
pub fn walls(seeds: &[V3], cell: usize) -> Vec<Plane> {
    let bisector = |other: &V3| Plane::from_point_normal(mix(seeds[cell], 0.5, *other, 0.5), sub(*other, seeds[cell]));
    seeds.iter().filter_map(|other| bisector(other).ok()).collect()
}

/// At random, on a grid, in a plane, on a line, far outside, or in pairs whose walls pass through the mesh's vertices
/// and along its faces. Some are then repeated, or all but.
pub fn hostile_seeds(random: &mut Random, mesh: &Mesh) -> Vec<V3> {
    let (bounds, count) = (mesh.bounds(), 2 + random.below(14));
    let (size, corner) = (length(bounds.size()), wide(random.choose(&Soup::of(mesh).positions)));
    let mut seeds: Vec<V3> = match random.below(6) {
        0 => {
            let step = bounds.size().map(|width| width.max(size / 100.0) / (1 + random.below(4)) as f64);
            let node =
                |at: usize| [0, 1, 2].map(|k| corner[k] + step[k] * ([at % 3, at / 3 % 3, at / 9][k] as f64 - 0.5));
            (0..18).map(node).collect()
        }
        1 => {
            let free_axes = 1 + random.below(2);
            let flattened = |point: V3| [0, 1, 2].map(|k| if k < free_axes { point[k] } else { corner[k] });
            (0..count).map(|_| flattened(random.within(&bounds, 1.0))).collect()
        }
        2 => (0..count).map(|_| mix(corner, 1.0, random.direction(), size * random.choose(&[0.1, 100.0]))).collect(),
        3 => {
            let middle = random.within(&bounds, 1.0);
            let mirrored = |plane: Plane| mix(middle, 1.0, plane.normal(), -2.0 * plane.distance(middle));
            (0..count.min(4)).map(|_| mirrored(hostile::plane(random, mesh))).chain([middle]).collect()
        }
        _ => (0..count).map(|_| random.within(&bounds, 1.2)).collect(),
    };
    for _ in 0..random.below(3) {
        let (seed, gap) = (random.choose(&seeds), size * random.choose(&[0.0, 1e-9, 1e-6]));
        seeds.push(mix(seed, 1.0, random.direction(), gap));
    }
    seeds
}

/// Any pattern, with its impact on the surface.
pub fn drawn_cells(random: &mut Random, mesh: &Mesh) -> Cells {
    let (count, point) = (1 + random.below(20), wide(random.choose(&Soup::of(mesh).positions)));
    let radius = (length(mesh.bounds().size()) * random.choose(&[0.01, 0.1, 0.3, 3.0])).max(1e-12);
    let mut pattern = match random.below(3) {
        0 => Pattern::even(count),
        1 => Pattern::impact(count, point, radius),
        _ => Pattern::radial(count, point, random.direction(), radius),
    };
    if random.below(4) == 0 {
        pattern = pattern.along_grain(random.direction(), random.between(1.0, 8.0));
    }
    pattern.seed(random.below(100) as u64).draw(mesh, &Transform::IDENTITY).unwrap()
}

/// As [`check::cut`]. Pieces must also be in the order of their cells, and bonds well formed.
pub fn shatter(cutter: &mut Cutter, mesh: &Mesh, cells: &Cells, options: &CutOptions) -> Pieces {
    well_ordered(check::cut(cutter, mesh, &cells.clone().into(), options))
}

fn well_ordered(pieces: Pieces) -> Pieces {
    let cell_of = |place: usize| pieces[place].sides.cell().unwrap_or(usize::MAX);
    assert!((0..pieces.len()).is_sorted_by_key(cell_of), "pieces are out of order");
    assert!(pieces.bonds().is_sorted_by(|a, b| a.pieces < b.pieces), "bonds are out of order, or repeated");
    for bond in pieces.bonds() {
        assert!(cell_of(bond.pieces[0]) < cell_of(bond.pieces[1]) && bond.area > 0.0, "{bond:?}");
        assert!((length(bond.normal) - 1.0).abs() < 1e-9 && bond.centroid.iter().all(|x| x.is_finite()), "{bond:?}");
    }
    pieces
}

/// Whether a face lies just beside a wall: about a tolerance from it, or in two walls. It may then be in both its cells,
/// or be replaced by a cap.
fn has_a_face_in_doubt(mesh: &Mesh, seeds: &[V3]) -> bool {
    let (soup, tolerance) = (Soup::of(mesh), mesh.tolerance());
    (0..seeds.len()).map(|cell| walls(seeds, cell)).any(|walls| {
        soup.corners().any(|corners| {
            let distances =
                walls.iter().map(|wall| corners.iter().map(|at| wall.distance(*at).abs()).fold(0.0, f64::max));
            let mut near = distances.filter(|distance| *distance < 16.0 * tolerance);
            near.next().is_some_and(|distance| distance > tolerance / 2.0 || near.next().is_some())
        })
    })
}

/// As [`shatter`], but that areas need not add up if a face is in doubt. Each piece must also lie in its cell,
/// and that must be the first of equal seeds.
pub fn shatter_by_seeds(cutter: &mut Cutter, mesh: &Mesh, seeds: &[V3], options: &CutOptions) -> Pieces {
    let cut = if seeds.len() < 30 && has_a_face_in_doubt(mesh, seeds) { check::cut_by_tangle } else { check::cut };
    let pieces = well_ordered(cut(cutter, mesh, &Cells::new(seeds).unwrap().into(), options));
    let slack = 4.0 * mesh.tolerance() + 2.0 * options.weld;
    for piece in &pieces {
        let (cell, positions) = (piece.sides.cell().unwrap(), Soup::of(&piece.mesh).positions);
        assert!(!seeds[..cell].contains(&seeds[cell]), "cell {cell} has an earlier twin");
        for wall in walls(seeds, cell) {
            let reach = positions.iter().map(|point| wall.distance(*point)).fold(0.0, f64::max);
            assert!(reach <= slack, "a piece reaches {reach} out of cell {cell}");
        }
    }
    pieces
}

/// As [`hostile::exercise`], with cells, and now and then a plane or a tool.
pub fn exercise(random: &mut Random, cutter: &mut Cutter) {
    hostile::exercise_with(random, |random, mesh, options| match random.below(8) {
        0 => check::cut(cutter, mesh, &hostile::shape(random, mesh), options),
        1 => check::cut_by_tangle(cutter, mesh, &hostile::tool(random, mesh), options),
        2 | 3 => shatter(cutter, mesh, &drawn_cells(random, mesh), options),
        _ => shatter_by_seeds(cutter, mesh, &hostile_seeds(random, mesh), options),
    });
}
