//! Output replaces files all together, or leaves the folder as it was.

use meshblade_io::{Format, Model, Output};

use crate::plain::OBJ;
use crate::support::{Folder, assert_fails};
use crate::volume;

#[test]
fn a_read_only_file_is_not_replaced_nor_is_any_that_goes_with_it() {
    let (folder, model) = (Folder::new(), Model::from_bytes("a.obj", OBJ.as_bytes()).unwrap());
    let library = folder.put("a.mtl", "kept");
    let mut permissions = library.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&library, permissions).unwrap();
    let mut output = Output::new();
    assert_fails(
        output.add_model(&model, &model.parts(), folder.path("a.obj")),
        "a.mtl: it cannot be written: it is read-only",
    );
    output.commit().unwrap();
    assert_eq!((folder.names(), folder.text("a.mtl")), (vec!["a.mtl".into()], "kept".into()));
}

#[test]
fn a_commit_that_fails_halfway_puts_everything_back() {
    let (folder, mut output) = (Folder::new(), Output::new());
    folder.put("old", "kept");
    for name in ["old", "new", "blocked", "last"] {
        output.add_bytes(folder.path(name), b"written").unwrap();
    }
    folder.put("blocked/file", "");
    assert_fails(output.commit(), "blocked");
    assert_eq!((folder.names(), folder.text("old")), (vec!["blocked".into(), "old".into()], "kept".into()));
}

#[test]
fn a_file_that_outgrows_memory_is_the_same_and_leaves_nothing_beside_it() {
    let (folder, model) = (Folder::new(), Model::from_bytes("a.obj", OBJ.as_bytes()).unwrap());
    let mut large = Model::new();
    let positions: Vec<_> = (0..3000).map(|at| [(at / 2) as f32, (at % 2) as f32, 0.0]).collect();
    large.add_object("strip", meshblade::Mesh::builder(&positions, meshblade::Indices::None).build().unwrap(), &[]);
    let parts = vec![meshblade_io::Part::new(0, large.objects()[0].mesh().clone()); 150];
    for format in [Format::Glb, Format::Ply] {
        let path = folder.path(&format!("a.{}", format.extension()));
        model.write(&parts, &path).unwrap();
        let bytes = std::fs::read(&path).unwrap();
        assert!(bytes.len() > 5 << 20 && bytes == model.encode(&parts, format).unwrap());
    }
    model.write(&model.parts(), folder.path("a.glb")).unwrap();
    assert_eq!((folder.names().len(), volume(&Model::read(folder.path("a.glb")).unwrap())), (2, 1.0));
}
