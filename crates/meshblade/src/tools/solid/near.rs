//! Finds the mesh's triangles that come near the tool's surface, and which side all others are on.
//!
//! In: a mesh and a placed tool. Out: masks of the triangles on each side, and a list of the rest, each with the tool's
//! triangles that it may meet.
//!
//! The tool's triangles are handed down the mesh's tree, and each box passes on those that reach it. A box that none
//! reaches is decided whole, by one point of it.

use std::ops::Range;

use fearless_simd::{Simd, dispatch, f32x8, prelude::*};

use super::fused::FusedShells;
use super::placed::{Envelope, PlacedTool};
use super::tool::ToolTriangleId;
use crate::bvh::{Boxes, Child, Leaf, WIDTH};
use crate::collections::{Id, IdVec, bits, id_type};
use crate::edit::KeptTriangles;
use crate::ids::{ClusterId, PointId, VertexId};
use crate::math::vector::{Vec3, to_f64};
use crate::math::{Aabb, BySide, Side};
use crate::mesh::{Mesh, Triangle};
use crate::simd;

id_type! {
    NearTriangleId,
    /// A point of a triangle that is near the tool.
    NearPointId,
}

pub(super) struct NearTriangle {
    pub triangle: Triangle,
    pub cluster: ClusterId,
    pub lane: u8,
    pub points: [NearPointId; 3],
    /// In [`Near::pairs`].
    pairs: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct NearPoint {
    point: PointId,
    /// One of those at it.
    pub vertex: VertexId,
    /// As posed.
    pub position: Vec3,
    /// Where every test takes it to be.
    pub shrunk: Vec3,
}

#[derive(Default)]
pub(super) struct Near {
    pub triangles: IdVec<NearTriangleId, NearTriangle>,
    pub points: IdVec<NearPointId, NearPoint>,
    pub shells: FusedShells,
    pairs: Vec<ToolTriangleId>,
    /// Where each of the mesh's points is among these, if it is. Any other entry is stale.
    places: IdVec<PointId, NearPointId>,
}

impl Near {
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    /// The tool's triangles that one may meet.
    #[inline(always)]
    pub fn pairs_of(&self, triangle: &NearTriangle) -> &[ToolTriangleId] {
        &self.pairs[triangle.pairs.start as usize..triangle.pairs.end as usize]
    }

    #[inline(always)]
    pub fn corners(&self, triangle: &NearTriangle) -> [Vec3; 3] {
        let [a, b, c] = triangle.points;
        [self.points[a].position, self.points[b].position, self.points[c].position]
    }

    #[inline(always)]
    pub fn shrunk_corners(&self, triangle: &NearTriangle) -> [Vec3; 3] {
        let [a, b, c] = triangle.points;
        [self.points[a].shrunk, self.points[b].shrunk, self.points[c].shrunk]
    }

    /// Of any triangle, near or not.
    pub fn shrunk_corners_of(&self, mesh: &Mesh, cluster: ClusterId, lane: usize) -> [Vec3; 3] {
        let (vertices, corners) = (mesh.data.triangle(cluster, lane).vertices, mesh.corners(cluster, lane));
        [0, 1, 2].map(|k| match self.find(mesh.data.topology(vertices[k]).point) {
            Some(id) => self.points[id].shrunk,
            None => to_f64(corners[k]),
        })
    }

    #[inline(always)]
    fn find(&self, point: PointId) -> Option<NearPointId> {
        Some(self.places[point]).filter(|id| self.points.get(id.index()).is_some_and(|near| near.point == point))
    }

    fn add(&mut self, mesh: &Mesh, cluster: ClusterId, lane: usize, pairs: impl Iterator<Item = ToolTriangleId>) {
        let (triangle, corners, start) =
            (mesh.data.triangle(cluster, lane), mesh.corners(cluster, lane), self.pairs.len());
        self.pairs.extend(pairs);
        let points = [0, 1, 2].map(|k| {
            let (vertex, position) = (triangle.vertices[k], to_f64(corners[k]));
            let point = mesh.data.topology(vertex).point;
            self.find(point).unwrap_or_else(|| {
                self.places[point] = self.points.add(NearPoint { point, vertex, position, shrunk: position });
                self.places[point]
            })
        });
        let pairs = start as u32..self.pairs.len() as u32;
        self.triangles.push(NearTriangle { triangle, cluster, lane: lane as u8, points, pairs });
    }
}

/// The side of something that the tool winds round this often, unless the tool crosses itself there.
pub(super) fn side_of_winding(winding: i32) -> Option<Side> {
    match winding {
        0 => Some(Side::Front),
        1 => Some(Side::Back),
        _ => None,
    }
}

#[derive(Default)]
pub(super) struct NearSearch {
    pub result: Near,
    /// The triangles that are not near.
    pub kept: KeptTriangles,
    /// A stack of lists: the tool's triangles that reach a box, and the lanes that each reaches of the box above.
    reaching: Vec<(ToolTriangleId, u8)>,
}

/// One call's input and output.
struct Descent<'a> {
    mesh: &'a Mesh,
    tool: &'a PlacedTool<'a>,
    search: &'a mut NearSearch,
}

