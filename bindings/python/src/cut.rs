//! Cutting one mesh, and what the cuts of a scene share with that.

use std::cell::Cell;
use std::sync::Arc;

use meshblade::{
    Bond, Bridge, Cap, CapUv, CutOptions, Cutter, Outcome, OutlineKind, Outlines, Pieces, Report, Side, Sides,
};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::look::{Look, Paint};
use crate::placed::Placed;
use crate::shape::Shape;
use crate::{Out, refused};

thread_local! {
    /// A cut takes it, so that one that is interrupted leaves nothing locked or half used.
    static CUTTER: Cell<Option<Box<Cutter>>> = const { Cell::new(None) };
}

#[pyfunction]
pub fn release_memory() {
    CUTTER.take();
}

/// Does work on about this many triangles with this thread's cutter.
pub fn with_cutter<T: Send + 'static>(
    py: Python<'_>,
    triangles: usize,
    work: impl FnOnce(&mut Cutter) -> T + Send + 'static,
) -> PyResult<T> {
    let mut cutter = CUTTER.take().unwrap_or_default();
    let (answer, cutter) = interruptibly(py, triangles, move || (work(&mut cutter), cutter))?;
    CUTTER.set(Some(cutter));
    Ok(answer)
}

/// In the order of `Settings` in `_options.py`.
#[derive(FromPyObject)]
pub struct Settings<'py>(Switches, Distances, Option<CapSettings<'py>>);

/// `islands`, `through_only`, and whether the front is kept, if only one side is.
type Switches = (bool, bool, Option<bool>);
/// `weld`, `contact` and `bridge`, for which `None` is short gaps.
type Distances = (f64, f64, Option<f64>);
/// `cap_uv`, `cap_depth`, and a material with its colour for vertices.
type CapSettings<'py> = (Vec<f64>, Option<f64>, Option<(Bound<'py, Paint>, [f32; 4])>);

impl Settings<'_> {
    /// The options for one mesh, and the look of its pieces.
    pub fn applied_to(&self, placed: &Placed) -> PyResult<(CutOptions, Arc<Look>)> {
        let &Self((islands, through_only, keeps_front), (weld, contact, bridge), ref cap) = self;
        let (mut options, mut look) = (CutOptions::default(), placed.look.clone());
        (options.islands, options.through_only, options.weld, options.contact) = (islands, through_only, weld, contact);
        options.keep = keeps_front.map(|is_front| if is_front { Side::Front } else { Side::Back });
        options.bridge = match bridge {
            None => Bridge::Short,
            Some(0.0) => Bridge::Never,
            Some(f64::INFINITY) => Bridge::Always,
            Some(length) => Bridge::UpTo(length),
        };
        options.cap = cap.as_ref().map(|settings| self::cap(settings, placed, &mut look)).transpose()?;
        Ok((options, look))
    }
}

fn cap((uv, depth, material): &CapSettings<'_>, placed: &Placed, look: &mut Arc<Look>) -> PyResult<Cap> {
    let mut cap = Cap::default();
    cap.uv = match (depth, &uv[..]) {
        (Some(depth), _) => CapUv::Depth(*depth),
        (_, &[u0, v0, u1, v1]) => CapUv::Fit { min: [u0 as f32, v0 as f32], max: [u1 as f32, v1 as f32] },
        _ => CapUv::Scale(uv.first().copied().unwrap_or(1.0)),
    };
    match material {
        // A material would multiply the vertices' colour, so a mesh that has only those gets only that.
        Some((paint, color)) if placed.has_colors() && look.paints.is_empty() && !paint.get().has_texture() => {
            (cap.submesh, cap.color) = (u16::try_from(placed.mesh.cap_submesh()).ok(), *color);
        }
        Some((paint, _)) => {
            placed.check_uvs_for(paint.get())?;
            if let (CapUv::Fit { min, max }, true) = (cap.uv, look.has_file_uvs) {
                cap.uv = CapUv::Fit { min: look.python_uv(min), max: look.python_uv(max) };
            }
            let (submesh, with_paint) = look.with_cap(&placed.mesh, paint.get())?;
            (cap.submesh, *look) = (Some(submesh), with_paint);
        }
        None => {}
    }
    Ok(cap)
}

