//! Finds the bodies that get caps.
//!
//! In: the closed rims. Out: each body's rim edges, and how often it winds round one vertex of each of the tool's shells.
//!
//! A body is one of the mesh's shells, with its voids and whatever bridges tie to it. Bodies may overlap, and each is
//! capped by itself, so that volumes add up. One that holds the whole tool has no rim, and gets a void.

use super::near::Near;
use super::placed::PlacedTool;
use super::probe::{Prober, Rays};
use super::rims::{RimEdge, Rims};
use super::tool::ToolVertexId;
use crate::collections::{Id, UnionFind, id_type, sort_short};
use crate::edit::CutPoints;
use crate::ids::{ClusterId, ShellId};
use crate::math::triangle::centroid;
use crate::math::vector::{distance_squared, to_f64};
use crate::mesh::Mesh;

/// On its own surface a solid has a winding number of a half, a sheet of 0, and a void of minus a half.
const VOID: f64 = -0.35;

id_type! {
    /// The place of a body's first shell among those that the tool meets.
    BodyId,
}

#[derive(Clone, Copy)]
pub(super) struct MetShell {
    pub shell: ShellId,
    /// The cluster and lane of one of its triangles near the tool.
    pub triangle: (ClusterId, u8),
    pub body: BodyId,
}

/// A shell winds round the sampled vertex of one of the tool's spanning trees.
#[derive(Clone, Copy)]
struct Enclosure {
    shell: ShellId,
    tree: usize,
    winding: i32,
}

#[derive(Default)]
pub(super) struct Bodies {
    /// In the order of their ids.
    pub shells: Vec<MetShell>,
    /// For each of the tool's spanning trees.
    pub sampled_vertices: Vec<ToolVertexId>,
    /// Of all closed rims, in order within each body.
    edges: Vec<(BodyId, u32)>,
    enclosures: Vec<Enclosure>,
    sets: UnionFind<BodyId>,
}

