//! Writing pieces. Each file is written as it is made, beside its place, and moved there only when all are whole.

pub(crate) mod placed;
pub(crate) mod primitive;
pub(crate) mod spool;
mod staging;

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use meshblade::Mesh;
pub use staging::StagedFiles;

use crate::error::{Error, Result, Warnings};
use crate::{Format, Model, Object, gltf, obj, ply, stl};

/// A mesh to write, which stands in for one of the model's objects: a piece of it, or all of it.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) object: usize,
    pub(crate) mesh: Mesh,
}

impl Part {
    /// `object` is its place in [`Model::objects`].
    pub fn new(object: usize, mesh: Mesh) -> Self {
        Self { object, mesh }
    }

    /// Its object's place in [`Model::objects`].
    pub fn object(&self) -> usize {
        self.object
    }

    /// In its object's space.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }
}

/// The parts of one file. Each is dropped once it is written, so they need not all be made first.
struct Parts<I> {
    /// The places of the objects that they may stand in for.
    objects: Vec<usize>,
    unwritten: RefCell<I>,
}

fn listed(parts: &[Part]) -> Parts<impl Iterator<Item = Part>> {
    Parts { objects: parts.iter().map(Part::object).collect(), unwritten: RefCell::new(parts.iter().cloned()) }
}

/// [`Parts`], whatever their iterator is.
trait PartSource {
    fn objects(&self) -> &[usize];

    fn next_part(&self) -> Option<Part>;
}

impl<I: Iterator<Item = Part>> PartSource for Parts<I> {
    fn objects(&self) -> &[usize] {
        &self.objects
    }

    fn next_part(&self) -> Option<Part> {
        self.unwritten.borrow_mut().next()
    }
}

/// What a format's writer is asked for.
pub(crate) struct Request<'a> {
    pub model: &'a Model,
    parts: &'a dyn PartSource,
    /// `None` for bytes that stay in memory.
    pub path: Option<&'a Path>,
    /// Leaves out the nodes, materials and textures that the parts do not need.
    pub is_alone: bool,
    pub is_baked: bool,
}

/// A file that goes beside the one that was asked for.
pub(crate) struct SideFile {
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl<'a> Request<'a> {
    pub fn object_of(&self, part: &Part) -> &'a Object {
        &self.model.objects[part.object]
    }

    /// Those that the parts may stand in for.
    pub fn objects(&self) -> impl Iterator<Item = &'a Object> + use<'a> {
        let objects = &self.model.objects;
        self.parts.objects().iter().map(move |place| &objects[*place])
    }

    /// They come only once.
    pub fn take_parts(&self) -> impl Iterator<Item = Part> + use<'a> {
        let parts = self.parts;
        std::iter::from_fn(move || parts.next_part())
    }

    fn write(&self, format: Format, out: &mut dyn Write, warnings: &mut Warnings) -> io::Result<Vec<SideFile>> {
        let objects = self.model.objects.len();
        if let Some(place) = self.parts.objects().iter().find(|place| **place >= objects) {
            return Err(io::Error::other(format!("a part names object {place}, and the model has {objects}")));
        }
        match format {
            Format::Obj => return obj::write(self, out),
            Format::Glb | Format::Gltf => gltf::write(self, format, out, warnings)?,
            Format::Stl => stl::write(self, out, warnings)?,
            Format::Ply => ply::write(self, out)?,
        }
        Ok(Vec::new())
    }
}

/// A name from a model, made fit for one file name on any system: letters, digits, `-` and `_`, and not too many.
pub fn safe_file_name(name: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).take(48).collect();
    Some(plain.trim_matches(['_', '-'])).filter(|plain| !plain.is_empty()).unwrap_or("object").into()
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::new(path, format!("it cannot be written: {cause}"))
}

/// Files that are written all together or not at all. Dropping it leaves existing files as they were.
#[derive(Debug, Default)]
#[must_use]
pub struct Output {
    files: StagedFiles,
    is_baked: bool,
    warnings: Warnings,
}