/// A piece, with whether it is in front of each plane, its cell and its push.
pub type Piece = (Placed, Vec<bool>, Option<usize>, [f64; 3]);

pub fn piece(placed: Placed, sides: Sides, push: [f64; 3]) -> Piece {
    (placed, sides.iter().map(|side| side == Side::Front).collect(), sides.cell(), push)
}

/// Its two pieces, area, centroid and normal.
pub type BondFields = ([usize; 2], f64, [f64; 3], [f64; 3]);

pub fn bond_fields(bond: &Bond) -> BondFields {
    (bond.pieces, bond.area, bond.centroid, bond.normal)
}

/// Each outline with its kind, plane and whether it is bridged; the count of forced ears; and the bonds.
pub type Findings<'py> = (Vec<(Out<'py, f32>, &'static str, usize, bool)>, usize, Vec<BondFields>);

pub fn findings<'py>(
    py: Python<'py>,
    of: &Placed,
    outlines: &Outlines,
    report: Report,
    bonds: &[Bond],
) -> Findings<'py> {
    let name = |kind| match kind {
        OutlineKind::Outer => "outer",
        OutlineKind::Hole => "hole",
        _ => "open",
    };
    let outlines = outlines
        .iter()
        .map(|line| (of.narrow(line.points).into_pyarray(py), name(line.kind), line.plane, line.bridged));
    (outlines.collect(), report.forced_ears, bonds.iter().map(bond_fields).collect())
}

/// The pieces, whether anything was cut, and the findings. A miss gives the mesh itself.
#[pyfunction]
pub fn cut<'py>(
    py: Python<'py>,
    placed: &Placed,
    shape: &Shape,
    settings: Settings<'py>,
    only_section: bool,
) -> PyResult<(Vec<Piece>, bool, Findings<'py>)> {
    let ((options, look), whole, shape) = (settings.applied_to(placed)?, placed.clone(), shape.clone());
    let triangles = shape.work_on(whole.mesh.triangle_count());
    let work = move |cutter: &mut Cutter| {
        let shape = shape.drawn(|pattern| pattern.draw(&whole.mesh, &whole.to_world))?;
        let (mut pieces, mut outlines) = (Pieces::new(), Outlines::new());
        if only_section {
            cutter.section(&whole.mesh, &whole.to_world, &shape, &options, &mut outlines)?;
            return Ok((Vec::new(), false, outlines, pieces));
        }
        let outcome = cutter.cut_placed(&whole.mesh, &whole.to_world, &shape, &options, &mut pieces)?;
        meshblade::ask_for_memory((pieces.len() * (size_of::<Piece>() + 64 + shape.as_planes().len())) as u64)?;
        let entry = |made: meshblade::Piece| {
            let push = made.push();
            piece(Placed { mesh: made.mesh, to_world: whole.to_world, look: look.clone() }, made.sides, push)
        };
        let mut found: Vec<_> = pieces.drain().map(entry).collect();
        if let (Outcome::Missed(sides), Some(_)) = (outcome, outcome.kept_whole(&shape, &options)) {
            found.push(piece(whole.clone(), sides, [0.0; 3]));
        }
        // The outlines are copied twice.
        let points: usize = pieces.outlines().iter().map(|line| line.points.len() + 8).sum();
        meshblade::ask_for_memory(48 * points as u64)?;
        Ok((found, outcome == Outcome::Cut, pieces.outlines().clone(), pieces))
    };
    let (found, is_cut, outlines, rest) = with_cutter(py, triangles, work)?.map_err(refused)?;
    Ok((found, is_cut, findings(py, placed, &outlines, rest.report(), rest.bonds())))
}
