//! What the command does to files, and takes from them. `cargo xtask test gltf` validates what `--bake` writes.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
const POINTS: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_meshblade"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Writes `a.gltf`, which has a tetrahedron as mesh 0, and these members. `floats` are accessors from 2 on.
    fn put_gltf(&self, members: Value, floats: &[(&str, usize, &[f32])]) {
        let mut json = json!({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "indices": 0}]}],
        });
        let mut buffer = vec![0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2];
        let mut accessors = vec![json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 12})];
        for (kind, count, values) in [("VEC3", 4, &POINTS[..])].iter().chain(floats) {
            accessors.push(json!({"bufferView": 0, "byteOffset": buffer.len(), "componentType": 5126, "type": kind, "count": count}));
            buffer.extend(values.iter().flat_map(|x| x.to_le_bytes()));
        }
        json["accessors"] = accessors.into();
        json["bufferViews"] = json!([{"buffer": 0, "byteLength": buffer.len()}]);
        json["buffers"] = json!([{"uri": "a.bin", "byteLength": buffer.len()}]);
        json.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        self.put("a.bin", buffer);
        self.put("a.gltf", json.to_string());
    }

    fn validate(&self, name: &str) {
        let Some(modules) = std::env::var_os("MESHBLADE_VALIDATOR_MODULES") else { return };
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../xtask/scripts/validate.cjs");
        let output = Command::new("node").arg(script).arg(self.path(name)).env("NODE_PATH", modules).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn bake_writes_a_morphed_and_moved_model_where_it_is_reported() {
    let folder = Folder::new();
    let channel = |sampler, path| json!({"sampler": sampler, "target": {"node": 0, "path": path}});
    let members = json!({
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "indices": 0, "targets": [{"POSITION": 1}]}], "weights": [0]}],
        "animations": [{
            "samplers": [{"input": 2, "output": 3}, {"input": 2, "output": 2}],
            "channels": [channel(0, "translation"), channel(1, "weights")],
        }],
    });
    folder.put_gltf(members, &[("SCALAR", 2, &[0.0, 2.0]), ("VEC3", 2, &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0])]);
    folder.json("cut a.gltf --time=1 --plane=1,0,0,6 --bake -o all.glb");
    folder.json("cut a.gltf --time=1 --plane=1,0,0,6 --bake --out-dir out");
    for (name, bounds) in
        [("all.glb", [[5.0, 0.0, 0.0], [7.0, 2.0, 2.0]]), ("out/node0-1.glb", [[6.0, 0.0, 0.0], [7.0, 1.0, 1.0]])]
    {
        folder.validate(name);
        let info = folder.json(&format!("info {name}"));
        assert_eq!((&info["bounds"], &info["animations"]), (&json!(bounds), &json!([])));
    }
}

#[test]
fn a_hit_on_an_obj_names_its_object_and_group() {
    let folder = Folder::new();
    folder.put("a.obj", TETRAHEDRON.replace("f 1 3 2\n", "o floor\nf 1 3 2\no roof\ng tiles\n"));
    let hits = &folder.json("pick a.obj --ray=0.2,0.2,5,0,0,-1 --all")["hits"];
    assert_eq!([&hits[0]["object"], &hits[0]["group"], &hits[1]["object"]], ["roof", "tiles", "floor"]);
}

#[test]
fn a_pick_passes_what_is_not_selectable_and_a_preview_leaves_out_what_is_hidden() {
    let folder = Folder::new();
    let scene = |extensions: Value| {
        let front = json!({"name": "front", "mesh": 0, "translation": [0, 0, 2], "extensions": extensions});
        folder.put_gltf(json!({"nodes": [front, {"name": "back", "mesh": 0}]}), &[]);
        let hit = folder.json("pick a.gltf --ray=0.2,0.2,5,0,0,-1")["hits"][0]["object"].clone();
        folder.json("info a.gltf --preview a.png --size=1x1 --samples=1 --fov=1 --eye=0.2,5,2.2 --target=0.2,0,2.2");
        let is_drawn = image::open(folder.path("a.png")).unwrap().into_rgb8()[(0, 0)][0] < 210;
        (hit, is_drawn)
    };
    assert_eq!(scene(json!({})), (json!("front"), true));
    assert_eq!(scene(json!({"KHR_node_selectability": {"selectable": false}})), (json!("back"), true));
    assert_eq!(scene(json!({"KHR_node_visibility": {"visible": false}})), (json!("front"), false));
}

#[test]
fn cutout_passes_where_vertex_alpha_is_low() {
    let folder = Folder::new();
    let members = json!({
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1, "COLOR_0": 2}, "indices": 0, "material": 0}]}],
        "materials": [{"alphaMode": "MASK"}],
    });
    // Alpha is x.
    folder.put_gltf(members, &[("VEC4", 4, [0.0, 1.0, 0.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]).as_flattened())]);
    let is_hit = |x| !folder.json(&format!("pick a.gltf --ray={x},0.1,5,0,0,-1 --cutout"))["hits"][0].is_null();
    assert_eq!([0.4, 0.6].map(is_hit), [false, true]);
}

