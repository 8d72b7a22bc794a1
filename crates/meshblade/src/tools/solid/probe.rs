//! Measures how often each of the mesh's shells winds round a point.
//!
//! In: a point. Out: for each shell that a ray from it meets, the mean of its signed crossings.
//!
//! One ray is exact for a closed shell. For an open one, the mean over all directions is its generalised winding number
//! (Jacobson, Kavan and Sorkine-Hornung, 2013), which a few estimate. They come in opposite pairs, so a flat sheet never
//! gets more than a half.

use super::near::Near;
use super::shrink::FARTHEST;
use crate::bvh::{Boxes, Child, Guide, WIDTH, for_each_item};
use crate::collections::{Id, bits, sort_short};
use crate::ids::{ClusterId, ShellId};
use crate::math::crossing::{Nudged, passage};
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, add, distance_squared, length, scale, sub, to_f32};
use crate::mesh::Mesh;

/// About even over a half sphere, and askew to the axes that art is built on. None is shorter than 1.
const DIRECTIONS: [Vec3; 7] = [
    [1.0, 0.13, 0.07],
    [-0.11, 1.0, 0.17],
    [-0.05, -0.19, 1.0],
    [0.47, 0.53, 0.71],
    [0.59, -0.69, 0.48],
    [-0.73, 0.31, 0.67],
    [0.63, 0.83, -0.37],
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rays {
    One,
    OnePair,
    All,
}

#[derive(Clone, Copy)]
pub(super) struct ShellWinding {
    pub shell: ShellId,
    pub winding: f64,
    /// The share of rays that cross it an odd number of times, which flipped faces do not change.
    pub odd_share: f64,
    /// All rays agree, as they do for a closed shell.
    pub is_certain: bool,
    /// The cluster and lane of the nearest triangle that was met.
    pub triangle: (ClusterId, u8),
}

#[derive(Clone, Copy)]
struct Hit {
    shell: ShellId,
    squared_distance: f64,
    ray: usize,
    exits: i32,
    triangle: (ClusterId, u8),
}

#[derive(Default)]
pub(super) struct Prober {
    hits: Vec<Hit>,
    shells: Vec<ShellWinding>,
}

/// Enters the boxes that a ray passes within a margin of.
struct RayGuide {
    /// For the low and the high side of a box, so that it counts as grown.
    origins: [[f32; 3]; 2],
    inverse_direction: [f32; 3],
}

impl Guide for RayGuide {
    #[inline]
    fn choose(&self, _: usize, Boxes(rows): &Boxes, _: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = ([0.0f32; WIDTH], [f32::MAX; WIDTH]);
        for axis in 0..3 {
            let (inverse, first) = (self.inverse_direction[axis], usize::from(self.inverse_direction[axis] < 0.0));
            let reach = |side: usize, lane: usize| (rows[axis + 3 * side][lane] - self.origins[side][axis]) * inverse;
            for lane in 0..WIDTH {
                let (near, far) = (reach(first, lane), reach(1 - first, lane));
                enter[lane] = if near > enter[lane] { near } else { enter[lane] };
                leave[lane] = if far < leave[lane] { far } else { leave[lane] };
            }
        }
        ((0..WIDTH).fold(0, |lanes, lane| lanes | u32::from(enter[lane] <= leave[lane]) << lane), [0.0; WIDTH])
    }
}

impl Prober {
    /// In the order of the shells. `ignored` is the triangle that the point is on, if any.
    pub fn probe(
        &mut self,
        mesh: &Mesh,
        near: &Near,
        origin: Vec3,
        rays: Rays,
        ignored: Option<(ClusterId, u8)>,
    ) -> &[ShellWinding] {
        let count = match rays {
            Rays::One => 1,
            Rays::OnePair => 2,
            Rays::All => 2 * DIRECTIONS.len(),
        };
        self.hits.clear();
        (0..count).for_each(|ray| self.cast(mesh, near, origin, ray));
        self.hits.retain(|hit| Some(hit.triangle) != ignored);
        sort_short(&mut self.hits, |a, b| {
            a.shell
                .cmp(&b.shell)
                .then(a.squared_distance.total_cmp(&b.squared_distance))
                .then(a.triangle.cmp(&b.triangle))
        });
        self.shells.clear();
        self.shells.extend(self.hits.chunk_by(|a, b| a.shell == b.shell).map(|hits| {
            let mut windings = [0; 2 * DIRECTIONS.len()];
            hits.iter().for_each(|hit| windings[hit.ray] += hit.exits);
            let winding = f64::from(windings.iter().sum::<i32>()) / count as f64;
            let is_certain = windings[..count].iter().all(|other| *other == windings[0]);
            let odd_share = windings.iter().filter(|winding| *winding % 2 != 0).count() as f64 / count as f64;
            ShellWinding { shell: hits[0].shell, winding, odd_share, is_certain, triangle: hits[0].triangle }
        }));
        &self.shells
    }

    fn cast(&mut self, mesh: &Mesh, near: &Near, origin: Vec3, ray: usize) {
        let (bounds, direction) =
            (mesh.bounds(), scale(DIRECTIONS[ray / 2], if ray.is_multiple_of(2) { 1.0 } else { -1.0 }));
        let margin = 2.0 * FARTHEST * mesh.tolerance();
        let reach = length(bounds.size()) + length(sub(origin, bounds.center())) + margin;
        let segment = [origin, add(origin, scale(direction, reach))];
        let guide = RayGuide {
            origins: [margin, -margin].map(|shift| to_f32(add(origin, [shift; 3]))),
            inverse_direction: to_f32(direction.map(f64::recip)),
        };
        for_each_item(mesh.nodes(), Child::last_of(mesh.nodes()), &guide, 0.0, |item| {
            let cluster = ClusterId::new(item);
            let leaves = bits(guide.choose(item, mesh.geometry(cluster).0, 0.0).0.into());
            let lanes = leaves.fold(0, |lanes, leaf| lanes | 0xff << (leaf * WIDTH));
            for lane in bits(lanes & mesh.data.clusters[cluster].lanes) {
                let corners = near.shrunk_corners_of(mesh, cluster, lane);
                let exits = -passage(segment, corners, Nudged::Segment);
                if exits != 0 {
                    let shell =
                        near.shells.name_of(mesh.data.topology(mesh.data.triangle(cluster, lane).vertices[0]).shell);
                    let squared_distance = distance_squared(centroid(corners), origin);
                    self.hits.push(Hit { shell, squared_distance, ray, exits, triangle: (cluster, lane as u8) });
                }
            }
            0.0
        });
    }
}
