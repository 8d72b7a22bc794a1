//! Fills a shard's caps with triangles.
//!
//! In: a cell's portion, and the edit that has its surface. Out: the edit's caps, the faces that it shares with its
//! neighbours, and what the caps tell of its islands.

use super::bonds::SharedFace;
use super::outliner::Outliner;
use super::portion::{CapFace, Portion};
use super::shard::ShardPoints;
use super::surface::{Bodies, Surface};
use crate::collections::{Id, UnionFind, refill};
use crate::edit::{CapPatch, Edit, ToolFace};
use crate::ids::CutPointId;
use crate::math::vector::{Vec3, basis, flatten, scale, to_f64};
use crate::math::{BySide, Transform};
use crate::mesh::Mesh;
use crate::polygon::{FlatPoints, Loop, Loops, Region};
use crate::tools::covered::CoveredCaps;
use crate::tools::filler::Filler;
use crate::tools::{OutlineKind, Outlines, Report};

/// The loops of one wall, on the edit's points.
#[derive(Default)]
struct WallSection {
    neighbour: Option<usize>,
    normal: Vec3,
    loops: Loops,
}

/// How a shard's caps hang together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cohesion {
    /// Some solid fills the whole cell, and so holds all else in it.
    FillsCell,
    /// They all touch.
    Connected,
    Unknown,
}

#[derive(Default)]
pub(super) struct Capper {
    /// Those from `wall_count` on are spare.
    walls: Vec<WallSection>,
    wall_count: usize,
    flat: FlatPoints,
    filler: Filler,
    covered: CoveredCaps,
    body_areas: Vec<f64>,
    sets: UnionFind<CutPointId>,
    touches_surface: Vec<bool>,
}

/// One cell's share of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Shard<'a> {
    pub mesh: &'a Mesh,
    pub surface: &'a Surface,
    pub portion: &'a Portion,
    pub seed: usize,
}

impl WallSection {
    /// Of the two cells at a wall, the one of the lower seed speaks for both.
    fn leads(&self, seed: usize) -> bool {
        self.neighbour.is_none_or(|neighbour| seed < neighbour)
    }

    /// Both cells use the leader's face, and so get the same texture coordinates.
    fn start_patch(&self, seed: usize, region: &Region, edit: &mut Edit) -> CapPatch {
        let (first, first_triangle) = (edit.caps.points.len(), edit.caps.triangles.len());
        let normal = if self.leads(seed) { self.normal } else { scale(self.normal, -1.0) };
        edit.caps.points.extend(self.loops.points_of_region(region));
        CapPatch {
            sides: BySide::new(false, true),
            outline: first..first + region[0].range.len(),
            points: first..first,
            triangles: first_triangle..first_triangle,
            face: ToolFace { normal, axes: basis(normal) },
            is_inside_out: (region[0].doubled_area < 0.0) == self.leads(seed),
            curvature: None,
        }
    }
}

impl Capper {
    /// Chains each wall's edges into regions, and adds their points to the edit.
    pub fn trace(&mut self, shard: Shard<'_>, outliner: &mut Outliner, points: &mut ShardPoints, edit: &mut Edit) {
        let Shard { mesh, surface, portion, .. } = shard;
        self.wall_count = 0;
        for caps in portion.caps.chunk_by(|a, b| (a.neighbour, a.normal) == (b.neighbour, b.normal)) {
            self.walls.resize_with(self.walls.len().max(self.wall_count + 1), WallSection::default);
            let (WallSection { neighbour, normal, loops }, CapFace { neighbour: seed_beyond, .. }) =
                (&mut self.walls[self.wall_count], &caps[0]);
            (*neighbour, *normal) = (seed_beyond.map(Id::index), caps[0].normal);
            loops.clear();
            for cap in caps {
                outliner.find_regions(portion.edges_of(cap), mesh, surface, cap.normal);
                for ring in &outliner.loops.closed {
                    let start = loops.points.len();
                    let in_edit = |point| points.id_of(mesh, surface, point, &mut edit.vertices);
                    loops.points.extend(outliner.points_of(ring).map(in_edit));
                    loops.closed.push(Loop { range: start..loops.points.len(), ..*ring });
                }
            }
            self.wall_count += 1;
        }
    }

