//! Decides what is solid in an open mesh, and closes that.
//!
//! In: the surface, and the rule for gaps. Out: the same with lids over the holes of its solids, and the rest marked as
//! sheets.
//!
//! A plane can judge each outline by itself. Cells cannot: one that is deep inside sees no outline, and neighbours must
//! agree. So each body is judged once, by the area of its holes beside that of its surface.

use super::outliner::Outliner;
use super::surface::{Bodies, BodyMeasures, ClipPointId, Kind, Source, Surface};
use super::winding::Winder;
use crate::bvh::MedianTrees;
use crate::collections::{Id, IdVec, refill};
use crate::math::Aabb;
use crate::math::vector::{Vec3, add, area_vector, flatten, length, to_f32};
use crate::polygon::{Bridge, Loop, RegionTriangulator};

/// Lids with more than this share of a body's area lie along it, and enclose nothing.
const FLAT: f64 = 0.95;

#[derive(Default)]
pub(super) struct LidMaker {
    winder: Winder,
    /// The edges that lids must have.
    rims: Vec<[ClipPointId; 2]>,
    /// For each point of a rim, one that stands for all that are a hairline from it.
    stand_ins: IdVec<ClipPointId, ClipPointId>,
    trees: MedianTrees<3>,
    triangulator: RegionTriangulator,
    triangles: Vec<[u32; 3]>,
    /// A point of each hole, and its width.
    holes: Vec<(ClipPointId, f64)>,
    widest_holes: IdVec<ClipPointId, f64>,
}

/// What closing one mesh asks for, in its units.
pub(super) struct Gaps {
    pub bridge: Bridge,
    pub hairline: f64,
    pub noise: f64,
}

fn add_lid(surface: &mut Surface, points: [ClipPointId; 3]) {
    if (0..3).all(|corner| points[corner] != points[(corner + 1) % 3]) {
        let at_rim = surface.sources[surface.origins[points[0]].triangle];
        surface.corners.push(points);
        surface.sources.push(Source { kind: Kind::Lid, ..at_rim });
    }
}

impl LidMaker {
    /// Returns how many holes it closed, and how many it left open. `bodies` is left as found.
    pub fn close(
        &mut self,
        surface: &mut Surface,
        gaps: &Gaps,
        outliner: &mut Outliner,
        bodies: &mut Bodies,
    ) -> [usize; 2] {
        self.winder.wind_alike(surface);
        self.rims.clear();
        self.rims.extend(self.winder.open_edges().map(|[from, to]| [to, from]));
        self.stitch_cracks(surface, gaps.hairline);
        self.cover_holes(surface, gaps.noise, outliner);
        bodies.find(surface);
        self.mark_sheets(surface, gaps.bridge, bodies)
    }

    /// Moves each rim to its points' stand-ins, with a lid as thin as a hair over the way. The two lips of a crack then
    /// cancel.
    fn stitch_cracks(&mut self, surface: &mut Surface, hairline: f64) {
        let Self { rims, stand_ins, trees, .. } = self;
        trees.clear();
        let tree = trees.build(rims.iter().map(|[from, _]| (Aabb::at(to_f32(surface.positions[*from])), from.raw())));
        refill(stand_ins, surface.first_new_point.index(), ClipPointId(0));
        for &[point, _] in rims.iter() {
            let is_near = |bounds: &Aabb| bounds.distance_squared(surface.positions[point]) <= hairline * hairline;
            stand_ins[point] = trees.find(&tree, is_near, |other| Some(ClipPointId::new(other))).unwrap_or(point);
        }
        for rim in rims {
            let ([from, to], [new_from, new_to]) = (*rim, rim.map(|point| stand_ins[point]));
            add_lid(surface, [from, to, new_to]);
            add_lid(surface, [from, new_to, new_from]);
            *rim = [new_from, new_to];
        }
    }

    fn cover_holes(&mut self, surface: &mut Surface, noise: f64, outliner: &mut Outliner) {
        self.holes.clear();
        outliner.chain(&self.rims, surface, [0.0, 0.0, 1.0]);
        let Outliner { loops, flat, points, .. } = outliner;
        for ring in &loops.closed {
            let places = loops.points_of(ring);
            let point = |place: usize| points.keys()[places[place].index()];
            let position = |place: usize| surface.positions[point(place)];
            let fan = (2..places.len()).map(|place| area_vector([0, place - 1, place].map(position)));
            let normal: Vec3 = fan.fold([0.0; 3], add);
            (0..places.len()).for_each(|place| flat[places[place]] = flatten(normal, position(place)));
            self.holes.push((point(0), length(Aabb::around((0..places.len()).map(position)).size())));

            let anticlockwise = Loop { doubled_area: 1.0, ..ring.clone() };
            self.triangulator.triangulate(loops, &[anticlockwise], flat, noise, &mut self.triangles);
            self.triangles.iter().for_each(|corners| add_lid(surface, corners.map(|place| point(place as usize))));
        }
    }

    fn mark_sheets(&mut self, surface: &mut Surface, bridge: Bridge, bodies: &mut Bodies) -> [usize; 2] {
        refill(&mut self.widest_holes, surface.first_new_point.index(), 0.0);
        for (point, width) in &mut self.holes {
            *point = bodies.of(surface, surface.origins[*point].triangle);
            self.widest_holes[*point] = width.max(self.widest_holes[*point]);
        }
        let is_solid = |body: ClipPointId, BodyMeasures { area, lid_area }| {
            let widest = self.widest_holes[body];
            widest == 0.0 || (lid_area < FLAT * area && bridge.allows(area, lid_area, widest))
        };
        let closed_count = self.holes.iter().filter(|(body, _)| is_solid(*body, bodies.measures[*body])).count();
        let mut kept_count = 0;
        for triangle in surface.sources.ids() {
            let (body, mut source) = (bodies.of(surface, triangle), surface.sources[triangle]);
            if !is_solid(body, bodies.measures[body]) {
                if source.kind == Kind::Lid {
                    continue;
                }
                source.kind = Kind::Sheet;
            }
            // Lids come last, so none of the mesh's triangles moves.
            let place = Id::new(kept_count);
            (surface.sources[place], surface.corners[place]) = (source, surface.corners[triangle]);
            kept_count += 1;
        }
        surface.sources.truncate(kept_count);
        surface.corners.truncate(kept_count);
        [closed_count, self.holes.len() - closed_count]
    }
}
