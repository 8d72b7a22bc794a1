//! Checks that see only exported arrays, and share no code with the library.

use std::collections::HashMap;

use meshblade::{CutOptions, Cutter, Mesh, Outcome, Pieces, Plane, Ray, Shape, Side};

use crate::Soup;
use crate::vector::{V3, area, cross, dot, length, sub, wide};

/// Edges that no reverse edge cancels, with equal positions welded.
pub fn open_edges(soup: &Soup) -> usize {
    rims(soup).len()
}

/// The ends of each open edge.
fn rims(soup: &Soup) -> Vec<[[f32; 3]; 2]> {
    let (mut numbers, mut edges) = (HashMap::new(), HashMap::new());
    let points: Vec<_> = soup
        .positions
        .iter()
        .enumerate()
        .map(|(at, position)| *numbers.entry(position.map(|x| (x + 0.0).to_bits())).or_insert(at))
        .collect();
    for triangle in &soup.triangles {
        for [a, b] in (0..3).map(|k| [triangle[k], triangle[(k + 1) % 3]].map(|at| points[at as usize])) {
            *edges.entry([a.min(b), a.max(b)]).or_insert(0) += a.cmp(&b) as i32;
        }
    }
    edges.iter().filter(|(_, count)| **count != 0).map(|(ends, _)| ends.map(|at| soup.positions[at])).collect()
}

pub fn volume(soup: &Soup) -> f64 {
    let origin = wide(soup.positions[0]);
    soup.corners().map(|corners| dot(area(corners), sub(corners[0], origin)) / 3.0).sum()
}

pub fn surface(soup: &Soup) -> f64 {
    soup.corners().map(|corners| length(area(corners))).sum()
}

/// A mesh's own triangles, and its caps.
pub fn skin_and_caps(mesh: &Mesh) -> [Soup; 2] {
    let mut skin = Soup::of(mesh);
    let first_cap =
        mesh.to_arrays().submeshes().get(mesh.cap_submesh()).map_or(skin.triangles.len(), |caps| caps.start / 3);
    let caps = Soup { triangles: skin.triangles.split_off(first_cap), positions: skin.positions.clone() };
    [skin, caps]
}

