//! Shares a cut's triangles out among its pieces: by side, or by what holds together.

use std::ops::Range;

use super::contact::Contacts;
use super::fresh::Fresh;
use super::joins::{Joins, owners};
use super::section::Section;
use super::{BACK, FRONT, Pass};
use crate::collections::{NONE, Numbering, Sets, refill};
use crate::geometry::Side;
use crate::mesh::Triangle;

/// Fresh triangles in a chunk, at most.
const FRESH_CHUNK: usize = 16;

/// Old triangles that go to a piece.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub part: u32,
    pub live: u64,
}

/// What goes to one piece.
pub(super) struct Lot<'a> {
    /// In the order of their parts.
    pub shares: &'a [Share],
    pub made: &'a [Triangle],
    /// `None` when it reaches round a blade.
    pub side: Option<Side>,
    /// Its new triangles in front, less those at the back.
    pub lean: isize,
    pub connected: bool,
}

#[derive(Clone)]
pub(super) enum Members {
    Old(Share),
    Fresh { side: usize, range: Range<usize> },
}

/// Triangles that lie together and are of one component and one shell.
#[derive(Clone)]
pub(super) struct Chunk {
    pub component: u32,
    /// `NONE` for caps.
    pub shell: u32,
    pub members: Members,
}

/// Triangles that are connected by point ids.
#[derive(Clone, Copy, Default)]
pub(super) struct Component {
    /// A bit for each side that it has triangles on.
    pub sides: u8,
    pub triangles: usize,
    /// It has a point beyond the band.
    thick: bool,
}

#[derive(Default)]
pub(super) struct Islands {
    joins: Joins,
    roots: Numbering,
    chunks: Vec<Chunk>,
    components: Vec<Component>,
    /// Components that stay in one piece.
    glued: Sets,
    contacts: Contacts,
    order: Vec<(u8, u32, u32)>,
    shares: Vec<Share>,
    made: Vec<Triangle>,
}

