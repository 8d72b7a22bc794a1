//! Writing pieces. Files are staged beside their places, and moved there only when all are whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use meshblade::{Arrays, Attribute, Mesh};
use tempfile::TempPath;

use crate::error::{Error, Result};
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
}

/// A part as posed and placed, for formats that have no transforms.
pub(crate) struct Placed<'a> {
    pub object: &'a Object,
    pub arrays: Arrays,
    pub positions: Vec<[f32; 3]>,
    /// Zero where there is none.
    pub normals: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl<'a> Placed<'a> {
    fn new(model: &'a Model, part: &Part) -> Self {
        let (object, mesh) =
            (&model.objects[part.object], part.mesh.pose().map_or(part.mesh.clone(), |_| part.mesh.baked()));
        let (arrays, to_world) = (mesh.to_arrays(), &object.transform);
        let narrow = |vector: [f64; 3]| vector.map(|x| x as f32);
        let positions: Vec<_> = arrays.positions().iter().map(|point| narrow(to_world.point(*point))).collect();
        let mut normals: Vec<_> =
            arrays.normals().unwrap_or_default().iter().map(|normal| narrow(to_world.normal(*normal))).collect();
        normals.resize(positions.len(), [0.0; 3]);
        let wind = |&[a, b, c]: &[u32; 3]| if to_world.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
        let triangles = arrays.indices().as_chunks().0.iter().map(wind).collect();
        Self { object, arrays, positions, normals, triangles }
    }

    pub fn uv(&self, vertex: usize) -> [f32; 2] {
        self.arrays.uvs(0).map_or([0.0, 1.0], |uvs| [uvs[vertex][0], 1.0 - uvs[vertex][1]])
    }

    /// sRGB with alpha.
    pub fn color(&self, vertex: usize) -> Option<[f32; 4]> {
        let colors = self.arrays.attribute(Attribute::Color(0))?;
        let own = colors.chunks_exact(colors.len() / self.positions.len()).nth(vertex)?;
        let [r, g, b] = [0, 1, 2].map(|k| crate::polygons::to_srgb(own[k]));
        Some([r, g, b, own.get(3).copied().unwrap_or(1.0)])
    }
}

/// A name from a model, made fit for one file name on any system: letters, digits, `-` and `_`, and not too many.
pub fn safe_file_name(name: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).take(48).collect();
    Some(plain.trim_matches(['_', '-'])).filter(|plain| !plain.is_empty()).unwrap_or("object").into()
}

/// Files that are written all together or not at all. Dropping it leaves existing files as they were.
#[derive(Debug, Default)]
#[must_use]
pub struct Output {
    staged: Vec<(TempPath, PathBuf)>,
}

impl Output {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stages any bytes.
    pub fn add_bytes(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = path.as_ref();
        let stage = || {
            // A link is written through, and a file that is replaced keeps its permissions.
            let target = path.canonicalize().unwrap_or_else(|_| path.into());
            let existing = std::fs::metadata(&target).ok();
            if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                return Err(std::io::Error::other("it is not an ordinary file"));
            }
            let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".meshblade-").make_in(folder, create)?;
            file.write_all(bytes)?;
            existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
            Ok((file.into_temp_path(), target))
        };
        self.staged.push(stage().map_err(|cause| Error::new(path, format!("it cannot be written: {cause}")))?);
        Ok(())
    }

    /// Stages a file that holds these parts, where they stood in the world, in the format of its extension.
    /// A glTF keeps all else that the model has. An OBJ brings a material library and textures, named after it.
    pub fn add_model(&mut self, model: &Model, parts: &[Part], path: impl AsRef<Path>) -> Result<()> {
        self.add(model, parts, path.as_ref(), false)
    }

    /// As [`add_model`](Self::add_model), with only the nodes, materials and textures that one part needs.
    pub fn add_part(&mut self, model: &Model, part: &Part, path: impl AsRef<Path>) -> Result<()> {
        self.add(model, std::slice::from_ref(part), path.as_ref(), true)
    }

    fn add(&mut self, model: &Model, parts: &[Part], path: &Path, alone: bool) -> Result<()> {
        let format = Format::of_path(path)
            .ok_or_else(|| Error::new(path, "its name must end in .glb, .gltf, .obj, .stl or .ply"))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (bytes, beside) =
            model.encode_files(parts, format, &stem, alone).map_err(|cause| Error::new(path, cause))?;
        beside.iter().try_for_each(|(name, bytes)| self.add_bytes(path.with_file_name(name), bytes))?;
        self.add_bytes(path, &bytes)
    }

    /// Moves every staged file into place.
    pub fn commit(self) -> Result<()> {
        self.staged
            .into_iter()
            .try_for_each(|(staged, path)| staged.persist(&path).map_err(|cause| Error::new(&path, cause.error)))
    }
}

/// A file's bytes, and the names and bytes of those that go beside it.
pub(crate) type Files = (Vec<u8>, Vec<(String, Vec<u8>)>);

impl Model {
    /// Each object, whole.
    pub fn parts(&self) -> Vec<Part> {
        self.objects.iter().enumerate().map(|(at, object)| Part::new(at, object.mesh.clone())).collect()
    }

    /// Writes one file, as [`Output::add_model`] does.
    pub fn write(&self, parts: &[Part], path: impl AsRef<Path>) -> Result<()> {
        let mut output = Output::new();
        output.add_model(self, parts, path)?;
        output.commit()
    }

    /// The bytes of such a file. Those of an OBJ come without their materials.
    pub fn encode(&self, parts: &[Part], format: Format) -> Result<Vec<u8>> {
        Ok(self.encode_files(parts, format, "model", false).map_err(|cause| Error::new(&self.path, cause))?.0)
    }

    fn encode_files(&self, parts: &[Part], format: Format, stem: &str, alone: bool) -> crate::error::Step<Files> {
        if let Some(part) = parts.iter().find(|part| part.object >= self.objects.len()) {
            return Err(format!("a part names object {}, and the model has {}", part.object, self.objects.len()));
        }
        let placed = || parts.iter().map(|part| Placed::new(self, part)).collect::<Vec<_>>();
        Ok(match format {
            Format::Glb | Format::Gltf => (gltf::write(self, parts, format, alone)?, Vec::new()),
            Format::Obj => obj::write(self, &placed(), stem),
            Format::Stl => (stl::write(&placed())?, Vec::new()),
            Format::Ply => (ply::write(&placed()), Vec::new()),
        })
    }
}
