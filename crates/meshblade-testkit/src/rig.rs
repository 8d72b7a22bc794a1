//! Skinned meshes.

use meshblade::{Mesh, Pose, Transform};

use crate::Soup;

/// Skins a mesh to a chain of joints along x, from `span[0]` to `span[1]`, and gives it one morph target.
pub fn chain(soup: &Soup, joint_count: u16, span: [f32; 2]) -> Mesh {
    let (normals, uvs) = soup.attributes();
    let influences = |[x, _, _]: &[f32; 3]| {
        let along = ((x - span[0]) / (span[1] - span[0])).clamp(0.0, 1.0) * f32::from(joint_count - 1);
        let first = (along as u16).min(joint_count - 2);
        ([first, first + 1, 0, 0], [1.0 - (along - f32::from(first)), along - f32::from(first), 0.0, 0.0])
    };
    let (joints, weights): (Vec<_>, Vec<_>) = soup.positions.iter().map(influences).unzip();
    let bulge: Vec<_> =
        soup.positions.iter().map(|[x, y, _]| [0.0, 0.0, 0.1 * if x * y > 0.0 { x * y } else { 0.0 }]).collect();
    Mesh::builder(&soup.positions, &soup.triangles)
        .normals(&normals)
        .uvs(0, &uvs)
        .skin(&joints, &weights)
        .morph(0, &bulge)
        .build()
        .unwrap()
}

/// Matrices that turn each joint about the z axis through `pivot` by its angle.
pub fn turns(angles: impl Iterator<Item = f64>, pivot: [f64; 3]) -> Vec<[[f64; 4]; 4]> {
    let turn = |angle: f64| {
        Transform::from_parts(pivot, [0.0, 0.0, libm::sin(angle / 2.0), libm::cos(angle / 2.0)], [1.0; 3]).unwrap()
    };
    angles.map(|angle| turn(angle).about(pivot.map(|x| -x)).to_columns()).collect()
}

/// Bends a chain evenly, by `angle` in all.
pub fn bend(joint_count: u16, angle: f64, morph: f32) -> Pose {
    let angles = (0..joint_count).map(|joint| angle * f64::from(joint) / f64::from(joint_count - 1));
    Pose::new().with_joints(&turns(angles, [0.0; 3])).unwrap().with_morphs(&[morph]).unwrap()
}
