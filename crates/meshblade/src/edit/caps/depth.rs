//! Gives a cap's points their depth below the uncut surface, and adds inner points until that is right all over.
//!
//! In: a cap, and the uncut mesh. Out: the same cap with more points and triangles, and a depth from 0 to 1 for each.
//!
//! Depth is the distance to the nearest triangle at rest, as one joint scales it into the world, so it does not change
//! as joints turn, and fits across later cuts. A grid of distances would spare pieces the uncut mesh, but one that is
//! fine enough for a thin rind is larger than most meshes.

use super::{CapPatch, CapTriangle, PatchShape};
use crate::edit::NewVertices;
use crate::ids::CutPointId;
use crate::math::Transform;
use crate::math::vector::{Vec2, Vec3, dot, mix, orient2d, scale, sub, to_f32, to_f64, unit};
use crate::mesh::{Mesh, MeshData, MeshView};
use crate::polygon::{Field, Refiner};
use crate::query::{NearestSearch, Place};

/// Any cap may get this many new points.
const POINTS_FOR_A_CAP: usize = 150;
/// And this many for each square of the depth's unit.
const POINTS_FOR_AREA: f64 = 70.0;
/// But all of one cut's caps get only so many for their area.
const MOST_POINTS_FOR_AREA: usize = 50_000;

#[derive(Default)]
struct MappedCap {
    points: Vec<CutPointId>,
    normals: Vec<Vec3>,
    triangles: Vec<CapTriangle>,
    depths: Vec<f32>,
}

#[derive(Default)]
pub(super) struct DepthMapper {
    result: MappedCap,
    rest_positions: Vec<Vec3>,
    refiner: Refiner,
    /// What this cut's caps have had of [`MOST_POINTS_FOR_AREA`].
    points_spent: usize,
}

/// The depth over one cap.
struct DepthField<'a> {
    mesh: &'a Mesh,
    uncut: &'a MeshData,
    /// From rest space to the world.
    metric: Transform,
    unit: f64,
    vertices: &'a mut NewVertices,
    points: &'a mut Vec<CutPointId>,
    /// Empty for a flat cap.
    normals: &'a mut Vec<Vec3>,
    rest_positions: &'a mut Vec<Vec3>,
}

impl DepthField<'_> {
    fn depth_of(&self, rest_position: Vec3, at_most: f64) -> f64 {
        let (mesh, limit) = (MeshView::at_rest(self.uncut), at_most * self.unit);
        let is_surface = |(cluster, lane): Place| !self.uncut.triangle(cluster, lane as usize).face.is_cap();
        let nearest = NearestSearch { mesh, from: rest_position, metric: Some(&self.metric) }.find(limit, &is_surface);
        nearest.map_or(limit, |nearest| nearest.distance) / self.unit
    }

    fn rest_position(&self, corners: [u32; 3], shares: [f64; 3]) -> Vec3 {
        mix(corners.map(|place| self.rest_positions[place as usize]), shares)
    }
}

impl Field for DepthField<'_> {
    fn depth_at(&mut self, corners: [u32; 3], shares: [f64; 3], at_most: f64) -> f64 {
        self.depth_of(self.rest_position(corners, shares), at_most)
    }

    fn add_point(&mut self, corners: [u32; 3], shares: [f64; 3]) {
        let among = corners.map(|place| self.points[place as usize]);
        let position = to_f32(mix(among.map(|point| to_f64(self.vertices.points[point].position)), shares));
        self.points.push(self.vertices.add_point_among(self.mesh, among, [shares[1], shares[2]], position, among[0]));
        self.rest_positions.push(self.rest_position(corners, shares));
        if !self.normals.is_empty() {
            let normals = corners.map(|place| self.normals[place as usize]);
            self.normals.push(unit(mix(normals, shares)).unwrap_or(normals[0]));
        }
    }
}

/// Axes at right angles in the world, in which a cap's triangles run anticlockwise.
fn world_axes(patch: &CapPatch, to_world: &Transform) -> [Vec3; 2] {
    let [u, v] = patch.face.axes.map(|axis| unit(to_world.vector(axis)).unwrap_or(axis));
    [u, scale(unit(sub(v, scale(u, dot(u, v)))).unwrap_or(v), if patch.is_inside_out { -1.0 } else { 1.0 })]
}

impl DepthMapper {
    pub fn begin_cut(&mut self) {
        self.points_spent = 0;
    }

    /// `unit` is the depth in the world that counts as 1.
    pub fn map_depth(
        &mut self,
        mesh: &Mesh,
        vertices: &mut NewVertices,
        patch: &CapPatch,
        PatchShape { points, normals, triangles, .. }: PatchShape<'_>,
        (uncut, to_world, unit): (&MeshData, &Transform, f64),
    ) -> PatchShape<'_> {
        let Self { result, rest_positions, refiner, points_spent } = self;
        let (axes, origin) = (world_axes(patch, to_world), to_f64(vertices.points[points[0]].position));
        let flatten = |point: &CutPointId| -> Vec2 {
            axes.map(|axis| dot(axis, to_world.vector(sub(to_f64(vertices.points[*point].position), origin))) / unit)
        };
        refiner.points.clear();
        refiner.points.extend(points.iter().map(flatten));
        refiner.triangles.clear();
        refiner
            .triangles
            .extend(triangles.iter().filter(|triangle| !triangle.is_hidden).map(|triangle| triangle.corners));
        result.points.clear();
        result.points.extend(points);
        result.normals.clear();
        result.normals.extend(normals);
        rest_positions.clear();
        rest_positions.extend(points.iter().map(|point| {
            let vertex = vertices.any_vertex_at(mesh, *point);
            to_f64(vertices.rest_position(mesh, vertex))
        }));

        let first = vertices.any_vertex_at(mesh, points[0]);
        let skinning =
            mesh.pose().and_then(|pose| pose.strongest_matrix(&mesh.data.layout, vertices.record(mesh, first)));
        let metric = skinning.and_then(|matrix| matrix.then(to_world).ok()).unwrap_or(*to_world);
        let mut field = DepthField {
            mesh,
            uncut,
            metric,
            unit,
            vertices,
            points: &mut result.points,
            normals: &mut result.normals,
            rest_positions,
        };
        refiner.depths.clear();
        refiner.depths.extend(field.rest_positions.iter().map(|position| field.depth_of(*position, 1e9)));
        let for_area = points_for_area(refiner).min(MOST_POINTS_FOR_AREA - *points_spent);
        refiner.refine(&mut field, POINTS_FOR_A_CAP + for_area);
        *points_spent += (result.points.len() - points.len()).saturating_sub(POINTS_FOR_A_CAP).min(for_area);

        result.depths.clear();
        result.depths.extend(refiner.depths.iter().map(|depth| depth.min(1.0) as f32));
        // Depth is not linear over the cap, so a later cut must not take it for one flat polygon.
        result.triangles.clear();
        result.triangles.extend(refiner.triangles.iter().map(|&corners| CapTriangle {
            corners,
            is_hidden: false,
            is_bent: true,
        }));
        result.triangles.extend(triangles.iter().filter(|triangle| triangle.is_hidden));
        PatchShape {
            points: &result.points,
            normals: &result.normals,
            depths: &result.depths,
            triangles: &result.triangles,
        }
    }
}

fn points_for_area(Refiner { points, triangles, .. }: &Refiner) -> usize {
    let area: f64 = triangles
        .iter()
        .map(|corners| corners.map(|place| points[place as usize]))
        .map(|[a, b, c]| orient2d(a, b, c) / 2.0)
        .sum();
    (POINTS_FOR_AREA * area) as usize
}
