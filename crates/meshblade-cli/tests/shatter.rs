//! `meshblade shatter`, through the real binary.

use std::process::{Command, Output};

use meshblade::Mesh;
use meshblade_io::{Material, Model};
use serde_json::{Value, json};

/// Two pillars of 1 × 4 × 1 that stand apart, and a pebble above the first.
const SCENERY: [(&str, [[f32; 3]; 2]); 3] = [
    ("left", [[0.0, 0.0, 0.0], [1.0, 4.0, 1.0]]),
    ("pebble", [[0.0, 5.0, 0.0], [0.5, 5.5, 0.5]]),
    ("right", [[3.0, 0.0, 0.0], [4.0, 4.0, 1.0]]),
];

fn run(flags: &str) -> Output {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), Model::new());
    let material = model.add_material(&Material::new("stone", [1.0; 4]));
    let quads = [[0, 2, 3, 1], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [4, 5, 7, 6]];
    let triangles: Vec<[u32; 3]> = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    for (name, bounds) in SCENERY {
        let corners: Vec<_> = (0..8).map(|at| [0, 1, 2].map(|k| bounds[at >> k & 1][k])).collect();
        model.add_object(name, Mesh::builder(&corners, &triangles).build().unwrap(), &[material]);
    }
    model.write(&model.parts(), folder.path().join("pillars.glb")).unwrap();
    let files = [("drums.csv", "x,y,z\n0,0,0\n0,2,0\n0,4,0\n"), ("bad.csv", "0,0,0\n1,2\n")];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_meshblade"));
    let output = command.args(["shatter", "pillars.glb"]).args(flags.split(' ')).current_dir(&folder).output().unwrap();
    assert_eq!(folder.path().join("apart.png").exists(), flags.contains("apart.png"));
    output
}

fn report(flags: &str) -> Value {
    serde_json::from_slice(&run(&format!("{flags} --json")).stdout).unwrap()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn pieces_name_their_cells_and_bonds_their_places_in_the_whole_list() {
    let report = report("--seeds=drums.csv --preview=apart.png --size=64x48");
    assert_eq!(column(&report["pieces"], "cell"), json!([0, 1, 2, 2, 0, 1, 2]));
    assert_eq!(column(&report["bonds"], "pieces"), json!([[0, 1], [1, 2], [4, 5], [5, 6]]));
    let bond = &report["bonds"][3];
    assert_eq!((&bond["area"], &bond["normal"]), (&json!(1.0), &json!([0.0, 1.0, 0.0])));
    (0..3).for_each(|k| assert!((bond["centroid"][k].as_f64().unwrap() - [3.5, 3.0, 0.5][k]).abs() < 1e-9));
}

#[test]
fn what_no_anchor_holds_is_loose() {
    let flags = "--seeds=drums.csv --anchor=0,1,0,0 --damage=3.5,1,0,1 --preview=apart.png --size=64x48";
    assert_eq!(column(&report(flags)["loose"], "pieces"), json!([[3], [5, 6]]));
    assert!(String::from_utf8(run(flags).stdout).unwrap().contains("3 pieces came loose, in 2 groups."));
}

#[test]
fn drawn_cells_are_shared_among_the_objects_whatever_the_threads() {
    let [one, two] = [1, 2].map(|threads| report(&format!("--cells=20 --seed=3 --grain=0,1,0,2 --threads={threads}")));
    assert!(one == two && one != report("--cells=20 --seed=4 --grain=0,1,0,2"));
    let cells = column(&one["pieces"], "cell");
    assert!((0..20).all(|cell| cells.as_array().unwrap().contains(&json!(cell))));
    let cut = column(&report("--cells=9 --impact=3.5,4,0.5,0.5 --radial=0,0,1")["pieces"], "cut");
    assert_eq!(cut.as_array().unwrap()[..3], [false, false, true]);
}

#[test]
fn wrong_usage_and_a_bad_file_of_seeds_have_their_exit_codes() {
    for flags in ["--json", "--cells=10001", "--cells=0", "--cells=5 --impact=0,0,0,0", "--seeds=drums.csv --seed=1"] {
        assert_eq!(run(flags).status.code(), Some(2), "{flags}");
    }
    let output = run("--seeds=bad.csv");
    assert!(output.status.code() == Some(1) && String::from_utf8(output.stderr).unwrap().contains("line 2"));
}
