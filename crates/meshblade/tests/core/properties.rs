use meshblade::{CutOptions, Cutter, Pieces};
use meshblade_testkit::{Soup, check, hostile, pinned};

use crate::{cut, for_seeds};

#[test]
fn any_mesh_survives_any_shape_and_options() {
    let mut cutter = Cutter::new();
    for_seeds(500, |random| hostile::exercise(random, &mut cutter));
}

#[test]
fn caps_of_clean_solids_never_fold() {
    for_seeds(600, |random| {
        let mesh = hostile::clean_solid(random).transformed(&hostile::placement(random)).mesh();
        let plane = hostile::plane(random, &mesh);
        for piece in &cut(&mesh, plane) {
            let (share, caps) = (
                check::folded_share(&piece.mesh, &plane, piece.sides.get(0).unwrap()),
                &check::skin_and_caps(&piece.mesh)[1],
            );
            let rounding = 20.0 * mesh.tolerance() * meshblade_testkit::vector::length(mesh.bounds().size());
            assert!(share * check::surface(caps) <= rounding, "{share} of the cap is folded");
        }
    });
}

#[test]
fn a_used_cutter_gives_what_a_new_one_does() {
    let (mut used, mut reused) = (Cutter::new(), Pieces::new());
    for_seeds(150, |random| {
        let mesh = hostile::dirty_mesh(random).textured_mesh();
        let (shape, mut options) = (hostile::plane(random, &mesh).into(), CutOptions::default());
        options.islands = random.below(2) == 0;
        used.cut(&mesh, &shape, &options, &mut reused).unwrap();
        let arrays =
            |pieces: &Pieces| format!("{:?}", pieces.iter().map(|piece| Soup::of(&piece.mesh)).collect::<Vec<_>>());
        assert_eq!(arrays(&reused), arrays(&check::cut(&mut Cutter::new(), &mesh, &shape, &options)));
    });
}

#[test]
fn results_have_their_pinned_hashes() {
    assert_eq!(pinned::hashes(), pinned::HASHES);
}

/// `MESHBLADE_ACCEPT=1` writes it.
#[test]
fn the_cases_for_the_bindings_are_current() {
    use meshblade_testkit::portable;
    for (name, text) in [("portable", portable::text()), ("portable-tools", portable::tools_text())] {
        let path = format!("{}/../meshblade-testkit/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("MESHBLADE_ACCEPT").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap().lines().eq(text.lines()), "{name}.txt is stale");
    }
}
