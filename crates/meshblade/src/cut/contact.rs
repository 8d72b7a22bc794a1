//! Keeps separate shells together where they touch, overlap or lie inside one another: eyes, a hat, a void.

use std::ops::Range;

use super::Pass;
use super::fresh::Fresh;
use super::islands::{Chunk, Component, Members};
use crate::collections::{BoxTrees, NONE, Rect, Sets, bits, refill};
use crate::geometry::vector::{V3, add, area_vector, cross, dot, length, lerp, scale, sub, turn, wide};

/// A fragment is drawn in by this share of its size, so that it does not touch across an earlier slit.
const RETREAT: f64 = 0.02;

#[derive(Default)]
pub(super) struct Contacts {
    rects: Vec<Rect<3>>,
    trees: BoxTrees<3>,
    tree: Range<u32>,
    near: [Vec<([V3; 3], Rect<3>)>; 2],
    /// For each component: its box, and a chunk of its own surface.
    extents: Vec<(Rect<3>, u32)>,
    /// A component, one of four directions, and the sign of a crossing there.
    crossings: Vec<(u32, u8, i32)>,
}

/// Visits a chunk's triangles as posed, each with whether a cut made it.
fn for_each_triangle(pass: &Pass<'_>, fresh: &Fresh, chunk: &Chunk, mut visit: impl FnMut([V3; 3], bool)) {
    match &chunk.members {
        Members::Old(share) => {
            let (block, cluster) = pass.data.cluster(&pass.data.parts[share.part as usize]);
            let corners = |lane| pass.mesh.corners(share.part as usize, lane).map(wide);
            bits(share.live).for_each(|lane| visit(corners(lane), block.face(cluster, lane).made));
        }
        Members::Fresh { side, range } => fresh.triangles[*side][range.clone()]
            .iter()
            .for_each(|triangle| visit(triangle.vertices.map(|vertex| wide(fresh.position(pass, vertex))), false)),
    }
}

/// Whether no axis parts two triangles by more than `gap`.
fn touch(a: &[V3; 3], b: &[V3; 3], gap: f64) -> bool {
    let parts = |axis: V3| {
        let span = |corners: &[V3; 3]| {
            let [x, y, z] = corners.map(|corner| dot(sub(corner, a[0]), axis));
            (x.min(y).min(z), x.max(y).max(z))
        };
        let (first, second) = (span(a), span(b));
        (first.0 - second.1).max(second.0 - first.1) > gap * length(axis)
    };
    let edges = |corners: &[V3; 3]| [0, 1, 2].map(|k| sub(corners[(k + 1) % 3], corners[k]));
    let normals = [area_vector(*a), area_vector(*b)];
    let parted = normals.into_iter().any(parts)
        || edges(a)
            .iter()
            .any(|own| parts(cross(*own, normals[0])) || edges(b).iter().any(|other| parts(cross(*own, *other))))
        || edges(b).iter().any(|own| parts(cross(*own, normals[1])));
    !parted
}

