//! Clips a portion by a plane, and caps it.
//!
//! In: a portion. Out: what of it is behind the plane.
//!
//! An edge with an end that is behind the plane stays in both its faces, and is split at one point that is named by
//! its ends. Every other edge of what stays lies in the plane, and the new cap gets its reverse. So a closed portion
//! stays closed, whatever the heights of its points are.

use super::outliner::Outliner;
use super::portion::{BatchMask, CapFace, FragmentCorner, Portion};
use super::surface::{BatchBox, ClipPointId, Kind, Origin, Surface, TriangleId};
use crate::collections::{Id, OptionalId, PairTable, bits, refill, sort_short};
use crate::math::Plane;
use crate::math::vector::{Vec3, area_vector, cross, distance_squared, dot, lerp};
use crate::mesh::Mesh;

#[derive(Clone, Copy)]
pub(super) struct ClipPlane {
    pub plane: Plane,
    /// What is this near counts as on the plane, and does not move.
    pub half_width: f64,
    /// The seed beyond it, if it is a cell's wall.
    pub neighbour: Option<u32>,
    /// This side keeps what lies in the plane and faces neither way. The other side does not.
    pub wins_ties: bool,
}

/// Where some points are: a set of these bits.
type Places = u8;
const BEHIND: Places = 1;
const ON: Places = 2;
const BEYOND: Places = 4;

impl ClipPlane {
    #[inline(always)]
    fn place(&self, surface: &Surface, point: ClipPointId) -> Places {
        self.place_within(surface.positions[point], 0.0)
    }

    /// Of all that is within some height of a position: `ON`, unless it is all on one side.
    #[inline(always)]
    fn place_within(&self, position: Vec3, reach: f64) -> Places {
        let (height, limit) = (self.plane.distance(position), self.half_width + reach);
        1 << (u8::from(height >= -limit) + u8::from(height > limit))
    }

    /// A face in the plane goes to the side that its solid is on.
    fn keeps_flush_face(&self, surface: &Surface, triangle: TriangleId) -> bool {
        let facing = dot(area_vector(surface.positions_of(triangle)), self.plane.normal());
        if facing == 0.0 { self.wins_ties } else { (facing < 0.0) == surface.is_inside_out }
    }
}

/// Where a cap's outline reaches the plane, or leaves it.
#[derive(Clone, Copy)]
struct LooseEnd {
    along: f64,
    arrives: bool,
    point: ClipPointId,
}

#[derive(Default)]
pub(super) struct Clipper {
    pub outliner: Outliner,
    /// The faces that the plane meets.
    met_triangles: Vec<TriangleId>,
    met_fragments: Vec<u32>,
    /// Every cap that is not wholly cut off, with its places.
    met_caps: Vec<(u32, Places)>,
    /// Numbers the edges that cross, in the order of their new points.
    crossings: PairTable,
    first_crossing: ClipPointId,
    /// The edges of the new cap.
    section: Vec<[ClipPointId; 2]>,
    successors: Vec<OptionalId<u32>>,
    loose_ends: Vec<LooseEnd>,
    unmatched: Vec<LooseEnd>,
}

impl Clipper {
    /// The first step: replaces `kept` with the faces that are clear of the plane, and returns how many edges the faces
    /// that it meets have.
    pub fn classify(&mut self, surface: &Surface, portion: &Portion, plane: &ClipPlane, kept: &mut Portion) -> usize {
        let (place, mut met_edges) = (|point| plane.place(surface, point), 0);
        kept.clear();
        self.met_triangles.clear();
        self.met_fragments.clear();
        self.met_caps.clear();
        let steepness = plane.plane.normal().map(f64::abs);
        for &mask in &portion.whole {
            let BatchBox { center, half_size } = surface.boxes[mask.batch];
            match plane.place_within(center, dot(steepness, half_size)) {
                BEHIND => kept.whole.push(mask),
                BEYOND => {}
                _ => self.classify_triangles(surface, mask, plane, kept),
            }
        }
        for (fragment, number) in portion.fragments.iter().zip(0..) {
            let (corners, first) = (portion.corners_of(fragment), kept.corners.len());
            let places = match plane.place_within(surface.positions[corners[0].point], fragment.reach.into()) {
                ON => corners.iter().fold(0, |places, corner| places | place(corner.point)),
                side => side,
            };
            if places == BEHIND {
                kept.corners.extend_from_slice(corners);
                kept.end_fragment(fragment.triangle, fragment.reach, first);
            } else if places != BEYOND {
                self.met_fragments.push(number);
                met_edges += corners.len();
            }
        }
        for (cap, number) in portion.caps.iter().zip(0..) {
            let places = portion.edges_of(cap).iter().fold(0, |places, [from, _]| places | place(*from));
            // Caps keep their order, so even one that is clear of the plane waits for the next step.
            if places & BEHIND != 0 {
                self.met_caps.push((number, places));
                met_edges += if places == BEHIND { 0 } else { cap.edges.len() };
            }
        }
        met_edges + 3 * self.met_triangles.len()
    }

