//! Skins, morph targets and replaced positions. A pose skins only the clusters that a query reaches.

mod bake;
mod deform;
mod influences;
mod joint_bounds;
mod posed;

use std::sync::Arc;

pub(crate) use influences::Influences;
pub(crate) use joint_bounds::JointBounds;
pub(crate) use posed::{Posed, SKINNED_CLUSTER_BYTES};

use super::{Layout, Mesh, MeshData, triple};
use crate::collections::{Id, sort_rarely};
use crate::error::{Result, require};
use crate::math::Transform;
use crate::math::vector::{area_vector, length, to_f64};
use crate::memory::{ask_for, bytes};

type Rows = [[f64; 4]; 3];

/// Joint matrices and morph weights, or replaced positions. A clone shares its numbers.
///
/// ```
/// use meshblade::{Mesh, Pose, Ray};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = Mesh::builder(&positions, &[0u16, 1, 2]).morph(0, &[[0.0, 0.0, 2.0]; 3]).build()?;
/// let half_way = mesh.posed(&Pose::new().with_morphs(&[0.5])?)?;
/// assert_eq!(half_way.pick(Ray::new([0.2, 0.2, 3.0], [0, 0, -1])?).unwrap().t(), 2.0);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub(crate) joints: Arc<[Rows]>,
    pub(crate) morphs: Arc<[f32]>,
    pub(crate) positions: Option<Arc<[[f32; 3]]>>,
}

impl Pose {
    /// The rest pose.
    pub fn new() -> Self {
        Self::default()
    }

    /// With a matrix for each joint, as four columns, that takes the mesh's rest space to its posed space: the
    /// joint's transform times its inverse bind matrix. A matrix may flatten space.
    pub fn with_joints<T: Into<f64> + Copy>(self, matrices: &[[[T; 4]; 4]]) -> Result<Self> {
        let joints: Arc<[Rows]> =
            matrices.iter().map(|m| [0, 1, 2].map(|r| m.map(|column| column[r].into()))).collect();
        let usable = joints.as_flattened().as_flattened().iter().all(|x| x.abs() < 1e15);
        require(usable, "pose", "a number in a joint matrix is not finite, or over 1e15")?;
        Ok(Self { joints, positions: None, ..self })
    }

    /// With a weight for each morph target. Targets beyond the list have none.
    pub fn with_morphs(self, weights: &[f32]) -> Result<Self> {
        require(weights.iter().all(|x| x.abs() < 1e15), "pose", "a morph weight is not finite, or over 1e15")?;
        Ok(Self { morphs: weights.into(), positions: None, ..self })
    }

    /// A new position for each vertex that an uncut mesh was built from, as for cloth or sculpting.
    /// Pieces that are cut in such a pose are rigid, and keep its shape.
    pub fn from_positions(positions: &[[f32; 3]]) -> Result<Self> {
        let usable = positions.as_flattened().iter().all(|x| x.abs() <= 1e15);
        require(usable, "pose", "a position is not finite, or over 1e15")?;
        Ok(Self { positions: Some(positions.into()), ..Self::default() })
    }

    /// A model has a joint after its skeleton's, which never moves, for the parts that are on none.
    fn with_every_joint_of(&self, layout: &Layout) -> Result<Self> {
        let fixed_joint = layout.model.as_ref().map(|model| model.joint_parents.len());
        let enough = self.joints.is_empty() || self.joints.len() >= fixed_joint.unwrap_or(layout.joint_count);
        require(enough, "pose", "it has fewer joints than the mesh's skin uses")?;
        Ok(match fixed_joint.filter(|fixed| !self.joints.is_empty() && *fixed < layout.joint_count) {
            Some(fixed) => {
                let joints = self.joints[..fixed].iter().chain([Transform::IDENTITY.rows()]).copied().collect();
                Self { joints, ..self.clone() }
            }
            None => self.clone(),
        })
    }

    pub(crate) fn replaces_positions(&self) -> bool {
        self.positions.is_some()
    }
}

impl Mesh {
    /// The same mesh in a pose, which replaces any that it had. Picks, cuts, mass and hulls follow the pose, and
    /// pieces come out in it. This costs one box for each joint: vertices are skinned when a query reaches them.
    pub fn posed(&self, pose: &Pose) -> Result<Mesh> {
        if pose.positions.is_none() && self.data.layout.point_width == 3 {
            return Ok(self.at_rest());
        }
        self.in_whole_pose(pose.with_every_joint_of(&self.data.layout)?)
    }

    /// In a pose that has all of the layout's joints, or none.
    pub(crate) fn in_whole_pose(&self, pose: Pose) -> Result<Mesh> {
        let data = &self.data;
        if let Some(positions) = &pose.positions {
            require(
                data.is_one_full_block && data.times_cut == 0,
                "pose",
                "only an uncut mesh can have its positions replaced",
            )?;
            let matching = positions.len() == data.vertex_end().index();
            require(matching, "pose", "it needs one position for each vertex that the mesh was built from")?;
        }
        let posed = Posed::new(pose, data);
        require(posed.bounds.magnitude() < 1e18, "pose", "it moves the mesh beyond 1e18")?;
        Ok(Mesh { data: data.clone(), posed: Some(Arc::new(posed)) })
    }

    /// A piece in its parent's pose.
    pub(crate) fn with_pose_of(data: Arc<MeshData>, parent: &Mesh) -> Mesh {
        let posed = parent.pose().map(|pose| Arc::new(Posed::new(pose.clone(), &data)));
        Mesh { data, posed }
    }

    /// Checks that there is the memory to skin all of a posed mesh, as finding its mass does.
    #[doc(hidden)]
    pub fn ask_to_skin(&self) -> Result<()> {
        let all = || self.data.pose_bytes() + bytes(self.data.clusters.len(), SKINNED_CLUSTER_BYTES);
        if self.posed.is_some() { ask_for(all()) } else { Ok(()) }
    }

    /// The same mesh with no pose.
    pub fn at_rest(&self) -> Mesh {
        Mesh { data: self.data.clone(), posed: None }
    }

    /// Its pose, if it has one.
    pub fn pose(&self) -> Option<&Pose> {
        self.posed.as_ref().map(|posed| &posed.pose)
    }

    /// The joints that carry the mesh, each with its share of the surface at rest, largest first. Empty with no skin.
    pub fn joint_shares(&self) -> Vec<(usize, f64)> {
        let (data, layout) = (&self.data, &self.data.layout);
        let mut areas = vec![0.0; layout.joint_count];
        if layout.influences == 0 {
            return Vec::new();
        }
        for triangle in data.triangles() {
            let records = triangle.vertices.map(|vertex| data.record(vertex));
            let area = length(area_vector(records.map(|record| to_f64(triple(record, 0))))).max(1e-300);
            let influences = records.into_iter().flat_map(|record| layout.influences(record));
            influences.for_each(|(joint, weight)| areas[joint] += area * f64::from(weight));
        }
        let total: f64 = areas.iter().sum();
        let mut shares: Vec<_> =
            areas.iter().map(|area| area / total).enumerate().filter(|share| share.1 > 0.0).collect();
        sort_rarely(&mut shares, |a, b| b.1.total_cmp(&a.1));
        shares
    }
}