impl Output {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the glTF files that are added from now on show their parts rigid, where the model's pose has them,
    /// with no skins, morph targets or clips. Other formats always do.
    pub fn set_baked(&mut self, is_baked: bool) {
        self.is_baked = is_baked;
    }

    /// What the files that were added had to leave out or round.
    pub fn warnings(&self) -> &[String] {
        self.warnings.as_slice()
    }

    /// Stages any bytes.
    pub fn add_bytes(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = path.as_ref();
        self.files.stage(path, |out| out.write_all(bytes)).map_err(|cause| unwritable(path, cause))
    }

    /// Stages a file that holds these parts, where they stood in the world, in the format of its extension.
    /// A glTF keeps all else that the model has. An OBJ brings a material library and textures, named after it.
    pub fn add_model(&mut self, model: &Model, parts: &[Part], path: impl AsRef<Path>) -> Result<()> {
        self.add(model, &listed(parts), path.as_ref(), false)
    }

    /// As [`add_model`](Self::add_model), for parts that are made while the file is written. Each must name one of the
    /// model's objects.
    #[doc(hidden)]
    pub fn add_model_as_made(&mut self, model: &Model, parts: impl Iterator<Item = Part>, path: &Path) -> Result<()> {
        let parts = Parts { objects: (0..model.objects.len()).collect(), unwritten: RefCell::new(parts) };
        self.add(model, &parts, path, false)
    }

    /// As [`add_model`](Self::add_model), with only the nodes, materials and textures that these parts need.
    pub fn add_parts(&mut self, model: &Model, parts: &[Part], path: impl AsRef<Path>) -> Result<()> {
        self.add(model, &listed(parts), path.as_ref(), true)
    }

    /// As [`add_parts`](Self::add_parts), for one.
    pub fn add_part(&mut self, model: &Model, part: &Part, path: impl AsRef<Path>) -> Result<()> {
        self.add_parts(model, std::slice::from_ref(part), path)
    }

    fn add(&mut self, model: &Model, parts: &dyn PartSource, path: &Path, is_alone: bool) -> Result<()> {
        let format = Format::of_path(path)
            .ok_or_else(|| Error::new(path, "its name must end in .glb, .gltf, .obj, .stl or .ply"))?;
        let request = Request { model, parts, path: Some(path), is_alone, is_baked: self.is_baked };
        let staged_before = self.files.count();
        let side_files = self.files.stage(path, |out| request.write(format, out, &mut self.warnings));
        let side_files = side_files.map_err(|cause| unwritable(path, cause))?;
        side_files
            .iter()
            .try_for_each(|file| self.add_bytes(path.with_file_name(&file.name), &file.bytes))
            .inspect_err(|_| self.files.keep_first(staged_before))
    }

    /// Moves every staged file into place. If one cannot be moved, all are put back.
    pub fn commit(self) -> Result<()> {
        self.files.put_in_place()?;
        self.files.keep();
        Ok(())
    }

    /// For a program that must undo its output from another thread, or after it is in place.
    #[doc(hidden)]
    pub fn staged_files(&self) -> StagedFiles {
        self.files.clone()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.files.undo_then(|| ());
    }
}

impl Model {
    /// Each object, whole.
    pub fn parts(&self) -> Vec<Part> {
        self.objects.iter().enumerate().map(|(at, object)| Part::new(at, object.mesh.clone())).collect()
    }

    /// Writes one file, as [`Output::add_model`] does. An [`Output`] has warnings too.
    pub fn write(&self, parts: &[Part], path: impl AsRef<Path>) -> Result<()> {
        let mut output = Output::new();
        output.add_model(self, parts, path)?;
        output.commit()
    }

    /// The bytes of such a file. Those of an OBJ come without their materials.
    pub fn encode(&self, parts: &[Part], format: Format) -> Result<Vec<u8>> {
        let (parts, mut bytes) = (listed(parts), Vec::new());
        let request = Request { model: self, parts: &parts, path: None, is_alone: false, is_baked: false };
        request.write(format, &mut bytes, &mut Warnings::default()).map_err(|cause| Error::new(&self.path, cause))?;
        Ok(bytes)
    }
}
