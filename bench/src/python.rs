//! VTK, MeshLib and Manifold, in the Python that `MESHBLADE_PYTHON` names. They time themselves.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use meshblade_testkit::Soup;
use serde_json::{Value, json};

pub const NAMES: [&str; 3] = ["VTK", "MeshLib", "Manifold"];

pub struct Peers(Child);

impl Peers {
    pub fn start() -> Option<Self> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py");
        let start = |python| Command::new(python).arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok();
        let child = std::env::var_os("MESHBLADE_PYTHON").and_then(start);
        if child.is_none() {
            eprintln!("skipped: {}, which have no Python", NAMES.join(", "));
        }
        child.map(Self)
    }

    pub fn ask(&mut self, request: &Value) -> Value {
        let mut answer = String::new();
        writeln!(self.0.stdin.as_mut().unwrap(), "{request}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).expect("the Python peers have stopped")
    }

    pub fn load(&mut self, soup: &Soup) {
        let folder = tempfile::tempdir().unwrap();
        let [points, faces] = ["points", "faces"].map(|name| folder.path().join(name));
        std::fs::write(&points, soup.positions.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>())
            .unwrap();
        std::fs::write(&faces, soup.triangles.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>())
            .unwrap();
        assert_eq!(self.ask(&json!({"points": points, "faces": faces})), json!({}));
    }
}