    #[inline(always)]
    fn classify_triangles(&mut self, surface: &Surface, mask: BatchMask, plane: &ClipPlane, kept: &mut Portion) {
        let (mut behind, mut beyond) = (0, 0);
        for lane in bits(mask.lanes.into()) {
            let [a, b, c] = surface.corners[mask.batch.triangle(lane)];
            let places = plane.place(surface, a) | plane.place(surface, b) | plane.place(surface, c);
            behind |= u8::from(places == BEHIND) << lane;
            beyond |= u8::from(places == BEYOND) << lane;
        }
        if behind != 0 {
            kept.whole.push(BatchMask { lanes: behind, ..mask });
        }
        for triangle in (BatchMask { lanes: mask.lanes & !(behind | beyond), ..mask }).triangles() {
            self.met_triangles.push(triangle);
        }
    }

    /// The second step: adds to `kept` what is left of the other faces, and the new caps.
    pub fn split(
        &mut self,
        mesh: &Mesh,
        surface: &mut Surface,
        portion: &Portion,
        (plane, met_edges): (&ClipPlane, usize),
        kept: &mut Portion,
    ) {
        self.crossings.reset(met_edges);
        self.first_crossing = surface.positions.next_id();
        self.section.clear();
        for place in 0..self.met_triangles.len() {
            let triangle = self.met_triangles[place];
            let corner = |k: usize| FragmentCorner { point: surface.corners[triangle][k], support: 1 << k };
            let corners = [corner(0), corner(1), corner(2)];
            self.clip_polygon(surface, triangle, &corners, plane, kept);
        }
        for place in 0..self.met_fragments.len() {
            let fragment = &portion.fragments[self.met_fragments[place].index()];
            self.clip_polygon(surface, fragment.triangle, portion.corners_of(fragment), plane, kept);
        }
        for place in 0..self.met_caps.len() {
            let (number, places) = self.met_caps[place];
            let (cap, first) = (&portion.caps[number.index()], kept.edges.len());
            if places == BEHIND {
                kept.edges.extend_from_slice(portion.edges_of(cap));
            } else {
                self.clip_outline(surface, portion.edges_of(cap), plane, kept);
                self.join_loose_ends(surface, cap, plane, kept);
            }
            kept.end_cap(cap.neighbour, cap.normal, first);
        }
        if !self.section.is_empty() {
            self.add_caps(mesh, surface, plane, kept);
        }
    }

    /// Where an edge crosses. It is always measured from the end that is behind.
    #[inline(always)]
    fn crossing(
        &mut self,
        surface: &mut Surface,
        ends: [ClipPointId; 2],
        plane: &Plane,
        origin: Origin,
    ) -> ClipPointId {
        let (number, is_new) = self.crossings.number(ends.map(Id::raw));
        if is_new {
            let (from, to) = (surface.positions[ends[0]], surface.positions[ends[1]]);
            let (low, high) = (plane.distance(from), plane.distance(to));
            surface.add_point(lerp(from, to, low / (low - high)), origin);
        }
        self.first_crossing.plus(number as u32)
    }

    /// Sutherland and Hodgman's clip, of 1974.
    #[inline(always)]
    fn clip_polygon(
        &mut self,
        surface: &mut Surface,
        triangle: TriangleId,
        corners: &[FragmentCorner],
        plane: &ClipPlane,
        kept: &mut Portion,
    ) {
        let (first, first_edge, last) = (kept.corners.len(), self.section.len(), corners[corners.len() - 1]);
        let (mut previous, mut previous_place, mut places) = (last, plane.place(surface, last.point), 0);
        // Whether the first corner that is kept, and the last so far, are on the plane.
        let (mut starts_on_plane, mut is_on_plane) = (false, false);
        for &corner in corners {
            let place = plane.place(surface, corner.point);
            let mut crossing = None;
            if previous_place | place == BEHIND | BEYOND {
                let ends =
                    if place == BEYOND { [previous.point, corner.point] } else { [corner.point, previous.point] };
                let support = previous.support | corner.support;
                let point = self.crossing(surface, ends, &plane.plane, Origin { triangle, support });
                crossing = Some(FragmentCorner { point, support });
            }
            let mut keep = |corner: FragmentCorner, is_on: bool| {
                if kept.corners.len() == first {
                    starts_on_plane = is_on;
                } else if is_on && is_on_plane {
                    self.section.push([corner.point, kept.corners[kept.corners.len() - 1].point]);
                }
                kept.corners.push(corner);
                is_on_plane = is_on;
            };
            if let Some(crossing) = crossing {
                keep(crossing, true);
            }
            if place != BEYOND {
                keep(corner, place == ON);
            }
            (previous, previous_place, places) = (corner, place, places | place);
        }
        if starts_on_plane && is_on_plane {
            self.section.push([kept.corners[first].point, kept.corners[kept.corners.len() - 1].point]);
        }

        let is_kept = places & BEHIND != 0 || (places == ON && plane.keeps_flush_face(surface, triangle));
        let is_whole = places & BEYOND == 0 && corners.iter().all(|corner| corner.support.is_power_of_two());
        if !is_kept || surface.sources[triangle].kind == Kind::Sheet {
            self.section.truncate(first_edge);
        }
        if is_kept && !is_whole {
            let start = surface.positions[kept.corners[first].point];
            let offsets =
                kept.corners[first + 1..].iter().map(|corner| distance_squared(surface.positions[corner.point], start));
            let reach = offsets.fold(0.0, |most, offset| if offset > most { offset } else { most }).sqrt();
            return kept.end_fragment(triangle, (reach + surface.margin) as f32, first);
        }
        kept.corners.truncate(first);
        kept.whole.extend(is_kept.then(|| BatchMask::of_one(triangle)));
    }

