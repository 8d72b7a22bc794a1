//! Concave solids, and plain, slow measures of how well convex hulls fit them.

use std::f64::consts::TAU;

use libm::{atan2, cos, sin};
use meshblade::{Hull, Transform};

use crate::shapes::fork;
use crate::vector::{V3, area, cross, dot, length, mix, sub, unit, wide};
use crate::{Random, Soup, check};

/// A U that no axis lines up with.
pub fn tilted_u() -> Soup {
    fork().transformed(&Transform::from_parts([0.0; 3], [0.3, -0.5, 0.2, 0.8], [1.0; 3]).unwrap())
}

/// Radii 2 and 1, with 1,024 triangles.
pub fn torus() -> Soup {
    let angles = (0..16).map(|at| TAU * f64::from(at) / 16.0);
    let profile: Vec<_> = angles.map(|angle| [2.0 + cos(angle), sin(angle)]).collect();
    turned(&profile, true)
}

/// Radius 1 and height 2, with walls 0.15 thick and a round handle: one closed shell of 900 triangles or so.
pub fn mug() -> Soup {
    let outside = (0..=10).map(|step| [1.0, 0.2 * f64::from(step)]);
    let profile: Vec<_> = outside.chain([[0.85, 2.0], [0.85, 0.15]]).collect();
    let mut mug = turned(&profile, false);
    let (last_row, middle) = ((profile.len() as u32 - 1) * SECTORS, mug.positions.len() as u32);
    mug.positions.extend([[0.0, 0.0, 0.0], [0.0, 0.0, 0.15]]);
    for (at, next) in (0..SECTORS).map(|at| (at, (at + 1) % SECTORS)) {
        mug.triangles.extend([[middle, next, at], [middle + 1, last_row + at, last_row + next]]);
    }
    add_handle(&mut mug, 2, 7);
    mug
}

const SECTORS: u32 = 32;

/// Turns a profile of radii and heights about the z axis. Each row's first sector faces along x.
fn turned(profile: &[[f64; 2]], is_loop: bool) -> Soup {
    let (mut soup, rows) = (Soup::default(), profile.len() as u32);
    for (row, sector) in (0..rows).flat_map(|row| (0..SECTORS).map(move |sector| (row, sector))) {
        let ([radius, height], angle) = (profile[row as usize], TAU * (f64::from(sector) - 0.5) / f64::from(SECTORS));
        soup.positions.push([radius * cos(angle), radius * sin(angle), height].map(|x| x as f32));
        let at = |up: u32, on: u32| (row + up) % rows * SECTORS + (sector + on) % SECTORS;
        if is_loop || row + 1 < rows {
            soup.triangles.extend([[at(0, 0), at(0, 1), at(1, 1)], [at(0, 0), at(1, 1), at(1, 0)]]);
        }
    }
    soup
}

/// Opens the first sector of two rows, and joins the openings by half a ring.
fn add_handle(mug: &mut Soup, low_row: u32, high_row: u32) {
    const STEPS: u32 = 9;
    for row in [high_row, low_row] {
        let first = (2 * row * SECTORS) as usize;
        mug.triangles.drain(first..first + 2);
    }
    let corner = |row: u32, sector: u32| row * SECTORS + sector;
    let start = [corner(low_row, 0), corner(low_row, 1), corner(low_row + 1, 1), corner(low_row + 1, 0)];
    let end = [corner(high_row + 1, 0), corner(high_row + 1, 1), corner(high_row, 1), corner(high_row, 0)];
    let mut previous = start;
    for step in 1..=STEPS {
        let angle = TAU / 2.0 * f64::from(step) / f64::from(STEPS);
        let mut swept = |at: u32| {
            let [x, y, z] = wide(mug.positions[at as usize]);
            mug.positions.push([x + 1.2 * (1.0 - z) * sin(angle), y, 1.0 - (1.0 - z) * cos(angle)].map(|x| x as f32));
            mug.positions.len() as u32 - 1
        };
        let ring = if step == STEPS { end } else { start.map(&mut swept) };
        for (k, next) in (0..4).map(|k| (k, (k + 1) % 4)) {
            mug.triangles.extend([[previous[k], previous[next], ring[next]], [previous[k], ring[next], ring[k]]]);
        }
        previous = ring;
    }
}

/// A hull's arrays.
pub fn solid(hull: Hull) -> Soup {
    Soup { positions: hull.points, triangles: hull.triangles }
}

/// The sum of the hulls' volumes, over the solid's.
pub fn bulk(hulls: &[Soup], solid: &Soup) -> f64 {
    hulls.iter().map(|hull| check::volume(hull).abs()).sum::<f64>() / check::volume(solid).abs()
}

/// How far a point is beyond the faces of the hull that it is least beyond. It is negative inside one.
pub fn height_above(hulls: &[Soup], point: V3) -> f64 {
    let above =
        |hull: &Soup| hull.corners().map(|face| dot(unit(area(face)), sub(point, face[0]))).fold(f64::MIN, f64::max);
    hulls.iter().map(above).fold(f64::MAX, f64::min)
}

/// A point of any triangle.
pub fn point_on(soup: &Soup, random: &mut Random) -> V3 {
    let [a, b, c] = random.choose(&soup.triangles).map(|at| wide(soup.positions[at as usize]));
    let (u, v) = (random.unit(), random.unit());
    mix(mix(a, u, b, 1.0 - u), v, c, 1.0 - v)
}

/// Those of so many points in a closed surface's box that it winds round.
pub fn points_inside(soup: &Soup, tries: usize, random: &mut Random) -> Vec<V3> {
    let bounds = soup.mesh().bounds();
    let winding = |point: V3| {
        let half_solid_angle = |corners: [V3; 3]| {
            let [a, b, c] = corners.map(|corner| sub(corner, point));
            let [la, lb, lc] = [a, b, c].map(length);
            atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb)
        };
        soup.corners().map(half_solid_angle).sum::<f64>() / TAU
    };
    (0..tries).map(|_| random.within(&bounds, 1.0)).filter(|point| winding(*point).abs() > 0.5).collect()
}