    pub fn cohesion(&mut self, surface: &Surface, points: &ShardPoints) -> Cohesion {
        let (Self { walls, wall_count, sets, touches_surface, .. }, points) = (self, points.list());
        let regions =
            || walls[..*wall_count].iter().flat_map(|wall| wall.loops.regions().map(move |region| (wall, region)));
        sets.reset(points.len());
        regions().for_each(|(wall, region)| sets.join_all(wall.loops.points_of_region(region)));
        refill(touches_surface, points.len(), false);
        for (place, point) in points.iter().enumerate() {
            touches_surface[sets.find(CutPointId::new(place)).index()] |= surface.origins[*point].support != 0;
        }
        let (mut first_set, mut is_one_set) = (None, true);
        for set in regions().map(|(wall, region)| sets.find(wall.loops.points_of(&region[0])[0])) {
            if !touches_surface[set.index()] {
                return Cohesion::FillsCell;
            }
            is_one_set &= *first_set.get_or_insert(set) == set;
        }
        if is_one_set && first_set.is_some() { Cohesion::Connected } else { Cohesion::Unknown }
    }

    /// Adds each wall's outlines once, and not for both its cells.
    pub fn publish_outlines(&self, seed: usize, edit: &Edit, outlines: &mut Outlines, report: &mut Report) {
        for WallSection { loops, .. } in self.walls[..self.wall_count].iter().filter(|wall| wall.leads(seed)) {
            for ring in &loops.closed {
                let points = loops.points_of(ring).iter().map(|point| edit.vertices.points[*point].position);
                outlines.push(points, if ring.is_hole { OutlineKind::Hole } else { OutlineKind::Outer }, false, seed);
            }
            report.capped += loops.closed.len();
        }
    }

    /// Replaces the edit's caps, adds to `shared`, and returns how many triangles fold or overlap.
    pub fn fill(
        &mut self,
        Shard { mesh, surface, seed, .. }: Shard<'_>,
        (points, bodies): (&ShardPoints, &mut Bodies),
        to_world: &Transform,
        edit: &mut Edit,
        shared: &mut Vec<SharedFace>,
    ) -> usize {
        let Self { walls, wall_count, flat, filler, covered, body_areas, .. } = self;
        edit.caps.clear();
        filler.folded = 0;
        flat.resize(points.list().len(), [0.0; 2]);
        for wall @ WallSection { loops, normal, .. } in &walls[..*wall_count] {
            for &point in &loops.points {
                flat[point] = flatten(*normal, to_f64(edit.vertices.points[point].position));
            }
            let may_overlap = mesh.data.layout.model.is_some() && loops.regions().nth(1).is_some();
            if may_overlap {
                // A wall may be wholly inside two bodies. So it is the smaller body that is drawn, and not the smaller cap.
                body_areas.clear();
                body_areas.extend(loops.regions().map(|region| {
                    let point = points.list()[loops.points_of(&region[0])[0].index()];
                    let body = bodies.of(surface, surface.origins[point].triangle);
                    bodies.measures[body].area
                }));
                covered.find_covers(mesh, loops, flat, &edit.vertices, |place, _| body_areas[place]);
            }
            for (place, region) in loops.regions().enumerate() {
                let mut patch = wall.start_patch(seed, region, edit);
                let (outline, after_outline) = ((place, loops.points_of(&region[0])), edit.caps.points.len());
                if may_overlap && covered.fill_if_covered(mesh, outline, filler, &mut edit.vertices, &mut edit.caps) {
                    patch.points.start = after_outline;
                } else {
                    edit.caps.triangles.extend(filler.fill(loops, region, flat, mesh.noise(), false));
                }
                (patch.points.end, patch.triangles.end) = (edit.caps.points.len(), edit.caps.triangles.len());
                if let Some(neighbour) = wall.neighbour.filter(|_| wall.leads(seed)) {
                    shared.extend(SharedFace::measure([seed, neighbour], &patch, edit, mesh.tolerance(), to_world));
                }
                edit.caps.list.push(patch);
            }
        }
        filler.folded
    }
}
