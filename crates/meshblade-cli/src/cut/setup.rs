//! From flags to the library's shape, options and limits.

use std::fmt::Display;
use std::path::Path;

use meshblade::{CapUv, CutOptions, Error, Limits, Shape, Side, Tool};
use meshblade_io::{Model, ReadOptions};

use crate::args::{self, Cut, PieceFlags};
use crate::values::ScreenPath;
use crate::workspace::{Failure, Workspace, warn};

pub fn shape(workspace: &Workspace<'_>, args: &Cut) -> Result<Shape, Failure> {
    let camera = || {
        let [near, far] = args.range.unwrap_or([0.0, f64::INFINITY]);
        Ok::<_, Failure>(workspace.camera()?.with_range(near, far)?)
    };
    Ok(if let Some(blade) = args.blade {
        blade.into()
    } else if let Some([x0, y0, x1, y1]) = args.swipe {
        camera()?.swipe([x0, y0], [x1, y1])
    } else if let Some(ScreenPath(pixels)) = &args.stroke {
        camera()?.stroke(pixels, args.kerf.unwrap_or(0.0))?
    } else if let Some([x, y, z, radius]) = args.sphere {
        Tool::ball(radius)?.at([x, y, z])?
    } else if let Some(path) = &args.tool {
        read_tool(path, args.pieces.common.confine)?
    } else {
        Shape::planes(&args.plane)?
    })
}

/// All of a file's objects together, where they stand.
fn read_tool(path: &Path, confine: bool) -> Result<Shape, Failure> {
    let mut options = ReadOptions::default();
    options.confine = confine;
    let model = Model::read_with(path, &options)?;
    model.warnings().iter().for_each(|warning| warn(path, warning));
    let fault = |cause: &dyn Display| Failure::File(format!("{}: {cause}", path.display()));
    if model.objects().is_empty() {
        return Err(fault(&"it has no triangles"));
    }
    let (whole, to_world) = model.whole()?;
    match Tool::new(&whole) {
        Ok(tool) => Ok(tool.placed(&to_world)),
        Err(mut cause) => {
            if let Error::OpenTool { edge, .. } = &mut cause {
                *edge = edge.map(|end| to_world.point(end));
            }
            Err(fault(&cause))
        }
    }
}

pub fn options(args: &PieceFlags, cap_submesh: Option<u16>) -> CutOptions {
    let (mut options, mut cap) = (CutOptions::default(), meshblade::Cap::default());
    let [u0, v0, u1, v1] = args.cap.cap_uv_rect.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(|x| x as f32);
    let fitted = CapUv::Fit { min: [u0, v0], max: [u1, v1] };
    cap.uv = args.cap.cap_depth.map(CapUv::Depth).or(args.cap.cap_uv_scale.map(CapUv::Scale)).unwrap_or(fitted);
    cap.submesh = cap_submesh;
    options.cap = (!args.cap.no_cap).then_some(cap);
    (options.bridge, options.weld) = (args.bridge, args.weld);
    options
}

/// Adds the options that only `cut` has.
pub fn cut_options(args: &Cut, mut options: CutOptions) -> CutOptions {
    (options.islands, options.through_only) = (args.islands, args.through);
    options.keep = args.keep.map(|side| match side {
        args::Side::Front => Side::Front,
        args::Side::Back => Side::Back,
    });
    options
}

pub fn limits(workspace: &Workspace<'_>, PieceFlags { limits: flags, .. }: &PieceFlags) -> Result<Limits, Failure> {
    let mut limits = Limits::default();
    (limits.min_volume, limits.max_vertices) = (flags.min_volume, flags.max_vertices);
    (limits.max_pieces, limits.max_triangles) = (flags.max_pieces, flags.max_triangles);
    limits.visible_from = flags.visible_only.then(|| workspace.camera()).transpose()?.map(|camera| camera.frustum());
    Ok(limits)
}
