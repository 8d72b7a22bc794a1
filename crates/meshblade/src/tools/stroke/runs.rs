//! Divides a stroke into runs that can each be thickened without crossing themselves.
//!
//! In: pairs of lines. Out: steps, each a quadrilateral that faces one way, in runs that turn only so far.

use super::Line;
use crate::math::vector::{Vec3, add, cross, dot, length, lerp, scale, sub, unit};

/// The cosine of the most that a run turns from its first step, and of the most that one step twists.
const LEAST_ALIKE: f64 = 0.5;
const LEAST_UNTWISTED: f64 = 0.7;

/// What a line sweeps between two of its places.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub lines: [Line; 2],
    /// Unit vectors: the way that it faces, and the way in which the line moves across itself.
    pub normal: Vec3,
    pub forward: Vec3,
    /// How far a run that starts or ends with it reaches beyond it.
    pub overlaps: [f64; 2],
}

/// Twice the direction from base to tip, half way through a step.
fn along([first, second]: [Line; 2]) -> Vec3 {
    add(sub(first[1], first[0]), sub(second[1], second[0]))
}

impl Step {
    /// Adds nothing if it has no area. Where base and tip move different ways, as when a sword turns about its middle,
    /// it adds four triangles round the point that moves least.
    pub fn add(lines: [Line; 2], overlaps: [f64; 2], steps: &mut Vec<Self>) {
        let [at_base, at_tip] = [0, 1].map(|end| cross(along(lines), sub(lines[1][end], lines[0][end])));
        let (base_speed, tip_speed) = (length(at_base), length(at_tip));
        if dot(at_base, at_tip) >= LEAST_UNTWISTED * base_speed * tip_speed {
            return steps.extend(Self::new(lines, overlaps));
        }
        let [before, after] = lines.map(|[base, tip]| lerp(base, tip, base_speed / (base_speed + tip_speed)));
        let (pivot, corners) = (lerp(before, after, 0.5), [lines[0][0], lines[0][1], lines[1][1], lines[1][0]]);
        let overlap = overlaps[0].max(overlaps[1]);
        steps.extend(
            (0..4).filter_map(|k| Self::new([[pivot, corners[k]], [pivot, corners[(k + 1) % 4]]], [overlap; 2])),
        );
    }

    fn new(lines: [Line; 2], overlaps: [f64; 2]) -> Option<Self> {
        let diagonals = [sub(lines[1][1], lines[0][0]), sub(lines[1][0], lines[0][1])];
        let area = cross(diagonals[0], diagonals[1]);
        let normal = unit(area).filter(|_| length(area) > 1e-9 * length(diagonals[0]) * length(diagonals[1]))?;
        Some(Self { lines, normal, forward: unit(cross(normal, along(lines)))?, overlaps })
    }

    /// The shift of the line that it shares with the next step that moves both of them one unit along their normals.
    pub fn mitre(&self, next: &Self) -> Vec3 {
        scale(add(self.normal, next.normal), 1.0 / (1.0 + dot(self.normal, next.normal)))
    }

    /// Whether both walls still run forward when its two lines are shifted by these.
    fn has_room(&self, shifts: [Vec3; 2], half_width: f64) -> bool {
        let setback = dot(sub(shifts[1], shifts[0]), self.forward).abs();
        let advance = |end: usize| dot(sub(self.lines[1][end], self.lines[0][end]), self.forward);
        advance(0).min(advance(1)) >= half_width * (setback - 1e-3)
    }
}

fn can_extend(run: &[Step], next: &Step, half_width: f64) -> bool {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let is_alike = |step: &Step| dot(step.normal, next.normal) > LEAST_ALIKE && dot(step.forward, next.forward) > 0.0;
    let before = run.len().checked_sub(2).map_or(last.normal, |earlier| run[earlier].mitre(last));
    last.lines[1] == next.lines[0]
        && is_alike(first)
        && is_alike(last)
        && last.has_room([before, last.mitre(next)], half_width)
        && next.has_room([last.mitre(next), next.normal], half_width)
}

pub(super) fn divide(mut steps: &[Step], half_width: f64) -> impl Iterator<Item = &[Step]> {
    std::iter::from_fn(move || {
        let end = (1..steps.len()).find(|end| !can_extend(&steps[..*end], &steps[*end], half_width));
        steps.split_off(..end.unwrap_or(steps.len())).filter(|run| !run.is_empty())
    })
}
