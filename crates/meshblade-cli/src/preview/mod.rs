//! Pictures, traced by the library's own picker.

mod arrange;
mod burst;
mod marks;
mod paint;
mod shade;

use std::io::Cursor;

use meshblade::Scene;
use rayon::prelude::*;

pub use self::arrange::opened;
pub use self::burst::{Flight, burst};
pub use self::marks::Marks;
use self::shade::Studio;
use crate::progress;
use crate::view::Viewpoint;
use crate::workspace::{Failure, Workspace};

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Failure::Usage(format!("{threads} threads cannot be started: {cause}")))
}

/// Draws the model with its marks, if a preview was asked for.
pub fn of_model(workspace: &mut Workspace<'_>, marks: &Marks) -> Result<(), Failure> {
    let Some(path) = &workspace.common.view.preview else { return Ok(()) };
    let png = render(workspace, &workspace.scene, &workspace.viewpoint()?, marks)?;
    Ok(workspace.output.add_bytes(path, &png)?)
}

/// Draws pieces that have been moved apart.
pub fn of_pieces(workspace: &mut Workspace<'_>, scene: &Scene, before: &Viewpoint) -> Result<(), Failure> {
    let Some(path) = &workspace.common.view.preview else { return Ok(()) };
    // The default camera steps back to see them all, and one that was placed stays.
    let viewpoint =
        if workspace.common.view.eye.is_some() { *before } else { Viewpoint::new(&workspace.common.view, scene)? };
    let png = render(workspace, scene, &viewpoint, &Marks::default())?;
    Ok(workspace.output.add_bytes(path, &png)?)
}

fn render(workspace: &Workspace<'_>, scene: &Scene, viewpoint: &Viewpoint, marks: &Marks) -> Result<Vec<u8>, Failure> {
    let view = &workspace.common.view;
    let ([width, height], studio) = (view.size, Studio::new(&workspace.model, scene, viewpoint, view, marks));
    let (mut image, bar) = (image::RgbImage::new(width, height), progress::start("Drawing", Some(height as usize)));
    thread_pool(workspace.threads)?.install(|| {
        image.par_chunks_mut(3 * width as usize).enumerate().for_each(|(y, row)| {
            studio.draw_row(y, row.as_chunks_mut().0);
            bar.inc(1);
        });
    });
    let mut png = Cursor::new(Vec::new());
    image
        .write_to(&mut png, image::ImageFormat::Png)
        .map_err(|cause| Failure::File(format!("the preview cannot be encoded: {cause}")))?;
    Ok(png.into_inner())
}
