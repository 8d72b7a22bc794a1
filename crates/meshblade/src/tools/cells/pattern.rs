//! Patterns of seeds.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::scatter::{Dice, Placed, seeds_around, seeds_throughout};
use super::seeds::{Cells, Impact, Seeds, check_count, is_usable};
use crate::error::{Result, require};
use crate::math::vector::{Vec3, add, basis, mix, scale, to_f64, unit};
use crate::math::{Bounds, Transform};
use crate::mesh::Mesh;

/// So many guards leave no direction more than 22° from one. At these distances, in radii, that makes any point beyond
/// two radii nearer to a guard than to a seed within one.
const GUARDS: (usize, [f64; 2]) = (64, [1.2, 1.4]);
/// The innermost ring of a radial pattern, in radii.
const INNERMOST_RING: f64 = 0.07;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Even,
    Impact(Impact),
    Radial { impact: Impact, normal: Vec3 },
}

/// A way of breaking, from which [`Cells`] are drawn for a mesh. The same pattern and mesh give the same cells.
/// Points, directions and distances are in the world.
///
/// ```
/// use meshblade::{CutOptions, Cutter, Pattern, Pieces, Transform};
///
/// # let wall = meshblade_testkit::shapes::cuboid([0.0; 3], [6.0, 3.0, 0.2]).mesh();
/// let cells = Pattern::impact(30, [2.0, 1.5, 0.2], 0.6).seed(7).draw(&wall, &Transform::IDENTITY)?;
/// let mut pieces = Pieces::new();
/// Cutter::new().cut(&wall, &cells.into(), &CutOptions::default(), &mut pieces)?;
/// assert_eq!(pieces.iter().filter(|piece| piece.sides.cell().is_some()).count(), 30);
/// assert!(pieces[30].mesh.mass().volume() > 3.0); // the rest of the wall
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pattern {
    kind: Kind,
    count: usize,
    seed: u64,
    grain: Option<(Vec3, f64)>,
}

impl Pattern {
    fn new(kind: Kind, count: usize) -> Self {
        Self { kind, count, seed: 0, grain: None }
    }

    /// Cells of about one size throughout the solid, or over a sheet.
    pub fn even(count: usize) -> Self {
        Self::new(Kind::Even, count)
    }

    /// Cells within about `radius` of a point, and smallest near it. The rest, which includes all beyond twice the
    /// radius, stays in one piece if it holds together. An impact that barely reaches the mesh gets fewer cells.
    pub fn impact(count: usize, point: [impl Into<f64>; 3], radius: f64) -> Self {
        Self::new(Kind::Impact(Impact { point: to_f64(point), radius }), count)
    }

    /// For glass: cracks that run out from a point, and rings of cracks between them, as far as about `radius`. They go
    /// straight through along `normal`. The rest stays in one piece, and cells that miss the pane make none.
    pub fn radial(count: usize, point: [impl Into<f64>; 3], normal: [impl Into<f64>; 3], radius: f64) -> Self {
        Self::new(Kind::Radial { impact: Impact { point: to_f64(point), radius }, normal: to_f64(normal) }, count)
    }

    /// Another number gives other cells. It is 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// For wood: cells are `stretch` times as long in this direction as they are wide, from 1 to 100. An impact keeps
    /// its radius along the grain, and is narrower across it.
    pub fn along_grain(self, direction: [impl Into<f64>; 3], stretch: f64) -> Self {
        Self { grain: Some((to_f64(direction), stretch)), ..self }
    }

    /// The cells for a mesh as it is posed, and placed by `to_world`. A count above [`Cells::MOST`] is an error.
    pub fn draw(&self, mesh: &Mesh, to_world: &Transform) -> Result<Cells> {
        self.draw_among(&[(mesh, to_world)])
    }

    /// As [`draw`](Self::draw), with the cells shared among several meshes, so that cracks run on from one to the next.
    pub fn draw_among(&self, meshes: &[(&Mesh, &Transform)]) -> Result<Cells> {
        check_count(self.count)?;
        let (metric, dice) = (self.metric()?, &mut Dice::new(self.seed));
        let meshes: Vec<_> = meshes.iter().map(|&(mesh, to_world)| Placed { mesh, to_world }).collect();
        let (mut points, guards, impact) = match self.kind {
            Kind::Even => (seeds_throughout(&meshes, self.count, dice), Vec::new(), None),
            Kind::Impact(impact) => {
                check_impact(impact)?;
                let seeds = seeds_around(&meshes, self.count, impact, &metric, dice);
                (seeds, placed_at(impact, &metric, ball_of_guards(dice)), Some(impact))
            }
            Kind::Radial { impact, normal } => {
                check_impact(impact)?;
                require(unit(normal).is_some(), "pattern", "its normal has no length, or is not finite")?;
                let [seeds, guards] = web(self.count, metric.normal(normal), dice);
                (placed_at(impact, &metric, seeds), placed_at(impact, &metric, guards), Some(impact))
            }
        };
        let cell_count = points.len();
        points.extend(guards);
        require(points.iter().copied().all(is_usable), "pattern", "it reaches beyond 1e18")?;
        Ok(Cells(Arc::new(Seeds { points, cell_count, metric, impact })))
    }

