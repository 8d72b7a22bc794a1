//! Draws random points inside meshes.
//!
//! Points that are drawn in a box and then tested would seldom hit a thin wall, and never a sheet. So they are drawn on
//! chords: rays from the surface, through the solid, to where they leave it.

use std::f64::consts::TAU;

use super::seeds::Impact;
use crate::collections::{bits, scramble};
use crate::math::vector::{Vec3, add, area_vector, distance_squared, dot, length, mix, scale, sub, to_f64, unit};
use crate::math::{Bounds, Ray, Transform};
use crate::mesh::{Faces, Mesh};
use crate::query::{NearestSearch, Query};

/// The chords that are measured for each seed, since a long one holds more of the solid than a short one.
const CHORDS_PER_SEED: usize = 4;
/// An impact's seed is given up after this many draws that find no solid.
const MOST_TRIES: usize = 32;
/// A seed's distance from an impact is an even random number to this power. A half would fill a plate evenly.
const CROWDING: f64 = 0.85;

/// Random numbers that are the same on every platform (SplitMix64).
pub(super) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// `high` is left out.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        low + (high - low) * ((scramble(self.0) >> 12) as f64 / (1u64 << 52) as f64)
    }

    pub fn direction(&mut self) -> Vec3 {
        let (height, (sin, cos)) = (self.between(-1.0, 1.0), libm::sincos(self.between(0.0, TAU)));
        let width = (1.0 - height * height).sqrt();
        [width * cos, width * sin, height]
    }

    /// A number from 0 to 1, in the one of `count` equal parts that has this place.
    fn in_stratum(&mut self, place: usize, count: usize) -> f64 {
        self.between(place as f64, place as f64 + 1.0) / count as f64
    }
}

/// Its methods take and give points and directions in the world.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub to_world: &'a Transform,
}

struct Chord {
    start: Vec3,
    direction: Vec3,
    length: f64,
}

impl Chord {
    fn at(&self, distance: f64) -> Vec3 {
        add(self.start, scale(self.direction, distance))
    }
}

impl Placed<'_> {
    /// Visits each drawn triangle, in the mesh's space, with its area vector in the world.
    #[inline(always)]
    fn for_each_triangle(&self, mut visit: impl FnMut([Vec3; 3], Vec3)) {
        let growth = self.to_world.determinant().abs();
        for cluster in self.mesh.data.clusters.ids() {
            for lane in bits(self.mesh.data.drawn_lanes(cluster)) {
                let corners = self.mesh.corners(cluster, lane).map(to_f64);
                visit(corners, scale(self.to_world.covector(area_vector(corners)), growth));
            }
        }
    }

    /// How far a ray goes to the first of these faces beyond its start, and whether it meets that one from behind.
    fn first_hit(&self, start: Vec3, direction: Vec3, faces: Faces) -> Option<(f64, bool)> {
        let direction = self.to_world.local_vector(direction);
        let ray = Ray::new(self.to_world.local_point(start), direction).ok()?;
        let ray = ray.between(self.mesh.noise() / length(direction), f64::INFINITY).ok()?;
        let hit = self.mesh.pick(Query::from(ray).faces(faces))?;
        Some((hit.t(), dot(hit.face_normal(), direction) > 0.0))
    }

    /// From a point of the surface. A mesh that is inside out has its chords the other way, and a sheet has none.
    fn chord(&self, start: Vec3, inward: Vec3) -> Chord {
        let toward =
            |direction, exit| Some(Chord { start, direction, length: self.first_hit(start, direction, exit)?.0 });
        let none = Chord { start, direction: inward, length: 0.0 };
        toward(inward, Faces::Back).or_else(|| toward(scale(inward, -1.0), Faces::Front)).unwrap_or(none)
    }

    fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let from = self.to_world.local_point(point);
        let nearest = NearestSearch::on(self.mesh, from).find(f64::INFINITY, &|_| true)?;
        Some(self.to_world.point(add(from, nearest.way)))
    }
}