/// A list in [`NearSearch::reaching`], and the lane whose triangles are meant.
#[derive(Clone)]
struct Reaching {
    list: Range<usize>,
    lane: usize,
    /// The list is complete only in here. A cut tightens a cluster's box and not its leaves', so those may stick out.
    within: Aabb,
}

impl NearSearch {
    pub fn search(&mut self, mesh: &Mesh, tool: &PlacedTool<'_>) {
        let Near { triangles, points, shells, pairs, places } = &mut self.result;
        shells.find(mesh);
        triangles.clear();
        points.clear();
        pairs.clear();
        if places.len() < mesh.data.point_end().index() {
            places.resize(mesh.data.point_end().index().next_power_of_two(), NearPointId(0));
        }
        self.kept.clear();
        self.kept.extend(mesh.data.clusters.iter().map(|live| BySide::new(live.lanes, 0)));
        self.reaching.clear();
        self.reaching.extend(tool.envelopes.ids().map(|id| (id, 1)));
        let all =
            Reaching { list: 0..self.reaching.len(), lane: 0, within: Aabb { min: [f32::MIN; 3], max: [f32::MAX; 3] } };
        Descent { mesh, tool, search: self }.enter(Child::last_of(mesh.nodes()), all);
    }
}

impl Descent<'_> {
    fn enter(&mut self, child: Child, reaching: Reaching) {
        if child.is_item() {
            return self.enter_cluster(ClusterId::new(child.index()), reaching);
        }
        let (node, around) = (&self.mesh.nodes()[child.index()], reaching.within);
        let (list, reached) = self.narrow(reaching, Eight::Boxes(&node.boxes));
        for lane in 0..node.len() {
            let within = node.boxes.get(lane).intersection(around);
            match self.side_if_clear(&within, reached >> lane & 1 == 1) {
                Some(Side::Front) => {}
                Some(Side::Back) => self.move_subtree_to_back(node.children[lane]),
                None => self.enter(node.children[lane], Reaching { list: list.clone(), lane, within }),
            }
        }
        self.search.reaching.truncate(list.start);
    }

    fn enter_cluster(&mut self, cluster: ClusterId, reaching: Reaching) {
        let ((boxes, leaves), live) = (self.mesh.geometry(cluster), self.mesh.data.clusters[cluster].lanes);
        let around = reaching.within;
        let (list, reached) = self.narrow(reaching, Eight::Boxes(boxes));
        for leaf in 0..WIDTH {
            let lanes = live & 0xff << (leaf * WIDTH);
            if lanes == 0 {
                continue;
            }
            let within = boxes.get(leaf).intersection(around);
            match self.side_if_clear(&within, reached >> leaf & 1 == 1) {
                Some(Side::Front) => {}
                Some(Side::Back) => self.move_to_back(cluster, lanes),
                None => {
                    self.enter_leaf(cluster, lanes, &leaves[leaf], Reaching { list: list.clone(), lane: leaf, within })
                }
            }
        }
        self.search.reaching.truncate(list.start);
    }

    fn enter_leaf(&mut self, cluster: ClusterId, lanes: u64, leaf: &Leaf, reaching: Reaching) {
        let (list, reached) = self.narrow(reaching, Eight::Triangles(leaf));
        let NearSearch { result, kept, reaching } = &mut *self.search;
        for lane in bits(lanes) {
            let bit = 1 << (lane % WIDTH);
            if reached & bit != 0 || self.tool.bounds.contains(&Aabb::of_triangle(leaf.get(lane % WIDTH))) {
                let pairs = reaching[list.clone()].iter().filter(|(_, lanes)| lanes & bit != 0).map(|(id, _)| *id);
                result.add(self.mesh, cluster, lane, pairs);
                kept[cluster][Side::Front] &= !(1 << lane);
            }
        }
        reaching.truncate(list.start);
    }

    /// A box that the tool's surface does not reach is inside the tool only if it is wholly within the tool's bounds.
    #[inline]
    fn side_if_clear(&self, bounds: &Aabb, is_reached: bool) -> Option<Side> {
        if is_reached {
            None
        } else if self.tool.bounds.contains(bounds) {
            side_of_winding(self.tool.winding_at(to_f64(bounds.min)))
        } else {
            Some(Side::Front)
        }
    }

    fn move_to_back(&mut self, cluster: ClusterId, lanes: u64) {
        let kept = &mut self.search.kept[cluster];
        *kept = BySide::new(kept.front() & !lanes, kept.back() | lanes);
    }

    fn move_subtree_to_back(&mut self, child: Child) {
        if child.is_item() {
            let cluster = ClusterId::new(child.index());
            return self.move_to_back(cluster, self.mesh.data.clusters[cluster].lanes);
        }
        let node = &self.mesh.nodes()[child.index()];
        node.children[..node.len()].iter().for_each(|child| self.move_subtree_to_back(*child));
    }

    /// Pushes a list of those of the tool's triangles that reach any of eight things. Returns it, and the lanes reached.
    fn narrow(&mut self, Reaching { list, lane, .. }: Reaching, eight: Eight<'_>) -> (Range<usize>, u8) {
        let (reaching, envelopes) = (&mut self.search.reaching, self.tool.envelopes);
        let (start, mut reached) = (reaching.len(), 0);
        dispatch!(simd::level(), simd => {
            let bounds = eight.bounds(simd);
            for at in list {
                let (id, lanes) = reaching[at];
                if lanes >> lane & 1 == 1 {
                    let lanes = eight.lanes_in(simd, &bounds, &envelopes[id]);
                    reaching.extend((lanes != 0).then_some((id, lanes)));
                    reached |= lanes;
                }
            }
        });
        (start..reaching.len(), reached)
    }
}

