//! Hits are left in one buffer, which JavaScript reads with no copy.

use meshblade::{Faces, Hit, Query, Ray};
use wasm_bindgen::prelude::*;

use crate::mesh::RawMesh;
use crate::scratch::Scratch;

const ALL: u32 = 4;
/// No shading is worked out.
const BARE: u32 = 8;
/// The triangle is numbered as in the mesh's export.
const EXPORTED: u32 = 16;

thread_local! {
    /// The count of hits; then for each t, triangle, u, v, the face's normal, and unless it is bare its submesh,
    /// normal and UV.
    static HITS: Scratch<Vec<f64>> = Scratch::default();
}

fn describe(hit: &Hit<'_>, flags: u32, out: &mut Vec<f64>) {
    let is_renumbered = flags & EXPORTED != 0;
    let triangle = if is_renumbered { Some(hit.exported_triangle()) } else { hit.triangle() };
    let ([u, v], [x, y, z]) = (hit.barycentric(), hit.face_normal());
    out.extend([hit.t(), triangle.map_or(-1.0, |number| number as f64), u, v, x, y, z]);
    if flags & BARE == 0 {
        out.extend(
            [hit.submesh() as f64].into_iter().chain(hit.normal()).chain(hit.uv(0).unwrap_or_default().map(f64::from)),
        );
    }
    out[0] += 1.0;
}

#[wasm_bindgen]
impl RawMesh {
    /// The low bits of `flags` choose both, front or back faces. Returns the buffer's address, or 0 for a bad ray.
    #[allow(clippy::too_many_arguments, reason = "plain numbers cross to wasm fastest")]
    pub fn pick(
        &self,
        x: f64,
        y: f64,
        z: f64,
        dx: f64,
        dy: f64,
        dz: f64,
        near: f64,
        far: f64,
        radius: f64,
        flags: u32,
    ) -> usize {
        let ray = Ray::new([x, y, z], [dx, dy, dz]).and_then(|ray| ray.between(near, far));
        let Ok(query) = ray.and_then(|ray| Query::from(ray).thick(radius, 0.0)) else { return 0 };
        let query = query.faces([Faces::Both, Faces::Front, Faces::Back, Faces::Both][flags as usize % 4]);
        HITS.with(|scratch| {
            scratch.lend(|out| {
                out.clear();
                out.push(0.0);
                if flags & ALL == 0 {
                    self.0.pick(query).iter().for_each(|hit| describe(hit, flags, out));
                } else {
                    let mut hits = Vec::new();
                    self.0.pick_all(query, &mut hits);
                    hits.iter().for_each(|hit| describe(hit, flags, out));
                }
                out.as_ptr() as usize
            })
        })
    }
}
