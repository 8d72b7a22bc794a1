//! Reads glTF, GLB, OBJ, STL and PLY into one [`Model`] of [`meshblade`] meshes, and writes pieces back.
//!
//! ```no_run
//! use meshblade::{CutOptions, Cutter, Pieces, Plane};
//! use meshblade_io::{Model, Part};
//!
//! let model = Model::read("melon.glb")?;
//! let (melon, plane, mut pieces) = (&model.objects()[0], Plane::new([1, 0, 0], 0)?, Pieces::new());
//! Cutter::new().cut_placed(melon.mesh(), melon.transform(), &plane.into(), &CutOptions::default(), &mut pieces)?;
//! let halves: Vec<_> = pieces.iter().map(|piece| Part::new(0, piece.mesh.clone())).collect();
//! model.write(&halves, "halves.glb")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod compact;
mod error;
mod format;
mod gltf;
mod images;
mod insides;
mod material;
mod model;
mod obj;
mod object;
mod origin;
mod output;
mod ply;
mod polygons;
mod rows;
mod source;
mod stl;
mod text;
mod whole;

pub use error::{Error, Result};
pub use format::Format;
pub use images::Pixels;
pub use material::{Material, Texture};
pub use model::Model;
pub use object::Object;
pub use output::{Output, Part};
pub use source::ReadOptions;

// What the command and the bindings need, and users do not.
#[doc(hidden)]
pub use {
    origin::far_origin,
    output::{StagedFiles, safe_file_name},
    rows::read_rows,
};
