//! From flags to the library's shape, options and limits.

use meshblade::{CapUv, CutOptions, Limits, Shape, Side};

use crate::args::{self, Cut};
use crate::workspace::{Failure, Workspace};

pub fn shape(workspace: &Workspace<'_>, args: &Cut) -> Result<Shape, Failure> {
    Ok(match (args.blade, args.swipe) {
        (Some(blade), _) => blade.into(),
        (None, Some([x0, y0, x1, y1])) => {
            let [near, far] = args.range.unwrap_or([0.0, f64::INFINITY]);
            workspace.camera()?.with_range(near, far)?.swipe([x0, y0], [x1, y1])
        }
        (None, None) => Shape::planes(&args.plane)?,
    })
}

pub fn options(args: &Cut, cap_submesh: Option<u16>) -> CutOptions {
    let (mut options, mut cap) = (CutOptions::default(), meshblade::Cap::default());
    let [u0, v0, u1, v1] = args.cap.cap_uv_rect.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(|x| x as f32);
    let fitted = CapUv::Fit { min: [u0, v0], max: [u1, v1] };
    cap.uv = args.cap.cap_depth.map(CapUv::Depth).or(args.cap.cap_uv_scale.map(CapUv::Scale)).unwrap_or(fitted);
    cap.submesh = cap_submesh;
    options.cap = (!args.cap.no_cap).then_some(cap);
    (options.bridge, options.islands, options.through_only, options.weld) =
        (args.bridge, args.islands, args.through, args.weld);
    options.keep = args.keep.map(|side| match side {
        args::Side::Front => Side::Front,
        args::Side::Back => Side::Back,
    });
    options
}

pub fn limits(workspace: &Workspace<'_>, Cut { limits: flags, .. }: &Cut) -> Result<Limits, Failure> {
    let mut limits = Limits::default();
    (limits.min_volume, limits.max_vertices) = (flags.min_volume, flags.max_vertices);
    (limits.max_pieces, limits.max_triangles) = (flags.max_pieces, flags.max_triangles);
    limits.visible_from = flags.visible_only.then(|| workspace.camera()).transpose()?.map(|camera| camera.frustum());
    Ok(limits)
}
