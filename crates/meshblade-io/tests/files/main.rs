//! Reading and writing files.

mod baking;
mod broken;
mod budgets;
mod document;
mod extensions;
mod folders;
mod gltf;
mod libraries;
mod misread;
mod plain;
mod scenes;
mod staging;
mod support;
mod whole;

use meshblade::{CutOptions, Cutter, Pieces, Plane};
use meshblade_io::{Format, Model, Part};

fn volume(model: &Model) -> f64 {
    let sum: f64 =
        model.objects().iter().map(|object| object.mesh().mass().transformed(object.transform()).volume()).sum();
    (sum * 1e4).round() / 1e4
}

/// Cuts every object with the plane x = `at`.
fn halves(model: &Model, at: f64) -> Vec<Part> {
    let (mut pieces, mut parts, plane) = (Pieces::new(), Vec::new(), Plane::new([1, 0, 0], at).unwrap());
    for (number, object) in model.objects().iter().enumerate() {
        Cutter::new()
            .cut_placed(object.mesh(), object.transform(), &plane.into(), &CutOptions::default(), &mut pieces)
            .unwrap();
        parts.extend(pieces.iter().map(|piece| Part::new(number, piece.mesh.clone())));
        parts.extend(pieces.is_empty().then(|| Part::new(number, object.mesh().clone())));
    }
    parts
}

/// Reads a glTF that we wrote. `cargo xtask test gltf` has the Khronos validator read it too.
fn reopen(path: &std::path::Path) -> Model {
    if let Some(modules) = std::env::var_os("MESHBLADE_VALIDATOR_MODULES") {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../xtask/scripts/validate.cjs");
        let output =
            std::process::Command::new("node").arg(script).arg(path).env("NODE_PATH", modules).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    Model::read(path).unwrap()
}

/// Writes parts as glTF and as GLB, and gives the model and the JSON that come back.
fn round_trip(model: &Model, parts: &[Part]) -> (Model, serde_json::Value) {
    let folder = tempfile::tempdir().unwrap();
    let [text, binary] = ["a.gltf", "a.glb"].map(|name| {
        model.write(parts, folder.path().join(name)).unwrap();
        reopen(&folder.path().join(name))
    });
    assert_eq!(volume(&text), volume(&binary));
    (binary, serde_json::from_slice(&model.encode(parts, Format::Gltf).unwrap()).unwrap())
}

fn png(alpha: [u8; 2]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(2, 1, |x, _| [200, 0, 0, alpha[x as usize]].into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}