impl Islands {
    pub fn run(&mut self, pass: &Pass<'_>, section: &Section, fresh: &Fresh, mut build: impl FnMut(Lot<'_>)) {
        let masks = &section.labels.masks;
        // Each side of a connected mesh reaches the section, so one capped region holds each side together.
        let loops = section.loops(BACK);
        let one_region = loops.regions().count() == 1 && section.is_all_in_loops() && pass.options.cap.is_some();
        let connected = pass.data.connected && one_region && !section.spares_some;
        if connected || !pass.wants_islands() {
            for (own, side, lean) in [(FRONT, Side::Front, 1), (BACK, Side::Back, -1)] {
                self.shares.clear();
                let shares = masks.iter().zip(0..).map(|(mask, part)| Share { part, live: mask[own] });
                self.shares.extend(shares.filter(|share| share.live != 0));
                build(Lot { shares: &self.shares, made: &fresh.triangles[own], side: Some(side), lean, connected });
            }
            return;
        }
        self.joins.run(pass, masks, fresh);
        self.find_chunks(pass, masks, fresh);
        self.glued.reset(self.components.len());
        if !pass.data.one_shell {
            self.contacts.glue(pass, fresh, &self.chunks, &self.components, &mut self.glued);
        }
        self.attach_slivers();
        self.deal(fresh, &mut build);
    }

    fn find_chunks(&mut self, pass: &Pass<'_>, masks: &[[u64; 2]], fresh: &Fresh) {
        let (Joins { patches, points }, owners) = (&mut self.joins, owners(pass));
        self.roots.reset(points.limit());
        self.chunks.clear();
        let mut last = (NONE, NONE);
        let mut key = |triangle: Triangle| {
            let link = fresh.link(pass, triangle.vertices[0]);
            let root = points.find(owners, link.point);
            if root != last.0 {
                last = (root, self.roots.number(root));
            }
            (last.1, if triangle.face.is_cap() { NONE } else { link.shell })
        };
        for patches in patches.chunk_by(|a, b| a.part == b.part) {
            let first = self.chunks.len();
            for patch in patches {
                let (component, shell) =
                    key(pass.data.triangle(patch.part as usize, patch.live.trailing_zeros() as usize));
                match self.chunks[first..].iter_mut().find(|chunk| (chunk.component, chunk.shell) == (component, shell))
                {
                    Some(Chunk { members: Members::Old(share), .. }) => share.live |= patch.live,
                    _ => self.chunks.push(Chunk { component, shell, members: Members::Old(*patch) }),
                }
            }
        }
        for side in [FRONT, BACK] {
            let first = self.chunks.len();
            for (at, triangle) in fresh.triangles[side].iter().enumerate() {
                let (component, shell) = key(*triangle);
                match self.chunks[first..]
                    .last_mut()
                    .filter(|chunk| (chunk.component, chunk.shell) == (component, shell))
                {
                    Some(Chunk { members: Members::Fresh { range, .. }, .. }) if range.len() < FRESH_CHUNK => {
                        range.end += 1
                    }
                    _ => self.chunks.push(Chunk {
                        component,
                        shell,
                        members: Members::Fresh { side, range: at..at + 1 },
                    }),
                }
            }
        }
        refill(&mut self.components, self.roots.keys().len(), Component::default());
        for chunk in &self.chunks {
            let component = &mut self.components[chunk.component as usize];
            match &chunk.members {
                Members::Old(share) => {
                    let has = |side: usize| u8::from(masks[share.part as usize][side] & share.live != 0) << side;
                    component.sides |= has(FRONT) | has(BACK);
                    component.triangles += share.live.count_ones() as usize;
                    component.thick = true;
                }
                Members::Fresh { side, range } => {
                    let mut vertices =
                        fresh.triangles[*side][range.clone()].iter().flat_map(|triangle| triangle.vertices);
                    let beyond = |vertex| pass.plane.distance(fresh.position(pass, vertex)).abs() > pass.band;
                    component.sides |= 1 << side;
                    component.triangles += range.len();
                    component.thick = component.thick || vertices.any(beyond);
                }
            }
        }
    }

    /// What lies wholly in the band has no thickness, and goes with the largest piece on its side.
    fn attach_slivers(&mut self) {
        for side in [FRONT, BACK] {
            let on_side = self.components.iter().zip(0..).filter(|(own, _)| own.sides >> side & 1 == 1);
            if let Some((_, host)) = on_side.clone().max_by_key(|(own, _)| (own.thick, own.triangles)) {
                on_side.filter(|(own, _)| !own.thick).for_each(|(_, sliver)| self.glued.join(host, sliver));
            }
        }
    }

    fn deal(&mut self, fresh: &Fresh, build: &mut impl FnMut(Lot<'_>)) {
        for component in 0..self.components.len() {
            self.components[self.glued.find(component as u32) as usize].sides |= self.components[component].sides;
        }
        self.order.clear();
        self.order.extend(self.chunks.iter().zip(0..).map(|(chunk, at)| {
            let piece = self.glued.find(chunk.component);
            (self.components[piece as usize].sides, piece, at)
        }));
        self.order.sort_unstable();
        for piece in self.order.chunk_by(|a, b| a.1 == b.1) {
            self.shares.clear();
            self.made.clear();
            let (mut lean, mut connected) = (0, true);
            for chunk in piece.iter().map(|entry| &self.chunks[entry.2 as usize]) {
                connected &= chunk.component == piece[0].1;
                match (&chunk.members, self.shares.last_mut()) {
                    (Members::Old(share), Some(last)) if last.part == share.part => last.live |= share.live,
                    (Members::Old(share), _) => self.shares.push(*share),
                    (Members::Fresh { side, range }, _) => {
                        self.made.extend(&fresh.triangles[*side][range.clone()]);
                        let caps = if chunk.shell == NONE { range.len() as isize } else { 0 };
                        lean += if *side == FRONT { caps } else { -caps };
                    }
                }
            }
            let (side, lean) = match piece[0].0 {
                1 => (Some(Side::Front), 1),
                2 => (Some(Side::Back), -1),
                _ => (None, lean),
            };
            build(Lot { shares: &self.shares, made: &self.made, side, lean, connected });
        }
    }
}
