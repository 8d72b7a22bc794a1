//! Finds the shells that earlier cuts have fused.
//!
//! A cap that runs from a shell to its void, or across a bridge, makes one surface of two, and yet each vertex keeps its
//! shell's id. Only the two together are closed, so carving knows them by one name.

use crate::collections::{Numbering, UnionFind, bits};
use crate::ids::{ShellId, VertexId};
use crate::mesh::Mesh;

#[derive(Default)]
pub(super) struct FusedShells {
    /// Shells that one triangle has, and then their places in `shells`.
    pairs: Vec<[ShellId; 2]>,
    shells: Numbering<ShellId>,
    sets: UnionFind<ShellId>,
    /// Each fused shell and its name, in order.
    names: Vec<(ShellId, ShellId)>,
}

impl FusedShells {
    pub fn find(&mut self, mesh: &Mesh) {
        self.names.clear();
        self.list_pairs(mesh);
        let Self { pairs, shells, sets, names } = self;
        let Some(last) = pairs.as_flattened().iter().max() else { return };
        shells.reset(ShellId(last.0 + 1));
        shells.renumber(pairs.as_flattened_mut());
        sets.reset(shells.keys().len());
        pairs.iter().for_each(|pair| sets.join(pair[0], pair[1]));
        let name = |(shell, place): (&ShellId, u32)| (*shell, shells.keys()[sets.find(ShellId(place)).0 as usize]);
        names.extend(shells.keys().iter().zip(0..).map(name));
        names.sort_unstable();
    }

    /// A block that was built, and not cut, has no triangle of two shells.
    fn list_pairs(&mut self, mesh: &Mesh) {
        let (data, pairs) = (&*mesh.data, &mut self.pairs);
        pairs.clear();
        let shell_of = |vertex: VertexId| data.topology(vertex).shell;
        for live in data.clusters.iter().filter(|_| !data.is_one_shell) {
            let (block, cluster) = data.stored(live);
            let vertices = block.vertices(cluster);
            if block.origin.is_some() || vertices.iter().all(|vertex| shell_of(*vertex) == shell_of(vertices[0])) {
                continue;
            }
            for lane in bits(live.lanes) {
                let [a, b, c] = block.triangle(cluster, lane).vertices.map(shell_of);
                pairs.extend([[a, b], [a, c]].into_iter().filter(|[first, second]| first != second));
            }
        }
    }

    #[inline]
    pub fn name_of(&self, shell: ShellId) -> ShellId {
        self.names.binary_search_by_key(&shell, |entry| entry.0).map_or(shell, |place| self.names[place].1)
    }
}