impl Contacts {
    pub fn glue(
        &mut self,
        pass: &Pass<'_>,
        fresh: &Fresh,
        chunks: &[Chunk],
        components: &[Component],
        glued: &mut Sets,
    ) {
        let gap = (2.0 * pass.noise).max(pass.options.contact * pass.unit);
        self.rects.clear();
        refill(&mut self.extents, components.len(), (Rect::EMPTY, NONE));
        for (chunk, at) in chunks.iter().zip(0..) {
            let mut rect = Rect::EMPTY;
            for_each_triangle(pass, fresh, chunk, |corners, _| rect = rect.union(&Rect::around(corners)));
            self.rects.push(rect);
            let extent = &mut self.extents[chunk.component as usize];
            *extent = (extent.0.union(&rect), extent.1.min(if chunk.shell == NONE { NONE } else { at }));
        }
        self.trees.clear();
        self.tree = self.trees.build(self.rects.iter().copied().zip(0..));

        // A plane parts its two sides everywhere, and a blade only where it cut.
        let parted =
            |a: u32, b: u32| pass.blade.is_none() && components[a as usize].sides != components[b as usize].sides;
        let severed = |a: &Chunk, b: &Chunk| match (&a.members, &b.members) {
            (Members::Fresh { side: first, .. }, Members::Fresh { side: second, .. }) if first != second => true,
            _ => parted(a.component, b.component),
        };
        // Of each pair, the chunk of the smaller component asks, so the largest component never does.
        let rank = |chunk: &Chunk| (components[chunk.component as usize].triangles, chunk.component);
        let largest = chunks.iter().map(rank).max();
        for (at, chunk) in
            chunks.iter().enumerate().filter(|(_, chunk)| chunk.shell != NONE && Some(rank(chunk)) != largest)
        {
            let reach = self.rects[at].grown(gap);
            self.trees.for_each(
                &self.tree,
                |rect| rect.overlaps(&reach),
                |other_at| {
                    let other = &chunks[other_at];
                    let may_glue = rank(other) > rank(chunk)
                        && other.shell != NONE
                        && other.shell != chunk.shell
                        && !severed(chunk, other);
                    if !may_glue || glued.find(chunk.component) == glued.find(other.component) {
                        return;
                    }
                    for (near, (own, beside)) in
                        self.near.iter_mut().zip([(chunk, self.rects[other_at].grown(gap)), (other, reach)])
                    {
                        near.clear();
                        for_each_triangle(pass, fresh, own, |corners, made| {
                            let rect = Rect::around(corners);
                            if rect.overlaps(&beside) {
                                let middle = scale(corners.into_iter().fold([0.0; 3], add), 1.0 / 3.0);
                                near.push((
                                    corners.map(|corner| lerp(corner, middle, if made { RETREAT } else { 0.0 })),
                                    rect.grown(gap),
                                ));
                            }
                        });
                    }
                    if self.near[0]
                        .iter()
                        .any(|a| self.near[1].iter().any(|b| a.1.overlaps(&b.1) && touch(&a.0, &b.0, gap)))
                    {
                        glued.join(chunk.component, other.component);
                    }
                },
            );
        }
        for component in 0..components.len() as u32 {
            self.find_crossings(pass, fresh, chunks, component, gap, glued);
            // A component is inside another when that one winds round a point of it, seen in four directions.
            for of_outer in self.crossings.chunk_by(|a, b| a.0 == b.0).filter(|own| !parted(component, own[0].0)) {
                let directions = of_outer.chunk_by(|a, b| a.1 == b.1);
                if directions.filter(|crossings| crossings.iter().map(|crossing| crossing.2).sum::<i32>() != 0).count()
                    == 4
                {
                    glued.join(component, of_outer[0].0);
                }
            }
        }
    }

    /// Where two lines through a point of `inner` cross the components that could hold it, in order.
    fn find_crossings(
        &mut self,
        pass: &Pass<'_>,
        fresh: &Fresh,
        chunks: &[Chunk],
        inner: u32,
        gap: f64,
        glued: &mut Sets,
    ) {
        self.crossings.clear();
        let (inner_rect, own_chunk) = self.extents[inner as usize];
        let Some(own_chunk) = chunks.get(own_chunk as usize) else { return };
        let mut sample = (-1.0, [0.0; 3]);
        for_each_triangle(pass, fresh, own_chunk, |[a, b, c], _| {
            // Uneven shares keep the point's lines off the edges of regular models.
            let point = lerp(lerp(a, b, 0.437_291), c, 0.318_773);
            if pass.plane.distance(point).abs() > sample.0 {
                sample = (pass.plane.distance(point).abs(), point);
            }
        });
        let point = sample.1;
        for axis in 0..2 {
            let flat = |point: V3| [point[(axis + 1) % 3], point[(axis + 2) % 3]];
            let in_line = |rect: &Rect<3>| {
                (0..3).all(|k| k == axis || (f64::from(rect.min[k]) <= point[k] && point[k] <= rect.max[k].into()))
            };
            self.trees.for_each(&self.tree, in_line, |at| {
                let outer = chunks[at].component;
                if glued.find(outer) == glued.find(inner)
                    || !self.extents[outer as usize].0.grown(gap).contains(&inner_rect)
                {
                    return;
                }
                for_each_triangle(pass, fresh, &chunks[at], |corners, _| {
                    let shares = [1, 2, 0].map(|k| turn(flat(corners[k]), flat(corners[(k + 1) % 3]), flat(point)));
                    let sign = if shares[0] > 0.0 { 1 } else { -1 };
                    if shares.iter().all(|share| share * f64::from(sign) > 0.0) {
                        let ahead =
                            dot(shares, corners.map(|corner| corner[axis] - point[axis])) * f64::from(sign) > 0.0;
                        self.crossings.push((outer, 2 * axis as u8 + u8::from(ahead), sign));
                    }
                });
            });
        }
        self.crossings.sort_unstable();
    }
}