    /// Keeps the edges that have an end behind the plane, and lists their loose ends.
    #[inline(always)]
    fn clip_outline(
        &mut self,
        surface: &mut Surface,
        edges: &[[ClipPointId; 2]],
        plane: &ClipPlane,
        kept: &mut Portion,
    ) {
        self.loose_ends.clear();
        for &[from, to] in edges {
            let places = [plane.place(surface, from), plane.place(surface, to)];
            let arrives = places[0] == BEHIND;
            if arrives != (places[1] == BEHIND) {
                let ends @ [inner, mut point] = if arrives { [from, to] } else { [to, from] };
                if places[0] | places[1] == BEHIND | BEYOND {
                    // The surface was clipped first, so a point that is new here is inside the solid.
                    point = self.crossing(surface, ends, &plane.plane, Origin { support: 0, ..surface.origins[inner] });
                }
                kept.edges.push(if arrives { [inner, point] } else { [point, inner] });
                self.loose_ends.push(LooseEnd { along: 0.0, arrives, point });
            } else if arrives {
                kept.edges.push([from, to]);
            }
        }
    }

    /// Along the line where the cap meets the plane, its material starts where the outline arrives and ends where it
    /// leaves. Those are matched like brackets. Their order only chooses among results that are all closed.
    #[inline(always)]
    fn join_loose_ends(&mut self, surface: &Surface, cap: &CapFace, plane: &ClipPlane, kept: &mut Portion) {
        if self.loose_ends.len() > 2 {
            let line = cross(cap.normal, plane.plane.normal());
            self.loose_ends.iter_mut().for_each(|end| end.along = dot(line, surface.positions[end.point]));
            sort_short(&mut self.loose_ends, |a, b| {
                a.along.total_cmp(&b.along).then((a.arrives, a.point).cmp(&(b.arrives, b.point)))
            });
        }
        self.unmatched.clear();
        for end in &self.loose_ends {
            match self.unmatched.pop_if(|other| other.arrives != end.arrives) {
                None => self.unmatched.push(*end),
                Some(other) if other.point == end.point => {}
                Some(other) => {
                    let [from, to] = if end.arrives { [end.point, other.point] } else { [other.point, end.point] };
                    kept.edges.push([from, to]);
                    self.section.push([to, from]);
                }
            }
        }
    }

    /// Whether the section is a single loop through new points alone, as it mostly is.
    fn is_one_loop(&mut self) -> bool {
        let count = self.section.len();
        refill(&mut self.successors, count, OptionalId::NONE);
        for ends in &self.section {
            let [from, to] = [0, 1].map(|end| ends[end].raw().wrapping_sub(self.first_crossing.raw()));
            let Some(successor) = self.successors.get_mut(from.index()) else { return false };
            *successor = to.into();
        }
        let next = |place: &u32| self.successors.get(place.index())?.get();
        count > 2 && std::iter::successors(next(&0), next).take(count).position(|place| place == 0) == Some(count - 1)
    }

    /// One for each region of the section, so that shells that overlap keep their outlines apart.
    fn add_caps(&mut self, mesh: &Mesh, surface: &Surface, plane: &ClipPlane, kept: &mut Portion) {
        if self.is_one_loop() {
            let first = kept.edges.len();
            kept.edges.extend_from_slice(&self.section);
            return kept.end_cap(plane.neighbour, plane.plane.normal(), first);
        }
        self.outliner.find_regions(&self.section, mesh, surface, plane.plane.normal());
        for region in self.outliner.loops.regions() {
            let first = kept.edges.len();
            for points in region.iter().map(|ring| self.outliner.points_of(ring)) {
                kept.edges.extend(points.clone().zip(points.cycle().skip(1)).map(<[_; 2]>::from));
            }
            kept.end_cap(plane.neighbour, plane.plane.normal(), first);
        }
    }
}
