//! The real binary, on the sample models.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

/// Runs in a folder that has the samples.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let (desk, samples) =
            (Self(tempfile::tempdir().unwrap()), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples"));
        ["watermelon.glb", "mug.glb", "geode.glb"]
            .iter()
            .for_each(|name| _ = std::fs::copy(samples.join(name), desk.0.path().join(name)).unwrap());
        desk
    }

    fn run(&self, line: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_meshblade")).args(line.split(' ')).current_dir(self.0.path()).output().unwrap()
    }

    fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|entry| &entry[key]).collect()
}

fn is_near(found: &Value, wanted: f64) -> bool {
    (found.as_f64().unwrap() - wanted).abs() < 1e-3
}

#[test]
fn info_describes_a_hollow_model() {
    let info = Desk::new().json("info geode.glb --timings");
    assert_eq!(
        [&info["objects"], &info["closed"], &info["shells"], &info["inverted_shells"]],
        [&json!(1), &json!(true), &json!(2), &json!(1)]
    );
    assert!(is_near(&info["bounds"][1][0], 1.02) && info["seconds"]["read"].is_number());
}

#[test]
fn pick_gives_world_distances_and_a_miss_is_an_answer() {
    let desk = Desk::new();
    let hits = &desk.json("pick watermelon.glb --ray -5,0,0,9,0,0 --all")["hits"];
    assert!(
        hits.as_array().unwrap().len() == 2 && is_near(&hits[0]["distance"], 3.75) && hits[0]["object"] == "watermelon"
    );
    assert!(is_near(&desk.json("pick watermelon.glb --ray=-5,0,0,1,0,0 --faces back")["hits"][0]["distance"], 6.25));
    std::fs::write(desk.0.path().join("rays.csv"), "ox;oy;oz;dx;dy;dz\r\n0;1,05;5;0;0;-1\r\n\r\n0;0;5;0;0;-1\r\n")
        .unwrap();
    let misses = |flags: &str| {
        desk.json(&format!("pick watermelon.glb --rays rays.csv {flags}"))["hits"]
            .as_array()
            .unwrap()
            .iter()
            .map(Value::is_null)
            .collect::<Vec<_>>()
    };
    assert_eq!([misses("--cutout"), misses("--radius=0.1")], [[true, false], [false, false]]);
    assert!(desk.json("pick mug.glb --pixel=500,400")["hits"][0]["uv"].is_array());
    std::fs::write(desk.0.path().join("none.csv"), "").unwrap();
    let output = desk.run("pick mug.glb --rays none.csv");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("it has no rays"));
}

#[test]
fn pieces_are_closed_add_up_and_open_again_in_each_format() {
    let desk = Desk::new();
    for format in ["glb", "gltf", "obj", "stl", "ply"] {
        let cut = desk.json(&format!("cut mug.glb --plane 0,1,0,0.5 --plane=-1,0,0,-0.55 --islands --hulls --outlines --out-dir out --format {format}"));
        assert_eq!(each(&cut["pieces"], "sides")[..2], [&json!(["front", "front"]), &json!(["front", "back"])]);
        assert!(each(&cut["outlines"], "kind").contains(&&json!("hole")));
        let mut sum = 0.0;
        for piece in cut["pieces"].as_array().unwrap() {
            let again = desk.json(&format!("info out/{}", piece["file"].as_str().unwrap()));
            assert!(
                again["closed"] == true
                    && is_near(&again["volume"], piece["volume"].as_f64().unwrap())
                    && piece["hull"][3].is_array()
            );
            sum += piece["volume"].as_f64().unwrap();
        }
        assert!(is_near(&desk.json("info mug.glb")["volume"], sum));
    }
}

#[test]
fn limits_and_cap_flags_take_effect() {
    let desk = Desk::new();
    let cut = |flags: &str| desk.json(&format!("cut watermelon.glb --plane=1,0,0,1 {flags}"));
    assert_eq!(cut("--min-volume=1")["dropped"], json!([{"object": "watermelon", "reason": "min_volume"}]));
    assert_eq!(each(&cut("--max-pieces=1")["pieces"], "sides"), [&json!(["back"])]);
    assert_eq!(each(&cut("--keep=front")["pieces"], "sides"), [&json!(["front"])]);
    assert_eq!(each(&cut("--max-vertices=9")["skipped"], "reason"), ["max_vertices"]);
    assert_eq!(each(&cut("--visible-only --eye=0,0,9 --target=0,0,20")["skipped"], "reason"), ["visible_only"]);
    assert_eq!(each(&cut("--no-cap")["pieces"], "closed"), [false, false]);
    cut("--cap-color=0,0.5,1 -o blue.obj");
    assert!(String::from_utf8(desk.read("blue.mtl")).unwrap().contains("newmtl cap\nKd 0 0.5 1"));
}

#[test]
fn a_swipes_preview_shows_rind_and_flesh_and_threads_change_nothing() {
    let desk = Desk::new();
    for threads in [1, 3] {
        let line = format!(
            "cut watermelon.glb --swipe=70,0,60,96 --size=128x96 --samples=4 --threads={threads} --preview {threads}.png -o {threads}.glb"
        );
        assert_eq!(each(&desk.json(&line)["pieces"], "closed"), [true, true]);
    }
    assert!(desk.read("1.png") == desk.read("3.png") && desk.read("1.glb") == desk.read("3.glb"));
    let picture = image::load_from_memory(&desk.read("1.png")).unwrap().into_rgb8();
    let count = |main: usize| {
        picture.pixels().filter(|rgb| (0..3).all(|k| k == main || rgb[main] > rgb[k].saturating_add(25))).count()
    };
    assert!(count(0) > 1500 && count(1) > 200, "{} red and {} green pixels", count(0), count(1));
    assert_eq!(each(&desk.json("cut watermelon.glb --swipe=500,400,500,400")["pieces"], "cut"), [false]);
}

#[test]
fn errors_have_their_exit_codes_and_leave_files_alone() {
    let desk = Desk::new();
    let before = desk.read("geode.glb");
    let cases = [
        ("info gone.glb", 1, "gone.glb"),
        ("cut mug.glb --plane=1,0,0,0 -o geode.glb --preview nowhere/a.png --size=8x8", 1, "nowhere/a.png"),
        ("cut mug.glb --plane=0,0,0,1", 2, "normal has no length"),
        ("cut mug.glb", 2, "--plane"),
        ("cut mug.glb --plane=1,0,0,0 -o a.fbx", 2, ".glb"),
        ("cut mug.glb --plane=1,0,0,0 --cap-material gold", 2, "glaze"),
        ("pick mug.glb --pixel=1,1 --eye=1,1,1 --target=1,1,1", 2, "eye and target"),
        ("info mug.glb --animation run", 2, "no animation"),
    ];
    for (line, code, cause) in cases {
        let output = desk.run(line);
        assert!(
            output.status.code() == Some(code)
                && output.stdout.is_empty()
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{line}: {output:?}"
        );
    }
    assert_eq!(desk.read("geode.glb"), before);
}

#[test]
fn the_table_for_people_says_what_happened() {
    let text = String::from_utf8(Desk::new().run("cut geode.glb --plane=0,1,0,0").stdout).unwrap();
    assert!(
        text.starts_with("object  triangles  closed") && text.contains("Cut 1 object into 2 pieces, along 2 outlines."),
        "{text}"
    );
}
