//! Cuts a mesh into chunks that are nearly convex. Together they hold all its triangles, and all its inside.

use super::CLOSE_FIT;
use super::concavity::{Concavity, plane_of_deepest_face};
use super::polytope::Polytope;
use crate::error::Result;
use crate::math::Plane;
use crate::math::vector::Vec3;
use crate::mesh::{Indices, Mesh};
use crate::physics::moments;
use crate::physics::quickhull::Quickhull;
use crate::tools::{CutOptions, Cutter, Pieces};

/// The points of a chunk's rough hull. More would cost time, and seldom change a choice.
const ROUGH_LIMIT: usize = 24;

/// Some of the mesh, for one hull to cover.
pub struct Chunk {
    pub points: Vec<Vec3>,
    /// What its hull is thickened by, if it is flat.
    pub thickness: f64,
    pub rough_hull: Polytope,
}

/// A chunk that may yet be cut.
struct Candidate {
    chunk: Chunk,
    mesh: Mesh,
    concavity: Concavity,
    /// About how much of its hull is empty. It is 0 once no plane has been found to cut it.
    waste: f64,
}

impl Candidate {
    fn new(mesh: Mesh, builder: &mut Quickhull) -> Self {
        let (mut points, thickness) = (mesh.corner_points(), mesh.least_thickness());
        let rough_hull = Polytope::rough(&mut points, thickness, ROUGH_LIMIT, builder);
        let empty_volume = rough_hull.volume + builder.missing_volume() - mesh.mass().volume().abs();
        // Shells that overlap count twice in a volume, and an open mesh's is a guess, so the chords have a say too.
        let concavity = Concavity::of(&mesh);
        let waste = empty_volume.max(concavity.hollow_volume());
        Self { chunk: Chunk { points, thickness, rough_hull }, mesh, concavity, waste }
    }

    /// `None` if it is convex.
    fn best_plane(&self) -> Option<Plane> {
        let across_chords = self.concavity.plane_across_chords();
        across_chords.or_else(|| plane_of_deepest_face(&self.mesh, &self.chunk.rough_hull))
    }
}

/// Cuts until there are `wanted` chunks. The islands of the last cut may make up to half as many again.
pub fn into_chunks(mesh: &Mesh, wanted: usize, builder: &mut Quickhull) -> Result<Vec<Chunk>> {
    let mut candidates = vec![Candidate::new(facing_outward(mesh), builder)];
    let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
    while candidates.len() < wanted
        && let Some(at) = most_wasteful(&candidates)
    {
        let candidate = &mut candidates[at];
        pieces.clear();
        if let Some(plane) = candidate.best_plane() {
            // A shower of islands would spend chunks that are better spent on the largest hollows.
            for islands in [true, false] {
                let options = CutOptions { islands, ..CutOptions::default() };
                cutter.cut(&candidate.mesh, &plane.into(), &options, &mut pieces)?;
                if pieces.len() <= wanted / 2 {
                    break;
                }
            }
        }
        if pieces.len() < 2 {
            candidate.waste = 0.0;
            continue;
        }
        candidates.swap_remove(at);
        candidates.extend(pieces.drain().map(|piece| Candidate::new(piece.mesh, builder)));
    }
    Ok(candidates.into_iter().map(|candidate| candidate.chunk).collect())
}

/// A closed mesh that is inside out would seem concave all over, so it is built again the right way round.
fn facing_outward(mesh: &Mesh) -> Mesh {
    if !mesh.is_closed() || moments::of_solid(mesh).0.volume >= 0.0 {
        return mesh.clone();
    }
    let mut corners = Vec::new();
    mesh.for_each_triangle(|[a, b, c]| corners.extend([a, c, b]));
    Mesh::builder(&corners, Indices::None).build().unwrap_or_else(|_| mesh.clone())
}

/// `None` once the hulls fit closely.
fn most_wasteful(candidates: &[Candidate]) -> Option<usize> {
    let waste: f64 = candidates.iter().map(|candidate| candidate.waste).sum();
    let volume: f64 = candidates.iter().map(|candidate| candidate.chunk.rough_hull.volume).sum();
    let worst = (0..candidates.len()).max_by(|a, b| candidates[*a].waste.total_cmp(&candidates[*b].waste));
    worst.filter(|_| waste > CLOSE_FIT * volume)
}
