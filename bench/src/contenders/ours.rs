//! meshblade. Its cuts always carry normals and UVs and end in flat arrays, which no peer is asked to do.

use meshblade::{Arrays, CutOptions, Cutter, Exporter, Hit, Mesh, Pieces, Plane, Query, Ray, Shape};
use meshblade_testkit::Soup;

use super::{PlainHit, PlaneCutter, Start, TimedCut, Tracer, one_ray_a_call};
use crate::cases::PlainRay;
use crate::timing::{seconds, timed};

impl From<PlainRay> for Query {
    #[inline]
    fn from(ray: PlainRay) -> Self {
        Ray::new(ray.origin, ray.direction).unwrap().into()
    }
}

#[inline(always)]
fn all_fields(hit: Option<Hit<'_>>) -> PlainHit {
    let Some(hit) = hit else { return PlainHit::MISS };
    PlainHit {
        t: hit.t() as f32,
        triangle: hit.triangle().map_or(u32::MAX, |triangle| triangle as u32),
        barycentric: Some(hit.barycentric().map(|x| x as f32)),
        normal: hit.face_normal().map(|x| x as f32),
    }
}

#[inline]
pub fn pick(mesh: &Mesh, ray: PlainRay) -> PlainHit {
    all_fields(mesh.pick(ray))
}

pub fn tracer(mesh: &Mesh) -> Tracer<'_> {
    one_ray_a_call(|ray| pick(mesh, ray))
}

pub fn batch_tracer(mesh: &Mesh) -> Tracer<'_> {
    Box::new(|rays, hits| mesh.pick_each(rays, |at, hit| hits[at] = all_fields(hit)))
}

/// Reads nothing of a hit but `t`. The rest is worked out only when it is asked for.
pub fn distance_tracer(mesh: &Mesh) -> Tracer<'_> {
    Box::new(|rays, hits| mesh.pick_each(rays, |at, hit| hits[at].t = hit.map_or(f32::INFINITY, |hit| hit.t() as f32)))
}

/// What a game keeps between cuts.
#[derive(Default)]
pub struct Workspace {
    cutter: Cutter,
    pub options: CutOptions,
    pub pieces: Pieces,
    exporter: Exporter,
    arrays: Vec<Arrays>,
}

impl Workspace {
    pub fn cut(&mut self, mesh: &Mesh, shape: impl Into<Shape>) -> &Pieces {
        self.cutter.cut(mesh, &shape.into(), &self.options, &mut self.pieces).unwrap();
        &self.pieces
    }

    /// Each piece goes into buffers of its own.
    pub fn cut_and_export(&mut self, mesh: &Mesh, shape: impl Into<Shape>) {
        self.cut(mesh, shape);
        if self.arrays.len() < self.pieces.len() {
            self.arrays.resize_with(self.pieces.len(), Arrays::default);
        }
        for (piece, arrays) in self.pieces.iter().zip(&mut self.arrays) {
            self.exporter.prepare(&piece.mesh).fill(arrays);
        }
    }

    /// Copies of what was last exported.
    pub fn exported(&self) -> impl Iterator<Item = Soup> {
        self.arrays[..self.pieces.len()].iter().map(|arrays| Soup {
            positions: arrays.positions().to_vec(),
            triangles: arrays.indices().as_chunks().0.to_vec(),
        })
    }

    fn halves(&self, seconds: f64) -> Result<TimedCut, String> {
        let halves = self.exported().collect::<Vec<_>>().try_into();
        Ok(TimedCut { seconds, halves: halves.map_err(|pieces: Vec<_>| format!("{} pieces", pieces.len()))? })
    }
}

pub fn plane_cutter(soup: &Soup, start: Start) -> PlaneCutter<'_> {
    let (normals, uvs) = soup.attributes();
    let build = move || Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).build().unwrap();
    match start {
        Start::Prepared => {
            let (mesh, mut workspace) = (build(), Workspace::default());
            let mut cut = move |plane: &Plane| {
                let taken = seconds(|| workspace.cut_and_export(&mesh, *plane));
                workspace.halves(taken)
            };
            Box::new(move |planes| planes.iter().map(&mut cut).collect())
        }
        Start::FromArrays => {
            let cut = move |plane: &Plane| {
                let (taken, workspace) = timed(|| {
                    let mut workspace = Workspace::default();
                    workspace.cut_and_export(&build(), *plane);
                    workspace
                });
                workspace.halves(taken)
            };
            Box::new(move |planes| planes.iter().map(&cut).collect())
        }
    }
}
