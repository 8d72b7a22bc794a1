//! Meshes: how they are built from arrays, stored, posed, inspected and exported.

mod block;
mod build;
mod builder;
mod data;
mod dipoles;
mod export;
mod face;
mod inspect;
mod layout;
mod links;
mod neighbours;
mod pack;
mod parts;
mod pool;
mod pose;
mod seams;
mod view;

use std::fmt;
use std::sync::Arc;

pub(crate) use block::{Block, Cluster, moments_of_lanes};
pub(crate) use build::{MeshArrays, ask_to_build, store_influences, weld};
pub use builder::{Indices, MeshBuilder};
pub(crate) use builder::{LARGEST_COORDINATE, MOST_ELEMENTS, MOST_SUBMESHES};
pub(crate) use data::{ClusterMask, LiveCluster, MOST_BLOCKS, MeshData};
pub(crate) use dipoles::{DipoleTree, Dipoles};
pub use export::{Arrays, Export, Exporter};
pub(crate) use face::{Face, Topology, Triangle};
pub use inspect::Inspection;
pub(crate) use inspect::add_edge_hashes;
pub use layout::Faces;
pub(crate) use layout::{Layout, triple};
pub(crate) use links::{Link, LinkCache, LinkKind, Links};
pub(crate) use neighbours::{BunchId, Neighbours};
pub(crate) use parts::{ModelLayout, PartLayout};
pub(crate) use pool::Pool;
pub use pose::Pose;
pub(crate) use pose::{Influences, SKINNED_CLUSTER_BYTES};
pub(crate) use seams::mend_borders;
pub(crate) use view::MeshView;

use self::pose::Posed;
use crate::attribute::Attribute;
use crate::bvh::{Boxes, Leaf, Node, WIDTH};
use crate::collections::bits;
use crate::error::{Error, Result, require};
use crate::ids::ClusterId;
use crate::math::Bounds;

/// Triangles that are ready to be picked and cut. It is immutable, and a clone shares everything.
///
/// A piece is a `Mesh` too, in its parent's space. Keep that `Mesh` and cut it again: one that is rebuilt from
/// exported arrays costs a new tree, and has its slits welded shut.
///
/// ```
/// use meshblade::{Mesh, Ray};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = Mesh::builder(&positions, &[0u16, 1, 2]).uvs(0, &[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]).build()?;
/// let hit = mesh.pick(Ray::new([0.25, 0.5, 3.0], [0, 0, -1])?).unwrap();
/// assert_eq!((hit.t(), hit.uv(0)), (3.0, Some([0.5, 1.0])));
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    pub(crate) data: Arc<MeshData>,
    pub(crate) posed: Option<Arc<Posed>>,
}

impl Mesh {
    /// Starts a mesh. `indices` is a slice of `u16` or `u32`, three for each triangle, or [`Indices::None`].
    pub fn builder<'a>(positions: &'a [[f32; 3]], indices: impl Into<Indices<'a>>) -> MeshBuilder<'a> {
        MeshBuilder::new(positions, indices.into())
    }

    /// Its triangles, caps included.
    pub fn triangle_count(&self) -> usize {
        self.data.drawn_count
    }

    /// Its submeshes, some of which may be empty in a piece.
    pub fn submesh_count(&self) -> usize {
        self.data.submesh_count
    }

    /// The submesh that caps go to by default: the one after the source mesh's last, however often it is cut.
    pub fn cap_submesh(&self) -> usize {
        self.data.layout.source_submeshes
    }

    /// The same mesh, in which these submeshes have insides of their own. The caps of a shell that is drawn in
    /// `submeshes[i]` then go to submesh `cap_submesh() + 1 + i`, whatever a cut's options name, and so in every piece.
    pub fn with_insides(&self, submeshes: &[usize]) -> Result<Mesh> {
        let layout = &self.data.layout;
        require(self.times_cut() == 0, "insides", "they must be chosen before the mesh is cut")?;
        require(submeshes.iter().all(|at| *at < layout.source_submeshes), "insides", "a submesh does not exist")?;
        if layout.source_submeshes + submeshes.len() >= MOST_SUBMESHES {
            return Err(Error::TooMany { what: "submeshes and insides", limit: MOST_SUBMESHES - 1 });
        }
        let mut inside_of = vec![None; layout.source_submeshes];
        for (place, submesh) in submeshes.iter().enumerate() {
            let earlier = inside_of[*submesh].replace((layout.source_submeshes + 1 + place) as u16);
            require(earlier.is_none(), "insides", "a submesh is named twice")?;
        }
        let layout = Layout { inside_of, inside_count: submeshes.len(), ..Layout::clone(layout) };
        Ok(Self::with_pose_of(Arc::new(self.data.with_layout(layout)), self))
    }

    /// Its attributes, each with its count of numbers.
    pub fn attributes(&self) -> impl Iterator<Item = (Attribute, usize)> {
        self.data.layout.channels.iter().map(|channel| (channel.attribute, channel.width))
    }

    /// The box around it. For a skinned or morphed pose the box may be larger than the mesh.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.posed.as_ref().map_or(self.data.bounds, |posed| posed.bounds)
    }

    /// How many cuts lie between the source mesh and this one.
    pub fn times_cut(&self) -> u32 {
        self.data.times_cut
    }

    /// Points this near a plane count as on it: a millionth of the source mesh's largest coordinate.
    pub fn tolerance(&self) -> f64 {
        self.posed.as_ref().map_or(self.data.tolerance, |posed| posed.tolerance)
    }

    /// Detail below this size is rounding.
    pub(crate) fn noise(&self) -> f64 {
        2.0 * self.tolerance()
    }

    /// The bytes in its tree's nodes and leaves, and those together with its vertices, ids and corners. Pieces share
    /// most of both. Spare capacity, and what a pose has worked out, are not counted.
    pub fn memory(&self) -> (usize, usize) {
        let (mut tree, mut rest) = (size_of_val(&self.data.nodes[..]), size_of_val(self.data.clusters.as_slice()));
        for block in &self.data.blocks {
            tree += size_of_val(&block.clusters[..]) + size_of_val(&block.leaves[..]);
            rest += block.bytes_beside_tree();
        }
        (tree, tree + rest)
    }

    /// Whether the two are clones of one mesh, in any poses, so that they can share one export.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }

    /// The tree over its clusters, as posed.
    #[inline(always)]
    pub(crate) fn nodes(&self) -> &[Node] {
        MeshView::from(self).nodes()
    }

    /// A cluster's leaves and their boxes, as posed.
    #[inline(always)]
    pub(crate) fn geometry(&self, id: ClusterId) -> (&Boxes, &[Leaf]) {
        MeshView::from(self).geometry(id)
    }

    /// A triangle's corners, as posed.
    #[inline(always)]
    pub(crate) fn corners(&self, id: ClusterId, lane: usize) -> [[f32; 3]; 3] {
        self.geometry(id).1[lane / WIDTH].get(lane % WIDTH)
    }

    /// Visits the corners of every triangle, as posed.
    pub(crate) fn for_each_triangle(&self, mut visit: impl FnMut([[f32; 3]; 3])) {
        for (id, live) in self.data.clusters.with_ids() {
            let leaves = self.geometry(id).1;
            bits(live.lanes).for_each(|lane| visit(leaves[lane / WIDTH].get(lane % WIDTH)));
        }
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mesh = f.debug_struct("Mesh");
        mesh.field("triangles", &self.triangle_count()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
