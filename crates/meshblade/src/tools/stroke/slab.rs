//! Thickens a run of a stroke into a closed solid.
//!
//! In: the run's steps. Out: two walls, mitred at each bend, and a narrow band that joins them all round.

use super::runs::Step;
use crate::error::Result;
use crate::math::vector::{Vec3, add, dot, scale, unit};
use crate::tools::solid::{Corner, Polyhedron};

/// The cosine of the sharpest bend that is shaded smoothly.
const SMOOTH: f64 = 0.8;

/// One end of one of a run's lines.
#[derive(Clone, Copy)]
struct End {
    line: usize,
    is_tip: bool,
}

struct Slab<'a> {
    run: &'a [Step],
    half_width: f64,
}

impl Slab<'_> {
    /// The steps before and after a line. At the run's ends they are the same.
    fn steps_at(&self, line: usize) -> [&Step; 2] {
        [line.saturating_sub(1), line.min(self.run.len() - 1)].map(|place| &self.run[place])
    }

    /// `wall` is 1 or -1.
    fn corner(&self, End { line, is_tip }: End, wall: f64, normal: Option<Vec3>) -> Corner {
        let [before, after] = self.steps_at(line);
        let (middle, overlap) = match line {
            0 => (after.lines[0], -after.overlaps[0]),
            _ => (before.lines[1], if line == self.run.len() { before.overlaps[1] } else { 0.0 }),
        };
        let shift = add(scale(before.mitre(after), wall * self.half_width), scale(after.forward, overlap));
        let point = 4 * line as u32 + 2 * u32::from(is_tip) + u32::from(wall > 0.0);
        Corner { point, position: add(middle[usize::from(is_tip)], shift), normal }
    }

    fn walls_of(&self, place: usize) -> impl Iterator<Item = [Corner; 3]> {
        let normal = move |end: End| {
            let [before, after] = self.steps_at(end.line);
            if dot(before.normal, after.normal) > SMOOTH {
                unit(before.mitre(after))
            } else {
                Some(self.run[place].normal)
            }
        };
        let [a, b, c, d] =
            [(0, false), (0, true), (1, true), (1, false)].map(|(k, is_tip)| End { line: place + k, is_tip });
        [[a, b, c], [a, c, d]].into_iter().flat_map(move |ends| {
            let on_wall = |wall: f64| ends.map(|end| self.corner(end, wall, normal(end)));
            [on_wall(1.0), Corner::reverse(on_wall(-1.0))]
        })
    }

    fn band(&self) -> impl Iterator<Item = [Corner; 3]> {
        let lines = 0..=self.run.len();
        let border = lines
            .clone()
            .map(|line| End { line, is_tip: true })
            .chain(lines.rev().map(|line| End { line, is_tip: false }));
        border.clone().zip(border.cycle().skip(1)).flat_map(|(from, to)| {
            let [a, b, c, d] =
                [(to, 1.0), (from, 1.0), (from, -1.0), (to, -1.0)].map(|(end, wall)| self.corner(end, wall, None));
            [[a, b, c], [a, c, d]]
        })
    }
}

pub(super) fn thicken(run: &[Step], half_width: f64) -> Result<Polyhedron> {
    let slab = Slab { run, half_width };
    Polyhedron::new(&(0..run.len()).flat_map(|place| slab.walls_of(place)).chain(slab.band()).collect::<Vec<_>>())
}
