//! The test kit's shapes as this crate's meshes. The kit's own are of the copy of the crate that it links.

use meshblade_testkit::Soup;

use crate::mesh::Mesh;

/// With normals and UVs.
pub fn mesh_of(soup: &Soup) -> Mesh {
    let (normals, uvs) = soup.attributes();
    Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).build().unwrap()
}