/// Chords that start evenly over a surface, and leave it as diffuse light does, fill its solid evenly (Santaló,
/// "Integral Geometry and Geometric Probability", 1976).
pub(super) fn seeds_throughout(meshes: &[Placed<'_>], count: usize, dice: &mut Dice) -> Vec<Vec3> {
    let chords = diffuse_chords(meshes, CHORDS_PER_SEED * count + 32, dice);
    let all_length: f64 = chords.iter().map(|chord| chord.length).sum();
    let weight = |chord: &Chord| if all_length > 0.0 { chord.length / all_length } else { 1.0 / chords.len() as f64 };
    let (mut seeds, mut passed, mut wanted) = (Vec::with_capacity(count), 0.0, dice.in_stratum(0, count));
    for chord in &chords {
        passed += weight(chord);
        while wanted < passed && seeds.len() < count {
            seeds.push(chord.at(dice.between(0.0, chord.length)));
            wanted = dice.in_stratum(seeds.len(), count);
        }
    }
    seeds
}

fn diffuse_chords(meshes: &[Placed<'_>], count: usize, dice: &mut Dice) -> Vec<Chord> {
    let mut all_area = 0.0;
    meshes.iter().for_each(|placed| placed.for_each_triangle(|_, normal| all_area += length(normal)));
    let (mut chords, mut passed, mut wanted) = (Vec::with_capacity(count), 0.0, all_area * dice.in_stratum(0, count));
    for placed in meshes {
        placed.for_each_triangle(|corners, normal| {
            passed += length(normal);
            while wanted < passed && chords.len() < count {
                let (across, along) = (dice.between(0.0, 1.0).sqrt(), dice.between(0.0, 1.0));
                let start = mix(corners, [1.0 - across, across * along, across * (1.0 - along)]);
                let inward = unit(sub(dice.direction(), unit(normal).unwrap_or_default())).unwrap_or_default();
                chords.push(placed.chord(placed.to_world.point(start), inward));
                wanted = all_area * dice.in_stratum(chords.len(), count);
            }
        });
    }
    chords
}

/// Points within the radius as the metric measures it, crowded towards the centre.
pub(super) fn seeds_around(
    meshes: &[Placed<'_>],
    count: usize,
    Impact { point: center, radius }: Impact,
    metric: &Transform,
    dice: &mut Dice,
) -> Vec<Vec3> {
    let reach = Bounds { min: center, max: center }.grown(radius);
    let is_in_reach = |placed: &&Placed<'_>| placed.mesh.bounds().transformed(placed.to_world).overlaps(&reach);
    let meshes: Vec<_> = meshes.iter().filter(is_in_reach).copied().collect();
    let draw = |place: usize| {
        (0..MOST_TRIES).find_map(|_| {
            let distance = radius * libm::pow(dice.in_stratum(place, count), CROWDING);
            let point = add(center, metric.local_vector(scale(dice.direction(), distance)));
            moved_inside(&meshes, point, dice).filter(|seed| length(metric.vector(sub(*seed, center))) <= radius)
        })
    };
    (0..count).filter_map(draw).collect()
}

/// A point that is outside goes in through the nearest point of the surface, at most as deep as it was far.
fn moved_inside(meshes: &[Placed<'_>], point: Vec3, dice: &mut Dice) -> Option<Vec3> {
    let direction = dice.direction();
    if meshes.iter().any(|placed| matches!(placed.first_hit(point, direction, Faces::Both), Some((_, true)))) {
        return Some(point);
    }
    let entries = meshes.iter().filter_map(|placed| Some((placed, placed.nearest(point)?)));
    let (placed, entry) = entries.min_by_key(|(_, entry)| distance_squared(*entry, point).to_bits())?;
    let way = sub(entry, point);
    let inward = unit(way).unwrap_or_default();
    let thickness = placed.first_hit(entry, inward, Faces::Both).map_or(0.0, |(distance, _)| distance);
    Some(add(entry, scale(inward, dice.between(0.0, thickness.min(length(way))))))
}
