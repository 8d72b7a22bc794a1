use meshblade::{
    Blade, Bridge, Camera, Cap, CapUv, CutOptions, Cutter, DepthRange, OutlineKind, Pieces, Plane, Shape, Side, Sides,
};
use wasm_bindgen::prelude::*;

use crate::scratch::Scratch;
use crate::{Outcome, RawMesh, columns, transform};

thread_local! {
    pub static CUTTER: Scratch<Cutter> = Scratch::default();
}

/// Planes; a blade's corners; or a stroke from -1 to 1, a kind of depth, and the view and projection matrices.
fn shape(kind: u32, numbers: &[f64]) -> Outcome<Shape> {
    Ok(match (kind, numbers) {
        (0, _) => {
            let planes = numbers.as_chunks().0.iter().map(|&[a, b, c, d]| Plane::new([a, b, c], d));
            Shape::planes(&planes.collect::<Result<Vec<_>, _>>()?)?
        }
        (1, _) => Blade::new(numbers.as_chunks().0)?.into(),
        (_, [x0, y0, x1, y1, depth, matrices @ ..]) if matrices.len() == 32 => {
            let depth = [DepthRange::MinusOneToOne, DepthRange::ZeroToOne, DepthRange::OneToZero][*depth as usize % 3];
            let camera = Camera::from_matrices(columns(&matrices[..16])?, columns(&matrices[16..])?, depth, [2, 2])?;
            camera.swipe([1.0 + x0, 1.0 - y0], [1.0 + x1, 1.0 - y1])
        }
        _ => return Err(JsError::new("a swipe needs two points, and two matrices of 16 numbers")),
    })
}

fn options(numbers: &[f64]) -> Outcome<CutOptions> {
    let &[islands, has_cap, through_only, keep, weld, contact, bridge, ref uv @ ..] = numbers else {
        return Err(JsError::new("too few options"));
    };
    let (mut options, mut cap) = (CutOptions::default(), Cap::default());
    cap.uv = match *uv {
        [scale] => CapUv::Scale(scale),
        [u0, v0, u1, v1] => CapUv::Fit { min: [u0 as f32, v0 as f32], max: [u1 as f32, v1 as f32] },
        _ => return Err(JsError::new("capUv is one number, or four")),
    };
    (options.islands, options.through_only, options.cap) =
        (islands != 0.0, through_only != 0.0, (has_cap != 0.0).then_some(cap));
    (options.keep, options.weld, options.contact) =
        ([None, Some(Side::Front), Some(Side::Back)][keep as usize % 3], weld, contact);
    options.bridge = match bridge {
        f64::NEG_INFINITY => Bridge::Short,
        0.0 => Bridge::Never,
        f64::INFINITY => Bridge::Always,
        length => Bridge::UpTo(length),
    };
    Ok(options)
}

#[wasm_bindgen]
pub struct RawPieces {
    pieces: Pieces,
    /// The sides of a mesh that was missed, if it belongs in the result as it is.
    kept_whole: Option<Sides>,
}

/// 1 for each front, and 0 for each back.
fn fronts(sides: Sides) -> impl Iterator<Item = f64> {
    sides.iter().map(|side| f64::from(side == Side::Front))
}

#[wasm_bindgen]
impl RawMesh {
    pub fn cut(&self, matrix: &[f64], kind: u32, numbers: &[f64], settings: &[f64]) -> Outcome<RawPieces> {
        let (to_world, shape, options, mut pieces) =
            (transform(matrix)?, shape(kind, numbers)?, options(settings)?, Pieces::new());
        let outcome = CUTTER.with(|scratch| {
            scratch.lend(|cutter| cutter.cut_placed(&self.0, &to_world, &shape, &options, &mut pieces))
        })?;
        Ok(RawPieces { pieces, kept_whole: outcome.kept_whole(&shape, &options) })
    }
}

#[wasm_bindgen]
impl RawPieces {
    /// The counts of pieces and outlines, and the report.
    pub fn summary(&self) -> Vec<usize> {
        let report = self.pieces.report();
        vec![
            self.pieces.len(),
            self.pieces.outlines().iter().len(),
            report.capped,
            report.bridged,
            report.open,
            report.forced_ears,
        ]
    }

    pub fn mesh(&self, at: usize) -> RawMesh {
        RawMesh(self.pieces[at].mesh.clone())
    }

    /// Its push, and then 1 for each plane that it is in front of, or 0.
    pub fn place(&self, at: usize) -> Vec<f64> {
        self.pieces[at].push().into_iter().chain(fronts(self.pieces[at].sides)).collect()
    }

    pub fn kept_whole(&self) -> Option<Vec<f64>> {
        self.kept_whole.map(|sides| fronts(sides).collect())
    }

    /// For each outline its kind, its count of points, and their numbers.
    pub fn outlines(&self) -> Vec<f32> {
        let mut all = Vec::new();
        for outline in self.pieces.outlines().iter() {
            let kind =
                [OutlineKind::Outer, OutlineKind::Hole].iter().position(|kind| *kind == outline.kind).unwrap_or(2);
            all.extend([kind as f32, outline.points.len() as f32]);
            all.extend(outline.points.as_flattened());
        }
        all
    }
}
