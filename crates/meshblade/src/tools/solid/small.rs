//! Fills a polygon that is one short, clean loop, as nearly all are, with none of the general stages' set-up.
//!
//! It clips the ear with the shortest diagonal, again and again, and gives up at any doubt.

use crate::math::vector::{Vec2, distance_squared_2d};

const MOST_CORNERS: usize = 12;

pub(super) struct SmallPolygon {
    corners: [u32; MOST_CORNERS],
    points: [Vec2; MOST_CORNERS],
    len: usize,
}

#[inline(always)]
fn doubled_area(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl SmallPolygon {
    /// From edges with their counts, if they form one loop that is run once.
    #[inline]
    pub fn from_edges(edges: &[([u32; 2], i32)]) -> Option<Self> {
        if !(3..=MOST_CORNERS).contains(&edges.len()) || edges.iter().any(|(_, count)| count.abs() != 1) {
            return None;
        }
        let directed = || edges.iter().map(|&([a, b], count)| if count > 0 { [a, b] } else { [b, a] });
        let (mut corners, mut at) = ([0; MOST_CORNERS], edges[0].0[0]);
        for place in 0..edges.len() {
            corners[place] = at;
            at = directed().find(|edge| edge[0] == at)?[1];
            if (at == corners[0]) != (place + 1 == edges.len()) {
                return None;
            }
        }
        Some(Self { corners, points: [[0.0; 2]; MOST_CORNERS], len: edges.len() })
    }

    /// Emits all its triangles and returns true, or else emits none.
    #[inline]
    pub fn fill(mut self, point_of: impl Fn(u32) -> Vec2, noise: f64, emit: &mut impl FnMut([u32; 3])) -> bool {
        if self.len == 3 {
            emit([self.corners[0], self.corners[1], self.corners[2]]);
            return true;
        }
        (0..self.len).for_each(|place| self.points[place] = point_of(self.corners[place]));
        let (count, mut triangles) = (self.len - 2, [[0; 3]; MOST_CORNERS]);
        let is_filled = triangles[..count].iter_mut().all(|out| self.clip_ear(noise).map(|ear| *out = ear).is_some());
        if is_filled {
            triangles[..count].iter().copied().for_each(emit);
        }
        is_filled
    }

    fn clip_ear(&mut self, noise: f64) -> Option<[u32; 3]> {
        let (len, mut best) = (self.len, (f64::INFINITY, None));
        let (mut before, mut tip) = (len - 2, len - 1);
        for after in 0..len {
            let diagonal = distance_squared_2d(self.points[before], self.points[after]);
            if diagonal < best.0 && self.is_ear([before, tip, after], noise) {
                best = (diagonal, Some([before, tip, after]));
            }
            (before, tip) = (tip, after);
        }
        let places = best.1?;
        let ear = [self.corners[places[0]], self.corners[places[1]], self.corners[places[2]]];
        for place in places[1]..len - 1 {
            (self.corners[place], self.points[place]) = (self.corners[place + 1], self.points[place + 1]);
        }
        self.len -= 1;
        Some(ear)
    }

    /// It turns left, is wider than noise, and has no other corner in it or on it.
    #[inline(always)]
    fn is_ear(&self, places: [usize; 3], noise: f64) -> bool {
        let [a, b, c] = [self.points[places[0]], self.points[places[1]], self.points[places[2]]];
        let (area, sides) = (doubled_area(a, b, c), distance_squared_2d(a, b) + distance_squared_2d(b, c));
        let is_clear = |point: Vec2| {
            doubled_area(c, a, point) < 0.0 || doubled_area(a, b, point) < 0.0 || doubled_area(b, c, point) < 0.0
        };
        area > 0.0
            && area * area > 2.0 * noise * noise * sides
            && (0..self.len).all(|other| places.contains(&other) || is_clear(self.points[other]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The areas of its triangles, if it is filled.
    fn fill(points: &[Vec2]) -> Option<Vec<f64>> {
        let edges: Vec<_> =
            (0..points.len() as u32).rev().map(|at| ([(at + 1) % points.len() as u32, at], -1)).collect();
        let (mut areas, point) = (Vec::new(), |at: u32| points[at as usize]);
        let mut measure = |[a, b, c]: [u32; 3]| areas.push(doubled_area(point(a), point(b), point(c)) / 2.0);
        SmallPolygon::from_edges(&edges)?.fill(point, 1e-6, &mut measure).then_some(areas)
    }

    #[test]
    fn a_star_is_covered_once_and_a_loop_that_runs_backwards_is_refused() {
        let mut random = meshblade_testkit::Random::new(0);
        for count in (4..=MOST_CORNERS).cycle().take(500) {
            let tip = |at: usize| {
                let (angle, radius) = (std::f64::consts::TAU * at as f64 / count as f64, random.between(0.1, 1.0));
                [radius * angle.cos(), radius * angle.sin()]
            };
            let mut star: Vec<_> = (0..count).map(tip).collect();
            let whole: f64 = (0..count).map(|at| doubled_area([0.0; 2], star[at], star[(at + 1) % count]) / 2.0).sum();
            let areas = fill(&star).unwrap();
            assert!(areas.iter().all(|area| *area > 0.0) && (areas.iter().sum::<f64>() - whole).abs() < 1e-12);
            star.reverse();
            assert_eq!(fill(&star), None);
        }
    }

    #[test]
    fn two_loops_are_not_one() {
        let edges = [[0, 1], [1, 2], [2, 0], [0, 3], [3, 4], [4, 0]].map(|ends| (ends, 1));
        assert!(SmallPolygon::from_edges(&edges).is_none() && SmallPolygon::from_edges(&edges[3..]).is_some());
    }
}
