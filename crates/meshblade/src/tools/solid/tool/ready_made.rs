//! The tools that need no mesh. Each is centred on the origin, and the long ones lie along y.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::{Corner, Tool};
use crate::error::{Result, require};
use crate::math::vector::{Vec2, Vec3, add, scale, unit};

/// Round a cylinder, capsule or cone.
const SIDES: u32 = 16;
/// From a capsule's side to its pole.
const RINGS: u32 = 4;

/// A point of the outline that is turned about the y axis, as radius and height.
#[derive(Clone, Copy)]
struct Station {
    at: Vec2,
    /// Of the surface below it, and above.
    normals: [Vec2; 2],
}

fn check_sizes(sizes: &[f64]) -> Result<()> {
    require(sizes.iter().all(|size| (1e-20..1e20).contains(size)), "tool", "a size is not a positive number")
}

impl Tool {
    /// A smooth ball of 320 triangles. Its corners are on the sphere, so it holds 3% less than that does.
    pub fn ball(radius: f64) -> Result<Self> {
        check_sizes(&[radius])?;
        let (points, triangles) = subdivided(subdivided(icosahedron()));
        let corner = |point: u32| {
            let normal = points[point as usize];
            Corner { point, position: scale(normal, radius), normal: Some(normal) }
        };
        Self::from_triangles(triangles.iter().map(|corners| corners.map(corner)).collect())
    }

    /// A box with sides of these lengths.
    pub fn cuboid(size: [impl Into<f64>; 3]) -> Result<Self> {
        let size = size.map(Into::into);
        check_sizes(&size)?;
        let corner = |point: u32| {
            let position = [0, 1, 2].map(|axis| size[axis] * (f64::from(point >> axis & 1) - 0.5));
            Corner { point, position, normal: None }
        };
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self::from_triangles(triangles.map(|corners| corners.map(corner)).collect())
    }

    /// A cylinder along y, with 16 smooth sides and flat ends.
    pub fn cylinder(radius: f64, length: f64) -> Result<Self> {
        check_sizes(&[radius, length])?;
        let (down, out, up, half) = ([0.0, -1.0], [1.0, 0.0], [0.0, 1.0], length / 2.0);
        Self::turned(&[
            Station { at: [0.0, -half], normals: [down; 2] },
            Station { at: [radius, -half], normals: [down, out] },
            Station { at: [radius, half], normals: [out, up] },
            Station { at: [0.0, half], normals: [up; 2] },
        ])
    }

    /// A cone along y, with its tip at the top.
    pub fn cone(radius: f64, length: f64) -> Result<Self> {
        check_sizes(&[radius, length])?;
        let (down, slope, half) = ([0.0, -1.0], [length, radius], length / 2.0);
        Self::turned(&[
            Station { at: [0.0, -half], normals: [down; 2] },
            Station { at: [radius, -half], normals: [down, slope] },
            Station { at: [0.0, half], normals: [slope; 2] },
        ])
    }

    /// A cylinder along y of this `length`, with half a ball on each end.
    pub fn capsule(radius: f64, length: f64) -> Result<Self> {
        check_sizes(&[radius, length])?;
        let station = |sign: f64, ring: u32| {
            let angle = FRAC_PI_2 * f64::from(ring) / f64::from(RINGS);
            let normal = [if ring == RINGS { 0.0 } else { libm::cos(angle) }, sign * libm::sin(angle)];
            Station { at: [radius * normal[0], radius * normal[1] + sign * length / 2.0], normals: [normal; 2] }
        };
        let lower = (0..=RINGS).rev().map(|ring| station(-1.0, ring));
        Self::turned(&lower.chain((0..=RINGS).map(|ring| station(1.0, ring))).collect::<Vec<_>>())
    }

    /// The outline runs upward, and starts and ends on the axis.
    fn turned(outline: &[Station]) -> Result<Self> {
        let mut triangles = Vec::new();
        for (row, side) in (0..outline.len() - 1).flat_map(|row| (0..SIDES).map(move |side| (row, side))) {
            let corner = |is_upper: bool, side: u32| {
                let (row, side) = (row + usize::from(is_upper), side % SIDES);
                let (Station { at, normals }, angle) = (outline[row], TAU * f64::from(side) / f64::from(SIDES));
                let turn = |[radius, height]: Vec2| [radius * libm::sin(angle), height, radius * libm::cos(angle)];
                let point = row as u32 * SIDES + if at[0] == 0.0 { 0 } else { side };
                Corner { point, position: turn(at), normal: unit(turn(normals[usize::from(!is_upper)])) }
            };
            let [a, b, c, d] =
                [corner(false, side), corner(false, side + 1), corner(true, side + 1), corner(true, side)];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        Self::from_triangles(triangles)
    }
}

/// Unit vectors, and triangles on them.
type Sphere = (Vec<Vec3>, Vec<[u32; 3]>);

/// Two poles, and two rings of five between them.
fn icosahedron() -> Sphere {
    let on_ring = |step: u32| {
        let (angle, height) = (TAU * f64::from(step) / 10.0, if step.is_multiple_of(2) { 0.5 } else { -0.5 });
        unit([libm::sin(angle), height, libm::cos(angle)]).unwrap_or_default()
    };
    let (top, bottom) = (10, 11);
    let around = |step: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|k| (2 * step + k) % 10);
        [[top, a, c], [a, b, c], [b, d, c], [bottom, d, b]]
    };
    ((0..10).map(on_ring).chain([[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]).collect(), (0..5).flat_map(around).collect())
}

/// Splits each triangle into four.
fn subdivided((mut points, triangles): Sphere) -> Sphere {
    let (mut edges, first_new) = (crate::collections::PairTable::default(), points.len());
    edges.reset(3 * triangles.len());
    let mut middle = |a: u32, b: u32| {
        let (number, is_new) = edges.number([a.min(b), a.max(b)]);
        if is_new {
            points.push(unit(add(points[a as usize], points[b as usize])).unwrap_or_default());
        }
        (first_new + number) as u32
    };
    let quarters = |&[a, b, c]: &[u32; 3]| {
        let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    let triangles = triangles.iter().flat_map(quarters).collect();
    (points, triangles)
}