    /// False only if it has no seed in the box.
    pub(crate) fn may_reach(&self, bounds: &Bounds) -> bool {
        match self.kind {
            Kind::Impact(Impact { point, radius }) => {
                bounds.overlaps(&Bounds { min: point, max: point }.grown(2.0 * radius))
            }
            Kind::Even | Kind::Radial { .. } => true,
        }
    }

    /// It keeps lengths along the grain, and multiplies those across it.
    fn metric(&self) -> Result<Transform> {
        let Some((direction, stretch)) = self.grain else { return Ok(Transform::IDENTITY) };
        require((1.0..=100.0).contains(&stretch), "grain", "its stretch is not from 1 to 100")?;
        require(unit(direction).is_some(), "grain", "its direction has no length, or is not finite")?;
        let along = unit(direction).unwrap_or_default();
        Transform::from_rows([0, 1, 2].map(|row| {
            let mut entries = scale(along, along[row] * (1.0 - stretch));
            entries[row] += stretch;
            [entries[0], entries[1], entries[2], 0.0]
        }))
    }
}

fn check_impact(Impact { point, radius }: Impact) -> Result<()> {
    require(is_usable(point), "impact", "its point is not finite, or over 1e18")?;
    require((1e-15..1e15).contains(&radius), "impact", "its radius is not above 0, or is over 1e15")
}

/// From offsets in radii, as the metric measures them, to the world.
fn placed_at(impact: Impact, metric: &Transform, offsets: Vec<Vec3>) -> Vec<Vec3> {
    offsets.into_iter().map(|offset| add(impact.point, metric.local_vector(scale(offset, impact.radius)))).collect()
}

/// A Fibonacci spiral about a random axis.
fn ball_of_guards(dice: &mut Dice) -> Vec<Vec3> {
    let ((count, [near, far]), pole) = (GUARDS, dice.direction());
    let ([u, v], golden_angle) = (basis(pole), TAU * (3.0 - 5f64.sqrt()) / 2.0);
    let guard = |number: usize| {
        let height = 1.0 - (2 * number + 1) as f64 / count as f64;
        let (width, (sin, cos)) = ((1.0 - height * height).sqrt(), libm::sincos(golden_angle * number as f64));
        scale(mix([u, v, pole], [width * cos, width * sin, height]), dice.between(near, far))
    };
    (0..count).map(guard).collect()
}

/// Seeds where spokes meet rings, and one more ring of guards. Two seeds at one distance have a wall that points at
/// the centre, so each strays from its ring by only a small share of the way to the next spoke.
fn web(count: usize, normal: Vec3, dice: &mut Dice) -> [Vec<Vec3>; 2] {
    let spoke_count = ((3 * count).isqrt()).max(8);
    let (ring_count, gap, [u, v]) = (count.div_ceil(spoke_count), TAU / spoke_count as f64, basis(normal));
    let first_angle = dice.between(0.0, TAU);
    let spokes: Vec<_> =
        (0..spoke_count).map(|spoke| first_angle + gap * (spoke as f64 + dice.between(-0.35, 0.35))).collect();
    let mut seeds = Vec::new();
    for ring in 0..=ring_count {
        let outward = ring as f64 / ring_count as f64;
        let distance = 1.15 * (INNERMOST_RING + (1.0 - INNERMOST_RING) * outward * outward.sqrt());
        for spoke in &spokes {
            let (sin, cos) = libm::sincos(spoke + gap * dice.between(-0.06, 0.06));
            let distance = distance * (1.0 + gap * dice.between(-0.15, 0.15));
            seeds.push(add(scale(u, distance * cos), scale(v, distance * sin)));
        }
    }
    let guards = seeds.split_off(ring_count * spoke_count);
    while seeds.len() > count {
        seeds.remove(dice.between(0.0, seeds.len() as f64) as usize);
    }
    [seeds, guards]
}
