//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;

use meshblade::{CutOptions, Cutter, Pieces, Plane};
use meshblade_io::{Format, Model, Part};

/// Writes a file into a folder that lasts as long as the fuzzer.
pub fn scratch_file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Any file may be refused. One that is not must pose, cut and write.
pub fn use_model(read: meshblade_io::Result<Model>) {
    let Ok(mut model) = read else { return };
    _ = model.animate(0, 0.4);
    _ = model.materials();
    let (mut parts, mut pieces) = (Vec::new(), Pieces::new());
    for (at, object) in model.objects().iter().enumerate().take(4) {
        let plane = Plane::from_point_normal(object.mesh().bounds().center(), [1, 2, 3]).unwrap();
        Cutter::new().cut(object.mesh(), &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
        assert!(!object.mesh().is_closed() || pieces.iter().all(|piece| piece.mesh.inspect().open_edges == 0));
        parts.extend(pieces.iter().map(|piece| Part::new(at, piece.mesh.clone())));
    }
    for format in [Format::Glb, Format::Obj, Format::Stl, Format::Ply] {
        _ = model.encode(&parts, format);
    }
}