#[test]
fn confine_refuses_a_buffer_outside_the_folder() {
    let folder = Folder::new();
    folder.put_gltf(json!({"buffers": [{"uri": "../a.bin", "byteLength": 60}]}), &[]);
    folder.put("upload/a.gltf", std::fs::read(folder.path("a.gltf")).unwrap());
    for (flag, code, words) in [("--json", 0, "is read from outside"), ("--confine", 1, "reading is confined")] {
        let output = folder.run(&format!("info upload/a.gltf {flag}"));
        assert!(
            output.status.code() == Some(code) && String::from_utf8_lossy(&output.stderr).contains(words),
            "{output:?}"
        );
    }
}

#[test]
fn what_writing_leaves_out_is_a_warning() {
    let folder = Folder::new();
    folder.put_gltf(json!({"extensions": {"ACME_collider": {"mesh": 0}}}), &[]);
    let output = folder.run("cut a.gltf --plane=1,0,0,0.5 -o b.glb");
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: b.glb: the extension \"ACME_collider\""));
}

#[cfg(target_os = "linux")]
#[test]
fn output_is_taken_back_when_the_report_cannot_be_printed() {
    let folder = Folder::new();
    folder.put("a.obj", TETRAHEDRON);
    folder.put("kept.obj", "kept");
    for flags in ["-o kept.obj", "--out-dir new/pieces"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(&format!("cut a.obj --plane=1,0,0,0.5 {flags}")).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(
            (folder.path("").read_dir().unwrap().count(), std::fs::read(folder.path("kept.obj")).unwrap()),
            (2, b"kept".into())
        );
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_file_behind() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    folder.put_gltf(json!({"nodes": vec![json!({"mesh": 0}); 1000]}), &[]);
    folder.put("out/node0-0001.glb", "kept");
    let file_count = || folder.path("out").read_dir().unwrap().count();
    for (name, number) in [("-INT", 2), ("-TERM", 15)] {
        // Nothing reads the report, which is longer than a pipe holds, so the command cannot end by itself.
        let mut command = folder.command("cut a.gltf --plane=1,0,0,0.5 --out-dir out --json");
        let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        while file_count() < 20 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Command::new("sh").args(["-c", &format!("kill {name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((file_count(), std::fs::read(folder.path("out/node0-0001.glb")).unwrap()), (1, b"kept".into()));
    }
}

/// The most memory that a run has held by the time that it prints. Its report must be longer than a pipe holds.
#[cfg(target_os = "linux")]
fn peak_megabytes(folder: &Folder, line: &str) -> usize {
    use std::io::Read;

    let mut child =
        folder.command(&format!("{line} --json --threads=1")).stdout(std::process::Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    kilobytes.parse::<usize>().unwrap() / 1024
}

#[cfg(target_os = "linux")]
#[test]
fn many_objects_are_cut_and_written_in_little_more_memory_than_they_are_read_in() {
    let folder = Folder::new();
    folder.put_gltf(json!({"nodes": vec![json!({"mesh": 0}); 10_000]}), &[]);
    let reading = peak_megabytes(&folder, "info a.gltf");
    for file in ["b.glb", "b.stl"] {
        let writing = peak_megabytes(&folder, &format!("cut a.gltf --plane=1,0,0,0.5 -o {file}"));
        assert!(writing < reading + 45, "{file} takes {writing} MB, and reading {reading} MB");
    }
}

#[test]
fn many_objects_give_the_same_report_and_files_whether_or_not_a_budget_holds_them_all_at_once() {
    let folder = Folder::new();
    let node = |at: i32| json!({"mesh": 0, "name": format!("n{at}"), "translation": [f64::from(at % 7) / 10.0, at, 0]});
    folder.put_gltf(json!({"nodes": (0..1100).map(node).collect::<Value>()}), &[]);
    let cut = "cut a.gltf --plane=1,0,0,0.5 --min-volume=0.05 --outlines";
    for (output, file) in [("-o b.glb", "b.glb"), ("-o b.stl", "b.stl"), ("--out-dir c --format ply", "c/n0-0001.ply")]
    {
        let [in_batches, at_once] = ["", " --max-pieces=9999"]
            .map(|budget| (folder.json(&format!("{cut} {output}{budget}")), std::fs::read(folder.path(file)).unwrap()));
        assert!(in_batches == at_once && at_once.0["dropped"][0].is_object(), "{output}");
    }
    assert_eq!(folder.run(cut).stdout, folder.run(&format!("{cut} --max-pieces=9999")).stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn cut_outs_that_share_an_image_hold_it_once() {
    let folder = Folder::new();
    image::GrayImage::new(1024, 1024).save(folder.path("leaf.png")).unwrap();
    let material = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let mesh = |at: usize| json!({"primitives": [{"attributes": {"POSITION": 1}, "indices": 0, "material": at}]});
    let members = json!({
        "images": [{"uri": "leaf.png"}], "textures": [{"source": 0}], "materials": vec![material; 300],
        "meshes": (0..300).map(mesh).collect::<Value>(), "nodes": (0..300).map(|at| json!({"mesh": at})).collect::<Value>(),
    });
    folder.put_gltf(members, &[]);
    let megabytes = peak_megabytes(&folder, "pick a.gltf --ray=0.2,0.2,5,0,0,-1 --all --cutout");
    assert!(megabytes < 100, "it takes {megabytes} MB");
}
