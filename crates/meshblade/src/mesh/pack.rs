//! Adds clusters to a block.

use fearless_simd::dispatch;

use super::block::{Block, Cluster, Face, Span};
use crate::bvh::{Boxes, CLUSTER, Leaf, Sketch, WIDTH, simd};
use crate::collections::Numbering;
use crate::geometry::Aabb;

impl Block {
    /// Stores the triangles with these numbers as one cluster, and returns its number and box. `numbering` must have
    /// room for every spot, and `vertex` gives a spot's id.
    #[inline(always)]
    pub fn pack(
        &mut self,
        order: &[u32],
        (sketch, faces): (Sketch<'_>, &[Face]),
        numbering: &mut Numbering,
        vertex: impl Fn(u32) -> u32,
    ) -> (u32, Aabb) {
        // The last triangle also fills the lanes that are left over.
        let (first_leaf, mut corners) = (self.leaves.len(), [sketch.corners[order[order.len() - 1] as usize]; CLUSTER]);
        corners.iter_mut().zip(order).for_each(|(corners, number)| *corners = sketch.corners[*number as usize]);
        self.leaves.resize(first_leaf + order.len().div_ceil(WIDTH), Leaf::default());
        let mut boxes = Boxes::EMPTY;
        dispatch!(simd::level(), simd => {
            for (at, (leaf, triangles)) in self.leaves[first_leaf..].iter_mut().zip(corners.as_chunks().0).enumerate() {
                boxes.set(at, sketch.fill(simd, triangles, leaf).to_box());
            }
        });
        numbering.reset(0);
        numbering.renumber(corners[..order.len()].as_flattened_mut());
        self.corners.resize(self.leaves.len() * WIDTH, [0; 3]);
        let places = self.corners[first_leaf * WIDTH..].as_flattened_mut();
        places.iter_mut().zip(corners[..order.len()].as_flattened()).for_each(|(place, number)| *place = *number as u8);
        self.faces.extend(order.iter().map(|number| faces[*number as usize]));
        self.faces.resize(self.leaves.len() * WIDTH, Face::default());
        let (faces, members) = (&self.faces[first_leaf * WIDTH..][..order.len()], numbering.keys());
        self.clusters.push(Cluster {
            boxes,
            full: u64::MAX >> (CLUSTER - order.len()),
            first_leaf: first_leaf as u32,
            first_member: self.members.len() as u32,
            member_count: members.len() as u8,
            first_span: 0,
            span_count: 0,
            submesh: Some(faces[0].submesh)
                .filter(|first| faces.iter().fold(true, |all, face| all & (face.submesh == *first))),
        });
        self.members.extend(members.iter().map(|spot| vertex(*spot)));
        self.triangle_count += order.len();
        (self.clusters.len() as u32 - 1, boxes.total())
    }

    /// Sorts the members of the last cluster, and keeps their spans unless those are too short to save work. That
    /// would cost a cut more than its export gains, so only a build does it.
    pub fn find_spans(&mut self) {
        let Some(cluster) = self.clusters.last_mut() else { return };
        let members = &mut self.members[cluster.first_member as usize..];
        let (mut given, mut places) = ([0; 256], [0; 256]);
        given[..members.len()].copy_from_slice(members);
        let given = &given[..members.len()];
        for (place, &member) in places.iter_mut().zip(given) {
            *place = given.iter().map(|other| u32::from(*other < member)).sum::<u32>() as u8;
            members[usize::from(*place)] = member;
        }
        self.corners[cluster.first_slot()..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|at| *at = places[usize::from(*at)]);
        let start = self.spans.len();
        for (&first, place) in members.iter().zip(0..) {
            match self.spans[start..].last_mut() {
                Some(last)
                    if last.first + u32::from(last.len) == first
                        && !(first as usize).is_multiple_of(Span::WORD)
                        && usize::from(last.len) < Span::LONGEST =>
                {
                    last.len += 1
                }
                _ => self.spans.push(Span { first, place, len: 1 }),
            }
        }
        if 2 * (self.spans.len() - start) > members.len() {
            self.spans.truncate(start);
        }
        (cluster.first_span, cluster.span_count) = (start as u32, (self.spans.len() - start) as u8);
    }
}