impl Bodies {
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.shells.iter().enumerate().filter(|(place, met)| met.body.index() == *place).map(|(_, met)| met.body)
    }

    pub fn body_of(&self, shell: ShellId) -> Option<BodyId> {
        self.place_of(shell).map(|place| self.shells[place.index()].body)
    }

    pub fn edges_of<'a>(&'a self, body: BodyId, rims: &'a Rims) -> impl ExactSizeIterator<Item = &'a RimEdge> + Clone {
        let later = &self.edges[self.edges.partition_point(|edge| edge.0 < body)..];
        later[..later.partition_point(|edge| edge.0 == body)].iter().map(|(_, place)| &rims.edges[place.index()])
    }

    /// At the sampled vertex of one of the tool's spanning trees.
    pub fn winding(&self, body: BodyId, tree: usize) -> i32 {
        let counts = |enclosure: &&Enclosure| enclosure.tree == tree && self.body_of(enclosure.shell) == Some(body);
        self.enclosures.iter().filter(counts).map(|enclosure| enclosure.winding).sum()
    }

    fn place_of(&self, shell: ShellId) -> Option<BodyId> {
        self.shells.binary_search_by_key(&shell, |met| met.shell).ok().map(BodyId::new)
    }

    /// `is_closed` says that single rays can be trusted.
    pub fn find(
        &mut self,
        (mesh, near, is_closed): (&Mesh, &Near, bool),
        tool: &PlacedTool<'_>,
        (rims, points): (&Rims, &CutPoints),
        prober: &mut Prober,
    ) {
        self.shells.clear();
        for edges in rims.closed.iter().flat_map(|rim| rims.edges_of(rim).chunk_by(|a, b| a.shell == b.shell)) {
            let triangle = points[rims.points[edges[0].ends[0]].point].triangle;
            self.shells.push(MetShell { shell: edges[0].shell, triangle, body: BodyId(0) });
        }
        self.find_enclosures(mesh, near, tool, if is_closed { Rays::One } else { Rays::All }, prober);
        sort_short(&mut self.shells, |a, b| (a.shell, a.triangle).cmp(&(b.shell, b.triangle)));
        self.shells.dedup_by_key(|met| met.shell);
        self.sets.reset(self.shells.len());
        self.join_bridged_shells(rims);
        if self.shells.len() > 1 {
            self.join_voids_to_hosts(mesh, near, if is_closed { Rays::OnePair } else { Rays::All }, prober);
        }
        for place in 0..self.shells.len() {
            self.shells[place].body = self.sets.find(BodyId::new(place));
        }
        self.sort_edges_by_body(rims);
    }

    /// The vertex that is farthest out is likeliest to need no ray, and to be clear of an open mesh's doubtful parts.
    fn find_enclosures(&mut self, mesh: &Mesh, near: &Near, tool: &PlacedTool<'_>, rays: Rays, prober: &mut Prober) {
        let bounds = mesh.bounds().grown(super::shrink::FARTHEST * mesh.tolerance());
        self.sampled_vertices.clear();
        self.enclosures.clear();
        for (tree, spanned) in tool.polyhedron.spanning_trees.iter().enumerate() {
            let distance = |vertex: &ToolVertexId| distance_squared(tool.vertices[*vertex], bounds.center()).to_bits();
            let vertex = spanned.steps.iter().map(|step| step.0).max_by_key(distance).unwrap_or(spanned.root);
            self.sampled_vertices.push(vertex);
            let position = tool.vertices[vertex];
            if !(0..3).all(|axis| (bounds.min[axis]..=bounds.max[axis]).contains(&position[axis])) {
                continue;
            }
            for found in prober.probe(mesh, near, position, rays, None) {
                // A half goes toward zero.
                let winding = ((found.winding.abs() - 0.5).ceil() * found.winding.signum()) as i32;
                if winding != 0 {
                    self.enclosures.push(Enclosure { shell: found.shell, tree, winding });
                    self.shells.push(MetShell { shell: found.shell, triangle: found.triangle, body: BodyId(0) });
                }
            }
        }
    }

    fn join_bridged_shells(&mut self, rims: &Rims) {
        for pair in rims.closed.iter().filter(|rim| rim.is_bridged).flat_map(|rim| rims.edges_of(rim).windows(2)) {
            if let [Some(a), Some(b)] = [pair[0].shell, pair[1].shell].map(|shell| self.place_of(shell)) {
                self.sets.join(a, b);
            }
        }
    }

    /// A void's host is the shell round it whose surface is nearest.
    fn join_voids_to_hosts(&mut self, mesh: &Mesh, near: &Near, rays: Rays, prober: &mut Prober) {
        let middle = |(cluster, lane): (ClusterId, u8)| centroid(mesh.corners(cluster, lane.into()).map(to_f64));
        for place in 0..self.shells.len() {
            let MetShell { shell, triangle, .. } = self.shells[place];
            let origin = centroid(near.shrunk_corners_of(mesh, triangle.0, triangle.1.into()));
            let found = prober.probe(mesh, near, origin, rays, Some(triangle));
            if found.iter().any(|other| other.shell == shell && other.winding < VOID) {
                let hosts = found.iter().filter(|other| other.winding > 0.5);
                let met = hosts.filter_map(|host| Some((host.triangle, self.place_of(host.shell)?)));
                if let Some((_, host)) = met.min_by_key(|(at, _)| distance_squared(middle(*at), origin).to_bits()) {
                    self.sets.join(host, BodyId::new(place));
                }
            }
        }
    }

    fn sort_edges_by_body(&mut self, rims: &Rims) {
        self.edges.clear();
        for rim in &rims.closed {
            let body = self.body_of(rims.edges_of(rim)[0].shell).unwrap_or_default();
            self.edges.extend(rim.edges.clone().map(|place| (body, place as u32)));
        }
        self.edges.sort_unstable();
    }
}
