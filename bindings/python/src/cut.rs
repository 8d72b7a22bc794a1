use std::cell::Cell;

use meshblade::{
    Blade, Bridge, Cap, CapUv, CutOptions, Cutter, Outcome, OutlineKind, Outlines, Pieces, Plane, Shape, Side, Sides,
};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::{Out, Placed, refused};

thread_local! {
    /// A cut takes it, so that one that is interrupted leaves nothing locked or half used.
    static CUTTER: Cell<Option<Box<Cutter>>> = const { Cell::new(None) };
}

#[pyfunction]
pub fn release_memory() {
    CUTTER.take();
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    islands: bool,
    cap: bool,
    cap_uv: Vec<f64>,
    keep_front: Option<bool>,
    weld: f64,
    /// `None` is short gaps.
    bridge: Option<f64>,
    only_section: bool,
}

impl Settings {
    fn options(&self) -> CutOptions {
        let (mut options, mut cap) = (CutOptions::default(), Cap::default());
        cap.uv = match self.cap_uv[..] {
            [u0, v0, u1, v1] => CapUv::Fit { min: [u0 as f32, v0 as f32], max: [u1 as f32, v1 as f32] },
            _ => CapUv::Scale(self.cap_uv.first().copied().unwrap_or(1.0)),
        };
        (options.islands, options.cap, options.weld) = (self.islands, self.cap.then_some(cap), self.weld);
        options.keep = self.keep_front.map(|is_front| if is_front { Side::Front } else { Side::Back });
        options.bridge = match self.bridge {
            None => Bridge::Short,
            Some(0.0) => Bridge::Never,
            Some(f64::INFINITY) => Bridge::Always,
            Some(length) => Bridge::UpTo(length),
        };
        options
    }
}

/// Each piece with whether it is in front of each plane; each outline with its kind, plane and whether it is bridged;
/// whether anything was cut; and the count of forced ears.
type Answer<'py> = (Vec<(Placed, Vec<bool>)>, Vec<(Out<'py, f32>, &'static str, usize, bool)>, bool, usize);

/// By planes, each a point and a normal, or else by a blade's corners. A miss gives the mesh itself.
#[pyfunction]
pub fn cut<'py>(
    py: Python<'py>,
    placed: &Placed,
    planes: Vec<[[f64; 3]; 2]>,
    corners: Vec<[f64; 3]>,
    settings: Settings,
) -> PyResult<Answer<'py>> {
    // Planes make up to about the cube of their count of pieces, and each plane may meet every triangle.
    let triangles =
        (placed.mesh.triangle_count() + 100 * planes.len() * planes.len()).saturating_mul(planes.len().max(1));
    let (whole, mut cutter) = (placed.clone(), CUTTER.take().unwrap_or_default());
    let work = move |cutter: &mut Cutter| {
        let planes = planes
            .iter()
            .map(|[point, normal]| Plane::from_point_normal(*point, *normal))
            .collect::<Result<Vec<_>, _>>()?;
        let shape = if corners.is_empty() { Shape::planes(&planes)? } else { Blade::new(&corners)?.into() };
        let (options, mut pieces, mut outlines) = (settings.options(), Pieces::new(), Outlines::new());
        if settings.only_section {
            cutter.section(&whole.mesh, &whole.to_world, &shape, &options, &mut outlines)?;
            return Ok((Vec::new(), outlines, false, 0));
        }
        let outcome = cutter.cut_placed(&whole.mesh, &whole.to_world, &shape, &options, &mut pieces)?;
        meshblade::ask_for_memory((pieces.len() * (size_of::<Placed>() + 64 + planes.len())) as u64)?;
        let entry = |mesh, sides: Sides| {
            (Placed { mesh, ..whole.clone() }, sides.iter().map(|side| side == Side::Front).collect())
        };
        let mut found: Vec<_> = pieces.drain().map(|piece| entry(piece.mesh, piece.sides)).collect();
        if let (Outcome::Missed(sides), Some(_)) = (outcome, outcome.kept_whole(&shape, &options)) {
            found.push(entry(whole.mesh.clone(), sides));
        }
        // The outlines are copied twice.
        let points: usize = pieces.outlines().iter().map(|line| line.points.len() + 8).sum();
        meshblade::ask_for_memory(48 * points as u64)?;
        Ok((found, pieces.outlines().clone(), outcome == Outcome::Cut, pieces.report().forced_ears))
    };
    let (answer, cutter) = interruptibly(py, triangles, move || (work(&mut cutter), cutter))?;
    CUTTER.set(Some(cutter));
    let (pieces, outlines, is_cut, forced_ears) = answer.map_err(refused)?;
    let name = |kind| match kind {
        OutlineKind::Outer => "outer",
        OutlineKind::Hole => "hole",
        _ => "open",
    };
    let outlines = outlines
        .iter()
        .map(|line| (placed.narrow(line.points).into_pyarray(py), name(line.kind), line.plane, line.bridged));
    Ok((pieces, outlines.collect(), is_cut, forced_ears))
}
