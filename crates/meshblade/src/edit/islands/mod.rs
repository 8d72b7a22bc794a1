//! Shares an edit's triangles out among its pieces: by side, or by what holds together.
//!
//! In: an edit. Out: the triangles of each piece, front ones first.
//!
//! An island starts as a component, which is connected by point ids. Components of different shells are then joined
//! where they touch or lie inside one another, so that eyes stay in a head and a void in its block.

mod components;
mod connectivity;
mod touching;

use self::components::{ComponentId, Components, PatchTriangles};
use self::touching::ShellJoiner;
use super::{Edit, NewTriangle, PieceOptions, PieceTriangles};
use crate::collections::UnionFind;
use crate::math::Side;
use crate::mesh::{ClusterMask, Mesh};

/// The sides that an island has triangles on, in the order in which pieces are given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reaches {
    Front,
    Back,
    Both,
}

#[derive(Default)]
pub(super) struct Islands {
    components: Components,
    /// Components that stay in one piece.
    islands: UnionFind<ComponentId>,
    joiner: ShellJoiner,
    /// Each patch's place, after its island and that one's sides.
    order: Vec<(Reaches, ComponentId, u32)>,
    old: Vec<ClusterMask>,
    new: Vec<NewTriangle>,
}

fn push_sign(side: Side) -> i8 {
    if side == Side::Front { 1 } else { -1 }
}

impl Islands {
    pub fn share_out(
        &mut self,
        mesh: &Mesh,
        edit: &Edit,
        options: &PieceOptions,
        build: impl FnMut(PieceTriangles<'_>),
    ) {
        let sides_are_connected = mesh.data.is_connected && edit.leaves_sides_connected;
        if sides_are_connected || !options.seeks_islands {
            return self.share_by_side(edit, sides_are_connected, build);
        }
        self.components.find(mesh, edit);
        self.islands.reset(self.components.list.len());
        if !mesh.data.is_one_shell {
            let gap = (2.0 * mesh.noise()).max(options.contact);
            self.joiner.join_shells(mesh, edit, &self.components, gap, &mut self.islands);
        }
        self.attach_slivers();
        self.sort_patches_by_island();
        self.share_by_island(edit, build);
    }

    fn share_by_side(&mut self, edit: &Edit, is_connected: bool, mut build: impl FnMut(PieceTriangles<'_>)) {
        for side in Side::BOTH {
            let masks = edit.kept.with_ids().map(|(cluster, kept)| ClusterMask { cluster, lanes: kept[side] });
            self.old.clear();
            self.old.extend(masks.filter(|mask| mask.lanes != 0));
            let new = &edit.triangles[side];
            build(PieceTriangles { old: &self.old, new, side: Some(side), push_sign: push_sign(side), is_connected });
        }
    }

    /// What has no thickness goes with the largest component on its side.
    fn attach_slivers(&mut self) {
        for side in Side::BOTH {
            let on_side = self.components.list.with_ids().filter(|(_, component)| component.sides[side]);
            let largest =
                on_side.clone().max_by_key(|(_, component)| (component.has_thickness, component.triangle_count));
            let Some((host, _)) = largest else { continue };
            for (sliver, _) in on_side.filter(|(_, component)| !component.has_thickness) {
                self.islands.join(host, sliver);
            }
        }
    }

    fn sort_patches_by_island(&mut self) {
        let Components { list, patches, .. } = &mut self.components;
        // An island is named by its first component, which takes on the sides of the others.
        for component in list.ids() {
            let island = self.islands.find(component);
            list[island].sides = list[island].sides.or(list[component].sides);
        }
        self.order.clear();
        self.order.extend(patches.iter().zip(0..).map(|(patch, place)| {
            let island = self.islands.find(patch.component);
            let reaches = match list[island].sides.only() {
                Some(Side::Front) => Reaches::Front,
                Some(Side::Back) => Reaches::Back,
                None => Reaches::Both,
            };
            (reaches, island, place)
        }));
        self.order.sort_unstable();
    }

    fn share_by_island(&mut self, edit: &Edit, mut build: impl FnMut(PieceTriangles<'_>)) {
        for entries in self.order.chunk_by(|a, b| a.1 == b.1) {
            let (island, mut front_caps_less_back, mut is_connected) = (entries[0].1, 0, true);
            self.old.clear();
            self.new.clear();
            for patch in entries.iter().map(|(.., place)| &self.components.patches[*place as usize]) {
                is_connected &= patch.component == island;
                match (&patch.triangles, self.old.last_mut()) {
                    (PatchTriangles::Old(mask), Some(last)) if last.cluster == mask.cluster => last.lanes |= mask.lanes,
                    (PatchTriangles::Old(mask), _) => self.old.push(*mask),
                    (PatchTriangles::New { side, range }, _) => {
                        self.new.extend(&edit.triangles[*side][range.clone()]);
                        if patch.shell.is_none() {
                            front_caps_less_back += isize::from(push_sign(*side)) * range.len() as isize;
                        }
                    }
                }
            }
            let side = self.components.list[island].sides.only();
            let push_sign = side.map_or(front_caps_less_back.signum() as i8, push_sign);
            build(PieceTriangles { old: &self.old, new: &self.new, side, push_sign, is_connected });
        }
    }
}
