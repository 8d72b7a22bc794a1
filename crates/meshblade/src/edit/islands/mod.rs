//! Shares an edit's triangles out among its pieces: by side, or by what holds together.
//!
//! In: an edit. Out: the triangles of each piece, front ones first.
//!
//! An island starts as a component, which is connected by point ids. Components of different shells are then joined
//! by the mesh's links, so that eyes stay in a head and a void in its block. Last, strays are given a home.

mod components;
mod connectivity;
mod linking;
mod parted;
mod sets;
mod shells;
mod strays;

use self::components::{ComponentId, Components, PatchTriangles};
use self::linking::Linker;
use self::parted::PartedMesh;
use self::sets::IslandSets;
use self::strays::StrayGatherer;
use super::{Edit, NewTriangle, PieceTriangles};
use crate::math::Side;
use crate::mesh::{ClusterMask, Links, Mesh};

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
    islands: IslandSets,
    linker: Linker,
    gatherer: StrayGatherer,
    /// Each patch's place, after its island and that one's sides.
    order: Vec<(Reaches, ComponentId, u32)>,
    old: Vec<ClusterMask>,
    new: Vec<NewTriangle>,
}

fn push_sign(side: Side) -> i8 {
    if side == Side::Front { 1 } else { -1 }
}

impl Islands {
    /// `links` is `None` for a mesh of one shell.
    pub fn share_by_island(
        &mut self,
        mesh: &Mesh,
        edit: &Edit,
        links: Option<&Links>,
        build: impl FnMut(PieceTriangles<'_>),
    ) {
        self.components.find(mesh, edit);
        self.islands.reset(&self.components);
        let parted = PartedMesh { mesh, edit, components: &self.components };
        if let Some(links) = links {
            self.linker.join_linked_shells(parted, links, &mut self.islands);
        }
        strays::attach_slivers(&parted, &mut self.islands);
        strays::attach_carved_voids(&parted, &mut self.islands);
        if !mesh.data.may_have_cracks {
            strays::attach_voids(&parted, &mut self.islands);
        }
        if mesh.data.layout.model.is_some() {
            self.gatherer.attach_dust_and_untouched_parts(&parted, &mut self.islands);
        }
        self.sort_patches_by_island();
        self.gather_each_island(edit, build);
    }

    pub fn share_by_side(&mut self, edit: &Edit, is_connected: bool, mut build: impl FnMut(PieceTriangles<'_>)) {
        for side in Side::BOTH {
            let masks = edit.kept.with_ids().map(|(cluster, kept)| ClusterMask { cluster, lanes: kept[side] });
            self.old.clear();
            self.old.extend(masks.filter(|mask| mask.lanes != 0));
            let new = &edit.triangles[side];
            build(PieceTriangles { old: &self.old, new, side: Some(side), push_sign: push_sign(side), is_connected });
        }
    }

    fn sort_patches_by_island(&mut self) {
        let Components { list, patches, .. } = &mut self.components;
        // An island is named by its first component, which takes on the sides of the others.
        for component in list.ids() {
            let island = self.islands.island_of(component);
            list[island].sides = list[island].sides.or(list[component].sides);
        }
        self.order.clear();
        self.order.extend(patches.iter().zip(0..).map(|(patch, place)| {
            let island = self.islands.island_of(patch.component);
            let reaches = match list[island].sides.only() {
                Some(Side::Front) => Reaches::Front,
                Some(Side::Back) => Reaches::Back,
                None => Reaches::Both,
            };
            (reaches, island, place)
        }));
        self.order.sort_unstable();
    }

    fn gather_each_island(&mut self, edit: &Edit, mut build: impl FnMut(PieceTriangles<'_>)) {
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
