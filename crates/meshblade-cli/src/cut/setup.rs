//! From flags to the library's shape, options and limits.

use meshblade::{CapUv, CutOptions, Limits, Shape, Side};
use meshblade_io::{Material, Model};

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

pub fn options(workspace: &mut Workspace<'_>, args: &Cut) -> Result<CutOptions, Failure> {
    choose_cap_material(&mut workspace.model, args)?;
    let (mut options, mut cap) = (CutOptions::default(), meshblade::Cap::default());
    let [u0, v0, u1, v1] = args.cap.cap_uv_rect.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(|x| x as f32);
    cap.uv = args.cap.cap_uv_scale.map_or(CapUv::Fit { min: [u0, v0], max: [u1, v1] }, CapUv::Scale);
    options.cap = (!args.cap.no_cap).then_some(cap);
    (options.bridge, options.islands, options.through_only, options.weld) =
        (args.bridge, args.islands, args.through, args.weld);
    options.keep = args.keep.map(|side| match side {
        args::Side::Front => Side::Front,
        args::Side::Back => Side::Back,
    });
    Ok(options)
}

fn choose_cap_material(model: &mut Model, Cut { cap, common, .. }: &Cut) -> Result<(), Failure> {
    let materials = model.materials();
    if let Some(wanted) = &cap.cap_material {
        let names: Vec<_> = materials.iter().map(|material| &material.name).collect();
        let missing =
            || Failure::Usage(format!("{} has no material {wanted:?}; it has {names:?}", common.model.display()));
        model.set_cap_material(names.iter().position(|name| *name == wanted).ok_or_else(missing)?);
    } else if cap.cap_color.is_some() || cap.cap_texture.is_some() {
        let mut material = Material::new("cap", cap.cap_color.unwrap_or([1.0; 4]));
        material.texture = cap.cap_texture.as_ref().map(|path| model.read_texture(path)).transpose()?;
        // A model that was cut with the same flags before has this material already.
        let number =
            materials.iter().position(|found| *found == material).unwrap_or_else(|| model.add_material(&material));
        model.set_cap_material(number);
    }
    Ok(())
}

pub fn limits(workspace: &Workspace<'_>, Cut { limits: flags, .. }: &Cut) -> Result<Limits, Failure> {
    let mut limits = Limits::default();
    (limits.min_volume, limits.max_vertices) = (flags.min_volume, flags.max_vertices);
    (limits.max_pieces, limits.max_triangles) = (flags.max_pieces, flags.max_triangles);
    limits.visible_from = flags.visible_only.then(|| workspace.camera()).transpose()?.map(|camera| camera.frustum());
    Ok(limits)
}