#[derive(Clone, Copy)]
enum Eight<'a> {
    Boxes(&'a Boxes),
    Triangles(&'a Leaf),
}

/// The least and the greatest on each axis.
type EightBounds<S> = [[f32x8<S>; 2]; 3];

impl Eight<'_> {
    #[inline(always)]
    fn bounds<S: Simd>(self, simd: S) -> EightBounds<S> {
        let row = |values: &[f32; WIDTH]| f32x8::load_array_ref(simd, values);
        let mut bounds = [[f32x8::splat(simd, 0.0); 2]; 3];
        for axis in 0..3 {
            bounds[axis] = match self {
                Self::Boxes(Boxes(rows)) => [row(&rows[axis]), row(&rows[axis + 3])],
                Self::Triangles(Leaf([a, b, c])) => span(row(&a[axis]), row(&b[axis]), row(&c[axis])),
            };
        }
        bounds
    }

    #[inline(always)]
    fn lanes_in<S: Simd>(self, simd: S, bounds: &EightBounds<S>, envelope: &Envelope) -> u8 {
        let Envelope { bounds: Aabb { min, max }, normal, heights } = *envelope;
        let mut lanes = u8::MAX;
        for axis in 0..3 {
            lanes &= lanes_between(simd, bounds[axis], [min[axis], max[axis]]);
        }
        if lanes == 0 {
            return 0;
        }
        let spanned = match self {
            Self::Boxes(_) => {
                let [x, y, z] = [0, 1, 2].map(|axis| usize::from(normal[axis] < 0.0));
                let low = height(normal, [bounds[0][x], bounds[1][y], bounds[2][z]]);
                [low, height(normal, [bounds[0][1 - x], bounds[1][1 - y], bounds[2][1 - z]])]
            }
            Self::Triangles(Leaf([a, b, c])) => {
                span(height(normal, load(simd, a)), height(normal, load(simd, b)), height(normal, load(simd, c)))
            }
        };
        lanes & lanes_between(simd, spanned, heights)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; WIDTH]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn height<S: Simd>(normal: [f32; 3], [x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    x * normal[0] + y * normal[1] + z * normal[2]
}

#[inline(always)]
fn span<S: Simd>(a: f32x8<S>, b: f32x8<S>, c: f32x8<S>) -> [f32x8<S>; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}

#[inline(always)]
fn lanes_between<S: Simd>(simd: S, [low, high]: [f32x8<S>; 2], [least, most]: [f32; 2]) -> u8 {
    (low.simd_le(f32x8::splat(simd, most)) & high.simd_ge(f32x8::splat(simd, least))).to_bitmask() as u8
}
