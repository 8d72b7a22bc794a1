//! `near`, `select` and `pick --sweep`, through the real binary.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use serde_json::{Value, json};

/// A unit cube, and a small card behind it.
const MODEL: &str = "o cube\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1
f 1 3 4 2\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\nf 5 6 8 7
o card\nv 0.4 0.4 -9\nv 0.6 0.4 -9\nv 0.4 0.6 -9\nf 9 10 11\n";

fn run(subcommand: &str, flags: &str, points: &str) -> Output {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(env!("CARGO_BIN_EXE_meshblade")));
    std::fs::write(folder.path().join("model.obj"), MODEL).unwrap();
    std::fs::write(folder.path().join("points.csv"), points).unwrap();
    command.args([subcommand, "model.obj"]).args(flags.split(' ')).current_dir(&folder).output().unwrap()
}

fn report(subcommand: &str, flags: &str, points: &str) -> Value {
    serde_json::from_slice(&run(subcommand, &format!("{flags} --json"), points).stdout).unwrap()
}

#[test]
fn near_gives_each_point_its_distance_and_side() {
    let found =
        report("near", "--points points.csv --preview=near.png --size=32x24", "x,y,z\n0.5,0.5,0.75\n0.45,0.45,-7\n");
    let summary = |result: &Value| json!([result["object"], result["distance"], result["inside"]]);
    let summaries: Value = found["results"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(summaries, json!([["cube", 0.25, true], ["card", 2.0, false]]));

    let refused = run("near", "--points points.csv", "0 0 0\n1e30 0 0\n");
    assert!(
        refused.status.code() == Some(1) && String::from_utf8_lossy(&refused.stderr).contains("points.csv: line 2")
    );
    assert_eq!(run("near", "--point=1,nan,0", "").status.code(), Some(2));
}

#[test]
fn a_swept_ball_gives_the_normal_of_its_touch() {
    let hit = &report("pick", "--ray=1.3,0.5,3,0,0,-2 --sweep=0.5", "")["hits"][0];
    let found = [&hit["distance"], &hit["point"][0], &hit["normal"][0], &hit["normal"][2]].map(|x| x.as_f64().unwrap());
    assert!(found.iter().zip([1.6, 1.0, 0.6, 0.8]).all(|(found, wanted)| (found - wanted).abs() < 1e-6), "{found:?}");
    for flags in ["--sweep=-1", "--sweep=1 --all"] {
        assert_eq!(run("pick", &format!("--ray=0,0,3,0,0,-1 {flags}"), "").status.code(), Some(2));
    }
}

#[test]
fn select_names_each_object_and_visible_leaves_out_the_hidden() {
    let view = "--eye=0.5,0.5,9 --target=0.5,0.5,0 --size=64x48 --preview=selected.png";
    let all = report("select", &format!("{view} --lasso=0,0,64,48"), "");
    let names: Vec<_> =
        all["objects"].as_array().unwrap().iter().map(|object| object["object"].as_str().unwrap()).collect();
    assert_eq!(BTreeSet::from_iter(names), ["card", "cube"].into());
    let visible = report("select", &format!("{view} --lasso=32,-60,90,48,-30,48 --visible"), "");
    assert_eq!(visible["objects"], json!([{"object": "cube", "triangles": [10, 11]}]));
}
