//! From a mesh to a few convex hulls that cover it.
//!
//! 1. `split` cuts the chunk whose hull wastes the most, until there are more chunks than were asked for. `concavity`
//!    chooses each plane. The cuts are capped, so the chunks of a solid fill it.
//! 2. `merge` joins the two whose shared hull adds the least, until there are few enough. This undoes the cuts that
//!    later ones made needless, which spares the tree search of CoACD (Wei and others, 2022).
//! 3. `cover` puts a hull of few points around each group of chunks.
//!
//! The first two steps work on a rough `Polytope` for each chunk. Only the last one decides what is covered, and it
//! sees every vertex.

mod concavity;
mod cover;
mod merge;
mod polytope;
mod split;

use super::Hull;
use super::quickhull::Quickhull;
use crate::error::{Result, require};
use crate::mesh::Mesh;

/// Hulls that waste less than this share of their volume are not worth dividing.
const CLOSE_FIT: f64 = 0.01;

impl Mesh {
    /// At most `limit` convex hulls (1 to 256) of at most 64 points each, which together cover the mesh as posed, and
    /// its inside if it is closed. They may overlap. A convex mesh gets one, and what is flat is thickened as by
    /// [`hull`](Self::hull).
    ///
    /// ```
    /// # let u_shape = meshblade_testkit::shapes::fork().mesh();
    /// assert_eq!(u_shape.colliders(16)?.len(), 3);
    /// # Ok::<(), meshblade::Error>(())
    /// ```
    pub fn colliders(&self, limit: usize) -> Result<Vec<Hull>> {
        require((1..=256).contains(&limit), "colliders", "their limit is not from 1 to 256 hulls")?;
        let mut builder = Quickhull::default();
        let chunks = split::into_chunks(self, if limit == 1 { 1 } else { 2 * limit }, &mut builder)?;
        let groups = merge::into_groups(chunks, limit, &mut builder);
        Ok(groups.into_iter().map(|group| cover::around(group.points, group.thickness, &mut builder)).collect())
    }
}
