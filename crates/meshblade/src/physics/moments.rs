//! The volume integrals of a mesh: exact for a closed one, and estimated for an open one.

use crate::math::Moments;
use crate::math::triangle::relative_to;
use crate::math::vector::{Vec3, add, area_vector, dot, length, scale, unit};
use crate::mesh::{Mesh, moments_of_lanes};

/// A sheet is given this thickness, as a share of the root of its area.
const SHEET_THICKNESS: f64 = 0.01;

/// With the origin that they are about. A cluster that is as it was built costs one addition.
pub(super) fn of_solid(mesh: &Mesh) -> (Moments, Vec3) {
    let source = &mesh.data.blocks[0];
    let cached = if mesh.posed.is_none() { source.moments().zip(source.origin) } else { None };
    let (origin, mut sum) = (cached.map_or(mesh.bounds().center(), |cached| cached.1), Moments::default());
    for (id, live) in mesh.data.clusters.with_ids() {
        sum += match cached {
            Some((by_cluster, _)) if live.block == 0 && live.lanes == mesh.data.stored(live).1.all_lanes => {
                by_cluster[live.place as usize]
            }
            _ => moments_of_lanes(mesh.geometry(id).1, live.lanes, origin),
        };
    }
    (sum, origin)
}

/// An open mesh is closed by a cone, whose tip is in the opening if there is one flat opening. What then has
/// next to no volume is taken as a thin sheet.
pub(super) fn estimate(mesh: &Mesh) -> (Moments, Vec3) {
    let (middle, mut sheet, mut opening, mut flux) =
        (mesh.bounds().center(), Moments::default(), [0.0; 3], [[0.0; 3]; 3]);
    mesh.for_each_triangle(|corners| {
        let corners = relative_to(corners, middle);
        let (area, centroid) =
            (scale(area_vector(corners), 0.5), scale(corners.into_iter().fold([0.0; 3], add), 1.0 / 3.0));
        sheet += Moments::of_simplex(corners, length(area), 3.0);
        opening = add(opening, area);
        flux = [0, 1, 2].map(|k| add(flux[k], scale(area, centroid[k])));
    });
    let mut tip = if sheet.volume > 0.0 { scale(sheet.first, 1.0 / sheet.volume) } else { [0.0; 3] };
    if let Some(axis) = unit(opening).filter(|_| length(opening) > 0.01 * sheet.volume) {
        // Flux along the opening gives the volume, and the flux that is missing across it gives its height.
        let across = dot(axis, flux.map(|row| dot(row, axis)));
        let volume = (flux[0][0] + flux[1][1] + flux[2][2] - across) / 2.0;
        let reach = length(mesh.bounds().size()) / 2.0;
        tip = add(tip, scale(axis, ((across - volume) / length(opening)).clamp(-reach, reach) - dot(tip, axis)));
    }
    let (origin, mut solid) = (add(middle, tip), Moments::default());
    mesh.for_each_triangle(|corners| solid += Moments::of_tetrahedron(relative_to(corners, origin)));
    let thickness = SHEET_THICKNESS * sheet.volume.sqrt();
    if solid.volume.abs() > thickness * sheet.volume / 2.0 {
        return (solid, origin);
    }
    (sheet.scaled(thickness), middle)
}
