//! Which format a file is in.

use std::path::Path;

use crate::error::Step;

/// A format that is read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF 2.0.
    Glb,
    /// glTF 2.0 as JSON. It is written as one file, with its data embedded.
    Gltf,
    /// Wavefront OBJ, with a material library and textures beside it.
    Obj,
    /// STL. It is written in binary.
    Stl,
    /// PLY. It is written in binary.
    Ply,
}

const READABLE: &str = "the formats that can be read are glTF, GLB, OBJ, STL and PLY";

/// How files start that are often mistaken for models we read.
const IMPOSTORS: [(&[u8], &str); 10] = [
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"),
    (b"<!doctype html", "a web page; download the raw file"),
    (b"<html", "a web page; download the raw file"),
    (b"kaydara fbx", "an FBX file; export it as glTF"),
    (b"; fbx", "an FBX file; export it as glTF"),
    (b"blender-v", "a .blend file; export it as glTF"),
    (b"blender1", "a .blend file; export it as glTF"),
    (b"pxr-usdc", "a USD file; export it as glTF"),
    (b"pk\x03\x04", "a ZIP archive; unpack it first"),
    (b"<?xml", "an XML file; export the model as glTF"),
];

impl Format {
    /// The format that a file name's extension stands for, in either case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        [Self::Glb, Self::Gltf, Self::Obj, Self::Stl, Self::Ply]
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Its usual extension, with no dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Ply => "ply",
        }
    }

    /// A signature outranks the name.
    pub(crate) fn detect(path: &Path, bytes: &[u8]) -> Step<Self> {
        let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
        let starts =
            |signature: &[u8]| start.get(..signature.len()).is_some_and(|found| found.eq_ignore_ascii_case(signature));
        let named = Self::of_path(path);
        if start.is_empty() {
            Err("the file is empty".into())
        } else if crate::stl::has_binary_size(bytes) && matches!(named, Some(Self::Stl) | None) {
            Ok(Self::Stl)
        } else if let Some((_, what)) = IMPOSTORS.iter().find(|(signature, _)| starts(signature)) {
            Err(format!("this is {what}"))
        } else if bytes.starts_with(b"glTF") {
            Ok(Self::Glb)
        } else if starts(b"ply\n") || starts(b"ply\r") {
            Ok(Self::Ply)
        } else {
            let by_content = starts(b"{").then_some(Self::Gltf).or(starts(b"solid").then_some(Self::Stl));
            named.or(by_content).ok_or_else(|| match path.extension() {
                Some(extension) => format!(".{} files cannot be read; {READABLE}", extension.display()),
                None => format!("its format is not known; {READABLE}"),
            })
        }
    }
}