/// Every hit as `t` and a triangle, nearest first (Möller and Trumbore, in f64). `margin` widens each triangle.
pub fn hits(soup: &Soup, ray: &Ray, margin: f64) -> Vec<(f64, usize)> {
    let hit = |(at, [a, b, c]): (usize, [V3; 3])| {
        let (offset, normal) = (sub(ray.origin(), a), cross(sub(b, a), sub(c, a)));
        let (facing, swept) = (-dot(ray.direction(), normal), cross(offset, ray.direction()));
        let [t, u, v] = [dot(offset, normal), dot(sub(c, a), swept), -dot(sub(b, a), swept)].map(|x| x / facing);
        (t >= 0.0 && u >= -margin && v >= -margin && u + v <= 1.0 + margin).then_some((t, at))
    };
    let mut found: Vec<_> = soup.corners().enumerate().filter_map(hit).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

/// Cuts, and asserts what must hold for any mesh and shape. A miss gives no pieces.
pub fn cut(cutter: &mut Cutter, mesh: &Mesh, shape: &Shape, options: &CutOptions) -> Pieces {
    let pieces = cut_by_tangle(cutter, mesh, shape, options);
    if options.keep.is_none() && !pieces.is_empty() {
        let skin_of = |mesh: &Mesh| surface(&skin_and_caps(mesh)[0]);
        let (skin, skins) = (skin_of(mesh), pieces.iter().map(|piece| skin_of(&piece.mesh)).sum::<f64>());
        let edges: f64 = Soup::of(mesh).corners().map(|[a, b, c]| length(sub(a, b)) + length(sub(b, c))).sum();
        let allowed = slack_of(mesh, options) * edges * shape.as_planes().len().max(1) as f64;
        assert!((skins - skin).abs() <= allowed, "areas add to {skins}, and not {skin}");
    }
    pieces
}

fn slack_of(mesh: &Mesh, options: &CutOptions) -> f64 {
    4.0 * mesh.tolerance() + 2.0 * options.weld
}

/// As [`cut`], for a tool that may cross itself. What it winds round twice is doubled, so areas need not add up.
pub fn cut_by_tangle(cutter: &mut Cutter, mesh: &Mesh, shape: &Shape, options: &CutOptions) -> Pieces {
    let mut pieces = Pieces::new();
    let outcome = cutter.cut(mesh, shape, options, &mut pieces).unwrap();
    let (whole, slack) = (Soup::of(mesh), slack_of(mesh, options));
    // The lips of a hairline crack count as on a plane that runs along it.
    let is_lip = |point: &[f32; 3], plane: &Plane| {
        let hairline = 1e-4 * mesh.bounds().size().into_iter().fold(0.0, f64::max);
        plane.side(*point, hairline).is_none() && rims(&whole).as_flattened().contains(point)
    };
    let on_side = |soup: &Soup, plane: &Plane, side: Side| {
        soup.positions.iter().all(|point| {
            plane.side(*point, slack * shape.as_planes().len() as f64).is_none_or(|found| found == side)
                || (!pieces.is_empty() && is_lip(point, plane))
        })
    };
    if let Outcome::Missed(sides) = outcome {
        assert!(pieces.is_empty(), "a miss built pieces");
        assert!(
            shape.as_planes().iter().zip(sides.iter()).all(|(plane, side)| on_side(&whole, plane, side)),
            "a miss names the wrong side"
        );
        return pieces;
    }
    let is_closed = mesh.is_closed() && options.cap.is_some();
    let (mut volumes, mut areas) = (0.0, surface(&whole));
    for piece in &pieces {
        let exported = Soup::of(&piece.mesh);
        assert_eq!(exported.triangles.len(), piece.mesh.triangle_count());
        assert!(exported.positions.as_flattened().iter().all(|x| x.is_finite()));
        assert!(
            shape.as_planes().iter().zip(piece.sides.iter()).all(|(plane, side)| on_side(&exported, plane, side)),
            "a piece is on the wrong side"
        );
        assert!(
            !is_closed || (piece.mesh.is_closed() && open_edges(&exported) == 0),
            "a piece of a closed mesh is open"
        );
        assert!(!piece.mesh.is_closed() || open_edges(&exported) == 0, "an open piece says that it is closed");
        let bounds = piece.mesh.bounds();
        assert!(
            exported
                .positions
                .iter()
                .all(|point| (0..3).all(|k| (bounds.min[k]..=bounds.max[k]).contains(&point[k].into())))
        );
        (volumes, areas) = (volumes + volume(&exported), areas + surface(&exported));
    }
    if options.keep.is_none() {
        assert!(!pieces.is_empty() || options.weld > 0.0, "a cut left nothing");
        assert!(
            !is_closed || (volumes - volume(&whole)).abs() <= slack * areas,
            "volumes add to {volumes}, and not {}",
            volume(&whole)
        );
    }
    pieces
}

/// As [`cut`], for a shape that takes some of the mesh away, so that volumes need not add up.
pub fn stroke(cutter: &mut Cutter, mesh: &Mesh, shape: &Shape, options: &CutOptions) -> Pieces {
    let mut options = *options;
    options.keep = Some(Side::Front);
    cut(cutter, mesh, shape, &options)
}

/// The share of the caps' area that faces the wrong way.
pub fn folded_share(mesh: &Mesh, plane: &Plane, side: Side) -> f64 {
    let (caps, sign) = (&skin_and_caps(mesh)[1], if side == Side::Back { 1.0 } else { -1.0 });
    caps.corners().map(|corners| (-sign * dot(area(corners), plane.normal())).max(0.0)).sum::<f64>()
        / surface(caps).max(1e-300)
}

/// The pieces' volumes, least first, to four decimals.
pub fn volumes(pieces: &Pieces) -> Vec<f64> {
    let mut all: Vec<_> = pieces.iter().map(|piece| (volume(&Soup::of(&piece.mesh)) * 1e4).round() / 1e4).collect();
    all.sort_by(f64::total_cmp);
    all
}
